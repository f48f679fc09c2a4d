"""Fills pages with the blocks of one document, and gives each page its footer."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from qgen.errors import InputError
from qgen.figures.shapes import FAINT, Drawing, Pen, Placed, TooWideError, rectangle
from qgen.render.blocks import Typesetter
from qgen.render.stacking import Block, stack
from qgen.wording.markup import children, parse
from qgen.wording.tags import EVERY_BLOCK, PAGE_TAGS, attribute

PAGE_SIZES = {"A4": (595.28, 841.89), "Letter": (612.0, 792.0)}
FOOTER_ROOM = 24  # of the bottom margin, down to the foot of the footer's text
_FOOTER_GAP = 8
_SPARE_GAP, _LEAST_SPARE = 18, 90


class DoesNotFitError(InputError):
    """A block is too tall or too wide for any page."""


class Margins(NamedTuple):
    """From the page's edges to its text, in points. The footer stands in the bottom one."""

    top: float = 46
    right: float = 50
    bottom: float = 58
    left: float = 50


class PageStyle(NamedTuple):
    size: str = "A4"
    zoom: float = 1
    duplex: bool = False  # pad to whole sheets
    margins: Margins = Margins()

    @property
    def text_area(self) -> tuple[float, float]:
        """The width and height inside the margins."""
        (width, height), (top, right, bottom, left) = PAGE_SIZES[self.size], self.margins
        return width - left - right, height - top - bottom


# Given how many pages a document has, the bodies of those that are to follow under its footer.
Sequel = Callable[[int], list[Drawing]]


def paginate(
    markup: str, typesetter: Typesetter, style: PageStyle, sequel: Sequel | None = None
) -> list[Drawing]:
    """The pages of a document."""
    document = parse(markup)
    page_width, page_height = PAGE_SIZES[style.size]
    footer_width, _ = style.text_area
    top, _, bottom, left = style.margins
    bodies = page_bodies(document, typesetter, style)
    if sequel:
        bodies += sequel(len(bodies))
    footer = document.find("footer")
    if typesetter.scale != 1:  # the footer's room is fixed
        typesetter = Typesetter(typesetter.faces, typesetter.assets)
    pages = []
    for number, body in enumerate(bodies, start=1):
        shapes = [Placed(left, top, body, style.zoom)]
        if footer is not None:
            _number_page(footer, number, len(bodies))
            drawing = stack(_page_part(footer, typesetter, footer_width), footer_width)
            shapes.append(Placed(left, page_height - bottom + _FOOTER_GAP, drawing))
        pages.append(Drawing(page_width, page_height, tuple(shapes)))
    return pages


def page_bodies(document: Element, typesetter: Typesetter, style: PageStyle) -> list[Drawing]:
    """What stands inside the margins of each page, before it is zoomed."""
    width, height = (length / style.zoom for length in style.text_area)
    filler = _PageFiller(typesetter, width, height, document.find("spare"))
    for element in children(document):
        if element.tag == "break":
            filler.end_page()
        elif element.tag == "last":
            filler.add_if_room(element)
        elif element.tag not in PAGE_TAGS:
            filler.add(element)
    bodies = filler.finish()
    if style.duplex and len(bodies) % 2 == 1:
        blank = document.find("blank")
        blocks = [] if blank is None else _page_part(blank, typesetter, width)
        bodies.append(stack(blocks, width))
    return bodies


def _page_part(element: Element, typesetter: Typesetter, width: float) -> list[Block]:
    """The blocks inside a <footer>, <last>, <spare> or <blank>, for which no page is turned."""
    try:
        return typesetter.inside(element, width)
    except TooWideError:
        raise DoesNotFitError(
            f"A figure is too wide for <{element.tag}>. In the template, move it out of that tag."
        ) from None


def _number_page(footer: Element, page: int, pages: int) -> None:
    """Fill in the footer's <page> and <pages>."""
    for tag, number in (("page", page), ("pages", pages)):
        for element in footer.iter(tag):
            element.text = str(number)


def _height(blocks: list[Block]) -> float:
    """The height of the blocks one under another, with no space above the first."""
    height = -blocks[0].before
    for block in blocks:
        height += block.before + block.drawing.height
    return height


