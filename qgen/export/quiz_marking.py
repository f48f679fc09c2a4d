"""How a quiz site will mark each question, and where that is not as the exam does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum

from qgen.answers import Scheme
from qgen.answers.numbers import number_ranges
from qgen.errors import InputError, suggest
from qgen.exact import Value, rounded
from qgen.exam.counting import choices_in, slots_in
from qgen.exam.model import Exam
from qgen.exam.outline import printed_label
from qgen.exam.structure import Slot
from qgen.questions.question import Question
from qgen.wording.filters import series

Range = tuple[Value, Value]


class Style(StrEnum):
    """How a question is answered on the site. The last three are the values of --msq."""

    NUMBER = "number"
    ESSAY = "essay"
    LIST = "list"
    ONE = "one"
    COMBINATIONS = "combinations"
    PARTIAL = "partial"
    PLUGIN = "plugin"


_DRAWN_APART = (
    "each is drawn separately, so those that share a figure may show different trees or graphs."
)


class Site(ABC):
    """What Moodle or Canvas can do. A share is a fraction of a question's marks."""

    name: str
    msq_modes: Mapping[str, str]
    comments_on_numbers: bool  # whether a wrong number can have its own feedback
    number_quirks = ""  # how it reads a typed number differently

    def __init__(self, msq: str | None) -> None:
        if msq is not None and msq not in self.msq_modes:
            raise InputError(f'{self.name} has no --msq "{msq}". {suggest(msq, self.msq_modes)}')
        self.msq = msq

    def style(self, slot: Slot) -> Style:
        """How a question is answered on the site.

        It never depends on the key, so it cannot hint at how many options are right.
        """
        if not slot.type.allows_several:
            return Style(slot.type.quiz_style)
        return Style(self.msq) if self.msq else self.closest_msq(slot.scheme)

    @abstractmethod
    def closest_msq(self, scheme: Scheme) -> Style: ...

    @abstractmethod
    def share(self, question: Question, style: Style, ticked: frozenset[str]) -> Value: ...

    @abstractmethod
    def limitation(self, style: Style, scheme: Scheme) -> str:
        """Why a choice question's marks can differ."""

    def accepted(self, question: Question) -> list[Range]:
        return number_ranges(question.key, question.scheme.tolerance)


def right_letters(question: Question) -> frozenset[str]:
    return frozenset(question.key.split(";"))


def exam_share(question: Question, ticked: frozenset[str]) -> Value:
    answer_type, scheme = question.type, question.scheme
    one_mark = Scheme(1, scheme.penalty, scheme.partial)
    return answer_type.score(ticked, answer_type.parse_key(question.key), one_mark)


def differences(exam: Exam, site: Site) -> list[str]:
    """Each way in which the site will not mark as the exam does.

    Found by marking every possible choice both ways. Questions that differ alike share one.
    """
    versions: dict[int, dict[object, Question]] = {slot.number: {} for slot in exam.slots}
    stems: dict[int, set[str]] = {slot.group: set() for slot in exam.slots}
    for paper in exam.papers:
        for one in paper.questions:
            stems[exam.slots[one.slot - 1].group].add(one.stem)
            versions[one.slot][one.key, len(one.options), one.places] = one
    found: dict[str, list[Slot]] = {}
    for slot in exam.slots:
        for text in _slot_differences(slot, list(versions[slot.number].values()), site):
            found.setdefault(text, []).append(slot)
        if len(stems[slot.group]) > 1 and sum(one.group == slot.group for one in exam.slots) > 1:
            found.setdefault(_DRAWN_APART, []).append(slot)
    told = [f"{named(slots)}: {text}" for text, slots in found.items()]
    for choice in choices_in(exam.choices):
        slots = [exam.slots[number - 1] for number in slots_in(choice)]
        told.append(
            f"{named(slots)}: {site.name} cannot let students choose among them, so all are "
            "exported. Leave out of the quiz those that you do not want."
        )
    return told


def _slot_differences(slot: Slot, versions: Sequence[Question], site: Site) -> Iterator[str]:
    style, scheme = site.style(slot), slot.scheme
    if style == Style.NUMBER:
        if scheme.marks_lost:
            yield f"a wrong number earns 0 in {site.name}, not {_shown(-scheme.marks_lost)}."
        if any(site.accepted(one) != number_ranges(one.key, scheme.tolerance) for one in versions):
            yield (
                f"{site.name} rounds the key and the answer to four decimal places, so it accepts "
                "numbers just outside the exam's range."
            )
        if any(one.places for one in versions):
            yield f"{site.name} takes only decimals, where qgen also reads a fraction such as 7/2."
        if site.number_quirks:
            yield site.number_quirks
    elif style == Style.LIST:
        yield (
            f"{site.name} compares a list as text. It accepts commas or spaces between the items, "
            "and a set only in the order that the question asks for."
        )
        if scheme.partial != "none" or scheme.penalty or scheme.tolerance:
            yield f"a list that is not exactly right earns 0 in {site.name}."
    elif style != Style.ESSAY and (changes := _changed_marks(versions, style, site)):
        text = f"{site.limitation(style, scheme)}, so {changes}."
        others = [f"--msq {mode}" for mode in site.msq_modes if mode != style]
        if slot.type.allows_several:
            text += f" See also {series(others, 'or')}."
        yield text


def _changed_marks(versions: Iterable[Question], style: Style, site: Site) -> str:
    becomes: dict[Value, set[Value]] = {}
    for question in versions:
        marks = question.scheme.marks
        for ticked in question.possible_responses():
            there = marks * site.share(question, style, ticked)
            becomes.setdefault(marks * exam_share(question, ticked), set()).add(there)
    return "; ".join(
        f"an answer that earns {_shown(here)} in the exam earns "
        f"{series([_shown(mark) for mark in sorted(there)], 'or')} there"
        for here, there in sorted(becomes.items())
        if there != {here}
    )


def named(slots: Sequence[Slot]) -> str:
    """The questions as a message names them: "Questions 1, 2 and 3(a)"."""
    noun = "Question" if len(slots) == 1 else "Questions"
    return f"{noun} {series([printed_label(slot.label) for slot in slots])}"


def _shown(mark: Value) -> str:
    return rounded(mark, 4)
