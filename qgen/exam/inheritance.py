"""Which questions of a spec are those of an earlier build, so that they are not drawn again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from qgen.exact import rounded
from qgen.exam.model import Exam
from qgen.exam.structure import Group, Slot, groups_of
from qgen.questions.instance import StoredInstance

# A change to one of these rewords every question.
_WORDING_KEYS = ("templates", "markdown", "layout")
_IDS_PER_EDITION = 1000  # more than a paper has questions, so that no id is ever used twice
_ASKING_KEYS = ("text", "options", "image")  # of a teacher's question: what the student sees
_COMPARED_WORDS = 400
_LIKE_ENOUGH = 0.6  # for a question to be known by its words, though it must be drawn again


class Kept(NamedTuple):
    """What a group takes from the earlier build."""

    slots: tuple[int, ...]  # its slots' numbers there
    is_revised: bool  # its text, key or templates were edited
    like: StoredInstance  # one of its instances, for a new paper to match in size


class Inheritance(NamedTuple):
    """What papers take from an earlier build. A first build has none of it."""

    kept: Mapping[int, Kept] = {}  # by the group's number
    slots: Mapping[int, int] = {}  # the earlier number of each slot that had one, redrawn or not
    keeps_order: bool = False  # of shuffled questions
    newly_avoided: frozenset[str] = frozenset()
    moved: frozenset[int] = frozenset()  # slots; one that is only renumbered has not moved


def inherit(exam: Exam, earlier: Exam) -> tuple[Exam, Inheritance]:
    """The exam with its slots' lasting ids, and what its papers take from the earlier ones."""
    groups, earlier_groups = groups_of(exam.spec), groups_of(earlier.spec)
    pairs = _same_groups(groups, earlier_groups)
    numbers = {
        slot.number: old.number
        for group, match in pairs
        for slot, old in zip(group.slots, match.slots, strict=True)
    }
    numbers |= _redrawn_slots(exam.slots, earlier.slots, numbers)
    slots = []
    for slot in exam.slots:
        if slot.number in numbers:
            slots.append(_succeeding(slot, earlier.slots[numbers[slot.number] - 1]))
        else:
            slots.append(slot._replace(id=earlier.edition * _IDS_PER_EDITION + slot.number))
    is_same_seed = exam.seed == earlier.seed
    rewords = any(
        exam.spec.stored.get(key) != earlier.spec.stored.get(key) for key in _WORDING_KEYS
    )
    first_paper = {question.slot: question for question in earlier.papers[0].questions}
    kept = {}
    if is_same_seed:
        for group, match in pairs:
            if _is_drawn_alike(group, match):
                kept[group.slots[0].group] = Kept(
                    tuple(slot.number for slot in match.slots),
                    rewords or not _is_unedited(group, match),
                    first_paper[match.slots[0].number].instance,
                )
    keeps_order = is_same_seed and earlier.spec.shuffle_questions
    newly_avoided = exam.avoided - earlier.avoided
    inheritance = Inheritance(kept, numbers, keeps_order, newly_avoided, _moved(numbers))
    return exam._replace(slots=tuple(slots)), inheritance


def _moved(earlier_numbers: Mapping[int, int]) -> frozenset[int]:
    """The slots that have another place among those that both builds have."""
    in_order = zip(sorted(earlier_numbers), sorted(earlier_numbers.values()), strict=True)
    return frozenset(slot for slot, earlier in in_order if earlier_numbers[slot] != earlier)


def _succeeding(slot: Slot, old: Slot) -> Slot:
    """A marker may still work from any earlier build, so its marks are remembered."""
    marks = old.earlier_marks
    if old.type.is_written and old.scheme.marks != slot.scheme.marks:
        marks = (*marks, rounded(old.scheme.marks))
    return slot._replace(id=old.id, earlier_marks=marks)


