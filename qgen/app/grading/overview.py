"""How far the grading has got, and what is to be done next."""

from collections import Counter, defaultdict

from flask import Blueprint

from qgen.app.cautions import cautions_of
from qgen.app.desk import Desk, at_desk
from qgen.app.jobs import running_job
from qgen.workflows.dropped_answers import answer_files
from qgen.workflows.entering.typed_answers import progress_of
from qgen.workflows.settling import queue_of

pages = Blueprint("grade", __name__, url_prefix="/exams/<name>/grade")


@pages.get("")
@at_desk
def index(desk: Desk) -> str:
    return overview(desk, job=running_job(desk.url("grade.index")))


def overview(desk: Desk, **outcome: object) -> str:
    book, memory = desk.open.graded().book, desk.open.memory()
    written, queue = desk.round(), queue_of(book)
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for stop in written.stops():
        counts[stop.slot_id][stop.standing] += 1
    return desk.screen(
        "grade/overview.html",
        "Grade",
        book=book,
        memory=memory,
        problem=desk.open.problem,
        notices=desk.open.notices(),
        is_from_release_1=bool(book.intake.files) and not desk.open.has_files,
        files=answer_files(desk.exam, memory, book),
        cautions=cautions_of(desk, queue.notes),
        queue=queue,
        typing=Counter(progress_of(written.pile, one) for one in written.pile.students()),
        written=[(slot, counts[slot.id]) for slot in written.slots],
        **outcome,
    )
