"""Marking written answers, by ticking a rubric's items or by typing a number.

Each mark is a row of `roll,question,mark,comment`. Its ticked items are listed beside it, and
written out in its comment. A mark that is not what its items earn was typed, and no change to the
rubric touches it.
"""

import re
from typing import NamedTuple

from qgen import limits
from qgen.answers import State
from qgen.errors import InputError
from qgen.exact import Value, decimal_places, exact_text, rounded
from qgen.exam.outline import read_label
from qgen.grading.decisions import digest
from qgen.grading.papers import PrintedPaper
from qgen.questions.question import Question
from qgen.wording.templates import Wording
from qgen.workflows.entering.entry_files import WHOSE, ChangedElsewhereError, Line, with_line
from qgen.workflows.entering.pile import InHand, Pile
from qgen.workflows.entering.rubrics import Rubric, RubricKeys
from qgen.workflows.entering.schemes import first_rubric

NOT_ATTEMPTED = "-"
OUT_OF = "max"  # the column by which grading knows a mark from before the question's marks changed
_END_OF_A_ROLL = re.compile(r"0[0-9]{2,}")  # such as 004; but a marker may well write 04


class Mark(NamedTuple):
    """What a marker gives to one answer."""

    ticked: frozenset[int] = frozenset()
    typed: str = ""  # a mark in place of the items' sum, or NOT_ATTEMPTED
    remark: str = ""


class Marked(NamedTuple):
    """One answer as it stands."""

    script: InHand
    place: int
    rubric_key: str
    rubric: Rubric
    mark: Mark
    saved: str  # the mark in the file; empty if there is none
    version: str  # differs once the mark, its maximum or the rubric has changed
    was_out_of: str = ""  # of the saved mark, if the question now carries other marks

    @property
    def question(self) -> Question:
        return self.script.paper.questions[self.place]


def marked(pile: Pile, script: InHand, place: int, wording: Wording) -> Marked:
    paper = script.paper
    if not (0 <= place < len(paper.questions) and paper.questions[place].type.is_written):
        raise InputError("This paper has no such written question. Open the script again.")
    rubrics = pile.entries.rubrics.load()
    keys = RubricKeys(rubrics)
    key, first_id = keys.key_of(paper, place), keys.last_id(paper, place) + 1
    rubric = rubrics.get(key) or first_rubric(pile.papers, paper, place, wording, first_id)
    line = lines_of(pile, script).get(paper.labels[place])
    mark = mark_in(line, rubric, paper.questions[place]) if line else Mark()
    cells = [line[title] for title in ("mark", "comment", "items")] if line else []
    most = rounded(paper.questions[place].scheme.marks)
    version = digest(repr([rubric.version, most, *cells]))
    saved = line["mark"].strip() if line else ""
    was_out_of = _other_maximum(line, paper.questions[place]) if line else ""
    return Marked(script, place, key, rubric, mark, saved, version, was_out_of)


def _other_maximum(line: Line, question: Question) -> str:
    """What a row's mark was given out of, if the question now carries other marks."""
    out_of = line.get(OUT_OF, "").strip()
    return "" if out_of == rounded(question.scheme.marks) else out_of


def give_mark(
    pile: Pile, script: InHand, place: int, mark: Mark, version: str, wording: Wording
) -> Marked:
    """Save a mark, unless the answer is no longer at the `version` that the marker saw."""
    if len(mark.remark) > limits.REMARK_CHARACTERS:
        raise InputError(f"A comment may have at most {limits.REMARK_CHARACTERS:,} characters.")
    entries = pile.entries
    with pile.editing():
        before = marked(pile, script, place, wording)
        if before.version != version:
            raise ChangedElsewhereError(
                "This mark or its items have meanwhile been changed elsewhere, so yours was not "
                "saved."
            )
        question, own = before.question, lines_of(pile, script)
        typed = _checked_mark(mark.typed, question)
        cells = cells_for(mark._replace(typed=typed), before.rubric, question)
        # Grading joins the rows that spell the roll, the paper and the edition alike.
        beside = next(iter(own.values()), script.whose)
        old = own.get(question.label)
        start = old or {**{title: beside[title] for title in WHOSE}, "question": question.label}
        out_of = {OUT_OF: rounded(question.scheme.marks)}
        new = {**start, **cells, **out_of} if any(cells.values()) else None
        key = before.rubric_key
        rubrics = {} if key in entries.rubrics.load() else {key: before.rubric}
        entries.save({entries.marks: with_line(pile.mark_lines, old, new)}, rubrics)
    return marked(pile, script, place, wording)


