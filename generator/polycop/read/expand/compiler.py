"""Jinja, compiled so that every expression knows its line and can fail on its own.

Each expression becomes `environment.attempt(lambda: expression, path, line, use, key)`. One mistake
then does not hide the next, and `claim` or `run` can tell where they were called. `use` says what
the value is for: "show", "keep", "test", "loop" or "include". `key` identifies a shown expression.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType
from typing import Any, NoReturn

from jinja2 import Environment, nodes
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from polycop.cache.dependencies import digest
from polycop.diagnostics import Place, mistake, suggest
from polycop.read.expand import compat, operators
from polycop.read.expand.compat import environment_call, not_missing
from polycop.read.expand.filters import FILTER_NAMES, neutral_filters, tests
from polycop.read.expand.source_map import mark_lines

_OPERATORS = {"eq": "==", "ne": "!=", "gt": ">", "gteq": ">=", "lt": "<", "lteq": "<="}
_FLOAT_FORMAT = re.compile(r"%[-+ #\d.]*[feg]|\{\w*(?::[^{}]*(?:[feg%]|\.\d))\}")


class _LineMarks(Extension):
    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        return mark_lines(stream, int(stream.name or 0))


class LessonEnvironment(Environment):
    """The environment that lessons run in. Their compiled code calls the attributes below.

    The expander makes one for each lesson and language, and sets `attempt` and `concatenate`.
    """

    code_generator_class = compat.GuardedCodeGenerator
    attempt: Callable[..., Any]
    concatenate: Callable[..., Any]
    operate = staticmethod(operators.operate)
    contains = staticmethod(operators.contains)
    not_missing = staticmethod(operators.not_missing)

    def __init__(self, **options: Any) -> None:
        super().__init__(
            # Macros then return Markup, which tells an author's Markdown from a computed string.
            autoescape=True,
            keep_trailing_newline=True,
            optimized=False,
            extensions=[_LineMarks, "jinja2.ext.loopcontrols", "jinja2.ext.do"],
            **options,
        )

    @staticmethod
    def refuse(message: str, hint: str) -> NoReturn:
        raise mistake(message, hint=hint)


class _Rewriter(compat.NodeTransformer):
    """Wraps each expression in `attempt`, and replaces those that would give a wrong result."""

    def __init__(self, path: str, environment: Environment) -> None:
        self._path = path
        self._environment = environment

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        self.generic_visit(node)
        node.nodes = [
            child
            if isinstance(child, nodes.TemplateData)
            else self._attempt(_round_as_num(child), "show")
            for child in node.nodes
        ]
        return node

    def visit_Assign(self, node: nodes.Assign) -> nodes.Node:
        return self._attempt_field(node, "node", "keep")

    def visit_ExprStmt(self, node: nodes.ExprStmt) -> nodes.Node:
        return self._attempt_field(node, "node", "keep")

    def visit_If(self, node: nodes.If) -> nodes.Node:
        return self._attempt_field(node, "test", "test")

    def visit_For(self, node: nodes.For) -> nodes.Node:
        own = {name for loop in (node, *node.find_all(nodes.For)) for name in _names(loop.target)}
        for assignment in node.find_all(nodes.Assign):
            targets = _names(assignment.target)
            for name in (targets & _names(assignment.node)) - own:
                message = f"a loop forgets what is set in it, so '{name}' would not add up"
                hint = f"use the sum filter, or set ns = namespace({name}=0) and then ns.{name}"
                assignment.node = _refusal(message, hint, assignment.lineno)
            own |= targets
        return self._attempt_field(node, "iter", "loop")

    def visit_Include(self, node: nodes.Include) -> nodes.Node:
        return self._attempt_field(node, "template", "include")

    def visit_CondExpr(self, node: nodes.CondExpr) -> nodes.Node:
        node.expr2 = node.expr2 or nodes.Const("")
        node.test = not_missing(node.test)
        return self.generic_visit(node)

    def visit_Not(self, node: nodes.Not) -> nodes.Node:
        node.node = not_missing(node.node)
        return self.generic_visit(node)

    def visit_And(self, node: nodes.And | nodes.Or) -> nodes.Node:
        node.left = not_missing(node.left)
        return self.generic_visit(node)

    visit_Or = visit_And

    def visit_Tuple(self, node: nodes.Tuple) -> nodes.Node:
        """Jinja parses `a[:, 0]` but cannot compile it."""
        self.generic_visit(node)
        for index, item in enumerate(node.items):
            if isinstance(item, nodes.Slice):
                ends = [end or nodes.Const(None) for end in (item.start, item.stop, item.step)]
                node.items[index] = nodes.Call(
                    nodes.ImportedName("builtins.slice"), ends, [], None, None
                )
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return environment_call("concatenate", [*map(_round_as_num, node.nodes)], node.lineno)

    def visit_Filter(self, node: nodes.Filter) -> nodes.Node:
        if node.name not in self._environment.filters:
            message = f"there is no filter '{node.name}'"
            hint = suggest(node.name, self._environment.filters)
            if not all(one.node for one in (node, *node.find_all(nodes.Filter))):
                # It filters a whole block, where Jinja allows no other expression.
                raise mistake(message, Place(self._path, node.lineno), hint)
            return _refusal(message, hint, node.lineno)
        if node.name == "format" and (refusal := _float_formatting(node.node)):
            return refusal
        return self.generic_visit(node)

    def visit_Mod(self, node: nodes.Mod) -> nodes.Node:
        return _float_formatting(node.left) or self.generic_visit(node)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        is_format = isinstance(node.node, nodes.Getattr) and node.node.attr == "format"
        if is_format and (refusal := _float_formatting(node.node.node)):  # type: ignore[attr-defined]
            return refusal
        self.generic_visit(node)
        if isinstance(node.node, nodes.Name) and node.node.name == "claim" and node.args:
            condition = node.args[0]
            node.kwargs.append(nodes.Keyword("_source", nodes.Const(repr(condition))))
            if isinstance(condition, nodes.Compare) and len(condition.ops) == 1:
                sign = nodes.Const(_OPERATORS.get(condition.ops[0].op, condition.ops[0].op))
                sides = nodes.Tuple([condition.expr, sign, condition.ops[0].expr], "load")
                node.kwargs.append(nodes.Keyword("_sides", sides))
        return node

    def _attempt_field(self, node: nodes.Node, field: str, use: str) -> nodes.Node:
        self.generic_visit(node)
        setattr(node, field, self._attempt(getattr(node, field), use))
        return node

    def _attempt(self, expression: nodes.Expr, use: str) -> nodes.Call:
        line = min(one.lineno or 10**9 for one in (expression, *expression.find_all(nodes.Expr)))
        where = [nodes.Const(self._path), nodes.Const(line), nodes.Const(use)]
        where.append(nodes.Const(digest(repr(expression).encode())[:8] if use == "show" else ""))
        return environment_call("attempt", [expression, *where], line)


def _names(expression: nodes.Node) -> set[str]:
    found = (expression, *expression.find_all(nodes.Name))
    return {one.name for one in found if isinstance(one, nodes.Name)}


def _refusal(message: str, hint: str, line: int) -> nodes.Call:
    """An expression that fails when it runs, so that the file's other mistakes show too."""
    return environment_call("refuse", [nodes.Const(message), nodes.Const(hint)], line)


