import ast
from fractions import Fraction
from math import inf
from pathlib import Path

import pytest
from hypothesis import given, settings

from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.game import Game
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.alphabeta import alpha_beta, best_line, best_moves, minimax
from qgen.subjects.games.solvers.findings import AT_LEAST, AT_MOST, EXACTLY, findings
from qgen.subjects.games.solvers.mistakes import PRUNING_MISTAKES, mistaken_traces
from qgen.subjects.games.solvers.trace import Cut, Enter, Leave, Read, Update
from qgen.subjects.games.trees import parse_tree, with_leaves
from tests.strategies import any_trees, game_trees, rules, small_values


@given(any_trees, rules)
def test_alpha_beta_gives_the_minimax_value(tree, rules):
    full = minimax(tree, rules)
    assert alpha_beta(tree, rules).value == full.value == tree_checker.value_of(tree)
    assert full.pruned == []


@settings(max_examples=400)
@given(any_trees, rules)
def test_solver_and_checker_agree(tree, rules):
    trace, reach = alpha_beta(tree, rules, steps=True), tree_checker.reach(tree, rules)
    assert trace.pruned == reach.pruned
    assert sorted(trace.cut_branches) == reach.cut_branches
    assert trace.skipped_nodes == len(reach.skipped)
    assert best_moves(tree) == tree_checker.optimal_moves(tree)
    for step in trace.steps:
        if isinstance(step, Enter):
            assert (step.alpha, step.beta) == reach.windows[step.path]


@given(any_trees, rules, small_values)
def test_changing_pruned_leaves_changes_nothing(tree, rules, value):
    before = alpha_beta(tree, rules)
    leaves = [value if at in before.pruned else end for at, end in enumerate(tree.leaves(), 1)]
    after = alpha_beta(with_leaves(tree, leaves), rules)
    assert (after.value, after.examined, after.move) == (before.value, before.examined, before.move)


@settings(max_examples=300)
@given(any_trees, rules)
def test_a_finding_is_exactly_what_the_leaves_read_prove(tree, rules):
    trace = alpha_beta(tree, rules, steps=True)

    def values_if_unread_are(value):
        ends = enumerate(tree.leaves(), 1)
        leaves = [value if at in trace.pruned else end for at, end in ends]
        return tree_checker.values_of(with_leaves(tree, leaves))

    least, most = values_if_unread_are(-99), values_if_unread_are(99)
    for path, (value, sign, _, _) in findings(trace).items():
        proved = (least[path] == value, most[path] == value)
        assert proved == {EXACTLY: (1, 1), AT_LEAST: (1, 0), AT_MOST: (0, 1)}[sign]


@given(game_trees, rules)
def test_the_best_line_ends_at_the_root_value(tree, rules):
    line, values = best_line(tree, rules), tree_checker.values_of(tree)
    assert not tree.at(line).children
    assert {values[line[:depth]] for depth in range(len(line) + 1)} == {values[()]}


@given(game_trees, rules)
def test_equal_leaves_under_the_weak_rule_read_only_the_unprunable(tree, rules):
    level = with_leaves(tree, [0] * tree.leaf_count)
    read = alpha_beta(level, Rules(rules.order, "weak")).examined
    assert sorted(read) == tree_checker.unprunable_leaves(tree, rules)


def test_the_steps_of_a_small_search():
    assert alpha_beta(parse_tree("[3,[2,9]]"), Rules(), steps=True).steps == (
        Enter((), -inf, inf),
        Read((0,), 1, 3),
        Update((), 0, 3, 3, 3, inf),
        Enter((1,), 3, inf),
        Read((1, 0), 2, 2),
        Update((1,), 0, 2, 2, 3, 2),
        Cut((1,), 2, 3, (1,)),
        Leave((1,), 2),
        Update((), 1, 2, 3, 3, inf),
        Leave((), 3),
    )


def test_the_strict_rule_is_fail_soft():
    assert alpha_beta(parse_tree("[5,[[1,2],9]]"), Rules(cutoff="strict")).pruned == [4]


def test_a_cut_off_move_is_not_taken_for_a_best_one():
    assert best_moves(parse_tree("[[10],[10,0]]")) == [1]


def test_expected_values_are_exact_and_windows_are_fresh_below_chance():
    trace = alpha_beta(parse_tree("[9,chance[1/3:[1,5],2/3:[3,[4,0]]]]"), Rules())
    assert (trace.value, trace.pruned) == (9, [6])
    assert alpha_beta(parse_tree("chance[1,2,4]"), Rules()).value == Fraction(7, 3)


@pytest.mark.parametrize(
    ("mistake", "text", "right", "wrong"),
    [
        ("swapped-players", "[[3,5],[2,9]]", (3, [4]), (5, [])),
        ("always-max", "[[3,5],[2,9]]", (3, [4]), (9, [])),
        ("reversed-cutoff", "[[3,5],[9,2]]", (3, []), (9, [4])),
        ("wrong-direction", "[[3,5],[2,9]]", (3, [4]), (3, [])),
        ("other-tie-rule", "[[3,5],[3,9]]", (3, [4]), (3, [])),
        ("no-deep-cutoffs", "[5,[[[2,9],7]]]", (7, [3]), (7, [])),
        ("alpha-not-carried", "[[3,5],[2,9]]", (3, [4]), (3, [])),
        ("first-subtree-unpruned", "[[3,[4,0]],[2,9]]", (3, [3, 5]), (3, [5])),
        ("unweighted-chance", "[chance[1/4:8,3/4:0]]", (2, []), (4, [])),
    ],
)
def test_each_mistake_on_a_tree_worked_by_hand(mistake, text, right, wrong):
    tree = parse_tree(text)
    true, mistaken = alpha_beta(tree, Rules()), mistaken_traces(tree, Rules(), [mistake])[mistake]
    assert (true.value, true.pruned) == right
    assert (mistaken.value, mistaken.pruned) == wrong


def test_no_checker_imports_a_solver():
    for file in Path(tree_checker.__file__).parent.glob("*.py"):
        source = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        imported = {node.module for node in source if isinstance(node, ast.ImportFrom)}
        assert [name for name in imported if "solvers" in name] == []


def test_a_chance_root_has_no_move_and_no_window():
    trace = alpha_beta(parse_tree("chance[10,2]"), Rules(), steps=True)
    assert (trace.value, trace.move) == (6, 0)
    assert [step for step in trace.steps if isinstance(step, Update)] == [
        Update((), 0, 10, 5, -inf, inf),
        Update((), 1, 2, 6, -inf, inf),
    ]


@given(any_trees, rules)
def test_the_leaves_examined_are_those_that_the_steps_read(tree, rules):
    steps = alpha_beta(tree, rules, steps=True).steps
    read = tuple(step.number for step in steps if isinstance(step, Read))
    trace = alpha_beta(tree, rules)
    assert (trace.examined, trace.examined_count) == (read, len(read))


@settings(max_examples=500)
@given(any_trees, rules)
def test_a_mistaken_search_is_skipped_only_where_it_would_be_right(tree, rules):
    found = Game(tree, rules).wrong_searches
    for name, searched in mistaken_traces(tree, rules, PRUNING_MISTAKES).items():
        assert (found[name].pruned, found[name].value) == (searched.pruned, searched.value)


def test_a_deep_cutoff_near_the_root_is_missed_when_a_player_moves_twice():
    game = Game(parse_tree("max[5,min[min[3,9]]]"), Rules())
    assert (game.trace.pruned, game.wrong_searches["no-deep-cutoffs"].pruned) == ([3], [])
