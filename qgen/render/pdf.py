"""Paints shapes into a PDF. The same shapes always give the same bytes."""

from collections.abc import Iterable, Sequence
from functools import cache
from io import BytesIO
from typing import NamedTuple, cast

from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from qgen.figures.shapes import Circle, Drawing, Outline, Pen, Picture, Placed, Shape, Text
from qgen.fonts import SERIF, Typefaces

rl_config.useA85 = 0  # binary streams take half the time
rl_config.ttfAsciiReadable = 0  # embed only the letters that are used

_ARC = 0.5523  # the control point of a Bézier quarter circle


class Chapter(NamedTuple):
    """Pages with a bookmark, if it has a title."""

    title: str
    pages: Sequence[Drawing]


def pdf_bytes(chapters: Iterable[Chapter], title: str, faces: Typefaces) -> bytes:
    output = BytesIO()
    body_font = faces.runs(" ", SERIF)[0].font.fontName
    canvas = Canvas(output, invariant=True, pageCompression=1, initialFontName=body_font)  # type: ignore[arg-type]
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator("qgen")
    painter = _Painter(canvas, faces)
    for number, chapter in enumerate(chapters):
        for at, page in enumerate(chapter.pages):
            canvas.setPageSize((page.width, page.height))
            if chapter.title and not at:
                canvas.bookmarkPage(f"chapter{number}")
                canvas.addOutlineEntry(chapter.title, f"chapter{number}")
            painter.page(page)
    canvas.save()
    return output.getvalue()


@cache
def _colour(colour: str) -> str:
    return " ".join(f"{int(colour[at : at + 2], 16) / 255:.3g}" for at in (1, 3, 5))


@cache
def _paint(pen: Pen | None, fill: str | None) -> tuple[str, str]:
    """The operators before a path, and the one that paints it."""
    setup = f"{_colour(fill)} rg " if fill else ""
    if pen is None:
        return setup, "f"
    setup += f"{pen.width} w {_colour(pen.colour)} RG [{'2 1.6' * pen.dashed}] 0 d "
    return setup, "b" if fill else "S"


class _Painter:
    """Writes page operators as text, so that a drawing met again costs a dictionary look-up.

    Forms and images must go through the canvas, so they stay in the list as objects.
    """

    def __init__(self, canvas: Canvas, faces: Typefaces) -> None:
        self.canvas, self.faces = canvas, faces
        self.drawings: dict[Drawing, str] = {}
        self.shapes: dict[Shape, str] = {}
        self.strings: dict[tuple[str, str, float], str] = {}
        self.runs: dict[tuple[str, str, float], str] = {}
        self.forms: dict[Drawing, str] = {}

    def page(self, page: Drawing) -> None:
        self._emit(page, f"1 j 1 0 0 1 0 {page.height} cm")
        self.canvas.showPage()

    def _emit(self, drawing: Drawing, setup: str) -> None:
        parts: list[str | Drawing | Picture] = [setup]
        self._gather(drawing, parts)
        literal: list[str] = []
        for part in parts:
            if isinstance(part, str):
                literal.append(part)
                continue
            self.canvas.addLiteral("\n".join(literal))
            literal = []
            if isinstance(part, Drawing):
                self.canvas.doForm(self._form(part))
            else:
                x, y, width, height, path = part
                image = ImageReader(BytesIO(path.read_bytes()))
                self.canvas.drawImage(image, x, -y - height, width, height, mask="auto")
        self.canvas.addLiteral("\n".join(literal))

    def _form(self, drawing: Drawing) -> str:
        if drawing not in self.forms:
            self.forms[drawing] = f"shared{len(self.forms)}"
            right, bottom = int(drawing.width) + 3, int(drawing.height) + 3
            self.canvas.beginForm(self.forms[drawing], -3, -bottom, right, 3)
            self._emit(drawing, "1 j")
            self.canvas.endForm()
        return self.forms[drawing]

    def _gather(self, drawing: Drawing, parts: list[str | Drawing | Picture]) -> bool:
        """Add the drawing's parts, and say whether they were all plain operators."""
        if known := self.drawings.get(drawing):
            parts.append(known)
            return True
        start, is_plain = len(parts), True
        for shape in drawing.shapes:
            if isinstance(shape, Placed):
                x, y, inner, scale, turned = shape
                turn = f"0 {scale} {-scale} 0" if turned else f"{scale} 0 0 {scale}"
                parts.append(f"q {turn} {x:.2f} {-y:.2f} cm")
                if inner.shared:
                    parts.append(inner)
                is_plain &= not inner.shared and self._gather(inner, parts)
                parts.append("Q")
            elif isinstance(shape, Picture):
                parts.append(shape)
                is_plain = False
            else:
                if (code := self.shapes.get(shape)) is None:
                    code = self.shapes[shape] = self._operators(shape)
                parts.append(code)
        if is_plain:
            self.drawings[drawing] = "\n".join(cast("list[str]", parts[start:]))
            parts[start:] = [self.drawings[drawing]]
        return is_plain

    def _operators(self, shape: Shape) -> str:
        if isinstance(shape, Text):
            x, y, text, size, style, colour = shape
            shown = self.strings.get((text, style, size)) or self._string(text, style, size)
            return f"q {_colour(colour)} rg 1 0 0 1 {x:.2f} {-y:.2f} cm {shown} Q"
        if isinstance(shape, Outline):
            setup, paint = _paint(shape.pen, shape.fill)
            first, *rest = [f"{x:.2f} {-y:.2f}" for x, y in shape.points]
            return f"{setup}{first} m {' l '.join(rest)} l {paint}"
        assert isinstance(shape, Circle)
        setup, paint = _paint(shape.pen, shape.fill)
        centre, arm = complex(shape.x, -shape.y), complex(shape.radius)
        path = f"{setup}{shape.x + shape.radius:.2f} {-shape.y:.2f} m"
        for _ in range(4):
            for point in (arm * (1 + _ARC * 1j), arm * (_ARC + 1j), arm * 1j):
                path += f" {(centre + point).real:.2f} {(centre + point).imag:.2f}"
            path, arm = path + " c", arm * 1j
        return f"{path} {paint}"

    def _string(self, text: str, style: str, size: float) -> str:
        """The operators that show `text` at the origin."""
        code, x = [], 0.0
        for run in self.faces.runs(text, style):
            name = run.font.fontName
            placed = [(one, x + dx * size, dy * size) for one, dx, dy in run.glyphs]
            glyphs = (
                f"q 1 0 0 1 {left:.2f} {rise:.2f} cm {self._show(glyph, name, size)} Q"
                for glyph, left, rise in placed or [(run.text, x, 0)]
            )
            if run.glyphs:  # so that searching and copying give the text and not its glyphs
                actual = run.text.encode("utf-16-be").hex()
                code.append(f"/Span <</ActualText <feff{actual}>>> BDC {' '.join(glyphs)} EMC")
            else:
                code += glyphs if x else [self._show(run.text, name, size)]
            x += run.width * size
        self.strings[text, style, size] = " ".join(code)
        return self.strings[text, style, size]

    def _show(self, text: str, font: str, size: float) -> str:
        if (text, font, size) not in self.runs:
            block = self.canvas.beginText()
            block.setFont(font, size)
            block.textOut(text)
            self.runs[text, font, size] = block.getCode()
        return self.runs[text, font, size]
