"""Whole LaTeX files: the preamble, each document's pages, and questions that can be pasted."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from PIL import Image

from qgen.errors import InputError
from qgen.exact import Value
from qgen.exam.views import printed_view
from qgen.export import Exported, Options
from qgen.export.latex.blocks import LatexWriter, bar
from qgen.export.latex.syntax import PAGE_MAY_END, environment, font_size, number, points
from qgen.figures.shapes import SMALLEST_TYPE, TooWideError
from qgen.render.blocks import Typesetter
from qgen.render.pages import PageStyle
from qgen.render.printer import Printer
from qgen.wording.markup import children, parse, stays_with_next
from qgen.wording.tags import PAGE_TAGS, attribute

_PREAMBLE = r"""% Compile twice, for the page numbers.
\documentclass[10pt,PAGEpaper]{exam}
% A question pasted into another exam document needs only these:
\usepackage{amsmath,amssymb,array,graphicx,tikz}

\usepackage{iftex,longtable,pdflscape}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\fi
\usepackage[MARGINS,footskip=26bp]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\setlength{\emergencystretch}{3em}
\pagestyle{foot}
\newcommand{\pagefoot}{}
\cfoot{\pagefoot}
\renewcommand{\choiceshook}{\setlength{\topsep}{0pt}}
\renewcommand{\choicelabel}{(\thechoice)}
\setlength{\linefillheight}{20pt}
\makeatletter % \lastpage{NAME} lets \pageref{NAME} give the number of the page just finished
\newcommand{\lastpage}[1]{\immediate\write\@auxout{%
  \string\newlabel{#1}{{}{\the\numexpr\value{page}-1\relax}{}{}{}}}}
\makeatother
"""
_HEADINGS_PREAMBLE = r"""\qformat{\textbf{\qtitle}\enspace\leaders\hrule height 2.8pt depth -2.5pt%
  \hfill\enspace{\footnotesize\qnote}}
\renewcommand{\questionshook}{\setlength{\leftmargin}{0pt}\setlength{\labelwidth}{-\labelsep}%
  \setlength{\itemsep}{10pt}\setlength{\parsep}{5pt}}
"""
_ITEMS_PREAMBLE = r"""\newcommand{\hanging}[1]{\setlength{\leftmargin}{#1}%
  \setlength{\labelwidth}{\dimexpr#1-\labelsep}\setlength{\topsep}{3pt}%
  \setlength{\partopsep}{0pt}\setlength{\itemsep}{6pt}\setlength{\parsep}{3pt}}
\renewcommand{\questionshook}{\hanging{2.2em}}
\renewcommand{\partshook}{\hanging{2.4em}}
\renewcommand{\subpartshook}{\hanging{2.4em}}
\renewcommand{\choiceshook}{\hanging{2.2em}\setlength{\itemsep}{0pt}\setlength{\topsep}{0pt}}
\renewcommand{\questionlabel}{\textbf{\thequestion.}}
\renewcommand{\partlabel}{\textbf{(\thepartno)}}
\renewcommand{\subpartlabel}{\textbf{(\thesubpart)}}
\pointsinmargin\pointformat{} % \qmarks prints them, with the tags
\newcommand{\qmarks}[2]{\hfill\parbox[t]{#1}{\raggedleft\footnotesize#2}}
"""
_UNICODE_PREAMBLE = r"""
% pdflatex cannot set the text that is marked \unicodetext, and prints a framed notice in its
% place. Compile with lualatex or xelatex. A question that has such text needs these lines and
% the font files wherever it is pasted.
\usepackage{iftex}
\ifPDFTeX
  \DeclareRobustCommand{\unicodetext}[3]{\fbox{\tiny needs lualatex}%
    \PackageWarning{qgen}{Text is missing here. Compile with lualatex or xelatex}}
\else
  \usepackage{fontspec}
  \ifLuaTeX\defaultfontfeatures{Renderer=HarfBuzz}\fi
  \DeclareRobustCommand{\unicodetext}[3]{{\fontspec{#1}[Path=./,#2]#3}}
\fi
"""
_NUMBER = re.compile(r"\b\d+\b")
_TITLE = r"\def\qtitle"
_FIRST_QUESTION = re.compile(r"\\def\\qtitle|\\question\b")
_UNBROKEN = ("keep", "group", "flow", "item")
_SIZED = ("p", "h", "pre")
_SIZES = {"normalsize": 10, "small": 9, "footnotesize": 8}
_EXAMPLES = 3


def export(printer: Printer, options: Options) -> Exported:
    exam, writer = printer.exam, _ExamWriter(printer)
    papers = []
    keys = [writer.document("key", "key", printer.keyed(exam.papers), None)]
    for done, paper in enumerate(exam.papers, start=1):
        papers.append(writer.paper(printed_view(exam, paper), f"paper-{done}"))
        if exam.solutions:
            keys.append(writer.document("solutions", f"solutions-{done}", printer.solved(paper)))
        if options.progress:
            options.progress(done, len(exam.papers))
    files = [
        ("papers.tex", _file(papers, *printer.setup("paper"))),
        ("key.tex", _file(keys, *printer.setup("key"))),
    ]
    files += [_image(path, stem) for path, stem in writer.images.items()]
    files += [(name, path.read_bytes()) for path, name in writer.escape.fonts.items()]
    return Exported(files, list(_differences(printer, list(writer.escape.beyond_pdflatex))))


def _file(documents: Sequence[str], typesetter: Typesetter, style: PageStyle) -> bytes:
    body = "\n\n".join(documents)
    margins = ",".join(f"{side}={number(room)}bp" for side, room in style.margins._asdict().items())
    preamble = _PREAMBLE.replace("PAGE", style.size.lower()).replace("MARGINS", margins)
    has_items = r"\qmarks" in body and _TITLE not in body
    preamble += _ITEMS_PREAMBLE if has_items else _HEADINGS_PREAMBLE
    if typesetter.scale != 1:
        for command, size in _SIZES.items():
            scaled = font_size(max(SMALLEST_TYPE, size * typesetter.scale))
            preamble += f"\\renewcommand{{\\{command}}}{{{scaled}}}\n"
    if r"\unicodetext{" in body:
        preamble = "% !TEX program = lualatex\n" + preamble + _UNICODE_PREAMBLE
    return f"{preamble}\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n".encode()


def _image(path: Path, stem: str) -> tuple[str, bytes]:
    """An image's name and bytes. LaTeX reads only JPEG and PNG, and goes by the name."""
    with Image.open(path) as image:
        if image.format == "JPEG":
            return f"{stem}.jpg", path.read_bytes()
        output = BytesIO()
        image.convert("RGBA").save(output, "PNG")
    return f"{stem}.png", output.getvalue()


def _differences(printer: Printer, beyond: Sequence[str]) -> Iterator[str]:
    """Each way in which the export will not print as the PDF does."""
    if beyond:
        examples = ", ".join(f'"{text}"' for text in beyond[:_EXAMPLES])
        yield (
            f"pdflatex cannot set some of the text, such as {examples}, and prints a framed "
            "notice in its place. Compile with lualatex or xelatex."
        )
    if missing := printer.faces.missing("".join(beyond)):
        yield (
            f'No font has the characters "{missing}", so they will not print. '
            'Name a font that has them under "fonts" in the spec.'
        )
    if printer.large_print:
        yield "Large print is not exported: every paper in papers.tex is at the usual size."


class _Written(NamedTuple):
    """The LaTeX of one top-level element, and what must surround it."""

    latex: str
    is_turned: bool = False  # to landscape, for a wide figure
    first_question: int | None = None  # its number, if the element holds any

    def surroundings(self) -> tuple[bool, bool]:
        return self.is_turned, self.first_question is not None


class _Asked(NamedTuple):
    """A numbered question, with any parts."""

    number: int
    marks: Value
    kinds: str


class _ExamWriter(LatexWriter):
    """Follows the templates' whole document, and turns a question's heading into \\question."""

    def __init__(self, printer: Printer) -> None:
        super().__init__(printer.typesetter)
        self.printer, self.style = printer, PageStyle()
        self.headings: dict[tuple[str, str], _Asked] = {}  # by its bar, and by those of its parts
        self.asked: list[_Asked] = []  # the questions of the block being written
        self.begun = 0  # how many of them have had their heading written
        self.must_follow = False  # the next heading belongs on the page of what is before it

    def paper(self, view: SimpleNamespace, label: str) -> str:
        """One question paper."""
        for part in view.parts:
            if part.item:
                kinds = ", ".join(question.kind for question in part.questions)
                asked = _Asked(part.item.number, part.item.marks, kinds)
                self._note_heading(asked, "parts_heading", part.item)
                self.headings[f"{asked.number}.", ""] = asked  # its label in the compact layout
            for question in part.questions:
                if not part.item:
                    asked = _Asked(question.number, question.marks, question.kind)
                if not (part.item and question.is_compact):
                    self._note_heading(asked, "heading", question)
        latex = self.document("paper", label, view)
        self.headings = {}
        return latex

    def _note_heading(self, asked: _Asked, macro: str, view: SimpleNamespace) -> None:
        first_bar = parse(self.printer.wording.say("paper", macro, view)).find(".//bar")
        if first_bar is not None:
            self.headings[_bar_words(first_bar)] = asked

    def document(self, template: str, label: str, *views: object) -> str:
        """A template's document, with its own footer and page numbers."""
        root = parse(self.printer.markup(template, *views))
        self.typesetter, self.style = self.printer.setup(template)
        _scale_type(root, self.typesetter.scale)
        self.last_page, self.in_questions = f"end-of-{label}", False
        lines = [f"% {'=' * 30} {label} {'=' * 30}", r"\setcounter{page}{1}"]
        footer = environment(
            "minipage", self._page_part(root, "footer"), r"[t]{\textwidth}\parskip=3pt"
        )
        lines.append(f"\\renewcommand{{\\pagefoot}}{{%\n{footer}}}")
        lines += self._body(root)
        if last := self._page_part(root, "last"):  # not worth a page of its own
            room = r"\ifdim\pagetotal>0pt\ifdim\dimexpr\pagegoal-\pagetotal>40pt"
            lines += [rf"\par\penalty0 {room}", last, r"\fi\fi"]
        if template == "paper" and self.printer.exam.spec.double_sided:
            blank = self._page_part(root, "blank")
            lines += [r"\clearpage\ifodd\value{page}\else\null", blank, r"\clearpage\fi"]
        return "\n".join([*lines, rf"\clearpage\lastpage{{{self.last_page}}}"])

    def _page_part(self, root: Element, tag: str) -> str:
        """The content of the document's <footer>, <last> or <blank>."""
        return "\n".join(self.inside_box(element) for element in root.findall(tag))

    def _body(self, root: Element) -> Iterator[str]:
        """A document's blocks. Neighbouring questions share a list, and wide figures a turn."""
        for _, neighbours in groupby(self._top_level(root), key=_Written.surroundings):
            run = list(neighbours)
            latex = "\n".join(written.latex for written in run)
            if run[0].first_question is not None:
                counter = rf"\setcounter{{question}}{{{run[0].first_question - 1}}}"
                latex = f"\\begin{{questions}}{counter}\n{latex}\n\\end{{questions}}"
            if run[0].is_turned:
                latex = f"\\begin{{landscape}}\n{latex}\n\\end{{landscape}}"
            yield latex
        self.in_questions = False

    def _top_level(self, root: Element) -> Iterator[_Written]:
        headings: list[str] = []  # they wait for what they head, and go on its page
        for element in children(root):
            if element.tag == "break":
                yield from map(_Written, [*headings, r"\clearpage"])
                headings = []
            elif element.tag not in PAGE_TAGS:
                written = self._upright_or_turned(element)
                is_heading = stays_with_next(element) and not any(written.surroundings())
                if (is_heading or element.tag in _UNBROKEN) and not headings:
                    # \filbreak starts a new page unless all up to the next one fits on this.
                    written = written._replace(latex="\n\\filbreak\n" + written.latex)
                if is_heading:
                    headings.append(written.latex)
                    continue
                yield from (_Written(heading, written.is_turned) for heading in headings)
                yield written
                headings = []
        yield from map(_Written, headings)

    def _upright_or_turned(self, element: Element) -> _Written:
        """One top-level element, on a turned page if a figure in it needs one."""
        found = [self.headings.get(_bar_words(one)) for one in element.iter("bar")]
        self.asked = [question for question in dict.fromkeys(found) if question]
        self.in_questions = bool(self.asked)
        across, down = self.style.text_area
        fault = TooWideError()
        for is_turned, width in ((False, across), (True, down)):
            self.width, self.begun, self.item_depth = width, 0, 0
            try:
                if self.asked:
                    return _Written(self._pasteable(element), is_turned, self.asked[0].number)
                return _Written(self.block(element), is_turned)
            except TooWideError as error:
                fault = error
        raise InputError(
            f"{attribute(element, 'name')} has a {fault.noun} too wide to print legibly. "
            f"{fault.advice}"
        )

    def _pasteable(self, element: Element) -> str:
        """An element that holds questions, between comments that say what to copy."""
        latex = self.block(element)
        first = _FIRST_QUESTION.search(latex)
        shared = latex[: first.start()] if first else ""
        if shared.strip():
            # Before its first item a list ignores \par, except inside a minipage.
            page = environment("minipage", shared.strip(), r"{\linewidth}\parskip=5pt")
            latex = environment("EnvUplevel", r"\noindent" + page) + "\n" + latex[len(shared) :]
        what = ", ".join(f"{question.number} ({question.kinds})" for question in self.asked)
        lines = [f"% ---- Question {what}: copy from here"]
        if r"\unicodetext{" in latex:
            lines.append(
                r"% Its \unicodetext needs lualatex or xelatex, and the preamble's definition."
            )
        return "\n".join([*lines, latex, r"\filbreak", "% ---- to here"])

    def block(self, element: Element) -> str:
        """Between a question's parts, a page may end before "OR" but not after it."""
        is_or = element.tag == "p" and attribute(element, "align") == "center"
        latex = super().block(element)
        if self.begun and attribute(element, "stay"):
            self.must_follow = True
            return f"{PAGE_MAY_END}\n{latex}" if is_or else latex
        return latex

    def tag_bar(self, element: Element) -> str:
        """A question's first heading as \\question, and any other bar as usual."""
        question = self.headings.get(_bar_words(element))
        note = self.escape(attribute(element, "note"))
        if question is None:
            return bar(self._renumbered(self.text(element)), note)
        # Where a question's parts, or those of one figure, outrun the page, it ends between two.
        latex = f"{PAGE_MAY_END}\n" if self.begun and not self.must_follow else ""
        self.must_follow = False
        if question in self.asked[: self.begun]:
            return latex + bar(self._renumbered(self.text(element)), note)
        self.begun += 1
        title = self._renumbered(self.text(element))
        return (
            f"{latex}{_TITLE}{{{title}}}\\def\\qnote{{{note}}}\n\\question{points(question.marks)}"
        )

    def _renumbered(self, title: str) -> str:
        """A title whose question numbers follow LaTeX's counter, so it is right where pasted."""
        counted = {}
        for ahead, question in enumerate(self.asked, start=1 - self.begun):
            if ahead == 0:
                counted[str(question.number)] = r"\thequestion{}"
            else:
                counted[str(question.number)] = (
                    rf"\the\numexpr\value{{question}}{ahead:+}\relax{{}}"
                )
        return _NUMBER.sub(lambda match: counted.get(match[0], match[0]), title)


def _scale_type(root: Element, scale: float) -> None:
    """Multiply each size that the markup gives. Other text follows the preamble's sizes."""
    if scale == 1:
        return
    for element in root.iter():
        if element.tag == "table" or (element.tag in _SIZED and "size" in element.attrib):
            element.set("size", str(max(SMALLEST_TYPE, attribute(element, "size") * scale)))


def _bar_words(element: Element) -> tuple[str, str]:
    """A bar's title and note, by which a question's heading is known in the whole document."""
    return "".join(element.itertext()), attribute(element, "note")