def mark_in(line: Line, rubric: Rubric, question: Question) -> Mark:
    """What a row of the file says, even one that was edited elsewhere."""
    ticked = [item for item in rubric.items if str(item.id) in line["items"].split()]
    ids = frozenset(item.id for item in ticked)
    said = {text for item in ticked for text in (item.text, f"{item.text} ({item.signed})")}
    remark = "\n".join(one for one in line["comment"].splitlines() if one not in said)
    typed = line["mark"].strip()
    if ids and question.read(typed).readings == (rubric.score(ids, question.scheme.marks),):
        typed = ""
    return Mark(ids, typed, remark)


def cells_for(mark: Mark, rubric: Rubric, question: Question) -> Line:
    """An item's marks are told to the student only if they are what the mark is made of."""
    ticked = [] if mark.typed == NOT_ATTEMPTED else rubric.ticked(mark.ticked)
    earned = exact_text(rubric.score(mark.ticked, question.scheme.marks)) if ticked else ""
    is_earned = mark.typed in ("", earned)
    said = [f"{item.text} ({item.signed})" if is_earned else item.text for item in ticked]
    remarks = [line.strip() for line in mark.remark.splitlines() if line.strip()]
    return {
        "mark": mark.typed or earned,
        "comment": "\n".join([*said, *remarks]),
        "items": " ".join(str(item.id) for item in ticked),
    }


def _checked_mark(text: str, question: Question) -> str:
    if not text.strip():
        return ""
    if _END_OF_A_ROLL.fullmatch(text.strip()):
        raise InputError(f'"{text[:20]}" looks like a roll, so it was not taken for a mark.')
    reading, most = question.read(text), question.scheme.marks
    if reading.state is State.BLANK or text.strip().upper() == "N":  # the key for it in marking
        return NOT_ATTEMPTED
    value = reading.readings[0] if reading.state is State.VALUE and reading.complete else None
    if not isinstance(value, Value) or not 0 <= value <= most or decimal_places(value) is None:
        raise InputError(
            f'"{text[:20]}" is not a mark from 0 to {rounded(most)}. Write half a mark as 0.5, '
            "or N for not attempted."
        )
    return exact_text(value)


def lines_of(pile: Pile, script: InHand) -> dict[str, Line]:
    """The script's rows, by label."""
    own = pile.on_script(pile.marked_lines(script.student), script)
    return {read_label(line["question"]) or "": line for line in reversed(own)}


def saved_marks(pile: Pile, script: InHand) -> dict[int, str]:
    """By place, each written question's mark; empty if it has been given none here."""
    lines, labels = lines_of(pile, script), script.paper.labels
    return {
        place: lines[labels[place]]["mark"].strip() if labels[place] in lines else ""
        for place in written_places(script.paper)
    }


def to_mark_again(pile: Pile, script: InHand) -> set[int]:
    """The places of the marks that are out of an earlier maximum, and hold their student."""
    if not pile.is_maximum_in_doubt:
        return set()
    lines, paper = lines_of(pile, script), script.paper
    return {
        place
        for place in written_places(paper)
        if (line := lines.get(paper.labels[place]))
        and line["mark"].strip() != NOT_ATTEMPTED
        and _other_maximum(line, paper.questions[place])
    }


def written_places(paper: PrintedPaper) -> list[int]:
    return [place for place in paper.typed_beside if paper.questions[place].type.is_written]
