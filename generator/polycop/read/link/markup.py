"""Find the addresses and ids in raw HTML, so that they are resolved like those of Markdown.

A node of raw HTML keeps its text, and gains children that spell the same HTML.
"""

import re
from collections.abc import Iterable, Iterator
from html import escape
from html.parser import HTMLParser
from itertools import accumulate

from polycop.diagnostics import Diagnostics, Place, Problem
from polycop.document.destinations import Use
from polycop.document.nodes import (
    Embed,
    MarkupText,
    Node,
    Raw,
    RawAddress,
    RawAnchor,
    RawAttribute,
    RawBlock,
    RawInline,
)
from polycop.document.pictures import PICTURE_SUFFIXES
from polycop.read.syntax import PAIRED_TAG

_EMBEDS = ("video", "audio", "iframe", "object", "embed", "canvas")
_CSS_ADDRESS = re.compile(
    r"""url\(\s*(?:"([^"]*)"|'([^']*)'|([^()"'\s]+))\s*\)|(?<=@import )["']([^"']*)["']""", re.I
)
_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(\s[^,]*)?")
_WITH_MEDIA = ("video", "audio", "source", "track", "iframe", "embed", "script")
_MEDIA: Use = "media"
#: What an address is for, by attribute and tag.
_USES: dict[str, dict[str, Use]] = {
    "href": {"a": "link", "area": "link", "link": "style", "image": "picture", "use": "media"},
    "xlink:href": {"a": "link", "image": "picture", "use": "media"},
    "src": {"img": "picture", "input": "picture", **dict.fromkeys(_WITH_MEDIA, _MEDIA)},
    "data": {"object": "media"},
    "poster": {"video": "picture"},
}


class _Splitter(HTMLParser):
    """Cuts raw HTML into tags and the text between them."""

    def __init__(self, node: Raw, diagnostics: Diagnostics) -> None:
        super().__init__(convert_charrefs=False)
        self.pieces: list[Node] = []
        self._node = node
        self._diagnostics = diagnostics
        self._line_starts = [0, *accumulate(len(line) + 1 for line in node.text.split("\n"))]
        self._done = 0
        self._in_style = self._in_svg = False
        self.feed(node.text)
        self.close()
        self._add_text(len(node.text))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        text, place = self.get_starttag_text() or "", self._place()
        values = {name: value or "" for name, value in reversed(attrs)}
        values = dict(reversed(values.items()))
        if tag == "img" and "alt" not in values:
            self._diagnostics.add(
                Problem("this image has no text alternative", place, 'add alt="…"').eased()
            )
        if tag == "img" and "src" not in values and values.get("srcset", "").strip():
            values["src"] = values["srcset"].split()[0].rstrip(",")
        if tag == "a" and "name" in values:
            values.setdefault("id", values.pop("name"))
        # Ids inside an SVG drawing are not targets of the lesson's links.
        parts = [
            self._attribute(tag, name, value, place)
            if name != "id" or not self._in_svg
            else _markup(f' id="{escape(value)}"', place)
            for name, value in values.items()
        ]
        end = "/>" if text.endswith("/>") else ">"
        children = (_markup(f"<{tag}", place), *parts, _markup(end, place))
        is_plain = all(isinstance(part, MarkupText) for part in parts)
        label = values.get("title") or values.get("aria-label", "")
        self._add(RawInline(place, () if is_plain else children, text, tag, label))
        self._in_style = tag == "style"
        self._in_svg |= tag == "svg"

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        # A browser ignores the slash of <video/>, and would hide the rest of the page in it.
        if tag in _EMBEDS and tag != "embed":
            end = RawInline(self._place(), text=f"</{tag}>", tag=f"/{tag}")
            self.pieces.append(end)

    def handle_endtag(self, tag: str) -> None:
        start = self._offset()
        text = self._node.text[start : self._node.text.find(">", start) + 1]
        self._add(RawInline(self._place(), text=text, tag=f"/{tag}"))
        self._in_style = False
        self._in_svg &= tag != "svg"

    def _attribute(self, tag: str, name: str, value: str, place: Place) -> Node:
        parts: list[Node] = []
        use = _USES.get(name, {}).get(tag)
        if use and (use == "link" or not value.startswith("#")):
            parts = [_address(value, use, place)]
        elif name == "id" and value:
            parts = [RawAnchor(place, value)]
        elif name == "style":
            parts = _css(value, place, in_attribute=True)
        elif name == "srcset":
            for address, size in _CANDIDATE.findall(value):
                comma = _markup(", " if parts else "", place)
                parts += [comma, _address(address, "picture", place), _markup(escape(size), place)]
        if all(isinstance(part, MarkupText) for part in parts):
            return _markup(f' {name}="{escape(value)}"', place)
        return RawAttribute(place, (*parts,), name)

    def _add(self, tag: RawInline) -> None:
        self._add_text(self._offset())
        self.pieces.append(tag)
        self._done += len(tag.text)

    def _add_text(self, end: int) -> None:
        text, self._done = self._node.text[self._done : end], end
        if text:
            place = self.pieces[-1].place if self.pieces else self._node.place
            self.pieces += _css(text, place) if self._in_style else [_markup(text, place)]

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _place(self) -> Place:
        return Place(self._node.place.path, self._node.place.line + self.getpos()[0] - 1)


