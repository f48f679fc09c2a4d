"""What the last run read, kept with its results.

From it an appeal is answered, and a doubt decided, without reading the answer files again.
"""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

from qgen.errors import InputError
from qgen.exact import Value, simplest, to_json
from qgen.exam.identity import roll_key
from qgen.exam.model import Student
from qgen.grading.intake import GivenFile, Intake, Rules, Sitting
from qgen.grading.reading import NO_ANSWERS, Answers, Attendance, Nth, Place, Row, StatedMaximum
from qgen.grading.reading.attendance import read_presence
from qgen.grading.reading.model import Questions

SNAPSHOT = "scripts.jsonl"
_FORMAT = 2
_TO_A_LINE = 500  # rows: starting the encoder costs more than one of them


def snapshot_lines(intake: Intake) -> Iterator[bytes]:
    """A line for the whole run, and then the rows of each file."""
    files = [[file.name, file.sitting, *file.maxima] for file in intake.files]
    head = {"format": _FORMAT, "rules": rules_json(intake.rules), "files": files}
    yield f"{json.dumps(head | {'roster': list(intake.roster)})}\n".encode()
    for number, file in enumerate(intake.files):
        for start in range(0, len(file.rows), _TO_A_LINE):
            yield _rows_line(number, file.rows[start : start + _TO_A_LINE])


def _rows_line(file: int, rows: Sequence[Row]) -> bytes:
    headers: dict[Questions, int] = {}

    def encoded(answers: Answers) -> object:
        if answers is NO_ANSWERS:
            return 0
        return headers.setdefault(answers.questions, len(headers)), answers.texts

    text = json.dumps(rows, separators=(",", ":"), check_circular=False, default=encoded)
    names = json.dumps([questions.names for questions in headers])
    return f'{{"file":{file},"questions":{names},"rows":{text}}}\n'.encode()


def rules_json(rules: Rules) -> dict[str, int | str]:
    given = {name: value for name, value in rules._asdict().items() if value is not None}
    return {name: one if name == "attempt" else to_json(one) for name, one in given.items()}


def rules_from(data: dict[str, Any]) -> Rules:
    def number(name: str) -> Value | None:
        return simplest(Fraction(data[name])) if name in data else None

    return Rules(data.get("attempt"), number("out_of"), number("round_to"), number("target"))


def load_snapshot(results: Path) -> Intake:
    path = results / SNAPSHOT
    if not path.is_file():
        raise InputError(
            f'{results} holds no results. Run "qgen grade" first, or name them with -o.'
        )
    try:
        with path.open("rb") as file:
            lines = map(json.loads, file)
            head: Any = next(lines, [])
            if isinstance(head, list):
                return _from_release_1(chain(head, chain.from_iterable(lines)))
            return _intake(head, lines)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise InputError(f'{path} is damaged. Run "qgen grade" again.') from None


def _intake(head: dict[str, Any], lines: Iterator[dict[str, Any]]) -> Intake:
    if head["format"] != _FORMAT:
        raise ValueError("its format is not known")
    rows: list[list[Row]] = [[] for _ in head["files"]]
    for line in lines:
        headers = [
            Questions(name if isinstance(name, str) else Nth(*name) for name in names)
            for names in line["questions"]
        ]
        rows[line["file"]] += [_row(Row(*fields), headers) for fields in line["rows"]]
    files = [
        GivenFile(name, own, Sitting(*sitting), [StatedMaximum(*one) for one in maxima])
        for (name, sitting, *maxima), own in zip(head["files"], rows, strict=True)
    ]
    return Intake(files, [Student(*one) for one in head["roster"]], rules_from(head["rules"]))


def _row(stored: Any, headers: Sequence[Questions]) -> Row:
    def answers(data: Any) -> Answers:
        return Answers(headers[data[0]], tuple(data[1])) if data else NO_ANSWERS

    row: Row = stored._replace(
        place=Place(*stored.place),
        answers=answers(stored.answers),
        comments=answers(stored.comments),
        attendance=Attendance(stored.attendance),
    )
    return row


def _from_release_1(entries: Iterator[Any]) -> Intake:
    """It kept each student's one script, already joined."""
    roster, rows = [], []
    for roll, name, is_held, script in entries:
        roster.append(Student(roll, name))
        if script:
            source, number, typed_roll, texts, paper, _, _, absent, time, comma, fault = script[:11]
            answers = Answers(Questions(str(at + 1) for at in range(len(texts))), tuple(texts))
            rows.append(
                Row(
                    Place(source, row=number),
                    typed_roll if roll_key(typed_roll) == roll_key(roll) else roll,
                    answers,
                    paper,
                    attendance=read_presence(absent, "", ()).attendance,
                    attendance_text=absent,
                    is_submitted=True,
                    time=time,
                    decimal_comma=comma,
                    damage="its roll is in doubt, or another script has it" if is_held else fault,
                )
            )
    return Intake([GivenFile("", rows, Sitting(graded_in=1))], roster)
