"""Values and moves under minimax."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from qgen.answers import MCQ, NAT, AnswerType
from qgen.questions.kind import (
    LEVELS,
    OPTIONS,
    Answer,
    Choice,
    Context,
    FixedOptions,
    Params,
    Settings,
    UnsuitableError,
)
from qgen.settings import Setting, text
from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.game import Game
from qgen.subjects.games.generator.request import TreeRequest
from qgen.subjects.games.solvers.alphabeta import best_line, best_moves, exact_value
from qgen.subjects.games.solvers.mistakes import SEARCHES, mistaken_traces
from qgen.subjects.games.tree_kind import TreeKind, moves, shaped
from qgen.subjects.games.trees import Node, Path, parse_tree, paths_above

TWELVE_LEAVES = moves(3, "[[0,0],[0,0]]")
# Three moves of nine leaves each, some lines a ply longer than others.
RAGGED_27 = (
    "[[[0,0,0],[0,[0,0]],[0,0,0]],[[0,[0,0]],[0,0,0],[[0,0],0]],[[0,0,0],[0,0,0],[[0,0],0]]]"
)
VALUE_TREES = (
    shaped(3, 2),
    shaped(3, 3, usual=TWELVE_LEAVES),
    shaped("2..3", "3..4", usual=RAGGED_27),
)


def only_best_move(game: Game) -> int:
    if game.tree.chances:
        raise UnsuitableError("the root is a chance node, so nobody moves. Start with max or min.")
    best = best_moves(game.tree)
    if len(best) > 1:
        tied = " and ".join(map(str, best))
        raise UnsuitableError(f"moves {tied} tie for best. Change a leaf under one of them.")
    if len(game.tree.children) == 1:
        raise UnsuitableError("the root has only one move. Give it another.")
    return best[0]


def move_options(game: Game) -> Sequence[Choice]:
    """Every root move, and "no single move" where they are too few."""
    numbers = range(1, len(game.tree.children) + 1)
    if len(numbers) > OPTIONS:
        return numbers
    return FixedOptions([*numbers, "tie"] if len(numbers) < OPTIONS else numbers)


def values_below(game: Game, top: Path = ()) -> list[Choice]:
    """The value of every node from `top` down. Without chance, `top` can have no other."""
    values: list[Choice] = [game.values[path] for path, _ in game.tree.at(top).walk(top)]
    if game.has_chance:  # leaving the answer out lets its neighbours in
        return [value for value in values if value != game.values[top]]
    return values


class RootValue(TreeKind):
    """Easy backs up 9 leaves over two plies; medium 12 over three; hard 27 over up to four."""

    name = "root-value"
    is_plain_search = True
    summary = "the minimax value of the root"
    topic = "minimax"
    types = (NAT, MCQ)
    trees = VALUE_TREES
    accepts = frozenset({"chance"})

    def solve(self, game: Game, params: Params) -> Answer:
        return game.trace.value

    def check(self, game: Game, params: Params) -> Answer:
        return tree_checker.value_of(game.tree)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        return {name: trace.value for name, trace in game.wrong_values.items()}

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        return values_below(game)


class BestMove(TreeKind):
    """Easy compares moves two plies deep; medium three; hard lines of unequal length."""

    name = "best-move"
    is_plain_search = True
    summary = "the best move at the root"
    topic = "minimax"
    types = (NAT, MCQ)
    trees = (*VALUE_TREES[:2], shaped("3..4", "2..3", usual=RAGGED_27))
    accepts = frozenset({"chance"})
    numbers_moves = True

    def usual_tree(self, level: str, answer_type: AnswerType, settings: Settings) -> TreeRequest:
        """An MCQ gets four moves, so that every option can be the right one."""
        if answer_type == NAT:
            return super().usual_tree(level, answer_type, settings)
        move = ("[0,0]", "[[0,0],[0,0]]", "[[0,0,0],[0,[0,0]]]")[LEVELS.index(level)]
        return shaped(OPTIONS, 2, shape=parse_tree(moves(OPTIONS, move)))

    def choose_params(self, game: Game, context: Context) -> Params:
        only_best_move(game)
        return {}

    def solve(self, game: Game, params: Params) -> Answer:
        return only_best_move(game)

    def check(self, game: Game, params: Params) -> Answer:
        best = tree_checker.optimal_moves(game.tree)
        return best[0] if len(best) == 1 else frozenset(best)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        return {name: trace.move for name, trace in game.wrong_values.items()}

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        return move_options(game)

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        return {"worth": [exact_value(move) for move in game.tree.children]}


class NodeValue(TreeKind):
    """Easy asks at a node two plies above its leaves; medium at a wider one; hard at four plies."""

    name = "node-value"
    is_plain_search = True
    summary = "the minimax value of a named node"
    topic = "minimax"
    types = (NAT, MCQ)
    # The node that is asked about holds most of the leaves.
    trees = (
        shaped(2, 3, usual="[[0,0],[[0,0,0],[0,0,0]]]"),
        shaped(3, 3, usual="[[[0,0,0],[0,0,0],[0,0,0]],[[0,0],[0,0]]]"),
        shaped(3, 4, usual=f"[[[0,0,0],[0,0,0]],{moves(3, '[[0,0],[0,0,0],[0,0]]')}]"),
    )
    accepts = frozenset({"chance"})
    settings: ClassVar = {"node": Setting(text, "")}

    def choose_params(self, game: Game, context: Context) -> Params:
        inner = {name: at for name, at in game.paths.items() if game.tree.at(at).children}
        if name := context.settings["node"]:
            if name not in inner:
                raise UnsuitableError(
                    f'there is no inner node "{name}". Choose from: {", ".join(inner)}.'
                )
            if not inner[name] and {"root-value", "expected-value"} & {*context.companions}:
                raise UnsuitableError(f"{name} is the root, which is already asked. Name another.")
            return {"node": name}
        sizes = {name: game.tree.at(at).leaf_count for name, at in inner.items() if at}
        if not sizes:
            raise UnsuitableError('the root is the only inner node. Ask kind = "root-value".')
        # Only the largest subtrees, so that every version takes the same work.
        most = max(sizes.values())
        return {"node": context.rng.choice([name for name, size in sizes.items() if size == most])}

    def _subtree(self, game: Game, params: Params) -> Node:
        return game.tree.at(game.paths[params["node"]])

    def solve(self, game: Game, params: Params) -> Answer:
        return exact_value(self._subtree(game, params))

    def check(self, game: Game, params: Params) -> Answer:
        return tree_checker.values_of(game.tree)[game.paths[params["node"]]]

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        traces = mistaken_traces(self._subtree(game, params), game.rules, [*game.wrong_values])
        return {name: trace.value for name, trace in traces.items()}

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        return values_below(game, game.paths[params["node"]])

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        node = self._subtree(game, params)
        return {
            "role": node.role.value,
            "worth": [exact_value(one) for one in node.children],
        }


class BestLine(TreeKind):
    """Easy follows best play for two plies; medium for three; hard through a ragged tree."""

    name = "best-line"
    is_plain_search = True
    summary = "the leaf that best play reaches"
    topic = "minimax"
    types = (NAT, MCQ)
    minutes = (1.5, 2.5, 3.5)
    trees = VALUE_TREES

    def choose_params(self, game: Game, context: Context) -> Params:
        # One of the options has the root's value, and lies under the best move.
        given_away = {"root-value", "best-move", "node-value"} & {*context.companions}
        if context.type == MCQ and given_away:
            raise UnsuitableError(
                f'its options would give away {min(given_away)}. Use type = "NAT".'
            )
        line = best_line(game.tree, game.rules)
        for path in paths_above(line):
            if len(tied := best_moves(game.tree.at(path))) > 1:
                raise UnsuitableError(
                    f"at {game.names[path]}, moves {' and '.join(map(str, tied))} tie for best, "
                    "so best play has more than one ending. Change a leaf under one of them."
                )
        return {}

    def solve(self, game: Game, params: Params) -> Answer:
        return game.numbers[best_line(game.tree, game.rules)]

    def check(self, game: Game, params: Params) -> Answer:
        """Best play ends at a leaf exactly when every node above it shares its value."""
        values = tree_checker.values_of(game.tree)
        ends = [
            number
            for path, number in game.numbers.items()
            if all(values[above] == values[path] for above in paths_above(path))
        ]
        return ends[0] if len(ends) == 1 else frozenset(ends)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        ends = {}
        for name in game.wrong_values:
            path: Path = ()
            while (node := game.tree.at(path)).children:
                path = (*path, SEARCHES[name](node, game.rules).run().move - 1)
            ends[name] = game.numbers[path]
        return ends

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        if game.tree.leaf_count < OPTIONS:  # near numbers would name leaves that do not exist
            return FixedOptions(game.numbers.values())
        return list(game.numbers.values())

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        line = best_line(game.tree, game.rules)
        turns = [
            {
                "name": game.names[path],
                "role": game.tree.at(path).role.value,
                "worth": [exact_value(child) for child in game.tree.at(path).children],
            }
            for path in paths_above(line)
        ]
        departures = {
            number: next((turns[depth], at) for depth, at in enumerate(path) if at != line[depth])
            for path, number in game.numbers.items()
            if path != line
        }
        return {"turns": turns, "departures": departures, "value": game.trace.value}
