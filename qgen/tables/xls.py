"""Surveying the records of an XLS workbook."""

from collections.abc import Iterator
from struct import unpack_from

from qgen import limits
from qgen.errors import InputError
from qgen.tables.cells import Survey, telling_formats
from qgen.tables.compound import read_stream
from qgen.tables.table import check_limit
from qgen.tables.xls_strings import marked_strings

_END, _PASSWORD, _SHEET, _STYLE, _FORMAT = 0x0A, 0x2F, 0x85, 0xE0, 0x41E
_FORMULA, _BOOLEAN_OR_ERROR, _NUMBER_RUN = 0x06, 0x205, 0xBD
_NUMBERS = (0x203, 0x27E)
_SHARED_TEXT = 0xFD
_TEXTS = (0xD6, _SHARED_TEXT, 0x204)
_CELLS = frozenset([_FORMULA, _BOOLEAN_OR_ERROR, _NUMBER_RUN, *_NUMBERS, *_TEXTS])

_NOT_A_NUMBER = b"\xff\xff"
_ERROR_RESULT, _EMPTY_RESULT = 2, 3
_ERRORS = {
    0x00: "#NULL!",
    0x07: "#DIV/0!",
    0x0F: "#VALUE!",
    0x17: "#REF!",
    0x1D: "#NAME?",
    0x24: "#NUM!",
    0x2A: "#N/A",
}


def survey_xls(data: bytes, name: str) -> list[Survey]:
    """A survey of each sheet, in workbook order."""
    stream = read_stream(data, "Workbook", "Book")
    records = list(_records(stream, 0)) if stream else []
    if not stream or any(kind == _PASSWORD for kind, _ in records):
        raise InputError(
            f"{name} has a password, or is not a workbook. Save the sheet as XLSX or CSV, with no "
            "password."
        )
    styles = [unpack_from("<H", body, 2)[0] for kind, body in records if kind == _STYLE]
    # Only the ASCII in a format matters, so either of its encodings will do.
    formats = {
        unpack_from("<H", body)[0]: body[3:].replace(b"\0", b"").decode("latin-1")
        for kind, body in records
        if kind == _FORMAT
    }
    telling = telling_formats(styles, formats)
    starts = [unpack_from("<I", body)[0] for kind, body in records if kind == _SHEET]
    check_limit(name, len(starts), limits.TABLE_SHEETS, "sheets")
    marked = marked_strings(records)
    return [_survey_sheet(stream, start, telling, marked) for start in starts]


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """Each record's kind and body, up to the end of this part of the stream."""
    while True:
        kind, size = unpack_from("<HH", stream, position)
        if kind == _END:
            return
        yield kind, stream[position + 4 : position + 4 + size]
        position += 4 + size


def _survey_sheet(
    stream: bytes, start: int, telling: dict[int, str], marked: dict[int, str]
) -> Survey:
    survey = Survey()
    for kind, body in _records(stream, start):
        if kind not in _CELLS:
            continue
        row, first = unpack_from("<HH", body)
        style_offsets = range(4, len(body) - 2, 6) if kind == _NUMBER_RUN else [4]
        for column, offset in enumerate(style_offsets, first):
            survey.include(row, column)
            if code := telling.get(unpack_from("<H", body, offset)[0]):
                survey.formatted.append((row, column, code))
        result = body[6] if kind == _FORMULA and body[12:14] == _NOT_A_NUMBER else None
        if result == _EMPTY_RESULT:
            survey.empty_formulas += 1
        elif result == _ERROR_RESULT:
            survey.texts[row, first] = _ERRORS.get(body[8], "#ERROR!")
        elif kind == _BOOLEAN_OR_ERROR and body[7]:
            survey.texts[row, first] = _ERRORS.get(body[6], "#ERROR!")
        elif marked and kind == _SHARED_TEXT and (at := unpack_from("<I", body, 6)[0]) in marked:
            survey.texts[row, first] = marked[at]
    return survey
