"""Puts one paper together: the questions that it keeps from an earlier build, and new ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from random import Random
from types import SimpleNamespace

from qgen.errors import InputError, SpecError, problems_in
from qgen.exam.inheritance import Inheritance
from qgen.exam.makeups import is_for_practice
from qgen.exam.model import Exam, Paper, Seat
from qgen.exam.outline import Item, labels_of, printed_label, questions_of, with_alternatives
from qgen.exam.structure import Group, enclosing_entry, groups_of
from qgen.questions.kind import Turn
from qgen.questions.question import Question
from qgen.questions.revision import (
    has_same_answer,
    identities,
    is_rewritten,
    is_same_draw,
    own_texts,
    revised,
    uses,
)
from qgen.questions.subject import QuestionSpec
from qgen.questions.versions import Version, VersionGenerator
from qgen.questions.words import put_in_words
from qgen.wording.templates import Wording

Block = list[Item]  # questions that move together when shuffled
NewGenerator = Callable[[QuestionSpec, str], VersionGenerator]  # given its seed
_MAKEUP_TRIES = 20  # to find a version that is not set aside for practice


class PaperMaker:
    """Makes the papers of one exam, a seat at a time."""

    def __init__(
        self,
        exam: Exam,
        assets: Path,
        wording: Wording,
        inheritance: Inheritance,
        new_generator: NewGenerator = VersionGenerator,
    ) -> None:
        """A preview gives a `new_generator` that remembers them from one edit to the next."""
        self.new_generator = new_generator
        self.exam, self.wording, self.inheritance = exam, wording, inheritance
        self.groups = groups_of(exam.spec, assets)
        self.generators: dict[int, VersionGenerator] = {}
        self.notices: list[str] = []
        self.stocks = {group.name: _stock(group, assets) for group in self.groups}

    def paper(
        self, seat: Seat, earlier: Paper | None = None, seen: Sequence[frozenset[str]] = ()
    ) -> Paper:
        """The seat's paper. It keeps all that it can of the one that the seat had `earlier`.

        A make-up's new questions avoid the first of the `seen` sets that leaves any version.
        """
        before = {question.slot: question for question in earlier.questions} if earlier else {}
        by_slot: dict[int, Question] = {}
        new_groups = []
        for group in self.groups:
            with _blaming(group):
                kept = self._kept(group, seat.draw, before)
            if kept:
                by_slot |= _by_slot(group, kept)
            else:
                new_groups.append(group)
        used: set[str] = set()
        if new_groups:
            used = used.union(*map(uses, by_slot.values()))
        # A small bank draws before a large one, which might take the only question that it has.
        for group in sorted(new_groups, key=lambda group: len(self.stocks[group.name])):
            with _blaming(group):
                version = self._unseen(group, seat.draw, used, seen)
                version = version or self._version(group, seat.draw, used)
                drawn = _by_slot(group, put_in_words(version, self.wording))
            used |= version.uses
            for slot, question in drawn.items():
                by_slot[slot] = question._replace(edition=self._edition(slot, question, before))
        order = self._order(seat, list(before))
        questions = placed(self.exam, order, by_slot, self.wording)
        return Paper(seat, tuple(self._new_if_typed_over(one, before) for one in questions))

    def _kept(
        self, group: Group, draw: int, before: Mapping[int, Question]
    ) -> list[Question] | None:
        """The group's questions from the earlier paper, corrected; None if it must be drawn."""
        kept = self.inheritance.kept.get(group.slots[0].group)
        if not (kept and before):
            return None
        questions = [before[slot] for slot in kept.slots]
        avoided = self.inheritance.newly_avoided
        is_avoided = avoided and any(identities(one) & avoided for one in questions)
        if is_avoided and self._generator(group).version(draw, self.exam.avoided):
            return None
        return revised(questions, group.spec, self.wording) if kept.is_revised else questions

    def _edition(self, slot: int, question: Question, before: Mapping[int, Question]) -> int:
        """The edition in which a question that was just drawn first stands on its paper."""
        if not before:
            return self.exam.edition
        replaced = before.get(self.inheritance.slots.get(slot, 0))
        is_marked_alike = replaced and replaced.scheme == self.exam.slots[slot - 1].scheme
        if replaced and is_marked_alike and is_same_draw(question, replaced):
            return replaced.edition
        return self.exam.edition + 1

    def _new_if_typed_over(self, question: Question, before: Mapping[int, Question]) -> Question:
        """A question that is rewritten is a new one, unless it keeps its key and its place."""
        was = before.get(self.inheritance.slots.get(question.slot, 0))
        if was is None or was.edition != question.edition:
            return question
        if question.slot not in self.inheritance.moved and has_same_answer(question, was):
            return question
        label = printed_label(self.exam.slots[question.slot - 1].label)
        if is_rewritten(question, was):
            self.notices.append(_rewriting_notice(label, question))
            return question._replace(edition=self.exam.edition + 1)
        if question.key != was.key and own_texts(question) != own_texts(was):
            self.notices.append(
                f"Question {label} has a new key and a few new words. That counts as a correction, "
                "so papers that were already sat are marked by the new key. If it is meant as "
                "another question, undo the edit and build. Then repeat it, and raise its redraw."
            )
        return question

    def _generator(self, group: Group) -> VersionGenerator:
        number = group.slots[0].group
        if number not in self.generators:
            kept = self.inheritance.kept.get(number)
            spec = group.spec._replace(like=kept.like) if kept else group.spec
            spec = spec._replace(turn=self._turn(group))
            self.generators[number] = self.new_generator(spec, f"{self.exam.seed}/{group.name}")
        return self.generators[number]

    def _turn(self, group: Group) -> Turn:
        """The group's place among those that are dealt from one deck.

        Groups with one stock are dealt from one deck, so that its questions are used evenly.
        """
        sharing = [
            other.name
            for other in self.groups
            if (self.stocks[other.name], other.redraws) == (self.stocks[group.name], group.redraws)
        ]
        seed = f"{self.exam.seed}/{sharing[0]}"
        return Turn(seed, sharing.index(group.name), len(sharing), self.exam.avoided)

    def _unseen(
        self, group: Group, draw: int, used: set[str], seen: Sequence[frozenset[str]]
    ) -> Version | None:
        """A make-up's version that avoids the first of the `seen` sets that leaves any."""
        ask = group.spec.asks[0]
        if ask.kind.is_fixed(ask.settings):
            return None
        for shown in seen:
            if version := self._unpractised(group, draw, shown | self.exam.avoided | used):
                return version
        return None

    def _unpractised(self, group: Group, draw: int, taken: frozenset[str]) -> Version | None:
        """A version that no feedback prints as practice; or else, with a notice, any."""
        generator = self._generator(group)
        first = version = generator.version(draw, taken)
        if first is None or generator.maker.is_own or self.stocks[group.name]:
            return first  # practice never uses the teacher's own figures, or banks
        for _ in range(_MAKEUP_TRIES):
            if version is None:
                break
            if not is_for_practice(self.exam.id, version):
                return version
            taken |= version.uses
            version = generator.version(draw, taken)
        self.notices += [
            f"Question {printed_label(slot.label)} has so few versions that the make-up's may "
            "have been given as practice in somebody's feedback."
            for slot in group.slots
        ]
        return first

    def _version(self, group: Group, draw: int, used: set[str]) -> Version:
        """The usual version, unless it clashes: so an edit elsewhere seldom changes it."""
        generator, avoided = self._generator(group), self.exam.avoided
        version = generator.version(draw)
        if version and version.uses.isdisjoint(used) and version.uses.isdisjoint(avoided):
            return version
        if fresh := generator.version(draw, avoided | used):
            return fresh
        if avoided and (fresh := generator.version(draw, frozenset(used))):
            self.notices += [
                f"Question {printed_label(slot.label)} has run out of new versions, so it "
                "repeats some from the exams to avoid."
                for slot in group.slots
            ]
            return fresh
        ask = group.spec.asks[0]
        if version and ask.kind.is_fixed(ask.settings):
            if not ask.type.is_written:
                label = printed_label(group.slots[0].label)
                self.notices.append(f"Question {label} has the same wording as another question.")
            return version
        more = (
            "more questions or values"
            if ask.kind.deals_versions
            else "another figure or more topics"
        )
        raise InputError(
            "it would repeat or give away an earlier question on the paper. "
            f"Lower its count, or give it {more}."
        )

    def _order(self, seat: Seat, earlier_order: Sequence[int]) -> list[Item]:
        """The questions as this paper prints them. Shuffling stays within a section."""
        if not self.exam.spec.shuffle_questions:
            return questions_of(self.exam.outline)
        rng = Random(f"{self.exam.seed}/order/{seat.draw}")
        order = []
        for section in self.exam.outline:
            for is_fixed, run in groupby(self._blocks(section.items), key=self._is_fixed):
                blocks = list(run)
                if not is_fixed:
                    shuffled = rng.sample(blocks, len(blocks))
                    blocks = self._as_before(blocks, earlier_order) or shuffled
                order += [item for block in blocks for item in block]
        return order

    def _blocks(self, items: Sequence[Item]) -> list[Block]:
        """The items in the blocks that shuffling moves.

        Alternatives move as one, and so do the questions under one figure.
        """
        runs = groupby(with_alternatives(items), key=self._first_group)
        return [[item for run in same for item in run] for _, same in runs]

    def _first_group(self, items: Sequence[Item]) -> int:
        return self.exam.slots[items[0].slots()[0] - 1].group

    def _is_fixed(self, block: Block) -> bool:
        """Whether shuffling leaves a block where it is.

        A written question keeps its number, so that its marks can be entered in one column.
        """
        slots = [self.exam.slots[slot - 1] for item in block for slot in item.slots()]
        return any(slot.type.is_written for slot in slots)

    def _as_before(self, blocks: list[Block], earlier_order: Sequence[int]) -> list[Block] | None:
        """The blocks in the earlier paper's order, if it had them all."""
        places = {}
        for block in blocks:
            earlier_slot = self.inheritance.slots.get(block[0].slots()[0])
            if not self.inheritance.keeps_order or earlier_slot not in earlier_order:
                return None
            places[block[0]] = earlier_order.index(earlier_slot)
        return sorted(blocks, key=lambda block: places[block[0]])


