"""Gathers a file of `roll,question,answer`, with a row for each answer, by student."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from qgen.errors import InputError
from qgen.grading.papers import code_in
from qgen.grading.reading.facts import ExamFacts
from qgen.grading.reading.labels import label_in_cell
from qgen.grading.reading.model import (
    NO_ANSWERS,
    Answers,
    Attendance,
    Questions,
    Row,
    StatedMaximum,
)
from qgen.grading.reading.question_columns import maxima_in
from qgen.grading.reading.sheets import SheetColumns
from qgen.grading.reading.ticks import Ticks, joined
from qgen.tables.columns import Role
from qgen.tables.columns.cells import heading
from qgen.tables.columns.students import cell_in


class _Line(NamedTuple):
    """One row of the file. Its `row` is shared with the student's lines that say the same."""

    row: Row
    number: int
    cells: list[str]


class LongRows:
    """Makes one `Row` of each student's lines."""

    def __init__(self, sheet: SheetColumns, facts: ExamFacts) -> None:
        self.sheet, self.facts, self.ticks = sheet, facts, Ticks(facts)
        self.question, self.answer = sheet.chosen[Role.QUESTION][0], sheet.chosen[Role.ANSWER][0]
        self.comment = sheet.column(Role.COMMENT)
        self.holds_marks = self.answer != sheet.grid.headed(Role.ANSWER)
        titled = (one for one in sheet.grid.titled if heading(one.heading) in ("max", "out of"))
        self.maximum = next(titled, None) if self.holds_marks else None
        self._rows_out_of: dict[tuple[str, str], list[int]] = defaultdict(list)  # by label and text
        self.questions = Questions(facts.labels)
        self.ticked: set[str] = set()  # the questions whose ticks were joined
        self._labels: dict[str, str | None] = {}  # by the text that gives each

    def gather(self, rows: Iterable[tuple[Row, list[str]]]) -> list[Row]:
        """A row for each student, and for each paper that their lines name."""
        return [self._one_row(lines) for lines in _by_student(rows)]

    def notices(self) -> list[str]:
        return [
            f"{self.sheet.grid.source}: a student's rows for question {label} were read as the "
            "ticks of one answer."
            for label in self.facts.labels
            if label in self.ticked
        ]

    def maxima(self) -> Iterator[StatedMaximum]:
        """What each gathered row says that its marks are out of."""
        for (label, text), rows in self._rows_out_of.items():
            if maxima := maxima_in([text]):
                yield StatedMaximum(self.sheet.grid.source, label, maxima, rows)

    def _label(self, text: str) -> str | None:
        if text not in self._labels:
            label = label_in_cell(text.strip().removesuffix(".0"), self.facts.label_set)
            self._labels[text] = label if label and self.facts.has(label) else None
        return self._labels[text]

    def _one_row(self, lines: Sequence[_Line]) -> Row:
        rows = list({id(line.row): line.row for line in lines}.values())
        damages = [row.damage for row in rows]
        by_label: dict[str, list[_Line]] = defaultdict(list)
        for line in lines:
            text = line.cells[self.question.at]
            if label := self._label(text):
                by_label[label].append(line)
            elif text.strip() or line.cells[self.answer.at].strip():
                damages.append(f'row {line.number} names question "{text}", which is not set')
        self._refuse_marks(by_label)
        if self.maximum:
            for label, (first, *_) in by_label.items():
                out_of = cell_in(first.cells, self.maximum).strip()
                self._rows_out_of[label, out_of].append(lines[0].number)
        row = _merged(rows)._replace(damage=max(damages), omits_blanks=not self.holds_marks)
        answers = self._answers(by_label)
        is_filled = any(text.strip() for text in answers.values())
        return row._replace(
            place=row.place._replace(row=lines[0].number),
            answers=self._in_order(answers) if is_filled or row.is_submitted else NO_ANSWERS,
            comments=self._comments(by_label),
        )

    def _refuse_marks(self, labels: Iterable[str]) -> None:
        if not self.holds_marks:
            return
        for label in labels:
            if not self.facts.is_written(label):
                raise InputError(
                    f"{self.sheet.grid.source} holds marks, not answers, and question {label} is "
                    "one that qgen marks itself. Name the file of answers instead."
                )

    def _answers(self, by_label: dict[str, list[_Line]]) -> dict[str, str]:
        # If a question with one answer comes twice, the rows may be two attempts.
        is_one_attempt = all(
            len(lines) == 1 or self.ticks.always_takes_several(label)
            for label, lines in by_label.items()
        )
        answers = {}
        for label, lines in by_label.items():
            pieces = [line.cells[self.answer.at] for line in lines]
            if len(pieces) == 1:
                answers[label] = pieces[0]
            elif is_one_attempt and self._are_ticks(label, lines, pieces):
                answers[label] = joined(pieces)
                self.ticked.add(label)
            else:
                answers[label] = self.ticks.doubtful(label, pieces)
        return answers

    def _are_ticks(self, label: str, lines: Sequence[_Line], pieces: Sequence[str]) -> bool:
        """Whether the lines differ only in one tick each: not in a time, or in a "chosen" cell."""
        at = self.answer.at
        paper = self.sheet.column(Role.PAPER)
        free = {at, paper.at} if paper else {at}
        rests = {
            tuple(cell for place, cell in enumerate(line.cells) if place not in free)
            for line in lines
        }
        return len(rests) == 1 and self.ticks.are_ticks(label, pieces)

    def _comments(self, by_label: dict[str, list[_Line]]) -> Answers:
        if self.comment is None:
            return NO_ANSWERS
        at = self.comment.at
        texts = {
            label: "\n".join(dict.fromkeys(one.cells[at] for one in lines if one.cells[at].strip()))
            for label, lines in by_label.items()
        }
        return self._in_order(texts) if any(texts.values()) else NO_ANSWERS

    def _in_order(self, texts: dict[str, str]) -> Answers:
        return Answers(self.questions, tuple(map(texts.get, self.facts.labels)))


