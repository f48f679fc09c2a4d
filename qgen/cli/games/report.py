"""A solution as lines of text."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from qgen.cli.console import counted
from qgen.errors import first_few
from qgen.exact import exact_text, typeset
from qgen.subjects.games.figures.annotations import Annotations, payoff_text, vector_text
from qgen.subjects.games.leaf_range import UNBOUNDED, LeafRange
from qgen.subjects.games.solvers.alphabeta import alpha_beta
from qgen.subjects.games.trees import CHANCE, TURN, Node, Path, leaf_numbers, node_names
from qgen.workflows.games.problem import Problem

_MOST_DRAWN, _MOST_LISTED, _MOST_STRATEGIES = 300, 100, 10

Solution = dict[str, Any]


def report(problem: Problem, solution: Solution, depth: int | None) -> Iterator[str]:
    """The lines to print, with hyphens for minus signs so that a number can be pasted."""
    return (line.replace("−", "-") for line in _lines(problem, solution, depth))


def _lines(problem: Problem, solution: Solution, depth: int | None) -> Iterator[str]:
    tree = problem.tree
    if tree.leaf_count <= _MOST_DRAWN:
        yield from _outline(tree, problem.notes())
        yield ""
    if "trace" in solution:
        yield from (*solution["trace"], "")
    if problem.unknown:
        yield from _intervals(tree, solution)
    elif tree.role is TURN:
        yield from _vectors(solution)
        yield (
            f"Round brackets hold the utilities of {len(solution['value'])} players. "
            "For MAX against MIN, use square brackets only."
        )
    else:
        yield from _numbers(tree, solution)
    if "strategies" in solution:
        yield from _strategies(solution)
    if problem.algorithm == "sss":
        yield from _best_first(problem, solution)
    elif tree.role is not TURN:
        yield from _depth_first(problem)
    if depth is not None:
        yield (
            f"With a limit of {counted(depth, 'ply', 'plies')}, a node at the limit counts as a "
            "leaf, and its evaluation is only an estimate."
        )


def _depth_first(problem: Problem) -> Iterator[str]:
    direction = "left to right" if problem.rules.order == "ltr" else "right to left"
    rule = "pruning" if problem.rules.cutoff == "weak" else "not pruning"
    by_whom = " by Star1" if problem.algorithm == "star1" else ""
    yield f"Searched {direction}{by_whom}, {rule} on equality."
    if problem.leaf_range != UNBOUNDED:
        yield f"The search knew that every leaf is {_within(problem.leaf_range)}."
        if problem.algorithm != "star1" and problem.tree.has(CHANCE):
            yield "Nothing was pruned across a chance node. For that, add --algorithm star1."


def _within(leaf_range: LeafRange) -> str:
    low, high = map(typeset, leaf_range)
    if leaf_range.has_both_ends:
        return f"from {low} to {high}"
    return f"at least {low}" if leaf_range.has_floor else f"at most {high}"


def _best_first(problem: Problem, solution: Solution) -> Iterator[str]:
    yield f"Initial clusters: {_numbered(solution['clusters'])}"
    yield f"Order of reading: {_numbered(solution['read'])}"
    side = "leftmost" if problem.rules.order == "ltr" else "rightmost"
    by_alpha_beta = alpha_beta(problem.tree, problem.rules).examined_count
    yield (
        f"Searched by SSS*, taking the {side} of equal merits. "
        f"Alpha-beta reads {counted(by_alpha_beta, 'leaf', 'leaves')}."
    )


def _strategies(solution: Solution) -> Iterator[str]:
    yield f"Strategies for MAX: {solution['strategies']:,}"
    count, shown = solution["best_strategy_count"], solution["best_strategies"][:_MOST_STRATEGIES]
    if count == 1:
        yield f"Best strategy: {_numbered(shown[0])}"
        return
    yield f"Best strategies ({count:,} tied):"
    for strategy in shown:
        yield f"  {_numbered(strategy)}"
    if count > len(shown):
        listed = len(solution["best_strategies"])
        in_json = "all" if listed == count else f"the first {listed:,}"
        yield f"  and {count - len(shown):,} more (--json lists {in_json})"


def _numbered(leaves: Sequence[int]) -> str:
    noun = "leaf" if len(leaves) == 1 else "leaves"
    text = f"{noun} {first_few(list(map(str, leaves)), _MOST_LISTED)}"
    if len(leaves) > _MOST_LISTED:
        text += " (--json lists all)"
    return text


def _outline(tree: Node, notes: Annotations) -> Iterator[str]:
    names, numbers = node_names(tree), leaf_numbers(tree)
    players = len(tree.leaves()[0].vector)

    def lines(node: Node, path: Path, lead: str, indent: str, is_cut: bool) -> Iterator[str]:
        if node.children:
            role = f"player {len(path) % players + 1}" if players else node.role.upper()
            value = notes.values.get(path, "")
            text = f"{names[path]} ({role})"
            if value.startswith(("≤", "≥")):
                text += f" {value[0]} {value[1:]}"
            elif value:
                text += f" = {value}"
        else:
            name = f" ({node.name})" if node.name else ""
            text = f"leaf {numbers[path]}{name}: {payoff_text(node)}"
        yield f"{lead}{text}{'   [pruned]' if is_cut else ''}"
        for at, child in enumerate(node.children):
            is_last, below = at == len(node.children) - 1, (*path, at)
            chance = f"{node.chances[at]}: " if node.chances else ""
            joint, rail = ("└─ ", "   ") if is_last else ("├─ ", "│  ")
            cut = is_cut or below in notes.cut_branches
            yield from lines(child, below, indent + joint + chance, indent + rail, cut)

    return lines(tree, (), "", "", is_cut=False)


def _moves(moves: Sequence[int]) -> str:
    return ", ".join(map(str, moves)) or "none, since the root is a chance node"


def _best(moves: Sequence[int]) -> str:
    return f"Best {'moves (tied)' if len(moves) > 1 else 'move'}: {_moves(moves)}"


def _leaves(tree: Node, numbers: Sequence[int]) -> str:
    shown = numbers[:_MOST_LISTED]
    leaves = list(islice((node for node in tree.nodes() if not node.children), max([0, *shown])))
    listed = [f"leaf {number}, value {payoff_text(leaves[number - 1])}" for number in shown]
    if len(numbers) > _MOST_LISTED:
        listed.append(f"and {len(numbers) - _MOST_LISTED:,} more (--json lists all)")
    return "; ".join(listed) or "nothing"


def _numbers(tree: Node, solution: Solution) -> Iterator[str]:
    yield f"Value: {exact_text(solution['value'])}"
    yield _best(solution["best_moves"])
    yield f"Examined: {solution['examined']:,} of {counted(tree.leaf_count, 'leaf', 'leaves')}"
    yield f"Pruned: {_leaves(tree, solution['pruned'])}"
    yield (
        f"Skipped: {counted(len(solution['pruned']), 'leaf', 'leaves')}, "
        f"{counted(solution['skipped_nodes'], 'node')} (leaves included), "
        f"{counted(solution['cut_branches'], 'branch', 'branches')}"
    )
    if best := solution.get("best_order"):
        yield f"Best order: {best['tree']} reads {counted(best['examined'], 'leaf', 'leaves')}"


def _vectors(solution: Solution) -> Iterator[str]:
    yield f"Value: {vector_text(solution['value'])}"
    yield _best(solution["best_moves"])
    ties = ", ".join(solution["ties"])
    if len(solution["possible_values"]) > 1:
        possible = " or ".join(map(vector_text, solution["possible_values"]))
        yield f"A tie at {ties} changes the result: the root can be worth {possible}."
        yield "The value above gives each tie to the first child searched."
    elif ties:
        yield f"A tie at {ties} does not change the result."


def _intervals(tree: Node, solution: Solution) -> Iterator[str]:
    for title, key, words in (
        ("Value", "value", str),
        ("Best move", "best_moves", _moves),
        ("Pruned", "pruned", lambda numbers: _leaves(tree, numbers)),
    ):
        yield f"{title}:"
        width = max(len(piece["when"]) for piece in solution[key])
        for piece in solution[key]:
            yield f"  for {piece['when'] + ':':<{width + 1}}  {words(piece[key])}"
