"""A late student's paper, a corrected roll, and reprints. None of them draws a question again."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from qgen.errors import InputError, suggest
from qgen.exam import assets
from qgen.exam.identity import SECTION, clean_cell, column, heading, is_legible, roll_key
from qgen.exam.model import Exam, Paper, Seat, Student
from qgen.exam.record import RECORD, check_drawable, load_exam
from qgen.exam.seats import fresh_seats, renamed
from qgen.exam.spec.keys import PAGE_KEYS
from qgen.exam.spec.reader import read_spec, stored_banks
from qgen.grading.papers import Papers, is_paper_of
from qgen.render.printer import Printer
from qgen.storage.writing import replace_file, staged
from qgen.tables.columns.cells import has_digit
from qgen.workers import Progress, pool
from qgen.workflows.build import check_size
from qgen.workflows.drawing import draw_exam
from qgen.workflows.exclusive import exclusive
from qgen.workflows.files import PAPERS
from qgen.workflows.notices import printing_notices
from qgen.workflows.printing import STALE, late_file, print_exam, workers_for

REPRINT = "print/reprint.pdf"


@exclusive
def add_student(
    folder: Path,
    roll: str,
    name: str,
    section: str = "",
    workers: int = 1,
    progress: Progress | None = None,
) -> tuple[Path, list[str]]:
    """Give a late student a paper. Returns its file, and notices."""
    exam = load_exam(folder)
    student = Student(clean_cell(roll), clean_cell(name), _in_section(exam, clean_cell(section)))
    if not roll_key(student.roll):
        raise InputError('Give the student\'s roll, like: qgen add midterm 27CS181 "Alpha Pawn"')
    if known := Papers(exam).by_roll.get(roll_key(student.roll)):
        raise InputError(
            f'Roll {roll} already has paper {known.code}. To print it again, use "qgen reprint".'
        )
    if has_digit(student.name) and not has_digit(student.roll):
        others = [one.roll for one in exam.students]
        if all(map(has_digit, others)):
            raise InputError(
                f'"{roll}" looks like a name. Give the roll first, like: '
                'qgen add midterm 27CS181 "Alpha Pawn"'
            )
    check_drawable(exam, folder)
    check_size(len(exam.papers) + 1, len(exam.slots))
    current = [paper.seat for paper in exam.papers]
    retired = [paper.seat for paper in exam.retired]
    own = [paper.seat for paper in exam.retired if is_paper_of(paper, roll)]
    seat = own[-1] if own else next(fresh_seats(exam.id, current + retired))
    seats = [*current, seat._replace(student=student, late=True)]
    notices = print_again(exam, folder, seats=seats, workers=workers, progress=progress)
    if own:
        notices.append(f"{student.roll} was on the roster before, and gets paper {seat.code} back.")
    if not section and any(one.section for one in exam.students):
        notices.append(
            f"{student.roll} is in no section. To place them, list them in a roster that you give "
            'to "qgen grade" with --roster.'
        )
    return folder / late_file(student.roll), notices


def _in_section(exam: Exam, section: str) -> dict[str, str]:
    """The detail that says so, under the roster's own heading and in its own spelling."""
    if not section:
        return {}
    known = {heading(one.section): one for one in reversed(exam.students) if one.section}
    if not known:
        return {"section": section}
    if (classmate := known.get(heading(section))) is None:
        names = sorted(one.section for one in known.values())
        raise InputError(f'The roster has no section "{section}". {suggest(section, names)}')
    titles = list(classmate.details)
    return {titles[column(titles, SECTION) or 0]: classmate.section}


