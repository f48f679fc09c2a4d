"""Parts, alternatives and lists: in the marks, the doubts, the amendments and the reports."""

import re
from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qgen import InputError
from qgen.workflows.appeals import marked_paper
from qgen.workflows.marking import decide
from tests.grading.classroom import keys
from tests.grading.desk import Desk, built, copying_questions, question
from tests.helpers import pdf_text, run


def part(*arguments, **named):
    return question(*arguments, **named).replace("[[question]]", "[[question.part]]")


MCQ = 'options = ["yes", "no"]\nanswer = "A"\npenalty = "1/2"\n'
# 1; then 2(a) and 2(b), or 3; then any two of 4, 5 and 6. Out of 10.
SPEC = (
    question(7, more='tags = "CO10"')
    + "[[question]]\n"
    + part(8, 2, 'tags = "CO2"')
    + part(None, 3, 'tags = "CO2"')
    + question(None, 5, 'or = true\ntags = "CO3"')
    + question(None, 2, MCQ + 'section = "B"\nattempt = 2', "Four?")
    + question(None, 2, MCQ, "Five?")
    + question(None, 2, MCQ, "Six?")
)
HEADER = "roll,Q1,2(a),Q2b,Q3,Q4,Q5,Q6\n"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("choices")
    rule = 'marking = {{ extra_answers = "{}" }}\n'
    return {name: built(folder / name, rule.format(name) + SPEC) for name in ("best", "first")}


@pytest.fixture
def desk(originals, tmp_path):
    return Desk(originals["best"], tmp_path)


@pytest.fixture
def first(originals, tmp_path):
    return Desk(originals["first"], tmp_path)


@pytest.mark.parametrize(
    ("entries", "mark", "doubts"),
    [
        ("7,8,3,,A,A,", "10", []),
        ("7,,,4,A,A,", "9", []),
        ("7,8,,,A,A,", "held", ["Q2b"]),
        ("7,8,,4,A,A,", "held", ["Q2b"]),
        ("7,8,-,,A,A,", "7", []),
        ("7,,,,A,A,", "held", ["Q2b", "Q3"]),
        ("7,,-,,A,A,", "held", ["Q3"]),
        ("7,,-,-,A,A,", "5", []),
        ("7,,,0,B,,", "0", []),
        ("7,,,9,A,A,", "held", ["Q3"]),
        ("7,,,4,?A|,A,A", "held", ["Q4"]),
    ],
)
def test_an_empty_mark_holds_only_where_one_is_expected(desk, entries, mark, doubts):
    assert (desk.grade(f"{HEADER}1,{entries}"), desk.open) == (f"1={mark}", doubts)


def test_deciding_one_alternatives_mark_excuses_the_other(desk):
    desk.grade(HEADER + "1,7,,,,A,A,")
    assert desk.decide("Q3", "4") == "1=9"


def test_a_mark_alone_is_enough_where_no_objective_question_is_compulsory(tmp_path):
    desk = Desk(built(tmp_path / "made", question(3, 4) + question(None, 4, "or = true")), tmp_path)
    assert desk.grade("roll,Q1,Q2\n1,,3\n2,3,\n3,,") == "1=3 2=4 3=absent"


def allowed_totals(marks):
    """Every way to choose as many attempted answers as may count, the first as printed first."""

    def choices(members, wanted):
        attempted = [one for one in members if any(mark is not None for mark in one)]
        ways = combinations(attempted, min(wanted, len(attempted)))
        return [sum(mark or 0 for one in way for mark in one) for way in ways]

    one, two_a, two_b, three, *last = marks
    sections = [[one or 0], choices([[two_a, two_b], [three]], 1), choices([[m] for m in last], 2)]
    return [sum(way) for way in product(*sections)]


def entries_of(*pairs):
    return st.sampled_from([*pairs, ("-", None)])


WRITTEN = entries_of(("0", 0), ("1.5", Fraction(3, 2)), ("3", 3))
CHOSEN = entries_of(("A", 2), ("B", -1))
SCRIPTS = st.tuples(
    entries_of(("7", 1), ("0", 0)), entries_of(("8", 2), ("0", 0)), WRITTEN, WRITTEN, *[CHOSEN] * 3
)


def test_totals_agree_with_brute_force_over_every_allowed_choice(originals, tmp_path):
    desks = {rule: Desk(original, tmp_path / rule) for rule, original in originals.items()}

    @settings(max_examples=10)
    @given(st.lists(SCRIPTS, min_size=20, max_size=20))
    def check(scripts):
        rows = [
            ",".join([str(at), *(text for text, _ in one)]) for at, one in enumerate(scripts, 1)
        ]
        ways = [allowed_totals([mark for _, mark in script]) for script in scripts]
        for rule, desk in desks.items():
            desk.grade(HEADER + "\n".join(rows))
            expected = [max(totals) if rule == "best" else totals[0] for totals in ways]
            while rule == "first" and desk.open:  # each 0 was an attempt
                desk.marking = decide(desk.marking, desk.marking.doubts()[0].id, "accept")
            assert list(desk.marking.book.totals.values()) == expected

    check()


