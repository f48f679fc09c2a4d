"""The markup is XML, so escaped text can never become an instruction to a writer."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar
from xml.etree.ElementTree import Element, ParseError, fromstring

from markupsafe import Markup, escape

from qgen.errors import InputError

Maker = TypeVar("Maker")
INLINE_TAGS = frozenset({"b", "i", "sub", "sup", "br", "page", "pages"})
FIGURE_TAGS = ("tree", "board", "image")
ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SPACES = re.compile(r"[ \t\r\n]+")
_POWER = re.compile(r"\^(?:\(([^()]+)\)|(\w+))")


class MarkupError(InputError):
    """A template emitted something that no writer can lay out."""


class Span(NamedTuple):
    text: str  # "\n" is a line break
    marks: frozenset[str]  # the inline tags around it


def parse(markup: str) -> Element:
    try:
        return fromstring(f"<document>{markup}</document>")
    except ParseError as error:
        line, column = error.position
        text = f"<document>{markup}".split("\n")[line - 1]
        near = text[max(0, column - 40) : column + 30].strip().removeprefix("<document>")
        raise MarkupError(
            f'the markup is broken near "{near}". Close every tag, and write & as &amp;.'
        ) from None


def maker_for(element: Element, makers: Mapping[str, Maker]) -> Maker:
    """A writer's method for this block."""
    if element.tag not in makers:
        raise MarkupError(f"<{element.tag}> is not a block. Use {', '.join(makers)}.")
    return makers[element.tag]


def spans(element: Element, marks: frozenset[str] = frozenset()) -> Iterator[Span]:
    if element.text:
        yield Span(_SPACES.sub(" ", element.text), marks)
    for child in element:
        if child.tag not in INLINE_TAGS:
            raise MarkupError(f"<{child.tag}> cannot stand inside <{element.tag}>.")
        if child.tag == "br":
            yield Span("\n", marks)
        else:
            yield from spans(child, marks | {child.tag})
        if child.tail:
            yield Span(_SPACES.sub(" ", child.tail), marks)


@lru_cache(maxsize=4096)
def plain(inline: str) -> str:
    """Inline markup as plain text, with a superscript written ^2 or ^(m/2)."""
    parts = []
    for text, marks in spans(parse(inline)):
        raised = f"^{text}" if text.isalnum() else f"^({text})"
        parts.append(raised if "sup" in marks else text)
    return _SPACES.sub(" ", "".join(parts)).strip()


def tidy(markup: str) -> str:
    return " ".join(filter(None, map(str.strip, markup.split("\n"))))


def lines(text: str) -> Markup:
    """A user's text, with its line breaks kept."""
    return Markup("<br/>").join(text.strip().splitlines())


def powers(text: str) -> Markup:
    """Text in which b^m and b^(m/2) are superscripts."""
    return Markup(_POWER.sub(lambda power: f"<sup>{power[1] or power[2]}</sup>", escape(text)))
