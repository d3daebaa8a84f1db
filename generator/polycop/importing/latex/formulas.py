"""A formula's tokens as the TeX that a lesson holds."""

import re
from collections.abc import Sequence

from polycop.importing.latex.conditionals import INSTRUCTOR, SOLUTION, STUDENT
from polycop.importing.latex.tokens import PARAGRAPH, Ready, Stream, joined, split
from polycop.importing.tree.elements import Element

#: The environments of displayed formulas, each with the one that a lesson keeps around its lines.
DISPLAYS = {
    **dict.fromkeys(("equation", "displaymath", "math", "dmath"), ""),
    **{name: name for name in ("align", "gather", "eqnarray", "alignat", "multline")},
    "flalign": "align",
}
DISPLAYS |= {name + "*": kept and kept + "*" for name, kept in DISPLAYS.items()}
#: A label that nothing refers to, which keeps a formula's number.
UNNAMED = r"\label{1}"
#: Past commands and groups, a phrase that was typed without `\text`.
_BARE_WORDS = re.compile(
    r"(\\[A-Za-z]+|\{(?:[^{}]|\{[^{}]*\})*+\})|\b[^\W\d_]{4,}+(?: [^\W\d_]++){2,}"
)
#: In the text of a formula, these leave only their argument.
_PLAIN_IN_TEXT = (r"\textsuperscript", r"\textsubscript", r"\textsc", r"\textsl", r"\par", r"\sout")
_ASIDES = (r"\footnote", INSTRUCTOR)


class Formula(Ready):
    """With the footnotes that were typed in it, as tokens, since they go after it."""

    asides: list[str]


def formula_token(tokens: Sequence[str], environment: str) -> Formula:
    """`environment` is empty for a formula in a line. One that a solution fills in comes twice."""
    asides: list[str] = []
    shown = _element(_edition(tokens, STUDENT, asides), environment)
    if SOLUTION in tokens:
        solved = _element(
            _edition(tokens, SOLUTION, []), environment.rstrip("*") + "*" * bool(environment)
        )
        solved.text = re.sub(r"\\label\{[^{}]*\}", "", solved.text)
        solution = Element("block", [solved], kind="solution", is_inline=shown.tag == "math")
        asides.append(Ready(" ?", solution))
    token = Formula(f"${shown.text}$", shown)
    token.asides = asides
    return token


def _edition(tokens: Sequence[str], kept: str, asides: list[str]) -> list[str]:
    stream, done = Stream(tokens), []
    while stream:
        token = stream.pop()
        if token in (SOLUTION, STUDENT):
            branch = stream.argument()
            stream.push(branch if token == kept else [])
        elif token in _ASIDES:
            asides += [token, "{", *stream.argument(), "}"]
        elif isinstance(token, Ready) and token.element.is_private:
            asides.append(token)
        elif isinstance(token, Ready) and token.element.tag == "code":
            done += [r"\texttt", "{", re.sub(r"[_#%&$]", r"\\\g<0>", token.element.text), "}"]
        elif isinstance(token, Formula):
            done.append(token)
            asides += token.asides
        elif token in _PLAIN_IN_TEXT or token.startswith(r"\@"):
            pass
        elif token == r"\begin" and re.match(r"\{d?r?cases\*\}", stream.ahead(12)):
            name = stream.name()
            stream.push(_with_text_column(name[:-1], stream.environment(name)))
        elif token == r"\label":
            done += [token, "{", stream.name(), "}"]
        else:
            done.append("\n" if token == PARAGRAPH else token)
    return done


def _with_text_column(name: str, tokens: list[str]) -> list[str]:
    """In `cases*`, what follows the & is text."""
    done = [r"\begin", *f"{{{name}}}"]
    for separator, cell in split(tokens, ("&", r"\\")):
        done += ["&", r"\text", "{", *cell, "}"] if separator == "&" else [separator, *cell]
    return [*filter(None, done), r"\end", *f"{{{name}}}"]


def _element(tokens: list[str], environment: str) -> Element:
    tex = joined(tokens).strip()
    tex += " {}" if re.search(r"(?<!\\)(?:\\\\)*\\$", tex) else ""
    tex = re.sub(r"\\(?:text|mbox)\{\s*\$([^$]*)\$\s*\}", r"{\1}", tex)
    if environment in ("", "math"):
        return Element("math", text=re.sub(r"\\label\{[^{}]*\}", "", tex))
    tex = _BARE_WORDS.sub(lambda found: found[1] or rf"\text{{{found[0]}}}", tex)
    kept = DISPLAYS.get(environment, "")
    if kept:
        tex = re.sub(r"\\\\\s*$", "", tex).strip()
    is_numbered = (
        environment in DISPLAYS and environment[-1] != "*" and environment != "displaymath"
    )
    if is_numbered and not re.search(r"\\(?:label|tag|nonumber|notag)(?![A-Za-z])", tex):
        tex += " " + UNNAMED
    return Element("equation", text=tex, kind=kept)
