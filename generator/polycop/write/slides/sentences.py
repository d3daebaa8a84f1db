"""Cut prose into sentences and words."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from msgspec import structs

from polycop.document.nodes import Emphasis, InlineCode, InlineMath, Link, Node, Strong, Text, Value
from polycop.document.tree import own_text

Run = tuple[Node, ...]
#: A stop, the quotes and brackets that close after it, and a space where a line may break.
_END = re.compile(r"[.!?…。](?:[\u00a0\u202f]?[»”“’\"')\]])*[ \n]+")
#: Abbreviations are short, and stop at a consonant.
_CERTAIN = re.compile(r"(?:[!?]|(?:[^\W\d]{8}|[^\W\d]{4}[aeéаеиоя]|[^\W\d]{3}es|[)%»”])\.)\Z")
_WHOLE = (InlineMath, Value, InlineCode)
_LAST_WORD = re.compile(r"[^\s(«“„]*\Z")


def sentences(inlines: Sequence[Node], abbreviations: Collection[str] = ()) -> list[Run]:
    """Only the author's own text can end a sentence: not a value, a formula or a link."""
    found: list[list[Node]] = [[]]
    for node in _joined(inlines):
        if not isinstance(node, Text):
            found[-1].append(node)
            continue
        start = 0
        for end in _END.finditer(node.text):
            before = _LAST_WORD.search(node.text[max(end.start() - 12, 0) : end.start() + 1])
            word = before[0] if before else ""
            is_initial = len(word) == 2 and word[0].isupper() and word[1] == "."
            goes_on = node.text[end.end() : end.end() + 1].islower()
            if not (goes_on or is_initial or word.lower() in abbreviations):
                found[-1].append(structs.replace(node, text=node.text[start : end.end()]))
                found.append([])
                start = end.end()
        if not start or node.text[start:]:
            found[-1].append(structs.replace(node, text=node.text[start:]))
    return [(*run,) for run in found if run]


def certain_opening(runs: list[Run]) -> list[Run]:
    """The first sentences, up to a stop that cannot be an abbreviation's."""
    for count, run in enumerate(runs, 1):
        ending = own_text(run[-1]).rstrip()[-20:]
        if (ending == "." and len(run) > 1 and isinstance(run[-2], _WHOLE)) or _CERTAIN.search(
            ending
        ):
            return runs[:count]
    return runs


def words(inlines: Sequence[Node]) -> Iterator[Node]:
    """The same prose in its smallest parts. Each word keeps its emphasis or its link."""
    for node in inlines:
        if isinstance(node, Text | Value | InlineCode):
            parts = re.findall(r"[^ \n]{1,60}[ \n]*|[ \n]+", node.text)
            yield from (structs.replace(node, text=part) for part in parts)
        elif isinstance(node, Emphasis | Strong | Link):
            yield from (node.with_children([word]) for word in words(node.children))
        else:
            yield node


def _joined(inlines: Sequence[Node]) -> list[Node]:
    """The parser starts a new node at each line of the file."""
    nodes: list[Node] = []
    for is_text, group in groupby(inlines, lambda node: isinstance(node, Text)):
        run = list(group)
        nodes += [Text(run[0].place, "".join(map(own_text, run)))] if is_text else run
    return nodes
