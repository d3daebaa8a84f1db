"""What a lecturer shows of a lesson."""

from collections.abc import Iterator, Sequence
from typing import TypeGuard

from msgspec import Struct

from polycop.document.blocks import Mark
from polycop.document.layout import untabbed
from polycop.document.nodes import (
    Block,
    Cell,
    Columns,
    Container,
    Equation,
    Figure,
    Footnote,
    Heading,
    Layout,
    List,
    ListItem,
    Node,
    Paragraph,
    Plot,
    Rule,
    TableRow,
)
from polycop.document.page import Page
from polycop.document.tree import is_like, own_text, plain_text
from polycop.document.visibility import CLASSROOM, STUDENT, hidden_from, visible_to
from polycop.write.slides.cells import apart, cell_excerpt
from polycop.write.slides.nodes import Belief, FormulaInContext
from polycop.write.slides.sentences import Run, certain_opening, sentences

SMALL_TABLE = 12
#: In characters. Sentences are added to a lead shorter than the first, up to the second.
MIN_LEAD, MAX_LEAD = 70, 260
#: In characters: how much is shown of a lesson's opening, and of a section that is all prose.
OPENING, GIST = 720, 400


class Topic(Struct):
    """One thing to show, under a heading."""

    heading: Node | None
    node: Node
    notes: list[Node] = []


def topics(page: Page) -> list[Topic]:
    abbreviations = set(page.text_language.words["slides_abbreviations"].split())
    body = page.document.body.rewrite(_for_slides)
    found: list[Topic] = []
    gists = _first_paragraphs(body.children, abbreviations)
    #: The headings in force, outermost first.
    above: list[Heading] = []
    for index, node in enumerate(nodes := body.children):
        if isinstance(node, Heading):
            above = [*(one for one in above if one.level < node.level), node]
            continue
        marks, heading = _marks(node), above[-1] if above else None
        if is_note(node) and "slide" not in marks:
            if found:
                found[-1].notes.append(node)
            continue
        inherited = [mark for one in above for mark in one.marks if mark in ("slide", "no-slide")]
        is_plain = CLASSROOM.sees(node) and not isinstance(node, Rule)
        is_wanted = "slide" in marks or (inherited[-1:] == ["slide"] and is_plain)
        if is_wanted and "no-slide" not in marks:
            chosen: Node | None = node
        elif "no-slide" in (*inherited[-1:], *marks) or not is_plain:
            chosen = None
        elif index in gists:
            chosen = _gist(node, abbreviations, GIST if heading else OPENING)
        else:
            chosen = _excerpt(nodes, index, abbreviations)
        for one in apart(chosen) if chosen else _marked_within(node):
            notes: list[Node] = [*hidden_from(STUDENT, one)]
            found.append(Topic(heading, visible_to(CLASSROOM, one), notes))
    return found


def _for_slides(node: Node) -> Sequence[Node]:
    if isinstance(node, Footnote) or (isinstance(node, Layout) and "no-slide" in node.marks):
        return ()
    return untabbed(node) if node.children or not isinstance(node, Columns) else ()


def is_note(node: Node) -> bool:
    """Whether it is for the instructor alone, and so goes in a slide's notes."""
    return isinstance(node, Container) and node.kind.privacy == "instructor"


def is_about_lesson(node: Node) -> TypeGuard[Block]:
    """Whether it stands under its own name on a slide, and not under a section's."""
    if not isinstance(node, Block):
        return False
    return node.kind.slides == "own-heading" or node.kind.like == "prerequisites"


def _marks(node: Node) -> tuple[Mark, ...]:
    return node.marks if isinstance(node, Container | Layout) else ()


def _first_paragraphs(nodes: Sequence[Node], abbreviations: set[str]) -> set[int]:
    """The first paragraph of the lesson, and of each section that would otherwise show nothing.

    After the summary come exercises and reading, which are not for the lecture.
    """
    end = next((n for n, node in enumerate(nodes) if is_like(node, "summary")), len(nodes))
    starts = [0, *(n + 1 for n in range(end) if isinstance(nodes[n], Heading))]
    return {
        start
        for start, stop in zip(starts, [*starts[1:], end], strict=True)
        if start < stop
        and isinstance(nodes[start], Paragraph)
        and nodes[start].children
        and not any(
            "slide" in _marks(nodes[n]) or _excerpt(nodes, n, abbreviations)
            for n in range(start, stop)
            if not is_about_lesson(nodes[n])
        )
    }


def _gist(paragraph: Node, abbreviations: set[str], limit: int) -> Node:
    """Its first sentences, as a list. One that sets a problem ends on the question."""
    first, *others = sentences(paragraph.children, abbreviations)
    runs = [first]
    while others and _length([*runs, others[0]]) <= limit:
        runs.append(others.pop(0))
    asked = [
        rank for rank, run in enumerate(runs) if rank and own_text(run[-1]).rstrip().endswith("?")
    ]
    runs = runs[: asked[-1] + 1] if asked and limit == OPENING else runs
    items = (ListItem(paragraph.place, (Paragraph(paragraph.place, run, True),)) for run in runs)
    return List(paragraph.place, (*items,)) if runs[1:] else paragraph.with_children(first)


