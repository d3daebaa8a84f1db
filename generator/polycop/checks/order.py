"""Lessons that come before what they need, drafts whose day has come, and untaught questions."""

from collections.abc import Iterator
from datetime import date

from polycop.cache.reader import Reader
from polycop.diagnostics import Problem
from polycop.document.course import Course, Lesson
from polycop.document.destinations import LessonTarget
from polycop.document.nodes import Link, Node
from polycop.document.tree import is_like
from polycop.exams.definition import load_exam
from polycop.read.load.subset import lesson_name, load_catalogue


def late_prerequisites(
    reader: Reader, course: Course, lesson: Lesson, body: Node
) -> Iterator[Problem]:
    """`body` is the lesson's, linked for the instructor."""
    blocks = (node for node in body.walk() if is_like(node, "prerequisites"))
    order = [*course.lessons]
    days = {one.lesson: one.day for one in course.releases if one.day and not one.is_solution}
    for link in (link for block in blocks for link in block.find(Link)):
        if not isinstance(link.destination, LessonTarget):
            continue
        needed = link.destination.lesson
        if needed not in course.lessons or _was_written_first(reader, lesson.name, needed):
            continue
        if days.get(needed, date.min) > days.get(lesson.name, date.min):
            message = f"'{lesson.name}' needs '{needed}', which goes out later, on {days[needed]}"
            yield Problem(message, link.place, "change the schedule", severity="warning")
        elif order.index(needed) > order.index(lesson.name):
            message = f"'{lesson.name}' needs '{needed}', which comes after it"
            hint = "change their order, or move this reference out of the prerequisites"
            yield Problem(message, link.place, hint, severity="warning")


def _was_written_first(reader: Reader, name: str, other: str) -> bool:
    """Then its author knew that the other comes later, and only points to it."""
    names = [*map(lesson_name, load_catalogue(reader))]
    return name in names and other in names[names.index(name) :]


def untaught_questions(reader: Reader, course: Course, path: str) -> Iterator[Problem]:
    for question in load_exam(reader, course, path, []).questions:
        if question.lesson.name in course.left_out:
            message = f"'{question.name}' is a question of a lesson that is left out"
            yield Problem(message, question.place, "ask another", severity="warning")


def scheduled_drafts(course: Course) -> Iterator[Problem]:
    for one in course.releases:
        if one.is_due and not one.is_solution and course.lessons[one.lesson].draft:
            message = f"'{one.lesson}' is due, but stays private because it is a draft"
            yield Problem(message, one.place, "delete its draft: true", severity="warning")
