"""reportlab's canvas, made to write less. All that uses its inner document is here."""

import re
import zlib
from functools import cache
from io import BytesIO
from math import ceil, floor
from pathlib import Path
from typing import Any

from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import (
    PDFArray,
    PDFDictionary,
    PDFName,
    PDFObjectReference,
    PDFPages,
    PDFStream,
)
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

rl_config.useA85 = 0  # binary streams take half the time
rl_config.ttfAsciiReadable = 0  # embed only the letters that are used

_FORM_IN_USE = re.compile(r"/FormXob\.(\w+) Do")

Box = tuple[float, float, float, float]  # left, bottom, right, top


class _QuickCompression:
    """A stream filter that takes under half the time of reportlab's, for slightly larger files."""

    pdfname = "FlateDecode"

    def encode(self, content: str | bytes) -> bytes:
        return zlib.compress(content.encode() if isinstance(content, str) else content, level=2)


class _PageTree(PDFPages):
    """The list of pages, with the size that they inherit from it."""

    __NoDefault__ = [*PDFPages.__NoDefault__, "MediaBox"]  # noqa: RUF012


class LeanCanvas(Canvas):
    """A canvas that takes each page whole, as its operators.

    Writing a page's dictionary, and copying it in `merge`, takes longer than its content does.
    So pages share their size and their list of fonts and forms, and state no defaults.
    """

    _doc: Any
    _pages: Any
    _formsinuse: list[str]

    def __init__(self, output: BytesIO, first_font: str) -> None:
        super().__init__(output, invariant=True, pageCompression=0, initialFontName=first_font)  # type: ignore[arg-type]
        self._doc.defaultStreamFilters = [_QuickCompression()]
        self._pages = self._doc.Pages = self._doc.Catalog.Pages = _PageTree()
        self._usual_size: tuple[float, float] | None = None  # that of the first page
        self._forms = PDFDictionary()
        resources = {"Font": PDFObjectReference("BasicFonts"), "XObject": self._forms}
        self._resources = self._doc.Reference(PDFDictionary(resources))
        self.embed = cache(self._embed)

    def add_page(self, width: float, height: float, operators: str) -> None:
        compression = _QuickCompression()
        named = PDFDictionary({"Filter": PDFName(compression.pdfname)})
        content = PDFStream(named, compression.encode(operators))
        page = {
            "Type": PDFName("Page"),
            "Parent": self._doc.Reference(self._pages),
            "Resources": self._resources,
            "Contents": self._doc.Reference(content),
        }
        if self._usual_size is None:
            self._usual_size = (width, height)
            self._pages.MediaBox = PDFArray([0, 0, width, height])
        elif (width, height) != self._usual_size:
            page["MediaBox"] = PDFArray([0, 0, width, height])
        self._doc.addPage(PDFDictionary(page))

    def add_form(self, box: Box, operators: str) -> str:
        """Keep these operators once in the file. Returns the operator that shows them."""
        name = self._begin_form(box)
        self.addLiteral(operators)
        self._formsinuse += _FORM_IN_USE.findall(operators)
        return self._end_form(name)

    def add_image(self, box: Box, file: Path) -> str:
        """Keep an image in the file. Returns the operator that shows it in this box."""
        left, bottom, right, top = box
        name, image = self._begin_form(box), ImageReader(BytesIO(file.read_bytes()))
        self.drawImage(image, left, bottom, right - left, top - bottom, mask="auto")
        return self._end_form(name)

    def _begin_form(self, box: Box) -> str:
        name = f"shared{len(self._forms.dict) + 1}"
        left, bottom, right, top = box
        self.beginForm(name, floor(left), floor(bottom), ceil(right), ceil(top))
        return name

    def _end_form(self, name: str) -> str:
        self.endForm()
        name_in_file = self._doc.getXObjectName(name)
        self._forms[name_in_file] = PDFObjectReference(name_in_file)
        return f"/{name_in_file} Do"

    def _embed(self, character: str, font: TTFont) -> tuple[str, str]:
        """Put a character in the file. Returns its font's name there, and its hexadecimal code."""
        ((subset, code),) = font.splitString(character, self._doc)
        return font.getSubsetInternalName(subset, self._doc), code.hex()
