"""Scanned answer sheets in; the plain answer file, and a page of the doubtful marks, out."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from glob import escape
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, NamedTuple
from zipfile import BadZipFile, ZipFile

from qgen import limits
from qgen.errors import InputError
from qgen.exam import assets
from qgen.exam.editions import load_editions
from qgen.exam.model import Exam
from qgen.exam.outline import label_order
from qgen.exam.record import RECORD, load_exam
from qgen.exam.views import shown_number
from qgen.grading.decisions import digest
from qgen.render.printer import Printer
from qgen.storage.writing import staged
from qgen.tables import Number, csv_bytes
from qgen.workers import Progress, pool

if TYPE_CHECKING:
    from qgen.scan.collation import Row
    from qgen.scan.pages import Page
    from qgen.scan.reader import Printed, SheetReading

_NEEDED = ("numpy", "pypdfium2", "zxingcpp")
_CHUNK = 8  # pages
_SUFFIXES = (".pdf", ".tif", ".tiff", ".jpg", ".jpeg", ".png", ".bmp", ".webp")


class Scanned(NamedTuple):
    pages: int
    scripts: int
    doubts: int
    doubts_page: Path
    blank: list[str]
    repeats: list[str]
    problems: list[str]
    unseen: list[str]  # rolls that have a named sheet, and none among these pages
    only_edition: int | None  # 1 if the exam has had no other, so that the file names none


@lru_cache(maxsize=1)
def _printed(folder: Path, _run: int) -> tuple[str, "Printed"]:
    """The exam's id and its sheets, loaded once in each process."""
    from qgen.scan.reader import printed_sheets

    exam = load_exam(folder)
    return exam.id, printed_sheets(load_editions(folder, exam).values())


def _read(task: tuple[Path, int, Sequence["Page"]]) -> list["SheetReading"]:
    from qgen.scan.reader import read_page

    folder, run, pages = task
    return [read_page(page, *_printed(folder, run)) for page in pages]


def scan(
    folder: Path,
    files: Sequence[Path],
    out: Path,
    *,
    force: bool = False,
    workers: int = 1,
    progress: Progress | None = None,
) -> Scanned:
    """Read the scanned pages in `files`, and write the answer file `out`."""
    if not all(map(find_spec, _NEEDED)):
        raise InputError(
            "Scanning needs three more packages. Install them with:\n"
            "  python -m pip install numpy pypdfium2 zxing-cpp\n"
            "If you installed qgen with uv, go to the folder that you installed it from, and run:\n"
            '  uv tool install --reinstall ".[scan]"'
        )
    from qgen.scan.collation import collate

    exam = load_exam(folder)
    if not exam.sheet:
        raise InputError(f"{folder} has no answer sheets. Build it with --answer-sheets.")
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out} must end in .csv.")
    if out.exists() and not force:
        raise InputError(f"{out} exists already. Choose another name, or add --force.")
    pages, problems = _pages(files)
    run_mark = (folder / RECORD).stat().st_mtime_ns
    tasks = [(folder, run_mark, pages[at : at + _CHUNK]) for at in range(0, len(pages), _CHUNK)]
    readings: list[SheetReading] = []
    with pool(min(workers, len(tasks))) as run:
        for part in run(_read, tasks):
            readings += part
            if progress:
                progress(len(readings), len(pages))
    rows, blank, unusable, repeats = collate(exam, _printed(folder, run_mark)[1], readings)
    problems += unusable
    doubts, page = list(_doubts(rows)), doubts_page_beside(out)
    printer = Printer(exam, folder / assets.FOLDER)
    with staged(out.parent, [escape(_crops_beside(out).name)], last=out.name) as stage:
        stage.write(out.name, csv_bytes(_table(exam, rows)))
        stage.write(page.name, _doubts_page(printer, doubts, problems))
        if doubts:
            _write_crops(stage.path(_crops_beside(out).name), doubts)
    seen = {row.roll for row in rows}
    unseen = [student.roll for student in exam.students if student.roll not in seen]
    only_edition = 1 if exam.edition == 1 else None
    return Scanned(
        len(pages), len(rows), len(doubts), page, blank, repeats, problems, unseen, only_edition
    )


