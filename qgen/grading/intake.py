"""Turns the named files into scripts, and accounts for every row of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import itemgetter
from pathlib import Path

from qgen.errors import InputError
from qgen.exam import identity
from qgen.exam.identity import heading, tidy
from qgen.grading.layouts import Columns, Layout, find_layout
from qgen.grading.script import Script
from qgen.grading.text_files import gathered, read_text_script
from qgen.tables import Table, read_tables

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".zip")
_SUMMARY = re.compile(r"(?:grand |overall |class |group )?(?:totals?|average|mean|sum|count)")
_UNFINISHED = ("in progress", "never submitted", "overdue")
_ENOUGH_ROWS = 3  # to judge a whole file by


@dataclass
class Intake:
    questions: int
    columns: Columns
    encoding: str | None = None
    decimal_comma: bool = False
    scripts: list[Script] = field(default_factory=list)
    layouts: dict[str, Layout] = field(default_factory=dict)
    recognised: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def read(self, path: Path) -> None:
        if path.is_dir():
            self._read_folder(path)
            return
        tables = read_tables(path, encoding=self.encoding)
        laid_out = [(table, find_layout(table, self.columns)) for table in tables]
        if not any(layout for _, layout in laid_out):
            raise InputError(
                f'{path} has no header row with a roll and questions, like "roll,paper,Q1,Q2". '
                'Add one, or name the columns: --roll-column "Reg" --answer-columns "D:M".'
            )
        for table, layout in laid_out:
            self.notices += table.notices
            if layout:
                self._read_table(table, layout)
            elif any(map(any, table.rows)):
                self.notices.append(f"{table.source} has no roll and questions, and was left out.")

    def _read_folder(self, folder: Path) -> None:
        files = [one for one in sorted(folder.iterdir()) if not one.name.startswith((".", "~$"))]
        texts = [one for one in files if one.suffix.lower() in (".txt", "") and one.is_file()]
        tables = [one for one in files if one.suffix.lower() in _TABLE_SUFFIXES]
        if not (texts or tables):
            raise InputError(f"{folder} holds no answer files. Name each like 007.txt.")
        for one in texts:
            script = read_text_script(one, self.questions, self.encoding)
            self.scripts.append(script._replace(decimal_comma=self.decimal_comma))
        if texts:
            self.recognised.append(f"{folder.name}: {len(texts)} text files, named by roll")
        for one in tables:
            self.read(one)
        for one in sorted(set(files) - {*texts, *tables}):
            self.notices.append(f"{one} is not a text file or a table, and was left out.")

    def _read_table(self, table: Table, layout: Layout) -> None:
        body = table.rows[layout.header_at + 1 :]
        filled = (at for at in layout.rolls if any(len(row) > at and row[at] for row in body))
        layout = layout._replace(rolls=[next(filled, layout.rolls[0])])
        for number, at in layout.questions.items():
            if not 1 <= number <= self.questions and any(
                row[at:] and row[at].strip("- ") for row in body
            ):
                raise InputError(
                    f"{table.source} answers question {number}, but this exam has "
                    f"{self.questions} questions. Is it another exam's file?"
                )
        _refuse_if_summed(table.source, layout, body)
        rows = self._scripts(table, layout)
        scripts = list(self._by_student(rows, table, layout) if layout.long else rows)
        self.scripts += scripts
        self.layouts[table.source] = layout
        self.recognised.append(f"{table.source}: {layout.describe()}; {len(scripts):,} scripts")

    def _scripts(self, table: Table, layout: Layout) -> Iterator[Script]:
        header, width = layout.header, len(layout.header)
        last_titled = max(at for at, cell in enumerate(header) if cell.strip())
        end = max([last_titled, *layout.questions.values()]) + 1
        # Each row gets two more cells: an empty one for any missing field, and None.
        padding: list[str | None] = [*[""] * width, "", None]
        empty, missing = -2, -1
        columns = layout.long or [
            layout.questions.get(n + 1, missing) for n in range(self.questions)
        ]
        answers_in = itemgetter(*columns, missing)
        optional = (
            layout.paper,
            identity.email_column(header),
            layout.find("absent|attendance"),
            layout.time,
            layout.find("state|status"),
            layout.find("source"),
        )
        fields_in = itemgetter(layout.rolls[0], *(empty if at is None else at for at in optional))
        names, commas = identity.name_columns(header), table.decimal_comma or self.decimal_comma
        for number, row in enumerate(table.rows[layout.header_at + 1 :], layout.header_at + 2):
            if not "".join(row).strip() or row == header:
                continue
            cells = [*row, *padding[min(len(row), width) :]]
            roll, paper, email, absent, time, state, scan = fields_in(cells)
            roll = roll if roll.isalnum() else tidy(roll)
            if (not roll or roll[0].isalpha()) and _is_summary(roll, row):
                self.notices.append(f"{table.source}, row {number} is a summary, and was left out.")
                continue
            fault = ""
            if len(row) > end and "".join(row[end:]).strip():
                fault = "the row runs past the last heading, so its answers may have shifted"
            if state and heading(state) in _UNFINISHED:
                fault = f'the attempt is "{state}"'
            elif state and heading(state) in ("missing", "absent"):
                absent = "absent"
            name = (
                " ".join([tidy(row[at]) for at in names if at < len(row)]).strip() if names else ""
            )
            answers = answers_in(cells)[:-1]
            yield Script(
                table.source,
                number,
                roll,
                answers,
                paper,
                name,
                email,
                absent,
                time,
                commas,
                fault,
                scan,
            )

    def _by_student(self, rows: Iterator[Script], table: Table, layout: Layout) -> Iterator[Script]:
        """One script from each student's rows of question and answer."""
        students: dict[tuple[str, str], tuple[Script, dict[int, list[str]]]] = {}
        for row in rows:
            first, given = students.setdefault((row.roll, tidy(row.paper).upper()), (row, {}))
            label, answer = (cell or "" for cell in row.answers)
            match = re.fullmatch(r"(?:q|question)? ?([0-9]{1,4})", heading(label))
            fault = row.fault
            if match and 1 <= int(match[1]) <= self.questions:
                given.setdefault(int(match[1]), []).append(answer)
            else:
                fault = f'row {row.row} names question "{label}", which is not set'
            if fault:
                students[row.roll, tidy(row.paper).upper()] = (first._replace(fault=fault), given)
        # A paper code that is given on one row only covers the student's other rows.
        for roll, paper in list(students):
            if paper and (roll, "") in students:
                (first, given), (other, more) = students[roll, paper], students.pop((roll, ""))
                for number, answers in more.items():
                    given.setdefault(number, []).extend(answers)
                students[roll, paper] = (first._replace(fault=first.fault or other.fault), given)
        for first, given in students.values():
            yield first._replace(answers=gathered(given, self.questions))


def _is_summary(roll: str, row: Sequence[str]) -> bool:
    label = roll or next(filter(str.strip, row))
    return not label[-1].isdigit() and bool(_SUMMARY.fullmatch(heading(label)))


def _refuse_if_summed(source: str, layout: Layout, body: Sequence[Sequence[str]]) -> None:
    """Where the questions add up to the total in every row, they are marks."""
    total = layout.find(r"total(?: marks| score)?|marks|score")
    if total is None or len(layout.questions) < 2:
        return
    summed = 0
    for row in body[:50]:
        cells = [
            row[at].strip() if at < len(row) else "" for at in (total, *layout.questions.values())
        ]
        cells = [cell.replace(",", ".") or "0" for cell in cells]
        if all(re.fullmatch(r"-?[0-9]{1,4}(\.[0-9]{1,20})?", cell) for cell in cells):
            stated, *parts = map(Fraction, cells)
            if abs(stated - sum(parts)) > Fraction(1, 10):
                return
            summed += bool(stated)
    if summed >= _ENOUGH_ROWS:
        raise InputError(
            f'In {source} the questions add up to "{layout.header[total]}": it holds marks, not '
            "answers. Name the file of answers. If these are marks for written questions, "
            "delete that column."
        )
