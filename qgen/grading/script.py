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
    origins: tuple[tuple[str, int, str], ...] = ()  # of each answer, if parts were joined

    def origin(self, at: int) -> tuple[str, int, str]:
        return self.origins[at] if self.origins else (self.source, self.row, self.scan)

    def giving(self, at: int) -> "Script":
        """The same script, placed where this answer was typed."""
        source, row, scan = self.origin(at)
        return self._replace(source=source, row=row, scan=scan) if self.origins else self

    @property
    def place(self) -> str:
        return f"{self.source}, row {self.row}" if self.row else self.source

    @property
    def digest(self) -> str:
        """The same wherever the row stands, and in whichever file."""
        typed = [(answer or "").strip() for answer in self.answers]
        return sha256(repr((self.roll, self.paper, self.absent, typed)).encode()).hexdigest()[:16]

    @property
    def signature(self) -> str:
        """Two students may well give the same answers, so this holds the name too."""
        return " ".join([self.digest, *f"{self.name} {self.email}".casefold().split()])
