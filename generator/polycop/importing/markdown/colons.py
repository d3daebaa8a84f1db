"""Blocks that are typed in HTML, in LaTeX or over several lines, opened by one line of colons."""

import re

from polycop.importing.markdown.page import announces_solution, privacy_of, quoted
from polycop.importing.markdown.structure import Found, in_prose
from polycop.importing.tree.vocabulary import kind_named

_WRAPPED = re.compile(r"(?m)^[ \t>]*:{3,} *\{[^{}\n]*(?:\n[^{}\n]+){0,8}\n[^{}\n]*\}")
_DETAILS = re.compile(
    r"(?is)<details\b[^<>]*>\s*<summary\b[^<>]*>(.{1,200}?)</summary>((?:(?!<details).)*?)</details>"
)
_DIV = re.compile(r"""(?is)<div\b[^<>]*\bclass=["']([^"']*)["'][^<>]*>((?:(?!<div).)*?)</div>""")
_ENVIRONMENT = re.compile(
    r"\\(begin|end)\{(\w+)\*?\}(?:\[([^][\n]*)\])?(?:\s*\\label\{([^{}]*)\})?"
)


def with_colons(text: str) -> str:
    if ":::" in text:
        text = in_prose(_WRAPPED, lambda found: re.sub(r"\n[ \t>]*", " ", found[0]), text)
    if "<d" in text:
        text = in_prose(_DIV, _from_div, in_prose(_DETAILS, _from_details, text))
    return in_prose(_ENVIRONMENT, _from_latex, text) if "\\begin" in text else text


def _from_details(found: Found) -> str:
    return f"\n::: solution\n{found[2]}\n:::\n" if announces_solution(found[1]) else found[0]


def _from_div(found: Found) -> str:
    is_solution = privacy_of(*found[1].split()) == "solution"
    return f"\n::: solution\n{found[2]}\n:::\n" if is_solution else found[0]


def _from_latex(found: Found) -> str:
    if not (kind := kind_named(found[2])) or not kind[1]:
        return found[0]
    if found[1] == "end":
        return "\n:::\n" + found[0].partition("}")[2]
    settings = [found[4] and f"#{found[4]}", found[3] and f"title={quoted(found[3])}"]
    return f"\n::: {{.{kind[0]} {' '.join(settings)}}}\n"
