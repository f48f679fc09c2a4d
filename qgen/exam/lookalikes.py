"""Finds the rolls in which a letter seems typed for a digit, or a digit for a letter."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_DIGIT_FOR = {"O": "0", "o": "0", "I": "1", "l": "1"}
_LETTER_FOR = {"0": "O", "1": "I"}
_CLEAR_MAJORITY = 3  # times as many; an odd character that is commoner may be a series of its own


class Lookalike(NamedTuple):
    at: int  # the roll's place in the list
    typed: str  # the character
    likely_roll: str


class _Spot(NamedTuple):
    """A character at one place in the rolls of one length."""

    length: int
    place: int
    character: str


def lookalikes(rolls: Sequence[str]) -> Iterator[Lookalike]:
    """Each roll is compared, character by character, with the others of its length."""
    counts = _counted_spots(rolls)
    slips = {spot: meant for spot in counts if (meant := _meant(spot, counts))}
    if not slips:
        return
    for at, roll in enumerate(rolls):
        odd = [spot for spot in _spots(roll) if spot in slips]
        if odd and "@" not in roll:
            likely = "".join(slips.get(spot, spot.character) for spot in _spots(roll))
            yield Lookalike(at, odd[0].character, likely)


def _spots(roll: str) -> list[_Spot]:
    return [_Spot(len(roll), place, character) for place, character in enumerate(roll)]


def _counted_spots(rolls: Sequence[str]) -> Counter[_Spot]:
    by_length: dict[int, list[str]] = defaultdict(list)
    for roll in rolls:
        by_length[len(roll)].append(roll)
    counts: Counter[_Spot] = Counter()
    for length, alike in by_length.items():
        for place in range(length):
            for character, count in Counter([roll[place] for roll in alike]).items():
                counts[_Spot(length, place, character)] = count
    return counts


def _meant(spot: _Spot, counts: Counter[_Spot]) -> str:
    """The character that was probably meant there; empty if there is no sign of a slip."""

    def how_many_have(characters: str) -> int:
        return sum(counts[spot._replace(character=one)] for one in characters)

    typed = spot.character
    if typed in _DIGIT_FOR and _is_rare(counts[spot], how_many_have("0123456789")):
        return _DIGIT_FOR[typed]
    if typed in _LETTER_FOR and _is_rare(counts[spot], how_many_have(_LETTER_FOR[typed])):
        return _LETTER_FOR[typed]
    return ""


def _is_rare(these: int, others: int) -> bool:
    """Even in a class of three, one may differ from the other two."""
    return others + 1 >= _CLEAR_MAJORITY * these
