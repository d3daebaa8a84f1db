"""Which of the author's macros stay as typed in formulas, and their definitions for the lesson."""

import re
from collections.abc import Callable

from polycop.importing.latex.conditionals import SOLUTION, STUDENT
from polycop.importing.latex.declarations import Declarations, Primitive
from polycop.importing.latex.definitions import Macro
from polycop.importing.latex.formulas import formula_token
from polycop.importing.latex.tokens import is_balanced, joined

#: With one of these, a macro's meaning depends on where it is used.
_CONTEXTUAL = re.compile(
    r"\\(?:(?!ifmmode|iff\b|@ifnextchar\s*\{?[_^'])@?[iI]f|label|tag|(?:eq)?ref|notag|nonumber"
    r"|[gex]?def|let\b|csname|expandafter|the(?!ta|refore)|arabic|\w*counter|footnote|[][()])"
)


class Exports:
    """A lesson has one definition for each name, so any other is written out where it is used."""

    def __init__(self, declared: Declarations, expand: Callable[[list[str]], list[str]]) -> None:
        self.definitions: dict[str, str] = {}
        self._declared = declared
        self._expand = expand
        self._first: dict[str, Macro | None] = {}

    def keeps(self, name: str, macro: Macro | None) -> bool:
        if not macro or macro.is_built_in:
            return False
        if name not in self._first:
            self._first[name] = None
            if definition := self._definition(name, macro):
                self._first[name], self.definitions[name] = macro, definition
        first = self._first[name]
        if not first or (first.body, first.parameters) != (macro.body, macro.parameters):
            return False
        # One that it uses may have been redefined since.
        used = (one for one in first.body if one in self.definitions)
        return all(self.keeps(one, self._declared.macros.get(one)) for one in used)

    def _definition(self, name: str, macro: Macro) -> str:
        is_simple = macro.is_plain and is_balanced(macro.body) and name not in macro.body
        if not is_simple or name in self._declared.copied or _CONTEXTUAL.search(joined(macro.body)):
            return ""
        body = self._expand(macro.body)
        if any(one in (SOLUTION, STUDENT) or isinstance(one, Primitive) for one in body):
            return ""
        if macro.typed and (macro.parameters or body == macro.body):
            return macro.typed
        return macro.definition(name, " ".join(formula_token(body, "").element.text.split()))
