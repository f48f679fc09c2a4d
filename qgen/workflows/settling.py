"""The doubts as a queue to work through, each with all that is needed to decide it."""

from pathlib import Path
from typing import NamedTuple

from qgen.grading.doubts import About, Doubt, Evidence, Standing
from qgen.grading.markbook import Markbook
from qgen.grading.memory import Memory
from qgen.grading.papers import PrintedPaper
from qgen.grading.reading import QuestionName, Row
from qgen.grading.scoring.score import Result
from qgen.workflows.answer_sources import files_in_use
from qgen.workflows.entering.entry_files import is_entered
from qgen.workflows.entering.typed_answers import UNTYPED
from qgen.workflows.scan import crop_of


class Queue(NamedTuple):
    """What only waits for a mark or an answer to be entered is kept apart from the doubts."""

    open: list[Doubt]
    notes: list[Doubt]
    settled: list[Doubt]
    unmarked: list[Doubt]
    untyped: list[Doubt]

    def of(self, standing: Standing) -> list[Doubt]:
        lists = {Standing.OPEN: self.open, Standing.NOTE: self.notes}
        return lists.get(standing, self.settled)

    def find(self, doubt_id: str) -> Doubt | None:
        listed = (*self.open, *self.notes, *self.settled)
        return next((doubt for doubt in listed if doubt.id == doubt_id), None)


class Case(NamedTuple):
    """One doubt, and what surrounds it."""

    doubt: Doubt
    paper: PrintedPaper | None
    place: int | None  # of the question that it is about
    rows: list[Row]  # the student's, from every file
    crops: dict[Evidence, bytes]

    @property
    def differing(self) -> set[QuestionName]:
        """The questions to which its rows give different answers."""
        given: dict[QuestionName, set[str]] = {}
        for row in self.rows:
            for name, text in row.answers.items():
                if text.strip():
                    given.setdefault(name, set()).add(text.strip())
        return {name for name, texts in given.items() if len(texts) > 1}


def queue_of(book: Markbook) -> Queue:
    queue = Queue([], [], [], [], [])
    about_answers = {
        id(doubt): result
        for result in book.results
        for doubt in result.script.doubts
        if doubt.about is About.ANSWER
    }
    # Marks may be given before the papers are typed in. Beside a dropped file, a gap is a doubt.
    is_all_entered = all(is_entered(file.name) for file in book.intake.files)
    for doubt in book.doubts:
        result = about_answers.get(id(doubt))
        if doubt.standing is Standing.SETTLED:
            queue.settled.append(doubt)
        elif result and (waiting := _waiting_list(queue, doubt, result)) is not None:
            waiting.append(doubt)
        elif doubt.is_open and doubt.about is About.ANSWERS and is_all_entered:
            queue.untyped.append(doubt)
        elif doubt.is_open:
            queue.open.append(doubt)
        elif not (result and is_entered(doubt.evidence[0].place.file)):  # it was seen when typed
            queue.notes.append(doubt)
    return queue


def _waiting_list(queue: Queue, doubt: Doubt, result: Result) -> list[Doubt] | None:
    paper, first = result.paper, doubt.evidence[0]
    if paper is None or not doubt.is_open or len(doubt.evidence) > 1:
        return None
    place = paper.labels.index(doubt.label)
    if paper.questions[place].type.is_written:
        return None if first.raw.strip() else queue.unmarked
    is_left_over = first.raw == UNTYPED and is_entered(first.place.file)
    has_no_bubbles = place in paper.typed_beside and not first.raw.strip()
    return queue.untyped if is_left_over or has_no_bubbles else None


def case_of(book: Markbook, memory: Memory, doubt: Doubt) -> Case:
    if doubt.is_about_group:
        return Case(doubt, None, None, [], {})
    result = next((one for one in book.results if doubt in one.script.doubts), None)
    paper = result.paper if result else None
    place = paper.labels.index(doubt.label) if paper and doubt.label in paper.labels else None
    places = {one.place for one in doubt.evidence}
    rows = [part.row for part in result.script.parts] if result else []
    rows += [aside.row for aside in book.set_aside if aside.row.place in places]
    crops = {}
    if doubt.about in (About.ANSWER, About.ROLL):
        for evidence in doubt.evidence:
            path = evidence.scan and _path_of(evidence.place.file, book, memory)
            if path and (crop := crop_of(path, evidence.scan, doubt.label)):
                crops[evidence] = crop
    return Case(doubt, paper, place, rows, crops)


def _path_of(name: str, book: Markbook, memory: Memory) -> Path | None:
    """The file that a row's place names, which may be inside a folder that was given."""
    for path, file in files_in_use(memory, book).items():
        if name == file.name or name.startswith(f"{file.name}/"):
            return path / name.removeprefix(file.name).lstrip("/")
    return None
