"""A document between pandoc and Markdown. Unlike a lesson's nodes, it is changed in place."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, get_args

Style = Literal["emphasis", "strong", "underline", "struck", "sup", "sub", "smallcaps", "link"]
Leaf = Literal["text", "break", "code", "math", "image", "label", "reference", "citation"]
BlockTag = Literal[
    "paragraph", "heading", "title", "list", "item", "quote", "listing", "equation", "rule",
    "table", "row", "cell", "block", "float", "caption", "group",
]  # fmt: skip
#: Each of these gives way to its children once they are known: as they are, as code, or quoted.
Wrapper = Literal["run", "typed", "frame"]
Tag = Literal[Style, Leaf, BlockTag, Wrapper, "footnote", "cited", "markdown"]
STYLES, BLOCKS = frozenset(get_args(Style)), frozenset(get_args(BlockTag))
PRIVATE = ("solution", "instructor")
#: These hold one line of text.
_LINES = ("heading", "title")
#: A frame around more letters than this is around a passage, and not around a word.
_MAX_FRAMED = 80


@dataclass(eq=False)
class Element:
    """One node. The fields that its tag has no use for keep their defaults."""

    tag: Tag
    children: list["Element"] = field(default_factory=list)
    #: Words, code, TeX, an address, a label, or the label that readers see on a block.
    text: str = ""
    #: A block's or a float's built-in kind, a listing's language, a list's first marker, a cell's
    #: alignment, a formula's environment, or how a reference or a citation reads.
    kind: str = ""
    #: A heading's depth, from 0 for a chapter, or the number that a list starts at.
    level: int = 0
    is_numbered: bool = True
    is_header: bool = False
    #: Whether a private block stood inside a sentence.
    is_inline: bool = False
    columns: int = 1
    rows: int = 1
    #: As an image's settings have it, such as `width=50%`.
    size: str = ""
    file: Path | bytes | None = None
    id: str = ""
    #: The TeX that draws it, after its document's preamble.
    drawing: str = ""
    #: Why it was not converted, if so.
    problem: str = ""

    @property
    def is_private(self) -> bool:
        return self.tag == "block" and self.kind in PRIVATE

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def find(self, *tags: Tag) -> list["Element"]:
        return [one for one in self.walk() if one.tag in tags]

    def child(self, tag: Tag) -> "Element | None":
        return next((one for one in self.children if one.tag == tag), None)

    def remove(self, is_taken: Callable[["Element"], bool]) -> list["Element"]:
        """Take out the descendants that pass a test, and return them."""
        taken, kept = [], []
        for child in self.children:
            if is_taken(child):
                taken.append(child)
            else:
                taken += child.remove(is_taken)
                kept.append(child)
        self.children = kept
        return taken

    def words(self) -> str:
        """Its public text, without notes."""
        if self.tag in ("text", "code", "math"):
            return self.text
        if self.tag == "footnote" or self.is_private:
            return ""
        inner = "".join(child.words() for child in self.children)
        return inner + " " if self.tag in BLOCKS or self.tag == "break" else inner


def text(words: str) -> Element:
    return Element("text", text=words)


def unconverted(source: str, problem: str, is_block: bool = False) -> Element:
    """Shows the source itself."""
    return Element("listing" if is_block else "code", text=source, kind="latex", problem=problem)


def is_blank(element: Element) -> bool:
    if element.tag == "text":
        return not element.text.strip()
    return element.tag == "break" or (
        element.tag in STYLES - {"link"} and all(map(is_blank, element.children))
    )


def as_blocks(elements: Iterable[Element]) -> list[Element]:
    """Text in paragraphs, and blocks beside them, however the original nested the two."""
    blocks: list[Element] = []
    line: list[Element] = []
    waiting: list[Element] = []

    def end_paragraph() -> None:
        if words := _trimmed(line):
            blocks.append(Element("paragraph", words))
        blocks.extend(waiting)
        line.clear()
        waiting.clear()

    for element in unnested(elements):
        if element.tag not in BLOCKS:
            line.append(element)
        elif element.is_inline:
            waiting += _arranged(element)
        else:
            end_paragraph()
            blocks += _arranged(element)
    end_paragraph()
    return blocks


def as_line(elements: Iterable[Element]) -> tuple[list[Element], list[Element]]:
    """The words of paragraphs on one line, and the blocks that cannot go there."""
    line: list[Element] = []
    others = []
    for block in as_blocks(elements):
        if block.tag == "paragraph":
            line += [text(" "), *block.children]
        else:
            others.append(block)
    for element in Element("title", line).find("break"):
        element.tag, element.text = "text", " "
    return _trimmed(line), others


def _arranged(block: Element) -> list[Element]:
    if block.tag in ("paragraph", "group"):
        return as_blocks(block.children)
    if block.tag in _LINES:
        block.children, others = as_line(block.children)
        return [block, *others] if block.children else others
    block.children = as_blocks(block.children)
    if block.tag == "quote" and any(one.level < 2 for one in block.find("heading")):
        return block.children  # A frame around a title is an ornament.
    if block.tag == "table":
        return [block, *block.remove(lambda one: one.is_private)]
    is_empty = not block.children and not block.problem
    return [] if is_empty and (block.tag in ("quote", "list") or block.is_private) else [block]


def unnested(elements: Iterable[Element]) -> Iterator[Element]:
    """A style that holds blocks is applied to the text around them and in their paragraphs."""
    for element in elements:
        if element.tag == "footnote":
            private = element.remove(lambda one: one.is_private)
            for inner in element.find("footnote")[1:]:
                inner.tag, inner.children = "run", [text(" ("), *inner.children, text(")")]
            element.children = as_blocks(element.children)
            yield from [element] if element.children else []
            yield from (replace(one, is_inline=True) for one in private)
        elif element.tag in get_args(Wrapper):
            yield from _unwrapped(element)
        elif element.tag in STYLES:
            run: list[Element] = []
            for child in unnested(element.children):
                if child.tag not in BLOCKS:
                    run.append(child)
                    continue
                yield from [replace(element, children=run)] if run else []
                run = []
                if child.tag == "paragraph":
                    child.children = [replace(element, children=child.children)]
                yield child
            yield from [replace(element, children=run)] if run else []
        else:
            yield element


def _unwrapped(wrapper: Element) -> Iterator[Element]:
    children = list(unnested(wrapper.children))
    if wrapper.tag == "frame" and len(wrapper.words()) > _MAX_FRAMED:
        yield Element("quote", children)
    elif wrapper.tag == "typed":
        for one in joined(children):
            is_words = one.tag == "text" and one.text.strip()
            yield Element("code", text=one.text.replace("\u00a0", " ")) if is_words else one
    else:
        yield from children


def _trimmed(line: list[Element]) -> list[Element]:
    """With like neighbours joined, and nothing blank at either end."""
    line = joined(line)
    for end in (0, -1):
        while line and is_blank(line[end]):
            del line[end]
    return line


def joined(line: Iterable[Element]) -> list[Element]:
    done: list[Element] = []
    for element in line:
        last = done[-1] if done else None
        if last and last.tag == element.tag == "text":
            done[-1] = text(last.text + element.text)
        elif (
            last and element.tag in STYLES and (last.tag, last.text) == (element.tag, element.text)
        ):
            last.children += element.children
        else:
            done.append(element)
    for element in done:
        if element.tag in STYLES:
            element.children = joined(element.children)
    return done
