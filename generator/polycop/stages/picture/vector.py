"""SVG files. Shown as an image, one can load no other file, so what it needs goes inside it."""

import re
from xml.etree import ElementTree

from polycop.model.pictures import Checked
from polycop.model.problems import mistake
from polycop.support.svg import SVG, address_of, local_name, parse_svg, serialised

_OUTER_STYLE = re.compile(
    r"""(?:@import\s+(?:url\()?|url\()\s*["']?(?![\s"']|#|data:|url\()([^"')\s]+)"""
)
_FONT_FACE = re.compile(r"@font-face\s*\{[^{}]*\}")
_EMBED = "export it again with its pictures and styles embedded"


def check_svg(data: bytes, embedded: dict[str, str]) -> Checked:
    root = parse_svg(data)
    if local_name(root) != "svg":
        raise mistake("is not a picture", hint="export it as PNG, JPEG or SVG")
    # Without its namespace, a browser shows a broken image.
    is_changed = root.tag != SVG + "svg"
    linked = []
    for element in root.iter():
        if "}" not in element.tag:
            element.tag = SVG + element.tag
        name, (attribute, address) = local_name(element), address_of(element)
        _check_styles(element)
        if name == "flowRoot" and "".join(element.itertext()).strip():
            hint = "in Inkscape, select it and choose Text > Convert to Text"
            raise mistake("has flowed text, which browsers do not show", hint=hint)
        if not address or address.startswith(("#", "data:")):
            continue
        if name == "use":
            raise mistake(f"takes a shape from {address[:80]}", hint=_EMBED)
        if address in embedded:
            element.set(attribute, embedded[address])
            is_changed = True
        elif name in ("image", "feImage", "img"):
            if re.match(r"[a-zA-Z][\w+.-]*:|/", address):
                raise mistake(f"shows {address[:80]}, which is not in the course", hint=_EMBED)
            linked.append(address)
    return Checked(".svg", serialised(root).encode() if is_changed else b"", (*linked,))


def _check_styles(element: ElementTree.Element) -> None:
    """A font that cannot be loaded gives way to another. Anything else would be missing."""
    sheet = element.text or "" if local_name(element) == "style" else ""
    for address in _OUTER_STYLE.findall(_FONT_FACE.sub("", sheet) + element.get("style", "")):
        if "font" not in address:
            raise mistake(f"takes a style from {address[:80]}", hint=_EMBED)