def with_addresses(nodes: Iterable[Node], diagnostics: Diagnostics) -> list[Node]:
    """The same nodes, with each address and id in their raw HTML as a node of its own."""
    split: list[Node] = []
    for node in nodes:
        if isinstance(node, RawBlock):
            split.append(
                node.with_children(_grouped(_Splitter(node, diagnostics).pieces, diagnostics))
            )
        elif isinstance(node, RawInline):
            split += _Splitter(node, diagnostics).pieces
        else:
            split.append(node)
    return _grouped(split, diagnostics)


def ids_in(node: Raw) -> list[str]:
    """What a link can lead to in a node of raw HTML."""
    pieces = _Splitter(node, Diagnostics()).pieces
    return [one.text for piece in pieces for one in piece.find(RawAnchor)]


def addresses_in(text: str, is_css: bool) -> list[RawAddress]:
    """The addresses of a whole stylesheet or web page."""
    place = Place("")
    pieces = (
        _css(text, place) if is_css else _Splitter(RawBlock(place, text=text), Diagnostics()).pieces
    )
    return [one for piece in pieces for one in piece.find(RawAddress)]


def unclosed_tags(prose: Node) -> Iterator[Problem]:
    """A browser would take <name>, or the middle of a<b and c>d, for a tag and show nothing."""
    tags = [
        (node, tag) for node in prose.find(RawInline) if (tag := PAIRED_TAG.fullmatch(node.text))
    ]
    closed = {tag[2].lower() for _, tag in tags if tag[1]}
    for node, tag in tags:
        # A notebook's tags are closed at the end of their cell.
        if tag[2].lower() not in closed and not node.place.in_notebook:
            hint = rf"write \< for the sign, put it in backticks, or close it with </{tag[2]}>"
            yield Problem(f"{tag[0][:40]} would be read as HTML", node.place, hint)


def unprinted_scripts(body: Node) -> Iterator[Problem]:
    raw = list(body.find(Raw))
    if not any("<noscript" in node.text.lower() for node in raw):
        for node in (node for node in raw if "<script" in node.text.lower()):
            hint = "add <noscript>…</noscript> with what readers on paper should get, or empty"
            yield Problem("a PDF cannot show what a script makes", node.place, hint, (), "warning")


def _grouped(nodes: list[Node], diagnostics: Diagnostics) -> list[Node]:
    grouped: list[Node] = []
    rest = iter(nodes)
    for node in rest:
        if not isinstance(node, RawInline) or (tag := node.tag) not in _EMBEDS:
            grouped.append(node)
            continue
        held: list[Node] = [node]
        while tag != "embed" and not (
            isinstance(last := held[-1], RawInline) and last.tag == f"/{tag}"
        ):
            if not (following := next(rest, None)):
                hint = f"close it with </{tag}>, with no empty line in between"
                diagnostics.add(Problem(f"this <{tag}> is not closed", node.place, hint))
                break
            held.append(following)
        grouped.append(Embed(node.place, (*held,), tag, node.label))
    return grouped


def _css(text: str, place: Place, in_attribute: bool = False) -> list[Node]:
    def written(css: str) -> Node:
        return _markup(escape(css) if in_attribute else css, place)

    parts, done = [], 0
    for found in _CSS_ADDRESS.finditer(text):
        address = next(filter(None, found.groups()), "")
        if address and not address.startswith(("#", "data:")):
            use: Use = "picture" if address.lower().endswith(PICTURE_SUFFIXES) else "style"
            own = _address(address, use, place, is_in_css=not in_attribute)
            parts += [written(text[done : found.start()] + 'url("'), own, written('")')]
            done = found.end()
    return [*parts, written(text[done:])]


def _address(href: str, use: Use, place: Place, is_in_css: bool = False) -> Node:
    return RawAddress(place, href=href.strip(), use=use, is_in_css=is_in_css)


def _markup(text: str, place: Place) -> Node:
    return MarkupText(place, text)
