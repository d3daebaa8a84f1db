"""A typed formula, with its computed values filled in and its numbers localised."""

import re
from collections.abc import Callable

from polycop.model.expansion import SLOT
from polycop.model.language import Typography
from polycop.model.numbers import Number, tex_separator
from polycop.model.problems import mistake
from polycop.model.tree import Node

#: Words and lengths keep their points; anywhere else, digits around a point are a decimal.
_TEX_NUMBER = re.compile(
    r"\\(?:text[a-z]*|mbox|operatorname|tag)\{[^{}]*\}|\\sep(?![A-Za-z])"
    r"|(?<![\d.])(\d+\.\d+)(?![\d]|\.\d|\s*(?:em|ex|pt|mu|cm|mm|px)\b)"
)
#: Numbers with commas between them, once localised.
_NUMBER = r"\{?-?\d++(?:\{,\}\d++)?\}?"
_NUMBER_LIST = re.compile(rf"(?<!\d){_NUMBER}(?:\s*,\s*{_NUMBER})+")


def localise_formula(
    typed: str, style: Typography, value_of: Callable[[str], Node]
) -> tuple[str, str]:
    """The TeX to typeset, and the TeX that is the same in every language."""
    if re.search(r"\\(?:label|(?:eq)?ref)\s*\{|\{#eq[-:]", typed):
        hint = "put {#eq-name} after the closing $$, and write @eq-name in the text"
        raise mistake("a formula cannot hold a label or a reference", hint=hint)

    def filled(tex: str, form: str) -> str:
        def group(found: re.Match[str]) -> str:
            value = value_of(found[1]).attrs.get(form, "")
            # The square of -3 is not -3^2.
            is_base = form == "tex" and tex[found.end() : found.end() + 9].lstrip()[:1] == "^"
            is_compound = value.startswith("-") or r"\times" in value
            return f"{{({value})}}" if is_base and is_compound else f"{{{value}}}"

        return SLOT.sub(group, tex)

    def localised(found: re.Match[str]) -> str:
        if found[1]:
            return Number(found[1], grouped=False).tex(style)
        return tex_separator(style) if found[0] == r"\sep" else found[0]

    def separated(numbers: re.Match[str]) -> str:
        if "{,}" not in numbers[0]:
            return numbers[0]
        return tex_separator(style).join(re.split(r"(?<!\{)\s*,\s*", numbers[0]))

    tex = filled(_TEX_NUMBER.sub(localised, typed), "tex")
    if style.decimal == "," and "{,}" in tex:
        tex = _NUMBER_LIST.sub(separated, tex)
    return tex, filled(typed, "neutral")
