"""A trace as facts that a template can put into words."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from types import SimpleNamespace
from typing import TYPE_CHECKING

from qgen.exact import Value, typeset
from qgen.subjects.games.solvers.alphabeta import minimax
from qgen.subjects.games.solvers.findings import AT_LEAST, AT_MOST, findings
from qgen.subjects.games.solvers.maxn import max_n, player_count
from qgen.subjects.games.solvers.trace import Cut, Enter, Leave, Read, Step, Trace, Update
from qgen.subjects.games.trees import MAX, Path, Role

if TYPE_CHECKING:
    from qgen.subjects.games.game import Game


def node_facts(game: Game, path: Path) -> SimpleNamespace:
    """Every node has a `label`. A leaf has a `number`, and a `name` if the teacher gave one."""
    if path not in game.facts_by_node:
        node = game.tree.at(path)
        game.facts_by_node[path] = SimpleNamespace(
            label=game.all_names[path],
            name=game.names.get(path, ""),
            role=str(node.role),
            number=game.numbers.get(path),
            value=node.value,
        )
    return game.facts_by_node[path]


def cut_facts(game: Game, cut: Cut) -> SimpleNamespace:
    """Why a node stops, and what it skips."""
    branches = [(*cut.path, position) for position in sorted(cut.skipped)]
    below = (path for branch in branches for path, _ in game.tree.at(branch).walk(branch))
    return SimpleNamespace(
        node=node_facts(game, cut.path),
        value=cut.value,
        bound=cut.bound,
        is_weak=game.rules.cutoff == "weak",
        source=setter_name(game, cut.path, game.tree.at(cut.path).role.opponent),
        skipped=[node_facts(game, branch) for branch in branches],
        skips_only_leaves=all(branch in game.numbers for branch in branches),
        leaves=[game.leaf_names[path] for path in below if path in game.numbers],
    )


def setter_name(game: Game, path: Path, player: Role) -> str:
    """The node that set the player's bound (α for MAX) which `path` inherits; "" if none did."""
    setter = game.setters.get(path, {}).get(player)
    return "" if setter is None else game.names[setter]


def cuts(game: Game) -> list[SimpleNamespace]:
    return [cut_facts(game, cut) for cut in game.trace.cuts]


def fact(game: Game, step: Step) -> SimpleNamespace:
    """The fields of one step, with its `event`, its `node` and the `depth` to indent it by."""
    facts = cut_facts(game, step) if isinstance(step, Cut) else SimpleNamespace(**step._asdict())
    facts.event, facts.node = type(step).__name__.lower(), node_facts(game, step.path)
    facts.depth = len(step.path)
    if isinstance(step, Update | Cut):  # these happen inside the node
        facts.depth += 1
    return facts


def steps(game: Game, trace: Trace) -> Iterator[SimpleNamespace]:
    """One fact for each step of a trace that has steps, with what the earlier ones add to it."""
    found = findings(trace)
    before: dict[Path, Enter | Update] = {}
    proven: set[tuple[Path, Value]] = set()
    for step in trace.steps:
        facts = fact(game, step)
        if isinstance(step, Update):
            last, node = before[step.path], trace.tree.at(step.path)
            facts.improved = isinstance(last, Enter) or last.value != step.value
            facts.narrowed = (last.alpha, last.beta) != (step.alpha, step.beta)
            facts.chance = node.chances[step.position] if node.chances else None
            # A child that is worth at most 2 does not make a MAX node worth at least 2.
            child = found.get((*step.path, step.position))
            if not child or child.sign != (AT_MOST if node.role is MAX else AT_LEAST):
                proven.add((step.path, step.returned))
            facts.is_proven = (step.path, step.value) in proven
        elif isinstance(step, Leave):
            facts.sign = found[step.path].sign
        if isinstance(step, Enter | Update):
            before[step.path] = step
        yield facts


def visits(game: Game, *, pruning: bool) -> list[SimpleNamespace]:
    """One fact for each inner node visited, in the order that they are finished."""
    trace = game.steps if pruning else minimax(game.tree, game.rules, steps=True)
    stops = {cut.path: cut_facts(game, cut) for cut in trace.cuts}
    entered = {step.path: at for at, step in enumerate(trace.steps) if isinstance(step, Enter)}
    updates: dict[Path, list[Update]] = {}
    for step in trace.steps:
        if isinstance(step, Update):
            updates.setdefault(step.path, []).append(step)
    return [
        SimpleNamespace(
            node=node_facts(game, path),
            depth=len(path),
            order=entered[path],
            returned=[update.returned for update in updates[path]],
            chances=_chances_as_searched(game, path, updates[path]),
            last_alpha=updates[path][-1].alpha,
            last_beta=updates[path][-1].beta,
            cut=stops.get(path),
            **finding._asdict(),
        )
        for path, finding in findings(trace).items()
    ]


def _chances_as_searched(game: Game, path: Path, updates: list[Update]) -> list[Fraction]:
    chances = game.tree.at(path).chances
    if not chances:
        return []
    return [chances[update.position] for update in updates]


def reached(game: Game) -> dict[str, SimpleNamespace]:
    """For each node but the root that the search reaches: how its parent stood just before."""
    latest: dict[Path, Enter | Update] = {}
    found = {}
    for step in game.steps.steps:
        if isinstance(step, Enter | Read) and step.path:
            before = latest[step.path[:-1]]
            found[game.all_names[step.path]] = SimpleNamespace(
                parent=node_facts(game, before.path),
                so_far=before.value if isinstance(before, Update) else None,
                alpha=before.alpha,
                beta=before.beta,
            )
        if isinstance(step, Enter | Update):
            latest[step.path] = step
    return found


def sums(game: Game, top: Path = ()) -> list[SimpleNamespace]:
    """How each inner node from `top` down gets its value: level by level, from the lowest."""
    inner = [(path, node) for path, node in game.tree.at(top).walk(top) if node.children]
    found = []
    for path, node in sorted(inner, key=lambda pair: -len(pair[0])):
        offered = [game.values[(*path, at)] for at in range(len(node.children))]
        found.append(
            SimpleNamespace(
                name=game.names[path],
                role=str(node.role),
                depth=len(path),
                chances=node.chances,
                offered=offered,
                shown=list(map(typeset, offered)),
                value=game.values[path],
            )
        )
    return found


def fates(game: Game, top: Path = ()) -> dict[Value, SimpleNamespace]:
    """For each value below `top`: the highest node that has it, and the parent that does not."""
    below = [path for path, _ in game.tree.at(top).walk(top) if path != top]
    found = {}
    for path in sorted(below, key=len):
        if game.values[path] not in found:
            found[game.values[path]] = SimpleNamespace(
                node=node_facts(game, path),
                parent=node_facts(game, path[:-1]),
                taken=game.values[path[:-1]],
            )
    return found


def choices(game: Game) -> list[SimpleNamespace]:
    """For utility vectors: what each node's player is offered and takes, from the leaves up."""
    backup, players = max_n(game.tree, game.rules), player_count(game.tree)
    return [
        SimpleNamespace(
            node=node_facts(game, path),
            player=len(path) % players + 1,
            offered=[backup.vectors[child] for child in game.children(path)],
            taken=backup.vectors[path],
            is_tie=path in backup.ties,
        )
        for path in backup.choices
    ]
