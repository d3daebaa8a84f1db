"""Every private name of matplotlib that Polycop uses, and every patch of its classes.

`check` makes sure that the names are there, so that a matplotlib that does not fit is reported as
such, and not at a line of the author's.
"""

import importlib
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axis import Axis, XAxis, XTick, YAxis, YTick
from matplotlib.backend_bases import FigureManagerBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import LoadFlags
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.textpath import TextToPath
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import Bbox, BboxBase

from polycop.versions import internals_of

#: The names that modules and classes must have, as "module:path".
STATIC_NAMES = (
    "matplotlib:rcParams._update_raw",
    "matplotlib._mathtext_data:tex2uni",
    "matplotlib._pylab_helpers:Gcf._set_new_active_manager",
    "matplotlib._tight_bbox:adjust_bbox",
    "matplotlib.axes:Axes._set_position",
    "matplotlib.axes:Axes._twinned_axes",
    "matplotlib.axes._base:_PropCycle.getdefaults",
    "matplotlib.axis:Axis._get_shared_axes",
    "matplotlib.axis:Axis._get_shared_axis",
    "matplotlib.axis:Axis._get_ticklabel_bboxes",
    "matplotlib.axis:Axis._update_ticks",
    "matplotlib.backend_bases:RendererBase._iter_collection",
    "matplotlib.cbook:_setattr_cm",
    "matplotlib.cbook:_strip_comment",
    "matplotlib.dates:_SwitchableDateConverter",
    "matplotlib.ft2font:FT2Font._layout",
    "matplotlib.text:Text._get_layout",
    "matplotlib.text:Text._preprocess_math",
)
#: The names that objects must have, as "sample:path". `_samples` makes the objects.
INSTANCE_NAMES = (
    "axes:_autotitlepos",
    "axes:_axis_map",
    "axes:_children",
    "axes:_get_lines._prop_cycle._cycler_items",
    "axes:_get_lines._prop_cycle._idx",
    "axes:_get_patches_for_fill._prop_cycle._idx",
    "axes:title._fontproperties",
    "colorbar:_colorbar",
    "colorbar:_colorbar_info",
    "figure:_axstack",
    "figure:_layout_engine",
    "figure:canvas._is_saving",
    "legend:_bbox_to_anchor",
    "legend:_legend_box",
    "legend:_legend_handle_box._children",
    "legend:_outside_loc",
    "legend:_remove_method",
    "renderer:_rasterizing",
    "renderer:_text2path",
    "subfigure:_subplotspec",
    "subfigure:_suptitle",
)


def check() -> None:
    """Raise a `Mistake` that blames the installed matplotlib if a name is missing."""
    with internals_of("matplotlib"):
        for name in STATIC_NAMES:
            _find(name)
        # Renderers need not have this hook, so the sign that it still counts is the call to it.
        layout = _find("matplotlib.text:Text._get_layout")
        if "_get_font_height_metrics" not in layout.__code__.co_names:
            raise AttributeError("texts do not ask their renderer for the line spacing")
        samples = _samples()
        for name in INSTANCE_NAMES:
            _find(name, samples.__getitem__)


def _find(name: str, get_owner: Callable[[str], Any] = importlib.import_module) -> Any:
    owner, _, path = name.partition(":")
    found = get_owner(owner)
    for attribute in path.split("."):
        found = getattr(found, attribute)
    return found


def _samples() -> dict[str, Any]:
    fig = Figure(layout="constrained")
    subfigure: Any = fig.subfigures()
    ax = subfigure.subplots()
    return {
        "figure": fig,
        "subfigure": subfigure,
        "axes": ax,
        "colorbar": subfigure.colorbar(ax.scatter([0], [0], c=[0], label="a")).ax,
        "legend": fig.legend(),
        "renderer": RendererBase(),
    }


def patched(owner: object, /, **attributes: object) -> AbstractContextManager[None]:
    """Set attributes for the length of a `with` block."""
    context: AbstractContextManager[None] = mpl.cbook._setattr_cm(owner, **attributes)
    return context


# Style and text


def set_rc_params(values: dict[str, Any]) -> None:
    """The values are valid already, and `update` would validate all of them again for each plot."""
    mpl.rcParams._update_raw(values)


def make_style_original() -> None:
    """Have `rc_file_defaults` and seaborn's `reset_orig` come back to the present style.

    seaborn copies the style at its import, which a worker may have done beforehand.
    """
    names = vars(sys.modules["seaborn"]) if "seaborn" in sys.modules else {}
    copies = [value for value in names.values() if isinstance(value, mpl.RcParams)]
    for original in (mpl.rcParamsOrig, *copies):
        dict.update(original, dict.items(mpl.rcParams))


