"""Work out which sections teach each term of the glossary."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from urllib.parse import unquote

from msgspec import Struct

from polycop.document.language import Language
from polycop.document.nodes import Link, Node, Table
from polycop.document.sections import Section, sections_of, set_apart
from polycop.document.tree import Document, is_like, plain_text
from polycop.document.typography import folded

#: What each sign that a section teaches a term is worth.
_MARKED, _DEFINED, _IN_HEADING, _IN_LESSON_TITLE, _FIRST_MARKED = 3.0, 3.0, 2.5, 1.0, 2.0
#: A further section is named if it has this share of the best one's score.
_CLOSE = 0.7
_MAX_SECTIONS = 3


class Candidate(Struct, frozen=True):
    """A section that may teach a term."""

    anchor: str
    score: float
    #: Whether it links to the term, or sets it in bold or italics.
    is_marked: bool


class Outline(Struct, frozen=True):
    """All that the glossary needs to know of a lesson."""

    #: For each id, the number of its section. The empty id is the top of the lesson.
    numbers: dict[str, str]
    #: By the term's id, in reading order.
    candidates: dict[str, list[Candidate]]


def outline_of(document: Document, terms: Mapping[str, str], language: Language) -> Outline:
    """`document` is numbered and not linked. `terms` are by id, in its language."""
    endings = sorted(language.words["search_endings"].split(), key=len, reverse=True)

    @cache
    def stem(word: str) -> str:
        stems = (word.removesuffix(end) for end in endings if word.endswith(end))
        return next((one for one in stems if len(one) >= 3), word)

    def phrase(text: str) -> str:
        """Stems with a space on each side, so that `in` finds only whole words."""
        return "".join(f" {stem(word)} " for word in re.findall(r"[^\W_]+", folded(text)))

    def read(node: Node) -> str:
        return phrase(plain_text(node))

    # A term may end with its acronym, in brackets.
    wanted = {key: phrase(re.sub(r"\s\(.*\)$", "", term)) for key, term in terms.items()}
    outline, title = Outline({}, {}), read(document.title)
    for section in sections_of(document.body):
        outline.numbers.update(dict.fromkeys((section.anchor, *section.ids), section.number))
        blocks = section.exposition
        heading = read(section.heading) if section.heading else ""
        text = "|".join(map(read, blocks))
        links = _linked_terms(blocks)
        marked = {read(node) for block in blocks for node in set_apart(block)}
        definitions = _definitions(section)
        defined = {read(node) for block in definitions for node in set_apart(block)}
        links_in_definitions = _linked_terms(definitions)
        for key, term in wanted.items():
            is_marked = key in links or bool(term and term in marked)
            in_heading = bool(term and text) and term in heading
            if not is_marked and not in_heading:
                continue
            score = (
                _MARKED * is_marked
                + _DEFINED * (key in links_in_definitions or term in defined)
                # The less else a heading says, the more it is about the term.
                + (_IN_HEADING * (1 + len(term) / len(heading)) / 2 if in_heading else 0)
                + _IN_LESSON_TITLE * bool(term and term in title)
                + math.log1p(max(text.count(term) if term else 0, links[key]))
            )
            candidate = Candidate(section.anchor, score, is_marked)
            outline.candidates.setdefault(key, []).append(candidate)
    return outline


def taught_in(key: str, outlines: Mapping[str, Outline]) -> list[tuple[str, str]]:
    """The lesson and the anchor of the likeliest sections, best first. `outlines` are in order."""
    found = [(name, one) for name in outlines for one in outlines[name].candidates.get(key, ())]
    first = next((one for _, one in found if one.is_marked), None)
    scores = {(name, one.anchor): one.score + _FIRST_MARKED * (one is first) for name, one in found}
    best = sorted(scores, key=lambda place: -scores[place])[:_MAX_SECTIONS]
    return [place for place in best if scores[place] >= _CLOSE * scores[best[0]]]


def _definitions(section: Section) -> list[Node]:
    nodes = (node for block in section.exposition for node in block.walk())
    return [node for node in nodes if is_like(node, "definition")]


def _linked_terms(blocks: Sequence[Node]) -> Counter[str]:
    """A table mentions a term in passing."""
    in_tables = {
        id(link) for block in blocks for one in block.find(Table) for link in one.find(Link)
    }
    links = (link for block in blocks for link in block.find(Link))
    addresses = (link.href for link in links if id(link) not in in_tables)
    return Counter(unquote(one[len("term:") :]) for one in addresses if one.startswith("term:"))
