"""Other systems' formats. Each module has `export(printer, options) -> Exported`."""

from collections.abc import Iterable
from typing import NamedTuple

from qgen.workers import Progress

# Each format's suffix, and whether it is a single file.
FORMATS = {
    "docx": (".docx", False),
    "latex": (".tex", False),
    "images": ("", False),
    "moodle": (".xml", True),
    "canvas": (".zip", True),
    "forms": (".gs", True),
}


class Options(NamedTuple):
    msq: str | None = None  # how an LMS should score an MSQ, where it cannot as the exam does
    workers: int = 1
    progress: Progress | None = None


class Exported(NamedTuple):
    files: Iterable[tuple[str, bytes]]  # by relative name; a one-file format yields one
    differences: list[str]  # each way in which the marking there will not be the exam's
