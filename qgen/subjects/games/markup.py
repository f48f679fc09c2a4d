"""The figures that <tree>, <board> and <playouts> stand for: as shapes, and in words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from types import SimpleNamespace
from xml.etree.ElementTree import Element

from qgen import limits
from qgen.figures.shapes import Drawing, TooWideError
from qgen.subjects.games.figures.annotations import Annotations, payoff_text, solved
from qgen.subjects.games.figures.board import draw_board
from qgen.subjects.games.figures.playouts import draw_playouts
from qgen.subjects.games.figures.search_notes import SOLVED_VIEWS, view_notes, with_unread
from qgen.subjects.games.figures.tree import Labels, draw_shape, draw_tree
from qgen.subjects.games.figures.tree_layout import chance_texts
from qgen.subjects.games.playouts import parse_playouts
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.mcts import mover_into
from qgen.subjects.games.trees import (
    LEAF,
    Node,
    leaf_names,
    leaf_numbers,
    node_names,
    parse_question_tree,
    shape_and_leaves,
    with_leaves,
)
from qgen.wording.tags import MarkupError
from qgen.wording.templates import Wording

_VARYING_CHANCES = ["p", "1 − p"]


def draw_figure(element: Element, width: float) -> Drawing:
    if element.tag == "board":
        return draw_board(element.get("squares", ""))
    if element.tag == "playouts":
        return _playouts(element, width)
    labels = Labels()
    if "labels" in element.attrib:
        labels = Labels(*element.attrib["labels"].split("|")[:6])
    notation, tight = element.get("notation", ""), "tight" in element.attrib
    if "varying" in element.attrib:
        return _tree_with_p(notation, element.attrib["varying"], labels, width, tight)
    rules = Rules(element.get("order", "ltr"), element.get("cutoff", "weak"))
    return _tree(notation, element.get("show", ""), rules, labels, width, tight)


def _drawable(notation: str) -> tuple[Node, Sequence[Node]]:
    """The tree's shape and its leaves."""
    shape, leaves = shape_and_leaves(notation)
    if len(leaves) > limits.FIGURE_LEAVES:
        raise TooWideError
    return shape, leaves


@lru_cache(maxsize=64)
def _tree(
    notation: str, show: str, rules: Rules, labels: Labels, width: float, tight: bool
) -> Drawing:
    shape, leaves = _drawable(notation)
    if not show.strip():
        return draw_shape(shape, leaves, width, labels, tight=tight)
    tree = parse_question_tree(notation)
    if show == "shape":
        blank = with_leaves(tree, repeat(Node(LEAF, unknown=" ")))
        return draw_tree(blank, width, labels, tight=tight)
    view, *details = show.split()
    if view == "unread":
        return draw_tree(with_unread(tree, details), width, labels, tight=tight)
    if view in SOLVED_VIEWS:
        notes = view_notes(tree, rules, view, details)
    else:
        notes = solved(tree, rules, pruning=show == "search")
    return draw_shape(shape, leaves, width, labels, notes)


def _tree_with_p(notation: str, name: str, labels: Labels, width: float, tight: bool) -> Drawing:
    """The named chance node shows p and 1 − p in place of its probabilities."""
    shape, leaves = _drawable(notation)
    paths = {known: path for path, known in node_names(shape).items()}
    if name not in paths or len(shape.at(paths[name]).chances) != 2:
        raise MarkupError(f'in <tree>, varying="{name}" must name a chance node with two outcomes.')
    notes = Annotations(chances={paths[name]: _VARYING_CHANCES})
    return draw_shape(shape, leaves, width, labels, notes, tight=tight)


def _playouts(element: Element, width: float) -> Drawing:
    root = parse_playouts(element.get("counts", ""))
    paths = {name: path for path, name in root.names().items()}
    turns = element.get("labels", "MAX to move|MIN to move").split("|")
    return draw_playouts(root, width, turns, paths.get(element.get("selected", ""), ()))


def _describe_playouts(figure: Element, wording: Wording) -> str:
    root = parse_playouts(figure.get("counts", ""))
    names = root.names()
    nodes = [
        SimpleNamespace(
            name=names[path],
            owner=mover_into(path).value,
            wins=node.wins,
            visits=node.visits,
            children=[names[*path, at] for at in range(len(node.children))],
        )
        for path, node in root.walk()
    ]
    return wording.say("mcts", "described", nodes)


def describe_figure(figure: Element, wording: Wording) -> str:
    if figure.tag == "board":
        return wording.say("trees", "board_described", figure.get("squares", ""))
    if figure.tag == "playouts":
        return _describe_playouts(figure, wording)
    show, *details = figure.get("show", "").split() or [""]
    if show in ("values", "search", *SOLVED_VIEWS):
        return wording.say("trees", "solved_described")
    tree = parse_question_tree(figure.get("notation", ""))
    if show == "unread":
        tree = with_unread(tree, details)
    names, numbers = node_names(tree) | leaf_names(tree), leaf_numbers(tree)
    players = len(tree.leaves()[0].vector)
    nodes = []
    for path, node in tree.walk():
        is_varying = names[path] == figure.get("varying")
        chances = _VARYING_CHANCES if is_varying else chance_texts(node.chances)
        children = [
            SimpleNamespace(
                name=names.get((*path, at), ""),
                number=numbers.get((*path, at)),
                payoff="" if child.children or show == "shape" else payoff_text(child),
                chance=chances[at] if chances else "",
            )
            for at, child in enumerate(node.children)
        ]
        if children:
            player = len(path) % players + 1 if players else 0
            facts = {"estimate": node.estimate, "noisy": node.noisy, "children": children}
            nodes.append(
                SimpleNamespace(name=names[path], role=node.role.value, player=player, **facts)
            )
    return wording.say("trees", "described", nodes)
