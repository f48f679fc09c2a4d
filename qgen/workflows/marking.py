"""A graded class held in memory: its doubts, and deciding them without writing any report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from qgen import limits
from qgen.errors import InputError
from qgen.exam import assets
from qgen.exam.editions import read_editions
from qgen.exam.identity import clean_cell
from qgen.exam.model import Exam
from qgen.exam.record import RECORD, exam_folder, load_exam
from qgen.exam.spec.reader import stored_banks
from qgen.grading.amendments import AMENDMENTS, Amendment, load_amendments
from qgen.grading.decisions import (
    DECISIONS,
    UNDO,
    Decision,
    Decisions,
    load_decisions,
    save_decisions,
)
from qgen.grading.doubts import Doubt, Standing
from qgen.grading.intake import Intake
from qgen.grading.markbook import Markbook, mark_again, mark_class
from qgen.grading.papers import Banks, Papers
from qgen.grading.reports.tables import shown_total
from qgen.grading.scoring.cells import Marker
from qgen.grading.snapshot import SNAPSHOT, load_snapshot
from qgen.grading.upgrade import with_old_decisions
from qgen.storage.reading import Stamp, stamp_of
from qgen.storage.writing import exists_after_recovery, working_in
from qgen.workflows.files import MARKS, RESULTS, FileName


class Change(NamedTuple):
    """A total as marks.csv shows it, or "held" or "absent"."""

    roll: str
    name: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.roll}: {self.before} -> {self.after}"


@dataclass(frozen=True)
class Marking:
    """The last run's answers, marked with today's decisions and amendments.

    Keep it between steps: marking it again is quick, and opening it is not.
    """

    folder: Path
    results: Path
    book: Markbook
    stamps: dict[Path, Stamp]  # of the files that it was made from

    @property
    def is_current(self) -> bool:
        """Whether its files are unchanged. If they are not, open it again."""
        return self.stamps == stamps_of(self.folder, self.results)

    def doubts(self, standing: Standing | None = Standing.OPEN) -> list[Doubt]:
        """The doubts of one standing, or all, in the order in which they are best settled.

        Settling one may raise others, or end them.
        """
        return [doubt for doubt in self.book.doubts if standing in (None, doubt.standing)]

    def doubt(self, doubt_id: str) -> Doubt:
        for doubt in self.book.doubts:
            if doubt.id == doubt_id:
                return doubt
        raise InputError("That doubt is gone: the answers have changed, or it was settled.")

    def marked_with(
        self, decisions: Decisions | None = None, amendments: Sequence[Amendment] | None = None
    ) -> Markbook:
        """What the marks would be. Nothing is written."""
        book = self.book
        decisions = book.decisions if decisions is None else decisions
        if amendments is None:
            return with_old_decisions(mark_again(book, decisions), partial(mark_again, book))
        return mark(book.marker, book.intake, amendments, decisions)

    def saved_as(self, book: Markbook) -> "Marking":
        return replace(self, book=book, stamps=stamps_of(self.folder, self.results))

    def refuse_if_outdated(self) -> None:
        if not self.is_current:
            raise InputError("Another command has changed this exam meanwhile. Open it again.")

    def unknown_roll(self, roll: str) -> InputError:
        """The refusal of a roll that no result has."""
        return InputError(
            f"Roll {roll} is not in the results. Look it up in {self.results / MARKS}."
        )


def stamps_of(folder: Path, results: Path) -> dict[Path, Stamp]:
    names = [folder / RECORD, folder / AMENDMENTS, folder / DECISIONS]
    names += [results / DECISIONS, results / SNAPSHOT]
    return {path: stamp_of(path) for path in names}


def folders_of(folder: FileName, out: FileName | None) -> tuple[Path, Path]:
    """The exam's folder, and the folder of its results."""
    home = exam_folder(Path(folder))
    return home, Path(out) if out else home / RESULTS


def load_papers(folder: Path) -> Papers:
    editions = read_editions(folder, load_exam(folder))
    return Papers(*editions, banks=_banks_of(editions, folder) if len(editions) > 1 else None)


def _banks_of(editions: Iterable[Exam], folder: Path) -> Banks:
    """They show a key that was corrected while no paper of the latest edition had its question."""
    store = exam_folder(folder) / assets.FOLDER
    return {
        exam.edition: {
            question.name: question
            for bank in stored_banks(exam.spec, store)
            for question in bank.questions
        }
        for exam in editions
    }


