"""The samples and the demo work as they stand."""

import csv
import json
import tomllib
from pathlib import Path

import pytest

import qgen
from qgen.errors import InputError
from qgen.wording.maths.spans import formulas_in
from qgen.workflows.demo import run_demo
from tests.helpers import as_printed, pdf_text, questions, run

SAMPLES = Path(__file__).parents[1] / "samples"


def test_the_drill(tmp_path):
    qgen.build(SAMPLES / "drill.toml", tmp_path)
    record = json.loads((tmp_path / "exam.json").read_text(encoding="utf-8"))
    value, pruned, guarantees = record["papers"][0]["questions"]
    assert (value["key"], pruned["key"]) == ("3 to 3", "2 to 2")
    right = {guarantees["options"]["ABCD".index(letter)] for letter in guarantees["key"].split(";")}
    assert right == {
        "Alpha-beta always returns the same root value as minimax.",
        "Alpha-beta never examines more leaves than minimax does.",
    }
    graded = qgen.grade(tmp_path, SAMPLES / "drill-answers.csv")
    assert graded.totals == {"001": 4, "002": 1, "003": 3, "004": 2}


def test_the_quiz_in_sets(tmp_path):
    qgen.build(SAMPLES / "quiz.toml", tmp_path, sets=3, seed=1, solutions=False)
    keys = [as_printed(question["key"]) for question in questions(tmp_path, 1)]
    answers = tmp_path / "answers.csv"
    answers.write_text(f"roll,paper,Q1,Q2,Q3,Q4,Q5,Q6\n001,B,{','.join(keys)}\n", encoding="utf-8")
    graded = qgen.grade(tmp_path, answers, roster=SAMPLES / "roster.csv")
    assert (graded.totals, graded.maximum, len(graded.absent)) == ({"001": 9}, 9, 7)


def test_the_quiz_from_the_roster(tmp_path):
    built = qgen.build(SAMPLES / "quiz.toml", tmp_path, seed=1, roster=SAMPLES / "roster.csv")
    assert (built.papers, built.questions, built.notices) == (8, 6, [])


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("starter", "questions", "marks"), [("midterm", 16, 50), ("gate-mock", 20, 30)]
)
def test_init_offers_the_larger_samples(tmp_path, starter, questions, marks):
    assert f"--starter {starter}" in run("init", tmp_path / "quiz.toml").stdout
    run("init", tmp_path / "exam.toml", "--starter", starter)
    assert (tmp_path / "exam.toml").read_bytes() == (SAMPLES / f"{starter}.toml").read_bytes()
    built = qgen.build(tmp_path / "exam.toml", tmp_path / "exam", seed=1, solutions=False)
    assert (built.questions, built.notices) == (questions, [])
    assert built.sheets <= 3
    assert f"Maximum marks: {marks}" in pdf_text(built.folder / "print" / "papers.pdf")


@pytest.mark.thorough
def test_the_demo_grades_its_class_and_spares_edited_files(tmp_path):
    built, graded = run_demo(tmp_path)
    with (tmp_path / "results" / "marks.csv").open(encoding="utf-8-sig") as file:
        statuses = [row["status"] for row in csv.DictReader(file)]
    assert statuses == ["graded"] * (built.papers - 1) + ["absent"]
    assert 0 < graded.mean < graded.maximum
    (tmp_path / "exam.toml").write_text("# mine", encoding="utf-8")
    with pytest.raises(InputError, match="work of yours"):
        run_demo(tmp_path)


@pytest.mark.thorough
def test_the_exam_of_own_questions_and_its_whole_bank(tmp_path):
    built = qgen.build(SAMPLES / "own-questions.toml", tmp_path / "own", sets=2, seed=1)
    assert (built.papers, built.questions) == (2, 6)
    bank = tomllib.loads((SAMPLES / "bank.toml").read_text(encoding="utf-8"))["question"]
    texts = [text for one in bank for text in (one["text"], *one.get("options", []))]
    assert len({formula.latex for text in texts for formula in formulas_in(text)}) >= 25
