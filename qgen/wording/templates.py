"""Finds a template, the teacher's before ours, and calls its macros in a sandbox."""

import traceback
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import (
    FunctionLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
)
from markupsafe import Markup

from qgen import limits
from qgen.errors import InputError, QgenError, suggest
from qgen.storage.reading import read_text
from qgen.wording.compiled import CompiledTemplates
from qgen.wording.conventions import standing_alone
from qgen.wording.filters import FILTERS
from qgen.wording.markup import NOT_XML, on_one_line
from qgen.wording.sandbox import OWN_PREFIX, Macros, Sandbox, Supplemented

SUFFIX = ".j2"
_COMPILED = CompiledTemplates()
_PLAIN_WORDS_FOR: dict[type[Exception], str] = {
    RecursionError: "it calls itself without end, or is nested too deeply",
    MemoryError: "the result is too large",
}


def shipped_folder() -> Path:
    """The folder of our templates: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    inside = package / "templates"
    return inside if inside.is_dir() else package.parent / "templates"


def template_files(folder: Path) -> dict[str, Path]:
    """The templates in a folder, by names such as "paper" or "kinds/root-value"."""
    files = sorted(folder.rglob(f"*{SUFFIX}"))
    return {file.relative_to(folder).as_posix().removesuffix(SUFFIX): file for file in files}


def template_named(given: str) -> str:
    """The full name of a shipped template. The user may leave out "kinds/" and the suffix."""
    known = template_files(shipped_folder())
    name = given.replace("\\", "/").removesuffix(SUFFIX)
    for full in (name, f"kinds/{name}"):
        if full in known:
            return full
    raise InputError(f'There is no template "{given}". {suggest(name, known)}')


class Wording:
    """The shipped templates, with a teacher's own laid over them.

    An override replaces only the macros that it defines, so it survives new releases.
    """

    def __init__(self, overrides: Path | None = None) -> None:
        self.shipped = template_files(shipped_folder())
        self.own = template_files(overrides) if overrides else {}
        self.overrides = overrides
        self.only: tuple[str, str] | None = None  # if set, the one macro of the teacher's to use
        self._alone: dict[tuple[str, str], Wording] = {}
        self.macro = cache(self._find_macro)
        self.environment = Sandbox(
            loader=FunctionLoader(self._source),
            bytecode_cache=_COMPILED,
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,  # compiles faster, and there is little to fold
        )
        self.environment.filters.update(FILTERS)
        for name in self.shipped:
            if "/" not in name:
                self.environment.globals[name] = Macros(partial(self.macro, name))

    def _source(self, name: str) -> tuple[str, str, None]:
        """A template's text and file name, as Jinja's loader wants them."""
        files = self.own if name.startswith(OWN_PREFIX) else self.shipped
        file = files.get(name.removeprefix(OWN_PREFIX))
        if file is None:
            raise TemplateNotFound(name)
        return read_text(file, limits.TEMPLATE_BYTES), str(file), None

    def _find_macro(self, template: str, name: str) -> Any:
        """The teacher's macro of this name, or else ours, or else None.

        The templates in a folder that is named after this one, such as `mistakes/graphs`, are
        its supplements. They are asked first, so a teacher's older copy of the main template is
        never asked about something that it cannot know.
        """
        main = next(self._macros_named(template, name), None)
        supplements = [
            macro
            for other in self.shipped
            if other.startswith(f"{template}/")
            for macro in self._macros_named(other, name)
        ]
        return Supplemented(supplements, main) if supplements else main

    def _macros_named(self, template: str, name: str) -> Iterator[Any]:
        """The teacher's macro of this name and then ours, where they exist."""
        is_own = template in self.own and self.only in (None, (template, name))
        sources = [OWN_PREFIX + template, template] if is_own else [template]
        for source in sources:
            if macro := getattr(self.environment.get_template(source).module, name, None):
                yield macro

    def own_macros(self, template: str) -> list[str]:
        """The names of the shipped macros that the teacher's copy of this template replaces."""
        if template not in self.own:
            return []
        own = self.environment.get_template(OWN_PREFIX + template).module
        shipped = self.environment.get_template(template).module
        return [name for name in vars(own) if name[0] != "_" and hasattr(shipped, name)]

    def with_only(self, template: str, name: str) -> "Wording":
        """The shipped wording with just one of the teacher's macros, to see what that one does."""
        if (template, name) not in self._alone:
            self._alone[template, name] = Wording(self.overrides)
            self._alone[template, name].only = (template, name)
        return self._alone[template, name]

    def say(self, template: str, macro: str, *arguments: object, optional: bool = False) -> Markup:
        """The markup that a macro emits, on one line."""
        return Markup(standing_alone(self.marked(template, macro, *arguments, optional=optional)))

    def marked(self, template: str, macro: str, *arguments: object, optional: bool = False) -> str:
        """What a macro emits, on one line, with the marks of `conventions.py` still in it."""
        self.environment.reset_counts()
        try:
            found = self.macro(template, macro)
            text = "" if optional and not found else found(*arguments)
        except QgenError:
            raise
        except Exception as error:  # a template can raise anything that Python can
            raise self._error_with_place(error, template) from error
        if len(text) > limits.TEMPLATE_OUTPUT:
            raise InputError(
                f"Template {template}{SUFFIX} wrote more than {limits.TEMPLATE_OUTPUT:,} "
                "characters. Check its loops."
            )
        return on_one_line(NOT_XML.sub(" ", str(text)))

    def _error_with_place(self, error: Exception, template: str) -> InputError:
        """The error from a template, with the file and line at fault; a teacher's, if any."""
        names = {str(file): name for name, file in [*self.shipped.items(), *self.own.items()]}
        if isinstance(error, TemplateSyntaxError):
            file, line, problem = str(error.filename), error.lineno, str(error.message)
        else:
            problem = _PLAIN_WORDS_FOR.get(type(error), str(error))
            frames = traceback.extract_tb(error.__traceback__)
            in_templates = [frame for frame in frames if frame.filename in names]
            if not in_templates:
                return InputError(f"Template {template}{SUFFIX}: {problem}.")
            in_own = [frame for frame in in_templates if Path(frame.filename) in self.own.values()]
            innermost = (in_own or in_templates)[-1]
            file = innermost.filename
            source = OWN_PREFIX + names[file] if in_own else names[file]
            compiled = self.environment.get_template(source)
            line = compiled.get_corresponding_lineno(innermost.lineno or 1)
        return InputError(
            f"Template {names.get(file, template)}{SUFFIX}, line {line}: {problem.rstrip('.')}. "
            'Compare it with the original, which "qgen templates" copies out.'
        )


@cache
def wording(overrides: Path | None = None) -> Wording:
    """The wording with this folder of overrides, shared so that templates compile only once."""
    return Wording(overrides)
