"""Which participant of a Moodle assignment each student is.

A student and a row are paired only if some detail belongs to these two alone, and no other detail
points either of them elsewhere.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from enum import StrEnum

from qgen.delivery.addresses import addresses_of
from qgen.delivery.model import Destinations
from qgen.delivery.worksheet import Participant, Worksheet
from qgen.exam.identity import is_legible, roll_key
from qgen.grading.markbook import Markbook
from qgen.grading.scoring.score import Result
from qgen.tables.columns.cells import plain_words

_MOST_NAMED = 4  # rows, in a message


class Detail(StrEnum):
    """What may identify a person, the most telling first."""

    ID_NUMBER = "ID number"
    USERNAME = "username"
    EMAIL = "e-mail address"
    NAME = "name"


Details = Mapping[Detail, str]  # each in the spelling by which it is compared


class _Side:
    """The students, or the worksheet's rows, and who among them has each detail."""

    def __init__(self, people: Iterable[Details]) -> None:
        self.people = [{key: one[key] for key in Detail if one[key]} for one in people]
        self._holders: dict[tuple[Detail, str], list[int]] = {}
        for at, person in enumerate(self.people):
            for detail in person.items():
                self._holders.setdefault(detail, []).append(at)

    def having(self, detail: Detail, text: str) -> list[int]:
        return self._holders.get((detail, text), [])

    def fitting(self, person: Details) -> dict[Detail, list[int]]:
        """For each of a person's details that occurs here, the places of those who have it."""
        found = {detail: self.having(detail, text) for detail, text in person.items()}
        return {detail: places for detail, places in found.items() if places}


class _UnpairedError(Exception):
    """Says why a student cannot be given a row."""


def find_participants(book: Markbook, worksheet: Worksheet) -> Destinations:
    """Each graded student's number in Moodle.

    The held and the absent count too: one of them may be a namesake.
    """
    typed: dict[str, list[Participant]] = {}  # by a roll that the teacher typed in
    for participant in worksheet.participants:
        if participant.roll:
            typed.setdefault(roll_key(participant.roll), []).append(participant)
    results = [one for one in book.results if roll_key(one.student.roll) not in typed]
    pairing = _Pairing(results, [one for one in worksheet.participants if not one.roll])
    found, problems, guesses = {}, {}, {}
    for result in book.graded:
        roll = result.student.roll
        if rows := typed.get(roll_key(roll)):
            if len(rows) == 1:
                found[roll] = rows[0].number
            else:
                problems[roll] = f"the roll is in {_rows_named(rows)} of the worksheet"
    for at, result in enumerate(results):
        roll = result.student.roll
        if result.script.is_going_on:
            try:
                participant, guess = pairing.participant_of(at)
            except _UnpairedError as error:
                problems[roll] = str(error)
            else:
                found[roll] = participant.number
                if guess:
                    guesses[roll] = guess
    return Destinations(found, problems, guesses, worksheet.notices)


