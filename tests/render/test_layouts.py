"""The two layouts, and the keys that shape a page."""

import re
from itertools import pairwise

import pdfplumber
import pytest

import qgen
from qgen.figures.shapes import Text, flattened
from qgen.fonts import typefaces
from qgen.render.blocks import Typesetter
from qgen.render.pages import PageStyle, paginate
from tests.helpers import (
    TEXTBOOK_TREE,
    build,
    pdf_pages,
    pdf_text,
    questions,
    refusal,
    run,
    write_spec,
)
from tests.questions.helpers import GENERATED
from tests.render.test_pages import assert_tidy, squeezed

COMPACT = 'layout = "compact"\n'
both_layouts = pytest.mark.parametrize("layout", ["", COMPACT], ids=["roomy", "compact"])
SEVEN = """
institution = "Example Institute of Technology"
course = "CS 301: Artificial Intelligence"
title = "Quiz 1"
date = "12 March 2027"
duration = "30 minutes"
instructions = "Calculators are not allowed."
[[question]]
kind = "concepts"
count = 2
[[question]]
kind = "best-move"
type = "MCQ"
level = "easy"
[[question]]
kind = "expected-value"
[[question]]
kind = "pruned-count"
tree = { branching = 3, depth = 3 }
[[question]]
kind = ["root-value", "pruned-leaves"]
tree = { branching = 3, depth = 3 }
order = "rtl"
"""
SHORT = f'[[question]]\nkind = "root-value"\ntree = "{TEXTBOOK_TREE}"\n'
WRITTEN = '[[question]]\nkind = "custom"\ntext = "Explain it."\n'


def papers(exam):
    return exam / "print" / "papers.pdf"


def first_page(exam):
    """The page's size, its words by their text, and its frames and lines."""
    with pdfplumber.open(papers(exam)) as pdf:
        page = pdf.pages[0]
        words = {one["text"]: one for one in page.extract_words(extra_attrs=["size"])}
        return (page.width, page.height), words, [*page.rects, *page.lines, *page.curves]


@pytest.mark.parametrize("size", ["A4", "Letter"])
def test_a_quiz_of_seven_questions_and_four_figures_fits_two_pages(tmp_path, size):
    spec = write_spec(tmp_path, f'{COMPACT}page = "{size}"\ndouble_sided = true\n{SEVEN}')
    built = qgen.build(spec, tmp_path / "exam", sets=2, seed=1, solutions=False)
    trees = {one["tree"] for one in questions(built.folder) if "tree" in one}
    assert [len(re.findall(r"\d+", tree)) for tree in trees].count(27) == 2
    assert (built.questions, len(trees)) == (7, 4)
    assert (built.pages, built.sheets) == ((2, 2), 2)
    assert len(pdf_pages(papers(built.folder))) == 4
    assert "ough work" not in pdf_text(papers(built.folder))
    assert_tidy(papers(built.folder))  # and so no label is under 7 pt


@pytest.mark.thorough
@pytest.mark.parametrize("kind", GENERATED, ids=lambda kind: kind.name)
def test_every_kind_prints_whole_and_tidy_in_the_compact_layout(tmp_path, kind):
    entries = [
        f'[[question]]\nkind = "{kind.name}"\ntype = "{kind.types[-at % len(kind.types)]}"\n'
        f'level = "{level}"\ntags = "CO1"\n'
        for at, level in enumerate(("easy", "medium", "hard"))
    ]
    exam = build(tmp_path, COMPACT + "".join(entries), "--seed", kind.name, "--no-solutions")
    assert_tidy(papers(exam))
    text = squeezed(pdf_text(papers(exam)))
    assert text.count("CO1[1]") == 3
    for question in questions(exam):
        assert all(
            squeezed(option)[:12] in text
            for option in question.get("options", [])
            if "^" not in option
        )


def test_the_box_shares_the_last_line_and_a_small_figure_stands_beside_the_text(tmp_path):
    short = '[[question]]\nkind = "custom"\ntext = "Two and two?"\nanswer = 4\n'
    _, words, shapes = first_page(build(tmp_path, COMPACT + short + SHORT))
    line = words["two?"]
    (box,) = [one for one in shapes if one["top"] < line["top"] < line["bottom"] < one["bottom"]]
    assert box["x0"] > line["x1"]
    assert words["minimax"]["x0"] > words["14"]["x1"]
    assert words["minimax"]["top"] < words["14"]["top"]


