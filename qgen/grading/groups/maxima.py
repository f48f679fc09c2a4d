"""Written marks whose file says that they are out of another maximum than their question's.

The markers' workbook may date from before a rebuild that changed the marks, or the numbering.
"""

from collections.abc import Iterator, Sequence

from qgen.exact import Value, rounded
from qgen.exam.outline import printed_label
from qgen.grading.doubts import About
from qgen.grading.groups.model import GroupDoubt
from qgen.grading.intake import GivenFile
from qgen.grading.reading import Place
from qgen.grading.scoring.score import Result, Scorer

_EVERY_ROW = 0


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
    if not stated:
        return
    found: dict[tuple[Place, str, str, Value], list[int]] = {}
    for at, result in enumerate(results):
        for sheet, label, marks in _written_marks(result, scorer):
            of_sheet = stated.get((sheet.source, label, _EVERY_ROW))
            maxima = stated.get((sheet.source, label, sheet.row), of_sheet)
            if maxima and rounded(marks) not in maxima:
                found.setdefault((sheet._replace(row=0), label, maxima[0], marks), []).append(at)
    for (sheet, label, said, marks), members in found.items():
        worth = rounded(marks)
        yield GroupDoubt(
            About.MAXIMUM,
            subject=(sheet.source, label, said, worth),
            members=members,
            place=sheet,
            problem=(
                f"{sheet.source} marks question {printed_label(label)} out of {said}, but it "
                f"carries {worth}. The file may date from before the exam was built again"
            ),
            if_accepted=f"those marks are out of {worth}",
            otherwise="correct them and their maximum in the file",
        )


def _written_marks(result: Result, scorer: Scorer) -> Iterator[tuple[Place, str, Value]]:
    """Where each marker's mark stands, with its question's label and maximum."""
    paper = result.paper
    if not (paper and result.cells):
        return
    to_all = scorer.amended.on(paper).to_all
    for place in paper.typed_beside:
        question = paper.questions[place]
        is_overruled = place in to_all or place in result.set_marks
        if question.type.is_written and result.cells[place].is_attempted and not is_overruled:
            yield result.submission.origin(place).place, question.label, question.scheme.marks
