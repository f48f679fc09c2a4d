"""What the templates of Compose are given: the list, the open form and the pages."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from flask import url_for
from markupsafe import Markup

from qgen.answers import ANSWER_TYPES
from qgen.app.explaining import explained, field_for
from qgen.errors import EntryPath, InputError, Problem
from qgen.exam.outline import printed_label, questions_of
from qgen.exam.views import estimated_minutes
from qgen.render.html import text_to_html, to_html
from qgen.render.page_svg import font_family, page_svg
from qgen.wording.own_text import inline
from qgen.workflows.composing.arranging import SECTION_KEYS
from qgen.workflows.composing.composer import Composer
from qgen.workflows.composing.contents import Row, SectionRow, contents, row_at
from qgen.workflows.composing.draft import Draft, Place, Revision
from qgen.workflows.composing.entering import Typed, shown
from qgen.workflows.composing.forms import (
    Field,
    fields_of,
    kinds_in,
    section_fields,
    types_in,
)
from qgen.workflows.composing.gallery import has_examples_key, has_examples_tick
from qgen.workflows.composing.preview import Page, Preview, Sample
from qgen.workflows.composing.spec_text import QUESTION, Block
from qgen.workflows.workspace import ExamFolder

PAPER = "paper"
_PLACE = re.compile(r"(s?)([0-9]{1,4}(?:\.[0-9]{1,4}){0,2})")
_OF_THE_KEY = ("answer", "options")
_MATHS_OR_EMPHASIS = re.compile(r"\$|(?<!\S)\*+\w")
_FORMATTING = re.compile(r"[$*`|\\]")
# In hundredths of the page. The header is all that stands above the first question.
_HEADER_TOP, _HEADER_GAP, _WITHOUT_QUESTIONS = 4, 1.5, (7.0, 45.0, 86.0, 0.0)


class Looking(NamedTuple):
    """What a tab has open."""

    place: Place | None
    paper: int
    shows_solutions: bool
    edited: str  # the name of the field that was just changed, if one was


@dataclass
class Control:
    field: Field
    typed: Typed
    problems: list[str]
    allows_several: bool = False  # of its options to be right
    is_examples_key: bool = False  # it holds the answer of a question that was typed over
    is_examples_tick: bool = False  # so the tick goes when its option is typed over
    echo: Markup | None = None  # its text as it will print, maths included


class Mistake(NamedTuple):
    """A problem, for the list above the page or the top of a form."""

    place: Place
    where: str
    message: str
    stray_key: str = ""  # that no field can clear


class Spot(NamedTuple):
    """Where a click on a page opens something. Lengths are in hundredths of the page's."""

    at: str
    title: str
    box: tuple[float, float, float, float]  # left, top, width, height


class Sheet(NamedTuple):
    svg: Markup
    digest: int
    spots: list[Spot]


@dataclass
class ComposeView:
    revision: Revision
    draft: Draft
    looking: Looking
    damage: str = ""  # why the file cannot be read at all
    title: str = ""
    at: str = ""
    sections: list[SectionRow] = field(default_factory=list)
    groups: dict[str, list[Control]] = field(default_factory=dict)  # of the open form
    loose: list[Mistake] = field(default_factory=list)  # of the open form, with no field
    mistakes: list[Mistake] = field(default_factory=list)
    preview: Preview = field(default_factory=lambda: Preview(None, []))
    sheets: list[Sheet] = field(default_factory=list)
    fonts: dict[str, str] = field(default_factory=dict)  # each family's address
    questions: int = 0
    minutes: int = 0

    @property
    def faulty(self) -> set[str]:
        return {place_name(mistake.place) for mistake in self.mistakes}


def place_named(name: str) -> Place | None:
    """The place that "paper", "3", "3.2" or "s3" (the section that question 3 opens) stands for."""
    if name == PAPER:
        return Place()
    match = _PLACE.fullmatch(name)
    if not match:
        return None
    path = tuple(map(int, match[2].split(".")))
    return Place(path[:1], is_section=True) if match[1] else Place(path)


def place_name(place: Place | None) -> str:
    if place is None:
        return ""
    return ("s" if place.is_section else "") + path_name(place.path)


def path_name(path: EntryPath) -> str:
    return ".".join(map(str, path)) or PAPER


def row_title(row: Row) -> str:
    """The start of the teacher's own text is shown formatted, if it can be read."""
    is_formatted = bool(_MATHS_OR_EMPHASIS.search(row.title))
    try:
        return to_html(inline(row.title, is_formatted), lambda figure: Markup())
    except InputError:
        return row.title


