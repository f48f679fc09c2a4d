"""Where an exam stands with its printing."""

from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from qgen.errors import InputError, Problem, problems_in
from qgen.exam import assets
from qgen.exam.model import Exam
from qgen.exam.record import load_exam
from qgen.exam.spec.reader import read_spec, stored_banks
from qgen.workflows.printing import late_file
from qgen.workflows.rebuilding import differs_from_build
from qgen.workflows.workspace import ExamFolder

_STUDENTS = "print/students"


class PrintStatus(NamedTuple):
    built: Exam | None
    problems: list[Problem]  # of the spec
    is_edited: bool  # since it was built
    late_files: dict[str, str]  # by roll


def print_status(exam: ExamFolder) -> PrintStatus:
    built = load_exam(exam.folder) if exam.is_built else None
    problems, is_edited = spec_status(exam, built)
    seats = [paper.seat for paper in built.papers] if built else []
    late = [seat.student.roll for seat in seats if seat.student and seat.late]
    return PrintStatus(built, problems, is_edited, {roll: late_file(roll) for roll in late})


def spec_status(exam: ExamFolder, built: Exam | None) -> tuple[list[Problem], bool]:
    """The spec's problems, and whether it has been edited since it was built."""
    if not exam.spec:
        return [], False
    try:
        banks = stored_banks(built.spec, exam.folder / assets.FOLDER) if built else []
        spec, _ = read_spec(exam.spec, banks)
        return [], built is not None and differs_from_build(spec, built)
    except InputError as error:
        return list(problems_in(error)), False


def zipped_papers(folder: Path) -> bytes:
    """The file of each student's own paper, all in one zip."""
    archive = BytesIO()
    with ZipFile(archive, "w") as zipped:
        for path in sorted((folder / _STUDENTS).glob("*.pdf")):
            if path.resolve().is_relative_to(folder.resolve()):
                zipped.write(path, path.name)
    return archive.getvalue()
