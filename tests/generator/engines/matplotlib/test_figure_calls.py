"""What plots and libraries do to a figure besides adding marks."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from msgspec import structs
from sklearn.metrics import ConfusionMatrixDisplay

from polycop.engines.matplotlib.display_list import Image, Shape
from polycop.engines.matplotlib.geometry import cut_polygon
from polycop.engines.matplotlib.task import draw
from polycop.plotting import moving

TABLE = pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 1, 3]})


def line(fig):
    ax = fig.subplots()
    ax.plot([0, 1])
    return ax


@pytest.mark.parametrize(
    "call",
    [
        lambda fig: fig.tight_layout(),
        lambda fig: plt.tight_layout(),
        lambda fig: fig.subplots_adjust(),
        lambda fig: fig.set_dpi(300),
        lambda fig: plt.show(),
        lambda fig: plt.close("all"),
        lambda fig: plt.figure(),
    ],
)
def test_habits_from_scripts_change_nothing(builder, call):
    assert builder.draw(lambda fig: (line(fig), call(fig))) == builder.draw(line)
    assert not plt.get_fignums()


def test_tight_layout_may_follow_a_colour_bar(builder):
    def plot(fig):
        fig.colorbar(fig.subplots().imshow(np.eye(2)))
        fig.tight_layout()

    assert builder.draw(plot).pdf.rasters


def test_margins_chosen_by_hand_are_kept_and_not_narrowed(builder):
    made = []

    def plot(fig):
        made.append(line(fig))
        fig.subplots_adjust(right=0.7)

    assert draw(structs.replace(builder.request(plot), narrow=True)).narrow is None
    assert made[0].get_position().x1 == pytest.approx(0.7)


@pytest.mark.parametrize(
    "plot",
    [
        lambda fig: TABLE.plot(),
        lambda fig: (line(fig), sns.relplot(TABLE, x="x", y="y")),
        lambda fig: ConfusionMatrixDisplay(np.eye(2)).plot(),
    ],
)
def test_drawing_on_another_figure_is_refused(builder, plot):
    refusal = builder.refusal(plot)
    assert "a figure of its own" in refusal and "ax=ax" in refusal
    assert not plt.get_fignums()


def test_every_run_for_sliders_starts_from_the_same_settings(builder):
    def plot(fig, r):
        mpl.colormaps.register(mpl.colormaps["gray"], name="own")
        ax = fig.subplots(subplot_kw={"xlim": (0, 1), "ylim": (0, 4)})
        mpl.rcParams["axes.edgecolor"] = "#123456"
        moving(fig, r)(lambda r: ax.plot([0, r.k]))

    try:
        data = builder.explore(plot, lambda k: {"k": k}, sliders={"k": [1, 2, 3]}).data
    finally:
        mpl.colormaps.unregister("own")
    assert "#123456" not in str(data)


def test_white_is_painted_only_where_it_hides_something(builder):
    def with_inset(fig):
        line(fig).inset_axes((0.3, 0.3, 0.4, 0.4))

    assert "#ffffff" not in builder.draw(line).svg
    assert builder.draw(with_inset).svg.count("#ffffff") == 1


def test_an_animated_artist_is_drawn_as_in_a_saved_figure(builder):
    assert builder.draw(lambda fig: line(fig).lines[0].set_animated(True)) == builder.draw(line)


def test_the_picture_grows_to_hold_the_frame_around_its_text(builder):
    def saying(**style):
        return lambda fig: fig.text(0.98, 0.5, "Edge", **style)

    plain, framed = (builder.draw(saying(bbox=box)).pdf for box in (None, {"pad": 10, "lw": 2}))
    assert framed.width - plain.width == pytest.approx(11, abs=0.1)


def test_legends_taller_than_their_axes_are_not_refused(builder):
    def plot(fig):
        for ax in fig.subplots(4, sharex=True)[:2]:
            ax.plot(np.eye(9), label=list("abcdefghi"))
            ax.legend(loc="upper left")

    assert builder.texts(plot).count("i") == 2


def test_a_moving_label_may_reach_the_next_panel(builder):
    def plot(fig, r):
        left, _ = fig.subplots(1, 2, subplot_kw={"xlim": (0, 5), "ylim": (0, 1)})
        moving(fig, r)(lambda r: left.text(r.k, 0.5, "A rather long label"))

    assert (
        len(builder.explore(plot, lambda k: {"k": k}, sliders={"k": [0, 1, 5]}).data["frames"]) == 3
    )


def test_bars_on_a_log_axis_stay_vector_and_an_empty_one_is_left_out(builder):
    builder.draw(lambda fig: fig.subplots().bar(range(3), [10, 1000, 100], log=True))
    assert [type(item) for item in builder.items[-1] if item.clip] == [Shape] * 3
    assert not any(isinstance(item, Image) for item in builder.items[-1])
    builder.draw(lambda fig: fig.subplots().bar(range(3), [-1, 0, 1]))
    assert sum(bool(item.clip) for item in builder.items[-1]) == 2


def test_a_cut_polygon_covers_the_same_points():
    rng = np.random.default_rng(0)
    for _ in range(300):
        angles = np.sort(rng.uniform(0, 2 * np.pi, count := rng.integers(3, 9)))
        radii = 10 ** rng.uniform(-1, rng.uniform(0, 6), count)
        ring = rng.random(2) + radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]
        cut, points = cut_polygon(ring, Bbox.unit()), rng.random((200, 2))
        assert ((cut > -1e-9) & (cut < 1 + 1e-9)).all()
        inside = Path(cut).contains_points(points) if len(cut) > 2 else False
        assert (Path(ring).contains_points(points) == inside).all()
