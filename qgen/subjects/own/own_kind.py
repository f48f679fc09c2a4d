"""What the kinds `custom` and `bank` share: asking one of the teacher's own questions."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from qgen.answers import (
    ANSWER_TYPES,
    LETTERS,
    MCQ,
    MSQ,
    NAT,
    NO_LABELS,
    SEQ,
    SET,
    WRITTEN,
    Labels,
)
from qgen.questions.instance import Instance
from qgen.questions.kind import Answer, Choice, Context, FixedOptions, Kind, Params
from qgen.questions.schedule import deal
from qgen.subjects.own import keys
from qgen.subjects.own.option_order import kept_order, shuffled_order
from qgen.subjects.own.own_question import OwnQuestion, OwnVersion, own_question
from qgen.subjects.own.references import held_in_place, keeps_meaning, relettered
from qgen.subjects.own.variables import values_text

_FORMULA_KEYS = ("variables", "require", "text", "options", "answer", "decimals", "markdown")
_SAMPLES = 5  # for the moderator


class OwnKind(Kind[Instance]):
    """Asks one of the teacher's own questions.

    Its params hold all that was printed. One that would have its usual value is left out.

    text, options, solution     with the variables filled in; the options in the spec's order
    image, image_width, markdown
    right, printed              the spec's letters: of the right options, and in printed order
    moved                       each moved option's printed letter, if the solution needs them
    key, places, labels         of a question without options
    values, formula             this version's values, and the question as it was written
    """

    topic = "custom"
    types = (MCQ, MSQ, NAT, SET, SEQ, WRITTEN)
    shares_figure = False
    varies_by_level = False
    deals_versions = True

    def drawn_params(self, instance: Instance, context: Context) -> Params:
        """This paper's version of the question that `context.settings` write.

        Every answer is dealt once before any is dealt again, and so is every version with it.
        """
        question = own_question(context.settings, context.type)
        stock = question.stock(context.seed)
        turn = context.paper // len(stock)
        alike = stock[deal(f"{context.seed}/answers", len(stock), context.paper)]
        version = alike[deal(f"{context.seed}/values", len(alike), turn)]
        if self._wording(instance, question, version) in context.taken:
            versions = [one for same_answer in stock for one in same_answer]
            free = [
                v for v in versions if self._wording(instance, question, v) not in context.taken
            ]
            version = context.rng.choice(free or [version])
        order = list(LETTERS[: len(version.options)])
        if context.settings["shuffle_options"]:
            order = shuffled_order(version.text, version.options, version.answer, context)
        return _params(instance, question, version, order, context)

    def corrected_params(
        self, instance: Instance, printed: Params, context: Context
    ) -> Params | None:
        """A printed question as `context.settings` now write it, with its values and order."""
        question, draw = own_question(context.settings, context.type), printed.get("values", {})
        version = question.version(draw) if question.variables.allows(draw) else None
        if version is None:
            return None
        order: list[str] | None = []
        if context.type.has_options:
            is_shuffled = context.settings["shuffle_options"]
            order = kept_order(printed, version.text, version.options, is_shuffled)
        return None if order is None else _params(instance, question, version, order, context)

    def solve(self, instance: Instance, params: Params) -> Answer:
        return frozenset(params["right"]) if "right" in params else str(params["key"])

    def check(self, instance: Instance, params: Params) -> Answer:
        """The key is the teacher's word, so there is nothing to compute twice."""
        return self.solve(instance, params)

    def candidates(self, instance: Instance, params: Params) -> Sequence[Choice]:
        return FixedOptions(params["printed"])

    def labels(self, instance: Instance, params: Params) -> Labels:
        aliases = tuple(params.get("aliases", {}).items())
        return Labels(tuple(params["labels"]), aliases) if "labels" in params else NO_LABELS

    def decimal_places(self, answer: Answer, params: Params) -> int | None:
        places: int | None = params.get("places")
        return places

    def identity(self, instance: Instance, params: Params) -> set[str]:
        notation = instance.stored.notation
        return {wording_identity(notation, params["image"], params["text"], params["options"])}

    def own_texts(self, params: Params) -> Sequence[str]:
        return params["text"], " ".join(sorted(params["options"])), params["image"]

    def _wording(self, instance: Instance, question: OwnQuestion, version: OwnVersion) -> str:
        notation, image = instance.stored.notation, question.written["image"]
        return wording_identity(notation, image, version.text, version.options)

    def explain(self, instance: Instance, params: Params) -> Mapping[str, object]:
        if "formula" not in params:
            return {}
        question = own_question(params["formula"], ANSWER_TYPES[params["formula"]["type"]])
        return {"values": values_text(params["values"]), "samples": _samples(question)}

    def notices(self, params: Params) -> Iterator[str]:
        if params.get("has_guessed_labels"):
            yield (
                f'has no "labels", so qgen took these: {", ".join(params["labels"][:12])}'
                f"{' and more' if params['labels'][12:] else ''}. An answer with any other label "
                "is held for you to decide. List all that a student might write in labels = [...]."
            )
        order, options = params.get("printed", []), tuple(params["options"])
        if order != sorted(order) and not keeps_meaning(params["text"], options, order):
            yield (
                "has an option that refers to others, and an earlier build shuffled them. Check "
                "its key, or give its entry a new redraw number."
            )
        elif held := params.get("held"):
            yield (
                f"keeps {', '.join(held)} in place when its options are shuffled, since it seems "
                "to refer to options by their letters or places."
            )


