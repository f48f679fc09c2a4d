"""Which amendments reach each question of each paper, and the keys that result."""

import json
from collections.abc import Callable, Container, Hashable, Sequence
from hashlib import sha256
from typing import NamedTuple

from qgen.answers import LETTERS, MTA, ChoiceKey, Key
from qgen.errors import InputError
from qgen.exact import Value, parse_number, rounded
from qgen.exam.counting import AnyOf, choices_in, most, slots_in
from qgen.exam.identity import roll_key
from qgen.exam.model import Exam
from qgen.grading.amendments import ACCEPT, AMENDMENTS, DROP, MARKS_TO_ALL, SET_MARK, Amendment
from qgen.grading.papers import Papers, PrintedPaper
from qgen.questions.own_options import later_letters
from qgen.questions.question import Question
from qgen.questions.registry import kind_named
from qgen.questions.revision import is_corrected_form


class Placed(NamedTuple):
    """An amendment, with the question that it was made for."""

    amendment: Amendment
    number: int  # in amendments.toml, from 1
    paper: PrintedPaper
    place: int
    owner: str = ""  # the key of the roll that its student has today, for a mark that was set

    @property
    def action(self) -> str:
        return self.amendment.action

    @property
    def question(self) -> Question:
        return self.paper.questions[self.place]

    @property
    def slot_id(self) -> int:
        return self.paper.slots[self.place].id

    @property
    def edition(self) -> int:
        return self.amendment.edition or 1

    @property
    def mark(self) -> Value:
        return parse_number(self.amendment.value)

    @property
    def is_outdated(self) -> bool:
        """Whether it sets a mark out of another maximum than the question now has."""
        return self.amendment.out_of not in ("", rounded(self.question.scheme.marks))

    def is_reworded_on(self, paper: PrintedPaper, place: int) -> bool:
        """Whether it accepts an answer, and a later make-up asks its question in other words.

        A teacher who accepts a second answer often rewords the question, to rule that answer out.
        """
        is_later_makeup = paper.is_makeup and paper.seat.makeup != self.paper.seat.makeup
        if not (is_later_makeup and self.amendment.wording):
            return False
        question = paper.questions[place]
        is_reworded = self.amendment.wording != own_wording(question)
        return is_reworded and is_corrected_form(question, self.question)


class AmendedPaper(NamedTuple):
    """How one paper is marked, for whoever sat it. Everything is by place."""

    keys: tuple[Key | None, ...]  # None where the key is as it was built
    amendments: tuple[tuple[Placed, ...], ...]  # oldest first
    dropped: frozenset[int]
    to_all: frozenset[int]  # with marks to all
    maximum: Value
    skipped: tuple[tuple[Placed, int], ...]  # accepted answers whose question is reworded here


