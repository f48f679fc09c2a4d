"""The versions of one question: equal in work, different in answer, telling about mistakes.

A trial run, which depends only on the seed, shows what answers occur. They are shared out among
a few *buckets*, and a schedule deals a bucket to each paper. Versions are then drawn until one
falls in its bucket and shows as many mistakes as most of the trial's did. If the trial seldom told
two mistakes apart, papers take turns to look for a version that does.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from itertools import combinations
from random import Random
from typing import NamedTuple
from zlib import crc32

from qgen.errors import InputError, KeyCheckError
from qgen.questions.expectations import NO_EXPECTATIONS, Expectations
from qgen.questions.instance import Instance
from qgen.questions.kind import OPTIONS, Answer, Context, UnsuitableError
from qgen.questions.options import (
    Draft,
    Keyed,
    expectations_from,
    make_draft,
    make_key,
    with_expectations,
)
from qgen.questions.schedule import deal
from qgen.questions.subject import InstanceMaker, QuestionSpec

_TRIAL, _LONG_TRIAL = 20, 40  # versions; the long one to choose options by, or if few answers occur
_LONGEST_TRIAL = 120  # while so few answers have occurred that the key is easy to guess
_MOST_BUCKETS = 4
_ENOUGH_ANSWERS = 3  # for a maker to be used without trying the subject's next
_MOST_TRIES = 1500  # to find any version
_PATIENCE = 150  # tries, after which the best so far will do
_CONTENDERS = 8  # versions in the right bucket, of which the most telling is kept
_DULL = 6  # one version in so many shows too few mistakes to be taken at once
# Shares of the versions. A mistake is named once two questions show it and one tells it apart.
_OFTEN_SHOWN, _OFTEN_APART = 0.7, 0.5
_LONG_SHOTS = 4  # one paper in so many may offer a mistake's answer that no key resembles

Drafts = Sequence[Draft]  # one for each kind under the figure


class Version(NamedTuple):
    """What one paper gets under one figure."""

    drafts: Drafts
    keys: Sequence[Keyed]

    @property
    def uses(self) -> set[str]:
        """What no other question on the same paper may use."""
        return _uses(self.drafts)

    @property
    def mistakes_shown(self) -> int:
        return sum([len(keyed.mistakes) for keyed in self.keys])

    def tells_apart(self, distinction: "_Distinction") -> bool:
        wrong_keys = self.keys[distinction.question].mistakes
        return wrong_keys.get(distinction.mistake) != wrong_keys.get(distinction.other)


class _Distinction(NamedTuple):
    """Two mistakes that one question under the figure may tell apart. "" is the right method."""

    question: int
    mistake: str
    other: str


class _Merit(NamedTuple):
    """How much a version would say about a student's mistakes. Greater is better."""

    tells_apart: bool  # the two mistakes that were dealt to its paper
    mistakes_shown: int


def _rare_distinctions(trial: Sequence[Version]) -> dict[_Distinction, list[Instance]]:
    """The distinctions that too few of the trial's versions make, each with those that do.

    Questions with options are left out: with only four, most mistakes coincide whatever is drawn.
    """
    rare = {}
    for at, keyed in enumerate(trial[0].keys):
        if keyed.choices:
            continue
        names = sorted({name for version in trial for name in version.keys[at].mistakes})
        for mistake, other in combinations(["", *names], 2):
            distinction = _Distinction(at, mistake, other)
            telling = [version for version in trial if version.tells_apart(distinction)]
            enough = _OFTEN_APART if mistake else _OFTEN_SHOWN
            if 0 < len(telling) < enough * len(trial):
                rare[distinction] = [version.drafts[0].instance for version in telling]
    return rare


