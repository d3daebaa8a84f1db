"""TeX definitions: the course's, and those of a lesson, which hold for all of it and no other."""

import re
from functools import lru_cache

from msgspec import structs

from polycop.diagnostics import Diagnostics, Mistake, Place, mistake
from polycop.document.faulty_tex import as_typed
from polycop.document.nodes import Caption, Choice, Math, N, Node, Paragraph
from polycop.document.tex import Tokens
from polycop.document.tree import is_space
from polycop.read.macros import Macros

_HARMLESS = (r"\makeatletter", r"\makeatother")


@lru_cache(4)
def course_macros(text: str, path: str) -> Macros:
    """The definitions of the course's file of macros, which holds nothing else."""
    macros = Macros()
    tokens = Tokens(re.sub(r"(\\.)|%.*", lambda found: found[1] or "", text))
    try:
        others = (one for one in macros.others(tokens) if one[1] not in _HARMLESS)
        stray = next((one for one in others if not one[1].isspace()), None)
    except Mistake as error:
        place = Place(path, tokens.line)
        raise Mistake(*(problem.at(place) for problem in error.problems)) from None
    if stray:
        line = stray[0]
        typed = text.split("\n")[line - 1].strip()
        hint = r"write \newcommand, \DeclareMathOperator or the like; start a comment with %"
        raise mistake(f"'{typed}' is not a definition", Place(path, line), hint)
    return macros


def take_definitions(body: N, macros: Macros, diagnostics: Diagnostics) -> N:
    """The body without its definitions, which `macros` learns."""
    emptied = False

    def stripped(node: Node) -> tuple[Node, ...]:
        nonlocal emptied
        if not isinstance(node, Math):
            return (node,)
        try:
            tex = macros.read(node.tex)
        except Mistake as error:
            diagnostics.extend(problem.at(node.place).eased() for problem in error.problems)
            tex = as_typed(node.tex) if node.place.in_notebook else "?"
        if tex == node.tex:
            return (node,)
        emptied = emptied or not tex
        return (structs.replace(node, tex=tex),) if tex else ()

    def tidied(node: Node) -> tuple[Node]:
        # Writers count on the paragraph that opens a caption or a choice.
        return (node if isinstance(node, Caption | Choice) else _without_blanks(node),)

    body = body.rewrite(stripped)
    return _without_blanks(body.rewrite(tidied)) if emptied else body


def _without_blanks(node: N) -> N:
    return node.with_children(
        child
        for child in node.children
        if not (isinstance(child, Paragraph) and all(map(is_space, child.children)))
    )
