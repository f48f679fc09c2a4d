"""Finds the rolls in which a letter seems typed for a digit, or a digit for a letter."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_DIGIT_FOR = {"O": "0", "o": "0", "I": "1", "l": "1"}
_LETTER_FOR = {"0": "O", "1": "I"}
_CLEAR_MAJORITY = 3  # times as many; an odd character that is commoner may be a series of its own


class Lookalike(NamedTuple):
    at: int  # the roll's place in the list
    typed: str  # the character
    likely_roll: str


def lookalikes(rolls: Sequence[str]) -> Iterator[Lookalike]:
    """Each roll is compared, character by character, with the others of its length."""
    counts = Counter((len(roll), *placed) for roll in rolls for placed in enumerate(roll))
    for at, roll in enumerate(rolls):
        if "@" in roll:
            continue
        likely = "".join(_likely(roll, place, counts) for place in range(len(roll)))
        if likely != roll:
            typed = next(one for one, meant in zip(roll, likely, strict=True) if one != meant)
            yield Lookalike(at, typed, likely)


def _likely(roll: str, place: int, counts: Counter[tuple[int, int, str]]) -> str:
    def how_many_have(characters: str) -> int:
        return sum(counts[len(roll), place, character] for character in characters)

    typed = roll[place]
    if typed in _DIGIT_FOR and _is_rare(how_many_have(typed), how_many_have("0123456789")):
        return _DIGIT_FOR[typed]
    if typed in _LETTER_FOR and _is_rare(how_many_have(typed), how_many_have(_LETTER_FOR[typed])):
        return _LETTER_FOR[typed]
    return typed


def _is_rare(these: int, others: int) -> bool:
    """Even in a class of three, one may differ from the other two."""
    return others + 1 >= _CLEAR_MAJORITY * these
