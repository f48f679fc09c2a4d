"""Where each node of a tree goes. Every subtree has a strip of its own, so nothing overlaps."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from qgen.exact import decimal_places, typeset
from qgen.figures.shapes import SMALLEST_TYPE, Point
from qgen.fonts import SANS_BOLD, text_width
from qgen.subjects.games.figures.annotations import Annotations
from qgen.subjects.games.trees import Node, Path


class Density(NamedTuple):
    """How tightly a tree is drawn. Lengths are in points."""

    type_size: float
    node_width: float  # of a triangle
    padding: float  # inside a leaf's box
    gap: float  # between siblings
    family_gap: float  # between cousins
    level_height: float
    values_beside: bool = True  # else on the edge above the node, without α and β
    stacked: bool = False  # a vector runs down its box
    staggered: bool = False  # the leaves' names take two rows in turn


# From the roomiest to the tightest.
DENSITIES = (
    Density(10, 30, 9, 10, 28, 50),
    Density(9.5, 28, 7, 5, 13, 46),
    Density(9, 26, 5, 2.5, 8, 44),
    Density(8, 25, 4.2, 0, 6, 44),
    Density(SMALLEST_TYPE, 24, 4, 0, 4, 44),
    Density(8, 25, 4.2, 0, 6, 48, values_beside=False, stacked=True),
    Density(SMALLEST_TYPE, 24, 2.8, 0, 3, 48, values_beside=False, stacked=True, staggered=True),
    Density(SMALLEST_TYPE, 22, 1.6, 0, 1.8, 48, values_beside=False, stacked=True, staggered=True),
)
TIGHT_DENSITIES = DENSITIES[2:]  # for the compact layout
EDGE_LABEL_AT = 0.58  # of the way from parent to child
SECOND_ROW = 9  # how far below the first row of text under the leaves
_SHORT_NAME = 4  # characters. In two rows, such a name may reach under its neighbours' boxes


class Layout(NamedTuple):
    """Where the nodes are, and the size of the whole."""

    density: Density
    centres: dict[Path, Point]
    leaf_size: Point
    width: float
    height: float


def tightened(density: Density, *, has_edge_labels: bool) -> Density:
    """The density with lower levels and smaller nodes. The type stays as large."""
    return density._replace(node_width=22, level_height=40 if has_edge_labels else 34)


def chance_texts(chances: tuple[Fraction, ...]) -> list[str]:
    """A node's probabilities, as all decimals or all fractions so that they are easy to compare."""
    are_short = all(decimal_places(chance) in (0, 1, 2) for chance in chances)
    return [typeset(chance) if are_short else str(chance) for chance in chances]


def fits_inside(name: str, density: Density) -> bool:
    """Whether a node's name fits inside its outline."""
    return text_width(name, SMALLEST_TYPE) <= density.node_width * 0.6


def own_label(node: Node) -> str:
    """An inner node's evaluation, and the star that marks it noisy."""
    label = "" if node.estimate is None else f"[{typeset(node.estimate)}]"
    return f"{label}*" if node.noisy else label


def room_for(notes: Annotations, density: Density) -> float:
    """The width that every node leaves for its solution; rounded up, so that layouts recur."""
    if not (notes.values or notes.windows):
        return 0
    size = density.type_size if density.values_beside else SMALLEST_TYPE
    widths = [text_width(value, size, SANS_BOLD) for value in set(notes.values.values())]
    if density.values_beside:
        lines = set().union(*notes.windows.values())
        widths += [text_width(line, SMALLEST_TYPE) for line in lines]
    return 2 * ceil(max(widths, default=0) / 2)


def lay_out(
    tree: Node,
    names: Mapping[Path, str],
    edge_labels: Mapping[Path, Sequence[str]],
    density: Density,
    leaf_size: Point,
    room: float,
    *,
    numbered: bool = False,
) -> Layout:
    """Place every node, leaving `room` beside or above each for its solution.

    `numbered` leaves have their numbers under them, above any names.
    """
    size = density.type_size
    leaf_width, leaf_height = leaf_size
    xs: dict[Path, float] = {}
    # Every leaf has room for the last one's number, so that they are evenly spaced.
    widest = str(tree.leaf_count) if numbered or density.staggered else f"L{tree.leaf_count}"
    number_width = text_width(widest, SMALLEST_TYPE) + 2
    is_staggered = density.staggered and not numbered

    def reach(node: Node, path: Path) -> Point:
        """How far the node and its labels extend to the left and to the right."""
        name = names.get(path, "")
        if not node.children:
            if is_staggered and len(name) <= _SHORT_NAME:
                name = ""
            half = max(leaf_width, number_width, text_width(name, SMALLEST_TYPE) + 2) / 2
            return half, half
        left = right = density.node_width / 2 + 1
        if not density.values_beside:
            left = right = max(left, room / 2 + 1)
        if not fits_inside(name, density):
            left += text_width(name, size) + 3
        if not room:
            beside = text_width(own_label(node), size, SANS_BOLD)
        else:
            beside = room if density.values_beside else 0
        if beside:
            right += beside + 3
        return left, right

    def place(node: Node, path: Path, start: float, least: float) -> float:
        """Put the subtree in a strip from `start`, at least `least` wide; return its end."""
        left, right = reach(node, path)
        labels = edge_labels.get(path, ())
        label_width = max((text_width(label, SMALLEST_TYPE) for label in labels), default=0)
        least_for_child = (label_width + 6) / EDGE_LABEL_AT if label_width else 0
        end, placed_before = start, len(xs)
        for at, child in enumerate(node.children):
            if at > 0:
                are_leaves = not (child.children or node.children[at - 1].children)
                end += density.gap if are_leaves else density.family_gap
            end = place(child, (*path, at), end, least_for_child)
        x = start
        if node.children:
            x = _parent_x([xs[*path, at] for at in range(len(node.children))])
        shift = max(0, start + left - x, (least - (end - start)) / 2)
        if shift and node.children:
            for descendant in list(xs)[placed_before:]:
                xs[descendant] += shift
        xs[path] = x + shift
        return max(end + shift, xs[path] + right, start + least)

    width = place(tree, (), 0, 0)
    level = density.level_height
    if tree.plies() > 3 and not (room and edge_labels):
        level *= 0.86
    level = max(level, leaf_height + 22)
    if any(node.chances for node in tree.nodes()):
        level += 6
    top = density.node_width / 2 + (3 if density.values_beside else 12)
    centres = {path: (x, top + len(path) * level) for path, x in xs.items()}
    has_named_leaf = any(names.get(path) for path in xs if not tree.at(path).children)
    below_leaves = 13 + SECOND_ROW if is_staggered or (numbered and has_named_leaf) else 13
    height = top + tree.plies() * level - 8 + leaf_height + below_leaves
    return Layout(density, centres, leaf_size, width, height)


def _parent_x(childrens_xs: list[float]) -> float:
    """Where a node goes: midway between its first and last child."""
    midway = (childrens_xs[0] + childrens_xs[-1]) / 2
    if len(childrens_xs) % 2 == 1:
        middle_child = childrens_xs[len(childrens_xs) // 2]
        if abs(middle_child - midway) < 6:  # an edge that is nearly upright looks wrong
            return middle_child
    return midway
