"""matplotlib's private names stay in one module, and each of them is needed and checked."""

import ast
import importlib
import inspect
import re
from contextlib import nullcontext
from functools import cache
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.axis import XAxis, XTick
from matplotlib.backend_bases import FigureCanvasBase, FigureManagerBase, RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.textpath import TextToPath
from matplotlib.ticker import FuncFormatter, Locator
from matplotlib.transforms import Bbox
from msgspec import structs

from polycop.diagnostics import Mistake
from polycop.engines.matplotlib import compat, task
from polycop.engines.matplotlib.display_list import Image, Shape, TextRun, extent
from polycop.plotting import moving
from polycop.resources import PACKAGE
from tests.generator.engines.matplotlib import samples
from tests.generator.private_names import borrowed_names

SOURCES = [*(PACKAGE / "engines/matplotlib").rglob("*.py"), PACKAGE / "plotting.py"]
SEAM = Path(compat.__file__)
BASES = {
    one.__name__: one
    for one in (Figure, FigureCanvasBase, FigureManagerBase, ConstrainedLayoutEngine, TextToPath)
}
NAMES = (*compat.STATIC_NAMES, *compat.INSTANCE_NAMES)


@cache
def private_names_of(base):
    """Those that a subclass could override or set, the hooks that texts call included."""
    files = {inspect.getfile(one) for one in base.__mro__[:-1]}
    source = "".join(Path(file).read_text("utf-8") for file in files)
    hooks = re.findall(r"renderer\.(_[a-z]\w*)", inspect.getsource(Text))
    return {*re.findall(r"(?:self\.|def )(_[a-z]\w*)", source), *hooks}


def overridden_names(source):
    for node in ast.walk(ast.parse(source)):
        for name in map(ast.unparse, node.bases if isinstance(node, ast.ClassDef) else ()):
            if base := RendererBase if "Renderer" in name else BASES.get(name):
                own = re.findall(r"(?:self\.|def )(_\w+)", ast.unparse(node))
                yield from set(own) & private_names_of(base)


def patched_classes(source):
    return re.findall(r"(?:patched|setattr)\(([A-Z]\w+)|\n *([A-Z]\w+\.\w+) = ", source)


def test_no_other_module_uses_a_private_name_or_patches_a_class():
    for path in set(SOURCES) - {SEAM}:
        source = path.read_text("utf-8")
        # Polycop's own: of a result's `Record`.
        assert borrowed_names(source) - {"_fields"} == set(), path
        assert list(overridden_names(source)) == [], path
        assert patched_classes(source) == [], path


@pytest.mark.parametrize(
    "source",
    [
        "ax._children",
        "self.fig._suptitle",
        "hasattr(ax, '_colorbar')",
        "patched(fig, _layout_engine=None)",
        "from matplotlib._pylab_helpers import Gcf",
        "from matplotlib.cbook import _setattr_cm as patched",
        "class Mine(RendererBase):\n def __init__(self): self._rasterizing = True",
        "patched(Legend, draw=None)",
    ],
)
def test_the_search_finds_each_way_to_use_one(source):
    assert borrowed_names(source) or list(overridden_names(source)) or patched_classes(source)


def test_each_private_name_of_the_seam_is_checked():
    source = SEAM.read_text("utf-8")
    checked = set(re.findall(r"\w+", " ".join(NAMES))) | {"_get_font_height_metrics"}
    assert borrowed_names(source) | set(overridden_names(source)) <= checked


def assert_blames_matplotlib():
    with pytest.raises(Mistake, match="does not work with the matplotlib that is installed") as e:
        task.warm_up()
    assert "your course is not at fault" in e.value.problems[0].hint


