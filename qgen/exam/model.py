"""A built exam."""

from collections.abc import Mapping
from typing import NamedTuple

from qgen.exact import Value
from qgen.exam import identity
from qgen.exam.codes import is_set_code
from qgen.exam.counting import AnyOf, Member, choices_in, most, slots_in
from qgen.exam.outline import Outline, choice_tree, label_order
from qgen.exam.spec.model import ExamSpec
from qgen.exam.structure import Slot
from qgen.questions.question import Question
from qgen.settings import Table


class Student(NamedTuple):
    roll: str
    name: str = ""
    details: Mapping[str, str] = {}  # the roster's other columns

    def detail(self, pattern: str) -> str:
        """The value under the first heading that matches."""
        at = identity.column(list(self.details), pattern)
        return "" if at is None else list(self.details.values())[at]

    @property
    def section(self) -> str:
        return self.detail(identity.SECTION)

    @property
    def email(self) -> str:
        """Their own address, which may be their roll or stand under "Username"; or nothing."""
        return identity.own_email(self.roll, self.details)

    @property
    def roll_and_name(self) -> str:
        """How a message or a bookmark names them."""
        return f"{self.roll} {self.name}".strip()


class Seat(NamedTuple):
    """Who gets a paper. Its questions depend on `draw`, which never changes once given."""

    draw: int
    code: str
    student: Student | None = None
    late: bool = False
    former_rolls: tuple[str, ...] = ()  # that were corrected, and that earlier files still use
    makeup: str | None = None  # for a make-up paper, the date that it prints

    @property
    def is_set(self) -> bool:
        """Whether many students get this paper."""
        return not self.student and is_set_code(self.code)

    @property
    def is_makeup(self) -> bool:
        return self.makeup is not None


class Paper(NamedTuple):
    seat: Seat
    questions: tuple[Question, ...]  # in printed order
    sheet_mark: str = ""  # in its answer sheet's QR codes, so that an outdated sheet is known

    @property
    def code(self) -> str:
        return self.seat.code


class Exam(NamedTuple):
    id: str
    seed: str
    spec: ExamSpec
    slots: tuple[Slot, ...]
    outline: Outline
    papers: tuple[Paper, ...] = ()  # each student's current paper, and the unnamed ones
    from_roster: bool = False
    solutions: bool = True
    per_student: bool = False
    avoided: frozenset[str] = frozenset()
    sheet: Table | None = None  # the answer sheets' geometry
    edition: int = 1
    # Papers that were built and are no longer anybody's: their student has left the roster or
    # has a make-up, or there are fewer sets. They can still be graded, and given back.
    retired: tuple[Paper, ...] = ()
    corrected: Mapping[str, str] = {}  # header keys changed by a reprint, as the spec had them

    @property
    def all_papers(self) -> tuple[Paper, ...]:
        """The current papers, and then the retired ones."""
        return (*self.papers, *self.retired)

    @property
    def maximum(self) -> Value:
        return self.most_marks(self.choices)

    def most_marks(self, member: Member) -> Value:
        """The most that a student can earn from one slot, or from a choice among several."""
        return most(member, lambda slot: self.slots[slot - 1].scheme.marks)

    @property
    def choices(self) -> AnyOf:
        """Which slots count."""
        return choice_tree(self.outline)

    @property
    def counting(self) -> set[tuple[int, frozenset[int]]]:
        """Each choice, in a form that editions can compare: how many count, of which slots' ids."""
        return {
            (choice.wanted, frozenset(self.slots[slot - 1].id for slot in slots_in(choice)))
            for choice in choices_in(self.choices)
        }

    @property
    def labels(self) -> list[str]:
        """Every label that any paper prints, in order. Shuffling may give papers different ones."""
        printed = dict.fromkeys(
            question.label for paper in self.all_papers for question in paper.questions
        )
        return sorted(printed, key=label_order)

    def without_papers(self) -> "Exam":
        """What a worker needs of it."""
        return self._replace(papers=(), retired=())

    @property
    def has_floor(self) -> bool:
        return self.spec.marking.floor

    @property
    def students(self) -> list[Student]:
        return [paper.seat.student for paper in self.papers if paper.seat.student]
