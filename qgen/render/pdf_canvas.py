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
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFObjectReference, PDFStream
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


class LeanCanvas(Canvas):
    """A canvas that takes each page whole, as its operators.

    Writing a page's dictionary, and copying it in `merge`, takes longer than its content does.
    So pages share their lists of fonts and forms, and state no defaults.
    """

    _doc: Any
    _formsinuse: list[str]

    def __init__(self, output: BytesIO, first_font: str) -> None:
        super().__init__(output, invariant=True, pageCompression=0, initialFontName=first_font)  # type: ignore[arg-type]
        self._doc.defaultStreamFilters = [_QuickCompression()]
        self._form_count = 0
        self.embed = cache(self._embed)
        self._resources = cache(self._new_resources)

    def add_page(self, width: float, height: float, operators: str) -> None:
        compression = _QuickCompression()
        named = PDFDictionary({"Filter": PDFName(compression.pdfname)})
        content = PDFStream(named, compression.encode(operators))
        page = {
            "Type": PDFName("Page"),
            "Parent": self._doc.Reference(self._doc.Pages),
            "MediaBox": PDFArray([0, 0, width, height]),  # some readers fail on a shared one
            "Resources": self._resources(frozenset(_FORM_IN_USE.findall(operators))),
            "Contents": self._doc.Reference(content),
        }
        self._doc.addPage(PDFDictionary(page))

    def _new_resources(self, forms: frozenset[str]) -> Any:
        fonts = PDFObjectReference("BasicFonts")
        listed = {"Font": fonts, "XObject": self._doc.xobjDict(sorted(forms))}
        return self._doc.Reference(PDFDictionary(listed))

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
        self._form_count += 1
        name = f"shared{self._form_count}"
        left, bottom, right, top = box
        self.beginForm(name, floor(left), floor(bottom), ceil(right), ceil(top))
        return name

    def _end_form(self, name: str) -> str:
        self.endForm()
        return f"/{self._doc.getXObjectName(name)} Do"

    def _embed(self, character: str, font: TTFont) -> tuple[str, str]:
        """Put a character in the file. Returns its font's name there, and its hexadecimal code."""
        ((subset, code),) = font.splitString(character, self._doc)
        return font.getSubsetInternalName(subset, self._doc), code.hex()
