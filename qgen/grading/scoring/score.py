"""The score stage: marks one submission, or holds it where a mark would rest on a guess."""

from collections.abc import Container, Iterable, Mapping, Sequence
from operator import getitem
from typing import NamedTuple

from qgen.exact import Value
from qgen.exam.counting import BEST, FIRST, chosen_slots, counted_slots, expected_slots
from qgen.exam.model import Student
from qgen.exam.outline import printed_label
from qgen.grading.doubts import ACCEPT, About, Doubt, Evidence, Option, keyword, settle
from qgen.grading.matching.model import Script, Status, Submission
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.amended import Amended, AmendedPaper, Placed
from qgen.grading.scoring.answer_doubts import as_overruled, overruled_places, settled_cell
from qgen.grading.scoring.cells import Cell, Marker, Marks
from qgen.grading.scoring.set_marks import set_marks_for


class Result(NamedTuple):
    """One student's marks. Everything about questions is by place on their paper."""

    submission: Submission
    script: Script  # with every doubt, and the final status
    cells: Sequence[Cell] = ()  # none if the script was held before it could be marked
    units: Value = 0  # the total, in the marker's scale
    unchosen: frozenset[int] = frozenset()  # alternatives that the student left alone
    extra: frozenset[int] = frozenset()  # alternatives that were attempted, and do not count
    set_marks: Mapping[int, Placed] = {}

    @property
    def student(self) -> Student:
        return self.script.student

    @property
    def status(self) -> Status:
        return self.script.status

    @property
    def paper(self) -> PrintedPaper | None:
        return self.script.paper

    def counts(self, place: int) -> bool:
        """Whether the choices leave this question in the total."""
        return place not in self.unchosen and place not in self.extra


class Scorer:
    """Marks submissions under the amendments and the teacher's decisions."""

    def __init__(self, marker: Marker, amended: Amended) -> None:
        self.marker, self.amended = marker, amended
        self._tables: dict[tuple[PrintedPaper, bool], list[Marks]] = {}

    def score(self, submission: Submission) -> Result:
        script, paper = submission.script, submission.script.paper
        if not (script.is_going_on and paper):
            return Result(submission, script)
        rules, cells = self.amended.on(paper), self.typed_cells(submission)
        given: dict[int, Placed] = {}
        doubts: list[Doubt] = []
        if self.amended.set_marks:
            given, doubts = set_marks_for(submission, self.amended)
        for place, placed in given.items():
            cells[place] = self.marker.cell(
                placed.mark, paper.questions[place], cells[place].reading
            )
        if script.decisions:
            for place in overruled_places(submission) - given.keys() - rules.to_all:
                cells[place] = as_overruled(cells[place])
        for place in rules.dropped:
            cells[place] = Cell(0, "", cells[place].reading)
        if doubtful := [place for place, cell in enumerate(cells) if cell.needs_a_look]:
            cells, raised = self._settled(submission, cells, doubtful, rules)
            doubts += raised
        if doubts:
            script = script.raising(*doubts)
        units = _floored(sum([cell.units for cell in cells]), paper)
        result = Result(submission, script, cells, units, set_marks=given)
        return self._with_choices(result, paper, rules) if paper.optional else result

    def tables(self, paper: PrintedPaper, decimal_comma: bool) -> list[Marks]:
        """The cells of each of the paper's questions, under its amended keys."""
        if (paper, decimal_comma) not in self._tables:
            tables = list(self.marker.tables(paper, decimal_comma))
            for place, key in enumerate(self.amended.on(paper).keys):
                if key is not None:
                    tables[place] = Marks(self.marker, paper, place, key, decimal_comma)
            self._tables[paper, decimal_comma] = tables
        return self._tables[paper, decimal_comma]

    def typed_cells(self, submission: Submission) -> list[Cell]:
        """What each answer earns as it was typed, each read in its own file's way."""
        paper, answers = submission.script.paper, submission.answers
        assert paper
        if not submission.origins:
            tables = self.tables(paper, submission.script.row.decimal_comma)
            return list(map(getitem, tables, answers))
        cells = [
            self.tables(paper, row.decimal_comma)[place][answers[place]]
            for place, row in enumerate(submission.origins)
        ]
        for place in submission.clashes.keys() - self.amended.on(paper).to_all:
            cells[place] = cells[place]._replace(
                units=0, shown="", is_right=False, is_held=True, needs_a_look=True
            )
        return cells

    def _settled(
        self,
        submission: Submission,
        typed: Sequence[Cell],
        doubtful: list[int],
        rules: AmendedPaper,
    ) -> tuple[list[Cell], list[Doubt]]:
        """The cells after the teacher's decisions, and the doubts about them."""
        paper = submission.script.paper
        assert paper
        tables, cells, doubts = self.tables(paper, False), list(typed), {}
        for place in doubtful:
            cells[place], doubts[place] = settled_cell(
                submission, place, typed[place], tables[place]
            )
        if paper.optional:
            attempted = _slots(paper, [at for at, cell in enumerate(cells) if cell.is_attempted])
            waived = _slots(paper, [*rules.to_all, *rules.dropped])
            expected = expected_slots(paper.choices, attempted, waived)
            for place, doubt in list(doubts.items()):
                is_excused = cells[place].is_missing and paper.questions[place].slot not in expected
                if is_excused and not doubt.decision:
                    cells[place] = Cell(0, self.marker.shown(0), cells[place].reading)
                    del doubts[place]
        return cells, list(doubts.values())

    def _with_choices(self, result: Result, paper: PrintedPaper, rules: AmendedPaper) -> Result:
        """The result with only the alternatives that count."""
        cells, rule = result.cells, paper.exam.spec.marking.extra_answers
        tried = [place for place, cell in enumerate(cells) if cell.is_attempted]
        counted = _counted_with_marks_to_all(paper, cells, tried, rules.to_all)
        in_total = set(chosen_slots(paper.choices, _slots(paper, counted)))
        chosen = {*chosen_slots(paper.choices, _slots(paper, tried)), *_slots(paper, rules.to_all)}
        left_out = [at for at, one in enumerate(paper.questions) if one.slot not in in_total]
        extra = frozenset(place for place in left_out if paper.questions[place].slot in chosen)
        result = result._replace(
            units=_floored(sum(cells[place].units for place in counted), paper),
            unchosen=frozenset(left_out) - extra,
            extra=extra,
        )
        if extra and rule == FIRST and result.script.is_going_on:
            return _held_if_displaced(result, paper, tried, rules.to_all)
        return result


