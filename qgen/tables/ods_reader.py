"""Reads an ODS workbook straight from its XML, since no library would protect a mark.

calamine drops percent signs, the zeros of a roll, and what is crossed out or raised; finding those
is all the work of reading. odfpy only parses the XML, and takes 500 MB for 10,000 students.
"""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from qgen import limits
from qgen.tables.table import SizeBudget, Table, check_limit, damage_error
from qgen.tables.workbooks import (
    UNCALCULATED,
    duration_text,
    percent_text,
    sheet_source,
    sheet_table,
    styled_text,
    value_text,
)
from qgen.tables.zip_files import Archive

_MEDIA_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_LIBREOFFICE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"

_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_STRIKES = (f"{_STYLE}text-line-through-style", f"{_STYLE}text-line-through-type")
_RAISED = re.compile("super|[1-9]")  # or a percentage above the line
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+)(?:\.\d+)?S")

_Styles = dict[str, dict[str, str]]  # the properties of each style, by its name


def is_ods(archive: Archive) -> bool:
    """Whether a zip file is an ODS workbook."""
    return "mimetype" in archive and archive.read("mimetype").startswith(_MEDIA_TYPE)


def read_ods(archive: Archive, name: str, budget: SizeBudget) -> list[Table]:
    """A table for each sheet."""
    tables: list[Table] = []
    styles: _Styles = {}
    with archive.open("content.xml") as xml:
        events = _events(xml)
        for event, element in events:
            if event == "end" and element.tag == f"{_STYLE}style":
                styles[element.get(f"{_STYLE}name", "")] = _properties(element)
            elif event == "start" and element.tag == f"{_TABLE}table":
                check_limit(name, len(tables) + 1, limits.TABLE_SHEETS, "sheets")
                source = sheet_source(name, element.get(f"{_TABLE}name", ""))
                style = styles.get(element.get(f"{_TABLE}style-name", ""), {})
                is_hidden = style.get(f"{_TABLE}display") == "false"
                rows = _SheetReader(source, styles, budget).read(element, events)
                tables.append(sheet_table(source, rows, is_hidden=is_hidden))
    if not tables:
        raise damage_error(name)
    return tables


def _events(xml: IO[bytes]) -> Iterator[tuple[str, Element]]:
    """The "start" and "end" of each element, down to cells and styles, which end whole.

    An element is then dropped, so that the document is never all in memory.
    """
    whole_tags = (*_CELLS, f"{_STYLE}style")
    parents: list[Element] = []
    unfinished = None  # the cell or style whose insides are being read
    for event, element in iterparse(xml, ("start", "end")):
        if unfinished is not None and element is not unfinished:
            continue
        yield event, element
        if event == "start":
            parents.append(element)
            if element.tag in whole_tags:
                unfinished = element
        else:
            unfinished = None
            parents.pop()
            if parents:
                parents[-1].remove(element)


def _properties(style: Element) -> dict[str, str]:
    return {key: value for group in style for key, value in group.items()}