@pytest.mark.parametrize("name", NAMES)
def test_a_missing_name_blames_matplotlib(monkeypatch, name):
    owner, _, path = name.partition(":")
    *middle, last = path.split(".")
    if name in compat.INSTANCE_NAMES:
        made = compat._samples()
        monkeypatch.setattr(compat, "_samples", lambda: made)
        holder = made[owner]
    else:
        holder = importlib.import_module(owner)
    for attribute in middle:
        holder = getattr(holder, attribute)
    owners = holder.__mro__ if isinstance(holder, type) else (holder, *type(holder).__mro__)
    monkeypatch.delattr(next(one for one in owners if last in vars(one)), last)
    assert_blames_matplotlib()


def test_a_hook_that_is_no_longer_called_blames_matplotlib(monkeypatch):
    monkeypatch.setattr(Text, "_get_layout", lambda text, renderer: None)
    assert_blames_matplotlib()


def test_a_build_with_a_missing_name_does_not_blame_the_plot(
    project, monkeypatch, tmp_path_factory
):
    folder = tmp_path_factory.mktemp("site")
    code = "import matplotlib.text\ndel matplotlib.text.Text._preprocess_math"
    (folder / "sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    project.lesson('{{ plot("demo.line", run("demo.line")) }}')
    with pytest.raises(Mistake) as raised:
        project.build()
    for problem in raised.value.problems:
        assert "does not work with the matplotlib" in problem.message
        assert "plots.py" not in str(problem)


def test_the_line_spacing_is_ours(builder):
    builder.draw(lambda fig: fig.text(0.5, 0.5, "x\nx", size=100))
    first, second = (item.matrix[5] for item in builder.items[-1] if isinstance(item, TextRun))
    assert (first - second) / 20 == pytest.approx(73 + 22 + 22, abs=0.1)


def test_a_halo_has_the_letterforms_of_other_text(builder):
    def box(**options):
        builder.draw(lambda fig: fig.text(0.1, 0.5, "вгд", size=50, **options), language="bg")
        return extent([one for one in builder.items[-1] if isinstance(one, Shape | TextRun)][-1])

    # In Bulgarian, в has an ascender.
    assert box(path_effects=[withStroke()])[:, 1] == pytest.approx(box()[:, 1], abs=2)


def test_an_artist_may_ask_to_be_rasterised(builder):
    builder.draw(lambda fig: fig.subplots().plot([0, 1], rasterized=True))
    assert any(isinstance(item, Image) for item in builder.items[-1])


def test_shared_axes_are_not_twins():
    ax = Figure().subplots(1, 2, sharex=True)[0]
    assert not compat.is_twin(ax)
    assert compat.is_twin(ax.twinx())


def test_a_replay_does_not_measure_the_axes_for_their_title(builder, monkeypatch):
    def plot(fig, r):
        ax = fig.subplots(subplot_kw={"ylim": (0, 40), "title": "a"})
        moving(fig, r)(lambda r: ax.axhline(r.k))

    def count():
        calls = count_calls(monkeypatch, mpl.axis.YAxis, "get_tightbbox")
        builder.explore(plot, lambda k: {"k": k}, sliders={"k": range(30)})
        return len(calls)

    frozen = count()
    monkeypatch.setattr(compat, "freeze_title_position", lambda ax: None)
    assert count() >= frozen + 27


def count_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(1) or original(*a, **k))
    return calls


class ByWidth(Locator):
    def __call__(self):
        return np.linspace(0, 1, int(self.axis.axes.bbox.width) % 5 + 2)


def follows_the_size(fig):
    ax = fig.subplots()
    ax.plot([0, 1])
    ax.xaxis.set_major_locator(ByWidth())
    ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{ax.bbox.height * y:.0f}"))


def crowded_panels(fig):
    for ax in fig.subplots(1, 4):
        ax.plot([0, 8000], [0, 1])
        ax.set(xticks=range(0, 8001, 2000), xlabel="x")


def moved_spines(fig):
    left, right = fig.subplots(1, 2)
    left.spines["bottom"].set_position(("data", 0))
    left.plot([0, 1e7], [-1, 1])
    right.loglog([1, 30], [1, 1e6])
    right.secondary_xaxis("top", functions=(np.sqrt, np.square))
    fig.align_labels()


