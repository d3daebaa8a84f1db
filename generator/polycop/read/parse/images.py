"""What `![words](file){settings}` gives: a picture, a figure or a video."""

import re
from html import escape
from typing import get_args

from msgspec import structs

from polycop.diagnostics import Place, mistake, suggest
from polycop.document.blocks import BlockKind, Mark
from polycop.document.nodes import (
    Alignment,
    Caption,
    Division,
    Figure,
    Image,
    Node,
    Paragraph,
    RawInline,
)
from polycop.document.tree import plain_text
from polycop.document.videos import player_address
from polycop.read.parse.attributes import Attributes, parse_attributes
from polycop.read.parse.figures import described
from polycop.read.parse.layout import MARGIN, is_plain_class
from polycop.read.parse.looks import length, read_style
from polycop.read.parse.source import Source

_SETTINGS = ("width", "height", "fig-align", "fig-alt")
_ALIASES = {"alt": "fig-alt", "align": "fig-align", "out-width": "width", "aria-label": "title"}
#: They adjust a look that is the course's here.
_IGNORED = ("fig-pos", "fig-env", "fig-scap", "group", "lightbox", "aspect-ratio", "loading")
_IGNORED_CLASSES = ("lightbox", "nolightbox", "img-fluid", "border", "nostretch", "preview-image")
_ALIGNMENTS: dict[str, Alignment] = {one: one for one in get_args(Alignment)} | {"default": ""}
_PLAYED = re.compile(r"(?i)\.(?:(mp4|webm|og[gv]|mov|m4v)|mp3|wav|oga|m4a|flac)(?:[?#].*)?$")


def picture(
    image: Image, braces: str, source: Source, kind: BlockKind | None, is_alone: bool
) -> Node:
    """`kind` is that of figures, if it has a line of a paragraph to itself and so can be a block.

    `is_alone` says that it is the whole paragraph.
    """
    place = image.place
    attributes = _read(source.with_ids(braces), place)
    values, caption = attributes.values, image.children
    if "fig-alt" in values:
        image = image.with_children(source.pieces(values["fig-alt"], place))
    is_figure = bool(attributes.id or (caption and "fig-alt" in values))
    if attributes.id and not kind:
        raise mistake("a figure cannot go here", place, "give it a paragraph of its own")
    if is_figure and not kind:
        words = plain_text(Paragraph(place, caption))
        image = structs.replace(image, title=image.title or words)
    width, height = (length(source.plain(values.get(n, "")), n, place) for n in _SETTINGS[:2])
    alignment = _ALIGNMENTS[values.get("fig-align", "")] if kind else ""
    if kind and not alignment and (is_figure or (is_alone and (width or height))):
        alignment = "center"
    image = structs.replace(image, width=width, height=height, alignment=alignment)
    shown: Node = image
    if _PLAYED.search(image.href) or player_address(image.href):
        shown = _player(image.href, plain_text(image), width, place)
    marks: tuple[Mark, ...] = tuple(one for one in get_args(Mark) if one in attributes.classes)
    is_in_margin = not set(MARGIN).isdisjoint(attributes.classes)
    if not kind or not (alignment or marks or is_in_margin):
        return shown
    shown = Paragraph(place, (shown,))
    if is_figure:
        legend = Caption(place, (Paragraph(place, caption),) if caption else ())
        marks = marks if attributes.id else (*marks, "unnumbered")
        parts = (described(shown, legend, "fig-alt" not in values), legend)
        shown, marks = Figure(place, parts, kind=kind, id=attributes.id, marks=marks), ()
    if is_in_margin or marks:
        return Division(place, (shown,), marks=marks, role="margin" if is_in_margin else "")
    return shown


def _read(braces: str, place: Place) -> Attributes:
    attributes = parse_attributes(braces, place)
    values = {_ALIASES.get(key, key): value for key, value in attributes.values.items()}
    if width := read_style(values.pop("style", ""), place).get("width"):
        values.setdefault("width", width)
    for key in sorted(values.keys() - {*_SETTINGS, *_IGNORED}):
        raise mistake(f"an image has no setting '{key}'", place, suggest(key, _SETTINGS))
    if (side := values.get("fig-align", "")) not in _ALIGNMENTS:
        raise mistake(f"'fig-align' cannot be '{side}'", place, "write left, center or right")
    for name in attributes.classes:
        if name not in (*_IGNORED_CLASSES, *MARGIN, *get_args(Mark)) and not is_plain_class(name):
            hint = "remove it; a private picture goes in a ::: solution block"
            raise mistake(f"an image cannot be marked '.{name}'", place, hint)
    return structs.replace(attributes, values=values)


def video(address: str, braces: str, place: Place) -> Node:
    """Quarto's {{< video address title="…" >}}."""
    typed = parse_attributes(braces, place).values
    values = {_ALIASES.get(key, key): value for key, value in typed.items()}
    known = ("title", "start", "width", "height")
    for key in sorted(values.keys() - {*known, *_IGNORED}):
        raise mistake(f"a video has no setting '{key}'", place, suggest(key, known))
    if start := values.get("start"):
        sign = "#" if _PLAYED.search(address) else "&" if "?" in address else "?"
        address += f"{sign}t={start}"
    width = length(values.get("width", ""), "width", place)
    return _player(address, values.get("title", ""), width, place)


def _player(address: str, title: str, width: str, place: Place) -> Node:
    """As HTML, which each medium plays or names in its own way."""
    attributes = f'src="{escape(address)}"' + (f' title="{escape(title)}"' if title else "")
    attributes += f' style="width:{width}"' if width else ""
    if not (file := _PLAYED.search(address)):
        return RawInline(place, text=f'<iframe class="video" {attributes}></iframe>')
    tag = "video" if file[1] else "audio"
    return RawInline(place, text=f"<{tag} controls {attributes}></{tag}>")
