"""Amendments to the marking: what one would change, and recording it."""

from pathlib import Path
from typing import NamedTuple

from qgen import limits
from qgen.answers import MTA
from qgen.errors import InputError, first_few
from qgen.exact import Value, rounded
from qgen.exam.identity import roll_key
from qgen.exam.outline import label_order, printed_label, read_label
from qgen.grading.amendments import (
    ACCEPT,
    ACTIONS,
    DROP,
    MARKS_TO_ALL,
    SET_MARK,
    Amendment,
    append_amendments,
    delete_amendment,
)
from qgen.grading.doubts import About
from qgen.grading.markbook import Markbook
from qgen.grading.matching.model import Status
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.amended import (
    Amended,
    Placed,
    check_amendment,
    content_of,
    own_wording,
    refuse_unequal_choice,
    source_of,
)
from qgen.grading.scoring.score import Result
from qgen.storage.writing import working_in
from qgen.workflows.appeals import earlier_results
from qgen.workflows.exclusive import exclusive
from qgen.workflows.marking import Change, Marking, changed_totals, open_marking

_MOST_CODES = 8
_ABOUT_THE_PAPER = (About.ROLL, About.SITTING, About.PAPER, About.EDITION, About.FIT)


class Proposal(NamedTuple):
    """An amendment as the teacher puts it.

    `question` is a label as printed on the paper of `roll`, or on `paper`; with neither, as in the
    moderator's table. It may stand for all of a question's parts, or be several with commas.
    """

    action: str
    question: str
    reason: str
    value: str = ""  # the answer to accept, or the mark to give
    roll: str = ""
    paper: str = ""
    only_this_version: bool = False
    edition: int | None = None  # by default, the one that was sat


class Preview(NamedTuple):
    summary: str  # what it covers
    amendments: dict[Amendment, str]  # each with its comment; none if it is already recorded
    changes: list[Change]
    maximum: tuple[Value, Value]  # before and after
    notices: list[str]
    book: Markbook  # as it would be


class _Named(NamedTuple):
    """The paper whose labels the teacher uses."""

    paper: PrintedPaper
    edition: int
    is_spec: bool = False  # no paper was named, and this one only stands in
    result: Result | None = None  # the student's, if they have a script
    notices: tuple[str, ...] = ()


def preview_amendment(marking: Marking, proposal: Proposal) -> Preview:
    """What an amendment would cover, and the totals that it would change. Nothing is written."""
    _check(proposal)
    book, named = marking.book, _named_paper(marking, proposal)
    places = _places(named, proposal, book)
    amendments = {}
    covered = []
    for place in places:
        amendment = _amendment(named, place, proposal, book)
        placed = Placed(amendment, len(book.amendments) + 1, *_anchor(named, place, proposal))
        covered.append(_described(placed, book))
        if not _is_recorded(placed, book):
            amendments[amendment] = covered[-1]
    if proposal.action == DROP:
        dropped = [*book.amended.on(named.paper).dropped, *places]
        refuse_unequal_choice(named.paper.exam, {named.paper.questions[at].slot for at in dropped})
    after = marking.marked_with(amendments=[*book.amendments, *amendments])
    summary = f"{proposal.action} {proposal.value}".strip() + f": {'; '.join(covered)}"
    changes = changed_totals(book, after)
    maximum = (book.maximum, after.maximum)
    return Preview(summary, amendments, changes, maximum, list(named.notices), after)


def record_amendment(marking: Marking, preview: Preview) -> Marking:
    """Write a previewed amendment, and return the marking that has it."""
    if not preview.amendments:
        return marking
    with working_in(marking.folder):
        marking.refuse_if_outdated()
        append_amendments(marking.folder, preview.amendments)
        return marking.saved_as(marking.marked_with(amendments=preview.book.amendments))


def without_amendment(marking: Marking, number: int) -> Markbook:
    """What the marks would be without the amendment of this number, from 1."""
    numbered = enumerate(marking.book.amendments, start=1)
    return marking.marked_with(amendments=[one for at, one in numbered if at != number])


