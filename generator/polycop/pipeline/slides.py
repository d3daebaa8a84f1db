"""Make a lesson's slides, for the browser and as a PDF."""

from msgspec import structs

from polycop.diagnostics import Place
from polycop.document.nodes import Node
from polycop.document.page import Files
from polycop.document.tree import is_like
from polycop.pipeline import pages
from polycop.pipeline.context import OutputContext
from polycop.pipeline.handouts import print_pdf
from polycop.pipeline.targets import Target
from polycop.write.slides.deck import on_paper, on_screen, pdf_path
from polycop.write.slides.layout import lay_out


def deck(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    page = pages.lesson_page(context, target.lesson, target.language, target.edition)
    page = structs.replace(page, path=target.path)
    if context.course.lessons[target.lesson].is_worksheet:
        document = structs.replace(page.document, body=page.document.body.rewrite(_projected))
        page = structs.replace(page, document=document)
    slides, theme, path = lay_out(page), pages.theme(context), pdf_path(page)
    source = Place(context.course.lessons[target.lesson].version(target.language).path)
    pdf = print_pdf(
        context, on_paper(page, slides, theme), f"{target.edition}/{path}", source, [page]
    )
    return on_screen(page, slides, theme) | {path: pdf}


def _projected(node: Node) -> tuple[Node]:
    """A lesson's exercises are homework, but a sheet's are what the class is there for."""
    if is_like(node, "exercise"):
        return (structs.replace(node, marks=(*node.marks, "slide")),)
    return (node,)
