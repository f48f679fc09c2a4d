"""The key that a teacher's `answer` means, for each type."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from qgen import limits
from qgen.answers import (
    NAT,
    SEQ,
    AnswerType,
    Labels,
    NumberKey,
    number_key,
)
from qgen.answers.numbers import parse_range, with_plain_numbers
from qgen.answers.readings import EMPTY_LIST
from qgen.errors import InputError
from qgen.exact import Value, decimal_places, exact_text
from qgen.settings import list_of, text

Range = tuple[Value, Value]
_SEPARATOR = re.compile(r"\s*(?:[,;→]|-+>)\s*")
_USUAL_PLACES = 2


# Numbers


def number_lists(answer_type: AnswerType, answer: Sequence[str]) -> list[list[Range]] | None:
    """Each right answer as the ranges of its numbers; None unless it is made of numbers."""
    if answer_type == NAT:
        return [[ends] for ends in _ranges(answer)]
    if answer_type == SEQ:
        with suppress(ValueError):
            lists = [
                [parse_range(with_plain_numbers(item)) for item in items]
                for items in _listed(answer)
            ]
            return lists if all(lists) else None
    return None


def _ranges(answer: Sequence[str]) -> tuple[Range, ...]:
    if not answer:
        raise InputError('give the answer, like answer = 3 or answer = "0.66 to 0.67".')
    try:
        key = NAT.teachers_key(" OR ".join(answer))
    except InputError as error:
        raise InputError(f'{error} For a list, add type = "SET" or type = "SEQ".') from None
    if not isinstance(key, NumberKey):
        raise InputError('give a number. For marks to all, use "qgen amend" after the exam.')
    return key.ranges


def places_for(lists: Iterable[list[Range]], most: int | None = None) -> int | None:
    """The decimal places that write these numbers. One that needs over `most` is rounded."""
    places = 0
    for number in [end for ranges in lists for ends in ranges for end in ends]:
        needed = decimal_places(number)
        is_rounded = needed is None or (most is not None and needed > most)
        places = max(places, _USUAL_PLACES if is_rounded else needed or 0)
    return places or None


def numbers_key(
    answer_type: AnswerType, lists: list[list[Range]], places: int | None, tolerance: Value
) -> str:
    """The key, with each range widened by the tolerance, and then to whole decimal places."""

    def widened(ends: Range) -> Range:
        low, high = (number_key(end, places).ranges[0] for end in ends)
        return low[0] - tolerance, high[1] + tolerance

    def item(ends: Range) -> str:
        return " to ".join(dict.fromkeys(map(exact_text, widened(ends))))

    if answer_type == NAT:
        return str(NumberKey(tuple(widened(ends) for (ends,) in lists)))
    return " OR ".join(",".join(map(item, ranges)) for ranges in lists)


# Labels


def read_labels(value: object) -> list[str]:
    """The spec's key `labels`: a list, or one text with commas."""
    labels = [" ".join(label.split()) for label in list_of(text)(value)]
    if len(labels) == 1:
        labels = _SEPARATOR.split(labels[0])
    if len(labels) > limits.LABELS or len(set(labels)) < len(labels):
        raise InputError(f"give at most {limits.LABELS} labels, all different.")
    for label in labels:
        if not label or re.search(r"(?i)[,;{}]| or ", label):
            raise InputError(
                f'"{label[:40]}" cannot be a label. Write one with no comma, brace or "or" in it.'
            )
    return labels


def labels_key(answer_type: AnswerType, answer: Sequence[str], labels: Labels) -> str:
    return str(answer_type.teachers_key(_joined(answer), labels))


def guessed_labels(
    answer_type: AnswerType, answer: Sequence[str], wording: str, shown: Sequence[Labels]
) -> Labels:
    """Labels for a list that has none: a figure's, or the key's with those like them in the text.

    Any other label in a student's answer is then a doubt, and never a silent mark.
    """
    own = {item for items in _listed(answer) for item in items}
    for labels in shown:
        # The number 5 may be a leaf's value, so it is not taken for leaf 5.
        if all(item in labels.names for item in own if item.isdigit()):
            with suppress(InputError):
                labels_key(answer_type, answer, labels)
                return labels
    shapes = set(map(_shape, own))
    alike = {word for word in re.findall(r"\w+", wording) if _shape(word) in shapes}
    # Any word has the shape of a label such as "Arad", so only short names are taken.
    names = own | {word for word in alike if len(word.rstrip("0123456789")) <= 1}
    if not names:
        raise InputError('say what a student may list, like labels = ["A", "B", "C"].')
    return Labels(tuple(read_labels(sorted(names, key=_natural_order))))


def _shape(label: str) -> str:
    """What labels of one family share: L2 and L10 have one shape, and so have A and G."""
    if len(label) == 1 and label.isalpha():
        return "A" if label.isupper() else "a"
    return re.sub("[0-9]+", "0", label)


def _natural_order(label: str) -> list[tuple[int, str]]:
    parts = re.findall("[0-9]{1,9}|[^0-9]+", label)
    return [(int(part), "") if part.isascii() and part.isdigit() else (0, part) for part in parts]


def _joined(answer: Sequence[str]) -> str:
    return " ".join(", ".join(answer).split())


def _listed(answer: Sequence[str]) -> list[list[str]]:
    """The items of each alternative of a list's answer."""
    lists: list[list[str]] = []
    for alternative in _joined(answer).split(" OR "):
        bare = alternative.strip("{}[]() ")
        if not bare or bare.casefold() == EMPTY_LIST:
            lists.append([])
        elif _SEPARATOR.search(bare) or " to " in bare:
            lists.append(_SEPARATOR.split(bare))
        else:
            lists.append(re.split(r" |(?<=[A-Za-z])-", bare))
    return lists
