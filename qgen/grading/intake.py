"""All that one run of grading is given, beside the exam and the teacher's rulings."""

from collections.abc import Sequence
from typing import NamedTuple

from qgen.exact import Value
from qgen.exam.model import Student
from qgen.grading.reading import Row, StatedMaximum

ENOUGH_ROWS = 3  # to judge a whole file by


class Sitting(NamedTuple):
    """What is known of when a whole file's answers were written."""

    edition: int | None = None  # as the teacher said
    is_makeup: bool = False  # likewise
    graded_in: int | None = None  # the edition as which it, or its original, was first graded

    @property
    def graded_as(self) -> int | None:
        return self.edition or self.graded_in


class GivenFile(NamedTuple):
    name: str
    rows: Sequence[Row]
    sitting: Sitting = Sitting()
    maxima: Sequence[StatedMaximum] = ()


class Rules(NamedTuple):
    """The teacher's choices for the whole class. Where one is None, the spec's applies."""

    attempt: str | None = None  # "first" or "last"
    out_of: Value | None = None  # 0 for no scaling
    round_to: Value | None = None  # 0 for no rounding
    target: Value | None = None  # percent, for the attainment table


class Intake(NamedTuple):
    files: Sequence[GivenFile]
    roster: Sequence[Student] = ()  # given for grading, beside the exam's own
    rules: Rules = Rules()
