import csv
from pathlib import Path

import pytest

import qgen
from qgen.tables import read_tables
from tests.grading.exams import HEADER, grade, rows_of, small_exam, totals
from tests.helpers import build, pdf_pages, pdf_text, snapshot

ROSTER = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Email\n"
    '"=HYPERLINK(""x"")",41,007,ap,A,ap@example.edu\n'
    "Beta Rook,42,008,br,B,br@example.edu\n"
    "Gamma Tempo,43,009,gt,A,gt@example.edu\n"
    "Delta Pawn,44,010,dp,B,dp@example.edu\n"
)
CLASS = HEADER + "7,3,2,A,AC,2.5\n8,,,A,,0\n9,=1+2,2,B,AC,4\n"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    (folder / "class.csv").write_text(ROSTER)
    exam = small_exam(folder)
    grade(exam, CLASS, "--roster", folder / "class.csv", "--out-of", 20, status=3)
    return exam / "results"


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_marks_csv(results):
    header, *rows = cells(results / "marks.csv")
    assert ",".join(header[:11]) == "roll,name,paper,status,total,out of 20,Q1,Q2,Q3,Q4,Q5"
    assert header[11:] == ["CO1", "CO2", "ID", "SIS Login ID", "Section", "Email"]
    # 1 + 1 − 2/3 + 2 + 2.5 = 35/6, which doubles to 11.67 and not to twice 5.83.
    assert ",".join(rows[0][2:14]) == "A,graded,5.83,11.67,1,1,-0.67,2,2.5,2,-0.67,41"
    assert [(row[0], *row[3:5]) for row in rows[1:]] == [
        ("008", "graded", "-0.67"),
        ("009", "held", ""),
        ("010", "absent", ""),
    ]


def test_no_text_from_a_student_becomes_a_formula(results):
    for path in results.glob("*.csv"):
        assert not [cell for row in cells(path) for cell in row if cell.startswith("=")]
    marks, answers, keys, doubts, *_ = read_tables(results / "marks.xlsx")
    assert marks.rows[1][:2] == ["007", '=HYPERLINK("x")']
    assert answers.rows[3][5] == doubts.rows[1][6] == "=1+2"
    assert keys.rows[1] == ["A", "3 to 3", "2 to 2", "B", "A;C", "-"]


def test_the_gradebook_files_hold_only_what_the_importers_accept(results):
    assert cells(results / "gradebook-moodle.csv") == [
        ["ID number", "Email address", "Final Score"],
        ["007", "ap@example.edu", "11.67"],
        ["008", "br@example.edu", "0"],
    ]
    header, possible, _, second = cells(results / "gradebook-canvas.csv")
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-Score"]
    assert (possible[-1], second) == ("20", ["Beta Rook", "42", "008", "br", "B", "-1.33"])


def test_canvas_cannot_take_a_year_in_the_title_for_an_assignments_id(tmp_path):
    spec = 'title = "Mid-term (A) (2027)"\n[[question]]\nkind = "custom"\ntext = "?"\nanswer = 1'
    exam = build(tmp_path, spec, "--no-solutions")
    grade(exam, "roll,Q1\n1,1\n")
    assert cells(exam / "results" / "gradebook-canvas.csv")[0][-1] == "Mid-term (A) [2027]"


def test_the_notice_of_one_negative_grade_is_in_the_singular(tmp_path):
    spec = '[[question]]\nkind = "custom"\ntext = "?"\nanswer = 1\npenalty = 1'
    exam = build(tmp_path, spec, "--no-solutions")
    (tmp_path / "answers.csv").write_text("roll,Q1\n1,2\n")
    notices = qgen.grade(exam, tmp_path / "answers.csv").notices
    assert "Moodle refuses a negative grade, so gradebook-moodle.csv has 0 in 1 row." in notices


def test_the_statement_has_a_page_to_sign_for_each_section(results):
    first, second = pdf_pages(results / "marks-statement.pdf")
    assert all(words in first for words in ("section A", "5.83 11.67", "Withheld", "Examiner"))
    assert all(words in second for words in ("section B", "008 Beta Rook", "Absent"))
    assert "007" not in second


@pytest.mark.parametrize(
    ("marking", "total"),
    [
        ("{}", "-0.67"),
        ("{ floor = true }", "0"),
        ("{ penalty = 0, tolerance = 0.1 }", "1"),
        ('{ penalty = { nat = "1/4", mcq = 1 } }', "-2.25"),
        ('{ partial = "no-wrong" }', "0.33"),
    ],
)
def test_marking_schemes(tmp_path, marking, total):
    exam = small_exam(tmp_path, top=f"marking = {marking}")
    grade(exam, HEADER + "1,3.1,,A,C,0\n", "--marks-only")
    assert totals(exam) == {"1": total}


@pytest.mark.parametrize(("answers", "is_said"), [("3.1,,A,C,0", True), ("99,,,,0", False)])
def test_feedback_says_why_marks_that_add_up_to_less_give_0(tmp_path, answers, is_said):
    exam = small_exam(tmp_path, top="marking = { floor = true }")
    grade(exam, f"{HEADER}1,{answers}\n")
    text = pdf_text(exam / "results" / "feedback" / "1.pdf")
    assert "0 out of" in text
    assert ("no total goes below 0" in text) == is_said


def test_marks_are_in_spec_order_whatever_the_paper(tmp_path):
    exam = small_exam(tmp_path, "--sets", 4, top="shuffle_questions = true")
    answers = {"1": "3", "2": "0", "3": "A", "4": "AC", "5": "3"}
    keys = rows_of(exam / "teacher" / "key.csv")
    typed = [[answers[row["slot"]] for row in keys if row["paper"] == code] for code in "ABCD"]
    assert len(set(map(tuple, typed))) > 1
    rows = [",".join([str(at), "ABCD"[at], *row]) for at, row in enumerate(typed)]
    grade(exam, "\n".join(["roll,paper,Q1,Q2,Q3,Q4,Q5", *rows]), "--marks-only")
    assert {",".join(row[5:10]) for row in cells(exam / "results" / "marks.csv")[1:]} == {
        "1,0,-0.67,2,3"
    }


def test_marks_only_leaves_no_outdated_file(tmp_path):
    exam = small_exam(tmp_path)
    grade(exam, CLASS, status=3)
    grade(exam, CLASS, "--marks-only", status=3)
    left = {name for name, data in snapshot(exam / "results").items() if data is not None}
    assert left == {"marks.csv", "review.csv", "scripts.jsonl"}


def test_a_file_open_in_excel_gets_a_plain_message_and_nothing_changes(tmp_path, monkeypatch):
    exam = small_exam(tmp_path)
    grade(exam, CLASS, status=3)
    before, replace = snapshot(exam), Path.replace

    def locked(path, target):
        if path == exam / "results" / "marks.xlsx":
            raise PermissionError
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", locked)
    said = grade(exam, HEADER + "1,3,2,B,AC,4\n", status=1).stderr
    assert "marks.xlsx cannot be replaced" in said
    assert "Excel" in said
    assert snapshot(exam) == before
