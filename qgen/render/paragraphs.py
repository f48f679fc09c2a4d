"""Breaks styled text into lines.

reportlab's Paragraph cannot fall back from font to font, and laying pages out as plain shapes
lets a repeated paragraph be set once for a thousand papers.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from qgen import limits
from qgen.figures.shapes import INK, SMALLEST_TYPE, Drawing, Placed, Shape, Text
from qgen.fonts import BOLD, ITALIC, MONO, SANS, SANS_BOLD, SERIF, Typefaces, needs_shaping
from qgen.render.formulas import Formula, draw_formula
from qgen.wording.markup import Fragment
from qgen.wording.tags import MarkupError

LEADING = 1.36  # the distance between baselines, as a multiple of the type size
_ASCENT = 1.04  # from the top of a line to its baseline, likewise
_CODE_SIZE = 0.92  # at which code looks as large as the text around it
_FORMULA_CLEARANCE = 1  # points, above and below a formula that is taller than its line
_FOLD_MARK = "  → "
_PIECES = re.compile(r"\n| |[^ \t\r\n]+")
_BREAKS_AND_TABS = re.compile(r"[\t\r\n]")
_LIST_ITEMS = re.compile(r"[^,;]+[,;]?|[,;]")
_SHARE_OF_SLACK_AT_LEFT = {"left": 0, "center": 0.5, "right": 1}


class Look(NamedTuple):
    """How a whole paragraph is set."""

    size: float = 10
    style: str = SERIF
    align: str = "left"
    colour: str = INK


class Paragraph(NamedTuple):
    drawing: Drawing
    widest: float  # the width of its longest line
    drop: float = 0  # how far a tall formula has lowered its first baseline
    line_end: float = 0  # where its last line ends


class _Type(NamedTuple):
    """How one fragment is set."""

    style: str
    size: float
    rise: float  # above the baseline


class _Piece(NamedTuple):
    """A space, a line break, a formula, or text in one type that is not to be broken."""

    text: str
    type: _Type
    width: float
    formula: Formula | None = None


@lru_cache(maxsize=4096)
def set_paragraph(
    content: str | tuple[Fragment, ...], width: float, look: Look, faces: Typefaces
) -> Paragraph:
    """Text, broken into lines that are at most `width` wide."""
    if isinstance(content, str):
        content = (Fragment(_BREAKS_AND_TABS.sub(" ", content)),)
    if sum([len(fragment.text) for fragment in content]) > limits.PARAGRAPH_CHARACTERS:
        raise MarkupError(f"a paragraph has over {limits.PARAGRAPH_CHARACTERS:,} characters.")
    shapes: list[Shape] = []
    leading, widest = look.size * LEADING, 0.0
    line_end = 0.0
    added = drop = 0.0  # the height that tall formulas have added: so far, and above the first line
    if whole := _as_one_line(content, width, look, faces):
        lines = [whole]
    else:
        lines = list(_lines(_words(content, width, look, faces), width, faces))
    for row, line in enumerate(lines):
        above, below = _overhang(line, look.size)
        if row == 0:
            drop = above
        used = _width_of(line)
        widest = max(widest, used)
        x = (width - used) * _SHARE_OF_SLACK_AT_LEFT[look.align]
        baseline = row * leading + look.size * _ASCENT + added + above
        shapes += _line_shapes(line, x, baseline, look.colour)
        added += above + below
        line_end = x + used
    drawing = Drawing(width, len(lines) * leading + added, tuple(shapes))
    return Paragraph(drawing, widest, drop, line_end)


def level_baselines(paragraphs: Sequence[Paragraph]) -> list[Drawing]:
    """Paragraphs that stand side by side, each lowered so that their first lines are level."""
    lowest = max([paragraph.drop for paragraph in paragraphs], default=0)
    drawings = []
    for drawing, _, drop, _ in paragraphs:
        if drop < lowest:
            lowered = Placed(0, lowest - drop, drawing)
            drawing = Drawing(drawing.width, drawing.height + lowered.y, (lowered,))
        drawings.append(drawing)
    return drawings


def folded(lines: Sequence[str], length: int) -> Iterator[str]:
    """A listing's lines, at most `length` characters long. An arrow marks one that goes on."""
    length = max(length, 2 * len(_FOLD_MARK))
    for line in lines:
        while len(line) > length:
            yield line[:length]
            line = _FOLD_MARK + line[length:]
        yield line


def _overhang(line: list[_Piece], size: float) -> tuple[float, float]:
    """How much more room than text the line's formulas need, above it and below it."""
    above = below = 0.0
    for piece in line:
        if piece.formula:
            drawing, ascent = piece.formula
            depth = drawing.height - ascent
            above = max(above, ascent + _FORMULA_CLEARANCE - size * _ASCENT)
            below = max(below, depth + _FORMULA_CLEARANCE - size * (LEADING - _ASCENT))
    return above, below


