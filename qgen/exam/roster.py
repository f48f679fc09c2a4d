"""The students, from an office's or an LMS's list."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from qgen import limits
from qgen.errors import InputError, counted
from qgen.exam.identity import is_damaged, roll_key
from qgen.exam.lookalikes import lookalikes
from qgen.exam.model import Student
from qgen.tables import Table, read_tables
from qgen.tables.columns import Column, ColumnError, Recognition, Role
from qgen.tables.columns.cells import is_roll_like
from qgen.tables.columns.grid import Grid, first_text
from qgen.tables.columns.header import find_headers, missing_column, roll_headings, side_by_side
from qgen.tables.columns.headings import (
    PHRASES,
    SECTION,
    SERIAL,
    Trust,
    column,
    is_name_heading,
    says,
)
from qgen.tables.columns.names import guessed_names, name_candidates
from qgen.tables.columns.students import StudentRows, cell_in, find_student_columns
from qgen.tables.table import check_limit

_MOST_PROBLEMS = 15
_SKIPPED = re.compile(r"(?:(?P<sheet>.+)!)?(?P<first>[0-9]{1,7})(?: ?- ?(?P<last>[0-9]{1,7}))?")


class RosterOptions(NamedTuple):
    """The teacher's flags. A column is named by its heading, or by its letter."""

    roll_column: str | None = None
    name_column: str | None = None  # or two with a comma, for a first and a last name
    header_row: int | None = None  # 0 if there is none
    skip_rows: str | None = None  # "7", or "7, 12-14"; "B!7" for row 7 of sheet B
    encoding: str | None = None


class Roster(NamedTuple):
    """All that a roster holds."""

    students: Sequence[Student]  # of every sheet, in order
    sheets: Sequence[Recognition]
    notices: Sequence[str]


class _Listed(NamedTuple):
    """A student, and where the roster has them."""

    student: Student
    grid: Grid
    row: int


class _Skipped(NamedTuple):
    """Rows that the teacher leaves out."""

    sheet: str  # empty for the only one
    rows: range


_NO_OPTIONS = RosterOptions()


def read_roster(path: Path, options: RosterOptions = _NO_OPTIONS) -> Roster:
    """The students that a file lists. Raises `ColumnError` if a flag is needed."""
    tables = read_tables(path, encoding=options.encoding)
    notices = [notice for table in tables for notice in table.notices]
    tables = [table for table in tables if any(map(any, table.rows))]
    filled = sum(any(row) for table in tables for row in table.rows)
    check_limit(str(path), filled, limits.ROSTER_ROWS, "rows")
    grids = _find_grids(tables, options)
    skipped = _rows_to_skip(options.skip_rows or "", list(filter(None, grids)))
    listed: list[_Listed] = []
    sheets: list[Recognition] = []
    for table, grid in zip(tables, grids, strict=True):
        count = len(listed)
        parts = side_by_side(grid) if grid else []
        for part in parts:
            if found := _read_list(part, options, skipped):
                listed += found.students
                sheets.append(found.recognition)
                notices += found.notices
        if len(listed) == count:
            notices.append(f"{table.source} has no column of roll numbers, and was left out.")
    if not listed:
        raise _no_students(path, tables, options, has_headings=bool(sheets))
    has_sheets = len({one.grid.source for one in listed}) > 1
    _check_rolls(listed, has_sheets)
    notices += _about_lookalikes(listed)
    students = [_with_section(one) if has_sheets else one.student for one in listed]
    return Roster(tuple(students), tuple(sheets), tuple(dict.fromkeys(notices)))


def _find_grids(tables: Sequence[Table], options: RosterOptions) -> list[Grid | None]:
    def fits(grid: Grid) -> bool:
        return all(map(grid.named, filter(None, (options.roll_column, options.name_column))))

    def merit(grid: Grid) -> int:
        """A title such as "Roll list", or a banner's "Enrollment", names a roll too."""
        rolls = roll_headings(grid, options.roll_column)
        numbers = sum(column.heading[:1].isdigit() for column in grid.titled)
        signs = (
            any(is_name_heading(column.heading) for column in grid.titled),
            any(is_roll_like(first_text(grid.values(column))) for column in rolls),
            len(grid.titled) > 1,
            2 * numbers < len(grid.titled),
            any(trust > Trust.BARE_ID and trust not in PHRASES for trust in map(grid.trust, rolls)),
        )
        return signs.count(True)

    return find_headers(tables, options.header_row, options.roll_column, fits, merit)


class _List(NamedTuple):
    """One list of students: a sheet, or one of several that stand side by side in it."""

    students: list[_Listed]
    recognition: Recognition
    notices: list[str]


def _read_list(grid: Grid, options: RosterOptions, skipped: Sequence[_Skipped]) -> _List | None:
    roll = next(iter(_named(grid, options.roll_column)), None)
    columns = find_student_columns(grid, roll=roll, names=_named(grid, options.name_column))
    if columns is None:
        return None
    notices = list(columns.notices)
    if not columns.names:
        columns = columns._replace(names=guessed_names(grid, columns.roll))
        notices += _about_names(grid, columns.names, columns.roll)
    used = {*columns.chosen[Role.ROLL], *columns.names}
    others = (one for one in grid.titled if one not in used and not says(one.heading, SERIAL))
    details = {column.heading: column for column in others}
    rows, students = StudentRows(grid, columns), []
    unwanted = [one.rows for one in skipped if one.sheet in ("", grid.sheet.casefold())]
    for number, row, roll_text, name in rows:
        if any(number in span for span in unwanted):
            rows.leave_out(number, row, "--skip-rows names it")
        else:
            known = {title: cell_in(row, column) for title, column in details.items()}
            students.append(_Listed(Student(roll_text, name, known), grid, number))
    recognition = Recognition(
        source=grid.source,
        layout=grid.layout.name,
        header_row=grid.header_row,
        columns=grid.columns,
        chosen=columns.chosen,
        candidates={
            Role.ROLL: columns.candidates,
            Role.NAME: tuple(dict.fromkeys([*columns.names, *name_candidates(grid, columns.roll)])),
        },
        first_rows=grid.first_rows,
        rows_left_out=tuple(rows.left_out),
        columns_left_out=grid.left_out({*used, *details.values()}, {}),
    ).with_students([one.student for one in students])
    return _List(students, recognition, [*notices, *rows.notices, *recognition.unheaded_notices()])


