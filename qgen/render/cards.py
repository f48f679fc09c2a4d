"""Markup as one picture with no page around it, for a screen."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from qgen.errors import InputError
from qgen.figures.shapes import (
    Circle,
    Drawing,
    Outline,
    Pen,
    Placed,
    Shape,
    Text,
    TooWideError,
    with_border,
)
from qgen.fonts import BOLD
from qgen.render.blocks import Block, Typesetter, stack
from qgen.render.figures import figure, measure
from qgen.render.pictures import flattened, png_bytes
from qgen.render.printer import Printer
from qgen.wording.markup import parse

_BORDER, _CELL_PADDING = 10, 9
_STRETCHES = (1, 1.25, 1.7, 2.5, 4, 6)  # of the card's width, offered to a figure in turn


class _Shrinking(Typesetter):
    """Shrinks a figure or table that is too wide, so that the text around it can stay large."""

    stretch: float = 1  # the most that any figure has needed

    def _figure(self, element: Element, width: float) -> Iterator[Block]:
        for stretch in _STRETCHES:
            try:
                drawing = figure(element, width * stretch, self.assets)
            except TooWideError:
                continue
            self.stretch = max(self.stretch, stretch)
            drawing = _scaled(drawing, 1 / stretch)
            centred = Placed((width - drawing.width) / 2, 0, drawing)
            yield Block(Drawing(width, drawing.height + 3, (centred,)), 7)
            return
        raise InputError("A tree is too wide for a picture. Lower the branching or the depth.")

    def _row(self, table: Element, row: Element, widths: Sequence[float]) -> Drawing:
        """Narrow columns borrow from the others, so that no word or number is broken."""
        size = measure(table, "size", 9)
        least = [0.0] * len(widths)
        for cells in table:
            for at, cell in enumerate(cells):
                words = "".join(cell.itertext()).replace("\n", " ").split(" ")
                widest = max(self.faces.width(word, BOLD, size) for word in words)
                least[at] = max(least[at], widest + _CELL_PADDING)
        spare = [max(0, given - needed) for given, needed in zip(widths, least, strict=True)]
        share = max(0, sum(widths) - sum(least)) / (sum(spare) or 1)
        fitted = [needed + extra * share for needed, extra in zip(least, spare, strict=True)]
        return _scaled(super()._row(table, row, fitted), round(sum(widths) / sum(fitted), 2))


def card_png(markup: str, printer: Printer, width: float, pixels_per_point: float) -> bytes:
    """A shrunken figure brings more pixels with it, so that zooming in shows every digit."""
    typesetter = _Shrinking(printer.faces, printer.typesetter.assets)
    content = stack(typesetter.inside(parse(markup), width), width)
    card = with_border(content, _BORDER)
    return png_bytes(card, printer.faces, pixels_per_point * max(1, typesetter.stretch / 1.7))


def _scaled(drawing: Drawing, factor: float) -> Drawing:
    def thinned(pen: Pen) -> Pen:
        return pen._replace(width=pen.width * factor)

    shapes: list[Shape] = []
    for shape in flattened(drawing):
        if isinstance(shape, Outline):
            points = tuple((x * factor, y * factor) for x, y in shape.points)
            shapes.append(Outline(points, shape.pen and thinned(shape.pen), shape.fill))
            continue
        x, y = shape.x * factor, shape.y * factor
        if isinstance(shape, Text):
            shapes.append(shape._replace(x=x, y=y, size=shape.size * factor))
        elif isinstance(shape, Circle):
            shapes.append(Circle(x, y, shape.radius * factor, thinned(shape.pen), shape.fill))
        else:
            width, height = shape.width * factor, shape.height * factor
            shapes.append(shape._replace(x=x, y=y, width=width, height=height))
    return Drawing(drawing.width * factor, drawing.height * factor, tuple(shapes))
