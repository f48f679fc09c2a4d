"""What holds across the questions of a paper, and across exams."""

from itertools import pairwise

from tests.helpers import (
    TEXTBOOK_TREE,
    build,
    pdf_text,
    questions,
    record,
    refusal,
    run,
    write_spec,
)
from tests.questions.fairness import unfairness
from tests.questions.helpers import versions

TINY = '[[question]]\nkind = "root-value"\ntree = { branching = 2, depth = 1, values = "1..3" }\n'


def test_no_tree_appears_twice_in_a_paper(tmp_path):
    exam = build(tmp_path, TINY + "count = 7", "--sets", 4, "--no-solutions")
    for paper in range(4):
        assert len({question["tree"] for question in questions(exam, paper)}) == 7


def test_more_questions_than_there_are_trees_is_refused(tmp_path):
    spec = write_spec(tmp_path, TINY + "count = 10")
    assert "would repeat" in refusal("build", spec, "-o", tmp_path / "exam")


def test_no_two_statements_in_a_paper_share_an_idea(tmp_path):
    exam = build(tmp_path, '[[question]]\nkind = "concepts"\ncount = 10', "--no-solutions")
    statements = [one for q in questions(exam) for one in q["params"]["statements"].values()]
    ideas = [idea for statement in statements for idea in statement["ideas"]]
    assert (len(statements), len(set(ideas))) == (40, len(ideas))


def test_a_teachers_tree_may_be_asked_about_in_both_directions(tmp_path):
    entry = f'[[question]]\nkind = "pruned-count"\ntree = "{TEXTBOOK_TREE}"\n'
    exam = build(tmp_path, entry + entry + 'order = "rtl"')
    assert [question["key"] for question in questions(exam)] == ["2 to 2", "0 to 0"]


def test_avoid_keeps_out_earlier_questions_and_says_when_they_run_out(tmp_path):
    def trees(exam):
        return {question["tree"] for question in questions(exam)}

    first = build(tmp_path, TINY + "count = 4", out="first")
    second = build(tmp_path, TINY + "count = 4", "--avoid", first, out="second")
    assert len(trees(first) | trees(second)) == 8
    avoid = ("--avoid", first, "--avoid", second, "--seed", 1)
    said = run("build", tmp_path / "exam.toml", "-o", tmp_path / "third", *avoid).stderr
    assert "Question 4 has run out of new versions" in said  # as printed; its entry is the first
    assert len(trees(tmp_path / "third")) == 4


def test_a_forced_key_is_built_and_reported(tmp_path):
    spec = write_spec(
        tmp_path,
        """
        [[question]]
        kind = "root-value"
        [[question]]
        kind = "pruned-count"
        tree = { ordering = "best" }
        """,
    )
    said = run("build", spec, "-o", tmp_path / "exam", "--sets", 3, "--no-solutions").stderr
    assert said.splitlines() == [
        "Note: Question 2 has the same answer on every paper: its settings allow no other."
    ]
    assert questions(tmp_path / "exam")[1]["key"] == "16 to 16"


def test_neighbours_differ_in_most_keys(tmp_path):
    spec = """
        shuffle_questions = true
        [[question]]
        kind = ["root-value", "best-move", "pruned-count"]
        level = "easy"
        [[question]]
        kind = "pruned-leaves"
        [[question]]
        kind = "concepts"
        type = "MCQ"
    """
    papers = record(build(tmp_path, spec, "--sets", 40, "--no-solutions"))["papers"]
    keys = [{one["slot"]: one["key"] for one in paper["questions"]} for paper in papers]
    assert min(sum(one[slot] != other[slot] for slot in one) for one, other in pairwise(keys)) >= 3


def test_tags_and_writing_space_are_printed(tmp_path):
    spec = '[[question]]\nkind = "trace"\nmarks = 4\ntags = ["CO2", "Apply"]'
    exam = build(tmp_path, spec)
    assert "CO2 · Apply · Written · 4 marks" in pdf_text(exam / "print" / "papers.pdf")
    assert "Marking guide" in pdf_text(exam / "teacher" / "solutions.pdf")


def test_questions_under_one_small_figure_each_spread_their_answers():
    # With two plies, much pruning means that the first move is best.
    drawn = versions(["best-move", "pruned-count"], 48, level="easy")
    for column in zip(*drawn, strict=True):
        assert unfairness(column) == []


def test_a_question_with_few_marks_for_its_minutes_is_noted(tmp_path):
    entry = '[[question]]\nkind = "trace"\n'
    spec = write_spec(tmp_path, f"{entry}marks = 2\n{entry}")
    said = run("build", spec, "-o", tmp_path / "exam", "--no-solutions").stderr
    assert said.splitlines() == [
        "Note: Question 2 (trace) takes about 7 minutes, but has marks = 1. "
        "Give it more, or an easier level."
    ]
