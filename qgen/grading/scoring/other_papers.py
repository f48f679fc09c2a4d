"""Holds a class, a file or a section that seems to have sat papers which are not this exam's.

There is one doubt for the whole group, which belongs to no student.
"""

from collections.abc import Callable, Iterator, Sequence
from math import ceil, log

from qgen.errors import counted
from qgen.grading.decisions import Decisions, digest, doubt_id
from qgen.grading.doubts import ACCEPT, About, Doubt, Evidence, Option, keyword, settle
from qgen.grading.intake import ENOUGH_ROWS
from qgen.grading.matching.model import Script
from qgen.grading.scoring.luck import Luck, Tally
from qgen.grading.scoring.score import Result, Scorer

_ODDS = 30  # by which other papers must be likelier
_SAMPLED, _WEIGHED = 1000, 200  # scripts of the class, and of each group among those


# The ways to divide a class. Each gives the group of a script, in words.
_DIVISIONS: tuple[Callable[[Script], str], ...] = (
    lambda script: script.row.place.source,
    lambda script: f"section {script.student.section or '(none)'}",
)


def with_other_papers_held(
    results: Sequence[Result], scorer: Scorer, decisions: Decisions
) -> tuple[list[Result], list[Doubt]]:
    """The results, of which such groups' are now held; and the doubts, open or settled."""
    checked, doubts = list(results), []
    for who, members, tally in _suspect_groups(results, Luck(scorer)):
        doubt = _doubt(who, [results[at].script for at in members], tally)
        _, doubt = settle(doubt, decisions.standing([doubt.roll]), keyword(ACCEPT))
        doubts.append(doubt)
        if doubt.is_open:
            for at in members:
                checked[at] = checked[at]._replace(script=checked[at].script.raising(doubt))
    return checked, doubts


def _suspect_groups(
    results: Sequence[Result], luck: Luck
) -> Iterator[tuple[str, list[int], Tally]]:
    """Each such group in words, with the positions of its results, and the evidence."""
    sample = [result for result in _spread(results, _SAMPLED) if result.cells]
    if tally := _suspicion(sample, luck, rivals=1):
        yield "the class", [at for at, result in enumerate(results) if result.cells], tally
        return
    for group_of in _DIVISIONS:
        groups: dict[str, list[Result]] = {}
        for result in sample:
            groups.setdefault(group_of(result.script), []).append(result)
        for who, own in groups.items():
            if len(groups) > 1 and (tally := _suspicion(own, luck, rivals=len(groups))):
                marked = (at for at, result in enumerate(results) if result.cells)
                yield who, [at for at in marked if group_of(results[at].script) == who], tally
                sample = [result for result in sample if group_of(result.script) != who]


def _suspicion(group: Sequence[Result], luck: Luck, rivals: int) -> Tally | None:
    """The evidence against a group, if it is clear. The group is one of `rivals` like it."""
    if len(group) < ENOUGH_ROWS:
        return None
    tally = max(luck.tallies(_spread(group, _WEIGHED)), key=lambda tally: tally.log_odds)
    return tally if tally.log_odds >= log(_ODDS * rivals) else None


def _spread(results: Sequence[Result], most: int) -> Sequence[Result]:
    """At most so many, from all through the list."""
    return results[:: ceil(len(results) / most) or 1]


def _doubt(who: str, scripts: Sequence[Script], tally: Tally) -> Doubt:
    """A decision on it lasts until the group has answers from another file."""
    files = sorted({script.row.place.file for script in scripts})
    return Doubt(
        doubt_id("", About.EXAM, digest(repr((who, files)))),
        About.EXAM,
        roll="",
        name="",
        problem=(
            f"{who} may have sat other papers, such as another exam's, or those of a build in "
            f"another folder: only {tally.summary}. Compare a printed paper with this exam's"
        ),
        evidence=(Evidence(scripts[0].row.place._replace(row=0), counted(len(scripts), "script")),),
        options=(Option(ACCEPT, "they sat these very papers"),),
        advice=(
            "If they sat these very papers, write accept. If not, grade their answers in the "
            "folder that their papers were printed from"
        ),
    )
