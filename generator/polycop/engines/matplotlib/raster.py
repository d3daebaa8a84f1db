"""Pixels, for images and for marks too dense to stay vector."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import PIL.Image
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D, Bbox, TransformedPath
from numpy.typing import NDArray

from polycop.engines.matplotlib.display_list import UNIT, Clip, Image, Paint

#: Pixels in a point: 216 to the inch.
DENSITY = 3
#: An artist's `agg_filter`: from pixels and their resolution to pixels and their shift.
Filter = Callable[[NDArray[Any], float], tuple[NDArray[Any], float, float]]


class RasterLayer:
    """A transparent image as large as the page, on which the renderer has Agg draw."""

    def __init__(self, page: Bbox) -> None:
        width, height = (max(1, math.ceil(side * DENSITY)) for side in page.size)
        self.agg: Any = RendererAgg(width, height, 72 * DENSITY)  # type: ignore[no-untyped-call]
        #: From points to its pixels.
        self.scale = Affine2D().scale(DENSITY)

    def context(self, original: GraphicsContextBase) -> GraphicsContextBase:
        gc = GraphicsContextBase()
        gc.copy_properties(original)
        if (box := original.get_clip_rectangle()) is not None:
            gc.set_clip_rectangle(box.transformed(self.scale))
        clip: Any = original.get_clip_path()
        path, transform = clip
        if path is not None:
            gc.set_clip_path(TransformedPath(path, transform + self.scale))
        return gc

    def cropped(self, change: Filter | None = None) -> tuple[NDArray[Any], float, float] | None:
        """What was drawn, cropped, with its bottom row first; and its corner, in points."""
        whole = np.asarray(self.agg.buffer_rgba())
        if (box := PIL.Image.fromarray(whole).getbbox()) is None:
            return None
        left, top, right, bottom = box
        pixels, across, up = whole[top:bottom, left:right], 0.0, 0.0
        if change:
            pixels, across, up = change(pixels / 255, self.agg.dpi)
            if pixels.dtype.kind == "f":
                pixels = np.asarray(pixels * 255, np.uint8)
        return pixels[::-1], (left + across) / DENSITY, (len(whole) - bottom + up) / DENSITY


def sampled(pixels: NDArray[Any], x: float, y: float, clip: Clip = ()) -> Image:
    """An image at `DENSITY`, whose first row is at the bottom, with its corner at (x, y)."""
    height, width, _ = pixels.shape
    step = UNIT / DENSITY
    return _item(pixels[::-1], (width * step, 0, 0, height * step, x * UNIT, y * UNIT), clip)


def cells(pixels: NDArray[Any], matrix: tuple[float, ...], clip: Clip) -> Image:
    """An image whose first row is at the bottom of the unit square."""
    height, width, _ = pixels.shape
    most = [max(1, round(DENSITY * math.hypot(*side) / UNIT)) for side in (matrix[:2], matrix[2:4])]
    size = (most[0] if width > 2 * most[0] else width, most[1] if height > 2 * most[1] else height)
    if size != (width, height):
        pixels = np.asarray(PIL.Image.fromarray(pixels).resize(size, PIL.Image.Resampling.BOX))
    return _item(pixels[::-1], matrix, clip)


def _item(pixels: NDArray[Any], matrix: tuple[float, ...], clip: Clip) -> Image:
    height, width, _ = pixels.shape
    rounded = tuple(round(float(value), 2) + 0.0 for value in matrix)
    return Image(clip, Paint(None), width, height, pixels.tobytes(), rounded)
