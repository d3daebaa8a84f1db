"""A drawing's source, with all that the document had set or defined for it."""

import re
from collections import ChainMap
from textwrap import dedent

from polycop.importing.latex.conditionals import SOLUTION, tests_for_solutions
from polycop.importing.latex.definitions import Macro
from polycop.importing.latex.tokens import Ready, Stream, joined, name_of
from polycop.importing.tree.elements import Element, unconverted
from polycop.importing.tree.vocabulary import kind_named

DRAWINGS = re.compile(r"tikz\w+|p?s?picture\*?|forest|circuitikz|asy|pgfpicture|xy|dot2tex")
#: Commands that change how later drawings look, each with the number of its arguments.
SETTINGS = {
    **dict.fromkeys((r"\tikzset", r"\pgfplotsset", r"\ctikzset", r"\usetikzlibrary"), 1),
    r"\definecolor": 3,
    r"\colorlet": 2,
    r"\setlength": 2,
    r"\newlength": 1,
    r"\tikzstyle": 0,
}
#: Those that pdfLaTeX draws by itself.
_COMPILED = re.compile(r"\\tikz|\\begin\{(?:tikz|forest|circuitikz|pgfpicture)")
#: The settings are kept among the macros, so that they end with their group.
_KEY = "drawing settings"
_PROBLEM = "a drawing is not converted: compile it to a PDF, and show that as an image"


class Drawings:
    """Follows one document."""

    def __init__(self, macros: ChainMap[str, Macro]) -> None:
        self._macros = macros
        self._of_preamble: dict[str, Macro] | None = None

    def end_preamble(self) -> None:
        if self._of_preamble is None:
            self._of_preamble = dict(self._macros)

    def note_setting(self, command: str, stream: Stream) -> None:
        """Its arguments stay in the stream."""
        if self._of_preamble is None or stream.peek() == "[":
            return
        typed = [one for _ in range(SETTINGS[command]) for one in ("{", *stream.argument(), "}")]
        if command == r"\tikzstyle":
            typed = [*stream.until("["), "[", *stream.until("]"), "]"]
        stream.push(typed)
        self._macros[_KEY] = Macro(body=[*self._settings(), joined([command, *typed])])

    def tokens(self, opening: str, body: list[str], closing: str) -> list[str]:
        """Private if a part of it is. An ornament on the page is left out."""
        source = opening + joined(body) + closing
        is_overlay = re.match(r"[^]]*\boverlay\b", source)
        if is_overlay and not re.search(r"\{[^{}]*\w\w[^{}]*\}\s*;", source):
            return []
        if not is_overlay and (words := _boxed_words(body)) is not None:
            return [r"\fbox", "{", *words, "}"]
        first, _, others = source.partition("\n")
        shown = unconverted("\n".join([first, dedent(others)]), _PROBLEM, is_block=True)
        settings = [one for one in self._settings() if _concerns(one, source)]
        used = self._used("\n".join([*settings, source]))
        if self._of_preamble is not None and _COMPILED.match(source) and not is_overlay:
            definitions = (
                rf"\let{name}\relax" + macro.definition(name, joined(macro.body))
                for name, macro in used.items()
                if macro.is_plain and macro is not self._of_preamble.get(name)
            )
            shown.drawing = "%\n".join([*definitions, *settings, source])
        is_private = any(map(_holds_solution, [source, *(joined(m.body) for m in used.values())]))
        return [Ready(source, Element("block", [shown], kind="solution") if is_private else shown)]

    def _settings(self) -> list[str]:
        return self._macros.get(_KEY, Macro()).body

    def _used(self, source: str) -> dict[str, Macro]:
        """The author's macros in it, and those that they use."""
        used: dict[str, Macro] = {}
        names = re.findall(r"\\[A-Za-z]+", source)
        for name in names:
            if name not in used and (macro := self._macros.get(name)):
                used[name] = macro
                names += (one for one in macro.body if one[0] == "\\")
        return used


def _concerns(setting: str, source: str) -> bool:
    length = re.match(r"\\(?:set|new)length\{(.*?)\}", setting)
    return not length or length[1] in source


def _holds_solution(source: str) -> bool:
    names = re.findall(r"\\(?:begin\{)?([A-Za-z]+)", source)
    is_named = any(kind_named(name) == ("solution", True) for name in names)
    return is_named or SOLUTION in source or tests_for_solutions(source)


def _boxed_words(body: list[str]) -> list[str] | None:
    """The text of a drawing that is one node, which is how authors frame a formula."""
    stream = Stream(body)
    options = name_of(stream.option())
    if not stream.take(r"\node"):
        return None
    options += name_of(stream.option()) + name_of(stream.until("{"))
    words = stream.until("}")
    is_plain = not re.search(r"label|pin|matrix|opacity|text\s*=\s*white", options)
    return words if is_plain and name_of(words) and name_of(stream.rest()) in (";", "") else None
