"""Scripts of an earlier edition whose key the teacher has since corrected.

A correction reaches an earlier edition only where the question has not been drawn again. Where it
has, the old key stays, and the teacher must say whether it is right.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from qgen.answers import LETTERS
from qgen.errors import InputError, first_few
from qgen.exam.outline import printed_label
from qgen.grading.doubts import About
from qgen.grading.groups.model import GroupDoubt
from qgen.grading.papers import Papers, PrintedPaper
from qgen.grading.scoring.amended import source_of
from qgen.grading.scoring.score import Result, Scorer
from qgen.questions.banks import BankQuestion
from qgen.questions.own_options import later_letters, right_letters
from qgen.questions.question import Question
from qgen.questions.revision import key_formulas
from qgen.questions.rewriting import is_respelling, is_rewriting
from qgen.settings import Table


class _Written(NamedTuple):
    """A question of the teacher's own, before any values are filled in or options shuffled."""

    text: str
    options: tuple[str, ...]
    right: frozenset[str]  # the letters of the right options; none if a formula chooses them
    answer: tuple[str, ...]  # those options' texts, or else the key or its formulas
    shared: str  # with the other parts of its question
    figure: tuple[str, str]  # its image, and its tree or graph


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
    for place, (question, slot) in enumerate(zip(sat.questions, sat.slots, strict=True)):
        last_printed = next(
            paper.exam.edition
            for paper in papers.printings(sat.code)
            if paper.drawn_in(slot.id) == question.edition
        )
        if last_printed == papers.exam.edition:
            continue  # every correction reaches it
        source = source_of(question)
        if source:
            was = _from_bank(papers.banks.get(last_printed, {}).get(source))
        else:
            was = _from_paper(question)
        if was is None:
            continue
        # The latest edition that has the question speaks for it, even if it was deleted afterwards.
        for edition in range(papers.exam.edition, last_printed, -1):
            if forms := _forms_in(edition, was, sat, place, papers):
                if not any(_has_same_key(was, now) for now in forms):
                    yield place, _Correction(slot.id, slot.label, source, forms[0].answer)
                break


def _forms_in(
    edition: int, was: _Written, sat: PrintedPaper, place: int, papers: Papers
) -> list[_Written]:
    """What has become of a question in a later edition.

    That is its successor, unless it is rewritten. Otherwise it is any question with the same text,
    since it may have gone to another entry or another bank.
    """
    later, slot_id = papers.printed(sat.code, edition), sat.slots[place].id
    if later is None:
        return []
    successor = None
    if source := source_of(sat.questions[place]):
        successor = _from_bank(papers.banks.get(edition, {}).get(source))
    elif slot_id in later.places:
        successor = _from_paper(later.questions[later.places[slot_id]])
    if successor and _is_same_question(was, successor):
        return [successor]
    on_paper = [_from_paper(one) for one in later.questions if not source_of(one)]
    in_banks = [_from_bank(one) for one in papers.in_banks.get((edition, was.text), ())]
    return [
        now
        for now in filter(None, (*on_paper, *in_banks))
        if (now.text, now.figure) == (was.text, was.figure) and _is_same_question(was, now)
    ]


@lru_cache(maxsize=1024)
def _is_same_question(was: _Written, now: _Written) -> bool:
    """Whether it is the same but for corrections."""
    fewest = min(len(was.options), len(now.options))
    has_same_options = fewest == 0 or 2 * len(_kept_options(was, now)) > fewest
    is_rewritten = is_rewriting(now.text, was.text) or is_rewriting(now.shared, was.shared)
    return has_same_options and not is_rewritten


@lru_cache(maxsize=1024)
def _has_same_key(was: _Written, now: _Written) -> bool:
    if not (was.right and now.right):
        return was.answer == now.answer
    kept = _kept_options(was, now)
    return {kept.get(letter) for letter in was.right} == now.right


def _kept_options(was: _Written, now: _Written) -> dict[str, str]:
    """Today's letter for each option that was at most respelt."""
    return {
        old: new
        for old, new in later_letters(was.options, now.options).items()
        if is_respelling(now.options[LETTERS.index(new)], was.options[LETTERS.index(old)])
    }


def _from_paper(question: Question) -> _Written | None:
    """None for a question that is generated or has no key."""
    params = question.params
    if "text" not in params or question.type.is_written:
        return None
    figure = (params["image"], question.instance.notation)
    if "formula" in params:
        return _from_keys(params["formula"], question.shared, figure)
    answer = [f"option {letter}" for letter in params.get("right", ())] or [question.key]
    return _from_keys(params | {"answer": answer}, question.shared, figure)


def _from_bank(question: BankQuestion | None) -> _Written | None:
    if question is None or not question.settings["answer"]:
        return None
    figure = (question.settings["image"], question.instance.notation)
    return _from_keys(question.settings, "", figure)


def _from_keys(keys: Table, shared: str, figure: tuple[str, str]) -> _Written:
    options, answer, right = tuple(keys["options"]), key_formulas(keys), []
    if options and not answer:
        with suppress(InputError):  # the answer may be a text that only a filled-in option has
            right = right_letters(options, keys["answer"])
        answer = sorted(options[LETTERS.index(letter)] for letter in right)
    answer = answer or sorted(one.replace(" ", "") for one in keys["answer"])
    return _Written(keys["text"], options, frozenset(right), tuple(answer), shared, figure)
