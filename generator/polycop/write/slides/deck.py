"""The files of a deck: the class's window, the presenter's, and the PDF."""

import posixpath

from markupsafe import Markup
from msgspec import structs

from polycop.document.art import PrintRequest
from polycop.document.page import Files, Page
from polycop.write.colours import with_colours
from polycop.write.print_assets import PrintAssets
from polycop.write.slides.layout import Slide
from polycop.write.slides.writers import PrintedSlideWriter, ScreenSlideWriter
from polycop.write.theme import Theme

_PRESENTER = "presenter.html"
_PRINT_STYLES = (
    "styles/slides.css",
    "styles/layout-slides.css",
    "styles/cells-slides.css",
    "styles/slides-print.css",
)


def pdf_path(page: Page) -> str:
    return posixpath.splitext(page.path)[0] + ".pdf"


def on_screen(page: Page, slides: list[Slide], theme: Theme) -> Files:
    """The class's window holds no note, in either edition."""
    files = _window(page, slides, theme, "slides.html")
    if page.edition == "instructor":
        path = posixpath.join(posixpath.dirname(page.path), _PRESENTER)
        files |= _window(structs.replace(page, path=path), slides, theme, "slides-presenter.html")
    return files


def _window(page: Page, slides: list[Slide], theme: Theme, template: str) -> Files:
    writer = ScreenSlideWriter(page, theme)
    html = theme.render(
        template,
        page=page,
        slides=slides,
        writer=writer,
        setting=writer.setting,
        words=page.language.words,
        pdf=pdf_path(page),
        presenter=_PRESENTER,
        glyphs=lambda: Markup(writer.web.glyphs()),
    )
    return writer.web.files | {page.path: html.encode()}


def on_paper(page: Page, slides: list[Slide], theme: Theme) -> PrintRequest:
    assets = PrintAssets()
    writer = PrintedSlideWriter(page, assets)
    html = theme.render(
        "slides-print.html", page=page, slides=slides, writer=writer, setting=writer.setting
    )
    css = with_colours(theme.colours, "\n".join(map(theme.reader.theme_text, _PRINT_STYLES)))
    return PrintRequest(html, css, assets.art, assets.files)
