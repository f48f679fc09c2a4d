"""A mistake in a spec is reported with its place and its fix, and nothing is written."""

import pytest

from tests.helpers import refusal, write_spec

QUESTION = '[[question]]\nkind = "root-value"\n'
SECOND = QUESTION + "[[question]]\n"


def message(folder, text):
    said = refusal("build", write_spec(folder, text), "-o", folder / "exam")
    assert not (folder / "exam").exists()
    return said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SECOND + 'kind = "pruned-cont"', ['Question 2, key "kind"', 'mean "pruned-count"']),
        (SECOND + 'kind = "essay"', ['Question 2, key "kind"', "root-value", "concepts"]),
        (SECOND + "marks = 2", ['Question 2, key "kind"', "missing", "root-value"]),
        (QUESTION + "mark = 2", ["Question 1", '"mark"', 'mean "marks"']),
        (QUESTION + "marks = -1", ['Question 1, key "marks"', "from 0 to"]),
        (QUESTION + 'marks = "two"', ['Question 1, key "marks"']),
        (QUESTION + "marks = true", ['Question 1, key "marks"']),
        (QUESTION + "marks = nan", ['Question 1, key "marks"']),
        (QUESTION + "marks = [1, 2]", ["Question 1", '"marks"', "one for each kind"]),
        (QUESTION + "marks = 1\nMarks = 2", ["Question 1", '"marks"', '"Marks"', "once"]),
        (QUESTION + "count = 0", ['Question 1, key "count"', "whole number from 1"]),
        (QUESTION + 'type = "essay"', ['Question 1, key "type"', "NAT, MCQ, MSQ"]),
        (QUESTION + 'type = "MSQ"', ["Question 1", "root-value", "NAT", "MCQ"]),
        (QUESTION + 'order = "backwards"', ['Question 1, key "order"', "ltr, rtl"]),
        (QUESTION + 'tree = "[[3,12],[2,4]"', ['Question 1, key "tree"', "^"]),
        (QUESTION + "tree = { brnching = 3 }", ['Question 1, key "tree"', 'mean "branching"']),
        (QUESTION + 'tree = { ordering = "x" }', ['key "ordering"', "random, best, worst"]),
        (QUESTION + 'title = "Quiz"', ['move "title" above the first [[question]]']),
        (QUESTION + 'Title = "Quiz"', ['move "Title" above the first [[question]]']),
        (SECOND + 'kind = "best-move"\ntree = "[[1,2],[1,3]]"', ["Question 2", "1 and 2 tie"]),
        (QUESTION + 'tree = "[[1,2],[3,4]]"\ncount = 2', ["Question 1", "count"]),
        ('titel = "Quiz"\n' + QUESTION, ["At the top", 'mean "title"']),
        ('cutoff = "strickt"\n' + QUESTION, ['key "cutoff"', 'mean "strict"']),
        ('double_sided = "yes"\n' + QUESTION, ['key "double_sided"', "true or false"]),
        ('seed = ""\n' + QUESTION, ['key "seed"', "leave the key out"]),
        ('logo = "gone.png"\n' + QUESTION, ['key "logo"', "gone.png does not exist"]),
        ('logo = "exam.toml"\n' + QUESTION, ['key "logo"', "PNG or JPEG"]),
        ("", ["no questions", "[[question]]"]),
        ('[question]\nkind = "root-value"', ["[[question]]"]),
        ('[[questions]]\nkind = "root-value"', ['"questions"', 'mean "question"']),
        (QUESTION + 'kind = "concepts"', ["line 3", "Give each key once"]),
        (QUESTION + 'kind = "concepts"\n', ["line 3", "Give each key once"]),
        ("```toml\n" + QUESTION + "```", ["line 1", "Delete the lines"]),
        ("double_sided = True\n" + QUESTION, ["line 1", "true or false"]),
        ("title = “Quiz”\n" + QUESTION, ["line 1", "straight double quotes"]),
        (QUESTION + "marks = 1,5\n", ["line 3", "0.5"]),
        (QUESTION + "marks = 1/2\n", ["line 3", '"1/3"']),
    ],
)
def test_a_mistake_names_its_place_and_its_fix(tmp_path, text, expected):
    said = message(tmp_path, text)
    assert [words for words in expected if words not in said] == [], said


# The second path is valid TOML, whose escapes are a tab and a new line.
@pytest.mark.parametrize("path", [r"C:\Users\me\logo.png", r"C:\temp\new.png"])
@pytest.mark.parametrize("key", ["logo", "templates"])
def test_a_windows_path_gets_a_hint(tmp_path, key, path):
    assert "forward slashes" in message(tmp_path, f'{key} = "{path}"\n{QUESTION}')


def test_every_mistake_is_listed_in_the_order_written(tmp_path):
    misplaced = ["title", "date", "course", "logo", "duration", "institution"]
    text = f'page = "A9"\n{QUESTION}count = 0\n{QUESTION}'
    said = message(tmp_path, text + "".join(f'{key} = "x"\n' for key in misplaced))
    places = [said.index(f'"{key}"') for key in ("page", "count", *misplaced)]
    assert places == sorted(places)


def test_mistakes_beyond_those_listed_are_counted(tmp_path):
    assert "and 5 more" in message(tmp_path, (QUESTION + "count = 0\n") * 25)


def test_a_missing_spec_is_named(tmp_path):
    assert "quiz.toml does not exist" in refusal("build", tmp_path / "quiz.toml", "-o", tmp_path)
