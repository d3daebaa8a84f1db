import io
import random

import pytest
from PIL import Image
from pypdf import PdfReader

from polycop.diagnostics import Mistake
from polycop.document.art import PrintRequest
from polycop.engines.pictures.task import check
from polycop.engines.weasyprint.svg.values import evaluated, substituted
from polycop.engines.weasyprint.task import print_pdf

NOISE = Image.frombytes("RGB", (64, 48), random.Random(0).randbytes(64 * 48 * 3))
XHTML = 'xmlns="http://www.w3.org/1999/xhtml"'


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def svg(content):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">{content}</svg>'.encode()


def converted(data):
    return Image.open(io.BytesIO(check((data, {})).converted))


def printed(drawing):
    html = '<html lang=en><title>T</title><img alt=A src="files/d.svg" style="display:block">'
    css = "@page { size: 200px 100px; margin: 0 }"
    return print_pdf(PrintRequest(html, css, files={"files/d.svg": drawing}))


def pixels(drawing):
    (image,) = PdfReader(io.BytesIO(printed(drawing))).pages[0].images
    return image.image.convert("RGBA").resize((200, 100))


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "is empty"),
        (b"<!DOCTYPE html><html>Not found", "is a web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"%PDF-1.7", "is damaged or locked"),
        (b"Some words", "is not a picture"),
        *(
            (saved(NOISE, kind)[:-300], "damaged|not a picture")
            for kind in ("PNG", "JPEG", "GIF", "WEBP")
        ),
        (saved(Image.new("1", (9000, 9000)), "PNG"), "million pixels"),
        (svg("<g>"), "not well-formed"),
        (svg("<g>" * 200 + "</g>" * 200), "nests more than"),
        (svg('<image href="https://example.org/a.png"/>'), "not in the course"),
        (svg('<use href="icons.svg#a"/>'), "takes a shape"),
        (svg("<style>@import url(theme.css);</style>"), "takes a style"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_picture_is_refused(data, said):
    with pytest.raises(Mistake, match=said):
        check((data, {}))


def test_a_truncated_picture_is_refused_by_a_worker_that_has_printed():
    print_pdf(PrintRequest("<html lang=en><title>T</title>A", ""))
    animation = saved(NOISE, "GIF", save_all=True, append_images=[NOISE.rotate(90)])
    assert check((animation, {})).suffix == ".gif"
    for data in (saved(NOISE, "PNG"), animation):
        with pytest.raises(Mistake, match="is damaged"):
            check((data[:-300], {}))


def test_what_a_browser_or_a_pdf_would_spoil_is_converted():
    assert converted(saved(NOISE, "TIFF")).tobytes() == NOISE.tobytes()
    assert converted(saved(Image.new("I;16", (4, 4), 0x8080), "PNG")).getpixel((0, 0)) == 128
    cyan = converted(saved(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), "JPEG"))
    assert cyan.getpixel((0, 0)) == pytest.approx((0, 255, 255), abs=3)
    (exif := Image.Exif())[0x0112] = 6
    upright = converted(saved(NOISE, "JPEG", exif=exif))
    assert (upright.size, upright.getexif().get(0x0112)) == ((48, 64), None)
    assert not check((saved(NOISE, "JPEG"), {})).converted


def test_pictures_are_checked_and_completed_for_the_site(project):
    project.write("content/01-one/photo.png", saved(NOISE, "JPEG"))
    project.write("content/01-one/d.svg", svg('<image href="photo.png" width="9" height="9"/>'))
    project.lesson("![A](photo.png)\n\n![B](d.svg)")
    project.build()
    folder = project.root / "build/site/en/one"
    assert next(folder.glob("photo*.jpg")).read_bytes() == saved(NOISE, "JPEG")
    assert b"data:image/jpeg;base64," in next(folder.glob("d-*.svg")).read_bytes()
    project.write("content/01-one/photo.png", b"")
    problem = project.problems()[0]
    assert (problem.place.line, problem.message) == (4, "content/01-one/photo.png is empty")


def test_html_labels_are_printed_as_text():
    label = f'<foreignObject width="100" height="48"><div {XHTML}>First<br/>Second</div>'
    pdf = printed(svg(label + "</foreignObject>"))
    assert PdfReader(io.BytesIO(pdf)).pages[0].extract_text().split() == ["First", "Second"]


def test_a_label_of_draw_io_is_centred_on_its_anchor():
    box = "display:flex;align-items:unsafe center;width:78px;height:1px;padding-top:30px"
    label = (
        '<switch><foreignObject width="100%" height="100%">'
        f'<div {XHTML} style="{box};margin-left:101px"><div style="text-align:center">HHHH</div>'
        "</div></foreignObject><text>HH…</text></switch>"
    )
    left, top, right, bottom = pixels(svg(label)).getchannel("A").getbbox()
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((140, 30), abs=2)


def test_styles_and_filters_reach_the_paper():
    style = "<style>svg { --a: #f00 } rect { fill: color-mix(in srgb, var(--a) 25%, blue) }</style>"
    blur = '<filter id="f"><feGaussianBlur stdDeviation="3"/></filter>'
    image = pixels(svg(style + blur + '<rect width="100" height="100" filter="url(#f)"/>'))
    assert image.getpixel((50, 50)) == pytest.approx((64, 0, 191, 255), abs=2)
    assert 20 < image.getpixel((102, 50))[3] < 128


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("var(--no, var(--grey))", "#808080"),
        ("light-dark(rgb(1 2 3 / 0.5), red)", "rgba(1,2,3,0.5)"),
        ("hsl(120, 100%, 25%)", "rgb(0,128,0)"),
        ("calc(2 * (1px + 2px) - 4px / 2)", "4"),
        ("color(from var(--grey) srgb calc(1 - r) clamp(0, g * 9, 1) 0)", "rgb(127,255,0)"),
        ("color(from var(--grey) srgb-linear r g b)", "rgb(128,128,128)"),
    ],
)
def test_css_functions(css, expected):
    assert evaluated(substituted(css, {"--grey": "#808080"})) == expected


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("<text>中</text>", "U.4E2D"),
        (f"<foreignObject><table {XHTML}/></foreignObject>", "label with <table>"),
        ('<rect fill="color-mix(in oklab, red, blue)"/>', "style that cannot be printed"),
        ('<rect style="--a: var(--a); fill: var(--a)"/>', "style that cannot be printed"),
    ],
)
def test_what_cannot_be_printed_is_refused(content, said):
    with pytest.raises(Mistake, match=f"the drawing 'd.svg' has .*{said}"):
        printed(svg(content))
