"""Plain shapes, in points, with y running down from the top left corner."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Point = tuple[float, float]

INK, SOFT, FAINT, SHADE, PAPER = "#000000", "#4d4d4d", "#999999", "#ececec", "#ffffff"
SMALLEST_TYPE = 7  # what survives a photocopier


class Pen(NamedTuple):
    width: float = 0.6
    colour: str = INK
    dashed: bool = False


class Text(NamedTuple):
    """`x` is the left end and `y` the baseline."""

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
    x: float
    y: float
    width: float
    height: float
    path: Path


class Placed(NamedTuple):
    """A drawing inside another. `turned` runs it up the page from (x, y)."""

    x: float
    y: float
    drawing: "Drawing"
    scale: float = 1
    turned: bool = False


Shape = Text | Outline | Circle | Picture | Placed


@dataclass(frozen=True, eq=False, slots=True)
class Drawing:
    """Compared by identity, so that a painter can remember one that it has met before."""

    width: float
    height: float
    shapes: tuple[Shape, ...] = ()
    shared: bool = False  # large, and repeated on many pages


def rectangle(
    x: float, y: float, width: float, height: float, pen: Pen | None, fill: str = PAPER
) -> Outline:
    return Outline(((x, y), (x + width, y), (x + width, y + height), (x, y + height)), pen, fill)


def with_border(drawing: Drawing, border: float) -> Drawing:
    size = (drawing.width + 2 * border, drawing.height + 2 * border)
    return Drawing(*size, (Placed(border, border, drawing),))


class TooWideError(Exception):
    """A figure needs more width than it was offered, even in the smallest type."""
