"""One student's answers, exactly as they were typed."""

from hashlib import sha256
from typing import NamedTuple


class Script(NamedTuple):
    source: str
    row: int  # 0 for a whole file
    roll: str
    answers: tuple[str | None, ...]  # in printed order; None where the file has no such column
    paper: str = ""
    name: str = ""
    email: str = ""
    absent: str = ""
    time: str = ""
    decimal_comma: bool = False
    fault: str = ""  # why the row as a whole cannot be trusted
    scan: str = ""  # the page that it was read from

    @property
    def place(self) -> str:
        return f"{self.source}, row {self.row}" if self.row else self.source

    @property
    def digest(self) -> str:
        """The same wherever the row stands, and in whichever file."""
        typed = [(answer or "").strip() for answer in self.answers]
        return sha256(repr((self.roll, self.paper, self.absent, typed)).encode()).hexdigest()[:16]
