"""A solution tells the search in order, says who set each bound, and stops at what was asked."""

import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qgen.figures.shapes import Text, flattened
from qgen.questions.registry import kind_named
from qgen.questions.words import explain
from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.figures.tree import Labels, draw_tree
from qgen.subjects.games.game import Game, TreeView
from qgen.subjects.games.trees import MAX, MIN, parse_tree
from qgen.wording.markup import parse, plain
from qgen.wording.templates import wording
from tests.helpers import TEXTBOOK_TREE
from tests.questions.helpers import ask, versions
from tests.strategies import any_trees, rules


def paragraphs(markup):
    return [" ".join("".join(one.itertext()).split()) for one in parse(markup).iter("p")]


def working(kind, **keys):
    return paragraphs(explain(ask(kind, **keys), wording()).working)


def test_the_textbook_search_is_told_in_order():
    assert working("pruned-leaves", tree=TEXTBOOK_TREE)[1:] == [
        "S1 = min(3, 12, 8) = 3, so R sets α = 3 and passes it down through S2.",
        "S2 reads L4 = 2. α-cut: 2 ≤ α = 3 (from R), so L5 and L6 are pruned. S2 ≤ 2.",
        "S3 = min(14, 5, 2) = 2. Now 2 ≤ α = 3 (from R), but no child is left to prune.",
        "R = max(3, ≤2, 2) = 3.",
        "The search prunes L5 and L6.",
    ]


def test_the_working_stops_at_the_node_that_is_asked_about():
    tree = "[[[-8,2],[[4,1],7]],[[9,9],[9,9]]]"
    lines = working("alpha-beta-at", tree=tree, entering="U1", bound="beta")
    assert lines[1:-1] == ["T1 = max(−8, 2) = 2, so S1 sets β = 2 and passes it down through T2."]
    assert lines[-1].endswith("That was set by S1, so β = 2.")


@given(any_trees, rules)
def test_every_line_is_true_of_the_exact_values(tree, rules):
    game, values = Game(tree, rules), tree_checker.values_of(tree)
    pruned = []
    for line in TreeView(game).story():
        path = {**game.paths, **{name: at for at, name in game.leaf_names.items()}}[line.node.label]
        holds = {"": values[path] == line.value, "≤": values[path] <= line.value}
        assert holds.get(line.sign, values[path] >= line.value)
        if line.sets:
            window = game.reach.windows[game.paths[line.sets.through]]
            assert window[0 if line.sets.node.role == MAX else 1] == line.value
        if line.cut:
            pruned += line.cut.leaves
            source = game.paths[line.cut.source]
            assert path[: len(source)] == source
            assert tree.at(source).role is (MIN if line.node.role == MAX else MAX)
            offered = [values[*source, at] for at in range(len(tree.at(source).children))]
            assert line.cut.bound in offered
    assert sorted(pruned) == sorted(game.leaf_labels.names[at - 1] for at in game.reach.pruned)


def test_each_node_without_a_cutoff_has_its_own_reason():
    tree = "[[[3,1],[2,0]],[[1,0],[7,8]],[[5,4],[1,6]]]"
    reasons = {}
    for (question,) in versions("cutoff-nodes", 12, tree=tree):
        for reason in explain(question, wording()).reasons:
            reasons[plain(reason.text)] = " ".join(plain(reason.why).split())
    assert reasons["T2"] == "Its value rises only to 2, which is not ≥ β = 3."
    assert reasons["T4"] == "The search never visits T4, because of the cutoff at S2."
    assert reasons["T6"].startswith("6 ≥ β = 5 (from S3) holds only after its last child")


def test_a_wrong_count_is_not_blamed_on_swapping_the_players():
    questions = [one for (one,) in versions("pruned-count", 24, type="MCQ")]
    assert any("swapped-players" in question.mistakes for question in questions)
    whys = [
        plain(one.why) for question in questions for one in explain(question, wording()).reasons
    ]
    assert not any("minimum at MAX" in why for why in whys)


def test_a_teachers_name_for_a_leaf_is_used_everywhere():
    question = ask("pruned-leaves", tree="[[3,5],[bait=2,trap=9]]")
    assert {"bait", "trap"} <= set(map(plain, question.options))
    _, text, reasons = explain(question, wording())
    said = " ".join([*paragraphs(text), *(plain(reason.why) for reason in reasons)])
    assert "reads bait = 2" in said
    assert not re.search("L3|L4|leaf [0-9]", said)


def figure_texts(notation, labels):
    shapes = flattened(draw_tree(parse_tree(notation), 480, labels))
    return [shape for shape in shapes if isinstance(shape, Text)]


def test_a_figure_names_its_leaves_but_one_from_an_earlier_record_numbers_them():
    def under_leaves(labels):
        return {one.text for one in figure_texts("[[30,50],[20,trap=90]]", labels)}

    assert {"L1", "L2", "L3", "trap"} <= under_leaves(Labels())
    assert {"Leaf", "1", "2", "3", "4", "trap"} <= under_leaves(Labels(leaf="Leaf"))


@pytest.mark.parametrize("moves", [3, 4, 5])
def test_names_of_crowded_leaves_do_not_touch(moves):
    notation = str([[[1, 2, 3]] * 3] * moves).replace(" ", "")
    names = [one for one in figure_texts(notation, Labels()) if re.fullmatch(r"L\d+", one.text)]
    assert len(names) == 9 * moves
    for one in names:
        beside = [other.x for other in names if other.y == one.y and other.x > one.x]
        assert min(beside, default=480) - one.x > Fraction(39, 10) * len(one.text) - 1


unusual_trees = st.sampled_from(["[[1,0],[-1,1]]", "[(1,2),(3,4)]", "[S'=[3,x],4]"]).map(parse_tree)


@given(any_trees | unusual_trees, rules, st.sampled_from(["best-move", "pruned-count"]))
def test_a_remembered_stem_is_what_the_template_says_of_that_tree(tree, rules, kind):
    game = Game(tree, rules)
    facts = game.template_facts([kind_named(kind)])
    assert game.stem(facts, wording()) == wording().marked("trees", "stem", facts["tree"])