class _SheetReader:
    """Builds one sheet's rows.

    A row or cell says how often it repeats. Empty ones wait until something follows them, since
    most only pad the sheet to its millionth row.
    """

    def __init__(self, source: str, styles: _Styles, budget: SizeBudget) -> None:
        self._source = source
        self._styles = styles
        self._budget = budget
        self._rows: list[list[str]] = []
        self._width = 0
        self._waiting_rows = 0
        self._row: list[str] = []
        self._row_repeats = 1
        self._waiting_cells = 0
        self._shared_texts: dict[str, str] = {}  # so that equal cells take the room of one

    def read(self, sheet: Element, events: Iterator[tuple[str, Element]]) -> list[list[str]]:
        """The sheet's rows, taking from `events` up to its end."""
        for event, element in events:
            if element is sheet:
                break
            if event == "end" and element.tag in _CELLS:
                self._add_cell(element)
            elif event == "start" and element.tag == f"{_TABLE}table-row":
                self._start_row(element)
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                self._end_row()
        self._budget.claim_sheet(self._source, len(self._rows), self._width)
        return self._rows

    def _start_row(self, row: Element) -> None:
        self._row = []
        self._row_repeats = int(row.get(f"{_TABLE}number-rows-repeated", 1))
        self._waiting_cells = 0

    def _add_cell(self, cell: Element) -> None:
        # A cell's other children are comments and drawings.
        paragraphs = [self._text_within(child) for child in cell if child.tag in _PARAGRAPHS]
        text = _cell_text(cell, paragraphs)
        repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        if not text:
            self._waiting_cells += repeats
            return
        self._width = max(self._width, len(self._row) + self._waiting_cells + repeats)
        height = len(self._rows) + self._waiting_rows + max(1, self._row_repeats)
        if height * self._width > limits.WORKBOOK_CELLS or height > limits.TABLE_ROWS:
            self._budget.claim_sheet(self._source, height, self._width)  # which refuses it
        self._row += [""] * self._waiting_cells
        self._row += [self._shared_texts.setdefault(text, text)] * repeats
        self._waiting_cells = 0

    def _end_row(self) -> None:
        if not self._row:
            self._waiting_rows += self._row_repeats
            return
        self._rows.extend([] for _ in range(self._waiting_rows))
        self._rows.extend(self._row.copy() for _ in range(self._row_repeats))
        self._waiting_rows = 0

    def _text_within(self, element: Element) -> str:
        """The text of a paragraph, or of a part of one."""
        if element.tag in _SPACES:
            count = int(element.get(f"{_TEXT}c", 1))
            self._budget.claim_unzipped(self._source, count)
            return _SPACES[element.tag] * count
        pieces = [element.text or ""]
        for child in element:
            pieces += [self._text_within(child), child.tail or ""]
        text = "".join(pieces)
        if element.tag != f"{_TEXT}span":
            return text
        style = self._styles.get(element.get(f"{_TEXT}style-name", ""), {})
        is_struck = any(style.get(key, "none") != "none" for key in _STRIKES)
        is_raised = bool(_RAISED.match(style.get(f"{_STYLE}text-position", "")))
        return styled_text(text, is_struck=is_struck, is_raised=is_raised)


def _cell_text(cell: Element, paragraphs: list[str]) -> str:
    """A cell's text, from its stored value and the paragraphs that show it."""
    shown = "\n".join(paragraphs)
    value_type = cell.get(f"{_OFFICE}value-type")
    number = cell.get(f"{_OFFICE}value")
    if "error" in (value_type, cell.get(f"{_LIBREOFFICE}value-type")):
        return shown or "#ERROR!"
    if value_type in ("float", "currency") and number is not None:
        return _number_text(float(number), shown)
    if value_type == "percentage" and number is not None:
        return percent_text(float(number))
    if value_type == "date":
        return cell.attrib[f"{_OFFICE}date-value"].replace("T", " ")
    if value_type == "time":
        return _time_text(cell.attrib[f"{_OFFICE}time-value"], shown)
    if value_type == "boolean":
        return cell.attrib[f"{_OFFICE}boolean-value"].upper()
    if f"{_TABLE}formula" in cell.attrib and value_type != "string" and not paragraphs:
        return UNCALCULATED
    return cell.get(f"{_OFFICE}string-value") or shown


def _number_text(number: float, shown: str) -> str:
    """The number as stored, unless it is shown with leading zeros or stands for an error."""
    text = value_text(number)
    is_padded = shown.isdigit() and shown == text.zfill(len(shown))
    is_error = shown.startswith(("#", "Err:"))
    return shown if is_padded or is_error else text


def _time_text(stored: str, shown: str) -> str:
    parts = _DURATION.fullmatch(stored)
    if not parts:
        return shown or stored
    hours, minutes, seconds = map(int, parts.groups())
    return duration_text(3600 * hours + 60 * minutes + seconds)
