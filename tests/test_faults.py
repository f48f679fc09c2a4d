"""Kills, Ctrl-C, rival commands, unwritable folders and odd locales lose nothing."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from qgen.grading.amendments import load_amendments
from qgen.storage import lock
from qgen.storage.writing import Stage, staged
from qgen.workflows.amend import Proposal, amend
from tests.helpers import TEXTBOOK_TREE, build, pdf_text, record, refusal, run, snapshot, write_spec

SPEC = f'[[question]]\nkind = "root-value"\ntree = "{TEXTBOOK_TREE}"\n'
ROOT = Path(__file__).parents[1]
# Runs qgen, and stops for good just before a file of the given name is put in place.
STALLING = """
import pathlib, sys
from qgen.cli import run
name, replace = sys.argv.pop(1), pathlib.Path.replace
def stall(source, target):
    if target.name == name and "new" in source.parts[-3:]:
        print("stalled", flush=True)
        sys.stdin.read()
    return replace(source, target)
pathlib.Path.replace = stall
run()
"""
BUSY_POOL = """
import signal, time
from qgen.workers import pool
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
try:
    with pool(2) as run:
        results = run(time.sleep, [0, 60, 60])
        {wait}
        print("stalled", flush=True)
        list(results)
except KeyboardInterrupt:
    pass
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    home = tmp_path_factory.mktemp("faults")
    (home / "answers.csv").write_text("roll,Q1\n1,3\n2,?3|8\n")
    run("grade", build(home, SPEC), home / "answers.csv", "--marks-only", status=3)
    return home


@pytest.fixture
def exam(graded, tmp_path, monkeypatch):
    shutil.copytree(graded, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Path("exam")


def python(*arguments, **variables):
    return subprocess.Popen(
        [sys.executable, *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | variables,
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    )


@contextmanager
def killed_afterwards(*arguments):
    with python("-c", *arguments) as child:
        try:
            assert child.stdout.readline().strip() == b"stalled", child.stderr.read()
            yield child
        finally:
            child.kill()


def decide(exam, answer):
    review = exam / "results/review.csv"
    review.write_bytes(review.read_bytes().rstrip() + answer)


def hidden(folder):
    return sorted(folder.rglob(".qgen-*"))


REBUILD = ("build", "exam.toml", "-o", "exam", "--force", "--seed", "2", "--workers", "1")
GRADE = ("grade", "exam", "answers.csv", "--marks-only")
AMEND = ("amend", "exam", "-q", "1", "--marks-to-all", "--reason", "smudged")


def test_a_build_killed_as_it_publishes_is_undone_by_a_command_that_only_reads(exam):
    before = snapshot(exam)
    with killed_afterwards(STALLING, "exam.json", *REBUILD):
        assert not (exam / "exam.json").exists()
    run("show", exam, "1", status=0)
    assert snapshot(exam) == before


def test_a_killed_grade_keeps_its_decisions_and_is_cleared_up(exam):
    decide(exam, b"3")
    with killed_afterwards(STALLING, "marks.csv", *GRADE):
        assert hidden(exam)
    run(*GRADE)
    marks = (exam / "results/marks.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [row.split(",")[3] for row in marks[1:]] == ["graded", "graded"]
    assert hidden(exam) == []


def test_results_that_a_killed_grade_had_set_aside_are_back_for_an_appeal(exam):
    with killed_afterwards(STALLING, "scripts.jsonl", *GRADE):
        assert not (exam / "results/scripts.jsonl").exists()
    assert "1 of 1" in run("show", exam, "1").stdout
    assert hidden(exam / "results") == []


def test_a_kill_at_any_step_of_publishing_or_undoing_can_be_undone(tmp_path, monkeypatch):
    """A copy of the folder before each move is what a kill there would leave."""
    folder, replace, copies = tmp_path / "exam", Path.replace, []
    with staged(folder) as stage:
        for name in ("exam.json", "print/kept.pdf", "print/stale.pdf"):
            stage.write(name, b"old")
    before = snapshot(folder)

    def copy_and_replace(source, target):
        copy = tmp_path / str(len(copies))
        copies.append(shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(lock.LOCK_FILE)))
        if target == folder / "exam.json" and source.read_bytes() == b"new":
            raise KeyboardInterrupt
        return replace(source, target)

    def publish():
        with staged(folder, ["print/*.pdf"], "exam.json") as stage:
            for name in ("exam.json", "print/kept.pdf", "print/added.pdf"):
                stage.write(name, b"new")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_and_replace)
        with pytest.raises(KeyboardInterrupt):
            publish()
    assert len(copies) == 1 + 3 + 3 + 2 + 3  # the journal; out and in; out and back again
    for copy in [folder, *copies]:
        with staged(copy):
            pass
        assert snapshot(copy) == before


def test_files_that_cannot_be_put_back_yet_are_kept(exam, monkeypatch):
    before, replace = snapshot(exam), Path.replace

    def refuse_the_record(source, target):
        if target == exam / "exam.json":
            raise OSError(errno.EIO, "Input/output error")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse_the_record)
        assert "They are safe in" in refusal(*REBUILD)
    assert "already holds an exam" in refusal("build", "exam.toml", "-o", exam)
    assert snapshot(exam) == before


