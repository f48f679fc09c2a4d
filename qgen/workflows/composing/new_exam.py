"""Starts an exam in a folder of its own: from a starter, from an earlier exam, or from nothing."""

import os
import unicodedata
from itertools import count
from pathlib import Path

from qgen import limits
from qgen.errors import InputError
from qgen.exam.assets import Assets
from qgen.exam.spec.keys import EXAM_KEYS, entry_keys
from qgen.storage.reading import read_text
from qgen.storage.writing import WINDOWS_DEVICE, replace_file
from qgen.toml_text import parse_toml, read_toml, tidied_toml
from qgen.workflows.composing.forms import kinds_in
from qgen.workflows.composing.spec_text import Block, read_blocks
from qgen.workflows.files import SPEC
from qgen.workflows.starters import starter_file
from qgen.workflows.workspace import HERE, ExamFolder, exams_in

BLANK = "blank"
_BLANK_TEXT = 'title = ""\nmarkdown = true\nlayout = "compact"\n'
_LONGEST_NAME = 50


def starter_title(starter: str) -> str:
    return "" if starter == BLANK else str(read_toml(starter_file(starter))["title"])


def exam_from_starter(workspace: Path, title: str, starter: str) -> str:
    """Returns the new exam's name."""
    text = _BLANK_TEXT if starter == BLANK else read_text(starter_file(starter), limits.SPEC_BYTES)
    return _write(read_blocks(tidied_toml(text)), title, unused_folder(workspace, title))


def exam_from_earlier(workspace: Path, title: str, earlier: ExamFolder) -> str:
    """The same plan, with no date and a seed of its own. Returns the new exam's name."""
    if earlier.spec is None:
        raise InputError("That exam's questions are not in this folder, so it cannot be copied.")
    text = tidied_toml(read_text(earlier.spec, limits.SPEC_BYTES))
    parse_toml(text, earlier.spec)
    top, folder = read_blocks(text), unused_folder(workspace, title)
    for key in ("seed", "date", "large_print"):
        top.set(key, None)
    for path, block in [((), top), *top.entries()]:
        settings = entry_keys(kinds_in(block)) if path else EXAM_KEYS
        for key, setting in settings.items():
            if setting.file and block.get(key):
                block.set(key, _seen_from(folder, block.get(key), earlier.spec.parent))
    return _write(top, title, folder)


def _seen_from(folder: Path, given: object, beside: Path) -> object:
    """A file's name, or a list of them, for a spec in another folder."""
    if isinstance(given, list):
        return [_seen_from(folder, one, beside) for one in given]
    if not isinstance(given, str) or Path(given).is_absolute() or given.startswith("~"):
        return given
    return Path(os.path.relpath(Assets(beside).path_of(given), folder)).as_posix()


def _write(top: Block, title: str, folder: Path) -> str:
    if not title.strip():
        raise InputError("Give the exam a title.")
    top.set("title", EXAM_KEYS["title"].read(" ".join(title.split())))
    replace_file(folder / SPEC, top.text().encode(errors="replace"))
    return folder.name


def unused_folder(workspace: Path, title: str) -> Path:
    """A new folder that is named after the title, such as quiz-1."""
    kept = (one if unicodedata.category(one)[0] in "LMN" else " " for one in title.lower())
    stem = "-".join("".join(kept).split())[:_LONGEST_NAME].strip("-") or "exam"
    if WINDOWS_DEVICE.fullmatch(stem):
        stem += "-exam"
    taken = {HERE, *(exam.name.casefold() for exam in exams_in(workspace))}
    taken |= {path.name.casefold() for path in workspace.iterdir()}
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return workspace / next(name for name in names if name.casefold() not in taken)