def _runs(blocks: list[Block], is_joined: Callable[[Block], bool]) -> Iterator[list[Block]]:
    """The blocks, cut after each one that is not joined to the next."""
    run: list[Block] = []
    for block in blocks:
        run.append(block)
        if not is_joined(block):
            yield run
            run = []
    if run:
        yield run


def _unbreakable_runs(blocks: list[Block], page_height: float) -> Iterator[list[Block]]:
    """The blocks, in runs that must each stand on one page."""
    for wished in _runs(blocks, lambda block: block.stays or block.prefers_next):
        if _height(wished) <= page_height:
            yield wished
            continue
        for run in _runs(wished, lambda block: block.stays):
            if _height(run) <= page_height:
                yield run
            else:  # no page can hold it, though its heading still stays with what follows
                yield run[:2]
                yield from ([one] for one in run[2:])


def _split_into_pages(
    blocks: list[Block], page: list[Block], height: float, name: str
) -> Iterator[list[Block]]:
    """Pages, filled in order after what `page` holds already. The last may have room left."""
    used = _height(page) if page else 0.0
    for run in _unbreakable_runs(blocks, height):
        if page and (longer := used + run[0].before + _height(run)) <= height:
            page, used = [*page, *run], longer
            continue
        opening = run
        if page:
            yield page
            if (reminder := run[0].reminder) and _height([reminder, *run]) <= height:
                opening = [reminder, *run]
        page, used = opening, _height(opening)
        if used > height:
            raise DoesNotFitError(
                f"{name} is too tall for one page. Shorten its text, or use fewer plies, "
                "a smaller image, less space, smaller type or narrower margins."
            )
    yield page


class _PageFiller:
    """Takes a document's elements in order, and starts a new page whenever one is full."""

    def __init__(
        self, typesetter: Typesetter, width: float, height: float, spare: Element | None
    ) -> None:
        self.typesetter, self.width, self.height = typesetter, width, height
        self.spare = spare  # the label of unused space
        self.pages: list[Drawing] = []
        self.page: list[Block] = []
        self.waiting: list[Block] = []  # headings, until what they head arrives

    def add(self, element: Element) -> None:
        name = attribute(element, "name")
        try:
            self.waiting += self.typesetter.blocks(element, self.width)
        except TooWideError:
            self._add_turned(element, name)
        if self.waiting and not self.waiting[-1].stays:
            self._place_waiting(name)

    def add_if_room(self, element: Element) -> None:
        """Add a closing line, unless it would need a page of its own."""
        longer = [*self.page, *_page_part(element, self.typesetter, self.width)]
        if self.page and _height(longer) <= self.height:
            self.page = longer

    def end_page(self) -> None:
        self._place_waiting(EVERY_BLOCK["name"].default)
        if self.page:
            self.pages.append(self._drawn(self.page))
            self.page = []

    def finish(self) -> list[Drawing]:
        """All the pages; there is at least one."""
        self.end_page()
        return self.pages or [Drawing(self.width, 0)]

    def _place_waiting(self, name: str) -> None:
        *full_pages, self.page = _split_into_pages(self.waiting, self.page, self.height, name)
        self.pages += [self._drawn(page) for page in full_pages]
        self.waiting = []

    def _drawn(self, page: list[Block]) -> Drawing:
        """A finished page. A large gap at its foot is framed and labelled, so it looks meant."""
        room = self.height - _height(page) - _SPARE_GAP
        if self.spare is not None and room >= _LEAST_SPARE:
            label = stack(_page_part(self.spare, self.typesetter, self.width - 10), self.width - 10)
            frame = rectangle(0, 0, self.width, room, Pen(0.4, FAINT))
            gap = Drawing(self.width, room, (frame, Placed(5, 3, label)))
            page = [*page, Block(gap, before=_SPARE_GAP)]
        return stack(page, self.width)

    def _add_turned(self, element: Element, name: str) -> None:
        """Give a landscape page to a figure that is too wide, with its whole question."""
        try:
            blocks = [*self.waiting, *self.typesetter.blocks(element, self.height)]
        except TooWideError as error:
            raise DoesNotFitError(
                f"{name} has a {error.noun} too wide to print legibly, even with the page turned. "
                f"{error.advice}"
            ) from None
        self.waiting = []
        self.end_page()
        for page in _split_into_pages(blocks, [], self.width, name):
            turned = Placed(0, self.height, stack(page, self.height), turned=True)
            self.pages.append(Drawing(self.width, self.height, (turned,)))
