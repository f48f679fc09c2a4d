"""What holds nobody, yet may mean a wrong total, and so is shown wherever totals are."""

from collections.abc import Sequence
from typing import NamedTuple

from qgen.app.desk import Desk
from qgen.grading.doubts import Doubt
from qgen.workflows.entering.marking_round import Standing, Stop
from qgen.workflows.print_status import spec_status


class Cautions(NamedTuple):
    is_edited: bool  # the spec, since it was built
    unmarked: Sequence[Stop]  # written alternatives that nobody has marked or passed by
    notes: Sequence[Doubt]


def cautions_of(desk: Desk, notes: Sequence[Doubt]) -> Cautions:
    written = desk.round()
    book = written.pile.book
    # A marker's file may simply leave an alternative out, but here each is asked about.
    marked_here = {
        one.student.roll for one in book.graded if written.pile.marked_lines(one.student)
    }
    unmarked = [
        stop
        for stop in written.stops()
        if stop.standing is Standing.UNMARKED and stop.student.roll in marked_here
    ]
    problems, is_edited = spec_status(desk.exam, book.papers.exam)
    # The spec was sound when it was built, so a problem shows an edit too.
    return Cautions(is_edited or bool(problems), unmarked, notes)
