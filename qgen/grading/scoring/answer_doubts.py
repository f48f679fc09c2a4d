"""Doubts about a single answer or written mark, and what a decision on one earns."""

from collections.abc import Iterable
from dataclasses import replace

from qgen.answers import MTA, State, response_text
from qgen.answers.spelling import is_blank
from qgen.exact import rounded
from qgen.grading.decisions import digest, doubt_id
from qgen.grading.doubts import BLANK, WRONG, About, Doubt, Evidence, Option, settle
from qgen.grading.matching.model import Submission
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.cells import Cell, Marks


def settled_cell(
    submission: Submission, place: int, cell: Cell, marks: Marks
) -> tuple[Cell, Doubt]:
    """The cell once any decision is applied, and its doubt.

    `marks` reads without a decimal comma, so that "2,5" can never settle "2,5".
    """
    doubt = _doubt(submission, place, cell)
    decided, doubt = settle(
        doubt, submission.script.decisions, lambda text: _understand(text, cell, marks)
    )
    return decided or cell._replace(is_held=doubt.is_open), doubt


def overruled_places(submission: Submission) -> set[int]:
    """The written marks that the teacher has overruled, on questions whose marks have changed.

    A mark that was out of range may now lie within it, and must not come back unasked.
    """
    paper, found = submission.script.paper, set[int]()
    assert paper
    decided = {(decision.topic, decision.subject) for decision in submission.script.decisions}
    for place, slot in enumerate(paper.slots):
        if slot.earlier_marks:
            raws = [submission.answers[place] or ""]
            for out_of in ("", *slot.earlier_marks):
                subject = _subject_under(paper, place, raws, out_of)
                if (answer_topic(slot.id), digest(subject)) in decided:
                    found.add(place)
    return found


def as_overruled(cell: Cell) -> Cell:
    if cell.is_held:
        return cell
    reading = replace(cell.reading, note="you decided this mark before its maximum changed")
    return cell._replace(units=0, shown="", reading=reading, is_held=True, needs_a_look=True)


def answer_topic(slot_id: int) -> str:
    return f"answer{slot_id}"


def answer_doubt_id(roll: str, paper: PrintedPaper, place: int, raws: Iterable[str]) -> str:
    """The id of the doubt about one answer, for which the files give these texts."""
    subject = _subject(paper, place, raws)
    return doubt_id(roll, answer_topic(paper.slots[place].id), digest(subject))


def _subject(paper: PrintedPaper, place: int, raws: Iterable[str]) -> str:
    """A mark that was decided out of one maximum is no mark out of another."""
    slot = paper.slots[place]
    out_of = rounded(slot.scheme.marks) if slot.earlier_marks else ""
    return _subject_under(paper, place, raws, out_of)


def _subject_under(paper: PrintedPaper, place: int, raws: Iterable[str], out_of: str) -> str:
    """`out_of` is empty while the question has the marks that it was first built with."""
    texts = " | ".join(sorted(raw.strip() for raw in raws))
    subject = f"{paper.code} {paper.questions[place].edition} {texts}"
    return f"{subject} out of {out_of}" if out_of else subject


def _doubt(submission: Submission, place: int, cell: Cell) -> Doubt:
    script, reading = submission.script, cell.reading
    paper = script.paper
    assert paper
    question = paper.questions[place]
    problem = reading.note
    texts = [response_text(answer) or BLANK for answer in reading.readings]
    evidence = submission.clashes.get(place)
    if evidence:
        problem = "the files disagree"
        texts = [BLANK if is_blank(one.raw) else one.raw.strip() for one in evidence]
    else:
        evidence = [Evidence.in_row(submission.origin(place), reading.raw)]
    if question.type.is_written:
        free_text = f"the mark, from 0 to {rounded(question.scheme.marks)}"
        advice, others = f"write {free_text}, or blank", [Option(BLANK, "not attempted")]
        problem = problem or _written_problem(cell)
        if cell.is_held and place not in submission.clashes and len(texts) == 1:
            texts = []  # the one reading is what is wrong with it
    else:
        free_text, advice = "the answer meant", "write the answer meant, blank or wrong"
        others = [Option(BLANK, "not attempted"), Option(WRONG, "a wrong answer")]
    readings = [" or ".join(texts), advice if cell.is_held else ""]
    return script.doubt(
        About.ANSWER,
        problem,
        evidence,
        [*(Option(text) for text in dict.fromkeys(texts) if text != BLANK), *others],
        "; ".join(filter(None, readings)),
        subject=_subject(paper, place, [one.raw for one in evidence]),
        topic=answer_topic(paper.slots[place].id),
        free_text=free_text,
        holds=cell.is_held,
    )._replace(label=question.label)


def _written_problem(cell: Cell) -> str:
    if cell.is_missing:
        return "the mark is missing"
    return "the mark is out of range" if cell.is_attempted else "read as not attempted"


def _understand(decision: str, cell: Cell, marks: Marks) -> Cell | None:
    question, word = marks.question, decision.lower()
    if marks.key is MTA:
        return cell
    if word == WRONG and not question.type.is_written:
        return marks.marker.cell(-question.scheme.marks_lost, question, cell.reading)
    if word == BLANK:
        return marks["-" if question.type.is_written else ""]
    meant = marks[decision]
    return None if meant.is_held or meant.reading.state is State.AMBIGUOUS else meant
