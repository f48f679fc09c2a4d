"""Deals the blocks of one document onto pages, and gives each page its footer."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element

from qgen.errors import InputError
from qgen.figures.shapes import FAINT, Drawing, Pen, Placed, TooWideError, rectangle
from qgen.render.blocks import Block, Typesetter, children, stack
from qgen.wording.markup import parse

PAGE_SIZES = {"A4": (595.28, 841.89), "Letter": (612.0, 792.0)}
SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 50, 46, 58
_FOOTER_RISE = 50
_SPARE_GAP, _LEAST_SPARE = 18, 90


class DoesNotFitError(InputError):
    pass


class PageStyle(NamedTuple):
    size: str = "A4"
    zoom: float = 1
    duplex: bool = False  # pad to whole sheets


def paginate(markup: str, typesetter: Typesetter, style: PageStyle) -> list[Drawing]:
    page_width, page_height = PAGE_SIZES[style.size]
    width = (page_width - 2 * SIDE_MARGIN) / style.zoom
    height = (page_height - TOP_MARGIN - BOTTOM_MARGIN) / style.zoom
    document = parse(markup)
    dealer = _Dealer(typesetter, width, height, document.find("spare"))
    for element in children(document):
        if element.tag == "break":
            dealer.turn_page()
        elif element.tag == "last":
            dealer.add_if_room(element)
        elif element.tag not in ("footer", "blank", "spare"):
            dealer.add(element)
    bodies = dealer.finish()
    if style.duplex and len(bodies) % 2:
        blank = document.find("blank")
        bodies.append(stack([] if blank is None else typesetter.inside(blank, width), width))
    footer, pages = document.find("footer"), []
    for number, body in enumerate(bodies, start=1):
        shapes = [Placed(SIDE_MARGIN, TOP_MARGIN, body, style.zoom)]
        if footer is not None:
            span = page_width - 2 * SIDE_MARGIN
            foot = stack(typesetter.inside(_numbered(footer, number, len(bodies)), span), span)
            shapes.append(Placed(SIDE_MARGIN, page_height - _FOOTER_RISE, foot))
        pages.append(Drawing(page_width, page_height, tuple(shapes)))
    return pages


def _numbered(footer: Element, page: int, pages: int) -> Element:
    footer = deepcopy(footer)
    for tag, number in (("page", page), ("pages", pages)):
        for element in footer.iter(tag):
            element.text = str(number)
    return footer


def _height(blocks: list[Block]) -> float:
    return sum([block.before + block.drawing.height for block in blocks]) - blocks[0].before


def _split(
    blocks: list[Block], page: list[Block], height: float, where: str
) -> Iterator[list[Block]]:
    """Pages, filled in order after what `page` holds already; the last may have room left."""
    start = 0
    for end, block in enumerate(blocks, start=1):
        if block.stays and end < len(blocks):
            continue
        chain, start = blocks[start:end], end
        # A chain that no page can hold is broken up, though its heading stays with what follows.
        lead = next((at for at, b in enumerate(chain, start=1) if b.reminder), 2)
        parts = (
            [chain] if _height(chain) <= height else [chain[:lead], *([b] for b in chain[lead:])]
        )
        for part in parts:
            if page and _height([*page, *part]) > height:
                yield page
                page = [part[0].reminder] if part[0].reminder else []
            page = [*page, *part]
            if _height(page) > height:
                raise DoesNotFitError(
                    f"{where} is too tall for one page. Shorten its text, or use fewer plies, "
                    "a smaller image or less space."
                )
    yield page


class _Dealer:
    def __init__(
        self, typesetter: Typesetter, width: float, height: float, spare: Element | None
    ) -> None:
        self.typesetter, self.width, self.height = typesetter, width, height
        self.spare = spare
        self.pages: list[Drawing] = []
        self.page: list[Block] = []
        self.waiting: list[Block] = []  # headings, until what they head arrives

    def add(self, element: Element) -> None:
        where = element.get("name", "A block of text")
        try:
            self.waiting += self.typesetter.blocks(element, self.width)
        except TooWideError:
            self._add_turned(element, where)
        if self.waiting and not self.waiting[-1].stays:
            self._deal(where)

    def add_if_room(self, element: Element) -> None:
        """A closing line is not worth a page of its own."""
        longer = [*self.page, *self.typesetter.inside(element, self.width)]
        if self.page and _height(longer) <= self.height:
            self.page = longer

    def _deal(self, where: str) -> None:
        *full, self.page = _split(self.waiting, self.page, self.height, where)
        self.pages += map(self._filled, full)
        self.waiting = []

    def _filled(self, page: list[Block]) -> Drawing:
        """A large gap at the foot of a page is framed and labelled, so that it looks meant."""
        room = self.height - _height(page) - _SPARE_GAP
        if self.spare is not None and room >= _LEAST_SPARE:
            label = stack(self.typesetter.inside(self.spare, self.width - 10), self.width - 10)
            frame = rectangle(0, 0, self.width, room, Pen(0.4, FAINT))
            page = [
                *page,
                Block(Drawing(self.width, room, (frame, Placed(5, 3, label))), _SPARE_GAP),
            ]
        return stack(page, self.width)

    def _add_turned(self, element: Element, where: str) -> None:
        """A figure too wide for the page gets a landscape page, with its whole question."""
        try:
            blocks = [*self.waiting, *self.typesetter.blocks(element, self.height)]
        except TooWideError:
            raise DoesNotFitError(
                f"{where} has a tree too wide to print legibly, even with the page turned. "
                "About 55 leaves of two digits fit: lower the branching or the depth."
            ) from None
        self.waiting = []
        self.turn_page()
        for page in _split(blocks, [], self.width, where):
            turned = Placed(0, self.height, stack(page, self.height), turned=True)
            self.pages.append(Drawing(self.width, self.height, (turned,)))

    def turn_page(self) -> None:
        self._deal("A block of text")
        if self.page:
            self.pages.append(self._filled(self.page))
            self.page = []

    def finish(self) -> list[Drawing]:
        self.turn_page()
        return self.pages or [Drawing(self.width, 0)]
