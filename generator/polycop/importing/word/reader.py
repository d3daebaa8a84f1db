"""A lesson for each Word file."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

from polycop.diagnostics import Place, mistake
from polycop.importing.destination import Destination
from polycop.importing.lesson import ImportedLesson
from polycop.importing.tree import pandoc
from polycop.importing.tree.elements import (
    BLOCKS,
    PRIVATE,
    Element,
    as_blocks,
    is_blank,
    unconverted,
)
from polycop.importing.tree.lessons import Draft, finish
from polycop.importing.tree.vocabulary import kind_named
from polycop.importing.word.package import HIDDEN, HIDES_FORMULA, Package

#: The width of the text on a usual page, in inches.
_TEXT_WIDTH = 6.3
#: Smaller pictures stand in a line of text, and keep their size.
_SMALL = 1
_CAPTION = re.compile(
    r"(?i)\s*(?:(fig(?:ure|\.)?|фиг(?:ура|\.)|illustration)|tab(?:le(?:au)?|\.)|таблица)"
    r"\s*\d[\d.-]*\s*[.:–—-]?\s*"
)
_CODE_STYLE = re.compile(r"(?i)\b(?:code|listing|preformatted|verbatim|program|код)\b")
_CONTENTS_STYLE = re.compile(r"(?i)toc ?(?:\d|heading)|table of figures|contents ?\d")
#: Word turns --> and its like into Wingdings, which few fonts have.
_ARROWS = str.maketrans("\U0001f86a\U0001f868\U0001f87a\U0001f878", "→←⇒⇐")
_TYPED_NUMBER = re.compile(r"\s*(?:\d+(?:\.\d+)*[.)]?|[IVX]+[.)])\s+(?=\D)")


def read(paths: Sequence[Path], destination: Destination) -> list[ImportedLesson]:
    pandoc.program()
    # Word keeps a file called ~$name.docx beside a document that is open.
    documents = [path for path in paths if not path.name.startswith("~$")] or paths
    return [one for path in documents for one in finish([_draft(path, destination)], destination)]


def _draft(path: Path, destination: Destination) -> Draft:
    package = Package(path)
    try:
        document = pandoc.parse(package.data, "--from=docx+styles", "--track-changes=accept")
    except pandoc.Unreadable as error:
        hint = "open it in Word, and save it again as .docx"
        raise mistake(f"pandoc cannot read this: {error}", Place(str(path)), hint) from None
    reader = _WordReader(package)
    front = {key: reader.meta(value) for key, value in document["meta"].items()}
    opening = [Element("paragraph", front.get(key, [])) for key in ("subtitle", "author", "date")]
    abstract = [Element("block", front["abstract"], kind="summary")] if "abstract" in front else []
    body = Element("group", [*opening, *abstract, *reader.all(document["blocks"])])
    body.children = as_blocks(body.children)
    linked = {one.text[1:] for one in body.find("link")}
    body.remove(lambda one: one.tag == "label" and one.text not in linked)
    _tidy(body)
    title = front.get("title") or _title_heading(body)
    _drop_typed_numbers(body)
    name = destination.reserve_name(path, Element("run", title).words())
    return Draft(ImportedLesson(path, name), title, body)


class _WordReader(pandoc.TreeReader):
    """Reads what Word's styles, bookmarks and pictures mean."""

    def __init__(self, package: Package) -> None:
        self._package = package

    def meta(self, value: pandoc.Json) -> list[Element]:
        if value["t"] == "MetaList":
            return [Element("paragraph", self.meta(one)) for one in value["c"]]
        return self.all(value["c"]) if value["t"] in ("MetaInlines", "MetaBlocks") else []

    def all(self, nodes: pandoc.Json) -> list[Element]:
        elements = super().all(nodes)
        for hidden, following in pairwise(list(elements)):
            marks = [one for one in hidden.find("text") if HIDES_FORMULA in one.text]
            if hidden.is_private and marks:
                marks[0].text = marks[0].text.replace(HIDES_FORMULA, "")
                hidden.children.append(following)
                elements.remove(following)
        return _joined_blocks(elements)

    def words(self, words: str) -> list[Element]:
        return super().words(words.translate(_ARROWS))

    def image(self, address: str, described: list[Element], settings: dict[str, str]) -> Element:
        image = Element(
            "image", described, text=address, file=self._package.parts.get(f"word/{address}")
        )
        # Word proposes a description, and says so in it.
        if re.search(
            r"(?i)automatically generated|générée? (?:auto|par l)|AI-generated|^[a-z]:\\",
            image.words(),
        ):
            image.children = []
        if found := re.fullmatch(r"([\d.]+)in", settings.get("width", "")):
            inches = float(found[1])
            share = min(round(100 * inches / _TEXT_WIDTH), 100)
            image.size = (
                f"width={max(round(96 * inches), 1)}px" if inches < _SMALL else f"width={share}%"
            )
        return image

    def marked(self, kind: str, attributes: pandoc.Json, children: list[Element]) -> list[Element]:
        identifier, classes, settings = attributes
        style = dict(settings).get("custom-style", "")
        labels = [Element("label", text=identifier)] if identifier else []
        if drawn := {"chart", "diagram"}.intersection(classes):
            problem = f"a {min(drawn)} is not converted: save it as a picture, and show that"
            return [unconverted(f"[{min(drawn)}]", problem)]
        named = ("instructor", True) if style == HIDDEN else kind_named(style)
        if named and (kind == "Div" or named[0] in PRIVATE):
            own = "" if named[1] else style
            return [Element("block", children, own, named[0], is_inline=kind == "Span"), *labels]
        if _CONTENTS_STYLE.fullmatch(style):
            return []
        if style.lower() in ("caption", "image caption", "table caption"):
            return [Element("caption", labels + children)]
        if style.lower() in ("strong", "emphasis", "intense emphasis", "subtle emphasis"):
            return [Element("strong" if style.lower() == "strong" else "emphasis", children)]
        if _CODE_STYLE.search(style) and not Element("run", children).find(
            "block", "image", "footnote"
        ):
            code = _code(children)
            is_space = kind == "Span" and not code.strip()
            return (
                children
                if is_space
                else [Element("listing" if kind == "Div" else "code", text=code)]
            )
        return labels + children


