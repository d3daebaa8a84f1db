"""The style's defaults hide no data, and give way to what a plot asks for."""

import numpy as np
import pytest
from msgspec import structs

from polycop.engines.matplotlib.display_list import Markers, Shape, TextRun
from polycop.engines.matplotlib.task import draw
from polycop.plotting import INK, moving

WHITE, FRAME = (255, 255, 255), (255, 255, 255, 0.9)


def drawn(builder, marks):
    builder.draw(lambda fig: marks(fig.subplots()))
    return builder.items[-1]


def test_the_lowest_class_is_visible(builder):
    items = drawn(builder, lambda ax: ax.scatter([0, 1], [0, 1], c=[0, 1]))
    fills = [item.paint.fill[:3] for item in items if isinstance(item, Markers) and item.clip]
    assert len(set(fills)) == 2 and all(np.mean(fill) < 190 for fill in fills)


@pytest.mark.parametrize(
    ("ground", "options", "is_framed"),
    [
        (lambda ax: None, {}, False),
        (lambda ax: ax.imshow(np.eye(2), extent=(0, 1, 0, 1)), {}, True),
        (lambda ax: ax.fill_between([0, 1], 1), {}, True),
        (lambda ax: ax.scatter([0.5], [0.5]), {}, True),
        (lambda ax: ax.axhline(0.5), {}, True),
        (lambda ax: ax.axhline(0.5), {"frameon": False}, False),
    ],
)
def test_a_legend_has_a_frame_where_it_covers_marks(builder, ground, options, is_framed):
    def marks(ax):
        ax.plot([0, 1], [0, 0], label="a")
        ground(ax)
        ax.set(xlim=(0, 1), ylim=(0, 1))
        ax.legend(loc="center", **options)

    assert (FRAME in [item.paint.fill for item in drawn(builder, marks)]) == is_framed


def test_a_legend_takes_the_colours_that_it_is_given(builder):
    def marks(ax):
        ax.plot([0, 1], label="a")
        ax.legend(facecolor="yellow", edgecolor="red", framealpha=1)

    paints = [item.paint[:2] for item in drawn(builder, marks)]
    assert ((255, 255, 0, 1), (255, 0, 0, 1)) in paints


def test_a_legend_is_ready_for_what_a_slider_moves_under_it(builder):
    def plot(fig, r):
        ax = fig.subplots(subplot_kw={"xlim": (0, 1), "ylim": (0, 4)})
        moving(fig, r)(lambda r: ax.axhline(r.k, label="a"))
        ax.legend(loc="upper right")

    data = builder.explore(plot, lambda k: {"k": k}, sliders={"k": [1, 2, 3.8]}).data
    assert 'fill="#ffffff" fill-opacity="0.9"' in data["svg"] + "".join(data["pieces"])


@pytest.mark.parametrize(
    ("marks", "is_white"),
    [
        (lambda ax: ax.pie([1], autopct=lambda _: "x"), True),
        (lambda ax: ax.pie([1], autopct=lambda _: "x", colors=["gold"]), False),
        (lambda ax: ax.pie([1], autopct=lambda _: "x", textprops={"color": INK}), False),
        (lambda ax: ax.pie([1], labels=["x"]), False),
        (lambda ax: ax.bar_label(ax.bar(0, 1), ["x"], label_type="center"), True),
        (lambda ax: ax.bar_label(ax.bar(0, 1), ["x"]), False),
        (lambda ax: (ax.imshow([[0, 1], [0, 0]]), ax.text(1, 0, "x")), True),
        (lambda ax: (ax.imshow([[0, 1], [0, 0]]), ax.text(1, 1, "x")), False),
        (lambda ax: (ax.imshow([[0, 1], [0, 0]], origin="lower"), ax.text(1, 0, "x")), True),
        (lambda ax: (ax.imshow([[0, 1]], alpha=0.2), ax.text(1, 0, "x")), False),
        (lambda ax: (ax.imshow(np.zeros((2, 2, 3), np.uint8)), ax.text(1, 0, "x")), True),
    ],
)
def test_a_label_with_no_colour_is_white_on_a_dark_ground(builder, marks, is_white):
    (label,) = (one for one in drawn(builder, marks) if getattr(one, "text", "") == "x")
    assert (label.paint.fill[:3] == WHITE) == is_white


def test_only_lines_with_no_colour_cycle_through_dashes(builder):
    def marks(ax):
        for options in ({"color": "k"}, {"c": "k"}, {}, {}):
            ax.plot([0, 1], **options)
        ax.plot([0, 1], "r")
        ax.set_prop_cycle(linestyle=[":"])
        ax.plot([0, 1], color="k")

    lines = [one for one in drawn(builder, marks) if isinstance(one, Shape) and one.clip]
    assert [bool(line.paint.dashes) for line in lines] == [False, False, False, True, False, True]


@pytest.mark.parametrize("gap", [0.05, 0.6])
@pytest.mark.parametrize("narrow", [False, True])
def test_gaps_between_panels_are_those_asked_for(builder, gap, narrow):
    panels = []

    def plot(fig):
        panels.extend(fig.subplots(2, 2, sharex=True, sharey=True).flat)
        fig.subplots_adjust(hspace=gap, wspace=gap / 2)
        panels[0].plot([0, 1])

    draw(structs.replace(builder.request(plot), narrow=narrow))
    first, right, below, _ = (ax.get_position() for ax in panels)
    assert (first.y0 - below.y1) / first.height == pytest.approx(gap)
    assert (right.x0 - first.x1) / first.width == pytest.approx(gap / 2)


@pytest.mark.parametrize(
    "marks",
    [
        lambda ax: ax.grid(True),
        lambda ax: ax.set(xlim=(-5, 5), ylim=(-5, 5)),
        lambda ax: ax.set(xlabel="x", ylabel="y"),
    ],
)
def test_empty_axes_may_be_meant_for_a_sketch(builder, marks):
    assert any(isinstance(item, TextRun) for item in drawn(builder, marks))


def test_the_ticks_of_a_zoomed_logit_axis(builder):
    items = drawn(builder, lambda ax: (ax.plot([0.8, 0.995]), ax.set_yscale("logit")))
    assert any(r"\cdot" in getattr(item, "text", "") for item in items)


def test_a_sign_that_maths_lacks_is_named(builder, caplog):
    assert "no '中'" in builder.refusal(lambda fig: fig.text(0, 0, "$中 + \U0001d465$"))
    assert not caplog.records


def test_the_bars_of_a_histogram_are_one_path(builder):
    svg = builder.draw(lambda fig: fig.subplots().hist(np.linspace(1, 9, 200) ** 0.5, 30)).svg
    bars = svg.partition('<g fill="#0b66a8">')[2].partition("</g>")[0]
    assert (bars.count("<path"), bars.count("z")) == (1, 30)
