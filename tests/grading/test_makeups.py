"""A make-up has fresh questions, and its answers never meet the first paper's key."""

import pytest

import qgen
from qgen.workflows.makeup import makeup
from tests.grading.classroom import key_of, save
from tests.grading.desk import ROSTER, Desk, built, copying_questions, question
from tests.helpers import pdf_text, record, refusal, run

SPEC = """date = "12 March"
[[question]]
kind = "root-value"
count = 3
tree = { branching = 2, depth = 2, values = "100..999" }
""" + question(marks=4)
HEADER = "roll,paper,Q1,Q2,Q3,Q4\n"


def paper_of(desk, roll, among="papers"):
    (paper,) = [one for one in record(desk.exam)[among] if one["roll"] == roll]
    return paper


def row(roll, paper, code=None, right=3):
    answers = [*map(key_of, paper["questions"][:right]), *["1"] * (3 - right)]
    return ",".join([roll, paper["code"] if code is None else code, *answers, "2"]) + "\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Students 1 and 2 sat it. Then 3, who was absent, got a make-up."""
    folder = tmp_path_factory.mktemp("makeup")
    desk = Desk(built(folder / "made", SPEC, ROSTER), folder)
    sat = [row(roll, paper_of(desk, roll), "") for roll in "12"]
    desk.grade(HEADER + "".join(sat), f"absent,{HEADER}yes,3,,,,,")
    said = run("makeup", desk.exam, "--date", "19 March", "--workers", 1).output
    return desk.home, said


@pytest.fixture
def desk(original, tmp_path):
    desk = Desk(original[0], tmp_path)
    desk.first, desk.second = paper_of(desk, "3", "retired"), paper_of(desk, "3")
    return desk


def test_it_has_fresh_versions_a_new_code_and_its_own_date_and_file(desk, original):
    stored = record(desk.exam)
    earlier = [*stored["papers"][:2], *stored["retired"]]
    seen = {one.get("tree") for paper in earlier for one in paper["questions"]}
    assert not seen & {one["tree"] for one in desk.second["questions"][:3]}
    assert "Question 4 has no fresh version" in original[1]
    assert original[1].count("no fresh version") == 1
    text = pdf_text(desk.exam / "print" / "makeup-19-March.pdf")
    assert all(words in text for words in ("Make-up", "19 March", desk.second["code"]))
    assert not any(words in text for words in ("12 March", "Alpha", desk.first["code"]))
    assert "already has a make-up" in refusal("makeup", desk.exam)
    assert "not on the roster" in refusal("makeup", desk.exam, "99")


def test_it_enters_the_marks_statement_gradebook_and_feedback_as_such(desk):
    desk.add("makeup.csv", HEADER + row("3", desk.second))
    assert desk.grade(marks_only=False) == "1=5 2=5 3=5"
    assert [one["sitting"] for one in desk.rows()] == ["", "", "make-up"]
    assert desk.rows("gradebook-moodle.csv")[2]["Sitting"] == "make-up"
    results = desk.exam / "results"
    assert "Gamma Knight (make-up) 5.00" in pdf_text(results / "marks-statement.pdf")
    assert "19 March" in pdf_text(results / "feedback" / "3.pdf")


@pytest.mark.parametrize(
    ("sat", "named", "right", "flag", "mark"),
    [
        ("second", "second", 0, False, "2"),
        ("second", "", 3, False, "5"),
        ("second", "", 1, False, "held"),
        ("second", "", 1, True, "3"),
        ("second", "first", 3, False, "held"),
        ("second", "first", 0, False, "held"),
        ("first", "first", 3, False, "5"),
        ("first", "first", 3, True, "held"),
        ("first", "", 3, False, "held"),
        ("first", "", 0, False, "held"),
        ("first", "", 3, True, "held"),
        ("first", "second", 2, False, "held"),
    ],
)
def test_a_script_is_marked_on_the_paper_that_it_answers_or_held(
    desk, sat, named, right, flag, mark
):
    paper, code = getattr(desk, sat), named and getattr(desk, named)["code"]
    marks = desk.add("late.csv", HEADER + row("3", paper, code, right), makeup=flag)
    if sat == "first" and mark != "held":  # the file of absences says otherwise
        marks = desk.decide("absent", "accept")
    assert marks == f"1=5 2=5 3={mark}"
    if mark == "held":
        assert desk.open == ["sitting"]
        desk.decide("sitting", paper["code"])
        if sat == "first":
            desk.decide("absent", "accept")
        assert desk.marks.endswith(f"3={right + 2}")


