"""An alpha-beta search as a teacher tells it: a line for each node, in the order of events."""

from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING

from qgen.exact import typeset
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
            teller.cuts[step.path] = narration.cut_facts(game, step)
        elif isinstance(step, Leave):
            teller.leave(step)
    return teller.lines


class _Teller:
    def __init__(self, game: Game) -> None:
        self.game, self.found = game, findings(game.steps)
        self.lines: list[SimpleNamespace] = []
        self.cuts: dict[Path, SimpleNamespace] = {}
        self.windows: dict[Path, Enter | Update] = {}  # the latest at each node
        self.updates: dict[Path, list[Update]] = {}
        # For a node, the child that changed its bound, until that bound is handed down.
        self.untold: dict[Path, Path] = {}

    def enter(self, step: Enter) -> None:
        self.windows[step.path], self.updates[step.path] = step, []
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
        before = self.windows[step.path]
        is_narrowed = (before.alpha, before.beta) != (step.alpha, step.beta)
        if is_narrowed and not self.game.tree.at(step.path).chances:
            self.untold[step.path] = (*step.path, step.position)
        self.windows[step.path] = step
        self.updates[step.path].append(step)

    def leave(self, step: Leave) -> None:
        node, line = self.game.tree.at(step.path), self._line(step.path)
        updates = self.updates[step.path]
        line.returned = [self._returned(update) for update in updates]
        line.cut = self.cuts.get(step.path)
        if line.cut or node.chances:  # other lines do not name the children
            line.children = [self._child(update) for update in updates]
            line.reads_only_leaves = all(child.node.number for child in line.children)
        line.value, line.sign, alpha, beta = self.found[step.path]
        line.bound = bound = beta if node.role is MAX else alpha
        is_past = line.value > bound if node.role is MAX else line.value < bound
        is_level = line.value == bound and self.game.rules.cutoff == "weak"
        if node.role in (MAX, MIN) and not line.cut and (is_past or is_level):
            too_late = Cut(step.path, line.value, bound, skipped=())
            line.late_cut = narration.cut_facts(self.game, too_late)
        self.lines.append(line)

    def _returned(self, update: Update) -> str:
        """What a child gave its parent, such as 4 or ≥4."""
        child = self.found.get((*update.path, update.position))
        return (child.sign if child else EXACTLY) + typeset(update.returned)

    def _child(self, update: Update) -> SimpleNamespace:
        chances = self.game.tree.at(update.path).chances
        return SimpleNamespace(
            node=narration.node_facts(self.game, (*update.path, update.position)),
            value=update.returned,
            chance=chances[update.position] if chances else None,
        )

    def _line(self, path: Path) -> SimpleNamespace:
        """A line about a leaf, to which `leave` adds what an inner node has."""
        node = narration.node_facts(self.game, path)
        return SimpleNamespace(
            node=node,
            value=node.value,
            sign=EXACTLY,
            returned=[],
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
