"""Every key that a spec may have. docs/spec.md describes them."""

import re
from collections.abc import Sequence

from qgen import limits
from qgen.answers import ANSWER_TYPES, SEQUENCE_RULES, SET_RULES
from qgen.errors import InputError
from qgen.exam.counting import EXTRA_ANSWER_RULES
from qgen.questions.kind import LEVELS
from qgen.questions.registry import all_subjects, figure_subjects, kind_named
from qgen.settings import Setting, amount, flag, list_of, one_of, table_of, text, whole
from qgen.wording.widths import read_width

_PENALTY = amount(0, 10)
_SMALLEST_FONT_SIZE = 8  # points
_NARROWEST_MARGIN = 10  # millimetres: about the least that an office printer reaches
_MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72}
_PENALISED = [one.lower() for one in ANSWER_TYPES.values() if "penalty" in one.marking_keys]
_PENALTIES = table_of(dict.fromkeys(_PENALISED, Setting(_PENALTY)))
_LIST_RULES = table_of({"set": Setting(one_of(SET_RULES)), "seq": Setting(one_of(SEQUENCE_RULES))})


def _penalties(value: object) -> object:
    """The penalty of each type. One number is for MCQs, the only type that GATE penalises."""
    return _PENALTIES(value if isinstance(value, dict) else {"mcq": value})


def _list_rules(value: object) -> object:
    """The rule for partial credit of each list type. `true` chooses the usual ones."""
    if isinstance(value, bool):
        return {"set": "net", "seq": "prefix"} if value else {"set": "none", "seq": "none"}
    if isinstance(value, str):
        rule = one_of([*SET_RULES, *SEQUENCE_RULES])(value)
        value = {"set": rule} if rule in SET_RULES else {"seq": rule}
        if rule == "none":
            value["seq"] = rule
    return _LIST_RULES(value)


def _font_size(value: object) -> object:
    """A size in points, from a number or from text such as "12pt"."""
    if isinstance(value, str):
        value = value.strip().lower().removesuffix("pt")
    return amount(_SMALLEST_FONT_SIZE, limits.LARGEST_FONT_SIZE)(value)


def _margin(value: object) -> float:
    """A length in millimetres, from a number of them or from text such as "2cm" or "0.75in"."""
    least, most = _NARROWEST_MARGIN, limits.WIDEST_MARGIN
    given = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,9})?) ?(mm|cm|in|pt)?", str(value).lower())
    millimetres = round(float(given[1]) * _MILLIMETRES[given[2] or "mm"], 2) if given else 0
    if not least <= millimetres <= most:
        raise InputError(f'write from {least} to {most} millimetres, like 15, "2cm" or "0.75in".')
    return millimetres


_MARGINS = table_of(dict.fromkeys(("top", "right", "bottom", "left"), Setting(_margin)))


def _margins(value: object) -> object:
    """The margin of each side that is given. One length is for all four."""
    if not isinstance(value, dict):
        return dict.fromkeys(_MARGINS.settings, _margin(value))
    return _MARGINS(value)


def rounding_step(value: object) -> int | str:
    """What a total is rounded to; 0 for not at all."""
    word = str(value).strip().lower()
    if word in ("0", "none"):
        return 0
    if word in ("1", "1.0", "whole"):
        return 1
    if word in ("0.5", ".5", "1/2", "half"):
        return "1/2"
    raise InputError('write 1 for whole marks, 0.5 for half marks, or "none".')


def percentage(value: object) -> int | str:
    percent: int | str = amount(1, 100)(str(value).strip().removesuffix("%"))
    return percent


def _seed(value: object) -> str:
    if not text(value).strip():
        raise InputError("write a number or some words, or leave the key out.")
    return text(value)


# What may be corrected after the questions are fixed.
PAGE_KEYS = {
    "title": Setting(text, "Examination"),
    "institution": Setting(text, ""),
    "course": Setting(text, ""),
    "date": Setting(text, ""),
    "duration": Setting(text, ""),
    "instructions": Setting(list_of(text), []),
    "logo": Setting(text, "", file="image"),
    "page": Setting(one_of(["A4", "Letter"]), "A4"),
    "layout": Setting(one_of(["roomy", "compact"]), "roomy"),
    "font_size": Setting(_font_size, 10),
    "margins": Setting(_margins, {}, table=_MARGINS),
    "booklet": Setting(flag, False),
    "double_sided": Setting(flag, False),
    "rough_space": Setting(whole(0, 25), 0),
    "large_print": Setting(list_of(text), []),
    "fonts": Setting(list_of(text), [], file="font"),
    "templates": Setting(text, "", file="folder"),
}
# Set for the exam, and overridden by a question.
INHERITED_KEYS = {
    "level": Setting(one_of(LEVELS), "medium"),
    **{key: one for subject in all_subjects() for key, one in subject.conventions.items()},
    "shuffle_options": Setting(flag, False),
    "markdown": Setting(flag, False),
}
EXAM_KEYS = {
    **PAGE_KEYS,
    **INHERITED_KEYS,
    "seed": Setting(_seed),
    "shuffle_questions": Setting(flag, False),
    "marking": Setting(
        table_of(
            {
                "penalty": Setting(_penalties, table=_PENALTIES),
                "partial": Setting(one_of(SET_RULES)),
                "list_partial": Setting(_list_rules, table=_LIST_RULES),
                "tolerance": Setting(amount(0, 1000)),
                "floor": Setting(flag),
                "extra_answers": Setting(one_of(EXTRA_ANSWER_RULES)),
                "round_to": Setting(rounding_step),
                "target": Setting(percentage),
            }
        ),
        {},
    ),
}
# Of every [[question]] and [[question.part]].
_ENTRY_KEYS = {
    "count": Setting(whole(1, limits.QUESTIONS), 1),
    **{key: subject.figure_setting for key, subject in figure_subjects().items()},
    "section": Setting(text),
    "attempt": Setting(whole(1, limits.QUESTIONS)),
    "or": Setting(flag, False),
    "tags": Setting(list_of(text), []),
    "redraw": Setting(list_of(whole(0, 10**6)), [0]),
}
# Of one that has a kind.
QUESTION_KEYS = {
    "kind": Setting(list_of(text)),
    "type": Setting(list_of(one_of(ANSWER_TYPES))),
    "marks": Setting(list_of(amount(0, 1000)), [1]),
    **_ENTRY_KEYS,
    "twin": Setting(list_of(whole(1, 10**6)), []),
    "space": Setting(whole(0, 25)),
    "penalty": Setting(_PENALTY),
    "partial": Setting(one_of(SET_RULES)),
    "list_partial": Setting(_list_rules, table=_LIST_RULES),
    "tolerance": Setting(amount(0, 1000)),
}
# Of one that has parts.
PARENT_KEYS = {
    **_ENTRY_KEYS,
    "marks": Setting(amount(0, 1000)),
    "attempt_parts": Setting(whole(1, limits.PARTS)),
    "text": Setting(text, ""),
    "image": Setting(text, "", file="image"),
    "image_width": Setting(read_width, ""),
    "part": Setting(lambda tables: tables),
}


def entry_keys(kinds: Sequence[str]) -> dict[str, Setting]:
    """The keys of an entry with these kinds, or with none and so with parts."""
    keys = (QUESTION_KEYS if kinds else PARENT_KEYS) | INHERITED_KEYS
    for name in kinds:
        keys |= kind_named(name).settings
    return keys
