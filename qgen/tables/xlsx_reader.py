"""Reads an XLSX workbook: calamine gives the values, and a survey of the XML corrects them.

The survey is our own because a mark depends on what calamine leaves out. It gives a formula with
no result as a blank, and it drops number formats and fonts. It also allocates a sheet's whole
rectangle, and ends the process if one stray cell makes that too large.

openpyxl shows more, but only a formula or its result, never both. Reading twice with it takes
over four times as long as calamine and the survey together.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder, fromstring
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook

from qgen import limits
from qgen.tables.table import SizeBudget, Table, check_limit, damage_error
from qgen.tables.workbooks import (
    UNCALCULATED,
    format_matters,
    formatted_text,
    sheet_source,
    sheet_table,
    styled_text,
    value_text,
)
from qgen.tables.xlsx_parts import TRUE_VALUES, Parts, local_name
from qgen.tables.zip_files import Archive

Place = tuple[int, int]  # a row and a column, both from 0

_BUILT_IN_PERCENTAGES = {9: "0%", 10: "0.00%"}


class _Context(NamedTuple):
    """What the rest of a workbook says about its cells. Indices are kept as a cell spells them."""

    number_formats: dict[str, str]  # those that matter, by the index of the style
    marked_strings: dict[str, str]  # those with a part crossed out or raised, by index
    wants_calculating: bool


@dataclass(slots=True)
class _Survey:
    """What calamine does not tell about a sheet."""

    height: int = 0
    width: int = 0
    replacements: dict[Place, str] = field(default_factory=dict)
    number_formats: list[tuple[int, int, str]] = field(default_factory=list)  # row, column, format


def read_xlsx(archive: Archive, name: str, budget: SizeBudget) -> list[Table]:
    """A table for each worksheet."""
    parts = Parts(archive)
    check_limit(name, len(parts.worksheets), limits.TABLE_SHEETS, "sheets")
    context = _Context(
        _formats_that_matter(archive.read(parts.styles)) if parts.styles in archive else {},
        _marked_strings(archive.read(parts.strings)) if parts.strings in archive else {},
        parts.wants_calculating,
    )
    surveys = []
    for sheet in parts.worksheets:
        with archive.open(sheet.part) as xml:
            survey = _Surveyor(context).survey(xml)
        budget.claim_sheet(sheet_source(name, sheet.name), survey.height, survey.width)
        surveys.append(survey)
    tables = []
    try:
        workbook = CalamineWorkbook.from_filelike(parts.in_usual_layout())
        for sheet, survey in zip(parts.worksheets, surveys, strict=True):
            cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            rows = _text_rows(cells.to_python(skip_empty_area=False), survey)
            source = sheet_source(name, sheet.name)
            tables.append(sheet_table(source, rows, is_hidden=sheet.is_hidden))
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise damage_error(name) from error
        raise
    return tables


def _formats_that_matter(styles_xml: bytes) -> dict[str, str]:
    """The number format of each style whose format matters, by the style's index."""
    styles = fromstring(styles_xml)
    formats = {
        int(entry.attrib["numFmtId"]): entry.get("formatCode", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    formats.update(_BUILT_IN_PERCENTAGES)
    by_style = {}
    for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        number_format = formats.get(int(style.get("numFmtId", 0)), "")
        if format_matters(number_format):
            by_style[str(index)] = number_format
    return by_style


def _marked_strings(strings_xml: bytes) -> dict[str, str]:
    """The text of each shared string that has a part crossed out or raised, by its index."""
    marked = {}
    if b"strike" in strings_xml or b"superscript" in strings_xml:
        for index, string in enumerate(fromstring(strings_xml).iterfind("{*}si")):
            if text := _marked_text(string):
                marked[str(index)] = text
    return marked


def _marked_text(string: Element) -> str | None:
    """A string's text if a part of it is crossed out or raised, and otherwise None."""
    plain = marked = ""
    for run in string.iterfind("{*}r"):
        text = run.findtext("{*}t", "")
        font = {local_name(one.tag): one.get("val", "1") for one in run.iterfind("{*}rPr/*")}
        is_struck = font.get("strike") in TRUE_VALUES
        is_raised = font.get("vertAlign") == "superscript"
        plain += text
        marked += styled_text(text, is_struck=is_struck, is_raised=is_raised)
    return marked if marked != plain else None


class _Surveyor:
    """Follows the cells of one sheet.

    A sheet has millions of tags, so only their starts are followed. The content of a cell is
    collected only if it may need correcting.
    """

    def __init__(self, context: _Context) -> None:
        self._context = context
        self._survey = _Survey()
        self._parser = expat.ParserCreate()
        self._row = self._column = -1
        self._cell: dict[str, str] | None = None  # the attributes of the latest cell
        self._content = TreeBuilder()

    def survey(self, xml: IO[bytes]) -> _Survey:
        self._parser.StartElementHandler = self._start
        self._parser.ParseFile(xml)
        return self._survey

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if tag == "c":
            self._start_cell(attributes)
        elif tag in ("v", "is", "f") and self._cell is not None:  # a value, a string or a formula
            self._note_filled_cell(self._cell)
            if self._may_need_correcting(tag, self._cell):
                self._start_collecting(self._cell)
                self._start_collected(tag, attributes)
        elif tag == "r" and self._cell is not None:  # a string's first run in a font of its own
            self._start_collecting(self._cell)
            self._start_collected("is", {})
            self._start_collected(tag, attributes)
        elif tag == "row":
            self._row = int(attributes["r"]) - 1 if "r" in attributes else self._row + 1
            self._column = -1
        elif tag == "extLst":  # extensions have formulas too, which belong to no cell
            self._cell = None

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self._cell = attributes
        if reference := attributes.get("r"):
            letters = reference.rstrip("0123456789")
            self._row = int(reference[len(letters) :]) - 1
            self._column = _column_index(letters)
        else:
            self._column += 1

    def _note_filled_cell(self, cell: dict[str, str]) -> None:
        survey = self._survey
        if self._row >= survey.height:
            survey.height = self._row + 1
        if self._column >= survey.width:
            survey.width = self._column + 1
        if number_format := self._context.number_formats.get(cell.get("s", "0")):
            survey.number_formats.append((self._row, self._column, number_format))

    def _may_need_correcting(self, tag: str, cell: dict[str, str]) -> bool:
        if tag == "f":
            return True
        cell_type = cell.get("t")
        return cell_type == "e" or (cell_type == "s" and bool(self._context.marked_strings))

    def _start_collecting(self, cell: dict[str, str]) -> None:
        self._content = TreeBuilder()
        self._content.start("c", cell)
        self._parser.StartElementHandler = self._start_collected
        self._parser.CharacterDataHandler = self._content.data
        self._parser.EndElementHandler = self._end_collected

    def _start_collected(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if tag == "c":
            raise ValueError("a cell is within a cell")
        self._content.start(tag, attributes)

    def _end_collected(self, name: str) -> None:
        element = self._content.end(name.rpartition(":")[2])
        if element.tag != "c":
            return
        if replacement := _replacement(element, self._context):
            self._survey.replacements[self._row, self._column] = replacement
        self._parser.StartElementHandler = self._start
        self._parser.CharacterDataHandler = None
        self._parser.EndElementHandler = None


@lru_cache(maxsize=1024)
def _column_index(letters: str) -> int:
    """0 for column A, and 26 for AA."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _replacement(cell: Element, context: _Context) -> str | None:
    """The text of a cell that calamine would misread, or None if its value will do."""
    cell_type = cell.get("t")
    stored = cell.findtext("v")
    value = (stored or "").strip()
    inline_string = cell.find("is")
    if cell_type == "e":
        return value or UNCALCULATED
    if cell_type == "s" and value:
        return context.marked_strings.get(value)
    if inline_string is not None:
        return _marked_text(inline_string)
    if cell.find("f") is None:
        return None
    # A library that cannot calculate stores 0, and asks for a calculation on loading.
    if value == "0" and context.wants_calculating:
        return UNCALCULATED
    is_text_result = cell_type in ("str", "inlineStr") and stored is not None
    return None if value or is_text_result else UNCALCULATED


def _text_rows(values: Sequence[Sequence[object]], survey: _Survey) -> list[list[str]]:
    """calamine's values as text, with the survey's corrections."""
    # A class repeats few values many times, so each is worked out, and held, only once.
    shared_text = lru_cache(maxsize=None, typed=True)(value_text)
    rows = [[shared_text(value) for value in row] for row in values]
    for row, column, number_format in survey.number_formats:
        if row < len(values) and column < len(values[row]):
            value = values[row][column]
            if isinstance(value, int | float) and not isinstance(value, bool):
                rows[row][column] = formatted_text(value, number_format)
    for (row, column), text in survey.replacements.items():
        while len(rows) <= row:
            rows.append([])
        while len(rows[row]) <= column:
            rows[row].append("")
        rows[row][column] = text
    return rows
