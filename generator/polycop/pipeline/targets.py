"""The outputs of one course."""

from msgspec import Struct

from polycop.document.course import EDITIONS, Course, Edition, Lesson
from polycop.pipeline.formats import OUTPUTS


class Target(Struct, frozen=True):
    """One output to make, such as the French handout of a lesson for students."""

    #: A key of `OUTPUTS`.
    kind: str
    edition: Edition
    language: str = ""
    lesson: str = ""

    @property
    def path(self) -> str:
        return OUTPUTS[self.kind].path.format(language=self.language, lesson=self.lesson)

    @property
    def format(self) -> str:
        return OUTPUTS[self.kind].format

    def offered(self) -> list["Target"]:
        """The outputs that it has a button for, when they are built."""
        kinds = (name for name, output in OUTPUTS.items() if output.linked_from == self.kind)
        return [Target(kind, self.edition, self.language, self.lesson) for kind in kinds]


def all_targets(course: Course) -> list[Target]:
    """Neighbours are different lessons, so that their experiments start side by side."""
    return [
        Target(name, edition, code, lesson)
        for edition in reversed(EDITIONS)
        for name, output in OUTPUTS.items()
        if {"glossary": bool(course.glossary), "schedule": course.has_schedule}.get(name, True)
        for code in (course.languages if "{language}" in output.path else [""])
        for lesson in (
            [one.name for one in course.lessons_of(edition) if _has(one, name, edition)]
            if "{lesson}" in output.path
            else [""]
        )
    ]


def _has(lesson: Lesson, output: str, edition: Edition) -> bool:
    if output == "solutions":
        return lesson.is_worksheet and lesson.shows_solutions_in(edition)
    return lesson.kind != "page" or output in ("page", "pdf")
