"""Solving and generating single trees. This is on the start-up path, so it imports little."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from qgen import limits
from qgen.errors import InputError, KeyCheckError
from qgen.exact import Value
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.alphabeta import alpha_beta, best_moves
from qgen.subjects.games.solvers.trace import Trace
from qgen.subjects.games.trees import TURN, Node, parse_tree, write_tree
from qgen.workflows.games.problem import Problem, conventions, read_problem


def parse(tree: str, *, root: str = "max") -> str:
    """The tree in its standard notation, or an InputError that points at the fault."""
    role, _ = conventions(root, *Rules())
    return write_tree(parse_tree(tree, role))


def solve(
    tree: str,
    *,
    root: str = "max",
    order: str = "ltr",
    cutoff: str = "weak",
    depth: int | None = None,
    quiescence: bool = False,
    reorder: bool = False,
    algorithm: str = "alpha-beta",
    range: str | Sequence[Value | float | None] | None = None,
    strategies: bool = False,
) -> dict[str, Any]:
    """What `qgen solve --json` prints, with each number an int or a Fraction."""
    problem = read_problem(tree, root, order, cutoff, depth, quiescence, algorithm, range)
    return solution(problem, reorder=reorder, strategies=strategies)


def solution(problem: Problem, *, reorder: bool, strategies: bool) -> dict[str, Any]:
    tree, rules = problem.tree, problem.rules
    if reorder and not problem.has_numbers:
        raise InputError("Reordering needs a number at every leaf.")
    if reorder and not problem.is_plain_alpha_beta:
        raise InputError("Reordering is for alpha-beta with no range. Leave one of them out.")
    about_strategies = _strategies(problem) if strategies else {}
    if problem.unknown:
        return _by_interval(tree, rules)
    if tree.role is TURN:
        return _by_vector(tree, rules)
    trace = problem.search()
    read = list(trace.examined)
    found = {
        "value": trace.value,
        "best_moves": best_moves(tree),
        "leaves": tree.leaf_count,
        "examined": len(read),
        "pruned": trace.pruned,
        "read": read,
        "skipped_nodes": trace.skipped_nodes,
        "cut_branches": len(trace.cut_branches),
    }
    if not isinstance(trace, Trace):
        found["clusters"] = list(trace.clusters)
    if reorder:
        found |= _reordered(tree, rules)
    return found | about_strategies


def _strategies(problem: Problem) -> dict[str, Any]:
    from qgen.subjects.games.solvers import strategies

    tree = problem.tree
    problem.require_two_players("Listing strategies")
    if tree.leaf_count > limits.STRATEGY_LEAVES:
        most = f"{limits.STRATEGY_LEAVES:,} leaves"
        raise InputError(f"Strategies are listed for trees of up to {most}. Omit --strategies.")
    best = strategies.best_strategies(tree, limits.LISTED_STRATEGIES)
    return {
        "strategies": strategies.count_strategies(tree),
        "best_strategy_count": strategies.count_best_strategies(tree),
        "best_strategies": [list(strategy) for strategy in best],
    }


def _in_search_order(tree: Node, rules: Rules, pruned: Iterable[int] = ()) -> list[int]:
    """The leaves that a depth-first search reads, if it prunes these."""
    read = set(range(1, tree.leaf_count + 1)).difference(pruned)
    return sorted(read, reverse=rules.order == "rtl")


def _reordered(tree: Node, rules: Rules) -> dict[str, Any]:
    from qgen.subjects.games.solvers.reorder import best_reordering

    best = best_reordering(tree, rules)
    if alpha_beta(best.tree, rules).examined_count != best.examined:
        raise KeyCheckError("The best order does not read the count that was found for it.")
    return {"best_order": {"examined": best.examined, "tree": write_tree(best.tree)}}


def _by_vector(tree: Node, rules: Rules) -> dict[str, Any]:
    from qgen.subjects.games.solvers.maxn import max_n
    from qgen.subjects.games.trees import node_names

    backup = max_n(tree, rules)
    names = node_names(tree) if backup.ties else {}
    return {
        "value": list(backup.value),
        "best_moves": backup.best_moves,
        "leaves": tree.leaf_count,
        "examined": tree.leaf_count,
        "pruned": [],
        "read": _in_search_order(tree, rules),
        "ties": [names[path] for path in backup.ties],
        "possible_values": list(map(list, backup.possible)),
    }


def _by_interval(tree: Node, rules: Rules) -> dict[str, Any]:
    from qgen.subjects.games.solvers.unknown import Interval, analyse

    name, value, moves, pruned = analyse(tree, rules)

    def piece(where: Interval, **result: object) -> dict[str, object]:
        return {"when": where.text(name), **where._asdict(), **result}

    return {
        "unknown": name,
        "value": [piece(at, value=line.text(name), **line._asdict()) for at, line in value],
        "best_moves": [piece(at, best_moves=best) for at, best in moves],
        "leaves": tree.leaf_count,
        "pruned": [piece(at, pruned=leaves) for at, leaves in pruned],
        "read": [piece(at, read=_in_search_order(tree, rules, leaves)) for at, leaves in pruned],
    }


def tree_from_leaves(leaves: str, branching: int) -> str:
    """The uniform tree with these leaves, in the notation."""
    level = leaves.strip("\"'“”‘’[] ").replace(",", " ").replace(";", " ").split()
    count = len(level)
    while len(level) > 1 and len(level) % branching == 0:
        starts = range(0, len(level), branching)
        level = [f"[{','.join(level[at : at + branching])}]" for at in starts]
    if len(level) != 1 or count == 1:
        sizes = ", ".join(str(branching**power) for power in range(1, 5))
        raise InputError(
            f"A tree with branching {branching} has {sizes}, ... leaves, and you gave {count}. "
            "Check -b, or write the tree with brackets."
        )
    return level[0]


def generate_trees(
    count: int = 1,
    *,
    branching: int | str = 3,
    depth: int | str = 3,
    values: str = "0..20",
    ordering: str = "random",
    pruned: int | str | None = None,
    shape: str | None = None,
    constraints: Iterable[str] = (),
    chance: bool = False,
    players: int = 0,
    root: str = "max",
    order: str = "ltr",
    cutoff: str = "weak",
    seed: int | str | None = None,
) -> Iterator[str]:
    """Trees in the notation, as `qgen tree` prints them. A range is written "2..4"."""
    from random import Random

    from qgen.subjects.games.generator.maker import TreeMaker
    from qgen.subjects.games.generator.request import (
        Span,
        TreeRequest,
        parse_shape,
        parse_span,
        parse_values,
    )

    role, rules = conventions(root, order, cutoff)

    def read(name: str, given: int | str, reader: Callable[[int | str], Span] = parse_span) -> Span:
        try:
            return reader(given)
        except InputError as error:
            raise InputError(f"For {name}, {error}") from None

    request = TreeRequest(
        branching=read("branching", branching),
        depth=read("depth", depth),
        values=read("values", values, parse_values),
        ordering=ordering,
        pruned=None if pruned is None else read("pruned", pruned),
        shape=None if shape is None else parse_shape(shape, role),
        root=role,
        rules=rules,
        constraints=frozenset(constraints),
        chance=chance,
        players=players,
    )
    if chance and not request.has_chance:
        raise InputError("This shape has no chance node. Write one in it, like [chance[a,b],c].")
    if players and root != "max":
        raise InputError("With utility vectors, player 1 moves first. Leave out the root.")
    return TreeMaker(request).many(Random(None if seed is None else str(seed)), count)
