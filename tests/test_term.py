"""A whole term by commands, on the mid-term starter, with its totals kept apart from qgen's.

The students answer from `teacher/key.csv`, and are marked here by the paper's printed rules.
For a class of another size, run `python -m tests.test_term FOLDER 180`.
"""

import csv
import sys
from email import message_from_bytes, policy
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from tests.grading.classroom import read_rows
from tests.helpers import pdf_text, run

# The starter's questions, by their place in the spec.
PART_A = range(1, 11)
ALTERNATIVES = [((11, 12), (13, 14)), ((15, 16), (17, 18)), ((19, 20), (21, 22, 23, 24))]
ANY_TWO = (22, 23, 24)
ROOT_VALUE, CONCEPTS = 7, 9
MISTYPED, CORRECTED = "27CS0O2", "27CS002"


def write_rows(path, rows):
    titles = list(dict.fromkeys(title for row in rows for title in row))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, titles)
        writer.writeheader()
        writer.writerows(rows)
    return path


def keys_by_roll(exam, name="key.csv"):
    papers = {}
    for row in read_rows(exam / "teacher" / name):
        papers.setdefault(row["roll"], {})[int(row["slot"])] = row
    return papers


def right_answer(question):
    return question["key"].strip().split(" OR ")[0].split(" to ")[0]


def wrong_answer(question):
    """One that earns nothing, even where a list may earn part of its marks."""
    if question["type"] == "NAT":
        return "987"
    if question["type"] == "SEQ":
        return " -> ".join(reversed(right_answer(question).split(",")))
    return next(letter for letter in "ABCD" if letter != question["key"])


class Student:
    """Sits one paper. Some choose both alternatives, and some all three of "any two"."""

    def __init__(self, roll, paper, rng):
        self.roll, self.paper = roll, paper
        self.typed, self.earned = {}, {}
        chosen = list(PART_A)
        for first, second in ALTERNATIVES:
            chosen += rng.choice([first, first, second, second, first + second])
        left_out = rng.choice([*ANY_TWO, None])
        for slot in chosen:
            self.answer(slot, slot == left_out, rng)

    def answer(self, slot, is_left_out, rng):
        question = self.paper[slot]
        marks = Fraction(question["marks"])
        if is_left_out:
            self.typed[slot] = "-"
        elif question["type"] == "WRITTEN":
            self.earned[slot] = Fraction(rng.randint(0, int(2 * marks)), 2)
            self.typed[slot] = float(self.earned[slot])
        elif rng.random() < 0.65:
            self.typed[slot], self.earned[slot] = right_answer(question), marks
        elif rng.random() < 0.8:
            self.typed[slot] = wrong_answer(question)

    @property
    def total(self):
        earned = dict(self.earned)
        earned[min(ANY_TWO, key=lambda slot: earned.get(slot, 0))] = 0

        def added(slots):
            return sum(earned.get(slot, 0) for slot in slots)

        return added(PART_A) + sum(max(map(added, pair)) for pair in ALTERNATIVES)

    def cells(self, written):
        """What was typed for the written questions, or for the others, by printed label."""
        return {
            f"Q{question['question']}": self.typed.get(slot, "")
            for slot, question in self.paper.items()
            if (question["type"] == "WRITTEN") == written
        }


def form_file(path, students):
    rows = [
        {"Timestamp": "2027/03/12 10:00:00", "Roll number": one.roll, **one.cells(written=False)}
        for one in students
    ]
    return write_rows(path, rows)


def markers_copy(exam, path, students, is_theirs):
    """The markers' workbook, filled in for the questions that this marker has."""
    blank = CalamineWorkbook.from_path(str(exam / "teacher" / "written-marks.xlsx"))
    titles, *rows = blank.get_sheet_by_index(0, load_merged_cells=False).to_python()
    by_roll = {one.roll: one for one in students}
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, titles)
        for number, row in enumerate(rows, start=1):
            marks = by_roll[row[0]].cells(written=True) if row[0] in by_roll else {}
            for label in filter(is_theirs, marks):
                row[titles.index(f"{label} mark")] = marks[label]
                if label == "Q11b" and marks[label] != "":
                    row[titles.index("Q11b comment")] = f"Seen, {row[0]}."
            sheet.write_row(number, 0, row)
    return path


