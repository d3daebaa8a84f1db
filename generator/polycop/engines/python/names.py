"""Which variables a cell reads from the cells before it, and which it sets."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Names(ast.NodeVisitor):
    """Walks a cell in the order in which it runs. `source` is Python, with its magics as calls."""

    def __init__(self, source: str) -> None:
        self.read: set[str] = set()
        self.assigned: set[str] = set()
        try:
            self.visit(ast.parse(source))
        except (SyntaxError, ValueError, RecursionError):
            self._mention(source)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.assigned.add(node.id)
        elif node.id not in self.assigned:
            self.read.add(node.id)

    def visit_alias(self, node: ast.alias) -> None:
        self.assigned.add(node.asname or node.name.partition(".")[0])

    def visit_Call(self, node: ast.Call) -> None:
        match node.func:
            case (
                ast.Attribute(ast.Call(ast.Name("get_ipython")))
                | ast.Attribute(attr="query" | "eval")
            ):
                for argument in node.args:
                    self._mention(str(getattr(argument, "value", "")))
        self.generic_visit(node)

    def generic_visit(self, node: ast.AST) -> None:
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                # What its body reads counts for the cell that calls it.
                children = [*node.decorator_list, node.args]
                self.assigned.add(node.name)
            case ast.ClassDef():
                self.assigned.add(node.name)
            case ast.AugAssign(target=ast.Name(name)):
                self._mention(name)
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
                children.reverse()
            case ast.For() | ast.AsyncFor() | ast.comprehension():
                children[:2] = node.iter, node.target
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                children.sort(key=lambda child: not isinstance(child, ast.comprehension))
        outer = set(self.assigned) if isinstance(node, (*_COMPREHENSIONS, ast.Lambda)) else None
        if isinstance(node, ast.Lambda):
            self.assigned.update(one.arg for one in node.args.args)
        for child in children:
            self.visit(child)
        if outer is not None:
            self.assigned = outer

    def _mention(self, text: str) -> None:
        self.read.update(set(re.findall(r"[^\W\d]\w*", text)) - self.assigned)


def used_by_functions(names: Iterable[str], variables: Mapping[str, Any]) -> set[str]:
    """The variables that the lesson's own functions and classes among `names` refer to."""
    found: set[str] = set()
    waiting = list(names)
    while waiting:
        for code in _own_code(variables.get(waiting.pop())):
            new = {name for name in code.co_names if name in variables} - found
            found |= new
            waiting += new
    return found


def _own_code(value: object) -> Iterator[CodeType]:
    kind: Any = value if issubclass(type(value), type) else type(value)
    bases = (base for base in kind.__mro__ if base.__module__ == "__main__")
    members = [value, *(member for base in bases for member in vars(base).values())]
    codes = [
        one.__code__
        for one in members
        if type(one) is FunctionType and one.__module__ == "__main__"
    ]
    for code in codes:
        codes += (one for one in code.co_consts if isinstance(one, CodeType))
        yield code
