"""Formulas, from the TeX that was typed to the TeX that every format shows."""

import re
from collections.abc import Callable

from msgspec import structs

from polycop.diagnostics import Mistake, Problem, mistake
from polycop.document.language import Typography
from polycop.document.tree import Node
from polycop.read.expansion import SLOT
from polycop.read.macros import Macros
from polycop.read.parse.decimals import localise_numbers
from polycop.read.parse.packages import package_macros
from polycop.sentinels import VALUE_END, VALUE_START

_VALUE = re.compile(rf"\{{({VALUE_START}[^{VALUE_END}]*+.)\}}(?=\s*\^)")


def fill_values(typed: str, value_of: Callable[[str], Node]) -> tuple[str, str]:
    """The formula with its computed values, and its form that is the same in every language."""
    if re.search(r"\\(?:label|(?:eq)?ref)\s*\{|\{#eq[-:]", typed):
        hint = "put {#eq-name} after the closing $$, and write @eq-name in the text"
        raise mistake("a formula cannot hold a label or a reference", hint=hint)

    def filled(form: str, start: str, end: str) -> str:
        return SLOT.sub(lambda found: start + value_of(found[1]).attrs.get(form, "") + end, typed)

    return filled("tex", "{" + VALUE_START, VALUE_END + "}"), filled("neutral", "{", "}")


def finish_formulas(
    root: Node, macros: Macros, style: Typography, source: Typography, problems: list[Problem]
) -> Node:
    """Expand the macros and localise the numbers. `source` is the source language's style."""
    fallback = package_macros(style)

    def finished(node: Node) -> tuple[Node]:
        if node.kind not in ("math", "equation"):
            return (node,)
        try:
            tex = _VALUE.sub(_as_base, macros.expanded(node.text, fallback))
            return (structs.replace(node, text=localise_numbers(tex, style, source)),)
        except Mistake as error:
            problems.extend(problem.asked_from(node.place) for problem in error.problems)
            return (structs.replace(node, text="?"),)

    return root.rewrite(finished)


def _as_base(found: re.Match[str]) -> str:
    """The square of -3 is not -3^2."""
    value = found[1]
    return f"{{({value})}}" if value[1] == "-" or r"\times" in value else found[0]
