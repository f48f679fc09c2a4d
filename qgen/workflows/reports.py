"""Everything that `grade` writes beside the marks themselves."""

from itertools import groupby
from pathlib import Path
from types import SimpleNamespace

from qgen.exact import Value
from qgen.exam import assets
from qgen.grading import result_tables as tables
from qgen.grading.markbook import Markbook
from qgen.tables import csv_bytes, workbook_bytes
from qgen.workflows.documents import Printer
from qgen.workflows.grade import CANVAS, MOODLE, STATEMENT, WORKBOOK
from qgen.workflows.staging import Stage
from qgen.workflows.workers import Progress


def write_reports(
    book: Markbook,
    home: Path,
    stage: Stage,
    out_of: Value | None,
    workers: int,
    progress: Progress | None,
) -> list[str]:
    printer = Printer(book.exam, home / assets.FOLDER)
    stage.write(WORKBOOK, workbook_bytes(tables.workbook_sheets(book, out_of)))
    stage.write(MOODLE, csv_bytes(tables.moodle_rows(book, out_of), bom=False))
    stage.write(CANVAS, csv_bytes(tables.canvas_rows(book, out_of), bom=False))
    stage.write(STATEMENT, printer.document("statement", _statement(book, out_of)))
    if below := sum(result.units < 0 for result in book.graded):
        return [f"Moodle refuses a negative grade, so {MOODLE} has 0 for {below} of the totals."]
    return []


def _statement(book: Markbook, out_of: Value | None) -> SimpleNamespace:
    rows = [
        SimpleNamespace(
            section=tables.section_of(result.student),
            roll=result.student.roll,
            name=result.student.name,
            status=result.status.value,
            total=tables.shown_total(book, result),
            scaled=tables.shown_total(book, result, out_of),
        )
        for result in book.results
    ]
    rows.sort(key=lambda row: row.section)
    sections = [
        SimpleNamespace(name=name, students=list(members))
        for name, members in groupby(rows, key=lambda row: row.section)
    ]
    return SimpleNamespace(maximum=book.maximum, out_of=out_of, sections=sections)
