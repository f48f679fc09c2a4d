"""The tidy layout: the start at the left, and each state in the column of its distance from it."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from qgen.figures.shapes import Point
from qgen.subjects.graphs.figures.skeleton import Skeleton

_MOST_ROWS, _MOST_COLUMNS = 6, 8
_MOST_ORDERS = 20_000  # that are tried, in all the columns together
_COLUMN_GAP, _ROW_GAP = 50, 37  # between the outlines of neighbouring states

Column = tuple[int, ...]  # states, from the top


def in_columns(skeleton: Skeleton) -> list[Point] | None:
    """The centre of each state; None if no order of the columns keeps the edges from crossing."""
    neighbours = skeleton.neighbours()
    columns = _by_distance(skeleton.start, neighbours)
    is_connected = sum(map(len, columns)) == len(neighbours)
    if not is_connected or len(columns) > _MOST_COLUMNS or max(map(len, columns)) > _MOST_ROWS:
        return None
    tries = iter(range(_MOST_ORDERS))
    ordered = _untangled(columns[:1], columns[1:], neighbours, tries)
    if ordered is None:
        return None
    across = 2 * max(size.half_width for size in skeleton.sizes) + _COLUMN_GAP
    down = 2 * min(size.half_height for size in skeleton.sizes) + _ROW_GAP
    centres = {
        state: (number * across, (row - (len(column) - 1) / 2) * down)
        for number, column in enumerate(ordered)
        for row, state in enumerate(column)
    }
    return [centres[state] for state in range(len(neighbours))]


def _by_distance(start: int, neighbours: Sequence[Sequence[int]]) -> list[Column]:
    """The start, then the states that are one edge from it, then two, and so on."""
    columns: list[Column] = []
    column: Column = (start,)
    placed = {start}
    while column:
        columns.append(column)
        reached = dict.fromkeys(other for state in column for other in neighbours[state])
        column = tuple(state for state in reached if state not in placed)
        placed.update(column)
    return columns


def _untangled(
    done: list[Column],
    rest: list[Column],
    neighbours: Sequence[Sequence[int]],
    tries: Iterator[int],
) -> list[Column] | None:
    """All the columns in an order with no crossing, found by backtracking.

    Every level of the search draws on the same `tries`, and gives up once they have run out.
    """
    if not rest:
        return done
    for column in permutations(rest[0]):
        if next(tries, None) is None:
            return None
        if _fits(done[-1], column, neighbours):
            found = _untangled([*done, column], rest[1:], neighbours, tries)
            if found:
                return found
    return None


def _fits(left: Column, right: Column, neighbours: Sequence[Sequence[int]]) -> bool:
    """Whether no edge into `right` crosses another, and none within it passes over a state."""
    for (row, state), (lower_row, lower) in combinations(enumerate(right), 2):
        if lower_row > row + 1 and lower in neighbours[state]:
            return False
    # Taken from the top of the left column down, the edges must also arrive from the top down.
    right_rows = [
        row for state in left for row, other in enumerate(right) if other in neighbours[state]
    ]
    return right_rows == sorted(right_rows)
