"""Puts each student's sheets together as a row, and accounts for every page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qgen.exam.model import Exam, Paper
from qgen.exam.sheet import ROLL, fields_of, sheet_count
from qgen.scan.reader import SheetReading
from qgen.scan.readings import UNREAD


class Row(NamedTuple):
    roll: str
    paper: Paper
    answers: list[str]
    sheets: list[SheetReading]


class Collation(NamedTuple):
    rows: list[Row]
    blank: list[str]
    problems: list[str]
    repeats: list[str]  # scanned twice and read alike, so used once


def collate(exam: Exam, readings: Sequence[SheetReading]) -> Collation:
    papers, done = {paper.code: paper for paper in exam.papers}, Collation([], [], [], [])
    owners: dict[tuple[str, str, str], list[SheetReading]] = {}
    fronts = {reading.code for reading in readings}
    for reading in readings:
        if reading.problem:
            done.problems.append(f"{reading.page}: {reading.problem}.")
        elif reading.back_of and reading.back_of not in fronts:
            done.problems.append(
                f"{reading.page}: it is the back of paper {reading.back_of}; scan its front."
            )
        elif not reading.code:
            done.blank.append(str(reading.page))
        else:
            student = papers[reading.code].seat.student
            roll = student.roll if student else reading.cells[ROLL]
            # Copies of one set belong together only if their rolls say so beyond doubt.
            is_known = exam.from_roster or (roll and not roll.startswith(UNREAD))
            key = (
                reading.code,
                "" if exam.from_roster else roll,
                "" if is_known else str(reading.page),
            )
            owners.setdefault(key, []).append(reading)
    for (code, _, _), sheets in owners.items():
        done.rows.extend(_rows(exam, papers[code], sheets, done))
    return done


def _rows(exam: Exam, paper: Paper, sheets: list[SheetReading], done: Collation) -> Iterator[Row]:
    """One row; or, if a sheet was read in two ways, one for each, which `grade` then holds."""
    assert exam.sheet
    student = paper.seat.student
    rolls = dict.fromkeys(one.cells[ROLL] for one in sheets if one.cells.get(ROLL))
    roll = student.roll if student else UNREAD * (len(rolls) > 1) + "|".join(rolls)
    who = f"roll {roll or '?'} (paper {paper.code})"
    versions: dict[int, list[SheetReading]] = {
        n + 1: [] for n in range(sheet_count(exam.sheet, paper))
    }
    for reading in sheets:
        earlier = versions[reading.sheet]
        if twin := next((one for one in earlier if one.cells == reading.cells), None):
            done.repeats.append(f"{reading.page}: scanned twice, also as {twin.page}; used once.")
            continue
        if earlier:
            done.problems.append(
                f"{reading.page}: {who} is also on {earlier[0].page}, "
                "and reads differently. Both are kept."
            )
        earlier.append(reading)
    missing = [number for number, found in versions.items() if not found]
    done.problems.extend(
        f"{sheets[0].page}: sheet {number} of {who} is missing." for number in missing
    )
    unread = {field.number: UNREAD for n in missing for field in fields_of(exam.sheet, paper, n)}
    for turn in range(max(map(len, versions.values()))):
        chosen = [found[min(turn, len(found) - 1)] for found in versions.values() if found]
        cells = unread | {number: text for one in chosen for number, text in one.cells.items()}
        yield Row(roll, paper, [cells.get(n + 1, "") for n in range(len(paper.questions))], chosen)
