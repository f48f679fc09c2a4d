"""Where each node of a tree goes. Every subtree has a strip of its own, so nothing overlaps."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from qgen.exact import decimal_places, typeset
from qgen.figures.annotations import Annotations
from qgen.figures.shapes import SMALLEST_TYPE, Point
from qgen.fonts import SANS, SANS_BOLD, typefaces
from qgen.trees import Node, Path


class Density(NamedTuple):
    type_size: float
    node: float  # the width of a triangle
    padding: float  # inside a leaf's box
    gap: float  # between siblings
    family_gap: float  # between cousins
    level: float
    values_beside: bool = True  # else on the edge above the node, without α and β
    stacked: bool = False  # a vector runs down its box


DENSITIES = (
    Density(10, 30, 9, 10, 28, 50),
    Density(9.5, 28, 7, 5, 13, 46),
    Density(9, 26, 5, 2.5, 8, 44),
    Density(8, 25, 3, 1.5, 6, 44),
    Density(SMALLEST_TYPE, 24, 3, 1.2, 4, 44),
    Density(8, 25, 3, 1.5, 6, 48, values_beside=False, stacked=True),
    Density(SMALLEST_TYPE, 22, 1.6, 0, 1.8, 48, values_beside=False, stacked=True),
)
EDGE_LABEL_AT = 0.58  # of the way from parent to child


class Layout(NamedTuple):
    density: Density
    centres: dict[Path, Point]
    leaf_size: Point
    width: float
    height: float


def text_width(text: str, size: float, style: str = SANS) -> float:
    return typefaces().width(text, style, size)


def chance_texts(chances: tuple[Fraction, ...]) -> list[str]:
    """All decimals or all fractions, so that one node's outcomes are easy to compare."""
    short = all((decimal_places(chance) or 9) <= 2 for chance in chances)
    return [typeset(chance) if short else str(chance) for chance in chances]


def fits_inside(name: str, density: Density) -> bool:
    return text_width(name, SMALLEST_TYPE) <= density.node * 0.6


def side_labels(node: Node, path: Path, notes: Annotations, density: Density) -> list[str]:
    """The lines at a node's right; the first is its value or its evaluation."""
    if path in notes.values:
        return [notes.values[path], *notes.windows.get(path, ())] if density.values_beside else []
    if node.estimate is None:
        return ["*"] * node.noisy
    return [f"[{typeset(node.estimate)}]{'*' * node.noisy}"]


def lay_out(
    tree: Node,
    names: Mapping[Path, str],
    notes: Annotations,
    density: Density,
    leaf_size: Point,
    move_width: float,
) -> Layout:
    size = density.type_size
    xs: dict[Path, float] = {}
    number_width = text_width(str(tree.leaf_count), SMALLEST_TYPE) + 2

    def reach(node: Node, path: Path) -> Point:
        """How far the node and its labels extend to the left and to the right."""
        name = names.get(path, "")
        if not node.children:
            half = max(leaf_size[0], number_width, text_width(name, SMALLEST_TYPE) + 2) / 2
            return half, half
        left = right = density.node / 2 + 1
        if path in notes.values and not density.values_beside:
            left = right = max(
                left, text_width(notes.values[path], SMALLEST_TYPE, SANS_BOLD) / 2 + 1
            )
        if not fits_inside(name, density):
            left += text_width(name, size) + 3
        if beside := side_labels(node, path, notes, density):
            widths = [text_width(line, SMALLEST_TYPE) for line in beside[1:]]
            right += max([text_width(beside[0], size, SANS_BOLD), *widths]) + 3
        return left, right

    def place(node: Node, path: Path, start: float, least: float) -> float:
        """Put the subtree in a strip from `start`, at least `least` wide; return its end."""
        left, right = reach(node, path)
        labels = [text_width(text, SMALLEST_TYPE) for text in chance_texts(node.chances)]
        label = max([*labels, 0 if path else move_width])
        end, first = start, len(xs)
        for at, child in enumerate(node.children):
            if at:
                are_leaves = not (child.children or node.children[at - 1].children)
                end += density.gap if are_leaves else density.family_gap
            end = place(child, (*path, at), end, (label + 6) / EDGE_LABEL_AT if label else 0)
        x = (xs[*path, 0] + xs[*path, len(node.children) - 1]) / 2 if node.children else start
        shift = max(0, start + left - x, (least - (end - start)) / 2)
        if shift:
            for moved in list(xs)[first:] if node.children else ():
                xs[moved] += shift
        xs[path] = x + shift
        return max(end + shift, xs[path] + right, start + least)

    width = place(tree, (), 0, 0)
    level = max(density.level, leaf_size[1] + 22) + 6 * any(node.chances for node in tree.nodes())
    top = density.node / 2 + (3 if density.values_beside else 12)
    centres = {path: (x, top + len(path) * level) for path, x in xs.items()}
    below_leaves = 22 if any(names.get(path) for path in xs if not tree.at(path).children) else 13
    height = top + tree.plies() * level - 8 + leaf_size[1] + below_leaves
    return Layout(density, centres, leaf_size, width, height)
