"""A tree as shapes: △ for MAX, ▽ for MIN, ○ for chance, and numbered boxes for the leaves."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from math import hypot
from typing import NamedTuple

from qgen.exact import typeset
from qgen.figures.annotations import Annotations, payoff_text
from qgen.figures.shapes import (
    FAINT,
    INK,
    PAPER,
    SHADE,
    SMALLEST_TYPE,
    SOFT,
    Circle,
    Drawing,
    Outline,
    Pen,
    Placed,
    Point,
    Shape,
    Text,
    TooWideError,
    rectangle,
)
from qgen.figures.tree_layout import (
    DENSITIES,
    EDGE_LABEL_AT,
    Density,
    Layout,
    chance_texts,
    fits_inside,
    lay_out,
    side_labels,
    text_width,
)
from qgen.fonts import SANS, SANS_BOLD
from qgen.trees import CHANCE, MAX, MIN, TURN, Node, Path, node_names, with_leaves

_EDGE, _BEST, _NODE, _CUT = Pen(0.55), Pen(2), Pen(0.8), Pen(1.1)
_UNREACHED = Pen(0.55, FAINT, dashed=True)
_LEAF_RISE = 8  # a leaf's box starts this far above its level
_BARE = Annotations()


class Labels(NamedTuple):
    """The words in a figure. The root's edges are numbered only if `move` is given."""

    max: str = "MAX"
    min: str = "MIN"
    chance: str = "Chance"
    player: str = "Player"
    leaf: str = "Leaf"
    move: str = ""


def draw_tree(tree: Node, width: float, labels: Labels, notes: Annotations = _BARE) -> Drawing:
    """The roomiest drawing that is at most `width` wide."""
    leaves = tree.leaves()
    shape, players = with_leaves(tree, repeat(0)), len(leaves[0].vector)
    for density in DENSITIES:
        lines = [_leaf_lines(leaf, density) for leaf in leaves]
        size = density.type_size
        # Two digits at least, so that versions of a question share their skeleton.
        widest = max(text_width(line, size) for line in {"−0"}.union(*lines))
        box = (widest + density.padding, len(lines[0]) * (size + 2) + 4)
        if box[0] * len(leaves) > width:
            continue
        if notes is _BARE:
            skeleton = _bare_skeleton(shape, players, labels, density, box)
        else:
            skeleton = _Skeleton(shape, players, labels, density, box, notes)
        if drawing := skeleton.drawing(width):
            payoffs = skeleton.payoffs(lines, drawing.width - skeleton.layout.width)
            return Drawing(drawing.width, drawing.height, (Placed(0, 0, drawing), *payoffs))
    raise TooWideError


def _leaf_lines(leaf: Node, density: Density) -> list[str]:
    return (
        list(map(typeset, leaf.vector)) if leaf.vector and density.stacked else [payoff_text(leaf)]
    )


def _centred(x: float, y: float, text: str, size: float, style: str = SANS, ink: str = INK) -> Text:
    return Text(x - text_width(text, size, style) / 2, y + size * 0.36, text, size, style, ink)


def _on_edge(x: float, y: float, text: str, style: str = SANS) -> Iterator[Shape]:
    label = _centred(x, y, text, SMALLEST_TYPE, style)
    yield rectangle(label.x - 1, y - 4.2, 2 * (x - label.x) + 2, 8.4, None)
    yield label


