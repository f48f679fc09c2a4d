import pypdfium2
from pypdf import PdfReader

from qgen.figures.shapes import Drawing, Placed, Text
from qgen.fonts import SERIF, typefaces
from qgen.render.merge import merge_pdfs
from qgen.render.pdf import Chapter, pdf_bytes

# Text that looks like the structure of a PDF must not be taken for it.
TRICKY = "7 0 R /Type /Pages \nstream endobj (आशा"


def page(text):
    shared = Drawing(200, 40, (Text(10, 30, "form", 10, SERIF),), shared=True)
    return Drawing(300, 100, (Text(10, 60, text, 10, SERIF), Placed(0, 0, shared)))


def test_two_independent_readers_find_every_page_and_bookmark(tmp_path):
    parts = [tmp_path / f"part{number}" for number in range(3)]
    for number, part in enumerate(parts):
        chapter = Chapter(TRICKY, [page(f"{number} 0 R first"), page(f"{number} second")])
        part.write_bytes(pdf_bytes([chapter], TRICKY, typefaces()))
    merge_pdfs(parts, [(TRICKY, 1), ("b", 3), ("c", 2)], TRICKY, tmp_path / "all.pdf")
    expected = [f"{n} {words} form" for n in range(3) for words in ("0 R first", "second")]
    reader = PdfReader(tmp_path / "all.pdf", strict=True)
    assert [" ".join(one.extract_text().split()) for one in reader.pages] == expected
    marks = [(mark.title, reader.get_destination_page_number(mark)) for mark in reader.outline]
    assert marks == [(TRICKY, 0), ("b", 1), ("c", 4)]
    assert reader.metadata.title == TRICKY
    with pypdfium2.PdfDocument(tmp_path / "all.pdf") as second:
        assert ["second" in one.get_textpage().get_text_range() for one in second] == [0, 1] * 3
