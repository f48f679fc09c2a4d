"""Reads a Moodle assignment's grading worksheet, which alone has its participants' numbers."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from qgen import limits
from qgen.errors import InputError
from qgen.tables import Table, read_tables
from qgen.tables.columns.cells import clean_cell, is_email
from qgen.tables.columns.headings import Trust, says, trust_in
from qgen.tables.table import check_limit

WHERE_TO_DOWNLOAD = """To download it from Moodle:
  1. In the assignment's Settings, under Feedback types, tick "Feedback files" and
     "Offline grading worksheet", and save.
  2. Open its Submissions page, and clear any filter. Under Actions, choose
     "Download grading worksheet". Older versions have it under "View all submissions",
     in the "Grading action" menu."""

# Moodle writes "Participant 123" under "Identifier", in the teacher's language. One of the two
# words must be recognised, or a column of rolls could be taken for these numbers.
_IDENTIFIER_HEADING = r"identif\w*"
_PARTICIPANT_WORD = re.compile("parti[ck]|partec|teilneh|deelnem|delta|uczest|участ|учас", re.I)
_IDENTIFIER = re.compile(r"(?P<word>[^0-9]*)(?P<number>[0-9]{1,18})")
_USERNAME_HEADING = r"user name|nombre de usuario|nom d utilisateur|anmeldename"
_HEADER_ROWS = 20  # that are searched


class Participant(NamedTuple):
    """One row of the worksheet. Which details it has depends on the site."""

    number: str
    row: int
    name: str
    email: str
    id_number: str
    username: str
    roll: str  # from a column that the teacher added


class Worksheet(NamedTuple):
    name: str
    participants: list[Participant]
    notices: list[str]


def read_worksheet(path: Path) -> Worksheet:
    for table in read_tables(path):
        check_limit(table.source, len(table.rows), limits.ROSTER_ROWS, "rows")
        rows = [[clean_cell(cell) for cell in row] for row in table.rows]
        if found := _find_identifiers(rows):
            return Worksheet(path.name, _participants(table, rows, *found), table.notices)
    raise InputError(
        f'{path} is not a grading worksheet, which has a column "Identifier" with entries like '
        '"Participant 123". If Moodle wrote it in another language, give that column this '
        f"heading.\n{WHERE_TO_DOWNLOAD}"
    )


def _find_identifiers(rows: Sequence[Sequence[str]]) -> tuple[int, int] | None:
    """The places of the header row, and of the column of identifiers."""
    filled = [at for at, row in enumerate(rows) if any(row)][:_HEADER_ROWS]
    for header_at, first_at in pairwise(filled):
        for column, (title, cell) in enumerate(zip(rows[header_at], rows[first_at], strict=False)):
            match = _IDENTIFIER.fullmatch(cell)
            word = match["word"] if match else ""
            if word and (says(title, _IDENTIFIER_HEADING) or _PARTICIPANT_WORD.match(word)):
                return header_at, column
    return None


def _participants(
    table: Table, rows: Sequence[Sequence[str]], header_at: int, identifiers: int
) -> list[Participant]:
    header = rows[header_at]
    numbered = enumerate(rows[header_at + 1 :], start=header_at + 2)
    body = {number: row for number, row in numbered if any(row) and row != header}
    columns = _find_columns(header, list(body.values()), identifiers)
    participants: dict[str, Participant] = {}
    for row_number, row in body.items():
        where = f"{table.source}, row {row_number}"
        match = _IDENTIFIER.fullmatch(_cell(row, identifiers))
        if not (match and match["word"]):
            raise InputError(
                f'{where}: "{_cell(row, identifiers)[:40]}" is not an identifier like '
                '"Participant 123". Delete the row, or download the worksheet again.'
            )
        number = str(int(match["number"]))
        details = {detail: _cell(row, column) for detail, column in columns.items()}
        participant = Participant(number, row_number, **details)
        earlier = participants.setdefault(number, participant)
        if earlier._replace(row=row_number) != participant:
            raise InputError(
                f"{where}: participant {number} is also in row {earlier.row}, with other details. "
                "Download the worksheet again."
            )
    return list(participants.values())


def _find_columns(
    header: Sequence[str], body: Sequence[Sequence[str]], identifiers: int
) -> dict[str, int | None]:
    """The column of each of a participant's details; None if the worksheet lacks it."""
    columns = range(len(header))
    rolls = _first([at for at in columns if trust_in(header[at]) is Trust.ROLL])
    id_numbers = _first([at for at in columns if trust_in(header[at]) is Trust.INSTITUTION_ID])
    usernames = _first([at for at in columns if says(header[at], _USERNAME_HEADING)])
    others = [at for at in columns if at not in (identifiers, rolls, id_numbers, usernames)]
    headed_name = [at for at in others if says(header[at], "(?:full )?name")]
    unnamed = [at for at in others if at not in headed_name]
    emails = _first([at for at in unnamed if any(is_email(_cell(row, at)) for row in body)])
    # In any language, the name is the first of Moodle's columns after the identifier.
    names = _first(headed_name or [at for at in unnamed[:1] if at != emails])
    return {
        "name": names,
        "email": emails,
        "id_number": id_numbers,
        "username": usernames,
        "roll": rolls,
    }


def _first(columns: Sequence[int]) -> int | None:
    return columns[0] if columns else None


def _cell(row: Sequence[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""
