import base64
import io
import re
import subprocess
import sys
import zlib

import pytest
from PIL import Image
from pypdf import PdfReader

from polycop.diagnostics import Mistake
from polycop.document.art import FormulaRequest, PdfArt, PrintRequest, Raster
from polycop.engines.mathjax.task import typeset
from polycop.engines.weasyprint.task import print_pdf

CSS = """
@page { size: 400px 600px; margin: 0; @bottom-center { content: "" } }
html { font-size: 12px; line-height: 20px }
figure { break-inside: avoid }
figure img { display: block }
"""
BOX = {"art/box": PdfArt(150, 225, b"q 0 0 150 225 re f Q")}  # 300 pixels tall.
FIGURE = '<figure><img src="art/box" alt="A box"><figcaption>CAPTION</figcaption></figure>'


def printed(body, css=CSS, language="fr", **parts):
    return print_pdf(PrintRequest(f"<html lang={language}><title>T</title>{body}", css, **parts))


def pages(pdf):
    return [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]


def refusal(body, **parts):
    with pytest.raises(Mistake) as caught:
        printed(body, **parts)
    return " ".join(f"{problem.message} | {problem.hint}" for problem in caught.value.problems)


def structure(pdf):
    def elements(node):
        for kid in node["/K"]:
            if isinstance(kid := kid.get_object(), dict) and "/S" in kid:
                yield kid
                yield from elements(kid)

    return list(elements(PdfReader(io.BytesIO(pdf)).root_object["/StructTreeRoot"]["/K"]))


def png():
    Image.new("RGB", (4, 4), "red").save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def lines(name, count):
    return "".join(f"<p>{name}{number}.</p>" for number in range(count))


@pytest.fixture
def picture(need):
    def draw(pdf):
        command = [need("pdftoppm"), "-r", "96", "-png", "-singlefile", "-"]
        drawn = subprocess.run(command, input=pdf, capture_output=True, check=True)
        assert not drawn.stderr
        return Image.open(io.BytesIO(drawn.stdout)).convert("RGB")

    return draw


def test_a_formula_is_tagged_and_takes_the_colour_and_size_of_its_text(picture):
    formula = typeset(FormulaRequest(r"\rule{1em}{1em} x", False))
    body = '<p style="color:red;font-size:100px"><img src="math/a" alt="½ x³"></p>'
    pdf = printed(body, art={"math/a": formula.pdf})
    assert [(one["/S"], one.get("/Alt")) for one in structure(pdf)][1] == ("/Formula", "½ x³")
    drawn = picture(pdf)
    assert [drawn.getpixel((x, 50)) for x in (2, 105)] == [(255, 0, 0)] * 2
    assert drawn.getpixel((110, 10)) == (255, 255, 255)


def test_art_keeps_its_shapes_opacity_and_pixels(picture):
    raster = Raster(1, 2, zlib.compress(bytes([0, 255, 0] * 2)), zlib.compress(bytes([255, 0])))
    content = b"q /half gs 0 g /square Do Q q 75 0 0 75 75 0 cm /pixels Do Q"
    shapes = {"square": b"0 0 75 30 re f"}
    art = PdfArt(150, 75, content, shapes, {"half": (0.5, 1)}, {"pixels": raster})
    drawn = picture(printed('<img src="art/a" alt="A">', art={"art/a": art}))
    assert drawn.getpixel((50, 10)) == drawn.getpixel((150, 95)) == (255, 255, 255)
    assert drawn.getpixel((50, 90)) == pytest.approx((128, 128, 128), abs=2)
    assert drawn.getpixel((150, 5)) == (0, 255, 0)


def test_a_glyph_is_stored_once():
    art = {f"math/{n}": typeset(FormulaRequest("x" * n, False)).pdf for n in range(1, 6)}
    pdf = printed("".join(f'<img src="{address}" alt="x">' for address in art), art=art)
    assert len(PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/XObject"]) == 1


def test_only_the_requests_files_are_read(tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    address = (tmp_path / "a.png").as_uri()
    assert "course's own files" in refusal(f'<img src="{address}" alt="A">')
    assert "course's own files" in refusal(f'<link rel="attachment" href="{address}">')
    assert "missing.png" in refusal('<img src="missing.png" alt="A">')
    inline = base64.b64encode(png()).decode()
    body = f'<img src="é b.png" alt="A"><img src="data:image/png;base64,{inline}" alt="B">'
    assert len(PdfReader(io.BytesIO(printed(body, files={"é b.png": png()}))).pages[0].images) == 2


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>中</p>", "'中' (U+4E2D CJK UNIFIED IDEOGRAPH-4E2D)"),
        ('<a href="#nowhere">x</a>', "nowhere"),
        ('<p id="a">x</p><p id="a">y</p>', "twice"),
        ("<style>p { colour: red }</style><p>x</p>", "colour"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "MathML cannot be printed"),
        ('<svg width="9" height="9"><rect width="9" height="9"/></svg>', "has no description"),
        ('<img src="art/box" alt="">', "has no description"),
        ('<img src="bad.svg" alt="A">', "bad.svg"),
        (f"<p>{'w' * 80}</p>", "runs off the page"),
        (
            '<img src="art/box" alt="Tall" style="height:900px;width:9px">',
            "'Tall' runs off the foot",
        ),
        (f"<table><tr><td><nobr style='white-space:nowrap'>{'word ' * 80}</table>", "runs off"),
    ],
)
def test_what_would_be_silent_is_an_error(body, expected):
    files = {"bad.svg": b"<svg"} if "bad.svg" in body else {}
    assert expected in refusal(body, art=BOX, files=files)


