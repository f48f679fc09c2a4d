"""A corrected copy beside its original, and a markers' workbook from before a rebuild."""

import pytest

from qgen.workflows.makeup import makeup
from qgen.workflows.marking import open_marking
from tests.grading.desk import Desk, built, question

# Keys: 3 and 5. Question 3 is written; then either 4 or 5, both written. Out of 11.
SPEC = (
    question(3)
    + question(5)
    + question(marks=4)
    + question(marks=5)
    + question(None, 5, "or = true")
)
FORM, MARKS = "roll,Q1,Q2\n", "roll,Q3,Q4,Q5\n"
ALL = "roll,Q1,Q2,Q3,Q4,Q5\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return built(tmp_path_factory.mktemp("corrected"), SPEC)


@pytest.fixture
def desk(original, tmp_path):
    return Desk(original, tmp_path)


@pytest.mark.parametrize(
    ("first", "second", "doubts", "total"),
    [
        pytest.param("3,5,4,5,", "3,,4,5,", ["Q2"], 10, id="an answer is erased"),
        pytest.param("3,5,4,5,", "3,5,-,5,", ["Q3"], 7, id="a mark becomes a dash"),
        pytest.param("3,5,4,5,", "3,5,4,,1", ["Q4", "Q5"], 7, id="a mark moves"),
        pytest.param("3,5,4,5,1", "3,5,4,,1", ["Q4"], 7, id="an extra alternative is erased"),
        pytest.param("3,5,,,", "3,5,4,5,", [], 11, id="the marking is finished"),
        pytest.param("3,,4,,", ",5,,5,", [], 11, id="two people share the typing"),
        pytest.param("3,5,4,2,", ",,,,5", [], 11, id="each alternative has its own marker"),
    ],
)
def test_a_blank_contradicts_an_entry_only_in_a_copy_of_its_row(desk, first, second, doubts, total):
    for files in ((second, first), (first, second)):
        desk.grade(*(f"{ALL}1,{row}" for row in files))
        assert desk.open == doubts
    for about, decision in zip(doubts, ["blank", "1"], strict=False):
        desk.decide(about, decision)
    assert desk.marks == f"1={total}"


def test_a_markers_dashes_for_an_absentee_give_way_to_the_makeups_marks(desk):
    desk.grade(FORM + "1,3,5", MARKS + "1,4,5,\n2,-,-,-")
    makeup(desk.exam, ["2"])
    assert desk.add("late.csv", ALL + "2,3,5,2,2,", makeup=True) == "1=11 2=6"


def rows(*rolls):
    return ALL + "".join(f"{roll},3,5,4,5,\n" for roll in rolls)


def test_a_student_whom_the_corrected_copy_lacks_is_held(desk):
    desk.grade(rows(1, 2, 3, 8))
    assert desk.add("fixed.csv", rows(1, 2, 3, 9)) == "1=11 2=11 3=11 8=held 9=11"
    assert "fixed.csv seems to be a corrected copy of a.csv" in desk.graded.doubts[0]
    assert desk.decide("file", "accept") == "1=11 2=11 3=11 8=11 9=11"
    assert desk.grade(forget="a.csv") == "1=11 2=11 3=11 9=11"


def test_so_is_one_whose_marks_it_turns_into_dashes(desk):
    marks = MARKS + "1,4,5,\n2,4,5,\n3,4,5,\n"
    desk.grade(FORM + "1,3,5\n2,3,5\n3,3,5\n4,3,5", marks + "4,4,5,")
    assert desk.add("fixed.csv", marks + "4,-,-,-") == "1=11 2=11 3=11 4=held"


@pytest.mark.parametrize("later", [range(1, 9), range(1, 4), range(7, 12)])
def test_a_longer_download_an_excerpt_and_a_late_file_hold_nobody(desk, later):
    desk.grade(rows(*range(1, 7)))
    assert "held" not in desk.add("later.csv", rows(*later))


@pytest.mark.parametrize(
    "workbook",
    [
        "roll,Q3 mark,Q3 max,Q4 mark,Q4 max\n1,4,4,5,5.0\n2,2,4,5,5\n3,-,4,5,5",
        'roll,Q3 mark (out of 4),"Q4 mark (out of 5,0)"\n1,4,5\n2,2,5\n3,-,5',
    ],
)
def test_marks_out_of_an_earlier_maximum_are_held_by_one_doubt(desk, workbook):
    assert desk.grade(FORM + "1,3,5\n2,3,5\n3,3,5", workbook) == "1=11 2=9 3=7"
    assert "does not scale" in " ".join(desk.rebuild("marks = 4", "marks = 10").notices)
    assert desk.grade() == "1=held 2=held 3=7"
    (said,) = desk.graded.doubts
    assert "b.csv marks question 3 out of 4, but it carries 10" in said
    desk.marking = open_marking(desk.exam)
    assert desk.decide("maximum", "accept") == "1=11 2=9 3=7"
    desk.rebuild("marks = 10", "marks = 8")
    assert desk.grade() == "1=held 2=held 3=7"
    desk.amend("set-mark", "3", "8", roll="1")
    assert desk.grade() == "1=15 2=held 3=7"
    desk.amend("marks-to-all", "3")
    assert desk.grade() == "1=15 2=15 3=15"


