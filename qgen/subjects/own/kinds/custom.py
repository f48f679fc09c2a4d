"""The teacher's own question, on any subject."""

from collections.abc import Mapping, Set
from typing import ClassVar

from qgen.answers import MCQ, MSQ, NAT, WRITTEN, AnswerType
from qgen.errors import InputError
from qgen.questions.instance import Instance
from qgen.questions.kind import Context, Params, Settings
from qgen.questions.own_options import right_letters
from qgen.settings import Setting, Table, text
from qgen.subjects.own.filling import has_gaps
from qgen.subjects.own.own_kind import OwnKind
from qgen.subjects.own.own_question import OWN_KEYS, own_question


class Custom(OwnKind):
    """The level is only a label, and sets the estimated time."""

    name = "custom"
    summary = "your own question, with options, a number, a list or a written answer"
    settings: ClassVar = OWN_KEYS | {"id": Setting(text, "", draws=False)}  # its name in a bank

    def default_type(self, settings: Settings) -> AnswerType:
        options, answer = settings["options"], settings["answer"]
        if not options:
            return NAT if answer else WRITTEN
        if any(map(has_gaps, answer)):
            return MSQ if len(answer) > 1 else MCQ
        try:
            return MSQ if len(right_letters(options, answer)) > 1 else MCQ
        except InputError:
            return MCQ  # `check_settings` will say what is wrong

    def complete_entry(self, entry: Table, stated: Set[str], files: Mapping[str, bytes]) -> None:
        if entry["count"] > 1 and self.is_fixed(entry):
            raise InputError(
                'with "count", it would print the same question again. Give it variables, or '
                "write each question out."
            )

    def check_settings(self, settings: Settings, answer_type: AnswerType) -> None:
        own_question(settings, answer_type).check()

    def is_fixed(self, settings: Settings) -> bool:
        return not settings["variables"]

    def choose_params(self, instance: Instance, context: Context) -> Params:
        return self.drawn_params(instance, context)

    def revised_params(self, instance: Instance, params: Params, context: Context) -> Params | None:
        return self.corrected_params(instance, params, context)
