"""Chooses where a graph's states stand: where the teacher says, in columns, or freely."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import dist

from qgen import limits
from qgen.errors import InputError
from qgen.figures.shapes import Point, TooWideError
from qgen.subjects.graphs.figures.columns import in_columns
from qgen.subjects.graphs.figures.free_layout import eased_layouts, free_layouts
from qgen.subjects.graphs.figures.plan import SIDE_BORDER, TOP_BORDER, Plan, UnclearError
from qgen.subjects.graphs.figures.skeleton import Skeleton, h_texts, skeleton_of
from qgen.subjects.graphs.model import Graph

# The largest figure that leaves room on a page for its question.
PAGE_WIDTH, PAGE_HEIGHT = 490, 420
_COMFORTABLE_EDGE = 70  # points, for the shortest edge between the teacher's positions
_SHRINKAGES = ((0.78, 0.84), (0.86, 0.88), (0.86, 1), (0.93, 1))  # across and down, when tight
_GROWTHS = (1, 1.2, 1.5, 2)  # a crowded layout is tried larger, as far as the page allows


class UndrawableError(InputError):
    """The graph cannot be drawn clearly. The message says what to change."""


def plan_for(
    graph: Graph, width: float = PAGE_WIDTH, unknown: str = "", *, tight: bool = False
) -> Plan:
    """A clear figure at most `width` wide. Raises UndrawableError, or TooWideError."""
    if len(graph.arcs_from) > limits.FIGURE_STATES:
        raise UndrawableError(f"a figure may have at most {limits.FIGURE_STATES} states.")
    for edge in graph.edges:
        if edge.tail == edge.head:
            raise UndrawableError(f"the edge from {edge.tail} to itself cannot be drawn.")
    skeleton = skeleton_of(graph, h_texts(graph, unknown))
    plan = _plan(skeleton)
    if isinstance(plan, Plan):
        plan = _tightened(skeleton, plan) if tight else plan
        return plan if plan.width <= width else _narrowed(skeleton, plan, width)
    if graph.positions:
        names = list(graph.arcs_from)
        problem = plan.problem.format(*(names[state] for state in plan.states))
        raise UndrawableError(
            f'with the positions that "at" gives, {problem}. Move a state, or leave "at" out.'
        )
    raise UndrawableError(
        "no way was found to draw the graph without crossings or crowding. Remove an edge, "
        'shorten the names, or give positions, like "; at S=(0,0), A=(1,1)".'
    )


@lru_cache(maxsize=256)
def _plan(skeleton: Skeleton) -> Plan | UnclearError:
    """The first clear plan, or else the last one's fault.

    The fault is returned and not raised, so that the cache keeps it too: failing is slow.
    """
    fault = UnclearError("it has too many edges")
    for centres in _layouts(skeleton):
        for growth in _GROWTHS:
            grown = [(x * growth, y * growth) for x, y in centres]
            try:
                return Plan(skeleton, _squeezed(skeleton, grown, PAGE_WIDTH))
            except UnclearError as error:
                fault = error
    return fault


@lru_cache(maxsize=256)
def _narrowed(skeleton: Skeleton, plan: Plan, width: float) -> Plan:
    """The same figure with its states drawn together. Its type stays as large."""
    with suppress(UnclearError):
        narrower = Plan(skeleton, _squeezed(skeleton, [one.centre for one in plan.states], width))
        if narrower.width <= width + 0.01:
            return narrower
    raise TooWideError


@lru_cache(maxsize=256)
def _tightened(skeleton: Skeleton, plan: Plan) -> Plan:
    """The same figure with shorter edges, for the compact layout, as far as it stays clear."""
    for across, down in _SHRINKAGES:
        centres = [(one.centre[0] * across, one.centre[1] * down) for one in plan.states]
        with suppress(UnclearError):
            return Plan(skeleton, centres)
    return plan


def _layouts(skeleton: Skeleton) -> Iterator[list[Point]]:
    if skeleton.positions:
        given = _at_comfortable_scale(skeleton)
        yield given
        yield from eased_layouts(skeleton, given, *_room(skeleton, PAGE_WIDTH))
        return
    if centres := in_columns(skeleton):
        yield centres
    # Euler's formula: with more edges than this, some must cross.
    edge_count = sum(map(len, skeleton.neighbours())) // 2
    if edge_count <= max(1, 3 * len(skeleton.sizes) - 6):
        yield from free_layouts(skeleton, *_room(skeleton, PAGE_WIDTH))


def _at_comfortable_scale(skeleton: Skeleton) -> list[Point]:
    """The teacher's positions, in points."""
    positions = skeleton.positions
    lengths = [dist(positions[link.tail], positions[link.head]) for link in skeleton.links]
    shortest = min([length for length in lengths if length > 0], default=1)
    scale = _COMFORTABLE_EDGE / shortest
    return [(x * scale, y * scale) for x, y in positions]


def _room(skeleton: Skeleton, width: float) -> Point:
    """How far apart the centres may lie, across and down."""
    widest = max(size.half_width for size in skeleton.sizes)
    tallest = max(size.half_height for size in skeleton.sizes)
    return max(1, width - 2 * (widest + SIDE_BORDER)), PAGE_HEIGHT - 2 * (tallest + TOP_BORDER)


def _squeezed(skeleton: Skeleton, centres: Sequence[Point], width: float) -> list[Point]:
    """The centres, drawn together in each direction in which they would not fit."""
    most_across, most_down = _room(skeleton, width)
    xs, ys = zip(*centres, strict=True)
    across = most_across / max(most_across, max(xs) - min(xs))
    down = most_down / max(most_down, max(ys) - min(ys))
    return [(x * across, y * down) for x, y in centres]