def _named(grid: Grid, flag: str | None) -> list[Column]:
    """The columns that a flag names. A letter belongs to only one of the lists side by side."""
    columns = grid.named(flag) if flag else []
    return [column for column in columns if column.heading or not grid.is_part]


def _about_names(grid: Grid, names: Sequence[Column], roll: Column | None) -> Iterator[str]:
    """A notice, where no heading says name."""
    if names:
        yield (
            f"{grid.source}: the names were taken from {' and '.join(map(str, names))}, by the "
            "values alone. If that is wrong, name the right column with --name-column."
        )
    elif grid.filled(column for column in grid.columns if column != roll):
        yield (
            f"{grid.source} has no column of names, so the papers will carry none. If it has one, "
            "name it with --name-column."
        )


def _rows_to_skip(text: str, grids: Sequence[Grid]) -> list[_Skipped]:
    skipped = []
    sheets = {grid.sheet.casefold(): grid for grid in grids}
    for part in filter(None, map(str.strip, text.split(","))):
        match = _SKIPPED.fullmatch(part)
        sheet = (match["sheet"] or "").strip("'\" ").casefold() if match else ""
        is_sheet_known = sheet in sheets if sheet else len(grids) <= 1
        if match is None or not is_sheet_known:
            example = f"{grids[0].sheet}!7" if len(grids) > 1 else "7, 12-14"
            raise ColumnError(
                f'"{part}" names no row of the roster. Write it like: --skip-rows "{example}"',
                "skip_rows",
            )
        first = int(match["first"])
        skipped.append(_Skipped(sheet, range(first, int(match["last"] or first) + 1)))
    return skipped


def _no_students(
    path: Path, tables: Sequence[Table], options: RosterOptions, *, has_headings: bool
) -> InputError:
    if has_headings or not tables:
        return InputError(f"{path} lists no students. Give each a row, below the headings.")
    return missing_column(
        tables,
        options.header_row,
        {"roll_column": options.roll_column, "name_column": options.name_column},
        f'{path} lists no students. It needs a column headed "roll", and may have one headed '
        '"name". Or name them by heading or letter, like: --roll-column B --name-column C',
    )


def _check_rolls(listed: Sequence[_Listed], has_sheets: bool) -> None:
    """Refuse a roll that is empty, damaged or repeated."""
    problems, skippable = [], []
    first_seen: dict[str, _Listed] = {}
    for one in listed:
        roll = one.student.roll
        if not roll_key(roll):
            whose = f" for {one.student.name}" if one.student.name else ""
            problem = f"the roll is empty{whose}. Fill it in, or delete the row."
        elif is_damaged(roll):
            problem = (
                f"a spreadsheet has damaged the roll ({roll}). "
                "Format the column as Text and enter it again."
            )
        elif (earlier := first_seen.setdefault(roll_key(roll), one)) is not one:
            problem = (
                f"roll {roll} is also in {earlier.grid.source}, row {earlier.row}. "
                "Give each student one."
            )
        else:
            continue
        problems.append(f"{one.grid.source}, row {one.row}: {problem}")
        if not is_damaged(roll) and not one.grid.is_part:
            skippable.append(f"{one.grid.sheet}!{one.row}" if has_sheets else str(one.row))
    if not problems:
        return
    lines = problems[:_MOST_PROBLEMS]
    if not skippable:
        raise InputError("\n".join(lines))
    rows = ",".join(skippable[:_MOST_PROBLEMS])
    # Single quotes, since a shell gives a meaning to "!" in double ones.
    flag = f"--skip-rows '{rows}'" if has_sheets else f"--skip-rows {rows}"
    lines.append(f"If such a row is no student's, leave it out of the build with {flag}")
    raise listed[0].grid.refusal("\n".join(lines), "skip_rows")


def _about_lookalikes(listed: Sequence[_Listed]) -> Iterator[str]:
    """A notice of each roll such as 27CS0O4. It may be right, so it is not refused."""
    found = list(lookalikes([one.student.roll for one in listed]))
    for at, typed, likely_roll in found[:_MOST_PROBLEMS]:
        student, grid, row = listed[at]
        odd, usual = ("digit", "letter") if typed.isdigit() else ("letter", "digit")
        yield (
            f"{grid.source}, row {row}: roll {student.roll} has the {odd} {typed} where other "
            f"rolls have a {usual}. If it should be {likely_roll}, correct the roster."
        )
    if more := len(found[_MOST_PROBLEMS:]):
        yield f"Letters and digits may be mixed up in {counted(more, 'more roll')}."


def _with_section(listed: _Listed) -> Student:
    """The student, with their sheet's name as their section if they have none.

    A workbook with a sheet for each section names the section nowhere else.
    """
    student, sheet = listed.student, listed.grid.sheet
    if not sheet or column(list(student.details), SECTION) is not None:
        return student
    return student._replace(details={**student.details, "Section": sheet})
