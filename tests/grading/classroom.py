"""An invented class, and its totals worked out from exam.json without qgen's marking."""

import csv
import io
from fractions import Fraction
from random import Random
from typing import NamedTuple

from tests.helpers import record, run

SPEC = """
    title = "Quiz"
    [[question]]
    kind = "root-value"
    tree = { branching = 2, depth = 2, values = "-9..9" }
    [[question]]
    kind = "best-move"
    type = "MCQ"
    [[question]]
    kind = "pruned-leaves"
    marks = 2
    [[question]]
    kind = "pruned-count"
    marks = 2
    [[question]]
    kind = "custom"
    text = "Which are fruit?"
    options = ["figs, dried", "salt", "café plums", "chalk"]
    answer = ["A", "C"]
    shuffle_options = true
    [[question]]
    kind = "root-value"
"""
MAXIMUM = 8
NAMES = ["Alpha Pawn", "Béta Knight", "Gamma Bishop", "Delta Rook", "Kappa Gambit", "Sigma Tempo"]
ROLLS = [f"00{number}" for number in range(1, 7)]
HEADER = ["roll", "paper", "Q1", "Q2", "Q3", "Q4", "Q5", "Q6"]


class Pupil(NamedTuple):
    roll: str
    name: str
    paper: str
    answers: list
    questions: list

    @property
    def email(self):
        return f"s{self.roll}@example.edu"

    @property
    def row(self):
        return [self.roll, self.paper, *self.answers]

    @property
    def total(self):
        """By GATE's rules: only a wrong MCQ costs anything, a third of its marks."""
        total = Fraction(0)
        for answer, question in zip(self.answers, self.questions, strict=True):
            if answer == key_of(question):
                total += question["marks"]
            elif answer and question["type"] == "MCQ":
                total -= Fraction(question["marks"], 3)
        return total


def key_of(question):
    if question["type"] == "WRITTEN":
        return str(question["marks"])
    return question["key"].split(" OR ")[0].split(" to ")[0]


def keys(exam, paper=0):
    return [key_of(question) for question in record(exam)["papers"][paper]["questions"]]


def pupils_of(exam):
    rng, papers, pupils = Random(6), record(exam)["papers"], []
    slips = {"NAT": ["-3", "0", "2.5", ""], "MCQ": [*"ABC", ""], "MSQ": ["A;C", "B;D", "B", ""]}
    for at, (roll, name) in enumerate(zip(ROLLS, NAMES, strict=True)):
        paper = papers[at % len(papers)]
        answers = [
            key_of(question) if rng.random() < 0.55 else rng.choice(slips[question["type"]])
            for question in paper["questions"]
        ]
        pupils.append(Pupil(roll, name, paper["code"], answers, paper["questions"]))
    return pupils


def totals(pupils):
    return {pupil.roll: pupil.total for pupil in pupils}


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def save(path, content):
    """Rows, text or bytes."""
    content = csv_text(content) if isinstance(content, list) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def save_roster(folder):
    rows = [[roll, name, f"s{roll}@example.edu"] for roll, name in zip(ROLLS, NAMES, strict=True)]
    return save(folder / "roster.csv", [["roll", "name", "email"], *rows])


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Outcome(NamedTuple):
    marks: dict  # by roll: the total as written, "held" or "absent"
    review: list
    output: str


def graded(exam, folder, *arguments, status=0):
    out = folder / "out"
    result = run("grade", exam, *arguments, "-o", out, "--marks-only", status=status)
    if status == 1:
        assert not out.exists()
        return result.stderr
    rows = read_rows(out / "marks.csv")
    assert all(bool(row["total"]) == (row["status"] == "graded") for row in rows)
    marks = {row["roll"]: row["total"] or row["status"] for row in rows}
    return Outcome(marks, read_rows(out / "review.csv"), result.output)


def written(pupils):
    return {roll: f"{round(float(total), 2):g}" for roll, total in totals(pupils).items()}
