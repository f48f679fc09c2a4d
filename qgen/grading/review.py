"""Raises doubts, and looks up what the teacher decided about them."""

from collections.abc import Callable
from typing import TypeVar

from qgen.grading.doubts import Decisions, Doubt, Standing, doubt_id
from qgen.grading.script import Script

Outcome = TypeVar("Outcome")
SKIP, ABSENT, ACCEPT, KEEP, BLANK = "skip", "absent", "accept", "keep", "blank"


class Review:
    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self.doubts: list[Doubt] = []

    def ask(
        self,
        script: Script,
        roll: str,
        about: str,
        *,
        raw: str,
        problem: str,
        readings: str,
        understand: Callable[[str], Outcome | None],
        text: str | None = None,
        holds: bool = True,
    ) -> Outcome | None:
        """What the teacher's decision means, or None while there is none that can be used.

        The decision stands for as long as `text`, by default the whole script, is the same.
        """
        text = script.digest if text is None else text
        decided = self.decisions.about(roll, about, text, lapses=about not in ("roll", "script"))
        outcome = understand(decided) if decided else None
        standing = Standing.OPEN if holds else Standing.NOTE
        if outcome is not None:
            standing = Standing.SETTLED
        elif decided:
            standing = Standing.OPEN
            problem = f'the decision "{decided}" cannot be used; {problem}'
        name = doubt_id(roll, about, text)
        self.doubts.append(
            Doubt(standing, script, roll, about, raw, problem, readings, name, decided)
        )
        return outcome

    @property
    def last_is_open(self) -> bool:
        return self.doubts[-1].standing is Standing.OPEN


def keyword(*allowed: str) -> Callable[[str], str | None]:
    return lambda decision: decision.lower() if decision.lower() in allowed else None
