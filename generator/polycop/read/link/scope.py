"""What the links of one document can lead to: lessons, and the ids in them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from polycop.cache.reader import Reader
from polycop.diagnostics import Diagnostics, Problem, mistake, suggest
from polycop.document.blocks import Privacy
from polycop.document.course import CATALOGUE, Course, Edition, Lesson
from polycop.document.language import Language
from polycop.document.nodes import (
    Node,
)
from polycop.read.link.citations import Citer
from polycop.read.link.site import is_hidden_draft
from polycop.read.link.targets import LinkTarget

_HINTED = 20


@dataclass
class Scope:
    """The course as one document sees it, for the readers of one edition."""

    course: Course
    #: It has no name if the text belongs to the whole course, as the glossary does.
    lesson: Lesson
    edition: Edition
    language: Language
    #: A lesson's numbered nodes, by id.
    targets: Callable[[Lesson], dict[str, LinkTarget]]
    #: The lessons whose files spell out an id, which is far cheaper to ask than their targets.
    mentioning: Callable[[str], list[str]]
    #: A lesson's title, for references to one that has no number.
    title_of: Callable[[Lesson], Sequence[Node]]
    #: A lesson's text, with its private blocks.
    body_of: Callable[[Lesson], Node]
    citer: Citer
    diagnostics: Diagnostics
    reader: Reader
    #: Formats, by what follows a lesson's name in the address of their file.
    lesson_files: Mapping[str, str]
    #: The names of the recipes whose code the document shows.
    recipes: Collection[str] = ()
    #: Whether the text is a title, a summary or a definition.
    is_line: bool = False

    def own_targets(self) -> dict[str, LinkTarget]:
        return self.targets(self.lesson)

    def named_lesson(self, name: str) -> Lesson:
        if not (lesson := self.course.find(name)):
            hint = self.suggest(name, self.course.lessons)
            if not hint.startswith("did you"):
                hint += f"; if you deleted its folder, name it in {CATALOGUE}"
            raise mistake(f"there is no lesson '{name}'", hint=hint)
        if is_hidden_draft(self.course, lesson, self.edition):
            hint = "students cannot follow this link: remove it, or publish that lesson"
            raise mistake(f"the lesson '{name}' is a draft", hint=hint)
        return lesson

    def _is_left_out(self, lesson: Lesson) -> bool:
        """An exam may still take a question from such a lesson, and then reads it."""
        return lesson.name in self.course.left_out and lesson.name != self.lesson.name

    def has(self, lesson: Lesson, identifier: str) -> bool:
        """A lesson that is left out does not run, unless its text lacks the id."""
        if lesson.ids is not None:
            return identifier in lesson.ids
        if self._is_left_out(lesson) and lesson.name in self.mentioning(identifier):
            return True
        return identifier in self.targets(lesson)

    def owner(self, identifier: str) -> Lesson:
        if identifier in self.targets(self.lesson):
            return self.lesson
        likely = (
            one for name in self.mentioning(identifier) if (one := self.course.lessons.get(name))
        )
        owners = [one.name for one in likely if identifier in self.targets(one)]
        if not owners and self.course.left_out:
            owners = self._left_out_owners(identifier)
        if len(owners) > 1:
            hint = "name the lesson: " + " or ".join(f"@{name}/{identifier}" for name in owners)
            raise mistake(f"several lessons have a '{identifier}'", hint=hint)
        return self.named_lesson(owners[0]) if owners else self.lesson

    def _left_out_owners(self, identifier: str) -> list[str]:
        left_out = self.course.left_out
        owners = [name for name in self.mentioning(identifier) if name in left_out]
        # A link to an id spells it out too.
        if len(owners) > 1 or self.lesson.name in owners:
            owners = [name for name in owners if identifier in self.targets(left_out[name])]
        return owners or [name for name, one in left_out.items() if identifier in (one.ids or ())]

    def target(
        self, lesson: Lesson, identifier: str, within: frozenset[Privacy]
    ) -> LinkTarget | None:
        """None in a lesson that is left out."""
        if not self.has(lesson, identifier):
            if lesson.ids is None:
                hint = self.suggest(identifier, self.targets(lesson))
            else:
                hint = f"'{lesson.name}' is deleted: if it had this id, add it to {CATALOGUE}"
            raise mistake(f"nothing has the id '{identifier}'", hint=hint)
        if self._is_left_out(lesson):
            return None
        targets = self.targets(lesson)
        privacy = targets[identifier].privacy
        private = "instructor" if "instructor" in privacy else next(iter(privacy), None)
        as_private = private in within and lesson is self.lesson
        if private and not as_private and "instructor" not in within:
            hint = "students may not see it: move it out of the private block"
            raise mistake(f"'{identifier}' is inside a private {private} block", hint=hint)
        return targets[identifier]

    def suggest(self, name: str, known: Iterable[str]) -> str:
        """The search is slow among many names, and nobody reads past the first hints."""
        return suggest(name, known) if len(self.diagnostics) < _HINTED else "check its spelling"

    def warn(self, node: Node, message: str, hint: str) -> None:
        self.diagnostics.add(Problem(message, node.place, hint, severity="warning"))
