"""Draw a figure so that what each artist draws is kept apart. Sliders reuse what does not move."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from polycop.engines.matplotlib.display import Chunk, Item, Shape, extent, unpacked
from polycop.engines.matplotlib.recorder import Recorder

_WHITE = (255, 255, 255, 1)


class Chunker:
    """Records one figure, as often as it changes."""

    def __init__(self, figure: Figure, recorder: Recorder) -> None:
        self._figure, self._recorder = figure, recorder
        #: Keys for what is drawn outside any leaf, such as the panes of 3D axes, or drawn again.
        self._spare_keys: list[Artist] = []

    def record(self, known: dict[Artist, Chunk]) -> dict[Artist, Chunk]:
        """What each artist draws, from back to front. Those `known` are not drawn again."""
        recorder = self._recorder
        chunks: dict[Artist, Chunk] = {}
        spare = self._spares()

        def keep(artist: Artist | None) -> None:
            chunk = recorder.take()
            if artist is None or artist in chunks:
                if chunk:
                    chunks[next(spare)] = chunk
            elif is_background(artist) and _hides_nothing(chunk, _below(artist, chunks)):
                # The page shows instead, so a figure in a tinted box takes its tint.
                chunks[artist] = ()
            else:
                chunks[artist] = chunk

        def draw_alone(artist: Artist, draw: Callable[[Recorder], None], renderer: Any) -> None:
            if renderer is not recorder or recorder.artist is not None:
                draw(renderer)
                return
            keep(None)
            reusable = artist not in chunks and not (recorder.filters or is_background(artist))
            if reusable and artist in known and not artist.stale:
                chunks[artist] = known[artist]
                return
            recorder.artist = artist
            try:
                draw(recorder)
            finally:
                recorder.artist = None
            keep(artist)
            artist.stale = False

        # A library may have drawn the figure already, to measure it.
        recorder.take()
        recorder.marks = 0
        with ExitStack() as stack:
            for artist in dict.fromkeys(leaves(self._figure)):
                # An artist may have a `draw` of its own: seaborn spreads a swarm there.
                own = vars(artist)
                if "draw" in own:
                    stack.callback(own.update, draw=own["draw"])
                else:
                    stack.callback(own.pop, "draw")
                own["draw"] = partial(draw_alone, artist, artist.draw)
            self._figure.draw(recorder)
        keep(None)
        return chunks

    def _spares(self) -> Iterator[Artist]:
        yield from self._spare_keys.copy()
        while True:
            self._spare_keys.append(Artist())
            yield self._spare_keys[-1]


def leaves(parent: Artist) -> Iterator[Artist]:
    """The artists that figures and axes draw directly."""
    for child in parent.get_children():
        if isinstance(child, Axes | FigureBase):
            yield from leaves(child)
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
    """What `face` may hide. One printed slider position must not cut the labels of the last."""
    own = face.get_figure(root=False)
    for artist, chunk in chunks.items():
        other = artist.get_figure(root=False)
        if other is None or other is own or other.bbox.fully_overlaps(own.bbox):
            yield chunk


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
