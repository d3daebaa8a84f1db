"""What a notebook's page shows for a link, a picture or a reference that leads nowhere.

Jupyter accepts these, so they only earn a warning. It also has addresses of its own.
"""

import posixpath
import re
from collections.abc import Callable, Container
from urllib.parse import unquote, urlsplit

from msgspec import structs

from polycop.diagnostics import Diagnostics, Mistake
from polycop.document.course import Lesson
from polycop.document.destinations import EXTERNAL
from polycop.document.nodes import (
    Citations,
    Emphasis,
    Image,
    Link,
    Math,
    Node,
    RawAddress,
    Reference,
    Text,
)
from polycop.document.typography import slug

_NUMBERS = re.compile(r"^(?:(?:ch|chapter|lecture)?-?\d+-)+")
_REFERENCE = re.compile(r"\\(?:eq)?ref\s*\{[^{}]*\}")
#: What a mention holds if it was meant as a reference or a citation, unlike @property.
_MEANT = re.compile(r"[-:{]|[^\W\d]\d{4}")


def as_meant(
    href: str, own: Lesson, lessons: dict[str, Lesson], ids: Callable[[Lesson], Container[str]]
) -> str:
    """Follow `other.ipynb` to the lesson of that name, and `#A-heading` to that heading's id."""
    path, _, anchor = href.partition("#")
    stem, suffix = posixpath.splitext(posixpath.basename(unquote(path)))
    lesson: Lesson | None = None if path else own
    if suffix == ".ipynb" and not EXTERNAL.match(href):
        names = (_bare(stem), _bare(posixpath.basename(posixpath.dirname(unquote(path)))))
        known = {_bare(name): one for name, one in lessons.items()}
        lesson = known.get(names[0]) or (known.get(names[1]) if stem in own.versions else None)
        path = f"../{lesson.name}/" if lesson else path
    if not lesson:
        return href
    if anchor and (typed := unquote(anchor)) not in ids(lesson):
        titles = {slug(version.front.title) for version in lesson.versions.values()}
        anchor = "" if slug(typed) in titles else slug(typed)[:80]
        anchor = anchor if not anchor or anchor in ids(lesson) else typed
    return f"{path}#{anchor}" if anchor or not path else path


def _bare(name: str) -> str:
    return _NUMBERS.sub("", slug(name))


def stand_in(node: Node, error: Mistake, diagnostics: Diagnostics) -> list[Node]:
    """Report why a node could not be resolved, and give what takes its place, if anything can."""
    if not node.place.in_notebook or (shown := _shown(node)) is None:
        diagnostics.extend(problem.at(node.place) for problem in error.problems)
        return []
    if not isinstance(node, Reference | Citations) or _MEANT.search(node.text):
        diagnostics.extend(problem.at(node.place).eased() for problem in error.problems)
    return shown


def _shown(node: Node) -> list[Node] | None:
    place = node.place
    match node:
        case Reference():
            return [Text(place, f"@{node.text}")]
        case Citations():
            return [Text(place, "[" + re.sub(r"-?@\{([^{}]*)\}", r"\1", node.text) + "]")]
        case Math():
            return [structs.replace(node, tex=_REFERENCE.sub("(?)", node.tex))]
        case Link():
            return [*node.children]
        case RawAddress():
            return [structs.replace(node, href="")]
        case Image():
            words = (Text(place, "["), *description(node), Text(place, "]"))
            is_online = node.href.startswith(("http://", "https://"))
            return [Link(place, words, href=node.href) if is_online else Emphasis(place, words)]
    return None


def description(image: Image) -> tuple[Node, ...]:
    """Its author's, or else the name of its file."""
    name = posixpath.basename(unquote(urlsplit(image.href.replace("[", "")).path))
    is_pasted = ".ipynb/" in image.href
    return image.children or (Text(image.place, "image" if is_pasted else name or "image"),)