def test_a_journal_cannot_name_a_file_outside_its_folder(exam):
    scratch = exam / ".qgen-0123456789ab"
    scratch.mkdir()
    (scratch / "journal.json").write_text(json.dumps(["../answers.csv"]))
    assert "cannot be put back" in refusal(*AMEND)
    assert Path("answers.csv").exists()


def test_a_second_command_is_refused_until_the_first_dies(exam, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE", 0)
    with killed_afterwards(STALLING, "marks.csv", *GRADE):
        working = hidden(exam)
        for command in (GRADE, AMEND, REBUILD, ("add", exam, "9"), ("reprint", exam)):
            assert "Another qgen command is working in exam." in refusal(*command)
        assert hidden(exam) == working
    run(*AMEND)
    assert len(load_amendments(exam)) == 1


def test_amendments_made_at_once_are_all_kept(exam, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE", 60)
    reasons = list("456789")

    def accept(number):
        amend(exam, Proposal("accept", "1", reason=number, value=number))

    with ThreadPoolExecutor(len(reasons)) as threads:
        list(threads.map(accept, reasons))
    assert sorted(one.reason for one in load_amendments(exam)) == reasons


def test_workers_end_when_their_command_is_killed():
    with killed_afterwards(BUSY_POOL.format(wait="next(results)")) as child:
        child.kill()
        child.communicate(timeout=30)  # the pipes close only when every worker has gone


@pytest.mark.skipif(not hasattr(os, "killpg"), reason="no process groups")
@pytest.mark.parametrize("wait", ["time.sleep(0.03)", "next(results)"], ids=["starting", "busy"])
def test_ctrl_c_ends_the_workers_quietly(wait):
    with killed_afterwards(BUSY_POOL.format(wait=wait)) as child:
        os.killpg(child.pid, signal.SIGINT)
        assert child.communicate(timeout=30) == (b"", b"")


@pytest.mark.parametrize(("code", "said"), [(errno.ENOSPC, "full"), (errno.EROFS, "read-only")])
def test_a_grade_that_cannot_write_keeps_the_results_and_decisions(exam, monkeypatch, code, said):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    decide(exam, b"3")
    before = snapshot(exam / "results")
    with monkeypatch.context() as patch:
        patch.setattr(Stage, "write", fail)
        assert said in refusal(*GRADE)
    assert snapshot(exam / "results") == before
    run(*GRADE)


def test_a_folder_that_cannot_be_locked_can_still_be_graded(exam, monkeypatch):
    opened = os.open

    def refuse_the_lock(path, *rest, **named):
        if Path(path) == exam / lock.LOCK_FILE:
            raise PermissionError(errno.EACCES, "Permission denied")
        return opened(path, *rest, **named)

    monkeypatch.setattr(os, "open", refuse_the_lock)
    run(*GRADE, "-o", "elsewhere", status=3)
    assert Path("elsewhere/marks.csv").exists()


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("variables", "alpha"),
    [
        pytest.param(
            {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
            "α".encode(),
            marks=pytest.mark.skipif(sys.platform == "win32", reason="Windows ignores LC_ALL"),
        ),
        ({"PYTHONIOENCODING": "cp1252"}, b"alpha"),
    ],
    ids=["ascii", "cp1252"],
)
def test_accents_survive_a_locale_that_is_not_utf8(tmp_path, variables, alpha):
    def qgen(*arguments):
        with python("-m", "qgen", *arguments, **variables) as child:
            out, err = child.communicate()
        assert child.returncode == 0, err
        return out

    home = tmp_path / "contrôle d'été"
    spec = write_spec(home, f'title = "Élagage α-β"\n{SPEC}', "épreuve 1.toml")
    qgen("build", spec, "-o", home / "à rendre")
    qgen("add", home / "à rendre", "7", "Zoë Pawn")
    assert record(home / "à rendre")["spec"]["title"] == "Élagage α-β"
    assert "Zoë Pawn" in pdf_text(home / "à rendre/print/late-7.pdf")
    assert alpha in qgen("solve", TEXTBOOK_TREE, "--trace")
