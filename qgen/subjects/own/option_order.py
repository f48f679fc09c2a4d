"""The order in which a paper prints a teacher's options, as a list of their letters in the spec."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from qgen.answers import LETTERS
from qgen.questions.kind import Context, Params
from qgen.questions.own_options import later_letters
from qgen.subjects.own.references import interchangeable, keeps_meaning


def shuffled_order(
    text: str, options: tuple[str, ...], right: Sequence[str], context: Context
) -> list[str]:
    """A random order that keeps every option's meaning. A lone right option's place is dealt."""
    order = list(LETTERS[: len(options)])
    for group in interchangeable(text, options):
        shuffled = context.rng.sample(group, len(group))
        if len(right) == 1 and right[0] in group:
            shuffled.remove(right[0])
            shuffled.insert(context.right_place(len(group)), right[0])
        for place, letter in zip(group, shuffled, strict=True):
            order[LETTERS.index(place)] = letter
    return order


def kept_order(
    printed: Params, text: str, options: tuple[str, ...], is_shuffled: bool
) -> list[str] | None:
    """A printed question's order, for its corrected options; None if it cannot be kept."""
    if len(printed["options"]) != len(options):
        return None
    has_common_option = not set(printed["options"]).isdisjoint(options)
    if not has_common_option and SequenceMatcher(None, printed["text"], text).ratio() < 0.5:
        return None  # so much has changed that it is another question
    letters = later_letters(printed["options"], options)
    order = [letters[letter] for letter in printed["printed"]]
    if not is_shuffled:
        return order if order == sorted(order) else None
    is_as_printed = list(options) == printed["options"]
    return order if is_as_printed or keeps_meaning(text, options, order) else None