def is_scan(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def doubts_page_beside(answers: Path) -> Path:
    return answers.with_name(f"{answers.stem}-doubts.html")


def crop_of(answers: Path, pages: str, label: str) -> bytes | None:
    """A JPEG of a doubtful field, if `scan` wrote this answer file. The roll's label is empty.

    `pages` is the row's "source" cell.
    """
    with suppress(OSError, BadZipFile), ZipFile(_crops_beside(answers)) as crops:
        for page in pages.split("; "):
            with suppress(KeyError), crops.open(_crop_name(page, label)) as crop:
                return crop.read(limits.IMAGE_BYTES)
    return None


def _crops_beside(answers: Path) -> Path:
    """The zip of the doubtful fields' pictures.

    It is hidden, so that grading a whole folder does not take it for zipped answers.
    """
    return answers.with_name(f".{answers.stem}-crops.zip")


def _crop_name(page: str, label: str) -> str:
    return f"{digest(page)}-{label or 'roll'}.jpg"


def _write_crops(path: Path, doubts: Sequence[SimpleNamespace]) -> None:
    """Write the zip of pictures.

    Two files may have one name, and then neither's crop can be told to be the right one.
    """
    names = Counter(_crop_name(doubt.source, doubt.label) for doubt in doubts)
    with ZipFile(path, "w") as crops:
        for doubt in doubts:
            name = _crop_name(doubt.source, doubt.label)
            if names[name] == 1:
                crops.writestr(name, doubt.picture)


def _pages(files: Sequence[Path]) -> tuple[list["Page"], list[str]]:
    from qgen.scan.pages import UnreadableError, pages_of

    pages, problems = [], []
    for given in files:
        inside = sorted(given.iterdir()) if given.is_dir() else [given]
        for path in inside:
            try:
                if path is given or is_scan(path):
                    pages += pages_of(path)
                elif not path.name.startswith("."):
                    raise UnreadableError("it is not a PDF, TIFF, JPEG or PNG")
            except UnreadableError as error:
                problems.append(f"{path.name}: {error}.")
    if not pages:
        raise InputError(
            "\n".join([*problems, "There is no page to read. Name the scanned files."])
        )
    return pages, problems


def _table(exam: Exam, rows: Sequence["Row"]) -> Iterator[list[str]]:
    """The plain answer file. It says each sheet's edition, if the exam has several."""
    scanned = {question.label for row in rows for question in row.paper.questions}
    labels = sorted(scanned or exam.labels, key=label_order)
    has_editions = exam.edition > 1
    edition = ["edition"] if has_editions else []
    yield ["roll", "paper", *edition, *(f"Q{label}" for label in labels), "source"]
    for roll, paper, answers, sheets in rows:
        by_label = {one.label: text for one, text in zip(paper.questions, answers, strict=True)}
        cells = [Number(by_label.get(label, "")) for label in labels]
        edition = [str(sheets[0].edition)] if has_editions else []
        yield [roll, paper.code, *edition, *cells, "; ".join(str(one.page) for one in sheets)]


def _doubts(rows: Sequence["Row"]) -> Iterator[SimpleNamespace]:
    for row in rows:
        for sheet in row.sheets:
            for number, crop in sheet.crops.items():
                cell = sheet.cells[number]
                label = row.paper.questions[number - 1].label if number else ""
                yield SimpleNamespace(
                    label=label,
                    roll=row.roll,
                    code=row.paper.code,
                    number=shown_number(label) if number else 0,
                    source=str(sheet.page),
                    readings=cell.removeprefix("?").split("|") if "|" in cell else [],
                    picture=crop,
                )


def _doubts_page(
    printer: Printer, doubts: Sequence[SimpleNamespace], problems: list[str]
) -> Iterator[bytes]:
    """The page of doubtful marks. Written a doubt at a time, since the pictures can be many."""
    yield printer.wording.say("doubts", "opening", printer.view, len(doubts), problems).encode()
    for doubt in doubts:
        view = SimpleNamespace(**vars(doubt) | {"picture": b64encode(doubt.picture).decode()})
        yield printer.wording.say("doubts", "doubt", view).encode()
    yield printer.wording.say("doubts", "closing").encode()
