"""Whether a tree has each property that can be asked for."""

from collections.abc import Callable, Container

from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.alphabeta import alpha_beta, best_moves, rests_on_a_tie
from qgen.subjects.games.solvers.mistakes import NoDeepCutoffs
from qgen.subjects.games.solvers.trace import Trace


def _one_best_move(trace: Trace, rules: Rules) -> bool:
    return len(best_moves(trace.tree)) == 1


def _distinct(trace: Trace, rules: Rules) -> bool:
    return len({leaf.value for leaf in trace.tree.leaves()}) == trace.tree.leaf_count


def _deep_cutoff(trace: Trace, rules: Rules) -> bool:
    return NoDeepCutoffs(trace.tree, rules).run().pruned != trace.pruned


def _same_pruning(trace: Trace, rules: Rules) -> bool:
    return not rests_on_a_tie(trace, rules)


def _direction_matters(trace: Trace, rules: Rules) -> bool:
    return alpha_beta(trace.tree, rules.other_order()).pruned != trace.pruned


_TESTS: dict[str, Callable[[Trace, Rules], bool]] = {
    "one-best-move": _one_best_move,
    "distinct": _distinct,
    "deep-cutoff": _deep_cutoff,
    "equality-cutoff": rests_on_a_tie,
    "same-pruning": _same_pruning,
    "direction-matters": _direction_matters,
}


def unmet_constraints(names: Container[str], trace: Trace, rules: Rules) -> list[str]:
    """Those of the named constraints that the tree of this alpha-beta search does not meet."""
    return [name for name, is_met in _TESTS.items() if name in names and not is_met(trace, rules)]
