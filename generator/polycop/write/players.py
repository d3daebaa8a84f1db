"""Frames and videos of other sites, which ask nothing of them until the reader clicks."""

from html import escape
from urllib.parse import urlsplit

from msgspec import structs

from polycop.document.nodes import Embed, MarkupText, Node, RawAddress, RawAttribute, RawInline
from polycop.document.videos import player_address

#: A page of its own in the frame, with a link that loads the real one there.
_COVER = (
    '<!doctype html><html lang="{language}"><title>{title}</title><style>body{{margin:0}}'
    "a{{display:grid;place-content:center;gap:.3em;height:100vh;padding:0 1em;text-align:center;"
    "background:#1d232b;color:#fff;font:1.1rem system-ui,sans-serif;text-decoration:none;"
    "outline-offset:-6px}}b{{font-size:2.4em;line-height:1}}small{{color:#c9d1db}}</style>"
    '<a href="{address}"><b aria-hidden="true">▶\ufe0e</b>{label}<small>{host}</small></a>'
)


def on_request(embed: Embed, language: str) -> Embed:
    outside = [
        one
        for one in embed.find(RawAddress)
        if not one.destination and one.href.startswith(("http:", "https:", "//"))
    ]
    opening, *rest = embed.children
    if not outside or not isinstance(opening, RawInline) or "srcdoc" in opening.text:
        return embed
    parts = opening.children or (MarkupText(embed.place, opening.text.removesuffix(">")),)
    added = ""
    if embed.tag == "iframe":
        typed = outside[0].href
        address = typed if "/embed/" in typed else player_address(typed) or typed
        parts = tuple(_with_source(part, address) for part in parts)
        added = _covered(opening, address, language)
    elif embed.tag in ("video", "audio") and "preload" not in opening.text:
        added = ' preload="none"'
    end = [MarkupText(embed.place, added + ("" if opening.children else ">"))]
    return embed.with_children([opening.with_children([parts[0], *end, *parts[1:]]), *rest])


def _with_source(part: Node, address: str) -> Node:
    if not isinstance(part, RawAttribute) or part.name != "src":
        return part
    return structs.replace(part, children=(RawAddress(part.place, href=address, use="media"),))


def _covered(frame: RawInline, address: str, language: str) -> str:
    host = (urlsplit(address).hostname or "").removeprefix("www.").replace("-nocookie", "")
    added = "" if frame.label else f' title="{escape(host)}"'
    if host in ("youtube.com", "player.vimeo.com"):
        start, sign, moment = address.partition("#")
        address = f"{start}{'&' if '?' in start else '?'}autoplay=1{sign}{moment}"
        added += "" if "allow=" in frame.text else ' allow="autoplay; fullscreen"'
    words = {"title": frame.label or host, "label": frame.label, "host": host, "address": address}
    cover = _COVER.format(language=language, **{k: escape(v) for k, v in words.items()})
    return f'{added} srcdoc="{escape(cover)}"'
