"""The texts that a page gives to the site's search. `scripts/globals.d.ts` describes them."""

from collections.abc import Callable, Iterator

from msgspec import Struct, json

from polycop.document.destinations import TermTarget
from polycop.document.nodes import PROSE, Code, Equation, Footnote, GlossaryEntry, Link, Node
from polycop.document.page import Page
from polycop.document.sections import Section, sections_of, set_apart
from polycop.document.tree import is_like
from polycop.document.visibility import SEARCH, visible_to

#: Longer words in bold or italics are a sentence or the title of a work, and name no notion.
_MAX_NAME_WORDS = 5


class _Details(Struct, omit_defaults=True):
    names: list[str] = []
    ids: list[str] = []
    practice: bool = False
    term: bool = False
    taught: list[str] = []


_Entry = tuple[str, str, str, _Details]


def search_script(page: Page, address: Callable[[Link], str]) -> bytes:
    """A script and not JSON, which a page that is opened from disk may not fetch."""
    body = visible_to(SEARCH, page.document.body)
    entries = [_term(page, one, address) for one in body.children if isinstance(one, GlossaryEntry)]
    entries = entries or [_section(page, one) for one in sections_of(body)]
    return b"polycopSearch(" + json.encode([page.full_title, entries]) + b");"


def _term(page: Page, entry: GlossaryEntry, address: Callable[[Link], str]) -> _Entry:
    term, translations = page.art.text(entry.term), [*map(page.art.text, entry.translations)]
    text = "\n".join([page.art.text(entry.definition), " · ".join(translations)])
    details = _Details([term, *translations], term=True, taught=[*map(address, entry.taught_in)])
    return entry.id, term, text, details


def _section(page: Page, section: Section) -> _Entry:
    text, heading, blocks = page.art.text, section.heading, section.blocks
    passages = [text(one) for block in blocks for one in _passages(block)]
    if not heading:
        passages.insert(0, text(page.document.summary))
    marked = [node for block in section.exposition for node in (*set_apart(block), *_terms(block))]
    names = [name for name in map(text, marked) if _is_name(name)]
    questions = sum(is_like(block, "exercise", "quiz") for block in blocks)
    details = _Details(
        [*dict.fromkeys([text(heading or page.document.title), *names])],
        section.ids,
        practice=2 * questions > len(blocks),
    )
    title = f"{section.number} {text(heading)}".strip() if heading else ""
    return section.anchor, title, "\n".join(filter(None, passages)), details


def _is_name(phrase: str) -> bool:
    """A result in bold, such as "λ = 16", names nothing."""
    return 0 < len(phrase.split()) <= _MAX_NAME_WORDS and not set(phrase) & set("=≈<>≤≥")


def _passages(node: Node) -> Iterator[Node]:
    """Paragraphs, titles, cells, listings, formulas and the paragraphs of notes."""
    if isinstance(node, (*PROSE, Code, Equation)):
        yield node
        for note in node.find(Footnote):
            yield from _passages(note)
    else:
        for child in node.children:
            yield from _passages(child)


def _terms(block: Node) -> Iterator[Link]:
    return (link for link in block.find(Link) if isinstance(link.destination, TermTarget))
