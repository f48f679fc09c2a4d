"""The key of a teacher's own question with options, as ticks in a form."""

from collections.abc import Sequence

from qgen.answers import LETTERS
from qgen.errors import InputError
from qgen.questions.own_options import right_letters
from qgen.subjects.own.filling import has_gaps


def is_worked_out(answer: Sequence[str]) -> bool:
    """Whether it depends on the question's variables."""
    return any(map(has_gaps, answer))


def ticked_letters(options: Sequence[str], answer: Sequence[str]) -> list[str]:
    """The options that the answer names; none if it names none plainly."""
    try:
        return right_letters(options, answer) if options else []
    except InputError:
        return []


def answer_for(options: Sequence[str], ticked: Sequence[str]) -> str | list[str] | None:
    """The answer that names these options, even if the options are letters themselves."""
    letters = [letter for letter in LETTERS[: len(options)] if letter in ticked]
    names = [f"option {letter}" if letter in options else letter for letter in letters]
    return names[0] if len(names) == 1 else names or None
