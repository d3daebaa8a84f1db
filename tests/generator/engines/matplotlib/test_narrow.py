import re

import numpy as np
import pytest
from matplotlib.artist import Artist
from msgspec import structs

from polycop.engines.matplotlib import narrow
from polycop.engines.matplotlib.display_list import EM, UNIT, TextRun
from polycop.engines.matplotlib.task import draw
from polycop.plotting import size
from tests.generator.engines.matplotlib import samples


@pytest.fixture
def both(builder):
    return lambda plot: draw(structs.replace(builder.request(plot), narrow=True))


@pytest.fixture
def text_runs(monkeypatch):
    """The lines of text in the narrow drawing."""
    found, write = [], narrow.write_svg

    def noting(items, box):
        items = list(items)
        found.extend(item for item in items if isinstance(item, TextRun))
        return write(items, box)

    monkeypatch.setattr(narrow, "write_svg", noting)
    return found


@pytest.mark.parametrize("plot", [samples.fit, samples.validation])
def test_the_narrow_drawing_is_repeatable_and_leaves_the_wide_one_alone(builder, both, plot):
    drawing = both(plot)
    assert drawing.narrow.width == pytest.approx(282, abs=3)
    assert drawing == both(plot)
    assert draw(builder.request(plot)).picture == drawing.picture


def test_a_legend_takes_more_rows_and_text_keeps_its_size(builder, both, text_runs):
    names = [f"A rather long name, {letter}" for letter in "ABCD"]

    def plot(fig):
        ax = fig.subplots()
        for slope, name in enumerate(names):
            ax.plot([0, 1], [0, slope], label=name)
        fig.legend(loc="outside upper center", ncols=4)

    both(plot)
    wide = [item for item in builder.items[-1] if isinstance(item, TextRun)]
    before, after = ([i.matrix for i in items if i.text in names] for items in (wide, text_runs))
    assert [matrix[:4] for matrix in after] == [matrix[:4] for matrix in before]
    assert [len({matrix[5] for matrix in each}) for each in (before, after)] == [1, 2]


def test_a_title_wraps_and_keeps_its_symbol_with_a_word(both, text_runs):
    def plot(fig):
        for ax in fig.subplots(1, 2):
            ax.plot([0, 1])
            ax.set_title(r"Strength of the regularisation $\lambda_{max}$")

    both(plot)
    assert {"Strength of the", "regularisation\u00a0$\\lambda_{max}$"} <= {
        i.text for i in text_runs
    }


def colliding(fig):
    ax = fig.subplots()
    ax.text(0.1, 0.5, "A first remark, of some length")
    ax.text(0.45, 0.5, "A second")


def leaving(fig):
    fig.subplots().plot([0, 1])
    fig.text(
        0,
        0.5,
        "A title that fits the width of a printed page, but is too long for a phone's screen",
    )


def squeezing(fig):
    fig.subplots().barh(["The name of a category that takes half the page"], [1])


def covering(mark):
    def plot(fig):
        for ax in fig.subplots(2):
            ax.set(xlim=(0, 1), ylim=(0, 1))
            mark(ax, np.full(50, 0.33), np.linspace(0, 1, 50), label="Held-out observations")
            ax.legend(loc="upper left")

    return plot


def failing(fig):
    class Fussy(Artist):
        def draw(self, renderer):
            assert fig.get_figwidth() > 6

    fig.subplots().add_artist(Fussy())


@size(width=4)
def small(fig):
    fig.subplots().plot([0, 1])


@pytest.mark.parametrize(
    "plot",
    [
        colliding,
        leaving,
        squeezing,
        small,
    ],
)
def test_a_narrow_drawing_that_is_no_better_is_dropped(builder, both, plot):
    assert both(plot) == draw(builder.request(plot))


@pytest.mark.parametrize(
    "mark",
    [
        lambda ax, *data, **label: ax.plot(*data, **label),
        lambda ax, *data, **label: ax.scatter(*data, **label),
        lambda ax, *data, **label: ax.scatter(*data, **label, rasterized=True),
    ],
)
def test_a_legend_that_would_cover_marks_goes_under_its_panel(both, text_runs, mark):
    both(covering(mark))
    lowest = min(text_runs, key=lambda run: run.matrix[5])
    assert lowest.text == "Held-out observations"


def test_crowded_panels_are_stacked_and_each_gets_the_shared_scale(both, text_runs):
    def plot(fig):
        axes = fig.subplots(1, 3, sharey=True)
        for ax, name in zip(axes, "ABC", strict=True):
            ax.bar(["Before", "During", "After"], [1, 2, 3])
            ax.set_title(name, fontsize=6)
        axes[0].set_ylabel("Count")

    both(plot)
    a, b, c = (next(run.matrix for run in text_runs if run.text == name) for name in "ABC")
    assert a[5] > b[5] > c[5]
    assert a[0] * EM / UNIT == pytest.approx(9)
    assert [run.text for run in text_runs].count("Count") == 3


def test_an_artist_that_fails_on_a_phone_is_reported_and_keeps_the_wide_drawing(builder, both):
    with pytest.warns(UserWarning, match="cannot be redrawn for phones: AssertionError"):
        assert both(failing) == draw(builder.request(failing))


def test_legends_clear_of_the_data_stay_in_their_panels(both):
    assert both(covering(lambda ax, x, y, **label: ax.plot(x + 0.5, y, **label))).narrow


@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (900, "screen"), (360, "print")])
def test_a_reader_downloads_one_drawing_whose_room_is_kept(project, browser, width, media):
    project.lesson('::: figure {#fig-a}\n{{ plot("demo.line", run("demo.line")) }}\n\nA line.\n:::')
    project.build()
    is_phone = (width, media) == (360, "screen")
    pattern = r'%s="(figure-\w+\.svg)".*? width="(\d+)" height="(\d+)"'
    name, across, down = re.search(
        pattern % ("srcset" if is_phone else "src"), project.page()
    ).groups()
    with browser.new_context(viewport={"width": width, "height": 800}) as context:
        page, asked = context.new_page(), []
        page.emulate_media(media=media)
        page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
        page.goto((project.root / "build/site/en/one/index.html").as_uri())
        page.wait_for_function("document.querySelector('.plot img').naturalWidth")
        image = page.locator(".plot img")
        box, natural = (
            image.bounding_box(),
            image.evaluate("i => [i.naturalWidth, i.naturalHeight]"),
        )
    assert [file for file in asked if file.startswith("figure-")] == [name]
    assert natural == pytest.approx([int(across), int(down)], abs=1)
    if is_phone:
        # Tick labels are 9 points high, and a point is 4/3 of the drawing's own pixels.
        assert 9 * 4 / 3 * box["width"] / natural[0] >= 11
