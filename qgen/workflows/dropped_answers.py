"""The answer files and scans that a teacher drops on the app, and which of them are graded."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from qgen.errors import InputError
from qgen.exam.identity import roll_key
from qgen.grading.decisions import digest
from qgen.grading.intake import Sitting
from qgen.grading.markbook import Markbook
from qgen.grading.memory import KnownFile, Memory
from qgen.grading.reading import ReadOptions, Row
from qgen.workers import Progress
from qgen.workflows.answer_sources import files_in_use, use_file, withdraw
from qgen.workflows.files import ENTERED
from qgen.workflows.scan import Scanned, doubts_page_beside, is_scan, scan
from qgen.workflows.uploads import UPLOADS, save_upload, uploads
from qgen.workflows.workspace import ExamFolder

_TABLES, _SCANS, _SCANNED, _TEXTS = "answers", "scans", "scanned", "texts"


class Dropped(NamedTuple):
    files: list[Path]  # to be checked; one may be a folder of text files
    scans: list[Path]


class Headcount(NamedTuple):
    """Whom a file is about. A student may have several rows, and a row may be nobody's."""

    students: int
    repeats: int  # the rows after each student's first
    strangers: int  # the rows whose roll is no student's


class Listed(NamedTuple):
    """One answer file that the exam has, whether or not it is graded."""

    path: Path
    known: KnownFile | None  # None until it has been checked
    headcount: Headcount | None  # at the last reading
    is_entered: bool
    is_upload: bool

    @property
    def key(self) -> str:
        """Its name in an address."""
        return digest(str(self.path))

    @property
    def is_used(self) -> bool:
        return self.known is not None and self.known.is_used

    @property
    def scan_report(self) -> Path | None:
        page = doubts_page_beside(self.path)
        return page if self.is_upload and page.is_file() else None


def save_dropped(
    exam: ExamFolder, files: Iterable[tuple[str, bytes]], *, has_sheets: bool
) -> Dropped:
    """Keep each file, by its name and content.

    A text file is named by its student's roll, so it must keep its name. Each drop of those gets
    a folder of its own.
    """
    folders = (f"{_TEXTS}{number}" for number in count(1))
    for_texts = next(name for name in folders if not (exam.folder / UPLOADS / name).exists())
    dropped, texts = Dropped([], []), []
    for name, data in files:
        if is_scan(Path(name)) and not has_sheets:
            raise InputError(
                f"{name} is a picture or a PDF, and this exam was built without bubble sheets, so "
                "qgen cannot read it. Type the papers in instead."
            )
        if is_scan(Path(name)):
            dropped.scans.append(save_upload(exam, _SCANS, name, data))
        elif name.lower().endswith(".txt"):
            texts.append(save_upload(exam, for_texts, name, data))
        else:
            dropped.files.append(save_upload(exam, _TABLES, name, data))
    if texts:
        dropped.files.append(_file_or_folder(texts))
    if not (dropped.files or dropped.scans):
        raise InputError("No file arrived. Choose it again.")
    return dropped


def _file_or_folder(texts: Sequence[Path]) -> Path:
    return texts[0] if len(texts) == 1 else texts[0].parent


def read_scans(
    exam: ExamFolder, scans: Sequence[Path], workers: int, progress: Progress
) -> Scanned:
    """Read them into an answer file, which is graded from now on if it holds any script."""
    stem = scans[0].stem if len(scans) == 1 else f"{scans[0].stem} and {len(scans) - 1} more"
    names = (f"{stem} ({number}).csv" if number > 1 else f"{stem}.csv" for number in count(1))
    paths = (exam.folder / UPLOADS / _SCANNED / name for name in names)
    out = next(path for path in paths if not path.exists())
    scanned = scan(exam.folder, scans, out, workers=workers, progress=progress)
    if scanned.scripts:
        use_file(exam.folder, out, ReadOptions(), Sitting(scanned.only_edition))
    else:
        out.unlink()
    return scanned


def headcount(rows: Sequence[Row], book: Markbook) -> Headcount:
    owners = [book.class_list.find(row.roll, row.name or "") for row in rows]
    rolls = [roll_key(student.roll) for student in owners if student]
    students = len(set(rolls))
    return Headcount(students, len(rolls) - students, len(rows) - len(rolls))


def answer_files(exam: ExamFolder, memory: Memory, book: Markbook) -> list[Listed]:
    """Those that the exam remembers, and then those that have only been dropped or entered."""
    dropped = uploads(exam, _TABLES)[::-1]
    dropped += [path for path in uploads(exam, _SCANNED) if path.suffix == ".csv"]
    for folder in sorted((exam.folder / UPLOADS).glob(f"{_TEXTS}*")):
        if texts := uploads(exam, folder.name):
            dropped.append(_file_or_folder(texts))
    own = [path.resolve() for path in dropped]
    entered = [(exam.folder / name).resolve() for name in ENTERED]
    known = {file.source.path: file for file in memory.files}
    counts = {path: headcount(file.rows, book) for path, file in files_in_use(memory, book).items()}
    return [
        Listed(path, known.get(path), counts.get(path), path in entered, path in own)
        for path in dict.fromkeys([*known, *own, *filter(Path.exists, entered)])
    ]


def discard(exam: ExamFolder, file: Listed) -> None:
    """Forget a file. One that was dropped is deleted, since the teacher has its original."""
    if file.is_entered:
        raise InputError("What was entered here has no other copy, so it can only be left out.")
    withdraw(exam.folder, file.path, forgets=True)
    if file.is_upload:
        is_folder = file.path.is_dir()
        for path in uploads(exam, file.path.name) if is_folder else [file.path]:
            path.unlink()
