"""The first stage of grading: answer files to rows. It never sees a key.

`read_answers`, in `files`, is the stage. `model` holds what it takes and gives, and `facts` what it
may know of the exam. The other modules are its insides:

- `sheets` finds what each column of a sheet holds, with `question_columns` for the answers.
- `labels` reads "Q3a" and the like; `ticks` joins an answer that is given in pieces.
- `rows` reads a row for each student, `long_rows` a row for each answer, and `text_files` a file
  for each student. `attendance` reads the columns that say who came.
"""

from qgen.grading.reading.facts import ExamFacts, exam_facts
from qgen.grading.reading.files import distinct_names, read_answers
from qgen.grading.reading.model import (
    NO_ANSWERS,
    AnswerFile,
    Answers,
    AnswerSheet,
    Attendance,
    Nth,
    Place,
    QuestionName,
    ReadOptions,
    Row,
    StatedMaximum,
)

__all__ = [
    "NO_ANSWERS",
    "AnswerFile",
    "AnswerSheet",
    "Answers",
    "Attendance",
    "ExamFacts",
    "Nth",
    "Place",
    "QuestionName",
    "ReadOptions",
    "Row",
    "StatedMaximum",
    "distinct_names",
    "exam_facts",
    "read_answers",
]
