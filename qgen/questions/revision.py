"""Applies corrections to questions that are already printed. Nothing is drawn again here."""

from collections.abc import Sequence
from random import Random

from qgen.questions.kind import Context
from qgen.questions.options import Draft, Keyed, make_key
from qgen.questions.question import Question
from qgen.questions.registry import kind_named, load_instance
from qgen.questions.rewriting import is_rewriting
from qgen.questions.subject import QuestionSpec
from qgen.questions.versions import Version
from qgen.questions.words import put_in_words, restored_choices
from qgen.settings import Table
from qgen.wording.templates import Wording


def revised(
    questions: Sequence[Question], spec: QuestionSpec, wording: Wording
) -> list[Question] | None:
    """One group's questions with the spec's corrections and today's wording.

    Each keeps its instance, and its options keep their places. None if they cannot.
    """
    instance = load_instance(questions[0].instance)
    drafts, keys = [], []
    for question, ask in zip(questions, spec.asks, strict=True):
        context = Context(Random(0), ask.type, ask.level, ask.settings, assets=spec.assets)
        params = ask.kind.revised_params(instance, question.params, context)
        if params is None:
            return None
        answer = ask.kind.solve(instance, params)
        candidates = ask.kind.candidates(instance, params) if ask.type.has_options else ()
        draft = Draft(ask.kind, instance, params, context, answer, candidates, None)
        drafts.append(draft)
        if params == question.params:
            choices = tuple(restored_choices(question, ask.kind, instance, answer))
            mistakes = dict(question.mistakes)
            keys.append(Keyed(choices, question.key, question.places, mistakes, question.labels))
        else:
            keys.append(make_key(draft))
    worded = put_in_words(Version(drafts, keys), wording)
    return [new._replace(edition=old.edition) for old, new in zip(questions, worded, strict=True)]


def is_same_draw(one: Question, other: Question) -> bool:
    """Whether drawing again gave the very same question."""

    def drawn(question: Question) -> tuple[object, ...]:
        asked = (question.kind, question.type, question.params, question.choices, question.key)
        return *asked, question.instance.notation, question.stem

    return drawn(one) == drawn(other)


def own_texts(question: Question) -> list[str]:
    """All that the teacher may have written of a question."""
    return [question.shared, *kind_named(question.kind).own_texts(question.params)]


def has_same_answer(question: Question, earlier: Question) -> bool:
    """Whether the key stays. For a teacher's written question, only a marking guide shows that."""
    guide = question.params.get("solution")
    if question.type.is_written and guide is not None:
        return bool(guide) and guide == earlier.params.get("solution")
    return question.key == earlier.key and _key_formulas(question) == _key_formulas(earlier)


def _key_formulas(question: Question) -> list[str]:
    formula = question.params.get("formula")
    return key_formulas(formula) if formula else []


def key_formulas(written: Table) -> list[str]:
    """What works out the key of a teacher's question with variables; empty if it is simply stated.

    Two formulas may agree by chance on one paper's values, so keys alone cannot be compared.
    """
    if not any("{{" in one for one in written["answer"]):
        return []
    given = (*written["answer"], *written["variables"].values())
    return sorted(one.replace(" ", "") for one in given if "{{" in one)


def is_rewritten(question: Question, earlier: Question) -> bool:
    return any(map(is_rewriting, own_texts(question), own_texts(earlier)))


def is_corrected_form(question: Question, earlier: Question) -> bool:
    """Whether it is the same version of a teacher's question, though its words may be corrected."""

    def drawn(one: Question) -> tuple[object, ...]:
        return one.type, one.instance, one.params.get("values")

    if drawn(question) != drawn(earlier) or len(question.options) < len(earlier.options):
        return False
    return not is_rewritten(question, earlier)


def identities(question: Question) -> set[str]:
    """What makes it the same as a question of another exam."""
    return kind_named(question.kind).identity(load_instance(question.instance), question.params)


def uses(question: Question) -> set[str]:
    """What a question that is newly drawn for the same paper must keep clear of."""
    return identities(question) | kind_named(question.kind).ideas(question.params)
