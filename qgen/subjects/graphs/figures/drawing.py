"""A graph as shapes: each state with its h inside it, and each cost on its edge."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import cos, dist, pi, sin
from typing import NamedTuple

from qgen.exact import exact_text
from qgen.figures.labels import centred
from qgen.figures.shapes import (
    INK,
    PAPER,
    SHADE,
    SMALLEST_TYPE,
    Circle,
    Drawing,
    Outline,
    Pen,
    Shape,
)
from qgen.fonts import SANS, SANS_BOLD
from qgen.subjects.graphs.figures.geometry import Area
from qgen.subjects.graphs.figures.layout import PAGE_WIDTH, plan_for
from qgen.subjects.graphs.figures.plan import BADGE_RADIUS, Route
from qgen.subjects.graphs.figures.skeleton import (
    COST_TYPE,
    GOAL_RING,
    H_TYPE,
    LONG_NAME_TYPE,
    NAME_TYPE,
    h_texts,
)
from qgen.subjects.graphs.model import Graph

_EDGE, _THICK_EDGE, _STATE, _START = Pen(0.8), Pen(2.2), Pen(0.8), Pen(1.7)
_CORNER = 3.5  # the radius of a box's corners


class Marks(NamedTuple):
    """What a figure shows beside the graph itself."""

    thick: frozenset[tuple[str, str]] = frozenset()  # edges, each as (from, to)
    expanded: tuple[str, ...] = ()  # shaded; and numbered, if none comes twice
    unknown: str = ""  # the state whose h is shown as x


BARE = Marks()


def search_marks(expanded: Sequence[str], path: Sequence[str] | None) -> Marks:
    return Marks(frozenset(pairwise(path or ())), tuple(expanded))


def draw_graph(
    graph: Graph, width: float = PAGE_WIDTH, marks: Marks = BARE, *, tight: bool = False
) -> Drawing:
    """The graph's figure. Raises UndrawableError, or TooWideError if `width` is too little."""
    plan = plan_for(graph, width, marks.unknown, tight=tight)
    texts = h_texts(graph, marks.unknown)
    shapes: list[Shape] = []
    for (tail, head, cost, is_directed), route in zip(graph.edges, plan.routes, strict=True):
        is_thick = (tail, head) in marks.thick or (not is_directed and (head, tail) in marks.thick)
        shapes += _edge(route, is_thick)
        if route.cost_at:
            style = SANS_BOLD if is_thick else SANS
            shapes.append(centred(*route.cost_at, exact_text(cost), COST_TYPE, style))
    for state, area in zip(graph.arcs_from, plan.states, strict=True):
        if state in graph.goals:
            shapes.append(_outline(area, _STATE, PAPER))
            area = area.grown(-GOAL_RING)
        pen = _START if state == graph.start else _STATE
        shapes.append(_outline(area, pen, SHADE if state in marks.expanded else PAPER))
        shapes += _state_texts(area, state, texts.get(state))
    if marks.expanded and len(set(marks.expanded)) == len(marks.expanded) and plan.badges:
        places = dict(zip(graph.arcs_from, plan.badges, strict=True))
        for number, state in enumerate(marks.expanded, start=1):
            shapes.append(Circle(*places[state], BADGE_RADIUS, Pen(0.4), INK))
            shapes.append(centred(*places[state], str(number), SMALLEST_TYPE, SANS_BOLD, PAPER))
    return Drawing(plan.width, plan.height, tuple(shapes))


def _edge(route: Route, is_thick: bool) -> Iterator[Shape]:
    for line in route.lines:
        yield Outline(line, _THICK_EDGE if is_thick else _EDGE)
    if route.tip:  # an arrowhead, whose base lies across the end of the last line
        (x, y), (tip_x, tip_y) = route.lines[-1][-1], route.tip
        spread = (3.5 if is_thick else 2.6) / dist((x, y), route.tip)
        across, down = (tip_y - y) * spread, (x - tip_x) * spread
        yield Outline((route.tip, (x + across, y + down), (x - across, y - down)), None, INK)


def _outline(area: Area, pen: Pen, fill: str) -> Shape:
    """A circle, or a box with round corners."""
    (x, y), (half_width, half_height, is_round) = area
    if is_round:
        return Circle(x, y, half_width, pen, fill)
    points = []
    for quarter, (across, down) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        corner_x, corner_y = x + across * (half_width - _CORNER), y + down * (half_height - _CORNER)
        for step in range(4):
            angle = (quarter + step / 3) * pi / 2
            points.append((corner_x + _CORNER * cos(angle), corner_y + _CORNER * sin(angle)))
    return Outline(tuple(points), pen, fill)


def _state_texts(area: Area, name: str, h_text: str | None) -> list[Shape]:
    x, y = area.centre
    size = NAME_TYPE if area.size.is_round else LONG_NAME_TYPE
    if h_text is None:
        return [centred(x, y, name, size, SANS_BOLD)]
    return [
        centred(x, y - size * 0.56, name, size, SANS_BOLD),
        centred(x, y + 4.9, h_text, H_TYPE, SANS),
    ]
