"""Read and write the SVG files of authors."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from polycop.diagnostics import mistake

SVG = "{http://www.w3.org/2000/svg}"
XLINK = "{http://www.w3.org/1999/xlink}"
#: Real drawings stay under 50. Deeper ones would overflow the stack of whatever draws them.
MAX_DEPTH = 150


def parse_svg(data: bytes) -> Element:
    """A problem's message follows the file's name."""
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        hint = "export it again, or mend that place: browsers refuse the whole file"
        raise mistake(f"is not well-formed SVG: {error}", hint=hint) from None
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise mistake(f"nests more than {MAX_DEPTH} groups", hint="ungroup it, or export it as PNG")
    return root


def serialised(root: Element) -> str:
    # Style sheets name elements without a prefix.
    with xml_prefixes({"": SVG.strip("{}"), "xlink": XLINK.strip("{}")}):
        return ElementTree.tostring(root, encoding="unicode")


@contextmanager
def xml_prefixes(namespaces: Mapping[str, str]) -> Iterator[None]:
    """Register these prefixes for the block alone, and forget any that the block registers.

    ElementTree has one table for the process, with no public way to remove an entry. The XML that
    we or the course's code write would otherwise depend on what the worker did before.
    """
    table: dict[str, str] = vars(ElementTree)["_namespace_map"]
    before = table.copy()
    try:
        for prefix, address in namespaces.items():
            ElementTree.register_namespace(prefix, address)
        yield
    finally:
        table.clear()
        table.update(before)


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def address_of(element: Element) -> tuple[str, str]:
    """The attribute by which an element refers to something, and its value."""
    name = next((name for name in ("href", XLINK + "href", "src") if name in element.attrib), "")
    return name, element.get(name, "").strip()
