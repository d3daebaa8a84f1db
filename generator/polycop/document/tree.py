"""The document tree that feeds every format.

Blocks
    paragraph (attrs: tight), quote, rule, html (text), code (text; attrs: language)
    heading (attrs: level; class "unnumbered"), listing of item (attrs: start if ordered, marker)
    grid of row of cell (attrs: head, align), equation (text is TeX)
    plot (plot; attrs: alt), recipe (text is the code; attrs: name, output)
    every kind in BLOCKS, whose first child may be a title
    figure and table end with a caption
    quiz (attrs: type) holds its question, then choice nodes (attrs: correct), each ending with an
    explanation, or one answer and an explanation
    answer (text as shown; attrs: value as shown and tolerance, for programs; margin; exact)
Inlines
    text, value (computed text; attrs: neutral), emphasis, strong, line-break, span-code, span-html
    math (text is TeX), link (attrs: href, title), image (children are the alt; attrs: src, title)
    footnote (its blocks are its children)
    reference and citations, which the link stage turns into link nodes

Formulas have attrs["neutral"]: their TeX before any number was localised. A formula or raw HTML
lists the values in it in attrs["computed"], and the rounded ones in "inexact". A resolved link has
attrs["role"] (reference, term or citation) and an anchor, with a lesson if it is in another one.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct, structs

from polycop.diagnostics import Place
from polycop.document.art import PlotCall

CALLOUTS = ("objectives", "prerequisites", "summary", "note", "warning", "key", "mistake", "deeper")
PRIVATE = ("solution", "instructor")
#: Numbered kinds, with the prefix of their ids.
PREFIXES = {
    "heading": "sec",
    "equation": "eq",
    "figure": "fig",
    "table": "tbl",
    "definition": "def",
    "theorem": "thm",
    "example": "exm",
    "exercise": "ex",
    "quiz": "quiz",
}
BLOCKS = (
    *CALLOUTS,
    *PRIVATE,
    *(kind for kind in PREFIXES if kind not in ("heading", "equation")),
    "proof",
    "hint",
)
#: The markers of lettered lists, by their names in CSS.
LIST_LABELS = {
    "lower-alpha": (*"abcdefghijklmnopqrstuvwxyz",),
    "upper-alpha": (*"ABCDEFGHIJKLMNOPQRSTUVWXYZ",),
    "lower-cyrillic": (*"абвгдежзийклмнопрстуфхцчшщ",),
    "lower-roman": ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"),
}
#: The kinds whose children are inlines.
PROSE = ("paragraph", "heading", "cell", "title")


class Node(Struct, frozen=True, gc=False):
    kind: str
    place: Place
    children: tuple["Node", ...] = ()
    text: str = ""
    id: str = ""
    classes: tuple[str, ...] = ()
    attrs: dict[str, str] = {}
    #: Such as "6.2", once numbered.
    number: str = ""
    plot: PlotCall | None = None

    def holding(self, children: Iterable["Node"]) -> "Node":
        return structs.replace(self, children=tuple(children))

    def child(self, kind: str) -> "Node | None":
        return next((child for child in self.children if child.kind == kind), None)

    def without(self, *kinds: str) -> tuple["Node", ...]:
        return tuple(child for child in self.children if child.kind not in kinds)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def rewrite(self, change: Callable[["Node"], Iterable["Node"]]) -> "Node":
        """Replace each node below this one by what `change` gives for it, children first."""
        if not self.children:
            return self
        return self.holding(new for old in self.children for new in change(old.rewrite(change)))


def choices_of(quiz: Node) -> list[Node]:
    return [node for node in quiz.children if node.kind == "choice"]


def plain_text(node: Node, formula: Callable[[Node], str] = lambda node: node.text) -> str:
    """The words of a node on one line, without footnotes. `formula` says how maths reads."""

    def words(one: Node) -> str:
        if one.kind in ("math", "equation"):
            return formula(one) + " " * (one.kind == "equation")
        if one.kind in ("footnote", "span-html", "html"):
            return ""
        inner = one.text + "".join(map(words, one.children))
        return inner + " " * (one.kind in (*PROSE, "line-break", "code", "recipe"))

    return re.sub(r"[ \t\n]+", " ", words(node)).strip()


class ComputedItem(Struct, frozen=True):
    """What a lesson computed: a run, a claim, a value, an answer or a recipe."""

    kind: str
    #: The call or the condition, written the same way whatever its spacing in the file.
    detail: str
    place: Place
    #: What readers see of it, if anything.
    shown: str = ""


class Document(Struct, frozen=True):
    #: The language of the text, which is the source's where a translation is missing.
    language: str
    title: Node
    summary: Node
    body: Node
    #: The names of the TeX macros in force, which its formulas no longer use.
    macros: tuple[str, ...] = ()
    evidence: tuple[ComputedItem, ...] = ()
    #: Once linked, the works that it cites: nodes of kind "work", whose children are inlines.
    cited: tuple[Node, ...] = ()
