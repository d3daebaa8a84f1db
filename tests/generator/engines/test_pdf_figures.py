"""A figure saved as PDF prints as poppler shows the original."""

import io
import subprocess

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageFilter
from pypdf import PdfReader, PdfWriter
from pypdf.generic import RectangleObject

from polycop.diagnostics import Mistake
from polycop.document.art import PrintRequest
from polycop.engines.pictures.task import check
from polycop.engines.svg import parse_svg
from polycop.engines.weasyprint.task import print_pdf


def curves(ax):
    x = np.linspace(0, 5, 40)
    ax.plot(x, np.sin(x), "--o", label=r"$\sin x$, é")
    ax.fill_between(x, np.cos(x), alpha=0.4)
    ax.set_ylim(-0.8, 0.8)
    ax.legend()


DRAWINGS = {
    "curves": curves,
    "image": lambda ax: ax.imshow(np.arange(12).reshape(3, 4)),
    "hatches": lambda ax: ax.bar([1], [2], hatch="//"),
    "shading": lambda ax: ax.pcolormesh(np.arange(12.0).reshape(3, 4), shading="gouraud"),
}


def saved(draw, change=None):
    figure, file = Figure(figsize=(4, 3)), io.BytesIO()
    draw(figure.subplots())
    figure.savefig(file, format="pdf")
    writer = PdfWriter(clone_from=file)
    if change:
        change(writer)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def printed(pdf):
    svg = check((pdf, {})).converted
    size = " ".join(parse_svg(svg).get(side) for side in ("width", "height"))
    html = "<html lang=en><title>T</title><img alt=A src=a.svg>"
    css = f"@page {{ size: {size}; margin: 0 }} img {{ position: absolute }}"
    return print_pdf(PrintRequest(html, css, files={"a.svg": svg}))


def pixels(pdf, program):
    command = [program, "-cropbox", "-r", "200", "-png"]
    png = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout
    return np.asarray(Image.open(io.BytesIO(png)).filter(ImageFilter.GaussianBlur(2)), float)


def crop(writer):
    writer.pages[0].cropbox = RectangleObject([72, 36, 216, 180])


@pytest.mark.parametrize(
    ("name", "change"),
    [
        *((name, None) for name in DRAWINGS),
        ("curves", crop),
        ("curves", lambda writer: writer.pages[0].rotate(90)),
    ],
)
def test_it_looks_like_the_original(need, name, change):
    original = saved(DRAWINGS[name], change)
    theirs, ours = (pixels(pdf, need("pdftoppm")) for pdf in (original, printed(original)))
    assert ours.shape == theirs.shape
    assert (abs(ours - theirs).max(axis=2) > 48).mean() < 0.01


def test_lines_and_words_stay_vectors():
    assert not PdfReader(io.BytesIO(printed(saved(curves)))).pages[0].images


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda writer: writer.add_blank_page(), "has 2 pages"),
        (lambda writer: writer.encrypt("word"), "is damaged or locked"),
    ],
)
def test_what_is_no_figure_is_refused(change, cause):
    with pytest.raises(Mistake, match=cause):
        check((saved(curves, change), {}))
