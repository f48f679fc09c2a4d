"""Whether scripts answer other papers of the same shape, such as those of another build.

Those papers are unknown, so the evidence is that the answers are right only as often as luck
would have it. This raises doubts; it never gives a mark.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import exp, log, sqrt
from typing import NamedTuple

from qgen.grading.matching.rivals import meaning_of
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.cells import Cell, mistakes_giving
from qgen.grading.scoring.score import Result, Scorer
from qgen.questions.question import Question
from qgen.questions.registry import is_generated

_ENOUGH_ANSWERS, _CLEARLY_ABOVE_LUCK = 20, 1.3
_PAPERS_COMPARED = 100
# The chance that two versions have the same number or list as their key, before any are seen;
# and how many pairs of versions that belief is worth.
_USUAL_LUCK, _USUAL_LUCK_PAIRS = 0.12, 10
# What a class that sat these papers may be like: the share of the answers that it knows, and
# the share of the others in which it makes a known mistake. It guesses the rest.
_CLASSES = [(known / 100, mistaken) for known in range(15, 100, 15) for mistaken in (0, 0.4)]
_CROWD = 12  # so many answers to one question count as one: the answer that they agree on
_AGREED_GUESS = 1 / 3  # how much rarer it is for a crowd to agree on a guess than for one to guess
# The papers are not in doubt if this share of the scripts have so many answers, and all right.
_PERFECT_SHARE, _FEWEST_FOR_PERFECT = 0.2, 3

_Cells = dict[tuple[PrintedPaper, int], Cell]  # one script's, by paper and place


class _Vote(NamedTuple):
    """One piece of evidence. A lift is how many times likelier than luck it becomes."""

    lift_if_known: float  # 0 unless it is right
    lift_if_mistaken: float  # 0 unless a known mistake gives it
    is_agreed: bool


class Tally(NamedTuple):
    """What the answers of some scripts show."""

    log_odds: float  # that they answer other papers, rather than these
    right: int
    answers: int
    lucky: float  # how many luck would get right
    is_of_all_questions: bool  # rather than only of those that are drawn afresh in each build

    @property
    def summary(self) -> str:
        which = "" if self.is_of_all_questions else " to the questions that differ between builds"
        return f"{self.right / self.answers:.0%} of the answers{which} are right"

    @property
    def is_far_above_luck(self) -> bool:
        """Whether a third of the answers that luck would get wrong are right."""
        return self.right - self.lucky >= (self.answers - self.lucky) / 3

    @property
    def is_like_guessing(self) -> bool:
        return self.answers >= _ENOUGH_ANSWERS and self.right < _CLEARLY_ABOVE_LUCK * self.lucky


class Luck:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self._keys: dict[tuple[int, int], Counter[str]] = {}

    def tallies(self, results: Sequence[Result]) -> list[Tally]:
        """The evidence of all the questions, and that of those which are drawn.

        Another build shares the teacher's fixed questions with this one. Another exam does not.
        """
        scripts = [self._telling_cells(result) for result in results]
        drawn = [{at: cell for at, cell in one.items() if self._is_drawn(*at)} for one in scripts]
        return [self._tally(scripts, of_all=True), self._tally(drawn, of_all=False)]

    def _tally(self, scripts: Sequence[_Cells], *, of_all: bool) -> Tally:
        given: dict[tuple[PrintedPaper, int], list[Cell]] = {}
        perfect = 0
        for script in scripts:
            for at, cell in script.items():
                given.setdefault(at, []).append(cell)
            if len(script) >= _FEWEST_FOR_PERFECT and all(one.is_right for one in script.values()):
                perfect += 1
        votes = (vote for at, cells in given.items() for vote in self._votes(*at, cells))
        answers = sum(map(len, given.values()))
        is_cleared = answers < _ENOUGH_ANSWERS or perfect >= _PERFECT_SHARE * len(scripts)
        return Tally(
            log_odds=0 if is_cleared else _log_odds(Counter(votes)),
            right=sum(cell.is_right for cells in given.values() for cell in cells),
            answers=answers,
            lucky=sum(self._luck(*at) * len(cells) for at, cells in given.items()),
            is_of_all_questions=of_all,
        )

    def _telling_cells(self, result: Result) -> _Cells:
        """The objective answers to the questions that still have a key."""
        paper = result.paper
        assert paper
        rules = self.scorer.amended.on(paper)
        cells = {
            (paper, place): cell
            for place, cell in enumerate(self.scorer.typed_cells(result.submission))
            if cell.is_attempted
            and not paper.questions[place].type.is_written
            and place not in rules.dropped
            and place not in rules.to_all
        }
        return {} if _is_filled_in_blindly(cells) else cells

    def _votes(self, paper: PrintedPaper, place: int, cells: Sequence[Cell]) -> Iterator[_Vote]:
        question, luck = paper.questions[place], self._luck(paper, place)
        is_crowd = len(cells) >= _CROWD
        for cell in _agreed(cells) if is_crowd else cells:
            if cell.is_right:
                yield _Vote(1 / luck, 0, is_crowd)
            elif mistakes_giving(question, cell.reading):
                yield _Vote(0, 1 / (luck * len(set(question.mistakes.values()))), is_crowd)
            else:
                yield _Vote(0, 0, is_crowd)

    def _luck(self, paper: PrintedPaper, place: int) -> float:
        """The chance that the right answer to another version is right here too."""
        question, keys = paper.questions[place], self._keys_in_slot(paper, place)
        if _has_one_option(question):
            return 1 / len(question.options)
        if len(keys) == 1:
            return _USUAL_LUCK
        alike = sum(count * (count - 1) for count in keys.values())
        pairs = keys.total() * (keys.total() - 1)
        return (alike + _USUAL_LUCK * _USUAL_LUCK_PAIRS) / (pairs + _USUAL_LUCK_PAIRS)

    def _is_drawn(self, paper: PrintedPaper, place: int) -> bool:
        """Whether another build would give the question another key."""
        keys = self._keys_in_slot(paper, place)
        if keys.total() > 2:
            return len(keys) > 1
        return len(keys) > 1 or is_generated(paper.questions[place].kind)

    def _keys_in_slot(self, paper: PrintedPaper, place: int) -> Counter[str]:
        """How many of the exam's papers have each key for this question."""
        exam, slot = paper.exam, paper.questions[place].slot
        if (exam.edition, slot) not in self._keys:
            self._keys[exam.edition, slot] = Counter(
                question.key
                for other in exam.papers[:_PAPERS_COMPARED]
                for question in other.questions
                if question.slot == slot
            )
        return self._keys[exam.edition, slot]


