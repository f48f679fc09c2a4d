"""Where a mark would rest on a guess, that student is held and everybody else is graded."""

import re
from random import Random

import pytest

import qgen
from qgen.grading.matching.attempts import chosen_attempt
from tests.grading.classroom import (
    HEADER,
    MAXIMUM,
    ROLLS,
    SPEC,
    graded,
    key_of,
    keys,
    pupils_of,
    save,
    save_roster,
    written,
)
from tests.helpers import build, record
from tests.questions.helpers import GENERATED

FULL = str(MAXIMUM)
ESSAY = """
    title = "Essay"
    [[question]]
    kind = "custom"
    text = "How much?"
    answer = 3
    [[question]]
    kind = "custom"
    text = "Discuss."
    marks = 5
"""


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    return build(tmp_path_factory.mktemp("sets"), SPEC, "--sets", 3, "--no-solutions")


@pytest.fixture(scope="module")
def personal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("personal")
    return build(folder, SPEC, "--roster", save_roster(folder), "--no-solutions")


@pytest.fixture(scope="module")
def essay(tmp_path_factory):
    return build(tmp_path_factory.mktemp("essay"), ESSAY, "--no-solutions")


@pytest.fixture
def grade(exam, tmp_path):
    """Grades `rows` among five sound scripts, which must keep their marks. 001 has none."""
    others = pupils_of(exam)[1:]

    def grade(rows, *options, extra=(), status=3):
        sound = [pupil.row + [""] * len(extra) for pupil in others]
        file = save(tmp_path / "a.csv", [[*HEADER, *extra], *rows, *sound])
        roster = save_roster(tmp_path)
        outcome = graded(exam, tmp_path, file, "--roster", roster, *options, status=status)
        assert written(others).items() <= outcome.marks.items()
        return outcome

    return grade


def open_doubts(review):
    return [row for row in review if row["status"] == "open"]


@pytest.mark.parametrize("code", ["b", "Set B", "SET-B", " B "])
def test_spellings_of_a_set(grade, exam, code):
    assert grade([["001", code, *keys(exam, 1)]], status=0).marks["001"] == FULL


@pytest.mark.parametrize("code", ["", "-", "D", "A/B", "?A|B", "2"])
def test_a_missing_or_unknown_set_is_held_with_each_score(grade, exam, code):
    marks, review, _ = grade([["001", code, *keys(exam, 1)]])
    (doubt,) = open_doubts(review)
    assert marks["001"] == "held"
    assert re.match(rf"A scores \S+; B scores {FULL}; C scores", doubt["readings"])


@pytest.mark.parametrize(
    "roll", ["1", "1.0", " 001 ", "'001", '="001"', "0-01", "S001@example.edu"]
)
def test_spellings_of_a_roll(grade, exam, roll):
    assert grade([[roll, "A", *keys(exam)]], status=0).marks["001"] == FULL


def test_rolls_with_letters(essay, tmp_path):
    roster = save(tmp_path / "r.csv", "roll\n22CS007\n22CS008\n22EE007\n")
    file = save(tmp_path / "a.csv", "roll,Q1,Q2\n 22cs007 ,3,1\n22-CS-008,3,2\n7,3,3\n")
    marks = graded(essay, tmp_path, file, "--roster", roster, status=3).marks
    assert marks == {"22CS007": "2", "22CS008": "3", "22EE007": "absent", "7": "held"}


@pytest.mark.parametrize(
    ("roll", "problem"),
    [
        ("011", "not on the roster"),
        ("0.1", "not on the roster"),
        ("?001|007", "not on the roster"),
        ("2.20101E+11", "damaged"),
        ("", "empty"),
    ],
)
def test_a_doubtful_roll_is_never_assigned(grade, exam, roll, problem):
    marks, review, _ = grade([[roll, "A", *keys(exam), "Alpha Pawn"]], extra=["name"])
    (doubt,) = open_doubts(review)
    assert (marks["001"], marks[roll]) == ("absent", "held")
    assert problem in doubt["problem"]
    assert doubt["readings"].startswith("001 (Alpha Pawn)?")