def mark(
    marker: Marker, intake: Intake, amendments: Sequence[Amendment], decisions: Decisions
) -> Markbook:
    """The class, with the decisions of release 1.0.0 carried over too."""

    def with_decisions(decisions: Decisions) -> Markbook:
        return mark_class(marker, intake, amendments, decisions)

    return with_old_decisions(with_decisions(decisions), with_decisions)


def open_marking(
    folder: FileName, out: FileName | None = None, *, needs_results: bool = True
) -> Marking:
    """The marking of the results in `out`. No answer file is read again."""
    home, results = folders_of(folder, out)
    papers = load_papers(home)
    has_results = exists_after_recovery(results / SNAPSHOT) or needs_results
    stamps = stamps_of(home, results)
    intake = load_snapshot(results) if has_results else Intake(())
    book = mark(Marker(papers), intake, load_amendments(home), load_decisions(home, results))
    return Marking(home, results, book, stamps)


def decide(marking: Marking, doubt_id: str, decision: str) -> Marking:
    """Record a decision on one doubt. One that would not settle it is refused."""
    doubt, text = marking.doubt(doubt_id), clean_cell(decision)
    refusal = InputError(f'"{text[:60]}" does not settle this. {_allowed(doubt)}')
    if not text or len(text) > limits.ANSWER_CHARACTERS:
        raise refusal
    made = doubt.answered(text)
    book = marking.marked_with(marking.book.decisions.plus([made]))
    used = [one for one in book.doubts if one.decision == made]
    if text.lower() != UNDO and not any(one.standing is Standing.SETTLED for one in used):
        raise refusal
    return _saved(marking, book)


def with_decision(marking: Marking, decision: Decision) -> Marking:
    """Record a decision ahead of the doubt that it will settle."""
    return _saved(marking, marking.marked_with(marking.book.decisions.plus([decision])))


def undo_decision(marking: Marking, doubt_id: str) -> Marking:
    """Take back the latest decision on a doubt. Any that it had replaced stands again."""
    decisions = marking.book.decisions
    standing: list[Decision] = []
    for made in decisions.made:
        if made.id != doubt_id:
            continue
        if made.word == UNDO:
            standing.clear()
        elif len(standing) > 1 and standing[-2].text == made.text:
            standing.pop()
        else:
            standing.append(made)
    if standing:
        earlier = standing[-2] if len(standing) > 1 else standing[-1]._replace(text=UNDO)
    elif (doubt := marking.doubt(doubt_id)).decision:  # made under a former roll
        earlier = doubt.answered(UNDO)
    else:
        raise InputError("There is no decision to undo.")
    return _saved(marking, marking.marked_with(decisions.plus([earlier])))


def changed_totals(before: Markbook, after: Markbook) -> list[Change]:
    """Every student whose total or status differs, in the order of the results."""
    earlier = {one.student.roll: shown_total(before, one) or one.status for one in before.results}
    changes = []
    for result in after.results:
        roll, name, _ = result.student
        was, now = earlier.get(roll, "absent"), shown_total(after, result) or result.status
        if was != now:
            changes.append(Change(roll, name, str(was), str(now)))
    return changes


def keep_decisions(folder: Path, results: Path, decisions: Decisions) -> list[str]:
    """Save them with the exam or, failing that, with the results. Returns notices."""
    try:
        save_decisions(folder, decisions)
    except InputError:
        save_decisions(results, decisions)
        return [
            f"{folder / DECISIONS} cannot be written, so the decisions are kept in "
            f"{results / DECISIONS}."
        ]
    if results.resolve() != folder.resolve():
        (results / DECISIONS).unlink(missing_ok=True)
    return []


def _saved(marking: Marking, book: Markbook) -> Marking:
    with working_in(marking.folder):
        marking.refuse_if_outdated()
        keep_decisions(marking.folder, marking.results, book.decisions)
        return marking.saved_as(book)


def _allowed(doubt: Doubt) -> str:
    allowed = [*(option.decision for option in doubt.options), doubt.free_text]
    listed = ", ".join(filter(None, allowed))
    return f"Give one of: {listed}." if listed else f"{doubt.advice}."
