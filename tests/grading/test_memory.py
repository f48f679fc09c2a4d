"""The exam remembers its answer files, with their flags and roster, and keeps a copy of each."""

import errno
import os
from pathlib import Path

import pytest

from tests.grading.classroom import read_rows, save
from tests.grading.desk import ROSTER, Desk, built, question
from tests.grading.exams import totals
from tests.helpers import record, refusal, run, snapshot

HEADER = "roll,Q1,Q2\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return built(tmp_path_factory.mktemp("memory"), question(3) + question(2.5))


@pytest.fixture
def exam(original, tmp_path, monkeypatch):
    monkeypatch.chdir(Desk(original, tmp_path).home)
    save(Path("main.csv"), HEADER + "1,3,2.5\n2,3,0\n")
    save(Path("late.csv"), HEADER + "3,0,0\n")
    return Path("exam")


def grade(*arguments, status=0):
    return run("grade", "exam", *arguments, "--marks-only", status=status).output


def test_with_nothing_remembered_the_files_are_asked_for(exam):
    assert "Name them" in refusal("grade", exam)
    assert "Name the files too" in refusal("grade", exam, "--add")


def test_each_file_keeps_its_own_flags_and_the_class_its_roster_and_rules(exam, monkeypatch):
    save(Path("odd.csv"), 'Who,first,second\n1,3,"2,5"\n')
    flags = ["--roll-column", "Who", "--answer-columns", "B:C", "--decimal-comma"]
    grade("odd.csv", *flags, "--roster", save(Path("class.csv"), ROSTER), "--out-of", 10)
    grade("--add", "late.csv")
    monkeypatch.chdir(exam)
    run("grade", ".", "--marks-only")
    rows = read_rows(Path("results/marks.csv"))
    assert [(row["name"], row["out of 10"]) for row in rows] == [
        ("Alpha Pawn", "10"),
        ("Beta Rook", ""),
        ("Gamma Knight", "0"),
    ]


def test_a_changed_original_is_read_and_named_and_a_lost_one_is_read_from_its_copy(exam):
    grade("main.csv", "late.csv")
    save(Path("late.csv"), HEADER + "3,3,0\n")
    said = grade()
    assert "late.csv has changed" in said
    assert "main.csv has changed" not in said
    assert "3: 0 -> 1" in said
    Path("late.csv").unlink()
    assert "own copy" in grade()
    assert totals(exam) == {"1": "2", "2": "1", "3": "1"}


def test_naming_some_files_says_what_was_left_out_and_loses_nothing(exam):
    grade("main.csv", "--roster", save(Path("class.csv"), ROSTER))
    said = grade("late.csv")
    assert "Left out, though graded before: main.csv" in said
    assert "class.csv, was left out" in said
    assert "Left out" in grade()
    assert totals(exam) == {"3": "0"}
    Path("main.csv").unlink()
    assert "Left out" not in grade("--add", "main.csv")
    assert totals(exam) == {"1": "2", "2": "1", "3": "0"}


def test_a_forgotten_file_goes_with_its_copy(exam):
    grade("main.csv", "late.csv")
    assert "Left out" not in grade("--forget", "late.csv")
    assert list(totals(exam)) == ["1", "2"]
    assert not list(exam.rglob("late.csv"))
    assert "not one remembered file" in refusal("grade", exam, "--forget", "late.csv")


def test_a_refused_file_is_not_remembered(exam):
    grade("main.csv")
    before = snapshot(exam)
    refusal("grade", exam, "--add", save(Path("other.csv"), "roll,Q7\n1,3\n"))
    refusal("grade", exam, "--add", "misspelt.csv")
    assert snapshot(exam) == before


def test_a_folder_of_text_files_is_remembered_too(exam):
    file = save(Path("texts/7.txt"), "1. 3\n2. 2.5")
    grade("texts")
    file.unlink()
    file.parent.rmdir()
    grade()
    assert totals(exam) == {"7": "2"}


def test_files_that_move_with_the_exam_are_found(exam, monkeypatch):
    grade("main.csv")
    monkeypatch.chdir(Path.cwd().rename(Path.cwd().with_name("moved")))
    save(Path("main.csv"), HEADER + "1,0,0\n")
    assert "main.csv has changed" in grade()


