"""Fail-soft alpha-beta, with expectiminimax at chance nodes, and plain minimax."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any

from qgen.exact import Value, simplest
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.trace import Bound, Cut, Enter, Leave, Read, Step, Trace, Update
from qgen.subjects.games.trees import MAX, Node, Path

_ANY_RULES = Rules()


class AlphaBeta:
    """One search. `max_value` and `min_value` are the textbook's MAX-VALUE and MIN-VALUE.

    Each small decision is a method, so that a mistaken search can override just that.
    """

    def __init__(self, tree: Node, rules: Rules, *, steps: bool = False) -> None:
        self.tree = tree
        self.leftwards = rules.order == "rtl"
        self.weak = rules.cutoff == "weak"
        self.recording = steps
        self.steps: list[Step] = []
        self.pruned: list[int] = []  # the leaves' places in the search's order
        self.cuts: list[Cut] = []
        self.leaves_passed = 0
        self.move = 0

    def run(self) -> Trace:
        value = self.value(self.tree, (), -inf, inf)
        pruned, cuts, steps = tuple(self.pruned), tuple(self.cuts), tuple(self.steps)
        if self.leftwards:
            pruned = tuple(map(self.leaf_number, reversed(pruned)))
        return Trace(self.tree, value, self.move, self.leftwards, pruned, cuts, steps)

    def value(self, node: Node, path: Path, alpha: Bound, beta: Bound) -> Value:
        if not node.children:
            self.leaves_passed += 1
            if self.recording:
                self.steps.append(Read(path, self.leaf_number(self.leaves_passed), node.value))
            return node.value
        if self.recording:
            self.steps.append(Enter(path, alpha, beta))
        if node.chances:
            value = self.expected_value(node, path, alpha, beta)
        elif self.maximises(node):
            value = self.max_value(node, path, alpha, beta)
        else:
            value = self.min_value(node, path, alpha, beta)
        if self.recording:
            self.steps.append(Leave(path, value))
        return value

    def max_value(self, node: Node, path: Path, alpha: Bound, beta: Bound) -> Value:
        value: Any = -inf  # a number from the first child on
        children, recording = node.children, self.recording
        for position in self.order(node):
            child = children[position]
            if child.children or recording:
                low, high = self.window(path, True, alpha, beta)
                returned = self.value(child, (*path, position), low, high)
            else:  # what `value` does for a leaf, without the cost of a call
                returned = child.value
                self.leaves_passed += 1
            is_better = returned > value
            if is_better:
                value = returned
                if value > alpha:
                    alpha = value
                if not path:
                    self.move = position + 1
            if recording:
                self.steps.append(Update(path, position, returned, value, alpha, beta))
            if is_better and self.stops(path, True, value, beta):
                self.cut_off(node, path, position, value, beta)
                break
        return value  # type: ignore[no-any-return]

    def min_value(self, node: Node, path: Path, alpha: Bound, beta: Bound) -> Value:
        value: Any = inf
        children, recording = node.children, self.recording
        for position in self.order(node):
            child = children[position]
            if child.children or recording:
                low, high = self.window(path, False, alpha, beta)
                returned = self.value(child, (*path, position), low, high)
            else:
                returned = child.value
                self.leaves_passed += 1
            is_better = returned < value
            if is_better:
                value = returned
                if value < beta:
                    beta = value
                if not path:
                    self.move = position + 1
            if recording:
                self.steps.append(Update(path, position, returned, value, alpha, beta))
            if is_better and self.stops(path, False, value, alpha):
                self.cut_off(node, path, position, value, alpha)
                break
        return value  # type: ignore[no-any-return]

    def expected_value(self, node: Node, path: Path, alpha: Bound, beta: Bound) -> Value:
        """The weighted mean. Nothing is pruned across it: each outcome gets a fresh window."""
        total: Value = 0
        for position in self.order(node):
            returned = self.value(node.children[position], (*path, position), -inf, inf)
            total = simplest(total + self.weight(node, position) * returned)
            if self.recording:
                self.steps.append(Update(path, position, returned, total, -inf, inf))
        return total

    # Keeping the trace

    def leaf_number(self, place: int) -> int:
        """The number of the leaf that has this place in the search's order. Both start at 1."""
        return self.tree.leaf_count + 1 - place if self.leftwards else place

    def cut_off(self, node: Node, path: Path, position: int, value: Value, bound: Bound) -> None:
        """Note that the children after `position` are skipped. After the last, that is no cut."""
        later = range(position + 1, len(node.children))
        if skipped := tuple(reversed(range(position)) if self.leftwards else later):
            first = self.leaves_passed + 1
            for at in skipped:
                self.leaves_passed += node.children[at].leaf_count
            self.pruned += range(first, self.leaves_passed + 1)
            self.cuts.append(Cut(path, value, bound, skipped))
            if self.recording:
                self.steps.append(self.cuts[-1])

    # The decisions that a mistake changes

    def maximises(self, node: Node) -> bool:
        return node.role is MAX

    def order(self, node: Node) -> Sequence[int]:
        positions = range(len(node.children))
        return positions[::-1] if self.leftwards else positions

    def window(self, path: Path, maximising: bool, alpha: Bound, beta: Bound) -> tuple[Bound, ...]:
        """The α and β that the node at `path` hands to its next child."""
        return alpha, beta

    def stops(self, path: Path, maximising: bool, value: Value, bound: Bound) -> bool:
        if value == bound:
            return self.weak
        return value > bound if maximising else value < bound

    def weight(self, node: Node, position: int) -> Value:
        return node.chances[position]