def withdraw_amendment(marking: Marking, number: int) -> Marking:
    """Delete the amendment of this number, from 1, and return the marking without it."""
    book = without_amendment(marking, number)
    with working_in(marking.folder):
        marking.refuse_if_outdated()
        delete_amendment(marking.folder, number)
        return marking.saved_as(book)


@exclusive
def amend(
    folder: Path, proposal: Proposal, *, out: Path | None = None, dry_run: bool = False
) -> Preview:
    """Preview an amendment against the results in `out`, if there are any, and record it."""
    marking = open_marking(folder, out, needs_results=False)
    preview = preview_amendment(marking, proposal)
    if preview.amendments and not dry_run:
        append_amendments(marking.folder, preview.amendments)
    return preview


def _check(proposal: Proposal) -> None:
    if proposal.action not in ACTIONS:
        raise InputError(f"An amendment is one of: {', '.join(ACTIONS)}.")
    if not proposal.reason.strip() or len(proposal.reason) > limits.TEXT_CHARACTERS:
        raise InputError('Give a short reason, like --reason "the figure was smudged".')
    if proposal.action == SET_MARK and not proposal.roll:
        raise InputError("A mark is set for one student. Name them with --roll.")
    if proposal.action == DROP and proposal.only_this_version:
        raise InputError("A question is dropped for everyone. For one version, use --marks-to-all.")


def _named_paper(marking: Marking, proposal: Proposal) -> _Named:
    book, papers = marking.book, marking.book.papers
    edition = proposal.edition or book.exam.edition
    papers.check_edition(edition)
    result = _script_of(marking, proposal.roll) if proposal.roll else None
    sat = _paper_sat(result, book) if result else None
    notices: tuple[str, ...] = ()
    if proposal.paper:
        paper = papers.named(proposal.paper)
        if paper is None:
            raise InputError(
                f'This exam has no paper "{proposal.paper}". The codes are in teacher/hand-out.pdf.'
            )
        code = paper.code
    elif sat:
        code = sat.code
    elif proposal.roll:
        code = _own_code(marking, proposal.roll, result)
        notices = (f"Roll {proposal.roll} has no script yet, so the number is paper {code}'s.",)
    else:
        code = papers.editions[edition].papers[0].code
    printed = papers.printed(code, edition)
    if sat and sat.code == code and not proposal.edition:
        printed = sat
    printed = printed or papers.latest(code)
    if papers.printed(code, edition) is not printed:
        edition = printed.exam.edition
    is_spec = not (proposal.paper or proposal.roll)
    return _Named(printed, edition, is_spec, result if sat else None, notices)


def _script_of(marking: Marking, roll: str) -> Result | None:
    """The result that has a student's answers.

    From the last run or, if that left the student out, from an earlier file.
    """
    result = marking.book.result_of(roll)
    if result and any(part.has_answers for part in result.script.parts):
        return result
    earlier = list(earlier_results(marking, roll))
    answered = (one for one in earlier if any(part.has_answers for part in one.script.parts))
    if result and result.status is not Status.ABSENT:
        earlier.insert(0, result)
    return next(answered, earlier[0] if earlier else None)


def _paper_sat(result: Result, book: Markbook) -> PrintedPaper | None:
    """The paper of a script, unless that is the very thing in doubt."""
    script = result.script
    if any(doubt.is_open and doubt.about in _ABOUT_THE_PAPER for doubt in script.doubts):
        return None
    if script.paper:
        return script.paper
    own = book.papers.own(script.student.roll)
    codes = {part.code for part in script.parts if part.code}
    paper = book.papers.by_code.get(min(codes)) if codes else own
    if paper is None or len(codes) > 1 or len(book.papers.printings(paper.code)) > 1:
        return None
    return book.papers.latest(paper.code)


