"""Resolve references, glossary terms, citations, links to lessons, and images."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from msgspec import structs

from polycop.cache.reader import Reader
from polycop.diagnostics import Diagnostics, Mistake, Problem, mistake, suggest
from polycop.document.blocks import Privacy, reference_prefixes
from polycop.document.course import CATALOGUE, Course, Edition, Lesson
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
    Element,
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
from polycop.read.link.releases import NOWHERE, is_withheld_file, within_reach
from polycop.read.link.site import is_hidden_draft, page_at
from polycop.read.link.stand_ins import as_meant, description, stand_in
from polycop.read.link.targets import LinkTarget
from polycop.read.link.wording import Wording, Words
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
                before = _words_before(node, children) if isinstance(child, Reference) else ""
                for one in self._resolved(child, within, before):
                    children += within_reach(one, self.course, self.edition, self.lesson, self._own)
            except Mistake as error:
                children += stand_in(child, error, self.diagnostics)
        return node.with_children(children)

    def _own(self) -> dict[str, LinkTarget]:
        return self.targets(self.lesson)

    def _resolved(self, node: Node, within: frozenset[Privacy], before: str) -> Iterable[Node]:
        match node:
            case Reference():
                return [
                    self._reference(node, node.text, within, False, before) or self._narrative(node)
                ]
            case Citations():
                return self.citer.bracketed(
                    node, lambda key, bare: self._reference(node, key, within, bare, "(")
                )
            case Math() if "ref" in node.tex:
                tex = _IN_FORMULA.sub(lambda found: self._number(node, found, within), node.tex)
                return [structs.replace(node, tex=tex)]
            case Link(destination=None):
                return [structs.replace(node, destination=self._link(node, within))]
            case Image():
                picture = self._picture(node.href)
                if not node.children:
                    hint = "say what it shows: ![A scatter plot of…](file.png)"
                    problem = Problem("this image has no text alternative", node.place, hint)
                    self.diagnostics.add(problem.eased())
                    node = node.with_children(description(node))
                return [structs.replace(node, destination=picture)]
            case RawAddress():
                return [structs.replace(node, destination=self._raw_address(node, within))]
        return [node]

    def _reference(
        self, node: Node, key: str, within: frozenset[Privacy], bare: bool = False, before: str = ""
    ) -> Link | None:
        """None if the key is not the id of anything, and does not look like one."""
        name, _, identifier = key.rpartition("/")
        capital = identifier[:1].isupper() and identifier not in self.targets(self.lesson)
        capital = capital and not self.course.find(key)
        identifier = identifier[:1].lower() + identifier[1:] if capital else identifier
        wording, anchor = Wording(self.language, node.place, self.title_of, before), ""
        if not name and (lesson := self._named(identifier)):
            is_bare = bare and lesson.number
            words: Words = (
                [Text(node.place, str(lesson.number))] if is_bare else wording.whole(lesson)
            )
            words = wording.untaught(words) if self._is_left_out(lesson) else words
        elif (
            name
            and not self.course.find(name)
            and (self._is_line or key in self.citer.bibliography())
        ):
            # The key of a work may have slashes too, as DBLP:conf/icml/Smith19 has.
            return None
        elif name or identifier in self.targets(self.lesson) or self._has_prefix(identifier):
            lesson = self._lesson(name) if name else self._owner(identifier)
            if not self._has(lesson, identifier) and key in self.citer.bibliography():
                return None
            anchor = identifier
            words = self._part(lesson, identifier, within, bare, wording)
        else:
            return None
        destination = LessonTarget(lesson.name, anchor)
        return Link(node.place, wording.finished(words, capital), destination=destination)

    def _named(self, identifier: str) -> Lesson | None:
        """`@lesson-ridge` names anything. A sheet, a lab or a page may go by its bare name."""
        lesson = self.course.find(identifier)
        if lesson and lesson.kind != "lesson" and identifier not in self.targets(self.lesson):
            return None if identifier in self.citer.bibliography() else self._lesson(identifier)
        is_lesson = identifier.startswith("lesson-")
        return self._lesson(identifier.removeprefix("lesson-")) if is_lesson else None

    def _part(
        self,
        lesson: Lesson,
        identifier: str,
        within: frozenset[Privacy],
        bare: bool,
        wording: Wording,
    ) -> Words:
        if not (target := self._target(lesson, identifier, within)):
            if bare:
                return wording.untaught(wording.whole(lesson))
            return wording.left_out(identifier, lesson, self.course.blocks)
        number = target.node.number
        if not number and not isinstance(target.node, Failed):
            hint = f"link to it with your own words: [text](#{identifier})"
            raise mistake(f"'{identifier}' has no number", hint=hint)
        text = number if bare else target.reference_in(self.language).replace("{number}", number)
        # Only a lesson's own number is a part of the numbers in it.
        if bare or lesson.kind == "lesson" or lesson.name == self.lesson.name:
            return [Text(wording.place, text)]
        return wording.part(text, lesson)

    def _number(self, node: Node, found: re.Match[str], within: frozenset[Privacy]) -> str:
        r"""The TeX for a `\ref` or an `\eqref` in a formula."""
        key = label_id(found[2])
        if not (link := self._reference(node, key, within, bare=True, before="(")):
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
        if not (lesson := self.course.find(name)):
            hint = self._suggest(name, self.course.lessons)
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

    def _has(self, lesson: Lesson, identifier: str) -> bool:
        """A lesson that is left out does not run, unless its text lacks the id."""
        if lesson.ids is not None:
            return identifier in lesson.ids
        if self._is_left_out(lesson) and lesson.name in self.mentioning(identifier):
            return True
        return identifier in self.targets(lesson)

    def _owner(self, identifier: str) -> Lesson:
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
        return self._lesson(owners[0]) if owners else self.lesson

    def _left_out_owners(self, identifier: str) -> list[str]:
        left_out = self.course.left_out
        owners = [name for name in self.mentioning(identifier) if name in left_out]
        # A link to an id spells it out too.
        if len(owners) > 1 or self.lesson.name in owners:
            owners = [name for name in owners if identifier in self.targets(left_out[name])]
        return owners or [name for name, one in left_out.items() if identifier in (one.ids or ())]

    def _target(
        self, lesson: Lesson, identifier: str, within: frozenset[Privacy]
    ) -> LinkTarget | None:
        """None in a lesson that is left out."""
        if not self._has(lesson, identifier):
            if lesson.ids is None:
                hint = self._suggest(identifier, self.targets(lesson))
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
            lesson = self.course.find(key) if folder == "content" else None
            if lesson and (key == name or normalize("NFC", lesson.folder) == f"content/{name}"):
                return self._lesson(key)
        return None

    def _file_or_page(self, node: Link | RawAddress, path: str, anchor: str) -> Destination:
        is_download = not isinstance(node, RawAddress) or node.use == "link"
        if is_download and is_withheld_file(
            self.course, self.edition, self.lesson, path, self.body_of
        ):
            return NOWHERE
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
        if not page.is_out:
            return NOWHERE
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
            shown = address if len(address) <= 80 else f"{address[:79]}…"
            raise mistake(f"the image {shown} is not in the course", hint=hint)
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
            if node.text in self.citer.bibliography():
                raise
            if not self._is_line and self.course.find(node.text):
                hint = f"write @lesson-{node.text}, or give it a kind: sheet, lab or page"
                raise mistake(f"'{node.text}' is a lesson", hint=hint) from None
            if not self._is_line:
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


def _words_before(parent: Element, siblings: list[Node]) -> str:
    """Empty at the start of a paragraph. An ellipsis stands for what is not plain text."""
    start = "" if isinstance(parent, PROSE) and len(siblings) <= 3 else "…"
    return start + "".join(one.text if isinstance(one, Text) else "…" for one in siblings[-3:])
