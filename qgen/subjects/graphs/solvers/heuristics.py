"""True costs, and whether a heuristic is admissible and consistent."""

from collections.abc import Iterable, Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from qgen.exact import Value
from qgen.subjects.graphs.model import Arc, Graph


class Route(NamedTuple):
    """A cheapest path from a state to a goal. Its cost is the state's h*."""

    cost: Value
    path: tuple[str, ...]


def cheapest_routes(graph: Graph) -> dict[str, Route]:
    """Dijkstra's algorithm, backwards from the goals. A state that reaches none is left out."""
    arcs_into: dict[str, list[Arc]] = {state: [] for state in graph.arcs_from}
    for arc in graph.arcs:
        arcs_into[arc.head].append(arc)
    routes: dict[str, Route] = {}
    waiting: list[tuple[Value, tuple[str, ...]]] = sorted((0, (goal,)) for goal in graph.goals)
    while waiting:
        cost, path = heappop(waiting)
        if path[0] not in routes:
            routes[path[0]] = Route(cost, path)
            for tail, _, arc_cost in arcs_into[path[0]]:
                if tail not in routes:
                    heappush(waiting, (cost + arc_cost, (tail, *path)))
    return routes


def overestimated_states(graph: Graph) -> list[str]:
    """The states whose h is above their true cost."""
    routes = cheapest_routes(graph)
    judged = [state for state in graph.states if state in routes and state in graph.h]
    return [state for state in judged if graph.h[state] > routes[state].cost]


def inconsistent_arcs(arcs: Iterable[Arc], h: Mapping[str, Value]) -> list[Arc]:
    """The arcs along which h falls by more than their cost. One with no h at an end is passed."""
    judged = [arc for arc in arcs if arc.tail in h and arc.head in h]
    return [arc for arc in judged if h[arc.tail] > arc.cost + h[arc.head]]


def is_admissible(graph: Graph) -> bool:
    return not overestimated_states(graph)


def is_consistent(graph: Graph) -> bool:
    """Whether h is 0 at the goals and no arc is inconsistent.

    A start with no h is given the greatest that its own arcs allow, which suits the arcs into it.
    """
    h = dict(graph.h)
    onward = [arc for arc in graph.arcs_from[graph.start] if arc.head in h]
    if onward and graph.start not in h:
        h[graph.start] = min(arc.cost + h[arc.head] for arc in onward)
    return not any(h[goal] for goal in graph.goals) and not inconsistent_arcs(graph.arcs, h)


class Bound(NamedTuple):
    """What one arc asks of the h at one of its ends, if the heuristic is to be consistent."""

    arc: Arc
    is_upper: bool
    value: Value


def consistency_bounds(graph: Graph, state: str) -> list[Bound]:
    """The bounds on the state's h: an upper from each arc out, and a lower from each arc in."""
    uppers, lowers = [], []
    for arc in graph.arcs:
        if arc.tail == state != arc.head:
            uppers.append(Bound(arc, True, arc.cost + graph.h[arc.head]))
        elif arc.head == state != arc.tail:
            lowers.append(Bound(arc, False, graph.h[arc.tail] - arc.cost))
    return uppers + lowers
