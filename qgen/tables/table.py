"""A table of raw text, and the allowance that keeps one file within the limits."""

from dataclasses import dataclass, field

from qgen import limits
from qgen.errors import InputError


@dataclass(frozen=True, slots=True)
class Table:
    """Every row of one sheet, so that `rows[i]` is what a spreadsheet shows as row i + 1.

    Rows may differ in length, and an empty row may have no cells at all.
    """

    source: str
    rows: list[list[str]]
    decimal_comma: bool = False
    notices: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Allowance:
    """What one file has used, over all its sheets and members. Claim before allocating."""

    rows: int = 0
    cells: int = 0
    workbook_cells: int = 0
    unzipped_bytes: int = 0

    def claim(self, source: str, rows: int, cells: int) -> None:
        self.rows += rows
        self.cells += cells
        check_limit(source, self.rows, limits.TABLE_ROWS, "rows")
        check_limit(source, self.cells, limits.TABLE_CELLS, "cells")

    def claim_sheet(self, source: str, rows: int, columns: int) -> None:
        """A sheet takes its whole rectangle, however few of the cells are filled."""
        self.workbook_cells += rows * columns
        if self.workbook_cells > limits.WORKBOOK_CELLS:
            raise InputError(
                f"{source} reaches row {rows:,} and column {columns:,}, past the limit of "
                f"{limits.WORKBOOK_CELLS:,} cells in a workbook. "
                "Delete any stray cell far from the table, or save the sheet as CSV."
            )
        self.claim(source, rows, rows * columns)

    def claim_unzipped(self, source: str, size: int) -> None:
        self.unzipped_bytes += size
        check_limit(source, self.unzipped_bytes, limits.TABLE_UNZIPPED_BYTES, "bytes unzipped")


def check_limit(source: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{source} has more than {limit:,} {what}. Split it into smaller files.")


def sheet_source(file_name: str, sheet_name: str) -> str:
    return f'{file_name}, sheet "{sheet_name}"'