def test_damaged_rolls_are_held_and_never_merged(essay, tmp_path):
    file = save(tmp_path / "a.csv", "roll,Q1,Q2\n" + "2.20101E+11,3,1\n" * 3)
    assert "0 graded, 3 held" in graded(essay, tmp_path, file, status=3).output


@pytest.mark.parametrize(("title", "who"), [("name", "Béta Knight"), ("email", "s002@example.edu")])
def test_a_classmates_roll_is_held(grade, exam, title, who):
    marks, review, _ = grade([["001", "A", *keys(exam), who]], extra=[title])
    assert marks["001"] == "held"
    assert "that of roll 002" in open_doubts(review)[0]["problem"]


def two_attempts(exam, early, late):
    """The later one comes first in the file, and leaves a one-mark question blank."""
    return [["1", "A", "", *keys(exam)[1:], *late], ["001", "A", *keys(exam), *early]]


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("2026/02/05 11:54:08 AM GMT+5:30", "2026/02/05 1:04:08 PM GMT+5:30"),
        ("2026/02/05 11:00:00 PM GMT+5:30", "2026/02/05 6:00:00 PM GMT+0"),
        ("9/26/2026 12:19:28", "10/2/2026 9:19:28"),
        ("26/09/2026 12:19:28", "02/10/2026 09:19:28"),
        ("1 November 2026  12:51 PM", "1 November 2026  1:39 PM"),
        ("30 September 2026  12:51 PM", "1 November 2026  12:39 AM"),
        ("2026-02-05 17:24:08 UTC", "2026-02-05 17:24:09 UTC"),
        ("2026-02-05T09:00:00Z", "2026-02-05T10:00:00Z"),
        ("2/5/26 11:00:00 a.m.", "2/5/26 1:00:00 p.m."),
    ],
)
def test_two_scripts_are_held_unless_an_attempt_is_chosen(grade, exam, early, late):
    rows = two_attempts(exam, [early], [late])
    marks, review, _ = grade(rows, extra=["Timestamp"])
    assert (marks["001"], len(open_doubts(review))) == ("held", 2)
    for which, total in [("first", MAXIMUM), ("last", MAXIMUM - 1)]:
        marks, _, output = grade(rows * 2, "--attempt", which, extra=["Timestamp"], status=0)
        assert marks["001"] == str(total)
        assert f"not the {which} attempt" in output


@pytest.mark.parametrize(
    "times",
    [
        ["02/03/2026 10:00", "03/02/2026 10:00"],
        ["2026-02-05 10:00", "2026-02-05 10:00"],
        ["2026-02-05 10:00", ""],
        ["2026-02-05 10:00 UTC", "2026-02-05 12:00"],
        ["2026. 2. 5 오전 11:00:00", "2026. 2. 5 오후 1:00:00"],
    ],
)
def test_times_that_cannot_be_ordered_choose_nothing(times):
    assert chosen_attempt(times, "last") is None


@pytest.mark.parametrize(
    ("title", "one", "other"), [("name", "Al Pawn", "Bo Pawn"), ("email", "a@x.edu", "b@x.edu")]
)
def test_another_persons_script_is_no_attempt(grade, exam, title, one, other):
    rows = two_attempts(exam, ["2026-02-05 10:00", one], ["2026-02-05 11:00", other])
    assert grade(rows, "--attempt", "last", extra=["Timestamp", title]).marks["001"] == "held"


def test_a_script_that_fits_another_set_is_held(grade, exam):
    as_written = pupils_of(exam)[0]._replace(answers=keys(exam, 1))
    marks, review, _ = grade([as_written.row], status=3)
    assert marks["001"] == "held"
    assert any(r["roll"] == "001" and "fits the key of B" in r["problem"] for r in review)


