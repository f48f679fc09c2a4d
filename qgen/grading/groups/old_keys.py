"""Scripts of an earlier edition whose key the teacher has since corrected in a later one.

A correction reaches an earlier edition only where the question has not been drawn again. Where it
has, the old key stays, and the teacher must say whether it is right.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from qgen.answers import LETTERS
from qgen.errors import first_few
from qgen.exam.outline import printed_label
from qgen.grading.doubts import About
from qgen.grading.groups.model import GroupDoubt
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.score import Result, Scorer
from qgen.questions.question import Question


class _Key(NamedTuple):
    """What the teacher has said is right, whatever the variables' values and the options' order."""

    options: frozenset[str]
    right: frozenset[str]

    def contradicts(self, other: "_Key") -> bool:
        """Questions with the same words but other options may be different questions."""
        if not (self.options or other.options):
            return self.right != other.right
        common = self.options & other.options
        is_same_question = common in (self.options, other.options)
        return is_same_question and self.right & common != other.right & common


_Keys = Mapping[Hashable, set[_Key]]  # by the question's words


def old_keys(results: Sequence[Result], scorer: Scorer) -> Iterator[GroupDoubt]:
    """One doubt for each such question."""
    papers = scorer.marker.papers
    if len(papers.editions) == 1:
        return
    latest: dict[Hashable, set[_Key]] = {}
    for paper in papers.exam.all_papers:
        for question in filter(_has_own_key, paper.questions):
            latest.setdefault(_words(question), set()).add(_key(question))
    outdated: dict[PrintedPaper, list[int]] = {}
    found: dict[tuple[int, int, str], list[int]] = {}
    for at, result in enumerate(results):
        sat = result.paper
        if not (sat and result.cells) or sat.exam is papers.exam:
            continue
        if sat not in outdated:
            outdated[sat] = _outdated_places(sat, latest)
        for place in outdated[sat]:
            is_amended = scorer.amended.on(sat).amendments[place] or place in result.set_marks
            if result.cells[place].is_attempted and not is_amended:
                slot = sat.slots[place]
                drawn_in = sat.questions[place].edition
                found.setdefault((drawn_in, slot.id, slot.label), []).append(at)
    for (drawn_in, slot_id, label), members in found.items():
        rolls = first_few([results[at].student.roll for at in members])
        yield GroupDoubt(
            About.KEY,
            subject=(drawn_in, slot_id),
            members=members,
            place=results[members[0]].script.row.place,
            problem=(
                f"question {printed_label(label)} of the spec has a new key, but these scripts "
                f"answer an earlier edition, which keeps the old one. Their rolls: {rolls}"
            ),
            if_accepted="the old key is right for them",
            otherwise="accept the right answer in an amendment, or set their marks",
        )


def _outdated_places(paper: PrintedPaper, latest: _Keys) -> list[int]:
    """Where the latest edition asks the same in the same words, with another key."""
    return [
        place
        for place, question in enumerate(paper.questions)
        if _has_own_key(question)
        and (keys := latest.get(_words(question)))
        and _key(question) not in keys
        and any(map(_key(question).contradicts, keys))
    ]


def _has_own_key(question: Question) -> bool:
    """Only the teacher's own questions have their text among their params."""
    return "text" in question.params and not question.type.is_written


def _words(question: Question) -> Hashable:
    """With variables, the options are among the words, since the answer may name their letters."""
    params = question.params
    formula = params.get("formula")
    asked = (formula["text"], *formula["options"]) if formula else params["text"]
    return asked, params["image"], question.instance.notation, question.shared


def _key(question: Question) -> _Key:
    params = question.params
    if formula := params.get("formula"):
        return _Key(frozenset(), frozenset(one.replace(" ", "") for one in formula["answer"]))
    if not question.type.has_options:
        return _Key(frozenset(), frozenset([question.key]))
    options = dict(zip(LETTERS, params["options"], strict=False))
    return _Key(frozenset(options.values()), frozenset(options[one] for one in params["right"]))
