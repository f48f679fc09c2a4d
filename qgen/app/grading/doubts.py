"""Settling the doubts, one at a time."""

from base64 import b64encode

from flask import Blueprint
from flask.typing import ResponseReturnValue

from qgen.app.context import go_to
from qgen.app.desk import Desk, at_desk, given_number, given_text
from qgen.errors import InputError
from qgen.exam.identity import clean_cell
from qgen.grading.doubts import Doubt, Standing
from qgen.workflows import answer_sources
from qgen.workflows.entering import moving
from qgen.workflows.grade import read_rules
from qgen.workflows.marking import decide, undo_decision
from qgen.workflows.settling import case_of, queue_of

pages = Blueprint("doubts", __name__, url_prefix="/exams/<name>/grade/doubts")

_LISTED = 40  # beside the one that is shown


@pages.get("")
@at_desk
def index(desk: Desk) -> str:
    return _show(desk, given_text("doubt"))


@pages.post("/decide")
@at_desk
def settle(desk: Desk) -> str:
    name, text = given_text("doubt"), given_text("decision")
    try:
        doubt = _as_it_was_seen(desk, name)
        pile = desk.pile()
        if move := moving.move_meant_by(pile, doubt, text):
            source, target = move
            if pile.other_parts(source.student):  # their rows in other files cannot be moved
                desk.open.change(lambda marking: decide(marking, name, text))
            moving.move_entries(pile, source, target)
            return _show(desk, "", moved=target)
        desk.open.change(lambda marking: decide(marking, name, text))
    except InputError as error:
        return _show(desk, name, problem=str(error), typed=text)
    is_revision = doubt.standing is Standing.SETTLED
    return _show(desk, name if is_revision else "", done=doubt, decision=text)


@pages.post("/undo")
@at_desk
def undo(desk: Desk) -> str:
    name = given_text("doubt")
    marking = desk.open.read_again()
    if any(doubt.id == name for doubt in marking.book.doubts):  # a decision may end its own doubt
        _as_it_was_seen(desk, name)
    desk.open.change(lambda marking: undo_decision(marking, name))
    return _show(desk, name, is_undone=True)


def _as_it_was_seen(desk: Desk, name: str) -> Doubt:
    doubt = desk.open.read_again().doubt(name)
    if doubt.decided != clean_cell(given_text("was")):
        raise InputError("This doubt has meanwhile been changed elsewhere, so nothing was saved.")
    return doubt


@pages.post("/edition")
@at_desk
def state_edition(desk: Desk) -> str:
    book, edition = desk.open.read_again().book, given_number("edition")
    if edition is None or edition not in book.papers.editions:
        raise InputError("This exam has no such edition.")
    files = answer_sources.files_in_use(desk.open.memory(), book)
    paths = [path for path, file in files.items() if file.name == given_text("file")]
    answer_sources.state_edition(desk.folder, paths, edition)
    return _show(desk, "")


@pages.post("/attempt")
@at_desk
def keep_attempt(desk: Desk) -> ResponseReturnValue:
    """Which of every student's attempts counts. With none, each student's is a doubt again."""
    attempt = read_rules(given_text("attempt") or None, None, None, None).attempt
    answer_sources.use_rules(desk.folder, desk.open.memory().rules._replace(attempt=attempt))
    return _show(desk, "") if attempt else go_to(desk.url("doubts.index"))


def _show(desk: Desk, name: str, **outcome: object) -> str:
    """The doubt of that name or, failing that, the one that now stands in its place."""
    book = desk.open.read_again().book
    queue = queue_of(book)
    standing = next((one for one in Standing if one == given_text("list")), Standing.OPEN)
    named = queue.find(name)
    standing = named.standing if named else standing
    doubts = queue.of(standing)
    at = doubts.index(named) if named else given_number("at") or 0
    at = at if at < len(doubts) else 0
    if not doubts:
        desk.open.graded()
    start = max(0, min(at - _LISTED // 4, len(doubts) - _LISTED))
    return desk.screen(
        "grade/doubts.html",
        "Doubts",
        book=book,
        refusal=desk.open.problem,
        queue=queue,
        standing=standing,
        doubts=doubts,
        at=at,
        listed=list(enumerate(doubts))[start : start + _LISTED],
        **(_case(desk, doubts[at]) if doubts else {}),
        **outcome,
    )


def _case(desk: Desk, doubt: Doubt) -> dict[str, object]:
    case = case_of(desk.open.last_read().book, desk.open.memory(), doubt)
    question = asked = None
    if case.paper and case.place is not None:
        question = case.paper.questions[case.place]
        asked = desk.questions.asked(case.paper, case.place)
    crops = {evidence: b64encode(crop).decode() for evidence, crop in case.crops.items()}
    return {"doubt": doubt, "case": case, "question": question, "asked": asked, "crops": crops}
