"""The PDFs, read back by an independent reader."""

import re
from itertools import combinations

import pdfplumber
import pytest

from qgen.wording.markup import parse
from tests.helpers import build, pdf_pages, record, refusal, write_spec
from tests.questions.helpers import GENERATED

MARGIN = 28  # points; about the least that an office printer reaches


def squeezed(text):
    return re.sub(r"\s", "", text)


def overlap(one, other, slack=0.3):
    """Of the ink: a character's box has spare height above and below it."""
    across = min(one["x1"], other["x1"]) - max(one["x0"], other["x0"])
    down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
    if not one["upright"]:
        across, down = down, across
    return across > slack and down > 0.25 * min(one["size"], other["size"])


def assert_tidy(path):
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            for thing in (*page.chars, *page.lines, *page.curves, *page.rects):
                assert MARGIN <= thing["x0"] <= thing["x1"] <= page.width - MARGIN
                assert MARGIN <= thing["top"] <= thing["bottom"] <= page.height - MARGIN
            cells = {}
            for char in page.chars:
                assert char["size"] >= 6.99 or not char["upright"]
                for x in {char["x0"] // 20, char["x1"] // 20} if char["text"].strip() else ():
                    for y in {char["top"] // 20, char["bottom"] // 20}:
                        cells.setdefault((x, y), []).append(char)
            pairs = (pair for near in cells.values() for pair in combinations(near, 2))
            clashes = [(a["text"], b["text"], a["x0"], a["top"]) for a, b in pairs if overlap(a, b)]
            assert clashes == [], f"page {page.page_number}"


@pytest.mark.thorough
@pytest.mark.parametrize("kind", GENERATED, ids=lambda kind: kind.name)
def test_every_kind_prints_whole_and_tidy(tmp_path, kind):
    entries = [
        f'[[question]]\nkind = "{kind.name}"\ntype = "{kind.types[at % len(kind.types)]}"\n'
        f'level = "{level}"\n'
        for at, level in enumerate(("easy", "medium", "hard"))
    ]
    exam = build(tmp_path, "".join(entries), "--seed", kind.name)
    assert_tidy(exam / "print" / "papers.pdf")
    assert_tidy(exam / "teacher" / "solutions.pdf")
    pages = [squeezed(page) for page in pdf_pages(exam / "print" / "papers.pdf")]
    key = squeezed("".join(pdf_pages(exam / "teacher" / "key.pdf")))
    for question in record(exam)["papers"][0]["questions"]:
        (page,) = [page for page in pages if f"Question{question['number']}" in page]
        options = question.get("option_markup", question.get("options", []))
        markup = question["stem"] + question["text"] + "".join(f"<p>{one}</p>" for one in options)
        assert all(squeezed(text) in page for text in parse(markup).itertext())
        assert ("tree" not in question) or "L1" in page
        assert question["type"] == "WRITTEN" or squeezed(question["key"]) in key


def wide(tree):
    return f'[[question]]\nkind = ["root-value", "pruned-count"]\ntree = {{ {tree} }}\n'


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("tree", "is_turned"),
    [
        ("branching = 6, depth = 2", False),
        ('branching = 2, depth = 5, values = "-20..20"', False),
        ("branching = 7, depth = 2", True),
    ],
)
def test_a_wide_tree_fits_or_is_turned(tmp_path, tree, is_turned):
    exam = build(tmp_path, wide(tree))
    for name in ("print/papers.pdf", "teacher/solutions.pdf"):
        assert_tidy(exam / name)
    with pdfplumber.open(exam / "print" / "papers.pdf") as pdf:
        assert any(not char["upright"] for page in pdf.pages for char in page.chars) == is_turned


@pytest.mark.parametrize(
    ("tree", "words"),
    [("branching = 3, depth = 4", "too wide"), ("branching = 1, depth = 20", "too tall")],
)
def test_a_tree_that_cannot_fit_is_refused_before_anything_is_written(tmp_path, tree, words):
    said = refusal("build", write_spec(tmp_path, wide(tree)), "-o", tmp_path / "exam")
    assert "Question 1 of the spec" in said
    assert words in said
    assert not (tmp_path / "exam").exists()


@pytest.mark.parametrize("layout", ["roomy", "compact"])
def test_a_part_that_cannot_fit_is_not_blamed_on_the_first_part(tmp_path, layout):
    parts = ["depth = 2", "branching = 1, depth = 25"]
    spec = f'layout = "{layout}"\nfont_size = "11 pt"\n[[question]]\n' + "".join(
        f'[[question.part]]\nkind = "root-value"\ntree = {{ {tree} }}\n' for tree in parts
    )
    said = refusal("build", write_spec(tmp_path, spec), "-o", tmp_path / "exam")
    assert "Question 1 of the spec is too tall" in said


def test_a_shared_figure_is_repeated_when_its_questions_need_another_page(tmp_path):
    spec = '[[question]]\nkind = ["root-value", "best-move", "pruned-count"]\nspace = 12'
    spec += "\ntree = { branching = 3, depth = 3 }"
    pages = pdf_pages(build(tmp_path, spec) / "print" / "papers.pdf")
    asking = [page for page in pages if "Rough work" in page]
    assert len(asking) > 1
    assert all("Questions 1 to 3 use this tree" in page and "T9" in page for page in asking)


def test_long_text_wraps_inside_the_margins(tmp_path):
    long = "Supercalifragilistic" * 12
    spec = f"""
        title = "{long} and more"
        [[question]]
        kind = "custom"
        text = "{long}"
        options = ["{long}", "b"]
        answer = "A"
        tags = ["{"Outcome " * 30}"]
    """
    exam = build(tmp_path, spec, "--sets", 2)
    for file in exam.rglob("*.pdf"):
        assert_tidy(file)
