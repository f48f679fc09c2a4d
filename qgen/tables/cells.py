"""Workbook cells as text, and what a survey of a sheet adds to their bare values."""

import datetime
import math
import re
from dataclasses import dataclass, field
from decimal import Decimal

UNCALCULATED = "#UNCALCULATED!"
"""Stands for a formula that was saved without its result. It reads as damaged, like an error."""

Place = tuple[int, int]
"""A row and a column, both from 0."""

_EXACT_FLOATS = 2**53
_BUILT_IN_PERCENT_FORMATS = (9, 10)
_FORMAT_LITERALS = re.compile(r'"[^"]*"|[\\_*].')


@dataclass(slots=True)
class Survey:
    """What calamine does not tell: a sheet's size before it is loaded, errors and percentages."""

    rows: int = 0
    columns: int = 0
    errors: dict[Place, str] = field(default_factory=dict)
    percentages: list[Place] = field(default_factory=list)
    empty_formulas: int = 0

    def include(self, row: int, column: int) -> None:
        if row >= self.rows:
            self.rows = row + 1
        if column >= self.columns:
            self.columns = column + 1


def percent_styles(style_formats: list[int], custom_formats: dict[int, str]) -> set[int]:
    """The styles that show 0.5 as 50%, given the number format of each style."""
    percent_formats = {
        number for number, code in custom_formats.items() if "%" in _FORMAT_LITERALS.sub("", code)
    }.union(_BUILT_IN_PERCENT_FORMATS)
    return {style for style, number in enumerate(style_formats) if number in percent_formats}


def cell_text(value: object) -> str:
    """A cell's value as text; dates and times are ISO."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        # Past this size digits were lost, and the exponent should stay to show it.
        return _plain(Decimal(repr(value))) if abs(value) < _EXACT_FLOATS else repr(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        return duration_text(round(value.total_seconds()))
    return str(value)


def percent_text(value: float) -> str:
    """What was typed to give a percentage cell this value."""
    return f"{_plain(Decimal(repr(value)).scaleb(2))}%" if math.isfinite(value) else repr(value)


def duration_text(seconds: int) -> str:
    minutes, second = divmod(abs(seconds), 60)
    return f"{'-' if seconds < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def _plain(number: Decimal) -> str:
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def sheet_notices(source: str, rows: list[list[str]], hidden: bool) -> list[str]:
    notices = [f"{source} is hidden in the workbook."] if hidden else []
    if any(UNCALCULATED in row for row in rows):
        notices.append(
            f"{source} has formulas that were saved without their results. "
            "Open it in a spreadsheet, recalculate, and save it again."
        )
    return notices
