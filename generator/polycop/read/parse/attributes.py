"""`{#id .class title="Text"}`, after a heading or the name of a block."""

import re

from msgspec import Struct

from polycop.diagnostics import Place, mistake
from polycop.document.tex import label_id

_PART = re.compile(
    r"\s*(?:#(?P<id>\w[\w:.-]*)|\.(?P<name>[\w-]+)|(?P<minus>-)(?!\S)"
    r"""|(?P<key>[\w-]+)(?: = |=)(?:"(?P<double>(?:\\"(?=[^"]*")|[^"])*)"|'(?P<single>[^']*)'"""
    r"""|[“„«]\s*(?P<curly>[^"“”»]*)[”“»]|(?P<bare>[^\s"']+)))"""
)
_HEADING = re.compile(r"(?:^|(?<=\s))\{ ?((?:[#.]|[a-z-]+=\")[^{}]*|-) ?\}\s*$")


class Attributes(Struct, frozen=True):
    """The id, the classes and the key=value settings between one pair of braces."""

    id: str = ""
    classes: tuple[str, ...] = ()
    values: dict[str, str] = {}


def parse_attributes(text: str, place: Place) -> Attributes:
    identifier, classes, values, position = "", [], {}, 0
    text = text.rstrip()
    while position < len(text):
        if not (part := _PART.match(text, position)):
            hint = 'write {#id .class title="Text"}, with straight quotes'
            raise mistake(f"cannot read '{text[position:].strip()}'", place, hint)
        position = part.end()
        if part["key"]:
            values[part["key"]] = "".join(
                filter(None, part.group("double", "single", "curly", "bare"))
            ).replace('\\"', '"')
        elif part["id"]:
            identifier = part["id"]
        else:
            classes.append(part["name"] or "unnumbered")
    return Attributes(identifier, tuple(classes), values)


def split_heading(text: str) -> tuple[str, str]:
    """The words of a heading, and what is inside its closing braces."""
    if label := re.search(r"\\label\{([^{}]*)\}\s*$", text):
        return text[: label.start()].rstrip(), "#" + label_id(label[1])
    found = _HEADING.search(text) or re.search(r"\{(#[\w-]+)\}\s*$", text)
    return (text[: found.start()].rstrip(), found[1]) if found else (text, "")
