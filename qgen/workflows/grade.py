"""Grades answer files, and writes the results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from qgen.errors import InputError
from qgen.exact import Value, parse_number
from qgen.exam.identity import roll_key
from qgen.exam.roster import RosterOptions
from qgen.exam.spec.keys import percentage, rounding_step
from qgen.grading.amendments import load_amendments
from qgen.grading.decisions import REVIEW, load_decisions, read_review
from qgen.grading.doubts import Standing
from qgen.grading.intake import Rules, Sitting
from qgen.grading.markbook import Markbook
from qgen.grading.matching import other_exams
from qgen.grading.matching.model import Status
from qgen.grading.memory import load_memory, save_memory
from qgen.grading.papers import Papers
from qgen.grading.reading import ReadOptions
from qgen.grading.reading.exported import refuse_quiz_responses
from qgen.grading.reports import tables
from qgen.grading.reports.notices import about_marks, about_rows
from qgen.grading.scoring.cells import Marker
from qgen.grading.snapshot import SNAPSHOT, snapshot_lines
from qgen.storage.writing import staged, working_in
from qgen.tables import csv_bytes, read_tables, restore_text
from qgen.workers import Progress
from qgen.workflows.answer_files import Read, Request, read_files
from qgen.workflows.exclusive import exclusive
from qgen.workflows.files import MARKS, WITH_REPORTS, FileName
from qgen.workflows.marking import (
    Marking,
    folders_of,
    keep_decisions,
    load_papers,
    mark,
    stamps_of,
)


@dataclass(frozen=True)
class Graded:
    folder: Path
    totals: dict[str, Value]  # exact, by roll, of the students who were graded
    held: list[str]
    absent: list[str]
    maximum: Value
    mean: Value | None
    recognised: list[str]  # a line for each file or sheet
    doubts: list[str]  # that hold a student
    notes: list[str]  # that hold nobody
    changes: list[str]  # of totals, since the last run
    notices: list[str]
    mistakes: list[tuple[str, int]]  # each with its number of students, commonest first
    marking: Marking  # to go on from


class _Output(NamedTuple):
    marks_only: bool
    workers: int
    progress: Progress | None


@exclusive
def grade(
    folder: FileName,
    files: FileName | Iterable[FileName],
    *,
    add: bool = False,
    forget: FileName | Iterable[FileName] = (),
    out: FileName | None = None,
    roster: FileName | None = None,
    attempt: str | None = None,
    edition: int | None = None,
    makeup: bool = False,
    out_of: Value | str | None = None,
    round_to: Value | str | None = None,
    target: Value | str | None = None,
    marks_only: bool = False,
    roll_column: str | None = None,
    paper_column: str | None = None,
    answer_columns: str | None = None,
    header_row: int | None = None,
    decimal_comma: bool = False,
    encoding: str | None = None,
    roster_roll_column: str | None = None,
    roster_name_column: str | None = None,
    roster_header_row: int | None = None,
    roster_skip_rows: str | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> Graded:
    """Mark the answers in `files` against the exam in `folder`, and write into `out`.

    With no files, those of the last run are graded again; with `add`, those and these.
    """
    home, results = folders_of(folder, out)
    papers = load_papers(home)
    request = Request(
        files=_paths(files),
        add=add,
        forget=_paths(forget),
        options=ReadOptions(
            roll_column, paper_column, answer_columns, header_row, decimal_comma, encoding
        ),
        sitting=Sitting(edition, makeup),
        roster=Path(roster) if roster else None,
        roster_options=RosterOptions(
            roster_roll_column, roster_name_column, roster_header_row, roster_skip_rows
        ),
        rules=read_rules(attempt, out_of, round_to, target),
    )
    _check(request, papers, results)
    read = read_files(request, load_memory(home, results), papers)
    refuse_quiz_responses(home, read.sheets)
    other_exams.refuse_missing_columns(read.sheets, papers)
    stored = load_decisions(home, results)
    written, notices = read_review(results / REVIEW, stored)
    book = mark(Marker(papers), read.intake, load_amendments(home), stored.plus(written))
    other_exams.refuse_strangers(read.intake.files, book.class_list)
    other_exams.refuse_misfits(book.results)
    if book.decisions.made != stored.made:  # before review.csv is replaced
        notices += keep_decisions(home, results, book.decisions)
    graded = _write(home, results, book, _Output(marks_only, workers, progress), read.notices)
    notices += _remember(home, results, read)
    return replace(
        graded,
        recognised=[sheet.summary for sheet in (*read.roster_sheets, *read.sheets)],
        notices=[*notices, *graded.notices],
    )


def write_results(
    marking: Marking,
    *,
    marks_only: bool = False,
    workers: int = 1,
    progress: Progress | None = None,
) -> Graded:
    """Bring the results up to date with a marking's decisions and amendments."""
    home, results, book = marking.folder, marking.results, marking.book
    with working_in(home):
        marking.refuse_if_outdated()
        written, _ = read_review(results / REVIEW, book.decisions)
        if written:  # they would be lost with the file
            book = marking.marked_with(book.decisions.plus(written))
            keep_decisions(home, results, book.decisions)
        return _write(home, results, book, _Output(marks_only, workers, progress))


