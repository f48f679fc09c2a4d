"""Breaks styled text into lines.

reportlab's Paragraph cannot fall back from font to font, and laying pages out as plain shapes
lets a repeated paragraph be set once for a thousand papers.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from qgen import limits
from qgen.figures.shapes import INK, SMALLEST_TYPE, Drawing, Text
from qgen.fonts import BOLD, ITALIC, SANS, SANS_BOLD, SERIF, Typefaces
from qgen.wording.markup import MarkupError, Span

LEADING = 1.36
_PIECES = re.compile(r"\n| |[^ \t\r\n]+")


class Look(NamedTuple):
    size: float = 10
    style: str = SERIF
    align: str = "left"
    colour: str = INK


class _Piece(NamedTuple):
    text: str
    style: str
    size: float
    rise: float
    width: float


class Lines(NamedTuple):
    drawing: Drawing
    widest: float


@lru_cache(maxsize=4096)
def set_text(content: str | tuple[Span, ...], width: float, look: Look, faces: Typefaces) -> Lines:
    spans = (
        (Span(re.sub(r"[\t\r\n]", " ", content), frozenset()),)
        if isinstance(content, str)
        else content
    )
    if sum([len(span.text) for span in spans]) > limits.PARAGRAPH_CHARACTERS:
        raise MarkupError(f"a paragraph has over {limits.PARAGRAPH_CHARACTERS:,} characters.")
    shapes: list[Text] = []
    leading, widest = look.size * LEADING, 0.0
    lines = list(_lines(_words(spans, look, faces), width, faces))
    for row, line in enumerate(lines):
        used = sum([piece.width for piece in line])
        widest = max(widest, used)
        x = (width - used) * {"center": 0.5, "right": 1}.get(look.align, 0)
        baseline, last = row * leading + look.size * 1.04, None
        for text, style, size, rise, advance in line:
            if (style, size, rise) == last:
                start, y, before, _, _, _ = shapes[-1]
                shapes[-1] = Text(start, y, before + text, size, style, look.colour)
            else:
                shapes.append(Text(x, baseline - rise, text, size, style, look.colour))
            x, last = x + advance, (style, size, rise)
    return Lines(Drawing(width, len(lines) * leading, tuple(shapes)), widest)


def _words(spans: tuple[Span, ...], look: Look, faces: Typefaces) -> Iterator[list[_Piece]]:
    """Runs that stay on one line. Each space and each line break is a word of its own."""
    word: list[_Piece] = []
    for text, marks in spans:
        style, size, rise = look.style, look.size, 0.0
        if "b" in marks:
            style = SANS_BOLD if style in (SANS, SANS_BOLD) else BOLD
        elif "i" in marks and style == SERIF:
            style = ITALIC
        if marks & {"sub", "sup"}:
            size, rise = max(SMALLEST_TYPE, size * 0.72), size * (0.38 if "sup" in marks else -0.2)
        for part in _PIECES.findall(text):
            piece = _Piece(part, style, size, rise, faces.width(part, style, size))
            if part in " \n":
                yield from filter(None, (word, [piece]))
                word = []
            else:
                word.append(piece)
    if word:
        yield word


def _lines(words: Iterator[list[_Piece]], width: float, faces: Typefaces) -> Iterator[list[_Piece]]:
    line: list[_Piece] = []
    space: list[_Piece] = []
    used = 0.0
    for word in words:
        if word[0].text == "\n":
            yield line
            line, space, used = [], [], 0
        elif word[0].text == " ":
            space = word if line else []
        else:
            too_long = sum([piece.width for piece in word]) > width
            for part in _letters(word, faces) if too_long else [word]:
                advance = sum([piece.width for piece in (*space, *part)])
                if line and used + advance > width + 0.01:
                    yield line
                    line, space, used, advance = [], [], 0, sum(piece.width for piece in part)
                line += [*space, *part]
                space, used = [], used + advance
    if line:
        yield line


def _letters(word: list[_Piece], faces: Typefaces) -> Iterator[list[_Piece]]:
    """A word wider than the line is broken, though never before an accent."""
    for piece in word:
        letters: list[str] = []
        for character in piece.text:
            if letters and unicodedata.category(character).startswith("M"):
                letters[-1] += character
            else:
                letters.append(character)
        for letter in letters:
            yield [piece._replace(text=letter, width=faces.width(letter, piece.style, piece.size))]
