"""Make-ups: fresh versions of the same questions for the absent, inside the same exam."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from qgen.errors import InputError
from qgen.exam.identity import clean_cell, is_legible, roll_key
from qgen.exam.makeups import SeenQuestions
from qgen.exam.model import Exam, Paper, Seat, Student
from qgen.exam.outline import label_order, printed_label
from qgen.exam.record import check_drawable
from qgen.exam.seats import fresh_seats
from qgen.exam.spec.keys import PAGE_KEYS
from qgen.grading.amendments import DROP, MARKS_TO_ALL
from qgen.grading.decisions import Decision
from qgen.grading.doubts import About
from qgen.grading.markbook import Markbook
from qgen.grading.matching.model import Status
from qgen.grading.matching.sittings import sitting_doubt
from qgen.grading.papers import code_in
from qgen.questions.revision import identities
from qgen.wording.filters import series
from qgen.workers import Progress
from qgen.workflows.build import check_size
from qgen.workflows.exclusive import exclusive
from qgen.workflows.files import FEEDBACK, MARKS
from qgen.workflows.marking import Marking, keep_decisions, open_marking
from qgen.workflows.printing import makeup_file
from qgen.workflows.reissue import print_again


class Makeup(NamedTuple):
    file: Path  # to print
    papers: list[Paper]
    notices: list[str]


@exclusive
def makeup(
    folder: Path,
    rolls: Sequence[str] = (),
    date: str = "",
    *,
    out: Path | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> Makeup:
    """Set a make-up for these students or, with no rolls, for the absent in the results."""
    marking = open_marking(folder, out, needs_results=False)
    book, exam = marking.book, marking.book.papers.exam
    date = PAGE_KEYS["date"].read(date).strip()
    students = _named(book, rolls) if rolls else _absent(marking)
    check_drawable(exam, marking.folder)
    check_size(len(exam.papers) + len(exam.retired) + len(students), len(exam.slots))
    seats, new = _seats(exam, students, date)
    notices = list(_about_students(book, students, date))
    if decisions := list(_first_sitting_decisions(book, students)):
        keep_decisions(marking.folder, marking.results, book.decisions.plus(decisions))
    notices += print_again(exam, marking.folder, seats=seats, workers=workers, progress=progress)
    book = open_marking(folder, out, needs_results=False).book
    exam = book.papers.exam
    papers = [paper for paper in exam.papers if paper.code in new]
    notices += _about_amendments(book, [paper.code for paper in papers])
    repeated = list(_stale(book, papers))
    if repeated and any((marking.results / FEEDBACK).glob("*.pdf")):
        repeated.append(
            "The class's feedback gives away the answers to repeated questions. If you still can, "
            "hand it out only after the make-up."
        )
    return Makeup(marking.folder / makeup_file(date), papers, repeated + notices)


def _named(book: Markbook, rolls: Sequence[str]) -> list[Student]:
    students = {}
    for roll in map(clean_cell, rolls):
        result = book.result_of(roll) if is_legible(roll) else None
        student = book.class_list.find(roll, result.student.name if result else "")
        if student is None or not book.class_list.is_listed(student):
            raise InputError(
                f'Roll "{roll}" is not on the roster. For a student who is new, use "qgen add".'
            )
        own = book.papers.by_roll.get(roll_key(student.roll))
        if not book.class_list.students:  # which would have given the fullest spelling
            student = (own and own.seat.student) or (result and result.student) or student
        students[roll_key(student.roll)] = student
    return list(students.values())


def _absent(marking: Marking) -> list[Student]:
    """The absent students who need a make-up.

    Those who already have a make-up get another only if they are named.
    """
    book = marking.book
    if not book.intake.files:
        raise InputError(
            f'{marking.results} holds no results, so the absent are not known. Run "qgen grade" '
            "first, or name the students, like: qgen makeup midterm 27CS007 27CS012"
        )
    absent = [result.student for result in book.results if result.status is Status.ABSENT]
    if students := [student for student in absent if not _has_makeup(book, student)]:
        return students
    if absent:
        raise InputError(
            "Every absent student already has a make-up. To print one again, use "
            '"qgen reprint". To set another, name the student.'
        )
    advice = "" if book.class_list.students else ", or grade with --roster so that the absent show"
    raise InputError(f"Nobody is absent in {marking.results / MARKS}. Name the students{advice}.")


def _has_makeup(book: Markbook, student: Student) -> bool:
    own = book.papers.own(student.roll)
    return own is not None and own.seat.is_makeup


def _seats(exam: Exam, students: Sequence[Student], date: str) -> tuple[list[Seat], set[str]]:
    """Every seat, with a make-up in the place of each student's own; and the new codes."""
    seats = [paper.seat for paper in exam.papers]
    places = {roll_key(seat.student.roll): at for at, seat in enumerate(seats) if seat.student}
    fresh = fresh_seats(exam.id, [*seats, *(paper.seat for paper in exam.retired)])
    codes = set()
    for student, seat in zip(students, fresh, strict=False):
        codes.add(seat.code)
        at = places.get(roll_key(student.roll))
        if at is None:
            seats.append(seat._replace(student=student, late=True, makeup=date))
        else:
            seats[at] = seats[at]._replace(draw=seat.draw, code=seat.code, makeup=date)
    return seats, codes


