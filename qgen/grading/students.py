"""Gives each script to a student, and each student at most one script."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from qgen.exam import identity
from qgen.exam.identity import loose
from qgen.exam.model import Student
from qgen.grading.attempts import chosen_attempt
from qgen.grading.doubts import Standing
from qgen.grading.papers import Papers, code_in
from qgen.grading.review import ACCEPT, KEEP, SKIP, Review, keyword
from qgen.grading.script import Script

_COMMA = re.compile(r"\d,\d")
_LIKE_A_ROLL = re.compile(r"[\d@]")
JOINED, REPEAT = "joined to the student's other answers", "a repeat"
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
        papers: Papers,
    ) -> None:
        """`meaning` is equal for two scripts that say the same, however they spell it."""
        self.review, self.attempt, self.meaning = review, attempt, meaning
        self.papers = papers
        self.roster = {loose(student.roll): student for student in roster}
        self.by_email: dict[str, list[Student]] = {}
        for student in roster:
            for value in {value.casefold() for value in student.details.values() if "@" in value}:
                self.by_email.setdefault(value, []).append(student)
        self.by_name: dict[str, list[Student]] = {}
        for student in roster:
            self.by_name.setdefault(student.name.casefold(), []).append(student)
        self.by_name.pop("", None)
        self.groups: dict[str, tuple[Student, list[Script]]] = {}
        self.unclaimed: list[Claim] = []
        self.set_aside: list[tuple[Script, str]] = []
        self.disputed: list[Script] = []  # of the held claims
        self.scripts: Sequence[Script] = ()
        self.lost_rolls: Counter[str] = Counter()

    def claims(self, scripts: Sequence[Script]) -> Iterator[Claim]:
        """In roster order, then by roll, so the order of rows and files changes nothing."""
        self.scripts = scripts
        for script in scripts:
            self._enter(script)
        self._thin_out_all()
        others = sorted(self.groups.keys() - self.roster.keys(), key=lambda key: (len(key), key))
        for key in (*self.roster, *others):
            student, rivals = self.groups.get(key) or (self.roster[key], [])
            if len(rivals) > 1:
                self._hold(student, rivals)
            if rivals or key in self.roster:
                yield Claim(student, rivals[0] if rivals else None, is_held=len(rivals) > 1)
        yield from sorted(
            self.unclaimed, key=lambda claim: (claim.script and _whose(claim.script)) or ""
        )

    def _thin_out_all(self) -> None:
        """A decision may give a script to another student, whose scripts then need a new look."""
        waiting = sorted(key for key, (_, rivals) in self.groups.items() if len(rivals) > 1)
        moved: set[tuple[int, str]] = set()
        for key in waiting:
            student, rivals = self.groups[key]
            if len(rivals) < 2:
                continue
            if key not in self.roster:
                student = _fullest_spelling(student, rivals)
                self.groups[key] = student, rivals
            for script, owner in self._thin_out(student, rivals):
                there = loose(owner.roll)
                self.groups.setdefault(there, (owner, []))[1].append(script)
                if (id(script), there) not in moved:  # two decisions could pass it to and fro
                    moved.add((id(script), there))
                    waiting.append(there)
        if self.review.decisions.by_student:
            # A script that is alone now may be the very one that was decided to be another's.
            for key in sorted(self.groups.keys() - waiting):
                self.review.decisions.about(self.groups[key][0].roll, "script", "")

    def _hold(self, student: Student, rivals: list[Script]) -> None:
        self.disputed.append(rivals[0])
        before = len(self.review.doubts)
        if all(self._ask_which(student, rivals)):
            self.review.doubts[before:] = [
                one._replace(
                    standing=Standing.OPEN, problem=f"the decisions cannot all stand; {one.problem}"
                )
                for one in self.review.doubts[before:]
            ]

    def find(self, roll: str, name: str = "") -> Student | None:
        if roll.startswith("?") or (not roll.isalnum() and identity.is_damaged(roll)):
            return None
        key = loose(roll)
        if not self.roster:
            return Student(roll, name) if key else None
        matches = self.by_email.get(key, ())
        return self.roster.get(key) or (matches[0] if len(matches) == 1 else None)

    def _enter(self, script: Script) -> None:
        student = self.find(script.roll, script.name)
        if student is None:
            student = self._ask_who(script, self._why_unknown(script.roll))
        elif self.roster and (other := self._someone_else(script, student)):
            student = self._ask_who(script, f"the name or e-mail is that of roll {other.roll}")
        elif self.review.decisions.by_student and self._was_decided(script):
            student = self._ask_who(script, "the roll was in doubt with another roster")
        if student:
            self.groups.setdefault(loose(student.roll), (student, []))[1].append(script)

    def _was_decided(self, script: Script) -> bool:
        decisions = self.review.decisions
        return "roll" in decisions.subjects(script.roll) and bool(
            decisions.about(script.roll, "roll", _whose(script), lapses=False)
        )

    @cached_property
    def _has_numbered_rolls(self) -> bool:
        rolls = [script.roll for script in self.scripts if script.roll]
        return 2 * sum(map(bool, map(_LIKE_A_ROLL.search, rolls))) >= len(rolls)

    def _decided_student(self, decision: str, name: str = "") -> Student | None:
        """Without a roster anything could be a roll, but "yes" beside a script is not one."""
        if not (self.roster or _LIKE_A_ROLL.search(decision)) and self._has_numbered_rolls:
            return None
        return self.find(decision, name)

    def _roll_doubt(self, script: Script) -> str:
        """The text that a decision settles. Two students may well give the same answers."""
        text = _whose(script)
        if not loose(script.roll) or script.roll[0] == "?" or identity.is_damaged(script.roll):
            self.lost_rolls[text] += 1
            if self.lost_rolls[text] > 1:
                return f"{text} {self.lost_rolls[text]}"
        # Release 1.0 took no account of the name.
        stored = (text, script.digest)
        about = self.review.decisions.about
        return next((one for one in stored if about(script.roll, "roll", one, lapses=False)), text)

    def _why_unknown(self, roll: str) -> str:
        if not roll:
            return "the roll is empty"
        if identity.is_damaged(roll):
            return "a spreadsheet has damaged the roll"
        return "the roll is not on the roster" if self.roster else "the roll cannot be read"

    def _namesakes(self, script: Script) -> list[Student]:
        """Those whom the script's e-mail names or, failing that, its name."""
        by_email = self.by_email.get(script.email.strip().casefold())
        return by_email or self.by_name.get(script.name.casefold(), [])

    def _someone_else(self, script: Script, student: Student) -> Student | None:
        """A slip in one digit often gives a classmate's roll."""
        named = self._namesakes(script)
        return named[0] if named and student not in named else None

    def _ask_who(self, script: Script, problem: str) -> Student | None:
        roll = script.roll

        def understand(decision: str) -> Student | str | None:
            if decision.lower() != ACCEPT:
                return keyword(SKIP)(decision) or self._decided_student(decision, script.name)
            is_legible = loose(roll) and roll[0] != "?"
            return (
                (self.find(roll, script.name) or Student(roll, script.name)) if is_legible else None
            )

        likely = "".join(
            f"{one.roll} ({one.name})? ".replace(" ()", "") for one in self._likely(script)
        )
        outcome = self.review.ask(
            script,
            roll,
            "roll",
            raw=roll,
            problem=problem,
            readings=f"{likely}Write the right roll, accept (as typed) or skip",
            understand=understand,
            text=self._roll_doubt(script),
        )
        if outcome is None:
            self.disputed.append(script)
            self.unclaimed.append(Claim(Student(roll, script.name), script, is_held=True))
        elif isinstance(outcome, str):
            self.set_aside.append((script, "skipped by a decision"))
        return outcome if isinstance(outcome, Student) else None

    def _likely(self, script: Script) -> list[Student]:
        if len(self.unclaimed) > _MOST_SEARCHED:
            return []
        spelled = {one.roll.casefold(): one for one in self.roster.values()}
        near = get_close_matches(script.roll.casefold(), spelled, n=3, cutoff=0.65)
        paper = self.papers.named(script.paper)
        owner = [paper.seat.student] if paper and paper.seat.student else []
        found = [*owner, *self._namesakes(script), *map(spelled.__getitem__, near)]
        return list({one.roll: one for one in found}.values())[:3]

    def _thin_out(self, student: Student, rivals: list[Script]) -> list[tuple[Script, Student]]:
        """Apply --attempt, drop repeats, join parts, and return what is decided to be another's."""
        rivals.sort(key=lambda script: (script.digest, script.time))
        if self.attempt and not self.review.decisions.subjects(student.roll).get("script"):
            self._choose_attempt(student, rivals, self.attempt)
        self._keep(rivals, list({self.meaning(student, s): s for s in rivals}.values()), REPEAT)
        if _are_parts(rivals):
            self._join(rivals)
        if len(rivals) > 1 and self.review.decisions.subjects(student.roll).get("script"):
            return self._apply_decisions(student, rivals)
        return []

    def _join(self, parts: list[Script]) -> None:
        if joined := _joined(parts):
            self._keep(parts, parts[:1], JOINED)
            parts[0] = joined

    def _choose_attempt(self, student: Student, rivals: list[Script], which: str) -> None:
        """Among scripts with the same columns: a file of written marks is no further attempt."""
        for columns in sorted(set(map(_columns, rivals))):
            alike = [one for one in rivals if _columns(one) == columns]
            others = [one for one in rivals if _columns(one) != columns]
            tries = list({(self.meaning(student, one), one.time): one for one in alike}.values())
            at = chosen_attempt([one.time for one in tries], which)
            if at is not None and len(tries) > 1 and _by_one_person(alike):
                self._keep(rivals, [tries[at], *others], f"not the {which} attempt")

    def _keep(self, rivals: list[Script], kept: list[Script], why: str) -> None:
        self.set_aside += [(one, why) for one in rivals if not any(one is k for k in kept)]
        rivals[:] = kept

    def _apply_decisions(
        self, student: Student, rivals: list[Script]
    ) -> list[tuple[Script, Student]]:
        before = len(self.review.doubts)
        decided = list(zip(rivals, self._ask_which(student, rivals), strict=True))
        kept = [script for script, outcome in decided if outcome == KEEP]
        staying = kept or [script for script, outcome in decided if outcome is None]
        if len(staying) > 1 and not ((kept or _are_parts(staying)) and _joined(staying)):
            del self.review.doubts[before:]  # still open: they are asked about again, all together
            return []
        asked = self.review.doubts[before:]
        self.review.doubts[before:] = [doubt for doubt in asked if doubt.standing != "open"]
        leaving = [(script, owner) for script, owner in decided if isinstance(owner, Student)]
        for script, _ in leaving:
            rivals.remove(script)
        self._keep(rivals, staying, "set aside by a decision")
        self._join(rivals)
        return leaving

    def _ask_which(self, student: Student, rivals: list[Script]) -> list[Student | str | None]:
        def understand(decision: str) -> Student | str | None:
            other = keyword(KEEP, SKIP)(decision) or self._decided_student(decision)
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


