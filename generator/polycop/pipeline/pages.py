"""Make the site's pages."""

from collections.abc import Collection

from msgspec import structs

from polycop.cache.reader import Reader
from polycop.diagnostics import Place
from polycop.document.course import HOME, Edition, Lesson
from polycop.document.nodes import Body, Cell, Starter
from polycop.document.page import Art, ContentsEntry, Files, Page
from polycop.document.tree import Document
from polycop.document.visibility import Audience
from polycop.pipeline import documents, published_numbers
from polycop.pipeline.artwork import make_art
from polycop.pipeline.context import OutputContext
from polycop.pipeline.exercise_files import linked_data
from polycop.pipeline.glossary import linked_glossary
from polycop.pipeline.logo import course_logo
from polycop.pipeline.targets import Target
from polycop.read.load.course import SETTINGS
from polycop.write import site
from polycop.write.theme import Theme


def theme(context: OutputContext) -> Theme:
    """Every output already depends on the whole theme, so its reads need no record."""
    session, accent = context.session, context.course.settings.accent
    return session.once("theme", lambda: Theme(Reader(session.fingerprints), accent))


def prepare(
    context: OutputContext,
    document: Document,
    lang: str,
    edition: Edition,
    lesson: Lesson | None = None,
    contents: tuple[ContentsEntry, ...] = (),
) -> Page:
    """A linked document with its art. Nothing is rendered while there is a problem."""
    roots = [document.title, document.summary, document.body, *document.cited]
    languages = context.course.languages
    # A lesson's formats share its drawings. An exam is only ever on paper.
    narrow = lesson is not None
    art = make_art(context, roots, languages[document.language], document.macros, narrow)
    if contents:
        art = context.shared(("listed", lang, edition), lambda w: _listed_art(w, contents)) | art
    logo = course_logo(context, lang)
    context.diagnostics.raise_errors()
    course = context.course
    return Page(course, edition, languages[lang], document, art, lesson, contents, logo=logo)


def _listed_art(context: OutputContext, contents: tuple[ContentsEntry, ...]) -> Art:
    """What the titles and summaries of all lessons show, for every page that lists them."""
    languages = context.course.languages
    parts = [
        make_art(context, (one.title, one.summary), languages[one.language], (), narrow=False)
        for one in contents
    ]
    return Art(
        formulas={key: value for part in parts for key, value in part.formulas.items()},
        files={key: value for part in parts for key, value in part.files.items()},
        pictures={key: value for part in parts for key, value in part.pictures.items()},
    )


def lesson_page(
    context: OutputContext, name: str, lang: str, edition: Edition, audience: Audience | None = None
) -> Page:
    """A lesson, ready for any format. `audience` replaces the edition's own."""

    def compute(context: OutputContext) -> Page:
        lesson = context.course.lessons[name]
        document = documents.linked(context, lesson, lang, edition, audience)
        return prepare(
            context, document, lang, edition, lesson, documents.contents(context, lang, edition)
        )

    return context.shared(("page", name, lang, edition, audience), compute)


def glossary_page(
    context: OutputContext, lang: str, edition: Edition, lessons: Collection[str]
) -> Page:
    """`lessons` are those that it may link to."""
    document = linked_glossary(context, lang, edition, lessons)
    return prepare(
        context, document, lang, edition, None, documents.contents(context, lang, edition)
    )


def home_page(context: OutputContext, lang: str, edition: Edition) -> Page:
    course, place = context.course, Place(SETTINGS)
    language = course.languages[lang]
    name = course.wording(course.settings.title, lang) or language.words["lessons"]
    title, subtitle = (
        documents.line(context, text, place, language)
        for text in (name, course.wording(course.settings.subtitle, lang))
    )
    document = Document(lang, title, subtitle, Body(place))
    document = documents.link_apart(context, document, edition, "content")
    return prepare(
        context, document, lang, edition, None, documents.contents(context, lang, edition)
    )


def lesson(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    page = lesson_page(context, target.lesson, target.language, target.edition)
    if "solutions" in downloads and not page.has_solutions:
        downloads = {kind: path for kind, path in downloads.items() if kind != "solutions"}
    files = _rendered(context, page, target, downloads, "lesson.html")
    is_private = target.edition == "instructor"
    return files | (published_numbers.entry(page.document, target.path) if is_private else {})


def home(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    page = home_page(context, target.language, target.edition)
    if (text := context.course.lessons.get(HOME)) and text.is_in(target.edition):
        own, cover = lesson_page(context, HOME, target.language, target.edition), page.document
        cited = {work.id: work for work in (*cover.cited, *own.document.cited)}
        document = structs.replace(
            own.document, title=cover.title, summary=cover.summary, cited=(*cited.values(),)
        )
        page = structs.replace(page, document=document, art=page.art | own.art)
    return _rendered(context, page, target, downloads, "home.html")


def glossary(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    page = glossary_page(context, target.language, target.edition, downloads)
    return _rendered(context, page, target, {}, "glossary.html")


def entry(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    logo = course_logo(context, context.course.settings.languages[0])
    return site.render_entry(context.course, theme(context), logo)


def assets(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    return site.render_assets(theme(context))


def _rendered(
    context: OutputContext, page: Page, target: Target, downloads: dict[str, str], template: str
) -> Files:
    editors = (one for one in page.document.body.find(Starter) if not one.lacks)
    data = {path: context.reader.binary(path) for one in editors for _, path in one.files}
    if "notebook" in downloads and page.lesson:
        # The notebook carries these files, so they are no secret.
        listed = (cell for cell in page.document.body.find(Cell) if cell.code)
        paths = linked_data(context.reader, page.lesson.folder, listed)
        data |= {path: context.reader.binary(path) for path in paths}
    art = page.art | Art(files=data) if data else page.art
    page = structs.replace(page, path=target.path, downloads=downloads, art=art)
    return site.render_page(page, theme(context), template)
