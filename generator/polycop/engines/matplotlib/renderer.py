"""A matplotlib renderer that draws into a display list."""

import math
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.font_manager import FontProperties
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from polycop.engines.matplotlib.display_list import (
    EM,
    UNIT,
    Chunk,
    Image,
    Item,
    Markers,
    Paint,
    Shape,
    TextRun,
    packed,
)
from polycop.engines.matplotlib.geometry import (
    MARGIN,
    clip_of,
    hatch_can_be_tiled,
    marker_outline,
    near_page,
    paint_of,
    shapes,
)
from polycop.engines.matplotlib.raster import DENSITY, Filter, RasterLayer, cells, sampled
from polycop.engines.matplotlib.text_renderer import TextRenderer

#: A figure's marks are rasterised past this number, and so is a path with more points than this.
MAX_MARKS = 4000
MAX_POINTS = 30_000
#: How many more may stay vector if they come a few at a time, as curves do.
EXTRA_MARKS = 500


class RecordingRenderer(TextRenderer):
    """The backend of a `RecordingFigure`: it turns matplotlib's drawing calls into display items.

    One pixel is one point. What cannot stay vector, or is too dense, Agg draws on a `RasterLayer`.
    """

    dpi = 72

    def __init__(self, page: Any, language: str) -> None:
        super().__init__(language)
        self.page = page
        self.vector_marks = 0
        #: The child of a figure or of axes that is being drawn.
        self.artist: Artist | None = None
        #: A layer for each artist with an `agg_filter` that is being drawn, outermost first.
        self.filters: list[RasterLayer] = []
        self._items: list[Item] = []
        self._layer: RasterLayer | None = None

    def pop_chunk(self) -> Chunk:
        """What was drawn since the last call."""
        self._end_raster_layer()
        items, self._items = self._items, []
        return tuple(items)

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
            self._add(TextRun(clip, paint, line, matrix, s))

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        items = shapes(gc, path, transform, rgbFace, self.page)
        if not items:
            return
        heavy = any(isinstance(i, Shape) and len(i.outline.steps) > MAX_POINTS for i in items)
        if self._should_rasterise(gc, 1) or heavy or not hatch_can_be_tiled(gc):
            layer = self._raster_layer()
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
        marker = marker_outline(marker_path, marker_trans)
        if marker is None or (len(places) == 1 and not places.any()):
            # A collection of one polygon arrives as a marker at the origin.
            for x, y in places[np.isfinite(places).all(axis=1)]:
                self.draw_path(gc, marker_path, marker_trans + Affine2D().translate(x, y), rgbFace)
            return
        shape, radius = marker
        places = places[near_page(places, self.page, radius + MARGIN / 4)]
        if not (len(places) and radius):
            return
        if self._should_rasterise(gc, len(places)):
            layer = self._raster_layer()
            scaled = (marker_path, marker_trans + layer.scale)
            layer.agg.draw_markers(layer.context(gc), *scaled, path, trans + layer.scale, rgbFace)
        else:
            paint = paint_of(gc, rgbFace)
            self._add(Markers(clip_of(gc, self.page), paint, shape, packed(places * UNIT)))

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
        if self._should_rasterise(gc, count, counted=False):
            layer = self._raster_layer()
            layer.agg.draw_path_collection(
                *(layer.context(gc), master + layer.scale, *arguments, offset_trans + layer.scale),
                *style,
                hatchcolors=np.empty((0, 4)) if hatchcolors is None else hatchcolors,
            )
            return
        marker = None
        if count > len(paths) == 1 >= len(transforms) and gc.get_hatch() is None:
            scale = Affine2D(transforms[0]) + master if len(transforms) else master
            marker = marker_outline(paths[0], scale)
        if marker is None:
            super().draw_path_collection(
                gc, master, *arguments, offset_trans, *style, hatchcolors=hatchcolors
            )
            return
        self.vector_marks += count
        (shape, radius), clip = marker, clip_of(gc, self.page)
        limit = max(self.page.size) + radius + MARGIN
        marks = self.collection_items(gc, offsets, offset_trans, *style)
        for x, y, _, context, face in marks:
            if radius and max(abs(x), abs(y)) < limit:
                place = packed([x * UNIT, y * UNIT])
                self._add(Markers(clip, paint_of(context, face), shape, place))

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
        if edged and not self._should_rasterise(gc, rows * columns, counted=False):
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
        layer = self._raster_layer()
        layer.agg.draw_quad_mesh(
            *(layer.context(gc), master + layer.scale, *mesh, offset_trans + layer.scale),
            *(faces, antialiased, edges),
        )

    def draw_gouraud_triangles(
        self, gc: GraphicsContextBase, triangles_array: Any, colors_array: Any, transform: Transform
    ) -> None:
        layer = self._raster_layer()
        layer.agg.draw_gouraud_triangles(
            layer.context(gc), triangles_array, colors_array, transform + layer.scale
        )

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        if not im.size:
            return
        if self.filters:
            layer = self._raster_layer()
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
        self.filters.append(RasterLayer(self.page))

    def stop_filter(self, filter_func: Filter) -> None:
        if cropped := self.filters.pop().cropped(filter_func):
            pixels, x, y = cropped
            self.draw_image(self.new_gc(), x, y, pixels)

    def _is_near(self, points: Any) -> bool:
        return bool(near_page(points, self.page, MARGIN).all())

    def _should_rasterise(
        self, gc: GraphicsContextBase, count: int, *, counted: bool = True
    ) -> bool:
        """Whether to rasterise `count` marks. If not, they count as vector marks."""
        if self.filters:
            return True
        # Ticks, spines and legends are not clipped, and stay sharp however many the data are.
        if count == 1 and gc.get_clip_rectangle() is None:
            return False
        # So does a curve drawn over a cloud, unless there are thousands of them.
        limit = MAX_MARKS + (EXTRA_MARKS if count < 100 else 0)
        if self.is_rasterizing or self.vector_marks + count > limit:
            return True
        self.vector_marks += count if counted else 0
        return False

    def _raster_layer(self) -> RasterLayer:
        if self.filters:
            return self.filters[-1]
        self._layer = self._layer or RasterLayer(self.page)
        return self._layer

    def _end_raster_layer(self) -> None:
        layer, self._layer = self._layer, None
        if layer and (cropped := layer.cropped()):
            self._items.append(sampled(*cropped))

    def _add(self, item: Item) -> None:
        self._end_raster_layer()
        painted = item.paint.fill or item.paint.stroke or isinstance(item, Image)
        if painted and all(edge.steps for edge in item.clip):
            self._items.append(item)
