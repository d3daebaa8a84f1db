"""A section of a translation must refer to, cite, show and say what its source does."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal
from urllib.parse import unquote

from polycop.diagnostics import Place, Problem
from polycop.document.citation import mentioned_keys
from polycop.document.nodes import (
    Citations,
    Footnote,
    Image,
    Link,
    List,
    N,
    Node,
    Paragraph,
    Raw,
    Reference,
    Tab,
    Text,
)
from polycop.translations.marks import CONTENT_DIFFERS

_HINT = f"make the two agree; if this is meant, add {{# {CONTENT_DIFFERS} #}} in this section"
_SITE = re.compile(r"https?://(?:[^/?#]*\.)?([\w-]+)\.\w+(?:[/?#:]|$)")
#: Translators may split and join paragraphs, so one is missed only if the length changes too.
_USUAL_LENGTH_RATIO = 1.35
_SHORTEST_PARAGRAPH = 25
_PLAYER = re.compile(r"<(?:video|audio|iframe)\b")
#: What a translation must not have fewer of.
_COUNTED: dict[str, Callable[[Node], bool]] = {
    "pictures": lambda node: isinstance(node, Image),
    "videos": lambda node: isinstance(node, Raw) and bool(_PLAYER.search(node.text)),
    "footnotes": lambda node: isinstance(node, Footnote),
    "tabs": lambda node: isinstance(node, Tab),
}

#: Every node of a section, at any depth, in reading order.
Section = Sequence[Node]


def content_problems(
    our_blocks: Sequence[Node], their_blocks: Sequence[Node], prefixes: set[str], code: str
) -> Iterator[Problem]:
    """`our_blocks` are in the language `code`. `prefixes` tell the ids from the keys of works.

    What a faithful translation may well do, such as linking to another site, is a warning.
    """
    ours, theirs = (
        [node for block in blocks for node in block.walk()] for blocks in (our_blocks, their_blocks)
    )
    if not ours or not theirs:
        return
    here, there = ours[0].place, theirs[0].place
    yield from _mentions(ours, theirs, prefixes)
    for noun, is_one in _COUNTED.items():
        count, wanted = sum(map(is_one, ours)), sum(map(is_one, theirs))
        if count < wanted:
            yield _problem(f"this section has {count} of the source's {wanted} {noun}", here, there)
    our_lists, their_lists = _all(ours, List), _all(theirs, List)
    if len(our_lists) == len(their_lists) and _sizes(our_lists) != _sizes(their_lists):
        pairs = zip(our_lists, their_lists, strict=True)
        our, their = next((a, b) for a, b in pairs if len(a.items) != len(b.items))
        message = f"this list has {len(our.items)} items, and the source's {len(their.items)}"
        yield _problem(message, our.place, their.place)
    for noun, own, other in (
        ("shows", _pictures(ours), _pictures(theirs)),
        ("links to", _sites(ours), _sites(theirs)),
    ):
        extra = [name for name in own if name not in other and code not in re.split(r"\W|_", name)]
        for name, replaced in zip(extra, (one for one in other if one not in own), strict=False):
            message = f"this {noun} {name} where the source {noun} {replaced}"
            yield _problem(message, own[name], other[replaced], "warning")
    if change := _paragraph_change(ours, theirs):
        yield _problem(f"this section seems to {change}", here, there, "warning")


def _mentions(ours: Section, theirs: Section, prefixes: set[str]) -> Iterator[Problem]:
    """A translation may cite one more work, and say "above" in place of a reference."""
    own, other = _keys(ours, prefixes), _keys(theirs, prefixes)
    for is_id in (True, False):
        extra, lacking = (
            [key for key in first if key not in second and _is_id(key, prefixes) == is_id]
            for first, second in ((own, other), (other, own))
        )
        for our, their in zip_longest(extra[: len(lacking)], lacking):
            if our:
                message = f"this has @{our} where the source has @{their}"
                yield _problem(message, own[our], other[their])
            else:
                message = f"this section lacks the source's @{their}"
                yield _problem(
                    message, ours[0].place, other[their], "warning" if is_id else "error"
                )


def _keys(section: Section, prefixes: set[str]) -> dict[str, Place]:
    typed = [(node.text, node.place) for node in _all(section, Reference)]
    for node in _all(section, Citations):
        typed += [(key, node.place) for key in mentioned_keys(node.text)]
    keys = {}
    for key, place in typed:
        # @Fig-a and @ridge/fig-a are @fig-a.
        name = key.rpartition("/")[2]
        name = name[:1].lower() + name[1:]
        keys[name if _is_id(name, prefixes) else key] = place
    return keys


def _is_id(key: str, prefixes: set[str]) -> bool:
    return "-" in key and key.partition("-")[0] in prefixes


def _pictures(section: Section) -> dict[str, Place]:
    return {unquote(one.href).removeprefix("./"): one.place for one in _all(section, Image)}


def _sites(section: Section) -> dict[str, Place]:
    """By name alone, so that en.wikipedia.org and fr.wikipedia.org are one."""
    links = _all(section, Link)
    return {site[1]: link.place for link in links if (site := _SITE.match(link.href.lower()))}


def _paragraph_change(ours: Section, theirs: Section) -> str:
    more = len(_all(ours, Paragraph)) - len(_all(theirs, Paragraph))
    own, other = (sum(len(one.text) for one in _all(side, Text)) for side in (ours, theirs))
    if abs(own - other) < _SHORTEST_PARAGRAPH:
        return ""
    if more < 0 and own * _USUAL_LENGTH_RATIO < other:
        return "lack a paragraph of the source"
    if more > 0 and own > other * _USUAL_LENGTH_RATIO:
        return "have a paragraph that the source does not show"
    return ""


def _sizes(lists: list[List]) -> list[int]:
    return sorted(len(one.items) for one in lists)


def _all(section: Section, kind: type[N]) -> list[N]:
    return [node for node in section if isinstance(node, kind)]


def _problem(
    message: str, here: Place, there: Place, severity: Literal["error", "warning"] = "error"
) -> Problem:
    return Problem(message, here, _HINT, ((there, "in the source"),), severity)
