"""Make the site's pages."""

from msgspec import structs

from polycop.cache.reader import Reader
from polycop.diagnostics import Place
from polycop.document.course import Edition, Lesson
from polycop.document.nodes import Body
from polycop.document.page import Art, ContentsEntry, Files, Page
from polycop.document.tree import Document
from polycop.pipeline import documents, ledger
from polycop.pipeline.artwork import make_art
from polycop.pipeline.targets import Target
from polycop.pipeline.work import Work
from polycop.read.load.course import SETTINGS
from polycop.write import site
from polycop.write.theme import Theme


def theme(work: Work) -> Theme:
    """Every output already depends on the whole theme, so its reads need no record."""
    return work.session.once("theme", lambda: Theme(Reader(work.session.facts)))


def prepare(
    work: Work,
    document: Document,
    code: str,
    edition: Edition,
    lesson: Lesson | None = None,
    contents: tuple[ContentsEntry, ...] = (),
) -> Page:
    """A linked document with its art. Nothing is rendered while there is a problem."""
    roots = [document.title, document.summary, document.body, *document.cited]
    languages = work.course.languages
    # A lesson's formats share its drawings. An exam is only ever on paper.
    narrow = lesson is not None
    art = make_art(work, roots, languages[document.language], document.macros, narrow)
    if contents:
        art = work.shared(("listed", code, edition), lambda w: _listed_art(w, contents)) | art
    work.stop_if_faulty()
    return Page(work.course, edition, languages[code], document, art, lesson, contents)


def _listed_art(work: Work, contents: tuple[ContentsEntry, ...]) -> Art:
    """What the titles and summaries of all lessons show, for every page that lists them."""
    art = Art()
    for listed in contents:
        roots, language = (listed.title, listed.summary), work.course.languages[listed.language]
        own = make_art(work, roots, language, (), narrow=False)
        art.formulas.update(own.formulas)
        art.files.update(own.files)
        art.pictures.update(own.pictures)
    return art


def lesson_page(work: Work, name: str, code: str, edition: Edition) -> Page:
    """A lesson, ready for any format."""

    def compute(work: Work) -> Page:
        lesson = work.course.lessons[name]
        document = documents.linked(work, lesson, code, edition)
        return prepare(
            work, document, code, edition, lesson, documents.contents(work, code, edition)
        )

    return work.shared(("page", name, code, edition), compute)


def glossary_page(work: Work, code: str, edition: Edition) -> Page:
    document = work.shared(
        ("glossary", code, edition), lambda w: documents.glossary(w, code, edition)
    )
    return prepare(work, document, code, edition, None, documents.contents(work, code, edition))


def home_page(work: Work, code: str, edition: Edition) -> Page:
    course, place = work.course, Place(SETTINGS)
    language = course.languages[code]
    name = course.wording(course.settings.title, code) or language.words["lessons"]
    title, subtitle = (
        documents.line(work, text, place, language)
        for text in (name, course.wording(course.settings.subtitle, code))
    )
    document = Document(code, title, subtitle, Body(place))
    document = documents.link_apart(work, document, edition, "content")
    return prepare(work, document, code, edition, None, documents.contents(work, code, edition))


def lesson(work: Work, target: Target, downloads: dict[str, str]) -> Files:
    page = lesson_page(work, target.lesson, target.language, target.edition)
    files = _rendered(work, page, target, downloads, "lesson.html")
    is_private = target.edition == "instructor"
    return files | (ledger.entry(page.document, target.path) if is_private else {})


def home(work: Work, target: Target, downloads: dict[str, str]) -> Files:
    page = home_page(work, target.language, target.edition)
    return _rendered(work, page, target, downloads, "home.html")


def glossary(work: Work, target: Target, downloads: dict[str, str]) -> Files:
    page = glossary_page(work, target.language, target.edition)
    return _rendered(work, page, target, downloads, "glossary.html")


def entry(work: Work, target: Target, downloads: dict[str, str]) -> Files:
    return site.render_entry(work.course, theme(work))


def assets(work: Work, target: Target, downloads: dict[str, str]) -> Files:
    return site.render_assets(theme(work))


def _rendered(
    work: Work, page: Page, target: Target, downloads: dict[str, str], template: str
) -> Files:
    page = structs.replace(page, path=target.path, downloads=downloads)
    return site.render_page(page, theme(work), template)
