"""A second opinion on thresholds and changes of scale. Like the checker, it uses no solver."""

from collections.abc import Callable
from fractions import Fraction

from qgen.exact import Value
from qgen.search.checker import value_of
from qgen.trees import MAX, Node, Path

_HALVINGS = 200
_NUDGE = Fraction(1, 10**12)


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
    for _ in range(0 if tree.at(place).children else _HALVINGS):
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
