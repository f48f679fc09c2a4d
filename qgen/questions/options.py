"""From an answer to options, a key, and the wrong keys that mistakes lead to."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from qgen.answers import LETTERS, NO_LABELS, AnswerType, Labels
from qgen.questions import distractors
from qgen.questions.expectations import NO_EXPECTATIONS, Expectations, Sighting
from qgen.questions.instance import Instance
from qgen.questions.kind import (
    OPTIONS,
    Answer,
    AnyKind,
    Choice,
    Context,
    FixedOptions,
    Params,
    UnsuitableError,
)

_SET_TRIES = 3  # choices of options, of which the one that shows most mistakes is kept


class Draft(NamedTuple):
    """A question that has its answer, and no options or key yet."""

    kind: AnyKind
    instance: Instance
    params: Params
    context: Context
    answer: Answer
    candidates: Sequence[Choice]
    copyable: Answer | None  # what a neighbour could copy; None if the letters say it all
    expected: Expectations = NO_EXPECTATIONS

    @property
    def chooses_options(self) -> bool:
        """Whether the engine has options to choose for it."""
        return self.context.type.has_options and not isinstance(self.candidates, FixedOptions)

    @property
    def right(self) -> list[Choice]:
        return [choice for choice in self.candidates if is_right(choice, self.answer)]

    @property
    def wrong(self) -> list[Choice]:
        return [choice for choice in self.candidates if not is_right(choice, self.answer)]

    @property
    def offered(self) -> list[Choice]:
        """All that may become an option, but for what mistakes give."""
        if isinstance(self.answer, Choice):
            near = distractors.near_numbers(self.answer, self.candidates, self.expected)
            return [*self.candidates, *near]
        return list(self.candidates)

    @property
    def suits_its_deal(self) -> bool:
        """Whether plausible options can give the letter, or the number right, that was dealt."""
        context, expected = self.context, self.expected
        if not self.chooses_options:
            return True
        if isinstance(self.answer, Choice):
            if expected.range_starts and not expected.is_plausible(self.answer):
                return False  # no wrong option would look like it, so it would stand out as the key
            offered = list({*self.offered} - {self.answer})
            others = list(filter(expected.is_plausible, offered))
            if len(others) < OPTIONS - 1:
                if len(expected.range_starts) >= OPTIONS - 1:
                    return False
                others = offered  # some options will have to be implausible
            place = distractors.place_of(self.answer, context, expected)
            return distractors.can_place(self.answer, others, place)
        if expected.even_fours and not context.type.allows_several:
            return self.fits_the_plan(context)
        right, wrong, place = self.right, self.wrong, context.right_place(OPTIONS)
        if sum(map(expected.is_in_doubt, expected.times_offered)) > OPTIONS:
            right = list(filter(expected.is_in_doubt, right))
            wrong = list(filter(expected.is_in_doubt, wrong))
        if len(right) < context.right_count or len(wrong) < OPTIONS - context.right_count:
            return False
        return not isinstance(self.copyable, Choice) or distractors.can_place(
            self.copyable, wrong, place
        )

    def fits_the_plan(self, context: Context) -> bool:
        """Whether, of the options that are planned for a paper, just the dealt one is right."""
        planned = distractors.planned_options(context, self.expected)
        if not planned or planned[context.right_place(OPTIONS)] not in self.right:
            return False
        return len(set(planned).intersection(self.wrong)) == OPTIONS - 1


class Keyed(NamedTuple):
    """What a draft lacks: its options, its key, and the wrong key of each mistake."""

    choices: tuple[Choice, ...]
    key: str
    places: int | None
    mistakes: dict[str, str]
    labels: Labels = NO_LABELS


def is_right(choice: Choice, answer: Answer) -> bool:
    return choice in answer if isinstance(answer, frozenset) else choice == answer


def make_draft(
    kind: AnyKind, instance: Instance, context: Context, expected: Expectations
) -> Draft:
    """Choose what to ask about the instance, and solve it. Raises UnsuitableError."""
    params = kind.choose_params(instance, context)
    answer = kind.solve(instance, params)
    candidates = kind.candidates(instance, params) if context.type.has_options else ()
    return with_expectations(
        Draft(kind, instance, params, context, answer, candidates, None), expected
    )


def with_expectations(draft: Draft, expected: Expectations) -> Draft:
    """The draft with these expectations, and with what its paper will show of the answer."""
    draft = draft._replace(expected=expected, copyable=draft.answer)
    if draft.context.type.is_written or draft.kind.deals_versions:
        return draft._replace(copyable=None)
    if draft.context.type.has_options and isinstance(draft.answer, frozenset):
        return draft._replace(copyable=_one_right_choice(draft))
    return draft


def _one_right_choice(draft: Draft) -> Choice | None:
    """The right choice that an MCQ will offer; None for an MSQ, which may offer several."""
    right, wrong = draft.right, draft.wrong
    if right and draft.context.type.allows_several:
        return None
    if right and wrong:
        return distractors.one_of_the_right(right, wrong, draft.context, draft.expected)
    change = f"Change the {draft.instance.stored.key}"
    if right:
        raise UnsuitableError(f'every option would be right. {change}, or use type = "MSQ".')
    raise UnsuitableError(f"no option would be right. {change}, or choose another kind.")


def expectations_from(trial: Sequence[Draft]) -> Expectations:
    """What these versions of one question would lead a student to expect of the next."""
    if not trial[0].chooses_options or trial[0].context.is_own_instance:
        return NO_EXPECTATIONS
    if isinstance(trial[0].answer, Choice) and len({draft.answer for draft in trial}) == 1:
        return NO_EXPECTATIONS  # the answer is forced, so only its letter can vary
    sightings = []
    for at, draft in enumerate(trial):
        needs_mistakes = isinstance(draft.answer, Choice) and at < 2 * OPTIONS
        mistakes = _mistaken_answers(draft) if needs_mistakes else {}
        sightings.append(Sighting(draft.answer, draft.offered, mistakes))
    return Expectations(sightings)


def _mistaken_answers(draft: Draft) -> dict[str, Answer]:
    answers = draft.kind.mistakes(draft.instance, draft.params)
    return {name: wrong for name, wrong in answers.items() if wrong != draft.answer}


def make_key(draft: Draft) -> Keyed:
    """Choose the options, if the type has any, and write the key."""
    if draft.context.type.is_written:
        return Keyed((), draft.context.type.key_for(draft.answer, None), None, {})
    mistakes = _mistaken_answers(draft)
    if not draft.context.type.has_options:
        return _without_options(draft, mistakes)
    if isinstance(draft.candidates, FixedOptions):
        return _with_options(draft.candidates, draft, mistakes)
    if isinstance(draft.answer, frozenset):
        tries = range(_SET_TRIES if mistakes else 1)
        tried = (_with_options(_right_and_wrong(draft), draft, mistakes) for _ in tries)
        return max(tried, key=lambda keyed: len(keyed.mistakes))
    assert not isinstance(draft.answer, tuple), "an option that is a list must be given as text"
    unwanted = draft.kind.far_fetched | draft.expected.reflections
    from_mistakes = [
        wrong
        for name, wrong in mistakes.items()
        if isinstance(wrong, Choice) and name not in unwanted
    ]
    options = distractors.options_for_one(
        draft.answer, draft.candidates, from_mistakes, draft.context, draft.expected
    )
    return _with_options(options, draft, mistakes)


def _without_options(draft: Draft, mistakes: Mapping[str, Answer]) -> Keyed:
    answer_type = draft.context.type
    places = draft.kind.decimal_places(draft.answer, draft.params)
    labels = draft.kind.labels(draft.instance, draft.params) if answer_type.is_list else NO_LABELS
    key = answer_type.key_for(draft.answer, places, labels)
    wrong_keys = {}
    for name, wrong in mistakes.items():
        if wrong_key := _mistaken_key(answer_type, wrong, key, places, labels):
            wrong_keys[name] = wrong_key
    return Keyed((), key, places, wrong_keys, labels)


@lru_cache(maxsize=4096)
def _mistaken_key(
    answer_type: AnswerType, wrong: Answer, key: str, places: int | None, labels: Labels
) -> str | None:
    """The key for a mistake's answer. It is cached, since the same few numbers recur."""
    return answer_type.mistaken_key(wrong, key, places, labels)


