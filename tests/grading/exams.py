"""A small exam whose keys are known by hand, and its results read back."""

import csv

from tests.helpers import TEXTBOOK_TREE, build, run

# Keys: 3; 2; B (green); A;C (red, blue); and a written answer. Out of 10.
SPEC = f"""
    title = "Final Score"
    [[question]]
    kind = ["root-value", "pruned-count"]
    tree = "{TEXTBOOK_TREE}"
    tags = "CO1"
    [[question]]
    kind = "custom"
    text = "One?"
    options = ["red", "green", "blue", "cyan"]
    answer = "green"
    marks = 2
    tags = "CO2"
    [[question]]
    kind = "custom"
    text = "Some?"
    options = ["red", "green", "blue", "cyan"]
    answer = ["red", "blue"]
    marks = 2
    [[question]]
    kind = "custom"
    text = "Discuss."
    marks = 4
"""
HEADER = "roll,Q1,Q2,Q3,Q4,Q5\n"


def small_exam(folder, *options, top=""):
    return build(folder, top + SPEC.replace("\n    ", "\n"), "--no-solutions", *options)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(exam, text, *options, status=0, name="answers.csv"):
    (exam.parent / name).write_text(text, encoding="utf-8")
    return run("grade", exam, exam.parent / name, "--workers", 1, *options, status=status)


def totals(exam):
    rows = rows_of(exam / "results" / "marks.csv")
    return {row["roll"]: row["total"] or row["status"] for row in rows}


def decide(exam, decisions):
    """Fill in review.csv as Excel would: with semicolons, and without leading zeros."""
    path = exam / "results" / "review.csv"
    rows = rows_of(path)
    for row in rows:
        row["decision"] = decisions.get((row["roll"], row["question"]), "")
        row["roll"] = row["roll"].lstrip("0")
    with path.open("w", encoding="cp1252", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
