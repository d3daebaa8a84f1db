"""Try each formula as a build would, so that one which cannot be typeset is listed, and shown."""

import re
from collections.abc import Mapping

from polycop.diagnostics import Diagnostics, Mistake, Place
from polycop.document.art import FormulaRequest
from polycop.document.language import Typography
from polycop.document.nodes import Body, Equation, InlineMath, Math
from polycop.engines.mathjax import errors
from polycop.engines.mathjax.engine import TexError, engine
from polycop.importing.tree.elements import Element
from polycop.read.macros import Macros
from polycop.read.parse.formulas import finish_formulas

_COMMAND = re.compile(r"\\[A-Za-z]+|\\.")
_REFERENCE = re.compile(r"\\(?:eq)?ref\{[^{}]*\}")
_UNKNOWN = re.compile(r"unknown command (\\[A-Za-z]+)")


class FormulaCheck:
    """For one lesson. `macros` gets those that it uses, and a stand-in for each unknown one."""

    def __init__(
        self, definitions: Mapping[str, str], inherited: Macros, style: Typography
    ) -> None:
        self.macros: dict[str, str] = {}
        self._definitions = definitions
        self._known = Macros(inherited)
        self._style = style
        self._faults: dict[tuple[str, bool], str] = {}

    def check(self, formula: Element) -> None:
        is_display, tex = formula.tag == "equation", formula.text
        if formula.kind:
            tex = rf"\begin{{{formula.kind}}}{tex}\end{{{formula.kind}}}"
        self._learn(tex)
        while (unknown := _UNKNOWN.match(fault := self._fault(tex, is_display))) and (
            unknown[1] not in self.macros
        ):
            name = unknown[1]
            self._define(name, rf"\newcommand{{{name}}}{{\mathtt{{\backslash {name[1:]}}}}}")
            del self._faults[tex, is_display]
            formula.problem = f"formulas show {name} by its name: give it a meaning in the macros"
        if fault:
            formula.problem = f"this formula is shown as typed: {fault}"
            formula.tag, formula.text, formula.kind = (
                "listing" if is_display else "code",
                tex,
                "latex",
            )

    def _learn(self, tex: str) -> None:
        for name in _COMMAND.findall(tex):
            if name in self._definitions and name not in self.macros:
                self._define(name, self._definitions[name])
                self._learn(self._definitions[name])

    def _define(self, name: str, definition: str) -> None:
        try:
            self._known.read(definition)
        except Mistake:
            return
        self.macros[name] = definition

    def _fault(self, tex: str, is_display: bool) -> str:
        if (tex, is_display) not in self._faults:
            try:
                self._typeset(_REFERENCE.sub("1", tex), is_display)
                self._faults[tex, is_display] = ""
            except Mistake as error:
                self._faults[tex, is_display] = error.problems[0].message
        return self._faults[tex, is_display]

    def _typeset(self, tex: str, is_display: bool) -> None:
        place, diagnostics = Place(""), Diagnostics()
        node = Equation(place, tex=tex) if is_display else InlineMath(place, tex=tex)
        with diagnostics.raising():
            body = finish_formulas(
                Body(place, (node,)), self._known, self._style, self._style, diagnostics
            )
        for finished in body.find(Math):
            request = FormulaRequest(finished.tex, is_display)
            errors.check(request)
            if isinstance(layout := engine().lay_out(request), TexError):
                raise errors.explain(layout, request, engine().known)
