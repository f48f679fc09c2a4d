"""Every paper that the exam has ever printed, found by its code or its student."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from qgen.errors import InputError
from qgen.exam.counting import AnyOf, choices_in, slots_in
from qgen.exam.editions import with_corrections
from qgen.exam.identity import heading, roll_key
from qgen.exam.model import Exam, Paper
from qgen.exam.structure import Slot
from qgen.questions.banks import BankQuestion
from qgen.questions.question import Question

_NEIGHBOURS = 2  # on each side, in hand-out order
_MOST_COMPARED = 26


@lru_cache(maxsize=4096)
def code_in(text: str) -> str:
    """The code in a cell: B from "b", "Set B" or "SET-B". A scanner's doubt stays unreadable."""
    words = re.sub(r"^(?:(?:set|paper|version|code|series) ?)+(?=.)", "", heading(text))
    return text if "?" in text or "|" in text else words.replace(" ", "").upper()


@lru_cache(maxsize=256)
def _shared(labels: tuple[str, ...]) -> tuple[str, ...]:
    """One tuple for all the papers that have these labels, so that comparing them is quick."""
    return labels


class PrintedPaper:
    """One paper as it was printed. A *place* is a question's position on it, from 0."""

    def __init__(self, exam: Exam, paper: Paper) -> None:
        self.exam = exam  # the latest edition that prints it in this way
        self.paper = paper
        self.code, self.seat, self.questions = paper.code, paper.seat, paper.questions
        self.labels = _shared(tuple([question.label for question in paper.questions]))

    @property
    def is_makeup(self) -> bool:
        return self.seat.is_makeup

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple([self.exam.slots[question.slot - 1] for question in self.questions])

    @cached_property
    def places(self) -> dict[int, int]:
        """The place of each slot, by its lasting id."""
        return {slot.id: place for place, slot in enumerate(self.slots)}

    def drawn_in(self, slot_id: int) -> int | None:
        """The edition in which its question in that slot was drawn; None if it has none."""
        place = self.places.get(slot_id)
        return None if place is None else self.questions[place].edition

    @cached_property
    def typed_beside(self) -> tuple[int, ...]:
        """The places that staff type in afterwards: written marks, and what has no bubbles."""
        return tuple(
            place
            for place, question in enumerate(self.questions)
            if question.type.is_written or (self.exam.sheet and not question.type.bubbles)
        )

    @cached_property
    def objective(self) -> tuple[int, ...]:
        """The other places, whose answers arrive together."""
        return tuple(place for place in range(len(self.labels)) if place not in self.typed_beside)

    @cached_property
    def choices(self) -> AnyOf:
        return self.exam.choices

    @cached_property
    def optional(self) -> frozenset[int]:
        """The places that belong to a choice."""
        slots = {slot for choice in choices_in(self.choices) for slot in slots_in(choice)}
        return frozenset(place for place, one in enumerate(self.questions) if one.slot in slots)

    def is_printed_like(self, other: "PrintedPaper") -> bool:
        return self.labels == other.labels and all(
            self.places[slot] == other.places.get(slot)
            and self.drawn_in(slot) == other.drawn_in(slot)
            for slot in self.places
        )


Banks = Mapping[int, Mapping[str, BankQuestion]]  # by edition and by name