def _slots(paper: PrintedPaper, places: Iterable[int]) -> set[int]:
    return {paper.questions[place].slot for place in places}


def _counted(
    paper: PrintedPaper, cells: Sequence[Cell], attempted: Container[int], rule: str
) -> list[int]:
    """The attempted places whose marks count."""
    order = [question.slot for question in paper.questions]
    marks = {slot: cells[place].units for place, slot in enumerate(order) if place in attempted}
    return [order.index(slot) for slot in counted_slots(paper.choices, marks, rule, order)]


def _counted_with_marks_to_all(
    paper: PrintedPaper, cells: Sequence[Cell], tried: Sequence[int], to_all: frozenset[int]
) -> list[int]:
    """Marks to all count as attempted by everyone, but never in the place of a better answer.

    So where the first answers count, such a question uses up nobody's choice. Its alternative
    stands beside those that came first, with all its parts, and the best of them count.
    """
    if paper.exam.spec.marking.extra_answers == FIRST:
        first = _counted(paper, cells, set(tried) - to_all, FIRST)
        beside = chosen_slots(paper.choices, _slots(paper, to_all))
        tried = [at for at in tried if at in first or paper.questions[at].slot in beside]
    return _counted(paper, cells, {*tried, *to_all}, BEST)


def _floored(units: Value, paper: PrintedPaper) -> Value:
    return 0 if units < 0 and paper.exam.has_floor else units


def _held_if_displaced(
    result: Result, paper: PrintedPaper, tried: Sequence[int], to_all: frozenset[int]
) -> Result:
    """The result, held if a better alternative does not count.

    A marker's 0 may put an unattempted alternative before the real one.
    """
    cells, script = result.cells, result.script
    earnest = [at for at in tried if cells[at].units or not paper.questions[at].type.is_written]
    instead = _counted_with_marks_to_all(paper, cells, earnest, to_all)
    displaced = [place for place in instead if place in result.extra]
    if not displaced or sum(cells[place].units for place in instead) <= result.units:
        return result
    labels = ", ".join(printed_label(paper.labels[place]) for place in displaced)
    doubt = script.doubt(
        About.CHOICE,
        f"question {labels} earns more but does not count, since an earlier alternative has a "
        "mark of 0, which may mean that it was not attempted",
        [Evidence.whole_row(result.submission.origin(displaced[0]))],
        [Option(ACCEPT, "that one was attempted, and counts")],
        "If the 0 means not attempted, type - instead of it. If not, write accept",
        subject=labels,
    )
    _, doubt = settle(doubt, script.decisions, keyword(ACCEPT))
    return result._replace(script=script.raising(doubt))
