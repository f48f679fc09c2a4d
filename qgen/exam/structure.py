"""Turns a spec into the plan of a paper: its outline, its slots, and a group for each figure."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from qgen import limits
from qgen.answers import AnswerType, Scheme
from qgen.errors import EntryPath, InputError, Problem, problems_in
from qgen.exact import Value, exact_text
from qgen.exam.counting import choices_in, most, slots_in
from qgen.exam.outline import (
    Item,
    Outline,
    Section,
    choice_tree,
    labels_of,
    printed_label,
    questions_of,
    with_alternatives,
)
from qgen.exam.spec.model import Entry, ExamSpec, ParentEntry, read_entry
from qgen.questions.kind import LEVELS
from qgen.questions.registry import is_generated, kind_named, subject_of
from qgen.questions.subject import Ask, QuestionSpec
from qgen.settings import Table

_WRITING_LINES = 12


class Slot(NamedTuple):
    """A question's place in the spec, and what all its versions have in common."""

    number: int
    entry: int  # which [[question]], from 1
    group: int  # slots of one group are drawn on one instance
    kind: str
    type: AnswerType
    scheme: Scheme
    level: str
    minutes: float
    section: str
    tags: tuple[str, ...]
    space: int  # lines to write on
    label: str  # in the spec's order, which is how the moderator's table lists it
    id: int  # stays with the question when a rebuild moves or redraws it
    earlier_marks: tuple[str, ...] = ()  # that a written one carried in earlier builds, as shown


class Group(NamedTuple):
    """The questions that are drawn together, on one instance."""

    spec: QuestionSpec
    slots: tuple[Slot, ...]
    recipe: str  # a digest of the keys that draw it
    twin: int  # which of the groups with this recipe it is, from 1
    redraws: tuple[int, ...]
    entries: tuple[EntryPath, ...]  # one for each slot
    is_twin_stated: bool  # by the spec, so that it holds wherever the entry is moved

    @property
    def name(self) -> str:
        """What its versions depend on, beside the seed and the paper."""
        return f"{self.recipe}/{self.twin}/{self.redraws}"

    @property
    def varies(self) -> bool:
        """Whether another draw could print anything else."""
        ask = self.spec.asks[0]
        is_shuffled = ask.type.has_options and ask.settings["shuffle_options"]
        return is_shuffled or len(self.slots) > 1 or not ask.kind.is_fixed(ask.settings)


class Plan(NamedTuple):
    outline: Outline
    slots: tuple[Slot, ...]
    groups: tuple[Group, ...]


def plan_of(spec: ExamSpec, assets: Path | None = None) -> Plan:
    return _Planner(spec, assets).plan()


def groups_of(spec: ExamSpec, assets: Path | None = None) -> tuple[Group, ...]:
    return plan_of(spec, assets).groups


def structure_problems(spec: ExamSpec) -> list[Problem]:
    """What is wrong with the spec's entries as a whole. One that could not be read is empty."""
    planner = _Planner(spec, None, is_checking=True)
    plan = planner.plan()
    if all(spec.stored["question"]) and not planner.problems:
        planner.problems += _unequal_choices(plan)
    return list(dict.fromkeys(planner.problems))


def place_in_words(path: EntryPath) -> str:
    """An entry as a message names it, such as "Question 3, part 2"."""
    return "Question " + ", part ".join(map(str, path)) if path else "At the top"


def enclosing_entry(paths: Sequence[EntryPath]) -> EntryPath:
    """The innermost entry that is, or holds, all of these."""
    common = paths[0]
    while any(path[: len(common)] != common for path in paths):
        common = common[:-1]
    return common


def _problem(path: EntryPath, key: str, message: str) -> Problem:
    return Problem(message, place_in_words(path), key, path)


@dataclass
class _Gathering:
    """A group whose questions are still being gathered."""

    number: int
    path: EntryPath  # of the entry that gives its figure
    entries: list[Entry] = field(default_factory=list)
    slots: dict[int, EntryPath] = field(default_factory=dict)  # each with its own entry
    redraws: list[int] = field(default_factory=list)


