"""Whether scripts fit earlier papers clearly better than those that they would be marked on.

One changed question says little about one student, and a weak student's answers fit nothing well.
So the evidence of a whole class, file or section is added up, and that of a run of rows, which may
be a second pile or a later sitting.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from math import exp, log, sqrt
from typing import NamedTuple

from qgen.grading.matching.fit import fit_on
from qgen.grading.matching.model import Script
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.cells import Marker

_ODDS = 30  # by which the earlier papers must be likelier
_DEVIATIONS = 3  # by which a large group's evidence must stand out from its own noise
_GROUPS: dict[str, Callable[[Script], Hashable]] = {
    "the class": lambda script: "",
    "its file": lambda script: script.row.place.source,
    "its section": lambda script: script.student.section,
    "it": lambda script: id(script),
}


class Lead(NamedTuple):
    """How much better one script fits an earlier paper than its present one."""

    log_odds: float
    is_only_perfect: bool  # it is perfect on an earlier one, and not on the present one


def lead_of(script: Script, earlier: Sequence[PrintedPaper], marker: Marker) -> Lead:
    """The lead of the earlier papers together, of which each is as likely to have been sat."""
    assert script.paper
    now = fit_on(script.parts, script.paper, marker)
    fits = [fit_on(script.parts, paper, marker) for paper in earlier]
    best = max(fit.likelihood for fit in fits)
    mean = best + log(sum(exp(fit.likelihood - best) for fit in fits) / len(fits))
    return Lead(mean - now.likelihood, any(fit.is_perfect for fit in fits) and not now.is_perfect)


def clear_groups(scripts: Sequence[Script], leads: Mapping[int, Lead]) -> dict[int, str]:
    """By a script's id, its widest group that fits the earlier papers clearly better."""
    found: dict[int, str] = {}
    for who, group_of in _GROUPS.items():
        groups: dict[Hashable, list[int]] = {}
        for script in scripts:
            groups.setdefault(group_of(script), []).append(id(script))
        for members in groups.values():
            own = [leads[member] for member in members]
            is_whole = len(groups) == 1 or who == "its file"
            is_perfect = is_whole and all(lead.is_only_perfect for lead in own)
            if is_perfect or is_clear(own, len(groups)):
                for member in members:
                    found.setdefault(member, "it" if len(members) == 1 else who)
    for run in _runs(scripts, leads):
        if is_clear([leads[member] for member in run], len(scripts)):
            for member in run:
                found.setdefault(member, "it, with the rows around it,")
    return found


def _runs(scripts: Sequence[Script], leads: Mapping[int, Lead]) -> Iterator[list[int]]:
    """The ids of each stretch of rows over which the evidence mounts up, as far as its peak."""
    runs: list[dict[int, float]] = [{}]  # the evidence so far, at each script
    total = 0.0
    for script in sorted(scripts, key=lambda script: script.row.place):
        total = max(0, total + leads[id(script)].log_odds)
        if total:
            runs[-1][id(script)] = total
        else:
            runs.append({})
    for run in filter(None, runs):
        members, totals = list(run), list(run.values())
        yield members[: totals.index(max(totals)) + 1]


def is_clear(leads: Sequence[Lead], rivals: int) -> bool:
    """Whether a group fits the earlier papers clearly better. It is one of `rivals` like it.

    The old key may be a tempting wrong answer to the new question. So the evidence in favour must
    also be twice that against, or else far more than chance would give.
    """
    in_favour = sum(lead.log_odds for lead in leads if lead.log_odds > 0)
    against = -sum(lead.log_odds for lead in leads if lead.log_odds < 0)
    noise = _DEVIATIONS * sqrt(sum(lead.log_odds**2 for lead in leads))
    return in_favour - against >= log(_ODDS * rivals) + min(against, noise)
