"""The names of what `build` and `grade` write."""

from os import PathLike
from pathlib import Path

FileName = str | PathLike[str]

SPEC = "exam.toml"
PAPERS, SHEETS = "print/papers.pdf", "print/answer-sheets.pdf"
KEY, SOLUTIONS = "teacher/key.pdf", "teacher/solutions.pdf"
MODERATION, HAND_OUT = "teacher/moderator.pdf", "teacher/hand-out.pdf"
ENTRY_SHEET, GUIDE = "teacher/answer-entry.xlsx", "teacher/marking-guide.pdf"
MARKERS_SHEET = "teacher/written-marks.xlsx"

# What the teacher enters in the app.
TYPED_ANSWERS, WRITTEN_MARKS = ENTERED = ("entered/typed-answers.csv", "entered/marks-given.csv")
RUBRICS, PILE_EDITIONS = "entered/rubrics.json", "entered/editions.json"

RESULTS, MARKS = "results", "marks.csv"
WORKBOOK, STATEMENT = "marks.xlsx", "marks-statement.pdf"
MOODLE, CANVAS = "gradebook-moodle.csv", "gradebook-canvas.csv"
MISTAKES, REPORT, FEEDBACK = "mistakes.csv", "report.html", "feedback"
ATTAINMENT = "attainment.csv"
# Left out by --marks-only, which must then remove those of an earlier run.
WITH_REPORTS = (
    *(WORKBOOK, STATEMENT, MOODLE, CANVAS, ATTAINMENT),
    *(MISTAKES, REPORT, f"{FEEDBACK}/*.pdf"),
)


def grade_command(folder: Path, results: Path | None) -> str:
    """The command that grades an exam again, into the same folder of results."""
    if results in (None, folder / RESULTS):
        return f'qgen grade "{folder}"'
    return f'qgen grade "{folder}" -o "{results}"'
