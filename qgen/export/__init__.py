"""Other systems' formats. Each module has `export(printer, options) -> Exported`."""

from collections.abc import Iterable
from typing import NamedTuple

from qgen.workers import Progress


class Format(NamedTuple):
    suffix: str
    is_one_file: bool


FORMATS = {
    "docx": Format(".docx", is_one_file=False),
    "latex": Format(".tex", is_one_file=False),
    "images": Format("", is_one_file=False),
    "moodle": Format(".xml", is_one_file=True),
    "canvas": Format(".zip", is_one_file=True),
    "forms": Format(".gs", is_one_file=True),
}


class Options(NamedTuple):
    msq: str | None = None  # how an LMS should score an MSQ, where it cannot as the exam does
    workers: int = 1
    progress: Progress | None = None


class Exported(NamedTuple):
    files: Iterable[tuple[str, bytes]]  # by relative name; a one-file format yields one
    differences: list[str]  # each way in which the marking there will not be the exam's
