"""Written marks that may be out of another maximum than their question's.

The markers' file may date from before a rebuild that changed the marks, or the numbering.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qgen.exact import rounded
from qgen.exam.outline import printed_label
from qgen.exam.structure import Slot
from qgen.grading.doubts import About
from qgen.grading.groups.model import GroupDoubt
from qgen.grading.intake import GivenFile
from qgen.grading.reading import Place
from qgen.grading.scoring.score import Result, Scorer

_EVERY_ROW = 0


class _Column(NamedTuple):
    """One sheet's marks for one question."""

    sheet: Place
    label: str
    worth: str
    other: str  # the maximum that they may be out of instead
    is_stated: bool  # by the sheet. If it states none, the question once carried that one


def other_maxima(
    results: Sequence[Result], files: Sequence[GivenFile], scorer: Scorer
) -> Iterator[GroupDoubt]:
    """A doubt for each such column of marks."""
    stated = {
        (one.source, one.label, row): one.maxima
        for file in files
        for one in file.maxima
        for row in one.rows or [_EVERY_ROW]
    }
    editions = scorer.marker.papers.editions.values()
    if not (stated or any(slot.earlier_marks for exam in editions for slot in exam.slots)):
        return
    found: dict[_Column, list[int]] = {}
    for at, result in enumerate(results):
        for sheet, label, slot in _written_marks(result, scorer):
            worth = rounded(slot.scheme.marks)
            of_sheet = stated.get((sheet.source, label, _EVERY_ROW))
            maxima = stated.get((sheet.source, label, sheet.row), of_sheet)
            others = [one for one in maxima or slot.earlier_marks if one != worth]
            if others and not (maxima and worth in maxima):
                column = _Column(sheet._replace(row=0), label, worth, others[0], bool(maxima))
                found.setdefault(column, []).append(at)
    for column, members in found.items():
        yield _doubt(column, members)


def _doubt(column: _Column, members: Sequence[int]) -> GroupDoubt:
    sheet, label, worth, other, is_stated = column
    marks = f"{sheet.source} marks question {printed_label(label)}"
    if is_stated:
        problem = f"{marks} out of {other}, but it carries {worth}"
        otherwise = "correct them and their maximum in the file"
    else:
        problem = f"{marks}, which carries {worth} but once carried {other}"
        otherwise = "correct them in the file first"
    return GroupDoubt(
        About.MAXIMUM,
        subject=(sheet.source, label, other, worth),
        members=members,
        place=sheet,
        problem=f"{problem}. The file may date from before the exam was built again",
        if_accepted=f"those marks are out of {worth}",
        otherwise=otherwise,
    )


def _written_marks(result: Result, scorer: Scorer) -> Iterator[tuple[Place, str, Slot]]:
    """Where each marker's mark stands, with its question's label and slot."""
    paper = result.paper
    if not (paper and result.cells):
        return
    to_all = scorer.amended.on(paper).to_all
    for place in paper.typed_beside:
        slot = paper.slots[place]
        is_overruled = place in to_all or place in result.set_marks
        if slot.type.is_written and result.cells[place].is_attempted and not is_overruled:
            yield result.submission.origin(place).place, paper.labels[place], slot
