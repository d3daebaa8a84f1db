"""Lays a document out, checks it and writes it."""

import atexit
from functools import lru_cache
from typing import Any, NamedTuple

from polycop.diagnostics import mistake
from polycop.document.art import PrintRequest
from polycop.engines.weasyprint import compat, floats, overflow, raw_html, tags, wide_tables
from polycop.engines.weasyprint.art import ArtImage
from polycop.engines.weasyprint.columns import stack_tight_rows
from polycop.engines.weasyprint.fetcher import BASE, Fetcher
from polycop.engines.weasyprint.fonts import font_files, needs_symbols, spell_out
from polycop.engines.weasyprint.log_capture import failing_on_warnings
from polycop.engines.weasyprint.svg import drawings


class _Style(NamedTuple):
    """A parsed style sheet, with the fonts and the counter styles that it may have added to."""

    sheet: Any
    fonts: Any
    counters: Any


def print_document(request: PrintRequest) -> bytes:
    with failing_on_warnings():
        files = {name: drawings.printable(name, data) for name, data in request.files.items()}
        html = compat.HTML(string=request.html, base_url=BASE, url_fetcher=Fetcher(files))
    raw_html.adapt(html.etree_element)
    spell_out(html.etree_element, request.spelled_out)
    svg = (data.decode() for name, data in files.items() if drawings.is_svg(name))
    symbols = needs_symbols("".join([*html.etree_element.itertext(), request.css, *svg]))
    # A document's own fonts must not reach the next one.
    if "@font-face" in request.css + request.html:
        style = _new_style(request.css, symbols)
    else:
        style = _shared_style(request.css, symbols)
    with (
        failing_on_warnings(request.is_forced, request.html),
        compat.patched(floats.place_child, tags.add_tags),
    ):
        if html.etree_element.find(".//{*}math") is not None:
            raise mistake("MathML cannot be printed", hint="write the formula in TeX, between $")
        images = {BASE + address: ArtImage(art, address) for address, art in request.art.items()}
        for _ in range(wide_tables.MAX_LAYOUTS):
            document = compat.render(html, style.sheet, style.fonts, style.counters, images)
            root = html.etree_element
            if not (stack_tight_rows(document, root) or wide_tables.fit_tables(document, root)):
                break
        if not request.is_forced:
            overflow.check(document)
        for page in document.pages:
            # A relative address means nothing on paper.
            page.links = [link for link in page.links if not link[1].startswith(BASE)]
        return bytes(document.write_pdf(pdf_variant="pdf/ua-1"))


def _new_style(css: str, symbols: bool) -> _Style:
    fonts, counters = compat.font_configuration(font_files(symbols=symbols)), compat.CounterStyle()
    with failing_on_warnings():
        sheet = compat.CSS(
            string=css,
            base_url=BASE,
            url_fetcher=Fetcher({}),
            font_config=fonts,
            counter_style=counters,
        )
    return _Style(sheet, fonts, counters)


_shared_style = lru_cache(maxsize=4)(_new_style)
# Python may unload Pango before it frees the fonts, and would then crash on its way out.
atexit.register(_shared_style.cache_clear)
