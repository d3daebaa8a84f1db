"""A formula as one line of plain Unicode: "R² = 0,87", "(a + b)/2"."""

import re
import unicodedata

from polycop.engines.mathjax.tree import SILENT, TOKENS, MathNode
from polycop.sentinels import CLOSING_BRACKET, OPENING_BRACKET

_ORDINARY, _OPERATOR, _BINARY, _RELATION, _OPENING, _CLOSING, _PUNCTUATION, _INNER = range(8)
_FACTORS = (_ORDINARY, _OPERATOR, _OPENING, _INNER)
_APPLY = "\u2061"
#: Stand for the brackets of ]0, 1[, which keep the spaces outside them.
_REVERSED = {("]", _OPENING): OPENING_BRACKET, ("[", _CLOSING): CLOSING_BRACKET}
_RAISED = dict(zip("0123456789+−=()ni⊤T′″‴∗*∘†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵀ′″‴**°†", strict=True))
_LOWERED = dict(
    zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
_DOUBLE_STRUCK = str.maketrans("CHNPQRZ", "ℂℍℕℙℚℝℤ")
_ACCENTS = {
    sign: mark
    for signs, mark in {
        "^ˆ": "\u0302",
        "~˜": "\u0303",
        "¯ˉ‾―": "\u0304",
        "˙": "\u0307",
        "¨": "\u0308",
        "ˇ": "\u030c",
        "→\u20d7": "\u20d7",
    }.items()
    for sign in signs
}
_BRACES = frozenset("⏞⏟_―")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]|\|[^|]*\||‖[^‖]*‖")
_NUMBER = r"\d[\d.,\u00a0\u202f]*"
_SCRIPTS = re.escape("".join([*_RAISED.values(), *_LOWERED.values()]))
_SYMBOL = re.compile(rf"[√∂]?(?:{_NUMBER}|[A-Z]+|[^\W\d]|∞)[\u0300-\u036f{_SCRIPTS}]*")


def plain_text(root: MathNode) -> str:
    text = re.sub(rf" *{_APPLY} *(?=[(\[])", "", _read(root)).replace(_APPLY, " ")
    text = re.sub(r"[\u2062-\u2064\u200b]", "", text)
    text = re.sub(r"\s{2,}", " ", text).replace(": =", ":=").replace(",,", ",")
    text = re.sub(r"(?<=[(\[]) | (?=[,)\]/])", "", text).strip()
    for (bracket, _), mark in _REVERSED.items():
        text = text.replace(mark, bracket)
    return unicodedata.normalize("NFC", text)


def _read(node: MathNode) -> str:
    kind, children = node.kind, node.children
    if kind in TOKENS:
        if node.attributes.get("mathvariant") == "double-struck":
            return node.text.translate(_DOUBLE_STRUCK)
        return node.text.replace("\u00a0", " ") if kind == "mtext" else node.text
    if kind in SILENT:
        return node.text
    if kind == "mfrac":
        above, below = (_read(child).strip() for child in children)
        if node.attributes.get("linethickness") in ("0", "0pt", "0px"):
            return f"{above}; {below}"
        return f"{_factor(above, product=True)}/{_factor(below)}"
    if kind == "msqrt":
        return "√" + _factor(_row(children).strip())
    if kind == "mroot":
        return _script(children[1], _RAISED, "") + "√" + _factor(_read(children[0]).strip())
    if kind in ("msub", "msup", "msubsup", "munder", "mover", "munderover"):
        return _scripted(node)
    if kind == "mtable":
        return "; ".join(_read(row) for row in children)
    if kind == "mtr":
        cells = [_read(cell) for cell in children]
        # In aligned equations a cell starts with its relation, and goes on from the last.
        joined = "".join(cell if cell.startswith(" ") else f", {cell}" for cell in cells if cell)
        return joined.removeprefix(",").strip()
    return _row(children)


def _row(children: list[MathNode]) -> str:
    if len(children) == 1:
        return _read(children[0])
    parts: list[str] = []
    for child, following in zip(children, [*children[1:], None], strict=False):
        text = _read(child)
        text = _REVERSED.get((text, child.atom), text)
        if child.kind in ("mo", "TeXAtom", "mover", "munder") and child.atom in (
            _BINARY,
            _RELATION,
        ):
            text = f" {text} "
        elif child.atom == _PUNCTUATION or (child.atom == _OPERATOR and child.kind != "mrow"):
            if child.atom == _OPERATOR and parts and parts[-1][-1:].isalnum():
                text = " " + text
            text += " "
        elif child.kind == "mfrac" and (
            (following and following.atom in _FACTORS) or (parts and parts[-1][-1:].isdigit())
        ):
            text = f"({text})"
        elif re.search(r"[_^](?:.|\(.*\))$", text) and following and following.atom != _CLOSING:
            text += " "
        parts.append(text)
    return "".join(parts)


def _scripted(node: MathNode) -> str:
    base, *scripts = node.children
    text = _read(base).strip()
    if node.kind in ("mover", "munder"):
        sign = _read(scripts[0]).strip()
        if node.kind == "mover" and sign in _ACCENTS and scripts[0].kind == "mo":
            # Every digit of a repeating decimal is under its bar.
            if text.isdecimal():
                return "".join(digit + _ACCENTS[sign] for digit in text)
            return _factor(text) + _ACCENTS[sign]
        if sign in _BRACES:
            return f"({text})"
    if node.kind not in ("msup", "mover"):
        text += _script(scripts[0], _LOWERED, "_")
    if node.kind not in ("msub", "munder"):
        text += _script(scripts[-1], _RAISED, "^")
    return text


def _script(node: MathNode, small: dict[str, str], sign: str) -> str:
    text = re.sub(r" *([-+−=<>≤≥∈≠,]) *", r"\1", _read(node).strip())
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return sign + (text if len(text) == 1 or _BRACKETED.fullmatch(text) else f"({text})")


def _factor(text: str, product: bool = False) -> str:
    """In brackets, unless it already reads as one thing."""
    bare = _BRACKETED.sub("x", re.sub(f" *{_APPLY} *(?=[(\\[])", "", text))
    whole = not re.search("[ /]", bare) if product else _SYMBOL.fullmatch(bare)
    return text if whole else f"({text})"
