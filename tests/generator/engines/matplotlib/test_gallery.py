"""The SVG and the PDF show what plain matplotlib draws for the same plot.

GALLERY_SEED chooses other data, limits and options. A failure leaves its pictures in a folder.
"""

import inspect
import os
import warnings
import zlib
from functools import partial
from types import SimpleNamespace

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.projections import get_projection_names
from matplotlib.scale import get_scale_names
from msgspec import structs
from PIL import Image

from polycop.engines.matplotlib import compat, task
from polycop.engines.matplotlib.contrast import lighten_labels
from polycop.engines.matplotlib.style import CYCLE
from polycop.plotting import moving, size
from tests.generator.engines.matplotlib.gallery import FAMILIES, PLOTS
from tests.generator.engines.matplotlib.gallery.chance import reframe
from tests.generator.engines.matplotlib.pictures import SCALE, fault, printed, shown

SEED = int(os.environ.get("GALLERY_SEED", 0))
INCHES = (3, 2)
PIXELS = tuple(side * 72 * SCALE for side in INCHES)
BATCH = 25
#: Points by which axes may be placed otherwise, since texts are measured without hinting.
LAYOUT_SLACK = 3

# The libraries use what matplotlib has deprecated.
pytestmark = [
    pytest.mark.filterwarnings(f"ignore::{kind}Warning")
    for kind in ("Deprecation", "PendingDeprecation", "Future")
]


def plot_function(name):
    draw = PLOTS[name]

    @size(*INCHES)
    def plot(fig):
        rng = np.random.default_rng([SEED, zlib.crc32(name.encode())])
        plot.figure, plot.style = fig, dict(dict.items(mpl.rcParams))
        if "fig" in inspect.signature(draw).parameters:
            draw(fig, rng)
            return
        draw(ax := fig.subplots(), rng)
        if name in FAMILIES["methods"] and not name.startswith(("pie", "indicate")):
            reframe(ax, rng)

    return plot


def space_lines(canvas, recorder):
    """Line spacing is part of our style, but matplotlib has no setting for it."""
    canvas.get_renderer()._get_font_height_metrics = lambda font: tuple(
        SCALE * length for length in recorder._get_font_height_metrics(font)
    )


def rendered(canvas):
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].copy()


def by_matplotlib(plot):
    """Agg's pixels for a plot that we have just drawn, in our style, and the layouts' distance."""
    ours, style = plot.figure, plot.style
    with mpl.rc_context(), warnings.catch_warnings(action="ignore"):
        dict.update(mpl.rcParams, style, backend="agg")
        mpl.rcParams["text.hinting"] = "no_hinting"
        figure = plt.figure(figsize=INCHES, dpi=72 * SCALE, layout="constrained")
        try:
            space_lines(figure.canvas, ours.renderer)
            with compat.skipping_cycle_for_colours(CYCLE):
                plot(figure)
            figure.get_layout_engine().execute(figure)
            figure.set_layout_engine("none")
            distance = 0
            for ax, model in zip(figure.axes, ours.axes, strict=True):
                place = model.get_position(original=True)
                shift = (place.get_points() - ax.get_position(original=True).get_points()) * INCHES
                distance = max(distance, abs(shift).max() * 72)
                ax._set_position(place)
            for ax in figure.axes:
                lighten_labels(ax)
            return rendered(figure.canvas), distance
        finally:
            plt.close(figure)


@pytest.mark.parametrize("start", range(0, len(PLOTS), BATCH))
def test_figures_are_what_matplotlib_draws(builder, browser, need, tmp_path, start):
    names = list(PLOTS)[start : start + BATCH]
    pictures, expected, faults = [], [], []
    for name in names:
        pictures.append(builder.draw(plot := plot_function(name)))
        pixels, distance = by_matplotlib(plot)
        expected.append(pixels)
        if distance > LAYOUT_SLACK:
            faults.append(f"{name}: axes {distance:.1f} points away")
    pages = shown(browser, [picture.svg for picture in pictures], PIXELS)
    prints = printed(need("pdftoppm"), pictures, PIXELS)
    for name, right, *drawn in zip(names, expected, pages, prints, strict=True):
        places = dict(zip(("SVG", "PDF"), (fault(right, one) for one in drawn), strict=True))
        if any(places.values()):
            Image.fromarray(np.hstack([right, *drawn])).save(tmp_path / f"{name}.png")
            faults.append(f"{name}: {places}")
    assert not faults, "\n".join([f"see Agg, SVG and PDF in {tmp_path}", *faults])