def compose_view(exam: ExamFolder, composer: Composer, looking: Looking) -> ComposeView:
    view = ComposeView(composer.draft.read(), composer.draft, looking)
    try:
        raw, top = composer.read(view.revision)
    except InputError as error:
        view.damage = str(error)
        return view
    view.title = str(top.get("title") or "")
    view.preview = composer.previewer.preview(raw, looking.paper, solutions=looking.shows_solutions)
    view.sections = contents(top, view.preview.sample)
    distinct = dict.fromkeys(view.preview.problems)
    problems = [one for one in distinct if one.key != QUESTION or top.parts]
    view.mistakes = [_mistake(problem, top, view.sections) for problem in problems]
    place, causes = looking.place, composer.causes(problems, looking.edited)
    if place is not None and (not place.path or row_at(view.sections, place.path)):
        view.at = place_name(place)
        _open_form(view, top, place, causes)
    if sample := view.preview.sample:
        _add_pages(view, exam, sample)
    return view


def _mistake(problem: Problem, top: Block, sections: Sequence[SectionRow]) -> Mistake:
    row = row_at(sections, problem.entry)
    if row is None:
        return Mistake(Place(), "The paper’s details", explained(problem.message, []))
    message = explained(problem.message, kinds_in(top.at(row.path)))
    if problem.key in SECTION_KEYS and len(row.path) == 1:
        section = next(one for one in sections if any(own is row for own in one.rows))
        return Mistake(Place(section.path, is_section=True), section.title or "A section", message)
    return Mistake(Place(row.path), _row_name(row), message)


def _row_name(row: Row) -> str:
    return f"Question {row.labels[0] if row.labels else row.path[0]}"


def _open_form(view: ComposeView, top: Block, place: Place, causes: dict[Problem, str]) -> None:
    """`causes` has each of the view's problems, in order, with the field that brought it."""
    entry = top.at(place.path)
    fields = section_fields(top, place.path) if place.is_section else fields_of(top, place.path)
    controls = {one.name: Control(one, shown(one, entry), []) for one in fields}
    for problem, mistake in zip(causes, view.mistakes, strict=True):
        # What stops a shared figure is its question's problem, but any part may have caused it.
        is_around = problem.entry and place.path[: len(problem.entry)] == problem.entry
        if mistake.place == place or (is_around and not mistake.place.is_section):
            own = problem if mistake.place == place else problem._replace(key="")
            if at_fault := field_for(own, fields, causes[problem]):
                controls[at_fault.name].problems.append(mistake.message)
            else:
                is_stray = own.key not in ("", "kind") and entry.get(own.key) is not None
                view.loose.append(mistake._replace(stray_key=own.key if is_stray else ""))
    markdown = controls["markdown"].typed.values if "markdown" in controls else []
    types = types_in(entry) if kinds_in(entry) else []
    row = row_at(view.sections, place.path)
    filled = row.filled if row else {}
    for control in controls.values():
        control.allows_several = any(ANSWER_TYPES[name].allows_several for name in types)
        if control.field.key in _OF_THE_KEY:
            control.is_examples_key = has_examples_key(entry)
            control.is_examples_tick = has_examples_tick(entry)
        view.groups.setdefault(control.field.group, []).append(control)
        is_formatted = markdown and _FORMATTING.search(control.typed.text)
        if control.field.control == "prose" and is_formatted:
            with suppress(InputError):  # which is among its problems
                text = filled.get(control.field.key, control.typed.text)
                control.echo = text_to_html(text, markdown=True)


def _add_pages(view: ComposeView, exam: ExamFolder, sample: Sample) -> None:
    def asset_url(path: Path) -> str:
        return url_for("compose.asset", name=exam.name, file=path.name)

    for path in sample.faces.files:
        is_own = path.name in sample.exam.spec.fonts
        url = asset_url(path) if is_own else url_for("compose.font", file=path.name)
        view.fonts[font_family(path)] = url
    for number, page in enumerate(sample.pages):
        svg = page_svg(page.drawing, sample.faces, asset_url)
        spots = _spots(page, sample, has_header=number == 0)
        view.sheets.append(Sheet(Markup(svg), crc32(svg.encode(errors="replace")), spots))
    view.questions = len(questions_of(sample.exam.outline))
    view.minutes = estimated_minutes(sample.exam)


def _spots(page: Page, sample: Sample, *, has_header: bool) -> list[Spot]:
    across, down = 100 / page.drawing.width, 100 / page.drawing.height
    labels = {question.slot: question.label for question in sample.exam.papers[0].questions}
    spots = []
    for path, (slots, left, top, right, bottom) in page.regions:
        first, last = (printed_label(labels[slot]) for slot in (min(slots), max(slots)))
        title = f"question {first}" if first == last else f"questions {first} to {last}"
        box = (left * across, top * down, (right - left) * across, (bottom - top) * down)
        spots.append(Spot(path_name(path), title, box))
    if has_header:
        left, top, width, _ = spots[0].box if spots else _WITHOUT_QUESTIONS
        top = min([top, *(spot.box[1] for spot in spots)])
        box = (left, _HEADER_TOP, width, top - _HEADER_TOP - _HEADER_GAP)
        spots.insert(0, Spot(PAPER, "the paper’s details", box))
    return spots