@pytest.mark.parametrize(
    "plot", [samples.fit, samples.validation, follows_the_size, crowded_panels, moved_spines]
)
def test_the_speed_patches_change_no_byte(builder, monkeypatch, plot):
    request = structs.replace(builder.request(plot), narrow=True)
    patched = task.draw(request)
    monkeypatch.setattr(compat, "speed_patches", nullcontext)
    monkeypatch.setattr(compat, "cached_ticks", nullcontext)
    assert task.draw(request) == patched


@pytest.mark.parametrize(
    ("patch", "owner", "name"),
    [
        ("speed_patches", XTick, "__init__"),
        ("speed_patches", np, "min"),
        ("cached_ticks", XAxis, "get_majorticklocs"),
        ("cached_ticks", Text, "get_window_extent"),
    ],
)
def test_each_speed_patch_saves_calls(builder, monkeypatch, patch, owner, name):
    calls = count_calls(monkeypatch, owner, name)
    builder.draw(samples.validation)
    patched = len(calls)
    calls.clear()
    monkeypatch.setattr(compat, patch, nullcontext)
    builder.draw(samples.validation)
    assert len(calls) > 1.5 * patched


def test_a_union_of_boxes_is_matplotlibs():
    rng = np.random.default_rng(0)
    for _ in range(200):
        values = rng.choice(
            [*rng.normal(size=30), np.inf, -np.inf, np.nan], (rng.integers(1, 5), 4)
        )
        boxes = [Bbox(row.reshape(2, 2)) for row in values]
        expected = Bbox.union(boxes).get_points()
        with compat.speed_patches():
            np.testing.assert_array_equal(Bbox.union(boxes).get_points(), expected)


def test_a_colour_bar_is_told_from_other_axes():
    fig = Figure(layout="constrained")
    bar = fig.colorbar((ax := fig.subplots()).imshow([[0]])).ax
    assert [compat.is_colorbar(one) for one in (ax, bar)] == [False, True]
    assert [compat.is_colorbar_placed_by_layout(one) for one in (ax, bar)] == [False, True]


def test_colour_cycles_are_rewound_to_where_they_were():
    ax = Figure().subplots()

    def colours():
        return ax.plot([0])[0].get_color(), ax.fill([0], [0])[0].get_facecolor()

    first, restore, second = colours(), compat.save_colour_cycles(ax), colours()
    restore()
    assert colours() == second != first


def test_ticks_outside_the_limits_are_left_out():
    ax = Figure().subplots(subplot_kw={"xlim": (0.5, 2.5)})
    ax.xaxis.set_major_locator(mpl.ticker.MultipleLocator(1))
    assert [tick.get_loc() for tick in compat.visible_ticks(ax.xaxis)] == [1, 2]


def test_the_default_converter_of_dates_is_known():
    ax = Figure().subplots()
    ax.plot([np.datetime64("2024-01-01")], [0])
    assert isinstance(ax.xaxis.get_converter(), compat.date_converters())


def test_a_legend_tells_how_it_was_placed_and_can_be_moved():
    fig = Figure(layout="constrained")
    (ax := fig.subplots()).plot([0, 1], label="a")
    inside, outside = ax.legend(bbox_to_anchor=(1, 1)), fig.legend(loc="outside upper center")
    assert [compat.is_anchored(one) for one in (inside, outside)] == [True, False]
    assert [compat.outside_side(one) for one in (inside, outside)] == [None, "upper"]
    compat.set_legend_offset(outside, (12, 34))
    assert compat.legend_offset(outside, FigureCanvasAgg(fig).get_renderer()) == (12, 34)
    compat.detach_legend(inside)
    assert (ax.get_legend(), inside.figure) == (None, fig)


def test_a_style_sheet_keeps_a_quoted_colour():
    assert compat.strip_comment('text.color: "#123456"  # ink') == 'text.color: "#123456"'
