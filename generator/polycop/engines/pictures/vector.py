"""SVG files. Shown as an image, one can load no other file, so what it needs goes inside it."""

import re
from xml.etree import ElementTree

from polycop.diagnostics import mistake
from polycop.document.pictures import Checked
from polycop.engines.svg import SVG, address_of, local_name, parse_svg, serialised

_OUTER_STYLE = re.compile(
    r"""(?:@import\s+(?:url\()?|url\()\s*["']?(?![\s"']|#|data:|url\()([^"')\s]+)"""
)
_FONT_FACE = re.compile(r"@font-face\s*\{[^{}]*\}")
_CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none")
_EMBED = "export it again with its pictures and styles embedded"


def check_svg(data: bytes, embedded: dict[str, str]) -> Checked:
    root = parse_svg(data)
    if local_name(root) != "svg":
        raise mistake("is not a picture", hint="export it as PNG, JPEG or SVG")
    # Without its namespace, a browser shows a broken image.
    is_changed = root.tag != SVG + "svg"
    # The parser has dropped the comments, which may be private.
    is_changed |= _drop_unseen(root) or b"<!--" in data.replace(b"\0", b"")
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


def _drop_unseen(root: ElementTree.Element) -> bool:
    """Remove hidden layers, where answers are often kept, and say whether anything went."""
    elements, is_changed = list(root.iter()), False
    sheets = [one for one in elements if local_name(one) == "style" and one.text]
    for sheet in sheets:
        sheet.text, count = _CSS_COMMENT.subn("", sheet.text or "")
        is_changed |= bool(count)
    if any(local_name(one) in ("set", "animate") for one in elements):
        return is_changed
    values = [value for one in elements for value in one.attrib.values()]
    used = set(re.findall(r"#([\w:.-]+)", " ".join([*values, *(s.text or "" for s in sheets)])))
    for parent in elements:
        kept = [
            child
            for child in parent
            if not (child.get("display") == "none" or _NOT_DISPLAYED.search(child.get("style", "")))
            or (child.tail or "").strip()
            or any(one.get("id") in used or local_name(one) == "style" for one in child.iter())
        ]
        if len(kept) < len(parent):
            parent[:], is_changed = kept, True
    return is_changed