class Amended:
    """Every amendment, checked against the exam. `current_roll` follows a rename."""

    def __init__(
        self,
        papers: Papers,
        amendments: Sequence[Amendment],
        current_roll: Callable[[str], str] = str,
    ) -> None:
        self.papers = papers
        self.placed: list[Placed] = []
        self.set_marks: dict[str, list[Placed]] = {}  # by the roll's key
        self._papers: dict[PrintedPaper, AmendedPaper] = {}
        for number, amendment in enumerate(amendments, start=1):
            try:
                placed = Placed(amendment, number, *find_question(papers, amendment))
                if placed.is_outdated:
                    parse_number(amendment.value)  # it holds its student, even if out of range
                else:
                    check_amendment(amendment, placed.question)
            except InputError as error:
                raise InputError(
                    f'{AMENDMENTS}, amendment {number} ("{amendment.reason}"): {error} '
                    'Delete that block, and use "qgen amend" again if it still applies.'
                ) from None
            if amendment.action == SET_MARK:
                placed = placed._replace(owner=roll_key(_owner(placed, current_roll)))
                self.set_marks.setdefault(placed.owner, []).append(placed)
            self.placed.append(placed)
        self._for_everyone = [one for one in self.placed if one.action != SET_MARK]

    def on(self, paper: PrintedPaper) -> AmendedPaper:
        if paper not in self._papers:
            self._papers[paper] = self._amend(paper)
        return self._papers[paper]

    def key(self, paper: PrintedPaper, place: int) -> Key:
        """The key as it is marked, tolerance included: the one to show."""
        return paper.questions[place].marked_key(self.on(paper).keys[place])

    def _amend(self, paper: PrintedPaper) -> AmendedPaper:
        reaching: list[tuple[Placed, ...]] = [()] * len(paper.questions)
        skipped = []
        for placed in self._for_everyone:
            reworded = [at for at in _candidates(placed, paper) if placed.is_reworded_on(paper, at)]
            skipped += [(placed, place) for place in reworded]
            for place in self.reach(placed, paper):
                if place not in reworded:
                    reaching[place] += (placed,)

        def places_with(action: str) -> frozenset[int]:
            return frozenset(
                place
                for place, amendments in enumerate(reaching)
                if amendments and any(one.action == action for one in amendments)
            )

        for place in self._lapsed_drops(paper, reaching):
            reaching[place] = tuple(one for one in reaching[place] if one.action != DROP)
        dropped = places_with(DROP)
        dropped_slots = {paper.questions[place].slot for place in dropped}
        if dropped:
            refuse_unequal_choice(paper.exam, dropped_slots, is_recorded=True)
        return AmendedPaper(
            keys=tuple(self._key(paper, place, some) for place, some in enumerate(reaching)),
            amendments=tuple(reaching),
            dropped=dropped,
            to_all=places_with(MARKS_TO_ALL) - dropped,
            maximum=most(paper.choices, _worth(paper.exam, dropped_slots)),
            skipped=tuple(skipped),
        )

    def _key(self, paper: PrintedPaper, place: int, amendments: Sequence[Placed]) -> Key | None:
        key = None
        for placed in amendments:
            if placed.action == MARKS_TO_ALL:
                return MTA
            if placed.action == ACCEPT:
                key = self.widened(key, placed, paper, place)
        return key

    def widened(self, key: Key | None, placed: Placed, paper: PrintedPaper, place: int) -> Key:
        """An amended key, or else the question's own, with the accepted answer too."""
        question = paper.questions[place]
        key = key or question.type.parse_key(question.key)
        return with_accepted(key, placed.amendment, *self._in_one_wording(placed, paper, place))

    def _lapsed_drops(self, paper: PrintedPaper, reaching: Sequence[Sequence[Placed]]) -> list[int]:
        """The places of a dropped choice of which another edition has replaced only a part.

        The new question counts as usual, so its alternatives must count too.
        """
        from_elsewhere: dict[int, int] = {}  # places, by slot
        dropped = set()
        for place, amendments in enumerate(reaching):
            if drops := [one for one in amendments if one.action == DROP]:
                slot = paper.questions[place].slot
                dropped.add(slot)
                if all(self.papers.printed(paper.code, one.edition) is not paper for one in drops):
                    from_elsewhere[slot] = place
        if not from_elsewhere:
            return []
        lapsed: set[int] = set()
        for choice in reversed(list(choices_in(paper.choices))):
            if _is_unequal(choice, paper.exam, dropped - lapsed):
                lapsed.update(from_elsewhere.keys() & slots_in(choice))
        return [from_elsewhere[slot] for slot in lapsed]

    def reach(self, placed: Placed, paper: PrintedPaper) -> list[int]:
        """The places on a paper that an amendment covers."""
        is_narrow = placed.amendment.only_this_version
        is_for_a_banks_question = placed.action != ACCEPT and source_of(placed.question)
        if is_narrow and not is_for_a_banks_question:
            is_covered = self._is_same_version
        else:
            is_covered = self.is_same_draw
        return [place for place in _candidates(placed, paper) if is_covered(placed, paper, place)]

    def _is_same_version(self, placed: Placed, paper: PrintedPaper, place: int) -> bool:
        named, own = self._in_one_wording(placed, paper, place)
        return content_of(named) == content_of(own)

    def _in_one_wording(
        self, placed: Placed, paper: PrintedPaper, place: int
    ) -> tuple[Question, Question]:
        """An amendment's question and a paper's, as one build worded both, so that they compare.

        A later correction reaches only those papers of an edition that still have the question.
        """
        question = paper.questions[place]
        named = self.papers.as_recorded(placed.paper.code, placed.edition, placed.slot_id)
        own = self.papers.as_recorded(paper.code, placed.edition, paper.slots[place].id)
        if named and own and own.edition == question.edition:
            return named, own
        return placed.question, question

    def is_same_draw(self, placed: Placed, paper: PrintedPaper, place: int) -> bool:
        """Whether the paper had this question in the edition that the amendment was made for."""
        then = self.papers.printed(paper.code, placed.edition)
        if then:
            return then.drawn_in(paper.slots[place].id) == paper.questions[place].edition
        # The paper was added later. It counts unless the question was redrawn meanwhile.
        named = self.papers.printed(placed.paper.code, paper.exam.edition)
        return named is not None and named.drawn_in(placed.slot_id) == placed.question.edition


def _candidates(placed: Placed, paper: PrintedPaper) -> list[int]:
    """The places at which a paper may have an amendment's question."""
    if placed.amendment.only_this_version and (source := source_of(placed.question)):
        # A bank deals its questions to different places on different papers.
        return [at for at, one in enumerate(paper.questions) if source_of(one) == source]
    return [paper.places[placed.slot_id]] if placed.slot_id in paper.places else []


def source_of(question: Question) -> str:
    """The lasting name of a bank's question; empty for any other."""
    return str(question.params.get("source", ""))


def content_of(question: Question) -> Hashable:
    """What identifies a question, whatever the order of its options."""
    options = frozenset(question.options)
    return question.kind, question.type, question.shared, question.stem, question.text, options


