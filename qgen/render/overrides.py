"""Finds the teacher's macros that would hide something from a paper.

A macro that was written before parts or choice existed prints without error, and leaves them out.
Its words cannot be checked, since they may be in any language. But a page that stays the same when
a fact changes cannot be showing that fact.
"""

from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import NamedTuple

from markupsafe import Markup

from qgen.answers import ANSWER_TYPES
from qgen.errors import InputError
from qgen.exam.counting import BEST, FIRST
from qgen.exam.model import Exam, Paper
from qgen.exam.views import exam_view, printed_view
from qgen.wording.templates import Wording

Views = list[SimpleNamespace]
_OTHER_TEXT = Markup("<p>?</p>")


class _Fact(NamedTuple):
    """Something that a paper must show, if it has it."""

    what: str
    holders: Callable[[SimpleNamespace, SimpleNamespace], Views]  # given the exam and the sheet
    changes: Callable[[SimpleNamespace], dict[str, object]]  # to a holder's attributes
    advice: str = ""


def _items(sheet: SimpleNamespace) -> Views:
    """Every question that has parts, and every part."""
    return [item for part in sheet.parts if part.item for item in _with_parts(part.item)]


def _with_parts(item: SimpleNamespace) -> Iterator[SimpleNamespace]:
    yield item
    for part in item.parts:
        yield from _with_parts(part)


def _sections_with_choice(sheet: SimpleNamespace) -> Views:
    rubrics = [part.rubric for part in sheet.parts if part.rubric]
    return [rubric for rubric in rubrics if rubric.attempt < rubric.offered]


_FACTS = (
    _Fact(
        "the labels of the parts",
        lambda exam, sheet: [q for q in sheet.questions if not q.label.isdigit()],
        lambda q: {"number": "0(z)", "label": "0z", "own_label": "(z)"},
    ),
    _Fact(
        "the text or image that parts share",
        lambda exam, sheet: [item for item in _items(sheet) if item.text or item.image],
        lambda item: {"text": "?", "image": ""},
    ),
    _Fact(
        "the figure that parts share",
        lambda exam, sheet: [item for item in _items(sheet) if item.figure],
        lambda item: {"figure": _OTHER_TEXT},
    ),
    _Fact(
        'the "OR" between questions',
        lambda exam, sheet: [part for part in sheet.parts if part.is_alternative],
        lambda part: {"is_alternative": False},
    ),
    _Fact(
        'the "OR" between parts',
        lambda exam, sheet: [
            part for item in _items(sheet) for part in item.parts if part.is_alternative
        ],
        lambda part: {"is_alternative": False},
    ),
    _Fact(
        "how many questions to answer",
        lambda exam, sheet: _sections_with_choice(sheet),
        lambda rubric: {"attempt": rubric.attempt + 1},
    ),
    _Fact(
        "how many parts to answer",
        lambda exam, sheet: [item.rubric for item in _items(sheet) if item.rubric],
        lambda rubric: {"attempt": rubric.attempt + 1},
    ),
    _Fact(
        "which answers count when a student answers too many",
        lambda exam, sheet: [exam, sheet] if exam.has_choice else [],
        lambda view: {"extra_answers": FIRST if view.extra_answers == BEST else BEST},
        "Put <p>{{ paper.extra_answers(exam) }}</p> in it.",
    ),
    _Fact(
        "the conventions that the compact layout states only once",
        lambda exam, sheet: sheet.conventions,
        lambda convention: {"text": "?"},
        'Put {{ paper.conventions(sheet) }} in it, or set layout = "roomy".',
    ),
)
# A macro that ignores these hides nothing, but the teacher does not get what the spec asks for.
_WISHES = (
    _Fact(
        'layout = "compact"',
        lambda exam, sheet: [part for part in sheet.parts if part.is_compact],
        lambda part: {"is_compact": False},
    ),
    _Fact(
        "booklet = true",
        lambda exam, sheet: [exam] if exam.is_booklet else [],
        lambda exam: {"is_booklet": False},
    ),
    _Fact(
        "booklet = true",
        # A list is printed by "paper/lists", which would hide that `question` takes no notice.
        lambda exam, sheet: [
            q for q in sheet.questions if q.is_booklet and not ANSWER_TYPES[q.type].is_list
        ],
        lambda q: {"is_booklet": False},
    ),
)


def refuse_hiding(exam: Exam, paper: Paper, wording: Wording) -> None:
    """Raise InputError if the teacher's templates hide a label, a choice or a convention."""
    problems = [
        f"- {_blame(fact, exam, paper, wording)} would hide {fact.what}. {fact.advice}".strip()
        for fact in _FACTS
        if wording.own and not _is_shown(fact, exam, paper, wording)
    ]
    if problems:
        raise InputError(
            "Your templates cannot print this paper:\n" + "\n".join(problems) + "\n"
            "Delete such a macro, so that qgen's own is used; or start again from the one that "
            '"qgen templates paper -o new" copies out.'
        )


def ignored_settings(exam: Exam, paper: Paper, wording: Wording) -> Iterator[str]:
    """A notice for each of the spec's page settings that a teacher's macro does not follow."""
    if not wording.own:
        return
    for wish in _WISHES:
        if not _is_shown(wish, exam, paper, wording):
            yield (
                f"{_blame(wish, exam, paper, wording)} takes no notice of {wish.what}. "
                'Compare it with the one that "qgen templates paper -o new" copies out.'
            )


def _is_shown(fact: _Fact, exam: Exam, paper: Paper, wording: Wording) -> bool:
    """Whether the page changes with the fact. It is also true of a fact that the paper lacks."""
    sheet = printed_view(exam, paper)
    views = exam_view(exam), sheet
    holders = fact.holders(*views)
    if not holders:
        return True
    try:
        before = wording.say("paper", "document", *views)
    except InputError:
        # It may only be unable to print parts, which then count as hidden. If not, it fails again.
        sheet.parts = [part for part in sheet.parts if not part.item]
        before = wording.say("paper", "document", *views)
    for holder in holders:
        vars(holder).update(fact.changes(holder))
    return bool(wording.say("paper", "document", *views) != before)


def _blame(fact: _Fact, exam: Exam, paper: Paper, wording: Wording) -> str:
    """The teacher's macros that would each hide the fact by themselves."""
    macros = [
        (template, name)
        for template in ("paper", "compact")
        for name in wording.own_macros(template)
    ]
    guilty = [one for one in macros if not _is_shown(fact, exam, paper, wording.with_only(*one))]
    names = " and ".join(f"{template}.{name}" for template, name in guilty or macros)
    return f"Your macro {names}"
