"""Reads one answer file or folder, and accounts for every row and filled column of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from qgen.errors import InputError
from qgen.grading.reading.facts import ExamFacts
from qgen.grading.reading.long_rows import LongRows
from qgen.grading.reading.model import AnswerFile, AnswerSheet, ReadOptions, Row
from qgen.grading.reading.question_columns import stated_maxima
from qgen.grading.reading.rows import RowReader
from qgen.grading.reading.sheets import SheetColumns, find_sheet_columns
from qgen.grading.reading.text_files import TextReader
from qgen.storage.reading import is_hidden
from qgen.tables import Table, read_tables
from qgen.tables.columns import ColumnError, Role
from qgen.tables.columns.header import missing_column

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".zip")
_TEXT_SUFFIXES = (".txt", "")
READABLE_SUFFIXES = (*_TABLE_SUFFIXES, *_TEXT_SUFFIXES)


def distinct_names(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file once, with what to call it: its name, or its path if that name is taken."""
    names: dict[Path, str] = {}
    taken: set[str] = set()
    for path in {path.resolve(): path for path in paths}.values():
        names[path] = str(path) if path.name in taken else path.name
        taken.add(path.name)
    return names


def read_answers(
    path: Path, options: ReadOptions, facts: ExamFacts, name: str | None = None
) -> AnswerFile:
    """The rows of a file, or of a folder of them. Places and messages call it `name`.

    Raises `ColumnError` if a flag is needed, and `InputError` for any other refusal.
    """
    name = name or path.resolve().name
    read = _read_folder if path.is_dir() else _read_file
    found = read(path, name, options, facts)
    if not found.rows:
        raise InputError(f"{name} has headings, but no student's row below them. Is it complete?")
    return found


def _read_folder(folder: Path, name: str, options: ReadOptions, facts: ExamFacts) -> AnswerFile:
    files = [one for one in sorted(folder.iterdir()) if not is_hidden(one.name)]
    texts = [one for one in files if one.suffix.lower() in _TEXT_SUFFIXES and one.is_file()]
    tables = [one for one in files if one.suffix.lower() in _TABLE_SUFFIXES and one.is_file()]
    if not (texts or tables):
        raise InputError(f"{folder} holds no answer files. Name each like 007.txt.")
    parts = [_read_texts({one: one.name for one in texts}, name, options, facts)] if texts else []
    parts += [_read_file(one, f"{name}/{one.name}", options, facts) for one in tables]
    others = sorted(set(files) - {*texts, *tables})
    notices = [f"{one} is not a text file or a table, and was left out." for one in others]
    return _together([*parts, AnswerFile((), (), notices)])


def _read_texts(
    names: dict[Path, str], source: str, options: ReadOptions, facts: ExamFacts
) -> AnswerFile:
    reader = TextReader(options, facts)
    read = [reader.read(path, name) for path, name in names.items()]
    rows = tuple(row for row, _ in read)
    sheet = AnswerSheet(source=source, layout="text files", omits_blanks=True)
    notices = tuple(notice for _, said in read for notice in said)
    return AnswerFile(rows, (sheet.with_students(rows),), notices)


def _read_file(path: Path, name: str, options: ReadOptions, facts: ExamFacts) -> AnswerFile:
    # Lines such as "Q2: A, C" could pass for a table, so a sound text file is never read as one.
    loose = _read_loose_text(path, name, options, facts)
    if loose and not loose.rows[0].damage and not options.answer_columns:
        return loose
    tables = [
        replace(table, source=name + table.source.removeprefix(path.name))
        for table in read_tables(path, encoding=options.encoding)
    ]
    sheets = find_sheet_columns(tables, options, facts)
    if not any(sheets):
        if loose:
            return loose
        raise _unrecognised(name, tables, options)
    parts = []
    for table, sheet in zip(tables, sheets, strict=True):
        notices = list(table.notices)
        if sheet is None and any(map(any, table.rows)):
            notices.append(f"{table.source} has no roll and questions, and was left out.")
        parts.append(AnswerFile((), (), notices))
        if sheet:
            parts.append(_read_sheet(sheet, options, facts))
    return _together(parts)


def _read_loose_text(
    path: Path, name: str, options: ReadOptions, facts: ExamFacts
) -> AnswerFile | None:
    """One student's text file, named without its folder; None if it gives no answer."""
    if path.suffix.lower() != ".txt" or not path.is_file():
        return None
    try:
        found = _read_texts({path: name}, name, options, facts)
    except InputError:
        return None  # it is too long, or no text: the table reader will say which
    return found if any(found.rows[0].answers.values()) else None


def _unrecognised(name: str, tables: Sequence[Table], options: ReadOptions) -> ColumnError:
    flags = {
        "roll_column": options.roll_column,
        "paper_column": options.paper_column,
        "answer_columns": options.answer_columns,
    }
    return missing_column(
        tables,
        options.header_row,
        flags,
        f'{name} has no header row with a roll and questions, like "roll,paper,Q1,Q2". '
        'Add one, or name the columns: --roll-column "Reg" --answer-columns "D:M". '
        "In a file of written marks, head each column with its question's number, like Q9.",
    )


def _read_sheet(sheet: SheetColumns, options: ReadOptions, facts: ExamFacts) -> AnswerFile:
    grid, found = sheet.grid, sheet.questions
    reader = RowReader(sheet, facts, options.decimal_comma)
    long = LongRows(sheet, facts) if sheet.is_long else None
    rows = long.gather(reader) if long else [row for row, _ in reader]
    chosen = (column for columns in sheet.chosen.values() for column in columns)
    maxima = [long.maximum] if long and long.maximum else found.maxima
    left_out = grid.left_out({*chosen, *found.used, *maxima}, found.unused)
    recognised = AnswerSheet(
        source=grid.source,
        layout=grid.layout.name,
        header_row=grid.header_row,
        columns=grid.columns,
        chosen=sheet.chosen,
        candidates={Role.ROLL: sheet.students.candidates, Role.PAPER: sheet.paper_candidates},
        first_rows=grid.first_rows,
        rows_left_out=tuple(reader.lines.left_out),
        columns_left_out=left_out,
        answer_columns=found.answers,
        maxima=tuple(long.maxima() if long else stated_maxima(grid, found, facts)),
        omits_blanks=bool(long and not long.holds_marks),
    )
    notices = [*sheet.students.notices, *recognised.unheaded_notices(), *reader.notices()]
    if long:
        notices += long.notices()
    if Role.PAPER not in sheet.chosen and sheet.paper_candidates and _needs_papers(rows, facts):
        likeliest = sheet.paper_candidates[0]
        notices.append(
            f"{grid.source} has no column headed paper or set. If {likeliest} is that, give "
            f"--paper-column {likeliest.letter}."
        )
    if not rows:
        notices.append(f"{grid.source} has headings, but no student's row below them.")
    return AnswerFile(rows, (recognised.with_students(rows),), notices)


def _needs_papers(rows: Sequence[Row], facts: ExamFacts) -> bool:
    """Whether these are answers to an exam in several sets."""
    has_answers = any(not facts.is_written(name) for row in rows[:1] for name in row.answers)
    return has_answers and {"A", "B"} <= facts.paper_codes


def _together(parts: Sequence[AnswerFile]) -> AnswerFile:
    return AnswerFile(
        tuple(row for part in parts for row in part.rows),
        tuple(sheet for part in parts for sheet in part.sheets),
        tuple(notice for part in parts for notice in part.notices),
    )
