"""Resolve references, glossary terms, citations, links to lessons, and images."""

import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from msgspec import structs

from polycop.model.course import Course, Edition, Lesson
from polycop.model.language import Language
from polycop.model.problems import Mistake, Problem, mistake, suggest
from polycop.model.tree import PREFIXES, PRIVATE, PROSE, Node
from polycop.stages.link.citations import Citer

_TAG = re.compile(r"<(/?)(?!(?:br|wbr|img|input|source)\b)([A-Za-z][\w-]*)[^<>]*(?<!/)>")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


@dataclass
class Linker:
    course: Course
    lesson: Lesson
    edition: Edition
    language: Language
    #: A lesson's numbered nodes, by id.
    targets: Callable[[Lesson], dict[str, Node]]
    #: Whether a lesson's files spell out an id, which is far cheaper to ask than its targets.
    mentions: Callable[[Lesson, str], bool]
    citer: Citer
    problems: list[Problem]

    def resolve(self, node: Node, within: frozenset[str] = frozenset()) -> Node:
        within = within | {node.kind} if node.kind in PRIVATE else within
        if node.kind in PROSE:
            self.problems += _unclosed_tags(node)
        children: list[Node] = []
        for child in node.children:
            if child.kind == "answer" and node.kind not in ("quiz", "failed"):
                hint = "give each answer a ::: quiz block of its own"
                self.problems.append(Problem("answer(…) cannot go here", child.place, hint))
            try:
                children += self._resolved(self.resolve(child, within), within)
            except Mistake as error:
                self.problems += [
                    p if p.place else p.asked_from(child.place) for p in error.problems
                ]
        return node.holding(children) if node.children else node

    def _resolved(self, node: Node, within: frozenset[str]) -> Iterable[Node]:
        match node.kind:
            case "reference":
                return [self._reference(node, node.text, within) or self.citer.narrative(node)]
            case "citations":
                return self.citer.bracketed(
                    node, lambda key, bare: self._reference(node, key, within, bare)
                )
            case "link" if "role" not in node.attrs:
                return [self._link(node, within)]
            case "image":
                return [self._image(node)]
        return [node]

    def _reference(
        self, node: Node, key: str, within: frozenset[str], bare: bool = False
    ) -> Node | None:
        """None if the key is not the id of anything, and does not look like one."""
        name, _, identifier = key.rpartition("/")
        capital = identifier[:1].isupper() and identifier not in self.targets(self.lesson)
        identifier = identifier[:1].lower() + identifier[1:] if capital else identifier
        if not name and identifier.startswith("lesson-"):
            lesson = self._lesson(identifier.removeprefix("lesson-"))
            target = Node("lesson", node.place, number=str(lesson.number))
        elif name or identifier in self.targets(self.lesson) or _has_prefix(identifier):
            lesson = self._lesson(name) if name else self._owner(identifier)
            target = self._target(lesson, identifier, within)
        else:
            return None
        if not target.number and target.kind != "failed":
            hint = f"link to it with your own words: [text](#{identifier})"
            raise mistake(f"'{identifier}' has no number", hint=hint)
        pattern = "{number}" if bare else self.language.words.get(f"ref_{target.kind}", "{number}")
        text = pattern.replace("{number}", target.number)
        text = text[:1].upper() + text[1:] if capital else text
        return self._linked(node, text, role="reference", anchor=target.id, lesson=lesson.name)

    def _lesson(self, name: str) -> Lesson:
        if name not in self.course.lessons:
            raise mistake(f"there is no lesson '{name}'", hint=suggest(name, self.course.lessons))
        lesson = self.course.lessons[name]
        if lesson.draft and self.edition == "site":
            hint = "students cannot follow this link: remove it, or publish that lesson"
            raise mistake(f"the lesson '{name}' is a draft", hint=hint)
        return lesson

    def _owner(self, identifier: str) -> Lesson:
        if identifier in self.targets(self.lesson):
            return self.lesson
        likely = (one for one in self.course.lessons.values() if self.mentions(one, identifier))
        owners = [one.name for one in likely if identifier in self.targets(one)]
        if len(owners) > 1:
            hint = "name the lesson: " + " or ".join(f"@{name}/{identifier}" for name in owners)
            raise mistake(f"several lessons have a '{identifier}'", hint=hint)
        return self._lesson(owners[0]) if owners else self.lesson

    def _target(self, lesson: Lesson, identifier: str, within: frozenset[str]) -> Node:
        targets = self.targets(lesson)
        if identifier not in targets:
            raise mistake(f"nothing has the id '{identifier}'", hint=suggest(identifier, targets))
        private = targets[identifier].attrs.get("private")
        as_private = private in within and lesson is self.lesson
        if private and not as_private and "instructor" not in within:
            hint = "students may not see it: move it out of the private block"
            raise mistake(f"'{identifier}' is inside a private {private} block", hint=hint)
        return targets[identifier]

    def _link(self, node: Node, within: frozenset[str]) -> Node:
        address = urlsplit(node.attrs["href"].replace("[", "%5B").replace("]", "%5D"))
        path, anchor = unquote(address.path), unquote(address.fragment)
        if address.scheme == "term":
            if path not in self.course.glossary:
                message = f"the glossary has no entry '{path}'"
                raise mistake(message, hint=suggest(path, self.course.glossary))
            return structs.replace(node, attrs={"role": "term", "anchor": f"term-{path}"})
        if address.scheme in ("javascript", "file", "data"):
            raise mistake(f"a link cannot start with {address.scheme}:", hint="use https:")
        if address.scheme or address.netloc or not (path or anchor):
            return node
        lesson = self._lesson_at(path) if path else self.lesson
        if lesson is None:
            return structs.replace(node, attrs=node.attrs | {"file": self._inside(path)})
        if anchor:
            self._target(lesson, anchor, within)
        attrs = {"role": "reference", "anchor": anchor, "lesson": lesson.name}
        return structs.replace(node, attrs=attrs)

    def _lesson_at(self, path: str) -> Lesson | None:
        """The lesson that `../06-ridge/fr.md`, `../06-ridge/` or `../ridge/` means."""
        target = posixpath.normpath(posixpath.join(self.lesson.folder, path))
        folder = posixpath.dirname(target) if target.endswith((".md", "/index.html")) else target
        for lesson in self.course.lessons.values():
            if folder in (lesson.folder, f"content/{lesson.name}"):
                return self._lesson(lesson.name)
        return None

    def _image(self, node: Node) -> Node:
        address = node.attrs["src"]
        if re.match(r"[a-zA-Z][\w+.-]+:|//", address):
            hint = "the site asks nothing of other servers: copy the image into the lesson's folder"
            raise mistake(f"the image {address[:80]} is not in the course", hint=hint)
        if not node.children:
            hint = "say what it shows: ![A scatter plot of…](file.png)"
            raise mistake("this image has no text alternative", hint=hint)
        path = self._inside(unquote(address))
        if not path.lower().endswith(_IMAGES):
            raise mistake(f"{path} is not an image", hint="use one of: " + ", ".join(_IMAGES))
        return structs.replace(node, attrs=node.attrs | {"file": path})

    def _inside(self, address: str) -> str:
        path = posixpath.normpath(posixpath.join(self.lesson.folder, address.replace("\\", "/")))
        if path.startswith(("/", "..")):
            raise mistake(
                f"{address} is outside the course", hint="copy it into the lesson's folder"
            )
        is_source = path.lower().endswith((".md", ".jinja", "/translations.json"))
        is_own = path.startswith(self.lesson.folder + "/")
        is_exam = path.startswith("content/exams/") and not is_own
        if is_source or is_exam or path.startswith(("build/", ".")):
            hint = "it may hold solutions; link to a lesson with @lesson-name"
            raise mistake(f"{path} cannot be published", hint=hint)
        return path

    @staticmethod
    def _linked(node: Node, text: str, **attrs: str) -> Node:
        return Node("link", node.place, (Node("text", node.place, text=text),), attrs=attrs)


def _unclosed_tags(prose: Node) -> Iterable[Problem]:
    """A browser would take <name>, or the middle of a<b and c>d, for a tag and show nothing."""
    spans = (node for node in prose.walk() if node.kind == "span-html")
    tags = [(node, tag) for node in spans if (tag := _TAG.fullmatch(node.text))]
    closed = {tag[2].lower() for _, tag in tags if tag[1]}
    for node, tag in tags:
        if tag[2].lower() not in closed:
            hint = rf"write \< for the sign, put it in backticks, or close it with </{tag[2]}>"
            yield Problem(f"{tag[0][:40]} would be read as HTML", node.place, hint)


def _has_prefix(identifier: str) -> bool:
    return "-" in identifier and identifier.partition("-")[0] in PREFIXES.values()