def _own_code(marking: Marking, roll: str, result: Result | None) -> str:
    book = marking.book
    student = book.class_list.find(roll)
    own = book.papers.own(student.roll) if student else None
    if result:
        raise InputError(
            f"The paper of roll {roll} is in doubt. Settle that first, or add --paper CODE."
        )
    if own and (own.seat.student or book.result_of(roll)):
        return own.code
    if book.intake.files and not book.result_of(roll):
        raise marking.unknown_roll(roll)
    raise InputError(
        f'The paper of roll {roll} is not known. Run "qgen grade" first, or add --paper CODE.'
    )


def _places(named: _Named, proposal: Proposal, book: Markbook) -> list[int]:
    """The places of the questions that are meant, on the named paper."""
    paper = named.paper
    labels = [slot.label for slot in paper.slots] if named.is_spec else list(paper.labels)
    places: list[int] = []
    for given in proposal.question.split(","):
        label = read_label(given)
        meant = [at for at, one in enumerate(labels) if label and _is_within(one, label)]
        if not meant:
            ordered = sorted(labels, key=label_order)
            first, last = printed_label(ordered[0]), printed_label(ordered[-1])
            raise InputError(f'There is no question "{given}". Give one from {first} to {last}.')
        places += [place for place in meant if place not in places]
    if len(places) > 1 and proposal.action in (ACCEPT, SET_MARK):
        listed = ", ".join(labels[place] for place in places)
        raise InputError(f"--{proposal.action} takes one question or part. Choose from: {listed}.")
    if named.is_spec and not proposal.edition:
        _refuse_if_renumbered(named, places, book)
    if named.result is None and not proposal.edition:
        _refuse_if_edition_is_in_doubt(named, places, book)
    return places


def _is_within(label: str, outer: str) -> bool:
    """Whether the label is `outer`, or one of its parts."""
    if label == outer:
        return True
    if not label.startswith(outer):
        return False
    rest = label.removeprefix(outer)
    return rest[0].isalpha() if outer.isdigit() else rest[0] == "-"


def _refuse_if_renumbered(named: _Named, places: list[int], book: Markbook) -> None:
    """Refuse a number that means another question in the latest edition.

    The moderator's table on disk is the latest edition's, which may not be the one sat.
    """
    latest = book.papers.exam
    ids = {slot.label: slot.id for slot in latest.slots}
    for slot in (named.paper.slots[place] for place in places):
        if ids.get(slot.label, slot.id) != slot.id:
            raise InputError(
                f"The class sat edition {named.edition}, and question {printed_label(slot.label)} "
                f"is another one in edition {latest.edition}. Say which you mean, with --edition."
            )


def _refuse_if_edition_is_in_doubt(named: _Named, places: list[int], book: Markbook) -> None:
    """Refuse to choose between a question's editions while most scripts are held on theirs."""
    held = sum(1 for doubt in book.doubts if doubt.is_open and doubt.about is About.EDITION)
    if held == 0 or held < book.sat.total():
        return
    printings = book.papers.printings(named.paper.code)
    for place in places:
        slot = named.paper.slots[place]
        if len({paper.drawn_in(slot.id) for paper in printings}) > 1:
            label = slot.label if named.is_spec else named.paper.labels[place]
            raise InputError(
                f"Question {printed_label(label)} differs between editions, and it is still in "
                "doubt which one the class sat. Settle that first, or give --edition."
            )


def _anchor(named: _Named, place: int, proposal: Proposal) -> tuple[PrintedPaper, int]:
    """The paper and the place that the amendment is recorded against.

    A student's mark is tied to their own paper, by whichever paper it was numbered.
    """
    sat = named.result.paper if named.result else None
    slot_id = named.paper.slots[place].id
    if proposal.action != SET_MARK or sat is None or sat.code == named.paper.code:
        return named.paper, place
    if slot_id in sat.places and sat.is_makeup == named.paper.is_makeup:
        return sat, sat.places[slot_id]
    return named.paper, place