def wording_identity(notation: str, image: str, text: str, options: Sequence[str]) -> str:
    return f"custom {notation} {image} {text} {list(options)}"


def _params(
    instance: Instance,
    question: OwnQuestion,
    version: OwnVersion,
    order: Sequence[str],
    context: Context,
) -> Params:
    written = question.written
    params: Params = {
        "text": version.text,
        "solution": version.solution,
        "image": written["image"],
        "options": list(version.options),
        **question.key(version, Fraction(context.settings.get("tolerance") or 0)),
    }
    unusual: dict[str, Any] = {key: written[key] for key in ("markdown", "image_width", "labels")}
    if question.has_variables:
        formula = {key: written[key] for key in _FORMULA_KEYS}
        unusual |= {"values": dict(version.draw), "formula": formula | {"type": question.type.name}}
    if version.options:
        params["printed"] = list(order)
        unusual |= _after_shuffling(instance, question, version, order)
        if context.settings["shuffle_options"]:
            unusual["held"] = held_in_place(version.text, version.options)
    elif "key" not in params:
        labels = keys.guessed_labels(question.type, version.answer, version.text, instance.labels())
        params["key"] = keys.labels_key(question.type, version.answer, labels)
        unusual |= {"labels": list(labels.names), "aliases": dict(labels.aliases)}
        unusual["has_guessed_labels"] = labels not in instance.labels()
    return params | {key: value for key, value in unusual.items() if value}


def _after_shuffling(
    instance: Instance, question: OwnQuestion, version: OwnVersion, order: Sequence[str]
) -> Params:
    """The solution with this paper's letters; or, if that is unsure, where the options went."""
    moves = {was: now for now, was in zip(LETTERS, order, strict=False) if was != now}
    if not (moves and version.solution):
        return {}
    solution = relettered(
        version.solution,
        moves,
        "\n".join([version.text, *version.options]),
        markdown=question.markdown,
        has_figure=bool(instance.stored.notation or question.written["image"]),
    )
    return {"moved": dict(sorted(moves.items()))} if solution is None else {"solution": solution}


def _samples(question: OwnQuestion) -> list[SimpleNamespace]:
    """A few versions, for a person to check the formula by."""
    return [
        SimpleNamespace(values=values_text(version.draw), answer=version.copyable)
        for version in question.survey[:_SAMPLES]
    ]
