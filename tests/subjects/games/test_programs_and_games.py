"""evaluation, transpositions, tic-tac-toe and pseudocode, against hand-worked keys."""

from fractions import Fraction

import pytest

from qgen.errors import InputError
from qgen.questions.registry import kind_named
from qgen.questions.words import explain
from qgen.subjects.games.checkers.tictactoe_checker import survey
from qgen.subjects.games.game import Conventions
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers import takeaway, tictactoe
from qgen.subjects.games.solvers.interpreter import failure, run
from qgen.subjects.games.solvers.listings import listing
from qgen.subjects.games.trees import parse_tree
from qgen.wording.templates import wording
from tests.questions.helpers import ask, versions

ROOK_FOR_KNIGHT = {"white": [8, 1, 2, 2, 1], "black": [8, 2, 2, 1, 1]}
ROOK_FOR_KNIGHT["positions"] = [[[0, -1, 0, 1, 0]]]
TWO_MOVES = [[[3, 1], [1, 0]], [[4, 0], [0, 1]]]  # by 2a - b: [[5, 2], [8, -1]]


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"task": "material", "weights": [1, 3, 3, 5, 9], **ROOK_FOR_KNIGHT}, 2),
        ({"task": "features", "weights": [-2, "1/2"], "positions": [[[-3, 5]]]}, Fraction(17, 2)),
        ({"task": "lookahead", "weights": [2, -1], "positions": TWO_MOVES}, 2),
    ],
)
def test_evaluations(params, expected):
    kind, game = kind_named("evaluation"), Conventions(Rules())
    assert kind.solve(game, params) == kind.check(game, params) == expected


def test_fractional_weights_are_printed_and_always_state_their_places():
    for (question,) in versions("evaluation", 8, ask="material", weights=[1, 3, "3.25", 5, 9]):
        assert question.places == 2
        assert "<td>3.25</td>" in question.stem


@pytest.mark.parametrize(("task", "key"), [("positions", 8), ("calls", 11), ("saved", 1)])
def test_four_counters_taking_one_or_two(task, key):
    """MAX meets 4, 2, 1, 0 and MIN 3, 2, 1, 0: ten moves in all. The tree has 12 nodes."""
    assert ask("transpositions", ask=task, pile=4, takes=[2, 1]).key == f"{key} to {key}"


def test_searching_and_counting_agree():
    for takes in [(1, 2), (2, 3), (1, 3, 4), (2, 9)]:
        for pile in range(31):
            assert takeaway.searched(pile, takes) == takeaway.counted(pile, takes)


@pytest.mark.parametrize(("task", "key"), [("value", 0), ("games", 255168), ("nodes", 549946)])
def test_the_published_figures_for_the_empty_board(task, key):
    assert ask("tic-tac-toe", ask=task, board=".........").key == f"{key} to {key}"


def test_only_an_edge_answers_opposite_corners():
    assert tictactoe.optimal_moves("X...O...X") == survey("X...O...X").moves == {2, 4, 6, 8}
    question = ask("tic-tac-toe", ask="moves", board="x-- / -o- / --x")
    assert question.answer == set(question.choices) - {"3", "7"}


def test_both_methods_agree_on_every_board_with_four_squares_left():
    methods = (tictactoe.value, tictactoe.optimal_moves, tictactoe.games, tictactoe.nodes)
    for board in tictactoe.unfinished_boards(4):
        assert survey(board) == tuple(method(board) for method in methods)


@pytest.mark.parametrize(("prunes", "read"), [(False, 9), (True, 7)])
def test_the_listings_run_as_the_textbook_says(prunes, read):
    program = tuple(line.text for line in listing(prunes, "weak"))
    assert run(program, parse_tree("[[3,12,8],[2,4,6],[14,5,2]]")) == (3, read)


@pytest.mark.parametrize("cutoff", ["weak", "strict"])
@pytest.mark.parametrize("prunes", [False, True])
def test_the_listing_passes_and_every_slip_fails(prunes, cutoff):
    lines = listing(prunes, cutoff)
    program = tuple(line.text for line in lines)
    assert failure(program, prunes) is None
    for at, line in enumerate(lines):
        for slip in line.slips:
            assert failure((*program[:at], slip, *program[at + 1 :]), prunes), (at, slip)


@pytest.mark.thorough
def test_a_fault_that_another_line_could_hide_is_never_set():
    """MIN testing v ≥ β does no harm to the value if line 13 never lowers β."""
    faults = {
        (question.params["line"], question.params["fault"])
        for (question,) in versions("pseudocode", 40, level="hard")
    }
    assert len(faults) > 5
    assert (12, "if v ≥ β then return v") not in faults


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
@pytest.mark.parametrize(
    ("kind", "task"),
    [
        *(("tic-tac-toe", task) for task in ("value", "games", "nodes")),
        *(("transpositions", task) for task in ("positions", "calls", "saved")),
        *(("evaluation", task) for task in ("material", "features", "lookahead")),
        ("pseudocode", "faulty"),
    ],
)
def test_every_task_has_four_explained_options(kind, task, level):
    for (question,) in versions(kind, 3, ask=task, level=level, type="MCQ"):
        reasons = explain(question, wording()).reasons
        assert [bool(reason.why.strip()) for reason in reasons] == [True] * 4


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("tic-tac-toe", {"board": "XO"}, "nine squares"),
        ("tic-tac-toe", {"board": "XX......."}, "X moves first"),
        ("tic-tac-toe", {"board": "XXXOO...."}, "already over"),
        ("tic-tac-toe", {"board": ".........", "ask": "moves"}, "every move"),
        ("tic-tac-toe", {"ask": "moves", "type": "NAT"}, "several moves"),
        ("tic-tac-toe", {"ask": "games", "type": "MSQ"}, "one answer"),
        ("transpositions", {"takes": [2, 2]}, "two different"),
        ("transpositions", {"pile": 2}, "larger pile"),
        ("evaluation", {"weights": [1, 2]}, "what the weights are for"),
        ("evaluation", {"ask": "material", "weights": [1, 2]}, "five weights"),
        ("evaluation", {"ask": "features", "weights": [0, 0]}, "not all 0"),
        ("evaluation", {"ask": "features", "weights": [1, "1/3"]}, "two decimal places"),
        ("pseudocode", {"ask": "missing", "type": "NAT"}, "not a number"),
    ],
)
def test_refusals(kind, keys, message):
    with pytest.raises(InputError, match=message):
        ask(kind, **keys)
