"""A `{python}` fence as a cell that has not run yet."""

import re
from collections.abc import Callable, Mapping
from itertools import takewhile

from polycop.diagnostics import Place
from polycop.document.cells import CellOptions
from polycop.document.nodes import Cell, CellCaption, Code, Node, Paragraph, Title
from polycop.read.cell_options import (
    CAPTIONS,
    OPTION_LINE,
    as_fields,
    checked,
    fence_options,
    yaml_options,
)

#: What follows the backticks of a cell.
CELL_FENCE = re.compile(r"\{ ?i?python3?((?:[ ,][^{}]*)?)\}", re.IGNORECASE)


def read_cell(
    info: str,
    content: str,
    line: int,
    defaults: Mapping[str, str],
    place_of: Callable[[int], Place],
    prose: Callable[[str, int], list[Node]],
) -> Cell:
    """`line` is the fence's, in the expanded text. `info` is what follows "python" in it."""
    place, lines = place_of(line), content.split("\n")
    head = [*takewhile(lambda one: not one.strip() or OPTION_LINE.match(one), lines)]
    typed = "\n".join(OPTION_LINE.sub("", one, count=1) for one in head)
    options: dict[str, tuple[str, ...]] = {name: (value,) for name, value in defaults.items()}
    options |= checked(fence_options(info.strip(" ,"), place), lambda _: place)
    if typed.strip():
        found = yaml_options(typed, Place(place.path, place.line + 1))
        options |= checked(found, lambda offset: place_of(line + 1 + offset))
    settings = CellOptions(**as_fields(options))
    code = Code(place_of(line + 1 + len(head)), "\n".join(lines[len(head) :]).rstrip(), "python")
    parts: list[Node] = []
    if settings.echo and settings.include and code.text:
        if settings.code_fold != "false" and (summary := options.get("code-summary")):
            parts.append(Title(place, (*prose(summary[0], line),)))
        parts.append(code)
    for name in CAPTIONS if settings.shows_output else ():
        for text in options.get(name, ()):
            # "fig-subcap: true" asks for letters alone.
            words = [] if text == "true" and "sub" in name else prose(text, line)
            parts.append(CellCaption(place, (Paragraph(place, (*words,)),), name))
    label = settings.label
    is_own = re.fullmatch(r"(?!fig-|tbl-)\w[\w:.-]*", label)
    return Cell(place, (*parts,), source=code, options=settings, line=line, id=label * bool(is_own))
