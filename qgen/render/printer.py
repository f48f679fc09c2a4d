"""An exam's printed documents: views in, through the templates, to pages."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace

from qgen.errors import InputError
from qgen.exam.identity import loose
from qgen.exam.model import Exam, Paper
from qgen.exam.views import exam_view, paper_view, with_keys
from qgen.figures.shapes import Drawing
from qgen.fonts import typefaces
from qgen.questions.words import explained
from qgen.render.blocks import Typesetter
from qgen.render.pages import DoesNotFitError, PageStyle, paginate
from qgen.render.pdf import Chapter, pdf_bytes
from qgen.wording.markup import MarkupError
from qgen.wording.templates import wording

_LARGE_PRINT = (1.6, 1.4, 1.2)  # the largest at which every question fits its page


class Printer:
    def __init__(self, exam: Exam, assets: Path) -> None:
        spec = exam.spec
        self.exam, self.view = exam, exam_view(exam)
        self.wording = wording(assets / spec["templates"] if spec["templates"] else None)
        self.faces = typefaces(tuple(assets / name for name in spec["fonts"]))
        self.typesetter = Typesetter(self.faces, assets)
        self.style = PageStyle(spec["page"])
        self.large_print = set(map(loose, spec["large_print"]))

    def pages(self, template: str, *views: object, style: PageStyle | None = None) -> list[Drawing]:
        markup = self.wording.say(template, "document", self.view, *views)
        try:
            return paginate(markup, self.typesetter, style or self.style)
        except MarkupError as error:
            changed = ", ".join(f"{name}.j2" for name in self.wording.own or [template])
            raise InputError(f"In template {changed}, {error}") from None

    def pdf(self, chapters: Iterable[Chapter]) -> bytes:
        return pdf_bytes(chapters, self.exam.spec["title"], self.faces)

    def document(self, template: str, *views: object) -> bytes:
        return self.pdf([Chapter("", self.pages(template, *views))])

    def paper(self, paper: Paper, notices: list[str]) -> Chapter:
        view = paper_view(self.exam, paper)
        style = self.style._replace(duplex=self.exam.spec["double_sided"])
        is_large = not self.large_print.isdisjoint(map(loose, filter(None, (view.roll, view.code))))
        for zoom in _LARGE_PRINT if is_large else ():
            try:
                return Chapter(
                    _bookmark(view), self.pages("paper", view, style=style._replace(zoom=zoom))
                )
            except DoesNotFitError:
                continue
        if is_large:
            notices.append(
                f"A question is too large for large print, so {_bookmark(view)} is at the usual "
                "size. Enlarge it to A3 on the copier."
            )
        return Chapter(_bookmark(view), self.pages("paper", view, style=style))

    def keyed(self, papers: Sequence[Paper]) -> list[SimpleNamespace]:
        return [with_keys(paper_view(self.exam, paper), paper) for paper in papers]

    def solved(self, paper: Paper) -> SimpleNamespace:
        (view,) = self.keyed([paper])
        for question_view, question in zip(view.questions, paper.questions, strict=True):
            vars(question_view).update(explained(question, self.wording)._asdict())
        return view

    def solutions(self, paper: Paper) -> Chapter:
        view = self.solved(paper)
        return Chapter(_bookmark(view), self.pages("solutions", view))


def _bookmark(view: SimpleNamespace) -> str:
    return " ".join(
        filter(None, (view.roll, view.name, f"({view.code})" if view.roll else view.code))
    )
