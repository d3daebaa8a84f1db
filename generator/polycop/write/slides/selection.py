"""What a lecturer shows of a lesson."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from polycop.document.page import Page
from polycop.document.tree import BLOCKS, PRIVATE, Node, plain_text
from polycop.write.slides.sentences import Run, certain_opening, sentences

#: The blocks that are shown unless marked `.no-slide`.
SHOWN = ("objectives", "key", "definition", "theorem", "mistake", "summary", "figure", "quiz")
#: These are about the whole lesson, so they stand under their own name and not a section's.
FRAME = ("objectives", "prerequisites", "summary")
SMALL_TABLE, SHORT_RECIPE = 12, 20
#: In characters. Sentences are added to a lead shorter than the first, up to the second.
TERSE, WORDY = 70, 260
#: In characters: how much is shown of a lesson's opening, and of a section that is all prose.
OPENING, GIST = 720, 400
_IMPORTS = re.compile(r"\A(?:(?:import |from \S+ import )(?:[^(\n]*|[^(\n]*\([^)]*\).*)\n+)+")
_ASIDE = (*PRIVATE, "hint")


class Topic(Struct):
    """One thing to show, under a heading."""

    heading: Node | None
    node: Node
    notes: list[Node] = []


def topics(page: Page) -> list[Topic]:
    abbreviations = set(page.text_language.words["slides_abbreviations"].split())
    body = page.document.body.rewrite(lambda node: () if node.kind == "footnote" else (node,))
    found: list[Topic] = []
    gists = _first_paragraphs(body.children, abbreviations)
    #: The headings in force, outermost first.
    above: list[Node] = []
    for index, node in enumerate(nodes := body.children):
        if node.kind == "heading":
            above = [*(one for one in above if one.attrs["level"] < node.attrs["level"]), node]
        marks = [mark for one in above for mark in one.classes if mark in ("slide", "no-slide")]
        heading = above[-1] if above else None
        if node.kind == "instructor" and "slide" not in node.classes:
            if found:
                found[-1].notes.append(node)
        elif node.kind != "heading":
            is_wanted = "slide" in node.classes or (marks[-1:] == ["slide"] and _is_plain(node))
            if is_wanted and "no-slide" not in node.classes:
                chosen: Node | None = node
            elif "no-slide" in (*marks[-1:], *node.classes):
                chosen = None
            elif index in gists:
                chosen = _gist(node, abbreviations, GIST if heading else OPENING)
            else:
                chosen = _digest(nodes, index, abbreviations)
            for one in [chosen] if chosen else _marked_within(node):
                shown = one.rewrite(lambda inner: () if _is_withheld(inner) else (inner,))
                found.append(Topic(heading, shown, [*_private_within(one)]))
    return found


def _first_paragraphs(nodes: Sequence[Node], abbreviations: set[str]) -> set[int]:
    """The first paragraph of the lesson, and of each section that would otherwise show nothing.

    After the summary come exercises and reading, which are not for the lecture.
    """
    end = next((n for n, node in enumerate(nodes) if node.kind == "summary"), len(nodes))
    starts = [0, *(n + 1 for n in range(end) if nodes[n].kind == "heading")]
    return {
        start
        for start, stop in zip(starts, [*starts[1:], end], strict=True)
        if start < stop
        and nodes[start].kind == "paragraph"
        and nodes[start].children
        and not any(
            "slide" in nodes[n].classes or _digest(nodes, n, abbreviations)
            for n in range(start, stop)
            if nodes[n].kind not in (*FRAME, "heading")
        )
    }


def _gist(paragraph: Node, abbreviations: set[str], limit: int) -> Node:
    """Its first sentences, as a list. One that sets a problem ends on the question."""
    first, *others = sentences(paragraph.children, abbreviations)
    runs = [first]
    while others and _length([*runs, others[0]]) <= limit:
        runs.append(others.pop(0))
    asked = [rank for rank, run in enumerate(runs) if rank and run[-1].text.rstrip().endswith("?")]
    runs = runs[: asked[-1] + 1] if asked and limit == OPENING else runs
    tight = structs.replace(paragraph, attrs={"tight": "true"})
    items = (Node("item", paragraph.place, (structs.replace(tight, children=run),)) for run in runs)
    return Node("listing", paragraph.place, (*items,)) if runs[1:] else paragraph.holding(first)


def _is_plain(node: Node) -> bool:
    return node.kind not in (*_ASIDE, "rule")


def _is_withheld(node: Node) -> bool:
    """The class must not see a solution on the wall, even from the instructor's deck."""
    return "no-slide" in node.classes or (node.kind in _ASIDE and "slide" not in node.classes)


