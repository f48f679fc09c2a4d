"""How much alpha-beta prunes, and where."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import ClassVar

from qgen.answers import MCQ, MSQ, NAT, SET, AnswerType, Labels
from qgen.questions.kind import OPTIONS, Answer, Choice, Context, Params, Settings, UnsuitableError
from qgen.settings import Setting, one_of
from qgen.subjects.games import narration
from qgen.subjects.games.game import Game
from qgen.subjects.games.generator.request import TreeRequest
from qgen.subjects.games.solvers.mistakes import COUNTED_COMPLEMENT, COUNTED_CUTS
from qgen.subjects.games.solvers.trace import Cut, Trace
from qgen.subjects.games.tree_kind import TreeKind, four_plies, moves, shaped
from qgen.subjects.games.trees import parse_tree

FIFTEEN_LEAVES = moves(3, "[[0,0],[0,0,0]]")
FOUR_PLIES_27 = moves(3, "[[[0,0],[0,0]],[[0,0],[0,0,0]]]")
# Whoever makes one of these gets the values wrong too, so a wrong count is no sign of it.
FAR_FETCHED_IN_PRUNING = frozenset({"swapped-players", "always-max", "reversed-cutoff"})


def cuts_by_leaf(game: Game) -> dict[int, SimpleNamespace]:
    """For each pruned leaf, the facts of the cutoff that skips it."""
    numbers = {name: game.numbers[path] for path, name in game.leaf_names.items()}
    return {numbers[name]: cut for cut in narration.cuts(game) for name in cut.leaves}


class PruningKind(TreeKind):
    """Easy needs only the root's bound; medium cuts at two levels; hard has a deep cutoff."""

    topic = "alpha-beta"
    minutes = (2, 4, 5)
    trees = (
        shaped(3, 2),
        shaped(3, 3, usual=FIFTEEN_LEAVES),
        four_plies("deep-cutoff")._replace(usual_shape=parse_tree(FOUR_PLIES_27)),
    )
    far_fetched = FAR_FETCHED_IN_PRUNING
    accepts = frozenset({"chance"})
    depends_on_rules = True
    is_plain_search = True


# For questions on single leaves and nodes, which need many that may go either way.
WIDE_TREES = (
    shaped(3, 2, usual=moves(6, "[0,0]")),
    shaped(3, 3, usual="[[[0,0],[0,0],[0,0],[0,0]],[[0,0],[0,0]],[[0,0],[0,0]]]"),
    PruningKind.trees[2],
)


class _Count(PruningKind):
    types = (NAT, MCQ)
    settings: ClassVar = {"counting": Setting(one_of(["leaves", "nodes", "branches"]), "leaves")}
    counts_pruned: ClassVar[bool]

    def choose_params(self, game: Game, context: Context) -> Params:
        return {"counting": context.settings["counting"]}

    def _tally(self, trace: Trace, counting: str, pruned: bool) -> int:
        if counting == "leaves":
            return trace.pruned_count if pruned else trace.examined_count
        if pruned:
            return trace.skipped_nodes if counting == "nodes" else len(trace.cut_branches)
        visited = sum(1 for _ in trace.tree.nodes()) - trace.skipped_nodes
        return visited if counting == "nodes" else visited - 1

    def _tally_of_cut(self, game: Game, cut: Cut, counting: str) -> int:
        """How much one cutoff takes from the count of what is examined, or adds to the other."""
        skipped = [game.tree.at((*cut.path, position)) for position in cut.skipped]
        if counting == "leaves":
            return sum(child.leaf_count for child in skipped)
        if counting == "branches" and self.counts_pruned:
            return len(skipped)
        return sum(1 for child in skipped for _ in child.nodes())

    def solve(self, game: Game, params: Params) -> Answer:
        return self._tally(game.trace, params["counting"], self.counts_pruned)

    def check(self, game: Game, params: Params) -> Answer:
        reach = game.reach
        pruned, examined = {
            "leaves": (len(reach.pruned), game.tree.leaf_count - len(reach.pruned)),
            "nodes": (len(reach.skipped), len(reach.windows)),
            "branches": (len(reach.cut_branches), len([path for path in reach.windows if path])),
        }[params["counting"]]
        return pruned if self.counts_pruned else examined

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        counting, pruned = params["counting"], self.counts_pruned
        searches = game.wrong_searches.items()
        answers = {name: self._tally(trace, counting, pruned) for name, trace in searches}
        answers[COUNTED_COMPLEMENT] = self._tally(game.trace, counting, not pruned)
        if counting == "leaves":
            cuts = len(game.trace.cut_branches)
            answers[COUNTED_CUTS] = cuts if pruned else game.tree.leaf_count - cuts
        return answers

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        """The counts near the answer that the tree is large enough for."""
        counts = [self._tally(game.trace, params["counting"], pruned) for pruned in (True, False)]
        answer = counts[0] if self.counts_pruned else counts[1]
        fewest, most = (0, sum(counts) - 1) if self.counts_pruned else (1, sum(counts))
        return range(max(fewest, answer - OPTIONS), min(most, answer + OPTIONS) + 1)

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        trace = game.trace
        skipped = {
            game.names[cut.path]: self._tally_of_cut(game, cut, params["counting"])
            for cut in trace.cuts
        }
        return {
            "skipped": skipped,
            "pruned": trace.pruned,
            "branches": len(trace.cut_branches),
            "skipped_nodes": trace.skipped_nodes,
            "nodes": sum(1 for _ in game.tree.nodes()),
        }


class PrunedCount(_Count):
    name = "pruned-count"
    summary = "how many leaves, nodes or branches alpha-beta prunes"
    counts_pruned = True


class ExaminedCount(_Count):
    name = "examined-count"
    summary = "how many leaves, nodes or branches alpha-beta examines"
    counts_pruned = False
    gives_away = frozenset({"pruned-count"})


class PrunedLeaves(PruningKind):
    name = "pruned-leaves"
    summary = "which leaves alpha-beta prunes"
    types = (MSQ, MCQ, SET)
    trees = WIDE_TREES

    def usual_tree(self, level: str, answer_type: AnswerType, settings: Settings) -> TreeRequest:
        if level == "easy" and answer_type == SET:
            # With two leaves under each move, the key is mostly the last few even ones.
            return shaped(3, 2, usual=moves(4, "[0,0,0]"))
        return super().usual_tree(level, answer_type, settings)

    def labels(self, game: Game, params: Params) -> Labels:
        return game.leaf_labels

    def choose_params(self, game: Game, context: Context) -> Params:
        if context.type.has_options and not game.trace.cuts:
            raise UnsuitableError(
                "nothing is pruned, so no option would be right. "
                'Change a leaf, or ask kind = "pruned-count".'
            )
        return {}

    def solve(self, game: Game, params: Params) -> Answer:
        return frozenset(game.trace.pruned)

    def check(self, game: Game, params: Params) -> Answer:
        return frozenset(game.reach.pruned)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        return {name: frozenset(trace.pruned) for name, trace in game.wrong_searches.items()}

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        """The leaves of the first subtree searched are too plainly safe, where others exist."""
        pruned, examined = game.trace.pruned, game.trace.examined
        obvious = min(len(examined) // 4 + 1, max(0, len(examined) - 4))
        return [*pruned, *examined[obvious:]]

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        cuts = cuts_by_leaf(game)
        return {
            "pruned": game.trace.pruned,
            "cuts": cuts,
            "cut_at": {number: cut.node.name for number, cut in cuts.items()},
            "reached": narration.reached(game),
        }
