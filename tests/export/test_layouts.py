"""Parts, choice, the page's keys and later editions, in the Word, LaTeX and image exports."""

import csv
import re
import shutil
import subprocess
from io import BytesIO

import docx
import pytest

from qgen.exam import assets
from qgen.exam.record import load_exam
from qgen.export import Options, images, latex
from qgen.export import docx as word
from qgen.render.printer import Printer
from tests.export.test_latex import compiled
from tests.helpers import TEXTBOOK_TREE, build, pdf_pages, pdf_text

SPEC = f"""
font_size = 11
margins = "1in"
[[question]]
kind = "custom"
text = "About how many?"
answer = 2.5
tolerance = 0.05
[[question]]
tree = "{TEXTBOOK_TREE}"
  [[question.part]]
  kind = "root-value"
  marks = 2
  [[question.part]]
  kind = "pruned-count"
  marks = 3
[[question]]
or = true
  [[question.part]]
  kind = "custom"
  text = "Why?"
  marks = 5
  space = 1
  [[question.part]]
  or = true
  kind = "root-value"
  marks = 5
  level = "easy"
"""
CROWDED = """
[[question]]
kind = "concepts"
[[question]]
kind = ["root-value", "best-move", "pruned-leaves"]
[[question]]
kind = ["node-value", "best-move", "cutoff-nodes"]
space = 9
"""
LAYOUTS = ["roomy", "compact"]


def exported(exam, form):
    printer = Printer(load_exam(exam), exam / assets.FOLDER)
    return dict(form.export(printer, Options()).files)


@pytest.fixture(scope="module", params=LAYOUTS)
def exam(request, tmp_path_factory):
    """In its second edition."""
    folder, spec = tmp_path_factory.mktemp("exports"), f'layout = "{request.param}"{SPEC}'
    build(folder, spec, "--no-solutions")
    return build(folder, spec + "redraw = 1", "--no-solutions", "--force")


def labels_in(text):
    """The questions' and parts' labels, and each OR, as either layout prints them."""
    text = text.partition("About how many?")[2]
    return re.findall(r"\bOR\b|\([ab]\)|(?<=Question )[23]|(?<!\S)[23](?=\.\s)", text)


def assert_in_order(text):
    assert [one for one in labels_in(text) if not one.isdigit()] == [
        *("(a)", "(b)", "OR", "(a)", "OR", "(b)")
    ]
    assert list(dict.fromkeys(filter(str.isdigit, labels_in(text)))) == ["2", "3"]


def test_word_has_the_labels_the_choices_the_page_and_the_edition(exam):
    document = docx.Document(BytesIO(exported(exam, word)["papers.docx"]))
    paragraphs = document.element.xpath("//w:p")
    assert_in_order(" ".join(one.text for one in paragraphs))
    assert [one.pPr.keepNext_val for one in paragraphs if one.text == "OR"] == [True, True]
    assert "A, edition 2" in [one.text for one in paragraphs]
    assert document.sections[0].left_margin.inches == 1
    assert document.styles["Body Text"].font.size.pt == 11


def test_in_word_larger_type_gives_labels_more_room_and_a_box_no_more_width(tmp_path):
    question = '[[question]]\nkind = "custom"\ntext = "?"\noptions = ["x", "y"]\nanswer = "A"'

    def label_room_and_box_width(size):
        exam = build(tmp_path, f'layout = "compact"\nfont_size = {size}\n{question}', out=str(size))
        paragraphs = docx.Document(BytesIO(exported(exam, word)["papers.docx"])).paragraphs
        (option,) = [one for one in paragraphs if one.text.startswith("(A)")]
        (box,) = [run for one in paragraphs for run in one.runs if "\N{FIGURE SPACE}" in run.text]
        return -option.paragraph_format.first_line_indent.pt, len(box.text) * box.font.size.pt

    (room, width), (larger_room, larger_width) = map(label_room_and_box_width, (10, 14))
    assert larger_room == pytest.approx(1.4 * room)
    assert larger_width == pytest.approx(width, rel=0.1)


def test_latex_numbers_each_question_once(exam):
    source = exported(exam, latex)["papers.tex"].decode().partition(r"\begin{document}")[2]
    assert len(re.findall(r"\\question\b", source)) == 3
    assert re.search(r"\\question\[1\]", source)
    assert "Set A, edition 2" in source


@pytest.mark.thorough
def test_the_compiled_latex_has_the_labels_and_the_choices(exam, tmp_path):
    assert_in_order(pdf_text(compiled(tmp_path, exported(exam, latex), "papers")))


def test_images_are_named_by_label_and_stand_alone(exam):
    files = exported(exam, images)
    rows = list(csv.DictReader(files["questions.csv"].decode("utf-8-sig").splitlines(True)))
    assert [(row["question"], row["edition"]) for row in rows] == [
        (label, "2") for label in ("1", "2a", "2b", "3a", "3b")
    ]
    assert rows[0]["key"] == "2.45 to 2.55"
    assert "left to right" in rows[2]["wording"]
    assert {"questions/A-Q01.png", "figures/A-Q02b.png"} <= set(files)


@pytest.mark.thorough
@pytest.mark.parametrize("layout", LAYOUTS)
def test_in_word_no_question_is_on_a_page_without_its_figure(tmp_path, layout):
    if not shutil.which("soffice"):
        pytest.skip("no LibreOffice on PATH, so the Word files are not opened in it")
    exam = build(tmp_path, f'layout = "{layout}"{CROWDED}', "--no-solutions")
    (tmp_path / "papers.docx").write_bytes(exported(exam, word)["papers.docx"])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "papers.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    pages = pdf_pages(tmp_path / "papers.pdf")
    for number in range(2, 8):
        heading = "Questions 2 to 4" if number < 5 else "Questions 5 to 7"
        label = (
            rf"Question {number}\b" if layout == "roomy" else rf" {number}\. (What|The|Which|A )"
        )
        (page,) = [page for page in pages if re.search(label, page)]
        assert heading in page
