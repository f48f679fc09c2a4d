"""ODS, read straight from its XML.

Finding the errors, percentages and repeat counts that calamine hides is all of the work already.
"""

import re
from xml.parsers import expat
from zipfile import ZipFile

from qgen import limits
from qgen.tables.cells import (
    UNCALCULATED,
    cell_text,
    duration_text,
    percent_text,
    run_text,
    sheet_notices,
)
from qgen.tables.table import Allowance, Table, check_limit, sheet_source

MEDIA_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"

_CELLS = ("table-cell", "covered-table-cell")
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_TEXT_MARKUP = ("p", "h", "span", "a", *_SPACES)
_STRIKES = ("text-line-through-style", "text-line-through-type")
_RAISED = re.compile("super|[1-9]")
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+)(?:\.\d+)?S")


def read_ods(archive: ZipFile, name: str, allowance: Allowance) -> list[Table]:
    """A table for each sheet."""
    reader = _Reader(name, allowance)
    parser = expat.ParserCreate()
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.add_text
    with archive.open("content.xml") as xml:
        parser.ParseFile(xml)
    return reader.tables


class _Reader:
    """Builds rows. Empty runs wait until something follows them, as most pad the sheet's edge."""

    def __init__(self, name: str, allowance: Allowance) -> None:
        self.tables: list[Table] = []
        self._name = self._source = name
        self._allowance = allowance
        self._rows: list[list[str]] = []
        self._row: list[str] = []
        self._row_repeats = self._empty_rows = self._empty_cells = self._width = 0
        self._cell: dict[str, str] | None = None
        self._paragraphs: list[list[str]] = []
        self._in_paragraph = False
        self._ignored_depth = 0
        self._shared: dict[str, str] = {}
        self._styles: dict[str, dict[str, str]] = {}  # the properties of each, by name
        self._style: dict[str, str] = {}  # the one being defined
        self._spans: list[dict[str, str]] = []
        self._is_hidden = False

    def start(self, name: str, qualified: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        attributes = {key.rpartition(":")[2]: value for key, value in qualified.items()}
        if self._cell is not None:
            self._start_within_cell(tag, attributes)
        elif tag in _CELLS:
            self._cell, self._paragraphs = attributes, []
            if "error" in (value for key, value in qualified.items() if key.endswith("value-type")):
                attributes["value-type"] = "error"
        elif tag == "table-row":
            self._row, self._empty_cells = [], 0
            self._row_repeats = int(attributes.get("number-rows-repeated", 1))
        elif tag == "table":
            check_limit(self._name, len(self.tables) + 1, limits.TABLE_SHEETS, "sheets")
            self._source = sheet_source(self._name, attributes.get("name", ""))
            self._rows, self._empty_rows, self._width = [], 0, 0
            self._is_hidden = self._style_of(attributes).get("display") == "false"
        elif tag == "style":
            self._style = self._styles.setdefault(attributes.get("name", ""), {})
        elif tag in ("table-properties", "text-properties"):
            self._style.update(attributes)

    def _style_of(self, attributes: dict[str, str]) -> dict[str, str]:
        return self._styles.get(attributes.get("style-name", ""), {})

    def _start_within_cell(self, tag: str, attributes: dict[str, str]) -> None:
        if self._ignored_depth or (tag not in _TEXT_MARKUP and not self._in_paragraph):
            self._ignored_depth += 1  # a comment or a drawing
        elif tag in ("p", "h"):
            self._paragraphs.append([])
            self._in_paragraph = True
        elif tag == "span":
            self._spans.append(self._style_of(attributes))
        elif tag in _SPACES:
            count = int(attributes.get("c", 1))
            self._allowance.claim_unzipped(self._source, count)
            self.add_text(_SPACES[tag] * count)

    def add_text(self, text: str) -> None:
        if not self._in_paragraph:
            return
        for style in self._spans:
            struck = any(style.get(key, "none") != "none" for key in _STRIKES)
            raised = bool(_RAISED.match(style.get("text-position", "")))
            text = run_text(text, struck=struck, raised=raised)
        self._paragraphs[-1].append(text)

    def end(self, name: str) -> None:
        tag = name.rpartition(":")[2]
        if self._ignored_depth:
            self._ignored_depth -= 1
        elif tag in ("p", "h"):
            self._in_paragraph = False
        elif tag == "span" and self._spans:
            self._spans.pop()
        elif tag in _CELLS and self._cell is not None:
            self._end_cell(self._cell)
        elif tag == "table-row":
            self._end_row()
        elif tag == "table":
            self._allowance.claim_sheet(self._source, len(self._rows), self._width)
            notices = sheet_notices(self._source, self._rows, self._is_hidden)
            self.tables.append(Table(self._source, self._rows, notices=notices))

    def _end_cell(self, cell: dict[str, str]) -> None:
        self._cell = None
        text = _text(cell, ["".join(paragraph) for paragraph in self._paragraphs])
        repeats = int(cell.get("number-columns-repeated", 1))
        if not text:
            self._empty_cells += repeats
            return
        self._width = max(self._width, len(self._row) + self._empty_cells + repeats)
        height = len(self._rows) + self._empty_rows + max(1, self._row_repeats)
        if height * self._width > limits.WORKBOOK_CELLS or height > limits.TABLE_ROWS:
            self._allowance.claim_sheet(self._source, height, self._width)  # which refuses it
        self._row += [""] * self._empty_cells + [self._shared.setdefault(text, text)] * repeats
        self._empty_cells = 0

    def _end_row(self) -> None:
        if not self._row:
            self._empty_rows += self._row_repeats
            return
        self._rows.extend([] for _ in range(self._empty_rows))
        self._rows.extend(self._row.copy() for _ in range(self._row_repeats))
        self._empty_rows = 0


def _text(cell: dict[str, str], paragraphs: list[str]) -> str:
    shown = "\n".join(paragraphs)
    match cell.get("value-type"):
        case "error":
            return shown or "#ERROR!"
        case "float" | "currency" if "value" in cell:
            text = cell_text(float(cell["value"]))
            is_padded = shown.isdigit() and shown == text.zfill(len(shown))
            return shown if is_padded or shown.startswith(("#", "Err:")) else text
        case "percentage" if "value" in cell:
            return percent_text(float(cell["value"]))
        case "date":
            return cell["date-value"].replace("T", " ")
        case "time" if parts := _DURATION.fullmatch(cell["time-value"]):
            return duration_text(3600 * int(parts[1]) + 60 * int(parts[2]) + int(parts[3]))
        case "time":
            return shown or cell["time-value"]
        case "boolean":
            return cell["boolean-value"].upper()
        case kind if "formula" in cell and kind != "string" and not paragraphs:
            return UNCALCULATED
    return cell.get("string-value") or shown