def _right_and_wrong(draft: Draft) -> list[Choice]:
    """The options of a question whose answer is a set."""
    context, expected = draft.context, draft.expected
    right, wrong = draft.right, draft.wrong
    if isinstance(draft.copyable, Choice):
        return distractors.options_with_one_right(draft.copyable, wrong, context, expected)
    return distractors.options_with_several_right(right, wrong, context, expected)


def with_right_placed(context: Context, right: Choice, wrong: Sequence[Choice]) -> list[Choice]:
    """The options, with the right one at the letter that is dealt to this paper."""
    place = context.right_place(len(wrong) + 1)
    return [*wrong[:place], right, *wrong[place:]]


def letters_of(choices: Sequence[Choice], answer: Answer) -> str:
    """The key of a question with these options, such as "A;C"."""
    lettered = zip(LETTERS, choices, strict=False)
    return ";".join(letter for letter, choice in lettered if is_right(choice, answer))


def _with_options(choices: list[Choice], draft: Draft, mistakes: Mapping[str, Answer]) -> Keyed:
    if len(choices) < 2:
        larger = f"Use a larger {draft.instance.stored.key}"
        raise UnsuitableError(f"there are too few options to choose from. {larger}.")
    key = letters_of(choices, draft.answer)
    wrong_keys = {}
    for name, wrong in mistakes.items():
        letters = letters_of(choices, wrong)
        can_be_chosen = draft.context.type.allows_several or len(letters) == 1
        if can_be_chosen and letters not in ("", key):
            wrong_keys[name] = letters
    return Keyed(tuple(choices), key, None, wrong_keys)
