"""Sets an <item> as shapes, for the typesetter. `items.py` shows what it looks like."""

from contextlib import suppress
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from qgen.figures.shapes import SOFT, Drawing, Pen, Placed, Shape, TooWideError, rectangle
from qgen.fonts import BOLD, SERIF
from qgen.render.figures import figure
from qgen.render.items import FIGURE_GAP, Item
from qgen.render.paragraphs import LEADING, Look
from qgen.render.stacking import Block, indented, joined, stack
from qgen.render.writers import is_figure
from qgen.wording.tags import attribute

if TYPE_CHECKING:
    from qgen.render.blocks import Typesetter

BOX_HEIGHT = 16
HINT_SIZE, NOTE_SIZE = 8, 8.5
_BOX_PEN = Pen(0.7)
_BOX_GAP = 3.5  # between an answer box and the line above it
SPACE_ABOVE, PARAGRAPH_GAP = 10, 3
_NARROWEST_BESIDE = 180  # points of text, beside a figure
_TALLEST_BESIDE = 1.8  # times the figure's height. Taller text is shorter under the figure


class ItemSetter:
    def __init__(self, typesetter: "Typesetter") -> None:
        self.typesetter, self.scale = typesetter, typesetter.scale

    def blocks(self, item: Item, width: float) -> list[Block]:
        """One block for the item's own words and figure, and then those of its parts."""
        beside = self._beside(item, width)
        first, *rest = beside or self._column(item, width, self.hang(item)) or [self._nothing()]
        label = self._line(item.label, self.hang(item), Look(attribute(item.label, "size"), BOLD))
        shapes = (Placed(0, 0, label), Placed(0, 0, first.drawing))
        drawing = Drawing(width, max(first.drawing.height, label.height), shapes)
        return [first._replace(drawing=drawing, before=SPACE_ABOVE), *rest]

    def hang(self, item: Item) -> float:
        return item.hang * self.scale

    def figure_beside(self, item: Item, width: float) -> Element | None:
        """The figure that stands beside the item's text, if one does."""
        return item.lone_figure() if self._beside(item, width) else None

    def _nothing(self) -> Block:
        return Block(Drawing(0, 0))

    def _beside(self, item: Item, width: float) -> list[Block] | None:
        element = item.lone_figure()
        if element is None:
            return None
        drawing = self._figure(element, item, width)
        left = self.hang(item) + drawing.width + FIGURE_GAP
        if width - left < (_NARROWEST_BESIDE + item.margins()) * self.scale:
            return None
        words, under = item.beside(element)
        text = stack(self._column(words, width, left), width)
        if text.height > _TALLEST_BESIDE * drawing.height:
            return None
        shapes = (Placed(self.hang(item), 0, drawing), Placed(0, 0, text))
        both = Block(Drawing(width, max(text.height, drawing.height), shapes))
        lines = [block for one in under for block in self._wide(one, item, width, self.hang(item))]
        return [joined([both, *lines], width)]

    def _column(self, item: Item, width: float, left: float) -> list[Block]:
        """All but the label, between `left` and `width`."""
        own: list[Block] = []
        runs = item.runs()
        for run in runs:
            if run.is_text:
                answer = item.answer if run is runs[-1] else None
                text = self._text(run.blocks, answer, width - left - item.note_room * self.scale)
                if run is runs[0]:
                    text = self._with_note(text, item, width - left)
                own.append(indented(text, left))
            else:
                own += [block for one in run.blocks for block in self._wide(one, item, width, left)]
        parts = [
            indented(block, left)
            for part in item.parts
            for block in self.typesetter.blocks(part, width - left)
        ]
        if not own:
            return parts
        return [joined(own, width)._replace(stays=bool(parts)), *parts]

    def _text(self, elements: list[Element], answer: Element | None, width: float) -> Block:
        blocks = []
        for element in elements:
            first, *rest = self.typesetter.blocks(element, width) or [self._nothing()]
            if "before" not in element.attrib:
                first = first._replace(before=min(first.before, PARAGRAPH_GAP))
            blocks += [first, *rest]
        if answer is None:
            return joined(blocks, width) if blocks else self._nothing()
        box = self._answer(answer, width)
        room = width - box.width - 8
        if blocks and blocks[-1].line_end > room and elements[-1].tag == "options":
            closer = self.typesetter.blocks(elements[-1], room)
            if len(closer) == 1 and closer[0].drawing.height == blocks[-1].drawing.height:
                blocks = [*blocks[: -len(self.typesetter.blocks(elements[-1], width))], *closer]
        text = stack(blocks, width)
        top = text.height + _BOX_GAP if blocks else 0
        if blocks and blocks[-1].line_end <= room:  # the box shares the last line
            line_height = 10 * LEADING * self.scale
            top = text.height - line_height + 0.4
            if blocks[-1].drawing.height > 1.5 * line_height:  # another line is right above it
                box = self._answer(answer, width, box_top=_BOX_GAP)
        shapes = (Placed(0, 0, text), Placed(width - box.width, top, box))
        return Block(Drawing(width, max(text.height, top + box.height), shapes), PARAGRAPH_GAP)

    def _answer(self, element: Element, width: float, box_top: float = 0) -> Drawing:
        """The hint and the box, as wide as they need to be."""
        box_width = min(attribute(element, "width"), width * 0.6)
        hint = self.typesetter.text(element, width - box_width - 5, Look(HINT_SIZE, colour=SOFT))
        shapes: list[Shape] = [Placed(0, 2.1 * self.scale - 0.4, hint.drawing)]
        height, right = hint.drawing.height + 3, hint.widest
        if box_width:
            height, right = max(height, box_top + BOX_HEIGHT), right + 5 + box_width
            left = right - box_width - 0.4
            shapes.append(rectangle(left, box_top, box_width, BOX_HEIGHT, _BOX_PEN))
        return Drawing(right, height, tuple(shapes))

    def _with_note(self, text: Block, item: Item, width: float) -> Block:
        words, room = attribute(item.label, "note"), item.note_room * self.scale - 6
        note = self._line(words, room, Look(NOTE_SIZE, SERIF, "right"))
        top = 1.56 * self.scale  # so that its baseline is the text's
        shapes = (Placed(0, 0, text.drawing), Placed(width - room, top, note))
        height = max(text.drawing.height, top + note.height)
        return text._replace(drawing=Drawing(width, height, shapes))

    def _line(self, content: Element | str, width: float, look: Look) -> Drawing:
        return self.typesetter.text(content, width, look).drawing

    def _wide(self, element: Element, item: Item, width: float, left: float) -> list[Block]:
        if not is_figure(element):
            return [indented(one, left) for one in self.typesetter.blocks(element, width - left)]
        drawing = self._figure(element, item, width)
        # Centred under the text if it can be, and else as near to that as the page allows.
        spare = width - left - drawing.width
        x = left + min(spare, max(0, (spare - item.note_room * self.scale) / 2))
        if attribute(element, "align") == "left":
            x = left + min(spare, 0)
        return [Block(Drawing(width, drawing.height + 1, (Placed(x, 0, drawing),)), before=2)]

    def _figure(self, element: Element, item: Item, width: float) -> Drawing:
        """The figure, which reaches under the label only if it must."""
        with suppress(TooWideError):
            return figure(element, width - self.hang(item), self.typesetter.assets)
        return figure(element, width, self.typesetter.assets)
