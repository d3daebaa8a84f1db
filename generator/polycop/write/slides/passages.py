"""Group a section's blocks into passages, which slides show whole or not at all."""

import re
from collections.abc import Sequence

from msgspec import structs

from polycop.document.nodes import (
    Block,
    Code,
    Equation,
    List,
    Node,
    Paragraph,
    Quote,
    RawBlock,
    Table,
    Text,
)
from polycop.document.tree import plain_text
from polycop.write.slides.nodes import Belief, Passage

#: What a paragraph may lead to.
_DISPLAYED = (Equation, List, Code, Quote, Table, RawBlock)
_OPENING_WORDS = 5
_CLOSING_QUOTES = {"“": "”", "«": "»", "„": "“"}


def passages(nodes: Sequence[Node]) -> list[Node]:
    """Running text as `Passage` nodes, and other blocks as they are."""
    grouped: list[Node] = []
    for index, node in enumerate(nodes):
        if isinstance(node, Paragraph) and not node.children:
            continue
        if not isinstance(node, (Paragraph, *_DISPLAYED)):
            grouped.append(node)
        elif grouped and isinstance(last := grouped[-1], Passage) and _goes_on(nodes, index):
            grouped[-1] = last.with_children([*last.children, node])
        else:
            grouped.append(Passage(node.place, (node,)))
    return grouped


def _goes_on(nodes: Sequence[Node], index: int) -> bool:
    """A paragraph does if it ends a formula's sentence, or leads from one formula to the next."""
    if not isinstance(node := nodes[index], Paragraph):
        return True
    if not isinstance(formula := nodes[index - 1], Equation):
        return False
    if any(isinstance(one, Equation) for one in nodes[index + 1 : index + 2]):
        return True
    return formula.tex.endswith(",") or plain_text(node, lambda _: "X")[:1].islower()


def follows_on(passage: Node, connectives: str) -> bool:
    """Whether its first words, such as "So" or "This", depend on the passage before it."""
    opening = " ".join(plain_text(passage, lambda _: "X").split()[:_OPENING_WORDS])
    phrases = filter(None, map(str.strip, connectives.split(",")))
    return any(
        re.search(("^" if one[0].isupper() else r"\b") + rf"{re.escape(one)}\b", opening)
        for one in phrases
    )


def with_belief_apart(mistake: Block) -> Block:
    """A mistake that opens by quoting the false belief gives the quotation a line of its own."""
    first, *others = mistake.content or (mistake,)
    closing = _CLOSING_QUOTES.get(plain_text(first)[:1])
    if not isinstance(first, Paragraph) or not closing:
        return mistake
    for index, node in enumerate(first.children):
        if isinstance(node, Text) and (end := re.search(rf"{closing}\.?", node.text)):
            head, tail = (
                structs.replace(node, text=text)
                for text in (node.text[: end.end()], node.text[end.end() :])
            )
            belief = Belief(first.place, (*first.children[:index], head))
            reply = first.with_children([tail, *first.children[index + 1 :]])
            ends_sentence = re.search(r"[.!?]\s?.$|\.$", plain_text(belief))
            if ends_sentence and plain_text(reply, lambda _: "X")[:1].isupper():
                title = filter(None, [mistake.title])
                return mistake.with_children([*title, belief, reply, *others])
            break
    return mistake
