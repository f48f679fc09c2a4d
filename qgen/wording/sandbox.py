"""Where templates run: a mistake in a teacher's own cannot use up the time or the memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, cast

from jinja2 import nodes, pass_context
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, LoopContext, Macro, Undefined
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer
from markupsafe import Markup, escape

from qgen import limits

OWN_PREFIX = "own/"  # the loader's prefix for a teacher's template
_PADDING_FILTERS = {"batch", "center", "indent", "round", "slice", "tojson"}
_PADDING_CALLS = {"center", "expandtabs", "lipsum", "ljust", "rjust", "zfill"}
_COPIES = 5  # text is counted again by each macro and filter that it passes through


class _Metering(NodeTransformer):
    """Sends every loop, call and new text of a template through a filter that counts it."""

    def generic_visit(self, node: nodes.Node, *arguments: Any, **named: Any) -> nodes.Node:
        super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _filtered("_count_rounds", node.iter)
        elif isinstance(node, nodes.Output):
            node.nodes = [_filtered("_count_size", part) for part in node.nodes]
        elif isinstance(node, nodes.CallBlock) and isinstance(node.call, nodes.Filter):
            node.call = node.call.node  # Jinja needs the bare call
        elif isinstance(node, nodes.Filter | nodes.Call):
            if _takes_a_width(node):
                node.args = [_filtered("_check_width", argument) for argument in node.args]
                for keyword in node.kwargs:
                    keyword.value = _filtered("_check_width", keyword.value)
            return _filtered("_count_call", node)
        elif isinstance(node, nodes.Concat | nodes.Add | nodes.Mul | nodes.Mod):
            return _filtered("_count_size", node)
        return node


def _takes_a_width(node: nodes.Filter | nodes.Call) -> bool:
    """Whether one small argument can make this filter or call give a huge result."""
    if isinstance(node, nodes.Filter):
        return node.name in _PADDING_FILTERS
    method_or_function = getattr(node.node, "attr", None) or getattr(node.node, "name", None)
    return method_or_function in _PADDING_CALLS


def _filtered(name: str, node: nodes.Node) -> nodes.Filter:
    """The expression `node | name`."""
    return nodes.Filter(
        node, name, [], [], None, None, lineno=node.lineno, environment=node.environment
    )


# Taking the context also stops Jinja from working a filter out while it compiles.
@pass_context
def _count_rounds(context: Any, items: Iterable[object]) -> Iterator[object]:
    for item in items:
        context.environment.count_step()
        yield item


@pass_context
def _count_size(context: Any, value: object) -> object:
    if isinstance(value, str | list | tuple):
        sandbox, most = context.environment, limits.TEMPLATE_OUTPUT
        sandbox.characters += len(value)
        if len(value) > most or sandbox.characters > _COPIES * most:
            raise OverflowError(f"the result is too large: more than {most:,} characters")
    return value


@pass_context
def _count_call(context: Any, value: object) -> object:
    context.environment.count_step()
    return _count_size(context, value)


@pass_context
def _check_width(_context: Any, value: object) -> object:
    if isinstance(value, int) and abs(value) > limits.TEMPLATE_WIDTH:
        raise OverflowError(f"a width or count may be at most {limits.TEMPLATE_WIDTH:,}")
    return value


_escaped_text = lru_cache(maxsize=4096)(escape)
_NOTHING = Markup()


def quick_escape(value: object) -> Markup:
    """What `escape` gives, which a template calls for each {{ }}; but it seldom makes a copy."""
    value_type = type(value)
    if value_type is Markup:
        return cast(Markup, value)
    if value_type is str or value_type is int:
        return _escaped_text(value)
    if value_type is Undefined:  # what {{ "x" if false }} gives. An unknown name is another type
        return _NOTHING
    return escape(value)


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:  # noqa: N802
        """Compile a template, metering it if it is a teacher's. Ours lose no speed."""
        if self.name and self.name.startswith(OWN_PREFIX):
            _Metering().visit(node)
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import quick_escape as escape")


class Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's sandbox, with limits on a template's steps and on the size of what it makes."""

    intercepted_binops = frozenset({"*", "**"})
    code_generator_class = _Compiler
    steps = characters = 0  # used since the program last called a macro

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._is_safe: dict[tuple[type, str], bool] = {}
        for meter in (_count_rounds, _count_size, _count_call, _check_width):
            self.filters[meter.__name__] = meter

    def reset_counts(self) -> None:
        self.steps = self.characters = 0

    def count_step(self) -> None:
        self.steps += 1
        if self.steps > limits.TEMPLATE_STEPS:
            raise OverflowError(f"its loops and calls took over {limits.TEMPLATE_STEPS:,} steps")

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Read an attribute, skipping Jinja's slow checks for our views, which hold only data."""
        if type(obj) is SimpleNamespace and attribute in obj.__dict__:
            return obj.__dict__[attribute]
        if type(obj) is Macros and attribute[0] != "_" and attribute in obj.__dict__:
            return obj.__dict__[attribute]
        if type(obj) is LoopContext and attribute in ("index", "last", "revindex"):
            return getattr(obj, attribute)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Filters such as `map` and `groupby` read a view's attributes this way."""
        if type(obj) is SimpleNamespace and type(argument) is str and argument in obj.__dict__:
            return obj.__dict__[argument]
        return super().getitem(obj, argument)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Jinja's verdict, which is slow to reach and depends only on the type and the name."""
        key = (type(obj), attr)
        if key not in self._is_safe:
            self._is_safe[key] = super().is_safe_attribute(obj, attr, value)
        return self._is_safe[key]

    def call(self, context: Context, obj: Any, /, *arguments: Any, **named: Any) -> Any:
        """Call a function, skipping Jinja's slow checks for a macro with no named arguments."""
        if type(obj) is Macro and named.keys() <= {"_loop_vars", "_block_vars"}:
            return obj(context.eval_ctx, *arguments)
        if type(obj) is Supplemented and named.keys() <= {"_loop_vars", "_block_vars"}:
            return obj(*arguments)
        return super().call(context, obj, *arguments, **named)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        """Work out * or **, but refuse "x" * 10**9 before it fills the memory."""
        if operator == "**":
            too_large = max(abs(left), 2) ** min(abs(right), 1000) > 10**100
        else:
            sizes = [len(side) if hasattr(side, "__len__") else abs(side) for side in (left, right)]
            repeats = hasattr(left, "__len__") or hasattr(right, "__len__")
            too_large = sizes[0] * sizes[1] > (limits.TEMPLATE_OUTPUT if repeats else 10**100)
        if too_large:
            raise OverflowError("the result is too large")
        return super().call_binop(context, operator, left, right)


class Supplemented:
    """A macro that speaks only when all its supplements are silent."""

    def __init__(self, supplements: Sequence[Any], main: Any) -> None:
        self._supplements, self._main = supplements, main

    def __call__(self, *arguments: object, **named: object) -> Any:
        for macro in self._supplements:
            text = macro(*arguments, **named)
            if text and not text.isspace():
                return text
        return self._main(*arguments, **named) if self._main else ""


class Macros:
    """One template's macros, as in `paper.question(...)`: a teacher's or ours."""

    def __init__(self, find: Callable[[str], Any]) -> None:
        self._find = find

    def __getattr__(self, name: str) -> Any:
        macro = None if name.startswith("_") else self._find(name)
        if macro is None:
            raise AttributeError(name)
        setattr(self, name, macro)
        return macro
