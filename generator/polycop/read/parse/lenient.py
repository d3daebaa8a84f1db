"""What other typesetters of Markdown let pass in a formula, retyped as the TeX that it means."""

import re
import unicodedata

from polycop.document.tex import TEXT_COMMANDS, Tokens, joined

_SUBSCRIPTS = re.compile("[ₐ-ₜᵢ-ᵥⱼ]+")
_IN_WORDS = {"_": r"\_", "&": r"\&", "#": r"\#"}
_SIGNS = re.compile(r"[_&#]|\\hfill")


def mended(tex: str, is_display: bool) -> str:
    if not tex.isascii():
        tex = _SUBSCRIPTS.sub(lambda found: f"_{{{unicodedata.normalize('NFKC', found[0])}}}", tex)
    if not _SIGNS.search(tex):
        return tex
    tokens, done = Tokens(tex), list[str]()
    depth, has_columns = 0, False
    while tokens:
        token = tokens.pop()
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        has_columns = has_columns or (token == "&" and not depth)
        done.append(r"\qquad" if token == r"\hfill" and not depth else token)
        if token in TEXT_COMMANDS and tokens.peek() == "{" and tex.count("{") == tex.count("}"):
            done += ["{", *_as_words(tokens.argument(token)), "}"]
    tex = joined(done)
    return rf"\begin{{aligned}}{tex}\end{{aligned}}" if has_columns and is_display else tex


def _as_words(tokens: list[str]) -> list[str]:
    r"""The _ of `\text{max_depth}` is only a sign."""
    done, in_maths = [], False
    for rank, token in enumerate(tokens):
        in_maths ^= token in ("$", r"\(", r"\)")
        is_colour = token == "#" and tokens[rank - 1] == "{"
        done.append(token if in_maths or is_colour else _IN_WORDS.get(token, token))
    return done
