import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from fontTools.pens.boundsPen import ControlBoundsPen
from fontTools.ttLib import TTFont

from polycop.engines.matplotlib.display_list import Image, Markers, Shape, TextRun, unpacked
from polycop.plotting import size
from polycop.resources import THEME, VENDOR
from tests.generator.engines.matplotlib import samples


def saying(text, **style):
    return lambda fig: fig.text(0.1, 0.5, text, **style)


def test_the_svg_stands_alone_and_holds_no_words(builder):
    svg = builder.draw(samples.fit).svg
    tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg).iter()}
    assert tags == {"svg", "defs", "g", "path", "use", "clipPath"}
    assert not re.search('<!--|Data|Точност|font|"#ffffff">', svg)
    ids = re.findall(r' id="(\w+)"', svg)
    assert sorted(ids) == sorted(set(re.findall(r'(?:href="|url\()#(\w+)', svg)))


def test_another_process_with_its_own_matplotlibrc_gives_the_same_bytes(builder, tmp_path):
    (tmp_path / "matplotlibrc").write_text("lines.marker: x\naxes.grid: True\n")
    builder.draw(samples.bars, language="bg")
    script = f"""
import sys; sys.path.insert(0, {str(THEME.parent)!r})
import pytest
from tests.generator.engines.matplotlib import conftest, samples
picture = conftest.FigureBuilder(pytest.MonkeyPatch()).draw(samples.regions)
sys.stdout.buffer.write(picture.svg.encode() + picture.pdf.content)
"""
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    picture = builder.draw(samples.regions)
    assert other.stdout == picture.svg.encode() + picture.pdf.content


def test_a_plot_leaves_no_setting_behind_even_when_it_fails(builder):
    def careless(fig):
        mpl.rcParams.update({"lines.linewidth": 9, "mathtext.fontset": "cm"})
        fig.text(0, 0, r"$\lambda$").get_window_extent()
        raise ZeroDivisionError

    before, settings = builder.draw(samples.validation), dict(dict.items(mpl.rcParams))
    with pytest.raises(ZeroDivisionError):
        builder.draw(careless)
    assert dict(dict.items(mpl.rcParams)) == settings
    assert builder.draw(samples.validation) == before


def test_a_course_has_its_own_style(builder, tmp_path):
    (tmp_path / "templates").mkdir()
    style = tmp_path / "templates/figures.mplstyle"
    style.write_text((THEME / style.name).read_text() + 'axes.edgecolor: "#123456"\n')
    assert "#123456" in builder.draw(samples.fit).svg
    style.write_text("font.size: 9\naxes.edgecolour: red\n")
    assert "did you mean 'axes.edgecolor'" in builder.refusal(samples.fit)


@pytest.mark.parametrize("text", ["д", "д\n ", "$x$ д", r"$\mathrm{д}$"])
def test_bulgarian_has_its_own_letterforms(builder, text):
    glyphs = TTFont(VENDOR / "fonts/PolycopSans-Regular.ttf", lazy=False).getGlyphSet()
    pen = ControlBoundsPen(glyphs)
    glyphs[glyphs.font.getBestCmap()[ord("д")]].draw(pen)
    bounds = {}
    for language in ("en", "bg"):
        builder.draw(saying(text), language=language)
        points = unpacked(builder.items[-1][0].line.glyphs[-1].outline.points)
        bounds[language] = (*points.min(axis=0), *points.max(axis=0))
    assert bounds["en"] == pytest.approx(pen.bounds, abs=1)
    assert bounds["bg"] != pytest.approx(pen.bounds, abs=10)


def test_signs_that_the_font_lacks_come_from_matplotlib(builder):
    builder.draw(saying(r"★∀ѝ$\mathbb{R}\mathcal{N}\nabla$", weight="bold"))
    assert len({glyph.outline for glyph in builder.items[-1][0].line.glyphs}) == 6


def test_only_dense_marks_are_rasterised(builder):
    def cloud(fig, count):
        ax = fig.subplots()
        ax.scatter(*np.random.default_rng(0).random((2, count)), alpha=0.3)
        ax.plot([0, 1], [0, 1])

    for count, kinds in ((500, [Markers, Shape]), (5000, [Image, Shape])):
        builder.draw(cloud, count=count)
        assert [
            type(item) for item in builder.items[-1] if item.clip or type(item) is Image
        ] == kinds
        assert any(isinstance(item, TextRun) for item in builder.items[-1])


def test_a_heavy_path_is_rasterised(builder):
    walk = np.random.default_rng(0).normal(size=(2, 40_000)).cumsum(axis=1)
    assert builder.draw(lambda fig: fig.subplots().plot(*walk)).pdf.rasters


def test_results_labels_and_options_reach_the_plot(builder):
    def pair(fig, a, b, t, log=False):
        fig.text(0, 0, f"{a.n} {b[0]} {t('data')} {log}")

    assert builder.texts(pair, {"n": 1}, [2], log=True) == ["1 2 Data True"]
    assert builder.texts(lambda fig, r: fig.text(0, 0, r.n), {"n": 7}) == ["7"]
    assert builder.texts(lambda fig, words: fig.text(0, 0, words("data"))) == ["Data"]
    assert "it takes (fig, a, b, t, log)" in builder.refusal(pair, {"n": 1}, [2], lag=True)


def test_the_picture_has_its_size_and_grows_to_hold_its_text(builder):
    plain = builder.draw(size(3, 2)(saying("A"))).pdf
    assert (plain.width, plain.height) == (216, 144)
    assert 216 < builder.draw(size(3, 2)(saying("A" * 40))).pdf.width < 260


def with_pyplot(fig):
    import matplotlib.pyplot as plt

    plt.subplots()[1].plot([0, 1])


@pytest.mark.parametrize(
    ("plot", "expected"),
    [
        (lambda fig, t: t("dta"), "no label 'dta' under [en]: did you mean 'data'?"),
        (saying("漢"), "no '漢' (U+6F22)"),
        (saying("$x漢$"), "no '漢' (U+6F22)"),
        (saying("$\theta$"), "single quotes"),
        (saying(r"$\lamda$"), r"cannot typeset $\lamda$ in a figure: Unknown symbol: \lamda"),
        (saying(r"$\frac{1}$"), "cannot typeset"),
        (saying("a", family="Arial"), "no font 'Arial'"),
        (saying("a", usetex=True), "remove usetex"),
        (saying("word " * 60), "runs off the figure"),
        (lambda fig: fig.subplots().text(50, 0, "far"), "no room for its axes"),
        (lambda fig: None, "drew nothing"),
        (lambda fig: fig.subplots(), "drew nothing"),
        (with_pyplot, "draws on a figure of its own"),
    ],
)
def test_mistakes_are_named(builder, plot, expected):
    assert expected in builder.refusal(plot)
