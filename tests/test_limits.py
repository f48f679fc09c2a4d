"""The limits are documented, and input past one is refused in plain words."""

import re
import zipfile
from pathlib import Path

import pytest

from qgen import limits
from qgen.errors import InputError
from qgen.wording.templates import Wording, shipped_folder
from tests.helpers import TEXTBOOK_TREE, build, pdf_text, refusal, run, write_spec

QUESTION = '[[question]]\nkind = "root-value"\n'
BUILD = ("build", "exam.toml", "-o", "out", "--workers", 1)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    return build(tmp_path_factory.mktemp("limits"), QUESTION)


def own_template(body, macro="places"):
    return write_spec(Path("own"), f"{{% macro {macro}(q) %}}\n{body}{{% endmacro %}}", "paper.j2")


def test_the_page_lists_every_limit_with_its_value():
    page = (Path(__file__).parents[1] / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([0-9,]+) \| `(\w+)` \|", page)
    listed = [(name, int(value.replace(",", ""))) for value, name in rows]
    assert listed == [(name, value) for name, value in vars(limits).items() if name.isupper()]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("{% for a in range(99) %}{% for b in range(99) %}{% endfor %}{% endfor %}", "1,000 steps"),
        ("{% for a in range(500) %}" + "x" * 200 + "{% endfor %}", "too large"),
        ("{{ places(q) }}", "calls itself without end"),
        ("{% macro f(n) %}{{ f(n-1) ~ f(n-1) if n else '' }}{% endmacro %}{{ f(12) }}", "steps"),
        (
            "{% set n = namespace(s='x') %}{% for a in range(20) %}{% set n.s = n.s ~ n.s %}"
            "{% endfor %}",
            "too large",
        ),
        ("{{ ('x' * 200) | replace('x', 'y' * 200) | length }}", "too large"),
        ("{{ 'x' | center(5001) }}", "at most 5,000"),
        ("{{ 'x' | indent(width=5001) }}", "at most 5,000"),
        ("{{ 'x'.ljust(5001) }}", "at most 5,000"),
        ("{{ [1] | slice(5001) | list }}", "at most 5,000"),
    ],
)
def test_a_runaway_template_is_stopped_at_its_line(monkeypatch, body, said):
    monkeypatch.setattr(limits, "TEMPLATE_STEPS", 1_000)
    monkeypatch.setattr(limits, "TEMPLATE_OUTPUT", 10_000)
    with pytest.raises(InputError, match=f"paper.j2, line 2: .*{said}"):
        Wording(own_template(body).parent).say("paper", "places", None)


def test_counting_changes_no_output_and_starts_afresh_each_time(monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_STEPS", 20)
    body = (
        "{% macro bold() %}<b>{{ caller() }}</b>{% endmacro %}"
        "{% call bold() %}{{ q ~ '&' }}{% endcall %}{% filter upper %}a{% endfilter %}"
        "{% set kept | upper %}b{% endset %}{{ kept }}"
        "{% for n in [1, 2, 3] if n > 1 %}{{ n }}/{{ loop.length }};{% endfor %}"
    )
    wording = Wording(own_template(body).parent)
    for _ in range(10):
        assert wording.say("paper", "places", "<") == "<b>&lt;&amp;</b>AB2/2;3/2;"


@pytest.mark.thorough
def test_copies_of_all_the_templates_print_the_same_paper(exam):
    copied = build(Path(), f"templates = '{shipped_folder().as_posix()}'\n{QUESTION}")
    assert pdf_text(copied / "print/papers.pdf") == pdf_text(exam / "print/papers.pdf")


def test_an_endless_paragraph_is_not_typeset():
    own_template("{{ 'x' * 100001 }}", "hint")
    write_spec(Path(), f'templates = "own"\n{QUESTION}')
    assert "paper.j2, a paragraph has over 100,000 characters" in refusal(*BUILD)


@pytest.mark.parametrize(
    ("spec", "options", "said"),
    [
        ("title = " + "[" * 5000 + "]" * 5000 + f"\n{QUESTION}", [], "nested too deeply"),
        ("a." * 200 + f"a = 1\n{QUESTION}", [], "dotted key"),
        (f"{QUESTION}count = 501", [], "from 1 to 500"),
        (QUESTION, ["--sets", 10**12], "20,000 papers"),
        (f"{QUESTION}count = 500", ["--sets", 401], "200,000 questions"),
        (f'{QUESTION}tree = "{[[[1] * 10] * 10] * 10}"', [], "too wide to print"),
        (f"{QUESTION}tree = {{ branching = 10, depth = 6 }}", [], "too large to print"),
    ],
    ids=["array", "key", "count", "sets", "questions", "own tree", "drawn tree"],
)
def test_an_exam_past_a_limit_is_not_built(spec, options, said):
    write_spec(Path(), spec)
    assert said in refusal(*BUILD, *options)
    assert not Path("out").exists()


def test_a_roster_may_reach_its_limit_but_not_pass_it(monkeypatch):
    Path("roster.csv").write_text("roll,name\n1,A\n,\n2,B\n")
    monkeypatch.setattr(limits, "ROSTER_ROWS", 3)
    build(Path(), QUESTION, "--roster", "roster.csv")
    monkeypatch.setattr(limits, "ROSTER_ROWS", 2)
    assert "more than 2 rows" in refusal(*BUILD, "--roster", "roster.csv")


@pytest.mark.parametrize(
    ("name", "size", "options"),
    [
        ("TREE_LEAVES", 9, []),
        ("TREE_NODES", 13, []),
        ("TREE_DEPTH", 2, []),
        ("TREE_CHARACTERS", len(TEXTBOOK_TREE), []),
        ("TRACE_LEAVES", 9, ["--trace"]),
        ("FIGURE_LEAVES", 9, ["--figure", "tree.svg"]),
    ],
)
def test_a_tree_may_reach_a_limit_but_not_pass_it(monkeypatch, name, size, options):
    monkeypatch.setattr(limits, name, size)
    run("solve", TEXTBOOK_TREE, *options)
    monkeypatch.setattr(limits, name, size - 1)
    assert f" {size - 1} " in refusal("solve", TEXTBOOK_TREE, *options)


def test_huge_numbers_of_trees_and_questions():
    assert "1,000,000" in run("tree", "--count", 10**12, status=2).stderr
    assert "at most 500 questions" in refusal("practice", "-n", 10**12)


def test_a_zip_that_inflates(exam, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_UNZIPPED_BYTES", 1_000)
    with zipfile.ZipFile("answers.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("answers.csv", "roll,Q1\n" + "1,1\n" * 1_000)
    assert "1,000 bytes unzipped" in refusal("grade", exam, "answers.zip")


def test_an_endless_cell_is_not_blamed_on_a_quote(exam):
    Path("answers.csv").write_text("roll,Q1\n1," + "9" * 200_000)
    assert "row 2: a cell is too long" in refusal("grade", exam, "answers.csv")
