"""Cuts a <group> that no page can hold into several, each with the figure that they share."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from qgen.render.items import read_item
from qgen.wording.markup import children, repeated_in
from qgen.wording.tags import attribute


def in_pages(group: Element, fits: Callable[[Element], bool]) -> list[Element]:
    """Groups that each fit a page if they can, and that all open as this one does."""
    blocks = children(group)
    item = blocks[0] if len(blocks) == 1 and blocks[0].tag == "item" else None
    # `once` opens only the first page, `opening` opens every page, and `members` are shared out.
    if item is None:
        at = repeated_in(group)
        once, opening, members = blocks[:at], blocks[at : at + 1], blocks[at + 1 :]
    else:
        once, members = [], read_item(item).parts
        opening = [block for block in item if block not in members]

    def group_of(some: list[Element], *, is_first: bool) -> Element:
        made = inner = Element(group.tag, group.attrib)
        if item is not None:
            inner = Element(item.tag, item.attrib)
            made.append(inner)
        if is_first:
            inner.extend(once)
        inner.extend([*opening, *some])
        return made

    pages: list[list[Element]] = [[]]
    run: list[Element] = []  # members that must share a page
    for member in members:
        run.append(member)
        if member is members[-1] or not attribute(member, "stay"):
            longer = group_of([*pages[-1], *run], is_first=len(pages) == 1)
            if pages[-1] and not fits(longer):
                pages.append([])
            pages[-1] += run
            run = []
    return [group_of(page, is_first=page is pages[0]) for page in pages]
