"""The author's own HTML, with its addresses and ids as one medium needs them."""

import posixpath
from html import escape

from polycop.document.destinations import FileTarget, PageTarget
from polycop.document.nodes import (
    Embed,
    MarkupText,
    Node,
    Raw,
    RawAddress,
    RawAnchor,
    RawAttribute,
    RawInline,
)
from polycop.document.tree import file_of
from polycop.write.players import on_request
from polycop.write.settings import public_address
from polycop.write.writer import Writer


def written(node: Node, writer: Writer) -> str:
    """A node of raw HTML, or any part of one."""
    match node:
        case Embed() if not writer.is_online:
            return _placeholder(node, writer)
        case Embed():
            return _parts(on_request(node, writer.page.document.language), writer)
        case Raw() if not node.children:
            return node.text
        case Raw():
            return _parts(node, writer)
        case MarkupText():
            return node.text
        case RawAttribute():
            return _attribute(node, writer)
        case RawAddress():
            address = writer.address(node)
            return address.replace('"', "%22") if node.is_in_css else escape(address)
        case RawAnchor():
            return escape(writer.anchor(node.text))
    # Markdown between the tags of a video.
    return writer.write(node)


def _parts(node: Raw | Embed, writer: Writer) -> str:
    # A writer may frame a tag, as slides do an image.
    return "".join(
        writer.write(part) if isinstance(part, RawInline | Embed) else written(part, writer)
        for part in node.children
    )


def _attribute(node: RawAttribute, writer: Writer) -> str:
    """Empty where the medium has no use for one of its addresses."""
    if node.name == "srcset" and not writer.is_online:
        return ""
    values = [written(part, writer) for part in node.children]
    pairs = zip(node.children, values, strict=True)
    if any(isinstance(part, RawAddress) and not value for part, value in pairs):
        return ""
    return f' {node.name}="{"".join(values)}"'


def _placeholder(embed: Embed, writer: Writer) -> str:
    """What stands for a video or a frame where it cannot play: its name, and where it is."""
    pictures = {one: file for one in embed.find(RawAddress) if (file := file_of(one))}
    pictures = {one: file for one, file in pictures.items() if file.use == "picture"}
    source = next((one for one in embed.find(RawAddress) if one not in pictures), None)
    is_outside = source and not isinstance(source.destination, FileTarget | PageTarget)
    address = source.href if source and is_outside else ""
    if not address.startswith(("http", "//")):
        page = writer.page
        lesson = f"{page.language.code}/{page.lesson.name}/" if page.lesson else ""
        address = lesson and public_address(page.course, lesson)
    played = source and file_of(source)
    name = embed.label or (posixpath.basename(played.path) if played else "")
    picture = ""
    if pictures:
        still, file = next(iter(pictures.items()))
        alt = name or posixpath.basename(file.path)
        picture = f'<img src="{written(still, writer)}" alt="{escape(alt)}">'
        if embed.tag in ("object", "embed", "iframe"):
            return picture
    address = escape("https:" + address if address.startswith("//") else address)
    words = escape(name) or ("" if address else f"&lt;{embed.tag}&gt;")
    link = f' <a href="{address}">{address}</a>' if address else ""
    return f'<span class="trace">{picture}▶ {words}{link}</span>'
