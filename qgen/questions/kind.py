"""What a question kind must define. docs/architecture.md walks through adding one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from qgen.answers import NO_LABELS, AnswerType, Labels
from qgen.exact import Value
from qgen.questions.instance import Instance
from qgen.settings import Setting, Table

LEVELS = ("easy", "medium", "hard")
OPTIONS = 4

Choice = Value | str  # what an option stands for; its `str` is stored, so it must identify it
# One right choice; every choice that is right (an MSQ or a SET); or choices in order (a SEQ).
Answer = Choice | frozenset[Choice] | tuple[Choice, ...]
Params = dict[str, Any]  # what exactly is asked: plain JSON, frozen in the record
Settings = Mapping[str, Any]  # the values of a kind's and a subject's own keys in the spec
InstanceT = TypeVar("InstanceT", bound=Instance)


class UnsuitableError(Exception):
    """No fair question can be set here. For a teacher's own instance, it says what to change."""


class FixedOptions(list[Choice]):
    """Candidates that are the options: all of them, and in this order."""


class Turn(NamedTuple):
    """A question's place among those of a paper that are dealt from one stock, such as a bank."""

    seed: str = ""  # which they share
    place: int = 0
    among: int = 1
    avoided: frozenset[str] = frozenset()  # the identities of other exams' questions


@dataclass(frozen=True)
class Context:
    """The circumstances in which one version is drawn."""

    rng: Random
    type: AnswerType
    level: str
    settings: Settings = field(default_factory=dict)
    is_own_instance: bool = False  # the teacher gave it, so it cannot be drawn again
    companions: tuple[str, ...] = ()  # the other kinds under this figure
    right_count: int = 1  # how many of the options should be right
    taken: frozenset[str] = frozenset()  # identities and ideas that this question must avoid
    assets: Path | None = None
    # For a kind that deals something to its versions: what they depend on, and which paper this is.
    seed: str = ""
    paper: int = 0
    turn: Turn = field(default_factory=Turn)
    # Given a number of options, the place that is dealt to this paper for the right one.
    right_place: Callable[[int], int] = lambda options: 0
    allows_long_shot: bool = False  # one option may be what a seasoned guesser would rule out

    peers: Sequence[Any] = ()  # the instances of some other versions, if they are generated

    @property
    def level_index(self) -> int:
        return LEVELS.index(self.level)


class Kind(ABC, Generic[InstanceT]):
    """Subclass this in a subject's `kinds` package, and write templates/kinds/NAME.j2."""

    name: ClassVar[str]
    summary: ClassVar[str]
    topic: ClassVar[str]
    types: ClassVar[tuple[AnswerType, ...]]  # the first is the default
    minutes: ClassVar[tuple[float, float, float]] = (1, 2, 3)  # by level
    varies_by_level: ClassVar[bool] = True  # False if the level only sets the minutes
    settings: ClassVar[Mapping[str, Setting]] = {}  # its own keys in a spec
    shares_figure: ClassVar[bool] = True
    is_answered_by_drawing: ClassVar[bool] = False  # as a written question, so it needs no lines
    deals_versions: ClassVar[bool] = False  # it spreads them over the papers by itself
    # The kinds whose answers it would show under one figure. A kind that names itself shows its
    # own answers anywhere on the paper.
    gives_away: ClassVar[frozenset[str]] = frozenset()
    # Mistakes that are too unlikely here to supply an option, or to be blamed for one. They still
    # count when all of a student's answers are diagnosed together.
    far_fetched: ClassVar[frozenset[str]] = frozenset()

    def default_type(self, settings: Settings) -> AnswerType:
        """The type to use if the spec gives none."""
        return self.types[0]

    def complete_entry(self, entry: Table, stated: Set[str], files: Mapping[str, bytes]) -> None:
        """Fill in or refuse what depends on a spec's whole entry, or on the files that it names."""

    def is_fixed(self, settings: Settings) -> bool:
        """Whether the teacher wrote it out in full, so that it is printed even if it repeats."""
        return False

    def stock(self, settings: Settings, answer_type: AnswerType, assets: Path) -> Sequence[str]:
        """The names of the ready-made questions that it is dealt from, if it is."""
        return ()

    def check_settings(self, settings: Settings, answer_type: AnswerType) -> None:
        """Raise InputError if its keys do not make sense together."""

    def choose_params(self, instance: InstanceT, context: Context, /) -> Params:
        """Choose what exactly to ask, or raise UnsuitableError."""
        return {}

    def revised_params(
        self, instance: InstanceT, params: Params, context: Context, /
    ) -> Params | None:
        """A printed question's params, after a change to keys that do not draw.

        Its options must stay in their places. None if they cannot, so that it is drawn again.
        """
        return params

    @abstractmethod
    def solve(self, instance: InstanceT, params: Params, /) -> Answer:
        """The answer."""

    @abstractmethod
    def check(self, instance: InstanceT, params: Params, /) -> Answer:
        """The answer again, by a method that shares no code with `solve`."""

    def mistakes(self, instance: InstanceT, params: Params, /) -> Mapping[str, Answer]:
        """The answer that each known mistake gives."""
        return {}

    def candidates(self, instance: InstanceT, params: Params, /) -> Sequence[Choice]:
        """What may be offered as an option, on both sides of the answer if that is a number.

        A number's neighbours may be offered too, unless these four or more include the answer.
        """
        return ()

    def labels(self, instance: InstanceT, params: Params, /) -> Labels:
        """What a SET or SEQ is made of. The `str` of each choice must be a name or an alias."""
        return NO_LABELS

    def decimal_places(self, answer: Answer, params: Params) -> int | None:
        """The decimal places that the paper asks for; None asks for an integer."""
        items = answer if isinstance(answer, tuple) else [answer]
        has_fraction = any(isinstance(one, Fraction) and one.denominator != 1 for one in items)
        return 2 if has_fraction else None

    def identity(self, instance: InstanceT, params: Params, /) -> set[str]:
        """Texts of which two questions share one only if they are the same question."""
        _, notation, conventions = instance.stored
        return {f"{self.name} {notation} {' '.join(conventions.values())} {sorted(params.items())}"}

    def own_texts(self, params: Params) -> Sequence[str]:
        """What the teacher wrote of the question, and may edit without its being drawn again."""
        return ()

    def ideas(self, params: Params) -> set[str]:
        """Texts that no other question on the same paper may share, lest one answer the other."""
        return set()

    def notices(self, params: Params) -> Iterable[str]:
        """What the teacher should know of this version. Each goes on from "Question 3"."""
        return ()

    def explain(self, instance: InstanceT, params: Params, /) -> Mapping[str, object]:
        """Facts for the template's `solution` and `why`, beside `answer`."""
        return {}


AnyKind = Kind[Any]