def _float_formatting(pattern: nodes.Expr | None) -> nodes.Call | None:
    if isinstance(pattern, nodes.Const) and _FLOAT_FORMAT.search(str(pattern.value)):
        message = f"'{pattern.value}' would write the number the same way in every language"
        return _refusal(message, "use x | num(2), x | percent(1) or x | sci(1)", pattern.lineno)
    return None


def _round_as_num(value: nodes.Expr) -> nodes.Expr:
    """`round(4)` means four decimals, but a bare float would drop its final zeros."""
    match value:
        case nodes.Filter(name="round", args=[] | [_], kwargs=[]):
            value.name, value.args = "num", value.args or [nodes.Const(0)]
    return value


@lru_cache(maxsize=1)
def _compiler() -> LessonEnvironment:
    environment = LessonEnvironment()
    environment.filters |= dict.fromkeys(FILTER_NAMES, str) | neutral_filters()
    environment.tests |= tests()
    return environment


@lru_cache(maxsize=256)
def compile_template(source: str, path: str, file_number: int) -> CodeType:
    environment = _compiler()
    # The lexer adds no line end, and the last line needs one to carry its mark.
    tree = compat.parse(environment, re.sub(r"(?<!\n)\Z", "\n", source), str(file_number), path)
    tree = _Rewriter(path, environment).visit(tree).set_environment(environment)
    return environment.compile(tree, path, path)  # type: ignore[no-any-return,call-overload,unused-ignore]
