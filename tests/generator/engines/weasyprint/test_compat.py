"""The patches of engines/weasyprint/compat.py. Each test fails without the one that it names.

Floats, tags, images and the log's wording are features, which test_print_pdf.py covers.
"""

import io
import sys

from PIL import EpsImagePlugin, Image, ImageFile, ImageOps
from pypdf import PdfReader

from polycop.document.art import PrintRequest
from polycop.engines.weasyprint.task import print_pdf
from tests.generator.engines.weasyprint.test_print_pdf import (
    CSS,
    in_new_process,
    lines,
    pages,
    picture,  # noqa: F401
    png,
    printed,
    refusal,
    structure,
)

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0H9V9z"/></svg>'
REQUEST = PrintRequest(
    '<html lang=en><title>T</title>A <img src="a.svg" alt="A">', CSS, files={"a.svg": SVG}
)


def test_printing_leaves_the_process_as_it_was_and_starts_no_program(tmp_path):
    code = f"""import locale, logging, os, warnings
from xml.etree import ElementTree
from PIL import EpsImagePlugin, ImageFile
def state():
    return {{
        "pillow": (ImageFile.LOAD_TRUNCATED_IMAGES, EpsImagePlugin.gs_binary),
        "xml": dict(ElementTree._namespace_map),
        "process": (dict(os.environ), locale.setlocale(locale.LC_ALL), sys.getrecursionlimit()),
        "warnings": list(warnings.filters),
        "logging": (logging.root.level, list(logging.root.handlers), logging.lastResort),
        "collector": (gc.isenabled(), gc.get_threshold()),
    }}
before, programs = state(), []
sys.addaudithook(lambda event, given: event == "subprocess.Popen" and programs.append(given[0]))
print_pdf({REQUEST!r})
print([name for name, value in state().items() if value != before[name]])
print(programs if sys.platform == "linux" else [])"""
    assert in_new_process(code, tmp_path).split() == [b"[]", b"[]"]


def test_the_metadata_has_the_prefixes_that_pdf_ua_prescribes():
    metadata = PdfReader(io.BytesIO(print_pdf(REQUEST))).root_object["/Metadata"].get_data()
    assert b"pdfuaid:part" in metadata


def test_the_default_style_sheet_is_ours():
    assert "PolycopSerif" in str(fonts_of(printed("<p>a</p>"))).replace("-", "")
    assert pages(printed('<p>a<span class="footnote">b</span>'))[0].split() == ["a1", "1.", "b"]


def fonts_of(pdf):
    fonts = PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/Font"].values()
    return [font.get_object()["/BaseFont"] for font in fonts]


def test_the_machines_fonts_are_not_used():
    body = "<p style=\"font-family:'DejaVu Sans',Arial,sans-serif\">a</p>"
    assert all("Polycop" in name for name in fonts_of(printed(body)))
    assert "fonts have no" in refusal("<p>א</p>")


def test_fonts_are_subset_without_the_systems_harfbuzz_subset(monkeypatch):
    expected = print_pdf(REQUEST)
    monkeypatch.setattr(sys.modules["weasyprint.pdf.fonts"], "harfbuzz_subset", None)
    assert print_pdf(REQUEST) == expected
    assert len(expected) < 10_000


def test_a_line_is_justified_unless_its_spaces_would_be_too_wide(picture):  # noqa: F811
    def first_line_end(words):
        wide = '<span style="display:inline-block;width:390px"></span>'
        drawn = picture(printed(f'<p style="text-align:justify">{words} {wide}</p>'))
        return ImageOps.invert(drawn.crop((0, 0, 400, 20))).getbbox()[2]

    assert first_line_end("a few words") < 100
    assert first_line_end("no " * 20) > 395


def test_a_line_is_full_whatever_its_width():
    text = "Le modèle prédit bien le prix de <em>chaque</em> maison"
    widths = range(170, 200)
    page = pages(printed("".join(f'<p style="width:{w}px;line-height:9px">{text}' for w in widths)))
    assert " ".join(page).count("Le modèle prédit bien") == len(widths)


def test_a_footnote_stays_on_the_page_of_its_call():
    call = '<p>CALL<span class="footnote">NOTE</span></p>'
    first, _ = pages(printed(call + lines("a", 26) + f"<p>{'line<br>' * 5}</p>"))
    assert "NOTE" in first


def test_a_running_head_is_an_artifact():
    css = '@page { margin: 30px; @top-center { content: "HEAD" } }'
    content = PdfReader(io.BytesIO(printed("<p>a</p>", css=css))).pages[0].get_contents().get_data()
    assert content.count(b"/MCID") == 1


def test_a_positioned_picture_is_tagged():
    pdf = printed('<img src="a.svg" alt="A" style="position:absolute">', files={"a.svg": SVG})
    assert [(one["/S"], one["/Alt"]) for one in structure(pdf)] == [("/Figure", "A")]


def test_weasyprints_own_pillow_settings_hold_while_it_prints(monkeypatch):
    seen, original = [], Image.open

    def spy(file):
        seen.append((ImageFile.LOAD_TRUNCATED_IMAGES, EpsImagePlugin.gs_binary))
        return original(file)

    monkeypatch.setattr(Image, "open", spy)
    printed('<img src="a.png" alt="A">', files={"a.png": png()})
    assert set(seen) == {(True, False)}


def test_a_picture_that_cannot_be_read_has_its_hint():
    assert "use a PNG, JPEG or SVG" in refusal('<img src="missing.png" alt="A">')
