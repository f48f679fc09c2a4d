"""The class report: its first three answers, counts that add up, and how it looks on a phone."""

import re
from random import Random

import pytest

from qgen.exam.record import load_exam
from qgen.grading.simulation import simulated_answers
from qgen.workflows.makeup import makeup
from tests.grading.desk import Desk, built, question
from tests.grading.test_teaching import COUNTS

# Out of 10: a number, a choice between two, a written answer, and one that gets marks to all.
SPEC = (
    question(1, 2, text="One?")
    + question(2, 3, text="Two?")
    + question(3, 3, "or = true", text="Three?")
    + question(marks=4, text="Why?")
    + question(5, 1, text="Five?")
)
ROSTER = "roll,name\n" + "".join(f"{roll},Pawn {roll}\n" for roll in range(1, 10))
# The totals are 10, 8, 3, 1, 4 and 7. Roll 7 is held, 8 sits a make-up, and 9 is absent.
FIRST_SITTING = """roll,Q1,Q2,Q3,Q4,Q5
1,1,2,,4,5
2,1,2,,2,
3,1,9,,0,0
4,7,9,,0,5
5,,2,,0,5
6,1,,0,4,5
7,?,2,,4,5
"""


def words_in(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def counts_in(text):
    return [int(count) for count in re.findall(r"(?m)^(\d+) ", text)]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    desk = Desk(built(folder / "made", SPEC, ROSTER), folder)
    desk.grade(FIRST_SITTING)
    desk.amend("marks-to-all", "5")
    (paper,) = makeup(desk.exam, ["8"], "19 March").papers
    desk.add("late.csv", f"roll,paper,Q1,Q2,Q3,Q4,Q5\n8,{paper.code},7,,,1,5\n")
    assert desk.grade(marks_only=False) == "1=10 2=8 3=3 4=1 5=4 6=7 7=held 8=2 9=absent"
    return desk.exam / "results" / "report.html"


def test_the_three_questions_are_answered_first(report, visit):
    page = visit(report)
    assert words_in(page, "h2")[:3] == [
        "Which question was hardest?",
        "What should I teach again?",
        "Who needs help?",
    ]
    hardest, lesson, whom = words_in(page, ".answers section")
    # Nobody got question 3 right, but only one student chose it. Question 4 earned 11 of 28.
    assert "Question 4 Why? 2 of 7 got it right. The class earned 39% of its marks." in hardest
    assert "Question 4 The class earned 39%" in lesson
    assert "3 students They earned under 40% of the marks: Pawn 4, Pawn 8 and Pawn 3." in whom
    assert words_in(page, "#help tbody tr") == [
        "Pawn 4 4 1 of 10 Question 4",
        "Pawn 8 8 · make-up 2 of 10 Question 2",
        "Pawn 3 3 3 of 10 Question 4",
    ]


def test_the_counts_add_up_with_choice_absence_a_held_student_and_a_makeup(report, visit):
    page = visit(report)
    assert words_in(page, ".counts") == [
        "9 students: 7 graded (1 on a make-up paper), 1 waiting for your decision, 1 absent. "
        "The average is 5 out of 10."
    ]
    assert words_in(page, "#questions .outcomes") == [
        "4 right, 2 wrong, 1 blank",
        "3 right, 2 wrong, 2 did not choose it",
        "1 wrong, 6 did not choose it",
        "2 right, 2 partly right, 3 wrong",
        "7 right",
    ]
    assert words_in(page, "#questions .wrong")[:2] == ["2 gave 7", "2 gave 9"]
    assert sum(map(int, page.locator("svg > text:not(.soft)").all_text_contents())) == 7
    absent, held = words_in(page, "#help .aside")
    assert absent == "Absent: 9 Pawn 9."
    assert held.startswith("Waiting for your decision: 7 Pawn 7.")


@pytest.fixture(scope="module")
def personal_report(tmp_path_factory):
    """Small counts on small trees, so that one wrong answer often fits several mistakes."""
    folder = tmp_path_factory.mktemp("personal")
    roster = "roll,name\n" + "".join(f"{roll},Pawn{'w' * roll * 3}\n" for roll in range(14))
    spec = '[[question]]\nkind = "pruned-count"\nlevel = "easy"\ncount = 4\ntags = "CO1"\n'
    desk = Desk(built(folder / "made", spec, roster), folder)
    rng, rows = Random(2), ["roll,Q1,Q2,Q3,Q4"]
    for roll, paper in enumerate(load_exam(desk.exam).papers):
        habit = (None, "alpha-not-carried", "swapped-players")[roll % 3]
        rows.append(",".join([str(roll), *simulated_answers(paper, rng, habit, 0.2)]))
    desk.grade("\n".join(rows), marks_only=False)
    return desk.exam / "results" / "report.html"


def test_a_wrong_answer_is_counted_once_however_many_mistakes_fit_it(personal_report, visit):
    page = visit(personal_report)
    compared = 0
    for row in page.locator("#questions tbody tr").all():
        outcomes = row.locator(".outcomes").inner_text()
        assert sum(counts_in(outcomes)) == 14
        if listed := counts_in(row.locator(".wrong").inner_text()):
            assert sum(listed) == int(re.search(r"(\d+) wrong", outcomes)[1])
            compared += 1
    assert compared >= 2


@pytest.mark.parametrize(("width", "height"), [(360, 740), (740, 360), (1200, 800)])
def test_nothing_is_cut_off_or_tiny(personal_report, visit, width, height):
    page = visit(personal_report, viewport={"width": width, "height": height})
    boxes = page.locator("th, td, p, svg text").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect()).filter(box => box.height)"
    )
    assert max(box["right"] for box in boxes) <= width
    assert min(box["height"] for box in boxes) >= 12
    assert max(box["height"] for box in boxes) <= 250  # no column is squeezed to a few letters
    assert not re.search("[Ff]acility|spec order|NAT|[Hh]eld", page.inner_text("body"))


@pytest.mark.parametrize(
    ("rows", "answers"),
    [
        ("1,3,1,2\n2,3,1,2", ["None", "Nothing", "Nobody stands out"]),
        ("1,2,0,0\n2,2,0,0", ["Questions 1, 2 and 3", "The root’s best value", "2 students"]),
        ("1,2,0,0\n2,3,1,9", ["Question 3", "Alpha-beta pruning", "1 student"]),
    ],
    ids=["full marks", "a common mistake", "one student's mistake"],
)
def test_the_first_answers_for_other_classes(tmp_path, rows, answers):
    desk = Desk(built(tmp_path / "made", COUNTS), tmp_path)
    desk.grade(f"roll,Q1,Q2,Q3\n{rows}\n", marks_only=False)
    page = (desk.exam / "results" / "report.html").read_text(encoding="utf-8")
    given = re.findall(r'<p class="answer">(.*?)</p>', page)
    assert [one[: len(start)] for one, start in zip(given, answers, strict=True)] == answers
