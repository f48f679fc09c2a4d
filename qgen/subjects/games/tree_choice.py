"""Which trees a question's versions are drawn on: the teacher's own, or generated ones."""

from collections.abc import Iterable, Iterator, Mapping
from random import Random
from statistics import median_low
from typing import Any

from qgen import limits
from qgen.errors import InputError
from qgen.questions.kind import Context
from qgen.questions.subject import Ask, InstanceMaker, QuestionSpec
from qgen.subjects.games.game import Conventions, Game
from qgen.subjects.games.generator import counts
from qgen.subjects.games.generator.constraints import unmet_constraints
from qgen.subjects.games.generator.maker import Aim, TreeMaker
from qgen.subjects.games.generator.request import (
    CONSTRAINTS,
    Span,
    TreeRequest,
    parse_shape,
    parse_span,
    parse_values,
)
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.alphabeta import alpha_beta, rests_on_a_tie
from qgen.subjects.games.tree_kind import TreeKind
from qgen.subjects.games.trees import Node, Role, parse_question_tree

_SHAPES = 6  # ragged shapes that are tried for one whose answers vary
_BAND = 4  # different pruned counts among the versions of one question
_DEEP = 4  # plies, which a deep cutoff needs
_ENOUGH_VALUES = 8  # with fewer, ties cannot be kept out of the pruning
_COMFORTABLE_LEAVES = range(8, 28)
# With one of these, a teacher has the kind's branching and depth in mind, not its usual shape.
_KEYS_OF_SIZE = {"branching", "depth", "shape", "pruned", "ordering", "chance", "players"}
_FEATURES = {
    "chance": "chance nodes",
    "vectors": "utility vectors",
    "unknown": "an unknown leaf",
    "estimates": "evaluations at inner nodes",
}


class GeneratedTrees(InstanceMaker):
    is_generator = True

    def __init__(self, maker: TreeMaker, kind: TreeKind) -> None:
        self.maker, self.kind = maker, kind

    def make(self, context: Context, like: Game | None) -> Game:
        request, aim = self.maker.request, None
        # For most kinds, the same pruning, value and move mean the same answer.
        if like and self.maker.is_plain and request.controls_pruning:
            aim = Aim(like.trace.pruned_count, int(like.trace.value), like.trace.move)
        drawn = self.maker.draw(context.rng, aim)
        tree = self.kind.prepare_tree(drawn.tree, context)
        return Game(tree, request.rules, drawn.trace if tree is drawn.tree else None)


def tree_makers(spec: QuestionSpec, rng: Random) -> Iterator[InstanceMaker]:
    """One maker; or for a ragged tree several, each with a shape of its own."""
    if own_tree := _own_tree(spec):
        yield InstanceMaker(Game(own_tree, _rules(spec)))
    elif request := _request(spec):
        count = 1 if TreeMaker(request).is_fixed else _SHAPES
        makers: Iterable[TreeMaker] = (_even_maker(spec, request, rng) for _ in range(count))
        if spec.like and spec.like.notation:
            recorded = parse_question_tree(spec.like.notation)
            fitting = next((maker for maker in makers if _could_make(maker, recorded)), None)
            makers = [fitting or _maker_like(recorded, spec, request, rng)]
        for maker in makers:
            yield GeneratedTrees(maker, _tree_kinds(spec)[0])
    else:
        yield InstanceMaker(Conventions(_rules(spec)))


def check_tree(spec: QuestionSpec) -> None:
    """Refuse a tree that is too large to print, or that the kinds cannot use."""
    if len(set(map(_rules_of, spec.asks))) > 1:
        raise InputError('parts that share a tree need the same "order" and "cutoff".')
    if request := _request(spec):
        TreeMaker(request)
        if _fewest_leaves(request) > limits.FIGURE_LEAVES:
            raise InputError("the tree is too large to print. Lower the branching or the depth.")
        _check_features(spec, {"chance": request.has_chance, "vectors": bool(request.players)})
    elif tree := _own_tree(spec):
        if tree.leaf_count > limits.FIGURE_LEAVES:
            raise InputError("the tree is too large to print. Use one with fewer leaves.")
        nodes = list(tree.nodes())
        present = {
            "chance": any(node.chances for node in nodes),
            "vectors": any(node.vector for node in nodes),
            "unknown": any(node.unknown for node in nodes),
            "estimates": any(node.estimate is not None for node in nodes),
        }
        _check_features(spec, present)


def _check_features(spec: QuestionSpec, present: Mapping[str, bool]) -> None:
    for kind in spec.kinds:
        if isinstance(kind, TreeKind):
            for feature, is_there in present.items():
                if is_there and feature not in kind.accepts | kind.requires:
                    raise InputError(f"{kind.name} cannot use a tree with {_FEATURES[feature]}.")
                if not is_there and feature in kind.requires:
                    raise InputError(f"{kind.name} needs a tree with {_FEATURES[feature]}.")
        elif kind.topic in spec.subject.topics:
            raise InputError(f'{kind.name} shows no tree. Remove the key "tree".')