class _Buckets:
    """Shares the answers of one question among a few buckets that fill about equally often."""

    def __init__(self, answers: Sequence[Answer | None]) -> None:
        common = Counter(answer for answer in answers if answer is not None).most_common()
        self.count = max(1, len(common) if len(common) <= _MOST_BUCKETS else _MOST_BUCKETS - 1)
        self.known: dict[Answer | None, int] = {}
        loads = [0] * self.count
        for answer, times in common:
            self.known[answer] = loads.index(min(loads))
            loads[self.known[answer]] += times

    def of(self, answer: Answer | None) -> int:
        if answer in self.known:
            return self.known[answer]
        # A set's own text would differ from one process to the next.
        text = sorted(map(str, answer)) if isinstance(answer, frozenset) else answer
        return crc32(str(text).encode()) % self.count


class _Ranges:
    """The buckets of a question whose sorted options each stand for one range of the answers.

    To deal a paper its range is then to deal the key's letter.
    """

    def __init__(self, expected: Expectations) -> None:
        self.expected = expected
        self.count = len(expected.range_starts) + 1

    def of(self, answer: Answer | None) -> int:
        return self.expected.range_of(answer)


def _buckets_for(trial: Sequence[Draft]) -> _Buckets | _Ranges:
    if trial[0].expected.range_starts:
        return _Ranges(trial[0].expected)
    has_plan = not trial[0].chooses_options or trial[0].expected.even_fours
    if has_plan and trial[0].context.type.has_options and isinstance(trial[0].answer, frozenset):
        return _Buckets([])  # the dealt letter already says which choice is right
    answers = [draft.copyable for draft in trial]
    if isinstance(answers[0], tuple) and len(set(answers)) == len(answers) >= _TRIAL:
        return _Buckets([])  # lists that never recur differ from paper to paper without help
    return _Buckets(answers)


class _Targets:
    """The buckets dealt to one paper.

    Under one figure they may exclude each other: with two plies, much pruning means that the
    first move is best. So the order in which the questions get their way differs from paper to
    paper, and one that cannot have its own bucket gets a random one.
    """

    def __init__(self, seed: str, buckets: Sequence[_Buckets | _Ranges], paper: int) -> None:
        self.buckets, self.seed = buckets, f"{seed}/{paper}"
        self.dealt = [deal(f"{seed}/lane{at}", one.count, paper) for at, one in enumerate(buckets)]
        is_backwards, first = divmod(deal(f"{seed}/turn", 2 * len(buckets), paper), len(buckets))
        self.precedence = [*range(first, len(buckets)), *range(first)]
        if is_backwards:
            self.precedence.reverse()

    def fit(self, drafts: Drafts) -> tuple[int, ...]:
        """How well the drafts fit, greater being better: a flag for each, then tie-breaks.

        Where the bucket cannot be had, the dealt letter still should be.
        """
        found = [one.of(draft.copyable) for one, draft in zip(self.buckets, drafts, strict=True)]
        suited = [draft.suits_its_deal for draft in drafts]
        met = [suited[at] and found[at] == self.dealt[at] for at in self.precedence]
        by_lot = 0 if all(met) else sha256(f"{self.seed}/{found}".encode()).digest()[0]
        return *met, sum(suited), by_lot


class _Trial(NamedTuple):
    maker: InstanceMaker
    versions: list[Drafts]


