"""Changes to the marking after the exam. They live in amendments.toml; exam.json stays."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from qgen import limits
from qgen.errors import InputError
from qgen.settings import Setting, flag, one_of, read_table, text, whole
from qgen.storage.reading import read_text
from qgen.storage.writing import replace_file
from qgen.toml_text import read_toml

AMENDMENTS = "amendments.toml"
MARKS_TO_ALL, DROP, ACCEPT, SET_MARK = ACTIONS = ("marks-to-all", "drop", "accept", "set-mark")
_HEADER = '# Written by "qgen amend". To undo an amendment, delete its block and grade again.\n'
_KEYS = {
    "action": Setting(one_of(ACTIONS)),
    "paper": Setting(text),
    "reason": Setting(text),
    "edition": Setting(whole(1, limits.EDITIONS), 0),
    "question_id": Setting(whole(1, 10**9), 0),
    "value": Setting(text, ""),
    "roll": Setting(text, ""),
    "only_this_version": Setting(flag, False),
    "answer": Setting(text, ""),
    "out_of": Setting(text, ""),
    "wording": Setting(text, ""),
    "version": Setting(text, ""),
    "order": Setting(text, ""),
}
_BLOCK_START = re.compile(r"(?m)^[ \t]*\[\[[ \t]*amendment[ \t]*\]\].*\n")
_BLOCK_WITH_COMMENT = re.compile(r"(?m)^(?:# question .*\n)?[ \t]*\[\[[ \t]*amendment[ \t]*\]\]")
_COMMENTED_SLOT = re.compile(r"# question ([0-9]{1,4}) of the spec .*\s*\Z")


class Amendment(NamedTuple):
    """One block of amendments.toml.

    It names one question on one paper of one edition, which no correction can confuse.
    """

    action: str
    paper: str
    reason: str
    edition: int = 0
    question_id: int = 0  # the slot's lasting id
    value: str = ""  # the answer to accept, in that paper's letters, or the mark to give
    roll: str = ""
    only_this_version: bool = False
    answer: str = ""  # what the student had written when the mark was set
    out_of: str = ""  # and what the question then carried
    wording: str = ""  # a digest of the teacher's own words when the answer was accepted
    # Release 1.0.0 named the question by these instead of by its edition and id.
    version: str = ""  # a digest of its wording
    order: str = ""  # its options' letters, sorted by their texts
    commented_slot: int = 0  # its place in the spec, as the comment above the block has it


def load_amendments(folder: Path) -> list[Amendment]:
    """The exam's amendments, the oldest first."""
    path = folder / AMENDMENTS
    if not path.exists():
        return []
    tables = read_toml(path)
    blocks = tables.pop("amendment", [])
    if tables or not isinstance(blocks, list) or not all(isinstance(one, dict) for one in blocks):
        raise InputError(f"In {path}, begin each block with [[amendment]].")
    problems: list[str] = []
    amendments = []
    before_each = _BLOCK_START.split(_text_of(folder))[:-1]
    for number, block in enumerate(blocks, start=1):
        where = f"{path}, amendment {number}"
        keys = read_table(block, _KEYS, where, problems)
        missing = [key for key in keys if keys[key] is None]
        if not keys["version"]:
            missing += [key for key in ("edition", "question_id") if not keys[key]]
        problems += [f'{where}: "{key}" is missing.' for key in missing]
        if keys["version"] and len(before_each) == len(blocks):
            comment = _COMMENTED_SLOT.search(before_each[number - 1])
            keys["commented_slot"] = int(comment[1]) if comment else 0
        amendments.append(Amendment(**keys))
    if problems:
        raise InputError("\n".join([*problems, 'Delete that block, and use "qgen amend" again.']))
    return amendments


def append_amendments(folder: Path, commented: Mapping[Amendment, str]) -> None:
    """Add a block for each amendment, under its comment."""
    blocks = []
    for amendment, comment in commented.items():
        given = {key: value for key, value in amendment._asdict().items() if value}
        blocks.append(f"\n# {' '.join(comment.split())}\n[[amendment]]\n{_lines(given)}")
    earlier = _text_of(folder) if (folder / AMENDMENTS).exists() else _HEADER
    added = "".join(blocks).replace("\x7f", "")  # a JSON string is TOML too, but for this
    replace_file(folder / AMENDMENTS, (earlier + added).encode(errors="replace"))


def delete_amendment(folder: Path, number: int) -> None:
    """Remove the block of this number, from 1, with the comment that was written above it."""
    whole_text = _text_of(folder)
    starts = [block.start() for block in _BLOCK_WITH_COMMENT.finditer(whole_text)]
    if len(starts) != len(load_amendments(folder)):
        raise InputError(f"In {folder / AMENDMENTS}, begin each block with [[amendment]].")
    start, end = [*starts, len(whole_text)][number - 1 : number + 1]
    replace_file(folder / AMENDMENTS, (whole_text[:start] + whole_text[end:]).encode())


def with_keys_replaced(folder: Path, changes: Mapping[int, Mapping[str, object]]) -> bytes:
    """The file with new values for some keys of some blocks, which are counted from 0.

    Everything else stays as it is, comments included. An empty value removes its key.
    """
    head, *bodies = _BLOCK_START.split(_text_of(folder))
    for at, keys in changes.items():
        if at >= len(bodies):
            raise InputError(f"In {folder / AMENDMENTS}, begin each block with [[amendment]].")
        old_lines = rf"(?m)^[ \t]*(?:{'|'.join(keys)})[ \t]*=.*\n?"
        given = {key: value for key, value in keys.items() if value}
        bodies[at] = _lines(given) + re.sub(old_lines, "", bodies[at])
    return "[[amendment]]\n".join([head, *bodies]).encode(errors="replace")


def _text_of(folder: Path) -> str:
    return read_text(folder / AMENDMENTS, limits.SPEC_BYTES).replace("\r\n", "\n")


def _lines(keys: Mapping[str, object]) -> str:
    return "".join(f"{key} = {json.dumps(one, ensure_ascii=False)}\n" for key, one in keys.items())