def test_the_results_show_which_counted(desk):
    desk.grade(HEADER + "1,7,8,1,4,A,B,A\n2,0,,,5,A,,", marks_only=False)
    one, two = desk.rows()
    assert (one["total"], one["not counted"], one["Q2b"]) == ("9", "Q2a Q2b Q5", "1")
    assert [two[name] for name in ("not counted", "Q2a", "Q3", "Q5")] == ["", "", "5", ""]
    assert [(row["CO2"], row["CO3"]) for row in (one, two)] == [("", "4"), ("", "5")]
    lines = run("show", desk.exam, 1).stdout.splitlines()
    assert re.match(r"Q2b +2b +custom +1 +1 +- +1 / 3 +not counted", lines[5])
    states = [line.state for line in marked_paper(desk.marking, "2").lines]
    assert states.count("not chosen") == 4
    feedback = desk.exam / "results" / "feedback"
    assert "2(b) written – Earned 1, but does not count" in pdf_text(feedback / "1.pdf")
    assert "Another answer counts in place of this one" in pdf_text(feedback / "1.pdf")
    assert "You did not choose questions 2(a), 2(b), 5 and 6" in pdf_text(feedback / "2.pdf")


def test_statistics_and_attainment_count_only_those_who_chose(desk):
    rows = ["1,7,8,1,,A,A,", "2,7,0,2,,A,,A", "3,0,,,3,,A,B", "4,7,,,2.5,A,A,"]
    desk.grade(HEADER + "\n".join(rows), marks_only=False)
    page = (desk.exam / "results" / "report.html").read_text(encoding="utf-8")
    words = " ".join(re.sub("<[^>]*>", " ", page).split())
    assert re.search(
        r"2\(a\)\. [^%]* 2 marks · CO2 50% 1 right, 1 wrong, 2 did not choose it", words
    )
    assert [list(row.values()) for row in desk.rows("attainment.csv")] == [
        ["CO2", "2", "1", "50", "50"],
        ["CO3", "2", "1", "50", "55"],
        ["CO10", "4", "3", "75", "75"],
    ]
    desk.grade(target="50%", marks_only=False)
    assert [row["reached 50%"] for row in desk.rows("attainment.csv")] == ["1", "2", "3"]


@pytest.mark.parametrize("label", ["3", "2", "2a", "4", "4,5"])
def test_one_alternative_cannot_be_dropped_alone(desk, label):
    with pytest.raises(InputError, match="cannot be dropped alone"):
        desk.amend("drop", label)
    assert not (desk.exam / "amendments.toml").exists()


def test_a_drop_that_later_becomes_one_alternative_says_which_block_to_delete(desk):
    desk.rebuild("or = true", "or = false")
    desk.amend("drop", "3")
    desk.rebuild("or = false", "or = true")
    with pytest.raises(InputError, match=r"Delete its block in amendments\.toml, and then drop"):
        desk.grade(HEADER + "1,7,,,,A,A,")


def test_a_whole_choice_can_be_dropped(desk):
    desk.grade(HEADER + "1,7,,,,A,A,")
    said = run("amend", desk.exam, "-q", 2, "-q", 3, "--drop", "--reason", "x").stdout
    assert "The maximum goes from 10 to 5" in said
    assert desk.grade(marks_only=False) == "1=5"
    assert "You did not choose question 6." in pdf_text(desk.exam / "results/feedback/1.pdf")


def test_a_dropped_choice_counts_again_in_an_edition_that_replaces_one_alternative(desk):
    row = HEADER + "1,7,,,4,A,A,"
    desk.grade(row)
    desk.amend("drop", "2,3")
    desk.rebuild("Question None for 5", "Describe the horizon effect. Then, for 15")
    assert desk.grade(row, edition=1) == "1=5"
    assert desk.grade(row, edition=2) == "1=9"
    desk.amend("drop", "2,3", edition=2)
    assert desk.grade() == "1=5"


def test_marks_to_all_count_as_attempted_by_everyone(desk):
    desk.grade(HEADER + "1,7,,,1,B,,\n2,7,,,4,A,A,")
    desk.amend("marks-to-all", "2(a)")
    desk.amend("marks-to-all", "6")
    assert desk.grade() == "1=4 2=9"


def test_where_the_first_count_a_zero_that_displaces_an_answer_is_held(first):
    assert first.grade(HEADER + "1,7,,0,5,A,A,\n2,7,,-,5,A,A,") == "1=held 2=10"
    assert first.decide("choice", "accept") == "1=5 2=10"


def test_where_the_first_count_marks_to_all_displace_no_better_answer(first):
    rows = "1,7,,-,5,A,A,\n2,7,,-,1,A,A,\n3,7,0,1,5,A,A,"
    assert first.grade(HEADER + rows) == "1=10 2=6 3=6"
    first.amend("marks-to-all", "2a")
    assert first.grade() == "1=10 2=7 3=8"


