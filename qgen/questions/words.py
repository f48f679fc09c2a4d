"""Puts a version into words, and later explains it, through its kind's template."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import NamedTuple

from markupsafe import Markup, escape

from qgen.answers import LETTERS, AnswerType
from qgen.errors import KeyCheckError
from qgen.exact import decimal_places, fixed, simplest, typeset
from qgen.questions.instance import Instance
from qgen.questions.kind import Answer, AnyKind, Choice, Params
from qgen.questions.options import is_right, letters_of
from qgen.questions.question import Question
from qgen.questions.registry import figure_subjects, kind_named, load_instance, subject_of
from qgen.questions.versions import Version
from qgen.wording.conventions import compact_form, standing_alone
from qgen.wording.markup import plain
from qgen.wording.templates import Wording

_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")
_NO_FIGURE = SimpleNamespace(notation="")


class Explanation(NamedTuple):
    setting: Markup  # the stem, less its figure if the working draws that again
    working: Markup
    reasons: list[SimpleNamespace]  # for each option: letter, text, right, why


def put_in_words(version: Version, wording: Wording) -> list[Question]:
    """The version's questions, as they are printed and recorded."""
    instance = version.drafts[0].instance
    facts = instance.template_facts([draft.kind for draft in version.drafts])
    questions, stem = [], ""
    for draft, keyed in zip(version.drafts, version.keys, strict=True):
        template, answer_type = f"kinds/{draft.kind.name}", draft.context.type
        view = _view(facts, answer_type, draft.params)
        stem = stem or _stem(draft.kind, instance, view, wording)
        text = wording.marked(template, "ask", view)
        options = tuple(str(wording.say(template, "option", view, one)) for one in keyed.choices)
        options = _in_one_format(options, keyed.choices)
        if len(set(map(plain, options))) < len(options):
            raise KeyCheckError(f"Two options of a {draft.kind.name} question read the same.")
        questions.append(
            Question(
                kind=draft.kind.name,
                type=answer_type,
                key=keyed.key,
                stem=standing_alone(stem),
                text=standing_alone(text),
                compact_stem=compact_form(stem),
                compact_text=compact_form(text),
                options=options,
                choices=tuple(map(str, keyed.choices)),
                instance=instance.stored,
                params=draft.params,
                places=keyed.places,
                mistakes=keyed.mistakes,
                labels=keyed.labels,
            )
        )
    return questions


def _in_one_format(options: tuple[str, ...], choices: Sequence[Choice]) -> tuple[str, ...]:
    """Options that are bare numbers, all with as many decimals as any of them needs."""
    numbers = [one for one in choices if not isinstance(one, str)]
    if [option.strip() for option in options] != list(map(typeset, numbers)):
        return options
    needed = [decimal_places(number) for number in numbers]
    places = max([count or 0 for count in needed], default=0)
    sign = ""
    if None in needed:
        places, sign = 2, "≈\N{NO-BREAK SPACE}"
        while len({fixed(number, places) for number in numbers}) < len(numbers):
            places += 1
    return tuple(sign + fixed(number, places).replace("-", "−") for number in numbers)


def with_compact_forms(questions: Sequence[Question], wording: Wording) -> list[Question]:
    """One group's questions with their compact wording, which a roomy exam does not record.

    Where today's wording is no longer what was printed, they stay as they are.
    """
    if any(one.compact_stem or one.compact_text for one in questions):
        return list(questions)
    instance = load_instance(questions[0].instance)
    kinds = [kind_named(question.kind) for question in questions]
    facts = instance.template_facts(kinds)
    completed, stem = [], ""
    for question, kind in zip(questions, kinds, strict=True):
        view = _view(facts, question.type, question.params)
        stem = stem or _stem(kind, instance, view, wording)
        text = wording.marked(f"kinds/{kind.name}", "ask", view)
        if (standing_alone(stem), standing_alone(text)) != (question.stem, question.text):
            return list(questions)
        completed.append(
            question._replace(compact_stem=compact_form(stem), compact_text=compact_form(text))
        )
    return completed


def explain(question: Question, wording: Wording) -> Explanation:
    """Solve the question again for its working, and stop if that disagrees with the key."""
    kind, params = kind_named(question.kind), question.params
    instance = load_instance(question.instance)
    answer = kind.solve(instance, params)
    choices = restored_choices(question, kind, instance, answer)
    if _key(answer, choices, question) != question.key:
        raise KeyCheckError(
            f"Solving a {kind.name} question again does not give its recorded key "
            f"({question.key}). Restore exam.json if it was edited; otherwise please report this."
        )
    template = f"kinds/{kind.name}"
    view = _view_of(question, instance)
    facts = SimpleNamespace(answer=answer, **kind.explain(instance, params))
    reasons = []
    for letter, text, choice in zip(LETTERS, question.options, choices, strict=False):
        right = is_right(choice, answer)
        why = wording.say(template, "why", view, facts, choice, right, optional=True)
        mistakes = [
            name
            for name, key in question.mistakes.items()
            if key == letter and name not in kind.far_fetched
        ]
        if right and not why.strip():
            why = wording.say("mistakes", "right_option")
        elif not right and not isinstance(answer, frozenset):
            why += " " + wording.say("mistakes", "wrong_option", mistakes, bool(why))
        reasons.append(SimpleNamespace(letter=letter, text=Markup(text), right=right, why=why))
    working = wording.say(template, "solution", view, facts)
    setting = question.stem
    if f'notation="{escape(question.instance.notation)}"' in working:
        setting = re.sub(f"<{question.instance.key} [^>]*/>", "", setting)
    return Explanation(Markup(setting), working, reasons)


