"""The author's SVG files on paper.

WeasyPrint draws a part of SVG, and skips the rest silently. A drawing that keeps to the part
known to be right stays a vector. Any other is turned into pixels by resvg, which is far more
complete.
"""

import base64
import posixpath
import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from msgspec import structs

from polycop.diagnostics import Mistake, mistake
from polycop.engines.svg import SVG, XLINK, address_of, local_name, parse_svg, serialised
from polycop.engines.weasyprint.fonts import characters, described, font_files
from polycop.engines.weasyprint.svg.labels import replace_html_labels
from polycop.engines.weasyprint.svg.styles import flatten_styles

#: Dots for each CSS pixel, which makes 400 to the inch, and the most along either side.
_DENSITY, _MAX_DOTS = 4.2, 3200
_PLAIN_ELEMENTS = frozenset(
    """svg g defs title desc metadata rect circle ellipse line polyline polygon path text use
    clipPath style image""".split()  # noqa: SIM905
)
_PLAIN_PROPERTIES = frozenset(
    """id class version baseProfile role style x y width height viewBox x1 y1 x2 y2 cx cy r rx ry d
    points transform href type fill fill-opacity fill-rule opacity stroke stroke-width
    stroke-opacity stroke-linecap stroke-linejoin stroke-miterlimit stroke-dasharray
    stroke-dashoffset clip-path font-family font-size font-weight font-style text-anchor
    pointer-events""".split()  # noqa: SIM905
)
_IMAGE_ATTRIBUTES = ("width", "height", "transform", "style", "preserveAspectRatio")
_RELATIVE_VALUE = re.compile(r"(?i)currentcolor|inherit|\d(?:%|em)")
_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


def is_svg(address: str) -> bool:
    return address.lower().endswith(".svg")


def printable(address: str, data: bytes) -> bytes:
    if not is_svg(address):
        return data
    try:
        return _printable(data)
    except Mistake as error:
        name = unquote(posixpath.basename(address))
        named = (
            structs.replace(one, message=f"the drawing '{name}' {one.message}", subject=name)
            for one in error.problems
        )
        raise Mistake(*named) from None


@lru_cache(maxsize=16)
def _printable(data: bytes, as_pixels: bool = False) -> bytes:
    """An SVG file, or with `as_pixels` the `data:` address of a PNG."""
    root = parse_svg(data)
    replace_html_labels(root, flatten_styles(root))
    _check_text(root)
    _print_inner_drawings(root)
    width, height = _size(root)
    root.attrib |= {"width": f"{width:g}", "height": f"{height:g}"}
    root.attrib.setdefault("viewBox", f"0 0 {width:g} {height:g}")
    root.attrib.setdefault("font-family", "Polycop Serif")
    if not as_pixels and _is_plain(root):
        return serialised(root).encode()
    pixels = f"data:image/png;base64,{base64.b64encode(_pixels(root, width, height)).decode()}"
    if as_pixels:
        return pixels.encode()
    size = {"width": f"{width:g}", "height": f"{height:g}"}
    frame = Element(SVG + "svg", size | {"viewBox": f"0 0 {width:g} {height:g}"})
    frame.append(Element(SVG + "image", size | {XLINK + "href": pixels}))
    return serialised(frame).encode()


def _check_text(root: Element) -> None:
    for text in root.iter(SVG + "text"):
        for character in "".join(text.itertext()):
            is_drawn = not character.isspace() and unicodedata.category(character) != "Cf"
            if is_drawn and character not in characters(symbols=True):
                hint = "export it with its text turned into paths, or as PNG"
                raise mistake(f"has {described(character)}, which the PDF's fonts lack", hint=hint)


def _print_inner_drawings(root: Element) -> None:
    start = "data:image/svg+xml;base64,"
    for image in root.iter(SVG + "image"):
        attribute, address = address_of(image)
        if re.match(r"data:image/(avif|bmp|tiff|x-)", address):
            hint = "export it as PNG, or put a PNG or a JPEG in it"
            raise mistake("holds a picture in a format that cannot be printed there", hint=hint)
        if address.startswith(start):
            inner = parse_svg(data := base64.b64decode(address.removeprefix(start) + "=="))
            # resvg draws shapes at any depth, but text and styles only at the top.
            if any(local_name(one) in ("text", "foreignObject", "style") for one in inner.iter()):
                image.set(attribute, _printable(data, as_pixels=True).decode())


def _size(root: Element) -> tuple[float, float]:
    """In pixels. A drawing with no size of its own takes that of its view box."""
    width, height = (
        float(found[1]) * _UNITS.get(found[2], 0) if found else 0
        for found in (
            re.fullmatch(r"\s*(\d*\.?\d+)\s*(\w*)\s*", root.get(name, ""))
            for name in ("width", "height")
        )
    )
    box = re.findall(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?", root.get("viewBox", ""))
    across, down = map(float, box[2:]) if len(box) == 4 else (0, 0)
    if across <= 0 or down <= 0:
        return width or 300, height or 150
    width = width or (height * across / down if height else across)
    return width, height or width * down / across


def _is_plain(root: Element) -> bool:
    skipped = {one for part in root.iter(SVG + "metadata") for one in part.iter()}
    for element in root.iter():
        if element in skipped or not element.tag.startswith(SVG):
            continue
        name = local_name(element)
        if name not in _PLAIN_ELEMENTS or (name == "svg" and element is not root):
            return False
        if name == "clipPath" and not _is_plain_clip(element):
            return False
        if name == "image":
            if not _is_plain_image(element):
                return False
            continue
        if name == "text" and re.search(r"[\s,]", element.get("x", "") + element.get("y", "")):
            return False
        pairs = (part.partition(":") for part in element.get("style", "").split(";"))
        values = {key.strip(): value for key, _, value in pairs if value} | element.attrib
        for key, value in values.items():
            if key.startswith(("{", "data-", "aria-")) or key == "id":
                continue
            if key not in _PLAIN_PROPERTIES or (key != "d" and _RELATIVE_VALUE.search(value)):
                return False
    return True


def _is_plain_clip(clip: Element) -> bool:
    shapes = [(local_name(one), one.get("transform")) for one in clip]
    return shapes in ([("rect", None)], [("path", None)])


def _is_plain_image(image: Element) -> bool:
    """Pixels stretched over a box, as in a figure that was a PDF."""
    attribute, address = address_of(image)
    return (
        address.startswith(("data:image/png;", "data:image/jpeg;"))
        and image.get("preserveAspectRatio") == "none"
        and all(image.get(side, "").isdigit() for side in ("width", "height"))
        and re.fullmatch(r"(?:image-rendering: ?\w+;?)?", image.get("style", "")) is not None
        and image.attrib.keys() <= {attribute, *_IMAGE_ATTRIBUTES}
    )


def _pixels(root: Element, width: float, height: float) -> bytes:
    import resvg_py

    zoom = min(_DENSITY, _MAX_DOTS / max(width, height))
    root.attrib |= {"width": f"{width * zoom:.0f}", "height": f"{height * zoom:.0f}"}
    try:
        return resvg_py.svg_to_bytes(
            serialised(root),
            dpi=96,
            skip_system_fonts=True,
            font_files=[str(file) for file in font_files(symbols=True)],
            font_family="Polycop Serif",
            serif_family="Polycop Serif",
            sans_serif_family="Polycop Sans",
            monospace_family="Polycop Code",
        )
    except ValueError as error:
        raise mistake(f"cannot be printed: {error}", hint="export it as PNG") from None
