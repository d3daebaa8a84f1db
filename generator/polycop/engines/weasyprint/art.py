"""Figures and formulas, which are PDF operators already, as images that WeasyPrint can place."""

from typing import Any

import pydyf

from polycop.document.art import PdfArt, Raster
from polycop.engines.weasyprint import compat

#: Art under this address is a formula, measured in thousandths of the text's em. Other art is
#: measured in points.
FORMULAS = "math/"
_PIXELS_PER_POINT = 96 / 72
#: A form XObject needs one, and our shapes have none. This one is larger than any shape.
_BOUNDING_BOX = b"[-32000 -32000 32000 32000]"


class ArtImage:
    """One figure or formula. WeasyPrint calls its two methods, as it does for its own images."""

    def __init__(self, art: PdfArt, address: str) -> None:
        self.art = art
        self.is_formula = address.startswith(FORMULAS)

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        unit = font_size / 1000 if self.is_formula else _PIXELS_PER_POINT
        return self.art.width * unit, self.art.height * unit, self.art.width / self.art.height

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        art = self.art
        objects, states = compat.resources(stream)
        for name, operators in art.shapes.items():
            if name not in objects:
                form = {"Type": "/XObject", "Subtype": "/Form", "BBox": _BOUNDING_BOX}
                objects[name] = pydyf.Stream([operators], form, compress=True)
        for name, raster in art.rasters.items():
            if name not in objects:
                objects[name] = _image(raster)
        for name, (fill, stroke) in art.opacities.items():
            states[name] = pydyf.Dictionary({"ca": fill, "CA": stroke})
        stream.set_color(style["color"])
        stream.set_matrix(width / art.width, 0, 0, -height / art.height, 0, height)
        compat.append_operators(stream, art.content)


def is_formula(box: Any) -> bool:
    image = getattr(box, "replacement", None)
    return isinstance(image, ArtImage) and image.is_formula


def _image(raster: Raster) -> Any:
    common = {
        "Type": "/XObject",
        "Subtype": "/Image",
        "Width": raster.width,
        "Height": raster.height,
        "BitsPerComponent": 8,
        "Filter": "/FlateDecode",
    }
    mask = pydyf.Stream([raster.alpha], common | {"ColorSpace": "/DeviceGray"})
    return pydyf.Stream([raster.rgb], common | {"ColorSpace": "/DeviceRGB", "SMask": mask})