def test_a_faulty_stylesheet_fails_every_time():
    for _ in range(2):
        assert "print.css" in refusal("<p>x</p>", css="p { colour: red }")


def test_a_wide_table_shrinks_to_fit():
    cells = "".join(f"<td>cell{n:02}" for n in range(15))
    assert "cell14" in pages(printed(f"<table><tr>{cells}</table>"))[0]


def test_text_moves_ahead_of_a_figure_that_does_not_fit():
    first, second = pages(printed(lines("a", 20) + FIGURE + lines("b", 15), art=BOX))
    assert "b7." in first
    assert second.split() == ["CAPTION", *(f"b{n}." for n in range(8, 15))]


@pytest.mark.parametrize("before", range(10, 31))
def test_floating_keeps_every_word_once_and_in_order(before):
    long = "<p>" + " ".join(f"w{n}." for n in range(90)) + "</p>"
    figures = [
        FIGURE.replace("CAPTION", f'f{n}.<span class="footnote">n{n}.</span>') for n in range(3)
    ]
    body = lines("a", before) + figures[0] + figures[1] + long + "<h2>b0.</h2>" + figures[2]
    text = " ".join(pages(printed(body + lines("c", 4), art=BOX)))
    for name, count in (("a", before), ("f", 3), ("n", 3), ("w", 90), ("b", 1), ("c", 4)):
        assert re.findall(rf"{name}(\d+)\.", text) == [str(n) for n in range(count)]


def test_a_paragraph_over_two_pages_is_one_element_and_may_have_its_own_language():
    pdf = printed(f'<h1>A</h1><h4>B</h4><p lang="bg">{"дума " * 600}</p>')
    assert len(pages(pdf)) == 2
    kinds = [(one["/S"], one.get("/Lang")) for one in structure(pdf)]
    assert kinds == [("/H1", None), ("/H2", None), ("/P", "bg")]


def test_a_relative_link_leads_nowhere_rather_than_astray():
    pdf = printed('<a href="other.html">a</a> <a href="https://example.org/">b</a>')
    links = PdfReader(io.BytesIO(pdf)).pages[0]["/Annots"]
    assert [link.get_object()["/A"]["/URI"] for link in links] == ["https://example.org/"]


def test_bulgarian_has_its_own_letterforms(picture):
    drawn = [picture(printed("<p>вгджзклптцшщю ѝ</p>", language=code)) for code in ("bg", "ru")]
    assert drawn[0].tobytes() != drawn[1].tobytes()


def in_new_process(code, folder):
    start = "from polycop.engines.weasyprint.task import *; import sys\n"
    run = subprocess.run([sys.executable, "-c", start + code], cwd=folder, capture_output=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_the_bytes_depend_on_the_request_alone(tmp_path):
    printed("<p><b>Autre</b> <code>chose</code></p>")
    request = PrintRequest(
        '<html lang=fr><title>T</title><p><b>Œuf</b> <img src="a.png" alt="A">',
        CSS,
        files={"a.png": png()},
    )
    code = f"sys.stdout.buffer.write(print_pdf({request!r}))"
    assert in_new_process(code, tmp_path) == print_pdf(request)


def test_without_pango_the_mistake_says_what_to_install(tmp_path):
    code = """import cffi
def missing(*_): raise OSError("cannot load library")
cffi.FFI.dlopen = missing
try: print_pdf(PrintRequest("", ""))
except Exception as error: print(error.problems[0].message, error.problems[0].hint)"""
    said = in_new_process(code, tmp_path).decode()
    assert said.startswith("PDF needs Pango")
    assert all(system in said for system in ("Debian", "Ubuntu", "Fedora", "macOS", "Windows"))


def test_an_authors_svg_is_lettered_in_our_fonts():
    svg = """<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20">
        <text y="15" font-family="DejaVu Sans">Точност</text></svg>"""
    pdf = printed('<img src="a.svg" alt="A">', files={"a.svg": svg.encode()})
    (font,) = PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/Font"].values()
    assert "Polycop" in font.get_object()["/BaseFont"]


def test_a_heading_passes_a_figure_only_with_its_text():
    tall = '<p style="height:190px;break-inside:avoid">TEXT</p>'
    _, second = pages(printed(lines("a", 20) + FIGURE + "<h2>HEADING</h2>" + tall, art=BOX))
    assert second.split() == ["CAPTION", "HEADING", "TEXT"]


def test_a_figure_does_not_part_a_paragraph_from_its_formula():
    text = f"<p>{'word ' * 200}END</p><p style='break-before:avoid'>FORMULA</p><p>AFTER</p>"
    _, second = pages(printed(lines("a", 20) + FIGURE + text, art=BOX))
    assert second.split()[-4:] == ["END", "FORMULA", "CAPTION", "AFTER"]


@pytest.mark.parametrize("count", range(40, 140, 12))
def test_a_figure_never_comes_between_a_lead_in_and_its_formula(count):
    formula = "<p style='height:70px;break-before:avoid;break-inside:avoid'>FORMULA</p>"
    body = lines("a", 20) + FIGURE + f"<p style='widows:9'>{'word ' * count}END</p>{formula}"
    assert "END FORMULA" in " ".join(" ".join(pages(printed(body, art=BOX))).split())


def test_a_figure_in_a_block_waits_its_turn():
    small = "<div><figure>LATER</figure></div>"
    _, second = pages(printed(lines("a", 20) + FIGURE + small, art=BOX))
    assert second.split() == ["CAPTION", "LATER"]