def strip_comment(line: str) -> str:
    """Read a line as matplotlib does. Its own reader logs a mistake and goes on without it."""
    return str(_find("matplotlib.cbook:_strip_comment")(line))


def rewriting_text(rewrite: Callable[[Text, str], str]) -> AbstractContextManager[None]:
    """Pass each line of each text through `rewrite`, just before it is measured or drawn.

    No public hook sees every text: ticks, for one, get theirs while the figure is being drawn.
    """
    original = _find("matplotlib.text:Text._preprocess_math")
    return patched(Text, _preprocess_math=lambda text, line: original(text, rewrite(text, line)))


def without_latex() -> AbstractContextManager[None]:
    """Ignore `usetex`. LaTeX may not be installed, and mathtext reads most of the same formulas."""
    return patched(Text, get_usetex=lambda _: False)


def skipping_cycle_for_colours(cycle: Iterable[dict[str, Any]]) -> AbstractContextManager[None]:
    """A line that is given a colour takes nothing from this cycle, as if it held only colours."""
    owner, entries = _find("matplotlib.axes._base:_PropCycle"), list(cycle)
    original = owner.getdefaults

    def getdefaults(self: Any, given: dict[str, Any], ignore: Any = frozenset()) -> Any:
        has_colour = given.get("color") is not None or "color" in ignore
        return {} if has_colour and self._cycler_items == entries else original(self, given, ignore)

    return patched(owner, getdefaults=getdefaults)


def shape_text(font: Any, text: str, language: str) -> Any:
    """Each glyph with its font and its position. The public `set_text` does not give them."""
    return font._layout(text, LoadFlags.NO_HINTING, language=language)


def tex_symbols() -> dict[str, int]:
    """The code point of each command of mathtext, so that a slider's label matches its figure."""
    symbols: dict[str, int] = _find("matplotlib._mathtext_data:tex2uni")
    return symbols


def date_converters() -> tuple[type, ...]:
    """The converter of an axis of dates is by default a private wrapper of the public one."""
    return tuple(
        _find(f"matplotlib.dates:{name}") for name in ("DateConverter", "_SwitchableDateConverter")
    )


class Renderer(RendererBase):
    """Gives public names to the private parts of a renderer that ours needs."""

    def __init__(self, text_to_path: TextToPath) -> None:
        super().__init__()
        # Path effects take their glyphs from here, and would otherwise use other ones than ours.
        self._text2path = text_to_path
        self._rasterizing = False

    @property
    def is_rasterizing(self) -> bool:
        """Whether the artist being drawn has `rasterized=True`."""
        return self._rasterizing

    def line_metrics(self, properties: FontProperties) -> tuple[float, float, float]:
        """A line's least ascent and descent, and the gap between lines."""
        raise NotImplementedError

    def _get_font_height_metrics(self, properties: FontProperties) -> tuple[float, float, float]:
        # Without this hook the font file decides the line spacing, for which there is no rcParam.
        return self.line_metrics(properties)

    def collection_items(self, gc: Any, offsets: Any, transform: Any, *style: Any) -> Any:
        """Each (x, y, path, graphics context, face), with styles cycled as in other backends."""
        return self._iter_collection(gc, [0], offsets, transform, *style, hatchcolors=())  # type: ignore[attr-defined]


# Figures and axes


@contextmanager
def drawing_as_saved(fig: Figure) -> Iterator[None]:
    """Draw animated artists too, as `savefig` does, and do not run the layout again."""
    with patched(fig, _layout_engine=None), patched(fig.canvas, _is_saving=True):
        yield


@contextmanager
def only_pyplot_figure(manager: FigureManagerBase) -> Iterator[list[Figure]]:
    """Make a figure pyplot's current and only one, without the slow import of pyplot.

    At the end, the list that is yielded holds the other figures that were left open. They close.
    """
    registry = _find("matplotlib._pylab_helpers:Gcf")
    earlier = dict(registry.figs)
    others: list[Figure] = []
    registry.figs.clear()
    registry._set_new_active_manager(manager)
    try:
        yield others
    finally:
        others += [one.canvas.figure for one in registry.figs.values() if one is not manager]
        registry.destroy_all()
        registry.figs.update(earlier)


def open_figures() -> list[Figure]:
    """Pyplot's, in the order in which Jupyter shows them. `plt.figure(n)` would change it."""
    managers = _find("matplotlib._pylab_helpers:Gcf").get_all_fig_managers()
    return [manager.canvas.figure for manager in managers]


@contextmanager
def cropped(fig: Figure, inches: Bbox, renderer: RendererBase) -> Iterator[None]:
    """As `savefig(bbox_inches=...)` does, which would draw the figure once more."""
    restore = _find("matplotlib._tight_bbox:adjust_bbox")(fig, inches, renderer)
    try:
        yield
    finally:
        restore()


