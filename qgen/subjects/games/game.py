"""What a question on games is asked about: a tree with its search rules, or the rules alone."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from types import SimpleNamespace
from typing import ClassVar, NamedTuple

from markupsafe import escape

from qgen.answers import Labels
from qgen.exact import Value
from qgen.questions.instance import Instance, StoredInstance
from qgen.questions.kind import AnyKind
from qgen.subjects.games import narration, story
from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.alphabeta import (
    alpha_beta,
    exact_values,
    may_cut_deep,
    rests_on_a_tie,
    search_with_steps,
)
from qgen.subjects.games.solvers.findings import bound_setters
from qgen.subjects.games.solvers.mistakes import PRUNING_MISTAKES, VALUE_MISTAKES, mistaken_traces
from qgen.subjects.games.solvers.trace import Trace
from qgen.subjects.games.trees import (
    CHANCE,
    Node,
    Role,
    leaf_names,
    leaf_numbers,
    node_names,
    shape_of,
    write_tree,
)
from qgen.subjects.games.trees import Path as NodePath
from qgen.wording.templates import Wording

FIGURE_KEY = "tree"
# All that the shipped `trees.stem` reads of a tree, except its notation.
_LEGEND_FACTS = (
    *("root", "players", "has_chance", "is_win_draw_loss"),
    *("order", "cutoff", "states_search", "numbers_moves"),
)
_ANY_TREE = "{notation}"


class Conventions(Instance):
    """The search rules, for a question that shows no tree."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @property
    def stored(self) -> StoredInstance:
        return StoredInstance(FIGURE_KEY, "", self.rules._asdict())

    def template_facts(self, kinds: Sequence[AnyKind]) -> dict[str, object]:
        return {"tree": SimpleNamespace(notation="", has_chance=False, **self.rules._asdict())}


class _Naming(NamedTuple):
    nodes: Mapping[NodePath, str]
    leaves: Mapping[NodePath, str]
    numbers: Mapping[NodePath, int]


@lru_cache(maxsize=64)
def _naming(shape: Node) -> _Naming:
    """What is what in a tree, worked out once for all the versions that share its shape."""
    return _Naming(node_names(shape), leaf_names(shape), leaf_numbers(shape))


@lru_cache(maxsize=64)
def _shipped_stem(legend: tuple[object, ...], wording: Wording) -> str:
    """The stem of every tree with these `_LEGEND_FACTS`, with a gap for its notation."""
    facts = dict(zip(_LEGEND_FACTS, legend, strict=True))
    return wording.marked("trees", "stem", SimpleNamespace(notation=_ANY_TREE, **facts))