def test_a_box_on_the_last_of_several_lines_stands_clear_of_the_line_above(tmp_path):
    spec = '[[question]]\nkind = "custom"\ntext = "Add up\\ntwo and two."\nanswer = 4\n'
    _, words, shapes = first_page(build(tmp_path, COMPACT + spec))
    (box,) = [one for one in shapes if one["top"] < words["two."]["bottom"] < one["bottom"]]
    assert box["top"] - words["Add"]["bottom"] > 3
    assert words["integer"]["bottom"] == pytest.approx(words["two."]["bottom"], abs=1)


@both_layouts
def test_a_tree_is_redrawn_in_a_frame_without_lines(tmp_path, layout):
    spec = '[[question]]\nkind = "best-reordering"\ntype = "WRITTEN"\ntree = "[[3,5],[2,9]]"\n'
    (_, height), words, shapes = first_page(build(tmp_path, layout + spec))
    under = [one for one in shapes if words["examined."]["top"] < one["top"] < height - 60]
    assert [round(one["bottom"] - one["top"]) for one in under] == [240]


@both_layouts
def test_a_booklet_paper_has_no_boxes_or_lines(tmp_path, layout):
    spec = f'{WRITTEN}[[question]]\nkind = "custom"\ntext = "How many?"\nanswer = 4\nspace = 2\n'

    def drawn_under_the_first_question(top):
        exam = build(tmp_path, layout + top + spec, "--force")
        (_, height), words, shapes = first_page(exam)
        return [one for one in shapes if words["Explain"]["top"] < one["top"] < height - 60]

    assert len(drawn_under_the_first_question("")) >= 14
    heading_rules = 0 if layout else 1
    assert len(drawn_under_the_first_question("booklet = true\n")) == heading_rules
    assert "in your answer booklet" in pdf_text(papers(tmp_path / "exam"))


@both_layouts
@pytest.mark.parametrize("size", [8, 11.5])
def test_the_font_size_changes_the_text_and_no_figure(tmp_path, layout, size):
    _, usual, _ = first_page(build(tmp_path, layout + SHORT, out="usual"))
    exam = build(tmp_path, f"{layout}font_size = {size}\n{SHORT}")
    _, words, _ = first_page(exam)
    assert words["minimax"]["size"] == pytest.approx(size)
    assert words["14"]["size"] == pytest.approx(usual["14"]["size"])
    assert_tidy(papers(exam))


@pytest.mark.parametrize(
    ("margins", "left", "right"),
    [("25.4", 72, 72), ('"1in"', 72, 72), ('{ left = "3.81 cm" }', 108, 50)],
)
def test_the_margins(tmp_path, margins, left, right):
    (width, _), words, shapes = first_page(build(tmp_path, f"margins = {margins}\n{SHORT}"))
    assert words["Instructions"]["x0"] == pytest.approx(left, abs=0.1)
    assert max(one["x1"] for one in shapes) == pytest.approx(width - right, abs=0.1)


@pytest.mark.parametrize(
    ("key", "said"),
    [
        ("margins = 2", "from 10 to 50 millimetres"),
        ('margins = "wide"', 'like 15, "2cm"'),
        ("margins = { inner = 20 }", 'no key "inner"'),
        ("font_size = 30", "from 8 to 14"),
        ('layout = "compakt"', 'Did you mean "compact"'),
    ],
)
def test_a_bad_page_key_is_refused(tmp_path, key, said):
    assert said in refusal("build", write_spec(tmp_path, f"{key}\n{SHORT}"), "-o", tmp_path / "x")


@pytest.mark.parametrize("container", ["flow", "group", "item"])
def test_or_never_ends_a_page(container):
    for filled in range(24, 36):
        item = '<item><p>Part</p><space lines="9"/></item>'
        alternative = f'<p stay="">OR</p>{item}'
        parts = f"<{container}><p>Figure</p>{item}{alternative * 4}</{container}>"
        markup = f'<space lines="{filled}"/>{alternative}{parts}'
        pages = paginate(markup, Typesetter(typefaces()), PageStyle())
        lines = [[one.text for one in flattened(page) if isinstance(one, Text)] for page in pages]
        pairs = [pair for page in lines for pair in pairwise(page)]
        assert pairs.count(("OR", "Part")) == 5


