"""The figure that a plot draws on, and its drawing into a display list."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from typing import Any, Self

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.cbook import _setattr_cm as patched
from matplotlib.figure import Figure, FigureBase

from polycop.diagnostics import mistake
from polycop.document.art import DrawRequest, Picture
from polycop.engines.matplotlib.chunks import Chunker, flattened, leaves
from polycop.engines.matplotlib.display import UNIT, Box, Chunk, Item, Lettering, Shape, extent
from polycop.engines.matplotlib.layout import COLLAPSED, Layout, lay_out
from polycop.engines.matplotlib.localiser import Localiser
from polycop.engines.matplotlib.pdf import write_pdf
from polycop.engines.matplotlib.pyplot import current_figure
from polycop.engines.matplotlib.recorder import Recorder
from polycop.engines.matplotlib.shortcuts import remembered_ticks
from polycop.engines.matplotlib.svg import write_svg
from polycop.plotting import HEIGHT, WIDTH, Labels
from polycop.results import values
from polycop.workers.job import course_code, determinism

#: The picture grows to show text that sticks out of the figure, by up to this share of its size.
MAX_OVERHANG = 0.25


class Plot:
    """A plot function, with all that it is called with but its figure and its first result."""

    def __init__(self, request: DrawRequest) -> None:
        self.request = request
        self.name = request.call.name
        self.labels = Labels(request.labels, request.typography, request.language)
        self._function = course_code.find("plots", self.name)
        self.inches: tuple[float, float] = getattr(self._function, "inches", (WIDTH, HEIGHT))
        self._settings = dict(dict.items(mpl.rcParams))
        self._colour_maps = set(mpl.colormaps)
        self._rewind_generators = determinism.checkpoint()

    def __call__(self, fig: FigureBase, first: object = None) -> None:
        """Draw on `fig`, with `first` in place of the first result if it is given."""
        call = self.request.call
        results = [] if first is None else [first]
        results += map(values.decode, call.results[len(results) :])
        arguments = self._bound([fig, *results], values.decode_arguments(call.options))
        self._restore_settings()
        with current_figure(fig) as others:
            self._function(*arguments.args, **arguments.kwargs)
        if any(map(_has_content, others)):
            hint = (
                "start with ax = fig.subplots(), not plt.figure() or plt.subplots(), and pass "
                "ax=ax to pandas, seaborn or scikit-learn; seaborn's pairplot, relplot and the "
                "like always make their own, so use scatterplot, histplot and so on"
            )
            raise mistake(f"the plot '{self.name}' draws on a figure of its own", hint=hint)
        if not _has_content(fig):
            hint = "draw on its first argument: ax = fig.subplots(), then ax.plot(...)"
            raise mistake(f"the plot '{self.name}' drew nothing", hint=hint)

    def _restore_settings(self) -> None:
        """Sliders run a plot many times, and each run must find what the first one found."""
        dict.update(mpl.rcParams, self._settings)
        self._rewind_generators()
        for name in set(mpl.colormaps) - self._colour_maps:
            mpl.colormaps.unregister(name)

    def _bound(self, arguments: list[object], options: dict[str, Any]) -> inspect.BoundArguments:
        signature = inspect.signature(self._function)
        rest = list(signature.parameters.values())[len(arguments) :]
        if "t" in (parameter.name for parameter in rest) and "t" not in options:
            options = {**options, "t": self.labels}
        elif rest and rest[0].name not in options and rest[0].default is rest[0].empty:
            arguments = (
                [*arguments, self.labels] if rest[0].kind < rest[0].KEYWORD_ONLY else arguments
            )
        try:
            return signature.bind(*arguments, **options)
        except TypeError as error:
            hint = f"it takes ({', '.join(signature.parameters)}): figure, results, then labels"
            raise mistake(f"cannot call the plot '{self.name}': {error}", hint=hint) from None


class Sheet(Figure):
    """A figure at 72 pixels to the inch, so that a pixel is a point."""

    #: Called in the place of the moving part, with that part and its result.
    on_moving: Callable[[Callable[[Any], None], Any], None] | None = None

    def __init__(self, request: DrawRequest, inches: tuple[float, float]) -> None:
        super().__init__(figsize=inches, dpi=72, layout=Layout())
        self.localiser = Localiser(request)
        self.recorder = Recorder(self.bbox, request.language)
        self._chunker = Chunker(self, self.recorder)
        _Canvas(self)

    def set_dpi(self, val: float) -> None:
        """A drawing has no resolution."""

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
        if isinstance(self.get_layout_engine(), Layout):
            if any(hasattr(ax, "_colorbar_info") for ax in self.axes):
                # Only the automatic layout knows where this colour bar goes.
                self._lay_out_within(left or 0, bottom or 0, right or 1, top or 1)
                return
            if (left, bottom, right, top) == (None,) * 4 and 0 not in (wspace, hspace):
                return
            self.set_layout_engine(None)
        super().subplots_adjust(left, bottom, right, top, wspace, hspace)

    def _lay_out_within(self, left: float, bottom: float, right: float, top: float) -> None:
        if isinstance(engine := self.get_layout_engine(), Layout):
            engine.set(rect=(left, bottom, right - left, top - bottom))

    def finish(self, arrange: Callable[[Self], None] | None = None) -> dict[Artist, Chunk]:
        """Lay out and record what the plot has drawn. `arrange` may replace the layout."""
        self.dpi = 72
        axes = [artist for artist in leaves(self) if isinstance(artist, Axis)]
        for axis in axes:
            self.localiser.ticks(axis)
        for ax in self.axes:
            # The style has no right spine, but a second scale needs one.
            if ax in ax._twinned_axes and ax.yaxis.get_label_position() == "right":  # type: ignore[attr-defined, comparison-overlap]
                ax.spines["right"].set_visible(True)
        with remembered_ticks(axes):
            (arrange or Sheet.lay_out)(self)
            return self.record()

    def lay_out(self) -> None:
        lay_out(self)

    def record(self, known: dict[Artist, Chunk] | None = None) -> dict[Artist, Chunk]:
        """What each artist draws, from back to front. Those `known` are not drawn again."""
        for ax in self.axes:
            self.localiser.annotations(ax)
        with patched(self, _layout_engine=None), patched(self.canvas, _is_saving=True):
            return self._chunker.record(known or {})

    def box(self, chunks: Iterable[Chunk], least: Box = (0, 0, 0, 0)) -> Box:
        """The figure, widened to hold all its text and the box `least`."""
        width, height = (round(side * UNIT) for side in self.bbox.size)
        xs, ys = [0, width, *least[::2]], [0, height, *least[1::2]]
        for chunk in chunks:
            free = [item for item in chunk if not item.clip]
            for item in free:
                if not isinstance(item, Lettering):
                    continue
                corners = extent(item)
                if corners.min() < 0 or (corners[1] > (width, height)).any():
                    corners = _with_frame(corners, free)
                xs += map(round, corners[:, 0].tolist())
                ys += map(round, corners[:, 1].tolist())
                spread = max((max(xs) - min(xs)) / width, (max(ys) - min(ys)) / height)
                if spread > 1 + MAX_OVERHANG:
                    hint = "shorten it, break it with \\n, move it, or raise @size(...)"
                    raise mistake(f"the text '{item.text}' runs off the figure", hint=hint)
        return min(xs), min(ys), max(xs), max(ys)


class _Canvas(FigureCanvasBase):
    figure: Sheet

    def get_renderer(self) -> Recorder:
        return self.figure.recorder

    @property
    def renderer(self) -> Recorder:
        return self.figure.recorder

    def draw(self, *_: Any, **__: Any) -> None:
        """Place everything, for code that measures the figure before it is finished."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", COLLAPSED)
            self.figure.draw(self.figure.recorder)
        self.figure.recorder.take()


def picture(chunks: Iterable[Chunk], box: Box) -> Picture:
    items = tuple(flattened(chunks))
    return Picture(write_svg(items, box), write_pdf(items, box))


def _with_frame(corners: Any, others: Iterable[Item]) -> Any:
    """The extent of the box or legend frame around a text, or else the text's own."""
    for item in others:
        if isinstance(item, Shape):
            frame = extent(item)
            if (frame[0] <= corners[0]).all() and (frame[1] >= corners[1]).all():
                return frame + np.array([[-1], [1]]) * item.paint.width / 2
    return corners


def _has_content(fig: Any) -> bool:
    return any(
        _has_content(child) if isinstance(child, FigureBase) else child is not fig.patch
        for child in fig.get_children()
        if not isinstance(child, Axes) or child._children or child.child_axes  # type: ignore[attr-defined]
    )
