"""Finds where each question stands on a printed page, whatever the templates put around it.

A question's paragraphs get an attribute that every writer ignores. The typesetter then notes the
blocks that hold them, and moves nothing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

from qgen.exam.model import Paper
from qgen.figures.shapes import Drawing, Placed
from qgen.render.blocks import Typesetter
from qgen.render.pages import PageStyle
from qgen.render.printer import Printer
from qgen.render.stacking import Block

_MARK = "of-slot"
_BLOCK_OF_TEXT = re.compile(r"<(?:p|pre|table|equation)(?=[ >])")
_HOLDERS = ("keep", "group", "flow", "item")


class Region(NamedTuple):
    """The box, in points, around one question, or around several and what they share."""

    slots: frozenset[int]
    left: float
    top: float
    right: float
    bottom: float


@dataclass(eq=False, slots=True)
class _OfSlots(Drawing):
    slots: frozenset[int] = frozenset()


def with_marks(paper: Paper) -> Paper:
    """The paper, ready for a `RegionPrinter`."""
    questions = []
    for question in paper.questions:
        marked = rf'\g<0> {_MARK}="{question.slot}"'
        text = _BLOCK_OF_TEXT.sub(marked, question.text)
        compact_text = _BLOCK_OF_TEXT.sub(marked, question.compact_text)
        questions.append(question._replace(text=text, compact_text=compact_text))
    return paper._replace(questions=tuple(questions))


class RegionPrinter(Printer):
    """Its pages look like any printer's, and `regions_on` can find the questions on them."""

    def setup(self, template: str) -> tuple[Typesetter, PageStyle]:
        typesetter, style = super().setup(template)
        return _NotingTypesetter(typesetter.faces, typesetter.assets, typesetter.scale), style


class _NotingTypesetter(Typesetter):
    def blocks(self, element: Element, width: float) -> list[Block]:
        blocks = super().blocks(element, width)
        inside = element.iter() if element.tag in _HOLDERS else ()
        slots = frozenset(int(one.attrib[_MARK]) for one in inside if _MARK in one.attrib)
        if not slots:
            return blocks
        return [block._replace(drawing=_noted(block.drawing, slots)) for block in blocks]


def _noted(drawing: Drawing, slots: frozenset[int]) -> Drawing:
    return _OfSlots(drawing.width, drawing.height, (Placed(0, 0, drawing),), slots=slots)


def regions_on(page: Drawing) -> list[Region]:
    """One for each question or part on the page. One that holds others comes before them."""
    boxes: dict[frozenset[int], list[Region]] = {}
    for box in _boxes(page):
        boxes.setdefault(box.slots, []).append(box)
    regions = []
    for slots, own in boxes.items():
        _, lefts, tops, rights, bottoms = zip(*own, strict=True)
        regions.append(Region(slots, min(lefts), min(tops), max(rights), max(bottoms)))
    return sorted(regions, key=lambda region: -len(region.slots))


def _boxes(drawing: Drawing) -> Iterator[Region]:
    if isinstance(drawing, _OfSlots):
        yield Region(drawing.slots, 0, 0, drawing.width, drawing.height)
    for shape in drawing.shapes:
        if isinstance(shape, Placed):
            x, y, inner, scale, is_turned = shape
            for slots, *edges in _boxes(inner):
                left, top, right, bottom = (edge * scale for edge in edges)
                if is_turned:
                    left, top, right, bottom = top, -right, bottom, -left
                yield Region(slots, x + left, y + top, x + right, y + bottom)
