"""The screen Results: the class, its files, the make-up, and a student's marked paper."""

from collections.abc import Callable
from functools import wraps

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from qgen.app.cautions import cautions_of
from qgen.app.context import go_to, sent_to
from qgen.app.desk import Desk, at_desk, given_number, given_text
from qgen.app.jobs import running_job, start_job
from qgen.errors import InputError
from qgen.grading.reports.tables import paper_code, shown_final, shown_total
from qgen.workers import Progress, cores
from qgen.workflows import files
from qgen.workflows.answer_sources import use_rules
from qgen.workflows.appeals import marked_paper
from qgen.workflows.class_summary import class_summary
from qgen.workflows.feedback import feedback_file
from qgen.workflows.grade import read_rules, write_results
from qgen.workflows.makeup import Makeup, makeup
from qgen.workflows.marking import Marking
from qgen.workflows.printing import makeup_file
from qgen.workflows.settling import queue_of

pages = Blueprint("results", __name__, url_prefix="/exams/<name>/results")


def once_graded(
    view: Callable[[Desk, Marking], ResponseReturnValue],
) -> Callable[[str], ResponseReturnValue]:
    """The view is given marks that are true to every file. Without those, it is not shown."""

    @at_desk
    @wraps(view)
    def with_marking(desk: Desk) -> ResponseReturnValue:
        marking = desk.open.graded()
        if marking.book.intake.files and not desk.open.problem:
            return view(desk, marking)
        if request.method == "POST":
            raise InputError(desk.open.problem or "No answers have been graded yet.")
        return desk.screen("results/none.html", "Results", problem=desk.open.problem)

    return with_marking


@pages.get("")
@once_graded
def index(desk: Desk, marking: Marking) -> str:
    return _class(desk, marking, job=running_job(desk.url("results.index")))


def _class(desk: Desk, marking: Marking, **outcome: object) -> str:
    book = marking.book
    seats = (paper.seat for paper in book.papers.exam.papers)
    dates = [seat.makeup for seat in seats if seat.makeup is not None]
    return desk.screen(
        "results/class.html",
        "Results",
        book=book,
        cautions=cautions_of(desk, queue_of(book).notes),
        glance=class_summary(book),
        students=[
            (one, paper_code(book, one), shown_total(book, one), shown_final(book, one))
            for one in book.results
        ],
        folder=marking.results,
        names=files,
        has_reports=desk.open.has_reports,
        has_files=desk.open.has_files,
        makeups={date: desk.folder / makeup_file(date) for date in dates},
        **outcome,
    )


def _class_after(desk: Desk, **outcome: object) -> ResponseReturnValue:
    """The whole screen, in the place of a job's bar."""
    with desk.lock:
        return sent_to("#stage", _class(desk, desk.open.graded(), job=None, **outcome))


@pages.post("/files")
@once_graded
def write_files(desk: Desk, marking: Marking) -> ResponseReturnValue:
    known = set(desk.open.notices())  # which Grade has shown already

    def work(progress: Progress) -> list[str]:
        notices = write_results(marking, workers=cores(), progress=progress).notices
        return [notice for notice in notices if notice not in known]

    def finish(notices: list[str]) -> ResponseReturnValue:
        return _class_after(desk, written=notices)

    return start_job("Writing the report and the feedback", work, finish, desk.url("results.index"))


@pages.post("/rules")
@once_graded
def scale(desk: Desk, marking: Marking) -> ResponseReturnValue:
    given = (given_text(field) or None for field in ("attempt", "out_of", "round_to", "target"))
    try:
        use_rules(desk.folder, read_rules(*given))
    except InputError as error:
        return desk.part("parts/problem.html", message=error)
    return go_to(desk.url("results.index"))


@pages.post("/makeup")
@once_graded
def set_makeup(desk: Desk, marking: Marking) -> ResponseReturnValue:
    others = given_text("others").split(",")
    rolls = [roll.strip() for roll in (*request.form.getlist("roll"), *others) if roll.strip()]
    date = given_text("date")
    if not rolls:
        return desk.part("parts/problem.html", message="Tick or type at least one student.")

    def work(progress: Progress) -> Makeup:
        return makeup(desk.folder, rolls, date, workers=cores(), progress=progress)

    def finish(made: Makeup) -> ResponseReturnValue:
        return _class_after(desk, made=made)

    return start_job("Setting fresh papers", work, finish, desk.url("results.index"))


# An appeal


@pages.get("/student")
@once_graded
def student(desk: Desk, marking: Marking) -> str:
    marked = marked_paper(marking, given_text("roll"))
    result, results = marked.result, marking.book.results
    at = next(at for at, one in enumerate(results) if one is result)
    paper, feedback = result.paper, marking.results / feedback_file(result.student.roll)
    return desk.screen(
        "results/student.html",
        result.student.roll,
        book=marking.book,
        marked=marked,
        asked=[desk.questions.asked(paper, at) for at in range(len(marked.lines))] if paper else [],
        neighbours=(results[at - 1].student, results[(at + 1) % len(results)].student),
        feedback=feedback if feedback.is_file() else None,
    )


@pages.get("/solution")
@once_graded
def solution(desk: Desk, marking: Marking) -> str:
    paper, place = marked_paper(marking, given_text("roll")).result.paper, given_number("place")
    if paper is None or place is None or place >= len(paper.questions):
        raise InputError("The paper has changed meanwhile. Load this page again.")
    return desk.part("results/solution.html", solution=desk.questions.solution(paper, place))