def _whose(script: Script) -> str:
    return " ".join([script.digest, *f"{script.name} {script.email}".casefold().split()])


def _fullest_spelling(student: Student, scripts: Sequence[Script]) -> Student:
    """Without a roster, 007 rather than 7, whichever came first."""
    rolls = [one.roll for one in scripts if loose(one.roll) == loose(student.roll)]
    roll = max(rolls, key=lambda roll: (len(roll), roll), default=student.roll)
    return Student(roll, max(one.name for one in scripts))


def _by_one_person(scripts: Sequence[Script]) -> bool:
    """False if the e-mails differ or, without any, the names do beyond being cut short."""
    emails = {one.email.strip().casefold() for one in scripts if "@" in one.email}
    names = [set(identity.heading(one.name).split()) for one in scripts]
    return len(emails) == 1 if emails else all(name <= max(names, key=len) for name in names)


def _columns(script: Script) -> tuple[bool, ...]:
    return tuple(answer is not None for answer in script.answers)


def _are_parts(scripts: Sequence[Script]) -> bool:
    """From files with different columns, such as a scan and the written marks."""
    return len(set(map(_columns, scripts))) == len(scripts)


def _joined(parts: Sequence[Script]) -> Script | None:
    """One script from them all, unless two answer the same question."""
    papers = {code_in(part.paper) for part in parts} - {""}
    columns = list(zip(*(part.answers for part in parts), strict=True))
    given = [[answer for answer in column if answer is not None] for column in columns]
    if len(parts) < 2 or len(papers) > 1:
        return None
    typed = [[answer for answer in column if answer.strip()] for column in given]
    commas = any(part.decimal_comma for part in parts)
    pointed = (answer or "" for part in parts if not part.decimal_comma for answer in part.answers)
    if any(len(column) > 1 for column in typed) or (commas and any(map(_COMMA.search, pointed))):
        return None
    return max(parts, key=lambda part: sum(_columns(part)))._replace(
        answers=tuple(
            next(iter(one or other), None) for one, other in zip(typed, given, strict=True)
        ),
        decimal_comma=commas,
        paper=min(papers, default=""),
        absent=max(part.absent for part in parts),
        fault=max(part.fault for part in parts),
    )