class Minimax(AlphaBeta):
    def stops(self, path: Path, maximising: bool, value: Value, bound: Bound) -> bool:
        return False


def alpha_beta(tree: Node, rules: Rules, *, steps: bool = False) -> Trace:
    return AlphaBeta(tree, rules, steps=steps).run()


def minimax(tree: Node, rules: Rules, *, steps: bool = False) -> Trace:
    return Minimax(tree, rules, steps=steps).run()


@lru_cache(maxsize=16)
def search_with_steps(tree: Node, rules: Rules, *, pruning: bool) -> Trace:
    """The search with every step. It is cached, since a solution's words and figure share it."""
    search = alpha_beta if pruning else minimax
    return search(tree, rules, steps=True)


@lru_cache(maxsize=64)
def exact_value(node: Node) -> Value:
    return alpha_beta(node, _ANY_RULES).value if node.children else node.value


def exact_values(tree: Node) -> dict[Path, Value]:
    """The exact value of every node, leaves included."""
    steps = search_with_steps(tree, _ANY_RULES, pruning=False).steps
    return {step.path: step.value for step in steps if isinstance(step, Read | Leave)}


def rests_on_a_tie(trace: Trace, rules: Rules) -> bool:
    """Whether the other rule on equality would read other leaves than this search did."""
    if rules.cutoff == "weak":
        return any(cut.value == cut.bound for cut in trace.cuts)
    return alpha_beta(trace.tree, rules.other_cutoff()).pruned != trace.pruned


def may_cut_deep(trace: Trace) -> bool:
    """Whether a cutoff may rest on a bound from higher up than the parent of the node that stops.

    None can in the top three levels, if the players alternate there.
    """
    for cut in trace.cuts:
        if len(cut.path) > 2 or trace.tree.at(cut.path[:-1]).role is trace.tree.at(cut.path).role:
            return True
    return False


def best_moves(node: Node) -> list[int]:
    """Every optimal move. A cut-off move returns only a bound, so each is valued on its own."""
    if node.chances:
        return []
    values = [exact_value(child) for child in node.children]
    best = max(values) if node.role is MAX else min(values)
    return [move for move, value in enumerate(values, start=1) if value == best]


def best_line(tree: Node, rules: Rules) -> Path:
    """Best play from the root to a leaf or a chance node, taking the first best move searched."""
    path: Path = ()
    while tree.children and not tree.chances:
        position = alpha_beta(tree, rules).move - 1
        path, tree = (*path, position), tree.children[position]
    return path
