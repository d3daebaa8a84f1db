"""The pages and assets of the site."""

import posixpath
from functools import partial
from urllib.parse import urlsplit

from markupsafe import Markup
from msgspec import structs

from polycop.document.course import Course
from polycop.document.nodes import Heading, Node
from polycop.document.page import ContentsEntry, Files, Page
from polycop.document.pictures import Logo
from polycop.resources import VENDOR
from polycop.write.bibliography import bibliography
from polycop.write.colours import COLOURS
from polycop.write.light_dark import with_fallbacks
from polycop.write.search import search_script
from polycop.write.settings import course_setting, linked_setting, public_address
from polycop.write.theme import Theme
from polycop.write.web import WebWriter
from polycop.write.writer import unlinked

#: Each bundle is these theme files, one after the other. The colours come second because a
#: course's copy of the first stylesheet may start with `@import`, which no rule can precede.
_BUNDLES = {
    "site.css": (
        "styles/site.css styles/colours.css styles/text.css styles/layout.css"
        " styles/cells.css styles/code.css styles/sliders.css styles/reading.css styles/search.css"
        " styles/formulas.css styles/custom.css"
    ),
    "site.js": (
        "scripts/site.js scripts/overflow.js scripts/zoom.js scripts/quiz.js"
        " scripts/search-words.js scripts/search-index.js scripts/search-match.js scripts/search.js"
        " scripts/sliders.js scripts/saved.js scripts/editor.js scripts/code.js"
    ),
    "slides.css": (
        "styles/slides.css styles/colours.css styles/layout-slides.css styles/sliders.css"
        " styles/cells-slides.css styles/formulas.css styles/slides-screen.css"
        " styles/slides-presenter.css"
    ),
    "slides.js": "scripts/slides.js scripts/slides-presenter.js scripts/sliders.js",
}


class Section(Heading, frozen=True):
    """A heading, as the templates get it for the outline of a page."""

    @property
    def attrs(self) -> dict[str, str]:
        """Courses' own copies of lesson.html read `section.attrs.level`."""
        return {"level": str(self.level)}


def render_page(page: Page, theme: Theme, template: str) -> Files:
    writer, course, code = WebWriter(page, theme), page.course, page.language.code
    body = page.document.body
    previous, following = _neighbours(page)
    html = theme.render(
        template,
        page=page,
        words=page.language.words,
        setting=writer.setting,
        url=writer.url,
        logo=writer.logo,
        path_in=lambda other: other + page.path.removeprefix(code),
        public=partial(public_address, course),
        label=partial(_label, writer),
        markup=lambda title: Markup(writer.inner(title)),
        with_links=partial(linked_setting, course, code=code),
        navigation=partial(_navigation, writer),
        previous=previous,
        next=following,
        body=Markup(writer.write(body)),
        sections=_sections(body),
        notes=[(node, Markup(text)) for node, text in writer.notes],
        references=Markup(bibliography(writer)),
        glyphs=lambda: Markup(writer.glyphs()),
    )
    files = writer.files | {page.path: html.encode()}
    if page.contents:
        path = posixpath.join(posixpath.dirname(page.path), "search.js")
        files[path] = search_script(page, writer.address)
    return files


def _sections(body: Node) -> list[Section]:
    headings = (node for node in body.children if isinstance(node, Heading))
    return [Section(*structs.astuple(one)) for one in headings if one.level <= 3]


def _label(writer: WebWriter, title: Node) -> Markup:
    return Markup(writer.inner(unlinked(title)))


def _neighbours(page: Page) -> tuple[ContentsEntry | None, ContentsEntry | None]:
    if not page.lesson or not page.contents:
        return None, None
    contents = page.contents
    rank = [entry.lesson.name for entry in contents].index(page.lesson.name)
    return contents[rank - 1] if rank else None, next(iter(contents[rank + 1 : rank + 2]), None)


def _navigation(writer: WebWriter) -> Markup:
    """Every page lists every lesson, so rendering the list for each would take quadratic time."""
    page, theme, code = writer.page, writer.theme, writer.page.language.code

    def render() -> tuple[str, WebWriter]:
        # Seen from a folder that is no lesson's, all links take the same form.
        path = f"{code}/index.html" if page.path.count("/") < 2 else f"{code}/index/index.html"
        own = WebWriter(structs.replace(page, path=path), theme)
        variables: dict[str, object] = {"url": own.url, "label": partial(_label, own), "code": code}
        variables["words"] = page.language.words
        return theme.render("navigation.html", contents=page.contents, **variables), own

    html, shared = theme.once((code, page.edition, page.path.count("/")), render)
    writer.adopt(shared)
    if page.lesson:
        link = f'href="{shared.url(page.path)}"'
        html = html.replace(link, f"{link} aria-current=page", 1)
    return Markup(html)


def render_entry(course: Course, theme: Theme, logo: Logo | None = None) -> Files:
    variables = {
        "course": course,
        "logo": logo,
        "setting": partial(course_setting, course),
        "root": urlsplit(public_address(course, "")).path,
    }
    pages = {"index.html": "entry.html", "404.html": "404.html"}
    files = {path: theme.render(name, **variables).encode() for path, name in pages.items()}
    return files | {".nojekyll": b""} | ({logo.path: logo.data} if logo else {})


def render_assets(theme: Theme) -> Files:
    def part(name: str) -> str:
        return theme.colours if name == COLOURS else theme.reader.theme_text(name)

    files = {}
    for bundle, names in _BUNDLES.items():
        text = "\n".join(map(part, names.split()))
        if bundle.endswith(".css"):
            text = with_fallbacks(text, has_dark_theme=bundle == "site.css")
        files[f"assets/{bundle}"] = text.encode()
    for path in (*VENDOR.glob("minisearch*"), *VENDOR.glob("fonts/*")):
        if path.suffix != ".ttf":
            files[f"assets/{path.relative_to(VENDOR).as_posix()}"] = path.read_bytes()
    return files | {
        name: theme.reader.theme_bytes(name) for name in theme.reader.theme_files("assets")
    }
