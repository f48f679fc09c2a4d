"""The immutable game tree and its notation.

A *path* is the child positions, from 0, that lead from the root to a node. People count
differently: *leaves* and *moves* are numbered from 1, left to right, whatever the search order.
A *ply* is one level of edges.
"""

from qgen.subjects.games.trees.model import (
    CHANCE,
    LEAF,
    MAX,
    MIN,
    TURN,
    Node,
    Path,
    Role,
    Vector,
    branch,
    leaf,
    paths_above,
    shape_of,
    with_leaves,
)
from qgen.subjects.games.trees.names import leaf_names, leaf_numbers, node_names, with_names
from qgen.subjects.games.trees.reader import (
    NotationError,
    parse_question_tree,
    parse_tree,
    shape_and_leaves,
)
from qgen.subjects.games.trees.writer import write_tree

__all__ = [
    "CHANCE",
    "LEAF",
    "MAX",
    "MIN",
    "TURN",
    "Node",
    "NotationError",
    "Path",
    "Role",
    "Vector",
    "branch",
    "leaf",
    "leaf_names",
    "leaf_numbers",
    "node_names",
    "parse_question_tree",
    "parse_tree",
    "paths_above",
    "shape_and_leaves",
    "shape_of",
    "with_leaves",
    "with_names",
    "write_tree",
]
