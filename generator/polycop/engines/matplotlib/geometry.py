"""From matplotlib's paths and graphics contexts to the values of the display list."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform
from numpy.typing import NDArray

from polycop.engines.matplotlib.display_list import (
    UNIT,
    Clip,
    Colour,
    Markers,
    Outline,
    Paint,
    Shape,
    outline,
    packed,
    rectangle,
    unpacked,
)

#: Points kept around the page, so that cutting a path there never shows.
MARGIN = 400
#: Points. Viewers misplace what lies much further from the origin, so such paths are cut.
MAX_COORDINATE = 5000
#: Points. The radius of the largest shape that a PDF can repeat as a marker.
MAX_MARKER_RADIUS = 1000
#: Paths are simplified at this many pixels per point, so to within about a unit.
_OVERSAMPLING = 2
_HATCH_TILE = 72
_CURVES = {int(Path.CURVE3), int(Path.CURVE4)}

_rectangle = lru_cache(64)(rectangle)


def shapes(
    gc: GraphicsContextBase, path: Path, transform: Transform, face: Any, page: Bbox
) -> list[Shape | Markers]:
    """A path's fill, hatching and stroke, from back to front."""
    clip, paint, hatched = clip_of(gc, page), paint_of(gc, face), gc.get_hatch() is not None
    if not (paint.fill or paint.stroke or hatched) or not all(edge.steps for edge in clip):
        return []
    sketch: Any = gc.get_sketch_params()
    if sketch:
        # Agg's y runs downwards, which mirrors the wiggle.
        sketch = (-sketch[0], *sketch[1:])
    # Cutting a line where Agg does also starts its dashes where Agg does.
    near = page.padded(0.5 if gc.get_clip_rectangle() and face is None else MARGIN)
    if not (paint.fill or hatched):
        line = _line(path, transform, near, sketch)
        return [Shape(clip, paint, line)] if len(line.steps) > 1 else []
    area, whole = _area(path, transform, page, sketch)
    found: list[Shape | Markers] = []
    if _has_area(area):
        if whole and paint.stroke and not hatched:
            return [Shape(clip, paint, area)]
        if paint.fill and paint.fill[3] == 1 and not paint.stroke and not gc.get_antialiased():
            # Bands that touch, as in filled contours, would show their seams.
            found.append(Shape(clip, Paint(paint.fill, paint.fill, UNIT // 4), area))
        elif paint.fill:
            found.append(Shape(clip, Paint(paint.fill), area))
        if hatched:
            found.append(_hatching(gc, (*clip, area), page))
    if paint.stroke:
        edge = area if whole else _line(path, transform, near, sketch)
        if len(edge.steps) > 1:
            found.append(Shape(clip, paint._replace(fill=None), edge))
    return found


def marker_outline(path: Path, transform: Transform) -> tuple[Outline, float] | None:
    """A marker's outline and its radius in points, or None if it is too large to repeat."""
    vertices, codes = _cleaned(path, transform, curves=True)
    radius = _radius(vertices, codes)
    return (outline(vertices * UNIT, codes), radius) if radius <= MAX_MARKER_RADIUS else None


def near_page(points: Any, page: Bbox, radius: float) -> NDArray[np.bool_]:
    """Which of `points` are finite and within `radius` of the page."""
    near: NDArray[np.bool_] = ((points > -radius) & (points < page.p1 + radius)).all(axis=1)
    return near


def clip_of(gc: GraphicsContextBase, page: Bbox) -> Clip:
    clip: Clip = ()
    if (box := gc.get_clip_rectangle()) is not None:
        corners = box.get_points().clip(-MAX_COORDINATE, MAX_COORDINATE)
        clip = (_rectangle(*(corners * UNIT).flat),)
    shape: Any = gc.get_clip_path()
    return clip if shape[0] is None else (*clip, _area(shape[0], shape[1], page)[0])


def paint_of(gc: GraphicsContextBase, face: Any) -> Paint:
    fill = None
    if face is not None:
        fill = _colour(face, gc.get_alpha() if gc.get_forced_alpha() or len(face) < 4 else face[3])
    edge = gc.get_rgb()
    stroke = _colour(edge, edge[3])
    if stroke is None or gc.get_linewidth() <= 0:
        return Paint(fill)
    offset, dashes = gc.get_dashes()
    lengths = () if dashes is None else np.ravel(dashes).tolist()
    return Paint(
        fill,
        stroke,
        max(1, round(gc.get_linewidth() * UNIT)),
        tuple(max(0.01, round(length * UNIT, 2)) for length in lengths),
        round(offset * UNIT) if lengths else 0,
        gc.get_capstyle(),
        gc.get_joinstyle(),
    )


def hatch_can_be_tiled(gc: GraphicsContextBase) -> bool:
    """Tiles of dots and stars overlap, which shows if their colour is translucent."""
    hatch_colour: Any = gc.get_hatch_color()
    return gc.get_hatch() is None or hatch_colour[3] in (0, 1) or _is_lines(gc.get_hatch_path())


def _cleaned(path: Path, transform: Transform, **options: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The path in points, without its gaps."""
    matrix = transform.get_matrix() * [[_OVERSAMPLING], [_OVERSAMPLING], [1]]
    clean = path.cleaned(matrix, remove_nans=True, **options)
    return np.asarray(clean.vertices)[:-1] / _OVERSAMPLING, np.asarray(clean.codes)[:-1]


def _radius(vertices: NDArray[Any], codes: NDArray[Any]) -> float:
    return float(np.abs(vertices[codes != Path.CLOSEPOLY]).max(initial=0))


def _line(path: Path, transform: Transform, near: Bbox, sketch: Any) -> Outline:
    """The outline to stroke, without needless points and what lies outside `near`."""
    kinds = set() if path.codes is None else set(np.asarray(path.codes).tobytes())
    if kinds & _CURVES:
        vertices, codes = _cleaned(path, transform, curves=True, sketch=sketch)
        if _radius(vertices, codes) <= MAX_COORDINATE:
            return outline(vertices * UNIT, codes)
        path, transform, sketch = Path(*_cleaned(path, transform, sketch=sketch)), Affine2D(), None
    simplify = len(path) > 8 and int(Path.CLOSEPOLY) not in kinds
    vertices, codes = _cleaned(
        path, transform, clip=near.extents * _OVERSAMPLING, simplify=simplify, sketch=sketch
    )
    return outline(vertices * UNIT, codes)


def _area(path: Path, transform: Transform, page: Bbox, sketch: Any = None) -> tuple[Outline, bool]:
    """The outline to fill, and whether it is whole. One that reaches too far is cut."""
    vertices, codes = _cleaned(path, transform, curves=True, sketch=sketch)
    if _radius(vertices, codes) <= MAX_COORDINATE:
        return outline(vertices * UNIT, codes), True
    vertices, codes = _cleaned(path, transform, sketch=sketch)
    vertices, codes = vertices[codes != Path.CLOSEPOLY], codes[codes != Path.CLOSEPOLY]
    rings = np.split(vertices, np.flatnonzero(codes == Path.MOVETO)[1:])
    near = page.padded(MARGIN)
    kept = [cut for ring in rings if len(cut := cut_polygon(ring, near)) > 2]
    steps = "".join(f"M{'L' * (len(ring) - 1)}Z" for ring in kept)
    return Outline(steps, b"".join(packed(ring * UNIT) for ring in kept)), False


def cut_polygon(ring: NDArray[Any], box: Bbox) -> NDArray[Any]:
    """The part of a closed polygon inside `box`, by Sutherland and Hodgman's method."""
    for axis, bound, side in ((0, box.x0, 1), (0, box.x1, -1), (1, box.y0, 1), (1, box.y1, -1)):
        inside = side * (ring[:, axis] - bound) >= 0
        if inside.all():
            continue
        after = np.roll(ring, -1, axis=0)
        crosses = inside != np.roll(inside, -1)
        # Measured from the inner end, since the outer one may be too far to be precise.
        inner = np.where(inside[:, None], ring, after)[crosses]
        outer = np.where(inside[:, None], after, ring)[crosses]
        share = (bound - inner[:, axis]) / (outer[:, axis] - inner[:, axis])
        after[crosses] = inner + share[:, None] * (outer - inner)
        after[crosses, axis] = bound
        ring = np.stack([ring, after], axis=1)[np.stack([inside, crosses], axis=1)]
    return ring


def _has_area(shape: Outline) -> bool:
    """PDF viewers would show a bar of no height as a hairline."""
    points = unpacked(shape.points)
    return len(points) > 2 and bool((points != points[0]).any(axis=0).all())


def _is_lines(pattern: Path) -> bool:
    return not np.isin(np.asarray(pattern.codes), (Path.CURVE4, Path.CLOSEPOLY)).any()


def _hatching(gc: GraphicsContextBase, clip: Clip, page: Bbox) -> Markers:
    """The hatch pattern over the last outline of `clip`, tiled from the page's top left."""
    pattern = gc.get_hatch_path()
    lines = _is_lines(pattern)
    side = _HATCH_TILE * UNIT
    tile = pattern.cleaned(
        Affine2D().scale(side), clip=(0, 0, side, side) if lines else None, curves=True
    )
    origin = np.array([0, page.height * UNIT])
    corners = (unpacked(clip[-1].points).clip(0, page.p1 * UNIT) - origin) // side
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0) + 1
    places = np.mgrid[left:right, bottom:top].reshape(2, -1).T * side + origin
    hatch_colour: Any = gc.get_hatch_color()
    colour, width = _colour(hatch_colour, hatch_colour[3]), round(gc.get_hatch_linewidth() * UNIT)
    paint = Paint(None if lines else colour, colour if width else None, width)
    drawn = outline(np.asarray(tile.vertices), np.asarray(tile.codes))
    return Markers(clip, paint, drawn, packed(places))


def _colour(rgb: Any, alpha: float) -> Colour | None:
    opacity = round(float(alpha), 3)
    if not opacity:
        return None
    return round(rgb[0] * 255), round(rgb[1] * 255), round(rgb[2] * 255), opacity
