"""Writes an <item> as Word's paragraphs: a hanging label, and its box and marks after tabs.

A table would be easier to align, but harder for a teacher to edit.
"""

from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from docx.oxml.ns import qn

from qgen.export.docx.elements import (
    add_box,
    add_cell,
    add_paragraph,
    add_run,
    add_tab_stop,
    add_table,
    close_with_paragraph,
    indent,
    indents_of,
    keep_with_next,
    set_space_above,
)
from qgen.export.docx.styles import style_id
from qgen.export.docx.wordml import Xml, add, twips
from qgen.figures.shapes import SOFT, TooWideError
from qgen.render.figures import figure
from qgen.render.item_setter import BOX_HEIGHT, HINT_SIZE, PARAGRAPH_GAP, SPACE_ABOVE, ItemSetter
from qgen.render.items import FIGURE_GAP, Item
from qgen.render.paragraphs import Look
from qgen.render.writers import is_figure
from qgen.wording.tags import attribute

if TYPE_CHECKING:
    from qgen.export.docx.blocks import WordWriter

_WIDER_FONTS = 1.2  # Word's fonts may take so much more room than those measured


class ItemWriter:
    def __init__(self, writer: "WordWriter", item: Item) -> None:
        self.writer, self.item, self.typesetter = writer, item, writer.typesetter
        self.hang = item.hang * self.typesetter.scale
        self.note_room = item.note_room * self.typesetter.scale

    def write(self, parent: Xml, width: float) -> None:
        beside = ItemSetter(self.typesetter).figure_beside(self.item, width)
        if beside is not None:
            self._beside(parent, beside, width)
            return
        start = len(parent)
        self._column(parent, self.item, width, self.hang)
        if len(parent) > start:
            if parent[start].style == "Gap":  # above a table, and too small to hold a label
                parent[start].style = style_id("Body Text")
            self._label(parent[start])
            set_space_above(parent[start], SPACE_ABOVE)

    def _beside(self, parent: Xml, element: Element, width: float) -> None:
        """One row of a table: the label, the figure and the text."""
        words, under = self.item.beside(element)
        room = figure(element, width - self.hang, self.typesetter.assets).width + FIGURE_GAP
        widths = [self.hang or 1, room, width - self.hang - room]
        row = add(add_table(parent, widths, before=SPACE_ABOVE, is_padded=False), "tr")
        add(add(row, "trPr"), "cantSplit")
        label, picture, text = (add_cell(row, one, (), is_centred=False) for one in widths)
        add_run(add_paragraph(label, "Body Text", 0), self._label_text(), "Question Number")
        left_aligned = Element(element.tag, element.attrib, align="left")
        self.writer.block(picture, left_aligned, width - self.hang)
        self._column(text, words, widths[-1], 0)
        close_with_paragraph(text)
        set_space_above(text[1], 0)
        for block in under:
            self._wide(parent, block, width, self.hang)

    def _column(self, parent: Xml, item: Item, width: float, left: float) -> None:
        start, runs = len(parent), item.runs()
        texts = [run for run in runs if run.is_text]
        for run in runs:
            if run.is_text:
                self._text(parent, run.blocks, width, left, is_last=run is texts[-1])
            else:
                for block in run.blocks:
                    self._wide(parent, block, width, left)
        keep_with_next(parent[start:] if item.parts else parent[start:-1])
        start = len(parent)
        for part in item.parts:
            self.writer.block(parent, part, width - left)
        indent(parent[start:], left)

    def _text(
        self, parent: Xml, blocks: list[Element], width: float, left: float, *, is_last: bool
    ) -> None:
        start, room = len(parent), width - left - self.note_room
        answer = self.item.answer if is_last else None
        answer_room = 0 if answer is None else self._answer_width(answer, room)
        shares_line = bool(blocks) and self._can_end(blocks[-1], room, answer_room)
        for block in blocks:
            is_narrowed = shares_line and block is blocks[-1]
            self.writer.block(parent, block, room - answer_room if is_narrowed else room)
        if not (blocks and (shares_line or answer is None)):
            add_paragraph(parent, "Body Text")
        for paragraph in parent[start:]:
            set_space_above(paragraph, PARAGRAPH_GAP)
        if is_last:  # LibreOffice ignores a tab stop that is past the right indent
            indent(parent[start:-1], left, self.note_room)
            indent(parent[-1:], left)
            self._ending(parent[-1], answer, width)
        else:
            indent(parent[start:], left, self.note_room)

    def _answer_width(self, answer: Element, room: float) -> float:
        hint = self.typesetter.text(answer, room, Look(HINT_SIZE, colour=SOFT))
        return float(hint.widest * _WIDER_FONTS + attribute(answer, "width") + 8)

    def _can_end(self, block: Element, room: float, answer_room: float) -> bool:
        """Whether the block's last line surely leaves room for the answer."""
        if block.tag == "options":
            return self.writer.option_columns(block, room - answer_room) > 1
        blocks = self.typesetter.blocks(block, room / _WIDER_FONTS)
        is_one_line = len(blocks) == 1 and blocks[0].drawing.height < 20 * self.typesetter.scale
        return is_one_line and blocks[0].line_end * _WIDER_FONTS <= room - answer_room

    def _ending(self, paragraph: Xml, answer: Element | None, width: float) -> None:
        """The hint, the box and the marks, at the end of the item's last line."""
        if answer is not None:
            add_tab_stop(paragraph, width - self.note_room, "right")
            add_run(paragraph, "\t")
            self.writer.add_hint(paragraph, answer, HINT_SIZE)
            if box_width := min(attribute(answer, "width"), width / 2):
                # The box is made of type, which the spec's font size will enlarge.
                add_box(paragraph, box_width / self.typesetter.scale, BOX_HEIGHT)
        if note := attribute(self.item.label, "note").strip():
            add_tab_stop(paragraph, width, "right")
            add_run(paragraph, "\t" + note.replace(" ", "\xa0"), "Question Note")

    def _wide(self, parent: Xml, block: Element, width: float, left: float) -> None:
        start = len(parent)
        try:
            self.writer.block(parent, block, width - left)
            indent(parent[start:], left)
        except TooWideError:  # so it reaches under the label
            del parent[start:]
            self.writer.block(parent, block, width)
        if is_figure(block):
            set_space_above(parent[-1], PARAGRAPH_GAP)

    def _label_text(self) -> str:
        return "".join(self.item.label.itertext()).strip()

    def _label(self, paragraph: Xml) -> None:
        """Start the paragraph with the label, in its margin."""
        if not self.hang:
            return
        left, hanging = indents_of(paragraph)
        paragraph.pPr.get_or_add_ind().set(qn("w:hanging"), str(twips(left)))
        if hanging:
            add_tab_stop(paragraph, left - hanging, "left")
        paragraph.pPr.addnext(add_run(paragraph, self._label_text() + "\t", "Question Number"))