def _amendment(named: _Named, place: int, proposal: Proposal, book: Markbook) -> Amendment:
    action, value = proposal.action, proposal.value.strip()
    paper, place = _anchor(named, place, proposal)
    question, slot_id = paper.questions[place], paper.slots[place].id
    is_narrow = action == ACCEPT or (proposal.only_this_version and action == MARKS_TO_ALL)
    if is_narrow and named.is_spec:
        versions = [one.questions[one.places[slot_id]] for one in _printed(book, named.edition)]
        if len({(content_of(one), one.options) for one in versions}) > 1:
            raise InputError(
                "This question differs between papers. Say whose, with --roll or --paper."
            )
    if action == ACCEPT and not question.type.is_written:
        value = str(question.type.teachers_key(value, question.labels))
    answer, result = "", named.result
    if action == SET_MARK and result and result.paper is paper and result.submission.answers:
        answer = (result.submission.answers[place] or "").strip()[:200] or "-"
    is_in_edition = book.papers.printed(paper.code, named.edition) is paper
    amendment = Amendment(
        action=action,
        paper=paper.code,
        reason=proposal.reason.strip(),
        edition=named.edition if is_in_edition else paper.exam.edition,
        question_id=slot_id,
        value=value,
        roll=proposal.roll if action == SET_MARK else "",
        only_this_version=is_narrow,
        answer=answer,
        out_of=rounded(question.scheme.marks) if action == SET_MARK else "",
        wording=own_wording(question) if action == ACCEPT else "",
    )
    check_amendment(amendment, question)
    return amendment


def _printed(book: Markbook, edition: int) -> list[PrintedPaper]:
    papers = book.papers.editions[edition].papers
    return list(filter(None, (book.papers.printed(paper.code, edition) for paper in papers)))


def _described(placed: Placed, book: Markbook) -> str:
    question, paper = placed.question, placed.paper
    scope = f"roll {placed.amendment.roll}" if placed.action == SET_MARK else "every paper"
    if placed.amendment.only_this_version:
        everyone = _printed(book, placed.edition)
        codes = [one.code for one in everyone if book.amended.reach(placed, one)]
        if len(codes) < len(everyone):
            scope = f"paper {first_few(codes or [paper.code], _MOST_CODES)}"
    if len(book.papers.editions) > 1:
        scope += f", edition {placed.edition}"
    facts = [source_of(question) or question.kind]
    if not question.type.is_written:
        facts.append(f"key {question.key} on {paper.code}")
    label = printed_label(paper.slots[placed.place].label)
    return f"question {label} of the spec ({', '.join(facts)}), {scope}"


def _is_recorded(placed: Placed, book: Markbook) -> bool:
    """Whether the marking already does all that this amendment asks."""
    amended, question = book.amended, placed.question
    rules = amended.on(placed.paper)
    if placed.action == ACCEPT:
        key = rules.keys[placed.place] or question.type.parse_key(question.key)
        if key is MTA:
            return False
        return str(amended.widened(key, placed, placed.paper, placed.place)) == str(key)
    for earlier in reversed(_on_same_question(placed, amended)):
        if placed.action == SET_MARK:
            is_own = earlier.action == SET_MARK and _is_same_student(earlier, placed, book)
            if is_own or earlier.action == MARKS_TO_ALL:
                stands = is_own and earlier.paper is placed.paper and not earlier.is_outdated
                return stands and earlier.mark == placed.mark
        elif earlier.action == SET_MARK and placed.action == MARKS_TO_ALL:
            return False  # it would replace that mark
        elif earlier.action == placed.action and (
            placed.amendment.only_this_version or not earlier.amendment.only_this_version
        ):
            return True
    return False


def _on_same_question(placed: Placed, amended: Amended) -> list[Placed]:
    return [one for one in amended.placed if placed.place in amended.reach(one, placed.paper)]


def _is_same_student(earlier: Placed, placed: Placed, book: Markbook) -> bool:
    student = book.class_list.find(placed.amendment.roll)
    return earlier.owner == roll_key(student.roll if student else placed.amendment.roll)