def own_wording(question: Question) -> str:
    """A digest of what the teacher wrote of a question; empty if it is generated."""
    texts = kind_named(question.kind).own_texts(question.params)
    return _digest([question.shared, *texts]) if texts else ""


def find_question(papers: Papers, amendment: Amendment) -> tuple[PrintedPaper, int]:
    """The paper and the place that an amendment names."""
    paper = papers.printed(amendment.paper, amendment.edition or 1)
    if paper and amendment.question_id in paper.places:
        return paper, paper.places[amendment.question_id]
    if paper and not amendment.question_id:
        alike = [
            place
            for place, question in enumerate(paper.questions)
            if _wording_digest(question) == amendment.version
        ]
        meant = [one for one in alike if paper.questions[one].slot == amendment.commented_slot]
        if alike:
            return paper, (meant or alike)[0]
    raise InputError("its question has changed, since the exam was built again.")


def _wording_digest(question: Question) -> str:
    """How release 1.0.0 named a question."""
    content = (question.kind, question.type, question.stem, question.text, sorted(question.options))
    return _digest(content)


def _digest(content: Sequence[object]) -> str:
    return sha256(json.dumps(content).encode()).hexdigest()[:12]


def _owner(placed: Placed, current_roll: Callable[[str], str]) -> str:
    """The roll that the student of a set mark has today.

    A named paper knows whose it is now, even if two students have swapped rolls.
    """
    seat, roll = placed.paper.seat, placed.amendment.roll
    if seat.student and roll_key(roll) in map(roll_key, seat.former_rolls):
        return seat.student.roll
    return current_roll(roll)


def with_accepted(key: Key, amendment: Amendment, named: Question, question: Question) -> Key:
    """A question's key with the answer that was accepted for the `named` one, without repeats."""
    if amendment.order:
        letters = dict(zip(amendment.order, _letter_order(question), strict=True))
    else:
        letters = later_letters(named.options, question.options)
    widened = question.type.widened(key, question.type.parse_key(amendment.value), letters)
    return question.type.parse_key(" OR ".join(dict.fromkeys(str(widened).split(" OR "))))


def accepted_answer(placed: Placed) -> str:
    """What it accepts, in the letters that its own paper has today."""
    question = placed.question
    if not question.type.has_options:
        return placed.amendment.value
    return str(with_accepted(ChoiceKey(()), placed.amendment, question, question))


def _letter_order(question: Question) -> str:
    """The options' letters, sorted by their texts."""
    return "".join(letter for _, letter in sorted(zip(question.options, LETTERS, strict=False)))


def _worth(exam: Exam, dropped: Container[int]) -> Callable[[int], Value]:
    return lambda slot: 0 if slot in dropped else exam.slots[slot - 1].scheme.marks


def _is_unequal(choice: AnyOf, exam: Exam, dropped: Container[int]) -> bool:
    return len({most(member, _worth(exam, dropped)) for member in choice.members}) > 1


def refuse_unequal_choice(
    exam: Exam, dropped: Container[int], *, is_recorded: bool = False
) -> None:
    """Refuse a drop that leaves alternatives with unequal marks.

    Those who chose an alternative that is dropped alone could never earn as much as the rest.
    """
    for choice in reversed(list(choices_in(exam.choices))):
        if _is_unequal(choice, exam, dropped):
            labels = {slot: exam.slots[slot - 1].label for slot in slots_in(choice)}
            gone = [f"Q{label}" for slot, label in labels.items() if slot in dropped]
            first = f"Delete its block in {AMENDMENTS}, and then drop" if is_recorded else "Drop"
            raise InputError(
                f"{', '.join(gone)} cannot be dropped alone, since students could "
                f"choose another question instead. {first} the same marks from each alternative "
                f"(-q {','.join(labels.values())} drops them all), or use --marks-to-all."
            )


def check_amendment(amendment: Amendment, named: Question) -> None:
    """Refuse a mark or an answer that this question cannot have."""
    if amendment.action == SET_MARK:
        marks, least = named.scheme.marks, -named.scheme.marks_lost
        if not least <= parse_number(amendment.value) <= marks:
            raise InputError(
                f"A mark for this question is from {rounded(least)} to {rounded(marks)}."
            )
    elif amendment.action == ACCEPT:
        if named.type.is_written:
            raise InputError("A written question has no key. Use --set-mark for a student.")
        key, letters = named.type.parse_key(amendment.value), LETTERS[: len(named.options)]
        if key is MTA or not amendment.only_this_version:
            raise InputError("An answer is accepted for one version. Otherwise use --marks-to-all.")
        if amendment.order and sorted(amendment.order) != list(letters):
            raise InputError('Its "order" has been changed.')
        if isinstance(key, ChoiceKey) and not frozenset().union(*key.sets) <= set(letters):
            raise InputError(f"This question's options are A to {letters[-1]}.")
