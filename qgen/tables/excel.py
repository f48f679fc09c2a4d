"""XLSX and XLS: calamine's values, corrected by a survey of each sheet."""

import io
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from qgen.tables.cells import Survey, cell_text, formatted_text, sheet_notices
from qgen.tables.table import Allowance, Table, sheet_source


def read_excel(data: bytes, name: str, surveys: list[Survey], allowance: Allowance) -> list[Table]:
    """A table for each worksheet. ValueError means that the file is damaged."""
    # Calamine allocates a sheet's whole rectangle, and aborts the process if it cannot.
    for number, survey in enumerate(surveys, 1):
        allowance.claim_sheet(f"{name}, sheet {number}", survey.rows, survey.columns)
    try:
        return _load(data, name, surveys)
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise ValueError(str(error)) from None
        raise


def _load(data: bytes, name: str, surveys: list[Survey]) -> list[Table]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    tables = []
    for sheet, survey in zip(workbook.sheets_metadata, surveys, strict=True):
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        source = sheet_source(name, sheet.name)
        values = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
        rows = _text_rows(values, survey)
        notices = sheet_notices(source, rows, hidden=sheet.visible != SheetVisibleEnum.Visible)
        if survey.empty_formulas:
            notices.append(
                f"{source} has formulas with an empty result, which were read as blank. "
                "If they should have one, open it in a spreadsheet and save it again."
            )
        tables.append(Table(source, rows, notices=notices))
    return tables


def _text_rows(values: Sequence[Sequence[object]], survey: Survey) -> list[list[str]]:
    texts = _SharedTexts()
    rows = [[texts[type(value), value] for value in row] for row in values]
    for row, column, code in survey.formatted:
        value = values[row][column] if row < len(values) and column < len(values[row]) else None
        if isinstance(value, int | float) and not isinstance(value, bool):
            rows[row][column] = formatted_text(value, code)
    for (row, column), text in survey.texts.items():
        rows.extend([] for _ in range(row + 1 - len(rows)))
        rows[row].extend([""] * (column + 1 - len(rows[row])))
        rows[row][column] = text
    return rows


class _SharedTexts(dict[tuple[type, object], str]):
    """One string for each distinct value. The type is in the key because True equals 1.0."""

    def __missing__(self, key: tuple[type, object]) -> str:
        text = self[key] = cell_text(key[1])
        return text