def for_moderator(question: Question, wording: Wording) -> Markup:
    """What the moderator's copy adds to the question, if its kind's template adds anything."""
    template = f"kinds/{question.kind}"
    if not wording.macro(template, "for_moderator"):
        return Markup()
    kind, instance = kind_named(question.kind), load_instance(question.instance)
    view = _view_of(question, instance)
    facts = SimpleNamespace(**kind.explain(instance, question.params))
    return wording.say(template, "for_moderator", view, facts)


def marking_lines(question: Question, wording: Wording) -> Markup:
    """A written question's scheme, if its kind has one: a <p> for each line, labelled by share."""
    view = _view_of(question, load_instance(question.instance))
    return wording.say(f"kinds/{question.kind}", "marking_lines", view, optional=True)


def unstated_conventions(question: Question, wording: Wording) -> list[str]:
    """The conventions that the key depends on and the wording does not state.

    Wording that stays the same when a convention changes cannot be stating it.
    """
    kind, instance = kind_named(question.kind), load_instance(question.instance)

    def asked(about: Instance) -> str:
        view = _view_of(question, about)
        ask = wording.say(f"kinds/{kind.name}", "ask", view)
        # A figure's tag may carry the rule as an attribute, which no student sees.
        return Markup(standing_alone(_stem(kind, about, view, wording)) + str(ask)).striptags()

    others = instance.under_other_conventions(kind)
    return [name for name, other in others.items() if asked(other) == asked(instance)]


def is_worded_by(param: str, question: Question, wording: Wording) -> bool:
    """Whether the question or its solution would read otherwise without this one of its params."""
    kind, instance = kind_named(question.kind), load_instance(question.instance)
    answer, template = kind.solve(instance, question.params), f"kinds/{kind.name}"
    facts = SimpleNamespace(answer=answer, **kind.explain(instance, question.params))
    choices = restored_choices(question, kind, instance, answer)

    def said(view: SimpleNamespace) -> list[Markup]:
        options = [wording.say(template, "option", view, choice) for choice in choices]
        solution = wording.say(template, "solution", view, facts)
        return [wording.say(template, "ask", view), *options, solution]

    without = {name: value for name, value in question.params.items() if name != param}
    changed = question._replace(params=without)
    return said(_view_of(question, instance)) != said(_view_of(changed, instance))


def first_divergence(question: Question, mistake: str) -> SimpleNamespace | None:
    """Facts about the first step at which the mistake matters, if that can be shown."""
    kind, instance = kind_named(question.kind), load_instance(question.instance)
    return subject_of(kind.name).first_divergence(kind, instance, question.params, mistake)


def _view(facts: Mapping[str, object], answer_type: AnswerType, params: Params) -> SimpleNamespace:
    """What a kind's template receives as `q`."""
    figures = dict.fromkeys(figure_subjects(), _NO_FIGURE)
    return SimpleNamespace(**{**figures, **facts, "type": answer_type.name, **params})


def _view_of(question: Question, instance: Instance) -> SimpleNamespace:
    """The `q` of a recorded question that stands alone under this instance."""
    facts = instance.template_facts([kind_named(question.kind)])
    return _view(facts, question.type, question.params)


def _stem(kind: AnyKind, instance: Instance, view: SimpleNamespace, wording: Wording) -> str:
    own = wording.marked(f"kinds/{kind.name}", "stem", view, optional=True)
    return str(own or instance.stem(vars(view), wording))


def restored_choices(
    question: Question, kind: AnyKind, instance: Instance, answer: Answer
) -> list[Choice]:
    """What the options stand for, which the record holds only as text."""
    if not question.choices:
        return []
    known = {str(one): one for one in kind.candidates(instance, question.params)}
    if isinstance(answer, Choice):
        known[str(answer)] = answer
    choices: list[Choice] = []
    for text in question.choices:
        if text in known:
            choices.append(known[text])
        elif _NUMBER.fullmatch(text):
            choices.append(simplest(Fraction(text)))
        else:
            choices.append(text)
    return choices


def _key(answer: Answer, choices: Sequence[Choice], question: Question) -> str:
    if question.type.has_options:
        return letters_of(choices, answer)
    return question.type.key_for(answer, question.places, question.labels)
