"""Turns each block of markup into shapes of a given width."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from qgen.figures.shapes import (
    FAINT,
    INK,
    PAPER,
    SHADE,
    SMALLEST_TYPE,
    SOFT,
    Drawing,
    Outline,
    Pen,
    Placed,
    Shape,
    rectangle,
)
from qgen.fonts import BOLD, SANS, SERIF, Typefaces
from qgen.render.figures import figure, measure
from qgen.render.paragraphs import LEADING, Lines, Look, set_text
from qgen.wording.markup import ALIGNMENTS, FIGURE_TAGS, INLINE_TAGS, MarkupError, maker_for, spans

_HAIRLINE, _RULE = Pen(0.4, FAINT), Pen(0.8)
_LINE = 20  # of handwriting


class Block(NamedTuple):
    """Shapes that are never split between pages."""

    drawing: Drawing
    before: float = 0  # space above, dropped at the top of a page
    stays: bool = False  # on the same page as the next block
    reminder: "Block | None" = None  # repeated above this block when it opens a page


def stack(blocks: Iterable[Block], width: float) -> Drawing:
    shapes: list[Shape] = []
    y = 0.0
    for block in blocks:
        y += block.before if shapes else 0
        shapes.append(Placed(0, y, block.drawing))
        y += block.drawing.height
    return Drawing(width, y, tuple(shapes))


class Typesetter:
    def __init__(self, faces: Typefaces, assets: Path | None = None) -> None:
        self.faces, self.assets = faces, assets
        self.makers: dict[str, Callable[[Element, float], Iterable[Block]]] = {
            "p": self._paragraph,
            "h": self._heading,
            "bar": self._bar,
            "rule": self._rule,
            "options": self._options,
            "answer": self._answer,
            "space": self._space,
            "table": self._table,
            "keep": self._keep,
            "group": self._group,
            "flow": self.inside,
            "box": self._box,
            **dict.fromkeys(FIGURE_TAGS, self._figure),
        }

    def blocks(self, element: Element, width: float) -> list[Block]:
        blocks = list(maker_for(element, self.makers)(element, width))
        if blocks and "before" in element.attrib:
            blocks[0] = blocks[0]._replace(before=measure(element, "before", 0))
        if blocks and "stay" in element.attrib:
            blocks[-1] = blocks[-1]._replace(stays=True)
        return blocks

    def inside(self, element: Element, width: float) -> list[Block]:
        blocks: list[Block] = []
        for child in children(element):
            if blocks and child.tag in ("tree", "board") and element.tag == "flow":
                blocks[-1] = blocks[-1]._replace(stays=True)  # the words that introduce it
            blocks += self.blocks(child, width)
        return blocks

    def _text(self, content: Element | str, width: float, look: Look) -> Lines:
        if isinstance(content, str) or not len(content):
            text = content if isinstance(content, str) else content.text or ""
            return set_text(text, max(width, 12), look, self.faces)
        return set_text(tuple(spans(content)), max(width, 12), look, self.faces)

    def _look(self, element: Element, size: float = 10, style: str = SERIF) -> Look:
        return Look(
            max(SMALLEST_TYPE, measure(element, "size", size)),
            SANS if element.get("font") == "sans" else style,
            element.get("align", "left"),
            SOFT if "soft" in element.attrib else INK,
        )

    def _hanging(self, element: Element, width: float, look: Look, hang: float) -> Drawing:
        indent = measure(element, "indent", 0)
        if not (indent or hang):
            return self._text(element, width, look).drawing
        text = self._text(element, width - indent - hang, look).drawing
        label = self._text(element.get("label", ""), hang, look).drawing
        shapes = (Placed(indent, 0, label), Placed(indent + hang, 0, text))
        return Drawing(width, max(text.height, label.height), shapes)

    def _paragraph(self, element: Element, width: float) -> Iterator[Block]:
        hang = measure(element, "hang", 22) if "label" in element.attrib else 0
        yield Block(self._hanging(element, width, self._look(element), hang), 2 if hang else 5)

    def _heading(self, element: Element, width: float) -> Iterator[Block]:
        yield Block(self._text(element, width, self._look(element, 12, BOLD)).drawing, 16, True)

    def _bar(self, element: Element, width: float) -> Iterator[Block]:
        """A question's heading at the left and its note at the right, joined by a hairline."""
        title = self._text(element, width * 0.55, self._look(element, 10.5, BOLD))
        room = width - title.widest - 20
        note = self._text(element.get("note", ""), room, Look(8.5, SERIF, "right"))
        line = ((title.widest + 7, 7.6), (width - note.widest - 7 * bool(note.widest), 7.6))
        shapes = (Placed(0, 0, title.drawing), Outline(line, _HAIRLINE))
        height = max(title.drawing.height, note.drawing.height + 2)
        yield Block(
            Drawing(width, height, (*shapes, Placed(width - room, 1.8, note.drawing))), 16, True
        )

    def _rule(self, element: Element, width: float) -> Iterator[Block]:
        pen = _HAIRLINE if "soft" in element.attrib else _RULE
        yield Block(Drawing(width, 1, (Outline(((0, 0.5), (width, 0.5)), pen),)), 5)

    def _figure(self, element: Element, width: float) -> Iterator[Block]:
        drawing = figure(element, width, self.assets)
        x = 0 if element.get("align") == "left" else (width - drawing.width) / 2
        yield Block(Drawing(width, drawing.height + 3, (Placed(x, 0, drawing),)), 7)

    def _options(self, element: Element, width: float) -> Iterator[Block]:
        """In one row, two columns or one, whichever the longest allows."""
        look, hang, options = self._look(element), 22, children(element)
        longest = max((self._text(one, width - hang, look).widest for one in options), default=0)
        fitting = (
            count for count in (max(4, len(options)), 2) if longest + hang + 12 <= width / count
        )
        columns = next(fitting, 1)
        for first in range(0, len(options), columns):
            row = [
                self._hanging(one, width / columns, look, hang) for one in options[first:][:columns]
            ]
            shapes = tuple(Placed(at * width / columns, 0, cell) for at, cell in enumerate(row))
            yield Block(Drawing(width, max(cell.height for cell in row), shapes), 3 if first else 6)

    def _answer(self, element: Element, width: float) -> Iterator[Block]:
        """A box to write in, with its label beside it and a hint at the left."""
        box, height = min(measure(element, "width", 84), width / 2), 22
        label = self._text(element.get("label", ""), width / 4, Look(9.5, BOLD, "right"))
        hint = self._text(element, width - box - label.widest - 24, Look(9, colour=SOFT)).drawing
        shapes = (
            Placed(0, 4.6, hint),
            Placed(width * 0.75 - box - 7, 4.2, label.drawing),
            rectangle(width - box - 0.4, 0, box, height, _RULE),
        )
        yield Block(Drawing(width, max(height, hint.height + 5), shapes), 7)

    def _space(self, element: Element, width: float) -> Iterator[Block]:
        """Room to write: ruled, or a frame with a label."""
        count = int(measure(element, "lines", 4))
        shapes: list[Shape] = []
        if "ruled" in element.attrib:
            for line in range(1, count + 1):
                shapes.append(Outline(((0, line * _LINE), (width, line * _LINE)), _HAIRLINE))
        elif "label" in element.attrib:
            label = self._text(element.attrib["label"], width - 10, Look(8, colour=SOFT)).drawing
            shapes = [rectangle(0, 0, width, count * _LINE, _HAIRLINE), Placed(5, 3, label)]
        yield Block(Drawing(width, count * _LINE, tuple(shapes)), 6)

    def _keep(self, element: Element, width: float) -> Iterator[Block]:
        if blocks := self.inside(element, width):
            yield Block(stack(blocks, width), blocks[0].before)

    def _group(self, element: Element, width: float) -> Iterator[Block]:
        """Together if one page can hold them; if not, the first is repeated on each page."""
        blocks = self.inside(element, width)
        for at, block in enumerate(blocks, start=1):
            yield block._replace(stays=at < len(blocks), reminder=blocks[0] if at > 1 else None)

    def _box(self, element: Element, width: float) -> Iterator[Block]:
        content = stack(self.inside(element, width - 18), width - 18)
        frame = rectangle(0.3, 0, width - 0.6, content.height + 14, Pen(0.6))
        yield Block(Drawing(width, content.height + 14, (frame, Placed(9, 7, content))), 9)

    def _table(self, element: Element, width: float) -> Iterator[Block]:
        rows = children(element)
        count = max(map(len, rows), default=0)
        try:
            shares = [float(share) for share in element.get("widths", "").split()] or [1.0] * count
            fits = len(shares) >= count and all(0 < share < 1000 for share in shares)
        except ValueError:
            fits = False
        if not fits:
            raise MarkupError('a table needs a width for each column, like widths="1 3 2".')
        span = width * min(100, measure(element, "width", 100)) / 100
        widths = [span * share / sum(shares) for share in shares]
        heading = None
        for at, row in enumerate(rows):
            drawing = self._row(element, row, widths)
            if span < width:
                drawing = Drawing(width, drawing.height, (Placed((width - span) / 2, 0, drawing),))
            block = Block(drawing, 0 if at else 7, "head" in row.attrib, heading)
            heading = block if "head" in row.attrib else heading
            yield block

    def _row(self, table: Element, row: Element, widths: Sequence[float]) -> Drawing:
        rules, is_head = table.get("rules", "rows"), "head" in row.attrib
        pad, lift = (0, 0) if rules == "none" else (4, 2.2)
        look = self._look(table, 9, BOLD if is_head else SERIF)
        aligns = table.get("columns", "").ljust(len(widths), "l")
        cells = []
        for cell, width, align in zip(row, widths, aligns, strict=False):
            if len(cell) and cell[0].tag not in INLINE_TAGS:
                cells.append(stack(self.inside(cell, width - 2 * pad), width - 2 * pad))
            else:
                aligned = Look(look.size, look.style, ALIGNMENTS.get(align, "left"), look.colour)
                cells.append(self._text(cell, width - 2 * pad, aligned).drawing)
        least = look.size * LEADING if is_head else measure(table, "height", look.size * LEADING)
        height = max([least, *(cell.height for cell in cells)]) + 2 * lift
        centred = "height" in table.attrib
        shapes: list[Shape] = []
        if rules == "rows":
            if is_head:
                shapes.append(rectangle(0, 0, sum(widths), height, None, SHADE))
            shapes.append(Outline(((0, height), (sum(widths), height)), _HAIRLINE))
        x = 0.0
        for cell_drawing, width in zip(cells, widths, strict=False):
            if rules == "grid":
                shapes.append(rectangle(x, 0, width, height, Pen(0.5), SHADE if is_head else PAPER))
            top = (height - cell_drawing.height) / 2 if centred else lift
            shapes.append(Placed(x + pad, top, cell_drawing))
            x += width
        return Drawing(sum(widths), height, tuple(shapes))


def children(element: Element) -> list[Element]:
    """The blocks inside a container. Loose text would be lost, so it is refused."""
    for text in (element.text, *(child.tail for child in element)):
        if text and not text.isspace():
            raise MarkupError(f'the text "{text.strip()[:40]}" must be inside <p>...</p>.')
    return list(element)
