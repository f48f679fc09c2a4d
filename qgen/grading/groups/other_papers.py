"""A class, a file or a section that seems to have sat papers which are not this exam's."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil, log

from qgen.grading.doubts import About
from qgen.grading.groups.luck import Luck, Tally
from qgen.grading.groups.model import GroupDoubt
from qgen.grading.intake import ENOUGH_ROWS
from qgen.grading.matching.model import Script
from qgen.grading.scoring.score import Result, Scorer

_ODDS = 30  # by which other papers must be likelier
_SAMPLED, _WEIGHED = 1000, 200  # scripts of the class, and of each group among those
_FIRST_LOOK = 30  # scripts


# The ways to divide a class. Each gives the group of a script, in words.
_DIVISIONS: tuple[Callable[[Script], str], ...] = (
    lambda script: script.row.place.source,
    lambda script: f"section {script.student.section or '(none)'}",
)


def other_papers(results: Sequence[Result], scorer: Scorer) -> Iterator[GroupDoubt]:
    """A doubt for each such group. A decision lasts until it has answers from another file."""
    for who, members, tally in _suspect_groups(results, Luck(scorer)):
        places = [results[at].script.row.place for at in members]
        yield GroupDoubt(
            About.EXAM,
            subject=(who, sorted({place.file for place in places})),
            members=members,
            place=places[0],
            problem=(
                f"{who} may have sat other papers, such as another exam's, or those of a build in "
                f"another folder: only {tally.summary}. Compare a printed paper with this exam's"
            ),
            if_accepted="they sat these very papers",
            otherwise="grade their answers in the folder that their papers were printed from",
        )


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
    if len(group) > _FIRST_LOOK:  # most classes are cleared by a few scripts, which is quicker
        tallies = luck.tallies(_spread(group, _FIRST_LOOK))
        if all(tally.is_far_above_luck for tally in tallies):
            return None
    tally = max(luck.tallies(_spread(group, _WEIGHED)), key=lambda tally: tally.log_odds)
    return tally if tally.log_odds >= log(_ODDS * rivals) else None


def _spread(results: Sequence[Result], most: int) -> Sequence[Result]:
    """At most so many, from all through the list."""
    return results[:: ceil(len(results) / most) or 1]
