"""What a search that stops at a depth limit finds."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from types import SimpleNamespace
from typing import ClassVar

from qgen import limits
from qgen.answers import MCQ, NAT, AnswerType
from qgen.errors import InputError
from qgen.exact import Value, simplest
from qgen.questions.kind import LEVELS, Answer, Choice, Context, Params, Settings, UnsuitableError
from qgen.settings import Setting, flag, one_of, whole
from qgen.subjects.games import narration
from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.game import Game, TreeView
from qgen.subjects.games.generator.request import Span, TreeRequest
from qgen.subjects.games.kinds.minimax import (
    TWELVE_LEAVES,
    move_options,
    only_best_move,
    values_below,
)
from qgen.subjects.games.solvers.alphabeta import exact_value
from qgen.subjects.games.solvers.horizon import at_horizon
from qgen.subjects.games.tree_kind import TreeKind, shaped
from qgen.subjects.games.trees import Node, parse_tree, with_names

_ERRORS = [error for error in range(-6, 7) if error]  # of an evaluation
# By level. A fourth ply, with its evaluations, would not fit across a page.
_MOVE_TREES = (
    shaped(3, 3, shape=parse_tree(TWELVE_LEAVES)),
    shaped(3, 3, usual="[[[0,0],[0,0],[0,0]],[[0,0],[0,0]],[[0,0],[0,0],[0,0]]]"),
    shaped(3, 3),
)


def _evaluated(node: Node, rng: Random, depth: int, noisy_from: int | None) -> Node:
    """Evaluations that are near the truth, as a real program's are."""
    if not node.children:
        return node
    if depth and node.estimate is None:
        is_noisy = noisy_from is not None and depth >= noisy_from and rng.random() < 0.5
        node = node._replace(estimate=exact_value(node) + rng.choice(_ERRORS), noisy=is_noisy)
    return node.with_children(_evaluated(one, rng, depth + 1, noisy_from) for one in node.children)


def _seen(game: Game, plies: int, quiescence: bool) -> Game:
    try:
        return Game(at_horizon(game.tree, plies, quiescence=quiescence), game.rules)
    except InputError as error:
        raise UnsuitableError(str(error)) from None


def _limits(params: Params) -> range:
    """The depth limits that the question searches to."""
    count = 2 if params["ask"] == "change" else 1
    return range(params["plies"], params["plies"] + count)


def _searches(game: Game, params: Params) -> list[Game]:
    return [_seen(game, plies, params["quiescence"]) for plies in _limits(params)]


def _reported(values: Sequence[Value]) -> Value:
    """One search's value, or what a second adds to it."""
    if len(values) == 1:
        return simplest(values[0])
    return simplest(values[1] - values[0])


