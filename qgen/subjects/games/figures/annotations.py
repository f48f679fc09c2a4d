"""What a solved figure adds to a bare tree."""

from collections.abc import Mapping
from typing import NamedTuple

from qgen.exact import typeset
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.alphabeta import best_line, search_with_steps
from qgen.subjects.games.solvers.findings import findings
from qgen.subjects.games.solvers.maxn import max_n
from qgen.subjects.games.trees import TURN, Node, Path, Vector


class Annotations(NamedTuple):
    """The text and marks that are drawn on a tree, each at a node's path."""

    values: Mapping[Path, str] = {}
    windows: Mapping[Path, tuple[str, str]] = {}  # α and β on entering the node
    cut_branches: frozenset[Path] = frozenset()
    line: Path = ()  # of best play
    chances: Mapping[Path, list[str]] = {}  # printed in place of a node's probabilities
    thick: frozenset[Path] = frozenset()  # further edges to draw as the line is, such as a strategy


def vector_text(vector: Vector) -> str:
    return f"({', '.join(map(typeset, vector))})"


def payoff_text(leaf: Node) -> str:
    """What a leaf's box shows."""
    if leaf.vector:
        return vector_text(leaf.vector)
    return leaf.unknown or typeset(leaf.value)


def solved(tree: Node, rules: Rules, *, pruning: bool) -> Annotations:
    """What a search of the tree finds: its values, windows, cuts and line of best play."""
    if tree.role is TURN:
        backup = max_n(tree, rules)
        inner = {path: vector_text(backup.vectors[path]) for path in backup.choices}
        return Annotations(inner, line=backup.line)
    trace = search_with_steps(tree, rules, pruning=pruning)
    values, windows = {}, {}
    for path, (value, sign, alpha, beta) in findings(trace).items():
        values[path] = sign + typeset(value)
        if pruning and not tree.at(path).chances:
            windows[path] = (f"α={typeset(alpha)}", f"β={typeset(beta)}")
    line: Path = ()
    if trace.move:
        line = (trace.move - 1, *best_line(tree.children[trace.move - 1], rules))
    return Annotations(values, windows, frozenset(trace.cut_branches), line)
