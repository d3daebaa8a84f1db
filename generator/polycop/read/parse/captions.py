"""Pandoc's caption of a table: a paragraph that starts with a colon, under or above it."""

import re
from collections.abc import Sequence

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

_CAPTION = re.compile(r"(?:[Tt]able)?:[ \t]+(\S.*?)(?:\s*\{((?:[#.]|tbl-)[^{}]*)\})?", re.DOTALL)
_ID = re.compile(r"#[^\s}]+")


def table_captions(state: StateCore) -> None:
    """Put the two in the `table` block that they stand for."""
    tokens, done = state.tokens, list[Token]()
    start = position = 0
    while position < len(tokens):
        done.append(token := tokens[position])
        position += 1
        if token.type == "table_open":
            start = len(done) - 1
        elif token.type != "table_close":
            continue
        elif _is_caption(caption := tokens[position : position + 3]):
            done[start:] = _block(done[start:], caption)
            position += 3
        elif start >= 3 and _is_caption(caption := done[start - 3 : start]):
            done[start - 3 :] = _block(done[start:], caption)
    state.tokens = done


def _is_caption(tokens: Sequence[Token]) -> bool:
    is_paragraph = len(tokens) == 3 and tokens[0].type == "paragraph_open"
    return is_paragraph and bool(_CAPTION.fullmatch(tokens[1].content))


def _block(table: list[Token], caption: list[Token]) -> list[Token]:
    found = _CAPTION.fullmatch(caption[1].content)
    assert found
    caption[1].content, caption[0].hidden = found[1], False
    # The other settings only adjust a look that is ours here.
    identifier = _ID.search(found[2] or "")
    info = f"table {{{identifier[0] if identifier else '.unnumbered'}}}"
    opening = Token("colons", "", 0, info=info, map=table[0].map)
    return [opening, *table, *caption, Token("colons", "", 0, map=caption[0].map)]