def _first_sitting_decisions(book: Markbook, students: Sequence[Student]) -> Iterator[Decision]:
    """Decisions that tie the students' present scripts to their first papers.

    What is already handed in cannot answer a paper that is only now being set.
    """
    for student in students:
        result = book.result_of(student.roll)
        if result is None:
            continue
        for part in result.script.parts:
            named = (
                book.papers.by_code.get(part.code) if part.code else book.papers.own(student.roll)
            )
            paper = result.paper or named
            if part.is_script and paper:
                typed = part._replace(code=code_in(part.row.paper or ""))
                yield sitting_doubt(result.script, typed, "", []).answered(paper.code)


def _about_students(book: Markbook, students: Sequence[Student], date: str) -> Iterator[str]:
    if not date:
        yield 'The make-up papers have no date. To print one, give --date "19 March 2027".'
    for student in students:
        result = book.result_of(student.roll)
        if result and any(part.has_work for part in result.script.parts):
            yield (
                f"Roll {student.roll} already has a script, which counts until the make-up's "
                "arrives. You will then be asked which to keep."
            )
    if any(doubt.is_open and doubt.about is About.ROLL for doubt in book.doubts):
        yield "Some rolls are still in doubt, so a student who seems absent may have a script."


def _about_amendments(book: Markbook, codes: Sequence[str]) -> Iterator[str]:
    """What the students must be told, by the numbers on their own papers."""
    papers: dict[tuple[str, str], list[str]] = {}
    for_all = [one for one in book.amended.placed if one.action in (DROP, MARKS_TO_ALL)]
    amended = {one.slot_id for one in for_all if not one.amendment.only_this_version}
    for paper in map(book.papers.latest, codes):
        rules = book.amended.on(paper)
        for place, label in enumerate(paper.labels):
            if place in rules.dropped:
                fate = "is dropped, though it is printed. Tell the students"
            elif place in rules.to_all:
                fate = "gives full marks to all, though it is printed. Tell the students"
            elif rules.keys[place] is not None:
                fate = "also has the answer that you accepted for the class. Check that it is right"
            elif paper.slots[place].id in amended:
                fate = "counts as usual, since you have replaced it, or its alternative"
            else:
                continue
            papers.setdefault((label, fate), []).append(paper.code)
    for (label, fate), own in papers.items():
        where = "the make-up" if len(own) == len(codes) else f"make-up {series(own)}"
        yield f"On {where}, question {printed_label(label)} {fate}."


def _stale(book: Markbook, papers: Sequence[Paper]) -> Iterator[str]:
    """Name each question that has no fresh version. One that nobody has sat yet is fresh."""
    exam = book.papers.exam
    last_sat = max((paper.exam.edition for paper in book.sat), default=exam.edition)
    seen = SeenQuestions(book.papers.editions[last_sat])
    own: set[str] = set()
    classmates: set[str] = set()
    for paper in papers:
        by_student = seen.by_student(paper.seat)
        for question in paper.questions:
            label, asked = exam.slots[question.slot - 1].label, identities(question)
            if asked & by_student:
                own.add(label)
            elif asked & seen.by_class:
                classmates.add(label)
    for labels, where in (
        (own, "the student's first paper"),
        (classmates - own, "an earlier paper"),
    ):
        named = series(map(printed_label, sorted(labels, key=label_order)))
        if len(labels) == 1:
            yield f"Question {named} has no fresh version: it is as on {where}."
        elif labels:
            yield f"Questions {named} have no fresh version: they are as on {where}."
