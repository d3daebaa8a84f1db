"""Turn the original's labels into ids, and its references into those of a lesson."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from polycop.diagnostics import Place
from polycop.document.blocks import BlockKind
from polycop.document.language import Language
from polycop.document.typography import slug
from polycop.importing.destination import Destination
from polycop.importing.tree.elements import Element, joined, text, unconverted, unnested
from polycop.importing.tree.escaping import escaped
from polycop.importing.tree.markdown import item_markers
from polycop.importing.tree.vocabulary import kind_named
from polycop.read.load.languages import load_languages

LABEL_IN_FORMULA = re.compile(r"\\label\{([^{}]*)\}")
_REFERENCE_IN_FORMULA = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}")
#: What labels start with to say what they name. An id's own prefix replaces it.
_OWN_PREFIX = re.compile(r"^[A-Za-z]{1,10}:(?=.)|^(?:fig|tab|sec|eq|thm|def|ex)[-_.](?=.)")
#: Lessons number their first two levels of headings.
_NUMBERED_DEPTHS = 2
_NOUN_REACH = 40


@dataclass
class _Target:
    lesson: str
    #: None for the lesson itself.
    element: Element | None = None
    id: str = ""
    #: The name of its kind of block, or "heading", "equation" or "lesson".
    noun: str = "lesson"
    #: What to print for one that has no number in a lesson.
    words: str = ""
    is_private: bool = False


def block_kind(block: Element, destination: Destination) -> BlockKind:
    """A block with a label of its own is declared in the course."""
    if not block.text or block.is_private or kind_named(block.text) == (block.kind, True):
        return destination.kinds[block.kind]
    return destination.declare(block.text, block.kind, block.text)


class References:
    """Knows the labels of all the lessons of one import."""

    def __init__(self, destination: Destination) -> None:
        self.titles: dict[str, Element] = {}
        self._destination = destination
        self._targets: dict[str, list[_Target]] = {}
        self._ids: set[tuple[str, str]] = set()
        self._lesson = ""
        self._section = _Target("")
        self._levels: list[int] = []

    def collect(self, lesson: str, body: Element) -> None:
        self._lesson, self._section, self._levels = lesson, _Target(lesson), []
        self._visit(body, None, is_private=False, is_top=False)
        body.remove(lambda one: one.tag == "label")

    def _visit(
        self, element: Element, around: _Target | None, is_private: bool, is_top: bool
    ) -> None:
        is_private = is_private or element.is_private
        own = _Target(self._lesson, element, is_private=is_private)
        if element.tag == "label":
            self._name(element.text, around or self._section)
        elif element.tag == "equation":
            self._name_lines(element, is_private)
        elif element.tag == "heading":
            self._levels = [one for one in self._levels if one < element.level or not is_top]
            self._levels += [element.level] * is_top
            has_number = is_top and element.is_numbered and len(self._levels) <= _NUMBERED_DEPTHS
            own.noun, own.words = "heading", "" if has_number else element.words().strip()
            around = own
            self._section = own if is_top else self._section
        elif element.is_private:
            around = _Target(self._lesson, noun="item", is_private=True)
        elif element.tag in ("block", "float"):
            kind = block_kind(element, self._destination)
            if kind.prefix and (element.is_numbered or element.tag == "float"):
                own.noun, around = kind.name, own
        markers = item_markers(element) if element.tag == "list" and element.kind else []
        for index, child in enumerate(element.children):
            inner = around
            if markers:
                outer = around.words if around and around.noun == "item" else ""
                words = outer + markers[index].strip(".)")
                inner = _Target(self._lesson, noun="item", words=words)
            self._visit(child, inner, is_private, is_top=element.tag == "group")

    def _name(self, label: str, target: _Target) -> None:
        self._targets.setdefault(label, []).append(target)
        if target.element and not target.id:
            kind = self._destination.kinds.get(target.noun)
            # Word's own bookmarks are numbers.
            named = target.element.child("caption") or target.element
            stem = " ".join(named.words().split()[:4]) if label.startswith("_") else label
            target.id = target.element.id = self._free_id(kind.prefix if kind else "sec", stem)

    def _name_lines(self, equation: Element, is_private: bool) -> None:
        def renamed(found: re.Match[str]) -> str:
            target = _Target(self._lesson, equation, self._free_id("eq", found[1]), "equation")
            target.is_private = is_private
            self._targets.setdefault(found[1], []).append(target)
            equation.id = equation.id or target.id
            return rf"\label{{{target.id}}}" if equation.kind else ""

        equation.text = LABEL_IN_FORMULA.sub(renamed, equation.text)

    def _free_id(self, prefix: str, label: str) -> str:
        stem = identifier = f"{prefix}-{_stem(label)}"
        count = 1
        while (self._lesson, identifier) in self._ids:
            count += 1
            identifier = f"{prefix}-{count}" if label == "1" else f"{stem}-{count}"
        self._ids.add((self._lesson, identifier))
        return identifier

    def resolve(self, lesson: str, parent: Element, is_private: bool = False) -> None:
        self._lesson = lesson
        for child in parent.children:
            if child.tag == "link" and child.text.startswith("#") and child.find("reference"):
                child.tag = "run"
        if parent.child("run") and parent.tag != "cited":
            parent.children = joined(unnested(parent.children))
        resolved: list[Element] = []
        for index, child in enumerate(parent.children):
            self.resolve(lesson, child, is_private or child.is_private)
            if child.tag == "reference":
                resolved += self._reference(
                    child, resolved, parent.children[index + 1 : index + 2], is_private
                )
            elif child.tag == "link" and child.text.startswith("#"):
                resolved += self._link(child, is_private)
            else:
                if child.tag in ("math", "equation"):
                    child.text = self._in_formula(child, is_private)
                resolved.append(child)
        parent.children = resolved

    def _target(self, label: str, is_private: bool) -> _Target | None:
        """Students cannot be sent to a private block."""
        found = self._targets.get(label) or [*self._in_course(label)]
        target = next((one for one in found if one.lesson == self._lesson), None)
        target = target or next(iter(found), None)
        is_open = target and (
            not target.is_private or (is_private and target.lesson == self._lesson)
        )
        return target if is_open else None

    def _key(self, target: _Target) -> str:
        if not target.id:
            return f"lesson-{target.lesson}"
        return target.id if target.lesson == self._lesson else f"{target.lesson}/{target.id}"

    def _address(self, target: _Target) -> str:
        page = "" if target.lesson == self._lesson else f"../{target.lesson}/"
        return page + (f"#{target.id}" if target.id else "") or "#top"

    def _link(self, link: Element, is_private: bool) -> list[Element]:
        target = self._target(link.text[1:], is_private)
        if not target or target.noun == "item":
            return link.children
        words = link.words().strip()
        if target.id and not target.words and re.fullmatch(r"(?:\w+\.?\s)?\d[\d.]*", words):
            key = self._key(target)
            return [Element("markdown", text=f"[-@{key}]" if words[0].isdigit() else f"@{key}")]
        link.text = self._address(target)
        return [link]

    def _reference(
        self, reference: Element, before: list[Element], after: Sequence[Element], is_private: bool
    ) -> list[Element]:
        if not (target := self._target(reference.text, is_private)):
            where = "in a private block" if reference.text in self._targets else "not imported"
            shown = unconverted(reference.text, f"'{reference.text}' labels something {where}")
            title = self.titles.get(reference.text)
            if title and reference.text not in self._targets:
                shown.tag, shown.text = "markdown", escaped(f'"{title.words().strip()}"')
            return [shown]
        if target.noun == "item":
            problem = f"'{reference.text}' labels something that has no number"
            return [text(target.words) if target.words else unconverted(reference.text, problem)]
        if reference.kind == "title" and target.element and target.noun == "heading":
            return [Element("link", [text(target.element.words())], text=self._address(target))]
        if target.words:
            return [Element("link", [text(f'"{target.words}"')], text=self._address(target))]
        key = self._key(target)
        last, following = (
            next((one for one in side if one.tag == "text"), text(""))
            for side in (before[-1:], after)
        )
        is_bare = reference.kind == "number"
        if reference.kind == "page":
            problem = "a lesson has no page numbers: this now gives the number of what it names"
            return [Element("markdown", text=f"@{key}", problem=problem)]
        noun = re.search(r"(\w+)\s+$", last.text[-_NOUN_REACH:]) if is_bare else None
        is_bracketed = last.text.endswith("(") and following.text.startswith(")")
        if is_bare and is_bracketed and target.noun == "equation":
            last.text, following.text, is_bare = last.text[:-1], following.text[1:], False
        elif noun and noun[1].lower() in self._nouns(target) and not _continues_key(following):
            last.text, is_bare = last.text.removesuffix(noun[0]), False
            if noun[1][0].isupper() and (re.search(r"[.!?]\s+$", last.text) or not last.text):
                key = re.sub(r"[^/]+$", lambda one: one[0][0].upper() + one[0][1:], key)
        if not is_bare and (_continues_key(following) or re.search(r"[\w/.]$", last.text)):
            return [Element("markdown", text=f"[@{key}]")]
        return [Element("markdown", text=f"[-@{key}]" if is_bare else f"@{key}")]

    def _in_formula(self, formula: Element, is_private: bool) -> str:
        def renamed(found: re.Match[str]) -> str:
            target = self._target(found[1], is_private)
            if target and target.noun == "equation" and target.lesson == self._lesson:
                return found[0].replace(f"{{{found[1]}}}", f"{{{target.id}}}")
            if not (target and target.words):
                formula.problem = f"this formula shows the label '{found[1]}', and not its number"
            return "{" + ((target and target.words) or _stem(found[1])) + "}"

        return _REFERENCE_IN_FORMULA.sub(renamed, formula.text)

    def _nouns(self, target: _Target) -> set[str]:
        """The words that a reference brings with it, in each language."""
        kind, noun = self._destination.kinds.get(target.noun), target.noun
        patterns = (
            kind.reference_in(one) if kind else one.words[f"ref_{noun}"] for one in self._languages
        )
        return {pattern.replace("{number}", "").strip().lower() for pattern in patterns}

    @cached_property
    def _languages(self) -> list[Language]:
        return [*load_languages(self._destination.reader, ("en", "fr", "bg"), Place("")).values()]

    def _in_course(self, label: str) -> Iterator[_Target]:
        """What an earlier import made of this label, if that is beyond doubt."""
        found = self._earlier.get(_stem(label), [])
        hinted = [one for one in found if one.id[:2] == label[:2].lower() or label[:3] == "tab"]
        if len(hinted) == 1:
            yield hinted[0]

    @cached_property
    def _earlier(self) -> dict[str, list[_Target]]:
        nouns = {kind.prefix: kind.name for kind in self._destination.kinds.values()}
        nouns |= {"sec": "heading", "eq": "equation"}
        found: dict[str, list[_Target]] = {}
        course = self._destination.course
        for lesson in course.lessons.values() if course else ():
            source = self._destination.reader.text(lesson.version(lesson.source).path)
            for prefix, stem in re.findall(
                r"(?m)^(?!####).*?\{(?:#|(?=eq-))(\w+)-([\w-]+)", source
            ):
                if prefix in nouns and not lesson.draft:
                    target = _Target(lesson.name, None, f"{prefix}-{stem}", nouns[prefix])
                    found.setdefault(stem, []).append(target)
        return found


def _stem(label: str) -> str:
    return slug(_OWN_PREFIX.sub("", label)) or "x"


def _continues_key(following: Element) -> bool:
    return following.tag == "text" and bool(re.match(r"[:./&+*-]*\w", following.text))
