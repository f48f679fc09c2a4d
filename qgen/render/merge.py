"""Joins PDFs that were printed in parts."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pypdf import PdfWriter

_ABSENT = ("/Annots", "/B")  # links and articles, which pypdf need not look for


class MergedPdf:
    """One PDF with all the bookmarks of its parts, and the first one's title.

    It takes each part as it comes, while later ones are still being printed. The same parts
    always give the same bytes.
    """

    def __init__(self) -> None:
        self._first: Path | None = None
        self._writer: PdfWriter | None = None

    def append(self, part: Path) -> None:
        if self._first is None:
            self._first = part
            return
        from pypdf import PdfReader, PdfWriter  # slow to import, and a small class never needs it

        if self._writer is None:
            self._writer = PdfWriter()
            self._writer.add_metadata(PdfReader(self._first).metadata or {})
            self.append(self._first)
        with PdfReader(part) as reader:
            self._writer.append(reader, excluded_fields=_ABSENT)
            self._writer.reset_translation(reader)  # or the writer would keep every part in memory

    def write(self, target: Path) -> None:
        if self._writer is None:
            assert self._first
            shutil.copyfile(self._first, target)
            return
        with target.open("wb") as file:  # pypdf would open it without a buffer
            self._writer.write(file)
