"""Writes everything that belongs to an exam."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from math import ceil
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from qgen.exam.model import Exam, Paper
from qgen.exam.record import RECORD, record_parts
from qgen.exam.sharing import shared_written_versions
from qgen.exam.views import hand_out_rows
from qgen.render.merge import MergedPdf
from qgen.render.pdf import Chapter
from qgen.render.printer import Printer
from qgen.storage.writing import WINDOWS_DEVICE, Stage
from qgen.workers import Mapper, Progress, in_halves
from qgen.workflows.files import (
    ENTRY_SHEET,
    GUIDE,
    HAND_OUT,
    KEY,
    MARKERS_SHEET,
    MODERATION,
    PAPERS,
    SHEETS,
    SOLUTIONS,
)
from qgen.workflows.key_tables import entry_workbook, has_entries, key_csv, markers_workbook

STALE = (
    "print/students/*.pdf",
    "print/late-*.pdf",
    "print/makeup*.pdf",
    "print/reprint.pdf",
    SOLUTIONS,
    GUIDE,
)
CHUNK = 50  # papers; fixed, so that the bytes do not depend on the number of workers
_MOST_MODERATED, _SAMPLE = 8, 3  # papers


class _Chunk(NamedTuple):
    exam: Exam  # without its papers
    papers: Sequence[Paper]
    assets: Path
    stage: Stage
    number: int
    is_one_of_several: bool
    guided_slots: frozenset[int]  # the written questions that each paper's own guide prints


class _Printed(NamedTuple):
    page_counts: dict[str, list[int]]  # by file, one for each chapter
    notices: list[str]


class Printout(NamedTuple):
    """What printing an exam made."""

    pages: list[int]  # of each paper
    answer_sheets: int  # in all; each is one page
    notices: list[str]


def safe_name(roll: str) -> str:
    """A file name that no other roll has, even where case is ignored."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", roll).strip("-")[:40]
    if name == roll and not WINDOWS_DEVICE.fullmatch(name):
        return name
    return f"{name or 'roll'}-{sha256(roll.encode(errors='replace')).hexdigest()[:6]}"


def late_file(roll: str) -> str:
    return f"print/late-{safe_name(roll)}.pdf"


def makeup_file(date: str) -> str:
    """The make-ups of one date are printed together."""
    words = safe_name("-".join(date.split()))
    return f"print/makeup-{words}.pdf" if date else "print/makeup.pdf"


def _part(stage: Stage, name: str, number: int) -> Path:
    return stage.work / f"{Path(name).stem}-{number}"


def _counted(chapters: Iterable[Chapter], counts: list[int]) -> Iterator[Chapter]:
    """The chapters, one at a time so that their shapes never pile up. Notes each one's length."""
    for chapter in chapters:
        counts.append(len(chapter.pages))
        yield chapter


def _print_chunk(chunk: _Chunk) -> _Printed:
    exam, stage = chunk.exam, chunk.stage
    printer, done = Printer(exam, chunk.assets), _Printed({}, [])

    def write(name: str, chapters: Iterable[Chapter]) -> None:
        counts = done.page_counts[name] = []
        _part(stage, name, chunk.number).write_bytes(printer.pdf(_counted(chapters, counts)))

    chapters = [printer.paper(paper, done.notices) for paper in chunk.papers]
    write(PAPERS, chapters)
    if exam.sheet:
        write(SHEETS, map(printer.answer_sheets, chunk.papers))
    for paper, chapter in zip(chunk.papers, chapters, strict=True):
        student = paper.seat.student
        if exam.per_student:
            name = safe_name(student.roll) if student else f"paper {paper.code}"
            stage.write(f"print/students/{name}.pdf", printer.pdf([chapter]))
        if student and paper.seat.late and paper.seat.makeup is None:
            stage.write(late_file(student.roll), printer.pdf(printer.handed_out(paper, [])))
    first = chunk.number * CHUNK + 1
    bundle = (first, first + len(chunk.papers) - 1) if chunk.is_one_of_several else None
    keys = printer.pages("key", printer.keyed(chunk.papers), bundle)
    write(KEY, [Chapter(chapters[0].title, keys)])
    if chunk.guided_slots:
        write(GUIDE, [printer.marking_guide(paper, chunk.guided_slots) for paper in chunk.papers])
    return done


def _print_solutions(chunk: _Chunk) -> Path:
    printer, part = Printer(chunk.exam, chunk.assets), _part(chunk.stage, SOLUTIONS, chunk.number)
    part.write_bytes(printer.pdf(map(printer.solutions, chunk.papers)))
    return part


