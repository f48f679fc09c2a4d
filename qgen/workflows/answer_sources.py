"""Choosing what an exam remembers for grading: its answer files, its roster and its rules.

These steps only change that memory. The next `qgen grade DIR`, or the app, then grades from it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from qgen.errors import InputError
from qgen.exam.identity import roll_key
from qgen.exam.roster import RosterOptions, read_roster
from qgen.grading.decisions import REVIEW, load_decisions, read_review
from qgen.grading.intake import GivenFile, Rules, Sitting
from qgen.grading.markbook import Markbook
from qgen.grading.matching.other_exams import refuse_strangers
from qgen.grading.memory import KnownFile, KnownRoster, Memory, Source, load_memory, save_memory
from qgen.grading.reading import (
    AnswerFile,
    QuestionName,
    ReadOptions,
    distinct_names,
    exam_facts,
    read_answers,
)
from qgen.grading.snapshot import SNAPSHOT
from qgen.storage.writing import staged, working_in
from qgen.workflows.files import MARKS, RESULTS, WITH_REPORTS
from qgen.workflows.marking import keep_decisions

_COPY_NUMBERS = re.compile(r"( ?\([0-9]+\))+$")
_Cells = Mapping[tuple[str, QuestionName], str]  # by roll and question


class Checked(NamedTuple):
    """What a file would bring, before it is used."""

    found: AnswerFile
    refusal: str  # why it seems to be another exam's
    outdates: list[KnownFile]  # the files in use of which it seems to be another download
    lacking: list[str]  # the rolls for which those have an answer that it has not
    sitting: Sitting | None  # what was said of the one such file, if that covers all its students


def place_of(source: Source, memory: Memory) -> Path:
    """Where to read it: the original, or the exam's copy if that is gone."""
    return memory.copy_of(source) if source.copy and not source.path.exists() else source.path


def files_in_use(memory: Memory, book: Markbook) -> dict[Path, GivenFile]:
    """The rows that each file gave to this markbook."""
    names = distinct_names(file.source.path for file in memory.files if file.is_used)
    read = {file.name: file for file in book.intake.files}
    return {path: read[name] for path, name in names.items() if name in read}


def check_file(book: Markbook, memory: Memory, path: Path, options: ReadOptions) -> Checked:
    """Read one file as grading would. Raises `ColumnError` if a column must be chosen."""
    known = next((file.source for file in memory.files if file.source.path == path), Source(path))
    facts = exam_facts(book.papers.exam, book.intake.roster, book.papers.editions.values())
    found = read_answers(place_of(known, memory), options, facts)
    refusal = ""
    try:
        refuse_strangers([GivenFile(path.name, found.rows)], book.class_list)
    except InputError as error:
        refusal = str(error)
    cells, in_use = _filled_cells(found), files_in_use(memory, book)
    namesakes = {
        other: _filled_cells(file)
        for other, file in in_use.items()
        if other != path and _is_named_like(path, other)
    }
    outdated = {other: own for other, own in namesakes.items() if _repeats_most(cells, own)}
    lost = [cell for earlier in outdated.values() for cell in earlier if cell not in cells]
    lacking = list(dict.fromkeys(roll for roll, _ in lost))
    outdates = [file for file in memory.files if file.source.path in outdated]
    sitting = None
    if len(outdates) == 1 and _rolls(found) <= _rolls(in_use[outdates[0].source.path]):
        sitting = outdates[0].sitting
    return Checked(found, refusal, outdates, lacking, sitting)


def _is_named_like(path: Path, other: Path) -> bool:
    """A second "answers.csv" is saved as "answers (2).csv", by a browser or by the app."""
    return _COPY_NUMBERS.sub("", path.stem) == _COPY_NUMBERS.sub("", other.stem)


def _filled_cells(file: GivenFile | AnswerFile) -> _Cells:
    return {
        (row.roll, question): text.strip()
        for row in file.rows
        for question, text in row.answers.items()
        if text.strip()
    }


def _repeats_most(cells: _Cells, earlier: _Cells) -> bool:
    """Two markers' copies of one sheet have its name and its rolls, but not the same cells."""
    return 2 * len(cells.items() & earlier.items()) > len(earlier)


def _rolls(file: GivenFile | AnswerFile) -> set[str]:
    return {roll_key(row.roll) for row in file.rows}


def use_file(
    folder: Path,
    path: Path,
    options: ReadOptions,
    sitting: Sitting,
    instead_of: Sequence[KnownFile] = (),
) -> None:
    """Grade this file too from now on, read in just this way. Any `instead_of` are left out."""
    path = path.resolve()

    def with_file(memory: Memory) -> Memory:
        files = {file.source.path: file for file in memory.files}
        for other in instead_of:
            files[other.source.path] = other._replace(is_used=False)
        known = files.get(path, KnownFile(Source(path)))
        editions = [known.sitting.graded_in, *(one.sitting.graded_as for one in instead_of)]
        graded_in = min(filter(None, editions), default=None)
        files[path] = KnownFile(known.source, options, sitting._replace(graded_in=graded_in))
        return memory._replace(files=tuple(files.values()))

    _change(folder, with_file)


def withdraw(folder: Path, path: Path, *, forgets: bool = False) -> None:
    """Stop grading a file, and remove the results that rest on it. Every decision is kept.

    Unless it `forgets` the file, the exam keeps its copy and its columns, to use it again.
    """

    def without(memory: Memory) -> Memory:
        files = [
            file._replace(is_used=False) if file.source.path == path else file
            for file in memory.files
            if not (forgets and file.source.path == path)
        ]
        return memory._replace(files=tuple(files))

    results = folder / RESULTS
    with working_in(folder):
        if any(
            one.is_used and one.source.path == path for one in load_memory(folder, results).files
        ):
            stored = load_decisions(folder, results)
            if written := read_review(results / REVIEW, stored)[0]:
                keep_decisions(folder, results, stored.plus(written))
            with staged(results, [MARKS, REVIEW, SNAPSHOT, *WITH_REPORTS], last=MARKS):
                pass
        _change(folder, without)


def use_roster(folder: Path, path: Path, options: RosterOptions) -> None:
    """Say who should have sat an exam that was built in sets."""
    read_roster(path, options)
    roster = KnownRoster(Source(path.resolve()), options)
    _change(folder, lambda memory: memory._replace(roster=roster))


def use_rules(folder: Path, rules: Rules) -> None:
    _change(folder, lambda memory: memory._replace(rules=rules))


def state_edition(folder: Path, paths: Sequence[Path], edition: int) -> None:
    """Say which edition the scripts in these files answer."""

    def stated(file: KnownFile) -> KnownFile:
        if file.source.path not in paths:
            return file
        return file._replace(sitting=file.sitting._replace(edition=edition))

    _change(folder, lambda memory: memory._replace(files=tuple(map(stated, memory.files))))


def _change(folder: Path, change: Callable[[Memory], Memory]) -> None:
    with working_in(folder):
        save_memory(folder, folder, change(load_memory(folder, folder / RESULTS)), {})
