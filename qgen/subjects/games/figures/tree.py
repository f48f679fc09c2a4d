"""A tree as shapes: △ for MAX, ▽ for MIN, ○ for chance, and boxes for the leaves."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from qgen.exact import typeset
from qgen.figures.labels import centred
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
from qgen.fonts import SANS, SANS_BOLD, text_width
from qgen.subjects.games.figures.annotations import Annotations, payoff_text
from qgen.subjects.games.figures.tree_layout import (
    DENSITIES,
    EDGE_LABEL_AT,
    SECOND_ROW,
    TIGHT_DENSITIES,
    Density,
    chance_texts,
    fits_inside,
    lay_out,
    own_label,
    room_for,
    tightened,
)
from qgen.subjects.games.trees import (
    CHANCE,
    MAX,
    MIN,
    TURN,
    Node,
    Path,
    leaf_names,
    node_names,
    shape_of,
)

_EDGE, _BEST, _UNREACHED = Pen(0.55), Pen(2), Pen(0.55, FAINT, dashed=True)
_NODE, _CUT = Pen(0.8), Pen(1.1)
_LEAF_RISE = 8  # a leaf's box starts this far above its level
_NAME_SINK = {MAX: 0.46, MIN: -0.46}  # towards a triangle's wide side, in half heights
_BARE = Annotations()


class Labels(NamedTuple):
    """The words in a figure. The root's edges are numbered only if `move` is given."""

    max: str = "MAX"
    min: str = "MIN"
    chance: str = "Chance"
    player: str = "Player"
    leaf: str = ""  # if given, it heads a row of leaf numbers, which stand in place of the names
    move: str = ""


def _edge_label(x: float, y: float, text: str, style: str = SANS) -> Iterator[Shape]:
    """Centred text on a white patch, which hides the edge behind it."""
    label = centred(x, y, text, SMALLEST_TYPE, style)
    yield rectangle(label.x - 1, y - 4.2, 2 * (x - label.x) + 2, 8.4, None)
    yield label


