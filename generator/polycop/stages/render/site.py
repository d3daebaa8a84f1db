"""The pages and assets of the site."""

import posixpath
from collections.abc import Iterator
from functools import partial
from urllib.parse import urlsplit

from markupsafe import Markup
from msgspec import json

from polycop.model.course import Course
from polycop.model.page import Files, Page
from polycop.stages.render.bibliography import bibliography
from polycop.stages.render.theme import Theme
from polycop.stages.render.web import WebWriter
from polycop.stages.render.writer import course_setting, public_address, unlinked
from polycop.support.resources import VENDOR

#: Each bundle is these theme files, one after the other.
_BUNDLES = {
    "site.css": "styles/site.css styles/text.css styles/sliders.css styles/custom.css",
    "site.js": "scripts/site.js scripts/quiz.js scripts/search.js scripts/sliders.js",
    "slides.css": "styles/slides.css styles/sliders.css styles/slides-screen.css",
    "slides.js": "scripts/slides.js scripts/sliders.js",
}


def render_page(page: Page, theme: Theme, template: str) -> Files:
    writer, course, code = WebWriter(page, theme), page.course, page.language.code
    body = page.document.body

    html = theme.render(
        template,
        page=page,
        words=page.language.words,
        setting=writer.setting,
        url=writer.url,
        path_in=lambda other: other + page.path.removeprefix(code),
        public=partial(public_address, course),
        label=lambda title: Markup(writer.inner(unlinked(title))),
        body=Markup(writer.write(body)),
        sections=[n for n in body.children if n.kind == "heading" and n.attrs["level"] in "23"],
        notes=[(node, Markup(text)) for node, text in writer.notes],
        references=Markup(bibliography(page.document.cited)),
        glyphs=lambda: Markup(writer.glyphs()),
    )
    files = writer.files | {page.path: html.encode()}
    if page.contents and (page.lesson or body.children):
        entries = json.encode([page.art.text(page.document.title), [*_search_entries(page)]])
        path = posixpath.join(posixpath.dirname(page.path), "search.js")
        files[path] = b"polycopSearch(" + entries + b");"
    return files


def render_entry(course: Course, theme: Theme) -> Files:
    variables = {
        "course": course,
        "setting": partial(course_setting, course),
        "root": urlsplit(public_address(course, "")).path,
    }
    pages = {"index.html": "entry.html", "404.html": "404.html"}
    files = {path: theme.render(name, **variables).encode() for path, name in pages.items()}
    return files | {".nojekyll": b""}


def render_assets(theme: Theme) -> Files:
    files = {
        f"assets/{bundle}": "\n".join(map(theme.reader.theme_text, names.split())).encode()
        for bundle, names in _BUNDLES.items()
    }
    for path in (*VENDOR.glob("minisearch*"), *VENDOR.glob("fonts/*")):
        if path.suffix != ".ttf":
            files[f"assets/{path.relative_to(VENDOR).as_posix()}"] = path.read_bytes()
    return files | {
        name: theme.reader.theme_bytes(name) for name in theme.reader.theme_files("assets")
    }


def _search_entries(page: Page) -> Iterator[tuple[str, str, str]]:
    """The anchor, the title and the words of each section or glossary entry."""
    anchor, title, words = "", "", [page.art.text(page.document.summary)]
    # A result must not give away the answer to a quiz, however deep the quiz is.
    answers = ("choice", "answer", "explanation")
    body = page.document.body.rewrite(lambda node: () if node.kind in answers else (node,))
    for node in body.children:
        if node.kind in ("heading", "entry"):
            yield anchor, title, " ".join(words)
            head = node.child("title") or node
            anchor, title, words = node.id, f"{node.number} {page.art.text(head)}".strip(), []
        if node.kind == "entry":
            words += map(page.art.text, node.without("title"))
        elif node.kind != "heading":
            words.append(page.art.text(node))
    yield anchor, title, " ".join(words)