def _code(elements: list[Element]) -> str:
    return "".join(
        "\n"
        if one.tag == "break"
        else one.text
        if one.tag in ("text", "code", "listing", "math")
        else _code(one.children)
        for one in elements
    )


def _joined_blocks(elements: list[Element]) -> list[Element]:
    """Word styles each paragraph: those that follow each other in one style are one block."""
    joined: list[Element] = []
    for element in elements:
        last = joined[-1] if joined else Element("text")
        is_alike = (last.tag, last.kind, last.is_inline) == (
            element.tag,
            element.kind,
            element.is_inline,
        )
        if (
            element.tag == "code"
            and [one.tag for one in joined[-2:]] == ["code", "text"]
            and is_blank(last)
        ):
            del joined[-1]
            joined[-1].text += " " + element.text
        elif is_alike and element.tag == "code" and not element.problem:
            last.text += element.text
        elif is_alike and element.tag == "listing":
            last.text += "\n" + element.text
        elif (
            is_alike and element.tag == "block" and (element.is_private or not _own_label(element))
        ):
            last.children += element.children
        else:
            joined.append(element)
    return joined


def _own_label(block: Element) -> re.Match[str] | None:
    """The "Theorem 2." that a block's text starts with."""
    found = re.match(
        r"\s*([^\W\d]+)(?:\s+\d+(?:\.\d+)*\s*[.:]?|\s*[.:])\s*",
        Element("run", block.children).words(),
    )
    return found if found and (kind_named(found[1]) or ("",))[0] == block.kind else None