def _width_of(pieces: list[_Piece]) -> float:
    return sum([piece.width for piece in pieces])


def _line_shapes(line: list[_Piece], x: float, baseline: float, colour: str) -> Iterator[Shape]:
    """One shape for each formula, and for each stretch of a line that is in the same type."""
    for (style, size, rise), pieces in groupby(line, key=lambda piece: piece.type):
        start, text = x, ""
        for piece in pieces:
            if piece.formula:
                yield Placed(x, baseline - piece.formula.ascent, piece.formula.drawing)
            text += piece.text
            x += piece.width
        if text:
            yield Text(start, baseline - rise, text, size, style, colour)


@lru_cache(maxsize=256)
def _type_for(tags: frozenset[str], look: Look) -> _Type:
    """The type of the text inside these inline tags."""
    style = look.style
    if "math" in tags:
        return _Type("math", look.size, 0.0)
    if "code" in tags:
        return _Type(MONO, max(SMALLEST_TYPE, look.size * _CODE_SIZE), 0.0)
    if "b" in tags:
        style = SANS_BOLD if style in (SANS, SANS_BOLD) else BOLD
    elif "i" in tags and style == SERIF:
        style = ITALIC
    small = max(SMALLEST_TYPE, look.size * 0.72)
    if "sup" in tags:
        return _Type(style, small, look.size * 0.38)
    if "sub" in tags:
        return _Type(style, small, look.size * -0.2)
    return _Type(style, look.size, 0.0)


def _as_one_line(
    content: tuple[Fragment, ...], width: float, look: Look, faces: Typefaces
) -> list[_Piece]:
    """Text that fits on one line, as most does, and so need not be cut into words; else none."""
    line: list[_Piece] = []
    for at, (text, tags) in enumerate(content):
        if "math" in tags or "\n" in text:
            return []
        if at == 0:
            text = text.lstrip(" ")
        if at == len(content) - 1:
            text = text.rstrip(" ")
        if text:
            its_type = _type_for(tags, look)
            line.append(_Piece(text, its_type, faces.width(text, its_type.style, its_type.size)))
    whole = "".join([piece.text for piece in line])
    has_spare_spaces = "  " in whole or whole != whole.strip(" ")
    if has_spare_spaces or needs_shaping(whole) or _width_of(line) > width:
        return []
    return line


def _words(
    content: tuple[Fragment, ...], width: float, look: Look, faces: Typefaces
) -> Iterator[list[_Piece]]:
    """Runs of pieces that stay on one line. Each space and line break is a word of its own."""
    word: list[_Piece] = []
    for fragment in content:
        its_type = _type_for(fragment.tags, look)
        if "math" in fragment.tags:
            for number, part in enumerate(
                draw_formula(fragment.text, look.size, look.colour, width)
            ):
                if number > 0:
                    yield word
                    word = []
                word.append(_Piece("", its_type, part.drawing.width, part))
            continue
        for text in _PIECES.findall(fragment.text):
            piece = _Piece(text, its_type, faces.width(text, its_type.style, its_type.size))
            if text in (" ", "\n"):
                if word:
                    yield word
                yield [piece]
                word = []
            else:
                word.append(piece)
    if word:
        yield word


def _lines(words: Iterator[list[_Piece]], width: float, faces: Typefaces) -> Iterator[list[_Piece]]:
    """Lines, each with as many words as fit. No line starts or ends with a space."""
    line: list[_Piece] = []
    space: list[_Piece] = []  # waits here until a word follows it on the same line
    used = 0.0
    for word in words:
        if word[0].text == "\n":
            yield line
            line, space, used = [], [], 0
        elif word[0].text == " ":
            space = word if line else []
        else:
            parts = _broken(word, width, faces) if _width_of(word) > width else [word]
            for part in parts:
                added = space + part
                advance = _width_of(added)
                if line and used + advance > width + 0.01:
                    yield line
                    line, used = list(part), _width_of(part)
                else:
                    line += added
                    used += advance
                space = []
    if line:
        yield line


def _broken(word: list[_Piece], width: float, faces: Typefaces) -> Iterator[list[_Piece]]:
    """The parts of a word that is wider than the line.

    A list such as L17,L18 breaks after its commas, since "L1" and "8" would read as other items.
    """
    for piece in word:
        if piece.formula:
            yield [piece]
        style, size, _ = piece.type
        for item in _LIST_ITEMS.findall(piece.text):
            texts = [item] if faces.width(item, style, size) <= width else _letters(item)
            for text in texts:
                yield [_Piece(text, piece.type, faces.width(text, style, size))]


def _letters(text: str) -> list[str]:
    """An accent stays with its letter."""
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters
