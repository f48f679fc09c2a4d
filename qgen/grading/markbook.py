"""A whole class, graded: the stages in their order, and what they give."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import floor

from qgen.exact import Value, simplest
from qgen.exam.identity import roll_key
from qgen.exam.model import Exam
from qgen.exam.outline import label_order
from qgen.grading.amendments import Amendment
from qgen.grading.decisions import Decisions
from qgen.grading.doubts import About, Doubt, Standing
from qgen.grading.groups.holding import with_groups_held
from qgen.grading.intake import Intake
from qgen.grading.matching.class_list import ClassList
from qgen.grading.matching.identify import Identified, identify
from qgen.grading.matching.merge import merge, weighs_scripts_together
from qgen.grading.matching.model import Script, SetAside, Status
from qgen.grading.papers import Papers, PrintedPaper
from qgen.grading.scoring.amended import Amended, Placed
from qgen.grading.scoring.cells import Marker
from qgen.grading.scoring.score import Result, Scorer

_STANDING_ORDER = {standing: at for at, standing in enumerate(Standing)}
_ABOUT_ORDER = {about: at for at, about in enumerate(About)}


@dataclass(frozen=True)
class Markbook:
    """Every student's result, with the doubts and all that they were made from."""

    intake: Intake
    decisions: Decisions
    amendments: tuple[Amendment, ...]
    class_list: ClassList
    scorer: Scorer
    results: Sequence[Result]
    doubts: Sequence[Doubt]  # the open ones first, each sort in the order best settled
    set_aside: Sequence[SetAside]
    identified: Sequence[Script]  # what each result was made from
    scored: Sequence[Result]  # each result as it was before the class was judged as a whole

    @property
    def papers(self) -> Papers:
        return self.class_list.papers

    @cached_property
    def marker(self) -> Marker:
        return self.scorer.marker

    @property
    def amended(self) -> Amended:
        return self.scorer.amended

    @cached_property
    def by_status(self) -> dict[Status, list[Result]]:
        results: dict[Status, list[Result]] = {status: [] for status in Status}
        for result in self.results:
            results[result.script.status].append(result)
        return results

    @property
    def graded(self) -> list[Result]:
        return self.by_status[Status.GRADED]

    def result_of(self, roll: str) -> Result | None:
        """The result of the student whom this roll means, or of the row that is held under it."""
        student = self.class_list.find(roll)
        key = roll_key(student.roll if student else roll)
        return next((one for one in self.results if roll_key(one.student.roll) == key), None)

    @cached_property
    def sat(self) -> Counter[PrintedPaper]:
        """How many scripts were marked on each paper."""
        return Counter(
            filter(None, [result.script.paper for result in self.results if result.cells])
        )

    @cached_property
    def exam(self) -> Exam:
        """The edition that most of the class sat."""

        def scripts_of(edition: int) -> tuple[int, int]:
            alike = (one for one in self.sat if self.papers.printed(one.code, edition) is one)
            return sum(self.sat[paper] for paper in alike), edition

        return self.papers.editions[max(self.papers.editions, key=scripts_of)]

    def edition_of(self, paper: PrintedPaper) -> int:
        """The class's edition, if that printed the paper in this way."""
        if self.papers.printed(paper.code, self.exam.edition) is paper:
            return self.exam.edition
        return paper.exam.edition

    @cached_property
    def maximum(self) -> Value:
        """The maximum of most students' papers. Another edition's may differ."""
        maxima: Counter[Value] = Counter()
        for paper, scripts in self.sat.items():
            maxima[self.amended.on(paper).maximum] += scripts
        if maxima:
            return max(maxima, key=lambda maximum: (maxima[maximum], maximum))
        return self.amended.on(self.papers.latest(self.exam.papers[0].code)).maximum

    def maximum_of(self, result: Result) -> Value:
        return self.amended.on(result.paper).maximum if result.paper else self.maximum

    def amendments_on(self, result: Result, place: int) -> list[Placed]:
        """Those that reach one of a student's answers: everyone's, and then a mark of their own."""
        assert result.paper
        amendments = list(self.amended.on(result.paper).amendments[place])
        if place in result.set_marks:
            amendments.append(result.set_marks[place])
        return amendments

    @cached_property
    def round_to(self) -> Value:
        given = self.intake.rules.round_to
        return self.papers.exam.spec.marking.round_to if given is None else given

    @property
    def out_of(self) -> Value | None:
        return self.intake.rules.out_of or None

    def exact_total(self, result: Result) -> Value:
        return self.marker.marks(result.units)

    def total(self, result: Result) -> Value:
        """A student's total, on their own paper's scale.

        Only the final total is rounded, so this one is exact if it goes on to be scaled.
        """
        if self.round_to and self.out_of is None:
            return _rounded_total(self.exact_total(result), self.round_to, self.maximum_of(result))
        return self.exact_total(result)

    def scaled(self, result: Result, out_of: Value) -> Value:
        total, maximum = self.exact_total(result), self.maximum_of(result)
        return total if maximum == out_of else simplest(Fraction(total * out_of) / (maximum or 1))

    def final(self, result: Result) -> Value:
        """The total for the office: scaled, if that was asked for, and then rounded."""
        wanted = self.out_of or self.maximum
        total = self.scaled(result, wanted)
        return _rounded_total(total, self.round_to, wanted) if self.round_to else total

    @cached_property
    def totals(self) -> dict[str, Value]:
        """The total of each student who was graded, by roll."""
        return {result.script.student.roll: self.total(result) for result in self.graded}

    def mean(self) -> Value | None:
        if not self.graded:
            return None
        if self.round_to:
            return simplest(Fraction(sum(self.totals.values()), len(self.graded)))
        units = sum([result.units for result in self.graded])
        return self.marker.marks(Fraction(units, len(self.graded)))


def _rounded_total(total: Value, step: Value, maximum: Value) -> Value:
    """To the nearest step, a half going up, and never past the maximum."""
    return simplest(min(floor(Fraction(total) / step + Fraction(1, 2)) * step, maximum))


def mark_class(
    marker: Marker, intake: Intake, amendments: Sequence[Amendment], decisions: Decisions
) -> Markbook:
    """Identify, merge and score. The same marker makes a second run over the class quick."""
    class_list = ClassList(marker.papers, intake.roster)

    def current_roll(roll: str) -> str:
        student = class_list.find(roll)
        return student.roll if student else roll

    scorer = Scorer(marker, Amended(marker.papers, amendments, current_roll))
    identified = identify(intake.files, class_list, decisions)
    submissions = merge(identified.scripts, intake.rules.attempt, class_list, marker)
    book = Markbook(intake, decisions, tuple(amendments), class_list, scorer, (), (), (), (), ())
    return _with_results(book, identified, list(map(scorer.score, submissions)))


def mark_again(book: Markbook, decisions: Decisions) -> Markbook:
    """The same class under other decisions. A script that they leave alone keeps its result."""
    intake, class_list, score = book.intake, book.class_list, book.scorer.score
    identified, results = identify(intake.files, class_list, decisions), []
    must_merge_all = weighs_scripts_together(book.papers)
    if must_merge_all and len(identified.scripts) != len(book.identified):
        return mark_class(book.marker, intake, book.amendments, decisions)
    earlier: dict[str, tuple[Script, Result]] = {}
    for script, result in zip(book.identified, book.scored, strict=True):
        earlier.setdefault(_key(script), (script, result))
    for script in identified.scripts:
        was, before = earlier.get(_key(script), (None, None))
        if before and was == script:
            results.append(before)
        elif before and was and _as_merged(was) == _as_merged(script):
            merged = before.submission.script._replace(decisions=script.decisions)
            results.append(score(before.submission._replace(script=merged)))
        elif must_merge_all:
            return mark_class(book.marker, intake, book.amendments, decisions)
        else:
            results += map(score, merge([script], intake.rules.attempt, class_list, book.marker))
    return _with_results(replace(book, decisions=decisions), identified, results)


def _key(script: Script) -> str:
    """What finds a script again in another marking.

    Rows that are nobody's may share a roll, but not a doubt.
    """
    return script.doubts[0].id if script.doubts else script.student.roll


def _as_merged(script: Script) -> Script:
    """All that merging looks at. A decision about one answer is used only in scoring."""
    return script._replace(decisions=tuple(one for one in script.decisions if not one.is_on_answer))


def _with_results(book: Markbook, identified: Identified, scored: Sequence[Result]) -> Markbook:
    scripts, set_aside, doubts = identified
    results, about_groups = with_groups_held(scored, book.intake.files, book.scorer, book.decisions)
    doubts += about_groups
    for result in scored:
        set_aside += result.script.set_aside
        doubts += result.script.doubts
    distinct = {(doubt.id, doubt.evidence[0].place): doubt for doubt in doubts}
    in_order = sorted(distinct.values(), key=_place_in_review)
    return replace(
        book,
        results=results,
        doubts=in_order,
        set_aside=set_aside,
        identified=scripts,
        scored=scored,
    )


def _place_in_review(doubt: Doubt) -> tuple[object, ...]:
    """The key that orders the doubts.

    Groups and rolls come first, since settling one often settles other doubts too.
    """
    standing, about = _STANDING_ORDER[doubt.standing], _ABOUT_ORDER[doubt.about]
    label = label_order(doubt.label) if doubt.label else ()
    is_first = doubt.is_about_group or doubt.about is About.ROLL
    return standing, not is_first, doubt.roll, about, label, doubt.id
