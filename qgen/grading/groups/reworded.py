"""Make-up scripts with an answer that was accepted for the class before its question was reworded.

qgen cannot tell whether the new words rule that answer out, so the teacher must say.
"""

from collections.abc import Iterator, Sequence

from qgen.errors import first_few
from qgen.exam.outline import printed_label
from qgen.grading.doubts import About
from qgen.grading.groups.model import GroupDoubt
from qgen.grading.scoring.amended import Amended, Placed, own_wording
from qgen.grading.scoring.score import Result


def reworded_questions(results: Sequence[Result], amended: Amended) -> Iterator[GroupDoubt]:
    """One doubt for each such amendment. Making it again for the make-up ends the doubt."""
    if not (amended.placed and amended.papers.has_makeups):
        return
    found: dict[Placed, list[int]] = {}
    for at, result in enumerate(results):
        if result.paper and result.cells:
            for placed, place in amended.on(result.paper).skipped:
                if _would_change_the_mark(placed, result, place, amended):
                    found.setdefault(placed, []).append(at)
    for placed, members in found.items():
        rolls = first_few([results[at].student.roll for at in members])
        label = printed_label(placed.paper.slots[placed.place].label)
        yield GroupDoubt(
            About.KEY,
            subject=(placed.slot_id, placed.amendment.value, own_wording(placed.question)),
            members=members,
            place=results[members[0]].script.row.place,
            problem=(
                f"question {label} of the spec has been reworded since you accepted another answer "
                f'to it ("{placed.amendment.reason}"), and these make-up scripts give that answer. '
                f"Their rolls: {rolls}"
            ),
            if_accepted="that answer is wrong on the make-up",
            otherwise="amend the question again, for one of those rolls",
        )


def _would_change_the_mark(placed: Placed, result: Result, place: int, amended: Amended) -> bool:
    paper = result.paper
    assert paper
    rules, question = amended.on(paper), paper.questions[place]
    if place in (*rules.to_all, *rules.dropped, *result.set_marks):
        return False
    key = rules.keys[place] or question.type.parse_key(question.key)
    widened, reading = amended.widened(key, placed, paper, place), result.cells[place].reading
    without, with_it = (question.type.mark(reading, one, question.scheme) for one in (key, widened))
    return without != with_it
