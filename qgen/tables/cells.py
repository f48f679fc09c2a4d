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
_BUILT_IN_FORMATS = {9: "0%", 10: "0.00%"}
_ZEROS = re.compile("0{2,20}")
_STROKE = "\u0336"
_FORMAT_LITERALS = re.compile(r'"[^"]*"|[\\_*].')


@dataclass(slots=True)
class Survey:
    """What calamine does not tell: a sheet's size before it is loaded, errors and formatting."""

    rows: int = 0
    columns: int = 0
    texts: dict[Place, str] = field(default_factory=dict)  # that replace the bare value
    formatted: list[tuple[int, int, str]] = field(default_factory=list)  # row, column and format
    empty_formulas: int = 0

    def include(self, row: int, column: int) -> None:
        if row >= self.rows:
            self.rows = row + 1
        if column >= self.columns:
            self.columns = column + 1


def telling_formats(style_formats: list[int], custom_formats: dict[int, str]) -> dict[int, str]:
    """By style, "%" if it shows 0.5 as 50%, or "000" if it shows roll 7 as 007."""
    telling = {
        number: code if _ZEROS.fullmatch(code) else "%"
        for number, code in (custom_formats | _BUILT_IN_FORMATS).items()
        if _ZEROS.fullmatch(code) or "%" in _FORMAT_LITERALS.sub("", code)
    }
    return {style: telling[n] for style, n in enumerate(style_formats) if n in telling}


def formatted_text(value: float, code: str) -> str:
    """A number in one of the telling formats. Nothing is rounded away."""
    if code == "%":
        return percent_text(value)
    text = cell_text(value)
    return text.zfill(len(code)) if text.isdigit() else text


def run_text(text: str, *, struck: bool, raised: bool) -> str:
    """Part of a cell, marked so that neither 2³ nor a crossed-out 2 beside a 3 reads as 23."""
    if struck:
        return "".join(letter if letter.isspace() else letter + _STROKE for letter in text)
    return f"^{text}" if raised and text.lstrip("-+\N{MINUS SIGN}")[:1].isdigit() else text


def cell_text(value: object) -> str:
    """A cell's value as text; dates and times are ISO."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        # Past this size digits were lost, and the exponent should stay to show it.
        return _plain(_decimal(value)) if abs(value) < _EXACT_FLOATS else repr(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        return duration_text(round(value.total_seconds()))
    return str(value)


def percent_text(value: float) -> str:
    """What was typed to give a percentage cell this value."""
    return f"{_plain(_decimal(value).scaleb(2))}%" if math.isfinite(value) else repr(value)


def duration_text(seconds: int) -> str:
    minutes, second = divmod(abs(seconds), 60)
    return f"{'-' if seconds < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def _decimal(value: float) -> Decimal:
    """To a spreadsheet's 15 digits: it shows 3 for a formula that stored 3.0000000000000004."""
    return Decimal(repr(value) if value % 1 == 0 else f"{value:.15g}")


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
