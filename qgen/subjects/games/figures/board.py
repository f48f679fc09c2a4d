"""A tic-tac-toe position, its squares numbered from 1 in reading order."""

from qgen.figures.shapes import SMALLEST_TYPE, SOFT, Circle, Drawing, Outline, Pen, Shape, Text
from qgen.fonts import SANS

_SQUARE, _MARK = 34, 8.5
_GRID, _STROKE = Pen(0.8), Pen(1.8)


def draw_board(squares: str) -> Drawing:
    """Draw a position. `squares` is nine characters: X, O, or anything else for an empty square."""
    side = 3 * _SQUARE
    shapes: list[Shape] = []
    for line in (_SQUARE, 2 * _SQUARE):
        shapes.append(Outline(((line, 0), (line, side)), _GRID))
        shapes.append(Outline(((0, line), (side, line)), _GRID))
    for at, mark in enumerate(squares[:9]):
        left, top = at % 3 * _SQUARE, at // 3 * _SQUARE
        x, y = left + _SQUARE / 2 + 1, top + _SQUARE / 2 + 1
        shapes.append(Text(left + 2.5, top + 8, str(at + 1), SMALLEST_TYPE, SANS, SOFT))
        if mark == "O":
            shapes.append(Circle(x, y, _MARK + 0.5, _STROKE))
        elif mark == "X":
            for lean in (-_MARK, _MARK):
                shapes.append(Outline(((x - lean, y - _MARK), (x + lean, y + _MARK)), _STROKE))
    return Drawing(side, side, tuple(shapes))
