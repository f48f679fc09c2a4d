"""The tree of a Monte Carlo search as shapes: a box for each node, with its name and its counts."""

from collections.abc import Iterator, Sequence

from qgen.figures.shapes import (
    PAPER,
    SHADE,
    SMALLEST_TYPE,
    SOFT,
    Drawing,
    Outline,
    Pen,
    Shape,
    Text,
    TooWideError,
    rectangle,
)
from qgen.fonts import SANS, text_width
from qgen.subjects.games.playouts import Playouts
from qgen.subjects.games.trees import Path

# The size of the counts and the gap between boxes, from the roomiest to the tightest.
_DENSITIES = ((10, 26), (10, 12), (9, 6), (8, 3), (SMALLEST_TYPE, 2))
_BOX_HEIGHT, _LEVEL_HEIGHT, _PADDING = 25, 47, 7
_LABEL_SIZE = SMALLEST_TYPE + 0.5
_EDGE, _NODE, _SELECTED = Pen(0.55), Pen(0.8), Pen(2)


def draw_playouts(root: Playouts, width: float, turns: Sequence[str], line: Path) -> Drawing:
    """Draw the tree, with the edges to `line` thick. `turns` label the levels in rotation."""
    nodes, names = dict(root.walk()), root.names()
    counts = {path: f"{node.wins}/{node.visits}" for path, node in nodes.items()}
    indent = max(text_width(turn, _LABEL_SIZE) for turn in turns) + 10
    for size, gap in _DENSITIES:
        box = max(text_width(text, size) for text in ("00/00", *counts.values())) + _PADDING
        xs = _places(root, indent + box / 2, box + gap)
        right = max(xs.values()) + box / 2 + 1
        if right <= width:
            break
    else:
        raise TooWideError

    def top(path: Path) -> float:
        return 1 + len(path) * _LEVEL_HEIGHT

    def node_shapes(path: Path) -> Iterator[Shape]:
        x, y, is_selected = xs[path], top(path), bool(line) and line[: len(path)] == path
        if path:
            start = (xs[path[:-1]], top(path[:-1]) + _BOX_HEIGHT)
            yield Outline((start, (x, y)), _SELECTED if is_selected else _EDGE)
        fill = SHADE if len(path) % 2 == 1 else PAPER
        yield rectangle(x - box / 2, y, box, _BOX_HEIGHT, _NODE, fill)
        name_width = text_width(names[path], SMALLEST_TYPE)
        counts_width = text_width(counts[path], size)
        yield Text(x - name_width / 2, y + 9, names[path], SMALLEST_TYPE, SANS, SOFT)
        yield Text(x - counts_width / 2, y + 20.5, counts[path], size, SANS)

    shapes = [shape for path in nodes for shape in node_shapes(path)]
    deepest = max(nodes, key=len)
    for level in range(len(deepest) + 1):
        y = top(deepest[:level]) + 15
        shapes.append(Text(0, y, turns[level % len(turns)], _LABEL_SIZE, SANS, SOFT))
    return Drawing(right, top(deepest) + _BOX_HEIGHT + 1, tuple(shapes))


def _places(root: Playouts, first: float, step: float) -> dict[Path, float]:
    """The childless nodes are evenly spaced, and every other is midway over its children."""
    ends = [path for path, node in root.walk() if not node.children]
    xs = {path: first + at * step for at, path in enumerate(ends)}
    for path, node in reversed(list(root.walk())):
        if node.children:
            xs[path] = (xs[*path, 0] + xs[*path, len(node.children) - 1]) / 2
    return xs
