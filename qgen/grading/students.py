"""Gives each script to a student, and each student at most one script."""

from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from qgen.exam import identity
from qgen.exam.identity import loose
from qgen.exam.model import Student
from qgen.grading.attempts import chosen_attempt
from qgen.grading.review import ACCEPT, KEEP, SKIP, Review, keyword
from qgen.grading.script import Script

_MOST_SEARCHED = 200  # unknown rolls that get suggestions; each costs a pass over the roster


class Claim(NamedTuple):
    student: Student
    script: Script | None  # None if the student handed in nothing
    is_held: bool = False


class Register:
    def __init__(
        self,
        roster: Sequence[Student],
        review: Review,
        attempt: str | None,
        meaning: Callable[[Student, Script], object],
    ) -> None:
        """`meaning` is equal for two scripts that say the same, however they spell it."""
        self.review, self.attempt, self.meaning = review, attempt, meaning
        self.roster = {loose(student.roll): student for student in roster}
        self.by_email: dict[str, list[Student]] = {}
        for student in roster:
            for value in {value.casefold() for value in student.details.values() if "@" in value}:
                self.by_email.setdefault(value, []).append(student)
        self.groups: dict[str, tuple[Student, list[Script]]] = {}
        self.unclaimed: list[Claim] = []
        self.set_aside: list[tuple[Script, str]] = []

    def claims(self, scripts: Sequence[Script]) -> Iterator[Claim]:
        """In roster order, then by roll, so the order of rows and files changes nothing."""
        for script in scripts:
            self._enter(script)
        for key in [key for key, (_, rivals) in self.groups.items() if len(rivals) > 1]:
            self._thin_out(*self.groups[key])
        others = sorted(self.groups.keys() - self.roster.keys(), key=lambda key: (len(key), key))
        for key in (*self.roster, *others):
            student, rivals = self.groups.get(key) or (self.roster[key], [])
            if len(rivals) > 1:
                self._ask_which(student, rivals)
            if rivals or key in self.roster:
                yield Claim(student, rivals[0] if rivals else None, is_held=len(rivals) > 1)
        yield from sorted(
            self.unclaimed, key=lambda claim: (claim.script and claim.script.digest) or ""
        )

    def find(self, roll: str, name: str = "") -> Student | None:
        if roll.startswith("?") or (not roll.isalnum() and identity.is_damaged(roll)):
            return None
        key = loose(roll)
        if not self.roster:
            return Student(roll, name) if key else None
        matches = self.by_email.get(key, ())
        return self.roster.get(key) or (matches[0] if len(matches) == 1 else None)

    def _enter(self, script: Script) -> None:
        student = self.find(script.roll, script.name) or self._ask_who(script)
        if student:
            self.groups.setdefault(loose(student.roll), (student, []))[1].append(script)

    def _ask_who(self, script: Script) -> Student | None:
        roll = script.roll

        def understand(decision: str) -> Student | str | None:
            if decision.lower() == ACCEPT:
                return Student(roll, script.name) if loose(roll) and roll[0] != "?" else None
            return keyword(SKIP)(decision) or self.find(decision, script.name)

        problem = "the roll is not on the roster" if self.roster else "the roll cannot be read"
        if identity.is_damaged(roll):
            problem = "a spreadsheet has damaged the roll"
        likely = "".join(
            f"{one.roll} ({one.name})? ".replace(" ()", "") for one in self._likely(script)
        )
        outcome = self.review.ask(
            script,
            roll,
            "roll",
            raw=roll,
            problem=problem if roll else "the roll is empty",
            readings=f"{likely}Write the right roll, accept (as typed) or skip",
            understand=understand,
        )
        if outcome is None:
            self.unclaimed.append(Claim(Student(roll, script.name), script, is_held=True))
        elif isinstance(outcome, str):
            self.set_aside.append((script, "skipped by a decision"))
        return outcome if isinstance(outcome, Student) else None

    def _likely(self, script: Script) -> list[Student]:
        if len(self.unclaimed) > _MOST_SEARCHED:
            return []
        name = identity.heading(script.name)
        named = [one for one in self.roster.values() if name and identity.heading(one.name) == name]
        spelled = {one.roll.casefold(): one for one in self.roster.values()}
        near = get_close_matches(script.roll.casefold(), spelled, n=3, cutoff=0.65)
        found = [
            *self.by_email.get(script.email.casefold(), ()),
            *named,
            *map(spelled.__getitem__, near),
        ]
        return list({one.roll: one for one in found}.values())[:3]

    def _thin_out(self, student: Student, rivals: list[Script]) -> None:
        """Drop repeats, join parts, then apply decisions and --attempt."""
        rivals.sort(key=lambda script: (script.digest, script.time))
        if self.attempt and len({_columns(script) for script in rivals}) == 1:
            at = chosen_attempt([script.time for script in rivals], self.attempt)
            if at is not None and not self.review.decisions.subjects(student.roll).get("script"):
                self._keep(rivals, [rivals[at]], f"not the {self.attempt} attempt")
        self._keep(rivals, list({self.meaning(student, s): s for s in rivals}.values()), "a repeat")
        if joined := _joined(rivals):
            self._keep(rivals, rivals[:1], "joined to the student's other answers")
            rivals[0] = joined
        if len(rivals) > 1 and self.review.decisions.subjects(student.roll).get("script"):
            self._apply_decisions(student, rivals)

    def _keep(self, rivals: list[Script], kept: list[Script], why: str) -> None:
        self.set_aside += [(one, why) for one in rivals if not any(one is k for k in kept)]
        rivals[:] = kept

    def _apply_decisions(self, student: Student, rivals: list[Script]) -> None:
        before = len(self.review.doubts)
        decided = list(zip(rivals, self._ask_which(student, rivals), strict=True))
        kept = [script for script, outcome in decided if outcome == KEEP]
        staying = kept or [script for script, outcome in decided if outcome is None]
        if len(staying) > 1:
            del self.review.doubts[before:]  # still open: they are asked about again, all together
            return
        asked = self.review.doubts[before:]
        self.review.doubts[before:] = [doubt for doubt in asked if doubt.standing != "open"]
        for script, outcome in decided:
            if isinstance(outcome, Student):
                rivals.remove(script)
                self.groups.setdefault(loose(outcome.roll), (outcome, []))[1].append(script)
        self._keep(rivals, staying, "set aside by a decision")

    def _ask_which(self, student: Student, rivals: list[Script]) -> list[Student | str | None]:
        def understand(decision: str) -> Student | str | None:
            other = keyword(KEEP, SKIP)(decision) or self.find(decision)
            return (
                KEEP
                if isinstance(other, Student) and loose(other.roll) == loose(student.roll)
                else other
            )

        everything = sorted(script.digest for script in rivals)
        return [
            self.review.ask(
                script,
                student.roll,
                "script",
                raw=" | ".join(
                    filter(None, [script.time, *(one or "-" for one in script.answers)])
                ),
                problem=f"{len(rivals)} different scripts have this roll",
                readings="Write keep beside one; or skip, or the right roll, beside the others",
                understand=understand,
                text=f"{script.digest} among {everything}",
            )
            for script in rivals
        ]


def _columns(script: Script) -> tuple[bool, ...]:
    return tuple(answer is not None for answer in script.answers)


def _joined(parts: Sequence[Script]) -> Script | None:
    """One script from files with different columns, such as a scan and the written marks."""
    papers = {part.paper.strip().upper() for part in parts} - {""}
    columns = list(zip(*(part.answers for part in parts), strict=True))
    given = [[answer for answer in column if answer is not None] for column in columns]
    if len(parts) < 2 or len(papers) > 1 or len({_columns(part) for part in parts}) < len(parts):
        return None
    typed = [[answer for answer in column if answer.strip()] for column in given]
    if any(len(column) > 1 for column in typed) or len({part.decimal_comma for part in parts}) > 1:
        return None
    return max(parts, key=lambda part: sum(_columns(part)))._replace(
        answers=tuple(
            next(iter(one or other), None) for one, other in zip(typed, given, strict=True)
        ),
        paper=min(papers, default=""),
        absent=max(part.absent for part in parts),
        fault=max(part.fault for part in parts),
    )
