"""A second opinion on play against a weak MIN, from the definitions alone."""

from fractions import Fraction

from qgen.exact import Value
from qgen.search.checker import value_of
from qgen.trees import MAX, Node


def outcome(node: Node, opponent: str, *, adapts: bool) -> Value:
    if not node.children:
        return node.value
    ranked = sorted(node.children, key=value_of)
    if node.role is MAX:
        tried = ranked if adapts else ranked[-1:]
        return max(outcome(child, opponent, adapts=adapts) for child in tried)
    tried = ranked if opponent == "random" else ranked[1:2]
    return Fraction(sum(outcome(child, opponent, adapts=adapts) for child in tried), len(tried))
