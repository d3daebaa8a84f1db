"""Quotes, dashes and no-break spaces. Authors type plain ones."""

import re
import unicodedata

from polycop.document.language import Typography
from polycop.document.nodes import (
    PROSE,
    Emphasis,
    LineBreak,
    Link,
    N,
    Node,
    RawInline,
    Strong,
    Text,
)

#: Stands for what the rules must not touch: code, formulas, values and addresses.
_OPAQUE = "\ufffc"
_TRANSPARENT = (Emphasis, Strong, Link)
_SPACES = " \n\u00a0\u202f"
#: Addresses, and the code that authors leave out of backticks: f("a"), x['k'], x[1:], k="a".
_VERBATIM = re.compile(
    r"(?:\b[A-Za-z]{2,9}://|\bwww\.|\bdoi:(?=\d)|(?<=\w\w)\.\w{2,6}/)\S*[^\s.,;:!?)\"'»]"
    r"|(?<![\w.'+-])\w[\w.'+-]{0,63}+@\w++\.\w"
    r"|(?<=\w)(?:[(\[]|==?)(?P<quote>[\"'])[^\"'\n]{0,80}+(?P=quote)"
    r"|(?<=\w)\[[\w ,-]{0,20}+:[\w :,-]{0,20}+\]"
)
_DASHES = re.compile(r"[ \n]--[ \n]|(?<![-<|])---(?![->|])|(?<!\.)\.\.\.(?!\.)")
#: As LaTeX types them: pages 3--5 and 9h--12h, but not the subtraction 5--3 = 8.
_RANGE = re.compile(r"(?:(?<=\d)|(?<=\dh))--(?=\d++(?![\d.,]*+ ?=))")
#: LaTeX's no-break space, after an abbreviation: M.~Dupont, Fig.~1, p.~3.
_TIE = re.compile(rf"\b(?:[A-ZА-Я][^\W\d]{{0,4}}|pp?|cf)\.~(?=[\w{_OPAQUE}])")
#: Feet, minutes of arc and derivatives: 5'10, 48°51', f'(x), f''.
_PRIME = re.compile(r"(?<=\d)'++(?![^\W\d])|(?<=(?<![\w'’])[^\W\dlLdD])'++(?![^\s()=+,.;:])")
#: Signs that are no punctuation: n!, 5!, !=, :=, %20.
_OPERATOR = re.compile(r"(?:(?<=\b[knmpN\d])|(?<=\b\d\d)(?=!\s*[=/×]))!|[!:]=|%(?=\w)")
_BEFORE_OPENING = _SPACES + "([{'’/–—\"«“„"
_AFTER_CLOSING = _SPACES + '.,;:!?)]}…"»”'
_CLOSING_SINGLE = re.compile(r"(?<=\S)'(?!\w)")

#: What replaces the character at each index.
Edits = dict[int, str]


def folded(words: str) -> str:
    """Lower case, and Latin letters without accents. Cyrillic stays whole, since й is not и."""
    bare = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", words.lower()))
    return unicodedata.normalize("NFC", bare)


def slug(words: str) -> str:
    """Words as an address has them."""
    return re.sub(r"[\W_]+", "-", folded(words)).strip("-")


def polish_text(text: str, style: Typography) -> str:
    return _applied(text, 0, _edits(text, style))


def polish(node: N, style: Typography) -> N:
    """Apply the language's rules to all prose in and below this node."""

    def polished(one: Node) -> tuple[Node]:
        return (_polish_prose(one, style) if isinstance(one, PROSE) else one,)

    node = node.rewrite(polished)
    return _polish_prose(node, style) if isinstance(node, PROSE) else node


def _polish_prose(prose: N, style: Typography) -> N:
    # The rules read across emphasis and links, so they work on the joined text.
    edits = _edits("".join(_piece(child) for child in prose.children), style)
    position = 0

    def rebuild(node: Node) -> Node:
        nonlocal position
        if isinstance(node, _TRANSPARENT):
            return node.with_children([rebuild(child) for child in node.children])
        start, position = position, position + len(_piece(node))
        if isinstance(node, Text):
            return Text(node.place, _applied(node.text, start, edits))
        return node

    return prose.with_children([rebuild(child) for child in prose.children]) if edits else prose


