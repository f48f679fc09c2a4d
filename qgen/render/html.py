"""Markup as HTML. The caller says how a figure is embedded."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from qgen.render.figures import measure
from qgen.wording.markup import FIGURE_TAGS, INLINE_TAGS, parse

Embed = Callable[[Element], Markup]
_WRAPPERS = {"h": "h4", "bar": "h4", "b": "b", "i": "i", "sub": "sub", "sup": "sup"}


def to_html(markup: str, embed: Embed) -> Markup:
    return _inside(parse(markup), embed)


def _inside(element: Element, embed: Embed) -> Markup:
    if not len(element):
        return escape(element.text or "")
    parts = [escape(element.text or "")]
    for child in element:
        parts += [_element(child, embed), escape(child.tail or "")]
    return Markup().join(parts)


def _element(element: Element, embed: Embed) -> Markup:
    tag = element.tag
    if tag in FIGURE_TAGS:
        return embed(element)
    if tag in ("br", "rule"):
        return Markup("<br>" if tag == "br" else "<hr>")
    if tag == "table":
        rows = Markup().join(_row(row, embed) for row in element)
        return Markup('<div class="scroll" tabindex="0"><table>{}</table></div>').format(rows)
    content = _inside(element, embed)
    if tag in ("p", "option"):
        # Styles are inline, since a quiz site keeps no stylesheet of ours.
        style = f"margin-left:{measure(element, 'indent', 0) / 10:g}em;" * (
            "indent" in element.attrib
        )
        style += "font-family:sans-serif;" * (element.get("font") == "sans")
        label = Markup("{}&emsp;").format(element.get("label")) if "label" in element.attrib else ""
        opening = Markup('<p style="{}">').format(style) if style else Markup("<p>")
        return opening + label + content + Markup("</p>")
    if tag == "box":
        return Markup('<div style="border:1px solid;padding:0 .7em">{}</div>').format(content)
    if tag in _WRAPPERS:
        return Markup("<{0}>{1}</{0}>").format(_WRAPPERS[tag], content)
    return Markup() if tag in INLINE_TAGS or tag in ("space", "answer") else content


def _row(row: Element, embed: Embed) -> Markup:
    cell = Markup('<th scope="col">{}</th>' if "head" in row.attrib else "<td>{}</td>")
    cells = Markup().join(cell.format(_inside(one, embed)) for one in row)
    return Markup("<tr>{}</tr>").format(cells)