@exclusive
def reprint(
    folder: Path,
    wanted: Sequence[str],
    header: Mapping[str, str],
    spec: Path | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> tuple[Path, list[str]]:
    """Print papers again, recording any corrected header. Returns the file, and notices."""
    exam = load_exam(folder)
    notices: list[str] = []
    files: dict[str, bytes] = {}
    papers = [find_paper(exam, one) for one in wanted]
    corrected = exam.spec
    if spec:
        given, files = read_spec(spec, stored_banks(exam.spec, folder / assets.FOLDER))
        corrected = corrected.with_keys({key: given.stored[key] for key in PAGE_KEYS})
        if corrected != given.with_keys({"seed": corrected.seed}):
            notices.append(
                f"Only the header and page settings were taken from {spec}. To change a question "
                'or its marking, use "qgen build" with --force.'
            )
    # The spec's own values are remembered, so that a rebuild from it keeps the corrections.
    overridden = {key: corrected.stored[key] for key in header}
    if not spec:
        overridden |= exam.corrected
    corrected = corrected.with_keys({key: PAGE_KEYS[key].read(one) for key, one in header.items()})
    if corrected != exam.spec or not papers:
        overridden = {key: was for key, was in overridden.items() if corrected.stored[key] != was}
        earlier, exam = exam, exam._replace(spec=corrected, corrected=overridden)
        if corrected.layout == earlier.spec.layout:
            notices += print_again(exam, folder, files=files, workers=workers, progress=progress)
        else:  # the layouts word the same questions differently
            check_drawable(earlier, folder)
            seats = [paper.seat for paper in exam.papers]
            notices += print_again(
                exam,
                folder,
                seats=seats,
                earlier=earlier,
                files=files,
                workers=workers,
                progress=progress,
            )
            exam = load_exam(folder)
            papers = [find_paper(exam, one) for one in wanted]
    if not papers:
        return folder / PAPERS, notices
    printer = Printer(exam, folder / assets.FOLDER)
    replace_file(
        folder / REPRINT,
        printer.pdf([part for one in papers for part in printer.handed_out(one, notices)]),
    )
    return folder / REPRINT, notices


def find_paper(exam: Exam, roll_or_code: str) -> Paper:
    papers = Papers(exam)
    paper = papers.by_roll.get(roll_key(roll_or_code)) or papers.named(roll_or_code)
    if paper is None:
        raise InputError(
            f'"{roll_or_code}" is neither a roll nor a paper code of this exam. '
            "They are listed in teacher/hand-out.pdf."
        )
    return paper


@exclusive
def rename(
    folder: Path,
    roll: str,
    new_roll: str,
    name: str = "",
    workers: int = 1,
    progress: Progress | None = None,
) -> tuple[Paper, list[str]]:
    """Correct a student's roll or name, keeping the paper. Returns that paper, and notices."""
    exam, new_roll = load_exam(folder), clean_cell(new_roll)
    if not is_legible(new_roll):
        raise InputError('Give the new roll, like: qgen rename midterm 1O2 102 "Alpha Pawn"')
    own = _papers_of(roll, [*exam.retired, *exam.papers])
    if not own:
        advice = "Correct it in the answer file, or in results/review.csv."
        if exam.from_roster:
            advice = "The rolls are listed in teacher/hand-out.pdf."
        raise InputError(f'No paper was made for roll "{roll}". {advice}')
    latest, notices = own[-1], []
    papers, retired = list(exam.papers), list(exam.retired)
    taken = [paper for paper in _papers_of(new_roll, papers) if paper not in own]
    if taken and latest in papers:
        raise InputError(
            f"Roll {new_roll} already has paper {taken[0].code}. To swap two rolls, first rename "
            "one of them to something unused."
        )
    assert latest.seat.student
    student = latest.seat.student
    if taken:  # a rebuild took the corrected roll for a new student
        assert taken[0].seat.student
        student = taken[0].seat.student
        papers[papers.index(taken[0])] = latest
        retired[retired.index(latest)] = taken[0]
        notices.append(f"Paper {taken[0].code}, which was made for {new_roll}, is set aside.")
    student = student._replace(roll=new_roll, name=clean_cell(name) or student.name)
    others = [paper.seat for paper in papers if paper not in own]
    if any(roll_key(new_roll) in map(roll_key, seat.former_rolls) for seat in others):
        notices.append(
            f"Roll {new_roll} was another student's. A script with it is held for you to confirm, "
            "unless its name, e-mail or paper code says whose it is."
        )

    def corrected(paper: Paper) -> Paper:
        return paper._replace(seat=renamed(paper.seat, student)) if paper in own else paper

    exam = exam._replace(
        papers=tuple(map(corrected, papers)), retired=tuple(map(corrected, retired))
    )
    notices += print_again(exam, folder, workers=workers, progress=progress)
    return corrected(latest), notices


def _papers_of(roll: str, papers: Sequence[Paper]) -> list[Paper]:
    return [paper for paper in papers if is_paper_of(paper, clean_cell(roll))]


def print_again(
    exam: Exam,
    folder: Path,
    *,
    seats: Sequence[Seat] = (),
    earlier: Exam | None = None,
    files: Mapping[str, bytes] = {},
    workers: int = 1,
    progress: Progress | None = None,
) -> list[str]:
    """Write the exam's files again. With `seats`, those that have no paper yet get one.

    `earlier` is the exam before an edit to its spec that changes how its questions are worded.
    """
    count = len(seats or exam.papers)
    with staged(folder, STALE, last=RECORD) as stage, pool(workers_for(count, workers)) as run:
        store = stage.new / assets.FOLDER
        notices: list[str] = []
        if (folder / assets.FOLDER).is_dir():
            shutil.copytree(folder / assets.FOLDER, store)
        assets.stage_assets(files, stage)
        if seats:
            exam, _, notices = draw_exam(exam, seats, earlier or exam, store)
        notices += print_exam(exam, store, stage, run, progress).notices
        return notices + printing_notices(exam, Printer(exam, store))