def test_a_neighbours_answers_and_a_neighbours_paper(personal, tmp_path):
    pupils = pupils_of(personal)
    copier = pupils[0]._replace(answers=keys(personal, 1))
    rows = [HEADER, copier.row, ["003", pupils[3].paper, *keys(personal, 3)]]
    rows.append(["005", "", *keys(personal, 4)])
    marks, review, _ = graded(personal, tmp_path, save(tmp_path / "a.csv", rows), status=3)
    assert marks == dict.fromkeys(ROLLS, "absent") | {"001": "held", "003": "held", "005": FULL}
    problems = {row["roll"]: row["problem"] for row in review}
    assert f"fits the key of {pupils[1].paper}" in problems["001"]
    assert "the paper of roll 004" in problems["003"]


def test_no_script_is_absent(grade):
    assert grade([], status=0).marks["001"] == "absent"


@pytest.mark.parametrize(
    ("cell", "time", "mark", "note"),
    [
        ("", "2027-03-12 10:00", "0", "every answer is blank"),
        ("-", "", "0", "every answer is blank"),
        ("", "", "absent", "the row is empty"),
    ],
)
def test_an_empty_row_is_a_blank_script_only_if_it_was_handed_in(grade, cell, time, mark, note):
    marks, review, _ = grade([["001", "A", *[cell] * 6, time]], extra=["Timestamp"], status=0)
    assert marks["001"] == mark
    assert any(note in row["problem"] for row in review)


@pytest.mark.parametrize(
    ("cells", "title", "flag", "expected"),
    [
        ("A,,,AB,,,", "note", "", "held"),
        ("A,-,NA,AB,-,-,-", "note", "", "held"),
        ("A,AB,AB,AB,AB,AB,AB", "note", "", "absent"),
        ("A,Absent,,,,,", "note", "", "absent"),
        ("AB,,,,,,", "note", "", "absent"),
        (",,,,,,", "absent", "yes", "absent"),
        ("A,4,,,,,", "absent", "yes", "held"),
        (",--,--,--,--,--,--", "Status", "Missing", "absent"),
        ("A,,,,,,", "Remarks", "AB", "absent"),
        ("A,,,,,,", "Attendance", "yes", "held"),
        ("A,,,,,,", "Attendance", "no", "absent"),
        ("A,4,,,,,", "State", "In progress", "held"),
    ],
)
def test_absence(grade, cells, title, flag, expected):
    row = ["001", *cells.split(","), flag]
    assert grade([row], extra=[title], status=3 * (expected == "held")).marks["001"] == expected


@pytest.mark.parametrize("last", ["5", ""])
def test_an_unquoted_comma_holds_the_row(grade, last):
    marks, review, _ = grade([["001", "A", "1", "B", "A", "2", "A", "C", last]])
    assert marks["001"] == "held"
    assert "shifted" in open_doubts(review)[0]["problem"]


def test_a_short_row_is_named(grade, exam):
    marks, _, output = grade([["001", "A", *keys(exam)[:-1]]], status=0)
    assert marks["001"] == str(MAXIMUM - 1)
    assert "row 2 ends early" in output


@pytest.mark.parametrize(
    ("mark", "total"),
    [("5", "6"), ("0", "1"), ("2.5", "3.5"), ("5.5", "held"), ("-1", "held"), ("", "held")],
)
def test_a_written_mark(essay, tmp_path, mark, total):
    file = save(tmp_path / "a.csv", f"roll,Q1,Q2\n1,3,{mark}\n")
    assert graded(essay, tmp_path, file, status=3 * (total == "held")).marks == {"1": total}


