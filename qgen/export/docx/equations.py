"""Turns a formula into an equation that Word can edit."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement

from qgen.export.docx.wordml import Xml, add, add_font, add_size
from qgen.wording.maths.latex import formula_tree
from qgen.wording.maths.mathml import (
    APPLY_FUNCTION,
    BAR,
    LARGE_OPERATORS,
    NO_BRACKET,
    is_bracketed,
)

_FONT = "Cambria Math"
# Word's name for each structure, and for its parts in the order that MathML has them.
_STRUCTURES = {
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
_LIMITS = {
    "msub": ("sub",),
    "munder": ("sub",),
    "msup": ("sup",),
    "mover": ("sup",),
    "msubsup": ("sub", "sup"),
    "munderover": ("sub", "sup"),
}
_COMBINING = dict(
    zip("ˆ˜¯˙¨ˇ´`˘→", "\u0302\u0303\u0305\u0307\u0308\u030c\u0301\u0300\u0306\u20d7", strict=True)
)
_SIGNS = frozenset("+−±∓¬")
_MISREAD = frozenset("|&#%")  # by LibreOffice, as "or", "and" and the like, unless they are text
_PRIMES = frozenset("′″‴")
_NOTHING = "\u200b"
_BRACES = "⏞⏟"
_EM_SPACE, _THIN_SPACE = "\u2003", "\u2009"


def add_equation(paragraph: Xml, latex: str, size: float | None, *, is_display: bool) -> None:
    """Append the formula to a paragraph. Without a `size`, it follows the paragraph's style."""
    parent = _add(paragraph, "oMathPara") if is_display else paragraph
    equation = _add(parent, "oMath")
    _add_row(equation, list(formula_tree(latex, is_display=is_display)))
    for run in equation.iter(qn("m:r")):
        properties = add(run, "rPr")
        add_font(properties, _FONT)
        if size:
            add_size(properties, size)
        run.append(run.find(qn("m:t")))  # the text must come last


def _add(parent: Xml, tag: str) -> Xml:
    child = OxmlElement(f"m:{tag}")
    parent.append(child)
    return child


def _add_structure(parent: Xml, tag: str, **properties: str) -> Xml:
    """Append an element with its properties, which must be given in the schema's order."""
    structure = _add(parent, tag)
    if properties:
        holder = _add(structure, f"{tag}Pr")
        for name, value in properties.items():
            _add(holder, name).set(qn("m:val"), value)
    return structure


def _add_row(parent: Xml, row: Sequence[Element]) -> None:
    """Append elements in turn. In Word, a sum holds what follows it."""
    for number, element in enumerate(row, start=1):
        if number == 1 and _needs_operand(element):
            _add_run(parent, _NOTHING)
        if element.tag in _LIMITS and element[0].text in LARGE_OPERATORS:
            _add_row(_add_large_operator(parent, element), row[number:])
            return
        _add_element(parent, element)
    if row and (row[-1].text in _SIGNS or _needs_operand(row[-1])):
        _add_run(parent, _NOTHING)


def _needs_operand(element: Element) -> bool:
    """Whether this is an operator that LibreOffice marks as an error at the end of a row."""
    return element.tag == "mo" and element.text not in _SIGNS


def _add_part(parent: Xml, tag: str, *elements: Element) -> None:
    part = _add(parent, tag)
    _add_row(part, elements)
    if len(part) == 0:
        _add_run(part, _NOTHING)  # or Word shows a dotted box


def _add_large_operator(parent: Xml, element: Element) -> Xml:
    """Append a sum or the like with its limits, and return the place for its operand."""
    limits = dict(zip(_LIMITS[element.tag], element[1:], strict=True))
    operator = _add_structure(
        parent,
        "nary",
        chr=element[0].text or "",
        limLoc="subSup" if element.tag.startswith("msu") else "undOvr",
        subHide="0" if "sub" in limits else "1",
        supHide="0" if "sup" in limits else "1",
    )
    for name in ("sub", "sup"):
        _add_row(_add(operator, name), [limits[name]] if name in limits else [])
    return _add(operator, "e")


