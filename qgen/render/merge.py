"""Joins PDFs that `pdf_bytes` wrote, by renumbering their objects.

A general merger parses every page and holds them all: with pypdf that took a tenth of a large
build's time, on one core. This one copies streams unread, a part at a time, and so can rely on
nothing but reportlab's plain layout: one cross-reference table and one flat page tree.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

_REFERENCE = re.compile(rb"(\d+) 0 R\b")
_CATALOG, _PAGES, _OUTLINE, _INFO = 1, 2, 3, 4
# Each part's own catalogue, information and bookmarks are left behind.
_DOCUMENT_LEVEL = re.compile(rb"/Type /(?:Catalog|Outlines)\b|/Producer \(|/Title \(")


def merge_pdfs(
    parts: Sequence[Path], bookmarks: Sequence[tuple[str, int]], title: str, target: Path
) -> None:
    """Each bookmark is a title and the number of pages that it covers."""
    with target.open("wb") as file:
        writer = _Writer(file)
        branches = [writer.copy(part.read_bytes()) for part in parts]
        kids = " ".join(f"{number} 0 R" for number in branches)
        writer.put(_PAGES, f"/Type /Pages /Count {len(writer.pages)} /Kids [{kids}]")
        writer.outline(bookmarks)
        writer.put(_CATALOG, f"/Type /Catalog /Pages {_PAGES} 0 R /Outlines {_OUTLINE} 0 R")
        writer.put(_INFO, f"/Title {_text(title)} /Creator (qgen)")
        writer.close()


def _text(text: str) -> str:
    return f"<feff{text.encode('utf-16-be', 'replace').hex()}>"


def _objects(pdf: bytes) -> Iterator[bytes]:
    """Each object after its "N 0 obj", in order of number."""
    table = int(pdf[pdf.rindex(b"startxref") :].split()[1])
    starts = [int(start) for start in re.findall(rb"(\d{10}) \d{5} n", pdf[table:])]
    ends = dict(zip(sorted(starts), [*sorted(starts)[1:], table], strict=True))
    return (pdf[pdf.index(b"obj", start) + 3 : ends[start]] for start in starts)


class _Writer:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.offsets = [0] * _INFO
        self.pages: list[int] = []
        file.write(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")

    def _write(self, number: int, body: bytes) -> None:
        self.offsets += [0] * (number - len(self.offsets))
        self.offsets[number - 1] = self.file.tell()
        self.file.write(b"%d 0 obj%b" % (number, body))

    def put(self, number: int, dictionary: str) -> None:
        self._write(number, f"\n<< {dictionary} >>\nendobj\n".encode())

    def copy(self, pdf: bytes) -> int:
        """Copy a part, and return the number of its page tree."""
        shift, branch = len(self.offsets), 0
        for number, body in enumerate(_objects(pdf), start=shift + 1):
            head, keyword, stream = body.partition(b"\nstream")
            head = _REFERENCE.sub(lambda found: b"%d 0 R" % (int(found[1]) + shift), head)
            if _DOCUMENT_LEVEL.search(head):
                head, keyword, stream = b"\nnull\nendobj\n", b"", b""
            elif b"/Type /Pages" in head:
                branch = number
                self.pages += map(int, _REFERENCE.findall(head))
                head = head.replace(b"/Type /Pages", b"/Type /Pages /Parent %d 0 R" % _PAGES)
            self._write(number, head + keyword + stream)
        return branch

    def outline(self, bookmarks: Sequence[tuple[str, int]]) -> None:
        first, last = len(self.offsets) + 1, len(self.offsets) + len(bookmarks)
        page = 0
        for number, (title, length) in enumerate(bookmarks, start=first):
            links = f"/Prev {number - 1} 0 R " * (number > first)
            links += f"/Next {number + 1} 0 R " * (number < last)
            place = f"/Dest [{self.pages[page]} 0 R /Fit]"
            self.put(number, f"/Title {_text(title)} /Parent {_OUTLINE} 0 R {links}{place}")
            page += length
        ends = f"/First {first} 0 R /Last {last} 0 R"
        self.put(_OUTLINE, f"/Type /Outlines /Count {len(bookmarks)} {ends}")

    def close(self) -> None:
        table, size = self.file.tell(), len(self.offsets) + 1
        self.file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self.file.writelines(b"%010d 00000 n \n" % offset for offset in self.offsets)
        trailer = f"<< /Size {size} /Root {_CATALOG} 0 R /Info {_INFO} 0 R >>"
        self.file.write(f"trailer\n{trailer}\nstartxref\n{table}\n%%EOF\n".encode())
