"""A second opinion on every solver, from the definitions alone.

Nothing here searches, and nothing is imported from the solvers: a fault would have to be made
twice, in two different ways, to reach a key.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import inf
from typing import NamedTuple

from qgen.exact import Value
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.trees import CHANCE, MAX, MIN, Node, Path, Vector

Window = tuple[Value | float, Value | float]
_HALVINGS = 200
_NUDGE = Fraction(1, 10**12)


def value_of(node: Node) -> Value:
    return _combine(node, [value_of(child) for child in node.children])


def values_of(tree: Node) -> dict[Path, Value]:
    """The exact value of every node, leaves included."""
    values: dict[Path, Value] = {}
    _note_values(tree, (), values)
    return values


def _note_values(node: Node, path: Path, values: dict[Path, Value]) -> Value:
    """Put the values of this node and of all below it into `values`. Returns its own."""
    below = []
    for at, child in enumerate(node.children):
        below.append(_note_values(child, (*path, at), values))
    values[path] = value = _combine(node, below) if below else node.value
    return value


def _combine(node: Node, below: list[Value]) -> Value:
    if not below:
        return node.value
    if node.role is CHANCE:
        return sum(chance * value for chance, value in zip(node.chances, below, strict=True))
    return max(below) if node.role is MAX else min(below)


def optimal_moves(tree: Node) -> list[int]:
    below = [value_of(child) for child in tree.children]
    value = _combine(tree, below)
    return [at + 1 for at, worth in enumerate(below) if worth == value and not tree.chances]


class Reach(NamedTuple):
    """Which nodes alpha-beta reaches, with the α and β that hold on entering each."""

    windows: dict[Path, Window]
    pruned: list[int]
    skipped: list[Path]  # every node that is not reached

    @property
    def cut_branches(self) -> list[Path]:
        return [path for path in self.skipped if path[:-1] in self.windows]


def reach(tree: Node, rules: Rules) -> Reach:
    """Which nodes alpha-beta reaches, found without searching.

    Take the earlier-searched siblings along a node's path, back to the nearest chance node.
    A is their greatest exact value under MAX ancestors, and B their least under MIN ancestors.
    The node is reached exactly when its parent is, and A < B (weak) or A ≤ B (strict).
    """
    values = values_of(tree)
    result = Reach({}, [], [])
    leaves_seen = 0
    pending: list[tuple[Node, Path, Window | None]] = [(tree, (), (-inf, inf))]
    while pending:
        node, path, window = pending.pop()
        if window is None:
            result.skipped.append(path)
        else:
            result.windows[path] = window
        if not node.children:
            leaves_seen += 1
            if window is None:
                result.pruned.append(leaves_seen)
            continue
        paths = [(*path, at) for at in range(len(node.children))]
        siblings = [values[below] for below in paths]
        for at in reversed(range(len(paths))):  # so that the leftmost comes off the stack first
            earlier = siblings[:at] if rules.order == "ltr" else siblings[at + 1 :]
            narrowed = window and _narrowed(node, window, earlier, rules)
            pending.append((node.children[at], paths[at], narrowed))
    return result


def _narrowed(parent: Node, window: Window, earlier: list[Value], rules: Rules) -> Window | None:
    greatest, least = window
    if parent.role is CHANCE:
        return -inf, inf
    if earlier and parent.role is MAX:
        greatest = max(greatest, *earlier)
    elif earlier:
        least = min(least, *earlier)
    is_open = greatest < least or (greatest == least and rules.cutoff == "strict")
    return (greatest, least) if is_open else None


def fewest_leaves(tree: Node, rules: Rules) -> int:
    """The least that any order reads, by trying every order of every node's children."""

    @cache
    def cost(node: Node, window: Window | None) -> int:
        if window is None:
            return 0
        if not node.children:
            return 1
        valued = [(child, value_of(child)) for child in node.children]
        return min(
            sum(
                cost(child, _narrowed(node, window, [value for _, value in order[:at]], rules))
                for at, (child, _) in enumerate(order)
            )
            for order in permutations(valued)
        )

    return cost(tree, (-inf, inf))


