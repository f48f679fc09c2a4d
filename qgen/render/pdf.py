"""Paints shapes into a PDF. The same shapes always give the same bytes."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from io import BytesIO
from typing import NamedTuple

from qgen.figures.shapes import (
    DASH,
    DASH_GAP,
    Circle,
    Drawing,
    Outline,
    Pen,
    Picture,
    Placed,
    Silhouette,
    SimpleShape,
    Text,
)
from qgen.fonts import SERIF, Typefaces
from qgen.render.pdf_canvas import LeanCanvas
from qgen.render.pdf_text import Lettering

_ARC = 0.5523  # the control point of a Bézier quarter circle
_MOST_DRAWINGS = 2000  # that a painter remembers


class Chapter(NamedTuple):
    """Pages with a bookmark, if it has a title."""

    title: str
    pages: Sequence[Drawing]


def pdf_bytes(
    chapters: Iterable[Chapter], title: str, faces: Typefaces, keywords: str = ""
) -> bytes:
    """A PDF of all the chapters' pages."""
    output = BytesIO()
    body_font = faces.runs(" ", SERIF)[0].font.fontName
    canvas = LeanCanvas(output, body_font)
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setKeywords(keywords)
    canvas.setCreator("qgen")
    painter = _Painter(canvas, faces)
    for number, chapter in enumerate(chapters):
        for at, page in enumerate(chapter.pages):
            if chapter.title and at == 0:
                canvas.bookmarkPage(f"chapter{number}")
                canvas.addOutlineEntry(chapter.title, f"chapter{number}")
            painter.page(page)
    canvas.save()
    return output.getvalue()


@cache
def _colour(colour: str) -> str:
    """A colour such as "#ffffff" as PDF writes it: "1 1 1"."""
    return " ".join(f"{int(colour[at : at + 2], 16) / 255:.3g}" for at in (1, 3, 5))


@cache
def _path_operators(pen: Pen | None, fill: str | None) -> tuple[str, str]:
    """The operators before a path, and the one that paints it."""
    setup = f"{_colour(fill)} rg " if fill else ""
    if pen is None:
        return setup, "f"
    dashes = f"{DASH} {DASH_GAP}" if pen.dashed else ""
    setup += f"{pen.width} w {_colour(pen.colour)} RG [{dashes}] 0 d "
    return setup, "b" if fill else "S"


@lru_cache(maxsize=4096)
def _placing_operators(x: float, y: float, scale: float, turned: bool) -> str:
    """The operators before a placed drawing. "Q" undoes them."""
    matrix = f"0 {scale:g} {-scale:g} 0" if turned else f"{scale:g} 0 0 {scale:g}"
    return f"q {matrix} {x:z.2f} {-y:z.2f} cm"


def _outline_operators(outline: Outline) -> str:
    setup, paint = _path_operators(outline.pen, outline.fill)
    first, *rest = [f"{x:.2f} {-y:.2f}" for x, y in outline.points]
    return f"{setup}{first} m {' l '.join(rest)} l {paint}"


def _circle_operators(circle: Circle) -> str:
    """A circle as four Bézier curves, since PDF has no arcs."""
    setup, paint = _path_operators(circle.pen, circle.fill)
    x, y = circle.x, -circle.y
    dx, dy = circle.radius, 0.0  # from the centre to the start of the next quarter
    path = f"{setup}{x + dx:.2f} {y:.2f} m"
    for _ in range(4):
        for along, across in ((1, _ARC), (_ARC, 1), (0, 1)):
            path += f" {x + (dx * along - dy * across):.2f} {y + (dx * across + dy * along):.2f}"
        path += " c"
        dx, dy = -dy, dx
    return f"{path} {paint}"


def _silhouette_operators(shape: Silhouette) -> str:
    """PDF has only cubic curves. Their control points lie two thirds of the way to ours."""
    path = []
    for contour in shape.contours:
        x, y = contour[0][-1]
        path.append(f"{x:.2f} {y:.2f} m")
        for *controls, (end_x, end_y) in contour[1:]:
            for control_x, control_y in controls:
                for near_x, near_y in ((x, y), (end_x, end_y)):
                    path.append(f"{(near_x + 2 * control_x) / 3:.2f}")
                    path.append(f"{(near_y + 2 * control_y) / 3:.2f}")
            x, y = end_x, end_y
            path.append(f"{x:.2f} {y:.2f} {'c' if controls else 'l'}")
    matrix = f"{shape.scale:.4f} 0 0 {-shape.scale:.4f} {shape.x:.2f} {-shape.y:.2f}"
    return f"q {_colour(shape.colour)} rg {matrix} cm {' '.join(path)} f Q"


class _Painter:
    """Writes page operators as text, so that a drawing met again costs a dictionary look-up."""

    def __init__(self, canvas: LeanCanvas, faces: Typefaces) -> None:
        self.canvas, self.lettering = canvas, Lettering(canvas, faces)
        # The operators that have been worked out already.
        self.drawings: dict[Drawing, str] = {}
        self.shapes: dict[SimpleShape, str] = {}
        self.forms: dict[Drawing, str] = {}  # the operator that shows each shared drawing

    def page(self, page: Drawing) -> None:
        if len(self.drawings) > _MOST_DRAWINGS:  # most are met only once
            self.drawings.clear()
        operators = f"1 j 1 0 0 1 0 {page.height} cm\n{self._content(page)}\n"
        self.canvas.add_page(page.width, page.height, operators)

    def _content(self, drawing: Drawing) -> str:
        """The operators of all the drawing's shapes."""
        parts: list[str] = []
        for shape in drawing.shapes:
            if isinstance(shape, Placed):
                x, y, inner, scale, turned = shape
                content = self.drawings.get(inner) or self._drawing(inner)
                if x or y or turned or scale != 1:
                    parts += (_placing_operators(x, y, scale, turned), content, "Q")
                else:
                    parts.append(content)
            else:
                parts.append(self.shapes.get(shape) or self._shape(shape))
        return "\n".join(parts)

    def _drawing(self, drawing: Drawing) -> str:
        """The operators that show a drawing. The file holds a shared one only once, as a form."""
        if not drawing.shared:
            self.drawings[drawing] = self._content(drawing)
            return self.drawings[drawing]
        if drawing not in self.forms:
            box = (-3, -drawing.height - 3, drawing.width + 3, 3)
            self.forms[drawing] = self.canvas.add_form(box, f"1 j\n{self._content(drawing)}")
        return self.forms[drawing]

    def _shape(self, shape: SimpleShape) -> str:
        if isinstance(shape, Text):
            x, y, text, size, style, colour = shape
            code = f"{_colour(colour)} rg {self.lettering.operators(x, -y, text, style, size)}"
        elif isinstance(shape, Outline):
            code = _outline_operators(shape)
        elif isinstance(shape, Circle):
            code = _circle_operators(shape)
        elif isinstance(shape, Picture):
            x, y, width, height, path = shape
            code = self.canvas.add_image((x, -y - height, x + width, -y), path)
        else:
            code = _silhouette_operators(shape)
        self.shapes[shape] = code
        return code
