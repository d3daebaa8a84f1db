"""What the schedule and the choice of lessons leave within the reach of a link."""

import posixpath
from collections.abc import Iterator
from unicodedata import normalize

from polycop.diagnostics import Problem, suggest
from polycop.document.course import Course, Edition, Lesson
from polycop.document.nodes import Container, Node
from polycop.document.tree import is_like


def is_reachable(course: Course, edition: Edition, name: str) -> bool:
    return name in course.lessons and course.lessons[name].is_in(edition)


def is_withheld_file(course: Course, edition: Edition, here: Lesson, address: str) -> bool:
    """Whether an address leads into the folder of a lesson that is not out yet, or is deleted."""
    path = normalize("NFC", posixpath.normpath(posixpath.join(here.folder, address)))
    return any(
        path.casefold().startswith(normalize("NFC", one.folder).casefold() + "/")
        for one in (*course.lessons.values(), *course.left_out.values())
        if one.ids is not None or (one.is_held and edition == "site")
    )


def unknown_exercises(course: Course, lesson: Lesson, body: Node) -> Iterator[Problem]:
    """Exercises whose solutions go out on any day, and that the lesson lacks."""
    releases = [one for one in course.releases if one.lesson == lesson.name and one.exercise]
    if not releases:
        return
    blocks = {node.id: node for node in body.find(Container)}
    for release in releases:
        if (block := blocks.get(release.exercise)) is None:
            known = [name for name, node in blocks.items() if is_like(node, "exercise")]
            message = f"'{lesson.name}' has no exercise '{release.exercise}'"
            yield Problem(message, release.place, suggest(release.exercise, known))
        elif not any(node.kind.privacy == "solution" for node in block.find(Container)):
            hint = "put a ::: solution block inside the exercise, before the line that closes it"
            related = ((block.place, "the exercise"),)
            yield Problem(f"'{release.name}' holds no solution", release.place, hint, related)
