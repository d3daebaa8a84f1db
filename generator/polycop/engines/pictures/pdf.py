"""Figures saved as PDF. Typst redraws one as SVG, which every format can then show."""

import base64
import io
import logging
import math
import re
import tempfile
from pathlib import Path
from xml.etree.ElementTree import Element

import pypdf
import typst

from polycop.diagnostics import mistake
from polycop.document.pictures import Checked
from polycop.engines.svg import SVG, address_of, parse_svg, serialised

_PAGE = '#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#image("figure.pdf")'
#: In points. A PDF's line of no width is the thinnest that shows, where an SVG's does not show.
_HAIRLINE = 0.2
#: The width that Typst gives such a line.
_NO_WIDTH = "0.001"
_AGAIN = "export it again, or as SVG or PNG"


def check_pdf(data: bytes) -> Checked:
    _check_pages(data)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "figure.pdf").write_bytes(data)
        (source := Path(folder, "page.typ")).write_text(_PAGE, "ascii")
        fonts = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False)
        try:
            page = typst.compile(source, font_paths=fonts, format="svg")
        except typst.TypstError as error:
            raise mistake(f"cannot be read: {error.message}", hint=_AGAIN) from None
    # Typst's page holds the drawing as an image.
    frame = parse_svg(page)
    _, address = address_of(next(frame.iter(SVG + "image")))
    drawing = parse_svg(base64.b64decode(address.partition(",")[2]))
    drawing.attrib |= {name: frame.attrib[name] for name in ("width", "height")}
    for element in drawing.iter():
        element.text = element.tail = None
        if element.get("stroke-width") == _NO_WIDTH:
            element.set("stroke-width", f"{_HAIRLINE / _scale(element):.3g}")
    return Checked(".svg", serialised(drawing).encode())


def _check_pages(data: bytes) -> None:
    # pypdf logs the small faults that it mends, which are no concern of the author's.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        count = len(pypdf.PdfReader(io.BytesIO(data)).pages)
    except Exception as error:  # pypdf raises many kinds for a damaged file.
        raise mistake(f"is damaged or locked: {error}", hint=_AGAIN) from None
    if count != 1:
        hint = "save the page to show as a file of its own, or link to the whole without the !"
        raise mistake(f"has {count} pages", hint=hint)


def _scale(element: Element) -> float:
    """How much its own transform enlarges it."""
    name, _, arguments = element.get("transform", "").partition("(")
    numbers = [float(one) for one in re.findall(r"-?[\d.]+(?:e-?\d+)?", arguments)]
    if name == "matrix":
        return math.sqrt(abs(numbers[0] * numbers[3] - numbers[1] * numbers[2])) or 1
    return math.sqrt(abs(numbers[0] * numbers[-1])) or 1 if name == "scale" else 1
