"""Word's paragraphs, runs, tables and cells."""

import re
from collections.abc import Sequence

from docx.oxml.ns import qn
from docx.shared import Pt

from qgen.export.docx.styles import SANS_FONT, STYLES, style_id
from qgen.export.docx.wordml import Xml, add, add_border, add_font, add_size, twips
from qgen.figures.shapes import FAINT, INK, SHADE

ALL_SIDES = ("top", "left", "bottom", "right")
# Word would break a line at a hyphen, leaving "-" on one line and "7" on the next.
_SPECIAL_CHARACTER = re.compile(r"(\t|\n|-(?=\.?\d))")
_SPECIAL_TAGS = {"\t": "tab", "\n": "br", "-": "noBreakHyphen"}
_CELL_PADDING = {"top": 2, "left": 4, "bottom": 2, "right": 4}
_SPACE_WIDTH, _LINE_HEIGHT = 0.556, 1.15  # of the sans font, as multiples of its size
_HANGS = {style_id(name): style.hang for name, style in STYLES.items()}
_FULL_WIDTH = 5000  # Word counts fiftieths of one per cent


def add_paragraph(parent: Xml, style: str, before: float | None = None, align: str = "") -> Xml:
    """Append an empty paragraph, which states only how it differs from its style."""
    paragraph = add(parent, "p")
    properties = add(paragraph, "pPr")
    add(properties, "pStyle", val=style_id(style))
    if before is not None and before != STYLES[style].before:
        add(properties, "spacing", before=twips(before))
    if align and align != STYLES[style].align:
        add(properties, "jc", val=align)
    return paragraph


def keep_with_next(blocks: Sequence[Xml]) -> None:
    """Keep every paragraph in these blocks on the same page as the one after it."""
    for block in blocks:
        for one in block.iter(qn("w:p")):
            one.pPr.keepNext_val = True


def add_run(parent: Xml, text: str, style: str = "") -> Xml:
    """Append a run, which is Word's name for a stretch of text in one style."""
    run = add(parent, "r")
    for piece in _SPECIAL_CHARACTER.split(text):
        if piece in _SPECIAL_TAGS:
            add(run, _SPECIAL_TAGS[piece])
        elif piece:
            run.add_t(piece)
    if style:
        run.style = style_id(style)
    return run


def add_box(paragraph: Xml, width: float, height: float) -> None:
    """Append a frame to write in, which is made of spaces so that it stands in a line of text."""
    size = round(height / _LINE_HEIGHT)
    add_run(paragraph, "\xa0\xa0")
    spaces = "\N{FIGURE SPACE}" * round(width / size / _SPACE_WIDTH)
    properties = add_run(paragraph, spaces).get_or_add_rPr()
    add_font(properties, SANS_FONT)
    add_size(properties, size)
    add_border(properties, "bdr")


def add_tab_stop(paragraph: Xml, position: float, align: str) -> None:
    """Add a tab stop, so many points from the left margin."""
    stops = paragraph.pPr.get_or_add_tabs()
    add(stops, "tab", val=align, pos=twips(position))
    stops[:] = sorted(stops, key=lambda stop: int(stop.get(qn("w:pos"))))


def set_space_above(block: Xml, points: float) -> None:
    if block.tag == qn("w:p"):
        block.pPr.spacing_before = Pt(points)


def indents_of(paragraph: Xml) -> tuple[float, float]:
    """How far a paragraph is indented, and how far its first line hangs out from that."""
    usual, own = twips(_HANGS[paragraph.style]), paragraph.pPr.get_or_add_ind()
    return int(own.get(qn("w:left"), usual)) / 20, int(own.get(qn("w:hanging"), usual)) / 20


def set_indents(paragraph: Xml, left: float, hanging: float) -> None:
    indents = paragraph.pPr.get_or_add_ind()
    indents.set(qn("w:left"), str(twips(left)))
    indents.set(qn("w:hanging"), str(twips(hanging)))


def indent(blocks: Sequence[Xml], left: float, right: float = 0) -> None:
    """Move in blocks that were written for a narrower space, with their tab stops."""
    for block in blocks:
        if block.tag == qn("w:tbl"):
            _align_table_right(block)
            continue
        was, hanging = indents_of(block)
        set_indents(block, was + left, hanging)
        if right:
            block.pPr.ind.set(qn("w:right"), str(twips(right)))
        for stop in block.pPr.iter(qn("w:tab")):
            stop.set(qn("w:pos"), str(int(stop.get(qn("w:pos"))) + twips(left)))


def _align_table_right(table: Xml) -> None:
    """Give a table its columns' own width. One that filled its space then ends at the margin."""
    width = table.tblPr.find(qn("w:tblW"))
    if (width.get(qn("w:type")), width.get(qn("w:w"))) == ("pct", str(_FULL_WIDTH)):
        table.tblPr.find(qn("w:jc")).set(qn("w:val"), "right")
    width.set(qn("w:type"), "dxa")
    width.set(qn("w:w"), str(sum(int(column.get(qn("w:w"))) for column in table.tblGrid)))


def add_table(
    parent: Xml,
    widths: Sequence[float],
    *,
    before: float,
    is_padded: bool,
    share_of_width: float = 1,
) -> Xml:
    """Append a centred table with no rows yet."""
    # A table has no space above, and two that touch are joined.
    keep_with_next([add_paragraph(parent, "Gap", before)])
    table = add(parent, "tbl")
    properties, grid = add(table, "tblPr"), add(table, "tblGrid")
    add(properties, "tblW", w=round(_FULL_WIDTH * share_of_width), type="pct")
    add(properties, "jc", val="center")
    add(properties, "tblLayout", type="fixed")
    margins = add(properties, "tblCellMar")
    for side, padding in _CELL_PADDING.items():
        add(margins, side, w=twips(padding) if is_padded else 0, type="dxa")
    for column in widths:
        add(grid, "gridCol", w=twips(column))
    return table


def add_cell(
    row: Xml, width: float, sides: Sequence[str], *, is_centred: bool, is_shaded: bool = False
) -> Xml:
    """Append an empty cell that is ruled on these sides, and perhaps centred vertically."""
    cell = add(row, "tc")
    properties = add(cell, "tcPr")
    add(properties, "tcW", w=twips(width), type="dxa")
    borders = add(properties, "tcBorders")
    for side in sides:
        add_border(borders, side, INK if sides == ALL_SIDES else FAINT)
    if is_shaded:
        add(properties, "shd", val="clear", fill=SHADE.removeprefix("#"))
    if is_centred:
        add(properties, "vAlign", val="center")
    return cell


def close_with_paragraph(parent: Xml) -> None:
    """Make a cell or a footer end in a paragraph, since Word refuses anything else."""
    if len(parent) == 0 or parent[-1].tag != qn("w:p"):
        add_paragraph(parent, "Gap")


def is_empty_cell(parent: Xml) -> bool:
    """Whether this is a cell that holds nothing yet but its properties."""
    return bool(parent.tag == qn("w:tc") and len(parent) == 1)


def move_right_tabs(parent: Xml, old: float, new: float) -> None:
    """Move the styles' right tab stops to the right margin of a turned page."""
    leaders = {style_id(name): style.right_tab for name, style in STYLES.items()}
    for paragraph in parent.iter(qn("w:p")):
        if leader := leaders[paragraph.style]:
            add(paragraph.pPr.get_or_add_tabs(), "tab", val="clear", pos=twips(old))
            add(paragraph.pPr.tabs, "tab", val="right", leader=leader, pos=twips(new))