def placed(
    exam: Exam, order: Sequence[Item], by_slot: Mapping[int, Question], wording: Wording
) -> tuple[Question, ...]:
    """The questions in printed order, each with its slot, label, marks and what it shares."""
    shared = {
        slot: markup for item in order for slot, markup in _shared(exam, item, by_slot, wording)
    }
    questions = []
    for slot, label in labels_of(order).items():
        question = by_slot[slot]._replace(
            slot=slot, scheme=exam.slots[slot - 1].scheme, label=label, shared=shared[slot]
        )
        if not exam.spec.is_compact:  # the record need not hold what is never printed
            question = question._replace(compact_stem="", compact_text="")
        questions.append(question)
    return tuple(questions)


def _shared(
    exam: Exam, item: Item, by_slot: Mapping[int, Question], wording: Wording
) -> Iterator[tuple[int, str]]:
    """For each slot of an item, what it needs from the items around it in order to stand alone."""
    if not item.parts:
        yield item.slot, ""
        return
    opening = ""
    if item.text or item.image:
        opening = str(wording.say("paper", "shared", SimpleNamespace(**item._asdict())))
    users = [slot for slot in item.slots() if exam.slots[slot - 1].group == item.figure_group]
    for part in item.parts:
        for slot, markup in _shared(exam, part, by_slot, wording):
            # A part with a figure of its own has no use for the shared one.
            needs_figure = users and slot not in users and not by_slot[slot].stem
            figure = by_slot[users[0]].stem if needs_figure else ""
            yield slot, opening + figure + markup


def _rewriting_notice(label: str, question: Question) -> str:
    notice = f"Question {label} has new numbers or much new wording, so it is a new question."
    if question.type.is_written:
        return notice
    return (
        f"{notice} Papers that were already sat keep the old key. If it is only a correction, and "
        "no other question is new or has moved, grade them as the new edition."
    )


def _stock(group: Group, assets: Path) -> frozenset[str]:
    """The names of the questions that a group is dealt from, as a bank's are."""
    ask = group.spec.asks[0]
    return frozenset(ask.kind.stock(ask.settings, ask.type, assets))


def _by_slot(group: Group, questions: Sequence[Question]) -> dict[int, Question]:
    return {slot.number: one for slot, one in zip(group.slots, questions, strict=True)}


@contextmanager
def _blaming(group: Group) -> Iterator[None]:
    """Name the group's entry in any error."""
    try:
        yield
    except InputError as error:
        where, path = f"Question {group.slots[0].entry}", enclosing_entry(group.entries)
        problems = [one.within(where)._replace(entry=path) for one in problems_in(error)]
        raise SpecError(f"{where}: {error}", problems) from None
