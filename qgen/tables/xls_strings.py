"""The shared strings of an XLS workbook that have a part crossed out or raised."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from struct import iter_unpack, unpack, unpack_from

from qgen.tables.cells import run_text

_FONT, _CONTINUE, _STRINGS = 0x31, 0x3C, 0xFC
_STRUCK, _RAISED = 0x08, 1
_WIDE, _PHONETIC, _RICH = 1, 4, 8


def marked_strings(records: Sequence[tuple[int, bytes]]) -> dict[int, str]:
    """By index. `records` are those before the first sheet."""
    fonts = [unpack_from("<2xH4xH", body) for kind, body in records if kind == _FONT]
    looks = {
        at + (at >= 4): (bool(flags & _STRUCK), position == _RAISED)  # there is no font 4
        for at, (flags, position) in enumerate(fonts)
        if flags & _STRUCK or position == _RAISED
    }
    start = next((at for at, (kind, _) in enumerate(records) if kind == _STRINGS), None)
    if not looks or start is None:
        return {}
    rest = takewhile(lambda record: record[0] == _CONTINUE, records[start + 1 :])
    table = _Strings([records[start][1], *(body for _, body in rest)])
    marked = {}
    for index, (units, runs) in enumerate(table.strings()):
        if any(font in looks for _, font in runs):
            marked[index] = ""
            for (first, font), (end, _) in pairwise([(0, -1), *runs, (len(units), -1)]):
                struck, raised = looks.get(font, (False, False))
                part = units[2 * first : 2 * end].decode("utf-16-le", "replace")
                marked[index] += run_text(part, struck=struck, raised=raised)
    return marked


class _Strings:
    """The table of strings, which runs on through several records."""

    def __init__(self, bodies: list[bytes]) -> None:
        self._bodies, self._body, self._at = iter(bodies), b"", 0

    def strings(self) -> Iterator[tuple[bytes, list[tuple[int, int]]]]:
        """Each in UTF-16, with the start and font of each of its runs."""
        for _ in range(unpack("<4xI", self._take(8))[0]):
            length, flags = unpack("<HB", self._take(3))
            runs = int.from_bytes(self._take(2), "little") if flags & _RICH else 0
            phonetic = int.from_bytes(self._take(4), "little") if flags & _PHONETIC else 0
            yield self._text(length, flags), list(iter_unpack("<HH", self._take(4 * runs)))
            self._take(phonetic)

    def _text(self, length: int, flags: int) -> bytes:
        units = b""
        while True:
            size = 2 if flags & _WIDE else 1
            here = min(length - len(units) // 2, (len(self._body) - self._at) // size)
            part = self._take(here * size)
            units += part if size == 2 else part.decode("latin-1").encode("utf-16-le")
            if len(units) == 2 * length:
                return units
            flags = self._take(1)[0]  # each record says anew how wide its characters are

    def _take(self, size: int) -> bytes:
        taken = b""
        while len(taken) < size:
            if self._at == len(self._body):
                self._body, self._at = next(self._bodies, b""), 0
                if not self._body:
                    raise ValueError("the table of strings ends early")
            part = self._body[self._at : self._at + size - len(taken)]
            taken, self._at = taken + part, self._at + len(part)
        return taken
