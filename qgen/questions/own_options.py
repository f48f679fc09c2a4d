"""A teacher's options: which are right, and which is which after an edit."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from qgen.answers import LETTERS, MSQ, ChoiceKey
from qgen.errors import InputError
from qgen.questions.rewriting import is_respelling


def right_letters(options: Sequence[str], answer: Sequence[str]) -> list[str]:
    """The letters that the answer means. It may give the options' texts, if that cannot mislead."""
    if not answer:
        raise InputError('give the right option, like answer = "B" or answer = ["A", "C"].')
    by_text = None
    if all(one in options[: len(LETTERS)] for one in answer):
        by_text = sorted({LETTERS[options.index(one)] for one in answer})
    try:
        key = MSQ.parse_key(re.sub("(?i)option ", "", ";".join(answer)))
    except InputError:
        key = None
    by_letter = sorted(key.sets[0]) if isinstance(key, ChoiceKey) and len(key.sets) == 1 else None
    if by_letter and not set(by_letter) <= set(LETTERS[: len(options)]):
        by_letter = None
    if by_letter and by_text and by_letter != by_text:
        raise InputError(
            f'the answer "{answer[0]}" could be a letter or an option\'s text. '
            f'For the letter, write "option {by_letter[0]}".'
        )
    if not (right := by_letter or by_text):
        last = LETTERS[: len(options)][-1]
        raise InputError(
            f'the answer "{";".join(answer)[:60]}" is not an option. Give letters A to {last}.'
        )
    return right


def later_letters(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """The letter that each option has after an edit, unless it was removed.

    An option is known by its words, even if they are respelt; failing that, by its place.
    """

    def closeness(pair: tuple[int, int]) -> tuple[float, bool, float]:
        old, new = pair
        likeness = SequenceMatcher(None, before[old], after[new]).ratio()
        return likeness if is_respelling(after[new], before[old]) else 0, old == new, likeness

    pairs = [(old, new) for old in range(len(before)) for new in range(len(after))]
    letters: dict[str, str] = {}
    for old, new in sorted(pairs, key=closeness, reverse=True):
        if LETTERS[old] not in letters and LETTERS[new] not in letters.values():
            letters[LETTERS[old]] = LETTERS[new]
    return letters
