"""Find where the address of a link or a picture leads."""

import posixpath
import re
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from polycop.diagnostics import Mistake, mistake
from polycop.document.blocks import Privacy
from polycop.document.course import Lesson
from polycop.document.destinations import (
    EXTERNAL,
    Destination,
    FileTarget,
    LessonTarget,
    PageTarget,
    TermTarget,
    Use,
)
from polycop.document.nodes import (
    Link,
    Node,
    RawAddress,
)
from polycop.document.pictures import PICTURE_SUFFIXES
from polycop.read.link.files import publishable
from polycop.read.link.releases import NOWHERE, is_withheld_file
from polycop.read.link.scope import Scope
from polycop.read.link.site import page_at
from polycop.read.link.stand_ins import as_meant
from polycop.read.sources import SUFFIXES

_SCHEMES = ("", "http", "https", "mailto", "tel", "ftp", "data", "javascript", "about")


def link_destination(
    scope: Scope, node: Link | RawAddress, within: frozenset[Privacy]
) -> Destination | None:
    """None for an address that stays as it is."""
    href = node.href
    if node.place.in_notebook:
        href = as_meant(href, scope.lesson, scope.course.lessons, scope.targets)
    try:
        address = urlsplit(href.replace("[", "%5B").replace("]", "%5D"))
    except ValueError:
        raise mistake(f"{href[:80]} is not an address", hint="type it again") from None
    path, anchor = normalize("NFC", unquote(address.path)), unquote(address.fragment)
    if address.scheme == "term":
        return _term(scope, path)
    if address.scheme or address.netloc:
        _check_scheme(scope, node, address.scheme)
        return None
    if not href and isinstance(node, Link):
        scope.warn(node, "this link leads nowhere", "put an address between its brackets")
    if not path and anchor in ("", "top") and anchor not in scope.targets(scope.lesson):
        return None
    if not path and not scope.lesson.name and anchor.startswith("term-"):
        return _term(scope, anchor.removeprefix("term-"))
    lesson = _lesson_at(scope, path) if path else scope.owner(anchor)
    if lesson is None:
        return _file_or_page(scope, node, path, anchor)
    if anchor:
        scope.target(lesson, anchor, within)
    return LessonTarget(lesson.name, anchor)


def _term(scope: Scope, key: str) -> TermTarget:
    if key not in scope.course.glossary:
        message = f"the glossary has no entry '{key}'"
        raise mistake(message, hint=scope.suggest(key, scope.course.glossary))
    return TermTarget(f"term-{key}")


def _check_scheme(scope: Scope, node: Node, scheme: str) -> None:
    if scheme == "file" or len(scheme) == 1:
        hint = "students do not have your disk: copy the file into the lesson's folder"
        raise mistake(f"a link cannot start with {scheme}:", hint=hint)
    if scheme in ("javascript", "data") and isinstance(node, Link):
        raise mistake(f"a link cannot start with {scheme}:", hint="use https:")
    if scheme not in _SCHEMES:
        hint = "write https:// for a site, term: for the glossary, or #id for a place"
        scope.warn(node, f"few browsers can follow a link that starts with {scheme}:", hint)


def _lesson_at(scope: Scope, path: str) -> Lesson | None:
    """The lesson that `../06-ridge/fr.md`, `../06-ridge/` or `../ridge/` means."""
    target = posixpath.normpath(posixpath.join(scope.lesson.folder, path))
    folder, name = posixpath.split(target)
    stem, suffix = posixpath.splitext(name)
    is_version = suffix in SUFFIXES and stem.lower() in map(str.lower, scope.course.languages)
    if suffix == ".ipynb" and scope.reader.exists(f"{folder}/{stem}.md"):
        return None
    if is_version or name == "index.html":
        folder, name = posixpath.split(folder)
    # Its folder's name is the lesson's, after the number that orders it.
    for key in (name, re.sub(r"^\d+[-_. ]+", "", name)):
        lesson = scope.course.find(key) if folder == "content" else None
        if lesson and (key == name or normalize("NFC", lesson.folder) == f"content/{name}"):
            return scope.named_lesson(key)
    return None


def _file_or_page(scope: Scope, node: Link | RawAddress, path: str, anchor: str) -> Destination:
    is_download = not isinstance(node, RawAddress) or node.use == "link"
    if is_download and is_withheld_file(
        scope.course, scope.edition, scope.lesson, path, scope.body_of
    ):
        return NOWHERE
    try:
        return _file(scope, path, anchor, node.use if isinstance(node, RawAddress) else "link")
    except Mistake:
        page = page_at(scope.course, scope.edition, scope.lesson.name, path, scope.lesson_files)
        if not page:
            raise
    if page.path.endswith("glossary/index.html") and anchor:
        return _term(scope, anchor.removeprefix("term-"))
    if page.lesson and anchor:
        scope.target(page.lesson, anchor, frozenset())
    if not page.is_out:
        return NOWHERE
    if page.format:
        message = f"{path} exists only in a site built with --format {page.format}"
        scope.warn(node, message, "each page already links to the downloads that it has")
    return PageTarget(page.path, anchor)


def _file(scope: Scope, path: str, fragment: str, use: Use) -> FileTarget:
    file = publishable(scope.reader, scope.lesson.folder, path, scope.recipes)
    return FileTarget(file, fragment, use)


def picture_destination(scope: Scope, address: str) -> FileTarget:
    if EXTERNAL.match(address):
        hint = "the site asks nothing of other servers: copy the image into the lesson's folder"
        shown = address if len(address) <= 80 else f"{address[:79]}…"
        raise mistake(f"the image {shown} is not in the course", hint=hint)
    # GitHub's pages give such addresses as plot.png?raw=true.
    path = unquote(re.sub(r"(\.\w{3,4})[?#].*", r"\1", address))
    picture = _file(scope, path, "", "picture")
    if not path.lower().endswith((*PICTURE_SUFFIXES, ".pdf")):
        hint = "export it as PDF, SVG, PNG or JPEG, or link to it without the !"
        raise mistake(f"{picture.path} is not an image that browsers show", hint=hint)
    return picture


def raw_destination(
    scope: Scope, node: RawAddress, within: frozenset[Privacy]
) -> Destination | None:
    href, use = node.href, node.use
    if not href and use == "picture":
        raise mistake("this picture names no file", hint='write src="photo.jpg"')
    if not href or href.startswith("data:"):
        return None
    if use == "picture" or (href.lower().endswith(PICTURE_SUFFIXES) and use == "media"):
        return picture_destination(scope, href)
    return link_destination(scope, node, within)
