"""Make a lesson's slides, for the browser and as a PDF."""

from msgspec import structs

from polycop.diagnostics import Place
from polycop.document.nodes import Node
from polycop.document.page import Files, Page
from polycop.document.slides import WrittenSlide
from polycop.document.tree import is_like
from polycop.document.visibility import audience_of, visible_to
from polycop.pipeline import documents, pages
from polycop.pipeline.context import OutputContext
from polycop.pipeline.handouts import print_pdf
from polycop.pipeline.targets import Target
from polycop.read.link.shown import with_shown_parts
from polycop.write.slides.deck import on_paper, on_screen, pdf_path
from polycop.write.slides.layout import lay_out


def deck(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    page = deck_page(context, target)
    slides, theme, path = lay_out(page), pages.theme(context), pdf_path(page)
    source = Place(context.course.lessons[target.lesson].version(target.language).path)
    pdf = print_pdf(
        context, on_paper(page, slides, theme), f"{target.edition}/{path}", source, [page]
    )
    return on_screen(page, slides, theme) | {path: pdf}


def deck_page(context: OutputContext, target: Target) -> Page:
    """The lesson with its written slides, which no other output gets."""
    course, lang, edition = context.course, target.language, target.edition
    lesson = course.lessons[target.lesson]
    whole = documents.numbered(context, lesson, lang, with_slides=True)
    if whole.body.child(WrittenSlide):
        body = with_shown_parts(whole.body, course.blocks, context.diagnostics)
        seen = structs.replace(whole, body=visible_to(audience_of(course, lesson, edition), body))
        linked = documents.link(context, seen, lesson, lang, edition, whole.body)
        page = pages.prepare(context, linked, lang, edition, lesson)
    else:
        page = pages.lesson_page(context, lesson.name, lang, edition)
    document = page.document
    if lesson.is_worksheet:
        document = structs.replace(document, body=document.body.rewrite(_projected))
    return structs.replace(page, path=target.path, document=document)


def _projected(node: Node) -> tuple[Node]:
    """A lesson's exercises are homework, but a sheet's are what the class is there for."""
    if is_like(node, "exercise"):
        return (structs.replace(node, marks=(*node.marks, "slide")),)
    return (node,)
