"""Diagnosis, feedback and the class report."""

from random import Random

import pytest

from qgen.exam.record import load_exam
from qgen.grading.simulation import simulated_answers
from qgen.questions.words import first_divergence
from qgen.wording.markup import plain
from qgen.wording.templates import wording
from tests.benchmarks.diagnosis import SPECS, rates
from tests.grading.exams import HEADER, grade, rows_of, small_exam, totals
from tests.helpers import build, pdf_text, run
from tests.questions.helpers import ask

# By hand, the right counts are 3, 1 and 2. Starting each root move afresh gives 2, 0 and 0.
TREES = ("[[[5,1],[7,0]],[[2,1],[9,8]]]", "[[3,5],[2,9]]", "[[3,12,8],[2,4,6],[14,5,2]]")
COUNTS = "".join(f'[[question]]\nkind = "pruned-count"\ntree = "{tree}"\n' for tree in TREES)
CLASS = """roll,name,Q1,Q2,Q3
1,Right Rook,3,1,2
../2,Afresh Pawn,2,0,0
3,Lucky Tempo,2,1,2
4,Random Knight,7,2,9
5,Held Bishop,2,0,?
"""


@pytest.fixture
def exam(tmp_path):
    return build(tmp_path, COUNTS, "--no-solutions")


def test_a_mistake_is_named_only_on_good_evidence_and_changes_no_mark(exam):
    said = grade(exam, CLASS, status=3).stdout
    named = [
        (row["roll"], row["mistake"], row["explains"])
        for row in rows_of(exam / "results/mistakes.csv")
    ]
    assert named == [("../2", "alpha-not-carried", "Q1 Q2 Q3")]
    assert "Commonest mistake: alpha-not-carried (1 student)." in said
    assert totals(exam) == {"1": "3", "../2": "0", "3": "2", "4": "0", "5": "held"}


def test_mistakes_that_give_the_same_answers_are_not_told_apart(exam):
    grade(exam, "roll,Q1,Q2,Q3\n1,,0,0\n")
    assert rows_of(exam / "results" / "mistakes.csv") == []


def test_feedback_is_private_safely_named_and_never_stale(exam):
    grade(exam, CLASS, status=3)
    folder = exam / "results" / "feedback"
    names = sorted(file.name for file in folder.iterdir())
    assert [name[:2] for name in names] == ["1.", "2-", "3.", "4."]
    text = pdf_text(folder / names[1])
    for words in (
        "0 out of 3",
        "Your answer: 2. Right answer: 3.",
        "are what you get if you start each root move afresh",
        "enters S2 with α = 5",
    ):
        assert words.replace(" ", "") in text.replace(" ", "")
    assert not any(other in text for other in ("Rook", "Tempo", "Knight", "Bishop"))
    assert not any("qgen" in pdf_text(folder / name) for name in names)
    grade(exam, CLASS.replace("Rook,3", "Rook,?").replace("4,Random Knight,7,2,9\n", ""), status=3)
    assert sorted(file.name for file in folder.iterdir()) == names[1:3]


def test_feedback_shows_amendments_and_written_marks(tmp_path):
    exam = small_exam(tmp_path)
    run("amend", exam, "-q", 1, "--drop", "--reason", "private reason")
    grade(exam, HEADER + "1,9,2,B,AC,2.5\n")
    text = pdf_text(exam / "results" / "feedback" / "1.pdf")
    assert all(words in text for words in ("7.5 out of 9", "Not counted.", "2.5 / 4"))
    assert "private reason" not in text


@pytest.mark.parametrize(
    ("kind", "tree", "mistake", "words"),
    [
        (
            "root-value",
            TREES[1],
            "swapped-players",
            "S1 should stand at 3, but this mistake makes it 5",
        ),
        ("pruned-count", TREES[1], "wrong-direction", "With this mistake, it enters S2"),
        (
            "pruned-count",
            "[[3,5],[3,9]]",
            "other-tie-rule",
            "skips L4. With this mistake, it reads L4",
        ),
    ],
)
def test_the_first_step_at_which_a_mistake_parts(kind, tree, mistake, words):
    steps = first_divergence(ask(kind, tree=tree), mistake)
    assert words in plain(wording().say("mistakes", "divergence", steps))


@pytest.mark.thorough
@pytest.mark.parametrize("paper", ["mixed", "four-ply binary trees"])
def test_simulated_students_are_named_rightly_and_guessers_are_not(tmp_path, paper):
    exam = load_exam(build(tmp_path, SPECS[paper], "--sets", 40, "--no-solutions"))
    found = rates(exam.papers)
    assert len(found) >= 10
    for habit, (_, rightly, wrongly) in found.items():
        assert wrongly <= 0.05
        assert rightly >= 0.9 or habit in ("guesses", "slips on 30%")


@pytest.mark.thorough
def test_the_report_in_a_browser(tmp_path, visit):
    hostile = '<img src=x onerror=alert(1)>"</script>{{7*7}}'
    exam = build(tmp_path, f"title = '{hostile}'\n" + SPECS["mixed"], "--sets", 2, "--no-solutions")
    rng, rows = Random(1), ["roll,name,paper," + ",".join(f"Q{n}" for n in range(1, 11))]
    for roll, paper in enumerate(load_exam(exam).papers * 6):
        answers = simulated_answers(paper, rng, "swapped-players" if roll % 2 else None, 0.1)
        rows.append(",".join([str(roll), hostile, paper.code, *answers]))
    grade(exam, "\n".join(rows))
    page = visit(exam / "results" / "report.html")
    assert page.inner_text("h1") == hostile
    assert f"1 {hostile}" in page.inner_text(".lessons")
    assert page.locator("img, script").count() == 0
    assert page.locator("#questions tbody tr").count() == 10
    assert (
        sum(int(n) for n in page.locator("section svg > text:not(.soft)").all_text_contents()) == 12
    )
    assert "Set B scored lower than chance explains" in page.inner_text("body")
    assert "Cronbach" in page.inner_text("body")


@pytest.mark.parametrize(("rows", "graded"), [(CLASS, 4), ("roll,Q1,Q2,Q3\n1,?,,\n", 0)])
def test_with_too_few_students_the_report_says_so(exam, rows, graded):
    grade(exam, rows, status=3)
    page = (exam / "results" / "report.html").read_text(encoding="utf-8")
    assert f"Only {graded} students were graded" in page
    assert not any(noise in page for noise in ("Cronbach", "strong from weak", "harder"))
