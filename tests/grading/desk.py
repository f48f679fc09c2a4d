"""A teacher's desk: an exam, files saved beside it, and decisions, all through the workflows."""

from shutil import copytree

import qgen
from qgen.exact import rounded
from qgen.workflows.amend import Proposal, amend
from qgen.workflows.marking import decide
from tests.grading.classroom import read_rows, save
from tests.helpers import write_spec

ROSTER = "roll,name\n1,Alpha Pawn\n2,Beta Rook\n3,Gamma Knight\n"


def built(folder, spec, roster=None, **options):
    """An exam in `folder`/exam, to be copied to a desk."""
    listed = roster and save(folder / "roster.csv", roster)
    spec = write_spec(folder, spec)
    qgen.build(spec, folder / "exam", roster=listed, seed=1, solutions=False, **options)
    return folder


def question(answer=None, marks=1, more="", text=None):
    """A custom question with a numerical key or, without one, a written question."""
    key = "" if answer is None else f"answer = {answer}\n"
    text = text or f"Question {answer} for {marks} {sum(map(ord, more))}?"
    return f'[[question]]\nkind = "custom"\ntext = "{text}"\n{key}marks = {marks}\n{more}\n'


def copying_questions(lows):
    """For each of these numbers, a question whose key is drawn from the 91 that start there."""
    drawn = 'variables = {{ a = "{}..{}" }}'
    return "".join(
        question('"{{ a }}"', more=drawn.format(low, low + 90), text="Copy {{ a }}.")
        for low in lows
    )


class Desk:
    def __init__(self, original, folder):
        self.home = copytree(original, folder / "desk")
        self.exam = self.home / "exam"

    def grade(self, *texts, **options):
        """Each text is saved as a file: a.csv, b.csv and so on. Returns `marks`."""
        files = [
            save(self.home / f"{name}.csv", text) for name, text in zip("abcd", texts, strict=False)
        ]
        self.graded = qgen.grade(self.exam, files, **{"marks_only": True} | options)
        self.marking = self.graded.marking
        return self.marks

    def add(self, name, text, **options):
        file = save(self.home / name, text)
        self.graded = qgen.grade(self.exam, file, add=True, marks_only=True, **options)
        self.marking = self.graded.marking
        return self.marks

    @property
    def marks(self):
        """Each student's total or status, in one line: "1=4 2=held 3=absent"."""
        book = self.marking.book
        shown = {roll: rounded(total) for roll, total in book.totals.items()}
        return " ".join(
            f"{one.student.roll}={shown.get(one.student.roll, one.status)}" for one in book.results
        )

    @property
    def open(self):
        """What each open doubt is about."""
        return [doubt.question for doubt in self.marking.doubts()]

    @property
    def notices(self):
        return " ".join(self.graded.notices)

    def decide(self, about, decision, at=0):
        doubts = [doubt for doubt in self.marking.doubts(None) if doubt.question == about]
        self.marking = decide(self.marking, doubts[at].id, decision)
        return self.marks

    def amend(self, action, label, value="", **options):
        return amend(self.exam, Proposal(action, label, "why", value, **options))

    def rebuild(self, old, new, **options):
        spec = self.home / "exam.toml"
        assert old in spec.read_text()
        spec.write_text(spec.read_text().replace(old, new, 1))
        return qgen.build(spec, self.exam, force=True, solutions=False, **options)

    def rows(self, name="marks.csv"):
        return read_rows(self.exam / "results" / name)