class _Skeleton:
    """Everything but the leaves' values."""

    def __init__(
        self,
        shape: Node,
        players: int,
        labels: Labels,
        density: Density,
        box: Point,
        notes: Annotations,
    ) -> None:
        self.nodes = dict(shape.walk())
        self.players, self.labels, self.notes = players, labels, notes
        self.names = node_names(shape)
        moves = text_width(f"{labels.move} 00", SMALLEST_TYPE) if labels.move else 0
        self.layout: Layout = lay_out(shape, self.names, notes, density, box, moves)
        self.leaves = [path for path, node in self.nodes.items() if not node.children]
        self.unreached: set[Path] = set()
        for path in self.nodes:
            if path in notes.cut_branches or path[:-1] in self.unreached:
                self.unreached.add(path)
        self.drawings: dict[float, Drawing | None] = {}

    def drawing(self, width: float) -> Drawing | None:
        if width not in self.drawings:
            self.drawings[width] = self._draw(width) if self.layout.width <= width else None
        return self.drawings[width]

    def _draw(self, width: float) -> Drawing | None:
        margin = list(self._level_labels())
        indent = max([text_width(label.text, label.size) + 8 for label in margin], default=0)
        if indent + self.layout.width > width:
            if self.layout.density is not DENSITIES[-1]:
                return None
            margin, indent = [], 0  # the shapes say the same, and the wording explains them
        layers = (self._edges(), self._nodes(), self._edge_labels())
        tree = Drawing(0, 0, tuple(shape for layer in layers for shape in layer))
        shapes: tuple[Shape, ...] = (*margin, Placed(indent, 0, tree))
        return Drawing(indent + self.layout.width, self.layout.height, shapes, self.notes is _BARE)

    def payoffs(self, lines: list[list[str]], indent: float) -> Iterator[Text]:
        size = self.layout.density.type_size
        for path, texts in zip(self.leaves, lines, strict=True):
            x, y = self.layout.centres[path]
            ink = SOFT if path in self.unreached else INK
            for row, text in enumerate(texts):
                middle = y - _LEAF_RISE + 2 + (row + 0.5) * (size + 2)
                yield _centred(indent + x, middle, text, size, SANS, ink)

    def _level_labels(self) -> Iterator[Text]:
        words = {MAX: self.labels.max, MIN: self.labels.min, CHANCE: self.labels.chance}
        levels: dict[int, dict[str, float]] = {}
        for path, node in self.nodes.items():
            if node.children:
                word = (
                    words.get(node.role) or f"{self.labels.player} {len(path) % self.players + 1}"
                )
                levels.setdefault(len(path), {})[word] = self.layout.centres[path][1]
        for level in levels.values():
            if len(level) == 1:
                ((word, y),) = level.items()
                yield Text(0, y + 2.5, word, SMALLEST_TYPE + 0.5, SANS, SOFT)
        lowest = self._number_height(max(self.leaves, key=len))
        yield Text(0, lowest + 2.5, self.labels.leaf, SMALLEST_TYPE, SANS, SOFT)

    def _number_height(self, path: Path) -> float:
        return self.layout.centres[path][1] - _LEAF_RISE + self.layout.leaf_size[1] + 6.5

    def _half_height(self, node: Node) -> float:
        return self.layout.density.node * (0.43 if node.role in (MAX, MIN) else 0.38)

    def _along(self, path: Path, share: float) -> Point:
        """A point on the edge into `path`, `share` of the way from its parent."""
        (x0, y0), (x1, y1) = self.layout.centres[path[:-1]], self.layout.centres[path]
        node = self.nodes[path]
        y0 += self._half_height(self.nodes[path[:-1]])
        y1 -= self._half_height(node) if node.children else _LEAF_RISE
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share

    def _edges(self) -> Iterator[Shape]:
        for path in list(self.nodes)[1:]:
            start, end = self._along(path, 0), self._along(path, 1)
            on_line = self.notes.line[: len(path)] == path
            pen = _UNREACHED if path in self.unreached else _BEST if on_line else _EDGE
            yield Outline((start, end), pen)
            if path in self.notes.cut_branches:
                length = hypot(end[0] - start[0], end[1] - start[1])
                dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
                x, y = self._along(path, 0.62)
                for offset in (-1.2, 1.2):
                    cx, cy = x + dx * offset, y + dy * offset
                    yield Outline(((cx - 3 * dy, cy + 3 * dx), (cx + 3 * dy, cy - 3 * dx)), _CUT)

    def _edge_labels(self) -> Iterator[Shape]:
        beside = self.layout.density.values_beside
        for path, node in self.nodes.items():
            texts = chance_texts(node.chances)
            if not (path or texts) and self.labels.move:
                texts = [f"{self.labels.move} {at + 1}" for at in range(len(node.children))]
            for at, text in enumerate(texts):
                yield from _on_edge(
                    *self._along((*path, at), EDGE_LABEL_AT if beside else 0.5), text
                )
            if path in self.notes.values and not beside:
                x, y = self.layout.centres[path]
                above = y - self._half_height(node) - 5
                yield from _on_edge(x, above, self.notes.values[path], SANS_BOLD)

    def _nodes(self) -> Iterator[Shape]:
        for path, node in self.nodes.items():
            if node.children:
                yield from self._inner(path, node)
        width, height = self.layout.leaf_size
        for number, path in enumerate(self.leaves, start=1):
            x, y = self.layout.centres[path]
            pen, fill = (_UNREACHED, SHADE) if path in self.unreached else (_EDGE, PAPER)
            yield rectangle(x - width / 2, y - _LEAF_RISE, width, height, pen, fill)
            y = self._number_height(path)
            yield _centred(x, y, str(number), SMALLEST_TYPE, SANS, SOFT)
            if path in self.names:
                yield _centred(x, y + 9, self.names[path], SMALLEST_TYPE)

    def _inner(self, path: Path, node: Node) -> Iterator[Shape]:
        density, name = self.layout.density, self.names[path]
        (x, y), half, rise = self.layout.centres[path], density.node / 2, self._half_height(node)
        pen = _UNREACHED if path in self.unreached else _NODE
        tip = {MAX: -rise, MIN: rise}.get(node.role, 0)
        if node.role is CHANCE:
            yield Circle(x, y, rise, pen)
        elif node.role is TURN:
            yield rectangle(x - rise, y - rise, 2 * rise, 2 * rise, pen)
        else:
            yield Outline(((x, y + tip), (x + half, y - tip), (x - half, y - tip)), pen, PAPER)
        size = density.type_size
        if fits_inside(name, density):
            small = max(SMALLEST_TYPE, size - 1.5) if len(name) < 3 else SMALLEST_TYPE
            yield _centred(x, y - tip * 0.46, name, small)
        else:
            yield Text(x - half - 2 - text_width(name, size), y + 3, name, size, SANS)
        beside = side_labels(node, path, self.notes, density)
        y += 3 - 4 * (len(beside) - 1)
        for row, line in enumerate(beside):
            look = (SMALLEST_TYPE, SANS, SOFT) if row else (size, SANS_BOLD, INK)
            yield Text(x + half + 2, y + 8.2 * row - 1.5 * bool(len(beside) > 1), line, *look)


@lru_cache(maxsize=512)
def _bare_skeleton(
    shape: Node, players: int, labels: Labels, density: Density, box: Point
) -> _Skeleton:
    return _Skeleton(shape, players, labels, density, box, _BARE)
