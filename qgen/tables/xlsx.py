"""Surveying the XML of an XLSX workbook."""

import posixpath
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring
from xml.parsers import expat
from zipfile import ZipFile

from qgen import limits
from qgen.tables.cells import UNCALCULATED, Survey, percent_styles
from qgen.tables.table import check_limit

WORKBOOK_PART = "xl/workbook.xml"


def survey_xlsx(archive: ZipFile, name: str) -> list[Survey]:
    """A survey of each sheet, in workbook order."""
    parts = {part.replace("\\", "/").lower(): part for part in archive.namelist()}

    def parse(part: str) -> Element:
        return fromstring(archive.read(parts[part]))

    workbook = parse(WORKBOOK_PART)
    targets = {
        link.get("Id"): link.attrib["Target"] for link in parse("xl/_rels/workbook.xml.rels")
    }
    percent = _percent_styles(parse("xl/styles.xml")) if "xl/styles.xml" in parts else set()
    never_calculated = any(
        settings.get("fullCalcOnLoad") in ("1", "true")
        for settings in workbook.iterfind("{*}calcPr")
    )
    sheets = workbook.findall("{*}sheets/{*}sheet")
    check_limit(name, len(sheets), limits.TABLE_SHEETS, "sheets")
    surveys = []
    for sheet in sheets:
        link = {_local(key): value for key, value in sheet.items()}["id"]
        part = posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/").lower()
        scanner = _SheetScanner(percent, never_calculated)
        with archive.open(parts[part]) as xml:
            scanner.parser.ParseFile(xml)
        surveys.append(scanner.survey)
    return surveys


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _percent_styles(styles: Element) -> set[int]:
    custom = {
        int(entry.attrib["numFmtId"]): entry.get("formatCode", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    formats = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return percent_styles(formats, custom)


@lru_cache(maxsize=1024)
def _column_index(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


class _SheetScanner:
    """Follows the cells of one sheet. Text is collected only for errors and formulas."""

    def __init__(self, percent: set[int], never_calculated: bool) -> None:
        self.survey = Survey()
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self._percent = {str(style) for style in percent}
        # A library that cannot calculate stores 0, and asks for a calculation on loading.
        self._placeholder = "0" if never_calculated else None
        self._row = self._column = -1
        self._cell: dict[str, str] | None = None
        self._result: list[str] = []

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if tag == "c":
            self._start_cell(attributes)
        elif tag == "row":
            self._row = int(attributes["r"]) - 1 if "r" in attributes else self._row + 1
            self._column = -1
        elif tag in ("v", "is", "f") and self._cell is not None:
            self._start_content(tag, self._cell)
        elif tag == "extLst":
            self._cell = None

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self._cell = attributes
        if reference := attributes.get("r"):
            letters = reference.rstrip("0123456789")
            self._row, self._column = int(reference[len(letters) :]) - 1, _column_index(letters)
        else:
            self._column += 1

    def _start_content(self, tag: str, cell: dict[str, str]) -> None:
        self.survey.include(self._row, self._column)
        if cell.get("s", "0") in self._percent and tag == "v":
            self.survey.percentages.append((self._row, self._column))
        if tag == "f" or cell.get("t") == "e":
            self.parser.EndElementHandler = self._end
        if tag != "f" and self.parser.EndElementHandler:
            self.parser.CharacterDataHandler = self._result.append

    def _end(self, name: str) -> None:
        if name.rpartition(":")[2] != "c" or self._cell is None:
            return
        result, kind = "".join(self._result).strip(), self._cell.get("t")
        is_empty_text = kind in ("str", "inlineStr") and self.parser.CharacterDataHandler
        if kind == "e":
            self.survey.errors[self._row, self._column] = result or UNCALCULATED
        elif result == self._placeholder or not (result or is_empty_text):
            self.survey.errors[self._row, self._column] = UNCALCULATED
        self._result.clear()
        self.parser.EndElementHandler = self.parser.CharacterDataHandler = None