def test_a_scanned_sheet_says_which_paper_it_is(desk):
    scan = f"source,{HEADER}page 1,{row('3', desk.first, right=0)}"
    assert desk.grade(scan).endswith("3=2")


def test_a_scan_with_no_code_says_nothing_of_its_paper(desk):
    assert desk.grade(f"source,{HEADER}page 1,{row('3', desk.first, '')}").endswith("3=held")


def test_first_answers_beside_a_word_for_absent_do_not_give_way_to_the_makeup(desk):
    both = f"absent,{HEADER}yes,{row('3', desk.first)}"
    assert desk.grade(both, HEADER + row("3", desk.second)).endswith("3=held")


def test_two_right_answers_among_wrong_ones_do_not_show_the_makeup(desk):
    assert desk.grade(HEADER + row("3", desk.second, "", right=2)).endswith("3=held")


def test_one_right_answer_may_be_luck(tmp_path):
    spec = SPEC.replace("count = 3", "count = 1")
    desk = Desk(built(tmp_path / "made", spec, ROSTER), tmp_path)
    makeup(desk.exam, ["3"])
    key = key_of(paper_of(desk, "3")["questions"][0])
    assert desk.grade(f"roll,Q1,Q2\n3,{key},2").endswith("3=held")


def test_absence_from_the_makeup_itself_is_a_conflict(desk):
    absent = f"absent,{HEADER}yes,3,{desk.second['code']},,,,"
    assert desk.grade(absent, HEADER + row("3", desk.second)).endswith("3=held")


def test_a_blank_first_sheet_gives_way_to_the_makeup(desk):
    blank = f"source,{HEADER}page 1,3,{desk.first['code']},,,,"
    assert desk.grade(blank, HEADER + row("3", desk.second)).endswith("3=5")


def test_somebody_without_a_makeup_is_held_in_its_file(desk):
    marks = desk.grade(HEADER + row("1", paper_of(desk, "1")) + row("3", desk.second), makeup=True)
    assert marks == "1=held 2=absent 3=5"


def test_a_first_script_stays_on_its_paper_until_the_teacher_keeps_one(desk):
    first = paper_of(desk, "1")
    desk.grade("roll,Q1,Q2,Q3\n" + row("1", first, "", 1).replace(",,", ",")[:-3], "roll,Q4\n1,4")
    desk.amend("set-mark", "3", "1", roll="1")
    assert "already has a script" in " ".join(makeup(desk.exam, ["1"]).notices)
    assert desk.grade().startswith("1=6")
    assert desk.add("makeup.csv", HEADER + row("1", paper_of(desk, "1"))).startswith("1=held")
    files = [doubt.evidence[0].place.file for doubt in desk.marking.doubts()]
    desk.decide("script", "keep", files.index("makeup.csv"))
    assert desk.open == ["amendment"]  # the mark that was set belongs to the first paper
    assert desk.decide("amendment", "skip").startswith("1=5")


def test_it_outlasts_rebuilds_rosters_and_renames(desk):
    reordered = save(desk.home / "new.csv", "roll,name\n3,Gamma Knight\n4,Delta Bishop\n1,A\n")
    desk.rebuild("12 March", "13 March", roster=reordered)
    run("rename", desk.exam, "3", "30", "--workers", 1)
    kept = paper_of(desk, "30")
    assert (kept["makeup"], kept["questions"]) == ("19 March", desk.second["questions"])
    assert "19 March" in pdf_text(desk.exam / "print" / "makeup-19-March.pdf")
    assert desk.grade(HEADER + row("3", desk.second, "")).startswith("30=5")


