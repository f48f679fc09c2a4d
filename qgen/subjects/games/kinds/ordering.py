"""How the order of a tree's children changes what alpha-beta reads."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product, repeat

from qgen import limits
from qgen.answers import MCQ, MSQ, NAT, SET, WRITTEN, Labels
from qgen.questions.kind import OPTIONS, Answer, Choice, Context, Params, UnsuitableError
from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.game import Game, TreeView
from qgen.subjects.games.kinds.pruning import cuts_by_leaf
from qgen.subjects.games.rules import ORDERS
from qgen.subjects.games.solvers.alphabeta import alpha_beta, rests_on_a_tie
from qgen.subjects.games.solvers.best_case import perfectly_ordered, sorted_best_first
from qgen.subjects.games.solvers.mistakes import (
    COUNTED_COMPLEMENT,
    PRUNING_MISTAKES,
    mistaken_traces,
)
from qgen.subjects.games.solvers.reorder import best_reordering
from qgen.subjects.games.tree_kind import TreeKind, moves, shaped
from qgen.subjects.games.trees import Node, Path, parse_tree, paths_above, with_leaves, with_names

# Each move costs a different amount to prove or refute, so that the answer depends on the values.
_RAGGED = (
    "[[0,0,0,0,0],[0,0],[0,0,0,0],[0,0,0]]",  # the widest comes first, or it is seldom the best
    "[[[0,0],[0,0,0]],[[0,0,0],0,[0,0]],[[0,0],[0,0,0,0]]]",
    "[[[[0,0],[0,0,0]],[0,0]],[[0,[0,0]],[0,0,0]],[[0,0],[[0,0],[0,0],0]]]",
)
_NEAR = 2  # how far a count in a wrong option may be from the right one


def _both_ways(game: Game) -> list[Game]:
    """Left to right, then right to left."""
    return [game, game.in_reverse] if game.rules.order == "ltr" else [game.in_reverse, game]


class OrderCompare(TreeKind):
    """Easy searches two plies both ways; medium three; hard four, with a deep cutoff."""

    name = "order-compare"
    summary = "what alpha-beta examines from left to right, against right to left"
    topic = "ordering"
    types = (NAT, MCQ, MSQ)
    minutes = (3, 5, 7)
    trees = (
        shaped(3, 2, "direction-matters", usual=moves(4, "[0,0,0]")),
        shaped("2..3", 3, "direction-matters", usual=moves(4, "[[0,0],[0,0]]")),
        shaped(2, 4, "direction-matters", "deep-cutoff"),
    )
    accepts = frozenset({"chance"})
    shares_figure = False
    depends_on_rules = True
    # A mistake moves both counts, to a pair that is hardly ever a key and so is soon ruled out.
    far_fetched = frozenset({*PRUNING_MISTAKES, COUNTED_COMPLEMENT})

    def choose_params(self, game: Game, context: Context) -> Params:
        # The generator keeps ties out of one direction only.
        other = game.in_reverse
        if (
            not context.is_own_instance
            and rests_on_a_tie(other.trace, other.rules)
            and not rests_on_a_tie(game.trace, game.rules)
        ):
            raise UnsuitableError("a tie decides a cutoff. Widen the range of values.")
        # Versions are built to prune well one way, which tends to leave nothing to prune the other.
        is_lopsided = game.trace.cuts and not other.trace.cuts
        if is_lopsided and not context.is_own_instance and context.rng.random() < 0.9:
            raise UnsuitableError("one direction prunes nothing. Use a larger tree.")
        params = {"form": context.type.name}
        if context.type == MSQ and not self.solve(game, params):
            raise UnsuitableError(
                'both directions prune the same leaves. Change a leaf, or use type = "NAT".'
            )
        return params

    def _answer(
        self, params: Params, rightwards: Sequence[int], leftwards: Sequence[int]
    ) -> Answer:
        if params["form"] == MSQ:
            return frozenset(rightwards) ^ frozenset(leftwards)
        if params["form"] == NAT:
            return len(rightwards) - len(leftwards)
        return f"{len(rightwards)} {len(leftwards)}"

    def solve(self, game: Game, params: Params) -> Answer:
        return self._answer(params, *(way.trace.examined for way in _both_ways(game)))

    def check(self, game: Game, params: Params) -> Answer:
        ways = (game.rules._replace(order=order) for order in ORDERS)
        first, second = (tree_checker.reach(game.tree, way).pruned for way in ways)
        total = game.tree.leaf_count
        answers: dict[str, Answer] = {
            MSQ: frozenset(n for n in first + second if (n in first) != (n in second)),
            NAT: len(second) - len(first),
            MCQ: f"{total - len(first)} {total - len(second)}",
        }
        return answers[params["form"]]

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        first, second = _both_ways(game)
        answers = {
            name: self._answer(params, trace.examined, second.wrong_searches[name].examined)
            for name, trace in first.wrong_searches.items()
        }
        pruned = (first.trace.pruned, second.trace.pruned)
        answers[COUNTED_COMPLEMENT] = self._answer(params, *pruned)
        return answers

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        total = game.tree.leaf_count
        if params["form"] != MCQ:
            return range(1, total + 1)
        counts = [way.trace.examined_count for way in _both_ways(game)]
        near = [range(max(1, count - _NEAR), min(total, count + _NEAR) + 1) for count in counts]
        return [f"{first} {second}" for first, second in product(*near)]

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        ways = _both_ways(game)
        return {
            "views": list(map(TreeView, ways)),
            "traces": [way.trace for way in ways],
            "cuts": list(map(cuts_by_leaf, ways)),
        }


class BestReordering(TreeKind):
    """Easy has two plies; medium has three, of uneven sizes; in hard, best-first order loses."""

    name = "best-reordering"
    summary = "the fewest leaves that alpha-beta examines under any order of the children"
    topic = "ordering"
    types = (NAT, MCQ, WRITTEN)
    minutes = (3, 6, 9)
    trees = tuple(
        shaped("2..3", f"2..{plies}", shape=parse_tree(shape))
        for plies, shape in enumerate(_RAGGED, start=2)
    )
    is_answered_by_drawing = True
    depends_on_rules = True

    def choose_params(self, game: Game, context: Context) -> Params:
        if max(len(node.children) for node in game.tree.nodes()) > limits.REORDERED_CHILDREN:
            raise UnsuitableError(
                "the key is confirmed by trying every order, so a node may have at most "
                f"{limits.REORDERED_CHILDREN} children. Use a narrower tree."
            )
        # Only the kind's own hard shape is known to have trees on which sorting loses.
        is_hard = not context.is_own_instance and _paths(game.tree) == _HARD_PATHS
        if is_hard and self._when_sorted(game) == self.solve(game, {}):
            raise UnsuitableError("sorting best-first is enough. Use a lower level.")
        return {}

    def _when_sorted(self, game: Game) -> int:
        return alpha_beta(sorted_best_first(game.tree, game.rules), game.rules).examined_count

    def solve(self, game: Game, params: Params) -> Answer:
        return best_reordering(game.tree, game.rules).examined

    def check(self, game: Game, params: Params) -> Answer:
        return tree_checker.fewest_leaves(game.tree, game.rules)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        tree, rules = game.tree, game.rules
        return {
            COUNTED_COMPLEMENT: tree.leaf_count - best_reordering(tree, rules).examined,
            "other-tie-rule": best_reordering(tree, rules.other_cutoff()).examined,
        }

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        fewest = best_reordering(game.tree, game.rules).examined
        near = range(max(1, fewest - OPTIONS), min(game.tree.leaf_count, fewest + OPTIONS) + 1)
        return [*near, self._when_sorted(game)]

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        best = Game(best_reordering(with_names(game.tree), game.rules).tree, game.rules)
        return {
            "best": TreeView(best),
            "when_sorted": self._when_sorted(game),
            "as_drawn": game.trace.examined_count,
            "pruned": best.trace.pruned,
            "costs": _costs_by_move(best),
        }


def _costs_by_move(game: Game) -> dict[str, int]:
    """How many leaves the search reads under each move, in the order that it tries them."""
    names, paths = game.all_names, list(game.numbers)
    return Counter(names[paths[number - 1][:1]] for number in game.trace.examined)


def _paths(tree: Node) -> list[Path]:
    return [path for path, _ in tree.walk()]


_HARD_PATHS = _paths(parse_tree(_RAGGED[-1]))


class NeverPruned(TreeKind):
    """Easy has two plies; medium has three, and is ragged; hard has four, so bounds pass down."""

    name = "never-pruned"
    summary = "the leaves that alpha-beta examines whatever their values"
    topic = "ordering"
    types = (MSQ, NAT, MCQ, SET)
    minutes = (2, 3, 5)
    trees = (shaped("2..5", 2), shaped("2..3", "2..3"), shaped("2..3", "1..4"))
    shares_figure = False
    varies_shape = True
    depends_on_rules = True

    def prepare_tree(self, tree: Node, context: Context) -> Node:
        """Without values, two trees of one shape are seen to be the same question."""
        return with_leaves(tree, repeat(0))

    def choose_params(self, game: Game, context: Context) -> Params:
        if (
            context.type == MCQ
            and not context.is_own_instance
            and len(self._best(game).trace.pruned) < 3
        ):
            raise UnsuitableError(
                'too few leaves can be pruned. Use a larger tree, or type = "NAT".'
            )
        return {"counts": context.type == NAT}

    def labels(self, game: Game, params: Params) -> Labels:
        return game.leaf_labels

    def _best(self, game: Game) -> Game:
        """The tree with values that prune, all at once, every leaf that any values can."""
        return Game(perfectly_ordered(game.tree, game.rules), game.rules)

    def _answer(self, leaves: Sequence[int], params: Params) -> Answer:
        return len(leaves) if params["counts"] else frozenset(leaves)

    def solve(self, game: Game, params: Params) -> Answer:
        return self._answer(self._best(game).trace.examined, params)

    def check(self, game: Game, params: Params) -> Answer:
        return self._answer(tree_checker.unprunable_leaves(game.tree, game.rules), params)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        best = self._best(game)
        names = ("no-deep-cutoffs", "alpha-not-carried", "first-subtree-unpruned")
        traces = mistaken_traces(best.tree, game.rules, names)
        traces["wrong-direction"] = self._best(game.in_reverse).trace
        answers = {name: self._answer(trace.examined, params) for name, trace in traces.items()}
        return answers | {COUNTED_COMPLEMENT: self._answer(best.trace.pruned, params)}

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        """The first leaf searched is too plainly safe, where enough others exist."""
        trace = self._best(game).trace
        examined = trace.examined
        safe = examined[1:] if len(examined) > 3 else examined
        return [*safe, *trace.pruned]

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        best = self._best(game)
        return {
            "best": TreeView(best),
            "safe": sorted(best.trace.examined),
            "cuts": cuts_by_leaf(best),
            "turns": {number: _later_turns(game, path) for path, number in game.numbers.items()},
        }


def _later_turns(game: Game, path: Path) -> dict[str, str]:
    """For each player who takes a child other than the first on this path, where that happens."""
    turns = {}
    for above in paths_above(path):
        if path[: len(above) + 1] != game.children_as_searched(above)[0]:
            turns[game.tree.at(above).role.value] = game.names[above]
    return turns