class VersionGenerator:
    """Draws any paper's version of one question. It depends only on the seed and the paper."""

    def __init__(self, spec: QuestionSpec, seed: str, *, is_lone: bool = False) -> None:
        """Run the trial. A lone version has none to differ from, so one example is enough."""
        self.spec, self.seed, self.is_lone = spec, seed, is_lone
        self.objection = ""  # why the last instance did not suit
        self.expected = [NO_EXPECTATIONS for _ in spec.asks]
        self.peers: list[Instance] = []
        self.maker, trial = self._best_trial()
        if not trial:
            raise InputError(self._failure())
        if not is_lone:
            self.expected = [expectations_from(column) for column in zip(*trial, strict=True)]
            trial = [list(map(with_expectations, drafts, self.expected)) for drafts in trial]
            if self.maker.is_generator:
                self.peers = [drafts[0].instance for drafts in trial]
        self.buckets = [_buckets_for(column) for column in zip(*trial, strict=True)]
        self.examples: dict[int, list[Draft]] = {}  # by the bucket of the first question
        if not is_lone:
            for first, *_ in trial:
                self.examples.setdefault(self.buckets[0].of(first.copyable), []).append(first)
        keyed = [_with_keys(drafts) for drafts in trial[:_TRIAL]]
        shown = sorted(version.mistakes_shown for version in keyed)
        self.enough_shown = shown[len(shown) // _DULL]
        self.rare = _rare_distinctions(keyed)

    def version(self, paper: int, taken: frozenset[str] = frozenset()) -> Version | None:
        """The version for one paper, using nothing in `taken`; None if the pool has run out."""
        rng = Random(f"{self.seed}/{paper}")
        targets = _Targets(self.seed, self.buckets, paper)
        contexts = self._contexts(self.maker, rng, paper, taken)
        wanted, contenders = self._distinction_for(paper), 0
        examples = self._examples_for(targets.dealt[0], contexts[0], wanted)
        best: Version | None = None
        best_fit: tuple[int, ...] = ()
        best_merit = _Merit(tells_apart=False, mistakes_shown=0)
        is_dealt = not self.maker.is_generator and self.spec.kinds[0].deals_versions
        tries = 1 if is_dealt else _MOST_TRIES
        for attempt in range(tries):
            if best and attempt >= _PATIENCE:
                break
            like = self._example(examples, attempt, rng)
            drafts = self._drafts(self.maker, contexts, like)
            if not drafts or (taken and taken & _uses(drafts)):
                continue
            if (fit := targets.fit(drafts)) < best_fit:
                continue
            version = _with_keys(drafts)
            merit = _Merit(wanted is None or version.tells_apart(wanted), version.mistakes_shown)
            if not best or (fit, merit) > (best_fit, best_merit):
                best, best_fit, best_merit = version, fit, merit
            is_met = all(fit[: len(drafts)])
            if is_met or self.maker.is_own:
                contenders += 1
            is_telling = best_merit.tells_apart and best_merit.mistakes_shown >= self.enough_shown
            if contenders >= _CONTENDERS or (is_met and is_telling):
                break
        if best:
            _confirm(best)
        return best

    def _distinction_for(self, paper: int) -> _Distinction | None:
        """The rare distinction that this paper's version should make, if any is rare."""
        if not self.rare:
            return None
        return list(self.rare)[deal(f"{self.seed}/rare", len(self.rare), paper)]

    def _examples_for(
        self, bucket: int, context: Context, wanted: _Distinction | None
    ) -> list[Instance]:
        """The trial's instances that are most like what a paper was dealt."""
        in_bucket = self.examples.get(bucket, [])
        as_planned = [draft for draft in in_bucket if draft.fits_the_plan(context)]
        examples = [draft.instance for draft in as_planned or in_bucket]
        telling = [one for one in examples if wanted and one in self.rare[wanted]]
        return telling or examples

    def _example(self, examples: Sequence[Instance], attempt: int, rng: Random) -> Instance | None:
        """An instance to imitate. Some tries have none, in case imitating leads nowhere."""
        if not examples or attempt % 8 == 7:
            return None
        example = rng.choice(examples)
        # Imitation serves only the first question under a figure.
        return None if len(self.buckets) > 1 and attempt % 2 else example

    def _best_trial(self) -> _Trial:
        """The subject's first maker whose answers vary enough, or else the most varied."""
        trials = []
        for maker in self.spec.subject.makers(self.spec, Random(f"{self.seed}/makers")):
            versions = self._trial_versions(maker, Random(f"{self.seed}/trial"))
            trials.append(_Trial(maker, versions))
            if _variety(versions) >= _ENOUGH_ANSWERS or (self.is_lone and versions):
                break
        return max(trials, key=lambda trial: (_variety(trial.versions), len(trial.versions)))

    def _trial_versions(self, maker: InstanceMaker, rng: Random) -> list[Drafts]:
        versions: list[Drafts] = []
        for attempt in range(_LONG_TRIAL if maker.is_own else _MOST_TRIES):
            contexts = self._contexts(maker, rng, attempt, frozenset())
            if drafts := self._drafts(maker, contexts, None):
                versions.append(drafts)
                if self.is_lone or _is_long_enough(versions):
                    break
        return versions

    def _contexts(
        self, maker: InstanceMaker, rng: Random, paper: int, taken: frozenset[str]
    ) -> list[Context]:
        """What is dealt to this paper, for each question under the figure."""
        spec, kinds = self.spec, self.spec.kinds
        contexts = []
        for at, ask in enumerate(spec.asks):
            right_count = 1
            if ask.type.allows_several:
                right_count += deal(f"{self.seed}/right{at}", OPTIONS - 1, paper)
            companions = [kind.name for other, kind in enumerate(kinds) if other != at]
            contexts.append(
                Context(
                    rng=rng,
                    type=ask.type,
                    level=ask.level,
                    settings=ask.settings,
                    is_own_instance=maker.is_own,
                    companions=tuple(companions),
                    right_count=right_count,
                    taken=taken,
                    assets=spec.assets,
                    seed=self.seed,
                    paper=paper,
                    turn=spec.turn,
                    right_place=partial(deal, f"{self.seed}/letter{at}", paper=paper),
                    peers=self.peers,
                    allows_long_shot=deal(f"{self.seed}/long{at}", _LONG_SHOTS, paper) == 0,
                )
            )
        return contexts

    def _drafts(
        self, maker: InstanceMaker, contexts: Sequence[Context], like: Instance | None
    ) -> Drafts:
        """A draft of each kind on one new instance; none if the instance does not suit them."""
        kinds = self.spec.kinds
        kind, drafts = kinds[0], []
        try:
            instance = maker.make(contexts[0], like)
            for kind, context, expected in zip(kinds, contexts, self.expected, strict=True):
                drafts.append(make_draft(kind, instance, context, expected))
        except UnsuitableError as objection:
            self.objection = f"{kind.name}: {objection}"
            return []
        return drafts

    def _failure(self) -> str:
        if not self.maker.is_generator:
            return self.objection
        return (
            f"no {self.spec.subject.figure_key} with these settings suits it. "
            f"On the last one tried, for {self.objection}"
        )


def _is_long_enough(trial: Sequence[Drafts]) -> bool:
    if len(trial) < _TRIAL:
        return False
    variety, chooses_options = _variety(trial), any(draft.chooses_options for draft in trial[0])
    if variety < (OPTIONS if chooses_options else _ENOUGH_ANSWERS):
        return len(trial) >= _LONGEST_TRIAL
    if variety < _MOST_BUCKETS or chooses_options:
        return len(trial) >= _LONG_TRIAL
    return True


def _variety(versions: Sequence[Drafts]) -> int:
    """How many answers the least varied question has shown."""
    columns = [{draft.copyable for draft in column} for column in zip(*versions, strict=True)]
    return min((_MOST_BUCKETS if None in seen else len(seen) for seen in columns), default=0)


def _uses(drafts: Drafts) -> set[str]:
    used: set[str] = set()
    for draft in drafts:
        used |= draft.kind.identity(draft.instance, draft.params) | draft.kind.ideas(draft.params)
        # A generated figure appears once on a paper; a teacher may ask much about their own.
        notation = draft.instance.stored.notation
        if notation and not draft.context.is_own_instance:
            used.add(notation)
    return used


def _with_keys(drafts: Drafts) -> Version:
    try:
        return Version(drafts, [make_key(draft) for draft in drafts])
    except UnsuitableError as objection:
        raise InputError(str(objection)) from None


def _confirm(version: Version) -> None:
    """Answer each question again by its second method, and stop if that disagrees."""
    for draft in version.drafts:
        kind, instance, params, answer = draft.kind, draft.instance, draft.params, draft.answer
        if (second := kind.check(instance, params)) != answer:
            _, notation, conventions = instance.stored
            raise KeyCheckError(
                f"Two methods disagree on a {kind.name} key ({answer} against {second}), so "
                f"nothing was written. This is a fault in qgen: please report it, with "
                f"{notation} {' '.join(conventions.values())} {params}"
            )
