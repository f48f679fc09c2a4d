"""Putting right what was entered for the wrong student or the wrong paper."""

from qgen.errors import InputError
from qgen.grading.doubts import About, Doubt
from qgen.grading.matching.editions import edition_in
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.amended import content_of
from qgen.workflows.entering import typed_answers, written_marks
from qgen.workflows.entering.entry_files import Line
from qgen.workflows.entering.pile import InHand, Pile, Query, Wanted
from qgen.workflows.entering.typed_answers import UNTYPED


def script_meant(pile: Pile, source: InHand, roll: str) -> InHand:
    """The script in hand, if it is really this student's. In sets, its paper stays the same."""
    code = "" if source.paper.seat.student else source.paper.code
    found = pile.find(Wanted(roll, code), usual_edition=source.paper.exam.edition)
    if isinstance(found, Query):
        raise InputError(
            f'It is not clear which paper roll "{roll}" sat. Delete these entries, and open that '
            "student's script."
        )
    return found


def move_meant_by(pile: Pile, doubt: Doubt, decision: str) -> tuple[InHand, InHand] | None:
    """The source and the target, if this decision says that a typed script is on another paper.

    Such entries are moved. A decision would leave them where they are, and the script's written
    answers would then be marked beside the wrong model answers.
    """
    if doubt.about not in (About.PAPER, About.SITTING, About.FIT, About.EDITION):
        return None
    student = pile.owner(doubt.roll)
    entered = pile.entered_papers(student) if student else []
    if student is None or len(entered) != 1:
        return None
    source = InHand(student, entered[0])
    if doubt.about is About.EDITION:
        target = _in_other_edition(pile, source, decision)
    else:
        target = _on_other_paper(pile, source, decision)
    return (source, target) if target else None


def _in_other_edition(pile: Pile, script: InHand, decision: str) -> InHand | None:
    paper = pile.papers.printed(script.paper.code, edition_in(decision) or 0)
    if paper is None or paper is script.paper:
        return None
    return InHand(script.student, paper)


def _on_other_paper(pile: Pile, script: InHand, decision: str) -> InHand | None:
    paper = pile.papers.named(decision)
    if paper is None or paper.code == script.paper.code or pile.other_parts(script.student):
        return None
    wanted = Wanted(script.student.roll, paper.code)
    found = pile.find(wanted, usual_edition=script.paper.exam.edition)
    return found if isinstance(found, InHand) else None


def move_entries(pile: Pile, source: InHand, target: InHand) -> None:
    """Give all that was entered on one script to another, by the questions' printed numbers.

    Whatever cannot be carried over is left to be entered again, and holds the student meanwhile.
    """
    with pile.editing():
        if target.paper in pile.entered_papers(target.student):
            raise InputError(
                f"Roll {target.student.roll} has entries on paper {target.paper.code} already. "
                "Move or delete those first."
            )
        marks: list[Line] = [
            {**line, **target.whose}
            for label, line in written_marks.lines_of(pile, source).items()
            if _mark_holds(line, label, source.paper, target.paper)
        ]
        _replace(pile, source, _moved_answers(pile, source, target), marks)


def delete_entries(pile: Pile, script: InHand) -> None:
    with pile.editing():
        _replace(pile, script, [], [])


def _moved_answers(pile: Pile, source: InHand, target: InHand) -> list[Line]:
    typed = typed_answers.texts_in(typed_answers.line_of(pile, source), source.paper)
    by_label = {source.paper.labels[place]: text for place, text in typed.items()}
    texts = {
        place: by_label.get(target.paper.labels[place], UNTYPED)
        for place in typed_answers.texts_in(None, target.paper)
    }
    if all(text == UNTYPED for text in texts.values()):
        return []
    return [{**typed_answers.new_line(target), **typed_answers.cells_for(texts, target.paper)}]


def _mark_holds(line: Line, label: str, source: PrintedPaper, target: PrintedPaper) -> bool:
    """A number may be copied from the script, but items were ticked beside one model answer."""
    if label not in source.labels or label not in target.labels:
        return False
    was, now = (paper.questions[paper.labels.index(label)] for paper in (source, target))
    if line["items"].strip():
        return was.slot == now.slot and content_of(was) == content_of(now)
    return now.type.is_written and now.scheme.marks == was.scheme.marks


def _replace(pile: Pile, script: InHand, answers: list[Line], marks: list[Line]) -> None:
    entries, student = pile.entries, script.student
    old = pile.on_script([*pile.typed_lines(student), *pile.marked_lines(student)], script)
    answers = [line for line in pile.answer_lines if line not in old] + answers
    marks = [line for line in pile.mark_lines if line not in old] + marks
    entries.save({entries.answers: answers, entries.marks: marks})
