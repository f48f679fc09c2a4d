"""A doubt that belongs to no one student."""

from collections.abc import Sequence
from typing import NamedTuple

from qgen.errors import counted
from qgen.grading.decisions import digest, doubt_id
from qgen.grading.doubts import ACCEPT, About, Doubt, Evidence, Option
from qgen.grading.reading import Place


class GroupDoubt(NamedTuple):
    about: About
    subject: object  # a decision lasts as long as this stays the same
    members: Sequence[int]  # the positions of the results that it holds
    place: Place
    problem: str
    if_accepted: str  # what the teacher says by accepting
    otherwise: str  # what to do instead

    def as_doubt(self) -> Doubt:
        return Doubt(
            doubt_id("", self.about, digest(repr(self.subject))),
            self.about,
            roll="",
            name="",
            problem=self.problem,
            evidence=(Evidence(self.place._replace(row=0), counted(len(self.members), "script")),),
            options=(Option(ACCEPT, self.if_accepted),),
            advice=f"If {self.if_accepted}, write accept. If not, {self.otherwise}",
        )
