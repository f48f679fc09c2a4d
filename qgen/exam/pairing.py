"""Which group of a spec continues which of an earlier build, though both may have been edited."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from qgen import limits
from qgen.answers import Scheme
from qgen.exam.structure import Group

_COMPARED_WORDS = 400
_MOST_TEXTS = 4 * limits.QUESTIONS  # two of each question, in each of two builds
_LIKE_ENOUGH = 0.6  # for a question to be known by its words, though it must be drawn again

_Schemes = tuple[Scheme, ...]  # of a group's slots


def same_groups(groups: Sequence[Group], earlier: Sequence[Group]) -> list[tuple[Group, Group]]:
    """Each group with the earlier one that it continues, if there is one.

    Many groups may be drawn by the same keys, as a teacher's own questions are. Those are known by
    what they ask before anything else, since a key that is being corrected would mislead.
    """
    schemes, earlier_schemes = _schemes_by_recipe(groups), _schemes_by_recipe(earlier)
    pairs: list[tuple[Group, Group]] = []
    left, earlier_left = list(groups), list(earlier)

    def closeness(pair: tuple[Group, Group]) -> tuple[object, ...]:
        new, old = pair
        return (
            _likeness(_asked(new), _asked(old)),
            _likeness_of_letters(_asked(new), _asked(old)),
            is_drawn_alike(new, old),
            _likeness(_correctable(new), _correctable(old)),
            _twin_likeness(new, old, schemes[new.recipe], earlier_schemes[old.recipe]),
            -abs(new.slots[0].number - old.slots[0].number),
        )

    # The surest pairs go first, which leaves few groups to be compared word by word.
    for may_pair in (is_unedited, _asks_the_same, _may_continue):
        possible = [(new, old) for new in left for old in earlier_left if may_pair(new, old)]
        taken, earlier_taken = set(), set()
        for new, old in sorted(possible, key=closeness, reverse=True):
            if new.name not in taken and old.name not in earlier_taken:
                pairs.append((new, old))
                taken.add(new.name)
                earlier_taken.add(old.name)
        left = [group for group in left if group.name not in taken]
        earlier_left = [group for group in earlier_left if group.name not in earlier_taken]
    return pairs


def _schemes_of(group: Group) -> _Schemes:
    return tuple(slot.scheme for slot in group.slots)


def _schemes_by_recipe(groups: Sequence[Group]) -> dict[str, Counter[_Schemes]]:
    found: dict[str, Counter[_Schemes]] = {}
    for group in groups:
        found.setdefault(group.recipe, Counter())[_schemes_of(group)] += 1
    return found


def _twin_likeness(
    new: Group, old: Group, twins: Counter[_Schemes], earlier_twins: Counter[_Schemes]
) -> tuple[bool, bool]:
    """What tells apart groups that have the same keys: their order, and how they are marked.

    Order comes first only if the spec states it, or if all that was edited is their marking.
    """
    is_same_twin, is_marked_alike = new.twin == old.twin, _schemes_of(new) == _schemes_of(old)
    are_as_many = twins.total() == earlier_twins.total()
    if new.is_twin_stated or (are_as_many and twins != earlier_twins):
        return is_same_twin, is_marked_alike
    return is_marked_alike, are_as_many and is_same_twin


def is_drawn_alike(new: Group, old: Group) -> bool:
    return (new.recipe, new.redraws) == (old.recipe, old.redraws)


def is_unedited(new: Group, old: Group) -> bool:
    return is_drawn_alike(new, old) and _correctable(new) == _correctable(old)


def _asks_the_same(new: Group, old: Group) -> bool:
    return _are_comparable(new, old) and _asked(new) == _asked(old)


def _may_continue(new: Group, old: Group) -> bool:
    if is_drawn_alike(new, old):
        return True
    return _are_comparable(new, old) and _likeness(_asked(new), _asked(old)) >= _LIKE_ENOUGH


def _are_comparable(new: Group, old: Group) -> bool:
    """Whether both have the teacher's own words, about the same figure if any."""
    kinds, earlier_kinds = ([slot.kind for slot in group.slots] for group in (new, old))
    return kinds == earlier_kinds and new.spec.figure == old.spec.figure and bool(_asked(new))


def _asked(group: Group) -> list[str]:
    """What the teacher wrote for the student to see, whatever the order of its options.

    It is empty for generated questions.
    """
    written = []
    for ask in group.spec.asks:
        settings = ask.settings
        written += [
            settings.get("text"),
            *sorted(settings.get("options", ())),
            settings.get("image"),
        ]
    return list(filter(None, written))


def _correctable(group: Group) -> list[object]:
    """The values of its keys that can be corrected without drawing it again."""
    return [
        ask.settings[key]
        for ask in group.spec.asks
        for key, setting in ask.kind.settings.items()
        if not setting.draws
    ]


def _likeness(values: Sequence[object], other_values: Sequence[object]) -> float:
    return _share_in_common(_words_in(str(values)), _words_in(str(other_values)))


def _likeness_of_letters(values: Sequence[object], other_values: Sequence[object]) -> float:
    """It tells a word that is respelt from one that is replaced."""
    return _share_in_common(_letters_in(str(values)), _letters_in(str(other_values)))


def _share_in_common(one: Counter[str], other: Counter[str]) -> float:
    return 2 * (one & other).total() / (one.total() + other.total())


@lru_cache(maxsize=_MOST_TEXTS)
def _words_in(text: str) -> Counter[str]:
    return Counter(text.split()[:_COMPARED_WORDS])


@lru_cache(maxsize=_MOST_TEXTS)
def _letters_in(text: str) -> Counter[str]:
    return Counter(text)
