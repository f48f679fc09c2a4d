"""Probabilities that can be worked by hand, and utility vectors without ties."""

from fractions import Fraction
from itertools import pairwise
from random import Random

from qgen.errors import InputError
from qgen.exact import Value, decimal_places
from qgen.generate.request import Span
from qgen.trees import LEAF, MAX, TURN, Node, Vector

_DENOMINATORS = (4, 5, 10)
_TRIES = 200


def with_chances(tree: Node, rng: Random) -> Node:
    """New probabilities, in quarters, fifths or tenths, that keep expected values short."""
    return _reweighted(tree, rng)[0]


def _reweighted(node: Node, rng: Random) -> tuple[Node, Value]:
    if not node.children:
        return node, node.value
    children, values = zip(*(_reweighted(child, rng) for child in node.children), strict=True)
    node = node._replace(children=children)
    if not node.chances:
        return node, max(values) if node.role is MAX else min(values)
    offers = []
    for _ in range(_TRIES):
        chances = _split_certainty(rng, len(values))
        expected = sum(chance * value for chance, value in zip(chances, values, strict=True))
        # Equal probabilities would let a plain average earn the mark.
        effort = max(decimal_places(expected) or 0, 2 * (len(set(chances)) == 1))
        offers.append((effort, chances, expected))
        if effort <= 1:
            break
    _, chances, expected = min(offers, key=lambda offer: offer[0])
    return node._replace(chances=chances), expected


def _split_certainty(rng: Random, outcomes: int) -> tuple[Fraction, ...]:
    parts = rng.choice([one for one in _DENOMINATORS if one > outcomes] or [5 * outcomes])
    cuts = [0, *sorted(rng.sample(range(1, parts), outcomes - 1)), parts]
    return tuple(Fraction(end - start, parts) for start, end in pairwise(cuts))


def with_vectors(shape: Node, rng: Random, players: int, values: Span) -> Node:
    """Vectors at the leaves, such that no player is ever indifferent between two moves."""

    def grow(node: Node, level: int) -> tuple[Node, Vector]:
        if not node.children:
            vector = tuple(rng.randint(*values) for _ in range(players))
            return Node(LEAF, vector=vector, name=node.name), vector
        player = level % players
        offers: dict[Value, tuple[Node, Vector]] = {}
        for child in node.children:
            tries = (grow(child, level + 1) for _ in range(_TRIES))
            offer = next((one for one in tries if one[1][player] not in offers), None)
            if offer is None:
                raise InputError(f"Values {values} are too few to avoid ties. Widen the range.")
            offers[offer[1][player]] = offer
        children = tuple(child for child, _ in offers.values())
        return node._replace(role=TURN, children=children), offers[max(offers)][1]

    return grow(shape, 0)[0]
