"""Find solutions that no block hides: a line that lost its colons, or another tool's heading."""

import re

from polycop.document.blocks import Registry
from polycop.document.nodes import Container, Heading, Layout, Node, Paragraph, Raw, Tab, Text
from polycop.document.tree import is_like, plain_text
from polycop.read.parse.source import Source

_SOLUTION = r"(?:solutions?|corrigés?|correction|решени[ея])"
#: "Answer: ……" is a blank for students to fill.
_HEADED = re.compile(
    rf"(?i){_SOLUTION}(?: \d+)?\s*(?:[.:—–]|$)|(?:answer|réponse|отговор)\s*[.:]\s*[^\s_.…\\]"
)
_SUMMARY = re.compile(rf"(?i)<summary\b[^<>]*>(?:<[^<>]*>|[^<>]){{0,60}}?\b{_SOLUTION}\b")
_HINT = "put it between ::: solution and :::; if students may read it, use ::: hint or ::: example"


def check_open_solutions(node: Node, kinds: Registry, source: Source) -> None:
    if isinstance(node, Container) and node.kind.is_private:
        return
    if isinstance(node, Tab) and _HEADED.match(plain_text(node.title)) and _shows_text(node):
        source.warn("students will see this solution", node.place, _HINT)
    if isinstance(node, Container | Layout):
        for paragraph in node.children:
            if isinstance(paragraph, Paragraph) and (line := _bare_name(paragraph, kinds)):
                hint = f"write ::: {line.text}, and close each block with its own :::"
                source.report("this line does not open a block", line.place, hint)
            elif is_like(node, "exercise") and _announces_solution(paragraph):
                source.warn("students will see this solution", paragraph.place, _HINT)
    if not isinstance(node, Paragraph):
        for child in node.children:
            check_open_solutions(child, kinds, source)


def _shows_text(tab: Tab) -> bool:
    return not all(isinstance(node, Container) and node.kind.is_private for node in tab.content)


def _bare_name(paragraph: Paragraph, kinds: Registry) -> Text | None:
    """A line that holds only the name of a private block, and continues no sentence."""
    lines: list[list[Node]] = [[]]
    for node in paragraph.children:
        if isinstance(node, Text) and node.text == "\n":
            lines.append([])
        else:
            lines[-1].append(node)
    for before, line in zip([[], *lines], lines, strict=False):
        match line:
            case [Text(text=name) as alone] if name in kinds and kinds[name].is_private:
                if not (before and re.search(r"\b[a-zà-ÿ]+,?$", plain_text(before[-1]))):
                    return alone
    return None


def _announces_solution(node: Node) -> bool:
    if isinstance(node, Raw):
        return "data-public" not in node.text and bool(_SUMMARY.search(node.text))
    if not isinstance(node, Paragraph | Heading) or not node.children:
        return False
    return any(_HEADED.match(plain_text(start)) for start in (node, node.children[0]))