class Horizon(TreeKind):
    """Easy stops at a depth limit; medium compares two limits; hard adds quiescence search."""

    name = "horizon"
    summary = "the value or move at a depth limit, one ply deeper, or with quiescence"
    topic = "programs"
    types = (NAT, MCQ)
    minutes = (1.5, 3, 4)
    # With fewer values, the same four options would recur, and could be learnt with their key.
    trees = (shaped(2, 3, values=Span(0, 30)), shaped(2, 4), shaped(2, 4))
    requires = frozenset({"estimates"})
    shares_figure = False
    numbers_moves = True
    settings: ClassVar = {
        "ask": Setting(one_of(["value", "move", "change"]), ""),
        "plies": Setting(whole(1, limits.TREE_DEPTH)),
        "quiescence": Setting(flag),
    }

    def usual_tree(self, level: str, answer_type: AnswerType, settings: Settings) -> TreeRequest:
        """With two moves, a guess would be right half the time."""
        if settings.get("ask") == "move":
            return _MOVE_TREES[LEVELS.index(level)]
        return super().usual_tree(level, answer_type, settings)

    def _task(self, tree: Node, context: Context) -> Params:
        """The teacher's keys, and for the rest what the level or their own tree suggests."""
        asks, plies, quiescence = (context.settings[key] for key in ("ask", "plies", "quiescence"))
        is_marked = any(node.noisy for node in tree.nodes())
        if quiescence is None:
            quiescence = is_marked if context.is_own_instance else context.level == "hard"
        if not asks:
            compares_limits = context.level == "medium" and not context.is_own_instance
            asks = "change" if compares_limits else "value"
        if context.is_own_instance:
            evaluated = (len(path) for path, node in tree.walk() if node.estimate is not None)
            usual = min(filter(None, evaluated), default=1)
        else:
            spare_plies = 2 if quiescence or asks == "change" else 1
            usual = max(1, tree.plies() - spare_plies)
        return {"ask": asks, "plies": plies or usual, "quiescence": quiescence, "marks": is_marked}

    def prepare_tree(self, tree: Node, context: Context) -> Node:
        task = self._task(tree, context)
        return _evaluated(tree, context.rng, 0, task["plies"] if task["quiescence"] else None)

    def choose_params(self, game: Game, context: Context) -> Params:
        params = self._task(game.tree, context)
        if params["plies"] >= game.tree.plies():
            raise UnsuitableError(
                f"a search to depth {params['plies']} already reaches every leaf. "
                'Lower "plies", or use a deeper tree.'
            )
        if params["quiescence"] and not params["marks"]:
            raise UnsuitableError("no node is noisy. Mark one with *, like [3,5]@4*.")
        answer = self.solve(game, params)
        if not context.is_own_instance:
            slips: list[Params] = [{"plies": game.tree.plies()}]
            if params["quiescence"]:
                slips.append({"quiescence": False})
            for slip in slips:
                if self.solve(game, params | slip) == answer:
                    raise UnsuitableError("the limit makes no difference. Allow more values.")
        return params

    def solve(self, game: Game, params: Params) -> Answer:
        searches = _searches(game, params)
        if params["ask"] == "move":
            return only_best_move(searches[0])
        return _reported([search.trace.value for search in searches])

    def check(self, game: Game, params: Params) -> Answer:
        tree, plies, quiescence = game.tree, params["plies"], params["quiescence"]
        value = tree_checker.limited_value(tree, plies, quiescence)
        if params["ask"] == "move":
            worth = [
                tree_checker.limited_value(move, plies - 1, quiescence) for move in tree.children
            ]
            return worth.index(value) + 1 if worth.count(value) == 1 else "tie"
        is_change = params["ask"] == "change"
        last = tree_checker.limited_value(tree, plies + 1 if is_change else plies, quiescence)
        if value is None or last is None:
            return "an evaluation is missing"
        return last - value if is_change else value

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        found = [search.wrong_values for search in _searches(game, params)]
        if params["ask"] == "move":
            return {name: trace.move for name, trace in found[0].items()}
        return {name: _reported([one[name].value for one in found]) for name in found[0]}

    def _other_searches(self, game: Game, params: Params) -> Iterator[SimpleNamespace]:
        """The root's value under each limit that the evaluations allow."""
        ways = [False, True] if params["quiescence"] else [False]
        for plies in range(1, game.tree.plies() + 1):
            for quiescence in ways:
                try:
                    value = _seen(game, plies, quiescence).trace.value
                except UnsuitableError:
                    continue
                yield SimpleNamespace(plies=plies, quiescence=quiescence, value=value)

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        if params["ask"] == "move":
            return move_options(game)
        values = [search.value for search in self._other_searches(game, params)]
        if params["ask"] == "value":
            return [*values, *values_below(_searches(game, params)[0])]
        first, second = (search.trace.value for search in _searches(game, params))
        slips = [simplest(one) for one in (second, *(value - first for value in values))]
        return [slip for slip in slips if slip != second - first]

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        seen = _searches(Game(with_names(game.tree), game.rules), params)
        searches = [
            SimpleNamespace(
                plies=plies,
                tree=TreeView(search, [self]),
                value=search.trace.value,
                extended=[
                    game.names[path]
                    for path, node in search.tree.walk()
                    if node.children and len(path) >= plies
                ],
            )
            for plies, search in zip(_limits(params), seen, strict=True)
        ]
        return {
            "searches": searches,
            "worth": [exact_value(move) for move in seen[0].tree.children],
            "fates": narration.fates(seen[0]),
            "others": list(self._other_searches(game, params)),
            "true_value": game.trace.value,
        }