def _tree_kinds(spec: QuestionSpec) -> list[TreeKind]:
    return [kind for kind in spec.kinds if isinstance(kind, TreeKind)]


def _needs_many_shapes(spec: QuestionSpec) -> bool:
    return any(
        ask.kind.needs_many_shapes(ask.level, ask.type, ask.settings)
        for ask in spec.asks
        if isinstance(ask.kind, TreeKind)
    )


def _rules(spec: QuestionSpec) -> Rules:
    return _rules_of(spec.asks[0])


def _rules_of(ask: Ask) -> Rules:
    return Rules(ask.settings["order"], ask.settings["cutoff"])


def _own_tree(spec: QuestionSpec) -> Node | None:
    given = spec.figure
    return parse_question_tree(given) if isinstance(given, str) else None


def _request(spec: QuestionSpec) -> TreeRequest | None:
    """The kinds' usual tree, changed as the teacher's keys say; None if none is generated."""
    keys = spec.figure or {}
    if isinstance(keys, str):
        return None
    usual = [
        (ask.kind.usual_tree(ask.level, ask.type, ask.settings), ask.kind.depends_on_rules)
        for ask in spec.asks
        if isinstance(ask.kind, TreeKind)
    ]
    if not usual:
        if keys:
            raise InputError(f'{spec.kinds[0].name} generates no tree. Remove the key "tree".')
        return None
    base, _ = max(usual, key=lambda pair: _particularity(*pair))
    request = _with_keys(base, keys)._replace(rules=_rules(spec))
    is_reshaped = keys.keys() & {"branching", "depth", "shape", "values", "ordering", "pruned"}
    wanted = set() if is_reshaped else set(base.constraints)
    prunes = any(kind.depends_on_rules for kind in _tree_kinds(spec))
    if _should_rest_on_a_tie(spec, request):
        wanted.add("equality-cutoff")
    elif prunes and not keys.get("equality_cutoff") and request.values.size >= _ENOUGH_VALUES:
        wanted.add("same-pruning")
    for name in CONSTRAINTS:
        given = keys.get(name.replace("-", "_"))
        if given:
            wanted.add(name)
        elif given is not None:
            wanted.discard(name)
    return request._replace(constraints=frozenset(wanted))


def _should_rest_on_a_tie(spec: QuestionSpec, request: TreeRequest) -> bool:
    """Whether to make the rule on equality matter, since the spec departs from the usual one."""
    if request.rules.cutoff != "strict" or spec.figure or request.has_chance:
        return False
    if not any(kind.depends_on_rules and kind.is_plain_search for kind in _tree_kinds(spec)):
        return False
    if spec.like and spec.like.notation:
        recorded = parse_question_tree(spec.like.notation)
        return rests_on_a_tie(alpha_beta(recorded, request.rules), request.rules)
    return True


def _even_maker(spec: QuestionSpec, request: TreeRequest, rng: Random) -> TreeMaker:
    """A maker of one shape and a narrow band of work, so that no version is harder than another."""
    maker = TreeMaker(request)
    if _needs_many_shapes(spec):
        if request.controls_pruning or maker.distinct:
            return maker  # these steer the size themselves
        usual = median_low(maker.make(rng).leaf_count for _ in range(15))
        return TreeMaker(request._replace(size=_sizes_near(usual)))
    if not maker.is_fixed:
        drawn = [maker.make(rng) for _ in range(12)]
        fitting = (tree for tree in drawn if tree.leaf_count in _COMFORTABLE_LEAVES)
        shape = next(fitting, min(drawn, key=lambda tree: tree.leaf_count))
        request = request._replace(shape=shape, keeps_chances=False)
        maker = TreeMaker(request)
    if request.controls_pruning or not maker.is_plain:
        return maker
    return TreeMaker(request._replace(pruned=_usual_pruning(maker, rng)))