def _marked_within(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.kind in BLOCKS and "slide" in child.classes:
            yield child
        else:
            yield from _marked_within(child)


def _private_within(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield from [child] if child.kind in PRIVATE else _private_within(child)


def _digest(nodes: Sequence[Node], index: int, abbreviations: set[str]) -> Node | None:
    """What is shown of a node that carries no mark."""
    node = nodes[index]

    match node.kind:
        case "equation" if node.number:
            before, after = (
                _before(nodes, index, abbreviations),
                _after(nodes, index, abbreviations),
            )
            return Node("formula", node.place, (*before, node, *after))
        case "recipe" if node.text.count("\n") < SHORT_RECIPE:
            code = structs.replace(node, text=_IMPORTS.sub("", node.text))
            lead = _lead(_sentences_at(nodes, index - 1, abbreviations))
            return Node("demonstration", node.place, (*_paragraph(lead), code))
        case "table" if sum(one.kind == "row" for one in node.walk()) > SMALL_TABLE + 1:
            return None
        case "figure" | "table":
            caption = node.children[-1]
            if (first := caption.children[0]).kind == "paragraph":
                opening = certain_opening(sentences(first.children, abbreviations))
                caption = caption.holding(_paragraph(opening) or [first])
            return node.holding([*node.children[:-1], caption])
        case "mistake":
            return _quotation_apart(node, abbreviations)
    return node if node.kind in (*SHOWN, "plot") else None


def _sentences_at(nodes: Sequence[Node], index: int, abbreviations: set[str]) -> list[Run]:
    is_prose = 0 <= index < len(nodes) and nodes[index].kind == "paragraph"
    return sentences(nodes[index].children, abbreviations) if is_prose else []


def _paragraph(runs: list[Run]) -> list[Node]:
    inlines = tuple(inline for run in runs for inline in run)
    return [Node("paragraph", inlines[0].place, inlines)] if inlines else []


def _runs_on(nodes: Sequence[Node], index: int) -> bool:
    """Whether a formula is here, and its sentence goes on after it."""
    if not 0 <= index < len(nodes) - 1 or nodes[index].kind != "equation":
        return False
    is_prose = nodes[index + 1].kind == "paragraph" and not nodes[index].text.endswith(".")
    return is_prose and plain_text(nodes[index + 1], lambda _: "X")[:1].islower()


def _before(nodes: Sequence[Node], index: int, abbreviations: set[str]) -> list[Node]:
    """What leads to a formula. The sentence may have begun before an unnumbered one."""
    parts: list[Node] = []
    while True:
        runs = _sentences_at(nodes, index - 1, abbreviations)
        if not _runs_on(nodes, index - 2):
            # A short paragraph stays whole: its start tends to name what its end calls "it".
            return [*_paragraph(runs if _length(runs) <= WORDY else _lead(runs)), *parts]
        if len(runs) > 1 or nodes[index - 2].number:
            return [*_paragraph(_lead(runs[1:] or runs)), *parts]
        parts, index = [nodes[index - 2], *_paragraph(runs), *parts], index - 2


def _after(nodes: Sequence[Node], index: int, abbreviations: set[str]) -> list[Node]:
    """The end of a formula's sentence, such as "where…", unless it leads to another formula."""
    runs = _sentences_at(nodes, index + 1, abbreviations)
    leads_on = len(runs) == 1 and any(n.kind == "equation" for n in nodes[index + 2 : index + 3])
    return _paragraph(runs[:1]) if _runs_on(nodes, index) and not leads_on else []


def _lead(runs: list[Run]) -> list[Run]:
    """The last sentence, and those before it if it says too little by itself."""
    start = len(runs) - 1
    while start > 0 and _length(runs[start:]) < TERSE and _length(runs[start - 1 :]) <= WORDY:
        start -= 1
    return runs[start:]


def _length(runs: list[Run]) -> int:
    return sum(len(plain_text(node, lambda _: "xxxx")) for run in runs for node in run)


def _quotation_apart(block: Node, abbreviations: set[str]) -> Node:
    """A mistake that opens by quoting the false belief gives it a line of its own."""
    first, *others = block.without("title") or (block,)
    if first.kind != "paragraph" or not plain_text(first).startswith(("“", "«", "„")):
        return block
    belief, *rest = sentences(first.children, abbreviations)
    if not rest or not belief[-1].text.rstrip().rstrip(".").endswith(("”", "»", "“")):
        return block
    reply = first.holding(node for run in rest for node in run)
    title = filter(None, [block.child("title")])
    return block.holding([*title, Node("belief", first.place, belief), reply, *others])