@dataclass
class _SharedFigure:
    path: EntryPath
    figures: Table
    has_generated_user: bool  # if not, the first of the teacher's own questions shows it
    is_used: bool = False
    group: _Gathering | None = None


class _Place(NamedTuple):
    """What an entry takes from those around it."""

    path: EntryPath
    section: str
    tags: tuple[str, ...] = ()
    redraws: tuple[int, ...] = ()
    shared: _SharedFigure | None = None


class _Planner:
    """Goes through a spec's entries in order, and gathers their slots, groups and problems."""

    def __init__(self, spec: ExamSpec, assets: Path | None, *, is_checking: bool = False) -> None:
        self.spec, self.assets, self.is_checking = spec, assets, is_checking
        self.slots: list[Slot] = []
        self.gatherings: list[_Gathering] = []
        self.problems: list[Problem] = []

    def plan(self) -> Plan:
        outline = self._outline()
        labels = labels_of(questions_of(outline)) if not self.problems else {}
        slots = tuple(slot._replace(label=labels.get(slot.number, "")) for slot in self.slots)
        return Plan(outline, slots, tuple(self._groups(slots)))

    def _outline(self) -> Outline:
        sections: list[Section] = []
        openers: list[EntryPath] = []  # for each section, the entry that has its "attempt"
        previous = None
        tables = self.spec.stored["question"]
        for number, table in enumerate(tables, start=1):
            if not table:
                continue
            path: EntryPath = (number,)
            entry = read_entry(table)
            if not sections or entry.section not in (None, sections[-1].title):
                sections.append(Section(entry.section or "", ()))
                openers.append(path)
                previous = None
            title, items, attempt = sections[-1]
            if attempt and entry.attempt not in (None, attempt):
                self._refuse(path, "attempt", 'its section already has "attempt". Give it once.')
            elif entry.attempt:
                openers[-1] = path
            if number == 1 or tables[number - 2]:
                self._check_alternative(entry, previous, path)
            items += self._items(entry, _Place(path, title))
            sections[-1] = Section(title, items, attempt or entry.attempt)
            previous = entry
        if all(tables):
            for section, path in zip(sections, openers, strict=True):
                where = f'Section "{section.title}"' if section.title else "The first section"
                self._check_attempt(section.attempt, section.items, path, "attempt", where)
        return tuple(sections)

    def _refuse(self, path: EntryPath, key: str, message: str) -> None:
        self.problems.append(_problem(path, key, message))

    def _items(self, entry: Entry | ParentEntry, place: _Place) -> tuple[Item, ...]:
        """The questions or parts that one entry makes."""
        items: list[Item] = []
        for redraw in entry.redraws:
            here = place._replace(
                tags=tuple(dict.fromkeys(place.tags + entry.tags)), redraws=(*place.redraws, redraw)
            )
            if isinstance(entry, ParentEntry):
                items.append(self._parent(entry, here))
            else:
                items += self._leaves(entry, here)
        return tuple(item._replace(is_alternative=entry.is_alternative) for item in items)

    def _parent(self, entry: ParentEntry, place: _Place) -> Item:
        shared = None
        if entry.figures:
            shared = _SharedFigure(place.path, dict(entry.figures), _has_generated_user(entry))
            place = place._replace(shared=shared)
        parts: tuple[Item, ...] = ()
        previous = None
        for number, part in enumerate(entry.parts, start=1):
            path = (*place.path, number)
            self._check_alternative(part, previous, path)
            parts += self._items(part, place._replace(path=path))
            previous = part
        if len(parts) > limits.PARTS:
            self._refuse(place.path, "", f"it may have at most {limits.PARTS} parts.")
        if shared and not shared.is_used:
            key = next(iter(shared.figures))
            self._refuse(place.path, key, f'no part uses its {key}. Remove the key "{key}".')
        where = place_in_words(place.path)
        self._check_attempt(entry.attempt_parts, parts, place.path, "attempt_parts", where)
        item = Item(
            parts=parts,
            attempt_parts=entry.attempt_parts,
            text=entry.text,
            markdown=entry.markdown,
            image=entry.image,
            image_width=entry.image_width,
            figure_group=shared.group.number if shared and shared.group else 0,
        )
        marks = most(item.member(), lambda slot: self.slots[slot - 1].scheme.marks)
        if entry.marks not in (None, marks):
            self._refuse(
                place.path,
                "marks",
                f"its parts come to {exact_text(marks)} marks. "
                'Correct its "marks", or leave that key out.',
            )
        return item

    def _leaves(self, entry: Entry, place: _Place) -> list[Item]:
        group, entry = self._group_for(entry, place)
        group.entries.append(entry)
        # Zeros are left out, so that moving a question into a part redraws nothing.
        group.redraws += filter(None, place.redraws)
        items = []
        for kind, answer_type, marks in zip(entry.kinds, entry.types, entry.marks, strict=True):
            number = len(self.slots) + 1
            usual_space = _WRITING_LINES if answer_type.is_written else self.spec.rough_space
            self.slots.append(
                Slot(
                    number=number,
                    entry=place.path[0],
                    group=group.number,
                    kind=kind,
                    type=answer_type,
                    scheme=entry.scheme(answer_type, marks, self.spec.marking),
                    level=entry.level,
                    minutes=kind_named(kind).minutes[LEVELS.index(entry.level)],
                    section=place.section,
                    tags=place.tags,
                    space=usual_space if entry.space is None else entry.space,
                    label="",
                    id=number,
                )
            )
            group.slots[number] = place.path
            items.append(Item(slot=number))
        return items

    def _group_for(self, entry: Entry, place: _Place) -> tuple[_Gathering, Entry]:
        """The group that an entry is drawn in, and the entry with any figure that it shares."""
        shared = place.shared
        if shared and not entry.figures:
            is_user = _uses_figure(entry, shared.figures)
            is_first_to_show = not (shared.has_generated_user or shared.group) and _is_own(entry)
            if is_user or is_first_to_show:
                entry = entry.with_figures(shared.figures)
                # A kind that draws the figure in its own way can still take the teacher's own.
                is_given = all(isinstance(one, str) for one in shared.figures.values())
                can_share = all(kind_named(name).shares_figure for name in entry.kinds)
                shared.is_used = True
                if can_share or not is_given or is_first_to_show:
                    shared.group = shared.group or self._new_group(shared.path)
                    return shared.group, entry
        return self._new_group(place.path), entry

    def _new_group(self, path: EntryPath) -> _Gathering:
        self.gatherings.append(_Gathering(len(self.gatherings) + 1, path))
        return self.gatherings[-1]

    def _groups(self, slots: Sequence[Slot]) -> Iterator[Group]:
        drawable = []
        for gathering in self.gatherings:
            try:
                asks = tuple(ask for entry in gathering.entries for ask in entry.asks())
                spec = gathering.entries[0].question_spec(self.assets)._replace(asks=asks)
                if self.is_checking:
                    spec.check()
            except InputError as error:
                where = place_in_words(gathering.path)
                self.problems += [
                    problem.within(where)._replace(entry=gathering.path)
                    for problem in problems_in(error)
                ]
                continue
            drawable.append((gathering, spec, _recipe(spec)))
        twins = _twins([(gathering, recipe) for gathering, _, recipe in drawable])
        for (gathering, spec, recipe), (twin, is_stated) in zip(drawable, twins, strict=True):
            own_slots = tuple(slots[number - 1] for number in gathering.slots)
            paths = tuple(gathering.slots.values())
            yield Group(spec, own_slots, recipe, twin, tuple(gathering.redraws), paths, is_stated)

    def _check_alternative(
        self, entry: Entry | ParentEntry, previous: Entry | ParentEntry | None, path: EntryPath
    ) -> None:
        if not entry.is_alternative:
            return
        if previous is None:
            self._refuse(
                path,
                "or",
                '"or" makes it an alternative to the one before it, and there is none '
                "in its section or question. Put the key on the second of the pair.",
            )
        elif len(entry.redraws) > 1 or len(previous.redraws) > 1:
            self._refuse(
                path, "or", '"or" cannot go with "count". Write out each pair of alternatives.'
            )
        elif any(isinstance(one, Entry) and len(one.kinds) > 1 for one in (entry, previous)):
            self._refuse(
                path, "or", '"or" cannot go with a list of kinds. Write them as its parts.'
            )

    def _check_attempt(
        self, attempt: int | None, items: Sequence[Item], path: EntryPath, key: str, where: str
    ) -> None:
        offered = len(with_alternatives(items))
        if attempt and attempt > offered:
            message = (
                f"{attempt} are to be answered, but there are only {offered}, "
                "counting a pair of alternatives as one. Lower it, or add questions."
            )
            self.problems.append(Problem(message, f'{where}, key "{key}"', key, path))


