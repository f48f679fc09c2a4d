"""What one student's feedback says, as facts for its template."""

import json
from collections.abc import Sequence
from hashlib import sha256
from types import SimpleNamespace
from typing import NamedTuple

from qgen import limits
from qgen.answers import State, response_text, spoken_key
from qgen.exact import Value
from qgen.exam.model import Paper, Student
from qgen.exam.views import shown_number
from qgen.grading.markbook import Markbook
from qgen.grading.reports.diagnosis import Diagnosis, mistake_behind
from qgen.grading.reports.follow_up import FollowUp, FollowUps
from qgen.grading.reports.topics import lost_marks
from qgen.grading.scoring.score import Result
from qgen.questions.registry import is_generated

_MOST_KINDS = 3
_LONGEST_ANSWER = 60  # characters


class MarkedAnswer(NamedTuple):
    """What one question's view gains in the feedback."""

    answer: str
    key: str  # as it is marked, with any tolerance and amendment
    earned: Value | None  # None if it does not count
    uncounted: Value | None  # what an extra alternative would have earned
    is_chosen: bool
    is_attempted: bool
    is_missed: bool
    mistake: str
    amendments: list[str]  # their actions, and never their reasons
    comment: str


class Feedback(NamedTuple):
    """All that one student's PDF is made from, so nothing of another's can reach it."""

    edition: int
    student: Student
    paper: Paper
    outcome: SimpleNamespace
    answers: list[MarkedAnswer]
    practice: FollowUp | None
    fingerprint: str


def feedback_of(
    book: Markbook, result: Result, diagnosis: Diagnosis | None, follow_ups: FollowUps
) -> Feedback:
    paper = result.paper
    assert paper
    answers = _answers(book, result, diagnosis)
    lost = lost_marks(book, result)
    kinds = [paper.questions[place].kind for place in lost]
    kinds = [kind for kind in kinds if is_generated(kind)]
    outcome = SimpleNamespace(
        total=book.total(result),
        exact_total=book.exact_total(result),
        maximum=book.maximum_of(result),
        scaled=book.final(result),
        out_of=book.out_of,
        mistake=diagnosis.mistake if diagnosis else "",
        explained=tuple(map(shown_number, diagnosis.explained)) if diagnosis else (),
        # For a teacher's copy of the template from release 1.0.0.
        missed_kinds=sorted(dict.fromkeys(kinds), key=kinds.count, reverse=True)[:_MOST_KINDS],
    )
    return Feedback(
        paper.exam.edition,
        Student(result.student.roll, result.student.name),
        paper.paper,
        outcome,
        answers,
        follow_ups.for_student(paper, lost, diagnosis),
        _fingerprint(book, result, answers),
    )


def fingerprint_of(book: Markbook, result: Result) -> str:
    """A digest of whose feedback it is, and of all that it says of their answers and marks."""
    return _fingerprint(book, result, _answers(book, result, None))


def _fingerprint(book: Markbook, result: Result, answers: Sequence[MarkedAnswer]) -> str:
    """A digest of the marked answers.

    Mistakes and practice are left out, since they only follow from the rest.
    """
    assert result.paper
    questions = [
        (one.label, one.shared, one.stem, one.text, one.options, one.params, one.scheme.marks)
        for one in result.paper.questions
    ]
    marked = [answer._replace(mistake="") for answer in answers]
    totals = (book.total(result), book.maximum_of(result), book.out_of and book.final(result))
    student = (result.student.roll, result.student.name)
    facts = (result.paper.exam.id, student, questions, marked, totals, book.out_of)
    return sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def _answers(book: Markbook, result: Result, diagnosis: Diagnosis | None) -> list[MarkedAnswer]:
    lost = lost_marks(book, result)
    return [
        _answer(book, result, place, diagnosis, is_missed=place in lost)
        for place in range(len(result.cells))
    ]


def _answer(
    book: Markbook, result: Result, place: int, diagnosis: Diagnosis | None, *, is_missed: bool
) -> MarkedAnswer:
    paper, cell = result.paper, result.cells[place]
    assert paper
    question, rules = paper.questions[place], book.amended.on(paper)
    is_dropped = place in rules.dropped
    is_chosen = is_dropped or place not in result.unchosen  # a dropped answer is never an attempt
    mistake = mistake_behind(question, cell.reading, diagnosis) if is_missed else ""
    answer = cell.reading.raw[:_LONGEST_ANSWER]
    if cell.reading.state in (State.VALUE, State.BLANK):
        answer = response_text(cell.reading.readings[0])
    mark = book.marker.marks(cell.units)
    return MarkedAnswer(
        answer=answer,
        key=spoken_key(book.amended.key(paper, place)),
        earned=mark if result.counts(place) and not is_dropped else None,
        uncounted=mark if place in result.extra and not is_dropped else None,
        is_chosen=is_chosen,
        is_attempted=cell.is_attempted,
        is_missed=is_missed,
        mistake=mistake,
        amendments=[one.action for one in book.amendments_on(result, place)],
        comment=_cut_short(result.submission.comments.get(place, "")),
    )


def _cut_short(comment: str) -> str:
    if len(comment) <= limits.COMMENT_CHARACTERS:
        return comment
    return f"{comment[: limits.COMMENT_CHARACTERS]}…"