def test_a_damaged_index_is_named_and_cannot_lead_outside(exam):
    grade("main.csv")
    index = exam / "answer-copies" / "files.json"
    index.write_text(index.read_text().replace('"copy": "', '"copy": "../'))
    assert "files.json is damaged" in refusal("grade", exam)


@pytest.fixture
def read_only(exam, monkeypatch):
    """Permissions do not bind every user, so each way of writing is refused instead."""

    def refusing(function, is_write):
        def guarded(path, *rest, **named):
            if Path(path).resolve().is_relative_to(exam.resolve()) and is_write(*rest, **named):
                raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))
            return function(path, *rest, **named)

        return guarded

    monkeypatch.setattr(Path, "open", refusing(Path.open, lambda mode="r", **_: "r" not in mode))
    monkeypatch.setattr(os, "mkdir", refusing(os.mkdir, lambda *_: True))
    monkeypatch.setattr(os, "open", refusing(os.open, lambda flags, *_, **__: flags & os.O_RDWR))


def test_a_read_only_exam_is_graded_decided_and_graded_again(exam, read_only):
    before = snapshot(exam)
    assert "-o FOLDER" in refusal("grade", exam, "main.csv")
    save(Path("main.csv"), HEADER + "1,3 or 4,2.5\n")
    assert "remembered in out" in grade("main.csv", "-o", "out", status=3)
    review = Path("out/review.csv")
    review.write_bytes(review.read_bytes().rstrip() + b"3")
    grade("-o", "out")
    grade("--add", "late.csv", "-o", "out")
    assert [row["total"] for row in read_rows(Path("out/marks.csv"))] == ["2", "0"]
    assert "Total: 2 of 2" in run("show", exam, 1, "-o", "out").stdout
    assert snapshot(exam) == before


def test_copies_that_are_carried_out_of_a_read_only_exam_can_be_written(exam, request):
    grade("main.csv")
    for path in (exam / "answer-copies").glob("*/main.csv"):
        path.chmod(0o444)
    request.getfixturevalue("read_only")
    grade("late.csv", "-o", "out")
    (copy,) = Path("out/answer-copies").glob("*/main.csv")
    assert copy.read_bytes() == Path("main.csv").read_bytes()
    assert copy.stat().st_mode & 0o200


def test_a_rosters_flags_have_their_own_names(exam):
    roster = save(Path("class.csv"), "roll,name\n1,Alpha Pawn\n,The Teacher\n2,Beta Rook\n")
    assert "--roster-skip-rows 3" in refusal("grade", exam, "main.csv", "--roster", roster)
    grade("main.csv", "--roster", roster, "--roster-skip-rows", 3)
    grade()


def test_a_mark_is_set_on_the_paper_that_was_sat_though_its_file_was_left_out(tmp_path):
    spec = "shuffle_questions = true\n" + "".join(question(n, marks=n) for n in range(1, 6))
    desk = Desk(built(tmp_path / "made", spec, ROSTER, spares=1), tmp_path)
    own, _, _, spare = record(desk.exam)["papers"]
    pairs = zip(spare["questions"], own["questions"], strict=True)
    first = next(sat for sat, unsat in pairs if sat["slot"] != unsat["slot"])
    header = "roll,paper,Q1,Q2,Q3,Q4,Q5\n"
    desk.grade(f"{header}1,{spare['code']},9,9,9,9,9")
    run("grade", desk.exam, save(desk.home / "late.csv", header + "2,,9,9,9,9,9"), "--marks-only")
    assert "left out a script in a.csv" in run("show", desk.exam, 1).stdout
    desk.amend("set-mark", first["label"], "1", roll="1")
    desk.add("a.csv", f"{header}1,{spare['code']},9,9,9,9,9")
    assert desk.rows()[0][f"Q{first['slot']}"] == desk.rows()[0]["total"] == "1"
    # A mark that is set before any script is known waits for the teacher, if the paper is another.
    desk.amend("set-mark", "1", "1", roll="3")
    assert desk.add("last.csv", f"{header}3,{spare['code']},9,9,9,9,9").endswith("3=held")
    assert desk.decide("amendment", "Q1").endswith("3=1")
    assert desk.decide("amendment", "skip").endswith("3=0")
