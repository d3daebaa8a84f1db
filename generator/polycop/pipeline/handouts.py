"""Make the PDFs."""

import posixpath
from collections.abc import Sequence
from urllib.parse import unquote

from msgspec import structs

from polycop.diagnostics import Mistake, Place, Problem
from polycop.document.art import PrintRequest
from polycop.document.nodes import Node
from polycop.document.page import Files, Page
from polycop.document.tree import file_of
from polycop.document.visibility import STUDENT
from polycop.pipeline import pages, tasks
from polycop.pipeline.context import OutputContext
from polycop.pipeline.targets import Target
from polycop.read.load.course import SETTINGS
from polycop.write import book as books
from polycop.write import paper


def print_pdf(
    context: OutputContext,
    request: PrintRequest,
    name: str,
    source: Place,
    shown: Sequence[Page] = (),
    needs_every_glyph: bool = False,
) -> bytes:
    """Equal requests share one PDF, as do the two editions of a lesson with nothing private.

    A character that no font has is printed as its code, with a warning, unless that will not do.
    """
    try:
        return context.start(tasks.PRINT, request, f"PDF {name}")()
    except Mistake as error:
        missing = [one for one in error.problems if one.kind == "glyph"]
        if not missing or needs_every_glyph or request.spelled_out:
            located = [one.at(_place_of(one.subject, shown) or source) for one in error.problems]
            if request.is_forced or needs_every_glyph or not _are_of_notebooks(located, shown):
                raise Mistake(*located) from error
            forced = structs.replace(request, is_forced=True)
            pdf = print_pdf(context, forced, name, source, shown)
            context.diagnostics.extend(structs.replace(one, severity="warning") for one in located)
            return pdf
    first, others = missing[0], len(missing) - 1
    message = first.message + (f", nor {others} more: the codes are" if others else ": its code is")
    warning = structs.replace(first, message=f"{message} printed instead", severity="warning")
    context.diagnostics.add(warning.at(_place_of(first.subject, shown) or source))
    spelled_out = "".join(one.subject for one in missing)
    return print_pdf(
        context, structs.replace(request, spelled_out=spelled_out), name, source, shown
    )


def _are_of_notebooks(problems: Sequence[Problem], shown: Sequence[Page]) -> bool:
    """A notebook was not written for paper, so a flaw there does not cost it its PDF.

    What is placed at the settings is somewhere in the book.
    """
    paths = {one.place.path if one.place else "" for one in problems}
    if any(page.document.body.place.in_notebook for page in shown):
        paths.discard(SETTINGS)
    return all(Place(path).in_notebook for path in paths)


def _place_of(subject: str, shown: Sequence[Page]) -> Place | None:
    """The printer knows no lines, so look for the words or the file that it could not print."""
    if not (words := "".join(subject.split())):
        return None

    def innermost(page: Page, nodes: Sequence[Node]) -> Place | None:
        for node in nodes:
            if place := innermost(page, node.children):
                return place
            name = posixpath.basename(file.path if (file := file_of(node)) else "")
            if (name and name == unquote(posixpath.basename(subject))) or words in "".join(
                page.art.text(node).split()
            ):
                return node.place
        return None

    found = (innermost(page, (page.document.title, page.document.body)) for page in shown)
    return next(filter(None, found), None)


def handout(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    """A sheet is printed for the class, so even the instructor's copy has no solutions."""
    audience = STUDENT if context.course.lessons[target.lesson].is_worksheet else None
    page = pages.lesson_page(context, target.lesson, target.language, target.edition, audience)
    return _printed(context, target, page)


def solutions(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    page = pages.lesson_page(context, target.lesson, target.language, target.edition)
    return _printed(context, target, page) if page.has_solutions else {}


def _printed(context: OutputContext, target: Target, page: Page) -> Files:
    request = paper.handout(page, pages.theme(context))
    source = Place(context.course.lessons[target.lesson].version(target.language).path)
    name = f"{target.edition}/{target.path}"
    return {target.path: print_pdf(context, request, name, source, [page])}


def book(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    lang, edition = target.language, target.edition
    cover = pages.home_page(context, lang, edition)
    lessons = [pages.lesson_page(context, one.lesson.name, lang, edition) for one in cover.contents]
    names = [one.lesson.name for one in cover.contents]
    glossary = (
        pages.glossary_page(context, lang, edition, names) if context.course.glossary else None
    )
    request = books.book(cover, lessons, glossary, pages.theme(context))
    source = Place(SETTINGS)
    shown = [*lessons, glossary] if glossary else lessons
    return {target.path: print_pdf(context, request, f"{edition}/{target.path}", source, shown)}