def _hand_out(task: tuple[Exam, Path, list[SimpleNamespace]]) -> bytes:
    exam, assets, rows = task
    return Printer(exam, assets).document("handout", rows)


def workers_for(papers: int, workers: int) -> int:
    """How many of the workers an exam of this size can keep busy."""
    return min(workers, ceil(papers / CHUNK))


def print_exam(
    exam: Exam, assets: Path, stage: Stage, run: Mapper, progress: Progress | None
) -> Printout:
    """Write the record and all that is printed from it."""
    bare, papers = exam.without_papers(), exam.papers
    starts = range(0, len(papers), CHUNK)
    shared = shared_written_versions(papers)
    written = frozenset(slot.number for slot in exam.slots if slot.type.is_written)
    guided = written - {version.slot for version in shared}
    chunks = [
        _Chunk(bare, papers[at : at + CHUNK], assets, stage, at // CHUNK, len(starts) > 1, guided)
        for at in starts
    ]
    results = run(_print_chunk, chunks)  # any workers start now, so what follows runs beside them
    # The solutions take longest. They come last, so that the other files are joined meanwhile.
    solutions = run(_print_solutions, chunks if exam.solutions else [])
    progress, solving = in_halves(progress) if exam.solutions else (progress, None)
    printer, done = Printer(exam, assets), _Printed({}, [])
    stage.write(RECORD, record_parts(exam))
    first = next(results)  # so that a fault in the papers is reported as theirs
    _write_makeups(exam, printer, stage)
    teachers_notices = _write_for_teacher(exam, printer, stage)
    merged: defaultdict[str, MergedPdf] = defaultdict(MergedPdf)
    if shared:
        front = _part(stage, GUIDE, len(chunks))
        front.write_bytes(printer.pdf([printer.shared_guide(shared)]))
        merged[GUIDE].append(front)
    for number, printed in enumerate(chain([first], results)):
        done.notices.extend(printed.notices)
        for name, counts in printed.page_counts.items():
            done.page_counts.setdefault(name, []).extend(counts)
            merged[name].append(_part(stage, name, number))
        if progress:
            progress(len(done.page_counts[PAPERS]), len(papers))
    lengths = done.page_counts[PAPERS]
    # A worker prints this list while the merged files are written.
    hand_out = run(_hand_out, [(bare, assets, hand_out_rows(exam, lengths))])
    for name, pdf in merged.items():
        pdf.write(stage.path(name))
    if exam.solutions:
        _join(solutions, len(chunks), stage.path(SOLUTIONS), solving)
    stage.write(HAND_OUT, next(hand_out))
    notices = done.notices + teachers_notices
    answer_sheets = sum(done.page_counts.get(SHEETS, []))
    return Printout(lengths, answer_sheets, list(dict.fromkeys(notices)))


def _join(parts: Iterator[Path], count: int, target: Path, progress: Progress | None) -> None:
    merged = MergedPdf()
    for done, part in enumerate(parts, start=1):
        merged.append(part)
        if progress:
            progress(done, count)
    merged.write(target)


def _write_makeups(exam: Exam, printer: Printer, stage: Stage) -> None:
    chapters: dict[str, list[Chapter]] = {}
    for paper in exam.papers:
        if paper.seat.makeup is not None:
            own = chapters.setdefault(makeup_file(paper.seat.makeup), [])
            own += printer.handed_out(paper, [])
    for name, own in chapters.items():
        stage.write(name, printer.pdf(own))


def _write_for_teacher(exam: Exam, printer: Printer, stage: Stage) -> list[str]:
    count = len(exam.papers)
    sample = exam.papers if count <= _MOST_MODERATED else exam.papers[:: count // _SAMPLE + 1]
    stage.write(MODERATION, printer.moderators_copy(sample))
    stage.write("teacher/key.csv", key_csv(exam))
    notices = _write_to_fill_in(stage, ENTRY_SHEET, entry_workbook(exam))
    if any(slot.type.is_written for slot in exam.slots):
        notices += _write_to_fill_in(stage, MARKERS_SHEET, markers_workbook(exam))
    return notices


def _write_to_fill_in(stage: Stage, name: str, workbook: bytes) -> list[str]:
    """A workbook that somebody has typed into is never replaced. Returns notices."""
    if not has_entries(stage.folder / name):
        stage.write(name, workbook)
        return []
    blank = name.replace(".xlsx", "-blank.xlsx")
    stage.write(blank, workbook)
    return [f"{name} has entries in it, so it was kept. The new sheet is {blank}."]
