"""Pruning when the search knows the range of the leaves, with or without chance nodes."""

from collections.abc import Collection, Mapping, Sequence
from itertools import repeat
from typing import ClassVar

from qgen import limits
from qgen.answers import MSQ, NAT, SEQ, SET, AnswerType, Labels
from qgen.errors import InputError
from qgen.exact import Value
from qgen.questions.kind import LEVELS, Answer, Choice, Context, Params, Settings, UnsuitableError
from qgen.settings import Setting, one_of, text, whole
from qgen.subjects.games.checkers import range_checker
from qgen.subjects.games.game import Game
from qgen.subjects.games.generator.ranged import (
    USUAL_VALUES,
    whole_values,
    with_both_ends,
    with_simple_chances,
)
from qgen.subjects.games.generator.request import TreeRequest, parse_values
from qgen.subjects.games.leaf_range import UNBOUNDED, LeafRange, parse_range
from qgen.subjects.games.range_narration import (
    RangeStory,
    bounds_below,
    leaves_needed,
    prospect_facts,
)
from qgen.subjects.games.solvers.known_bounds import known_bounds
from qgen.subjects.games.solvers.prunable import prospects
from qgen.subjects.games.solvers.star1 import mistaken_searches, star1
from qgen.subjects.games.tasks import SeveralTasks
from qgen.subjects.games.tree_kind import TreeKind, moves, shaped
from qgen.subjects.games.trees import CHANCE, Node, Path, branch, with_leaves

_TASKS = {"pruned": (SET, MSQ, NAT), "bounds": (SEQ,), "prunable": (SET, MSQ, NAT)}
_GAMBLES = shaped(3, 2, chance=True, usual=moves(4, "chance[0,0,0]"))
_GAMBLES_WITH_REPLIES = shaped(2, 3, chance=True, usual=moves(3, "chance[[0,0],[0,0]]"))
# By level.
_TREES = {
    "pruned": (shaped(2, 3, usual=moves(2, "[[0,0,0],[0,0]]")), _GAMBLES, _GAMBLES_WITH_REPLIES),
    "bounds": (
        shaped(3, 2, chance=True, usual=moves(2, "chance[0,0,0]")),
        shaped(2, 3, chance=True, usual=moves(2, "chance[[0,0],[0,0],[0,0]]")),
        shaped(2, 3, chance=True, usual=moves(2, "chance[[[0,0],[0,0]],[[0,0],[0,0]]]")),
    ),
    "prunable": (
        shaped("2..3", "2..3", chance=True),
        shaped("2..3", 3, chance=True),
        shaped("2..3", 3, chance=True),
    ),
}
# Options need many leaves that may be pruned or not, whatever becomes of the others.
_TWO_WAYS, _THREE_GAMBLES = "chance[0,0]", "chance[0,0,0],chance[0,0,0],chance[0,0,0]"
_FOR_OPTIONS = (
    shaped(3, 2, chance=True, usual=moves(6, "chance[0,0]")),
    shaped(3, 2, chance=True, usual=f"[{_TWO_WAYS},{_THREE_GAMBLES},{_TWO_WAYS}]"),
    shaped(2, 3, chance=True, usual=moves(5, "chance[[0,0],[0,0]]")),
)
_RANGES_FOR_PRUNABLE = ("0..10", "0..", "..")


def _generator_keys(settings: Settings) -> Mapping[str, str]:
    return settings["tree"] if isinstance(settings["tree"], dict) else {}


def _range(task: str, level: str, settings: Settings) -> LeafRange:
    """The teacher's range; or else that of the values that are generated."""
    if settings["range"]:
        return parse_range(settings["range"])
    if "values" in _generator_keys(settings):
        return LeafRange(*parse_values(_generator_keys(settings)["values"]))
    if task == "prunable":
        return parse_range(_RANGES_FOR_PRUNABLE[LEVELS.index(level)])
    return LeafRange(*USUAL_VALUES)


def _unweighted(node: Node) -> Node:
    return branch(node.role, map(_unweighted, node.children)) if node.children else node


def _as_asked(numbers: Collection[int], params: Params) -> Answer:
    return len(numbers) if params["counts"] else frozenset(numbers)


def _read(game: Game, params: Params) -> set[int]:
    return set(game.numbers.values()).difference(params["unread"])


