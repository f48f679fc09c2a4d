"""The pile of scripts: whose is the one in hand, and which paper does it answer?

Nothing is guessed. What the roll, the code and the files leave open comes back as a `Query`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from qgen import limits
from qgen.errors import InputError
from qgen.exam.identity import clean_cell, is_legible, roll_key
from qgen.exam.model import Student
from qgen.grading.doubts import About
from qgen.grading.markbook import Markbook
from qgen.grading.matching.editions import edition_in
from qgen.grading.matching.model import ScriptPart
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.score import Result
from qgen.storage.writing import working_in
from qgen.workflows.entering.entry_files import EDITION, PAPER, ROLL, Entries, Line, is_entered
from qgen.workflows.entering.pile_editions import load_edition, save_edition

_MOST_OFFERED = 9


class Wanted(NamedTuple):
    """As much as the teacher has said of a script."""

    roll: str = ""
    paper: str = ""
    edition: int | None = None


class InHand(NamedTuple):
    student: Student
    paper: PrintedPaper

    @property
    def wanted(self) -> Wanted:
        """What finds it again."""
        return Wanted(self.student.roll, self.paper.code, self.paper.exam.edition)

    @property
    def whose(self) -> Line:
        """The cells that say so in a row."""
        edition = str(self.paper.exam.edition)
        return {ROLL: self.student.roll, PAPER: self.paper.code, EDITION: edition}


class Choice(NamedTuple):
    wanted: Wanted
    title: str
    detail: str = ""


class Query(NamedTuple):
    """What must be said before a script can be opened."""

    missing: str  # "roll", "paper" or "edition"; or "which", if what was typed fits several
    wanted: Wanted
    choices: Sequence[Choice] = ()
    student: Student | None = None


class Pile:
    """The class as it was last graded, with all that has been entered since."""

    def __init__(self, book: Markbook, entries: Entries) -> None:
        self.book, self.papers, self.entries = book, book.papers, entries
        self._owners: dict[str, Student | None] = {}
        self.answer_lines: Sequence[Line] = ()
        self.mark_lines: Sequence[Line] = ()
        self._typed: dict[str, list[Line]] = {}  # by the student's roll
        self._marked: dict[str, list[Line]] = {}
        self.usual_edition: int | None = None  # without one, each script is asked about
        self.look_again()

    def look_again(self) -> None:
        """Take in whatever has been saved, here or elsewhere."""
        self.usual_edition = load_edition(self.entries.folder, self.papers)
        answers, marks = self.entries.answers.lines(), self.entries.marks.lines()
        if answers is not self.answer_lines:
            self.answer_lines, self._typed = answers, self._by_student(answers)
        if marks is not self.mark_lines:
            self.mark_lines, self._marked = marks, self._by_student(marks)

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Nobody else may write meanwhile. The pile is up to date inside, and again afterwards."""
        with working_in(self.entries.folder):
            self.look_again()
            yield
            self.look_again()

    def owner(self, roll: str) -> Student | None:
        """The student whom a roll means. One that is on no roster may have been accepted."""
        if roll not in self._owners:
            student = self.book.class_list.find(roll)
            result = self._results.get(roll_key(student.roll if student else roll))
            self._owners[roll] = result.student if result else student
        return self._owners[roll]

    @cached_property
    def _results(self) -> dict[str, Result]:
        """By roll, but for the rows that are still nobody's."""
        class_list = self.book.class_list
        return {
            roll_key(result.student.roll): result
            for result in reversed(self.book.results)
            if class_list.find(result.student.roll) or not _is_in_doubt(result, About.ROLL)
        }

    def result(self, student: Student) -> Result | None:
        return self._results.get(roll_key(student.roll))

    @cached_property
    def _graded_students(self) -> list[Student]:
        return [one.student for one in self.book.results if self.result(one.student) is one]

    def students(self) -> list[Student]:
        """In the roster's order, and then any who have been entered since the last grading."""
        entered = self._typed | self._marked
        new = (self.owner(own[0][ROLL]) for key, own in entered.items() if key not in self._results)
        return [*self._graded_students, *filter(None, new)]

    # What has been entered

    @cached_property
    def is_maximum_in_doubt(self) -> bool:
        """Whether marks that were given here are held, since their question's marks changed."""
        about_maxima = (one for one in self.book.doubts if one.about is About.MAXIMUM)
        return any(one.is_open and is_entered(one.evidence[0].place.file) for one in about_maxima)

    def _by_student(self, lines: Iterable[Line]) -> dict[str, list[Line]]:
        by_roll: dict[str, list[Line]] = {}
        for line in lines:
            by_roll.setdefault(line[ROLL], []).append(line)
        found: dict[str, list[Line]] = {}
        for roll, own in by_roll.items():
            if student := self.owner(roll):
                found.setdefault(roll_key(student.roll), []).extend(own)
        return found

    def typed_lines(self, student: Student) -> list[Line]:
        return self._typed.get(roll_key(student.roll), [])

    def marked_lines(self, student: Student) -> list[Line]:
        return self._marked.get(roll_key(student.roll), [])

    def on_script(self, lines: Iterable[Line], script: InHand) -> list[Line]:
        """Those of its student's rows that are about its paper."""
        return [line for line in lines if self.paper_of(line) is script.paper]

    def paper_of(self, line: Line) -> PrintedPaper | None:
        paper, edition = self.papers.named(line[PAPER]), edition_in(line[EDITION])
        if paper is None:
            return None
        return self.papers.printed(paper.code, edition or 0) or self.papers.latest(paper.code)

    def entered_papers(self, student: Student) -> list[PrintedPaper]:
        """The papers on which anything has been entered for the student."""
        lines = [*self.typed_lines(student), *self.marked_lines(student)]
        distinct = {(line[PAPER], line[EDITION]): line for line in lines}
        return list(dict.fromkeys(filter(None, map(self.paper_of, distinct.values()))))

    def other_parts(self, student: Student) -> list[ScriptPart]:
        """The student's rows in the files that were not entered here."""
        result = self.result(student)
        parts = result.script.parts if result else ()
        return [one for one in parts if one.is_script and not is_entered(one.row.place.file)]

    # The pile's edition

    def set_usual_edition(self, edition: int | None) -> None:
        """The teacher says that the whole class sat this edition. One script never says so."""
        with self.editing():
            save_edition(self.entries.folder, self.papers, edition)

    # Finding a script

    def look_up(self, text: str) -> InHand | Query:
        """The script that a code, a roll, the end of a roll or a part of a name means."""
        text = _checked(text)
        choices = []
        paper, student = self.papers.named(text), self.owner(text)
        if paper:
            holder = paper.seat.student
            meant = Wanted(holder.roll if holder else "", paper.code)
            choices.append(Choice(meant, paper.code, holder.name if holder else ""))
        # Without a roster anything could be a roll, but a set's letter is not one.
        is_known = student and (self.book.class_list.students or self.result(student))
        students = [student] if student and (is_known or not paper) else []
        if not (paper or students):
            students = self._resembling(text)
        choices += [Choice(Wanted(one.roll), one.roll, one.name) for one in students]
        if not choices:
            raise InputError(f'No student or paper of this exam fits "{text}".')
        if len(choices) > _MOST_OFFERED:
            raise InputError(f'{len(choices):,} students fit "{text}". Type more of the roll.')
        if len(choices) > 1:
            return Query("which", Wanted(), choices)
        return self.find(choices[0].wanted)

    def _resembling(self, text: str) -> list[Student]:
        ending, words = "".join(filter(str.isalnum, text)).casefold(), text.casefold().split()
        if not ending:
            return []
        by_roll = [one for one in self.students() if one.roll.casefold().endswith(ending)]
        return by_roll or [
            one for one in self.students() if all(word in one.name.casefold() for word in words)
        ]

    def find(self, wanted: Wanted, usual_edition: int | None = None) -> InHand | Query:
        """`usual_edition` stands in for the pile's, where more is known of this one script."""
        if not wanted.roll:
            return Query("roll", wanted)
        student = self.owner(_checked(wanted.roll))
        if student is None or not is_legible(student.roll):
            raise InputError(f'Roll "{wanted.roll}" is not on the roster.')
        codes = [wanted.paper] if wanted.paper else self._likely_codes(student)
        if len(codes) != 1:
            return self.which_paper(student, wanted)
        paper = self.papers.named(_checked(codes[0]))
        if paper is None:
            raise InputError(f'This exam has no paper "{codes[0]}".')
        wanted = wanted._replace(paper=paper.code)
        printed = self._printing(student, wanted, usual_edition or self.usual_edition)
        return InHand(student, printed) if printed else self.which_edition(student, wanted)

    def script_of(self, student: Student) -> InHand | None:
        """The student's script, if the files say which it is or there can be only one."""
        codes = self._codes_in_files(student) or self._likely_codes(student)
        if len(codes) != 1:
            return None
        printed = self._printing(student, Wanted(student.roll, codes[0]), self.usual_edition)
        return InHand(student, printed) if printed else None

    def in_hand(self, wanted: Wanted) -> InHand:
        """A script that has been found before."""
        found = self.find(wanted)
        if isinstance(found, Query):
            raise InputError("The exam has changed since this script was opened. Open it again.")
        return found

    def which_paper(self, student: Student, wanted: Wanted) -> Query:
        sets = [] if self.papers.exam.from_roster else [one.code for one in self.papers.unnamed]
        own = self.papers.own(student.roll)
        codes = [*sets, *self._likely_codes(student), *([own.code] if own else [])]
        wanted = wanted._replace(roll=student.roll, paper="", edition=None)
        choices = [
            Choice(wanted._replace(paper=code), code, self._sitting_of(paper, student))
            for code in dict.fromkeys(codes)
            if (paper := self.papers.latest(code))
        ]
        return Query("paper", wanted, choices, student)

    def _sitting_of(self, paper: PrintedPaper, student: Student) -> str:
        """What tells a student's two papers apart, if they have a make-up."""
        if paper.is_makeup:
            return f"the make-up of {paper.seat.makeup}" if paper.seat.makeup else "the make-up"
        own = self.papers.own(student.roll)
        return "the first sitting" if own and own.seat.is_makeup else ""

    def which_edition(self, student: Student, wanted: Wanted) -> Query:
        editions = [one for one in self.papers.editions if self.papers.printed(wanted.paper, one)]
        choices = [Choice(wanted._replace(edition=one), str(one)) for one in sorted(editions)]
        return Query("edition", wanted._replace(edition=None), choices, student)

    def _likely_codes(self, student: Student) -> list[str]:
        """The papers that the student may have sat. It is known if there is just one."""
        codes, own = self._codes_in_files(student), self.papers.own(student.roll)
        if own and own.seat.makeup is not None and own.code not in codes:
            first = codes or [one.code for one in self.papers.before_makeup(student.roll)]
            return list(dict.fromkeys([*first, own.code]))
        return codes or ([own.code] if own else [])

    def _codes_in_files(self, student: Student) -> list[str]:
        """The papers for which the student has rows, whether entered here or dropped."""
        result, own = self.result(student), self.papers.own(student.roll)
        codes = [paper.code for paper in self.entered_papers(student)]
        others = self.other_parts(student)
        if result and result.paper and (others or result.paper.code in codes):
            if len(set(codes)) > 1 or _is_decided(result, About.PAPER):
                codes = []  # a decision has chosen between them
            codes.append(result.paper.code)
        else:
            codes += [part.code for part in others if part.code in self.papers.by_code]
            if own and result and _is_in_doubt(result, About.PAPER):
                codes.append(own.code)
        return list(dict.fromkeys(codes))

    def _printing(
        self, student: Student, wanted: Wanted, usual_edition: int | None
    ) -> PrintedPaper | None:
        """A row that states its edition is believed, so only a stated one may be written there."""
        printings = self.papers.printings(wanted.paper)
        if len(printings) == 1:
            return printings[0]
        if wanted.edition:
            return self.papers.printed(wanted.paper, wanted.edition)
        result = self.result(student)
        stated = [one for one in self.entered_papers(student) if one in printings]
        if result and result.paper in printings:
            parts = self.other_parts(student)
            is_said = any(part.row.edition or part.sitting.edition for part in parts)
            if is_said or _is_decided(result, About.EDITION):
                return result.paper
        if stated:
            return stated[0] if len(stated) == 1 else None
        return self.papers.printed(wanted.paper, usual_edition or 0)


def _checked(text: str) -> str:
    if len(text) > limits.ENTERED_NAME_CHARACTERS:
        raise InputError("That is too long for a roll or a paper's code.")
    return clean_cell(text)


def _is_in_doubt(result: Result, about: About) -> bool:
    return any(doubt.is_open and doubt.about is about for doubt in result.script.doubts)


def _is_decided(result: Result, about: About) -> bool:
    return any(doubt.decision and doubt.about is about for doubt in result.script.doubts)
