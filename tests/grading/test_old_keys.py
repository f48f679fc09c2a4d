"""A key that is corrected after its question was drawn again does not reach those who sat it."""

import pytest

from qgen.exam.record import load_exam
from tests.grading.classroom import keys
from tests.grading.desk import Desk, built, question
from tests.helpers import write_spec

MCQ = question(more='options = ["BFS", "DFS", "UCS"]\nanswer = "A"\npenalty = 0', text="Which?")
ANSWERS = "roll,Q1\n1,A\n2,B\n3,-"
COPYING = question('"{{ a }}"', more='variables = { a = "10..19" }', text="Double {{ a }}.")


@pytest.mark.parametrize(
    "corrected",
    [
        'answer = ["A", "B"]',
        'answer = "B"\nredraw = 1',
        'answer = "B"\nshuffle_options = true\nredraw = 1',
    ],
)
def test_the_class_is_held_until_the_new_key_is_accepted_for_it(tmp_path, corrected):
    desk = Desk(built(tmp_path / "made", MCQ), tmp_path)
    desk.rebuild('answer = "A"\npenalty = 0', corrected)
    assert desk.grade(ANSWERS, edition=1) == "1=held 2=held 3=0"
    assert desk.open == ["key"]
    desk.amend("accept", "1", "C", edition=1)
    assert desk.grade() == "1=held 2=held 3=0"
    desk.amend("accept", "1", "B", edition=1)
    desk.grade()
    assert desk.decide("key", "accept") == "1=1 2=1 3=0"


def test_or_until_the_old_key_is_confirmed(tmp_path):
    desk = Desk(built(tmp_path / "made", MCQ), tmp_path)
    desk.rebuild('"UCS"]\nanswer = "A"', '"UCS", "IDS"]\nanswer = "B"')
    assert desk.grade(ANSWERS, edition=1) == "1=held 2=held 3=0"
    assert desk.decide("key", "accept") == desk.grade() == "1=1 2=0 3=0"
    desk.rebuild('answer = "B"', 'answer = "C"')
    assert desk.grade() == "1=held 2=held 3=0"


def test_correcting_the_words_too_hides_nothing(tmp_path):
    spec = MCQ.replace("Which?", "Wich of these uses a stack?")
    desk = Desk(built(tmp_path / "made", spec), tmp_path)
    desk.rebuild('answer = "A"', 'answer = "B"\nredraw = 1')
    desk.rebuild("Wich", "Which")
    desk.rebuild('"UCS"', '"Uniform-cost"')
    assert desk.grade(ANSWERS, edition=1) == "1=held 2=held 3=0"


def test_nor_does_a_bank_whose_question_is_on_no_later_paper(tmp_path):
    questions = [question(n, text=f"Copy {n}.") for n in range(1, 9)]
    bank = "".join(questions).replace('kind = "custom"\n', "").replace("marks = 1\n", "")
    write_spec(tmp_path / "made", bank, "bank.toml")
    desk = Desk(
        built(tmp_path / "made", '[[question]]\nkind = "bank"\nfiles = ["bank.toml"]\n'), tmp_path
    )
    (sat,) = keys(desk.exam)
    desk.rebuild('"bank"', '"bank"\nredraw = 1')
    assert keys(desk.exam) != [sat]
    assert desk.grade("roll,Q1\n1,99", edition=1) == "1=0"
    write_spec(desk.home, bank.replace(f"answer = {sat}", "answer = 99"), "bank.toml")
    desk.rebuild("redraw", "redraw")  # only the bank has changed
    assert (desk.grade(), desk.open) == ("1=held", ["key"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"UCS"]', '"UCS", "IDS"]'),
        ('["BFS", "DFS", "UCS"]\nanswer = "A"', '["DFS", "BFS", "UCS"]\nanswer = "B"'),
        ('["BFS", "DFS", "UCS"]\nanswer = "A"', '["Nim", "BFS"]\nanswer = "A"'),
    ],
    ids=["one more option", "another order", "another question in the same words"],
)
def test_nobody_is_held_if_no_key_was_corrected(tmp_path, old, new):
    desk = Desk(built(tmp_path / "made", MCQ), tmp_path)
    desk.rebuild(old, new)
    assert load_exam(desk.exam).edition == 2
    assert desk.grade(ANSWERS, edition=1) == "1=1 2=0 3=0"


def test_a_corrected_formula_holds_only_those_whose_values_were_drawn_again(tmp_path):
    desk = Desk(built(tmp_path / "made", COPYING, sets=2), tmp_path)
    values = {one.code: int(one.questions[0].key.split()[0]) for one in load_exam(desk.exam).papers}
    doubled = COPYING.replace('"{{ a }}"', '"{{ 2 * a }}"')
    desk.rebuild(COPYING, f'{doubled}require = "a != {values["B"]}"\n')
    answers = f"roll,paper,Q1\n1,A,{2 * values['A']}\n2,B,{2 * values['B']}"
    assert desk.grade(answers, edition=1) == "1=1 2=held"
    assert desk.graded.doubts[0].endswith("Their rolls: 2")
    desk.amend("accept", "1", str(2 * values["B"]), roll="2")
    desk.grade()
    assert desk.decide("key", "accept") == "1=1 2=1"


def test_so_does_a_key_that_is_corrected_in_a_later_build(tmp_path):
    desk = Desk(built(tmp_path / "made", COPYING), tmp_path)
    value = int(load_exam(desk.exam).papers[0].questions[0].key.split()[0])
    desk.rebuild("10..19", "20..29")
    assert desk.grade(f"roll,Q1\n1,{2 * value}", edition=1) == "1=0"
    notices = " ".join(desk.rebuild('"{{ a }}"', '"{{ 2 * a }}"').notices)
    assert "does not reach an earlier edition in which question 1 had another version" in notices
    assert desk.grade() == "1=held"
