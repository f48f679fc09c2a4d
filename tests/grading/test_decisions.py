import csv
import re
from pathlib import Path

import pytest

from tests.grading.desk import Desk, built, question
from tests.grading.exams import HEADER, decide, grade, rows_of, small_exam, totals
from tests.helpers import refusal, run

DOUBTFUL = HEADER + "007,3 or 4,2,B,AC,4\n008,3,2,B,AC,4\n"


@pytest.fixture
def exam(tmp_path):
    exam = small_exam(tmp_path)
    grade(exam, DOUBTFUL, "--marks-only", status=3)
    return exam


def review(exam):
    return rows_of(exam / "results" / "review.csv")


def test_a_doubt_is_listed_with_its_place_text_and_readings(exam):
    (row,) = review(exam)
    assert [row[name] for name in ("status", "roll", "question", "file", "row", "raw")] == [
        "open", "007", "Q1", "answers.csv", "2", "3 or 4"
    ]  # fmt: skip
    assert (row["readings"][:6], row["decision"]) == ("3 or 4", "")
    assert totals(exam) == {"007": "held", "008": "10"}


@pytest.mark.parametrize(
    ("decision", "total"), [("3", "10"), ("4", "9"), ("Blank", "9"), ("wrong", "9")]
)
def test_a_decision_settles_it(exam, decision, total):
    decide(exam, {("007", "Q1"): decision})
    assert f"007: held -> {total}" in grade(exam, DOUBTFUL, "--marks-only").stdout
    assert [(row["status"], row["decided"]) for row in review(exam)] == [("settled", decision)]


def test_a_decision_follows_its_script_into_other_files_folders_and_rebuilds(exam, tmp_path):
    decide(exam, {("007", "Q1"): "3"})
    grade(exam, DOUBTFUL, "--marks-only")
    kept = (exam / "decisions.csv").read_bytes()
    run("build", tmp_path / "exam.toml", "-o", exam, "--force", "--no-solutions")
    moved = HEADER + "009,3,2,B,AC,0\n7, 3 or 4 ,2,B,AC,1\n"
    grade(exam, moved, "--marks-only", "-o", tmp_path / "elsewhere", name="late.csv")
    assert [row["total"] for row in rows_of(tmp_path / "elsewhere" / "marks.csv")] == ["7", "6"]
    assert (exam / "decisions.csv").read_bytes() == kept


@pytest.mark.parametrize(("retyped", "status", "total"), [("3 or 5", 3, "held"), ("4", 0, "9")])
def test_a_decision_lapses_with_a_notice_when_its_answer_changes(exam, retyped, status, total):
    decide(exam, {("007", "Q1"): "3"})
    said = grade(exam, DOUBTFUL.replace("3 or 4", retyped), "--marks-only", status=status).stderr
    assert 'The decision "3" on Q1 of roll 007 has lapsed' in said
    assert totals(exam)["007"] == total
    grade(exam, DOUBTFUL, "--marks-only")
    assert totals(exam)["007"] == "10"


def test_a_change_of_mind_is_added_and_prevails(exam):
    for decision in ("3", "4"):
        decide(exam, {("007", "Q1"): decision})
        grade(exam, DOUBTFUL, "--marks-only")
    assert [row["decision"] for row in rows_of(exam / "decisions.csv")] == ["3", "4"]
    assert totals(exam)["007"] == "9"


@pytest.mark.parametrize("decision", ["yes", "02-Jan", "3 or 4", "4 or 5"])
def test_an_unusable_decision_keeps_the_student_held(exam, decision):
    decide(exam, {("007", "Q1"): decision})
    assert "cannot be used" in grade(exam, DOUBTFUL, "--marks-only", status=3).stdout


def test_a_review_file_without_its_headings_is_not_overwritten(exam, tmp_path):
    (exam / "results" / "review.csv").write_text("my notes,3\n")
    assert "lost its" in refusal("grade", exam, tmp_path / "answers.csv")
    assert (exam / "results" / "review.csv").read_text() == "my notes,3\n"


def test_readings_that_earn_the_same_are_graded_and_logged(exam):
    grade(exam, HEADER + "007,4 or 5,2 leaves,AB,AC,4\n", "--marks-only")
    assert totals(exam) == {"007": "6.33"}
    assert [(row["status"], row["question"]) for row in review(exam)] == [
        ("note", f"Q{number}") for number in (1, 2, 3)
    ]


def test_a_roll_with_two_digits_swapped_is_the_first_suggestion(tmp_path):
    roster = "roll\n" + "\n".join(f"00{number}" for number in range(1, 9))
    desk = Desk(built(tmp_path / "made", question(3), roster), tmp_path)
    desk.grade("roll,Q1\n030,3\n")
    assert desk.rows("review.csv")[0]["readings"].startswith("003?")


def test_the_manuals_review_file_is_the_real_one(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "grading.md").read_text(encoding="utf-8")
    answers, filled_in = re.findall(r"```csv\n(.*?)```", page, re.S)[:2]
    spec = question(3) + question(more='options = ["x", "y"]\nanswer = "B"') + question(marks=4)
    desk = Desk(built(tmp_path / "made", spec, "roll\n007\n008\n009"), tmp_path)
    desk.grade(answers)
    shown = list(csv.DictReader(filled_in.splitlines()))
    real = [{title: row[title] for title in shown[0]} for row in desk.rows("review.csv")]
    assert real == [row | {"decision": ""} for row in shown]
    decide(desk.exam, {(row["roll"], row["question"]): row["decision"] for row in shown})
    assert desk.grade() == "007=5 008=4 009=4.5"
