"""Addresses written from one published page to another, such as ../glossary/."""

import posixpath

from msgspec import Struct

from polycop.document.course import Course, Edition, Lesson


class SitePage(Struct, frozen=True):
    """A page or a download of the published site, which the linker found from an address."""

    #: Relative to the site's folder for the reader's language.
    path: str
    #: Set only for a lesson's HTML page.
    lesson: Lesson | None = None
    #: The --format that makes it, unless a plain build does.
    format: str = ""


def page_at(course: Course, edition: Edition, here: str, address: str) -> SitePage | None:
    """`here` is the name of the lesson that holds the address. Empty for the glossary."""
    path = posixpath.normpath(posixpath.join("*", here or "glossary", address))
    language, _, rest = path.partition("/")
    if language != "*" and language not in course.languages:
        return None
    prefix = "" if language == "*" else f"../{language}/"
    folder = rest.removesuffix("index.html").rstrip("/")
    if not folder or (folder == "glossary" and course.glossary):
        return SitePage(prefix + posixpath.join(folder, "index.html"))
    if rest == "course.pdf":
        return SitePage(prefix + rest, format="book")
    name = folder.partition("/")[0].removesuffix(".pdf").removesuffix(".ipynb")
    lesson = course.lessons.get(name)
    if not lesson or (lesson.draft and edition == "site"):
        return None
    if folder == name:
        return SitePage(f"{prefix}{name}/index.html", lesson)
    formats = {".pdf": "", ".ipynb": "notebook", "/slides.html": "slides", "/slides.pdf": "slides"}
    needed = formats.get(rest.removeprefix(name))
    return None if needed is None else SitePage(prefix + rest, format=needed)
