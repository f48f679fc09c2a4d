"""What a paper holds, as the rows of a list: its sections, questions and parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from qgen.answers import spoken_key
from qgen.errors import EntryPath
from qgen.exact import Value
from qgen.exam.counting import most
from qgen.exam.outline import Item, part_label, printed_label, questions_of
from qgen.exam.spec.reader import DEEPEST_ENTRY
from qgen.exam.structure import groups_of
from qgen.questions.question import Question
from qgen.questions.registry import kind_named
from qgen.workflows.composing import arranging, labels
from qgen.workflows.composing.forms import kinds_in, types_in
from qgen.workflows.composing.preview import Sample
from qgen.workflows.composing.spec_text import Block

_GAP = re.compile(r"\{\{[^{}]*\}\}")


@dataclass
class Row:
    """One entry."""

    path: EntryPath
    title: str
    kinds: list[str]
    types: list[str]
    is_alternative: bool
    may_have_parts: bool
    may_have_alternative: bool
    may_move: tuple[bool, bool]  # up, and down
    parts: list["Row"]
    level: str = ""  # if it changes the questions
    labels: list[str] = field(default_factory=list)  # of the questions that it makes, as printed
    marks: Value | None = None  # of all of those
    copies: int = 1
    keys: list[tuple[str, str]] = field(default_factory=list)  # on the paper shown, by label
    varies: bool = False  # so that it has other versions
    # If it has variables: its text and its solution, by key, with the values of the paper shown.
    filled: dict[str, str] = field(default_factory=dict)


@dataclass
class SectionRow:
    path: EntryPath  # of its first question
    title: str | None  # None if the paper starts without a heading
    attempt: object
    rows: list[Row]


def contents(top: Block, sample: Sample | None) -> list[SectionRow]:
    sections = arranging.sections_of(top)
    rows = dict(zip(top.parts, _rows(top, ()), strict=True))
    if sample:
        _Measurer(sample).measure(list(rows.values()))
    return [
        SectionRow(
            path=rows[questions[0]].path,
            title=questions[0].get("section"),
            attempt=next(filter(None, (question.get("attempt") for question in questions)), None),
            rows=[rows[question] for question in questions],
        )
        for questions in sections
    ]


def row_at(sections: Sequence[SectionRow], path: EntryPath) -> Row | None:
    rows, row = [row for section in sections for row in section.rows], None
    for number in path:
        if not 1 <= number <= len(rows):
            return None
        row = rows[number - 1]
        rows = row.parts
    return row


def _rows(owner: Block, path: EntryPath) -> Iterator[Row]:
    runs = arranging.runs_of(owner.parts)
    for number, entry in enumerate(owner.parts, start=1):
        kinds, own_path = kinds_in(entry), (*path, number)
        yield Row(
            path=own_path,
            title=_title(entry, kinds),
            kinds=kinds,
            types=types_in(entry) if kinds else [],
            is_alternative=entry.get("or") is True,
            may_have_parts=len(own_path) < DEEPEST_ENTRY,
            may_have_alternative=entry.get("count") in (None, 1) and len(kinds) <= 1,
            may_move=(entry not in runs[0], entry not in runs[-1]),
            parts=list(_rows(entry, own_path)),
        )


def _title(entry: Block, kinds: Sequence[str]) -> str:
    if own_text := str(entry.get("text") or "").strip():
        if entry.get("variables"):
            own_text = _GAP.sub("…", own_text)  # until a paper is drawn, and gives the values
        return _first_line(own_text)
    if entry.parts:
        return "A question in parts"
    return "; ".join(map(labels.kind_title, kinds)) or "A question of no known kind"


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0]


class _Measurer:
    """Gives rows what is known only once a paper is drawn."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.slots = sample, sample.exam.slots
        self.questions = {question.slot: question for question in sample.exam.papers[0].questions}
        self.varying = {
            slot.number
            for group in groups_of(sample.exam.spec)
            if group.varies
            for slot in group.slots
        }

    def measure(self, rows: Sequence[Row]) -> None:
        numbered = enumerate(questions_of(self.sample.exam.outline), start=1)
        self._measure(rows, [(str(number), item) for number, item in numbered])

    def _measure(self, rows: Sequence[Row], items: Sequence[tuple[str, Item]]) -> None:
        for row in rows:
            own = [(label, item) for label, item in items if self._is_of(item, row.path)]
            slots = [slot for _, item in own for slot in item.slots()]
            if not own:
                continue
            row.labels = [printed_label(label) for label, _ in own]
            row.marks = sum(most(item.member(), self._marks) for _, item in own)
            row.copies = max(1, len(own) // max(1, len(row.kinds)))
            row.varies = not self.varying.isdisjoint(slots)
            label, first = own[0]
            parts = [(part_label(label, at), part) for at, part in enumerate(first.parts)]
            self._measure(row.parts, parts)
            if not row.parts:
                slot = self.slots[slots[0] - 1]
                row.level = slot.level if kind_named(slot.kind).varies_by_level else ""
                row.keys = [_key(self.questions[one]) for one in slots if self._has_key(one)]
                self._fill(row, self.questions[slots[0]])

    def _fill(self, row: Row, question: Question) -> None:
        """A bank keeps its own title, since each paper draws another of its questions."""
        if question.kind == "custom" and "values" in question.params:
            row.filled = {key: str(question.params[key]) for key in ("text", "solution")}
            row.title = _first_line(row.filled["text"])

    def _is_of(self, item: Item, path: EntryPath) -> bool:
        return self.sample.entries[item.slots()[0]][: len(path)] == path

    def _marks(self, slot: int) -> Value:
        return self.slots[slot - 1].scheme.marks

    def _has_key(self, slot: int) -> bool:
        return not self.slots[slot - 1].type.is_written


def _key(question: Question) -> tuple[str, str]:
    return printed_label(question.label), spoken_key(question.marked_key())
