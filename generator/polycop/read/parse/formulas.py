"""Formulas, from the TeX that was typed to the TeX that every format shows."""

import re
from collections.abc import Callable

from msgspec import structs

from polycop.diagnostics import Diagnostics, Mistake, mistake
from polycop.document.faulty_tex import as_typed
from polycop.document.language import Typography
from polycop.document.nodes import Equation, Math, N, Node, Value
from polycop.read.expansion import SLOT
from polycop.read.macros import Macros
from polycop.read.parse.colours import with_colours
from polycop.read.parse.decimals import localise_numbers
from polycop.read.parse.equations import with_numbers
from polycop.read.parse.lenient import mended
from polycop.read.parse.packages import package_macros
from polycop.read.parse.phantoms import mask_phantoms
from polycop.sentinels import VALUE_END, VALUE_START

_VALUE = re.compile(rf"\{{({VALUE_START}[^{VALUE_END}]*+.)\}}(?=\s*\^)")


def fill_values(typed: str, value_of: Callable[[str], Value]) -> tuple[str, str]:
    """The formula with its computed values, and its form that is the same in every language."""
    if re.search(r"\{#eq[-:]", typed):
        raise mistake("this id is inside its formula", hint="put {#eq-name} after the closing $$")

    tex = SLOT.sub(lambda found: f"{{{VALUE_START}{value_of(found[1]).tex}{VALUE_END}}}", typed)
    return tex, SLOT.sub(lambda found: f"{{{value_of(found[1]).neutral}}}", typed)


def finish_formulas(
    root: N, macros: Macros, style: Typography, source: Typography, diagnostics: Diagnostics
) -> N:
    """Expand the macros and localise the numbers. `source` is the source language's style."""
    fallback = package_macros(style)

    def finished(node: Node) -> tuple[Node]:
        if not isinstance(node, Math):
            return (node,)
        try:
            tex = _VALUE.sub(_as_base, macros.expanded(node.tex, fallback))
            tex = mended(tex, isinstance(node, Equation))
            if isinstance(node, Equation):
                node = with_numbers(node, tex)
                tex = node.tex
            tex = with_colours(tex, macros.colours)
            return (structs.replace(node, tex=mask_phantoms(localise_numbers(tex, style, source))),)
        except Mistake as error:
            diagnostics.extend(problem.at(node.place).eased() for problem in error.problems)
            return (
                structs.replace(node, tex=as_typed(node.tex) if node.place.in_notebook else "?"),
            )

    return root.rewrite(finished)


def _as_base(found: re.Match[str]) -> str:
    """Put brackets around a value that is raised to a power: (-3)^2, and not -3^2."""
    value = found[1]
    return f"{{({value})}}" if value[1] == "-" or r"\times" in value else found[0]