class Papers:
    """The papers of an exam and of its earlier editions, retired ones included."""

    def __init__(self, *recorded: Exam, banks: Banks | None = None) -> None:
        """`recorded` are the editions as they were saved, the latest last."""
        self.exam = exam = recorded[-1]
        self.banks, self.editions = banks or {}, with_corrections(recorded)
        self._by_edition = {number: _by_code(one) for number, one in self.editions.items()}
        self._recorded = {one.edition: _by_code(one) for one in recorded}
        self._marked_like_the_next = {
            earlier.edition
            for earlier, later in pairwise(self.editions.values())
            if _is_marked_alike(earlier, later)
        }
        self._printed: dict[tuple[str, int], PrintedPaper | None] = {}
        self._printings: dict[str, list[PrintedPaper]] = {}
        self._order = {paper.code: at for at, paper in enumerate(exam.papers)}
        self.by_code = self._by_edition[exam.edition]
        self.by_roll = _by_roll(exam.papers)
        self.retired_by_roll = _by_roll(sorted(exam.retired, key=lambda paper: paper.seat.draw))
        self.unnamed = [paper for paper in exam.papers if not paper.seat.student]
        self.has_makeups = any(paper.seat.is_makeup for paper in self.by_code.values())

    @cached_property
    def in_banks(self) -> Mapping[tuple[int, str], list[BankQuestion]]:
        """The banks' questions, by their edition and their text."""
        by_text: dict[tuple[int, str], list[BankQuestion]] = {}
        for edition, questions in self.banks.items():
            for question in questions.values():
                by_text.setdefault((edition, question.settings["text"]), []).append(question)
        return by_text

    def named(self, text: str) -> Paper | None:
        """The paper whose code this is, however it is spelled."""
        return self.by_code.get(code_in(text))

    def check_edition(self, edition: int) -> None:
        """Refuse an edition that the exam has never had."""
        if edition not in self.editions:
            raise InputError(f"There is no edition {edition}. The latest is {self.exam.edition}.")

    def own(self, roll: str) -> Paper | None:
        """The paper that this student was last given, if the exam itself says."""
        key = roll_key(roll) if self.by_roll else ""
        if key in self.by_roll:
            return self.by_roll[key]
        if self.exam.from_roster:
            return self.retired_by_roll.get(key)
        return self.unnamed[0] if len(self.unnamed) == 1 else None

    def before_makeup(self, roll: str) -> list[Paper]:
        """The papers that a student with a make-up may have sat instead."""
        earlier = [paper for paper in self.exam.retired if is_paper_of(paper, roll)]
        return [*earlier, *self.unnamed[:_MOST_COMPARED]]

    def retired_for(self, roll: str) -> list[Paper]:
        """The retired papers that this student may have sat: their own, and any set."""
        own = self.retired_by_roll.get(roll_key(roll))
        return [own, *self._retired_sets] if own else self._retired_sets

    @cached_property
    def _retired_sets(self) -> list[Paper]:
        return [paper for paper in self.exam.retired if paper.seat.is_set]

    def printed(self, code: str, edition: int) -> PrintedPaper | None:
        """The paper as that edition printed it. Editions that print it alike give one object."""
        if (code, edition) not in self._printed:
            self._printed[code, edition] = self._print(code, edition)
        return self._printed[code, edition]

    def _print(self, code: str, edition: int) -> PrintedPaper | None:
        paper = self._by_edition.get(edition, {}).get(code)
        if paper is None:
            return None
        printed = PrintedPaper(self.editions[edition], paper)
        later = self.printed(code, edition + 1)
        if later and edition in self._marked_like_the_next and later.is_printed_like(printed):
            return later
        return printed

    def as_recorded(self, code: str, edition: int, slot_id: int) -> Question | None:
        """A paper's question in that edition's own words, without any later correction."""
        paper, slots = self._recorded[edition].get(code), self.editions[edition].slots
        questions = paper.questions if paper else ()
        return next((one for one in questions if slots[one.slot - 1].id == slot_id), None)

    def latest(self, code: str) -> PrintedPaper:
        return self.printings(code)[0]

    def printings(self, code: str) -> list[PrintedPaper]:
        """Each different way in which the paper was printed, the latest first."""
        if code not in self._printings:
            found = (self.printed(code, number) for number in sorted(self.editions, reverse=True))
            self._printings[code] = list(dict.fromkeys(filter(None, found)))
        return self._printings[code]

    def others(self, code: str | None) -> Sequence[Paper]:
        """The papers that might be mixed up with this one."""
        near: Sequence[Paper] = ()
        if code in self._order and self.exam.from_roster:
            at = self._order[code]
            near = self.exam.papers[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]
        rivals = (*near, *self.unnamed[:_MOST_COMPARED], *self.exam.retired[:_MOST_COMPARED])
        return [paper for paper in {one.code: one for one in rivals}.values() if paper.code != code]

    def is_retired(self, code: str) -> bool:
        return code not in self._order


def is_paper_of(paper: Paper, roll: str) -> bool:
    student = paper.seat.student
    return student is not None and roll_key(student.roll) == roll_key(roll)


def _is_marked_alike(earlier: Exam, later: Exam) -> bool:
    """If two editions are not, then no paper is the same in both, whatever its questions."""
    schemes = [{slot.id: slot.scheme for slot in exam.slots} for exam in (earlier, later)]
    return schemes[0] == schemes[1] and earlier.counting == later.counting


def _by_code(exam: Exam) -> dict[str, Paper]:
    return {paper.code: paper for paper in exam.all_papers}


def _by_roll(papers: Iterable[Paper]) -> dict[str, Paper]:
    return {roll_key(paper.seat.student.roll): paper for paper in papers if paper.seat.student}
