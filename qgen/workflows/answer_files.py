"""Which files a run of grading reads: those that are named, and those that the exam remembers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from qgen.errors import InputError
from qgen.exam.model import Student
from qgen.exam.roster import Roster, RosterOptions, read_roster
from qgen.grading.intake import GivenFile, Intake, Rules, Sitting
from qgen.grading.memory import (
    Content,
    KnownFile,
    KnownRoster,
    Memory,
    Source,
    content_digest,
    read_content,
)
from qgen.grading.papers import Papers
from qgen.grading.reading import (
    AnswerSheet,
    ExamFacts,
    ReadOptions,
    Row,
    distinct_names,
    exam_facts,
    read_answers,
)
from qgen.tables.columns import ColumnError, Recognition

_ROSTER_FLAG = re.compile(r"--(?=roll-column|name-column|header-row|skip-rows)")
Flags = TypeVar("Flags", ReadOptions, RosterOptions, Rules, Sitting)


class Request(NamedTuple):
    """What the teacher asks for. With no files, those of the last run are read again."""

    files: Sequence[Path] = ()
    add: bool = False  # the last run's files too
    forget: Sequence[Path] = ()
    options: ReadOptions = ReadOptions()  # for the named files; with none, for them all
    sitting: Sitting = Sitting()  # likewise
    roster: Path | None = None
    roster_options: RosterOptions = RosterOptions()
    rules: Rules = Rules()

    @property
    def continues(self) -> bool:
        """Whether it builds on the last run."""
        return self.add or not self.files


class Read(NamedTuple):
    intake: Intake
    sheets: list[AnswerSheet]
    roster_sheets: Sequence[Recognition]
    notices: list[str]
    memory: Memory  # as it should be saved
    contents: dict[str, Content]  # for the copies, by digest


def read_files(request: Request, memory: Memory, papers: Papers) -> Read:
    """Read all that the request means. Nothing is written."""
    reader = _Reader(memory)
    wanted = _wanted_files(request, memory)
    roster = _wanted_roster(request, memory)
    students: Sequence[Student] = ()
    roster_sheets: Sequence[Recognition] = ()
    if roster:
        source, path = reader.refreshed(roster.source, notes_change=not request.roster)
        students, roster_sheets, said = _read_roster(path, roster.options)
        reader.notices += said
        roster = roster._replace(source=source)
    facts = exam_facts(papers.exam, students, papers.editions.values())
    given = {path.resolve(): name for path, name in distinct_names(request.files).items()}
    names = distinct_names(file.source.path for file in wanted if file.is_used)
    known, files = [], []
    sheets: list[AnswerSheet] = []
    for file in wanted:
        if file.is_used:
            original = file.source.path
            source, path = reader.refreshed(file.source, notes_change=original not in given)
            name = names[original] if request.continues else given[original]
            rows, own_sheets, said = read_answers(path, file.options, facts, name)
            graded_in = file.sitting.graded_in or _first_graded_in(rows, memory, papers, facts)
            sitting = file.sitting._replace(graded_in=graded_in)
            maxima = [one for sheet in own_sheets for one in sheet.maxima]
            files.append(GivenFile(name, rows, sitting, maxima))
            sheets += own_sheets
            reader.notices += said
            file = file._replace(source=source, sitting=sitting)
        known.append(file)
    rules = _overridden(memory.rules, request.rules) if request.continues else request.rules
    return Read(
        Intake(files, students, rules),
        sheets,
        roster_sheets,
        [*_left_out(known, memory, roster), *reader.notices],
        memory._replace(files=tuple(known), roster=roster, rules=rules),
        reader.contents,
    )


def remembered_files(
    memory: Memory, papers: Papers, roster: Sequence[Student]
) -> Iterator[GivenFile]:
    """The copy of each file that can still be read, the latest first."""
    facts = exam_facts(papers.exam, roster, papers.editions.values())
    for file in reversed(memory.files):
        try:
            found = read_answers(memory.copy_of(file.source), file.options, facts)
        except InputError:
            continue
        yield GivenFile(file.source.path.name, found.rows, file.sitting)


def _read_roster(path: Path, options: RosterOptions) -> Roster:
    """The roster, with messages that name the flags of `grade`.

    Its flags have longer names here than in `build`, since the answer files have the short.
    """

    def renamed(message: str) -> str:
        return _ROSTER_FLAG.sub("--roster-", message).replace(" of the build with", " with")

    try:
        roster = read_roster(path, options)
    except ColumnError as error:
        flag = f"roster_{error.option}"
        raise ColumnError(renamed(str(error)), flag, error.candidates, error.first_rows) from None
    return roster._replace(notices=list(map(renamed, roster.notices)))


def _overridden(remembered: Flags, given: Flags) -> Flags:
    """The remembered flags, changed by those that were given."""
    changes = {
        name: value
        for name, value in given._asdict().items()
        if value is not None and value is not False
    }
    return remembered._replace(**changes)


def _wanted_files(request: Request, memory: Memory) -> list[KnownFile]:
    """Every file to remember. Those that this run reads are marked as used."""
    known = {file.source.path: file for file in memory.files}
    for path in request.forget:
        alike = [one for one in known if one == path.resolve() or one.name == str(path)]
        if len(alike) != 1:
            listed = ", ".join(map(str, alike or known)) or "none"
            raise InputError(f"{path} is not one remembered file. Choose from: {listed}.")
        del known[alike[0]]
    if not request.continues:
        known = {path: file._replace(is_used=False) for path, file in known.items()}
    if not request.files:
        for path, file in known.items():
            if file.is_used:
                known[path] = _with_flags(file, request)
    for path in (one.resolve() for one in request.files):
        file = known.pop(path, KnownFile(Source(path)))
        if not request.add:
            file = KnownFile(file.source)
        known[path] = _with_flags(file, request)._replace(is_used=True)
    if not any(file.is_used for file in known.values()):
        raise InputError(
            "This exam remembers no answer files to grade. Name them, like: "
            "qgen grade midterm answers.csv"
        )
    return list(known.values())


def _with_flags(file: KnownFile, request: Request) -> KnownFile:
    return file._replace(
        options=_overridden(file.options, request.options),
        sitting=_overridden(file.sitting, request.sitting),
    )


def _wanted_roster(request: Request, memory: Memory) -> KnownRoster | None:
    if request.roster:
        return KnownRoster(Source(request.roster.resolve()), request.roster_options)
    if request.continues and memory.roster:
        options = _overridden(memory.roster.options, request.roster_options)
        return memory.roster._replace(options=options)
    if request.roster_options != RosterOptions():
        raise InputError("Columns and rows can be named only for a roster. Give it with --roster.")
    return None


def _first_graded_in(rows: Sequence[Row], memory: Memory, papers: Papers, facts: ExamFacts) -> int:
    """The edition for a new file's `graded_in`: today's, unless it is a copy of an earlier file.

    A corrected copy answers the same edition as its original, whatever it is called.
    """
    editions = [papers.exam.edition]
    for known in memory.files:
        edition = known.sitting.graded_as
        if edition and edition < papers.exam.edition:
            with suppress(InputError):
                original = read_answers(memory.copy_of(known.source), known.options, facts)
                if _repeats_most(rows, original.rows):
                    editions.append(edition)
    return min(editions)


def _repeats_most(rows: Sequence[Row], original: Sequence[Row]) -> bool:
    now, before = (
        {(row.roll, row.answers) for row in some if any(row.answers.texts)}
        for some in (rows, original)
    )
    return 2 * len(now & before) > len(before)


def _left_out(files: Sequence[KnownFile], memory: Memory, roster: KnownRoster | None) -> list[str]:
    notices = []
    used = {file.source.copy for file in files if file.is_used}
    left = [file.source for file in files if file.source.copy not in used]
    if left:
        names = ", ".join(distinct_names(source.path for source in left).values())
        notices.append(
            f"Left out, though graded before: {names}. To bring a file back, name it with --add. "
            "To stop this note, name it with --forget."
        )
    if memory.roster and not roster:
        notices.append(
            f"The last run's roster, {memory.roster.source.path.name}, was left out. To use it, "
            "give --roster again."
        )
    return notices


class _Reader:
    """Chooses between each original and its copy, and keeps what must be copied."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.notices: list[str] = []
        self.contents: dict[str, Content] = {}

    def refreshed(self, source: Source, *, notes_change: bool) -> tuple[Source, Path]:
        """The source as it is now, and where to read it. `notes_change` asks for a notice."""
        path = source.path
        if not path.exists() and source.copy:
            copy = self.memory.copy_of(source)
            if not copy.exists():
                raise InputError(
                    f"{path} is gone, and so is its copy, {copy}. Put it back, or leave it out "
                    f'with --forget "{path.name}".'
                )
            self.notices.append(f"{path} is gone, so the exam's own copy of it was read.")
            return source, copy
        content = read_content(path)
        digest = content_digest(content)
        self.contents[digest] = content
        if digest == source.copy:
            return source, path
        if source.copy and notes_change:
            self.notices.append(f"{path.name} has changed since it was last graded.")
        return Source(path, digest, source.copy), path