def test_in_sets(tmp_path):
    desk = Desk(built(tmp_path / "made", SPEC, sets=2), tmp_path)
    set_a, set_b = record(desk.exam)["papers"]
    assert 'Run "qgen grade" first' in refusal("makeup", desk.exam)
    desk.grade(HEADER + row("1", set_a) + row("2", set_b))
    assert "--roster" in refusal("makeup", desk.exam)
    desk.grade(roster=save(desk.home / "class.csv", ROSTER))
    made = makeup(desk.exam)
    assert "have no date" in " ".join(made.notices)
    assert "Gamma Knight" in pdf_text(made.file)
    desk.rebuild("12 March", "13 March")
    second = paper_of(desk, "3")
    assert desk.add("late.csv", HEADER + row("3", second, "A")) == "1=5 2=5 3=held"
    assert desk.add("late.csv", HEADER + row("3", set_b, "")) == "1=5 2=5 3=held"
    assert desk.add("late.csv", HEADER + row("3", second, "")) == "1=5 2=5 3=5"


def test_a_small_bank_repeats_a_classmates_question_before_the_students_own(tmp_path):
    save(tmp_path / "made" / "bank.toml", question(1) + question(2))
    spec = '[[question]]\nkind = "bank"\nfiles = ["bank.toml"]\n'
    desk = Desk(built(tmp_path / "made", spec, ROSTER), tmp_path)
    made = makeup(desk.exam, ["1", "2"], "19 March")
    assert made.notices == ["Question 1 has no fresh version: it is as on an earlier paper."]
    for roll in "12":
        first, second = (
            paper_of(desk, roll, among)["questions"] for among in ("retired", "papers")
        )
        assert first[0]["key"] != second[0]["key"]


def test_the_questions_with_no_fresh_version_are_named_in_one_notice(tmp_path):
    desk = Desk(built(tmp_path / "made", question(1) + question(2), ROSTER), tmp_path)
    assert makeup(desk.exam, ["1"], "19 March").notices == [
        "Questions 1 and 2 have no fresh version: they are as on the student's first paper."
    ]


def test_feedback_that_would_give_away_a_make_up_gets_a_notice(tmp_path):
    exam = Desk(built(tmp_path / "made", question(1), ROSTER), tmp_path).exam
    qgen.grade(exam, [save(tmp_path / "answers.csv", "roll,Q1\n1,5\n")])
    assert "hand it out only after the make-up" in makeup(exam, ["2"], "19 March").notices[1]


@pytest.mark.parametrize("is_replaced", [False, True])
def test_amendments_reach_it_as_it_says_by_its_own_numbers(tmp_path, is_replaced):
    spec = "shuffle_questions = true\n" + copying_questions([100, 200, 300, 400])
    desk = Desk(built(tmp_path / "made", spec, ROSTER), tmp_path)
    desk.amend("drop", "1")
    desk.amend("marks-to-all", "2")
    if is_replaced:
        desk.rebuild("100..190", "500..590")
    made = makeup(desk.exam, ["2"], "1 May")
    questions = made.papers[0].questions
    first, second = (one.label for one in sorted(questions, key=lambda one: one.slot)[:2])
    assert (first, second) != ("1", "2")
    said = " ".join(made.notices)
    assert f"question {first} {'counts as usual' if is_replaced else 'is dropped'}" in said
    assert f"On the make-up, question {second} gives full marks to all" in said
    # The student gets the spec's first and third right, and the others wrong.
    answers = ",".join(one.key.split()[0] if one.slot in (1, 3) else "0" for one in questions)
    desk.grade(f"roll,Q1,Q2,Q3,Q4\n2,{answers}", makeup=True)
    assert (desk.graded.totals["2"], desk.graded.maximum) == ((3, 4) if is_replaced else (2, 3))
