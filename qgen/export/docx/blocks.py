"""Turns each block of markup into Word's paragraphs and tables."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from docx.oxml.ns import qn

from qgen.export.docx.elements import (
    ALL_SIDES,
    add_cell,
    add_paragraph,
    add_run,
    add_tab_stop,
    add_table,
    close_with_paragraph,
    is_empty_cell,
    keep_with_next,
    set_indents,
)
from qgen.export.docx.equations import add_equation
from qgen.export.docx.items import ItemWriter
from qgen.export.docx.styles import MONO_FONT, SANS_FONT, STYLES
from qgen.export.docx.wordml import Xml, add, add_font, add_size, twips
from qgen.figures.shapes import SOFT
from qgen.fonts import SERIF
from qgen.render.blocks import ANSWER_BOX_HEIGHT, LISTING_INSET, Typesetter
from qgen.render.columns import sized_table
from qgen.render.items import read_item
from qgen.render.stacking import stack
from qgen.render.writers import is_figure, method_for
from qgen.wording.markup import (
    Fragment,
    Row,
    Table,
    children,
    formula_in,
    fragments,
    holds_blocks,
    listing_lines,
    read_margin,
    read_options,
)
from qgen.wording.tags import LABEL_WIDTH, attribute

_LEEWAY = 1.5  # LibreOffice sets every formula at 12 points, and cuts off what does not fit
_SAFELY_FULL = 0.95  # of a page, since Word's fonts are not the ones measured
_RULED_SIDES = {"grid": ALL_SIDES, "rows": ("bottom",)}


class _Type(NamedTuple):
    """How some text differs from its paragraph's style."""

    size: float | None = None
    is_sans: bool = False
    is_bold: bool = False
    is_soft: bool = False


_AS_STYLED = _Type()