@contextmanager
def keeping_layout(fig: Figure) -> Iterator[None]:
    """Put the size, the axes and their limits back. `set_position` takes axes out of the layout."""
    inches, margins = fig.get_size_inches(), fig.subplotpars.to_dict()
    axes: list[Any] = fig.axes
    places = [ax.get_position(original=True) for ax in axes]
    # After `axis("equal")`, a draw widens them to fit the shape of the axes.
    limits = [ax.viewLim.get_points().copy() for ax in axes]
    try:
        yield
    finally:
        fig.set_size_inches(inches[0], inches[1], forward=False)
        fig.subplotpars.update(**margins)
        for ax, place, points in zip(axes, places, limits, strict=True):
            ax._set_position(place)
            ax.viewLim.set_points(points)


def without_notes_on_limits() -> AbstractContextManager[None]:
    """Axes of equal scales would log, at each layout that is tried, that their limits moved."""
    return patched(logging.getLogger("matplotlib.axes._base"), disabled=True)


def current_axes(fig: Any) -> Any:
    """Like `gca`, which would make new axes where this gives None."""
    return fig._axstack.current()


def title_of(subfigure: Any) -> Any:
    """The artist. `get_suptitle` gives only its string."""
    return subfigure._suptitle


def grid_of(subfigure: Any) -> Any:
    """The grid that places a subfigure. `subfigures` does not return it."""
    return subfigure._subplotspec.get_gridspec()


def is_colorbar(ax: Any) -> bool:
    """A colour bar is drawn in axes of the ordinary class."""
    return hasattr(ax, "_colorbar")


def is_colorbar_placed_by_layout(ax: Any) -> bool:
    """Such a colour bar has no cell in a grid, so `subplots_adjust` would not move it."""
    return hasattr(ax, "_colorbar_info")


def is_twin(ax: Any) -> bool:
    """Whether `twinx` or `twiny` paired these axes. The public list of shared axes holds more."""
    return ax in ax._twinned_axes


def shared_with(axis: Any) -> list[Axis]:
    """An axis and those that share its ticks, whatever the projection."""
    return list(axis._get_shared_axis()) if axis in axis.axes._axis_map.values() else [axis]


def added_artists(ax: Any) -> list[Any]:
    """The axes' own list of what was plotted. The public views of it cannot be changed."""
    artists: list[Any] = ax._children
    return artists


def save_colour_cycles(ax: Any) -> Callable[[], None]:
    """A function that rewinds the default colours to here. `set_prop_cycle` only restarts them."""
    cycles = [maker._prop_cycle for maker in (ax._get_lines, ax._get_patches_for_fill)]
    indices = [cycle._idx for cycle in cycles]

    def restore() -> None:
        for cycle, index in zip(cycles, indices, strict=True):
            cycle._idx = index

    return restore


def freeze_title_position(ax: Any) -> None:
    """Each draw would place the title again, which measures the whole axes."""
    ax._autotitlepos = False


def visible_ticks(axis: Any) -> Any:
    """`get_major_ticks` also gives those outside the limits."""
    return axis._update_ticks()


# Legends


def is_anchored(legend: Any) -> bool:
    """Whether it was given `bbox_to_anchor`. The getter falls back on the parent's box."""
    return legend._bbox_to_anchor is not None


def outside_side(legend: Any) -> str | None:
    """The side of `loc="outside upper center"` and the like. `loc` has no getter."""
    side: str | None = legend._outside_loc
    return side


def detach_legend(legend: Any) -> None:
    """`remove` would also take the figure from the legend, which is to be shown elsewhere."""
    legend._remove_method(legend)


def legend_columns(legend: Any) -> Any:
    """The boxes that hold its entries."""
    return legend._legend_handle_box.get_children()


def set_legend_columns(legend: Any, columns: list[Any]) -> None:
    """`set_ncols` has no effect once a legend is made."""
    legend._legend_handle_box._children = columns
    legend._legend_handle_box.set_figure(legend.get_figure(root=False))


def legend_offset(legend: Any, renderer: RendererBase) -> Any:
    """Where `loc="best"` has put it, exactly."""
    box = legend._legend_box
    return box.get_offset(box.get_bbox(renderer), renderer)


def set_legend_offset(legend: Any, offset: Any) -> None:
    """`set_loc` takes fractions of the axes, which would round the position."""
    legend._legend_box.set_offset(offset)


#: The handles, the labels and the options with which each legend was made.
LegendArguments = dict[Legend, tuple[list[Any], list[Any], dict[str, Any]]]


