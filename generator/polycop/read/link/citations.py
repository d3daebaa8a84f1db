"""Citations in the text: `@key` and `[see @key, p. 3; @other]`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from polycop.diagnostics import Mistake, mistake, suggest
from polycop.document.citation import KEY, Citation
from polycop.document.destinations import CitationTarget
from polycop.document.language import Language
from polycop.document.nodes import Citations, CitedWork, Emphasis, Link, Node, Reference, Text
from polycop.document.typography import polish_text
from polycop.read.link.labels import Distinction, shown_surnames
from polycop.read.link.works import listed

_ITEM = re.compile(rf"([^@]*?)(-?)@({KEY})\s*,?([^@$]*)")
_REST_OF_KEY = re.compile(r"[^\s,]*\w")
_COMMA_BETWEEN_KEYS = re.compile(r"(@[^@;]*),(?=\s*-?@)")

#: The link for a key that is an id, as a bare number if the flag is set. None for any other key.
ResolveId = Callable[[str, bool], Node | None]


@dataclass
class Citer:
    """Writes one document's citations for the linker, and remembers the works that it cites."""

    language: Language
    bibliography: Callable[[], dict[str, Citation]]
    distinction: Callable[[Citation], Distinction]
    #: The ids of the lesson, which a mistyped key may have meant.
    ids: Callable[[], list[str]]
    #: The entries of the list of references, by key.
    cited: dict[str, CitedWork] = field(default_factory=dict)

    def narrative(self, node: Reference) -> Node:
        names, year = self._cite(node.text)
        return _link(node, f"{names} ({year})", node.text)

    def bracketed(self, node: Citations, reference: ResolveId) -> list[Node]:
        parts: list[Node] = []
        cites_work = False
        for item in _COMMA_BETWEEN_KEYS.sub(r"\1;", node.text).split(";"):
            if not (found := _ITEM.fullmatch(item)):
                hint = "write [see @key, p. 3; @other], with any formula outside the brackets"
                raise mistake(f"cannot read '{item.strip()}'", hint=hint)
            prefix, minus, key, locator = (part.strip() for part in found.groups())
            if rest := _REST_OF_KEY.match(item, found.end(3)):
                hint = f"write @{{{key}{rest[0]}}}, or put a comma after the key"
                raise mistake(f"cannot tell where the key '{key}{rest[0]}' ends", hint=hint)
            key = key.strip("{}")
            if not (link := reference(key, bool(minus))):
                names, year = self._cite(key)
                link, cites_work = _link(node, year if minus else f"{names} {year}", key), True
            if parts:
                parts.append(_text(node, self.language.typography.space_before.get(";", "") + "; "))
            if prefix:
                parts += [*self._prose(node, prefix), _text(node, " ")]
            parts.append(link)
            if locator:
                locator = re.sub(r"(?<=\w)--(?=\w)", "–", re.sub(r"\s+(?=\d)", "\u00a0", locator))
                parts += [_text(node, ", "), *self._prose(node, locator)]
        if cites_work:
            return [_text(node, "("), *parts, _text(node, ")")]
        is_aside = not node.text.startswith(("@", "-@"))
        return [_text(node, "["), *parts, _text(node, "]")] if is_aside else parts

    def _prose(self, node: Node, words: str) -> list[Node]:
        pieces = re.split(r"\*([^*]+)\*", polish_text(words, self.language.typography))
        texts = [_text(node, piece) for piece in pieces]
        return [Emphasis(node.place, (one,)) if n % 2 else one for n, one in enumerate(texts)]

    def _cite(self, key: str) -> tuple[str, str]:
        """The names and the year that stand for a work."""
        works, words = self.bibliography(), self.language.words
        if key not in works:
            hint = suggest(key, [*works, *self.ids()]) + r" (\@ is a plain sign)"
            raise mistake(f"'@{key}' is neither an id nor a work of references.bib", hint=hint)
        work = works[key]
        if work.fault:
            raise Mistake(work.fault)
        year = work.year or words["work_undated"]
        initial, letter = self.distinction(work)
        if letter:
            year += letter if year[-1].isdigit() else f"-{letter}"
        if key not in self.cited:
            self.cited[key] = listed(work, year, self.language)
        first, *second = shown_surnames(work)
        if initial:
            first = f"{initial}.\u00a0{first}"
        if not second:
            return first, year
        pattern = words["two_authors" if second[0] else "many_authors"]
        return pattern.replace("{first}", first).replace("{second}", second[0]), year


def _text(node: Node, words: str) -> Node:
    return Text(node.place, words)


def _link(node: Node, words: str, key: str) -> Node:
    return Link(node.place, (_text(node, words),), destination=CitationTarget(f"ref-{key}"))
