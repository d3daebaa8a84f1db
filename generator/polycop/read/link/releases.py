"""What the schedule and the choice of lessons leave within the reach of a link."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from unicodedata import normalize
from urllib.parse import unquote

from msgspec import structs

from polycop.diagnostics import Diagnostics, Problem, suggest
from polycop.document.course import AUTOMATIC_ID, HOME, NAME_THE_EXERCISE, Course, Edition, Lesson
from polycop.document.destinations import LessonTarget, PageTarget
from polycop.document.nodes import Addressed, Container, Link, Node, Raw
from polycop.document.tree import is_like
from polycop.document.visibility import audience_of, visible_to
from polycop.read.link.markup import with_addresses
from polycop.read.link.targets import LinkTarget

Targets = dict[str, LinkTarget]
#: Stands for an address that this edition lacks. A link to it keeps only its words.
NOWHERE = LessonTarget("/", "")


def within_reach(
    node: Node, course: Course, edition: Edition, here: Lesson, own: Callable[[], Targets]
) -> Iterable[Node]:
    """A resolved node, without its link if that leads to what this edition lacks."""
    if not isinstance(node, Addressed) or not isinstance(target := node.destination, LessonTarget):
        return (node,)
    if target.lesson == here.name:
        is_out = edition == "instructor" or not _is_in_withheld_solution(target.anchor, here, own)
    else:
        is_out = target.lesson in course.lessons and course.lessons[target.lesson].is_in(edition)
    if not is_out:
        nothing = structs.replace(node, href="", destination=None)
        return node.children if isinstance(node, Link) else (nothing,)
    if target.lesson == HOME:
        return (structs.replace(node, destination=PageTarget("index.html", target.anchor)),)
    return (node,)


def _is_in_withheld_solution(anchor: str, lesson: Lesson, own: Callable[[], Targets]) -> bool:
    """A released solution may refer to one that is not."""
    if lesson.is_solved or not lesson.solved_exercises or not anchor:
        return False
    solved = (own()[name].node for name in lesson.solved_exercises if name in own())
    is_private = anchor in own() and bool(own()[anchor].privacy)
    return is_private and all(node.id != anchor for block in solved for node in block.walk())


def is_withheld_file(
    course: Course, edition: Edition, here: Lesson, address: str, body_of: Callable[[Lesson], Node]
) -> bool:
    """Whether a file's lesson is deleted, is not out yet, or names it in private blocks only."""
    path = _path(here, address)
    for owner in (*course.lessons.values(), *course.left_out.values()):
        if not path.startswith(_path(owner, ".") + "/"):
            continue
        if owner.ids is not None or (owner.is_held and edition == "site"):
            return True
        if edition == "site" and owner.name != here.name and owner.name in course.lessons:
            body = body_of(owner)
            shown = visible_to(audience_of(course, owner, edition), body)
            return _names(body, owner, path) and not _names(shown, owner, path)
    return False


def _path(lesson: Lesson, address: str) -> str:
    path = posixpath.join(lesson.folder, address.replace("\\", "/"))
    return normalize("NFC", posixpath.normpath(path)).casefold()


def _names(body: Node, lesson: Lesson, path: str) -> bool:
    """Whether a link, a picture or a tag leads to this file."""
    in_html = with_addresses((one for one in body.walk() if isinstance(one, Raw)), Diagnostics())
    found = (node for root in (body, *in_html) for node in root.walk())
    typed = (re.split("[?#]", node.href)[0] for node in found if isinstance(node, Addressed))
    return any(_path(lesson, unquote(address)) == path for address in typed)


def unknown_exercises(course: Course, lesson: Lesson, body: Node) -> Iterator[Problem]:
    """Solutions that go out on any day, and that the lesson lacks."""
    releases = [one for one in course.releases if one.lesson == lesson.name and one.is_solution]
    if not releases:
        return
    blocks = {node.id: node for node in body.find(Container)}
    for release in releases:
        if not release.exercise:
            if release.day and not _has_solution(body):
                message = f"'{lesson.name}' marks no solution, so all of it goes out at once"
                hint = "put each answer, or a link to their file, in a ::: solution block"
                yield Problem(message, release.place, hint, severity="warning")
        elif (block := blocks.get(release.exercise)) is None:
            named = (name for name in blocks if not AUTOMATIC_ID.fullmatch(name))
            known = [name for name in named if is_like(blocks[name], "exercise")]
            message = f"'{lesson.name}' has no exercise '{release.exercise}'"
            hint = suggest(release.exercise, known) if known else NAME_THE_EXERCISE
            yield Problem(message, release.place, hint)
        elif not _has_solution(block):
            hint = "put a ::: solution block inside the exercise, before the line that closes it"
            related = ((block.place, "the exercise"),)
            yield Problem(f"'{release.name}' holds no solution", release.place, hint, related)


def _has_solution(node: Node | Container) -> bool:
    return any(block.kind.privacy == "solution" for block in node.find(Container))
