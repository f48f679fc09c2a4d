"""Writes an <item> with the exam class's own \\question, \\part and \\subpart."""

from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from qgen.export.latex.syntax import PAGE_MAY_END, environment, number, points
from qgen.figures.shapes import TooWideError
from qgen.render.figures import figure
from qgen.render.item_setter import ItemSetter
from qgen.render.items import FIGURE_GAP, Item, read_item
from qgen.wording.tags import MarkupError, attribute

if TYPE_CHECKING:
    from qgen.export.latex.blocks import LatexWriter

_LEVELS = ("question", "part", "subpart")
# Puts what follows at the right of the last line, or of a new line if there is no room.
_TO_THE_RIGHT = r"\unskip\nobreak\hfil\penalty50\hskip1em\hbox{}\nobreak\hfill"
_ENDINGS = (r"\par}", r"\par", r"\end{choices}")


class ItemWriter:
    def __init__(self, writer: "LatexWriter", element: Element) -> None:
        self.writer, self.element, self.item = writer, element, read_item(element)
        self.scale = writer.typesetter.scale
        self.hang = self.item.hang * self.scale

    def write(self) -> str:
        """As a numbered item if it has a label and stands among questions, else as its blocks."""
        writer = self.writer
        if not (self.item.hang and writer.in_questions and writer.item_depth < len(_LEVELS)):
            label = [writer.tag_bar(self.item.label)] if self.item.hang else []
            return "\n".join([*label, self._column(self.item, is_numbered=False)])
        beside = ItemSetter(writer.typesetter).figure_beside(self.item, writer.width)
        command = f"\\{_LEVELS[writer.item_depth]}{self._points()}"
        width = writer.width
        writer.item_depth, writer.width = writer.item_depth + 1, width - self.hang
        try:
            body = self._column(self.item) if beside is None else self._beside(beside)
        finally:
            writer.item_depth, writer.width = writer.item_depth - 1, width
        return f"{command}\n{body}"

    def _points(self) -> str:
        """Parts carry their question's marks, so that the class does not count them twice."""
        marks = attribute(self.element, "marks")
        try:
            return points(Fraction(marks)) if marks and not self.item.parts else r"\relax"
        except (ValueError, ZeroDivisionError):
            raise MarkupError(f'in <item>, marks="{marks}" must be a number.') from None

    def _beside(self, element: Element) -> str:
        writer = self.writer
        words, under = self.item.beside(element)
        room = figure(element, writer.width, writer.assets).width + FIGURE_GAP
        art = "\\raisebox{\\dimexpr\\ht\\strutbox-\\height}{%\n" + writer.art(element) + "}"
        writer.width -= room
        text = _column_of(self._column(words), room)
        writer.width += room
        return "\n".join([rf"{art}\hfill", text + r"\par", *map(writer.block, under)])

    def _column(self, item: Item, *, is_numbered: bool = True) -> str:
        runs, lines = item.runs(), []
        for run in runs:
            if run.is_text:
                answer = item.answer if run is runs[-1] else None
                lines.append(self._text(run.blocks, answer, has_note=run is runs[0]))
            else:
                lines += map(self._wide, run.blocks)
        own = "\\nopagebreak\\vspace{2pt}\n".join(line + "\n" for line in lines)
        if not item.parts:
            return own.rstrip()
        parts = self._parts(item.parts)
        if is_numbered:
            parts = environment(_LEVELS[self.writer.item_depth] + "s", parts)
        return own + parts

    def _parts(self, parts: list[Element]) -> str:
        """A page may end between two parts, but not after a block such as "OR"."""
        lines = [self.writer.block(parts[0])]
        for previous, part in pairwise(parts):
            if not attribute(previous, "stay"):
                lines.append(r"\par" + PAGE_MAY_END)
            lines.append(self.writer.block(part))
        return "\n".join(lines)

    def _text(self, blocks: list[Element], answer: Element | None, *, has_note: bool) -> str:
        latex = "\n".join(map(self.writer.block, blocks)) or r"\strut\par"
        if answer is not None:
            # The box goes before whatever ends the last paragraph.
            ending = next((one for one in _ENDINGS if latex.endswith(one)), "")
            box = f"{_TO_THE_RIGHT}\n{self.writer.hint_and_box(answer)}\\parfillskip=0pt"
            latex = latex.removesuffix(ending) + box + (ending or r"\par")
        if not self.item.note_room:
            return latex
        room = self.item.note_room * self.scale
        note = self.writer.escape(attribute(self.item.label, "note").strip()) if has_note else ""
        # Another exam document prints the marks in its own way, and has no \qmarks.
        marks = rf"\providecommand{{\qmarks}}[2]{{}}\qmarks{{{number(room - 4)}pt}}{{{note}}}"
        return _column_of(latex, room) + (f"%\n{marks}" if note else "") + r"\par"

    def _wide(self, block: Element) -> str:
        try:
            return self.writer.block(block)
        except TooWideError:  # so it reaches under the label
            self.writer.width += self.hang
            latex = environment("EnvUplevel", self.writer.block(block))
            self.writer.width -= self.hang
            return latex


def _column_of(latex: str, less: float) -> str:
    """A column that is so many points narrower than the line."""
    width = rf"[t]{{\dimexpr\linewidth-{number(less)}pt}}\parskip=3pt"
    return r"\noindent" + environment("minipage", latex, width)
