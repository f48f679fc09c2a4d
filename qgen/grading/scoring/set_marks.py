"""Marks that the teacher set for one student, placed on the paper that the student sat."""

from typing import NamedTuple

from qgen.exact import rounded
from qgen.exam.identity import roll_key
from qgen.exam.outline import printed_label, read_label
from qgen.grading.amendments import MARKS_TO_ALL
from qgen.grading.doubts import SKIP, About, Doubt, Evidence, Option, settle
from qgen.grading.matching.model import Submission
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.amended import Amended, Placed


class SetMarks(NamedTuple):
    by_place: dict[int, Placed]
    doubts: list[Doubt]


def set_marks_for(submission: Submission, amended: Amended) -> SetMarks:
    """The marks that were set for this student.

    Later marks to all replace one, or a student who appealed would get less than the rest.
    """
    script, found = submission.script, SetMarks({}, [])
    paper = script.paper
    assert paper
    own = amended.set_marks.get(roll_key(script.student.roll), ())
    latest = {(placed.paper, placed.place): placed for placed in own}
    for placed in sorted(latest.values(), key=lambda placed: placed.number):
        place = _own_place(placed, paper, amended)
        if place is None or placed.is_outdated:
            place, doubt = _ask(submission, placed, paper)
            found.doubts.append(doubt)
        if place is not None:
            found.by_place[place] = placed
    everyones = amended.on(paper)
    for place, placed in list(found.by_place.items()):
        later = [one for one in everyones.amendments[place] if one.number > placed.number]
        if place in everyones.dropped or any(one.action == MARKS_TO_ALL for one in later):
            del found.by_place[place]
    return found


def _own_place(placed: Placed, paper: PrintedPaper, amended: Amended) -> int | None:
    """Where the mark belongs, if the student's paper leaves no doubt."""
    place = paper.places.get(placed.slot_id)
    if place is None or not amended.is_same_draw(placed, paper, place):
        return None
    if paper.code == placed.paper.code:
        return place
    if paper.is_makeup or placed.paper.is_makeup:
        return None
    is_from_release_1 = bool(placed.amendment.version)  # which went by the spec's order
    return place if is_from_release_1 or paper.labels[place] == placed.question.label else None


def _ask(submission: Submission, placed: Placed, paper: PrintedPaper) -> tuple[int | None, Doubt]:
    script, amendment, label = submission.script, placed.amendment, placed.question.label

    def understand(decision: str) -> int | str | None:
        if decision.lower() == SKIP:
            return SKIP
        meant = read_label(decision)
        if meant not in paper.labels:
            return None
        place = paper.labels.index(meant)
        is_worth_it = paper.questions[place].scheme.marks >= placed.mark
        return place if is_worth_it else None

    options = [Option(f"Q{label}", "the same number")] if label in paper.labels else []
    if placed.slot_id in paper.places:
        same = paper.labels[paper.places[placed.slot_id]]
        if same != label:
            options.append(Option(f"Q{same}", "the same question of the spec"))
    subject = f"{amendment.paper} {placed.edition} {placed.slot_id} {placed.mark} {paper.code}"
    where = f"paper {amendment.paper}, edition {placed.edition}"
    fault = f"of {where}, which this script does not answer"
    advice = f"Write the question on paper {paper.code} that should have it, like Q{label}; or skip"
    if placed.is_outdated:
        fault = f"when it carried {amendment.out_of}, not {rounded(placed.question.scheme.marks)}"
        subject += f" {fault}"
        if placed.mark > placed.question.scheme.marks:
            options, advice = [], "Set the mark again, or write skip"
        else:
            advice = f"Set the mark again. Or write Q{label} to give it as it is, or skip"
    doubt = script.doubt(
        About.AMENDMENT,
        f"a mark of {amendment.value} was set for question {printed_label(label)} {fault}",
        [Evidence.in_row(script.row, amendment.reason)],
        [*options, Option(SKIP, "do not give that mark")],
        advice,
        subject=subject,
        free_text="the question's number",
    )
    meaning, doubt = settle(doubt, script.decisions, understand)
    return meaning if isinstance(meaning, int) else None, doubt
