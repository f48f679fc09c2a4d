"""All that the layout needs to know of a graph: what is joined, and how large its texts are.

States are numbered as they were first written. Versions of a question differ in names and numbers
but have one skeleton, so they are laid out once.
"""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from qgen.exact import exact_text
from qgen.figures.shapes import Point
from qgen.fonts import SANS, SANS_BOLD, text_width
from qgen.subjects.graphs.figures.geometry import Size
from qgen.subjects.graphs.model import Graph

NAME_TYPE, LONG_NAME_TYPE, H_TYPE, COST_TYPE = 10, 8, 7.5, 9  # sizes, in points
GOAL_RING = 2.4  # how far a goal's second outline stands outside the first
_RADIUS, _RADIUS_WITH_H = 11.5, 15.5
_WIDEST_NAME_IN_CIRCLE, _WIDEST_H_IN_CIRCLE = 16, 21


class Link(NamedTuple):
    """An edge between numbered states."""

    tail: int
    head: int
    is_directed: bool
    has_opposite: bool  # another edge runs back between the same states


class Skeleton(NamedTuple):
    sizes: tuple[Size, ...]  # of each state
    links: tuple[Link, ...]
    cost_size: Size | None  # of the widest cost; None if no costs are shown
    start: int
    positions: tuple[Point, ...]  # the teacher's, with y running down; or none

    def neighbours(self) -> list[list[int]]:
        """The states joined to each state, in either direction."""
        joined: list[dict[int, None]] = [{} for _ in self.sizes]
        for link in self.links:
            joined[link.tail][link.head] = joined[link.head][link.tail] = None
        return [list(states) for states in joined]


def h_texts(graph: Graph, unknown: str = "") -> dict[str, str]:
    """The second line of each state that has one. The `unknown` state's h is shown as x."""
    texts = {state: f"h={exact_text(h)}" for state, h in graph.h.items()} if graph.given_h else {}
    if unknown:
        texts[unknown] = "h=x"
    return texts


def skeleton_of(graph: Graph, texts: Mapping[str, str]) -> Skeleton:
    """`texts` are the graph's `h_texts`."""
    numbers = {state: number for number, state in enumerate(graph.arcs_from)}
    ways = {(edge.tail, edge.head) for edge in graph.edges}
    links = tuple(
        Link(numbers[tail], numbers[head], is_directed, (head, tail) in ways)
        for tail, head, _, is_directed in graph.edges
    )
    cost_size = None
    if graph.is_weighted:
        widest = max(text_width(exact_text(edge.cost), COST_TYPE) for edge in graph.edges)
        cost_size = Size(ceil(widest / 2) + 2, 6.3)
    positions = [graph.positions[state] for state in numbers] if graph.positions else []
    points = tuple((float(x), -float(y)) for x, y in positions)
    return Skeleton(_state_sizes(graph, texts), links, cost_size, numbers[graph.start], points)


def _state_sizes(graph: Graph, texts: Mapping[str, str]) -> tuple[Size, ...]:
    """Circles of one size if every text fits in one; otherwise boxes, each as wide as it needs."""
    h_widths = {state: text_width(text, H_TYPE, SANS) for state, text in texts.items()}
    widest_name = max(text_width(state, NAME_TYPE, SANS_BOLD) for state in graph.arcs_from)
    is_round = (
        widest_name <= _WIDEST_NAME_IN_CIRCLE
        and max(h_widths.values(), default=0) <= _WIDEST_H_IN_CIRCLE
    )
    sizes = []
    for state in graph.arcs_from:
        ring = GOAL_RING if state in graph.goals else 0
        if is_round:
            radius = (_RADIUS_WITH_H if texts else _RADIUS) + ring
            sizes.append(Size(radius, radius, is_round=True))
        else:
            width = max(text_width(state, LONG_NAME_TYPE, SANS_BOLD), h_widths.get(state, 0), 14)
            sizes.append(Size(ceil(width / 2) + 4 + ring, (11.5 if texts else 8) + ring))
    return tuple(sizes)
