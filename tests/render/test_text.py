"""Text is read back from the PDF by PDFium, which knows nothing of how it was written."""

import pypdfium2
import pytest

from qgen.figures.shapes import Drawing, Text
from qgen.fonts import SANS, SERIF, typefaces
from qgen.render.paragraphs import Look, set_paragraph
from qgen.render.pdf import Chapter, pdf_bytes
from qgen.wording.markup import fragments, parse


def read_back(text, style):
    """The text that a reader finds, and where its last character ends."""
    page = Drawing(4000, 50, (Text(10, 30, text, 10, style),))
    with pypdfium2.PdfDocument(pdf_bytes([Chapter("", [page])], "", typefaces())) as document:
        found = document[0].get_textpage()
        _, _, right, _ = found.get_charbox(found.count_chars() - 1, loose=True)
        return found.get_text_range(), right - 10


# One embedded font holds at most 256 characters.
MANY_LETTERS = "".join(
    map(chr, [*range(0xC0, 0x130), *range(0x410, 0x450), *range(0x1EA0, 0x1EFA)])
)


@pytest.mark.parametrize("style", [SERIF, SANS])
@pytest.mark.parametrize("text", ["△ is MAX: −8 ≤ α (a\\b) <0>H", MANY_LETTERS + "H"])
def test_text_that_changes_font_is_whole_and_as_wide_as_was_measured(text, style):
    found, width = read_back(text, style)
    assert found == text
    assert width == pytest.approx(typefaces().width(text, style, 10), rel=0.003)


def lines_of(markup, width):
    paragraph = set_paragraph(tuple(fragments(parse(markup))), width, Look(), typefaces())
    lines = {}
    for shape in paragraph.drawing.shapes:
        lines[shape.y] = lines.get(shape.y, "") + shape.text
    return list(lines.values())


@pytest.mark.parametrize(
    "markup", [" one <b>two</b> six ", "one <b> two </b> six", " <b> one</b> two\n<i>six </i> "]
)
def test_spare_spaces_are_dropped_on_one_line_as_on_several(markup):
    assert lines_of(markup, 200) == ["one two six"]
    assert lines_of(markup, 45) == ["one two", "six"]


def test_a_long_list_breaks_after_a_comma_and_never_inside_a_label():
    lines = lines_of("<b>L16,L17,L18,L24,L26</b>", 55)
    assert lines == ["L16,L17,", "L18,L24,", "L26"]
    assert "".join(lines_of("a," + "w" * 30, 55)) == "a," + "w" * 30
