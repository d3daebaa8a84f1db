"""Addresses written from one published page to another, such as ../glossary/."""

import posixpath
from collections.abc import Mapping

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


def page_at(
    course: Course, edition: Edition, here: str, address: str, lesson_files: Mapping[str, str]
) -> SitePage | None:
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
    for name, lesson in course.lessons.items():
        if not rest.startswith(name) or (lesson.draft and edition == "site"):
            continue
        if folder == name:
            return SitePage(f"{prefix}{name}/index.html", lesson)
        if needed := lesson_files.get(rest.removeprefix(name)):
            return SitePage(prefix + rest, format="" if needed == "pdf" else needed)
    return None