def unprunable_leaves(tree: Node, rules: Rules) -> list[int]:
    """The leaves whose paths get no A, or no B, from earlier siblings, as in `reach`."""
    safe = []
    leaf_paths = (path for path, node in tree.walk() if not node.children)
    for number, path in enumerate(leaf_paths, start=1):
        bounded: set[str] = set()
        for depth, at in enumerate(path):
            parent = tree.at(path[:depth])
            if at != (0 if rules.order == "ltr" else len(parent.children) - 1):
                bounded.add(parent.role)
            if bounded >= {MAX, MIN}:
                break
            if parent.role is CHANCE:
                bounded.clear()
        else:
            safe.append(number)
    return safe


def limited_value(node: Node, plies: int, quiescence: bool) -> Value | None:
    """The value at a depth limit; None if an evaluation that it needs is missing."""
    if node.children and plies <= 0 and not (quiescence and node.noisy):
        return node.estimate
    below = [limited_value(child, plies - 1, quiescence) for child in node.children]
    known = [value for value in below if value is not None]
    return _combine(node, known) if len(known) == len(below) else None


def possible_vectors(node: Node, depth: int = 0) -> set[Vector]:
    """Every vector that max^n can back up, by trying every way to break every tie."""
    if not node.children:
        return {node.vector}
    below = [possible_vectors(child, depth + 1) for child in node.children]
    return {vector for offer in product(*below) for vector in _preferred(offer, depth)}


def _preferred(offer: tuple[Vector, ...], depth: int) -> Iterator[Vector]:
    player = depth % len(offer[0])
    return (one for one in offer if all(one[player] >= other[player] for other in offer))


def _value_given(node: Node, place: Path, guess: Value) -> Value:
    if not place:
        below = [value_of(child) for child in node.children]
        return guess * below[0] + (1 - guess) * below[1] if below else guess
    below = [
        _value_given(child, place[1:], guess) if at == place[0] else value_of(child)
        for at, child in enumerate(node.children)
    ]
    return value_of(node._replace(children=tuple(Node(node.role, value=one) for one in below)))


def threshold_by_bisection(tree: Node, place: Path) -> Value | None:
    """Close in on the x or p at which the varying move draws level with the best of the rest."""
    rest = [value_of(move) for at, move in enumerate(tree.children) if at != place[0]]
    rival = max(rest) if tree.role is MAX else min(rest)

    def lead(guess: Value) -> Value:
        return _value_given(tree.children[place[0]], place[1:], guess) - rival

    low, high = Fraction(0), Fraction(1)
    if not tree.at(place).children:  # a leaf's value, unlike a probability, may lie anywhere
        for _ in range(_HALVINGS):
            if lead(low) * lead(high) < 0:
                break
            low, high = 4 * low - 1, 4 * high
    for _ in range(_HALVINGS):
        at_low, at_high = lead(low), lead(high)
        if at_low * at_high >= 0:
            break
        # The lead is piecewise linear, so the chord is exact once both ends share a piece.
        middle = (low + high) / 2
        for guess in (low + (high - low) * at_low / (at_low - at_high), middle):
            if lead(guess) == 0:
                return guess if lead(guess - _NUDGE) * lead(guess + _NUDGE) < 0 else None
        low, high = (middle, high) if lead(middle) * at_low > 0 else (low, middle)
    return None


def on_scale(node: Node, scale: Callable[[Value], Value]) -> Node:
    if not node.children:
        return node._replace(value=scale(node.value))
    return node._replace(children=tuple(on_scale(child, scale) for child in node.children))


def outcome(node: Node, opponent: str, *, adapts: bool) -> Value:
    """What MAX gets against a MIN that errs. If MAX `adapts`, it makes the most of that."""
    if not node.children:
        return node.value
    ranked = sorted(node.children, key=value_of)
    if node.role is MAX:
        tried = ranked if adapts else ranked[-1:]
        return max(outcome(child, opponent, adapts=adapts) for child in tried)
    tried = ranked if opponent == "random" else ranked[1:2]
    return Fraction(sum(outcome(child, opponent, adapts=adapts) for child in tried), len(tried))
