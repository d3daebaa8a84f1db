"""The HTML that a cell displays, as the document's own nodes.

Only its structure, words, links and embedded pictures are kept, so it cannot break or restyle
the page, and every format can show it.
"""

import base64
import binascii
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, tostring

from polycop.diagnostics import Place
from polycop.document.cells import FrameCell
from polycop.document.nodes import (
    Emphasis,
    InlineCode,
    LineBreak,
    Link,
    List,
    ListItem,
    Node,
    Omitted,
    OutputImage,
    Paragraph,
    Printed,
    Quote,
    RawInline,
    Rule,
    Strong,
    Text,
)
from polycop.document.tree import is_space
from polycop.read.output_frames import Spanning, frame

#: Below this depth, an element gives only its words.
MAX_DEPTH = 30
_UNSEEN = ("head", "style", "script", "template", "noscript", "input", "button", "select")
_PLAYED = ("iframe", "video", "audio", "object", "embed", "canvas")
_BOXES = re.compile(
    r"html|body|div|p|section|article|center|figure|figcaption|details|summary|header|footer"
    r"|main|aside|form|fieldset|d[ltd]|li|tr"
)
_INLINES = (Text, Emphasis, Strong, InlineCode, Link, LineBreak, RawInline)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_DATA = re.compile(r"data:image/[\w+]+;base64,(.*)", re.DOTALL)
_WEB = re.compile(r"https?://[^\s<>\"]+")


def html_nodes(html: str, place: Place) -> list[Node]:
    import tinyhtml5

    root = tinyhtml5.parse(html, namespace_html_elements=False)
    nodes = _Converter(place).blocks(root, 0)
    if not nodes and "<script" in html.lower():
        return [Omitted(place, "", "interactive")]
    return nodes


class _Converter:
    def __init__(self, place: Place) -> None:
        self._place = place

    def blocks(self, element: Element, depth: int) -> list[Node]:
        return self._wrapped(self._content(element, depth), lambda run: Paragraph(self._place, run))

    def _wrapped(
        self, nodes: Iterable[Node], wrap: Callable[[tuple[Node, ...]], Node]
    ) -> list[Node]:
        """The blocks as they are, and each run of inlines in a node of its own."""
        made: list[Node] = []
        for is_inline, group in groupby(nodes, lambda node: isinstance(node, _INLINES)):
            run = (*group,)
            if not is_inline:
                made += run
            elif not all(is_space(one) or isinstance(one, LineBreak) for one in run):
                made.append(wrap(run))
        return made

    def _content(self, element: Element, depth: int) -> Iterator[Node]:
        yield from self._text(element.text)
        for child in element:
            if isinstance(child.tag, str) and _is_shown(child):
                yield from self._element(child, depth + 1)
            yield from self._text(child.tail)

    def _text(self, text: str | None) -> list[Node]:
        return [Text(self._place, re.sub(r"[\0- ]+", " ", text))] if text else []

    def _element(self, element: Element, depth: int) -> Iterable[Node]:
        place, tag = self._place, element.tag
        if depth > MAX_DEPTH:
            return self._text(_words(element))
        if tag.endswith("}svg"):
            return [OutputImage(place, "", tostring(element))]
        if tag in _PLAYED or tag == "img":
            return self._media(element)
        content = self._content(element, depth)
        match tag:
            case "br":
                return [LineBreak(place)]
            case "hr":
                return [Rule(place)]
            case "pre":
                text = "".join(element.itertext()).strip("\n")
                return [Printed(place, text)] if text.strip() else []
            case "table":
                return self._table(element)
            case "code" | "tt" | "kbd" | "samp":
                return [InlineCode(place, _words(element))]
            case "b" | "strong":
                return self._wrapped(content, lambda run: Strong(place, run))
            case "i" | "em":
                return self._wrapped(content, lambda run: Emphasis(place, run))
            case "sub" | "sup":
                ends = RawInline(place, text=f"<{tag}>"), RawInline(place, text=f"</{tag}>")
                return [ends[0], *self._text(_words(element)), ends[1]]
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                return self._wrapped(content, lambda run: Paragraph(place, (Strong(place, run),)))
            case "a" if _WEB.fullmatch(href := element.get("href", "")):
                return self._wrapped(content, lambda run: Link(place, run, href))
            case "blockquote":
                return [Quote(place, (*self.blocks(element, depth),))]
            case "ul" | "ol" if items := element.findall("li"):
                listed = (ListItem(place, (*self.blocks(one, depth + 1),)) for one in items)
                return [List(place, (*listed,), 1 if tag == "ol" else None)]
        return self.blocks(element, depth) if _BOXES.fullmatch(tag) else content

    def _media(self, element: Element) -> list[Node]:
        """What is on another server becomes a link: the site asks nothing of other servers."""
        place = self._place
        address = next(filter(None, (one.get("src") for one in element.iter())), "")
        name = element.get("alt") or element.get("title", "")
        if _WEB.fullmatch(address):
            return [Paragraph(place, (Link(place, (Text(place, name or address),), address),))]
        if element.tag == "img" and (embedded := _DATA.fullmatch(address)):
            try:
                data = base64.b64decode(embedded[1])
            except binascii.Error:
                return self._text(name)
            return [OutputImage(place, name, data)]
        return self._text(name) if element.tag == "img" else [Omitted(place, "", "interactive")]

    def _table(self, table: Element) -> list[Node]:
        def rows(*sections: str) -> list[list[Spanning]]:
            found = (row for name in sections for row in table.findall(f"{name}/tr"))
            return [[_spanning(cell) for cell in row if cell.tag in ("td", "th")] for row in found]

        caption = "".join(map(_words, table.findall("caption")))
        return [*frame(self._place, rows("thead"), rows("tbody", "tfoot"), caption)]


def _spanning(cell: Element) -> Spanning:
    spans = (cell.get(name, "") for name in ("rowspan", "colspan"))
    rows, columns = (int(one) if re.fullmatch(r"[1-9][0-9]?", one) else 1 for one in spans)
    return FrameCell(_words(cell), cell.tag == "th"), rows, columns


def _is_shown(element: Element) -> bool:
    is_hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
    return element.tag not in _UNSEEN and not is_hidden


def _words(element: Element) -> str:
    pieces: list[str] = []
    pending: list[Element | str] = [element]
    while pending:
        if isinstance(one := pending.pop(), str):
            pieces.append(one)
        elif isinstance(one.tag, str) and _is_shown(one):
            gap = " " if one.tag in ("br", "td", "th") or _BOXES.fullmatch(one.tag) else ""
            inner = [part for child in one for part in (child, child.tail or "")]
            pending += reversed([gap, one.text or "", *inner])
    return " ".join("".join(pieces).split())
