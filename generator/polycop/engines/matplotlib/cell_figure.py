"""Record a cell's figure, laid out as its code left it and cropped as Jupyter crops it.

The figure is left as it was found, since a later cell may draw on it again.
"""

import contextlib
import io
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubplotParams
from matplotlib.layout_engine import PlaceHolderLayoutEngine, TightLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from polycop.document.art import Drawing, Narrow
from polycop.document.language import Language
from polycop.engines.matplotlib import compat, phone_layout
from polycop.engines.matplotlib.chunks import ChunkRecorder, flattened, leaf_artists
from polycop.engines.matplotlib.contrast import lighten_labels
from polycop.engines.matplotlib.display_list import UNIT
from polycop.engines.matplotlib.figure import picture, show_twin_spines
from polycop.engines.matplotlib.localiser import CellLocaliser
from polycop.engines.matplotlib.overlaps import count_overlaps
from polycop.engines.matplotlib.renderer import RecordingRenderer
from polycop.engines.matplotlib.svg import write_svg
from polycop.plotting import WIDTH

#: Inches around what is drawn.
PADDING = 0.04
#: Points. A figure so wide that the page would shrink its text below this is drawn smaller.
LEGIBLE = 7.0
#: A figure with more axes is not tried at other sizes: they would hardly fit, and it is slow.
MAX_AXES = 16
#: On a phone, more panels than this do not stay side by side, and axes shrink no further.
MAX_COLUMNS, MIN_SCALE = 3, 0.18
#: Inches on a side, past which there is surely a text far from the axes.
MAX_SIDE = 200


class _Recording:
    """One layout of a figure, as a display list."""

    def __init__(self, fig: Figure, renderer: RecordingRenderer, is_compared: bool) -> None:
        if any(ax.name != "rectilinear" for ax in fig.axes):
            # These axes know their extent only once drawn.
            fig.draw(renderer)
        inches = fig.get_tightbbox(renderer).padded(PADDING)
        if not max(inches.size) <= MAX_SIDE:
            inches = fig.bbox_inches.frozen()
        page = renderer.page
        with compat.cropped(fig, inches, renderer):
            renderer.page = fig.bbox
            try:
                chunks = ChunkRecorder(fig, renderer).record({})
                self.overlaps = count_overlaps(fig, chunks) if is_compared else Counter()
            finally:
                renderer.page = page
        self.chunks = list(chunks.values())
        self.width, self.height = map(float, inches.size * 72)
        self.box = (0, 0, round(self.width * UNIT), round(self.height * UNIT))

    def for_phones(self) -> Narrow:
        return Narrow(write_svg(flattened(self.chunks), self.box), self.width, self.height)


def drawing(fig: Figure, language: Language) -> Drawing:
    renderer = RecordingRenderer(fig.bbox, language.code)
    axes = [artist for artist in leaf_artists(fig) if isinstance(artist, Axis)]
    engine = _engine(fig)
    show_twin_spines(fig)
    with (
        compat.patched(fig, dpi=72),
        compat.patched(fig.canvas, get_renderer=lambda: renderer),
        compat.drawing_as_saved(fig),
        CellLocaliser(language).applied(fig, axes),
        compat.cached_ticks(axes),
        warnings.catch_warnings(),
        compat.without_notes_on_limits(),
    ):
        warnings.filterwarnings("ignore", "(?i).*(tight.layout|constrained_layout|can be slow)")
        for ax in fig.axes:
            lighten_labels(ax)

        is_compared = fig.bbox.width > phone_layout.WIDTH and len(fig.axes) <= MAX_AXES

        def record(across: float, up: float, engine: Any) -> _Recording:
            with compat.keeping_layout(fig):
                width, height = fig.get_size_inches()
                fig.set_size_inches(width * across, height * up, forward=False)
                if engine:
                    engine.execute(fig)
                return _Recording(fig, renderer, is_compared)

        def resized(across: float, up: float) -> _Recording | None:
            # What was placed by the pixel, or beside the axes, only fits its own size.
            if fig.images or (_has_legend(fig) and not engine) or not (fig.axes and is_compared):
                return None
            with contextlib.suppress(UserWarning), warnings.catch_warnings():
                # Such as seaborn's, that a swarm's points no longer fit side by side.
                warnings.simplefilter("error", UserWarning)
                smaller = record(across, up, engine)
                return None if smaller.overlaps - whole.overlaps else smaller
            return None

        was_arranged = isinstance(engine, _Rearranged) and engine.is_done
        whole = wide = record(1, 1, None if was_arranged else engine)
        if (
            scale := phone_layout.text_size(whole.chunks) / LEGIBLE * WIDTH * 72 / whole.width
        ) < 0.9:
            wide = resized(max(scale, 0.5), max(scale, 0.5)) or whole
        phone = None
        if phone_layout.legible_width(wide.chunks, wide.width) > phone_layout.PIXELS:
            with _enlarged_text(fig):
                phone = _for_phones(fig, whole.width, bool(engine), resized)
    shown = phone or wide
    return Drawing(
        picture(wide.chunks, wide.box),
        narrow=phone.for_phones() if phone else None,
        legible_width=phone_layout.legible_width(shown.chunks, shown.width),
    )


