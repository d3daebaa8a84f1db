"""Record a figure artist by artist, so that sliders can reuse what does not move."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.legend import Legend
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from polycop.engines.matplotlib.display_list import Chunk, Item, Markers, Shape, extent, unpacked
from polycop.engines.matplotlib.renderer import RecordingRenderer

_WHITE = (255, 255, 255, 1)


class ChunkRecorder:
    """Draws a `RecordingFigure` and splits the display list into one chunk for each artist."""

    def __init__(self, figure: Figure, renderer: RecordingRenderer) -> None:
        self._figure, self._renderer = figure, renderer
        #: Keys for what no leaf artist draws, such as the panes of 3D axes, or is drawn twice.
        self._placeholders: list[Artist] = []

    def record(self, known: dict[Artist, Chunk]) -> dict[Artist, Chunk]:
        """What each artist draws, from back to front. Those `known` are not drawn again."""
        renderer = self._renderer
        chunks: dict[Artist, Chunk] = {}
        placeholders = self._unused_placeholders()

        def end_chunk(artist: Artist | None) -> None:
            chunk = renderer.pop_chunk()
            if artist is None or artist in chunks:
                if chunk:
                    chunks[next(placeholders)] = chunk
            elif is_background(artist) and _hides_nothing(chunk, _below(artist, chunks)):
                # The page shows instead, so a figure in a tinted box takes its tint.
                chunks[artist] = ()
            elif isinstance(artist, Legend) and self._has_idle_frame(artist, chunk, chunks):
                chunks[artist] = chunk[1:]
            else:
                chunks[artist] = chunk

        def draw_as_chunk(
            artist: Artist, draw: Callable[[RecordingRenderer], None], target: Any
        ) -> None:
            if target is not renderer or renderer.artist is not None:
                draw(target)
                return
            end_chunk(None)
            reusable = artist not in chunks and not (renderer.filters or is_background(artist))
            if reusable and artist in known and not artist.stale:
                chunks[artist] = known[artist]
                return
            renderer.artist = artist
            try:
                draw(renderer)
            finally:
                renderer.artist = None
            end_chunk(artist)
            artist.stale = False

        # A library may have drawn the figure already, to measure it.
        renderer.pop_chunk()
        renderer.vector_marks = 0
        with ExitStack() as stack:
            for artist in dict.fromkeys(leaf_artists(self._figure)):
                # An artist may have a `draw` of its own: seaborn spreads a swarm there.
                own = vars(artist)
                if "draw" in own:
                    stack.callback(own.update, draw=own["draw"])
                else:
                    stack.callback(own.pop, "draw")
                own["draw"] = partial(draw_as_chunk, artist, artist.draw)
            self._figure.draw(renderer)
        end_chunk(None)
        return chunks

    def _has_idle_frame(self, legend: Legend, chunk: Chunk, below: dict[Artist, Chunk]) -> bool:
        """Whether a legend starts with a plain white frame that has nothing under it."""
        if not (chunk and legend.get_frame_on()) or legend.shadow:
            return False
        frame = chunk[0]
        if frame.paint.stroke or not frame.paint.fill or frame.paint.fill[:3] != _WHITE[:3]:
            return False
        if getattr(self._figure, "on_moving", None):
            # A slider may move a mark anywhere in the axes.
            box = legend.get_frame().get_window_extent()
            return not any(box.overlaps(ax.bbox) for ax in self._figure.axes)
        area = Bbox(extent(frame))
        return not any(_meets(area, item) for item in flattened(below.values()))

    def _unused_placeholders(self) -> Iterator[Artist]:
        yield from self._placeholders.copy()
        while True:
            self._placeholders.append(Artist())
            yield self._placeholders[-1]


def leaf_artists(parent: Artist) -> Iterator[Artist]:
    """The artists that figures and axes draw directly."""
    for child in parent.get_children():
        if isinstance(child, Axes | FigureBase):
            yield from leaf_artists(child)
        else:
            yield child


def flattened(chunks: Iterable[Chunk]) -> Iterator[Item]:
    return (item for chunk in chunks for item in chunk)


def is_background(artist: Any) -> bool:
    """Whether `artist` is the face of a figure or of axes."""
    figure = artist.get_figure(root=False)
    if figure is None or not hasattr(artist, "get_patch_transform"):
        return False
    return artist is figure.patch or any(artist is ax.patch for ax in figure.axes)


def _below(face: Any, chunks: dict[Artist, Chunk]) -> Iterator[Chunk]:
    """What `face` may hide. Other subfigures count only if they overlap its own."""
    own = face.get_figure(root=False)
    for artist, chunk in chunks.items():
        other = artist.get_figure(root=False)
        if other is None or other is own or other.bbox.fully_overlaps(own.bbox):
            yield chunk


def _meets(area: Bbox, item: Item) -> bool:
    for edge in item.clip:
        corners = unpacked(edge.points)
        if (corners.min(0) > area.p1).any() or (corners.max(0) < area.p0).any():
            return False
    if isinstance(item, Markers):
        shape = unpacked(item.outline.points)
        reach = Bbox([area.p0 - shape.max(0), area.p1 - shape.min(0)])
        return bool(reach.count_contains(unpacked(item.places)))
    if isinstance(item, Shape):
        path = Path(unpacked(item.outline.points))
        return path.intersects_bbox(area, filled=bool(item.paint.fill))
    return bool(area.overlaps(Bbox(extent(item))))


def _hides_nothing(face: Chunk, below: Iterable[Chunk]) -> bool:
    """Whether `face` is plain white, with nothing under it."""
    if len(face) != 1 or not isinstance(face[0], Shape):
        return False
    if face[0].paint.fill != _WHITE or face[0].paint.stroke not in (None, _WHITE):
        return False
    low, high = extent(face[0])
    boxes: dict[object, Any] = {}
    for item in flattened(below):
        if not item.clip:
            boxes[id(item)] = extent(item)
        elif item.clip[0] not in boxes:
            corners = unpacked(item.clip[0].points)
            boxes[item.clip[0]] = corners.min(0), corners.max(0)
    found = np.reshape(list(boxes.values()), (-1, 2, 2))
    return not ((found[:, 0] < high) & (found[:, 1] > low)).all(axis=1).any()
