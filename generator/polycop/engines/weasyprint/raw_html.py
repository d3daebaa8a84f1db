"""Raw HTML that a browser shows and WeasyPrint would drop: controls, and sizes in attributes."""

import base64
import re
from xml.etree.ElementTree import Element

from polycop.engines.svg import SVG, serialised
from polycop.engines.weasyprint.art import FORMULAS
from polycop.engines.weasyprint.svg import drawings

#: Browsers ignore whatever else follows the number, as in width="600vw".
_LENGTH = re.compile(r"(\d+(?:\.\d+)?)(%)?.*")
_SIGNS = {"checkbox": "□☑", "radio": "○◉"}


def adapt(root: Element) -> None:
    for element in list(root.iter()):
        if element.tag == SVG + "svg":
            _as_image(element)
        elif element.tag == "img":
            _size(element)
        elif element.tag == "table" and _only_places_pictures(element):
            _style(element, "border:0")
        elif element.tag in ("input", "select", "textarea", "progress", "meter"):
            _as_text(element)
        if (side := element.get("align", "").lower()) in ("left", "center", "right"):
            _style(element, f"text-align:{side}")
        if element.tag == "font" and re.fullmatch(r"#?\w+", element.get("color", "")):
            _style(element, f"color:{element.get('color')}")


def _only_places_pictures(table: Element) -> bool:
    is_wordless = not any(text.strip() for text in table.itertext())
    sources = [image.get("src", "") for image in table.iter("img")]
    return is_wordless and any(not source.startswith(FORMULAS) for source in sources)


def _size(image: Element) -> None:
    if width := _LENGTH.fullmatch(image.get("width", "").strip()):
        _style(image, f"width:{width[1]}{width[2] or 'px'};object-fit:contain")
    elif (height := _LENGTH.fullmatch(image.get("height", "").strip())) and height[2] != "%":
        _style(image, f"height:{height[1]}px;object-fit:contain")


def _as_image(svg: Element) -> None:
    tail, svg.tail = svg.tail, None
    alt = svg.get("aria-label") or " ".join((svg.findtext(SVG + "title") or "").split())
    words = (word for text in svg.iter(SVG + "text") for word in text.itertext())
    alt = alt or " ".join(words).strip()
    # The HTML parser keeps declarations of namespaces as attributes, which XML forbids.
    for element in svg.iter():
        for name in [name for name in element.attrib if "xmlns" in name or re.match(r"\w+:", name)]:
            del element.attrib[name]
    data = drawings.printable("drawing.svg", serialised(svg).encode())
    identifier = svg.get("id")
    svg.clear()
    svg.tag, svg.tail = "img", tail
    svg.attrib |= {
        "alt": alt,
        "src": f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}",
    }
    if identifier:
        svg.set("id", identifier)


def _as_text(control: Element) -> None:
    kind, value = control.get("type", "").lower(), control.get("value", "")
    is_field = False
    if kind in _SIGNS:
        text = _SIGNS[kind]["checked" in control.attrib]
    elif kind == "hidden":
        text = ""
    elif kind in ("button", "submit", "reset", "image"):
        text = f"[{value or control.get('alt') or kind}]"
    elif control.tag == "select":
        text = "[" + " / ".join((one.text or "").strip() for one in control.iter("option")) + "]"
    elif control.tag in ("progress", "meter"):
        text = f"{value or '…'} / {control.get('max', '1')}"
    else:
        text, is_field = control.text or value or control.get("placeholder") or "\u00a0", True
    del control[:]
    control.tag, control.text = "span", text
    control.set("class", "field" if is_field else "")


def _style(element: Element, declarations: str) -> None:
    """The element's own style comes last, and so wins."""
    element.set("style", f"{declarations};{element.get('style', '')}")
