"""Lays a document out, checks it and writes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import weasyprint

from polycop.diagnostics import mistake
from polycop.document.art import PrintRequest
from polycop.engines.weasyprint import floats, lines, margins, raw, tags
from polycop.engines.weasyprint.art import ArtImage
from polycop.engines.weasyprint.complaints import complaints
from polycop.engines.weasyprint.sources import BASE, Fetcher, needs_signs, new_fonts, subset_font
from polycop.engines.weasyprint.svg import drawings

#: WeasyPrint has no setting for these: the module, the function, and what stands in for it.
REPLACEMENTS: list[tuple[Any, str, Any]] = [
    (weasyprint.pdf, "add_tags", tags.add_tags),
    (weasyprint.layout.block, "_in_flow_layout", floats.in_flow_layout),
    (weasyprint.layout.block, "_linebox_layout", lines.linebox_layout),
    (weasyprint.layout.inline, "justify_line", lines.justify_line),
    (weasyprint.layout.inline, "split_first_line", lines.split_first_line),
    (weasyprint.pdf.fonts.Font, "subset", subset_font),
]
_DEFAULTS = weasyprint.CSS(string=Path(__file__).with_name("defaults.css").read_text("utf-8"))


class _Html(weasyprint.HTML):  # type: ignore[misc]
    def _ua_stylesheets(self, forms: bool = False) -> list[Any]:
        return [_DEFAULTS]


def print_document(request: PrintRequest) -> bytes:
    with complaints():
        files = {name: drawings.printable(name, data) for name, data in request.files.items()}
        html = _Html(string=request.html, base_url=BASE, url_fetcher=Fetcher(files))
    raw.adapt(html.etree_element)
    svg = (data.decode() for name, data in files.items() if drawings.is_svg(name))
    signs = needs_signs("".join([*html.etree_element.itertext(), request.css, *svg]))
    # A document's own fonts must not reach the next one.
    if "@font-face" in request.css + request.html:
        sheet, fonts, counters = _parse(request.css, new_fonts(signs))
    else:
        sheet, fonts, counters = _shared(request.css, signs)
    with complaints(), _replaced():
        if html.etree_element.find(".//{*}math") is not None:
            raise mistake("MathML cannot be printed", hint="write the formula in TeX, between $")
        images = {BASE + address: ArtImage(art, address) for address, art in request.art.items()}
        for _ in range(margins.ATTEMPTS):
            document = html.render(fonts, counters.copy(), stylesheets=[sheet], cache=images)
            if not margins.shrink_tables(document):
                break
        margins.check(document)
        for page in document.pages:
            # A relative address means nothing on paper.
            page.links = [link for link in page.links if not link[1].startswith(BASE)]
        return bytes(document.write_pdf(pdf_variant="pdf/ua-1"))


@lru_cache(maxsize=4)
def _shared(css: str, signs: bool) -> tuple[Any, Any, Any]:
    return _parse(css, new_fonts(signs))


def _parse(css: str, fonts: Any) -> tuple[Any, Any, Any]:
    counters = weasyprint.html.UA_COUNTER_STYLE.copy()
    with complaints():
        sheet = weasyprint.CSS(
            string=css,
            base_url=BASE,
            url_fetcher=Fetcher({}),
            font_config=fonts,
            counter_style=counters,
        )
    return sheet, fonts, counters


@contextmanager
def _replaced() -> Iterator[None]:
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in REPLACEMENTS]
    for owner, name, replacement in REPLACEMENTS:
        setattr(owner, name, replacement)
    try:
        yield
    finally:
        for owner, name, original in originals:
            setattr(owner, name, original)
