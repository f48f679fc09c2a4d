"""An answer sheet as shapes. Bubbles are empty, with their labels outside, so any ink is a mark."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import NamedTuple

from qgen.answers import Bubbles
from qgen.exam.sheet import ROLL, Bubble, Field, Point, Stamp
from qgen.figures.labels import centred
from qgen.figures.shapes import (
    INK,
    SMALLEST_TYPE,
    Circle,
    Drawing,
    Pen,
    Placed,
    Shape,
    Text,
    rectangle,
)
from qgen.fonts import SANS_BOLD, text_width

_RING, _BOX = Pen(0.6), Pen(0.5)
_LABEL_ROOM = 36  # between one question's last bubble and the next one's first
_QR_VERSION, _QR_MASK = 2, 2  # a fixed mask spares trying all eight


class _Column(NamedTuple):
    """What is drawn of a field's column: its bubbles, and any box to write in."""

    bubbles: tuple[Bubble, ...]
    box: Point | None


def qr_code(stamp: Stamp, size: float) -> Drawing:
    # Imported late, since its package loads every barcode that reportlab has.
    from reportlab.graphics.barcode.qrencoder import QRCode, QRErrorCorrectLevel

    code = QRCode(_QR_VERSION, QRErrorCorrectLevel.Q)
    code.addData(stamp.text())
    code.makeImpl(False, _QR_MASK)
    module, shapes = size / len(code.modules), []
    for row, modules in enumerate(code.modules):
        x = 0
        for is_dark, run in groupby(modules, key=bool):
            length = len(list(run))
            if is_dark:  # a hair taller, so that no seam shows between rows
                shapes.append(
                    rectangle(x * module, row * module, length * module, module + 0.05, None, INK)
                )
            x += length
    return Drawing(size, size, tuple(shapes))


def _label(x: float, y: float, text: str, size: float = 7.5) -> Text:
    shown = {"-": "−", ".": "•"}.get(text, text)
    return centred(x, y, shown, size)


def field_shapes(field: Field, radius: float, title: str) -> Iterator[Shape]:
    """The bubbles of one answer, or of the roll number, under or beside their title."""
    first = field.columns[0].bubbles[0]
    columns = tuple(_Column(tuple(column.bubbles), column.box) for column in field.columns)
    yield Placed(0, 0, _bubbles(columns, field.bubbles, radius))
    if field.number == ROLL:
        yield Text(first.x - 23, first.y - 24, title, 8.5, SANS_BOLD)
    elif field.bubbles is Bubbles.DIGITS:
        yield Text(first.x - 7, first.y - 33, title, 8.5, SANS_BOLD)
    else:
        size = 8.5 if text_width(title, 8.5, SANS_BOLD) <= _LABEL_ROOM else SMALLEST_TYPE
        left = first.x - (12 if size > SMALLEST_TYPE else 8) - text_width(title, size, SANS_BOLD)
        yield Text(left, first.y + 3, title, size, SANS_BOLD)


@lru_cache(maxsize=1024)
def _bubbles(columns: tuple[_Column, ...], layout: Bubbles | None, radius: float) -> Drawing:
    """A field's bubbles, boxes and labels. The roll number's field has no `layout`."""
    shapes: list[Shape] = []
    previous_y = -inf
    for at, (bubbles, box) in enumerate(columns):
        shapes += [Circle(x, y, radius, _RING) for x, y, _ in bubbles]
        if box:
            (box_x, box_y), height = box, 13.4 if layout is None else 17
            shapes.append(rectangle(box_x - 7, box_y - height / 2, 14, height, _BOX))
        if layout is Bubbles.DIGITS:
            if at < 2:  # the sign's label, and one label for each row of characters
                shapes += [_label(x - 11.5, y, symbol) for x, y, symbol in bubbles]
        elif bubbles[0].y - previous_y > 20:  # rows that stand closer share the labels above them
            shapes += [_label(x, y - 12.4, symbol) for x, y, symbol in bubbles]
        previous_y = bubbles[0].y
    last = columns[-1].bubbles[-1]
    return Drawing(last.x + 10, last.y + 10, tuple(shapes), shared=True)
