"""A lesson on its own, with no course around it, such as a report."""

from msgspec import structs

from polycop.diagnostics import Place
from polycop.document.page import Files
from polycop.pipeline import documents, handouts, pages
from polycop.pipeline.session import Session
from polycop.pipeline.work import Work, for_each
from polycop.write import paper, site


def make_alone(session: Session, name: str, codes: list[str], pdf_name: str) -> Files:
    """`<language>/index.html` and `<language>/<pdf_name>` for one lesson, assets and an index."""
    lesson = structs.replace(session.course.lessons[name], number=0)

    def make(work: Work, code: str) -> Files:
        page = pages.prepare(
            work, documents.linked(work, lesson, code, "site"), code, "site", lesson
        )
        pdf = f"{code}/{pdf_name}"
        page = structs.replace(page, path=f"{code}/index.html", downloads={"pdf": pdf})
        request = paper.handout(page, pages.theme(work))
        files = {
            pdf: handouts.print_pdf(work, request, pdf, Place(lesson.version(code).path), [page])
        }
        return files | site.render_page(page, pages.theme(work), "lesson.html")

    files = site.render_assets(pages.theme(Work(session)))
    fronts = {code: lesson.version(code).front for code in codes}
    settings = structs.replace(
        session.course.settings,
        title={code: front.title for code, front in fronts.items()},
        subtitle={code: front.summary for code, front in fronts.items()},
    )
    course = structs.replace(session.course, settings=settings)
    files["index.html"] = site.render_entry(course, pages.theme(Work(session)))["index.html"]
    for made in for_each(session, codes, make):
        files |= made
    return files
