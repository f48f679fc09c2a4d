"""Typing in a pile of papers."""

from typing import NamedTuple

from flask import Blueprint, redirect
from flask.typing import ResponseReturnValue

from qgen.app.desk import Desk, at_desk, given_number, given_text
from qgen.app.grading.scripts import opened, wanted_place, wanted_script
from qgen.errors import InputError
from qgen.exam.model import Student
from qgen.questions.question import Question
from qgen.workflows.entering import moving, typed_answers, written_marks
from qgen.workflows.entering.marking_round import given_elsewhere
from qgen.workflows.entering.pile import InHand, Pile, Wanted
from qgen.workflows.entering.typed_answers import UNTYPED, Answer, Progress
from qgen.workflows.question_pages import alternatives, in_brief

pages = Blueprint("typing", __name__, url_prefix="/exams/<name>/grade/type")

_KEPT = ("asks", "by", "question")  # from one page to the next


class Field(NamedTuple):
    place: int
    question: Question
    brief: str
    answer: Answer
    was: str  # by which a change from elsewhere is known


@pages.get("")
@at_desk
def index(desk: Desk) -> str:
    return _show(desk)


def _show(desk: Desk) -> str:
    pile, wanted, asks = desk.pile(), wanted_script(), given_text("asks") or "all"
    students, last = pile.students(), pile.owner(given_text("after"))
    by_progress: dict[Progress, list[Student]] = {progress: [] for progress in Progress}
    for student in students:
        progress = typed_answers.progress_of(pile, student, expects_scan=asks == "unbubbled")
        by_progress[progress].append(student)
    script, query, refusal = opened(pile, wanted)
    fields = _fields(desk, pile, script, asks) if script else []
    return desk.screen(
        "grade/typing.html",
        "Type in papers",
        pile=pile,
        kept={"asks": asks},
        class_size=len(students),
        by_progress=by_progress,
        last=last,
        suggested=_next_after(last, students, by_progress[Progress.REMAINING]),
        script=script,
        query=query,
        refusal=refusal,
        fields=fields,
        is_begun=_is_begun(fields),
        alternatives=alternatives(script.paper) if script else (),
    )


def _next_after(
    last: Student | None, students: list[Student], remaining: list[Student]
) -> Student | None:
    """The pile is likely to be in the list's order."""
    start = students.index(last) if last in students else 0
    rolls = {student.roll for student in remaining}
    return next((one for one in [*students[start:], *students] if one.roll in rolls), None)


def _fields(desk: Desk, pile: Pile, script: InHand, asks: str) -> list[Field]:
    paper, answers = script.paper, typed_answers.answers_of(pile, script)
    asked = typed_answers.places_to_type(pile, script, expects_scan=asks == "unbubbled")
    elsewhere, fields = given_elsewhere(pile, script), []
    for place, question in enumerate(paper.questions):
        if place in asked:
            answer, was = answers[place], answers[place].text
        elif question.type.is_written and asks != "objective":
            marked = written_marks.marked(pile, script, place, desk.questions.wording(paper))
            answer = _as_answer(marked)._replace(note=elsewhere.get(place, ""))
            was = marked.version
        else:
            continue
        fields.append(Field(place, question, in_brief(paper, place), answer, was))
    return fields


def _is_begun(fields: list[Field]) -> bool:
    """Written marks may well be given first, so they count only if nothing else is asked for."""
    answers = [field for field in fields if not field.question.type.is_written]
    return any(field.answer.text != UNTYPED for field in answers or fields)


def _as_answer(marked: written_marks.Marked) -> Answer:
    if marked.saved == written_marks.NOT_ATTEMPTED:
        return Answer(marked.saved, "not attempted")
    return Answer(marked.saved or UNTYPED, marked.saved)


@pages.post("/answer")
@at_desk
def save_answer(desk: Desk) -> ResponseReturnValue:
    text, was = given_text("text"), given_text("was")
    answer = typed_answers.type_answer(desk.pile(), wanted_script(), wanted_place(), text, was)
    return _saved(desk, answer, answer.text)


@pages.post("/mark")
@at_desk
def save_mark(desk: Desk) -> ResponseReturnValue:
    pile, place = desk.pile(), wanted_place()
    script = pile.in_hand(wanted_script())
    wording = desk.questions.wording(script.paper)
    before = written_marks.marked(pile, script, place, wording)
    mark = before.mark._replace(typed=given_text("text"))
    marked = written_marks.give_mark(pile, script, place, mark, given_text("was"), wording)
    return _saved(desk, _as_answer(marked), marked.version)


@pages.post("/wrong")
@at_desk
def count_as_wrong(desk: Desk) -> ResponseReturnValue:
    pile, wanted, place, was = desk.pile(), wanted_script(), wanted_place(), given_text("was")
    desk.open.change(
        lambda marking: typed_answers.count_as_wrong(marking, pile, wanted, place, was)
    )
    pile = desk.pile()
    return _saved(desk, typed_answers.answers_of(pile, pile.in_hand(wanted))[place], was)


def _saved(desk: Desk, answer: Answer, was: str) -> dict[str, object]:
    return {
        "text": "" if answer.text == UNTYPED else answer.text,
        "was": was,
        "isQueried": bool(answer.problem),
        "reading": desk.part("grade/reading.html", answer=answer),
    }


@pages.post("/move")
@at_desk
def move(desk: Desk) -> ResponseReturnValue:
    """Give one script's entries to another paper of its student's or, with no paper, to a roll."""
    pile, wanted = desk.pile(), wanted_script()
    source = pile.in_hand(wanted_script("from_"))
    if wanted.paper:
        target = pile.in_hand(wanted)
    else:
        target = moving.script_meant(pile, source, wanted.roll)
    moving.move_entries(pile, source, target)
    return _back_to(desk, target.wanted)


@pages.post("/edition")
@at_desk
def note_edition(desk: Desk) -> ResponseReturnValue:
    """The teacher has read the edition off one script. It may show that the class is mixed."""
    pile, wanted = desk.pile(), wanted_script()
    if wanted.edition is None:
        raise InputError("Choose the edition that is printed on the script.")
    if wanted.edition != pile.usual_edition:
        pile.set_usual_edition(None)
    return _back_to(desk, wanted)


@pages.post("/editions")
@at_desk
def set_usual_edition(desk: Desk) -> ResponseReturnValue:
    """The whole class sat one edition or, if none is named, several."""
    desk.pile().set_usual_edition(given_number("pile_edition"))
    return _back_to(desk, Wanted(given_text("roll"), given_text("paper")))


def _back_to(desk: Desk, wanted: Wanted) -> ResponseReturnValue:
    """That script, on the screen from which the request came."""
    kept = {field: given_text(field) for field in _KEPT}
    endpoint = "written.index" if given_text("then") == "written.index" else "typing.index"
    return redirect(desk.url(endpoint, **wanted._asdict() | kept), 303)


@pages.post("/delete")
@at_desk
def delete(desk: Desk) -> str:
    pile = desk.pile()
    moving.delete_entries(pile, pile.in_hand(wanted_script("from_")))
    return _show(desk)