def assert_totals(exam, students, absent=()):
    rows = {row["roll"]: row for row in read_rows(exam / "results" / "marks.csv")}
    given = {roll: Fraction(row["total"]) for roll, row in rows.items() if row["total"]}
    assert given == {one.roll: one.total for one in students}
    assert [roll for roll, row in rows.items() if row["status"] == "absent"] == list(absent)


def set_the_exam(folder, size):
    """Builds it, rejects one question, and corrects one roll."""
    spec, exam = folder / "exam.toml", folder / "midterm"
    run("init", "--starter", "midterm", spec)
    spec.write_text("shuffle_questions = true\nshuffle_options = true\n" + spec.read_text())
    rolls = [f"27CS{number:03}" for number in range(1, size + 1)]
    listed = [
        {"Roll No": roll.replace(CORRECTED, MISTYPED), "Name": f"Pawn {roll[4:]}"}
        | {"Email": f"{roll}@example.edu"}
        for roll in rolls
    ]
    roster = write_rows(folder / "class.csv", listed)
    run("build", spec, "-o", exam, "--roster", roster, "--seed", 1, "--no-solutions")
    before = keys_by_roll(exam)
    spec.write_text(spec.read_text().replace('"root-value"', '"root-value"\nredraw = 1'))
    run("build", spec, "-o", exam, "--force", "--no-solutions")
    run("rename", exam, MISTYPED, CORRECTED)
    papers = keys_by_roll(exam)
    for roll, paper in papers.items():
        old = before[roll.replace(CORRECTED, MISTYPED)]
        changed = {slot for slot in paper if paper[slot]["key"] != old[slot]["key"]}
        assert changed <= {ROOT_VALUE}
    assert list(papers) == rolls
    return exam, papers


def run_term(folder, size):
    exam, papers = set_the_exam(folder, size)
    rng = Random(4)
    *present, absent = [Student(roll, paper, rng) for roll, paper in papers.items()]
    files = [
        form_file(folder / "form.csv", present),
        markers_copy(exam, folder / "one.xlsx", present, lambda label: label < "Q13"),
        markers_copy(exam, folder / "two.xlsx", present, lambda label: label >= "Q13"),
    ]
    run("grade", exam, *files, "--marks-only")
    assert_totals(exam, present, [absent.roll])

    # An appeal, by the number on that student's own paper; and a question that nobody could read.
    appealing = present[1]
    label = appealing.paper[1]["question"]
    run("amend", exam, "--roll", appealing.roll, "-q", label, "--set-mark", 2, "--reason", "appeal")
    appealing.earned[1] = 2
    run("amend", exam, "-q", CONCEPTS, "--marks-to-all", "--reason", "smudged")
    run("makeup", exam, "--date", "19 March 2027")
    late = Student(absent.roll, keys_by_roll(exam)[absent.roll], rng)
    assert late.paper[1]["paper"] != absent.paper[1]["paper"]
    everyone = [*present, late]
    for student in everyone:
        student.earned[CONCEPTS] = 2
    row = {"roll": late.roll, **late.cells(written=False), **late.cells(written=True)}
    run("grade", exam, "--makeup", "--add", write_rows(folder / "makeup.csv", [row]))
    assert_totals(exam, everyone)

    run("deliver", exam, "--to", "email", "-o", folder / "drafts")
    for student in everyone:
        draft = (folder / "drafts" / f"feedback-{student.roll}.eml").read_bytes()
        message = message_from_bytes(draft, policy=policy.default)
        (attachment,) = message.iter_attachments()
        text = pdf_text(BytesIO(attachment.get_content()))
        assert f"{student.roll}@example.edu" in message["To"]
        assert [one.roll for one in everyone if one.roll in text] == [student.roll]
        assert (f"Seen, {student.roll}." in text) == (student is not late and 12 in student.typed)


@pytest.mark.thorough
def test_a_term_gives_the_totals_that_were_kept_apart(tmp_path):
    run_term(tmp_path, 12)


if __name__ == "__main__":
    run_term(Path(sys.argv[1]), int(sys.argv[2]))