def _cut(element: Element, count: int) -> int:
    """Remove the first letters of its text, and return how many are still to be removed."""
    if element.tag == "text":
        element.text, count = element.text[count:], max(count - len(element.text), 0)
    for child in element.children:
        if count and not child.is_private and child.tag != "footnote":
            count = _cut(child, count)
    return count


def _tidy(parent: Element) -> None:
    for child in parent.children:
        _tidy(child)
        if child.tag == "block" and (label := _own_label(child)):
            _cut(child, label.end())
            child.children = as_blocks(child.children)
        elif child.tag == "float" and (caption := child.child("caption")):
            _bare_caption(caption)
        elif child.tag == "table" and len(child.children) > 1:
            _find_header(child)
    if parent.tag in BLOCKS and parent.tag not in ("float", "paragraph", "heading"):
        parent.children = _with_captions(parent.children)


def _bare_caption(caption: Element) -> None:
    caption.children = [
        one
        for child in caption.children
        for one in (child.children if child.tag == "caption" else [child])
    ]
    number = _CAPTION.match(caption.words())
    if number and caption.words()[number.end() :].strip():
        _cut(caption, number.end())
        caption.children = as_blocks(caption.children)


def _find_header(table: Element) -> None:
    """A first row in bold is a header, which is bold by itself."""
    first = table.children[0]
    lines = [one.children for one in first.find("paragraph")]
    if lines and all(one.tag == "strong" or is_blank(one) for line in lines for one in line):
        first.is_header = all(cell.rows == 1 for cell in first.children) or first.is_header
        for strong in first.find("strong") if first.is_header else ():
            strong.tag = "run"
        for cell in first.children:
            cell.children = as_blocks(cell.children)


def _shows(block: Element) -> str:
    if block.tag == "paragraph" and block.find("image"):
        return (
            ""
            if "".join(one.words() for one in block.children if one.tag != "image").strip()
            else "figure"
        )
    return "table" if block.tag == "table" else ""


def _with_captions(blocks: list[Element]) -> list[Element]:
    """A caption belongs to the picture above it or the table below it, or else the other way."""
    blocks = list(blocks)
    for block in list(blocks):
        number = _CAPTION.match(block.words()) if block.tag in ("caption", "paragraph") else None
        if block.tag != "caption" and not (number and re.search(r"[.:–—-]\s*$", number[0])):
            continue
        at = blocks.index(block)
        kind = "table" if number and not number[1] else "figure"
        sides = (at + 1, at - 1) if kind == "table" else (at - 1, at + 1)
        near = next((n for n in sides if 0 <= n < len(blocks) and _shows(blocks[n]) == kind), None)
        if near is not None:
            caption = block if block.tag == "caption" else Element("caption", [block])
            _bare_caption(caption)
            blocks[near] = Element("float", [blocks[near], caption], kind=kind)
            del blocks[at]
    return blocks


def _title_heading(body: Element) -> list[Element]:
    """The first heading is the title if all the others are under it."""
    headings = [one for one in body.children if one.tag == "heading"]
    first = next((one for one in body.children[:2] if one.tag == "heading"), None)
    if not first or any(one.level <= first.level for one in headings[1:]):
        return []
    body.children.remove(first)
    return first.children


def _drop_typed_numbers(body: Element) -> None:
    """A lesson numbers its sections, so typed numbers would show twice."""
    headings = sorted(
        (one for one in body.children if one.tag == "heading"), key=lambda one: one.level
    )
    for _, group in groupby(headings, key=lambda one: one.level):
        numbers = [(one, _TYPED_NUMBER.match(one.words())) for one in group]
        if sum(bool(found) for _, found in numbers) > len(numbers) / 2:
            for heading, found in numbers:
                heading.is_numbered = bool(found)
                _cut(heading, found.end() if found else 0)
