"""The small pieces of LaTeX that blocks, figures and documents all write."""

from textwrap import indent

from qgen.exact import Value

# Lets a page end here, and leaves no gap if it does not.
PAGE_MAY_END = r"\vfil\penalty-100\vfilneg"


def environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{indent(body, '  ')}\n\\end{{{name}}}"


def number(length: float) -> str:
    """A length to two decimal places at most, without its unit."""
    rounded = round(length, 2)
    return "0" if rounded == 0 else f"{rounded:g}"  # never "-0"


def font_size(size: float) -> str:
    return rf"\fontsize{{{number(size)}}}{{{number(size * 1.25)}}}\selectfont"


def points(marks: Value) -> str:
    """The argument of \\question. The exam class can add up only whole and half marks."""
    whole, part = divmod(marks, 1)
    if part * 2 == 1:
        return rf"[{whole or ''}\half]"
    if part:
        return rf"[{marks}] % cannot be added up: say \noaddpoints before it"
    return f"[{marks}]"
