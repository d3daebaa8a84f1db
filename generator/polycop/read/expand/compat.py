"""All that Polycop uses of Jinja beyond its documented interface.

pyproject.toml caps the version. In tests/generator/read, test_jinja_compat.py has a test for each
item, and test_expand_values.py for the operators.
"""

import re
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from polycop.diagnostics import Place, mistake
from polycop.locks import PARSER_LOCK
from polycop.versions import internals_of, require, require_parameters

with internals_of("jinja2"):
    from jinja2 import Environment, Template, TemplateSyntaxError, Undefined, UndefinedError, nodes
    from jinja2.compiler import CodeGenerator, Frame
    from jinja2.filters import make_attrgetter, make_multi_attrgetter
    from jinja2.parser import Parser
    from jinja2.visitor import NodeTransformer as NodeTransformer

    require(Undefined, "_fail_with_undefined_error")
    require(Template, "from_code", "get_corresponding_lineno")
    require(Parser, "parse_statement")
    require(CodeGenerator, "write", "visit_Add", "visit_Sub", "visit_Mul", "visit_Pow")
    require(CodeGenerator, "visit_Mod", "visit_Neg", "visit_Compare")
    require_parameters(Parser.__init__, "self environment source name filename")


# Parsing and compiling


class _Parser(Parser):
    def parse_statement(self) -> nodes.Node | list[nodes.Node]:
        """Jinja blames the end of the file for a tag that is left open."""
        opening = self.stream.current
        try:
            return super().parse_statement()
        except TemplateSyntaxError as error:
            if not str(error.message).startswith("Unexpected end of template"):
                raise
            place, name = Place(str(self.filename), opening.lineno), opening.value
            hint = f"end it with {{% end{name} %}}"
            raise mistake(f"this {{% {name} %}} is not closed", place, hint) from None


def parse(environment: Environment, source: str, name: str, path: str) -> nodes.Template:
    """As `Environment.parse`, which cannot be given another parser."""
    with PARSER_LOCK:
        return _Parser(environment, source, name, path).parse()


class GuardedCodeGenerator(CodeGenerator):
    """Writes a template's Python so that the environment sees each expression and operation.

    The syntax tree has no node for a lambda, which `attempt` needs to catch an expression's error.
    Only Jinja's sandbox can intercept operators, and it leaves out comparisons and `in`.
    """

    def _operate(self, node: nodes.BinExpr, frame: Frame) -> None:
        self._call(f"operate({node.operator!r}, ", frame, node.left, node.right)

    visit_Add = visit_Sub = visit_Mul = visit_Pow = visit_Mod = _operate

    def visit_Neg(self, node: nodes.UnaryExpr, frame: Frame) -> None:
        self._call("operate('neg', ", frame, node.node)

    def visit_Compare(self, node: nodes.Compare, frame: Frame) -> None:
        first, *others = node.ops
        if not others and first.op in ("in", "notin"):
            self.write("(not " if first.op == "notin" else "(")
            self._call("contains(", frame, node.expr, first.expr)
            self.write(")")
        elif not others and node.expr == first.expr:  # x != x is a test for NaN.
            super().visit_Compare(node, frame)
        else:
            operands = [nodes.Operand(one.op, not_missing(one.expr)) for one in node.ops]
            super().visit_Compare(nodes.Compare(not_missing(node.expr), operands), frame)

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if isinstance(node.node, nodes.EnvironmentAttribute) and node.node.name == "attempt":
            self._call("attempt(lambda: ", frame, *node.args)
        else:
            super().visit_Call(node, frame, forward_caller=forward_caller)

    def _call(self, opening: str, frame: Frame, *arguments: nodes.Expr) -> None:
        self.write(f"environment.{opening}")
        for argument in arguments:
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")


def environment_call(name: str, arguments: list[nodes.Expr], line: int) -> nodes.Call:
    """The node for `environment.name(*arguments)`."""
    return nodes.Call(nodes.EnvironmentAttribute(name), arguments, [], None, None, lineno=line)


def not_missing(value: nodes.Expr) -> nodes.Expr:
    """The same expression, which fails if its value is NaN or missing."""
    return environment_call("not_missing", [value], value.lineno)


def template_of(environment: Environment, code: CodeType) -> Template:
    """Code that was compiled once, for every language, bound to one lesson's environment."""
    return Template.from_code(environment, code, environment.make_globals(None))


# Values and filters


def defined(value: Any) -> Any:
    """The value, unless it is undefined: then raise the error that it was made with."""
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    return value


def attribute_getter(environment: Environment, attribute: Any) -> Callable[[Any], Any]:
    """What `attribute="a.b"` means to Jinja's own filters."""
    return make_attrgetter(environment, attribute)


def sort_key(environment: Environment, attributes: Any) -> Callable[[Any], Any]:
    """What `attribute="a,b"` means to Jinja's `sort`."""
    return make_multi_attrgetter(environment, attributes)


def value_position(function: Callable[..., Any]) -> int:
    """Which argument of a filter is the value: the `pass_*` decorators put another first."""
    return 1 if hasattr(function, "jinja_pass_arg") else 0


# Errors, which have no fields for what follows


def undefined_name(error: UndefinedError) -> str:
    return str(error).partition("'")[2].partition("'")[0]


def unexpected_character(error: TemplateSyntaxError) -> str:
    """The character at which the lexer or the parser stopped, or "" for another kind of error."""
    found = re.match(r"unexpected (?:char )?'(.)'", str(error.message))
    return found[1] if found else ""


def template_place(frame: FrameType, line: int) -> Place | None:
    """The template's line for a frame of its compiled code, where Jinja has not rewritten it."""
    if template := frame.f_globals.get("__jinja_template__"):
        return Place(template.filename, template.get_corresponding_lineno(line))
    return None