@contextmanager
def recording_legends() -> Iterator[LegendArguments]:
    """A legend keeps only small copies of its handles, from which no other can be made."""
    arguments: LegendArguments = {}
    original = Legend.__init__

    def record(legend: Legend, parent: Any, handles: Any, labels: Any, **options: Any) -> None:
        arguments[legend] = (list(handles), list(labels), options)
        original(legend, parent, handles, labels, **options)

    with patched(Legend, __init__=record):
        yield arguments


# Speed. Ticks are most of a figure's cost. None of these patches may change a picture.


@contextmanager
def speed_patches() -> Iterator[None]:
    with (
        patched(Axis, get_major_ticks=_copying_ticks(Axis.get_major_ticks, "majorTicks")),
        patched(Axis, get_minor_ticks=_copying_ticks(Axis.get_minor_ticks, "minorTicks")),
    ):
        original = vars(BboxBase)["union"]
        BboxBase.union = staticmethod(_union)  # type: ignore[method-assign]
        try:
            yield
        finally:
            BboxBase.union = original  # type: ignore[method-assign]


def _union(bboxes: Any) -> Bbox:
    """Two calls of NumPy in all, where matplotlib makes four for each box."""
    if not len(bboxes):
        raise ValueError("'bboxes' cannot be empty")
    corners = np.concatenate([box.get_points() for box in bboxes])
    return Bbox([corners.min(axis=0), corners.max(axis=0)])


def _copying_ticks(original: Callable[..., Any], kind: str) -> Callable[..., Any]:
    """Make further ticks by copying a new one, not by building five artists and restyling them."""

    def get_ticks(axis: Axis, numticks: int | None = None) -> Any:
        ticks = getattr(axis, kind)
        if numticks and numticks > len(ticks) + 1 and type(ticks[0]) in (XTick, YTick):
            # Not a copy of the first: the plot may have changed it in ways that do not carry over.
            new = original(axis, len(ticks) + 1)[-1]
            ticks += [_copy_tick(new) for _ in range(numticks - len(ticks))]
        return original(axis, numticks)

    return get_ticks


def _copy_tick(model: Any) -> Any:
    tick = _shallow_copy(model)
    for name in ("tick1line", "tick2line", "gridline", "label1", "label2"):
        setattr(tick, name, _shallow_copy(getattr(model, name)))
    for label in (tick.label1, tick.label2):
        label._fontproperties = label._fontproperties.copy()
    return tick


def _shallow_copy(artist: Any) -> Any:
    # `copy.copy` would drop the callback that marks the axes as stale.
    copy = object.__new__(type(artist))
    vars(copy).update(vars(artist))
    return copy


@contextmanager
def cached_ticks(axes: Iterable[Any]) -> Iterator[None]:
    """Place and measure ticks once for each size and range. No plot may be running.

    A layout and a draw ask for them seven times or more.
    """
    with ExitStack() as stack:
        for axis in axes:
            # The ticks of other kinds of axis, and of shared ones, depend on more than that.
            if type(axis) in (XAxis, YAxis) and len(axis._get_shared_axes()) == 1:
                cache = _TickCache(axis)
                stack.enter_context(
                    patched(axis, _update_ticks=cache.ticks, _get_ticklabel_bboxes=cache.boxes)
                )
        yield


class _TickCache:
    """The last ticks of one axis, and the last boxes of their labels."""

    def __init__(self, axis: Any) -> None:
        self._axis = axis
        self._place, self._measure = axis._update_ticks, axis._get_ticklabel_bboxes
        # matplotlib's own locators and formatters know of the size only how many ticks would fit.
        self._is_standard = all(
            type(one).__module__.startswith("matplotlib.") and type(one) is not FuncFormatter
            for ticker in (axis.major, axis.minor)
            for one in (ticker.locator, ticker.formatter)
        )
        self._geometry: object = None
        self._ticks_key: object = None
        self._boxes_key: object = None
        self._ticks: Any = None
        self._boxes: Any = None

    def ticks(self) -> Any:
        if (geometry := self._current_geometry()) != self._geometry:
            key = (self._axis.get_tick_space(), geometry[1]) if self._is_standard else geometry
            if key != self._ticks_key:
                self._ticks = self._place()
            self._geometry, self._ticks_key = geometry, key
        return self._ticks

    def boxes(self, ticks: Any, renderer: RendererBase) -> Any:
        shown = [(tick, tick.label1.get_visible(), tick.label2.get_visible()) for tick in ticks]
        if (key := (self._current_geometry(), renderer, shown)) != self._boxes_key:
            self._boxes, self._boxes_key = self._measure(ticks, renderer), key
        return self._boxes

    def _current_geometry(self) -> tuple[bytes, bytes]:
        ax = self._axis.axes
        return ax.bbox.get_points().tobytes(), ax.viewLim.get_points().tobytes()