class TreeParts:
    """The pieces of a tree's figure, made once for all the versions that share its shape."""

    def __init__(
        self,
        shape: Node,
        players: int,
        labels: Labels,
        chances: tuple[tuple[Path, tuple[str, ...]], ...],
        density: Density,
        leaf_size: Point,
        room: float,
    ) -> None:
        self.nodes, self.names = dict(shape.walk()), node_names(shape)
        self.players, self.labels, self.density = players, labels, density
        self.leaf_width, self.leaf_height = leaf_size
        self.leaves = [path for path, node in self.nodes.items() if not node.children]
        texts = {
            path: chance_texts(node.chances) for path, node in self.nodes.items() if node.chances
        }
        if labels.move and not shape.chances:
            texts[()] = [f"{labels.move} {at + 1}" for at in range(len(shape.children))]
        self.edge_texts: Mapping[Path, Sequence[str]] = {**texts, **dict(chances)}
        if not labels.leaf:
            self.names |= leaf_names(shape)
        self.layout = lay_out(
            shape, self.names, self.edge_texts, density, leaf_size, room, numbered=bool(labels.leaf)
        )
        self.centres = self.layout.centres
        self.level_labels = list(self._make_level_labels())
        self.edge, self.outline = cache(self._edge), cache(self._outline)
        self.payoff, self.cut_mark = cache(self._payoff), cache(self._cut_mark)
        self.value_above = cache(self._value_above)

    def _make_level_labels(self) -> Iterator[Text]:
        """The words down the left edge. A level whose nodes differ in role has none."""
        role_words = {MAX: self.labels.max, MIN: self.labels.min, CHANCE: self.labels.chance}
        words_by_y: dict[float, set[str]] = {}
        for path, node in self.nodes.items():
            if node.children:
                _, y = self.centres[path]
                player = f"{self.labels.player} {len(path) % (self.players or 1) + 1}"
                words_by_y.setdefault(y, set()).add(role_words.get(node.role, player))
        for y, words in words_by_y.items():
            if len(words) == 1:
                yield Text(0, y + 2.5, words.pop(), SMALLEST_TYPE + 0.5, SANS, SOFT)
        if self.labels.leaf:
            lowest = self._number_y(max(self.leaves, key=len))
            yield Text(0, lowest + 2.5, self.labels.leaf, SMALLEST_TYPE, SANS, SOFT)

    def _number_y(self, path: Path) -> float:
        """The height of the name or number under a leaf's box."""
        _, y = self.centres[path]
        return y - _LEAF_RISE + self.leaf_height + 6.5

    def _half_height(self, node: Node) -> float:
        return self.density.node_width * (0.43 if node.role in (MAX, MIN) else 0.38)

    def along(self, path: Path, share: float) -> Point:
        """A point on the edge into `path`, `share` of the way from its parent."""
        (x0, y0), (x1, y1) = self.centres[path[:-1]], self.centres[path]
        node = self.nodes[path]
        y0 += self._half_height(self.nodes[path[:-1]])
        y1 -= self._half_height(node) if node.children else _LEAF_RISE
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share

    def _edge(self, path: Path, pen: Pen) -> Outline:
        return Outline((self.along(path, 0), self.along(path, 1)), pen)

    def _cut_mark(self, path: Path) -> tuple[Outline, ...]:
        """A cross on the edge into `path`, below the edge's label if it has one."""
        x, y = self.along(path, 0.85 if path[:-1] in self.edge_texts else 0.66)
        return tuple(
            Outline(((x - lean, y - 2.4), (x + lean, y + 2.4)), _CUT) for lean in (-2.4, 2.4)
        )

    def _outline(self, path: Path, is_reached: bool) -> Shape:
        node, (x, y) = self.nodes[path], self.centres[path]
        if not node.children:
            pen, fill = (_EDGE, PAPER) if is_reached else (_UNREACHED, SHADE)
            left, top = x - self.leaf_width / 2, y - _LEAF_RISE
            return rectangle(left, top, self.leaf_width, self.leaf_height, pen, fill)
        half, rise = self.density.node_width / 2, self._half_height(node)
        pen = _NODE if is_reached else _UNREACHED
        if node.role is CHANCE:
            return Circle(x, y, rise, pen)
        if node.role is TURN:
            return rectangle(x - rise, y - rise, 2 * rise, 2 * rise, pen)
        tip = -rise if node.role is MAX else rise
        return Outline(((x, y + tip), (x + half, y - tip), (x - half, y - tip)), pen, PAPER)

    def _payoff(self, path: Path, row: int, text: str, is_reached: bool) -> Text:
        """One line of the text in a leaf's box."""
        size, (x, y) = self.density.type_size, self.centres[path]
        middle = y - _LEAF_RISE + 2 + (row + 0.5) * (size + 2)
        return centred(x, middle, text, size, SANS, INK if is_reached else SOFT)

    def lettering(self) -> Iterator[Shape]:
        """Names, leaf numbers and edge labels: what no solution changes."""
        for number, path in enumerate(self.leaves, start=1):
            x, _ = self.centres[path]
            y = self._number_y(path)
            if self.labels.leaf:
                yield centred(x, y, str(number), SMALLEST_TYPE, SANS, SOFT)
                if path in self.names:
                    yield centred(x, y + SECOND_ROW, self.names[path], SMALLEST_TYPE)
            else:
                drop = SECOND_ROW if self.density.staggered and number % 2 == 0 else 0
                yield centred(x, y + drop, self.names[path], SMALLEST_TYPE, SANS, SOFT)
        for path, name in self.names.items():
            if self.nodes[path].children:
                yield self._name_label(path, name)
        share = EDGE_LABEL_AT if self.density.values_beside else 0.4
        for path, texts in self.edge_texts.items():
            for at, text in enumerate(texts):
                yield from _edge_label(*self.along((*path, at), share), text)

    def _name_label(self, path: Path, name: str) -> Text:
        node, (x, y), size = self.nodes[path], self.centres[path], self.density.type_size
        if not fits_inside(name, self.density):
            left = x - self.density.node_width / 2 - 2 - text_width(name, size)
            return Text(left, y + 3, name, size, SANS)
        sink = _NAME_SINK.get(node.role, 0) * self._half_height(node)
        small = max(SMALLEST_TYPE, size - 1.5) if len(name) < 3 else SMALLEST_TYPE
        return centred(x, y + sink, name, small)

    def value_beside(self, path: Path, value: str, window: Sequence[str] = ()) -> Iterator[Text]:
        """A node's value at its right, with α and β under it."""
        x, y = self.centres[path]
        x = x + self.density.node_width / 2 + 2
        if not window:
            y += 3
        elif self.nodes[path].role is MIN:
            y -= 2.5
        else:
            y -= 6.5
        yield Text(x, y, value, self.density.type_size, SANS_BOLD)
        for row, line in enumerate(window, start=1):
            yield Text(x, y + 8.2 * row, line, SMALLEST_TYPE, SANS, SOFT)

    def _value_above(self, path: Path, value: str) -> tuple[Shape, ...]:
        """A node's value on the edge above it."""
        x, y = self.centres[path]
        return tuple(_edge_label(x, y - self._half_height(self.nodes[path]) - 5, value, SANS_BOLD))


