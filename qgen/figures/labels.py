"""Text that is placed by its middle, as a figure's labels are."""

from qgen.figures.shapes import INK, Text
from qgen.fonts import SANS, text_width

_HALF_CAPITAL = 0.36  # half the height of a capital letter, as a share of the type's size


def centred(x: float, y: float, text: str, size: float, style: str = SANS, ink: str = INK) -> Text:
    left = x - text_width(text, size, style) / 2
    return Text(left, y + size * _HALF_CAPITAL, text, size, style, ink)
