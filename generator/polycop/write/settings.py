"""The course's title, subtitle, author, notice and address, as writers show them."""

from urllib.parse import quote

from markupsafe import Markup

from polycop.document.course import SETTING_LINK, Course
from polycop.document.typography import polish_text


def course_setting(course: Course, name: str, code: str) -> str:
    """The course's title, subtitle, author or notice, as one language writes it."""
    parts = _setting_parts(course, name, code)
    return "".join(f"{words} ({address})" if address else words for words, address in parts)


def linked_setting(course: Course, name: str, code: str) -> Markup:
    """The same for a browser, with its links."""
    return Markup().join(
        Markup('<a href="{}">{}</a>').format(address, words) if address else words
        for words, address in _setting_parts(course, name, code)
    )


def _setting_parts(course: Course, name: str, code: str) -> list[tuple[str, str]]:
    """Runs of words, each with the address that it links to, if any."""
    wording, style = course.wording(getattr(course.settings, name), code), course.languages[code]
    first, *rest = SETTING_LINK.split(wording)
    parts = [(first, "")]
    for words, address, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += [(words, address), (after, "")]
    return [(polish_text(words, style.typography), address) for words, address in parts]


def public_address(course: Course, path: str) -> str:
    """The full address of a page, if the course says where it is published."""
    return f"{course.settings.url.rstrip('/')}/{quote(path)}" if course.settings.url else ""