def _same_groups(groups: Sequence[Group], earlier: Sequence[Group]) -> list[tuple[Group, Group]]:
    """Each group with the earlier one that it continues, if there is one.

    Many groups may be drawn by the same keys, as a teacher's own questions are. Those are known by
    what they ask before anything else, since a key that is being corrected would mislead.
    """
    counts = Counter(group.recipe for group in groups)
    earlier_counts = Counter(group.recipe for group in earlier)
    pairs: list[tuple[Group, Group]] = []
    left, earlier_left = list(groups), list(earlier)

    def closeness(pair: tuple[Group, Group]) -> tuple[object, ...]:
        new, old = pair
        is_number_sure = new.is_twin_stated or counts[new.recipe] == earlier_counts[new.recipe]
        return (
            _likeness(_asked(new), _asked(old)),
            _likeness_of_letters(_asked(new), _asked(old)),
            _is_drawn_alike(new, old),
            _likeness(_correctable(new), _correctable(old)),
            is_number_sure and new.twin == old.twin,
            [slot.scheme for slot in new.slots] == [slot.scheme for slot in old.slots],
            -abs(new.slots[0].number - old.slots[0].number),
        )

    # The surest pairs go first, which leaves few groups to be compared word by word.
    for may_pair in (_is_unedited, _asks_the_same, _may_continue):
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


def _is_drawn_alike(new: Group, old: Group) -> bool:
    return (new.recipe, new.redraws) == (old.recipe, old.redraws)


def _is_unedited(new: Group, old: Group) -> bool:
    return _is_drawn_alike(new, old) and _correctable(new) == _correctable(old)


def _asks_the_same(new: Group, old: Group) -> bool:
    return _are_comparable(new, old) and _asked(new) == _asked(old)


def _may_continue(new: Group, old: Group) -> bool:
    if _is_drawn_alike(new, old):
        return True
    return _are_comparable(new, old) and _likeness(_asked(new), _asked(old)) >= _LIKE_ENOUGH


def _are_comparable(new: Group, old: Group) -> bool:
    """Whether both have the teacher's own words, about the same figure if any."""
    kinds, earlier_kinds = ([slot.kind for slot in group.slots] for group in (new, old))
    return kinds == earlier_kinds and new.spec.figure == old.spec.figure and bool(_asked(new))


def _asked(group: Group) -> list[object]:
    """What the teacher wrote for the student to see. It is empty for generated questions."""
    return [
        ask.settings[key]
        for ask in group.spec.asks
        for key in _ASKING_KEYS
        if ask.settings.get(key)
    ]


def _correctable(group: Group) -> list[object]:
    """The values of its keys that can be corrected without drawing it again."""
    return [
        ask.settings[key]
        for ask in group.spec.asks
        for key, setting in ask.kind.settings.items()
        if not setting.draws
    ]


def _likeness(values: Sequence[object], other_values: Sequence[object]) -> float:
    if values == other_values:
        return 1
    words, other_words = (str(some).split()[:_COMPARED_WORDS] for some in (values, other_values))
    return SequenceMatcher(None, words, other_words).quick_ratio()


def _likeness_of_letters(values: Sequence[object], other_values: Sequence[object]) -> float:
    """It tells a word that is respelt from one that is replaced."""
    if values == other_values:
        return 1
    return SequenceMatcher(None, str(values), str(other_values)).quick_ratio()


def _redrawn_slots(
    slots: Sequence[Slot], earlier: Sequence[Slot], kept: Mapping[int, int]
) -> dict[int, int]:
    """For each slot that continues no group, the nearest earlier one of its kind that is left."""
    left = [slot for slot in earlier if slot.number not in kept.values()]
    replaced = {}
    for slot in slots:
        alike = [old for old in left if old.kind == slot.kind]
        if slot.number not in kept and alike:
            nearest = min(alike, key=lambda old: abs(old.number - slot.number))
            replaced[slot.number] = nearest.number
            left.remove(nearest)
    return replaced
