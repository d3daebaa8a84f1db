"""What to tell an author whose formula cannot be typeset."""

import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches

from polycop.diagnostics import Mistake, Problem, mistake
from polycop.document.art import FormulaRequest
from polycop.document.tex import MAX_EXPANDED
from polycop.engines.mathjax.engine import TexError

_NUMBERING = "only a displayed formula has a number: write $$ x $$ {#eq-name}, then @eq-name"
_PLAIN = "a formula holds maths only: no link, style, script or package"
#: Commands that MathJax knows, but that would escape the formula or outlive it.
_REFUSED = {
    **dict.fromkeys(("label", "ref", "eqref", "refeq", "tag"), _NUMBERING),
    **dict.fromkeys(("newtagform", "renewtagform", "usetagform"), _NUMBERING),
    **dict.fromkeys(("mmlToken", "mathtoolsset", "newcolumntype", "cancelto"), _PLAIN),
}
#: Commands of LaTeX that MathJax lacks here, each with its hint.
_UNSUPPORTED = {
    **dict.fromkeys(("href", "url", "style", "class", "cssId", "data", "unicode"), _PLAIN),
    **dict.fromkeys(("usepackage", "input", "include"), _PLAIN),
    **dict.fromkeys(
        ("multicolumn", "multirow"),
        "a cell of a formula cannot span others: put the heading in one cell, or above the array "
        "with \\overbrace{…}^{…}",
    ),
    **dict.fromkeys(("cline", "cmidrule"), "write \\hline"),
    **dict.fromkeys(("intertext", "shortintertext"), "end the formula, and start another after it"),
    **dict.fromkeys(("cite", "footnote", "item"), "write it in Markdown, outside the formula"),
    "ce": "chemistry is written by hand, as in \\mathrm{H_2O}",
    "infinity": "write \\infty",
}
#: Authors expect these names. The commands that are spelt like them mean something else.
_OPERATORS = re.compile(
    "(?i)sign|sinc|prob|card|diag|rank|rang|trace|tr|logit|expit|erf|var|cov|corr?|bias|supp|span|im"
    "|argm(?:in|ax)|softmax|grad|rot|curl|lcm|proj|dist|conv|mode|mean|median|[a-z]*(?:sin|cos|tan)h"
)
_BRACES = "check that each { has its }"
_RUNAWAY = ("the formula expands without end", "look for a macro that uses itself")
#: By an error's id: our own message and hint.
_EXPLAINED = {
    "TooLong": ("the formula is too long once its macros are expanded", "split it"),
    "TooDeep": ("the formula is nested too deeply", "simplify it, or " + _RUNAWAY[1]),
    "Undrawable": ("this construction cannot be drawn", "write the formula another way"),
    **dict.fromkeys(("MaxMacroSub1", "MaxMacroSub2", "MaxBufferSize"), _RUNAWAY),
}
#: By an error's id: the hint that follows MathJax's message.
_HINTS = {
    **dict.fromkeys(("ExtraOpenMissingClose", "ExtraCloseMissingOpen"), _BRACES),
    "MissingCloseBrace": _BRACES,
    **dict.fromkeys(
        ("ExtraLeftMissingRight", "MissingLeftExtraRight"),
        "each \\left needs a \\right on the same row; \\right. draws nothing",
    ),
    **dict.fromkeys(("DoubleExponent", "DoubleSubscripts"), "write {x^a}^b or x^{a^b}"),
    "Misplaced": "& separates columns, as in \\begin{aligned}…\\end{aligned}; the sign is \\&",
    "MathMacro": "put it between dollars, as in \\text{for all $\\alpha$}",
    "MathModeOnly": "put it between dollars, or write \\_ for the sign",
    "CantUseHash1": "the sign is \\#",
}


def check(request: FormulaRequest) -> None:
    """Refuse what must not reach MathJax."""
    if len(request.tex) > MAX_EXPANDED:
        raise mistake(_EXPLAINED["TooLong"][0], hint="split it")
    for name in re.findall(r"%.*|\\([a-zA-Z]+|.)", request.tex):
        if name in _REFUSED:
            raise mistake(f"\\{name} cannot be used here", hint=_REFUSED[name])
    if control := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", request.tex):
        raise mistake(
            f"the TeX holds the control character U+{ord(control[0]):04X}",
            hint="in Python or in double quotes, \\a, \\b, \\f and \\v need two backslashes",
        )
    # A comment makes sense only in a formula of several lines, and not straight after a number.
    comment = r"(?<!\\)%" if "\n" not in request.tex.strip() else r"\d(?:[ }~]|\\[, ])*%"
    if re.search(comment, request.tex):
        raise mistake("% would hide the rest of the formula", hint="the percent sign is \\%")


def explain(error: TexError, request: FormulaRequest, known: Callable[[str], list[str]]) -> Mistake:
    message, hint = _cause(error, request.macros, known)
    is_unknown = error.id == "UndefinedControlSequence"
    command = "\\" + error.message.partition("\\")[2] if is_unknown else ""
    return Mistake(Problem(message, hint=hint, subject=command))


def _cause(
    error: TexError, macros: tuple[str, ...], known: Callable[[str], list[str]]
) -> tuple[str, str]:
    if error.id in _EXPLAINED:
        return _EXPLAINED[error.id]
    if error.id == "NoGlyph":
        character = error.message[0]
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        return f"the maths font has no '{character}' ({name})", "write it outside the formula"
    if error.id == "UndefinedControlSequence":
        name = error.message.partition("\\")[2]
        own = [macro[1:] for macro in macros]
        return f"unknown command \\{name}", _unknown_command_hint(name, own, known("macro"))
    if error.id == "UnknownEnv":
        name = error.message.split("'")[1]
        near = get_close_matches(name, known("environment"), n=1, cutoff=0.85)
        hint = f"did you mean '{near[0]}'?" if near else "try aligned, cases or pmatrix"
        return f"unknown environment '{name}'", hint
    message = error.message[:1].lower() + error.message[1:]
    return message, _HINTS.get(error.id, "check the formula's braces and arguments")


def _unknown_command_hint(name: str, own: list[str], built_in: list[str]) -> str:
    """Suggest a command only for a typo: most unknown ones are someone's macro."""
    if name in _UNSUPPORTED:
        return _UNSUPPORTED[name]
    define = "define it in content/macros.tex"
    near = [one for one in own if one.lower() == name.lower() or _is_typo(name, one)]
    if not near and _OPERATORS.fullmatch(name):
        return f"write \\operatorname{{{name}}}, or {define} with \\DeclareMathOperator"
    near += [one for one in sorted(built_in) if _is_typo(name, one) and one not in _REFUSED]
    return f"did you mean \\{near[0]}? If not, {define}" if near else define


def _is_typo(typed: str, meant: str) -> bool:
    """Two letters swapped or, in a longer name, one letter added, dropped or changed."""
    same = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), None)
    same = min(len(typed), len(meant)) if same is None else same
    ours, theirs = typed[same:], meant[same:]
    if len(typed) >= 4 and ours == theirs[1::-1] + theirs[2:]:
        return True
    return len(typed) >= 5 and (ours[1:] in (theirs, theirs[1:]) or ours == theirs[1:])
