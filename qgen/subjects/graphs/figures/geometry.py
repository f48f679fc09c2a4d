"""Boxes, lines and gentle curves, and whether they touch."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import dist, hypot
from typing import NamedTuple

from qgen.figures.shapes import Point

_CURVE_PIECES = 10
_HALVINGS = 12  # in the search for where a curve leaves an area


class Size(NamedTuple):
    half_width: float
    half_height: float
    is_round: bool = False  # a circle, whose radius is either half


class Area(NamedTuple):
    """The place that a state or a label takes."""

    centre: Point
    size: Size

    def grown(self, margin: float) -> "Area":
        half_width, half_height, is_round = self.size
        return Area(self.centre, Size(half_width + margin, half_height + margin, is_round))

    def distance_to(self, point: Point) -> float:
        """0 for a point inside it."""
        across, down = abs(point[0] - self.centre[0]), abs(point[1] - self.centre[1])
        if self.size.is_round:
            return max(0, hypot(across, down) - self.size.half_width)
        return hypot(max(0, across - self.size.half_width), max(0, down - self.size.half_height))

    def contains(self, point: Point) -> bool:
        return self.distance_to(point) == 0

    def overlaps(self, other: "Area") -> bool:
        if self.size.is_round:
            return other.distance_to(self.centre) < self.size.half_width
        if other.size.is_round:
            return self.distance_to(other.centre) < other.size.half_width
        return (
            abs(self.centre[0] - other.centre[0]) < self.size.half_width + other.size.half_width
            and abs(self.centre[1] - other.centre[1])
            < self.size.half_height + other.size.half_height
        )

    def is_hit_by(self, line: Sequence[Point]) -> bool:
        (x, y), (half_width, half_height, is_round) = self
        if is_round:
            return any(distance_to_segment((x, y), *ends) < half_width for ends in pairwise(line))
        left, right, top, bottom = x - half_width, x + half_width, y - half_height, y + half_height
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        return self.contains(line[0]) or lines_cross(line, corners)


class Curve(NamedTuple):
    """The way from one centre to another. A `share` of it runs from 0 at the start to 1."""

    start: Point
    end: Point
    bow: float = 0  # how far its middle stands to the side of the straight way

    def point(self, share: float) -> Point:
        across, down = self.end[0] - self.start[0], self.end[1] - self.start[1]
        aside = 4 * share * (1 - share) * self.bow / hypot(across, down)
        return (
            self.start[0] + share * across + aside * down,
            self.start[1] + share * down - aside * across,
        )

    def line(self, first: float, last: float) -> tuple[Point, ...]:
        """The part between two shares, as points to be joined."""
        pieces = _CURVE_PIECES if self.bow else 1
        return tuple(self.point(first + (last - first) * at / pieces) for at in range(pieces + 1))

    def leaving(self, contains: Callable[[Point], bool], inside: float, outside: float) -> float:
        """The share at which it leaves an area, between a share that is inside and one outside."""
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            if contains(self.point(middle)):
                inside = middle
            else:
                outside = middle
        return outside


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    across, down = end[0] - start[0], end[1] - start[1]
    along = (point[0] - start[0]) * across + (point[1] - start[1]) * down
    if along <= 0:
        return dist(point, start)
    squared_length = across * across + down * down
    if along >= squared_length:
        return dist(point, end)
    share = along / squared_length
    return hypot(start[0] + share * across - point[0], start[1] + share * down - point[1])


def segments_cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether the segment from a to b crosses that from c to d."""
    return _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) <= 0


def lines_cross(one: Sequence[Point], other: Sequence[Point]) -> bool:
    return any(segments_cross(a, b, c, d) for a, b in pairwise(one) for c, d in pairwise(other))


def _turn(a: Point, b: Point, c: Point) -> float:
    """Positive if c lies to one side of the line from a to b, and negative if to the other."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
