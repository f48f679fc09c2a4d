"""Answers to the papers of another build, or of another exam of the same shape."""

from random import Random

import pytest

import qgen
from qgen.exam.record import load_exam
from qgen.grading.simulation import simulated_answers
from tests.grading.classroom import keys, read_rows, save
from tests.grading.desk import Desk, built, copying_questions, question
from tests.grading.exams import decide, totals
from tests.helpers import run

DRAWN = copying_questions(range(100, 700, 100))
SPEC = DRAWN + "".join(question(answer) for answer in range(1, 7))
HEADER = ["roll", "paper", *(f"Q{number}" for number in range(1, 13))]
ROSTER = "roll,section\n" + "".join(f"{roll},{'AB'[roll > 8]}\n" for roll in range(1, 17))


def two_builds(folder, spec=SPEC, **options):
    """`exam`, and `other` from the same spec."""
    built(folder, spec, **options)
    roster = options.pop("roster", None) and folder / "roster.csv"
    other = folder / "other"
    qgen.build(folder / "exam.toml", other, roster=roster, seed=2, solutions=False, **options)
    return folder


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    return two_builds(tmp_path_factory.mktemp("named"), roster=ROSTER)


@pytest.fixture(scope="module")
def in_sets(tmp_path_factory):
    return two_builds(tmp_path_factory.mktemp("sets"), DRAWN, sets=2)


@pytest.fixture
def desk(named, tmp_path):
    return Desk(named, tmp_path)


def sat(desk, build, rolls=range(1, 17), wrong=(0,)):
    """A row for each student, who gets all but the `wrong` places right on that build's paper."""
    rows = []
    for roll in rolls:
        answers = enumerate(keys(desk.home / build, roll - 1))
        rows.append([roll, "", *(at + 50 if at in wrong else key for at, key in answers)])
    return rows


def test_another_builds_class_is_held_by_one_doubt_though_its_fixed_questions_fit(desk):
    answers = save(desk.home / "a.csv", [HEADER, *sat(desk, "other")])
    said = run("grade", desk.exam, answers, "--marks-only", status=3).output
    assert "16 scripts: the class may have sat other papers" in said
    assert set(totals(desk.exam).values()) == {"held"}
    assert [row["question"] for row in read_rows(desk.exam / "results" / "review.csv")] == ["exam"]
    decide(desk.exam, {("", "exam"): "yes"})
    assert "cannot be used" in run("grade", desk.exam, "--marks-only", status=3).output
    decide(desk.exam, {("", "exam"): "Accept"})
    assert "guessing" not in run("grade", desk.exam, "--marks-only").output
    assert "held" not in totals(desk.exam).values()
    run("grade", desk.home / "other", answers, "--marks-only")
    assert set(totals(desk.home / "other").values()) == {"11"}


def test_the_decision_can_be_undone_and_outlasts_others_but_not_a_new_file(desk):
    rows = sat(desk, "other")
    rows[0][-1] = "6 or 7"
    desk.grade([HEADER, *rows[:12]])
    assert desk.open == ["exam", "Q12"]
    assert desk.decide("exam", "accept").count("held") == 1
    assert desk.decide("Q12", "6").count("held") == 0
    assert desk.decide("exam", "undo").count("held") == 12
    desk.decide("exam", "accept")
    assert desk.grade([HEADER, *rows[:13]]).count("held") == 0
    assert desk.add("late.csv", [HEADER, *rows[13:]]).count("held") == 16


def test_a_weak_class_that_sat_these_papers_is_graded(desk):
    rows = [sat(desk, "exam", [roll], set(range(12)) - {roll % 6, 7})[0] for roll in range(1, 17)]
    assert desk.grade([HEADER, *rows]).count("=2") == 16
    assert "guessing" not in desk.notices


