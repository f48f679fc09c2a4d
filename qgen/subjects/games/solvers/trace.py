"""What a search did. Keys, solved figures and worked solutions all derive from this."""

from typing import NamedTuple

from qgen.exact import Value
from qgen.subjects.games.trees import Node, Path

Bound = Value | float  # a float is always an infinity


class Enter(NamedTuple):
    path: Path
    alpha: Bound
    beta: Bound


class Read(NamedTuple):
    path: Path
    number: int
    value: Value


class Update(NamedTuple):
    """The node's value and window once the child at `position` has returned `returned`."""

    path: Path
    position: int
    returned: Value
    value: Value
    alpha: Bound
    beta: Bound


class Cut(NamedTuple):
    """The node stops because `value` has passed `bound`. At least one child is skipped."""

    path: Path
    value: Value
    bound: Bound
    skipped: tuple[int, ...]


class Leave(NamedTuple):
    path: Path
    value: Value


Step = Enter | Read | Update | Cut | Leave


class Trace(NamedTuple):
    tree: Node
    value: Value
    move: int  # the first best move in search order; 0 at a chance root
    leftwards: bool  # whether it searched from right to left
    pruned_leaves: tuple[int, ...]  # their numbers, in rising order
    cuts: tuple[Cut, ...]
    steps: tuple[Step, ...]  # empty unless asked for

    @property
    def pruned(self) -> list[int]:
        return list(self.pruned_leaves)

    @property
    def pruned_count(self) -> int:
        return len(self.pruned_leaves)

    @property
    def examined(self) -> tuple[int, ...]:
        """The numbers of the other leaves, in the order read."""
        numbers, pruned = range(1, self.tree.leaf_count + 1), set(self.pruned_leaves)
        in_order = reversed(numbers) if self.leftwards else numbers
        return tuple([number for number in in_order if number not in pruned])

    @property
    def examined_count(self) -> int:
        return self.tree.leaf_count - self.pruned_count

    @property
    def cut_branches(self) -> list[Path]:
        """The children skipped at each cutoff; the edges below them are not counted again."""
        return [(*cut.path, position) for cut in self.cuts for position in cut.skipped]

    @property
    def skipped_nodes(self) -> int:
        """Nodes never visited, leaves included."""
        return sum(1 for path in self.cut_branches for _ in self.tree.at(path).nodes())
