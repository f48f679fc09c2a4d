"""Writing an XLSX workbook, the same bytes for the same rows."""

import datetime
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from qgen.errors import InputError
from qgen.tables.csv_writer import Number, is_number

_CREATED = datetime.datetime(2000, 1, 1)
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_NAME_LENGTH = 1_048_576, 16_384, 31
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\\x00-\x1f]")
_NARROWEST, _WIDEST, _MEASURED_ROWS = 8, 60, 1000


@dataclass(frozen=True, slots=True)
class Sheet:
    """Rows under their header, which is the first of them.

    `text_columns`, counted from 0, are formatted as text all the way down, so that Excel keeps
    a `007` or `1/2` that is typed there later.
    """

    name: str
    rows: Sequence[Sequence[str | Number]]
    text_columns: Collection[int] = ()


def workbook_bytes(sheets: Sequence[Sheet]) -> bytes:
    """The sheets as an XLSX file, each with a bold header that stays in view."""
    import xlsxwriter

    for sheet in sheets:
        if len(sheet.rows) > _EXCEL_ROWS or any(len(row) > _EXCEL_COLUMNS for row in sheet.rows):
            raise InputError(f'The sheet "{sheet.name}" is too large for Excel. Use CSV instead.')
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": _CREATED})
        header = workbook.add_format({"bold": True, "bottom": 1})
        as_text = workbook.add_format({"num_format": "@"})
        for sheet, name in zip(sheets, _legal_names(sheets), strict=True):
            page = workbook.add_worksheet(name)
            page.freeze_panes(1, 0)
            for column, width in enumerate(_widths(sheet)):
                style = as_text if column in sheet.text_columns else None
                page.set_column(column, column, width, style)
            for row, cells in enumerate(sheet.rows):
                for column, cell in enumerate(cells):
                    _write_cell(page, row, column, cell, None if row else header)
    return output.getvalue()


def _write_cell(page: Any, row: int, column: int, cell: str, style: Any) -> None:
    if is_number(cell):
        page.write_number(row, column, float(cell), style)
    elif cell.startswith("<r>") and cell.endswith("</r>"):
        # xlsxwriter would take this for its own markup, and leave it unescaped.
        page.write_rich_string(row, column, "<", "r", cell[2:])
    elif cell:
        page.write_string(row, column, cell, style)


def _widths(sheet: Sheet) -> list[int]:
    columns = zip_longest(*sheet.rows[:_MEASURED_ROWS], fillvalue="")
    widths = [min(_WIDEST, max(_NARROWEST, max(map(len, cells)) + 2)) for cells in columns]
    return widths + [_NARROWEST] * (max(sheet.text_columns, default=-1) + 1 - len(widths))


def _legal_names(sheets: Sequence[Sheet]) -> Iterator[str]:
    """Each sheet's name, made short, distinct and free of the characters that Excel refuses."""
    taken = {"history"}  # which Excel keeps for itself
    for sheet in sheets:
        stem = _NOT_IN_NAMES.sub("-", sheet.name)[:_EXCEL_NAME_LENGTH].strip("' ") or "Sheet"
        name, copy = stem, 1
        while name.lower() in taken:
            copy += 1
            suffix = f" ({copy})"
            name = stem[: _EXCEL_NAME_LENGTH - len(suffix)] + suffix
        taken.add(name.lower())
        yield name
