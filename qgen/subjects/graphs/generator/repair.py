"""Makes a graph that meets some conditions, by changing one choice at a time.

Few random graphs meet several conditions at once. So a condition says *how far* a graph is from
meeting it, and a change is kept unless it takes the graph further away.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from math import inf
from random import Random
from typing import NamedTuple

from qgen.subjects.graphs.generator.request import (
    ADMISSIBLE,
    ANY_HEURISTIC,
    HEURISTICS,
    INADMISSIBLE,
    GraphRequest,
)
from qgen.subjects.graphs.generator.shapes import Shape
from qgen.subjects.graphs.generator.sketch import Sketch
from qgen.subjects.graphs.model import Graph
from qgen.subjects.graphs.rules import method_for
from qgen.subjects.graphs.solvers import heuristics
from qgen.subjects.graphs.solvers.search import Searches, TooLongError

MUST = 100  # the weight of a fault that makes a graph unusable; lesser ones are only unwelcome
CLOSED_SET_ASTAR = method_for("astar")
_AIMED_SHARE = 0.8  # of the changes that are made at a tie, while there is one
_ANY_WEIGHTS = (2, 3, 3)  # of four verdicts that are offered, one says that it is consistent
_MOST_NODES = 600  # in one search: no student would be asked to follow more

Faults = Callable[[Searches], Iterator[int]]  # a number for each condition; 0 if it is met


class Repaired(NamedTuple):
    searches: Searches
    faults: float  # those that remain


def repaired_graph(
    request: GraphRequest, shape: Shape, faults: Faults, rng: Random, *, steps: int, renames: bool
) -> Repaired:
    """The first graph with no fault, or else the best after so many changes."""
    if request.heuristic == ANY_HEURISTIC:
        request = request._replace(heuristic=rng.choices(HEURISTICS, _ANY_WEIGHTS)[0])
    sketch = Sketch.random(request, shape, rng)
    best = _judged(request, sketch.graph(), faults, inf)
    for _ in range(steps):
        if best.faults == 0:
            break
        tied = best.searches.tied_states()
        if tied and rng.random() < _AIMED_SHARE:
            changed = sketch.changed_at(rng.choice(tied), rng)
        else:
            changed = sketch.changed(rng, renames=renames)
        graph, before = changed.graph(), best.searches.graph
        # A small change often gives the same graph, which need not be searched again.
        is_same = (graph.edges, graph.h) == (before.edges, before.h)
        judged = best if is_same else _judged(request, graph, faults, best.faults)
        if judged.faults <= best.faults:
            sketch, best = changed, judged
    return best


def _judged(request: GraphRequest, graph: Graph, faults: Faults, too_many: float) -> Repaired:
    """The graph and its faults, which are counted only until there are too many."""
    searches = Searches(graph, _MOST_NODES)
    total = 0
    try:
        for fault in chain(_heuristic_faults(request, searches), faults(searches)):
            total += fault
            if total > too_many:
                break
    except TooLongError:
        return Repaired(searches, inf)
    return Repaired(searches, total)


def _heuristic_faults(request: GraphRequest, searches: Searches) -> Iterator[int]:
    """A fault for each way in which the heuristic is not of the sort that was asked for."""
    graph = searches.graph
    if request.heuristic == ADMISSIBLE and heuristics.is_consistent(graph):
        yield MUST
    if request.heuristic == INADMISSIBLE and heuristics.is_admissible(graph):
        yield MUST
    if request.is_misleading:
        cheapest = heuristics.cheapest_routes(graph)[graph.start].cost
        if searches.trace(CLOSED_SET_ASTAR).cost == cheapest:
            yield 3 * MUST  # the rarest, so that it is not given up to mend a tie
