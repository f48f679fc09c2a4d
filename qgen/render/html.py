"""Markup as HTML. The caller says how a figure is embedded."""

from collections.abc import Callable
from html import escape
from xml.etree.ElementTree import Element

from markupsafe import Markup

from qgen.render.figures import measure
from qgen.wording.markup import FIGURE_TAGS, INLINE_TAGS, parse

Embed = Callable[[Element], Markup]
_WRAPPERS = {"h": "h4", "bar": "h4", "b": "b", "i": "i", "sub": "sub", "sup": "sup"}


def to_html(markup: str, embed: Embed) -> Markup:
    return Markup(_inside(parse(markup), embed))


def _inside(element: Element, embed: Embed) -> str:
    """Every text from the markup is escaped here, so the other functions only add tags."""
    parts = [escape(element.text or "")]
    for child in element:
        parts += [_element(child, embed), escape(child.tail or "")]
    return "".join(parts)


def _element(element: Element, embed: Embed) -> str:
    tag = element.tag
    if tag in FIGURE_TAGS:
        return embed(element)
    if tag in ("br", "rule"):
        return "<br>" if tag == "br" else "<hr>"
    if tag == "table":
        rows = "".join([_row(row, embed) for row in element])
        return f'<div class="scroll" tabindex="0"><table>{rows}</table></div>'
    content = _inside(element, embed)
    if tag in ("p", "option"):
        return _paragraph(element, content)
    if tag == "box":
        return f'<div style="border:1px solid;padding:0 .7em">{content}</div>'
    if tag in _WRAPPERS:
        return f"<{_WRAPPERS[tag]}>{content}</{_WRAPPERS[tag]}>"
    return "" if tag in INLINE_TAGS or tag in ("space", "answer") else content


def _paragraph(element: Element, content: str) -> str:
    """Styles are inline, since a quiz site keeps no stylesheet of ours."""
    style = "font-family:sans-serif;" * (element.get("font") == "sans")
    if "indent" in element.attrib:
        style = f"margin-left:{measure(element, 'indent', 0) / 10:g}em;{style}"
    label = f"{escape(element.attrib['label'])}&emsp;" if "label" in element.attrib else ""
    opening = f'<p style="{style}">' if style else "<p>"
    return f"{opening}{label}{content}</p>"


def _row(row: Element, embed: Embed) -> str:
    opening, closing = ('<th scope="col">', "</th>") if "head" in row.attrib else ("<td>", "</td>")
    cells = "".join([opening + _inside(cell, embed) + closing for cell in row])
    return f"<tr>{cells}</tr>"
