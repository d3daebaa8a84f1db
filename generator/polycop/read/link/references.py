"""Resolve references, glossary terms, citations, links to lessons, and images."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from msgspec import structs

from polycop.cache.reader import Reader
from polycop.diagnostics import Mistake, Problem, mistake, suggest
from polycop.document.course import Course, Edition, Lesson
from polycop.document.language import Language
from polycop.document.pictures import PICTURE_SUFFIXES
from polycop.document.tree import PREFIXES, PRIVATE, PROSE, Node
from polycop.read.link.citations import Citer
from polycop.read.link.files import publishable
from polycop.read.link.markup import unclosed_tags, with_addresses
from polycop.read.link.site import page_at

_OUTSIDE = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_SCHEMES = ("", "http", "https", "mailto", "tel", "ftp", "data", "javascript", "about")
_RAW = ("html", "span-html")
_HINTED = 20


@dataclass
class Linker:
    """Resolves the nodes of one document, for the readers of one edition."""

    course: Course
    #: It has no name if the text belongs to the whole course, as the glossary does.
    lesson: Lesson
    edition: Edition
    language: Language
    #: A lesson's numbered nodes, by id.
    targets: Callable[[Lesson], dict[str, Node]]
    #: The lessons whose files spell out an id, which is far cheaper to ask than their targets.
    mentioning: Callable[[str], list[str]]
    citer: Citer
    problems: list[Problem]
    reader: Reader
    #: The names of the recipes whose code the document shows.
    recipes: Collection[str] = ()
    _is_line: bool = False

    def resolve_lines(self, node: Node) -> Node:
        """For titles, summaries and definitions, where an @ that names nothing is only a sign."""
        return replace(self, _is_line=True).resolve(node)

    def resolve(self, node: Node, within: frozenset[str] = frozenset()) -> Node:
        within = within | {node.kind} if node.kind in PRIVATE else within
        if node.kind in PROSE:
            self.problems += unclosed_tags(node)
        children: list[Node] = []
        is_split = node.kind in _RAW
        has_html = not is_split and any(child.kind in _RAW for child in node.children)
        for child in with_addresses(node.children, self.problems) if has_html else node.children:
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
                return [self._reference(node, node.text, within) or self._narrative(node)]
            case "citations":
                return self.citer.bracketed(
                    node, lambda key, bare: self._reference(node, key, within, bare)
                )
            case "link" if "role" not in node.attrs:
                return [self._link(node, within)]
            case "image":
                return [self._image(node)]
            case "raw-address":
                return [self._address(node, within)]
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
        elif name not in ("", *self.course.lessons) and (
            self._is_line or key in self.citer.bibliography()
        ):
            # The key of a work may have slashes too, as DBLP:conf/icml/Smith19 has.
            return None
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
            raise mistake(
                f"there is no lesson '{name}'", hint=self._suggest(name, self.course.lessons)
            )
        lesson = self.course.lessons[name]
        if lesson.draft and self.edition == "site":
            hint = "students cannot follow this link: remove it, or publish that lesson"
            raise mistake(f"the lesson '{name}' is a draft", hint=hint)
        return lesson

    def _owner(self, identifier: str) -> Lesson:
        if identifier in self.targets(self.lesson):
            return self.lesson
        likely = (self.course.lessons[name] for name in self.mentioning(identifier))
        owners = [one.name for one in likely if identifier in self.targets(one)]
        if len(owners) > 1:
            hint = "name the lesson: " + " or ".join(f"@{name}/{identifier}" for name in owners)
            raise mistake(f"several lessons have a '{identifier}'", hint=hint)
        return self._lesson(owners[0]) if owners else self.lesson

    def _target(self, lesson: Lesson, identifier: str, within: frozenset[str]) -> Node:
        targets = self.targets(lesson)
        if identifier not in targets:
            raise mistake(
                f"nothing has the id '{identifier}'", hint=self._suggest(identifier, targets)
            )
        private = targets[identifier].attrs.get("private")
        as_private = private in within and lesson is self.lesson
        if private and not as_private and "instructor" not in within:
            hint = "students may not see it: move it out of the private block"
            raise mistake(f"'{identifier}' is inside a private {private} block", hint=hint)
        return targets[identifier]

    def _link(self, node: Node, within: frozenset[str]) -> Node:
        href = node.attrs["href"]
        try:
            address = urlsplit(href.replace("[", "%5B").replace("]", "%5D"))
        except ValueError:
            raise mistake(f"{href[:80]} is not an address", hint="type it again") from None
        path, anchor = normalize("NFC", unquote(address.path)), unquote(address.fragment)
        if address.scheme == "term":
            return self._term(node, path)
        if address.scheme or address.netloc:
            self._check_scheme(node, address.scheme)
            return node
        if not href and node.kind == "link":
            self._warn(node, "this link leads nowhere", "put an address between its brackets")
        if not path and anchor in ("", "top") and anchor not in self.targets(self.lesson):
            return node
        if not path and not self.lesson.name and anchor.startswith("term-"):
            return self._term(node, anchor.removeprefix("term-"))
        lesson = self._lesson_at(path) if path else self._owner(anchor)
        if lesson is None:
            return self._file_or_page(node, path, anchor)
        if anchor:
            self._target(lesson, anchor, within)
        attrs = {"role": "reference", "anchor": anchor, "lesson": lesson.name}
        return structs.replace(node, attrs=attrs)

    def _term(self, node: Node, key: str) -> Node:
        if key not in self.course.glossary:
            message = f"the glossary has no entry '{key}'"
            raise mistake(message, hint=self._suggest(key, self.course.glossary))
        return structs.replace(node, attrs={"role": "term", "anchor": f"term-{key}"})

    def _check_scheme(self, node: Node, scheme: str) -> None:
        if scheme == "file" or len(scheme) == 1:
            hint = "students do not have your disk: copy the file into the lesson's folder"
            raise mistake(f"a link cannot start with {scheme}:", hint=hint)
        if scheme in ("javascript", "data") and node.kind == "link":
            raise mistake(f"a link cannot start with {scheme}:", hint="use https:")
        if scheme not in _SCHEMES:
            hint = "write https:// for a site, term: for the glossary, or #id for a place"
            self._warn(node, f"few browsers can follow a link that starts with {scheme}:", hint)

    def _lesson_at(self, path: str) -> Lesson | None:
        """The lesson that `../06-ridge/fr.md`, `../06-ridge/` or `../ridge/` means."""
        target = posixpath.normpath(posixpath.join(self.lesson.folder, path))
        folder, name = posixpath.split(target)
        is_version = name.endswith(".md") and name[:-3].lower() in map(
            str.lower, self.course.languages
        )
        if is_version or name == "index.html":
            folder, name = posixpath.split(folder)
        # Its folder's name is the lesson's, after the number that orders it.
        for key in (name, re.sub(r"^\d+[-_. ]+", "", name)):
            lesson = self.course.lessons.get(key) if folder == "content" else None
            if lesson and (key == name or normalize("NFC", lesson.folder) == f"content/{name}"):
                return self._lesson(key)
        return None

    def _file_or_page(self, node: Node, path: str, anchor: str) -> Node:
        try:
            return self._with_file(node, path, anchor)
        except Mistake:
            if not (page := page_at(self.course, self.edition, self.lesson.name, path)):
                raise
        if page.path.endswith("glossary/index.html") and anchor:
            return self._term(node, anchor.removeprefix("term-"))
        if page.lesson and anchor:
            self._target(page.lesson, anchor, frozenset())
        if page.format:
            message = f"{path} exists only in a site built with --format {page.format}"
            self._warn(node, message, "each page already links to the downloads that it has")
        return structs.replace(node, attrs=node.attrs | {"page": page.path, "fragment": anchor})

    def _with_file(self, node: Node, path: str, fragment: str = "", **attrs: str) -> Node:
        file = publishable(self.reader, self.lesson.folder, path, self.recipes)
        return structs.replace(
            node, attrs=node.attrs | attrs | {"file": file, "fragment": fragment}
        )

    def _image(self, node: Node) -> Node:
        if not node.children:
            hint = "say what it shows: ![A scatter plot of…](file.png)"
            raise mistake("this image has no text alternative", hint=hint)
        return self._picture(node, node.attrs["src"])

    def _picture(self, node: Node, address: str) -> Node:
        if _OUTSIDE.match(address):
            hint = "the site asks nothing of other servers: copy the image into the lesson's folder"
            raise mistake(f"the image {address[:80]} is not in the course", hint=hint)
        # GitHub's pages give such addresses as plot.png?raw=true.
        path = unquote(re.sub(r"(\.\w{3,4})[?#].*", r"\1", address))
        picture = self._with_file(node, path, use="picture")
        if not path.lower().endswith(PICTURE_SUFFIXES):
            hint = "export it as PNG, JPEG or SVG, or link to it without the !"
            raise mistake(f"{picture.attrs['file']} is not an image that browsers show", hint=hint)
        return picture

    def _address(self, node: Node, within: frozenset[str]) -> Node:
        """One of raw HTML."""
        href, use = node.attrs["href"], node.attrs["use"]
        if not href and use == "picture":
            raise mistake("this picture names no file", hint='write src="photo.jpg"')
        if not href or href.startswith("data:"):
            return node
        if use == "picture" or (href.lower().endswith(PICTURE_SUFFIXES) and use == "media"):
            return self._picture(node, href)
        return self._link(node, within)

    def _narrative(self, node: Node) -> Node:
        try:
            return self.citer.narrative(node)
        except Mistake:
            if not self._is_line or node.text in self.citer.bibliography():
                raise
        # A title or a definition may speak of @property.
        if re.search(r"\d{3}", node.text):
            self._warn(node, f"'@{node.text}' is not a work of references.bib", "check the key")
        return Node("text", node.place, text=f"@{node.text}")

    def _suggest(self, name: str, known: Iterable[str]) -> str:
        """The search is slow among many names, and nobody reads past the first hints."""
        return suggest(name, known) if len(self.problems) < _HINTED else "check its spelling"

    def _warn(self, node: Node, message: str, hint: str) -> None:
        self.problems.append(Problem(message, node.place, hint, severity="warning"))

    @staticmethod
    def _linked(node: Node, text: str, **attrs: str) -> Node:
        return Node("link", node.place, (Node("text", node.place, text=text),), attrs=attrs)


def _has_prefix(identifier: str) -> bool:
    return "-" in identifier and identifier.partition("-")[0] in PREFIXES.values()
