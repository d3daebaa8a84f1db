import re
import zlib
from itertools import product

import numpy as np
import pytest

from polycop.engines.matplotlib.sliders.controls import plain
from polycop.plotting import moving
from tests.generator.engines.matplotlib.sliders.examples import axes, layered, wave

SLIDERS = {"phase": [0, 1, 2], "height": [0.5, 1, 1.5]}


def marks(svg, body=None):
    """Paths and glyphs in drawing order, each with its paint, however they are grouped."""
    shapes = dict(re.findall(r'<path id="(\w+)" d="([^"]*)"', svg))
    found, paint = [], ""
    for tag in re.findall("<[^>]+>", body or svg.partition("</defs>")[2]):
        if re.match("<g (fill|stroke)=", tag):
            paint = tag
        elif tag.startswith(("<path", "<use", '<g transform="matrix')):
            found.append((paint, re.sub(r'href="#(\w+)"', lambda use: shapes[use[1]], tag)))
    return found


def pinned(fig, r, t):
    layered(fig, r, t)
    fig.axes[0].legend(loc="upper left")


def legend_above(fig, r, t):
    layered(fig, r, t)
    fig.axes[0].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def unmarked(fig, r):
    fig.subplots().plot(r.x, r.y)


def read_outside(fig, r):
    ax, y = axes(fig), r.y
    moving(fig, r)(lambda _: ax.plot(r.x, y))


def changing_legend(fig, r):
    ax = axes(fig)

    @moving(fig, r)
    def curve(r):
        ax.plot(r.x, r.y, label=f"{r.top}")
        ax.legend(loc="upper left")


def restyled_afterwards(fig, r):
    ax = axes(fig)
    moving(fig, r)(lambda r: ax.plot(r.x, r.y))
    ax.lines[0].set_color("red")


@pytest.mark.parametrize(
    "plot", [pinned, legend_above, unmarked, read_outside, changing_legend, restyled_afterwards]
)
def test_every_position_is_the_plot_drawn_alone(builder, plot):
    data = builder.explore(plot, wave, sliders=SLIDERS).data
    for frame, position in zip(data["frames"], product(*SLIDERS.values()), strict=True):
        body = "".join(data["pieces"][piece] for piece in frame)
        shown, alone = marks(data["svg"], body), marks(builder.draw(plot, wave(*position)).svg)
        # With sliders, a legend keeps its white frame even while nothing is under it.
        frame = '<g fill="#ffffff" fill-opacity="0.9">'
        assert [mark for mark in shown if mark[0] != frame or mark in alone] == alone


def test_273_positions_share_one_background(builder):
    runs = []

    def counted(fig, r, t):
        runs.append(1)
        layered(fig, r, t)

    sliders = {"phase": [k / 10 for k in range(39)], "height": [k / 4 for k in range(1, 8)]}
    explored = builder.explore(
        counted, wave, sliders=sliders, readouts={"top": "0.00"}, language="fr"
    )
    assert len(explored.data["frames"]) == 273
    assert len(runs) == 5  # The start, the two ends and the two panels.
    assert len(zlib.compress(explored.drawing.explorer.data.encode())) < 300_000
    assert explored.data["sliders"][1][:4] == ["0,25", "0,50", "0,75", "1,00"]
    assert explored.drawing.explorer.readouts[0].value == "0,13"


def only_in_the_middle(fig, r):
    ax = axes(fig)
    ax.axvline(r.phase == 2 and r.top < 0.1)
    moving(fig, r)(lambda r: ax.plot(r.x, r.y))


def free_limits(fig, r):
    ax = fig.subplots()
    moving(fig, r)(lambda r: ax.plot(r.x, r.y))


def stale_legend(fig, r):
    ax = axes(fig)
    moving(fig, r)(lambda r: ax.plot(r.x, r.y, label=f"{r.phase == 1 and r.top < 0.1}"))
    ax.legend()


def moving_title(fig, r):
    ax = axes(fig)
    ax.axvline(0)
    moving(fig, r)(lambda r: ax.set_title(f"{r.phase == 1 and r.top < 0.1}"))


def stale_colour_bar(fig, r):
    ax = axes(fig)
    moving(fig, r)(lambda r: ax.scatter(r.x[:9], r.y[:9], c=r.y[:9]))
    fig.colorbar(ax.collections[0])


@pytest.mark.parametrize(
    ("plot", "expected"),
    [
        (only_in_the_middle, "changes at phase=2, height=0.5: read phase only inside"),
        (free_limits, "the axis limits of 'demo.plot' change"),
        (stale_legend, "changes at phase=1, height=0.5: keep the legend's entries"),
        (moving_title, "changes at phase=1, height=0.5: a title is drawn once"),
        (stale_colour_bar, "change at phase=0"),
    ],
)
def test_a_stale_background_is_refused(builder, plot, expected):
    assert expected in builder.refusal(plot, wave, sliders=SLIDERS)


def test_heavy_data_are_refused(builder):
    def noise(seed):
        return {"points": np.random.default_rng(seed).uniform(-3, 3, (2, 3000))}

    def cloud(fig, r):
        ax = axes(fig)
        moving(fig, r)(lambda r: ax.scatter(*r.points))

    assert "over 300 kB" in builder.refusal(cloud, noise, sliders={"seed": list(range(60))})


def test_a_read_out_must_be_a_number_everywhere(builder):
    def gap(phase):
        return wave(phase) | {"top": np.nan if phase == 2 else 1}

    refusal = builder.refusal(layered, gap, sliders={"phase": [0, 1, 2]}, readouts={"top": "0"})
    assert "the read-out 'top' at phase=2: the value is nan" in refusal


def test_panels_share_their_legend_and_scale_at_full_font_size(builder):
    explored = builder.explore(
        layered, wave, sliders=SLIDERS, readouts={"top": "0.0%"}, language="fr"
    )
    texts = [text.replace("\u00a0", " ") for text in builder.last_texts()]
    counts = {"Phase : 0": 1, "Phase : 2": 1, "Height : 1,0": 1, "Top : 12,5 %": 2}
    counts |= {"Wave": 1, "y": 1, "x": 2}
    assert {text: texts.count(text) for text in counts} == counts
    assert explored.drawing.explorer.panels.pdf.width == pytest.approx(6.3 * 72, abs=1)
    alone, panels = (
        {i.matrix[0] for i in items if getattr(i, "text", "") == "x"} for items in builder.items
    )
    assert alone == panels


def test_panels_of_several_axes_are_stacked(builder):
    def two(fig, r):
        for ax in fig.subplots(1, 2):
            ax.plot(r.x, r.y)

    builder.explore(two, wave, sliders={"phase": [0, 1, 2]})
    upper, lower = (i.matrix for i in builder.items[-1] if "Phase" in getattr(i, "text", ""))
    assert upper[4] == pytest.approx(lower[4], abs=20) and upper[5] > lower[5]


def test_labels_reach_the_page_without_tex():
    assert plain(r"Cost \$, $\lambda$, $R^2$, $\hat w_1$") == "Cost $, λ, R², w\u0302₁"
    assert plain(r"$\log_{10} C$, $\|w\|_2$, $\mathrm{RSS}$") == "log₁₀ C, ‖w‖₂, RSS"
