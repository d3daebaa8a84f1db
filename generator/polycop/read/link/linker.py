"""Resolve every reference, citation and address of a document."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from polycop.diagnostics import Mistake, Problem
from polycop.document.blocks import Privacy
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
from polycop.document.tree import is_like
from polycop.document.visibility import privacy_inside
from polycop.read.link.addresses import link_destination, picture_destination, raw_destination
from polycop.read.link.markup import unclosed_tags, with_addresses
from polycop.read.link.references import narrative, reference, with_numbers
from polycop.read.link.releases import within_reach
from polycop.read.link.scope import Scope
from polycop.read.link.stand_ins import description, stand_in


def resolve_lines(scope: Scope, node: N) -> N:
    """For titles, summaries and definitions, where an @ that names nothing is only a sign."""
    return resolve(replace(scope, is_line=True), node)


def resolve(scope: Scope, node: N, around: frozenset[Privacy] = frozenset()) -> N:
    if not node.children:
        return node
    within = privacy_inside(node, around)
    if isinstance(node, PROSE):
        scope.diagnostics.extend(unclosed_tags(node))
    may_hold_answer = isinstance(node, Failed) or is_like(node, "quiz")
    is_split = isinstance(node, Raw | Embed)
    has_html = not is_split and any(isinstance(child, Raw) for child in node.children)
    children: list[Node] = []
    for child in with_addresses(node.children, scope.diagnostics) if has_html else node.children:
        if isinstance(child, NumericAnswer) and not may_hold_answer:
            hint = "give each answer a ::: quiz block of its own"
            scope.diagnostics.add(Problem("answer(…) cannot go here", child.place, hint))
        child = resolve(scope, child, within)
        try:
            before = _words_before(node, children) if isinstance(child, Reference) else ""
            for one in _resolved(scope, child, within, before):
                children += within_reach(
                    one, scope.course, scope.edition, scope.lesson, scope.own_targets
                )
        except Mistake as error:
            children += stand_in(child, error, scope.diagnostics)
    return node.with_children(children)


def _resolved(scope: Scope, node: Node, within: frozenset[Privacy], before: str) -> Iterable[Node]:
    match node:
        case Reference():
            return [
                reference(scope, node, node.text, within, False, before) or narrative(scope, node)
            ]
        case Citations():
            return scope.citer.bracketed(
                node, lambda key, bare: reference(scope, node, key, within, bare, "(")
            )
        case Math() if "ref" in node.tex:
            return [structs.replace(node, tex=with_numbers(scope, node, within))]
        case Link(destination=None):
            return [structs.replace(node, destination=link_destination(scope, node, within))]
        case Image():
            picture = picture_destination(scope, node.href)
            if not node.children:
                hint = "say what it shows: ![A scatter plot of…](file.png)"
                problem = Problem("this image has no text alternative", node.place, hint)
                scope.diagnostics.add(problem.eased())
                node = node.with_children(description(node))
            return [structs.replace(node, destination=picture)]
        case RawAddress():
            return [structs.replace(node, destination=raw_destination(scope, node, within))]
    return [node]


def _words_before(parent: Element, siblings: list[Node]) -> str:
    """Empty at the start of a paragraph. An ellipsis stands for what is not plain text."""
    start = "" if isinstance(parent, PROSE) and len(siblings) <= 3 else "…"
    return start + "".join(one.text if isinstance(one, Text) else "…" for one in siblings[-3:])
