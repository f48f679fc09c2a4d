"""Surveying the XML of an XLSX workbook."""

import posixpath
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring
from xml.parsers import expat
from zipfile import ZipFile

from qgen import limits
from qgen.tables.cells import UNCALCULATED, Survey, run_text, telling_formats
from qgen.tables.table import check_limit

WORKBOOK_PART = "xl/workbook.xml"
_STRINGS = "xl/sharedstrings.xml"


def survey_xlsx(archive: ZipFile, name: str) -> list[Survey]:
    """A survey of each sheet, in workbook order."""
    parts = {part.replace("\\", "/").lower(): part for part in archive.namelist()}

    def parse(part: str) -> Element:
        return fromstring(archive.read(parts[part]))

    workbook = parse(WORKBOOK_PART)
    targets = {
        link.get("Id"): link.attrib["Target"] for link in parse("xl/_rels/workbook.xml.rels")
    }
    formats = _formats(parse("xl/styles.xml")) if "xl/styles.xml" in parts else {}
    marked = _marked_strings(archive.read(parts[_STRINGS])) if _STRINGS in parts else {}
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
        scanner = _SheetScanner(formats, marked, never_calculated)
        with archive.open(parts[part]) as xml:
            scanner.parser.ParseFile(xml)
        surveys.append(scanner.survey)
    return surveys


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _formats(styles: Element) -> dict[int, str]:
    custom = {
        int(entry.attrib["numFmtId"]): entry.get("formatCode", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    formats = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return telling_formats(formats, custom)


def _marked_strings(xml: bytes) -> dict[str, str]:
    """By index, the shared strings that have a part crossed out or raised."""
    marked = {}
    if b"strike" in xml or b"superscript" in xml:
        for index, string in enumerate(fromstring(xml).iterfind("{*}si")):
            runs = string.findall("{*}r")
            text = "".join(map(_run, runs))
            if text != "".join(run.findtext("{*}t", "") for run in runs):
                marked[str(index)] = text
    return marked


def _run(run: Element) -> str:
    font = {_local(one.tag): one.get("val", "1") for one in run.iterfind("{*}rPr/*")}
    return run_text(
        run.findtext("{*}t", ""),
        struck=font.get("strike") in ("1", "true"),
        raised=font.get("vertAlign") == "superscript",
    )


@lru_cache(maxsize=1024)
def _column_index(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


class _SheetScanner:
    """Follows the cells of one sheet. Text is collected only where it may need correcting."""

    def __init__(
        self, formats: dict[int, str], marked: dict[str, str], never_calculated: bool
    ) -> None:
        self.survey = Survey()
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self._formats = {str(style): code for style, code in formats.items()}
        self._marked = marked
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
        if (code := self._formats.get(cell.get("s", "0"))) and tag == "v":
            self.survey.formatted.append((self._row, self._column, code))
        if tag == "f" or cell.get("t") == "e" or (self._marked and cell.get("t") == "s"):
            self.parser.EndElementHandler = self._end
        if tag != "f" and self.parser.EndElementHandler:
            self.parser.CharacterDataHandler = self._result.append

    def _end(self, name: str) -> None:
        if name.rpartition(":")[2] != "c" or self._cell is None:
            return
        result, kind = "".join(self._result).strip(), self._cell.get("t")
        is_empty_text = kind in ("str", "inlineStr") and self.parser.CharacterDataHandler
        if kind == "e":
            self.survey.texts[self._row, self._column] = result or UNCALCULATED
        elif kind == "s" and result:
            if result in self._marked:
                self.survey.texts[self._row, self._column] = self._marked[result]
        elif result == self._placeholder or not (result or is_empty_text):
            self.survey.texts[self._row, self._column] = UNCALCULATED
        self._result.clear()
        self.parser.EndElementHandler = self.parser.CharacterDataHandler = None
