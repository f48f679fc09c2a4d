"""Dropping answer files, scans and a roster, and checking their columns."""

from collections.abc import Sequence

from flask import Blueprint, abort, make_response, request
from flask.typing import ResponseReturnValue

from qgen.app.columns import ROLL, Corrections, Pick, columns_view, corrections
from qgen.app.context import go_to
from qgen.app.desk import Desk, at_desk, given_number, given_text
from qgen.app.grading.overview import overview
from qgen.app.jobs import start_job
from qgen.app.printing import roster_options, roster_view
from qgen.app.uploads import dropped_files
from qgen.errors import InputError
from qgen.grading.intake import Sitting
from qgen.grading.reading import AnswerSheet, ReadOptions
from qgen.tables.columns import Column, ColumnError, Recognition, Role
from qgen.workers import Progress, cores
from qgen.workflows import answer_sources
from qgen.workflows.dropped_answers import (
    Listed,
    answer_files,
    discard,
    headcount,
    read_scans,
    save_dropped,
)
from qgen.workflows.scan import Scanned
from qgen.workflows.uploads import upload_named

pages = Blueprint("answers", __name__, url_prefix="/exams/<name>/grade")

_ROSTERS = "rosters"


def _answer_columns(sheet: Recognition) -> Sequence[Column]:
    return list(sheet.answer_columns.values()) if isinstance(sheet, AnswerSheet) else ()


_PAPER = Pick("paper_column", "Paper or set", lambda sheet: sheet.chosen.get(Role.PAPER, ()))
_ANSWERS = Pick("answer_columns", "An answer", _answer_columns, is_single=False)
_PICKS = (ROLL, _PAPER, _ANSWERS)


@pages.post("/files")
@at_desk
def drop(desk: Desk) -> ResponseReturnValue:
    given = ((one.filename, one.read()) for one in request.files.getlist("dropped") if one.filename)
    has_sheets = bool(desk.open.last_read().book.papers.exam.sheet)
    dropped = save_dropped(desk.exam, given, has_sheets=has_sheets)
    if not dropped.scans:
        first = next(one for one in _files(desk) if one.path == dropped.files[0].resolve())
        return go_to(desk.url("answers.check", file=first.key))

    def work(progress: Progress) -> Scanned:
        return read_scans(desk.exam, dropped.scans, cores(), progress)

    def finish(scanned: Scanned) -> ResponseReturnValue:
        with desk.lock:
            response = make_response(overview(desk, job=None, scanned=scanned))
        response.headers.update({"HX-Retarget": "#stage", "HX-Reswap": "innerHTML show:window:top"})
        return response

    return start_job("Reading the scans", work, finish, desk.url("grade.index"))


def _files(desk: Desk) -> list[Listed]:
    return answer_files(desk.exam, desk.open.memory(), desk.open.read_again().book)


def _file(desk: Desk) -> Listed:
    file = next((one for one in _files(desk) if one.key == given_text("file")), None)
    if file is None:
        abort(404, "That file is no longer among this exam's answers.")
    return file


def _reading(file: Listed) -> tuple[ReadOptions, Sitting]:
    """What the form says or, before there is one, how the file was last read."""
    options = file.known.options if file.known else ReadOptions()
    if "is_checked" not in request.form:
        return options, file.known.sitting if file.known else Sitting()
    columns, header_row = corrections(_PICKS, request.form)
    options = ReadOptions(
        roll_column=columns[ROLL.option],
        paper_column=columns[_PAPER.option],
        answer_columns=columns[_ANSWERS.option],
        header_row=header_row,
        decimal_comma="decimal_comma" in request.form,
        encoding=options.encoding,
    )
    return options, Sitting(given_number("edition"), "makeup" in request.form)


@pages.route("/files/check", methods=["GET", "POST"])
@at_desk
def check(desk: Desk) -> str:
    file, book = _file(desk), desk.open.read_again().book
    options, sitting = _reading(file)
    chosen = Corrections(
        {one.option: getattr(options, one.option) for one in _PICKS}, options.header_row
    )
    checked, columns, problem = None, None, ""
    try:
        checked = answer_sources.check_file(book, desk.open.memory(), file.path, options)
        columns = columns_view(_PICKS, chosen, checked.found.sheets)
    except ColumnError as error:
        columns = columns_view(_PICKS, chosen, error)
    except InputError as error:
        problem = str(error)
    replaces = "replaces" in request.form
    if checked and checked.outdates and "is_checked" not in request.form:
        replaces = not checked.lacking
        if checked.sitting and not file.is_used:
            sitting = checked.sitting
    return desk.screen(
        "grade/check.html",
        file.path.name,
        file=file,
        papers=book.papers,
        options=options,
        sitting=sitting,
        checked=checked,
        headcount=headcount(checked.found.rows, book) if checked else None,
        columns=columns,
        problem=problem,
        replaces=replaces,
    )


@pages.post("/files/use")
@at_desk
def use(desk: Desk) -> ResponseReturnValue:
    file, book = _file(desk), desk.open.read_again().book
    options, sitting = _reading(file)
    checked = answer_sources.check_file(book, desk.open.memory(), file.path, options)
    if checked.refusal:
        raise InputError(checked.refusal)
    outdated = checked.outdates if "replaces" in request.form else []
    answer_sources.use_file(desk.folder, file.path, options, sitting, outdated)
    return _on_to_the_next(desk)


@pages.post("/files/leave-out")
@at_desk
def leave_out(desk: Desk) -> ResponseReturnValue:
    answer_sources.withdraw(desk.folder, _file(desk).path)
    return go_to(desk.url("grade.index"))


@pages.post("/files/remove")
@at_desk
def remove(desk: Desk) -> ResponseReturnValue:
    discard(desk.exam, _file(desk))
    return _on_to_the_next(desk)


def _on_to_the_next(desk: Desk) -> ResponseReturnValue:
    waiting = next((file for file in _files(desk) if file.known is None), None)
    return go_to(
        desk.url("answers.check", file=waiting.key) if waiting else desk.url("grade.index")
    )


@pages.post("/roster")
@at_desk
def drop_roster(desk: Desk) -> ResponseReturnValue:
    return go_to(desk.url("answers.roster", roster=dropped_files(desk.exam, _ROSTERS)[0].name))


@pages.route("/roster/check", methods=["GET", "POST"])
@at_desk
def roster(desk: Desk) -> str:
    file = upload_named(desk.exam, _ROSTERS, given_text("roster"))
    return desk.screen("grade/roster.html", file.name, roster=roster_view(file, request.form))


@pages.post("/roster/use")
@at_desk
def use_roster(desk: Desk) -> ResponseReturnValue:
    file = upload_named(desk.exam, _ROSTERS, given_text("roster"))
    answer_sources.use_roster(desk.folder, file, roster_options(request.form))
    return go_to(desk.url("grade.index"))
