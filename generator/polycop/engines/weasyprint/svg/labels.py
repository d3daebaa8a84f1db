"""Mermaid and draw.io write their labels as HTML inside the SVG, which only browsers can show.

Each becomes SVG text in the same box, with its lines, size, colour, weight and slant.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import uharfbuzz as hb

from polycop.diagnostics import mistake
from polycop.engines.svg import SVG, local_name
from polycop.engines.weasyprint.svg.styles import Style
from polycop.resources import VENDOR

#: Words in one style. A line feed ends a line.
Run = tuple[str, Style]

_BLOCKS = ("div", "p", "body", "li", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "hr")
_TAG_STYLES: dict[str, Style] = {
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong", "h1", "h2", "h3", "h4")},
    **{tag: {"font-style": "italic"} for tag in ("i", "em")},
    **{tag: {"font-family": "Polycop Code"} for tag in ("code", "pre", "tt")},
    "u": {"text-decoration": "underline"},
    "s": {"text-decoration": "line-through"},
    "strike": {"text-decoration": "line-through"},
    "sub": {"baseline-shift": "sub", "font-size": "75%"},
    "sup": {"baseline-shift": "super", "font-size": "75%"},
    "center": {"text-align": "center"},
}
_KNOWN = (*_BLOCKS, *_TAG_STYLES, "foreignObject", "span", "font", "a", "br", "label", "style")
_OF_TEXT = ("font-size", "font-weight", "font-style", "font-family", "text-decoration")
_INHERITED = (*_OF_TEXT, "color", "text-align", "white-space", "line-height", "baseline-shift")
_HINT = "export it as PNG, or with plain SVG text (in Mermaid, htmlLabels: false)"


def replace_html_labels(root: Element, declared: dict[Element, Style]) -> None:
    if root.find(f".//{SVG}foreignObject") is None:
        return
    styles = _inherited(root, declared)
    for parent in list(root.iter()):
        for index, child in enumerate(list(parent)):
            if child.tag != SVG + "foreignObject":
                continue
            # Next to its HTML, draw.io puts a picture of it, or text that may be cut short.
            if parent.tag == SVG + "switch" and parent.find(SVG + "image") is not None:
                parent.remove(child)
                break
            parent[index] = _as_text(child, styles)
        # This empty group keeps its notice to viewers without HTML from being shown.
        if parent.tag == SVG + "switch" and len(parent) and "requiredFeatures" in parent[0].attrib:
            parent[0].attrib.pop("requiredFeatures")


def _inherited(root: Element, declared: dict[Element, Style]) -> dict[Element, Style]:
    styles: dict[Element, Style] = {}
    pending = [(root, {"font-size": "16"})]
    while pending:
        element, above = pending.pop()
        own = {name: value for name, value in element.attrib.items() if name in _INHERITED}
        own |= _TAG_STYLES.get(local_name(element), {}) | declared[element]
        own = {name: value for name, value in own.items() if value not in ("inherit", "initial")}
        size = _number(above["font-size"])
        own["font-size"] = f"{_number(own.get('font-size', ''), size) or size:g}"
        styles[element] = {name: above[name] for name in _INHERITED if name in above} | own
        pending += [(child, styles[element]) for child in element]
    return styles


def _number(length: str, whole: float = 0) -> float:
    """In pixels. `whole` is what 100% and 1em stand for."""
    found = re.match(r"\s*(-?\d*\.?\d+)(%|em|pt)?", length)
    units = {"%": whole / 100, "em": whole, "pt": 4 / 3}
    return float(found[1]) * units.get(found[2], 1) if found else 0


def _runs(element: Element, styles: dict[Element, Style]) -> Iterator[Run]:
    name, style = local_name(element), styles[element]
    if name not in _KNOWN:
        raise mistake(f"has a label with <{name}>, which cannot be printed", hint=_HINT)
    if name == "style" or style.get("display") == "none":
        return
    keeps_lines = style.get("white-space", "").startswith(("pre", "break-spaces")) or name == "pre"

    def own(text: str | None) -> Run:
        return re.sub(r"[ \t]+" if keeps_lines else r"[ \t\n]+", " ", text or ""), style

    edge = [("\n", style)] if name in (*_BLOCKS, "br") else []
    yield from edge
    if name == "li":
        yield "• ", style
    yield own(element.text)
    for child in element:
        yield from _runs(child, styles)
        yield own(child.tail)
    yield from edge


def _lines(runs: Iterator[Run], room: float) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    used = 0.0
    for text, style in runs:
        for word in re.findall(r"\n| *[^ \n]+| +", text):
            width = _width(word, style)
            wraps = style.get("white-space") not in ("nowrap", "pre") and word[0] == " "
            if word == "\n" or (wraps and room > 1 and used + width > room):
                lines.append([])
                used = 0
            if word := word.lstrip() if not lines[-1] else word:
                lines[-1].append((word, style))
                used += width
    return [line for line in lines if line]


def _width(text: str, style: Style) -> float:
    font = _font("Code" in style.get("font-family", ""))
    advances = (font.get_glyph_h_advance(font.get_nominal_glyph(ord(sign)) or 0) for sign in text)
    # The author's font was probably wider, and lines should end where they did.
    return float(1.08 * sum(advances) / font.face.upem * float(style["font-size"]))


@cache
def _font(is_code: bool) -> Any:
    file = VENDOR / "fonts" / f"Polycop{'Code' if is_code else 'Sans'}-Regular.ttf"
    return hb.Font(hb.Face(file.read_bytes()))


def _as_text(label: Element, styles: dict[Element, Style]) -> Element:
    group = Element(SVG + "g", {k: v for k, v in label.attrib.items() if k in ("transform", "id")})
    left, top, width, height = (_number(label.get(k, "")) for k in ("x", "y", "width", "height"))
    box = styles[label[0]] if len(label) else {}
    # draw.io gives the label the whole page, and places it by its margins about a line.
    is_anchored = box.get("display") == "flex" and "padding-top" in box
    if is_anchored:
        left, top = _number(box.get("margin-left", "")), _number(box["padding-top"])
        width, height = _number(box.get("width", "")), _number(box.get("height", ""))
    lines = _lines(_runs(label, styles), width)
    if not lines:
        return group
    if not is_anchored and "%" in label.get("width", "") + label.get("height", ""):
        raise mistake("has a page of HTML, which cannot be printed", hint=_HINT)
    steps = [1.2 * max(float(style["font-size"]) for _, style in line) for line in lines]
    if is_anchored:
        share = _share(box.get("align-items", ""))
        top += (height - sum(steps)) * share
    elif sum(steps) * 1.4 > height > 0:  # Mermaid fits the box to the words.
        steps = [step * height / sum(steps) for step in steps]
    fills = (styles[one].get("background-color", "") for one in label.iter())
    fill = next((one for one in fills if one not in ("", "transparent", "none")), "")
    for line, step in zip(lines, steps, strict=True):
        needed = sum(_width(*run) for run in line)
        share = _share(line[0][1].get("text-align", ""))
        if is_anchored and width <= 1:
            share = _share(box.get("justify-content", ""))
        elif not is_anchored and len(lines) == 1 and needed * 1.25 > width:
            share = 0.5
        x = left + width * share
        if fill:
            extent = {"x": x - needed * share, "y": top, "width": needed, "height": step}
            paint = {"style": f"fill:{fill};stroke:none;opacity:1"}
            SubElement(group, SVG + "rect", {k: f"{v:g}" for k, v in extent.items()} | paint)
        _add_line(group, line, x, top + step / 2, ("start", "middle", "end")[int(share * 2)])
        top += step
    return group


def _share(alignment: str) -> float:
    return 0.5 if "center" in alignment else float("end" in alignment or "right" in alignment)


def _add_line(group: Element, line: list[Run], x: float, middle: float, anchor: str) -> None:
    def css(style: Style) -> str:
        own = {"font-family": "Polycop Sans", "fill": style.get("color", "#000"), "stroke": "none"}
        own |= {name: style[name] for name in (*_OF_TEXT, "baseline-shift") if name in style}
        own["font-size"] += "px"
        return ";".join(f"{name}:{value}" for name, value in own.items())

    first = max((style for _, style in line), key=lambda style: float(style["font-size"]))
    place = {"x": f"{x:g}", "y": f"{middle + 0.33 * float(first['font-size']):g}"}
    text = SubElement(group, SVG + "text", place, style=f"{css(first)};text-anchor:{anchor}")
    if all(css(style) == css(first) for _, style in line):
        text.text = "".join(word for word, _ in line)
        return
    text.set("style", f"font-size:{first['font-size']}px;text-anchor:{anchor}")
    for word, style in line:
        SubElement(text, SVG + "tspan", style=css(style)).text = word