class _Pairing:
    """Pairs students with rows. Each is known by its place in `results` or in `participants`."""

    def __init__(self, results: list[Result], participants: list[Participant]) -> None:
        self.results, self.participants = results, participants
        self.students = _Side(map(_student_details, results))
        self.rows = _Side(map(_row_details, participants))
        # A detail that fits nobody is of another scheme, as private addresses are, and so a
        # difference in it means nothing.
        self.comparable = {key for one in self.students.people for key in self.rows.fitting(one)}

    def participant_of(self, student: int) -> tuple[Participant, str]:
        """The student's row, and the reason to check it if there is one."""
        row, detail = self._only_row(student)
        participant = self.participants[row]
        own, theirs = self.students.people[student], self.rows.people[row]
        for other, rows in self.rows.fitting(own).items():
            if row not in rows:
                raise _UnpairedError(
                    f"the {detail} is in row {participant.row} of the worksheet, but the {other} "
                    f"is in {self._rows_at(rows)}"
                )
        for other, students in self.students.fitting(theirs).items():
            if student not in students:
                raise _UnpairedError(
                    f"the {detail} is in row {participant.row} of the worksheet, but so is the "
                    f"{other} of {self.results[students[0]].student.roll}"
                )
        both = [key for key in own if key in theirs and key in self.comparable]
        if detail is Detail.NAME:
            self._check_nothing_better(student, row, both[0])
            return participant, "found in the worksheet by name alone"
        if Detail.ID_NUMBER in both and detail is not Detail.ID_NUMBER:
            self._check_same(student, row, Detail.ID_NUMBER, detail)
        names = [set(person.get(Detail.NAME, "").split()) for person in (own, theirs)]
        if all(names) and names[0].isdisjoint(names[1]):
            return participant, f'the worksheet has the {detail} beside "{participant.name}"'
        return participant, ""

    def _only_row(self, student: int) -> tuple[int, Detail]:
        """The row that shares with the student a detail that nobody else has, and that detail."""
        own = self.students.people[student]
        fitting = self.rows.fitting(own)
        if not fitting:
            raise _UnpairedError("not in the worksheet")
        for detail, rows in fitting.items():
            if len(rows) == 1 and len(self.students.having(detail, own[detail])) == 1:
                return rows[0], detail
        raise self._shared(student, next(iter(fitting)))

    def _check_nothing_better(self, student: int, row: int, best: Detail) -> None:
        """Refuse to pair by name if the two have a more telling detail to compare."""
        if best is not Detail.NAME:
            self._check_same(student, row, best, Detail.NAME)
            raise self._shared(student, best)

    def _check_same(self, student: int, row: int, detail: Detail, found_by: Detail) -> None:
        if self.students.people[student][detail] != self.rows.people[row][detail]:
            raise _UnpairedError(
                f"the {found_by} is in {self._rows_at([row])} of the worksheet, but with another "
                f"{detail}"
            )

    def _shared(self, student: int, detail: Detail) -> _UnpairedError:
        """The error that says who else has this detail of the student's."""
        text = self.students.people[student][detail]
        rows = self.rows.having(detail, text)
        if len(rows) > 1:
            return _UnpairedError(f"the {detail} is in {self._rows_at(rows)} of the worksheet")
        other = next(at for at in self.students.having(detail, text) if at != student)
        return _UnpairedError(f"the {detail} is also that of {self.results[other].student.roll}")

    def _rows_at(self, places: list[int]) -> str:
        return _rows_named([self.participants[at] for at in places[:_MOST_NAMED]])


def _rows_named(participants: list[Participant]) -> str:
    """Their rows as a message names them: "row 4" or "rows 4 and 9"."""
    numbers = " and ".join(str(one.row) for one in participants[:_MOST_NAMED])
    return f"row {numbers}" if len(participants) == 1 else f"rows {numbers}"


def _student_details(result: Result) -> Details:
    """What may identify a student.

    Where the roster has an ID number or a username, a roll could be another student's.
    """
    student, addresses = result.student, addresses_of(result)
    id_number = student.detail("id number")
    roll = "" if "@" in student.roll or id_number else student.roll
    return {
        Detail.ID_NUMBER: _number_key(id_number or roll),
        Detail.USERNAME: _number_key(student.detail("user ?name") or roll),
        Detail.EMAIL: addresses[0].casefold() if len(addresses) == 1 else "",
        Detail.NAME: _name_key(student.name),
    }


def _row_details(participant: Participant) -> Details:
    return {
        Detail.ID_NUMBER: _number_key(participant.id_number),
        Detail.USERNAME: _number_key(participant.username),
        Detail.EMAIL: participant.email.casefold(),
        Detail.NAME: _name_key(participant.name),
    }


def _number_key(text: str) -> str:
    return roll_key(text) if is_legible(text) else ""


def _name_key(name: str) -> str:
    """Equal for "Béta Knight" and "KNIGHT, Beta". Other scripts keep their vowel signs."""
    words = plain_words(name)
    if not words.isascii():
        words = unicodedata.normalize("NFKC", name).casefold().replace(",", " ")
    return " ".join(sorted(words.split()))