def _by_student(rows: Iterable[tuple[Row, list[str]]]) -> Iterator[list[_Line]]:
    students: dict[str, list[_Line]] = {}
    above: list[_Line] = []
    for row, cells in rows:
        number = row.place.row
        if above and above[-1].row.roll and not row.roll:  # as merged cells are saved
            damage = f"row {number} has no roll, and may be this student's"
            above[-1] = above[-1]._replace(row=above[-1].row._replace(damage=damage))
        above = students.setdefault(row.roll, [])
        if above and above[-1].row == row._replace(place=above[-1].row.place):
            row = above[-1].row  # so that a large file takes little room
        above.append(_Line(row, number, cells))
    for lines in students.values():
        codes = [code_in(line.row.paper or "") for line in lines]
        # A paper code that is given on one row only covers the student's other rows.
        for code in sorted(set(codes) - {""}) or [""]:
            yield [line for line, own in zip(lines, codes, strict=True) if own in (code, "")]


def _merged(rows: Sequence[Row]) -> Row:
    """What a student's lines say of them. A field need be given on only one."""
    first = rows[0]
    if len(rows) == 1:
        return first

    def fullest(texts: Iterable[str | None]) -> str | None:
        return max((text for text in texts if text is not None), default=None)

    stated = {row.attendance for row in rows} - {Attendance.NOT_STATED}
    editions = sorted({row.edition.strip() for row in rows if row.edition})
    papers = [row.paper for row in rows if row.paper is not None]
    return first._replace(
        paper=max(papers, key=lambda text: (code_in(text), text), default=None),
        name=fullest(row.name for row in rows),
        email=fullest(row.email for row in rows),
        edition=" or ".join(editions) or first.edition,
        attendance=Attendance.UNCLEAR if len(stated) > 1 else max(stated, default=first.attendance),
        attendance_text=max(row.attendance_text for row in rows),
        is_submitted=any(row.is_submitted for row in rows),
    )
