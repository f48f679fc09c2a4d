"""From the centres of the states to the place of every line, arrowhead and cost.

A plan exists only if the figure is clear: no edge crosses another, and nothing touches a label.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, pairwise, product
from math import atan2, cos, dist, radians, sin, tan, tau
from typing import NamedTuple

from qgen.figures.shapes import Point
from qgen.subjects.graphs.figures.geometry import (
    Area,
    Curve,
    Size,
    distance_to_segment,
    lines_cross,
)
from qgen.subjects.graphs.figures.skeleton import Link, Skeleton

ARROW_LENGTH = 7
BADGE_RADIUS = 5.8  # of the disc that numbers an expanded state
# Around the states. Above and below there is room for those discs; a phone has none at the sides.
SIDE_BORDER, TOP_BORDER = 1.5, 9
_BOW = 8
_STATE_GAP, _EDGE_GAP, _LABEL_GAP, _ARROW_GAP = 12, 5, 1.5, 5
# Of line on each side of a cost. A short stub that is nearly level would read as a minus sign.
_LEAST_STUB, _LEAST_LEVEL_STUB = 4, 9
_ASIDE_GAP = 3  # more, from other edges, for a cost that stands beside its own
_LEVEL, _UPRIGHT = radians(27), radians(78)
_COST_PLACES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73)  # along an edge, the best first

Lines = tuple[tuple[Point, ...], ...]


class UnclearError(Exception):
    """The figure would not be clear. In `problem`, each {} stands for one of `states`."""

    def __init__(self, problem: str, *states: int) -> None:
        self.problem, self.states = problem, states


class Route(NamedTuple):
    """One edge, ready to draw."""

    lines: Lines  # two if they part for a cost
    tip: Point | None  # of its arrowhead, whose base is the end of the last line
    cost_at: Point | None


class _Span(NamedTuple):
    """The part of a curve that lies between its two states."""

    link: Link
    curve: Curve
    first: float
    last: float

    @property
    def line(self) -> tuple[Point, ...]:
        return self.curve.line(self.first, self.last)

    @property
    def steepness(self) -> float:
        """Its angle to the level, from 0 to a quarter turn."""
        (x0, y0), (x1, y1), _ = self.curve
        return atan2(abs(y1 - y0), abs(x1 - x0))

    def share_of(self, length: float) -> float:
        return length / dist(self.curve.start, self.curve.end)


class Plan:
    """Where a figure's `states` and the `routes` of its edges lie, in the skeleton's order."""

    def __init__(self, skeleton: Skeleton, centres: Sequence[Point]) -> None:
        """Raises UnclearError."""
        left, top, right, bottom = _bounds(skeleton, centres)
        self.width, self.height = right - left, bottom - top
        self.states = [
            Area((x - left, y - top), size)
            for (x, y), size in zip(centres, skeleton.sizes, strict=True)
        ]
        self._check_states_apart()
        self._spans = [self._span(link) for link in skeleton.links]
        self._check_edges_clear()
        self._costs: list[Area] = []
        self.routes = [self._route(span, skeleton.cost_size) for span in self._spans]

    def _check_states_apart(self) -> None:
        for (one, area), (other, other_area) in combinations(enumerate(self.states), 2):
            if area.grown(_STATE_GAP).overlaps(other_area):
                raise UnclearError("{} and {} are too close together", one, other)

    def _span(self, link: Link) -> _Span:
        tail, head = self.states[link.tail], self.states[link.head]
        curve = Curve(tail.centre, head.centre, _BOW if link.has_opposite else 0)
        first = curve.leaving(tail.contains, 0, 1)
        return _Span(link, curve, first, curve.leaving(head.contains, 1, first))

    def _check_edges_clear(self) -> None:
        lines = {span.link: span.line for span in self._spans}
        for link, line in lines.items():
            for state, area in enumerate(self.states):
                if state not in (link.tail, link.head) and area.grown(_EDGE_GAP).is_hit_by(line):
                    problem = "the edge from {} to {} runs too close to {}"
                    raise UnclearError(problem, link.tail, link.head, state)
        for (one, line), (other, other_line) in combinations(lines.items(), 2):
            ends = (one.tail, one.head, other.tail, other.head)
            if lines_cross(line, other_line):
                raise UnclearError("the edge from {} to {} crosses that from {} to {}", *ends)
            if _is_arrow_near(one, line, other_line) or _is_arrow_near(other, other_line, line):
                raise UnclearError("the edge from {} to {} touches that from {} to {}", *ends)

    def _route(self, span: _Span, cost_size: Size | None) -> Route:
        tip, shaft = None, span
        if span.link.is_directed:
            tip = span.curve.point(span.last)
            shaft = span._replace(last=span.last - span.share_of(ARROW_LENGTH))
        if cost_size is None:
            return Route((shaft.line,), tip, None)
        placings = [self._cost_in_gap, self._cost_beside]
        if span.steepness > _UPRIGHT:
            placings.reverse()  # in a gap, a 1 would pass for a piece of the line
        for placing, place in product(placings, _COST_PLACES):
            share = shaft.first + place * (shaft.last - shaft.first)
            if found := placing(shaft, share, cost_size):
                cost, lines = found
                self._costs.append(cost)
                return Route(lines, tip, cost.centre)
        tail, head, *_ = span.link
        raise UnclearError("the edge from {} to {} has no room for its cost", tail, head)

    def _cost_in_gap(self, span: _Span, share: float, size: Size) -> tuple[Area, Lines] | None:
        """A cost in a gap of its edge, and the lines on each side; None if there is no room."""
        _, curve, first, last = span
        cost = Area(curve.point(share), size)
        before = curve.leaving(cost.contains, share, 0)
        after = curve.leaving(cost.contains, share, 1)
        stub = span.share_of(_LEAST_LEVEL_STUB if span.steepness < _LEVEL else _LEAST_STUB)
        if first + stub <= before and after <= last - stub and self._is_free(cost, span):
            return cost, (curve.line(first, before), curve.line(after, last))
        return None

    def _cost_beside(self, span: _Span, share: float, size: Size) -> tuple[Area, Lines] | None:
        """A cost above or below a level edge, or beside an upright one, and near no other edge."""
        (x, y), steepness = span.curve.point(share), span.steepness
        if steepness < _LEVEL:
            rise = size.half_height + size.half_width * tan(steepness) + 0.5
            centres = [(x, y - rise), (x, y + rise)]
        elif steepness > _UPRIGHT:
            shift = size.half_width + size.half_height / tan(steepness) + 0.5
            centres = [(x + shift, y), (x - shift, y)]
        else:
            return None
        slack = Size(self.width / 2 - size.half_width, self.height / 2 - size.half_height)
        within_figure = Area((self.width / 2, self.height / 2), slack)
        others = [other.line for other in self._spans if other.link != span.link]
        for centre in filter(within_figure.contains, centres):
            cost = Area(centre, size)
            if self._is_free(cost, span) and not any(map(cost.grown(_ASIDE_GAP).is_hit_by, others)):
                return cost, (span.line,)
        return None

    def _is_free(self, label: Area, own: _Span) -> bool:
        """Whether a label there would stand clear of all but its own edge."""
        needed = label.grown(_LABEL_GAP)
        if any(needed.overlaps(area) for area in (*self.states, *self._costs)):
            return False
        return not any(needed.is_hit_by(span.line) for span in self._spans if span.link != own.link)

    @cached_property
    def badges(self) -> list[Point] | None:
        """For each state, a clear place on its rim for a number; None if some state has none."""
        places: list[Point] = []
        for state in self.states:
            room, place = max((self._room(one, state, places), one) for one in _around(state))
            if room < BADGE_RADIUS + 0.5:
                return None
            places.append(place)
        return places

    def _room(self, point: Point, own: Area, badges: Sequence[Point]) -> float:
        """How far the point is from anything but its own state, as a score for a badge there."""
        x, y = point
        segments = [ends for span in self._spans for ends in pairwise(span.line)]
        tips = [route.tip for route in self.routes if route.tip]
        room = min(
            *(x, y, self.width - x, self.height - y),
            *(area.distance_to(point) for area in (*self.states, *self._costs) if area is not own),
            *(distance_to_segment(point, *ends) for ends in segments),
            *(dist(point, tip) - 3 for tip in tips),
            *(dist(point, badge) - BADGE_RADIUS for badge in badges),
        )
        ample = BADGE_RADIUS + 2
        if room < ample:
            return room
        return ample + 1 / (1 + y + 0.3 * x)  # more room is no better, so prefer the top left


def _bounds(skeleton: Skeleton, centres: Sequence[Point]) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the whole figure."""
    placed = list(zip(centres, skeleton.sizes, strict=True))
    return (
        min(x - size.half_width for (x, _), size in placed) - SIDE_BORDER,
        min(y - size.half_height for (_, y), size in placed) - TOP_BORDER,
        max(x + size.half_width for (x, _), size in placed) + SIDE_BORDER,
        max(y + size.half_height for (_, y), size in placed) + TOP_BORDER,
    )


def _is_arrow_near(link: Link, line: Sequence[Point], other_line: Sequence[Point]) -> bool:
    if not link.is_directed:
        return False
    return any(distance_to_segment(line[-1], *ends) < _ARROW_GAP for ends in pairwise(other_line))


def _around(state: Area) -> list[Point]:
    """Points just outside the state's outline."""
    rim = state.grown(2.8)
    reach = rim.size.half_width + rim.size.half_height
    x, y = state.centre
    points = []
    for step in range(24):
        angle = tau * step / 24
        ray = Curve(state.centre, (x + reach * cos(angle), y + reach * sin(angle)))
        points.append(ray.point(ray.leaving(rim.contains, 0, 1)))
    return points
