"""Find and check the course's logo."""

import posixpath

from polycop.cache.dependencies import digest
from polycop.cache.reader import line_of
from polycop.diagnostics import Place
from polycop.document.destinations import FileTarget
from polycop.document.nodes import Image
from polycop.document.pictures import Logo
from polycop.pipeline.attachments import attachments
from polycop.pipeline.context import OutputContext
from polycop.read.link.files import publishable
from polycop.read.load.course import SETTINGS


def course_logo(context: OutputContext, lang: str) -> Logo | None:
    course = context.course
    name = course.wording(course.settings.logo, lang)
    return context.shared(("logo", name), lambda own: _checked(own, name)) if name else None


def _checked(context: OutputContext, name: str) -> Logo | None:
    reader = context.reader
    place = Place(SETTINGS, line_of(reader.text(SETTINGS), "logo"))
    is_in_root = not reader.exists(f"content/{name}") and reader.exists(name)
    path = context.attempt(
        place, lambda: publishable(reader, "" if is_in_root else "content", name)
    )
    if not path:
        return None
    files, pictures = attachments(
        context, [Image(place, (), name, FileTarget(path, use="picture"))]
    )
    if path not in pictures:
        return None
    data, suffix = files[pictures[path]], posixpath.splitext(pictures[path])[1]
    return Logo(f"assets/logo-{digest(data)[:10]}{suffix}", data)