class Game(Instance):
    """A tree and its search rules, with results that the kinds under one figure share."""

    def __init__(self, tree: Node, rules: Rules, trace: Trace | None = None) -> None:
        """`trace` is its alpha-beta search, if the caller has run that already."""
        self.tree, self.rules = tree, rules
        self.facts_by_node: dict[NodePath, SimpleNamespace] = {}  # kept for `node_facts`
        if trace:
            self.trace = trace

    @property
    def stored(self) -> StoredInstance:
        return StoredInstance(FIGURE_KEY, self.notation, self.rules._asdict())

    def template_facts(self, kinds: Sequence[AnyKind]) -> dict[str, object]:
        return {"tree": TreeView(self, kinds)}

    def stem(self, facts: Mapping[str, object], wording: Wording) -> str:
        view = facts["tree"]
        if "trees" in wording.own:  # a teacher's template may read anything of the tree
            return wording.marked("trees", "stem", view)
        legend = tuple([getattr(view, name) for name in _LEGEND_FACTS])
        return _shipped_stem(legend, wording).replace(_ANY_TREE, escape(self.notation))

    def under_other_conventions(self, kind: AnyKind) -> Mapping[str, Instance]:
        if not (isinstance(kind, LegendNeeds) and kind.depends_on_rules):
            return {}
        return {
            "search direction": self.in_reverse,
            "cutoff rule": Game(self.tree, self.rules.other_cutoff()),
        }

    @cached_property
    def notation(self) -> str:
        return write_tree(self.tree)

    @cached_property
    def in_reverse(self) -> "Game":
        """The same tree, searched in the other direction."""
        return Game(self.tree, self.rules.other_order())

    @cached_property
    def trace(self) -> Trace:
        return alpha_beta(self.tree, self.rules)

    @cached_property
    def steps(self) -> Trace:
        """The same search, with every step recorded."""
        return search_with_steps(self.tree, self.rules, pruning=True)

    @cached_property
    def setters(self) -> dict[NodePath, dict[Role, NodePath]]:
        return bound_setters(self.steps)

    @cached_property
    def reach(self) -> tree_checker.Reach:
        """The checker's view. Only `Kind.check` may use it."""
        return tree_checker.reach(self.tree, self.rules)

    @cached_property
    def values(self) -> dict[NodePath, Value]:
        """The exact value of every node, leaves included."""
        return exact_values(self.tree)

    @cached_property
    def shape(self) -> Node:
        return shape_of(self.tree)

    @cached_property
    def _named(self) -> _Naming:
        return _naming(self.shape)

    @cached_property
    def names(self) -> dict[NodePath, str]:
        return dict(self._named.nodes)

    @cached_property
    def paths(self) -> dict[str, NodePath]:
        return {name: path for path, name in self.names.items()}

    @cached_property
    def numbers(self) -> dict[NodePath, int]:
        return dict(self._named.numbers)

    @cached_property
    def leaf_names(self) -> dict[NodePath, str]:
        return dict(self._named.leaves)

    @cached_property
    def all_names(self) -> dict[NodePath, str]:
        """The name of every node, leaves included."""
        return self.names | self.leaf_names

    def children(self, path: NodePath) -> list[NodePath]:
        """The paths of a node's children, from the left."""
        return [(*path, at) for at in range(len(self.tree.at(path).children))]

    def children_as_searched(self, path: NodePath) -> list[NodePath]:
        children = self.children(path)
        return children if self.rules.order == "ltr" else children[::-1]

    @cached_property
    def leaf_labels(self) -> Labels:
        """The leaves from the left. Leaf 5 may also be written 5, or L5 if it has a name."""
        names = tuple(self.leaf_names.values())
        taken = {name.casefold() for name in (*names, *self.names.values())}
        aliases = []
        for number, name in enumerate(names, start=1):
            for alias in (str(number), f"L{number}"):
                if alias.casefold() not in taken:
                    aliases.append((alias, name))
        return Labels(names, tuple(aliases))

    @cached_property
    def node_labels(self) -> Labels:
        """The inner nodes, level by level from the root, and each level from the left."""
        inner = [path for path, node in self.tree.walk() if node.children]
        return Labels(tuple(self.names[path] for path in sorted(inner, key=len)))

    def labels(self) -> Sequence[Labels]:
        return self.leaf_labels, self.node_labels

    @cached_property
    def has_chance(self) -> bool:
        return self.tree.has(CHANCE)

    @cached_property
    def wrong_values(self) -> dict[str, Trace]:
        """What the mistakes that change a value find."""
        names = VALUE_MISTAKES if self.has_chance else VALUE_MISTAKES[:-1]
        return mistaken_traces(self.tree, self.rules, names)

    @cached_property
    def wrong_searches(self) -> dict[str, Trace]:
        """What the mistakes that change the pruning find."""
        known = dict(self.wrong_values)
        if not rests_on_a_tie(self.trace, self.rules):
            known["other-tie-rule"] = self.trace
        if not may_cut_deep(self.trace):
            known["no-deep-cutoffs"] = self.trace
        rest = [name for name in PRUNING_MISTAKES if name not in known]
        return known | mistaken_traces(self.tree, self.rules, rest)


class LegendNeeds:
    """What the figure and its legend must say for a kind."""

    depends_on_rules: ClassVar[bool] = False  # on the search direction and the cutoff rule
    states_own_rules: ClassVar[bool] = False  # so the legend need not describe alpha-beta
    numbers_moves: ClassVar[bool] = False


class TreeView:
    """What a template is told about a tree."""

    def __init__(self, game: Game, kinds: Sequence[AnyKind] = ()) -> None:
        self._game = game
        self.notation = game.notation
        self.order, self.cutoff = game.rules
        self.root, self.root_name = game.tree.role.value, game.tree.name or "R"
        self.leaf_count = game.tree.leaf_count
        self.has_chance = game.has_chance
        needs = [kind for kind in kinds if isinstance(kind, LegendNeeds)]
        self.states_search = any(
            kind.depends_on_rules and not kind.states_own_rules for kind in needs
        )
        self.numbers_moves = any(kind.numbers_moves for kind in needs)

    @cached_property
    def _leaves(self) -> list[Node]:
        return self._game.tree.leaves()

    @cached_property
    def _leaf_names(self) -> list[str]:
        return list(self._game.leaf_names.values())

    @property
    def players(self) -> int:
        return len(self._leaves[0].vector)

    @cached_property
    def is_win_draw_loss(self) -> bool:
        return not self.players and {end.unknown or end.value for end in self._leaves} == {-1, 0, 1}

    def visits(self, pruning: bool) -> list[SimpleNamespace]:
        return narration.visits(self._game, pruning=pruning)

    def story(self, until: str = "") -> list[SimpleNamespace]:
        """The alpha-beta search in the order of events, up to entering the node named `until`."""
        return story.story(self._game, self._game.paths.get(until))

    def sums(self, top: str = "") -> list[SimpleNamespace]:
        return narration.sums(self._game, self._game.paths.get(top, ()))

    def fates(self, top: str = "") -> dict[Value, SimpleNamespace]:
        return narration.fates(self._game, self._game.paths.get(top, ()))

    def leaf(self, number: int) -> str:
        """What the leaf with this number is called."""
        return self._leaf_names[number - 1]

    def leaves(self, numbers: Iterable[int]) -> list[str]:
        return [self.leaf(number) for number in sorted(numbers)]

    @property
    def names_leaves(self) -> bool:
        """Whether the teacher named any leaf."""
        return any(end.name for end in self._leaves)
