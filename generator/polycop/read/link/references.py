"""Turn `@id` into a link with its noun and its number."""

import re

from polycop.diagnostics import Mistake, mistake
from polycop.document.blocks import Privacy, reference_prefixes
from polycop.document.course import Lesson
from polycop.document.destinations import (
    LessonTarget,
)
from polycop.document.nodes import (
    Element,
    Failed,
    Link,
    Math,
    Node,
    Reference,
    Text,
)
from polycop.document.tex import label_id
from polycop.document.tree import plain_text
from polycop.read.link.scope import Scope
from polycop.read.link.wording import Wording, Words

_IN_FORMULA = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")


def reference(
    scope: Scope,
    node: Element,
    key: str,
    within: frozenset[Privacy],
    bare: bool = False,
    before: str = "",
) -> Link | None:
    """None if the key is not the id of anything, and does not look like one."""
    name, _, identifier = key.rpartition("/")
    capital = identifier[:1].isupper() and identifier not in scope.targets(scope.lesson)
    capital = capital and not scope.course.find(key)
    identifier = identifier[:1].lower() + identifier[1:] if capital else identifier
    wording, anchor = Wording(scope.language, node.place, scope.title_of, before), ""
    if not name and (lesson := _named(scope, identifier)):
        is_bare = bare and lesson.number
        words: Words = [Text(node.place, str(lesson.number))] if is_bare else wording.whole(lesson)
        words = wording.untaught(words) if scope._is_left_out(lesson) else words
    elif (
        name
        and not scope.course.find(name)
        and (scope.is_line or key in scope.citer.bibliography())
    ):
        # The key of a work may have slashes too, as DBLP:conf/icml/Smith19 has.
        return None
    elif name or identifier in scope.targets(scope.lesson) or _has_prefix(scope, identifier):
        lesson = scope.named_lesson(name) if name else scope.owner(identifier)
        if not scope.has(lesson, identifier) and key in scope.citer.bibliography():
            return None
        anchor = identifier
        words = _part(scope, lesson, identifier, within, bare, wording)
    else:
        return None
    destination = LessonTarget(lesson.name, anchor)
    return Link(node.place, wording.finished(words, capital), destination=destination)


def _named(scope: Scope, identifier: str) -> Lesson | None:
    """`@lesson-ridge` names anything. A sheet, a lab or a page may go by its bare name."""
    lesson = scope.course.find(identifier)
    if lesson and lesson.kind != "lesson" and identifier not in scope.targets(scope.lesson):
        return None if identifier in scope.citer.bibliography() else scope.named_lesson(identifier)
    is_lesson = identifier.startswith("lesson-")
    return scope.named_lesson(identifier.removeprefix("lesson-")) if is_lesson else None


def _part(
    scope: Scope,
    lesson: Lesson,
    identifier: str,
    within: frozenset[Privacy],
    bare: bool,
    wording: Wording,
) -> Words:
    if not (target := scope.target(lesson, identifier, within)):
        if bare:
            return wording.untaught(wording.whole(lesson))
        return wording.left_out(identifier, lesson, scope.course.blocks)
    number = target.node.number
    if not number and not isinstance(target.node, Failed):
        hint = f"link to it with your own words: [text](#{identifier})"
        raise mistake(f"'{identifier}' has no number", hint=hint)
    text = number if bare else target.reference_in(scope.language).replace("{number}", number)
    # Only a lesson's own number is a part of the numbers in it.
    if bare or lesson.kind == "lesson" or lesson.name == scope.lesson.name:
        return [Text(wording.place, text)]
    return wording.part(text, lesson)


def _number(scope: Scope, node: Element, found: re.Match[str], within: frozenset[Privacy]) -> str:
    r"""The TeX for a `\ref` or an `\eqref` in a formula."""
    key = label_id(found[2])
    if not (link := reference(scope, node, key, within, bare=True, before="(")):
        hint = scope.suggest(key, scope.targets(scope.lesson))
        raise mistake(f"nothing has the id '{key}'", hint=hint)
    number = re.sub(r"[#%&_]", r"\\\g<0>", plain_text(link))
    return rf"\text{{({number})}}" if found[1] else rf"\text{{{number}}}"


def _has_prefix(scope: Scope, identifier: str) -> bool:
    # LaTeX's labels are commonly written as eq:name.
    if ":" in identifier and scope.mentioning(identifier):
        return True
    prefix, hyphen, _ = identifier.partition("-")
    return bool(hyphen) and prefix in reference_prefixes(scope.course.blocks)


def narrative(scope: Scope, node: Reference) -> Node:
    try:
        return scope.citer.narrative(node)
    except Mistake:
        if node.text in scope.citer.bibliography():
            raise
        if not scope.is_line and scope.course.find(node.text):
            hint = f"write @lesson-{node.text}, or give it a kind: sheet, lab or page"
            raise mistake(f"'{node.text}' is a lesson", hint=hint) from None
        if not scope.is_line:
            raise
    # A title or a definition may speak of @property.
    if re.search(r"\d{3}", node.text):
        scope.warn(node, f"'@{node.text}' is not a work of references.bib", "check the key")
    return Text(node.place, f"@{node.text}")


def with_numbers(scope: Scope, formula: Math, within: frozenset[Privacy]) -> str:
    r"""A formula's TeX, with each `\ref` and `\eqref` replaced by its number."""
    return _IN_FORMULA.sub(lambda found: _number(scope, formula, found, within), formula.tex)