def _piece(node: Node) -> str:
    if isinstance(node, Text):
        return node.text
    if isinstance(node, _TRANSPARENT):
        return "".join(_piece(child) for child in node.children)
    if isinstance(node, RawInline):
        return ""
    return " " if isinstance(node, LineBreak) else _OPAQUE


def _applied(text: str, start: int, edits: Edits) -> str:
    return "".join([edits.get(index, sign) for index, sign in enumerate(text, start)])


def _edits(text: str, style: Typography) -> Edits:
    text = _VERBATIM.sub(lambda found: _OPAQUE * len(found[0]), text)
    edits: Edits = {}
    for dash in _DASHES.finditer(text):
        edits |= dict.fromkeys(range(*dash.span()), "")
        edits[dash.start()] = {"---": "—", "...": "…"}.get(dash[0], style.dash)
    for dash in _RANGE.finditer(text) if "--" in text else ():
        edits |= {dash.start(): "–", dash.start() + 1: ""}
    for tie in _TIE.finditer(text) if "~" in text else ():
        edits[tie.end() - 1] = "\u00a0"
    _quote(text, style, edits)
    if style.space_before:
        _space_signs(text, style, edits)
    return edits


def _quote(text: str, style: Typography, edits: Edits) -> None:
    outer = (style.quotes[0].strip(), style.quotes[1].strip())
    spaced = outer[0] != style.quotes[0]
    last_single = max((close.start() for close in _CLOSING_SINGLE.finditer(text)), default=-1)
    primes = {at for found in _PRIME.finditer(text) for at in range(*found.span())}
    depth, single_open = 0, False
    for found in re.finditer("[\"'" + ("".join(outer) if spaced else "") + "]", text):
        at, sign = found.start(), found[0]
        before, after = text[at - 1] if at else " ", text[at + 1 : at + 2] or " "
        if sign == "'":
            if at in primes and not (single_open and after in _AFTER_CLOSING):
                continue
            opens = before in _SPACES + '(["' and after not in _SPACES and last_single > at
            opens = opens and not re.match(r"\d0s", text[at + 1 : at + 4])
            closes = single_open and not after.isalnum()
            edits[at] = style.quotes[2] if opens else style.quotes[3] if closes else "’"
            single_open = opens or (single_open and not closes)
            continue
        if sign != '"':
            opens = sign == outer[0]
        elif depth:
            opens = before in _BEFORE_OPENING and after not in _AFTER_CLOSING
        elif before.isdigit():
            continue
        else:
            opens = before in _BEFORE_OPENING or (before in ":," and after.isalnum())
        depth = depth if opens else max(depth - 1, 0)
        edits[at] = style.quotes[(2 if depth and sign == '"' else 0) + (not opens)]
        depth += opens
        if spaced:
            _drop_spaces(text, at, 1 if opens else -1, edits)


def _space_signs(text: str, style: Typography, edits: Edits) -> None:
    signs = "".join(style.space_before)
    for found in re.finditer(f"[{re.escape(signs)}]", text):
        at, sign = found.start(), found[0]
        end = at
        while end and text[end - 1] in _SPACES:
            end -= 1
        if not end or text[end - 1] in "([" or (end == at and text[end - 1] in ":;!?"):
            continue
        if _OPERATOR.match(text, at):
            continue
        if sign == "%":
            wanted = text[end - 1].isdigit() or text[end - 1] == _OPAQUE
        else:
            wanted = end < at or (text[at + 1 : at + 2] or " ") in _AFTER_CLOSING
        if wanted:
            _drop_spaces(text, at, -1, edits)
            edits[at] = style.space_before[sign] + sign


def _drop_spaces(text: str, at: int, step: int, edits: Edits) -> None:
    at += step
    while 0 <= at < len(text) and text[at] in _SPACES:
        edits.setdefault(at, "")
        at += step
