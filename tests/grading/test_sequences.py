"""Decisions, amendments and late files, in the orders in which a teacher meets them."""

import re
from shutil import copytree

import pytest

from tests.grading.classroom import keys, save
from tests.grading.exams import HEADER, decide, grade, rows_of, small_exam, totals
from tests.helpers import build, pdf_text, run

TWINS = HEADER + "7,3,2,B,AC,4\n7,0,2,B,AC,0\n"
WITH_ESSAY = """
    [[question]]
    kind = "root-value"
    count = 5
    [[question]]
    kind = "custom"
    text = "Discuss."
    marks = 4
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return small_exam(tmp_path_factory.mktemp("built"))


@pytest.fixture
def exam(built, tmp_path):
    return copytree(built, tmp_path / "exam")


def marked(exam, text, *more, status=0):
    return grade(exam, text, "--marks-only", *more, status=status).output


def fill(exam, by_row, column="decision", roll=None):
    """Write in review.csv beside each row of the answer file; `by_row` may name the file too."""
    path = exam / "results" / "review.csv"
    rows = rows_of(path)
    for row in [row for row in rows if roll in (None, row["roll"])]:
        row[column] = by_row.get((row["file"], int(row["row"])), by_row.get(int(row["row"]), ""))
    save(path, [list(rows[0]), *(row.values() for row in rows)])


def roster(exam, *rolls):
    return "--roster", save(exam.parent / "roster.csv", "\n".join(["roll", *rolls]))


@pytest.mark.parametrize("word", ["yes", "accept", "absent"])
def test_a_word_beside_a_script_is_no_roll(exam, word):
    marked(exam, TWINS, status=3)
    fill(exam, {2: word})
    assert "cannot be used" in marked(exam, TWINS, status=3)
    assert totals(exam) == {"7": "held"}


def test_a_word_is_a_roll_where_the_rolls_are_words(exam):
    words = TWINS.replace("\n7", "\npawn")
    marked(exam, words, status=3)
    fill(exam, {3: "rook"})
    marked(exam, words)
    assert totals(exam) == {"pawn": "10", "rook": "5"}


@pytest.mark.parametrize("names", [("Al", "Bo"), ("", "")])
def test_equal_scripts_with_lost_rolls_are_decided_apart(exam, names):
    rows = "name," + HEADER + "".join(f"{name},2.20101E+11,3,2,B,AC,4\n" for name in names)
    marked(exam, rows, status=3)
    fill(exam, {2: "1", 3: "2"})
    marked(exam, rows)
    assert totals(exam) == {"1": "10", "2": "10"}


@pytest.mark.parametrize("later", [(), ("7", "70")])
def test_a_decided_roll_outlasts_the_roster_that_raised_the_doubt(exam, later):
    rows = HEADER + "70,3,2,B,AC,4\n"
    marked(exam, rows, *roster(exam, "7"), status=3)
    fill(exam, {2: "7"})
    marked(exam, rows, *(later and roster(exam, *later)))
    assert totals(exam) == {"7": "10"} | ({"70": "absent"} if later else {})


def test_a_script_given_to_its_owner_joins_the_owners_written_marks(exam):
    written = save(exam.parent / "written.csv", "roll,Q5\n7,4\n8,1\n")
    rows = "roll,Q1,Q2,Q3,Q4\n7,3,2,B,AC\n7,0,2,B,AC\n"
    marked(exam, rows, written, status=3)
    fill(exam, {("answers.csv", 3): "8"})
    marked(exam, rows, written)
    assert totals(exam) == {"7": "10", "8": "6"}


def test_scripts_kept_together_are_joined_unless_they_clash(exam):
    rows = HEADER + "7,3,2,B,AC,\n7,,,,,4\n"
    marked(exam, rows, status=3)
    fill(exam, {2: "keep", 3: "keep"})
    marked(exam, rows)
    assert totals(exam) == {"7": "10"}
    marked(exam, TWINS, status=3)
    fill(exam, {2: "keep", 3: "keep"})
    marked(exam, TWINS, status=3)
    assert [question for question, _, _ in review(exam)] == ["Q1", "Q5"]


@pytest.mark.parametrize("skipped", [2, 3, 4])
def test_show_gives_no_total_while_two_scripts_remain(exam, skipped):
    rows = TWINS + "7,0,0,B,AC,0\n"
    marked(exam, rows, status=3)
    fill(exam, {skipped: "skip"})
    marked(exam, rows, status=3)
    assert "Total: held" in run("show", exam, 7).stdout


def test_a_script_given_to_another_student_stays_theirs_when_its_rival_goes(exam):
    marked(exam, TWINS, status=3)
    fill(exam, {3: "8"})
    assert "lapsed" not in marked(exam, TWINS)
    marked(exam, HEADER + "7,0,2,B,AC,0\n")
    assert totals(exam) == {"8": "5"}


def test_an_empty_row_decided_absent_is_asked_again_once_it_has_answers(tmp_path):
    exam = small_exam(tmp_path, "--sets", 2)
    marked(exam, HEADER + "7,-,-,-,-,\n", status=3)
    decide(exam, {("7", "paper"): "absent"})
    marked(exam, HEADER + "7,-,-,-,-,\n")
    marked(exam, HEADER + "7,3,2,B,AC,4\n", status=3)
    assert totals(exam) == {"7": "held"}


def test_a_script_moved_to_another_set_stays_until_its_answers_change(tmp_path):
    exam = build(tmp_path, WITH_ESSAY, "--sets", 2, "--no-solutions")
    rows = f"roll,paper,Q1,Q2,Q3,Q4,Q5\n1,A,{','.join(keys(exam, 1)[:5])}\n"
    marked(exam, rows, status=3)
    decide(exam, {("1", "fit"): "B"})
    marked(exam, rows, status=3)
    written = save(tmp_path / "written.csv", "roll,Q6\n1,2\n")
    marked(exam, rows, written)
    assert totals(exam) == {"1": "7"}
    marked(exam, rows.rpartition(",")[0] + ",999\n", written, status=3)


def test_a_change_of_mind_under_decided_is_told(exam):
    rows = HEADER + "7,3 or 4,2,B,AC,4\n"
    marked(exam, rows, status=3)
    fill(exam, {2: "3.0"})
    marked(exam, rows)
    fill(exam, {2: "3"}, "decided")  # as a spreadsheet saves it
    assert "was not used" not in marked(exam, rows)
    fill(exam, {2: "4"}, "decided")
    assert '"4" under "decided" was not used' in marked(exam, rows)


def test_an_old_copy_of_the_review_that_overturns_a_decision_is_told(exam):
    rows, review = HEADER + "7,3 or 4,2,B,AC,4\n", exam / "results" / "review.csv"
    marked(exam, rows, status=3)
    fill(exam, {2: "3"})
    old = review.read_bytes()
    marked(exam, rows)
    fill(exam, {2: "4"})
    assert "old copy" not in marked(exam, rows)
    review.write_bytes(old)
    assert '"3" replaces the decision "4"' in marked(exam, rows)


def test_of_two_decisions_on_whose_a_script_is_the_latest_wins(exam):
    rows, path = TWINS + "8,0,0,B,AC,0\n", exam / "results" / "review.csv"
    marked(exam, rows, status=3)
    first = {row["id"] for row in rows_of(path)}
    fill(exam, {3: "8"})
    marked(exam, rows, status=3)
    fill(exam, {3: "7"}, roll="8")
    marked(exam, rows, status=3)
    assert totals(exam) == {"7": "held", "8": "4"}
    assert {row["id"] for row in rows_of(path) if row["status"] == "open"} == first
    assert [row["decided"] for row in rows_of(path)] == ["", "", "7"]
    fill(exam, {3: "8"}, roll="7")
    marked(exam, rows, status=3)
    assert totals(exam) == {"7": "10", "8": "held"}


def test_a_decision_on_an_answer_that_now_reads_plainly_is_told(exam):
    rows = HEADER + '7,"3,0",2,B,AC,4\n'
    marked(exam, rows, status=3)
    fill(exam, {2: "wrong"})
    said = marked(exam, rows, "--decimal-comma")
    assert 'The decision "wrong" on Q1 of roll 7 has lapsed' in said


def test_a_set_mark_below_an_answer_accepted_later_is_told(exam):
    rows = HEADER + "7,3,2,C,AC,4\n"
    marked(exam, rows)
    run("amend", exam, "-q", 3, "--roll", 7, "--set-mark", 1, "--reason", "half right")
    assert "keeps the mark" not in marked(exam, rows)
    run("amend", exam, "-q", 3, "--accept", "C", "--reason", "also right")
    assert "Roll 7 keeps the mark of 1 set for Q3" in marked(exam, rows)


def test_a_mark_set_for_an_absent_student_is_told(exam):
    run("amend", exam, "-q", 1, "--paper", "A", "--roll", 7, "--set-mark", 1, "--reason", "x")
    assert "A mark is set for roll 7" in marked(exam, HEADER + "7,Absent,,,,\n")


def test_a_roll_given_once_above_its_answers_holds_that_student(tmp_path):
    exam = build(tmp_path, '[[question]]\nkind = "root-value"\ncount = 2', "--no-solutions")
    marked(exam, "roll,question,answer\n7,1,3\n,2,2\n8,1,99\n8,2,99\n", status=3)
    assert totals(exam) == {"7": "held", "8": "0", "": "held"}


def test_a_notice_is_not_crowded_out_by_rows_that_were_joined(exam):
    rolls = range(1, 40)
    written = save(exam.parent / "written.csv", "roll,Q5\n" + "".join(f"{n},4\n" for n in rolls))
    rows = "roll,Q1,Q2,Q3,Q4\n" + "".join(f"{n},3,2,B,AC\n" for n in rolls)
    run("amend", exam, "-q", 1, "--paper", "A", "--roll", 77, "--set-mark", 1, "--reason", "x")
    assert "A mark is set for roll 77" in marked(exam, rows, written)


def test_gradebooks_use_the_learning_systems_own_ids(exam):
    listed = save(exam.parent / "r.csv", "Roll,ID number,SIS User ID\n7,12,S12\n")
    grade(exam, HEADER + "7,3,2,B,AC,4\n", "--roster", listed)
    assert rows_of(exam / "results" / "gradebook-moodle.csv")[0]["ID number"] == "12"
    assert rows_of(exam / "results" / "gradebook-canvas.csv")[1]["SIS User ID"] == "S12"


ANSWERS = "roll,Q1,Q2,Q3,Q4\n7,3,2,B,AC\n"


def review(exam):
    rows = rows_of(exam / "results" / "review.csv")
    return [(row["question"], row["file"], row["row"]) for row in rows if row["status"] == "open"]


def test_keeping_one_of_two_submissions_keeps_the_written_mark_too(exam):
    written = save(exam.parent / "written.csv", "roll,Q5\n7,4\n")
    rows = ANSWERS + "7,0,2,B,AC\n"
    assert "2 different scripts" in marked(exam, rows, written, status=3)
    assert {file for _, file, _ in review(exam)} == {"answers.csv"}
    fill(exam, {3: "keep"})
    said = marked(exam, rows, written)
    assert totals(exam) == {"7": "9"}
    assert "From written.csv, 1 row joined" in said
    assert said.count("was not used") == 1


@pytest.mark.parametrize("mark", ["6", ""])
def test_a_bad_written_mark_is_blamed_on_its_own_file(exam, mark):
    written = save(exam.parent / "written.csv", f"Marks\nroll,Q5\n7,{mark}\n")
    marked(exam, ANSWERS, written, status=3)
    assert review(exam) == [("Q5", "written.csv", "3")]


@pytest.mark.parametrize(("decision", "total"), [("accept", "2"), ("absent", "absent")])
def test_written_marks_with_no_answers_are_one_doubt(exam, decision, total):
    written = save(exam.parent / "written.csv", "roll,Q5\n7,4\n8,2\n9,\n6,AB\n")
    marked(exam, ANSWERS, written, status=3)
    assert review(exam) == [("answers", "written.csv", "3")]
    fill(exam, {3: decision})
    marked(exam, ANSWERS, written)
    assert totals(exam) == {"7": "10", "8": total, "9": "absent", "6": "absent"}


def test_the_same_answers_under_two_names_are_no_repeat(exam):
    rows = f"name,{HEADER}Alpha Pawn,7,3,2,B,AC,4\nBeta Rook,7,3,2,B,AC,4\n"
    marked(exam, rows, status=3)
    fill(exam, {3: "8"})
    marked(exam, rows)
    assert totals(exam) == {"7": "10", "8": "10"}


def test_an_accepted_option_is_followed_when_a_rebuild_moves_it(tmp_path):
    spec = '[[question]]\nkind = "custom"\ntext = "?"\nanswer = "red"\noptions = '
    exam = build(tmp_path, spec + '["red", "green", "blue"]')
    run("amend", exam, "-q", 1, "--accept", "B", "--reason", "green is right too")
    build(tmp_path, spec + '["red", "blue", "green"]', "--force")
    marked(exam, "roll,Q1\n1,B\n2,C\n")
    assert totals(exam) == {"1": "-0.33", "2": "1"}


def test_the_report_gives_sections_and_tags_and_feedback_the_scaled_total(exam):
    listed = save(exam.parent / "r.csv", "roll,section\n1,X\n2,X\n3,Y\n")
    rows = HEADER + "1,3,2,B,AC,4\n2,3,0,B,AC,0\n3,0,0,B,,0\n"
    grade(exam, rows, "--roster", listed, "--out-of", 20)
    page = (exam / "results" / "report.html").read_text(encoding="utf-8")
    words = " ".join(re.sub("<[^>]*>", " ", page).split())
    assert "CO1 2 50% 33% (1 of 3) CO2 2 100% 100% (3 of 3)" in words
    assert "X 2 7.5 Y 1 2" in words
    assert "5 out of 10 Scaled, 10 out of 20" in pdf_text(exam / "results" / "feedback" / "2.pdf")


@pytest.mark.parametrize("other", [6, 8])
def test_a_mark_moved_to_its_owner_can_replace_the_one_already_joined(exam, other):
    answers = f"roll,Q1,Q2,Q3,Q4\n7,3,2,B,AC\n{other},3,2,B,AC\n"
    marks = save(exam.parent / "written.csv", f"roll,Q5\n7,1\n{other},4\n{other},2\n")
    marked(exam, answers, marks, status=3)
    fill(exam, {("written.csv", 3): "7"})
    marked(exam, answers, marks, status=3)
    fill(exam, {("written.csv", 3): "keep"}, roll="7")
    assert "From written.csv, 2 rows joined" in marked(exam, answers, marks)
    assert totals(exam) == {"7": "10", str(other): "8"}


def test_a_column_that_another_file_fills_is_not_called_empty(exam):
    rows = HEADER + "".join(f"{roll},3,2,B,AC,\n" for roll in "123")
    assert "Nobody" not in marked(exam, rows, status=3)  # a written mark that is missing holds
    written = save(exam.parent / "written.csv", "roll,Q5\n1,4\n2,4\n3,4\n")
    assert "Nobody" not in marked(exam, rows, written)
