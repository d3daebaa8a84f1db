"""A lesson on its own, with no course around it, such as a report."""

from msgspec import structs

from polycop.diagnostics import Place
from polycop.document.page import Files
from polycop.pipeline import documents, handouts, pages
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.pipeline.session import Session
from polycop.write import paper, site


def make_alone(session: Session, name: str, langs: list[str], pdf_name: str) -> Files:
    """`<language>/index.html` and `<language>/<pdf_name>` for one lesson, assets and an index."""
    lesson = structs.replace(session.course.lessons[name], number=0)

    def make(context: OutputContext, lang: str) -> Files:
        page = pages.prepare(
            context, documents.linked(context, lesson, lang, "site"), lang, "site", lesson
        )
        pdf = f"{lang}/{pdf_name}"
        page = structs.replace(page, path=f"{lang}/index.html", downloads={"pdf": pdf})
        request = paper.handout(page, pages.theme(context))
        files = {
            pdf: handouts.print_pdf(context, request, pdf, Place(lesson.version(lang).path), [page])
        }
        return files | site.render_page(page, pages.theme(context), "lesson.html")

    files = site.render_assets(pages.theme(OutputContext(session)))
    fronts = {lang: lesson.version(lang).front for lang in langs}
    settings = structs.replace(
        session.course.settings,
        title={lang: front.title for lang, front in fronts.items()},
        subtitle={lang: front.summary for lang, front in fronts.items()},
    )
    course = structs.replace(session.course, settings=settings)
    files["index.html"] = site.render_entry(course, pages.theme(OutputContext(session)))[
        "index.html"
    ]
    for made in make_in_parallel(session, langs, make):
        files |= made
    return files