_shared_parts = lru_cache(maxsize=512)(TreeParts)


class _Fitted(NamedTuple):
    """A layout that fits the width, and the text of the leaves."""

    parts: TreeParts
    indent: float  # for the level labels; 0 if there is no room for them
    payoffs: list[list[str]]  # the lines in each leaf's box


def _fitted(
    shape: Node,
    leaves: Sequence[Node],
    width: float,
    labels: Labels,
    notes: Annotations,
    tight: bool,
) -> _Fitted:
    """The roomiest layout that is at most `width` wide."""
    players = len(leaves[0].vector)
    chances = tuple((path, tuple(texts)) for path, texts in notes.chances.items())
    payoffs = [[payoff_text(leaf)] for leaf in leaves]
    widest = _widest(payoffs)
    densities = TIGHT_DENSITIES if tight else DENSITIES
    for density in densities:
        if players and density.stacked:
            payoffs = [list(map(typeset, leaf.vector)) for leaf in leaves]
            widest = _widest(payoffs)
        if density is DENSITIES[-1]:  # a dash is narrower than a minus sign
            payoffs = [[line.replace("−", "–") for line in lines] for lines in payoffs]
            widest = _widest(payoffs)
        leaf_width, _ = leaf_size = _leaf_size(widest, len(payoffs[0]), density)
        if leaf_width * len(leaves) > width:
            continue
        room = room_for(notes, density)
        drawn = tightened(density, has_edge_labels=bool(labels.move)) if tight else density
        parts = _shared_parts(shape, players, labels, chances, drawn, leaf_size, room)
        indent = _indent(parts)
        if indent + parts.layout.width <= width:
            return _Fitted(parts, indent, payoffs)
        if density is DENSITIES[-1] and parts.layout.width <= width:
            return _Fitted(parts, 0, payoffs)  # the shapes say as much, and the wording explains
    raise TooWideError


def _widest(payoffs: list[list[str]]) -> str:
    """The widest line in any leaf's box."""
    return max([line for lines in payoffs for line in lines], key=lambda line: text_width(line, 1))


def _leaf_size(widest: str, rows: int, density: Density) -> tuple[float, float]:
    """The size of a leaf's box: two characters at least, so that versions share their parts."""
    size = density.type_size
    least = "00" if density is DENSITIES[-1] else "−0"
    width = max(text_width(least, size), text_width(widest, size))
    return width + density.padding, rows * (size + 2) + 4


def draw_tree(
    tree: Node, width: float, labels: Labels, notes: Annotations = _BARE, *, tight: bool = False
) -> Drawing:
    """The figure of a tree, as roomy as `width` allows. Raises TooWideError if it cannot fit."""
    return draw_shape(shape_of(tree), tree.leaves(), width, labels, notes, tight=tight)


