"""Scripts of an earlier edition whose key the teacher has since corrected.

A correction reaches an earlier edition only where the question has not been drawn again. Where it
has, the old key stays, and the teacher must say whether it is right.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from qgen.answers import LETTERS
from qgen.errors import first_few
from qgen.exam.outline import printed_label
from qgen.grading.doubts import About
from qgen.grading.groups.model import GroupDoubt
from qgen.grading.papers import Papers, PrintedPaper
from qgen.grading.scoring.amended import source_of
from qgen.grading.scoring.score import Result, Scorer
from qgen.questions.question import Question
from qgen.questions.rewriting import is_rewriting
from qgen.settings import Table


class _Written(NamedTuple):
    """A question of the teacher's own, before any values are filled in or options shuffled."""

    text: str
    options: frozenset[str]
    answer: tuple[str, ...]
    shared: str = ""  # with the other parts of its question


class _Correction(NamedTuple):
    slot_id: int
    label: str  # in the spec
    source: str  # the bank's question, if it is one
    answer: tuple[str, ...]  # today's, so that a further correction is asked about again


def old_keys(results: Sequence[Result], scorer: Scorer) -> Iterator[GroupDoubt]:
    """One doubt for each such question.

    An accepted answer does not end it, since that need not be the answer that is now right.
    """
    papers = scorer.marker.papers
    if len(papers.editions) == 1:
        return
    missed: dict[PrintedPaper, dict[int, _Correction]] = {}
    found: dict[_Correction, list[int]] = {}
    for at, result in enumerate(results):
        sat = result.paper
        if not (sat and result.cells) or sat is papers.latest(sat.code):
            continue
        if sat not in missed:
            missed[sat] = dict(_missed_corrections(sat, papers))
        rules = scorer.amended.on(sat)
        for place, correction in missed[sat].items():
            is_waived = place in rules.to_all or place in result.set_marks
            if result.cells[place].is_attempted and not is_waived:
                found.setdefault(correction, []).append(at)
    for correction, members in found.items():
        rolls = first_few([results[at].student.roll for at in members])
        named = f"question {printed_label(correction.label)} of the spec"
        if correction.source:
            named = f'the bank\'s question "{correction.source}"'
        yield GroupDoubt(
            About.KEY,
            subject=(correction.slot_id, correction.source, correction.answer),
            members=members,
            place=results[members[0]].script.row.place,
            problem=(
                f"{named} has a new key, but these scripts answer an earlier edition, which keeps "
                f"the old one. Their rolls: {rolls}"
            ),
            if_accepted="the old key, with any amendments, is right for them",
            otherwise="amend the question first",
        )


def _missed_corrections(sat: PrintedPaper, papers: Papers) -> Iterator[tuple[int, _Correction]]:
    latest = papers.latest(sat.code)
    for place, (question, slot) in enumerate(zip(sat.questions, sat.slots, strict=True)):
        if question.type.is_written or latest.drawn_in(slot.id) == question.edition:
            continue
        if source := source_of(question):
            last_printed = next(
                paper.exam.edition
                for paper in papers.printings(sat.code)
                if paper.drawn_in(slot.id) == question.edition
            )
            was, now = (
                _from_table(papers.banks.get(edition, {}).get(source))
                for edition in (last_printed, papers.exam.edition)
            )
        elif slot.id in latest.places:
            was, now = _from_paper(question), _from_paper(latest.questions[latest.places[slot.id]])
        else:
            continue
        if was and now and _has_only_a_new_key(was, now):
            yield place, _Correction(slot.id, slot.label, source, now.answer)


@lru_cache(maxsize=1024)
def _has_only_a_new_key(was: _Written, now: _Written) -> bool:
    """Whether it is the same question but for corrections, and has another answer."""
    fewest = min(len(was.options), len(now.options))
    has_same_options = fewest == 0 or 2 * len(was.options & now.options) > fewest
    is_rewritten = is_rewriting(now.text, was.text) or is_rewriting(now.shared, was.shared)
    return was.answer != now.answer and has_same_options and not is_rewritten


def _from_paper(question: Question) -> _Written | None:
    """None for a generated question, which has no text among its params."""
    params = question.params
    if "formula" in params or "text" not in params:
        return _from_table(params.get("formula"), question.shared)
    options = dict(zip(LETTERS, params["options"], strict=False))
    answer = sorted(options[letter] for letter in params["right"]) if options else [question.key]
    return _Written(params["text"], frozenset(options.values()), tuple(answer), question.shared)


def _from_table(keys: Table | None, shared: str = "") -> _Written | None:
    if keys is None:
        return None
    answer = sorted(one.replace(" ", "") for one in keys["answer"])
    return _Written(keys["text"], frozenset(keys["options"]), tuple(answer), shared)
