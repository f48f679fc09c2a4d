"""A command that is killed at any step loses nothing: running it again gives what it would have."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from qgen.storage import lock
from tests.helpers import build, run, snapshot

SPEC = """
    [[question]]
    kind = "root-value"
    tree = { branching = 2, depth = 2 }
"""
ONE_WORKER = ("--workers", 1)
TO_MOODLE = ("deliver", "exam", "--to", "moodle", "--worksheet", "worksheet.csv")
COMMANDS = {
    "redraw": ("build", "redrawn.toml", "-o", "exam", "--force", "--no-solutions", *ONE_WORKER),
    "rename": ("rename", "exam", "1", "10", *ONE_WORKER),
    "makeup": ("makeup", "exam", *ONE_WORKER),
    "add a file": ("grade", "exam", "--add", "late.csv", "--marks-only"),
    "forget a file": ("grade", "exam", "--forget", "second.csv", "--marks-only"),
    "deliver drafts": ("deliver", "exam", "--to", "email", "-o", "drafts", "--changed", "--force"),
    "deliver a PDF": ("deliver", "exam", "--to", "print", "-o", "all.pdf", "--changed", "--force"),
    "deliver a zip": (*TO_MOODLE, "-o", "all.zip", "--changed", "--force"),
    "import": ("import", "questions.csv", "-o", "bank.toml"),
    "search": ("search", "S->G 1; start S; goal G", "-a", "bfs", "--figure", "graph.svg"),
}
FILES = {
    "class.csv": "roll,email\n" + "".join(f"{n},s{n}@example.edu\n" for n in range(1, 5)),
    "first.csv": "roll,Q1\n1,3\n",
    "second.csv": "roll,Q1\n2,3\n",
    "late.csv": "roll,Q1\n3,3\n",
    "questions.csv": "question,answer,image\nHow many squares are there?,1,square.png\n",
    "worksheet.csv": "Identifier,Full name,roll\nParticipant 51,A,1\nParticipant 52,B,2\n",
    "redrawn.toml": SPEC + "redraw = 1\n",
}


def kept(home):
    """Every file, but for those that hold the time or a random boundary."""
    files = {name: data for name, data in snapshot(home).items() if data is not None}
    return {name: b"" if name.endswith(".eml") else data for name, data in files.items()}


def restore(copy, home):
    for path in home.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(copy, home, dirs_exist_ok=True)


@pytest.mark.thorough
@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_killed_before_any_move_can_be_run_again(name, tmp_path, monkeypatch):
    """A copy of the folder before each move is what a kill there would leave."""
    home, replace, copies = tmp_path / "home", Path.replace, []
    home.mkdir()
    monkeypatch.chdir(home)
    for file, text in FILES.items():
        Path(file).write_text(text, encoding="utf-8")
    Image.new("RGB", (30, 30)).save("square.png")
    build(Path(), SPEC, "--roster", "class.csv", "--no-solutions")
    run("grade", "exam", "first.csv", "second.csv", *ONE_WORKER)

    def copy_and_replace(source, target):
        copy = tmp_path / str(len(copies))
        copies.append(shutil.copytree(home, copy, ignore=shutil.ignore_patterns(lock.LOCK_FILE)))
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_and_replace)
        run(*COMMANDS[name])
    finished = kept(home)
    assert copies
    for step, copy in enumerate(copies):
        restore(copy, home)
        run(*COMMANDS[name])
        now = kept(home)
        assert [file for file in finished if now.get(file) != finished[file]] == [], step