@pytest.mark.parametrize(
    ("given_to_all", "totals"),
    [("1a", "1=6 2=6 3=6 4=6"), ("2a", "1=6 2=6 3=6 4=4"), ("1b", "1=held 2=6 3=3 4=3")],
)
def test_where_the_first_count_marks_to_all_use_up_no_choice(tmp_path, given_to_all, totals):
    spec = 'marking = { extra_answers = "first" }\n[[question]]\n' + part(None, 4) + part(5, 2)
    spec += "[[question]]\nor = true\n" + part(None, 4, text="Why?") + part(7, 2)
    desk = Desk(built(tmp_path / "made", spec), tmp_path)
    rows = "roll,Q1a,Q1b,Q2a,Q2b\n1,0,,4,7\n2,-,,4,7\n3,1,5,4,7\n4,1,5,-,"
    assert desk.grade(rows) == "1=held 2=6 3=3 4=3"
    desk.amend("marks-to-all", given_to_all)
    assert desk.grade() == totals
    for result in desk.marking.book.graded:
        counted = [cell.units for at, cell in enumerate(result.cells) if result.counts(at)]
        assert sum(counted) == result.units


@pytest.mark.parametrize("rule", ["best", "first"])
@pytest.mark.parametrize("labels", ["2a", "2b", "3", "5", "2b,4,6"])
def test_marks_to_all_lower_no_total_and_what_counts_adds_up(originals, tmp_path, rule, labels):
    desk = Desk(originals[rule], tmp_path)
    scripts = product(["", "8", "9"], "-13", "-15", *[["", "A", "B"]] * 3)
    rows = [f"{roll},7,{','.join(texts)}" for roll, texts in enumerate(scripts, start=1)]
    desk.grade(HEADER + "\n".join(rows))
    before = desk.marking.book.totals
    desk.amend("marks-to-all", labels)
    desk.grade()
    book = desk.marking.book
    assert len(before) == len(book.totals) == len(rows)
    for result in book.graded:
        counted = sum(cell.units for at, cell in enumerate(result.cells) if result.counts(at))
        assert max(counted, 0) == max(result.units, 0)
        assert before[result.student.roll] <= book.totals[result.student.roll] <= 10


def test_a_part_is_amended_by_its_label(desk):
    desk.grade(HEADER + "1,7,9,1,,A,A,")
    assert desk.amend("accept", "Q2 (a)", "9").changes == [("1", "", "6", "8")]
    assert desk.amend("set-mark", "2b", "3", roll="1").changes == [("1", "", "8", "10")]
    with pytest.raises(InputError, match="Choose from: 2a, 2b"):
        desk.amend("set-mark", "2", "1", roll="1")


def test_labels_follow_each_shuffled_paper(tmp_path):
    spec = "shuffle_questions = true\n[[question]]\n" + part(1) + part(2, 2) + question(4, 4)
    desk = Desk(built(tmp_path / "made", spec, sets=6), tmp_path)
    lines = (desk.exam / "teacher" / "key.csv").read_text().splitlines()
    codes = [next(line[0] for line in lines if f",{label}," in line) for label in ("1a", "2a")]
    rows = f"1,{codes[0]},,1,2,4,,\n2,{codes[1]},4,,,,1,2\n3,{codes[1]},,1,2,4,,"
    assert desk.grade("roll,paper,Q1,Q1a,Q1b,Q2,Q2a,Q2b\n" + rows) == "1=7 2=7 3=held"
    assert desk.open == ["fit"]
    desk.decide("fit", codes[1])
    assert desk.open == ["row"]


def test_lists_are_doubted_decided_and_accepted(tmp_path):
    labels = 'labels = ["P", "Q", "R"]\n'
    spec = question(None, 1, labels + 'type = "SET"\nanswer = "P,R"')
    spec += question(None, 2, labels + 'type = "SEQ"\nanswer = "R,P"')
    desk = Desk(built(tmp_path / "made", spec), tmp_path)
    rows = 'roll,Q1,Q2\n1,{r p},R->P\n2,P-R,PR\n3,none,"Q, X"'
    assert (desk.grade(rows), desk.open) == ("1=3 2=held 3=held", ["Q1", "Q2"])
    assert {option.decision for option in desk.marking.doubts()[0].options} >= {"P,R", "P,Q,R"}
    desk.decide("Q1", "P,R")
    assert desk.decide("Q2", "wrong") == "1=3 2=1 3=0"
    desk.amend("accept", "2", "p -> r")
    desk.amend("accept", "1", "none")
    assert desk.grade() == "1=3 2=3 3=1"
    assert not desk.amend("accept", "1", "R P").amendments


def test_a_script_under_the_wrong_set_is_held_though_most_questions_are_written(tmp_path):
    spec = copying_questions([100, 200, 300, 400]) + "".join(question(marks=n) for n in range(2, 8))
    desk = Desk(built(tmp_path / "made", spec, sets=2), tmp_path)
    header = "roll,paper," + ",".join(f"Q{number}" for number in range(1, 11))
    of_b, marks = keys(desk.exam, 1), ",1" * 6
    rows = f"\n1,A,{','.join(of_b[:4])}{marks}\n2,A,{of_b[0]},0,0,0{marks}"
    assert desk.grade(header + rows) == "1=held 2=6"
    assert desk.decide("fit", "B") == "1=10 2=6"