class BoundedPruning(SeveralTasks[Game], TreeKind):
    """Easy has only MAX and MIN; medium prunes outcomes of chance; hard prunes inside them."""

    name = "bounded-pruning"
    summary = (
        "what is pruned, what could be, or the bounds on a move, if leaves lie in a known range"
    )
    topic = "chance"
    types = (SET, MSQ, NAT, SEQ)
    minutes = (2.5, 4, 6)
    trees = _TREES["pruned"]
    accepts = frozenset({"chance"})
    tasks = _TASKS
    usual_tasks = ("pruned", "pruned", "pruned")
    settings: ClassVar = {
        "ask": Setting(one_of(_TASKS)),
        "range": Setting(lambda given: str(parse_range(given))),
        "node": Setting(text, ""),
        "read": Setting(whole(1, limits.FIGURE_LEAVES)),
    }
    depends_on_rules = True
    shares_figure = False

    def check_settings(self, settings: Settings, answer_type: AnswerType) -> None:
        super().check_settings(settings, answer_type)
        task = self.task("medium", answer_type, settings)
        if (settings["node"] or settings["read"]) and task != "bounds":
            raise InputError('"node" and "read" go with ask = "bounds". Add that, or remove them.')
        is_own = isinstance(settings["tree"], str)
        if is_own and not settings["range"]:
            raise InputError(
                'say where the leaves lie, like range = "-2..2", or ".." for anywhere.'
            )
        leaf_range = _range(task, "easy", settings)
        if task == "bounds" and not leaf_range.has_both_ends:
            raise InputError('ask = "bounds" needs both ends of the range, like range = "-2..2".')
        if not is_own and task != "prunable":
            values = _generator_keys(settings).get("values")
            span = parse_values(values) if values else whole_values(leaf_range)
            if span.size < 2 or span.low < leaf_range.low or span.high > leaf_range.high:
                raise InputError(
                    f"the range {leaf_range} must hold the tree's values, which are at least two "
                    "whole numbers. Widen it."
                )

    def needs_many_shapes(self, level: str, answer_type: AnswerType, settings: Settings) -> bool:
        return self.task(level, answer_type, settings) == "prunable"

    def usual_tree(self, level: str, answer_type: AnswerType, settings: Settings) -> TreeRequest:
        task = self.task(level, answer_type, settings)
        request, leaf_range = _TREES[task][LEVELS.index(level)], _range(task, level, settings)
        if task == "prunable":
            return request
        if answer_type == MSQ:
            request = _FOR_OPTIONS[LEVELS.index(level)]
        if task == "pruned" and request.chance and not leaf_range.has_both_ends:
            request = _GAMBLES_WITH_REPLIES  # or nothing may stop
        if settings["cutoff"] == "strict" and not request.chance:
            request = _GAMBLES  # without chance nodes, a range helps only if equality prunes
        return request._replace(values=whole_values(leaf_range))

    def prepare_tree(self, tree: Node, context: Context) -> Node:
        task, settings = self.task_in(context), context.settings
        if "shape" not in _generator_keys(settings):
            tree = with_simple_chances(tree, context.rng, settings["order"])
        if task == "prunable":
            return with_leaves(tree, repeat(0))
        if task == "pruned" and not tree.has(CHANCE):
            return with_both_ends(tree, _range(task, context.level, settings))
        return tree

    def choose_params(self, game: Game, context: Context) -> Params:
        task = self.task_in(context)
        leaf_range = _range(task, context.level, context.settings)
        low, high = str(leaf_range).split("..")
        params: Params = {"task": task, "range": str(leaf_range), "low": low, "high": high}
        if task != "prunable":
            try:
                leaf_range.check_leaves(game.tree)
            except InputError as error:
                raise UnsuitableError(str(error)) from None
        if task == "bounds":
            return params | self._choose_moment(game, context)
        if task == "pruned" and not context.is_own_instance:
            self._check_telling(game, leaf_range)
        return params | {"counts": context.type == NAT}

    def _check_telling(self, game: Game, leaf_range: LeafRange) -> None:
        tree, rules = game.tree, game.rules
        pruned = star1(tree, rules, leaf_range).pruned
        can_help = leaf_range.has_both_ends and (game.has_chance or rules.cutoff == "weak")
        if not pruned:
            raise UnsuitableError("nothing is pruned. Allow a larger tree, or a narrower range.")
        if can_help and pruned == star1(tree, rules, UNBOUNDED).pruned:
            raise UnsuitableError("the range makes no difference. Narrow it.")
        if game.has_chance and pruned != star1(tree, rules.other_cutoff(), leaf_range).pruned:
            raise UnsuitableError("a cutoff depends on the rule for equality. Allow more values.")

    def _choose_moment(self, game: Game, context: Context) -> Params:
        """The node that is asked about, and the leaves that the search has yet to read."""
        inner = {game.names[path]: path for path, node in game.tree.walk() if node.children}
        name, read = context.settings["node"], context.settings["read"]
        if name and name not in inner:
            raise UnsuitableError(
                f'there is no inner node "{name}". Choose from: {", ".join(inner)}.'
            )
        in_order = sorted(game.numbers, reverse=game.rules.order == "rtl")

        def places_under(top: Path) -> list[int]:
            return [at for at, path in enumerate(in_order) if path[: len(top)] == top]

        if name:
            top = inner[name]
        elif read:  # the move that the search is in the middle of
            top = in_order[min(read, len(in_order)) - 1][:1]
            top = top if top in inner.values() else ()
        else:
            top = context.rng.choice([path for path in inner.values() if len(path) == 1] or [()])
        places = places_under(top)
        read = read or context.rng.choice(places[len(places) // 2 :])
        if not places[0] < read <= places[-1]:
            raise UnsuitableError(
                f'{game.names[top]} must be only partly read. Change "read" or "node".'
            )
        unread = sorted(game.numbers[path] for path in in_order[read:])
        return {"node": game.names[top], "unread": unread}

    def solve(self, game: Game, params: Params) -> Answer:
        leaf_range = parse_range(params["range"])
        if params["task"] == "bounds":
            return self._bounds(game.tree, game, params, leaf_range)
        if params["task"] == "pruned":
            return _as_asked(star1(game.tree, game.rules, leaf_range).pruned, params)
        return self._prunable(game, params, leaf_range)

    def _bounds(
        self, tree: Node, game: Game, params: Params, unread: LeafRange
    ) -> tuple[Value, ...]:
        bounds = known_bounds(tree, _read(game, params), unread)[game.paths[params["node"]]]
        return tuple(end for end in bounds if not isinstance(end, float))

    def _prunable(self, game: Game, params: Params, leaf_range: LeafRange) -> Answer:
        found = prospects(game.tree, game.rules, leaf_range)
        return _as_asked([number for number in found if found[number].is_prunable], params)

    def check(self, game: Game, params: Params) -> Answer:
        tree, leaf_range = game.tree, parse_range(params["range"])
        if params["task"] == "bounds":
            path = game.paths[params["node"]]
            return range_checker.extremes(tree, path, _read(game, params), leaf_range)
        if params["task"] == "pruned":
            return _as_asked(range_checker.pruned_leaves(tree, game.rules, leaf_range), params)
        return _as_asked(range_checker.prunable_leaves(tree, game.rules, leaf_range), params)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        tree, leaf_range = game.tree, parse_range(params["range"])
        if params["task"] == "bounds":
            return {
                "unread-as-zero": self._bounds(tree, game, params, LeafRange(0, 0)),
                "wrong-end-of-range": self._bounds(tree, game, params, leaf_range)[::-1],
                "unweighted-chance": self._bounds(_unweighted(tree), game, params, leaf_range),
            }
        if params["task"] == "prunable":
            return {
                "ignored-range": self._prunable(game, params, UNBOUNDED),
                "wrong-direction": self._prunable(game.in_reverse, params, leaf_range),
            }
        searches = mistaken_searches(tree, game.rules, leaf_range)
        return {name: _as_asked(trace.pruned, params) for name, trace in searches.items()}

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        return list(game.numbers.values())

    def labels(self, game: Game, params: Params) -> Labels:
        if params["task"] == "bounds":
            return Labels(boxes=("the least", "the most"))
        return game.leaf_labels

    def decimal_places(self, answer: Answer, params: Params) -> int | None:
        return 2 if params["task"] == "bounds" else None

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        leaf_range = parse_range(params["range"])
        if params["task"] == "bounds":
            top = game.paths[params["node"]]
            return {"nodes": bounds_below(game, top, _read(game, params), leaf_range)}
        if params["task"] == "prunable":
            return {"prospects": prospect_facts(game, leaf_range)}
        trace, names = star1(game.tree, game.rules, leaf_range, steps=True), game.leaf_labels.names
        steps = list(RangeStory(game, leaf_range, trace).steps())
        return {
            "steps": [step for step in steps if step.event in ("cut", "leave")],
            "pruned": [names[number - 1] for number in trace.pruned],
            "cuts": {
                name: one.cut for one in steps if one.event == "cut" for name in one.cut.pruned
            },
            "needed": leaves_needed(game, leaf_range, trace),
        }