def _has_one_option(question: Question) -> bool:
    return question.type.has_options and not question.type.allows_several


def _is_filled_in_blindly(cells: _Cells) -> bool:
    """Whether the questions of each type all have the same answer, which fits no paper."""
    answers = {(paper.questions[at].type, cell.reading.raw) for (paper, at), cell in cells.items()}
    types = {answer_type for answer_type, _ in answers}
    return len(answers) == len(types) <= len(cells) / 2


def _agreed(cells: Iterable[Cell]) -> list[Cell]:
    """The commonest answer, if it leads the next by more than chance would give; or none."""
    alike: dict[Hashable, list[Cell]] = {}
    for cell in cells:
        alike.setdefault("right" if cell.is_right else meaning_of(cell), []).append(cell)
    first, second, *_ = sorted([*alike.values(), []], key=len, reverse=True)
    is_clear = len(first) - len(second) >= 2 * sqrt(len(first) + len(second))
    return first[:1] if is_clear else []


def _log_odds(votes: Counter[_Vote]) -> float:
    """That the votes are luck, rather than the work of any class that sat these papers."""
    likelihoods = [
        sum(count * log(_lift(vote, *ability)) for vote, count in votes.items())
        for ability in _CLASSES
    ]
    best = max(likelihoods)
    return -best - log(sum(exp(one - best) for one in likelihoods) / len(likelihoods))


def _lift(vote: _Vote, known: float, mistaken: float) -> float:
    """How many times likelier the vote is from such a class than from one that had other papers."""
    guessed = (1 - known) * (1 - mistaken) * (_AGREED_GUESS if vote.is_agreed else 1)
    astray = (1 - known) * mistaken
    return guessed + astray * vote.lift_if_mistaken + (1 - guessed - astray) * vote.lift_if_known