CHOICES = f"""
[[question]]
section = "Part A"
kind = "concepts"
[[question]]
section = "Part B"
attempt = 2
attempt_parts = 1
text = "A shared story."
  [[question.part]]
  kind = "custom"
  text = "First?"
  marks = 5
  answer = 2.5
  tolerance = 0.05
  [[question.part]]
  kind = "custom"
  text = "Second?"
  marks = 5
{WRITTEN}marks = 5
{WRITTEN.replace("it", "that")}marks = 5
or = true
{WRITTEN.replace("it", "all")}marks = 5
"""


@pytest.fixture(scope="module", params=["", COMPACT], ids=["roomy", "compact"])
def choices(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("choices")
    return build(
        folder, request.param + 'large_print = "B"' + CHOICES, "--answer-sheets", "--sets", 2
    )


def test_the_paper_and_the_moderators_copy_say_what_to_answer(choices):
    for name in ("print/papers.pdf", "teacher/moderator.pdf"):
        text = pdf_text(choices / name)
        assert "Part A Answer this question. (1 mark)" in text
        assert "Part B Answer any two questions. Of those joined by OR" in text
        assert "at most one. (2 × 5 = 10 marks)" in text
        assert "A shared story. Answer any one part. (5 marks)" in text
        assert "your best answers count" in text
    assert "Medium: 11" in pdf_text(choices / "teacher" / "moderator.pdf")


def test_the_key_says_which_answers_count_and_the_range_that_is_marked(choices):
    for name in ("key.pdf", "solutions.pdf", "moderator.pdf"):
        text = pdf_text(choices / "teacher" / name)
        assert "Count any 2 of 2, 3/4 and 5; 3 or 4; 2(a) or 2(b)." in text
        assert "2.45 to 2.55" in text
        assert "2.5 to 2.5" not in text
    assert "2.45 to 2.55" in (choices / "teacher" / "key.csv").read_text(encoding="utf-8")


def test_the_answer_sheet_names_parts_and_what_it_has_no_bubbles_for(choices):
    text = pdf_text(choices / "print" / "answer-sheets.pdf")
    assert "Q2(a)" in text
    assert "questions 2(b), 3, 4 and 5 on the question paper" in text


def test_large_print_says_that_the_answer_sheet_is_not_enlarged(choices):
    assert "answer sheet of B is not in large print" in run("reprint", choices, "B").stderr


def test_build_says_how_much_paper_it_needs(tmp_path):
    spec = write_spec(tmp_path, WRITTEN + "space = 25\n" + WRITTEN.replace("it", "that"))
    said = run("build", spec, "-o", tmp_path / "exam", "--sets", 3).stdout
    assert "Each has 2 pages: 6 pages in all. That is 6 sheets printed on one side." in said
    spec = write_spec(tmp_path, "double_sided = true\n" + SHORT)
    said = run("build", spec, "-o", tmp_path / "other", "--answer-sheets").stdout
    assert "It has 2 pages. That is 1 sheet printed on both sides, and 1 answer sheet." in said


@pytest.mark.parametrize("command", ["build", "reprint"])
def test_a_change_of_layout_draws_nothing_again(tmp_path, command):
    spec = '[[question]]\nkind = "pruned-leaves"\nlevel = "easy"\n'
    exam = build(tmp_path, spec)
    (before,), edited = questions(exam), write_spec(tmp_path, COMPACT + spec)
    arguments = (edited, "-o", exam, "--force") if command == "build" else (exam, "--spec", edited)
    assert "edition" not in run(command, *arguments).output
    (after,) = questions(exam)
    assert after.pop("compact_stem")
    assert after == before
    assert "Conventions" in pdf_text(papers(exam))


def test_a_booklet_is_to_name_a_later_edition(tmp_path):
    spec = 'booklet = true\n[[question]]\nkind = "root-value"\n'
    assert "copy this paper’s set onto" in pdf_text(papers(build(tmp_path, spec, "--seed", 1)))
    again = build(tmp_path, spec + "redraw = 1", "--force")
    assert "copy this paper’s set and edition onto" in pdf_text(papers(again))
