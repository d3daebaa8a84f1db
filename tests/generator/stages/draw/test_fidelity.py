"""The SVG and the PDF show what matplotlib's own renderer shows."""

import subprocess
from contextlib import nullcontext

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image

from polycop.model.art import PrintRequest
from polycop.stages.draw import layout, setting, sheet
from polycop.stages.draw.display import Lettering
from polycop.stages.draw.svg import write_svg
from polycop.stages.pdf.task import print_pdf
from tests.generator.stages.draw import gallery
from tests.generator.stages.draw.pictures import in_browser, unlike

each_plot = pytest.mark.parametrize("plot", gallery.ALL)


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1000, "height": 600}) as opened:
        yield opened


@each_plot
def test_marks_are_where_agg_draws_them(studio, page, plot):
    request = studio.request(plot)
    with setting.setting("en", request.typography):
        figure = sheet.Sheet(request, sheet.Plot(request).inches)
        sheet.Plot(request)(figure)
        for text in figure.findobj(Text):
            text.set_path_effects([])
        marks = [i for i in sheet.flattened(figure.finish().values()) if type(i) is not Lettering]
        svg = write_svg(marks, figure.box([]))
        for text in figure.findobj(Text):
            text.set_alpha(0)
        figure.dpi = 144
        canvas = FigureCanvasAgg(figure)
        with mpl.rc_context({"path.snap": False}):
            canvas.draw()
    expected = Image.fromarray(np.asarray(canvas.buffer_rgba()))
    # Agg snaps markers to pixels, and starts dashes and hatching from elsewhere.
    tolerance = 0.04 if plot is gallery.bars else 0.006
    assert unlike(in_browser(page, svg, expected.size), expected) < tolerance


@each_plot
def test_print_shows_what_the_page_shows(studio, page, plot, need, tmp_path):
    picture = studio.draw(plot)
    art = picture.pdf
    assert art.width == pytest.approx(6.3 * 72)
    css = f"@page {{ size: {art.width}pt {art.height}pt; margin: 0 }}"
    css += "* { margin: 0; display: block }"
    html = '<html lang="en"><title hidden></title><img src="art/a" alt="A">'
    (tmp_path / "a.pdf").write_bytes(print_pdf(PrintRequest(html, css, {"art/a": art})))
    subprocess.run([need("pdftoppm"), "-r", "144", "-png", "-singlefile", "a.pdf", "a"], check=True)
    with Image.open("a.png") as printed:
        assert unlike(in_browser(page, picture.svg, printed.size), printed) < 0.004


@each_plot
def test_the_shortcuts_change_nothing(studio, monkeypatch, plot):
    quick = studio.draw(plot)
    monkeypatch.setattr(setting, "copied_ticks", nullcontext)
    monkeypatch.setattr(sheet, "remembered_ticks", lambda _: nullcontext())
    assert studio.draw(plot) == quick


@pytest.mark.parametrize("plot", [gallery.fit, gallery.validation, gallery.regions, gallery.bars])
def test_layout_is_within_a_point_of_constrained_layout(studio, plot):
    request = studio.request(plot)
    boxes = []
    with setting.setting("en", request.typography):
        for engine in (layout.Layout(), "constrained"):
            figure = sheet.Sheet(request, (6.3, 3.2))
            figure.set_layout_engine(engine)
            sheet.Plot(request)(figure)
            figure.finish()
            boxes.append([ax.bbox.extents for ax in figure.axes])
    np.testing.assert_allclose(*boxes, atol=1)