def _paths(names: FileName | Iterable[FileName]) -> list[Path]:
    if isinstance(names, str | PathLike):
        return [Path(names)]
    return [Path(name) for name in names]


def read_rules(
    attempt: str | None,
    out_of: Value | str | None,
    round_to: Value | str | None,
    target: Value | str | None,
) -> Rules:
    """The class's rules: the attempt to keep, and what to scale to, round to and aim at."""

    def read(given: Value | str | None, name: str, check: Callable[[str], object]) -> Value | None:
        try:
            return None if given is None else parse_number(str(check(str(given))))
        except InputError as error:
            raise InputError(f"For {name}: {error}") from None

    is_unscaled = isinstance(out_of, str) and out_of.strip().lower() == "none"
    scale = 0 if is_unscaled else read(out_of, "--out-of", str)
    if scale is not None and scale <= 0 and not is_unscaled:
        raise InputError('Marks can be scaled only to a number above 0. To stop it, give "none".')
    if attempt not in (None, "first", "last"):
        raise InputError('The attempt to keep is "first" or "last".')
    step = read(round_to, "--round-to", rounding_step)
    return Rules(attempt, scale, step, read(target, "--target", percentage))


def _check(request: Request, papers: Papers, results: Path) -> None:
    edition, is_makeup, _ = request.sitting
    if edition is not None:
        papers.check_edition(edition)
    if is_makeup and not papers.has_makeups:
        raise InputError('This exam has no make-up. Set one with "qgen makeup".')
    if not request.files and (is_makeup or request.add):
        example = "--makeup --add makeup.csv" if is_makeup else "--add late.csv"
        raise InputError(f"Name the files too, like: qgen grade midterm {example}")
    own = [(results / name).resolve() for name in (MARKS, REVIEW, *WITH_REPORTS)]
    for path in request.files:
        if path.resolve() in own:
            raise InputError(
                f"{path} is one of the results. Name no file, to grade the same answers again: "
                f"decisions in {REVIEW} are taken from there without being named."
            )


def _write(
    home: Path, results: Path, book: Markbook, output: _Output, said: Sequence[str] = ()
) -> Graded:
    changes = _changes(book, results / MARKS)
    mistakes: list[tuple[str, int]] = []
    notices = [*about_marks(book), *said]
    try:
        with staged(results, WITH_REPORTS, last=MARKS) as stage:
            stage.write(MARKS, csv_bytes(tables.marks_rows(book)))
            stage.write(REVIEW, csv_bytes(tables.review_rows(book)))
            stage.write(SNAPSHOT, snapshot_lines(book.intake))
            if not output.marks_only:
                from qgen.workflows.reports import write_reports

                mistakes, more = write_reports(book, home, stage, output.workers, output.progress)
                notices += more
    except InputError as error:
        if "read-only" in str(error) and results.parent == home:
            raise InputError(f"{error} To put the results elsewhere, add: -o FOLDER") from None
        raise

    def rolls(status: Status) -> list[str]:
        return [result.student.roll for result in book.by_status[status]]

    def listed(standing: Standing) -> list[str]:
        return [doubt.summary for doubt in book.doubts if doubt.standing is standing]

    return Graded(
        folder=results,
        totals=book.totals,
        held=rolls(Status.HELD),
        absent=rolls(Status.ABSENT),
        maximum=book.maximum,
        mean=book.mean(),
        recognised=[],
        doubts=listed(Standing.OPEN),
        notes=listed(Standing.NOTE),
        changes=changes,
        # Only the first few are printed, and those about rows can be one for every student.
        notices=[*notices, *about_rows(book)],
        mistakes=mistakes,
        marking=Marking(home, results, book, stamps_of(home, results)),
    )


def _remember(home: Path, results: Path, read: Read) -> list[str]:
    """Keep the files with the exam or, failing that, with the results. Returns notices."""
    try:
        save_memory(home, home, read.memory, read.contents)
    except InputError:
        save_memory(results, home, read.memory, read.contents)
        return [
            f"{home} cannot be written, so the answer files are remembered in {results}. "
            "Give the same -o next time."
        ]
    return []


def _changes(book: Markbook, marks: Path) -> list[str]:
    """A line for each total that differs from the one in the last run's marks.csv."""
    try:
        rows = read_tables(marks)[0].rows[1:] if marks.exists() else []
    except InputError:
        rows = []  # it is about to be replaced, and was wanted only for this comparison
    before = {roll_key(restore_text(row[0])): row[4] or row[3] for row in rows if len(row) > 4}
    if not before:
        return []
    changes = []
    for result in book.results:
        now = tables.shown_total(book, result) or result.status
        rolls = [roll_key(roll) for roll in book.class_list.rolls_of(result.student)]
        was = next((before.pop(roll) for roll in rolls if roll in before), now)
        if was != now:
            changes.append(f"{result.student.roll}: {was} -> {now}")
    gone = (roll for roll, was in before.items() if was not in (Status.HELD, Status.ABSENT))
    return changes + [f"{roll}: {before[roll]} -> in none of these files" for roll in gone]
