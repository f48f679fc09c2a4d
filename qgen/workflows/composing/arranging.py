"""Adds, moves and removes sections, questions and parts.

A spec has no table for a section or for a pair of alternatives: each is a key on one question.
These functions move such keys about, so that sections and pairs behave as things of their own.
"""

from copy import deepcopy
from dataclasses import dataclass, field

from qgen.errors import EntryPath, InputError
from qgen.exam.spec.reader import DEEPEST_ENTRY
from qgen.workflows.composing.spec_text import Block

SECTION_KEYS = ("attempt", "section")
Run = list[Block]  # an entry with its alternatives


@dataclass(eq=False)
class Section:
    """A section of the paper; or all the parts of one question."""

    heading: Block = field(default_factory=Block)  # holds its keys while its questions move
    runs: list[Run] = field(default_factory=list)


def runs_of(entries: list[Block]) -> list[Run]:
    runs: list[Run] = []
    for entry in entries:
        if runs and entry.get("or") is True:
            runs[-1].append(entry)
        else:
            runs.append([entry])
    return runs


def sections_of(top: Block) -> list[list[Block]]:
    """The questions of each section."""
    sections: list[list[Block]] = []
    title = ""
    for question in top.parts:
        given = question.get("section")
        if not sections or given not in (None, title):
            sections.append([])
            title = "" if given is None else given
        sections[-1].append(question)
    return sections


def _taken_apart(questions: list[Block]) -> Section:
    """The section of these questions, which hand its keys over to its heading."""
    section = Section(runs=runs_of(questions))
    for question in questions:
        for key in SECTION_KEYS:
            question.hand_over(key, section.heading)
    return section


class _Siblings:
    """The entries at one level, taken apart for the length of a `with` block."""

    def __init__(self, top: Block, path: EntryPath) -> None:
        self.owner, self.are_questions = top.at(path[:-1]), len(path) <= 1
        self.sections: list[Section] = []

    def __enter__(self) -> "_Siblings":
        if self.are_questions and self.owner.parts:
            self.sections = [_taken_apart(questions) for questions in sections_of(self.owner)]
        else:
            self.sections = [Section(runs=runs_of(self.owner.parts))]
        return self

    def __exit__(self, *_: object) -> None:
        filled = [section for section in self.sections if section.runs]
        for at, section in enumerate(filled):
            if at > 0 and section.heading.get("section") is None:
                section.heading.set("section", "")
            for key in SECTION_KEYS:
                section.heading.hand_over(key, section.runs[0][0])
            for first, *alternatives in section.runs:
                first.set("or", None)
                for entry in alternatives:
                    entry.set("or", True)
        self.owner.parts = [entry for one in filled for run in one.runs for entry in run]
        if self.are_questions:
            _leave_gaps(self.owner)

    def find(self, entry: Block) -> tuple[Section, int]:
        """The section of an entry, and the place of its run there."""
        return next(
            (section, at)
            for section in self.sections
            for at, run in enumerate(section.runs)
            if entry in run
        )


def _leave_gaps(top: Block) -> None:
    """Put a blank line before each question that has lost or never had one."""
    last = _own_end(top)
    for question in top.parts:
        if last.lines and not last.below:
            last.below = ["\n"]
        elif last.below and last.below[-1].strip():
            last.below.append("\n")
        last = _last_block(question)
    if not any(map(str.strip, last.below)):
        last.below = []


def _last_block(block: Block) -> Block:
    """The block whose lines end this one's text."""
    return _last_block(block.parts[-1]) if block.parts else _own_end(block)


def _own_end(block: Block) -> Block:
    """The block whose lines come just before this one's parts."""
    return block.tables[-1] if block.tables else block


def add_after(top: Block, path: EntryPath, entry: Block) -> None:
    """Add an entry after this one and its alternatives; with no path, at the paper's end."""
    neighbour = top.at(path)
    with _Siblings(top, path) as siblings:
        if path:
            section, at = siblings.find(neighbour)
            section.runs.insert(at + 1, [entry])
        else:
            siblings.sections[-1].runs.append([entry])


def add_alternative(top: Block, path: EntryPath, entry: Block) -> None:
    neighbour = top.at(path)
    with _Siblings(top, path) as siblings:
        section, at = siblings.find(neighbour)
        section.runs[at].append(entry)