@pytest.mark.parametrize("is_graded", [False, True])
@pytest.mark.parametrize("more", ["", question(7)], ids=["a correction", "a new edition"])
def test_marks_with_no_maximum_are_held_once_their_question_has_had_another(desk, is_graded, more):
    answers = ALL + "1,3,5,4,5,\n2,3,5,2,5,\n3,3,5,-,5,"
    if is_graded:
        assert desk.grade(answers) == "1=11 2=9 3=7"
    desk.rebuild("marks = 4", "marks = 10")
    desk.rebuild("or = true\n", f"or = true\n{more}")
    assert desk.grade(answers, edition=1) == "1=held 2=held 3=7"
    assert "question 3, which carries 10 but once carried 4" in desk.graded.doubts[0]
    desk.grade(ALL + "1,3,5,10,5,\n2,3,5,5,5,", edition=1)
    assert desk.decide("maximum", "accept") == "1=17 2=12"
    assert desk.grade("roll,Q1,Q2,Q3 (out of 10),Q4,Q5\n1,3,5,4,5,", edition=1) == "1=11"


def test_a_mark_that_was_decided_or_set_is_asked_for_again_under_another_maximum(desk):
    answers = "roll,Q1,Q2,Q3 (out of {}),Q4,Q5\n1,3,5,,5,\n2,3,5,1,5,\n3,0,5,-,5,"
    desk.grade(answers.format(4))
    desk.decide("Q3", "4")
    desk.amend("set-mark", "3", "4", roll="2")
    desk.amend("set-mark", "1", "1", roll="3")
    assert desk.grade() == "1=11 2=11 3=7"
    desk.rebuild("marks = 4", "marks = 10")
    desk.rebuild("marks = 1\n", "marks = 2\n")
    assert desk.grade(answers.format(10)) == "1=held 2=held 3=held"
    assert "4 was set for question 3 when it carried 4, not 10" in desk.graded.doubts[1]
    desk.decide("Q3", "10")
    desk.decide("amendment", "Q3")
    desk.amend("set-mark", "1", "1", roll="3")
    assert desk.grade() == "1=18 2=12 3=7"


def test_an_overruled_mark_does_not_come_back_when_its_maximum_rises(desk):
    answers = "roll,Q1,Q2,Q3 (out of {}),Q4,Q5\n1,3,5,5,5,\n2,3,5,2,5,"
    desk.grade(answers.format(4))
    assert desk.decide("Q3", "3") == "1=10 2=9"
    for before, marks in ((4, 5), (5, 6)):
        desk.rebuild(f"marks = {before}", f"marks = {marks}")
        assert desk.grade(answers.format(marks)) == "1=held 2=9"
        assert "before its maximum changed" in desk.graded.doubts[0]
        assert desk.decide("Q3", "4") == desk.grade() == "1=11 2=9"


def test_a_mark_that_was_set_above_a_lowered_maximum_holds_only_its_student(desk):
    answers = "roll,Q1,Q2,Q3 (out of {}),Q4,Q5\n1,3,5,1,5,\n2,3,5,2,5,"
    desk.grade(answers.format(4))
    desk.amend("set-mark", "3", "3.5", roll="1")
    desk.rebuild("marks = 4", "marks = 2")
    assert desk.grade(answers.format(2)) == "1=held 2=9"
    assert [option.decision for option in desk.marking.doubts()[0].options] == ["skip"]
    assert desk.decide("amendment", "skip") == "1=8 2=9"
    desk.amend("set-mark", "3", "1.75", roll="1")
    assert desk.grade() == "1=8.75 2=9"


def test_credit_on_appeal_is_pointed_out_once_a_corrected_key_gives_more(desk):
    desk.grade(ALL + "1,3,6,4,5,\n2,3,6,4,5,")
    desk.amend("set-mark", "2", "0.5", roll="1")
    desk.amend("set-mark", "1", "0", roll="2")
    desk.grade()
    assert "keeps the mark" not in desk.notices
    desk.rebuild("answer = 5", "answer = 6")
    assert desk.grade() == "1=10.5 2=10"
    assert desk.notices.count("keeps the mark") == 1
    assert "Roll 1 keeps the mark of 0.5 set for Q2, though the answer now earns 1" in desk.notices


def test_scaling_is_remembered_until_it_is_withdrawn(desk):
    desk.grade(rows(1), out_of="22")
    desk.grade()
    assert desk.rows()[0]["out of 22"] == "22"
    desk.grade(out_of="none")
    desk.grade()
    assert not any(title.startswith("out of") for title in desk.rows()[0])
