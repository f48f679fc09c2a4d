import json
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qgen import limits
from qgen.errors import InputError
from qgen.subjects.games.trees import (
    CHANCE,
    MAX,
    MIN,
    TURN,
    leaf_numbers,
    node_names,
    parse_question_tree,
    parse_tree,
    shape_and_leaves,
    with_leaves,
    write_tree,
)
from tests.strategies import any_trees


@given(any_trees)
def test_parsing_what_was_printed_gives_the_same_tree(tree):
    assert parse_tree(write_tree(tree)) == tree


@pytest.mark.parametrize(
    "text",
    [
        "[[3,12,8],[2,4,6],[14,5,2]]",
        "min[[3,5],7]",
        "max[min[min[3,9],min[10,6]],-2.5]",
        "max[chance[1/2:10,1/2:2],5]",
        "[2,[x,1]]",
        "[[(1,2,6),(4,2,3)],[(6,1,2),(7,4,1)]]",
        "A=[B=[3,D=7/3]@4*,C=[2,9]@-1]",
    ],
)
def test_canonical_text_is_unchanged(text):
    assert write_tree(parse_tree(text)) == text


def test_a_plain_tree_is_json():
    assert json.loads(write_tree(parse_tree("MAX[min[3, +5], min[−2, 9.0]]"))) == [[3, 5], [-2, 9]]


def test_an_unnamed_node_opposes_the_nearest_player_above():
    tree = parse_tree("[chance[[1,[2,3]],4]]")
    assert [node.role for node in tree.nodes() if node.children] == [MAX, CHANCE, MIN, MAX]
    assert tree.children[0].chances == (Fraction(1, 2), Fraction(1, 2))


def test_the_root_argument_yields_to_a_word():
    assert parse_tree("[1,2]", MIN).role is MIN
    assert parse_tree("max[1,2]", MIN).role is MAX
    assert parse_tree("[(1,2),(2,1)]").role is TURN


@pytest.mark.parametrize("text", ["'[1,2]'", '"[1,2]"', " “[1,\n2]” ", "[1,\u00a02\u200b]"])
def test_stray_quotes_and_spaces_are_ignored(text):
    assert write_tree(parse_tree(text)) == "[1,2]"


@pytest.mark.parametrize(
    ("text", "character", "words"),
    [
        ("[[3,5],[2,9]", 1, "never closed"),
        ("[[3,5],[]]", 8, "empty"),
        ("[3,,5]", 4, "expected a number"),
        ("[3 5]", 4, 'expected "," or "]"'),
        ("[3,5]]", 6, "ended"),
        ("[3,", 4, "stops too early"),
        ("[maz[1,2]]", 2, "not max, min or chance"),
        ("[chance[1/2:1,1/3:2]]", 2, "sum to 5/6"),
        ("[chance[1/2:1,2]]", 2, "every outcome"),
        ("[chance[0:1,1:2]]", 9, "above 0"),
        ("[1/2:3,4]", 5, "only a chance node"),
        ("[1/0,2]", 2, "divides by zero"),
        ("[x,[y,1]]", 5, "one unknown"),
        ("[(1,2),(1,2,3)]", 8, "needs 2 numbers"),
        ("[(1,2),3]", 8, "every leaf"),
        ("[A=[1],A=[2]]", 8, "two nodes are named"),
        ("[3@4,5]", 3, "only an inner node"),
        ("7", 1, "square bracket"),
        ("[" + "9" * 5000 + "]", 2, "at most 30"),
        ("[" * 5000 + "1" + "]" * 5000, 101, "100 plies"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_error_points_at_the_character(text, character, words):
    with pytest.raises(InputError) as caught:
        parse_tree(text)
    message, excerpt, pointer = str(caught.value).splitlines()
    assert f"character {character}:" in message
    assert words in message
    assert excerpt.ljust(len(pointer))[pointer.index("^")] == (text + " ")[character - 1]


def test_too_many_leaves_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "TREE_LEAVES", 3)
    with pytest.raises(InputError, match="at most 3 leaves"):
        parse_tree("[[1,2],[3,4]]")


@given(st.text("[]()0123,:/.-@*=x maxchne", max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        tree = parse_tree(text)
    except InputError:
        return
    assert parse_tree(write_tree(tree)) == tree


def test_names_run_by_level_and_never_clash_with_given_ones():
    tree = parse_tree("[[[1,2],3],S1=[4,[5,6]]]")
    assert node_names(tree) == {(): "R", (0,): "S1'", (0, 0): "T1", (1,): "S1", (1, 1): "T2"}
    assert leaf_numbers(tree)[1, 0] == 4


nested_lists = st.recursive(
    st.integers(-99, 99) | st.just(12345678901), lambda inner: st.lists(inner, max_size=3)
).map(lambda lists: json.dumps([lists], separators=(",", ":")))


@given(nested_lists | st.text("[],-01", max_size=12) | any_trees.map(write_tree))
def test_the_short_cut_for_plain_trees_reads_and_refuses_as_the_parser_does(text):
    try:
        tree = parse_tree(text)
    except InputError as error:
        with pytest.raises(InputError, match=re.escape(str(error))):
            parse_question_tree(text)
        return
    shape, leaves = shape_and_leaves(text)
    assert parse_question_tree(text) == with_leaves(shape, leaves) == tree
    assert {leaf.value for leaf in shape.leaves()} == {0}
