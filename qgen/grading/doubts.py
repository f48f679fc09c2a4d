"""A doubt, as data: what it is about, its evidence, and the decisions that would settle it."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeVar

from qgen.grading.decisions import Decision
from qgen.grading.reading import Place, Row

Meaning = TypeVar("Meaning")
SKIP, ABSENT, ACCEPT, KEEP, BLANK, WRONG = "skip", "absent", "accept", "keep", "blank", "wrong"


class About(StrEnum):
    """What a doubt is about, in the order in which doubts are best settled."""

    EXAM = "exam"  # did a whole class, file or section sit these papers at all?
    FILE = "file"  # does a corrected copy replace a file?
    MAXIMUM = "maximum"  # are a column's written marks out of the right maximum?
    KEY = "key"  # is the key right, though another edition or sitting has another?
    ROLL = "roll"  # whose is this row?
    SITTING = "sitting"  # is it the make-up, or the first paper?
    SCRIPT = "script"  # which of the student's rival rows counts?
    ROW = "row"  # can this damaged row be trusted?
    ABSENT = "absent"  # did the student come?
    ANSWERS = "answers"  # why are there no answers?
    PAPER = "paper"
    EDITION = "edition"
    FIT = "fit"  # the script is empty, or fits another paper's key
    AMENDMENT = "amendment"  # a mark was set for another paper, or out of another maximum
    ANSWER = "answer"  # one answer, or one written mark
    CHOICE = "choice"  # is the right alternative counted?


class Standing(StrEnum):
    OPEN = "open"  # holds the student's total
    NOTE = "note"  # holds nobody, and is worth a look
    SETTLED = "settled"


class Evidence(NamedTuple):
    """Something that a file says, exactly as it is typed there."""

    place: Place
    raw: str
    scan: str = ""  # the page that it was read from

    @classmethod
    def in_row(cls, row: Row, raw: str) -> "Evidence":
        return cls(row.place, raw, row.scan or "")

    @classmethod
    def whole_row(cls, row: Row) -> "Evidence":
        answers = [text or "-" for text in row.answers.values()]
        return cls.in_row(row, " | ".join(filter(None, [row.time, *answers])))


class Option(NamedTuple):
    """One decision that would settle a doubt."""

    decision: str
    meaning: str = ""


class Doubt(NamedTuple):
    id: str
    about: About
    roll: str
    name: str
    problem: str
    evidence: tuple[Evidence, ...]  # never empty
    options: tuple[Option, ...]
    advice: str  # the options in a sentence
    free_text: str = ""  # what else may be typed as a decision, such as "the right roll"
    label: str = ""  # the question's, on the student's paper
    standing: Standing = Standing.OPEN
    decision: Decision | None = None  # even one that cannot be used

    @property
    def question(self) -> str:
        """What review.csv calls it: "Q3a", "roll", "paper" and so on."""
        return f"Q{self.label}" if self.about is About.ANSWER else self.about.value

    @property
    def raw(self) -> str:
        """The evidence in one cell."""
        first, *others = self.evidence
        return " / ".join([first.raw, *(f"{one.raw} ({one.place})" for one in others)])

    @property
    def decided(self) -> str:
        return self.decision.text if self.decision else ""

    @property
    def is_about_group(self) -> bool:
        """Whether it belongs to no one student, and holds several."""
        return self.about in (About.EXAM, About.FILE, About.MAXIMUM, About.KEY)

    @property
    def is_open(self) -> bool:
        return self.standing is Standing.OPEN

    @property
    def summary(self) -> str:
        first = self.evidence[0]
        if self.is_about_group:
            return f"{first.raw}: {self.problem}"
        raw = " ".join(first.raw.split())[:40]
        subject = f'{self.question} "{raw}"' if raw else self.question
        return f"{first.place}, roll {self.roll or '?'}, {subject}: {self.problem}"

    def answered(self, text: str) -> Decision:
        """The decision that says `text` about it."""
        return Decision(self.id, self.roll, self.question, self.evidence[0].raw, text)


def settle(
    doubt: Doubt, decisions: Sequence[Decision], understand: Callable[[str], Meaning | None]
) -> tuple[Meaning | None, Doubt]:
    """What the decision on a doubt means, and the doubt as it then stands.

    `decisions` are the student's. A decision that means nothing opens even a note.
    """
    matter = doubt.id.split("-", 1)[1]
    decision = next((one for one in decisions if one.matter == matter), None)
    if decision is None:
        return None, doubt
    meaning = understand(decision.text)
    if meaning is None:
        return None, unusable(doubt, decision)
    return meaning, doubt._replace(standing=Standing.SETTLED, decision=decision)


def unusable(doubt: Doubt, decision: Decision) -> Doubt:
    problem = f'the decision "{decision.text}" cannot be used; {doubt.problem}'
    return doubt._replace(standing=Standing.OPEN, problem=problem, decision=decision)


def keyword(*allowed: str) -> Callable[[str], str | None]:
    """What `settle` needs to understand only these words."""
    return lambda decision: decision.lower() if decision.lower() in allowed else None
