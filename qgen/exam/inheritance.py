"""What a spec's questions take from an earlier build, so that they are not drawn again."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qgen.exact import rounded
from qgen.exam.model import Exam
from qgen.exam.pairing import is_drawn_alike, is_unedited, same_groups
from qgen.exam.structure import Slot, groups_of
from qgen.questions.instance import StoredInstance

# A change to one of these rewords every question.
_WORDING_KEYS = ("templates", "markdown", "layout")
_IDS_PER_EDITION = 1000  # more than a paper has questions, so that no id is ever used twice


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
    pairs = same_groups(groups, earlier_groups)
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
            if is_drawn_alike(group, match):
                kept[group.slots[0].group] = Kept(
                    tuple(slot.number for slot in match.slots),
                    rewords or not is_unedited(group, match),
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