def add_part(top: Block, path: EntryPath, part: Block) -> Block:
    """Add a last part, and return its question. An entry without parts becomes the first."""
    if len(path) == DEEPEST_ENTRY:
        raise InputError("Parts go no deeper than 3(a)(i).")
    entry = parent = top.at(path)
    if not entry.parts:
        parent = Block(above=entry.above, indent=entry.indent, parts=[entry])
        top.at(path[:-1]).parts[path[-1] - 1] = parent
        moved = ["or", *SECTION_KEYS]
        if entry.get("count") is not None:
            moved += ["redraw", "count"]
        for key in moved:
            entry.hand_over(key, parent)
        entry.lines = [
            part.indent + line.lstrip(" \t") if line.strip() else line for line in entry.lines
        ]
        entry.above, entry.indent = [], part.indent
    parent.parts.append(part)
    return parent


def start_section(top: Block, path: EntryPath) -> None:
    """Make this question, and the rest of its section, a new section."""
    question = top.at(path[:1])
    with _Siblings(top, path[:1]) as siblings:
        section, at = siblings.find(question)
        if at > 0:
            new = Section(runs=section.runs[at:])
            del section.runs[at:]
            siblings.sections.insert(siblings.sections.index(section) + 1, new)
            section = new
        if not section.heading.get("section"):
            section.heading.set("section", _unused_title(siblings.sections, section))


def add_section(top: Block, first: Block) -> None:
    """Add a section, with its first question, at the paper's end."""
    with _Siblings(top, ()) as siblings:
        siblings.sections = [section for section in siblings.sections if section.runs]
        siblings.sections.append(Section(runs=[[first]]))
        for section in siblings.sections:
            if not section.heading.get("section"):
                section.heading.set("section", _unused_title(siblings.sections, section))


def _unused_title(sections: list[Section], new: Section) -> str:
    titles = [section.heading.get("section") for section in sections]
    letters = [chr(ord("A") + at) for at in range(sections.index(new), 26)]
    names = (f"Part {name}" for name in (*letters, *range(1, len(sections) + 1)))
    return next(name for name in names if name not in titles)


def end_section(top: Block, path: EntryPath) -> None:
    """Remove a section's heading. Its questions join the section before."""
    question = top.at(path)
    with _Siblings(top, path) as siblings:
        section, _ = siblings.find(question)
        section.heading = Block()
        if at := siblings.sections.index(section):
            siblings.sections[at - 1].runs += siblings.sections.pop(at).runs


def move_section(top: Block, path: EntryPath, step: int) -> None:
    question = top.at(path)
    with _Siblings(top, path) as siblings:
        at = siblings.sections.index(siblings.find(question)[0])
        siblings.sections.insert(max(0, at + step), siblings.sections.pop(at))


def move(top: Block, path: EntryPath, step: int) -> None:
    """Move an entry, with its alternatives, one place up (-1) or down (1), or over a heading."""
    entry = top.at(path)
    with _Siblings(top, path) as siblings:
        section, at = siblings.find(entry)
        beyond = siblings.sections.index(section) + step
        if 0 <= at + step < len(section.runs):
            section.runs.insert(at + step, section.runs.pop(at))
        elif 0 <= beyond < len(siblings.sections):
            runs = siblings.sections[beyond].runs
            runs.insert(0 if step > 0 else len(runs), section.runs.pop(at))


def move_beside(top: Block, path: EntryPath, target: EntryPath, *, is_after: bool) -> None:
    """Move an entry, with its alternatives, next to another question or part of its question."""
    if not path or path[:-1] != target[:-1] or not target:
        raise InputError("A part can be moved only within its question.")
    entry, neighbour = top.at(path), top.at(target)
    with _Siblings(top, path) as siblings:
        section, at = siblings.find(entry)
        if neighbour not in section.runs[at]:
            run = section.runs.pop(at)
            section, at = siblings.find(neighbour)
            section.runs.insert(at + 1 if is_after else at, run)


def duplicate(top: Block, path: EntryPath) -> Block:
    """Add another entry with the same keys. It is drawn afresh."""
    copy = deepcopy(top.at(path))
    copy.above, _last_block(copy).below = [], []
    for key in SECTION_KEYS:
        copy.set(key, None)
    for block in (copy, *(part for _, part in copy.entries())):
        block.set("twin", None)
    add_after(top, path, copy)
    return copy


def remove(top: Block, path: EntryPath) -> None:
    """Remove an entry, and a question that has no other part."""
    if len(path) > 1 and len(top.at(path[:-1]).parts) == 1:
        remove(top, path[:-1])
        return
    entry, owner = top.at(path), top.at(path[:-1])
    # A paragraph of comments after its keys is not about it, so that stays in the file.
    loose = _last_block(entry).below
    if any(map(str.strip, loose)):
        before = _last_block(owner.parts[path[-1] - 2]) if path[-1] > 1 else _own_end(owner)
        before.below += loose
    with _Siblings(top, path) as siblings:
        section, at = siblings.find(entry)
        section.runs[at].remove(entry)
        section.runs = [run for run in section.runs if run]
