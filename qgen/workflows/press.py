"""Writes everything that belongs to an exam, drawing first any paper that it still lacks."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from qgen.exam.composer import Composer
from qgen.exam.model import Exam, Paper, Seat
from qgen.exam.record import RECORD, record_parts
from qgen.render.pdf import merge_pdfs
from qgen.workflows.documents import Printer
from qgen.workflows.key_tables import entry_workbook, has_entries, key_csv
from qgen.workflows.staging import Stage
from qgen.workflows.workers import Progress, pool

PAPERS, KEY, SOLUTIONS = "print/papers.pdf", "teacher/key.pdf", "teacher/solutions.pdf"
ENTRY_SHEET = "teacher/answer-entry.xlsx"
MODERATION, HAND_OUT = "teacher/moderator.pdf", "teacher/hand-out.pdf"
STALE = ("print/students/*.pdf", "print/late-*.pdf", "print/reprint.pdf", SOLUTIONS)
_CHUNK = 25  # papers; fixed, so that the bytes do not depend on the number of workers
_SEAT = ("roll", "name", "code", "is_set")
_MOST_MODERATED, _SAMPLE = 8, 3  # papers


class _Chunk(NamedTuple):
    exam: Exam  # without its papers
    papers: Sequence[Paper | Seat]
    assets: Path
    stage: Stage
    number: int


def safe_name(roll: str) -> str:
    """A file name that no other roll has, even where case is ignored."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", roll).strip("-")[:40]
    is_reserved = re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)[0-9]", name)
    return (
        name
        if name == roll and not is_reserved
        else f"{name}-{sha256(roll.encode()).hexdigest()[:6]}"
    )


def late_file(roll: str) -> str:
    return f"print/late-{safe_name(roll)}.pdf"


class _Keyed(NamedTuple):
    """An exam that hashes by what its questions depend on, so a worker plans it once."""

    exam: Exam

    def __hash__(self) -> int:
        return hash((self.exam.seed, json.dumps(self.exam.spec)))


@lru_cache(maxsize=1)
def _composer(keyed: _Keyed, assets: Path) -> Composer:
    return Composer(keyed.exam, assets, Printer(keyed.exam, assets).wording)


def _print_chunk(chunk: _Chunk) -> tuple[list[Paper], list[int], list[str]]:
    """The papers, the pages of each, and notices."""
    exam, assets, stage = chunk.exam, chunk.assets, chunk.stage
    printer, notices = Printer(exam, assets), list[str]()
    papers = [
        one if isinstance(one, Paper) else _composer(_Keyed(exam), assets).paper(one, notices)
        for one in chunk.papers
    ]
    chapters = [printer.paper(paper, notices) for paper in papers]
    (stage.work / f"papers-{chunk.number}").write_bytes(printer.pdf(chapters))
    for paper, chapter in zip(papers, chapters, strict=True):
        student = paper.seat.student
        name = safe_name(student.roll) if student else f"paper-{paper.code}"
        if exam.per_student:
            stage.write(f"print/students/{name}.pdf", printer.pdf([chapter]))
        if student and paper.seat.late:
            stage.write(late_file(student.roll), printer.pdf([chapter]))
    if exam.solutions:
        solutions = printer.pdf(map(printer.solutions, papers))
        (stage.work / f"solutions-{chunk.number}").write_bytes(solutions)
    return papers, [len(chapter.pages) for chapter in chapters], notices


def _merge(task: tuple[Stage, str, int, str]) -> None:
    stage, name, chunks, title = task
    parts = [stage.work / f"{Path(name).stem}-{number}" for number in range(chunks)]
    (stage.new / name).parent.mkdir(parents=True, exist_ok=True)
    merge_pdfs(parts, title, stage.new / name)


def press(
    exam: Exam,
    papers: Sequence[Paper | Seat],
    assets: Path,
    stage: Stage,
    workers: int,
    progress: Progress | None,
) -> tuple[Exam, list[str]]:
    bare = exam._replace(papers=())
    starts = range(0, len(papers), _CHUNK)
    chunks = [_Chunk(bare, papers[at : at + _CHUNK], assets, stage, at // _CHUNK) for at in starts]
    done: list[Paper] = []
    pages: list[int] = []
    notices: list[str] = []
    with pool(min(workers, len(chunks))) as run:
        for printed, lengths, said in run(_print_chunk, chunks):
            done += printed
            pages += lengths
            notices += said
            if progress:
                progress(len(done), len(papers))
        names = [SOLUTIONS] * exam.solutions + [PAPERS]
        merges = run(_merge, [(stage, name, len(chunks), exam.spec["title"]) for name in names])
        exam = exam._replace(papers=tuple(done))
        notices += _write_for_teacher(exam, Printer(exam, assets), pages, stage)
        stage.write(RECORD, record_parts(exam))
        list(merges)
    return exam, list(dict.fromkeys(notices))


def _write_for_teacher(exam: Exam, printer: Printer, pages: list[int], stage: Stage) -> list[str]:
    keyed = printer.keyed(exam.papers)
    stage.write(KEY, printer.document("key", keyed))
    step = 1 if len(keyed) <= _MOST_MODERATED else len(keyed) // _SAMPLE + 1
    stage.write(MODERATION, printer.document("moderator", keyed[::step], len(keyed)))
    rows = [
        SimpleNamespace(
            **{key: vars(view)[key] for key in _SEAT}, first_page=end - length + 1, last_page=end
        )
        for view, length, end in zip(keyed, pages, accumulate(pages), strict=True)
    ]
    stage.write(HAND_OUT, printer.document("handout", rows))
    stage.write("teacher/key.csv", key_csv(exam))
    if not has_entries(stage.folder / ENTRY_SHEET):
        stage.write(ENTRY_SHEET, entry_workbook(exam))
        return []
    blank = ENTRY_SHEET.replace(".xlsx", "-blank.xlsx")
    stage.write(blank, entry_workbook(exam))
    return [f"{ENTRY_SHEET} has answers in it, so it was kept. The new sheet is {blank}."]
