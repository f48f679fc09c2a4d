"""Going round the class's written answers: how far each has got, and which comes next."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from qgen.exam.counting import expected_slots
from qgen.exam.model import Student
from qgen.exam.structure import Slot
from qgen.grading.matching.model import Texts, is_typed
from qgen.grading.matching.parts import on_paper
from qgen.grading.papers import PrintedPaper
from qgen.grading.reading import Row
from qgen.workflows.entering.pile import InHand, Pile
from qgen.workflows.entering.written_marks import (
    NOT_ATTEMPTED,
    saved_marks,
    to_mark_again,
    written_places,
)


class Standing(StrEnum):
    UNMARKED = "unmarked"
    MARKED = "marked"
    ELSEWHERE = "elsewhere"  # another file, a decision or an amendment gives the mark
    NOT_CHOSEN = "not chosen"  # the student's own answers are to another alternative
    NO_SCRIPT = "no script"


class Stop(NamedTuple):
    """One student's answer to one written question."""

    student: Student
    slot_id: int
    standing: Standing


class Round:
    """Keep it for as long as its pile: it works out again only the scripts that have changed."""

    def __init__(self, pile: Pile) -> None:
        self.pile = pile
        self._known: dict[str, tuple[object, list[Stop]]] = {}  # by roll, with what they rest on

    @cached_property
    def slots(self) -> list[Slot]:
        """The written questions of the class's edition, and of any other that somebody sat."""
        book = self.pile.book
        sat = (result.paper.exam for result in book.results if result.paper)
        found: dict[int, Slot] = {}
        for exam in {one.edition: one for one in (book.exam, *sat)}.values():
            for slot in exam.slots:
                if slot.type.is_written:
                    found.setdefault(slot.id, slot)
        return list(found.values())

    def stops(self) -> list[Stop]:
        """Script by script. Until any answers are in, every student is taken to have one."""
        pile, stops = self.pile, list[Stop]()
        students = pile.students() if self.slots else []
        are_answers_in = any(map(self._has_answers, students))
        for student in students:
            lines = (pile.typed_lines(student), pile.marked_lines(student))
            basis = (lines, pile.usual_edition, are_answers_in)
            known = self._known.get(student.roll)
            if known is None or known[0] != basis:
                has_script = any(lines) or bool(pile.other_parts(student)) or not are_answers_in
                known = basis, self._stops_of(student, has_script)
                self._known[student.roll] = known
            stops += known[1]
        return stops

    def _has_answers(self, student: Student) -> bool:
        parts = self.pile.other_parts(student)
        is_in_a_file = any(part.has_answers or part.is_blank_script for part in parts)
        return is_in_a_file or bool(self.pile.typed_lines(student))

    def _stops_of(self, student: Student, has_script: bool) -> list[Stop]:
        script = self.pile.script_of(student) if has_script else None
        if script is None:  # any paper will be asked for when it is reached
            standing = Standing.UNMARKED if has_script else Standing.NO_SCRIPT
            return [Stop(student, slot.id, standing) for slot in self.slots]
        return [
            Stop(student, script.paper.slots[place].id, standing)
            for place, standing in standings_on(self.pile, script).items()
        ]


def standings_on(pile: Pile, script: InHand) -> dict[int, Standing]:
    """By place, how each of one script's written answers stands."""
    marks, elsewhere = saved_marks(pile, script), given_elsewhere(pile, script)
    # A choice that only the marks show is no reason to pass an answer by: the student may have
    # written more than was asked, and the best may count. It is, once a marker has passed it by.
    not_chosen = set[int]()
    if any(not marks[place] for place in marks if place in script.paper.optional):
        answered = _attempted(pile, script) - marks.keys()
        not_chosen = excused(pile, script) & (
            _excused(script.paper, answered) | _left_blank_by_a_marker(pile, script)
        )
    standings, outdated = {}, to_mark_again(pile, script)
    for place, saved in marks.items():
        if saved and place not in outdated:
            standings[place] = Standing.MARKED
        elif place in elsewhere:
            standings[place] = Standing.ELSEWHERE
        elif place in not_chosen:
            standings[place] = Standing.NOT_CHOSEN
        else:
            standings[place] = Standing.UNMARKED
    return standings


def _left_blank_by_a_marker(pile: Pile, script: InHand) -> set[int]:
    """The written answers that have an empty cell in a row of written marks."""
    written, blank = written_places(script.paper), set[int]()
    for _, texts in _dropped_rows(pile, script):
        if any(is_typed(texts[place]) for place in written):
            supplied = (place for place in written if texts[place] is not None)
            blank.update(place for place in supplied if not is_typed(texts[place]))
    return blank


def _dropped_rows(pile: Pile, script: InHand) -> Iterator[tuple[Row, Texts]]:
    """The script's rows in other files, each with its cells by place."""
    paper, result = script.paper, pile.result(script.student)
    for part in pile.other_parts(script.student):
        if part.code in ("", paper.code) or (result and result.paper is paper):
            yield part.row, on_paper(part, paper).texts


def given_elsewhere(pile: Pile, script: InHand) -> dict[int, str]:
    """By place, where a written question's mark comes from if not from here."""
    paper, result = script.paper, pile.result(script.student)
    found = {}
    for row, texts in _dropped_rows(pile, script):
        for place in written_places(paper):
            if is_typed(texts[place]):
                found[place] = f'{row.place} gives "{texts[place]}"'
    if result and result.paper is paper:
        for doubt in result.script.doubts:
            if doubt.decision and not doubt.is_open and doubt.label and not doubt.raw.strip():
                found[paper.labels.index(doubt.label)] = f'A decision gives "{doubt.decided}"'
        for place in result.set_marks:
            found[place] = f"An amendment sets this mark to {result.cells[place].shown}"
    if pile.book.amendments:
        rules = pile.book.amended.on(paper)
        found |= dict.fromkeys(rules.to_all, "An amendment gives everyone full marks for it")
        found |= dict.fromkeys(rules.dropped, "An amendment has dropped this question")
    return found


def excused(pile: Pile, script: InHand) -> set[int]:
    """The places that need no mark, since the student has answered enough alternatives."""
    return _excused(script.paper, _attempted(pile, script))


def _attempted(pile: Pile, script: InHand) -> set[int]:
    result = pile.result(script.student)
    cells = result.cells if result and result.paper is script.paper else ()
    places = {place for place, cell in enumerate(cells) if cell.is_attempted}
    for place, saved in saved_marks(pile, script).items():
        if saved == NOT_ATTEMPTED:
            places.discard(place)
        elif saved:
            places.add(place)
    return places


def _excused(paper: PrintedPaper, attempted: Iterable[int]) -> set[int]:
    expected = expected_slots(paper.choices, {paper.questions[at].slot for at in attempted}, ())
    return {place for place in paper.optional if paper.questions[place].slot not in expected}


def next_stop(
    stops: Sequence[Stop], roll: str, slot_id: int, standings: Collection[Standing]
) -> Stop | None:
    """The first that stands so after this one or, if this is none of them, from the start."""
    for at, stop in enumerate(stops):
        if (stop.slot_id, stop.student.roll) == (slot_id, roll):
            stops = stops[at + 1 :]
            break
    return next((stop for stop in stops if stop.standing in standings), None)
