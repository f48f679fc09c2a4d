"""What SSS* reads, and how that compares with alpha-beta."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from qgen.answers import MSQ, NAT, SEQ, SET, AnswerType, Labels
from qgen.questions.kind import (
    LEVELS,
    OPTIONS,
    Answer,
    Choice,
    Context,
    Params,
    Settings,
    UnsuitableError,
)
from qgen.settings import Setting, one_of
from qgen.subjects.games import sss_narration
from qgen.subjects.games.checkers import sss_checker
from qgen.subjects.games.game import Game
from qgen.subjects.games.generator.request import Span, TreeRequest
from qgen.subjects.games.kinds.strategy import RAGGED_TREES
from qgen.subjects.games.solvers.sss import mistaken_searches, sss_star
from qgen.subjects.games.tasks import SeveralTasks
from qgen.subjects.games.tree_kind import TreeKind, moves, shaped

_TASKS = {"solved": (SET, SEQ, NAT, MSQ), "clusters": (SET,), "comparison": (SET, NAT)}
_WIDE = Span(1, 99)
# Options need many leaves that may be read or not, whatever becomes of the others.
_TWO_PAIRS, _PAIRS = "[[0,0],[0,0]]", "[[0,0],[0,0],[0,0]]"
_FOR_OPTIONS = (
    shaped(3, 2, "distinct", values=_WIDE, usual="[0,[0,0],[0,0],[0,0],[0,0],[0,0]]"),
    # With only two moves, some exams read the last leaves on most papers.
    shaped(
        2, 4, "distinct", values=_WIDE, usual=f"[[{_TWO_PAIRS},0],[{_PAIRS},0],[{_TWO_PAIRS},0]]"
    ),
    shaped(3, 3, "distinct", values=_WIDE, usual=moves(3, f"[{_PAIRS},[0,0]]")),
)


def _as_asked(numbers: Sequence[int], params: Params) -> Answer:
    if params["form"] == "count":
        return len(numbers)
    return tuple(numbers) if params["form"] == "order" else frozenset(numbers)


def _answer(
    params: Params, clusters: Sequence[int], read: Sequence[int], by_alpha_beta: Collection[int]
) -> Answer:
    if params["task"] == "comparison":
        return _as_asked([number for number in by_alpha_beta if number not in read], params)
    return _as_asked(clusters if params["task"] == "clusters" else read, params)


class SssStarKind(SeveralTasks[Game], TreeKind):
    """Easy finds the initial clusters; medium the leaves solved; hard compares with alpha-beta."""

    name = "sss-star"
    summary = "the initial clusters of SSS*, the leaves that it solves, or those that it saves"
    topic = "ordering"
    types = (SET, SEQ, NAT, MSQ)
    minutes = (2, 5, 8)
    trees = (
        shaped(3, 2, "distinct", values=_WIDE, usual=moves(4, "[0,0,0]")),
        shaped(2, 4, "distinct", values=_WIDE),
        shaped(3, 3, "distinct", values=_WIDE, usual=moves(3, "[[[0,0],[0,0]],[[0,0],[0,0]]]")),
    )
    tasks = _TASKS
    usual_tasks = ("clusters", "solved", "comparison")
    settings: ClassVar = {"ask": Setting(one_of(_TASKS))}
    depends_on_rules = True
    states_own_rules = True

    def needs_many_shapes(self, level: str, answer_type: AnswerType, settings: Settings) -> bool:
        return self.task(level, answer_type, settings) == "clusters"

    def usual_tree(self, level: str, answer_type: AnswerType, settings: Settings) -> TreeRequest:
        trees = RAGGED_TREES if self.needs_many_shapes(level, answer_type, settings) else self.trees
        if answer_type == MSQ:
            trees = _FOR_OPTIONS
        return trees[LEVELS.index(level)]

    def choose_params(self, game: Game, context: Context) -> Params:
        task, trace = self.task_in(context), sss_star(game.tree, game.rules.order)
        saves = len(trace.examined) < len(game.trace.examined)
        # The teacher's own tree, or keys for one, may leave nothing to save. Among options, a
        # saving would be a hint, since it is nearly always at the left.
        must_save = task != "clusters" and context.type != MSQ and not context.settings["tree"]
        if must_save and not saves:
            raise UnsuitableError("SSS* reads as much as alpha-beta.")
        form = {SEQ: "order", NAT: "count"}.get(context.type, "set")
        return {"task": task, "form": form}

    def solve(self, game: Game, params: Params) -> Answer:
        trace = sss_star(game.tree, game.rules.order)
        return _answer(params, trace.clusters, trace.examined, game.trace.examined)

    def check(self, game: Game, params: Params) -> Answer:
        tree, order = game.tree, game.rules.order
        by_alpha_beta = set(game.numbers.values()).difference(game.reach.pruned)
        clusters = sss_checker.cluster_leaves(tree, order)
        return _answer(params, clusters, sss_checker.leaves_read(tree, order), by_alpha_beta)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        by_alpha_beta = game.trace.examined
        answers = {
            name: _answer(params, trace.clusters, trace.examined, by_alpha_beta)
            for name, trace in mistaken_searches(game.tree, game.rules.order).items()
        }
        if params["task"] != "clusters":
            answers["sss-as-alpha-beta"] = _answer(params, (), by_alpha_beta, by_alpha_beta)
        return answers

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        """Not the initial clusters, where other leaves suffice: those are always read."""
        clusters = sss_star(game.tree, game.rules.order).clusters
        others = [number for number in game.numbers.values() if number not in clusters]
        return others if len(others) > OPTIONS else list(game.numbers.values())

    def labels(self, game: Game, params: Params) -> Labels:
        return game.leaf_labels

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        trace = sss_star(game.tree, game.rules.order)
        rounds = sss_narration.rounds(game)
        return {
            "rounds": rounds,
            "value": trace.value,
            "clusters": trace.clusters,
            "read": trace.examined,
            "by_alpha_beta": game.trace.examined,
            "fates": sss_narration.fates(game, rounds),
        }
