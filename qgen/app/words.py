"""Rewords a message of the commands for the app, which has fields where they have flags."""

import os
import re
from functools import cache

from qgen.app.context import workspace
from qgen.exam.codes import is_set_code
from qgen.toml_text import read_toml
from qgen.wording.templates import shipped_folder
from qgen.workflows.composing.labels import words_for
from qgen.workflows.uploads import UPLOADS


def in_app_words(message: object) -> str:
    """The message without the way to its files, and with templates/app/phrases.toml applied."""
    folder = re.escape(f"{workspace()}{os.sep}")
    text = re.sub(rf"{folder}(?:(?:[^/\\\n]+[/\\])?{UPLOADS}[/\\]\w+[/\\])?", "", str(message))
    for pattern, replacement in _phrases():
        text = pattern.sub(replacement, text)
    return text


def paper_name(code: str, *, is_title: bool = False) -> str:
    """What the paper calls itself: "set A", or "paper KM3X7"."""
    word = "set" if is_set_code(code) else "paper"
    return f"{word.capitalize() if is_title else word} {code}"


def field_label(key: str) -> str:
    return f"“{words_for(key).label}”"


@cache
def _phrases() -> list[tuple[re.Pattern[str], str]]:
    table = read_toml(shipped_folder() / "app" / "phrases.toml")
    return [(re.compile(pattern), replacement) for pattern, replacement in table.items()]
