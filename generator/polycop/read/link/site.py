"""Addresses written from one published page to another, such as ../glossary/."""

import posixpath
from collections.abc import Mapping

from msgspec import Struct

from polycop.document.course import HOME, Course, Edition, Lesson


class SitePage(Struct, frozen=True):
    """A page or a download of the published site, which the linker found from an address."""

    #: Relative to the site's folder for the reader's language.
    path: str
    #: Set only for a lesson's HTML page.
    lesson: Lesson | None = None
    #: The --format that makes it, unless a plain build does.
    format: str = ""
    #: False for what the schedule still holds back, or is left out of the course.
    is_out: bool = True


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
    if not folder or {"glossary": course.glossary, "schedule": course.has_schedule}.get(folder):
        return SitePage(prefix + posixpath.join(folder, "index.html"))
    if rest == "course.pdf":
        return SitePage(prefix + rest, format="book")
    if rest == "schedule/calendar.ics" and course.has_schedule:
        return SitePage(prefix + rest)
    for name, lesson in (course.lessons | course.left_out).items():
        if not rest.startswith(name) or name == HOME or is_hidden_draft(course, lesson, edition):
            continue
        is_out = name in course.lessons and lesson.is_in(edition)
        if folder == name:
            return SitePage(f"{prefix}{name}/index.html", lesson, is_out=is_out)
        if needed := lesson_files.get(rest.removeprefix(name)):
            is_out &= rest != f"{name}-solutions.pdf" or lesson.shows_solutions_in(edition)
            return SitePage(prefix + rest, None, "" if needed == "pdf" else needed, is_out)
    return None


def is_hidden_draft(course: Course, lesson: Lesson, edition: Edition) -> bool:
    """A link to a draft is a mistake, unless the settings say when or whether it is taught."""
    is_planned = lesson.is_held or lesson.name in course.left_out
    return lesson.draft and edition == "site" and not is_planned
