"""A parsed formula, and its MathML for screen readers."""

import contextlib
import re
import unicodedata
from html import escape

from msgspec import Struct

TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
#: Elements that only group or pad their children.
ROWS = frozenset({"math", "mrow", "inferredMrow", "TeXAtom", "mstyle", "mpadded"})
SILENT = frozenset({"mspace", "mphantom"})
#: Elements that take any number of children, so that a row directly inside is implied.
_IMPLIED_ROW = frozenset({"msqrt", "mtd", "menclose"})
_THIN = '<mspace width="0.17em"/>'


class MathNode(Struct, array_like=True):
    """A MathML element, or one of MathJax's own groups."""

    kind: str
    attributes: dict[str, str]
    children: list["MathNode"]
    text: str
    #: TeX's class of atom, which decides the space around it.
    atom: int


def mathml(root: MathNode, display: bool) -> str:
    block = ' display="block"' if display else ""
    # A thin space between digits groups thousands, and the number must be read as one.
    inner = "".join(_elements(root)).replace(f"</mn>{_THIN}<mn>", "")
    return f"<math{block}>{inner}</math>"


def _elements(node: MathNode) -> list[str]:
    """What is spoken: spacing and redundant groups are left out."""
    kind = node.kind
    if kind in SILENT:
        return [_THIN] if node.text == "\u202f" else []
    if kind in ROWS or kind in _IMPLIED_ROW:
        parts = [part for child in node.children for part in _elements(child)]
        if kind in ROWS:
            return [_one(parts)] if kind == "mrow" else parts
        inner = "".join(parts)
    elif kind in TOKENS:
        inner = escape(_styled(node), quote=False)
    else:
        inner = "".join(_one(_elements(child)) for child in node.children)
    attributes = "".join(
        f' {name}="{escape(_STANDARD.get(value, value))}"'
        for name, value in node.attributes.items()
        if value in _STANDARD or not value.startswith("-")
    )
    return [f"<{kind}{attributes}>{inner}</{kind}>"]


def _styled(token: MathNode) -> str:
    """Browsers ignore `mathvariant`, and would read ℝ as R. Unicode has letters of each style."""
    variant = token.attributes.get("mathvariant", "")
    style = _STANDARD.get(variant, variant).upper().replace("BOLD-", "BOLD ")
    if token.kind != "mi" or len(token.text) != 1 or style in ("", "NORMAL", "ITALIC"):
        return token.text
    letter = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(token.text, ""))
    # The commonest were encoded first, under names of their own.
    for prefix in (f"MATHEMATICAL {style}", style.replace("FRAKTUR", "BLACK-LETTER")):
        with contextlib.suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {letter}")
    return token.text


def _one(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"<mrow>{''.join(parts)}</mrow>"


#: MathML's names for MathJax's private font variants.
_STANDARD = {
    "-tex-calligraphic": "script",
    "-tex-bold-calligraphic": "bold-script",
    "-tex-mathit": "italic",
}
