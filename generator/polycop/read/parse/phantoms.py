"""Mask what `\\phantom` holds. It is often the answer to a blank, and the TeX is published."""

import re

from polycop.document.tex import TEXT_COMMANDS
from polycop.read.parse.decimals import SETTING

_PHANTOM = re.compile(r"(?P<blank>\\(?:underline|underbrace|boxed)\s*\{\s*)?\\[hv]?phantom\s*\{")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
#: Left for `re` to compile, which is slow, if a formula has a phantom.
_PART = (
    rf"(?P<layout>{SETTING}|\\begin\{{array\}}\{{[^{{}}]*\}}|\\(?:begin|end)\{{[^{{}}]*\}}"
    r"|\\\\\[[^][]*\])|(?P<command>\\(?:[A-Za-z]+|.))|(?P<digits>\d+)|(?P<letters>[^\W\d_]+)"
)
_WORD_LENGTH = 3


def mask_phantoms(tex: str) -> str:
    """Digits become zeros, which are as wide. Words, and all the letters of a blank, become n."""
    pieces: list[str] = []
    done, shown = 0, ""
    while found := _PHANTOM.search(tex, done):
        end = _group_end(tex, found.end())
        held = tex[found.end() : end]
        shown += tex[done : found.start()]
        # A copy of what the formula shows is there to align it, and must keep its width.
        is_shown = not found["blank"] and held in shown
        pieces += [tex[done : found.end()], held if is_shown else _masked(held, found["blank"])]
        done = end
    return "".join([*pieces, tex[done:]])


def _group_end(tex: str, start: int) -> int:
    depth = 1
    for sign in _BRACE.finditer(tex, start):
        depth += (sign[0] == "{") - (sign[0] == "}")
        if not depth:
            return sign.start()
    return len(tex)


def _masked(tex: str, blank: str | None) -> str:
    masks_all = blank or not TEXT_COMMANDS.isdisjoint(re.findall(r"\\[a-z]+", tex))

    def mask(part: re.Match[str]) -> str:
        if part["digits"]:
            return "0" * len(part[0])
        if part["letters"] and (masks_all or len(part[0]) >= _WORD_LENGTH):
            return "n" * len(part[0])
        return part[0]

    return re.sub(_PART, mask, tex)
