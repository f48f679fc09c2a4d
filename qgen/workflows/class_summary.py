"""The class at a glance: how its totals spread, and how each question went."""

from collections import Counter
from fractions import Fraction
from math import floor
from statistics import median
from typing import NamedTuple

from qgen.exact import Value, simplest
from qgen.grading.markbook import Markbook
from qgen.grading.reports.columns import Column, chosen_by, question_columns
from qgen.questions.registry import kind_named
from qgen.wording.markup import plain_blocks

_BANDS = 10


class QuestionSummary(NamedTuple):
    column: Column
    text: str  # of the teacher's own question, if everybody had the same
    students: int  # who had to answer it, or chose to
    mean: Value | None


class ClassSummary(NamedTuple):
    median: Value | None
    bands: list[int]  # the students in each tenth of the maximum. The ends take all beyond them
    questions: list[QuestionSummary]


def class_summary(book: Markbook) -> ClassSummary:
    totals = [Fraction(book.total(result)) for result in book.graded]
    shares = (book.total(one) / Fraction(book.maximum_of(one) or 1) for one in book.graded)
    bands = Counter(max(0, min(_BANDS - 1, floor(share * _BANDS))) for share in shares)
    return ClassSummary(
        simplest(median(totals)) if totals else None,
        [bands[band] for band in range(_BANDS)],
        [_question(book, column) for column in question_columns(book)],
    )


def _question(book: Markbook, column: Column) -> QuestionSummary:
    answered = list(chosen_by(book, column.slot))
    units = [result.cells[place].units for result, place in answered]
    mean = book.marker.marks(Fraction(sum(units), len(units))) if units else None
    texts = {result.paper.questions[place].text for result, place in answered if result.paper}
    if not texts and column.slot in book.exam.slots:  # nobody chose it
        printed = (question for paper in book.exam.papers for question in paper.questions)
        texts = {question.text for question in printed if question.slot == column.slot.number}
    is_own = kind_named(column.slot.kind).deals_versions
    text = plain_blocks(texts.pop()) if is_own and len(texts) == 1 else ""
    return QuestionSummary(column, text, len(units), mean)
