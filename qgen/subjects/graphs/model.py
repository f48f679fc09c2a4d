"""A state space: states, edges with costs, a start, goals and a heuristic."""

import unicodedata
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property, lru_cache
from typing import NamedTuple

from qgen.exact import Value

Position = tuple[Value, Value]  # across and up, in any unit


class Edge(NamedTuple):
    """An edge as it is written and drawn."""

    tail: str
    head: str
    cost: Value = 1
    is_directed: bool = True


class Arc(NamedTuple):
    """One way along an edge. An undirected edge has two."""

    tail: str
    head: str
    cost: Value


@lru_cache(maxsize=4096)
def name_order(name: str) -> tuple[bool, int, str, str]:
    """The sort key of "alphabetical": numbers by size, then words as a dictionary has them."""
    if name.isdecimal():
        return False, int(name), "", name
    letters = unicodedata.normalize("NFKD", name.casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return True, 0, unaccented, name


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=name_order)


class Graph:
    """States, edges, a start, goals and a heuristic. It is never changed once it is made."""

    def __init__(
        self,
        edges: Iterable[Edge],
        start: str,
        goals: Iterable[str] = (),
        given_h: Mapping[str, Value] | None = None,
        positions: Mapping[str, Position] | None = None,
    ) -> None:
        self.edges, self.start, self.goals = tuple(edges), start, tuple(goals)
        self.positions = positions or {}
        self._set_h(given_h or {})
        # States and their arcs are in the order in which they were written.
        self.arcs_from: dict[str, list[Arc]] = {}
        for tail, head, cost, is_directed in self.edges:
            self.arcs_from.setdefault(tail, []).append(Arc(tail, head, cost))
            returning = self.arcs_from.setdefault(head, [])
            if not is_directed and head != tail:
                returning.append(Arc(head, tail, cost))

    def with_h(self, given_h: Mapping[str, Value]) -> "Graph":
        """The same graph with another heuristic. The two share their arcs."""
        graph = copy(self)
        graph._set_h(given_h)
        return graph

    def _set_h(self, given_h: Mapping[str, Value]) -> None:
        self.given_h = given_h
        self.h: dict[str, Value] = {**dict.fromkeys(self.goals, 0), **given_h}

    @cached_property
    def states(self) -> list[str]:
        """In alphabetical order."""
        return in_order(self.arcs_from)

    @property
    def inner_states(self) -> list[str]:
        """Those that are neither the start nor a goal."""
        return [state for state in self.states if state != self.start and state not in self.goals]

    @cached_property
    def rank(self) -> dict[str, int]:
        """Each state's place in alphabetical order."""
        return {state: place for place, state in enumerate(self.states)}

    @cached_property
    def arcs(self) -> list[Arc]:
        return [arc for arcs in self.arcs_from.values() for arc in arcs]

    @property
    def is_weighted(self) -> bool:
        return any(edge.cost != 1 for edge in self.edges)

    @property
    def states_without_h(self) -> list[str]:
        """The gaps in the heuristic. The start is expanded first whatever its h, so it is none."""
        return [state for state in self.states if state not in self.h and state != self.start]

    @property
    def has_heuristic(self) -> bool:
        return bool(self.given_h) and not self.states_without_h