def _twins(groups: Sequence[tuple[_Gathering, str]]) -> Iterator[tuple[int, bool]]:
    """Each group's number among those of its recipe, and whether the spec states that number.

    A number that is stated twice, as when an entry is copied, holds for the first.
    """
    offered: dict[EntryPath, Iterator[int]] = {}
    taken: dict[str, set[int]] = defaultdict(set)
    stated = {}
    for gathering, recipe in groups:
        first_path = next(iter(gathering.slots.values()))
        twin = next(offered.setdefault(first_path, iter(gathering.entries[0].twins)), None)
        if twin is not None and twin not in taken[recipe]:
            stated[gathering.number] = twin
            taken[recipe].add(twin)
    for gathering, recipe in groups:
        twin = stated.get(gathering.number) or next(n for n in count(1) if n not in taken[recipe])
        taken[recipe].add(twin)
        yield twin, gathering.number in stated


def _is_own(entry: Entry) -> bool:
    return not any(map(is_generated, entry.kinds))


def _uses_figure(entry: Entry, figures: Table) -> bool:
    """Whether its kinds are asked about one of these figures."""
    subject = subject_of(entry.kinds[0])
    return subject.figure_key in figures and subject.shows_figure(kind_named(entry.kinds[0]))


def _has_generated_user(parent: ParentEntry) -> bool:
    def any_user(entry: Entry | ParentEntry) -> bool:
        if entry.figures:
            return False
        if isinstance(entry, ParentEntry):
            return any(map(any_user, entry.parts))
        return _uses_figure(entry, dict(parent.figures))

    return any(map(any_user, parent.parts))


