"""Every version of every question as HTML that stands alone, for Moodle and Canvas."""

import re
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markupsafe import Markup

from qgen import limits
from qgen.answers import AnswerType, spoken_key
from qgen.exact import rounded
from qgen.exam.model import Exam, Paper
from qgen.exam.outline import padded_label
from qgen.exam.structure import Slot
from qgen.export import Options
from qgen.export.quiz_marking import Site, Style
from qgen.figures.shapes import Picture, TooWideError, with_border
from qgen.questions.question import Question
from qgen.render.figures import describe, figure_tags, narrowest_figure
from qgen.render.html import QuizHtmlWriter
from qgen.render.pictures import png_bytes
from qgen.render.printer import Printer
from qgen.render.writers import is_figure
from qgen.storage.reading import read_text
from qgen.wording.markup import NOT_XML, parse
from qgen.wording.tags import TAGS
from qgen.workers import pool

_WIDTHS = (520, 780, 1600)  # points: the first suits a quiz page, and the others shrink to it
_MARGIN = 5  # points of white, since the site's background is tinted
_PIXELS_PER_POINT = 2
_SCREEN_PIXELS_PER_POINT = 4 / 3
_ITEMS_PER_TASK = 50
_IMAGE = Markup('<p><img src="{}" alt="{}" width="{}" style="max-width:100%;height:auto"></p>')
# A quiz site keeps no stylesheet of ours, and unpadded cells run together.
_TABLE = '<table border="1" cellpadding="5" style="border-collapse:collapse;margin-bottom:1em">'


class Html(NamedTuple):
    text: str
    files: dict[str, bytes]  # the images that it shows, by name


class Choice(NamedTuple):
    letters: frozenset[str]
    label: Html
    feedback: Html


class Item(NamedTuple):
    question: Question
    style: Style
    asked: Html
    solution: Html
    choices: list[Choice]
    mistakes: dict[str, Html]  # feedback, by the wrong key


class Group(NamedTuple):
    """One question of the spec, from which a quiz draws one item."""

    slot: Slot
    items: list[Item]

    @property
    def name(self) -> str:
        """Its label, padded so that a list sorted by name is in the paper's order."""
        return f"Q{padded_label(self.slot.label)}"

    @property
    def title(self) -> str:
        marks = self.slot.scheme.marks
        unit = "mark" if marks == 1 else "marks"
        return f"{self.name} {self.slot.kind} ({rounded(marks, 7)} {unit})"

    def titled(self) -> list[tuple[str, Item]]:
        digits = len(str(len(self.items)))
        return [
            (f"{self.name} version {number:0{digits}}", item)
            for number, item in enumerate(self.items, start=1)
        ]


def groups(printer: Printer, site: Site, image_folder: str, options: Options) -> list[Group]:
    """Every version of each question.

    A version that several papers share appears once, so that all are equally likely.
    """
    exam = printer.exam
    distinct = {
        (one.slot, one.shared, one.stem, one.text, one.options, one.key): one
        for paper in exam.papers
        for one in paper.questions
    }
    versions = tuple(distinct.values())
    tasks = [
        Paper(exam.papers[0].seat, versions[start : start + _ITEMS_PER_TASK])
        for start in range(0, len(versions), _ITEMS_PER_TASK)
    ]
    assets = printer.typesetter.assets or Path()
    work = partial(_items, exam.without_papers(), assets, site, image_folder)
    result = [Group(slot, []) for slot in exam.slots]
    with pool(min(options.workers, len(tasks))) as mapped:
        for done, items in enumerate(mapped(work, tasks)):
            for item in items:
                result[item.question.slot - 1].items.append(item)
            if options.progress:
                options.progress(done * _ITEMS_PER_TASK + len(items), len(versions))
    return result


def _items(exam: Exam, assets: Path, site: Site, image_folder: str, paper: Paper) -> list[Item]:
    printer = Printer(exam, assets)
    writer = _Writer(printer, site, image_folder)
    return list(map(writer.item, paper.questions, printer.solved(paper).questions))


class _LenientWriter(QuizHtmlWriter):
    """Keeps the text of an unknown tag, as release 1.0.0 did for a teacher's quiz template."""

    def element(self, element: Element) -> str:
        if element.tag in TAGS or is_figure(element):
            return super().element(element)
        return self.content(element)


