import pypdfium2
import pytest
from pypdf import PdfReader

from qgen.figures.shapes import Drawing, Placed, Text
from qgen.fonts import SERIF, typefaces
from qgen.render.merge import MergedPdf
from qgen.render.pdf import Chapter, pdf_bytes

# Text that looks like the structure of a PDF must not be taken for it.
TRICKY = "7 0 R /Type /Pages \nstream endobj (आशा"


def page(text):
    shared = Drawing(200, 40, (Text(10, 30, "form", 10, SERIF),), shared=True)
    return Drawing(300, 100, (Text(10, 60, text, 10, SERIF), Placed(0, 0, shared)))


def printed_parts(folder, count):
    """Each has a bookmark over one page, and another over two."""
    parts = [folder / f"part{number}" for number in range(count)]
    for number, part in enumerate(parts):
        first = Chapter(TRICKY, [page(f"{number} 0 R first")])
        rest = Chapter(f"rest of {number}", [page(f"{number} second"), page(f"{number} third")])
        part.write_bytes(pdf_bytes([first, rest], TRICKY, typefaces()))
    return parts


def merge_pdfs(parts, target):
    merged = MergedPdf()
    for part in parts:
        merged.append(part)
    merged.write(target)


@pytest.mark.parametrize("count", [1, 3])
def test_two_independent_readers_find_every_page_and_bookmark(tmp_path, count):
    merge_pdfs(printed_parts(tmp_path, count), tmp_path / "all.pdf")
    texts, bookmarks = [], []
    for number in range(count):
        texts += [f"{number} {words} form" for words in ("0 R first", "second", "third")]
        bookmarks += [(TRICKY, 3 * number), (f"rest of {number}", 3 * number + 1)]
    reader = PdfReader(tmp_path / "all.pdf", strict=True)
    assert [" ".join(one.extract_text().split()) for one in reader.pages] == texts
    found = [(mark.title, reader.get_destination_page_number(mark)) for mark in reader.outline]
    assert found == bookmarks
    assert reader.metadata.title == TRICKY
    with pypdfium2.PdfDocument(tmp_path / "all.pdf") as second:
        assert [" ".join(one.get_textpage().get_text_range().split()) for one in second] == texts
        starts = [mark.get_dest().get_index() for mark in second.get_toc()]
        assert starts == [start for _, start in bookmarks]


def test_the_same_parts_give_the_same_bytes(tmp_path):
    parts = printed_parts(tmp_path, 3)
    merge_pdfs(parts, tmp_path / "a.pdf")
    merge_pdfs(parts, tmp_path / "b.pdf")
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()


def test_every_page_keeps_its_own_size(tmp_path):
    sizes = [(300, 100), (200, 400), (300, 100)]
    part = tmp_path / "part.pdf"
    pages = [Drawing(*size) for size in sizes]
    part.write_bytes(pdf_bytes([Chapter("", pages)], "Sizes", typefaces()))
    merge_pdfs([part, part], tmp_path / "all.pdf")
    for file, copies in ((part, 1), (tmp_path / "all.pdf", 2)):
        with pypdfium2.PdfDocument(file) as document:
            assert [one.get_size() for one in document] == sizes * copies