def test_written_marks_from_a_file_of_their_own(essay, tmp_path):
    form = "Timestamp,roll,Q1\n2026-02-05 10:00,1,9\n2026-02-05 11:00,1,3\n2026-02-05 11:00,2,3\n"
    files = [save(tmp_path / "a.csv", form), save(tmp_path / "b.csv", "roll;Q2\n001;2,5\n")]
    marks = graded(essay, tmp_path, *files, "--attempt", "last", status=3).marks
    assert marks == {"001": "3.5", "2": "held"}


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        ("Q1 3", "1"),
        ("1) -3", "0"),
        ("Q1 - 4", "0"),
        ("Q1 - 3", "held"),
        ("1:- 3", "held"),
        ("1.3", "held"),
        ("1. 3\n1. 4", "held"),
        ("1. 3\n9. 4", "held"),
        ("1. 3\nRoll: 8", "held"),
    ],
)
def test_lines_of_a_text_file(essay, tmp_path, lines, total):
    folder = save(tmp_path / "texts" / "7.txt", f"{lines}\n2. 0").parent
    assert graded(essay, tmp_path, folder, status=3 * (total == "held")).marks == {"7": total}


def untidy_class(exam, rng):
    pupils = pupils_of(exam)
    rows = [pupil.row for pupil in pupils]
    for _ in range(8):
        row = rng.choice(pupils).row
        at = rng.choice([0, 0, 1, rng.randrange(2, 8)])
        row[at] = rng.choice([row[at], row[at].lstrip("0"), "", "77", "2.2E+11", "A or C"])
        rows.append(row)
    return rows


@pytest.mark.parametrize("seed", range(12))
def test_the_order_of_rows_columns_and_files_changes_nothing(exam, tmp_path, seed):
    rng = Random(seed)
    rows = untidy_class(exam, rng)
    roster = ["--roster", save_roster(tmp_path)] * (seed % 2)
    results = set()
    rng.shuffle(rows)
    for _ in range(3):
        files = []
        for part, own in enumerate([rows[:7], rows[7:]]):
            order = rng.sample(range(8), 8)
            table = [[row[at] for at in order] for row in (HEADER, *rng.sample(own, len(own)))]
            files.append(save(tmp_path / f"{part}.csv", table))
        review = graded(exam, tmp_path, *rng.sample(files, 2), *roster, status=3).review
        ids = tuple(row["id"] for row in review)
        results.add(((tmp_path / "out" / "marks.csv").read_bytes(), ids))
    assert len(results) == 1


@pytest.mark.parametrize("seed", range(12))
def test_every_row_is_graded_listed_or_named_as_left_out(exam, tmp_path, seed):
    rows = [*untidy_class(exam, Random(seed)), ["Total", "", "14"]]
    file = save(tmp_path / "a.csv", [HEADER, *rows])
    result = qgen.grade(exam, file, out=tmp_path, roster=save_roster(tmp_path), marks_only=True)
    named = {int(n) for n in re.findall(r"a\.csv, row (\d+)", str(result.notices + result.doubts))}
    unnamed = [row[0].zfill(3) for n, row in enumerate(rows, start=2) if n not in named]
    assert sorted(unnamed) == sorted(result.totals)


@pytest.mark.thorough
def test_copying_the_key_earns_full_marks_on_every_kind(tmp_path):
    entries = [
        f'[[question]]\nkind = "{kind.name}"\ntype = "{form.name}"\n'
        for kind in GENERATED
        for form in kind.types
    ]
    spec = 'title = "All"\nshuffle_questions = true\n' + "".join(entries)
    exam = build(tmp_path, spec, "--sets", 2, "--no-solutions")
    rows = [["roll", "paper", *(f"Q{n + 1}" for n in range(len(entries)))]]
    for paper in record(exam)["papers"]:
        rows.append([f"{paper['code']}1", paper["code"], *map(key_of, paper["questions"])])
    marks, review, _ = graded(exam, tmp_path, save(tmp_path / "a.csv", rows))
    assert (marks, review) == (dict.fromkeys(["A1", "B1"], str(len(entries))), [])