def _for_phones(
    fig: Figure,
    width: float,
    has_engine: bool,
    resized: Callable[[float, float], _Recording | None],
) -> _Recording | None:
    """`width` is the figure's once cropped, which only a layout engine keeps in proportion."""
    if not fig.axes:
        return None
    panels = phone_layout.panels_of(fig)
    scaled = Bbox.union([ax.get_position(original=True) for ax in fig.axes]).width * fig.bbox.width

    def fitted(up: float | None = None) -> _Recording | None:
        across = 1 - (width - phone_layout.WIDTH) / scaled
        if has_engine:
            across = phone_layout.WIDTH / fig.bbox.width
        for _ in range(2):
            if across < MIN_SCALE or not (found := resized(across, up or across**0.5)):
                return None
            if found.width <= phone_layout.MAX_WIDTH:
                break
            across -= (found.width - phone_layout.WIDTH) / scaled
        return found

    columns = len({round(ax.get_position(original=True).x0, 2) for ax in panels})
    if columns <= MAX_COLUMNS and (found := fitted()):
        return found
    if not has_engine or len(panels) < len(fig.axes):
        return None
    with compat.keeping_layout(fig), _keeping_grid(panels):
        height = phone_layout.stack(fig, panels, fig.bbox.height)
        return fitted(height / fig.bbox.height) if height else None


@contextlib.contextmanager
def _enlarged_text(fig: Figure) -> Iterator[None]:
    sizes = {text: float(text.get_fontsize()) for text in fig.findobj(Text)}
    small = {text: size for text, size in sizes.items() if size < phone_layout.TEXT_SIZE}
    try:
        for text in small:
            text.set_fontsize(phone_layout.TEXT_SIZE)
        yield
    finally:
        for text, size in small.items():
            text.set_fontsize(size)
        # A tick that was made meanwhile has copied the first one.
        for axis in fig.findobj(Axis) if small else ():
            for first, *others in filter(None, (axis.majorTicks, axis.minorTicks)):
                for tick in others:
                    for label, model in ((tick.label1, first.label1), (tick.label2, first.label2)):
                        if label not in sizes:
                            label.set_fontsize(model.get_fontsize())


@contextlib.contextmanager
def _keeping_grid(panels: list[Any]) -> Iterator[None]:
    """Undoes `phone_layout.stack`."""
    states = [
        (ax.get_subplotspec(), ax.get_ylabel(), ax.yaxis.get_tick_params().get("labelleft", True))
        for ax in panels
    ]
    try:
        yield
    finally:
        for ax, (cell, label, has_numbers) in zip(panels, states, strict=True):
            if ax.get_subplotspec() != cell:
                ax.set_subplotspec(cell)
                ax.yaxis.label.set_text(label)
                ax.tick_params(labelleft=has_numbers)


def snapshot(fig: Figure) -> tuple[bytes, int]:
    """The figure as a PNG file, and its width in CSS pixels."""
    file = io.BytesIO()
    fig.savefig(file, format="png", dpi=192, bbox_inches="tight", metadata={"Software": None})
    data = file.getvalue()
    return data, int.from_bytes(data[16:20]) // 2


class _Rearranged(TightLayoutEngine):
    """Makes room between panels. `is_done` if the code has done so, for the figure's own size."""

    def __init__(self, is_done: bool) -> None:
        super().__init__(pad=0.5, h_pad=1.0, w_pad=1.2)
        self.is_done = is_done


def _has_legend(fig: Figure) -> bool:
    """seaborn's grids may add an empty one."""
    return any(legend.get_texts() for legend in fig.legends)


def _engine(fig: Figure) -> Any:
    """What may move the figure's axes: its own engine, or ours if nothing is placed by hand."""
    own = fig.get_layout_engine()
    if own and not isinstance(own, PlaceHolderLayoutEngine):
        return own
    specs = [ax.get_subplotspec() for ax in fig.axes if not compat.is_colorbar(ax)]
    grids = {spec.get_topmost_subplotspec().get_gridspec() for spec in specs if spec}
    titles = (fig.get_suptitle(), fig.get_supxlabel(), fig.get_supylabel())
    is_by_hand = (
        not all(ax.get_subplotspec() and ax.get_in_layout() for ax in fig.axes)
        or any(grid.locally_modified_subplot_params() for grid in grids)  # type: ignore[attr-defined]
        or (not own and fig.subplotpars.to_dict() != SubplotParams().to_dict())
        or len(fig.texts) > sum(map(bool, titles))
        or _has_legend(fig)
        or any((fig.artists, fig.lines, fig.patches, fig.images, fig.subfigs))
    )
    return None if is_by_hand or len(set(specs)) < 2 else _Rearranged(is_done=bool(own))