def _recipe(spec: QuestionSpec) -> str:
    """A digest of the keys that draw a group. Marks, tags and its place are not among them."""
    drawing = [_drawing_keys(ask, spec) for ask in spec.asks]
    return sha256(json.dumps([spec.figure, drawing], sort_keys=True).encode()).hexdigest()[:16]


def _drawing_keys(ask: Ask, spec: QuestionSpec) -> Table:
    settings = {**spec.subject.conventions, **ask.kind.settings}
    keys = {
        key: ask.settings[key]
        for key, setting in settings.items()
        if setting.draws and ask.settings[key] != setting.default
    }
    if ask.kind.varies_by_level:
        keys["level"] = ask.level
    if ask.type.has_options and not is_generated(ask.kind.name):
        keys["shuffle_options"] = ask.settings["shuffle_options"]
    return keys | {"kind": ask.kind.name, "type": ask.type}


def _unequal_choices(plan: Plan) -> Iterator[Problem]:
    """A problem for each choice between unequal marks.

    A student must not gain or lose by choosing.
    """

    def marks(slot: int) -> Value:
        return plan.slots[slot - 1].scheme.marks

    for choice in choices_in(choice_tree(plan.outline)):
        worth = [most(member, marks) for member in choice.members]
        if len(set(worth)) > 1:
            firsts = [plan.slots[slots_in(member)[0] - 1] for member in choice.members]
            listed = ", ".join(
                f"question {printed_label(slot.label)} has {exact_text(total)}"
                for total, slot in zip(worth, firsts, strict=True)
            )
            message = (
                f"students choose between questions of unequal marks ({listed}). "
                "Give every alternative the same marks."
            )
            yield _problem((firsts[0].entry,), "marks", message)._replace(stops_drawing=False)