def _add_element(parent: Xml, element: Element) -> None:
    tag = element.tag
    if tag in ("mi", "mn", "mo", "mtext", "mspace"):
        _add_token(parent, element)
    elif tag == "mrow" and is_bracketed(element):
        opening, closing = [(end.text or "").strip(NO_BRACKET) for end in (element[0], element[-1])]
        _add_part(_add_structure(parent, "d", begChr=opening, endChr=closing), "e", *element[1:-1])
    elif tag == "mfrac":
        has_bar = element.get("linethickness") != "0"
        fraction = _add_structure(parent, "f", type="bar" if has_bar else "noBar")
        _add_part(fraction, "num", element[0])
        _add_part(fraction, "den", element[1])
    elif tag in ("msqrt", "mroot"):
        _add_root(parent, element)
    elif "accent" in element.attrib or "accentunder" in element.attrib:
        _add_accent(parent, element)
    elif tag == "munderover":
        under = Element("munder")
        under.extend(element[:2])
        over = _add(parent, "limUpp")
        _add_part(over, "e", under)
        _add_part(over, "lim", element[2])
    elif tag == "msup" and element[1].text in _PRIMES:  # Word's primes are raised already
        _add_row(parent, element[:1])
        _add_token(parent, element[1])
    elif tag in _STRUCTURES:
        name, *parts = _STRUCTURES[tag]
        structure = _add(parent, name)
        for part, child in zip(parts, element, strict=True):
            _add_part(structure, part, child)
    elif tag == "mtable":
        _add_matrix(parent, element)
    elif tag == "menclose":
        _add_part(_add(parent, "borderBox"), "e", *element)
    elif tag == "mphantom":
        _add_part(_add_structure(parent, "phant", show="0"), "e", *element)
    else:
        _add_row(parent, list(element))


def _add_root(parent: Xml, element: Element) -> None:
    if element.tag == "msqrt":
        root = _add_structure(parent, "rad", degHide="1")
        _add(root, "deg")
        _add_part(root, "e", *element)
    else:
        root = _add(parent, "rad")
        _add_part(root, "deg", element[1])
        _add_part(root, "e", element[0])


def _add_accent(parent: Xml, element: Element) -> None:
    sign = element[1].text or ""
    side, other_side = ("top", "bot") if element.tag == "mover" else ("bot", "top")
    if sign == BAR:
        accent = _add_structure(parent, "bar", pos=side)
    elif sign in _BRACES:
        accent = _add_structure(parent, "groupChr", chr=sign, pos=side, vertJc=other_side)
    else:
        accent = _add_structure(parent, "acc", chr=_COMBINING.get(sign, sign))
    _add_part(accent, "e", element[0])


def _add_matrix(parent: Xml, table: Element) -> None:
    rows = [list(row) for row in table]
    longest = max(rows, key=len, default=[])
    matrix = _add(parent, "m")
    columns = _add(_add(matrix, "mPr"), "mcs")
    for cell in longest:
        _add_structure(columns, "mc", count="1", mcJc=cell.get("columnalign", "center"))
    for row in rows:
        word_row = _add(matrix, "mr")
        for column in range(len(longest)):
            _add_part(word_row, "e", *row[column : column + 1])


def _add_token(parent: Xml, element: Element) -> None:
    text = element.text or ""
    if element.tag == "mspace" or text == APPLY_FUNCTION:
        # Word spaces operators by itself, but not the name of a function.
        ems = float(element.get("width", element.get("lspace", "0")).removesuffix("em"))
        if ems > 0:
            space = _EM_SPACE * round(ems) if ems > 0.5 else _THIN_SPACE
            _add_run(parent, space, nor="1")
    elif element.tag == "mtext" or (len(text) > 1 and element.tag != "mn") or text in _MISREAD:
        _add_run(parent, text, nor="1")
    elif element.get("mathvariant") == "normal":
        _add_run(parent, text, sty="p")
    elif text != NO_BRACKET:
        _add_run(parent, text)


def _add_run(parent: Xml, text: str, **properties: str) -> None:
    content = _add(_add_structure(parent, "r", **properties), "t")
    content.text = text
    content.set(qn("xml:space"), "preserve")
