"""What was made of a table, as data that a message or a page can show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple, Protocol, Self

from qgen.errors import InputError, counted, first_few

_LONGEST_TITLE = 30  # characters
_MOST_LISTED = 6


class Role(StrEnum):
    """What a column may be taken for."""

    ROLL = "roll"
    NAME = "name"  # one column, or a first and a last name
    EMAIL = "e-mail"
    PAPER = "paper"
    EDITION = "edition"
    ABSENT = "absent"  # "yes" means absent
    PRESENT = "present"  # "yes" means present
    STATUS = "status"
    TIME = "time"
    SCAN = "scan"  # the page that a row was read from
    QUESTION = "question"  # where each row is one answer
    ANSWER = "answer"
    COMMENT = "comment"


class Column(NamedTuple):
    """One column of a table."""

    at: int  # from 0
    heading: str

    @property
    def letter(self) -> str:
        """Its name in a spreadsheet: A, B, ... Z, AA."""
        letters, number = "", self.at + 1
        while number:
            number, last = divmod(number - 1, 26)
            letters = chr(ord("A") + last) + letters
        return letters

    def __str__(self) -> str:
        title = " ".join(self.heading.split())[:_LONGEST_TITLE]
        return f'"{title}"' if title else f"column {self.letter}"


class LeftOutRow(NamedTuple):
    """A filled row that is no student's."""

    row: int  # from 1, as a spreadsheet shows it
    text: str  # how it starts
    reason: str


class LeftOutColumn(NamedTuple):
    """A filled column that was not used."""

    column: Column
    reason: str


class Person(Protocol):
    """A student, or a row about one."""

    @property
    def roll(self) -> str: ...

    @property
    def name(self) -> str | None: ...


@dataclass(frozen=True, kw_only=True)
class Recognition:
    """Which column of one sheet was taken for what, and what was left out."""

    source: str  # the file, and the sheet if there is one, as a message names them
    layout: str  # the tool that wrote it, or "plain"
    header_row: int = 0  # from 1; 0 if there is none
    columns: tuple[Column, ...] = ()  # all of them
    chosen: Mapping[Role, tuple[Column, ...]] = field(default_factory=dict)
    candidates: Mapping[Role, tuple[Column, ...]] = field(default_factory=dict)  # likeliest first
    first_rows: tuple[tuple[str, ...], ...] = ()  # of the sheet, from row 1
    students: int = 0
    first_student: str = ""  # such as "007 (Alpha Pawn)"
    last_student: str = ""
    rows_left_out: tuple[LeftOutRow, ...] = ()
    columns_left_out: tuple[LeftOutColumn, ...] = ()

    @property
    def summary(self) -> str:
        """All this in one line, for the teacher."""
        chosen = ", ".join([f"{self.layout} layout", *self._choices()])
        parts = [f"{self.source}: {chosen}", self._count()]
        if self.first_student != self.last_student:
            parts[-1] += f", from {self.first_student} to {self.last_student}"
        elif self.first_student:
            parts[-1] += f", {self.first_student}"
        rows = [f"row {one.row}" for one in self.rows_left_out]
        columns = [str(one.column) for one in self.columns_left_out]
        if rows or columns:
            listed = [first_few(items, _MOST_LISTED) for items in (rows, columns) if items]
            parts.append(f"left out {', '.join(listed)}")
        return "; ".join(parts)

    def with_students(self, students: Sequence[Person]) -> Self:
        """The same, with the count of these students and the first and last of them."""
        if not students:
            return self
        first, last = _described(students[0]), _described(students[-1])
        return replace(self, students=len(students), first_student=first, last_student=last)

    def unheaded_notices(self) -> list[str]:
        """A notice of the filled columns that were left out with no heading to judge them by."""
        letters = [one.column.letter for one in self.columns_left_out if not one.column.heading]
        if not letters:
            return []
        said = f"column {letters[0]} has text but no heading, and was"
        if len(letters) > 1:
            listed = first_few(letters, _MOST_LISTED)
            said = f"columns {listed} have text but no heading, and were"
        return [f"{self.source}: {said} left out."]

    def _choices(self) -> list[str]:
        return [self._choice(role) for role in (Role.ROLL, Role.NAME) if role in self.chosen]

    def _choice(self, role: Role) -> str:
        return f"{role} in {' and '.join(map(str, self.chosen[role]))}"

    def _count(self) -> str:
        return counted(self.students, "student")


def _described(student: Person) -> str:
    roll = student.roll or "no roll"
    return f"{roll} ({student.name})" if student.name else roll


class ColumnError(InputError):
    """A table that cannot be read until the teacher says which column or row is which."""

    def __init__(
        self,
        message: str,
        option: str,
        candidates: Sequence[Column] = (),
        first_rows: Sequence[Sequence[str]] = (),
    ) -> None:
        super().__init__(message)
        self.option = option  # the argument to give, such as "roll_column" for --roll-column
        self.candidates = tuple(candidates)
        self.first_rows = tuple(map(tuple, first_rows))