class WordWriter:
    """Appends blocks to `parent`, which is a body, a footer or a cell that is `width` wide."""

    def __init__(self, typesetter: Typesetter, picture: Callable[[Element, float], Xml]) -> None:
        self.typesetter, self.faces, self.picture = typesetter, typesetter.faces, picture
        self.last_page = ""  # the bookmark whose page number is a paper's length
        self.page_height = 0.0  # inside the margins of the page that is being written
        self.cell_style = "Table Text"

    def block(self, parent: Xml, element: Element, width: float) -> None:
        method_for(self, element)(parent, element, width)
        if attribute(element, "stay"):
            keep_with_next(parent[-1:])

    def inside(self, parent: Xml, element: Element, width: float) -> None:
        """Append all the blocks inside an element."""
        for child in children(element):
            self.block(parent, child, width)

    def footer(self, parent: Xml, element: Element, width: float) -> None:
        usual, self.cell_style = self.cell_style, "Footer"
        self.inside(parent, element, width)
        self.cell_style = usual

    def add_hint(self, paragraph: Xml, answer: Element, size: float) -> None:
        """Append an <answer>'s text to a paragraph, in grey."""
        self._add_text(paragraph, answer, _Type(size, is_soft=True))

    def _add_text(self, paragraph: Xml, element: Element, its_type: _Type = _AS_STYLED) -> None:
        """Append an element's text, without the spaces that a browser would not show."""
        for field in [*element.iter("page"), *element.iter("pages")]:
            field.text = "?"  # what it shows until Word works it out
        pieces, is_after_space = list(fragments(element)), True
        for number, (text, tags) in enumerate(pieces, start=1):
            if "math" in tags:
                add_equation(paragraph, text, its_type.size, is_display=False)
                is_after_space = False
                continue
            if is_after_space:
                text = text.lstrip(" ")
            if number == len(pieces):
                text = text.rstrip(" ")
            if text:
                is_after_space = text.endswith((" ", "\n"))
                self._add_fragment(paragraph, Fragment(text, tags), its_type)

    def _add_fragment(self, paragraph: Xml, fragment: Fragment, its_type: _Type) -> None:
        """Append one run, set as its inline tags say."""
        tags, parent = fragment.tags, paragraph
        if "page" in tags:
            parent = add(paragraph, "fldSimple", instr="PAGE")
        elif "pages" in tags:
            parent = add(paragraph, "fldSimple", instr=f"PAGEREF {self.last_page}")
        properties = add_run(parent, fragment.text).get_or_add_rPr()
        if "code" in tags:
            add_font(properties, MONO_FONT)
        elif its_type.is_sans:
            add_font(properties, SANS_FONT)
        if "b" in tags or its_type.is_bold:
            add(properties, "b")
        if "i" in tags:
            add(properties, "i")
        if its_type.is_soft:
            add(properties, "color", val=SOFT.removeprefix("#"))
        if its_type.size:
            add_size(properties, its_type.size)
        if "sup" in tags:
            add(properties, "vertAlign", val="superscript")
        elif "sub" in tags:
            add(properties, "vertAlign", val="subscript")

    def any_figure(self, parent: Xml, element: Element, width: float) -> None:
        before = 0 if is_empty_cell(parent) else None
        paragraph = add_paragraph(parent, "Figure", before, attribute(element, "align"))
        add(add(paragraph, "r"), "drawing").append(self.picture(element, width))

    def tag_p(self, parent: Xml, element: Element, width: float) -> None:
        style, margin = _style_of(element), read_margin(element)
        paragraph, its_type = _start_paragraph(parent, element, style), _type_of(element, style)
        hang = margin.label_width * self.typesetter.scale
        if margin.indent or hang != STYLES[style].hang:
            set_indents(paragraph, margin.indent + hang, hang)
        if margin.label is not None:
            label = add_run(paragraph, margin.label + "\t")
            if its_type.size is not None:
                add_size(label.get_or_add_rPr(), its_type.size)
        self._add_text(paragraph, element, its_type)

    def tag_h(self, parent: Xml, element: Element, width: float) -> None:
        paragraph = _start_paragraph(parent, element, "Heading 1")
        self._add_text(paragraph, element, _type_of(element, "Heading 1"))

    def tag_bar(self, parent: Xml, element: Element, width: float) -> None:
        paragraph = add_paragraph(parent, "Heading 2")
        self._add_text(paragraph, element, _Type(is_sans=attribute(element, "font") == "sans"))
        if note := attribute(element, "note"):
            add_run(paragraph, f"\t{note}", "Question Note")

    def tag_equation(self, parent: Xml, element: Element, width: float) -> None:
        size = _own_size(attribute(element, "size"), "Equation")
        add_equation(add_paragraph(parent, "Equation"), formula_in(element), size, is_display=True)

    def tag_pre(self, parent: Xml, element: Element, width: float) -> None:
        paragraph = add_paragraph(parent, "Code", before=6)
        add(paragraph.pPr, "ind", left=twips(attribute(element, "indent") + LISTING_INSET))
        run = add_run(paragraph, "\n".join(listing_lines(element)))
        if size := _own_size(attribute(element, "size"), "Code"):
            add_size(run.get_or_add_rPr(), size)

    def tag_rule(self, parent: Xml, element: Element, width: float) -> None:
        add_paragraph(parent, "Rule")

    def tag_options(self, parent: Xml, element: Element, width: float) -> None:
        """Options on one line, two on a line, or a paragraph each, as the longest allows."""
        options = read_options(element)
        columns, hang = self.option_columns(element, width), LABEL_WIDTH * self.typesetter.scale
        for at, option in enumerate(options):
            if at % columns == 0:
                paragraph = add_paragraph(parent, "Option")
                if hang != STYLES["Option"].hang:
                    set_indents(paragraph, hang, hang)
            else:
                start = at % columns * width / columns
                for stop in (start, start + hang):
                    add_tab_stop(paragraph, stop, "left")
                add_run(paragraph, "\t")
            add_run(paragraph, option.label + "\t")
            self._add_text(paragraph, option.content)

    def option_columns(self, element: Element, width: float) -> int:
        """How many options stand on a line, with room to spare for Word's fonts."""
        if element.find(".//br") is not None:
            return 1
        options, size = read_options(element), 11 * self.typesetter.scale
        texts = ["".join(option.content.itertext()) for option in options]
        longest = max([self.faces.width(text, SERIF, size) for text in texts], default=0)
        needed = longest + LABEL_WIDTH * self.typesetter.scale + 10
        return next((one for one in (max(4, len(options)), 2) if needed <= width / one), 1)

    def tag_answer(self, parent: Xml, element: Element, width: float) -> None:
        """A hint, a label, and a framed cell to write in."""
        box_width = min(attribute(element, "width"), width * 0.4)
        hint_width = width - 2 * box_width
        table = add_table(parent, (hint_width, box_width, box_width), before=5, is_padded=False)
        row = add(table, "tr")
        properties = add(row, "trPr")
        add(properties, "cantSplit")
        add(properties, "trHeight", val=twips(ANSWER_BOX_HEIGHT))
        hint = add_cell(row, hint_width, (), is_centred=True)
        label = add_cell(row, box_width, (), is_centred=True)
        box = add_cell(row, box_width, ALL_SIDES, is_centred=True)
        self._add_text(add_paragraph(hint, "Note", before=0), element)
        add_run(add_paragraph(label, "Answer Label"), attribute(element, "label") + "\xa0\xa0")
        add_paragraph(box, "Table Text")

    def tag_space(self, parent: Xml, element: Element, width: float) -> None:
        if label := attribute(element, "label"):
            add_run(add_paragraph(parent, "Note"), label)
        line = "\t" if attribute(element, "ruled") else ""  # the style underlines a tab
        for _ in range(int(attribute(element, "lines"))):
            add_run(add_paragraph(parent, "Writing Line"), line)

    def tag_keep(self, parent: Xml, element: Element, width: float) -> None:
        start = len(parent)
        self.inside(parent, element, width)
        if added := parent[start:]:
            keep_with_next(added[:-1])
            keep_with_next(added[-1].findall(qn("w:tr"))[:-1])  # if it ends in a table

    def tag_group(self, parent: Xml, element: Element, width: float) -> None:
        """Blocks on one page. With a figure, they stand in a row that cannot be split.

        LibreOffice gives up on a long run of paragraphs that are each kept with the next. But Word
        cuts off a row that is taller than its page, so such a group gets no row.
        """
        start = len(parent)
        self.tag_keep(parent, element, width)
        blocks = parent[start:]
        if any(map(is_figure, element.iter())) and self.fits_a_page(element, width):
            row = add(add_table(parent, [width], before=0, is_padded=False), "tr")
            add(add(row, "trPr"), "cantSplit")
            cell = add_cell(row, width, (), is_centred=False)
            cell.extend(blocks)
            close_with_paragraph(cell)

    def fits_a_page(self, element: Element, width: float) -> bool:
        height = stack(self.typesetter.blocks(element, width), width).height
        return height <= self.page_height * _SAFELY_FULL

    def tag_item(self, parent: Xml, element: Element, width: float) -> None:
        ItemWriter(self, read_item(element)).write(parent, width)

    tag_flow = inside

    def tag_box(self, parent: Xml, element: Element, width: float) -> None:
        """A frame, as a table of one cell."""
        table = Element("table", rules="grid")
        SubElement(SubElement(table, "tr"), "td").extend(children(element))
        self.tag_table(parent, table, width)

    def tag_table(self, parent: Xml, element: Element, width: float) -> None:
        table = sized_table(element, width, self.faces, _LEEWAY)
        before = attribute(element, "before")
        if table.column_count == 0:
            return
        share = table.percent / 100
        widths = table.column_widths(width * share)
        word_table = add_table(
            parent,
            widths,
            before=6 if before is None else before,
            is_padded=table.rules != "none",
            share_of_width=share,
        )
        for row in table.rows:
            if row.cells:
                self._add_row(word_table, table, row, widths)

    def _add_row(self, word_table: Xml, table: Table, row: Row, widths: Sequence[float]) -> None:
        word_row = add(word_table, "tr")
        properties = add(word_row, "trPr")
        add(properties, "cantSplit")
        if len(row.cells) < len(widths):
            add(properties, "gridAfter", val=len(widths) - len(row.cells))
        if row.is_head:
            add(properties, "tblHeader")
        elif table.row_height is not None:
            add(properties, "trHeight", val=twips(table.row_height))
        sides = _RULED_SIDES.get(table.rules, ())
        its_type = _Type(_own_size(table.size, self.cell_style), is_bold=row.is_head)
        for content, width, align in zip(row.cells, widths, table.alignments, strict=False):
            cell = add_cell(
                word_row,
                width,
                sides,
                is_centred=table.row_height is not None,
                is_shaded=row.is_head and bool(sides),
            )
            if holds_blocks(content):
                self.inside(cell, content, width - 8)
                close_with_paragraph(cell)
            else:
                self._add_text(add_paragraph(cell, self.cell_style, align=align), content, its_type)


def _style_of(paragraph: Element) -> str:
    """The named style that is nearest to what a <p> asks for."""
    if attribute(paragraph, "label") is not None:
        return "List"
    if attribute(paragraph, "soft"):
        return "Note"
    if attribute(paragraph, "align") == "center":
        return "Title" if attribute(paragraph, "size") >= STYLES["Title"].size else "Subtitle"
    return "Body Text"


def _start_paragraph(parent: Xml, element: Element, style: str) -> Xml:
    """Append an empty paragraph with the spacing and alignment of a <p> or <h>."""
    before = attribute(element, "before")
    if before is None and is_empty_cell(parent):
        before = 0
    return add_paragraph(parent, style, before, attribute(element, "align"))


def _type_of(element: Element, style: str) -> _Type:
    size = _own_size(attribute(element, "size"), style)
    return _Type(size, is_sans=attribute(element, "font") == "sans")


def _own_size(size: float, style: str) -> float | None:
    """The size, unless the style has it already: such text follows a change to the style."""
    return None if size == STYLES[style].size else size
