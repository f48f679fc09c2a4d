"""Plain shapes, in points, with y running down from the top left corner."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final, NamedTuple

Point = tuple[float, float]
# A closed curve, as steps. A step is the next point, after a control point if the way is curved.
Contour = tuple[tuple[Point, ...], ...]

INK, SOFT, FAINT, SHADE, PAPER = "#000000", "#4d4d4d", "#999999", "#ececec", "#ffffff"
SMALLEST_TYPE = 7  # what survives a photocopier
DASH, DASH_GAP = 2, 1.6  # of a dashed line


class Pen(NamedTuple):
    """How a line is drawn."""

    width: float = 0.6
    colour: str = INK
    dashed: bool = False


class Text(NamedTuple):
    """One line of text, with `x` its left end and `y` its baseline."""

    x: float
    y: float
    text: str
    size: float
    style: str
    colour: str = INK


class Outline(NamedTuple):
    """A line through the points; closed and filled if it has a `fill`."""

    points: tuple[Point, ...]
    pen: Pen | None = Pen()
    fill: str | None = None


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    pen: Pen = Pen()
    fill: str = PAPER


class Picture(NamedTuple):
    """An image file, such as a teacher's logo."""

    x: float
    y: float
    width: float
    height: float
    path: Path


class Silhouette(NamedTuple):
    """A filled shape, such as one sign of a formula. A contour that runs backwards is a hole."""

    x: float
    y: float
    contours: tuple[Contour, ...]  # measured from (x, y), in units of `scale` points
    scale: float
    colour: str = INK


class Placed(NamedTuple):
    """A drawing inside another. `turned` runs it up the page from (x, y)."""

    x: float
    y: float
    drawing: "Drawing"
    scale: float = 1
    turned: bool = False


SimpleShape = Text | Outline | Circle | Picture | Silhouette
Shape = SimpleShape | Placed


@dataclass(eq=False, slots=True)
class Drawing:
    """Shapes in a box of a known size.

    Drawings are compared by identity, so that a painter can remember one that it has met before.
    """

    # These are final, since a frozen class takes three times as long to make.
    width: Final[float]
    height: Final[float]
    shapes: Final[tuple[Shape, ...]] = ()
    shared: Final[bool] = False  # large, and repeated on many pages


def rectangle(
    x: float, y: float, width: float, height: float, pen: Pen | None, fill: str = PAPER
) -> Outline:
    return Outline(((x, y), (x + width, y), (x + width, y + height), (x, y + height)), pen, fill)


def with_border(drawing: Drawing, border: float) -> Drawing:
    """The drawing with empty space on every side."""
    size = (drawing.width + 2 * border, drawing.height + 2 * border)
    return Drawing(*size, (Placed(border, border, drawing),))


def flattened(drawing: Drawing, left: float = 0, top: float = 0) -> Iterator[SimpleShape]:
    """Every shape at its final place. Not for a page, which may scale or turn its parts."""
    for shape in drawing.shapes:
        if isinstance(shape, Placed):
            yield from flattened(shape.drawing, left + shape.x, top + shape.y)
        elif isinstance(shape, Outline):
            points = tuple([(x + left, y + top) for x, y in shape.points])
            yield Outline(points, shape.pen, shape.fill)
        elif isinstance(shape, Text):  # the commonest, and `_replace` is slow
            x, y, text, size, style, colour = shape
            yield Text(x + left, y + top, text, size, style, colour)
        else:
            yield shape._replace(x=shape.x + left, y=shape.y + top)


def scaled(drawing: Drawing, factor: float) -> Drawing:
    """The drawing with every length multiplied by `factor`, its type and pens included."""
    shapes = tuple(_scaled_shape(shape, factor) for shape in flattened(drawing))
    return Drawing(drawing.width * factor, drawing.height * factor, shapes)


def _scaled_shape(shape: SimpleShape, factor: float) -> SimpleShape:
    def scaled_pen(pen: Pen) -> Pen:
        return pen._replace(width=pen.width * factor)

    if isinstance(shape, Outline):
        points = tuple((x * factor, y * factor) for x, y in shape.points)
        return Outline(points, scaled_pen(shape.pen) if shape.pen else None, shape.fill)
    x, y = shape.x * factor, shape.y * factor
    if isinstance(shape, Text):
        return shape._replace(x=x, y=y, size=shape.size * factor)
    if isinstance(shape, Circle):
        return Circle(x, y, shape.radius * factor, scaled_pen(shape.pen), shape.fill)
    if isinstance(shape, Silhouette):
        return shape._replace(x=x, y=y, scale=shape.scale * factor)
    return Picture(x, y, shape.width * factor, shape.height * factor, shape.path)


class TooWideError(Exception):
    """A figure needs more width than it was offered, even in the smallest type."""

    def __init__(self, noun: str = "figure", advice: str = "Use a smaller one.") -> None:
        self.noun, self.advice = noun, advice
