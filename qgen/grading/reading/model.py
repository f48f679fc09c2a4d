"""What the read stage takes and gives. Nothing here is changed once it is made.

A field of a row is one of three things: None if the file does not supply it, "" if it is blank,
or the text exactly as typed.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from qgen.answers.spelling import is_blank
from qgen.errors import counted
from qgen.tables.columns import Column, Recognition, Role


class ReadOptions(NamedTuple):
    """The teacher's flags. A column is named by its heading, or by its letter."""

    roll_column: str | None = None
    paper_column: str | None = None
    answer_columns: str | None = None  # "F:O", or a list with commas, in printed order
    header_row: int | None = None
    decimal_comma: bool = False
    encoding: str | None = None


class Nth(NamedTuple):
    """The question at this place on the student's own paper, whatever its label."""

    number: int  # from 1

    def __str__(self) -> str:
        return str(self.number)


QuestionName = str | Nth  # a printed label, such as "3" or "3a-ii", or a place


class Questions:
    """The questions that a file names, in its order. All its rows share one of these."""

    def __init__(self, names: Iterable[QuestionName]) -> None:
        self.names = tuple(names)
        self.places = {name: at for at, name in enumerate(self.names)}
        self._by_paper: dict[tuple[str, ...], list[int | None] | None] = {}

    def places_on(self, labels: tuple[str, ...]) -> list[int | None] | None:
        """Where each of a paper's questions stands in the file; None if the two simply agree."""
        if labels not in self._by_paper:
            places = [
                self.places.get(label, self.places.get(Nth(number)))
                for number, label in enumerate(labels, start=1)
            ]
            is_same = places == list(range(len(self.names)))
            self._by_paper[labels] = None if is_same else places
        return self._by_paper[labels]


class Answers(Mapping[QuestionName, str]):
    """One row's texts, by question. A question that the row does not supply is not a key.

    Use `on` once the student's paper is known, since only that says which label an `Nth` has.
    """

    __slots__ = ("questions", "texts")

    def __init__(self, questions: Questions, texts: tuple[str | None, ...]) -> None:
        self.questions = questions
        self.texts = texts  # in the order of `questions.names`

    @classmethod
    def of(cls, texts: Mapping[QuestionName, str]) -> "Answers":
        """The answers that a plain mapping gives."""
        return cls(Questions(texts), tuple(texts.values()))

    def on(self, labels: tuple[str, ...]) -> tuple[str | None, ...]:
        """The text for each of a paper's labels, in printed order; None if it is not supplied."""
        places = self.questions.places_on(labels)
        if places is None:
            return self.texts
        return tuple([None if at is None else self.texts[at] for at in places])

    def beyond(self, labels: tuple[str, ...]) -> dict[QuestionName, str]:
        """The filled texts that `on` leaves out, because this paper has no such question."""
        places = self.questions.places_on(labels)
        if places is None:
            return {}
        used = set(places)
        named = enumerate(zip(self.questions.names, self.texts, strict=True))
        others = ((name, text) for at, (name, text) in named if at not in used)
        return {name: text for name, text in others if text and not is_blank(text)}

    def __getitem__(self, name: QuestionName) -> str:
        text = self.texts[self.questions.places[name]]
        if text is None:
            raise KeyError(name)
        return text

    def __iter__(self) -> Iterator[QuestionName]:
        named = zip(self.questions.names, self.texts, strict=True)
        return (name for name, text in named if text is not None)

    def __len__(self) -> int:
        return len(self.texts) - self.texts.count(None)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return f"Answers.of({dict(self)!r})"


NO_ANSWERS = Answers.of({})


class Attendance(StrEnum):
    """What a row's own columns say. "AB" typed as an answer or a paper code is left as typed."""

    NOT_STATED = "not stated"
    PRESENT = "present"
    ABSENT = "absent"
    NEVER_BEGAN = "never began"  # an online quiz lists the student, but has no attempt
    UNCLEAR = "unclear"  # it is stated in words that mean neither, or both


class Place(NamedTuple):
    """Where a row stands."""

    file: str  # its name in messages
    sheet: str = ""
    row: int = 0  # from 1, as a spreadsheet shows it; 0 for a whole file

    @property
    def source(self) -> str:
        """The file and sheet, as in the `source` of its `AnswerSheet`."""
        return f'{self.file}, sheet "{self.sheet}"' if self.sheet else self.file

    def __str__(self) -> str:
        return f"{self.source}, row {self.row}" if self.row else self.source


class Row(NamedTuple):
    """What one file says of one student, in one row, one text file, or a row for each answer.

    A row that nobody submitted, and whose answer cells are all empty, has `NO_ANSWERS`: it is an
    untouched line of an entry sheet, or an absentee's, and supplies nothing.
    """

    place: Place
    roll: str  # it may be empty, damaged, or an e-mail address
    answers: Answers = NO_ANSWERS
    paper: str | None = None  # the code as typed, such as "Set B"
    name: str | None = None
    email: str | None = None
    edition: str | None = None
    attendance: Attendance = Attendance.NOT_STATED
    attendance_text: str = ""  # the absent column's cell, or "absent" if another column says so
    is_submitted: bool = False  # it has a timestamp or a finished status, or is a scan or a file
    time: str | None = None
    decimal_comma: bool = False
    damage: str = ""  # why the row as a whole cannot be trusted
    comments: Answers = NO_ANSWERS  # the markers'
    scan: str | None = None  # the page that it was read from
    omits_blanks: bool = False  # its file has no line at all for a question left unanswered


class StatedMaximum(NamedTuple):
    """What a sheet says that the marks of one written question are out of."""

    source: str
    label: str
    maxima: Sequence[str]  # as marks are shown. Its rows may state different ones
    rows: Sequence[int] = ()  # those that it is said of, if not of the whole sheet


@dataclass(frozen=True, kw_only=True)
class AnswerSheet(Recognition):
    """What was recognised in one sheet, or in one folder of text files."""

    answer_columns: Mapping[QuestionName, Column] = field(default_factory=dict)
    maxima: Sequence[StatedMaximum] = ()
    omits_blanks: bool = False  # as in its rows. It then has no `answer_columns`

    def _choices(self) -> list[str]:
        choices = super()._choices()
        if not self.columns:
            choices.append("named by roll")
        if Role.PAPER in self.chosen:
            choices.append(self._choice(Role.PAPER))
        if Role.ANSWER in self.chosen:
            choices.append(f"one answer a row in {self.chosen[Role.ANSWER][0]}")
        if answers := sorted(self.answer_columns.values()):
            span = dict.fromkeys([answers[0], answers[-1]])
            choices.append(f"answers in {' to '.join(map(str, span))}")
        return choices

    def _count(self) -> str:
        return counted(self.students, "script")


class AnswerFile(NamedTuple):
    """All that one file or folder holds."""

    rows: Sequence[Row]
    sheets: Sequence[AnswerSheet]
    notices: Sequence[str]