def _marked_within(node: Node) -> Iterator[Node]:
    for child in node.children:
        if "slide" in _marks(child):
            yield child
        else:
            yield from _marked_within(child)


def _excerpt(nodes: Sequence[Node], index: int, abbreviations: set[str]) -> Node | None:
    """What is shown of a node that carries no mark."""
    match node := nodes[index]:
        case Equation() if node.number or node.lines:
            before = _before(nodes, index, abbreviations)
            after = _after(nodes, index, abbreviations)
            return FormulaInContext(node.place, (*before, node, *after))
        case Cell():
            lead = _lead(_sentences_at(nodes, index - 1, abbreviations))
            return cell_excerpt(visible_to(CLASSROOM, node), _paragraph(lead))
        case Container() if node.kind.slides == "if-marked":
            return None
        case Figure() if (
            node.kind.like == "table" and len([*node.find(TableRow)]) > SMALL_TABLE + 1
        ):
            return None
        case Figure():
            caption = node.children[-1]
            if isinstance(first := next(iter(caption.children), None), Paragraph):
                opening = certain_opening(sentences(first.children, abbreviations))
                caption = caption.with_children(_paragraph(opening) or [first])
            return node.with_children([*node.children[:-1], caption])
        case Layout():
            inside = node.children
            ranks = (n for n, one in enumerate(inside) if CLASSROOM.sees(one))
            is_shown = any(_excerpt(inside, rank, abbreviations) for rank in ranks)
            return node if is_shown else None
        case Block() if node.kind.like == "mistake":
            return _quotation_apart(node, abbreviations)
    return node if isinstance(node, Container | Plot) else None


def _sentences_at(nodes: Sequence[Node], index: int, abbreviations: set[str]) -> list[Run]:
    is_prose = 0 <= index < len(nodes) and isinstance(nodes[index], Paragraph)
    return sentences(nodes[index].children, abbreviations) if is_prose else []


def _paragraph(runs: list[Run]) -> list[Node]:
    inlines = tuple(inline for run in runs for inline in run)
    return [Paragraph(inlines[0].place, inlines)] if inlines else []


def _runs_on(nodes: Sequence[Node], index: int) -> bool:
    """Whether a formula is here, and its sentence goes on after it."""
    if not 0 <= index < len(nodes) - 1 or not isinstance(formula := nodes[index], Equation):
        return False
    is_prose = isinstance(nodes[index + 1], Paragraph) and not formula.tex.endswith(".")
    return is_prose and plain_text(nodes[index + 1], lambda _: "X")[:1].islower()


def _before(nodes: Sequence[Node], index: int, abbreviations: set[str]) -> list[Node]:
    """What leads to a formula. The sentence may have begun before an unnumbered one."""
    parts: list[Node] = []
    while True:
        runs = _sentences_at(nodes, index - 1, abbreviations)
        if not _runs_on(nodes, index - 2):
            # A short paragraph stays whole: its start tends to name what its end calls "it".
            return [*_paragraph(runs if _length(runs) <= MAX_LEAD else _lead(runs)), *parts]
        if len(runs) > 1 or nodes[index - 2].number:
            return [*_paragraph(_lead(runs[1:] or runs)), *parts]
        parts, index = [nodes[index - 2], *_paragraph(runs), *parts], index - 2


def _after(nodes: Sequence[Node], index: int, abbreviations: set[str]) -> list[Node]:
    """The end of a formula's sentence, such as "where…", unless it leads to another formula."""
    runs = _sentences_at(nodes, index + 1, abbreviations)
    leads_on = len(runs) == 1 and any(isinstance(n, Equation) for n in nodes[index + 2 : index + 3])
    return _paragraph(runs[:1]) if _runs_on(nodes, index) and not leads_on else []


def _lead(runs: list[Run]) -> list[Run]:
    """The last sentence, and those before it if it says too little by itself."""
    start = len(runs) - 1
    while start > 0 and _length(runs[start:]) < MIN_LEAD and _length(runs[start - 1 :]) <= MAX_LEAD:
        start -= 1
    return runs[start:]


def _length(runs: list[Run]) -> int:
    return sum(len(plain_text(node, lambda _: "xxxx")) for run in runs for node in run)


def _quotation_apart(block: Block, abbreviations: set[str]) -> Node:
    """A mistake that opens by quoting the false belief gives it a line of its own."""
    first, *others = block.content or (block,)
    if not isinstance(first, Paragraph) or not plain_text(first).startswith(("“", "«", "„")):
        return block
    belief, *rest = sentences(first.children, abbreviations)
    if not rest or not own_text(belief[-1]).rstrip().rstrip(".").endswith(("”", "»", "“")):
        return block
    reply = first.with_children(node for run in rest for node in run)
    title = filter(None, [block.title])
    return block.with_children([*title, Belief(first.place, belief), reply, *others])
