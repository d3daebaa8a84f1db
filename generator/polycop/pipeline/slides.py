"""Make a lesson's slides, for the browser and as a PDF."""

from msgspec import structs

from polycop.diagnostics import Place
from polycop.document.page import Files
from polycop.pipeline import pages
from polycop.pipeline.context import OutputContext
from polycop.pipeline.handouts import print_pdf
from polycop.pipeline.targets import Target
from polycop.write.slides.deck import on_paper, on_screen, pdf_path
from polycop.write.slides.layout import lay_out


def deck(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    page = pages.lesson_page(context, target.lesson, target.language, target.edition)
    page = structs.replace(page, path=target.path)
    slides, theme, path = lay_out(page), pages.theme(context), pdf_path(page)
    source = Place(context.course.lessons[target.lesson].version(target.language).path)
    pdf = print_pdf(
        context, on_paper(page, slides, theme), f"{target.edition}/{path}", source, [page]
    )
    return on_screen(page, slides, theme) | {path: pdf}