def test_only_the_file_or_the_section_that_sat_other_papers_is_held(desk):
    ours, theirs = sat(desk, "exam", range(1, 9)), sat(desk, "other", range(9, 17))
    expected = " ".join(f"{roll}={11 if roll < 9 else 'held'}" for roll in range(1, 17))
    assert desk.grade([HEADER, *ours], [HEADER, *theirs]) == expected
    assert [doubt[:20] for doubt in desk.graded.doubts] == ["8 scripts: b.csv may"]
    assert desk.grade([HEADER, *ours, *theirs]) == expected
    assert "section B may" in desk.graded.doubts[0]


def test_last_weeks_quiz_of_fixed_questions_is_held_unless_the_key_is_amended(tmp_path):
    desk = Desk(built(tmp_path / "made", "".join(map(question, range(1, 6)))), tmp_path)
    header = ["roll", *HEADER[2:7]]
    rows = [header, *([roll, 11, 12, 13, 14, roll] for roll in range(10, 30))]
    assert desk.grade(rows).count("held") == 20
    desk.amend("accept", "1", "11")
    desk.amend("accept", "2", "12")
    assert desk.grade(rows).count("=2") == 20


@pytest.mark.thorough
def test_a_very_large_class_is_held_whole_from_a_sample(in_sets, tmp_path):
    desk = Desk(in_sets, tmp_path)
    for build, held in (("exam", 0), ("other", 2100)):
        answers = [keys(desk.home / build, at) for at in (0, 1)]
        rows = [[roll, "AB"[roll % 2], *answers[roll % 2][:5], 0] for roll in range(2100)]
        assert desk.grade([HEADER[:8], *rows]).count("held") == held


def test_guessers_agree_on_no_other_key_so_they_get_only_a_warning(in_sets, tmp_path):
    desk, rng = Desk(in_sets, tmp_path), Random(1)
    rows = [[roll, "AB"[roll % 2], *rng.choices(range(9), k=6)] for roll in range(100)]
    assert desk.grade([HEADER[:8], *rows]).count("=0") == 100
    assert "about what guessing gives" in desk.notices


def test_scripts_that_say_nothing_of_any_paper_are_not_held(desk):
    assert desk.grade([HEADER, *([roll, "", *[0] * 12] for roll in range(1, 17))]).count("=0") == 16
    assert "held" not in desk.grade([HEADER, *sat(desk, "other", [1, 2])])


def test_three_scripts_are_enough_but_not_if_one_in_five_is_perfect(desk):
    assert desk.grade([HEADER, *sat(desk, "other", [1, 2, 3, 4])]).count("held") == 4
    strangers = [[roll, "", *range(20, 32)] for roll in range(1, 12)]
    assert desk.grade([HEADER, *strangers[:3]]).count("held") == 3
    assert "held" not in desk.grade([HEADER, *strangers[:2]])
    assert "held" not in desk.grade([HEADER, *strangers[:6], *sat(desk, "exam", [7, 8], ())])


def test_blanks_and_questions_that_were_given_to_all_are_no_evidence(desk):
    assert "held" not in desk.grade([HEADER, *([roll, "", 7, *[""] * 11] for roll in range(1, 17))])
    desk.amend("marks-to-all", "7,8,9")
    desk.amend("drop", "10,11,12")
    rows = [[roll, "", *[""] * 6, *range(20, 26)] for roll in range(1, 17)]
    assert desk.grade([HEADER, *rows]).count("=3") == 16
    assert desk.grade([HEADER, *sat(desk, "other")]).count("held") == 16


@pytest.mark.thorough
def test_in_one_set_of_trees_a_shared_mistake_is_not_taken_for_another_build(tmp_path):
    trees = '[[question]]\nkind = "root-value"\nlevel = "easy"\ncount = 8\n'
    spec = trees + "".join(question(answer) for answer in range(1, 5))
    desk = Desk(two_builds(tmp_path / "made", spec), tmp_path)
    for build, habit, held in (("exam", "swapped-players", 0), ("other", None, 30)):
        (paper,), rng = load_exam(desk.home / build).papers, Random(1)
        rows = [[roll, "", *simulated_answers(paper, rng, habit, 0.2)] for roll in range(30)]
        assert desk.grade([HEADER, *rows]).count("held") == held
