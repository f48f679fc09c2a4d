"""The layout of a graph that does not fall into columns, such as a road map.

Stress majorisation first sets every two states about as far apart as they are along edges.
Annealing then moves one state at a time, to undo crossings and to make room within the page.
Lengths here are in *units*: one unit is the shortest edge that is comfortable in that direction.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import combinations
from math import atan2, cos, dist, exp, sin, sqrt
from random import Random

from qgen.figures.shapes import Point
from qgen.subjects.graphs.figures.geometry import Size, distance_to_segment, segments_cross
from qgen.subjects.graphs.figures.skeleton import Skeleton

_ATTEMPTS = 6
_GROWTH = 0.07  # of a unit, with each attempt
_STARTS = 4  # random ones, of which each attempt takes the best
_STRESS_ROUNDS = 40
_MOVES_PER_STATE = 220  # in annealing
_EDGE_LENGTH = 1.2  # that is aimed at, where the page has room
_EDGE_CLEARANCE = 0.62  # from the centre of any other state
_LINE_ROOM, _ARROW_ROOM = 18, 23  # points that an edge needs beside its cost
_CROSSING_COST, _CROWDING_COST, _SPRING_COST = 12, 40, 2  # where stress costs 1
_TANGLED_HEAT, _SETTLING_HEAT = 1, 0.25
_TURNS = [step / 5 for step in range(-7, 8)]  # radians, up to nearly a right angle each way


def free_layouts(skeleton: Skeleton, width: float, height: float) -> Iterator[list[Point]]:
    """A few tries at centres that lie within this width and height. Always the same ones."""
    rng = Random(0)
    for across, down in _units(skeleton):
        room = width / across, height / down
        starts = [_StressLayout(skeleton, room, rng) for _ in range(_STARTS)]
        layout = min(starts, key=_Layout.total_cost)
        layout.anneal(_TANGLED_HEAT if layout.has_crossing() else _SETTLING_HEAT)
        yield [(x * across, y * down) for x, y in layout.points]


def eased_layouts(
    skeleton: Skeleton, given: list[Point], width: float, height: float
) -> Iterator[list[Point]]:
    """A few tries at the given positions, spread over the room with crowded states eased apart."""
    rng = Random(0)
    left, top = _top_left(given)
    given_width, given_height = _extent(given)
    widening, heightening = (
        min(2, width / max(1, given_width)),
        min(2, height / max(1, given_height)),
    )
    spread = [((x - left) * widening, (y - top) * heightening) for x, y in given]
    for across, down in _units(skeleton):
        homes = [(x / across, y / down) for x, y in spread]
        layout = _EasedLayout(skeleton, (width / across, height / down), rng, homes)
        if layout.has_crossing():
            return  # undoing that would no longer be the teacher's layout
        layout.anneal(_SETTLING_HEAT)
        yield [(x * across, y * down) for x, y in layout.points]


def _units(skeleton: Skeleton) -> Iterator[Point]:
    """A unit across and down for each attempt. They grow, since a layout fails for lack of room."""
    cost = skeleton.cost_size or Size(0, 0)
    line = _ARROW_ROOM if any(link.is_directed for link in skeleton.links) else _LINE_ROOM
    count = len(skeleton.sizes)
    state_width = 2 * sum(size.half_width for size in skeleton.sizes) / count
    state_height = 2 * sum(size.half_height for size in skeleton.sizes) / count
    across = state_width + 2 * cost.half_width + line
    down = state_height + 2 * cost.half_height + line
    for attempt in range(_ATTEMPTS):
        growth = 1 + _GROWTH * attempt
        yield across * growth, down * growth


class _Layout(ABC):
    """A point for each state, within a `room` that is so many units across and down."""

    def __init__(self, skeleton: Skeleton, room: Point, rng: Random) -> None:
        self.room, self.rng = room, rng
        self.neighbours = skeleton.neighbours()
        self.states = range(len(self.neighbours))
        self.edges = [
            (one, two) for one in self.states for two in self.neighbours[one] if one < two
        ]
        self.points: list[Point] = []

    @abstractmethod
    def _strain(self, state: int, point: Point) -> float:
        """How far this point is from where the state belongs."""

    def total_cost(self) -> float:
        return sum(self._cost(state, self.points[state]) for state in self.states)

    def _cost(self, state: int, point: Point) -> float:
        """The strain, crowding and crossings that the state would cause at this point."""
        points = self.points
        distances = [dist(point, points[other]) for other in self.states if other != state]
        crowding = sum([(1 - distance) ** 2 for distance in distances if distance < 1])
        gaps = [
            distance_to_segment(point, points[one], points[two])
            for one, two in self.edges
            if state not in (one, two)
        ]
        crossings = 0
        for neighbour in self.neighbours[state]:
            end, own = points[neighbour], (state, neighbour)
            gaps += [
                distance_to_segment(points[at], point, end) for at in self.states if at not in own
            ]
            for one, two in self.edges:
                is_apart = one not in own and two not in own
                if is_apart and segments_cross(point, end, points[one], points[two]):
                    crossings += 1
        crowding += sum([(_EDGE_CLEARANCE - gap) ** 2 for gap in gaps if gap < _EDGE_CLEARANCE])
        return self._strain(state, point) + _CROWDING_COST * crowding + _CROSSING_COST * crossings

    def has_crossing(self) -> bool:
        for edge, other in combinations(self.edges, 2):
            ends = [self.points[state] for state in (*edge, *other)]
            if set(edge).isdisjoint(other) and segments_cross(*ends):
                return True
        return False

    def anneal(self, heat: float) -> None:
        """Move states at random. As it cools, moves get shorter and fewer bad ones are kept."""
        moves = _MOVES_PER_STATE * len(self.states)
        for move in range(moves):
            warmth = heat * (1 - move / moves) ** 2
            state = self.rng.choice(self.states)
            x, y = old = self.points[state]
            step = 0.04 + 1.5 * warmth
            new = (
                min(max(0, self.rng.gauss(x, step)), self.room[0]),
                min(max(0, self.rng.gauss(y, step)), self.room[1]),
            )
            worsening = self._cost(state, new) - self._cost(state, old)
            if worsening <= 0 or self.rng.random() < exp(-worsening / (3 * warmth**2 + 1e-9)):
                self.points[state] = new


class _EasedLayout(_Layout):
    """Each state is held by a spring to the place that the teacher gave it."""

    def __init__(self, skeleton: Skeleton, room: Point, rng: Random, homes: list[Point]) -> None:
        super().__init__(skeleton, room, rng)
        self.homes, self.points = homes, list(homes)

    def _strain(self, state: int, point: Point) -> float:
        return _SPRING_COST * dist(point, self.homes[state]) ** 2


class _StressLayout(_Layout):
    """Each state belongs as far from every other as the edges between them suggest."""

    def __init__(self, skeleton: Skeleton, room: Point, rng: Random) -> None:
        super().__init__(skeleton, room, rng)
        self.ideal = [self._ideal_distances(state) for state in self.states]
        self.points = [(rng.uniform(0, room[0]), rng.uniform(0, room[1])) for _ in self.states]
        for _ in range(_STRESS_ROUNDS):
            for state in self.states:
                self.points[state] = self._least_stressed(state)
        self._turn_to_fit(skeleton.start)

    def _strain(self, state: int, point: Point) -> float:
        pairs = zip(self.points, self.ideal[state], strict=True)
        return sum([(dist(point, other) / ideal - 1) ** 2 for other, ideal in pairs if ideal])

    def _ideal_distances(self, origin: int) -> list[float]:
        """To every state: in proportion to the fewest edges, whatever their direction."""
        edges_to = {origin: 0}
        reached = [origin]
        for state in reached:
            for other in self.neighbours[state]:
                if other not in edges_to:
                    edges_to[other] = edges_to[state] + 1
                    reached.append(other)
        unconnected = sqrt(len(self.states))
        return [_EDGE_LENGTH * edges_to.get(state, unconnected) for state in self.states]

    def _least_stressed(self, state: int) -> Point:
        """The weighted mean of the places where each other state would have this one."""
        x, y = self.points[state]
        sum_x = sum_y = total = 0.0
        for (other_x, other_y), ideal in zip(self.points, self.ideal[state], strict=True):
            if ideal:
                distance = dist((x, y), (other_x, other_y)) or 1  # two states may coincide
                weight, stretch = ideal**-2, ideal / distance
                sum_x += weight * (other_x + stretch * (x - other_x))
                sum_y += weight * (other_y + stretch * (y - other_y))
                total += weight
        return sum_x / total, sum_y / total

    def _turn_to_fit(self, start: int) -> None:
        """Turn the start towards the left, as nearly as fits the room, and squeeze the rest in."""
        middle_x, middle_y = (sum(axis) / len(axis) for axis in zip(*self.points, strict=True))
        start_angle = atan2(middle_y - self.points[start][1], middle_x - self.points[start][0])
        turned = [_turned(self.points, turn - start_angle) for turn in _TURNS]
        self.points = self._fitted(min(turned, key=self._misfit))

    def _misfit(self, points: list[Point]) -> float:
        """How badly the points suit the room. Of those that fit, the least tall are best."""
        (width, height), (room_width, room_height) = _extent(points), self.room
        overflow = max(1, width / room_width) * max(1, height / room_height)
        return 20 * overflow + height

    def _fitted(self, points: list[Point]) -> list[Point]:
        """The points in the middle of the room, squeezed if they need more than it has."""
        (width, height), (room_width, room_height) = _extent(points), self.room
        across = room_width / max(width, room_width)
        down = room_height / max(height, room_height)
        left, top = _top_left(points)
        left -= (room_width - width * across) / 2
        top -= (room_height - height * down) / 2
        return [((x - left) * across, (y - top) * down) for x, y in points]


def _turned(points: list[Point], angle: float) -> list[Point]:
    return [(x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)) for x, y in points]


def _top_left(points: list[Point]) -> Point:
    return min(x for x, _ in points), min(y for _, y in points)


def _extent(points: list[Point]) -> Point:
    """The width and the height that the points take."""
    across, down = zip(*points, strict=True)
    return max(across) - min(across), max(down) - min(down)