def draw_shape(
    shape: Node,
    leaves: Sequence[Node],
    width: float,
    labels: Labels,
    notes: Annotations = _BARE,
    *,
    tight: bool = False,
) -> Drawing:
    """As `draw_tree`, for the tree that has this shape and these leaves."""
    return _drawn(_fitted(shape, leaves, width, labels, notes, tight), notes)


def draw_parts(
    tree: Node, labels: Labels, density: Density, room: float
) -> tuple[Drawing, TreeParts]:
    """A bare figure with `room` beside each node, and its parts, for a caller that adds to it."""
    payoffs = [[payoff_text(leaf)] for leaf in tree.leaves()]
    parts = TreeParts(tree, 0, labels, (), density, _leaf_size(_widest(payoffs), 1, density), room)
    return _drawn(_Fitted(parts, _indent(parts), payoffs), _BARE), parts


@lru_cache(maxsize=512)
def _indent(parts: TreeParts) -> float:
    """The width that the level labels need."""
    return max(text_width(label.text, label.size) + 8 for label in parts.level_labels)


def _drawn(fitted: _Fitted, notes: Annotations) -> Drawing:
    parts, indent, payoffs = fitted
    unreached = _unreached(parts, notes)
    shapes: list[Shape]
    if notes.values or notes.thick or unreached:
        best_line = [notes.line[: depth + 1] for depth in range(len(notes.line))]
        skeleton = _edges_and_nodes(parts, notes.thick.union(best_line), unreached)
        shapes = [Placed(0, 0, skeleton), Placed(0, 0, _lettering(parts))]
        shapes += _solution(parts, notes)
    else:
        shapes = [Placed(0, 0, _bare_figure(parts))]
    for path, lines in zip(parts.leaves, payoffs, strict=True):
        for row, line in enumerate(lines):
            shapes.append(parts.payoff(path, row, line, path not in unreached))
    body = Placed(indent, 0, Drawing(parts.layout.width, parts.layout.height, tuple(shapes)))
    level_labels = parts.level_labels if indent else []
    return Drawing(indent + parts.layout.width, parts.layout.height, (*level_labels, body))


def _unreached(parts: TreeParts, notes: Annotations) -> frozenset[Path]:
    """The nodes that the search never visits: those on or under a cut branch."""
    unreached: set[Path] = set()
    if notes.cut_branches:
        for path in parts.nodes:
            if path in notes.cut_branches or path[:-1] in unreached:
                unreached.add(path)
    return frozenset(unreached)


@lru_cache(maxsize=256)
def _edges_and_nodes(
    parts: TreeParts, thick: frozenset[Path], unreached: frozenset[Path]
) -> Drawing:
    shapes: list[Shape] = []
    for path in parts.nodes:
        if path in unreached:
            shapes.append(parts.edge(path, _UNREACHED))
        elif path in thick:
            shapes.append(parts.edge(path, _BEST))
        elif path:  # no edge leads into the root
            shapes.append(parts.edge(path, _EDGE))
    shapes += [parts.outline(path, path not in unreached) for path in parts.nodes]
    return Drawing(parts.layout.width, parts.layout.height, tuple(shapes))


def _solution(parts: TreeParts, notes: Annotations) -> Iterator[Shape]:
    """The cut marks and values of a solved figure."""
    for path in sorted(notes.cut_branches):
        yield from parts.cut_mark(path)
    for path, value in notes.values.items():
        if parts.density.values_beside:
            yield from parts.value_beside(path, value, notes.windows.get(path, ()))
        else:
            yield from parts.value_above(path, value)


@lru_cache(maxsize=512)
def _lettering(parts: TreeParts) -> Drawing:
    return Drawing(parts.layout.width, parts.layout.height, tuple(parts.lettering()), shared=True)


@lru_cache(maxsize=512)
def _bare_figure(parts: TreeParts) -> Drawing:
    """Everything in an unsolved figure but the leaves' values."""
    shapes = [*_edges_and_nodes(parts, frozenset(), frozenset()).shapes, *parts.lettering()]
    for path, node in parts.nodes.items():
        if label := own_label(node):
            shapes += parts.value_beside(path, label)
    return Drawing(parts.layout.width, parts.layout.height, tuple(shapes), shared=True)
