"""The bank of true and false statements: ours, and any that a teacher adds."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from qgen.errors import InputError
from qgen.questions.kind import LEVELS
from qgen.settings import Setting, flag, list_of, one_of, read_table, read_toml, text
from qgen.wording.templates import shipped_folder

_KEYS = {
    "id": Setting(text),
    "topic": Setting(text, "custom"),
    "level": Setting(one_of(LEVELS), "medium"),
    "ideas": Setting(list_of(text)),
    "true": Setting(flag),
    "text": Setting(text),
    "reason": Setting(text, ""),
}


class Statement(NamedTuple):
    id: str
    topic: str
    level: str
    ideas: tuple[str, ...]  # statements that share one would give each other away
    true: bool
    text: str
    reason: str


@cache
def statement_bank(own_files: tuple[Path, ...] = ()) -> tuple[Statement, ...]:
    """A teacher's statement replaces ours if it has the same id."""
    files = (shipped_folder() / "statements.toml", *own_files)
    return tuple({one.id: one for file in files for one in read_statements(file)}.values())


@cache
def read_statements(path: Path) -> list[Statement]:
    tables = read_toml(path).get("statement")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{path.name} has no statements. Begin each with [[statement]].")
    statements: dict[str, Statement] = {}
    problems: list[str] = []
    for number, table in enumerate(tables, start=1):
        where = f"{path.name}, statement {number}"
        keys = read_table(table, _KEYS, where, problems)
        if keys["true"] is None or not keys["text"]:
            problems.append(f'{where}: give it text = "..." and true = true or true = false.')
            continue
        name = keys["id"] or keys["text"]
        if name in statements:
            problems.append(f"{where}: an earlier statement has the same id or text. Change one.")
        keys.update(id=name, ideas=tuple(keys["ideas"] or [name]))
        statements[name] = Statement(**keys)
    if problems:
        raise InputError("\n".join(problems))
    return list(statements.values())
