"""The nodes of a game tree. A tree is simply its root node."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from qgen.exact import Value

Path = tuple[int, ...]
Vector = tuple[Value, ...]


class Role(StrEnum):
    """Who moves at a node."""

    MAX = "max"
    MIN = "min"
    CHANCE = "chance"
    TURN = "turn"  # in a tree of utility vectors, whichever player's turn it is
    LEAF = "leaf"

    @property
    def opponent(self) -> "Role":
        """MIN for MAX, and MAX for MIN. Any other role is its own opponent."""
        if self is MAX:
            return MIN
        if self is MIN:
            return MAX
        return self


MAX, MIN, CHANCE, TURN, LEAF = Role.MAX, Role.MIN, Role.CHANCE, Role.TURN, Role.LEAF


class Node(NamedTuple):
    """A node with all below it. Make one with `leaf` or `branch`, which keep `leaf_count` true."""

    role: Role
    children: tuple["Node", ...] = ()
    leaf_count: int = 1
    value: Value = 0
    chances: tuple[Fraction, ...] = ()  # at a chance node, each child's probability
    vector: Vector = ()  # at a leaf, each player's utility, in place of `value`
    unknown: str = ""  # at a leaf, the letter that stands in place of `value`
    estimate: Value | None = None  # what the evaluation function says of an inner node
    noisy: bool = False  # whether a quiescence search goes on past this node
    name: str = ""

    def at(self, path: Path) -> "Node":
        """The node that the path leads to from this one."""
        node = self
        for position in path:
            node = node.children[position]
        return node

    def nodes(self) -> Iterator["Node"]:
        """This node and all below it: parents first, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += reversed(node.children)

    def walk(self, start: Path = ()) -> Iterator[tuple[Path, "Node"]]:
        """As `nodes`, with the path to each."""
        pending = [(start, self)]
        while pending:
            path, node = pending.pop()
            yield path, node
            if node.children:
                for position in reversed(range(len(node.children))):
                    pending.append(((*path, position), node.children[position]))

    def leaves(self) -> list["Node"]:
        """The leaves from the left."""
        found = []
        for child in self.children:
            if child.children:
                found += child.leaves()
            else:
                found.append(child)
        return found or [self]

    def plies(self) -> int:
        """The number of edges on the longest path down to a leaf."""
        return 1 + max(child.plies() for child in self.children) if self.children else 0

    def has(self, role: Role) -> bool:
        """Whether this node or any below it has the role."""
        pending = [self]
        while pending:
            node = pending.pop()
            if node.role is role:
                return True
            pending += node.children
        return False

    def with_children(self, children: Iterable["Node"]) -> "Node":
        below = tuple(children)
        return self._replace(children=below, leaf_count=sum(child.leaf_count for child in below))


def paths_above(path: Path) -> list[Path]:
    """The nodes above this one, from the root down."""
    return [path[:depth] for depth in range(len(path))]


@lru_cache(maxsize=4096, typed=True)
def leaf(value: Value) -> Node:
    return Node(LEAF, value=value)


def branch(role: Role, children: Iterable[Node], chances: Iterable[Fraction] = ()) -> Node:
    """An inner node. A chance node without probabilities is uniform."""
    below, weights = tuple(children), tuple(chances)
    if role is CHANCE and not weights:
        weights = (Fraction(1, len(below)),) * len(below)
    return Node(role, below, sum([child.leaf_count for child in below]), chances=weights)


def with_leaves(tree: Node, values: Iterable[Value | Node]) -> Node:
    """The same shape and names, with new leaves from left to right."""
    return _refilled(tree, iter(values))


def _refilled(node: Node, supply: Iterator[Value | Node]) -> Node:
    if node.children:
        children = tuple([_refilled(child, supply) for child in node.children])
        # This is quicker than `_replace`, and every tree drawn comes here.
        return Node(node.role, children, *node[2:])
    value = next(supply)
    fresh = value if isinstance(value, Node) else leaf(value)
    return fresh._replace(name=node.name) if node.name else fresh


@lru_cache(maxsize=1024)
def shape_of(tree: Node) -> Node:
    """The tree with every leaf worth 0. The versions of a question mostly share one."""
    return with_leaves(tree, repeat(0))
