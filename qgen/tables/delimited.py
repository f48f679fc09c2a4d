"""CSV and its relatives: finding the delimiter, and losing no row to a stray quote."""

import csv
import io
import re
from collections import Counter
from itertools import groupby, islice

from qgen.errors import InputError
from qgen.tables.table import Allowance, Table

# A tie goes to the earlier, which is the less likely to be part of a cell.
_DELIMITERS = "\t;,|"
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 200


def read_delimited(text: str, source: str, allowance: Allowance) -> Table:
    """The table in `text`. A `sep=` line is no row, just as in Excel."""
    if declared := _SEP_LINE.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _pick_delimiter(text[:_SAMPLE_CHARACTERS])
    lines = max(text.count("\n"), text.count("\r"))
    allowance.claim(source, lines, lines + text.count(delimiter))
    rows, tall_rows = _parse(text, delimiter, source)
    notices = _swallowed_rows(rows, tall_rows, delimiter, source)
    return Table(source, rows, decimal_comma=delimiter == ";", notices=notices)


def _parse(text: str, delimiter: str, source: str) -> tuple[list[list[str]], list[int]]:
    """The rows, and the index of each that took more than one line."""
    # StringIO would hold four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
    # In a hand-typed `7, "A,C"` the quotes count only if the space is skipped.
    spaced_quotes = f'{delimiter} "' in text
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=spaced_quotes)
    rows: list[list[str]] = []
    tall_rows = []
    shared: dict[str, str] = {}
    last_line = 0
    try:
        for row in reader:
            if reader.line_num > last_line + 1:
                tall_rows.append(len(rows))
            last_line = reader.line_num
            row[:] = map(shared.setdefault, row, row)
            rows.append(row)
    except csv.Error as error:
        if "field limit" in str(error) and '"' not in text:
            raise InputError(f"{source}, row {len(rows) + 1}: a cell is too long.") from None
        raise InputError(
            f'{source}, row {len(rows) + 1}: a cell starts with a quote (") but does not end with '
            "one. Close or remove the quote in a text editor."
        ) from None
    return rows, tall_rows


def _swallowed_rows(
    rows: list[list[str]], tall_rows: list[int], delimiter: str, source: str
) -> list[str]:
    """Two stray quotes make valid CSV, in which the rows between them have become one cell."""
    width = _usual_width([len(row) for row in rows[:_SAMPLE_ROWS]])[0]
    return [
        f"{source}, row {index + 1}: a quoted cell runs over several lines and may hold other "
        'rows. Check it for a stray quote (").'
        for index in tall_rows
        if len(rows[index]) != width
        or any(_has_break(cell) and cell.count(delimiter) >= width - 1 for cell in rows[index])
    ]


def _has_break(cell: str) -> bool:
    return "\n" in cell or "\r" in cell


def _pick_delimiter(sample: str) -> str:
    """The delimiter that cuts the header and the rows below it most evenly."""
    tables = {mark: _sample_rows(sample, mark) for mark in _DELIMITERS if mark in sample}
    cut_rows = {at for rows in tables.values() for at, row in enumerate(rows) if len(row) > 1}
    if not cut_rows:
        return ","
    return max(tables, key=lambda mark: _fitness(tables[mark], cut_rows))


def _sample_rows(sample: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    return list(islice(reader, _SAMPLE_ROWS))


def _fitness(rows: list[list[str]], cut_rows: set[int]) -> tuple[int, int]:
    """How well one delimiter did, on the rows that any delimiter cuts.

    A mark that is only inside cells, as in `A;C`, misses the header and leaves quotes behind.
    """
    widths = [len(row) for at, row in enumerate(rows) if at in cut_rows]
    runs = [list(run) for is_cut, run in groupby(widths, lambda width: width > 1) if is_cut]
    body = max(runs, key=len, default=[])
    width, even_rows = _usual_width(body)
    stray_quotes = sum(any('"' in cell for cell in row) for row in rows)
    return 2 * len(body) - stray_quotes, even_rows * width


def _usual_width(widths: list[int]) -> tuple[int, int]:
    """The commonest width above one, and how many rows have it."""
    counts = Counter(width for width in widths if width > 1)
    return counts.most_common(1)[0] if counts else (1, 0)
