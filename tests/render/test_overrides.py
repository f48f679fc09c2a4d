"""A teacher's older macros work on what they knew, and are refused if they hide the rest."""

import pytest

import qgen
from tests.helpers import build, pdf_text, refusal, run, write_spec

# Macros as a teacher could have written them before parts, choice, lists and layouts existed.
OLD = {
    "part": """
        {% macro part(part, body=none) %}
          {% set first, last = part.questions[0], part.questions[-1] %}
          {% if last is not sameas first %}<p>Questions {{ first.number + 0 }} ff.</p>{% endif %}
          {{ part.stem }}
          {% for q in part.questions %}{{ paper.heading(q) }} {{ paper.question(q) }}{% endfor %}
        {% endmacro %}""",
    "heading": "{% macro heading(q) %}<bar>Aufgabe {{ q.slot }}</bar>{% endmacro %}",
    "instructions": "{% macro instructions(exam, sheet) %}<p>Viel Erfolg.</p>{% endmacro %}",
    "hint": "{% macro hint(q) %}Eine ganze Zahl.{% endmacro %}",
    "label": "{% macro label(sheet) %}Gruppe {{ sheet.code }}{% endmacro %}",
    "question": "{% macro question(q) %}{{ q.text }}<answer>Antwort</answer>{% endmacro %}",
}
ONE = '[[question]]\nkind = "pruned-count"\nlevel = "easy"\n'
OWN = 'kind = "custom"\ntext = "Why?"\nspace = 1\n'
PARTS = f"[[question]]\n[[question.part]]\n{OWN}[[question.part]]\n{OWN.replace('Why', 'How')}"
COMPACT = 'layout = "compact"\n'


def with_macros(folder, spec, *names):
    write_spec(folder / "mine", "\n".join(OLD[name] for name in names), "paper.j2")
    return write_spec(folder, 'templates = "mine"\n' + spec)


@pytest.mark.parametrize(
    ("macro", "spec", "hidden"),
    [
        ("part", ONE + ONE + "or = true", 'the "OR" between questions'),
        ("part", ONE + "attempt = 1\n" + ONE, "how many questions to answer"),
        ("part", PARTS, "the labels of the parts"),
        ("heading", PARTS, "the labels of the parts"),
        ("instructions", ONE + ONE + "or = true", "which answers count"),
        ("instructions", COMPACT + ONE, "the conventions that the compact layout states"),
    ],
)
def test_a_macro_that_would_hide_something_is_named(tmp_path, macro, spec, hidden):
    spec = with_macros(tmp_path, spec, "hint", macro, "label")
    said = refusal("build", spec, "-o", tmp_path / "exam")
    assert f"Your macro paper.{macro} would hide {hidden}" in said
    assert not (tmp_path / "exam").exists()


def test_they_all_work_on_what_they_knew(tmp_path):
    said = run("build", with_macros(tmp_path, ONE, *OLD), "-o", tmp_path / "exam")
    assert said.stderr == ""
    text = pdf_text(tmp_path / "exam" / "print" / "papers.pdf")
    for words in ("Aufgabe 1", "Viel Erfolg.", "Antwort", "Gruppe A", "left to right"):
        assert words in text


def test_harmless_macros_apply_in_the_compact_layout(tmp_path):
    spec = with_macros(tmp_path, COMPACT + ONE, "hint", "heading")
    assert run("build", spec, "-o", tmp_path / "exam").stderr == ""
    text = pdf_text(tmp_path / "exam" / "print" / "papers.pdf")
    assert all(words in text for words in ("Aufgabe 1", "Eine ganze Zahl.", "Conventions"))


def test_a_setting_that_a_macro_ignores_gets_a_notice(tmp_path):
    a_list = '[[question]]\nkind = "pruned-leaves"\ntype = "SET"\nlevel = "easy"\n'
    spec = with_macros(tmp_path, COMPACT + "booklet = true\n" + ONE + a_list, "part", "question")
    said = run("build", spec, "-o", tmp_path / "exam").stderr
    assert 'paper.part takes no notice of layout = "compact"' in said
    assert "paper.question takes no notice of booklet = true" in said


def test_they_are_not_asked_about_lists_or_later_editions(tmp_path):
    listed = '[[question]]\nkind = "custom"\ntext = "Which?"\ntype = "SEQ"\nanswer = "1,2"\n'
    spec = with_macros(tmp_path, listed + ONE, "hint", "label", "question").read_text()
    build(tmp_path, spec)
    text = pdf_text(build(tmp_path, spec + "redraw = 1", "--force") / "print" / "papers.pdf")
    assert "Write the numbers in order" in text
    assert text.count("Set A, edition 2") == 1 + text.count("Page ")


@pytest.mark.parametrize(
    ("text", "shuffles", "faults"),
    [
        ("Plain words?", "false", []),
        ("Is $b^d$ large?", "false", ["prints its Markdown and maths as typed"]),
        ("Plain words?", "true", ["does not say in its solution where the shuffled options went"]),
    ],
)
def test_an_old_template_for_own_questions_gets_a_notice(tmp_path, text, shuffles, faults):
    old = """
        {% macro ask(q) %}<p>{{ q.text | lines }}</p>{% endmacro %}
        {% macro solution(q, s) %}<p>{{ q.solution | lines }}</p>{% endmacro %}"""
    write_spec(tmp_path / "mine" / "kinds", old, "custom.j2")
    spec = f"""
        markdown = true
        templates = "mine"
        [[question]]
        kind = "custom"
        text = "{text}"
        options = ["red", "green", "blue", "grey"]
        answer = "A"
        shuffle_options = {shuffles}
        solution = "A is right, as B shows."
    """
    built = qgen.build(write_spec(tmp_path, spec), tmp_path / "exam", sets=4, seed=1)
    said = [notice.partition(". ")[0] for notice in built.notices if "templates" in notice]
    assert said == [f"With your templates, question 1 {fault}" for fault in faults]
