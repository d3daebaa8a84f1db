"""A matplotlib renderer that draws into a display list."""

import math
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Affine2D, Transform

from polycop.diagnostics import mistake
from polycop.engines.matplotlib import lettering
from polycop.engines.matplotlib.display import (
    EM,
    UNIT,
    Chunk,
    Image,
    Item,
    Lettering,
    Line,
    Paint,
    Shape,
    Stamps,
    packed,
    unpacked,
)
from polycop.engines.matplotlib.geometry import (
    MARGIN,
    clip_of,
    hatch_can_be_tiled,
    near_page,
    paint_of,
    shapes,
    stamp_of,
)
from polycop.engines.matplotlib.pixels import DENSITY, Filter, Layer, cells, sampled

#: A figure's marks are rasterised past this number, and so is a path with more points than this.
MAX_MARKS = 4000
MAX_POINTS = 30_000
SPARE_MARKS = 500


class Recorder(RendererBase):
    """One point is one pixel. `take` hands over what was drawn since it was last called.

    What it cannot keep as vectors, or what is too dense, it has Agg draw on a `Layer`.
    """

    dpi = 72

    def __init__(self, page: Any, language: str) -> None:
        super().__init__()
        self.page = page
        self.marks = 0
        #: The child of a figure or of axes that is being drawn.
        self.artist: Artist | None = None
        #: A layer for each artist with an `agg_filter` that is being drawn, outermost first.
        self.filters: list[Layer] = []
        self._language = language
        self._items: list[Item] = []
        self._layer: Layer | None = None
        self._fonts: dict[int, lettering.Fonts] = {}
        self._rasterizing = False
        self._text2path = _Outliner(self)

    def take(self) -> Chunk:
        self._flush()
        items, self._items = self._items, []
        return tuple(items)

    def line(self, text: str, properties: FontProperties, ismath: object) -> Line:
        if ismath == "TeX":
            raise mistake("figures cannot use LaTeX", hint="remove usetex: $...$ works without it")
        if (key := hash(properties)) not in self._fonts:
            self._fonts[key] = lettering.fonts_for(properties)
        settings = str([mpl.rcParams[name] for name in _MATHTEXT]) if ismath else ""
        return lettering.typeset(text, bool(ismath), self._fonts[key], self._language, settings)

    @property
    def width(self) -> float:
        return float(self.page.width)

    @property
    def height(self) -> float:
        return float(self.page.height)

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_image_magnification(self) -> float:
        return DENSITY

    def option_image_nocomposite(self) -> bool:
        return True

    def option_scale_image(self) -> bool:
        """Whether to take an image's own cells, which is lighter than having it resampled."""
        image = self.artist
        if self.filters or not isinstance(image, AxesImage):
            return False
        alpha: Any = image.get_alpha()
        return not np.ndim(alpha) and self._is_near(image.get_window_extent(self).get_points())

    def _get_font_height_metrics(self, properties: FontProperties) -> tuple[float, float, float]:
        size = properties.get_size_in_points()
        return 0.73 * size, 0.22 * size, 0.22 * size

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: object
    ) -> tuple[float, float, float]:
        line = self.line(s, prop, ismath)
        scale = prop.get_size_in_points() / EM
        return line.width * scale, (line.ascent + line.descent) * scale, line.descent * scale

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: object = False,
        mtext: object = None,
    ) -> None:
        if self.filters:
            super().draw_text(gc, x, y, s, prop, angle, bool(ismath))
            return
        line = self.line(s, prop, ismath)
        scale = prop.get_size_in_points() * UNIT / EM
        cos, sin = (round(scale * f(math.radians(angle)), 5) + 0.0 for f in (math.cos, math.sin))
        matrix = (cos, sin, 0.0 - sin, cos, round(x * UNIT), round(y * UNIT))
        paint = Paint(paint_of(gc, gc.get_rgb()).fill)
        clip = clip_of(gc, self.page)
        if line.glyphs and (not clip or self._is_near(np.array([[x, y]]))):
            self._add(Lettering(clip, paint, line, matrix, s))

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        items = shapes(gc, path, transform, rgbFace, self.page)
        if not items:
            return
        heavy = any(isinstance(i, Shape) and len(i.outline.steps) > MAX_POINTS for i in items)
        if self._dense(gc, 1) or heavy or not hatch_can_be_tiled(gc):
            layer = self._pixels()
            layer.agg.draw_path(layer.context(gc), path, transform + layer.scale, rgbFace)
        else:
            for item in items:
                self._add(item)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        places = np.ma.filled(trans.transform(path.vertices), np.nan)
        stamp = stamp_of(marker_path, marker_trans)
        if stamp is None or (len(places) == 1 and not places.any()):
            # A collection of one polygon arrives as a marker at the origin.
            for x, y in places[np.isfinite(places).all(axis=1)]:
                self.draw_path(gc, marker_path, marker_trans + Affine2D().translate(x, y), rgbFace)
            return
        shape, reach = stamp
        places = places[near_page(places, self.page, reach + MARGIN / 4)]
        if not (len(places) and reach):
            return
        if self._dense(gc, len(places)):
            layer = self._pixels()
            marker = (marker_path, marker_trans + layer.scale)
            layer.agg.draw_markers(layer.context(gc), *marker, path, trans + layer.scale, rgbFace)
        else:
            paint = paint_of(gc, rgbFace)
            self._add(Stamps(clip_of(gc, self.page), paint, shape, packed(places * UNIT)))

    def draw_path_collection(  # type: ignore[override]
        self,
        gc: GraphicsContextBase,
        master: Transform,
        paths: list[Path],
        transforms: Any,
        offsets: Any,
        offset_trans: Transform,
        *style: Any,
        hatchcolors: Any = None,
    ) -> None:
        if not len(paths):
            return
        count = max(len(paths), len(offsets))
        arguments = (paths, transforms, offsets)
        if self._dense(gc, count, counted=False):
            layer = self._pixels()
            layer.agg.draw_path_collection(
                *(layer.context(gc), master + layer.scale, *arguments, offset_trans + layer.scale),
                *style,
                hatchcolors=np.empty((0, 4)) if hatchcolors is None else hatchcolors,
            )
            return
        stamp = None
        if count > len(paths) == 1 >= len(transforms) and gc.get_hatch() is None:
            scale = Affine2D(transforms[0]) + master if len(transforms) else master
            stamp = stamp_of(paths[0], scale)
        if stamp is None:
            super().draw_path_collection(
                gc, master, *arguments, offset_trans, *style, hatchcolors=hatchcolors
            )
            return
        self.marks += count
        (shape, reach), clip = stamp, clip_of(gc, self.page)
        limit = max(self.page.size) + reach + MARGIN
        marks = self._iter_collection(gc, [0], offsets, offset_trans, *style, hatchcolors=())  # type: ignore[attr-defined]
        for x, y, _, context, face in marks:
            if reach and max(abs(x), abs(y)) < limit:
                place = packed([x * UNIT, y * UNIT])
                self._add(Stamps(clip, paint_of(context, face), shape, place))

    def draw_quad_mesh(
        self,
        gc: GraphicsContextBase,
        master: Transform,
        columns: int,
        rows: int,
        corners: Any,
        offsets: Any,
        offset_trans: Transform,
        faces: Any,
        antialiased: bool,
        edges: Any,
    ) -> None:
        mesh = (columns, rows, corners, offsets)
        edged = gc.get_linewidth() > 0 and np.reshape(edges, (-1, 4))[:, 3].any()
        if edged and not self._dense(gc, rows * columns, counted=False):
            super().draw_quad_mesh(gc, master, *mesh, offset_trans, faces, antialiased, edges)
            return
        points = master.transform(np.ma.filled(corners, np.nan).reshape(-1, 2))
        moved = np.any(offset_trans.transform(offsets))
        plain = len(faces) == rows * columns and not (edged or moved or self.filters)
        if plain and self._is_near(points):
            grid = points.reshape(rows + 1, columns + 1, 2)
            origin, across, up = grid[0, 0], grid[0, -1] - grid[0, 0], grid[-1, 0] - grid[0, 0]
            even = np.linspace(0, across, columns + 1) + np.linspace(0, up, rows + 1)[:, None]
            if np.allclose(grid, origin + even, atol=0.02) and across.any() and up.any():
                pixels = np.rint(faces * 255).astype(np.uint8).reshape(rows, columns, 4)
                matrix = tuple(UNIT * np.r_[across, up, origin])
                self._add(cells(pixels, matrix, clip_of(gc, self.page)))
                return
        layer = self._pixels()
        layer.agg.draw_quad_mesh(
            *(layer.context(gc), master + layer.scale, *mesh, offset_trans + layer.scale),
            *(faces, antialiased, edges),
        )

    def draw_gouraud_triangles(
        self, gc: GraphicsContextBase, triangles_array: Any, colors_array: Any, transform: Transform
    ) -> None:
        layer = self._pixels()
        layer.agg.draw_gouraud_triangles(
            layer.context(gc), triangles_array, colors_array, transform + layer.scale
        )

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        if not im.size:
            return
        if self.filters:
            layer = self._pixels()
            # The pixels hold the image's opacity already.
            context = layer.context(gc)
            context.set_alpha(1)
            layer.agg.draw_image(context, round(x * DENSITY), round(y * DENSITY), im)
        elif transform is None:
            self._add(sampled(im, x, y, clip_of(gc, self.page)))
        else:
            if (alpha := gc.get_alpha()) < 1:
                im = np.rint(im * [1, 1, 1, alpha]).astype(np.uint8)
            matrix = (transform + Affine2D().translate(x, y).scale(UNIT)).frozen().to_values()
            self._add(cells(im, matrix, clip_of(gc, self.page)))

    def start_filter(self) -> None:
        self.filters.append(Layer(self.page))

    def stop_filter(self, filter_func: Filter) -> None:
        if inked := self.filters.pop().inked(filter_func):
            pixels, x, y = inked
            self.draw_image(self.new_gc(), x, y, pixels)

    def _is_near(self, points: Any) -> bool:
        return bool(near_page(points, self.page, MARGIN).all())

    def _dense(self, gc: GraphicsContextBase, count: int, *, counted: bool = True) -> bool:
        """Whether to rasterise `count` marks. If not, they join the tally of vector marks."""
        if self.filters:
            return True
        # Ticks, spines and legends are not clipped, and stay sharp however many the data are.
        if count == 1 and gc.get_clip_rectangle() is None:
            return False
        # So does a curve drawn over a cloud, unless there are thousands of them.
        if self._rasterizing or self.marks + count > MAX_MARKS + (
            SPARE_MARKS if count < 100 else 0
        ):
            return True
        self.marks += count if counted else 0
        return False

    def _pixels(self) -> Layer:
        if self.filters:
            return self.filters[-1]
        self._layer = self._layer or Layer(self.page)
        return self._layer

    def _flush(self) -> None:
        layer, self._layer = self._layer, None
        if layer and (inked := layer.inked()):
            self._items.append(sampled(*inked))

    def _add(self, item: Item) -> None:
        self._flush()
        painted = item.paint.fill or item.paint.stroke or isinstance(item, Image)
        if painted and all(edge.steps for edge in item.clip):
            self._items.append(item)


_MATHTEXT = [name for name in mpl.rcParams if name.startswith("mathtext.")]
_CODES = {
    "M": [Path.MOVETO],
    "L": [Path.LINETO],
    "Q": [Path.CURVE3] * 2,
    "C": [Path.CURVE4] * 3,
    "Z": [Path.CLOSEPOLY],
}


class _Outliner(TextToPath):
    """Gives path effects, such as a halo around a label, the same letters as other text."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self._recorder = recorder

    def get_text_path(self, prop: FontProperties, s: str, ismath: Any = False, **_: Any) -> Any:
        glyphs = self._recorder.line(s, prop, ismath).glyphs
        points = [unpacked(g.outline.points) * g.scale + (g.x, g.y) for g in glyphs]
        steps = (step for glyph in glyphs for step in glyph.outline.steps)
        codes = np.array([code for step in steps for code in _CODES[step]], Path.code_type)
        vertices = np.zeros((len(codes), 2))
        vertices[codes != Path.CLOSEPOLY] = np.concatenate([np.empty((0, 2)), *points])
        return vertices * self.FONT_SCALE / EM, codes