def by_agg(fig):
    """Agg's pixels for one of our own figures, as it now stands."""
    fig.set_layout_engine("none")
    canvas = FigureCanvasAgg(fig)
    fig.dpi = 72 * SCALE
    mpl.rcParams["text.hinting"] = "no_hinting"
    space_lines(canvas, fig.renderer)
    return rendered(canvas)


def test_a_phone_shows_what_matplotlib_draws_at_that_width(builder, browser, monkeypatch):
    names = "bars_on_log_axis bars_of_accuracy seaborn_swarm seaborn_heatmap inset_axes twins"
    expected, narrow = [], task.narrow

    def noting(fig, chunks):
        drawing = narrow(fig, chunks)
        expected.append(by_agg(fig))
        return drawing

    monkeypatch.setattr(task, "narrow", noting)
    svgs = []
    for name in names.split():
        plot = size(6.3, 2.5)(plot_function(name))
        svgs.append(task.draw(structs.replace(builder.request(plot), narrow=True)).narrow.svg)
    for name, right, svg in zip(names.split(), expected, svgs, strict=True):
        (drawn,) = shown(browser, [svg], right.shape[1::-1])
        assert not fault(right, drawn), name


def moving_bars(fig, r):
    ax = fig.subplots(subplot_kw={"yscale": "log", "xlim": (-1, 3), "ylim": (1, 900)})
    moving(fig, r)(lambda r: ax.bar(range(3), np.multiply([2, 90, 30], r.k)))


def moving_surface(fig, r):
    ax = fig.add_subplot(projection="3d", xlim=(0, 6), ylim=(0, 6), zlim=(0, 9))
    ax.bar3d([2], [2], [0], 1, 1, 5, color="gold")
    moving(fig, r)(lambda r: ax.bar3d([r.k], [6 - r.k], [0], 1, 1, r.k, color="teal"))


def moving_through_pyplot(fig, r):
    fig.subplots(subplot_kw={"xlim": (0, 6), "ylim": (0, 6)})
    moving(fig, r)(lambda r: plt.plot([0, 6], [r.k, 3], color="k"))
    plt.tight_layout()


@pytest.mark.parametrize("draw", [moving_bars, moving_surface, moving_through_pyplot])
def test_each_slider_position_is_what_matplotlib_draws(builder, browser, draw):
    @size(*INCHES)
    def plot(fig, r):
        figures.append((fig, dict(dict.items(mpl.rcParams))))
        draw(fig, r)

    figures, among = [], [1, 2, 3, 4, 5]
    data = builder.explore(plot, lambda k: {"k": k}, sliders={"k": among}).data
    assert not plt.get_fignums()
    assert all(len(part.axes) == 1 and part.axes[0].has_data() for part, _ in figures)
    bodies = ("".join(data["pieces"][piece] for piece in frame) for frame in data["frames"])
    svgs = [data["svg"].replace("</g></svg>", f"{body}</g></svg>") for body in bodies]
    for k, drawn in zip(among, shown(browser, svgs, PIXELS), strict=True):
        at = partial(draw, r=SimpleNamespace(k=k))
        at.figure, at.style = figures[0]
        assert not fault(by_matplotlib(at)[0], drawn), k


def test_nothing_is_left_out():
    methods = {name for name in vars(Axes) if not name.startswith(("_", "get_", "set"))}
    assert methods == set(FAMILIES["methods"])
    assert {f"scale_{name}" for name in get_scale_names()} <= set(PLOTS)
    source = "".join(map(inspect.getsource, FAMILIES["frames"].values()))
    assert all(f'"{name}"' in source for name in set(get_projection_names()) - {"rectilinear"})
    assert len(PLOTS) >= 150


@pytest.mark.parametrize(
    "slip",
    [
        lambda ax: ax.patches[1].set_height(2.1),
        lambda ax: ax.patches[1].set_facecolor("#1b76b8"),
        lambda ax: ax.lines[0].remove(),
        lambda ax: ax.lines[0].set_linestyle((0, (8, 8))),
        lambda ax: ax.plot([0], [2.5], ".", color="grey"),
        lambda ax: ax.xaxis.get_major_ticks()[1].label1.set_visible(False),
    ],
)
def test_the_comparison_sees_one_small_slip(slip):
    def pixels(change):
        figure = plt.figure(figsize=INCHES, dpi=72 * SCALE)
        ax = figure.subplots()
        ax.bar(list("abc"), [1, 2, 3], color="#0b66a8")
        ax.axhline(2.8, color="grey", lw=0.6)
        change(ax)
        drawn = rendered(figure.canvas)
        plt.close(figure)
        return drawn

    assert fault(pixels(lambda ax: None), pixels(slip))
