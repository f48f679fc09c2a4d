"""An alpha-beta search as a teacher tells it: a line for each node, in the order of events."""

from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING

from qgen.subjects.games import narration
from qgen.subjects.games.solvers.findings import EXACTLY, findings
from qgen.subjects.games.solvers.trace import Cut, Enter, Leave, Update
from qgen.subjects.games.trees import MAX, MIN, Path

if TYPE_CHECKING:
    from qgen.subjects.games.game import Game


def story(game: Game, until: Path | None = None) -> list[SimpleNamespace]:
    """The lines up to the moment that the search enters `until`, or to its end."""
    teller = _Teller(game)
    for step in game.steps.steps:
        if isinstance(step, Enter):
            teller.enter(step)
            if step.path == until:
                break
        elif isinstance(step, Update):
            teller.update(step)
        elif isinstance(step, Cut):
            teller.cuts[step.path] = narration.fact(game, step)
        elif isinstance(step, Leave):
            teller.leave(step)
    return teller.lines


class _Teller:
    def __init__(self, game: Game) -> None:
        self.game, self.found = game, findings(game.steps)
        self.lines: list[SimpleNamespace] = []
        self.cuts: dict[Path, SimpleNamespace] = {}
        self.windows: dict[Path, Enter | Update] = {}  # the latest at each node
        self.returns: dict[Path, list[SimpleNamespace]] = {}
        # For a node, the child that changed its bound, until that bound is handed down.
        self.untold: dict[Path, Path] = {}

    def enter(self, step: Enter) -> None:
        self.windows[step.path], self.returns[step.path] = step, []
        parent = step.path[:-1]
        if parent in self.untold:
            child = self.untold.pop(parent)
            if child in self.game.numbers:
                self.lines.append(self._line(child))
            self.lines[-1].sets = SimpleNamespace(
                node=narration.node_facts(self.game, parent),
                through=self.game.names[step.path],
            )

    def update(self, step: Update) -> None:
        child, before = (*step.path, step.position), self.windows[step.path]
        chances = self.game.tree.at(step.path).chances
        self.returns[step.path].append(
            SimpleNamespace(
                node=narration.node_facts(self.game, child),
                value=step.returned,
                sign=self.found[child].sign if child in self.found else EXACTLY,
                chance=chances[step.position] if chances else None,
            )
        )
        if not chances and (before.alpha, before.beta) != (step.alpha, step.beta):
            self.untold[step.path] = child
        self.windows[step.path] = step

    def leave(self, step: Leave) -> None:
        line = self._line(step.path)
        line.children, line.cut = self.returns[step.path], self.cuts.get(step.path)
        line.reads_only_leaves = all(child.node.number for child in line.children)
        line.value, line.sign, alpha, beta = self.found[step.path]
        role = self.game.tree.at(step.path).role
        line.bound = bound = beta if role is MAX else alpha
        is_past = line.value > bound if role is MAX else line.value < bound
        is_level = line.value == bound and self.game.rules.cutoff == "weak"
        if role in (MAX, MIN) and not line.cut and (is_past or is_level):
            too_late = Cut(step.path, line.value, bound, skipped=())
            line.late_cut = narration.fact(self.game, too_late)
        self.lines.append(line)

    def _line(self, path: Path) -> SimpleNamespace:
        """A line about a leaf, to which `leave` adds what an inner node has."""
        node = narration.node_facts(self.game, path)
        return SimpleNamespace(
            node=node,
            value=node.value,
            sign=EXACTLY,
            children=[],
            cut=None,
            late_cut=None,
            sets=None,
        )


def stops(game: Game) -> dict[str, object]:
    """By each inner node's name: its cutoff, else its line, or else the cutoff that hides it."""
    cuts = narration.cuts(game)
    hidden = {
        game.names[path]: facts
        for cut, facts in zip(game.trace.cuts, cuts, strict=True)
        for position in cut.skipped
        for path, node in game.tree.at((*cut.path, position)).walk((*cut.path, position))
        if node.children
    }
    lines = {line.node.label: line for line in story(game)}
    return {"cuts": {cut.node.name: cut for cut in cuts}, "lines": lines, "hidden": hidden}
