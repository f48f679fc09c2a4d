"""Marking written answers, by question or by script, and changing a rubric."""

from collections import Counter

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from qgen.app.desk import Desk, at_desk, given_number, given_text, wants_whole_page
from qgen.app.grading.scripts import opened, wanted_place, wanted_script
from qgen.errors import InputError
from qgen.exact import exact_text
from qgen.workflows.entering import marking_round, rescoring, written_marks
from qgen.workflows.entering.marking_round import Standing, Stop, next_stop
from qgen.workflows.entering.pile import InHand, Pile, Wanted
from qgen.workflows.entering.rescoring import Edit
from qgen.workflows.entering.written_marks import Mark, Marked

pages = Blueprint("written", __name__, url_prefix="/exams/<name>/grade/written")

_WITH_A_SCRIPT = set(Standing) - {Standing.NO_SCRIPT}


@pages.get("")
@at_desk
def index(desk: Desk) -> str:
    """The answer that is named, or the one that `go` leads to from it; or the first unmarked."""
    written, wanted, way = desk.round(), wanted_script(), given_text("go")
    pile, is_by_script = written.pile, given_text("by") == "script"
    slot_id = given_number("question") or given_number("by") or 0
    if not is_by_script and not slot_id and written.slots:
        slot_id = written.slots[0].id
    everywhere = written.stops()
    stops = [stop for stop in everywhere if is_by_script or stop.slot_id == slot_id]
    if way or not (given_text("find") or wanted.roll or wanted.paper):
        stop = _stop_towards(way, stops, wanted.roll, slot_id)
        if stop is None or stop.student.roll != wanted.roll:
            wanted = Wanted(stop.student.roll if stop else "")
        slot_id = stop.slot_id if stop else slot_id
    script, query, refusal = opened(pile, wanted)
    unmarked = {stop.slot_id for stop in everywhere if stop.standing is Standing.UNMARKED}
    return desk.screen(
        "grade/written.html",
        "Mark written answers",
        pile=pile,
        slots=written.slots,
        unfinished=[slot for slot in written.slots if slot.id in unmarked],
        counts=Counter(stop.standing for stop in stops),
        slot_id=slot_id,
        kept={"by": "script" if is_by_script else ""},
        script=script,
        query=query,
        refusal=refusal,
        **(_answer(desk, pile, script, slot_id) if script else {}),
    )


def _stop_towards(way: str, stops: list[Stop], roll: str, slot_id: int) -> Stop | None:
    if way == "previous":
        return next_stop(stops[::-1], roll, slot_id, _WITH_A_SCRIPT)
    if way == "next":
        return next_stop(stops, roll, slot_id, _WITH_A_SCRIPT)
    return next_stop(stops, roll, slot_id, [Standing.UNMARKED])


def _answer(desk: Desk, pile: Pile, script: InHand, slot_id: int) -> dict[str, object]:
    """That question on the script or, if it has no such, the first that is still to be marked."""
    paper, standings = script.paper, marking_round.standings_on(pile, script)
    if not standings:
        raise InputError(f"Paper {paper.code} has no written question.")
    if wants_whole_page():
        for other in standings:  # the first of each sort is slow, and should not follow a key
            desk.questions.solution(paper, other)
    place = paper.places.get(slot_id)
    if place is None or place not in standings:
        unmarked = (at for at, standing in standings.items() if standing is Standing.UNMARKED)
        place = next(unmarked, min(standings))
    return {
        "marked": written_marks.marked(pile, script, place, desk.questions.wording(paper)),
        "asked": desk.questions.asked(paper, place),
        "solution": desk.questions.solution(paper, place),
        "standings": standings,
        "own_marks": written_marks.saved_marks(pile, script),
        "elsewhere": marking_round.given_elsewhere(pile, script).get(place),
        "is_excused": place in marking_round.excused(pile, script),
    }


@pages.post("/mark")
@at_desk
def save(desk: Desk) -> ResponseReturnValue:
    pile, ticked = desk.pile(), frozenset(request.form.getlist("item", int))
    script, version = pile.in_hand(wanted_script()), given_text("version")
    mark = Mark(ticked, given_text("typed"), given_text("remark"))
    wording = desk.questions.wording(script.paper)
    marked = written_marks.give_mark(pile, script, wanted_place(), mark, version, wording)
    return {
        "version": marked.version,
        "saved": marked.saved,
        "typed": marked.mark.typed,
        "ticked": sorted(marked.mark.ticked),
        "standing": desk.part("grade/mark_standing.html", marked=marked),
    }


@pages.post("/rubric")
@at_desk
def change_rubric(desk: Desk) -> ResponseReturnValue:
    """Changes it at once if no mark changes, or if the teacher has seen and agreed to those."""
    pile = desk.pile()
    with pile.editing():
        script = pile.in_hand(wanted_script())
        wording = desk.questions.wording(script.paper)
        marked = written_marks.marked(pile, script, wanted_place(), wording)
        plan = rescoring.plan_rescoring(pile, marked, _edits(marked), given_text("rubric"))
        if plan.changes and given_text("agreed") != plan.version:
            totals = rescoring.rescored_totals(desk.open.read_again().book, pile.entries, plan)
            return {"preview": desk.part("grade/rescoring.html", plan=plan, totals=totals)}
        rescoring.rescore(pile, plan)
    return {"rescored": len(plan.changes)}


def _edits(marked: Marked) -> list[Edit]:
    form = request.form
    rows = zip(form.getlist("id"), form.getlist("text"), form.getlist("marks"), strict=False)
    ids = {str(item.id): item.id for item in marked.rubric.items}
    edits = [
        Edit(ids.get(name), text, marks) for name, text, marks in rows if name or text or marks
    ]
    if "adds" not in form:
        return edits
    return [*(Edit(one.id, one.text, exact_text(one.marks)) for one in marked.rubric.items), *edits]
