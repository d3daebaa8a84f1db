"""Resolve references, glossary terms, citations, links to lessons, and images."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from msgspec import structs

from polycop.cache.reader import Reader
from polycop.diagnostics import Diagnostics, Mistake, Problem, mistake, suggest
from polycop.document.blocks import Privacy, reference_prefixes
from polycop.document.course import Course, Edition, Lesson
from polycop.document.destinations import (
    EXTERNAL,
    Destination,
    FileTarget,
    LessonTarget,
    PageTarget,
    TermTarget,
    Use,
)
from polycop.document.language import Language
from polycop.document.nodes import (
    PROSE,
    Citations,
    Embed,
    Failed,
    Image,
    Link,
    Math,
    N,
    Node,
    NumericAnswer,
    Raw,
    RawAddress,
    Reference,
    Text,
)
from polycop.document.pictures import PICTURE_SUFFIXES
from polycop.document.tex import label_id
from polycop.document.tree import is_like, plain_text
from polycop.document.visibility import privacy_inside
from polycop.read.link.citations import Citer
from polycop.read.link.files import publishable
from polycop.read.link.markup import unclosed_tags, with_addresses
from polycop.read.link.site import page_at
from polycop.read.link.stand_ins import as_meant, description, stand_in
from polycop.read.link.targets import LinkTarget
from polycop.read.sources import SUFFIXES

_SCHEMES = ("", "http", "https", "mailto", "tel", "ftp", "data", "javascript", "about")
_HINTED = 20
_IN_FORMULA = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")


@dataclass
class Linker:
    """Resolves the nodes of one document, for the readers of one edition."""

    course: Course
    #: It has no name if the text belongs to the whole course, as the glossary does.
    lesson: Lesson
    edition: Edition
    language: Language
    #: A lesson's numbered nodes, by id.
    targets: Callable[[Lesson], dict[str, LinkTarget]]
    #: The lessons whose files spell out an id, which is far cheaper to ask than their targets.
    mentioning: Callable[[str], list[str]]
    citer: Citer
    diagnostics: Diagnostics
    reader: Reader
    #: Formats, by what follows a lesson's name in the address of their file.
    lesson_files: Mapping[str, str]
    #: The names of the recipes whose code the document shows.
    recipes: Collection[str] = ()
    _is_line: bool = False

    def resolve_lines(self, node: N) -> N:
        """For titles, summaries and definitions, where an @ that names nothing is only a sign."""
        return replace(self, _is_line=True).resolve(node)

    def resolve(self, node: N, around: frozenset[Privacy] = frozenset()) -> N:
        if not node.children:
            return node
        within = privacy_inside(node, around)
        if isinstance(node, PROSE):
            self.diagnostics.extend(unclosed_tags(node))
        may_hold_answer = isinstance(node, Failed) or is_like(node, "quiz")
        is_split = isinstance(node, Raw | Embed)
        has_html = not is_split and any(isinstance(child, Raw) for child in node.children)
        children: list[Node] = []
        for child in with_addresses(node.children, self.diagnostics) if has_html else node.children:
            if isinstance(child, NumericAnswer) and not may_hold_answer:
                hint = "give each answer a ::: quiz block of its own"
                self.diagnostics.add(Problem("answer(…) cannot go here", child.place, hint))
            child = self.resolve(child, within)
            try:
                children += self._resolved(child, within)
            except Mistake as error:
                children += stand_in(child, error, self.diagnostics)
        return node.with_children(children)

    def _resolved(self, node: Node, within: frozenset[Privacy]) -> Iterable[Node]:
        match node:
            case Reference():
                return [self._reference(node, node.text, within) or self._narrative(node)]
            case Citations():
                return self.citer.bracketed(
                    node, lambda key, bare: self._reference(node, key, within, bare)
                )
            case Math() if "ref" in node.tex:
                tex = _IN_FORMULA.sub(lambda found: self._number(node, found, within), node.tex)
                return [structs.replace(node, tex=tex)]
            case Link(destination=None):
                return [structs.replace(node, destination=self._link(node, within))]
            case Image():
                if not node.children:
                    hint = "say what it shows: ![A scatter plot of…](file.png)"
                    problem = Problem("this image has no text alternative", node.place, hint)
                    self.diagnostics.add(problem.eased())
                    node = node.with_children(description(node))
                return [structs.replace(node, destination=self._picture(node.href))]
            case RawAddress():
                return [structs.replace(node, destination=self._raw_address(node, within))]
        return [node]

    def _reference(
        self, node: Node, key: str, within: frozenset[Privacy], bare: bool = False
    ) -> Link | None:
        """None if the key is not the id of anything, and does not look like one."""
        name, _, identifier = key.rpartition("/")
        capital = identifier[:1].isupper() and identifier not in self.targets(self.lesson)
        identifier = identifier[:1].lower() + identifier[1:] if capital else identifier
        if not name and identifier.startswith("lesson-"):
            lesson = self._lesson(identifier.removeprefix("lesson-"))
            number, anchor, pattern = str(lesson.number), "", self.language.words["ref_lesson"]
        elif name not in ("", *self.course.lessons) and (
            self._is_line or key in self.citer.bibliography()
        ):
            # The key of a work may have slashes too, as DBLP:conf/icml/Smith19 has.
            return None
        elif name or identifier in self.targets(self.lesson) or self._has_prefix(identifier):
            lesson = self._lesson(name) if name else self._owner(identifier)
            if identifier not in self.targets(lesson) and key in self.citer.bibliography():
                return None
            target = self._target(lesson, identifier, within)
            number, anchor = target.node.number, target.node.id
            pattern = target.reference_in(self.language)
            if not number and not isinstance(target.node, Failed):
                hint = f"link to it with your own words: [text](#{identifier})"
                raise mistake(f"'{identifier}' has no number", hint=hint)
        else:
            return None
        text = number if bare else pattern.replace("{number}", number)
        words = Text(node.place, text[:1].upper() + text[1:] if capital else text)
        return Link(node.place, (words,), destination=LessonTarget(lesson.name, anchor))

    def _number(self, node: Node, found: re.Match[str], within: frozenset[Privacy]) -> str:
        r"""The TeX for a `\ref` or an `\eqref` in a formula."""
        key = label_id(found[2])
        if not (link := self._reference(node, key, within, bare=True)):
            hint = self._suggest(key, self.targets(self.lesson))
            raise mistake(f"nothing has the id '{key}'", hint=hint)
        number = re.sub(r"[#%&_]", r"\\\g<0>", plain_text(link))
        return rf"\text{{({number})}}" if found[1] else rf"\text{{{number}}}"

    def _has_prefix(self, identifier: str) -> bool:
        # LaTeX's labels are commonly written as eq:name.
        if ":" in identifier and self.mentioning(identifier):
            return True
        prefix, hyphen, _ = identifier.partition("-")
        return bool(hyphen) and prefix in reference_prefixes(self.course.blocks)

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

    def _target(self, lesson: Lesson, identifier: str, within: frozenset[Privacy]) -> LinkTarget:
        targets = self.targets(lesson)
        if identifier not in targets:
            raise mistake(
                f"nothing has the id '{identifier}'", hint=self._suggest(identifier, targets)
            )
        privacy = targets[identifier].privacy
        private = "instructor" if "instructor" in privacy else next(iter(privacy), None)
        as_private = private in within and lesson is self.lesson
        if private and not as_private and "instructor" not in within:
            hint = "students may not see it: move it out of the private block"
            raise mistake(f"'{identifier}' is inside a private {private} block", hint=hint)
        return targets[identifier]

    def _link(self, node: Link | RawAddress, within: frozenset[Privacy]) -> Destination | None:
        """None for an address that stays as it is."""
        href = node.href
        if node.place.in_notebook:
            href = as_meant(href, self.lesson, self.course.lessons, self.targets)
        try:
            address = urlsplit(href.replace("[", "%5B").replace("]", "%5D"))
        except ValueError:
            raise mistake(f"{href[:80]} is not an address", hint="type it again") from None
        path, anchor = normalize("NFC", unquote(address.path)), unquote(address.fragment)
        if address.scheme == "term":
            return self._term(path)
        if address.scheme or address.netloc:
            self._check_scheme(node, address.scheme)
            return None
        if not href and isinstance(node, Link):
            self._warn(node, "this link leads nowhere", "put an address between its brackets")
        if not path and anchor in ("", "top") and anchor not in self.targets(self.lesson):
            return None
        if not path and not self.lesson.name and anchor.startswith("term-"):
            return self._term(anchor.removeprefix("term-"))
        lesson = self._lesson_at(path) if path else self._owner(anchor)
        if lesson is None:
            return self._file_or_page(node, path, anchor)
        if anchor:
            self._target(lesson, anchor, within)
        return LessonTarget(lesson.name, anchor)

    def _term(self, key: str) -> TermTarget:
        if key not in self.course.glossary:
            message = f"the glossary has no entry '{key}'"
            raise mistake(message, hint=self._suggest(key, self.course.glossary))
        return TermTarget(f"term-{key}")

    def _check_scheme(self, node: Node, scheme: str) -> None:
        if scheme == "file" or len(scheme) == 1:
            hint = "students do not have your disk: copy the file into the lesson's folder"
            raise mistake(f"a link cannot start with {scheme}:", hint=hint)
        if scheme in ("javascript", "data") and isinstance(node, Link):
            raise mistake(f"a link cannot start with {scheme}:", hint="use https:")
        if scheme not in _SCHEMES:
            hint = "write https:// for a site, term: for the glossary, or #id for a place"
            self._warn(node, f"few browsers can follow a link that starts with {scheme}:", hint)

    def _lesson_at(self, path: str) -> Lesson | None:
        """The lesson that `../06-ridge/fr.md`, `../06-ridge/` or `../ridge/` means."""
        target = posixpath.normpath(posixpath.join(self.lesson.folder, path))
        folder, name = posixpath.split(target)
        stem, suffix = posixpath.splitext(name)
        is_version = suffix in SUFFIXES and stem.lower() in map(str.lower, self.course.languages)
        if suffix == ".ipynb" and self.reader.exists(f"{folder}/{stem}.md"):
            return None
        if is_version or name == "index.html":
            folder, name = posixpath.split(folder)
        # Its folder's name is the lesson's, after the number that orders it.
        for key in (name, re.sub(r"^\d+[-_. ]+", "", name)):
            lesson = self.course.lessons.get(key) if folder == "content" else None
            if lesson and (key == name or normalize("NFC", lesson.folder) == f"content/{name}"):
                return self._lesson(key)
        return None

    def _file_or_page(self, node: Link | RawAddress, path: str, anchor: str) -> Destination:
        try:
            return self._file(path, anchor, node.use if isinstance(node, RawAddress) else "link")
        except Mistake:
            page = page_at(self.course, self.edition, self.lesson.name, path, self.lesson_files)
            if not page:
                raise
        if page.path.endswith("glossary/index.html") and anchor:
            return self._term(anchor.removeprefix("term-"))
        if page.lesson and anchor:
            self._target(page.lesson, anchor, frozenset())
        if page.format:
            message = f"{path} exists only in a site built with --format {page.format}"
            self._warn(node, message, "each page already links to the downloads that it has")
        return PageTarget(page.path, anchor)

    def _file(self, path: str, fragment: str, use: Use) -> FileTarget:
        file = publishable(self.reader, self.lesson.folder, path, self.recipes)
        return FileTarget(file, fragment, use)

    def _picture(self, address: str) -> FileTarget:
        if EXTERNAL.match(address):
            hint = "the site asks nothing of other servers: copy the image into the lesson's folder"
            raise mistake(f"the image {address[:80]} is not in the course", hint=hint)
        # GitHub's pages give such addresses as plot.png?raw=true.
        path = unquote(re.sub(r"(\.\w{3,4})[?#].*", r"\1", address))
        picture = self._file(path, "", "picture")
        if not path.lower().endswith((*PICTURE_SUFFIXES, ".pdf")):
            hint = "export it as PDF, SVG, PNG or JPEG, or link to it without the !"
            raise mistake(f"{picture.path} is not an image that browsers show", hint=hint)
        return picture

    def _raw_address(self, node: RawAddress, within: frozenset[Privacy]) -> Destination | None:
        href, use = node.href, node.use
        if not href and use == "picture":
            raise mistake("this picture names no file", hint='write src="photo.jpg"')
        if not href or href.startswith("data:"):
            return None
        if use == "picture" or (href.lower().endswith(PICTURE_SUFFIXES) and use == "media"):
            return self._picture(href)
        return self._link(node, within)

    def _narrative(self, node: Reference) -> Node:
        try:
            return self.citer.narrative(node)
        except Mistake:
            if not self._is_line or node.text in self.citer.bibliography():
                raise
        # A title or a definition may speak of @property.
        if re.search(r"\d{3}", node.text):
            self._warn(node, f"'@{node.text}' is not a work of references.bib", "check the key")
        return Text(node.place, f"@{node.text}")

    def _suggest(self, name: str, known: Iterable[str]) -> str:
        """The search is slow among many names, and nobody reads past the first hints."""
        return suggest(name, known) if len(self.diagnostics) < _HINTED else "check its spelling"

    def _warn(self, node: Node, message: str, hint: str) -> None:
        self.diagnostics.add(Problem(message, node.place, hint, severity="warning"))