def _sizes_near(leaf_count: int) -> Span:
    slack = max(1, leaf_count // 12)
    return Span(leaf_count - slack, leaf_count + slack)


def _usual_pruning(maker: TreeMaker, rng: Random) -> Span:
    """A few neighbouring counts of pruned leaves, a little above what random values give."""
    rules = maker.request.rules
    typical = median_low(alpha_beta(maker.make(rng), rules).pruned_count for _ in range(7))
    # Random trees prune little, which leaves a question little to ask about.
    centre = typical + 0.9
    if maker.fullest.plies() >= _DEEP:
        # Missing deep cutoffs looks just like dropping α, unless a whole reply is often cut off.
        replies = [reply for move in maker.fullest.children for reply in move.children]
        centre = max(centre, min(reply.leaf_count for reply in replies) + 1.4)
    return _band_around(centre, maker) or Span(typical, typical)


def _band_around(centre: float, maker: TreeMaker) -> Span | None:
    """The counts nearest to `centre` that the maker's shape can prune."""
    allowed = counts.members(maker.allowed(maker.fullest))
    if len(allowed) >= _BAND:
        allowed.remove(0)
    band = [count for count in allowed if abs(count - centre) < _BAND]
    band = sorted(band, key=lambda count: abs(count - centre))[:_BAND]
    return Span(min(band), min(max(band), min(band) + _BAND)) if band else None


def _outline(tree: Node) -> list[tuple[str, int]]:
    """What two trees of one shape have in common."""
    return [(node.role, len(node.children)) for node in tree.nodes()]


def _pruned_in(recorded: Node, rules: Rules) -> int | None:
    """What a printed tree prunes; None if a kind has hidden some of its values."""
    leaves = recorded.leaves()
    if any(end.unknown or end.vector for end in leaves) or not any(end.value for end in leaves):
        return None
    return alpha_beta(recorded, rules).pruned_count


def _could_make(maker: TreeMaker, recorded: Node) -> bool:
    """Whether the recorded tree has the shape and the amount of pruning that the maker gives."""
    request = maker.request
    if not maker.is_fixed:
        return not request.size or request.size.low <= recorded.leaf_count <= request.size.high
    if _outline(maker.fullest) != _outline(recorded):
        return False
    pruned = _pruned_in(recorded, request.rules)
    return (
        pruned is None or not request.pruned or request.pruned.low <= pruned <= request.pruned.high
    )


def _maker_like(recorded: Node, spec: QuestionSpec, request: TreeRequest, rng: Random) -> TreeMaker:
    """A maker of trees like one in an exam's record, which other defaults may have shaped."""
    if _needs_many_shapes(spec) and not TreeMaker(request).is_fixed:
        return TreeMaker(request._replace(size=_sizes_near(recorded.leaf_count)))
    keeps_chances = bool(request.shape) and request.keeps_chances
    request = request._replace(shape=_bare(recorded), keeps_chances=keeps_chances)
    pruned = _pruned_in(recorded, request.rules)
    if pruned is not None:
        trace = alpha_beta(recorded, request.rules)
        unmet = unmet_constraints(request.constraints, trace, request.rules)
        request = request._replace(constraints=request.constraints.difference(unmet))
    maker = TreeMaker(request)
    if request.controls_pruning or not maker.is_plain:
        return maker
    band = _usual_pruning(maker, rng) if pruned is None else _band_around(pruned + 0.1, maker)
    return TreeMaker(request._replace(pruned=band))


def _bare(node: Node) -> Node:
    """The tree without what a kind adds to it, such as an unknown or evaluations."""
    if not node.children:
        return node._replace(unknown="")
    return node.with_children(map(_bare, node.children))._replace(estimate=None, noisy=False)


def _particularity(request: TreeRequest, prunes: bool) -> tuple[int, ...]:
    """How particular a kind's needs are. Under one figure, the most particular chooses the tree."""
    has_own_shape = request.usual_shape is not None
    return request.chance, request.branching.size > 1, prunes, request.depth.high, has_own_shape


def _fewest_leaves(request: TreeRequest) -> int:
    return request.shape.leaf_count if request.shape else request.branching.low**request.depth.low


def _sides_swapped(node: Node) -> Node:
    return node._replace(
        role=node.role.opponent, children=tuple(map(_sides_swapped, node.children))
    )


def _with_keys(request: TreeRequest, keys: Mapping[str, Any]) -> TreeRequest:
    if request.usual_shape and not keys.keys() & _KEYS_OF_SIZE:
        request = request._replace(shape=request.usual_shape, keeps_chances=False)
    changes = {name: keys[name] for name in ("ordering", "chance", "players") if name in keys}
    for name in ("branching", "depth", "pruned"):
        if name in keys:
            changes[name] = parse_span(keys[name])
    if "values" in keys:
        changes["values"] = parse_values(keys["values"])
    elif keys.get("distinct"):
        changes["values"] = Span(1, 99)
    if "root" in keys:
        changes["root"] = Role(keys["root"])
    if "shape" in keys:
        changes["shape"] = parse_shape(keys["shape"], changes.get("root", request.root))
    elif keys.keys() & {"branching", "depth"}:
        changes["shape"] = None
    elif request.shape and changes.get("root") is request.shape.role.opponent:
        changes["shape"] = _sides_swapped(request.shape)
    if keys.get("deep_cutoff") and not keys.keys() & {"branching", "depth", "shape"}:
        changes |= {"branching": Span(2, 2), "depth": Span(4, 4), "shape": None}
    return request._replace(**changes)
