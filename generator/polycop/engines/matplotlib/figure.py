"""The matplotlib figure that a plot draws on, and its conversion to SVG and PDF."""

import warnings
from collections.abc import Callable, Collection, Iterable
from typing import Any, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.text import Text

from polycop.document.art import DrawRequest, Picture
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.chunks import ChunkRecorder, flattened, leaf_artists
from polycop.engines.matplotlib.contrast import lighten_labels
from polycop.engines.matplotlib.display_list import UNIT, Box, Chunk, Item, Shape, TextRun, extent
from polycop.engines.matplotlib.layout import COLLAPSED, AutoLayout, lay_out
from polycop.engines.matplotlib.localiser import Localiser
from polycop.engines.matplotlib.pdf import write_pdf
from polycop.engines.matplotlib.renderer import RecordingRenderer
from polycop.engines.matplotlib.svg import write_svg
from polycop.workers.job.diagnostics import text_mistake

#: The picture grows to show text that sticks out of the figure, by up to this share of its size.
MAX_OVERFLOW = 0.25


class RecordingFigure(Figure):
    """The `fig` that an author's plot function receives.

    It is never saved: `finish` lays it out and records it as a display list, which `picture` then
    writes. It has 72 pixels to the inch, so that a pixel is a point.
    """

    #: If set, `plotting.moving` leaves it to this to call the moving part with its result.
    on_moving: Callable[[Callable[[Any], None], Any], None] | None = None
    #: Points. Smaller text is enlarged.
    min_text_size: float = 0

    def __init__(self, request: DrawRequest, inches: tuple[float, float]) -> None:
        super().__init__(figsize=inches, dpi=72, layout=AutoLayout())
        self.localiser = Localiser(request)
        self.renderer = RecordingRenderer(self.bbox, request.language)
        self._chunk_recorder = ChunkRecorder(self, self.renderer)
        _Canvas(self)

    def set_dpi(self, val: float) -> None:
        """Ignored: the output is vector graphics."""

    def draw_without_rendering(self) -> None:
        self.canvas.draw()

    def tight_layout(self, *, rect: Any = None, **_: Any) -> None:
        """The automatic layout does the same job, and does it again for phones."""
        if rect is not None:
            self._lay_out_within(*rect)

    def subplots_adjust(
        self,
        left: float | None = None,
        bottom: float | None = None,
        right: float | None = None,
        top: float | None = None,
        wspace: float | None = None,
        hspace: float | None = None,
    ) -> None:
        """Margins, or panels that touch, are the author's to choose, and end automatic layout."""
        if isinstance(engine := self.get_layout_engine(), AutoLayout):
            engine.set_gaps(wspace, hspace)
            if any(compat.is_colorbar_placed_by_layout(ax) for ax in self.axes):
                # Only the automatic layout knows where this colour bar goes.
                self._lay_out_within(left or 0, bottom or 0, right or 1, top or 1)
                return
            if (left, bottom, right, top) == (None,) * 4 and 0 not in (wspace, hspace):
                return
            self.set_layout_engine(None)
        super().subplots_adjust(left, bottom, right, top, wspace, hspace)

    def _lay_out_within(self, left: float, bottom: float, right: float, top: float) -> None:
        if isinstance(engine := self.get_layout_engine(), AutoLayout):
            engine.set(rect=(left, bottom, right - left, top - bottom))

    def finish(self, arrange: Callable[[Self], None] | None = None) -> dict[Artist, Chunk]:
        """Lay out and record what the plot has drawn. `arrange` may replace the layout."""
        self.dpi = 72
        axes = [artist for artist in leaf_artists(self) if isinstance(artist, Axis)]
        for axis in axes:
            self.localiser.ticks(axis)
        show_twin_spines(self)
        with compat.cached_ticks(axes):
            (arrange or RecordingFigure.lay_out)(self)
            return self.record()

    def lay_out(self) -> None:
        lay_out(self)

    def enlarge_text(self, known: Collection[Artist] = ()) -> None:
        for artist in leaf_artists(self) if self.min_text_size else ():
            for text in () if artist in known else artist.findobj(Text):
                if float(text.get_fontsize()) < self.min_text_size:
                    text.set_fontsize(self.min_text_size)

    def record(self, known: dict[Artist, Chunk] | None = None) -> dict[Artist, Chunk]:
        """What each artist draws, from back to front. Those `known` are not drawn again."""
        self.enlarge_text(known or ())
        for ax in self.axes:
            self.localiser.annotations(ax)
            lighten_labels(ax, known or {}, may_move=self.on_moving is not None)
        with compat.drawing_as_saved(self):
            return self._chunk_recorder.record(known or {})

    def box(self, chunks: Iterable[Chunk], least: Box = (0, 0, 0, 0)) -> Box:
        """The figure, widened to hold all its text and the box `least`."""
        width, height = (round(side * UNIT) for side in self.bbox.size)
        xs, ys = [0, width, *least[::2]], [0, height, *least[1::2]]
        for chunk in chunks:
            unclipped = [item for item in chunk if not item.clip]
            for item in unclipped:
                if not isinstance(item, TextRun):
                    continue
                corners = extent(item)
                if corners.min() < 0 or (corners[1] > (width, height)).any():
                    corners = _with_frame(corners, unclipped)
                xs += map(round, corners[:, 0].tolist())
                ys += map(round, corners[:, 1].tolist())
                spread = max((max(xs) - min(xs)) / width, (max(ys) - min(ys)) / height)
                if spread > 1 + MAX_OVERFLOW:
                    hint = "shorten it, break it with \\n, move it, or raise @size(...)"
                    message = f"the text '{item.text}' runs off the figure"
                    raise text_mistake(message, item.text, hint)
        return min(xs), min(ys), max(xs), max(ys)


class _Canvas(FigureCanvasBase):
    """Hands the recording renderer to code that asks the canvas for one."""

    figure: RecordingFigure

    def get_renderer(self) -> RecordingRenderer:
        return self.figure.renderer

    @property
    def renderer(self) -> RecordingRenderer:
        return self.figure.renderer

    def draw(self, *_: Any, **__: Any) -> None:
        """Place everything, for code that measures the figure before it is finished."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", COLLAPSED)
            self.figure.draw(self.figure.renderer)
        self.figure.renderer.pop_chunk()


def picture(chunks: Iterable[Chunk], box: Box) -> Picture:
    """The SVG and the PDF of what lies inside `box`."""
    items = tuple(flattened(chunks))
    return Picture(write_svg(items, box), write_pdf(items, box))


def show_twin_spines(fig: Figure) -> None:
    """The style has no right spine, but a second scale needs one."""
    for ax in fig.axes:
        is_right = ax.yaxis.get_label_position() == "right"  # type: ignore[comparison-overlap]
        if compat.is_twin(ax) and is_right and "right" in ax.spines:
            ax.spines["right"].set_visible(True)


def _with_frame(corners: Any, others: Iterable[Item]) -> Any:
    """The extent of the box or legend frame around a text, or else the text's own."""
    for item in others:
        if isinstance(item, Shape):
            frame = extent(item)
            if (frame[0] <= corners[0]).all() and (frame[1] >= corners[1]).all():
                return frame + np.array([[-1], [1]]) * item.paint.width / 2
    return corners
