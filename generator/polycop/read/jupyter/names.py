"""Names that a notebook may repeat and a lesson may not: of links, footnotes, anchors, formulas."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec import structs

from polycop.read.jupyter.parts import Edit, Part, edited
from polycop.read.syntax import fences

_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^][\n]+)\]: *\S")
_NAME = re.compile(
    r"(?P<ticks>`++)[^\n]*?(?:(?P=ticks)|(?m:$))"
    r"|\\label\s*\{(?P<label>[^{}]*)\}"
    r"""|(?P<tag><[A-Za-z][^<>]*?)\s(?:id|name) *= *(?P<id>"[^"]*"|'[^']*'|[^\s<>"']+)"""
    r"|\$(?:(?!\\label)[^$\n])*\$|\[(?P<link>[^][\n]+)\](?P<after>\[\]|:|(?![(\[]))"
)


def with_unique_names(parts: list[Part]) -> Iterator[Part]:
    """Each cell keeps its own `[1]` and `[^1]`. Of two equal ids, the first holds."""
    defined: set[str] = set()
    ids: set[str] = set()
    for rank, part in enumerate(parts):
        if part.type != "markdown":
            yield part
            continue
        text = part.text
        own = {*_DEFINITION.findall(text)}
        retyped = partial(_retyped, repeated=own & defined, ids=ids, rank=rank)
        defined |= own
        code = [*fences(text)]
        names = (
            found
            for found in _NAME.finditer(text)
            if not any(one.start <= found.start() < one.end for one in code)
        )
        edits = [Edit(*found.span(), new) for found in names if (new := retyped(found)) != found[0]]
        yield structs.replace(part, lines=(*edited(part.lines, edits),)) if edits else part


def _retyped(found: re.Match[str], repeated: set[str], ids: set[str], rank: int) -> str:
    if name := found["label"] or (found["id"] or "").strip("\"'"):
        is_taken = name in ids
        ids.add(name)
        return found["tag"] or "" if is_taken else found[0]
    if (link := found["link"]) not in repeated:
        return found[0]
    if found["after"] == ":" or link[0] == "^" or found.string[found.start() - 1] == "]":
        return f"[{link}-{rank}]{found['after']}"
    return f"[{link}][{link}-{rank}]"
