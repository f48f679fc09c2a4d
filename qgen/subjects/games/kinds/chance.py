"""Games of chance: the expected value, and the point at which the best move changes."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations
from random import Random
from types import SimpleNamespace
from typing import ClassVar

from qgen.answers import MCQ, NAT, AnswerType
from qgen.errors import InputError
from qgen.exact import Value, simplest
from qgen.questions.kind import Answer, Choice, Context, Params, Settings, UnsuitableError
from qgen.settings import Setting, one_of, text
from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.checkers.tree_checker import threshold_by_bisection
from qgen.subjects.games.game import Game, TreeView
from qgen.subjects.games.solvers.alphabeta import exact_value
from qgen.subjects.games.solvers.threshold import Threshold, demands_on, settled, threshold
from qgen.subjects.games.solvers.unknown import unknown_name
from qgen.subjects.games.tree_kind import TreeKind, shaped
from qgen.subjects.games.trees import LEAF, MAX, MIN, Node, Path, branch, parse_tree, with_leaves

# Four full plies, with a probability on every lowest edge, would not fit across a page.
_GAMBLE = "chance[[chance[0,0],0],[0,chance[0,0]]]"
_TREES = (
    shaped(2, 2, chance=True),
    shaped(2, 3, chance=True),
    shaped(2, 4, chance=True, shape=parse_tree(f"[{_GAMBLE},{_GAMBLE}]"), keeps_chances=False),
)
_LARGEST_X = 40
_PALETTE = 40  # the most leaf values that are tried in pairs
# How a student who makes each mistake reads a node.
_MISREADINGS: dict[str, Callable[[Node], Node]] = {
    "swapped-players": lambda node: node._replace(role=node.role.opponent),
    "always-max": lambda node: node._replace(role=MAX) if node.role is MIN else node,
    "unweighted-chance": lambda node: branch(node.role, node.children),
}


def _misread(node: Node, misreading: Callable[[Node], Node]) -> Node:
    if not node.children:
        return node
    return misreading(node.with_children(_misread(child, misreading) for child in node.children))


class ChanceKind(TreeKind):
    topic = "chance"
    types: ClassVar[tuple[AnswerType, ...]] = (NAT, MCQ)
    trees = _TREES
    requires = frozenset({"chance"})

    def decimal_places(self, answer: Answer, params: Params) -> int | None:
        """Always two, since asking for an integer would hint at the answer."""
        return 2


class ExpectedValue(ChanceKind):
    """Easy has one choice and one chance event; medium adds a reply; hard a second chance event."""

    name = "expected-value"
    is_plain_search = True
    summary = "the expectiminimax value of the root"
    minutes = (1.5, 2.5, 4)
    gives_away = frozenset({"root-value"})

    def solve(self, game: Game, params: Params) -> Answer:
        return simplest(game.trace.value)

    def check(self, game: Game, params: Params) -> Answer:
        return tree_checker.value_of(game.tree)

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        return {name: simplest(trace.value) for name, trace in game.wrong_values.items()}

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        expectations = [game.values[path] for path, node in game.tree.walk() if node.chances]
        slips = [simplest(value) for value in (*expectations, self._crossed(game))]
        return [slip for slip in slips if slip != game.trace.value]

    def _crossed(self, game: Game) -> Value:
        """The value if probabilities are paired with the wrong outcomes."""
        return exact_value(
            _misread(game.tree, lambda node: node._replace(chances=node.chances[::-1]))
        )

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        named = {exact_value(game.tree.at(path)): name for path, name in game.names.items()}
        return {"nodes": named, "crossed": self._crossed(game)}


def _move_worth(game: Game, place: Path, value: Value) -> Value:
    """What the varying move is worth when x, or p, has this value."""
    return exact_value(settled(game.tree, place, value).children[place[0]])


def _has_two_outcomes(node: Node) -> bool:
    return len(node.chances) == 2


def _is_neat(found: Threshold | None, answer_type: AnswerType, *, is_leaf: bool) -> bool:
    """Whether it is short to write, and not a p of one half, which is the same as 1 − p."""
    if found is None:
        return False
    if is_leaf:
        return (2 * found.at).denominator == 1 and -_LARGEST_X <= found.at <= _LARGEST_X
    # Among options, an unusual p would stand out as the key.
    steps = 20 if answer_type.has_options else 100
    return (steps * found.at).denominator == 1 and 2 * found.at != 1


def _with_neat_p(tree: Node, rng: Random) -> Node:
    """The tree with new leaves at one lowest chance node, since a neat p is otherwise rare."""
    places = [
        path for path, node in tree.walk() if path and _has_two_outcomes(node) and node.plies() == 1
    ]
    values = [int(end.value) for end in tree.leaves()]
    for place in rng.sample(places, len(places)):
        demands = demands_on(tree, place)
        if not demands or (100 * demands[-1].worth).denominator != 1:
            continue
        percent = int(100 * demands[-1].worth)
        pairs = [
            (first, second)
            for first, second in permutations(range(min(values), max(values) + 1)[:_PALETTE], 2)
            if 100 * min(first, second) < percent < 100 * max(first, second)
            and (percent - 100 * second) % (5 * (first - second)) == 0
        ]
        if pairs:
            first, second = rng.choice(pairs)
            return settled(settled(tree, (*place, 0), first), (*place, 1), second)
    return tree


class ChanceThreshold(ChanceKind):
    """Easy finds a leaf's value; medium a probability; hard a probability below the reply."""

    name = "chance-threshold"
    summary = "the probability or leaf value at which the best move changes"
    minutes = (2, 3.5, 6)
    accepts = frozenset({"unknown"})
    numbers_moves = True
    shares_figure = False
    settings: ClassVar = {
        "vary": Setting(one_of(["probability", "leaf"]), ""),
        "node": Setting(text, ""),
    }

    def check_settings(self, settings: Settings, answer_type: AnswerType) -> None:
        if settings["node"] and settings["vary"] == "leaf":
            raise InputError('"node" names the chance node that shows p. Remove it, or "vary".')

    def prepare_tree(self, tree: Node, context: Context) -> Node:
        can_show_p = any(map(_has_two_outcomes, tree.nodes()))
        shows_p = context.settings["node"] or (context.level_index and can_show_p)
        if (context.settings["vary"] or ("probability" if shows_p else "leaf")) == "probability":
            return _with_neat_p(tree, context.rng)
        ends: list[Node] = tree.leaves()
        ends[context.rng.randrange(len(ends))] = Node(LEAF, unknown="x")
        return with_leaves(tree, ends)

    def choose_params(self, game: Game, context: Context) -> Params:
        tree, unknown = game.tree, unknown_name(game.tree)
        if tree.chances:
            raise UnsuitableError(
                "the root is a chance node, so nobody moves. Start with max or min."
            )
        places = self._leaf(game, context) if unknown else self._chance_nodes(game, context)
        found = {place: threshold(tree, place) for place in places}
        if context.is_own_instance:
            places = [place for place in places if found[place]]
        else:
            is_leaf = bool(unknown)
            places = [one for one in places if _is_neat(found[one], context.type, is_leaf=is_leaf)]
        if not places:
            raise UnsuitableError(
                f"there is no single value of {unknown or 'p'} with one move best below it and "
                "another best above it. Change a leaf."
            )
        place = context.rng.choice(places)
        node = "" if unknown else game.names[place]
        return {"place": list(place), "letter": unknown or "p", "node": node}

    def _leaf(self, game: Game, context: Context) -> list[Path]:
        if context.settings["vary"] == "probability" or context.settings["node"]:
            raise UnsuitableError("only one thing may vary. Give the unknown leaf a number.")
        places = [path for path, node in game.tree.walk() if node.unknown]
        if len(places) > 1:
            raise UnsuitableError("only one thing may vary. Write the unknown at one leaf only.")
        return places

    def _chance_nodes(self, game: Game, context: Context) -> list[Path]:
        if context.settings["vary"] == "leaf":
            raise UnsuitableError("no leaf is unknown. Write x for the leaf that varies.")
        places = [path for path, node in game.tree.walk() if _has_two_outcomes(node)]
        if not places:
            raise UnsuitableError(
                "no chance node has exactly two outcomes, to show p and 1 − p. "
                "Give one two outcomes, or make a leaf vary."
            )
        if name := context.settings["node"]:
            if game.paths.get(name) not in places:
                allowed = ", ".join(game.names[place] for place in places)
                raise UnsuitableError(
                    f"{name} is not a chance node with two outcomes. Choose from: {allowed}."
                )
            return [game.paths[name]]
        deepest = max(map(len, places))
        return [place for place in places if context.is_own_instance or len(place) == deepest]

    def _found(self, game: Game, params: Params) -> Threshold:
        if found := threshold(game.tree, tuple(params["place"])):
            return found
        raise UnsuitableError("the best move never changes. Change a leaf.")

    def solve(self, game: Game, params: Params) -> Answer:
        return simplest(self._found(game, params).at)

    def check(self, game: Game, params: Params) -> Answer:
        found = threshold_by_bisection(game.tree, tuple(params["place"]))
        return "no threshold" if found is None else found

    def mistakes(self, game: Game, params: Params) -> Mapping[str, Answer]:
        return {
            name: simplest(found.at)
            for name, misreading in _MISREADINGS.items()
            if (found := threshold(_misread(game.tree, misreading), tuple(params["place"])))
        }

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        at = self._found(game, params).at
        if not params["node"]:
            return [simplest(at + step) for step in (-6, -4, -2, -1, 1, 2, 4, 6)]
        # Every probability of the answer's own grain, so that it looks no different from the rest.
        if (20 * at).denominator == 1:
            steps = 20
        elif at.denominator > 5:
            steps = at.denominator
        else:
            steps = 4 * at.denominator
        near = [at + Fraction(step, steps) for step in range(-20, 21)]
        return [chance for chance in near if 0 < chance < 1]

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        place, found = tuple(params["place"]), self._found(game, params)
        level = settled(game.tree, place, found.at)
        moves = [found.rival, place[0] + 1]
        below, above = moves if found.rises == (level.role is MAX) else moves[::-1]
        steps = [
            SimpleNamespace(
                name=game.names[path],
                role=node.role.value,
                worth=worth,
                chances=node.chances,
                values=[exact_value(child) for child in node.children],
                varying=place[len(path)] if path != place else None,
                child=game.names.get(place[: len(path) + 1], "") if path != place else "",
            )
            for path, worth in found.demands
            if (node := level.at(path)).children
        ]
        return {
            "level": TreeView(Game(level, game.rules), [self]),
            "move": place[0] + 1,
            "rival": found.rival,
            "worth_at": partial(_move_worth, game, place),
            "rival_worth": found.demands[0].worth,
            "steps": steps,
            "below": below,
            "above": above,
        }