def instructions_html(printer: Printer) -> str:
    markup = printer.wording.say("quiz", "instructions", printer.view)
    return _LenientWriter(lambda _: Markup()).content(parse(markup))


def ignored_tags(printer: Printer) -> list[str]:
    """A line that names the unknown tags in the teacher's quiz template, if it has any."""
    own = printer.wording.own.get("quiz")
    tags = re.findall(r"<([a-zA-Z]\w*)", read_text(own, limits.TEMPLATE_BYTES)) if own else []
    unknown = [f"<{tag}>" for tag in dict.fromkeys(tags) if tag not in {*TAGS, *figure_tags()}]
    if not unknown:
        return []
    return [f"Your quiz.j2 has tags that qgen does not know, and drops: {', '.join(unknown)}."]


class _Writer:
    def __init__(self, printer: Printer, site: Site, image_folder: str) -> None:
        self.printer, self.site, self.image_folder = printer, site, image_folder
        self.image = lru_cache(maxsize=None)(self._image)

    def item(self, question: Question, view: SimpleNamespace) -> Item:
        style = self.site.style(self.printer.exam.slots[question.slot - 1])
        # Of two mistakes that lead to one answer, the first is named.
        slips = {key: name for name, key in reversed(list(question.mistakes.items()))}
        slips.pop(question.key, None)
        mistakes = {key: self.say("mistake", name) for key, name in slips.items()}
        has_own_feedback = style in (Style.ONE, Style.COMBINATIONS) or (
            style == Style.NUMBER and self.site.comments_on_numbers
        )
        listed = [(_spoken(key, question.type), name) for key, name in slips.items()]
        key = _spoken(view.key, question.type)
        solution = self.say("solution", view, key, [] if has_own_feedback else listed)
        shares = [self.site.share(question, style, one) for one in question.possible_responses()]
        most_lost = -min([0, *shares]) * question.scheme.marks
        asked = self.say("question", view, style.value, most_lost)
        choices = []
        if style == Style.COMBINATIONS:
            for ticked in question.possible_responses():
                feedback = mistakes.get(";".join(sorted(ticked)), Html("", {}))
                choices.append(Choice(ticked, self.say("combination", sorted(ticked)), feedback))
        else:
            for option in view.reasons:
                label = self.say("option", option)
                choices.append(Choice(frozenset(option.letter), label, self.html(option.why)))
        return Item(question, style, asked, solution, choices, mistakes)

    def say(self, macro: str, *arguments: object) -> Html:
        return self.html(self.printer.wording.say("quiz", macro, *arguments))

    def html(self, markup: str) -> Html:
        files = {}

        def embed(element: Element) -> Markup:
            words = describe(element, self.printer.wording)
            try:
                name, data, width = self.image(element.tag, tuple(element.items()))
            except TooWideError:
                return Markup("<p>{}</p>").format(words)
            files[name] = data
            return _IMAGE.format(f"{self.image_folder}/{name}", words, width)

        text = _LenientWriter(embed).content(parse(markup)).replace("<table>", _TABLE)
        return Html(text.strip(), files)

    def _image(self, tag: str, attributes: tuple[tuple[str, str], ...]) -> tuple[str, bytes, int]:
        """A figure's file name, bytes and width.

        Named by its content, so that the name tells nothing and cannot be guessed.
        """
        element = Element(tag, dict(attributes))
        drawing = narrowest_figure(element, _WIDTHS, self.printer.typesetter.assets)
        if isinstance(first := drawing.shapes[0], Picture):
            data, suffix = first.path.read_bytes(), first.path.suffix.lower()
        else:
            drawing = with_border(drawing, _MARGIN)
            data, suffix = png_bytes(drawing, self.printer.faces, _PIXELS_PER_POINT), ".png"
        name = sha256(data).hexdigest()[:16] + suffix
        return name, data, round(drawing.width * _SCREEN_PIXELS_PER_POINT)


def _spoken(key: str, answer_type: AnswerType) -> str:
    """A key as a student reads it, with commas and true minus signs: "A, C" or "−3"."""
    spoken = spoken_key(answer_type.parse_key(key))
    return re.sub(r"(?<!\w)-(?=[0-9.])", "−", re.sub("[;,]", ", ", spoken))


def exam_title(exam: Exam) -> str:
    return " ".join(NOT_XML.sub(" ", exam.spec.title).split())[:200]
