"""A work as the list of references words it, in one language."""

import re
from collections.abc import Iterable, Sequence

from polycop.document.citation import OTHERS, Citation, Name
from polycop.document.language import Language
from polycop.document.nodes import CitedWork, Emphasis, Link, Node, RawInline, Text, Title
from polycop.document.tree import own_text, plain_text

MAX_NAMES = 20
#: Types of entry, and values of the field `type`, that each language has its own words for.
_GENRES = {
    **dict.fromkeys(["phdthesis", "phd thesis", "phd", "theses"], "work_phd"),
    **dict.fromkeys(["mastersthesis", "mathesis", "master’s thesis"], "work_masters"),
    **dict.fromkeys(["techreport", "report", "resreport"], "work_report"),
    "thesis": "work_thesis",
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_EDITION = re.compile(r"(\d+) ?(?:st|nd|rd|th|e|re|ème|\.)?(?: [eé]d(?:ition|n)?\.?)?")

Inlines = Sequence[Node]


def listed(work: Citation, year: str, language: Language) -> CitedWork:
    """`year` has its letter, if any."""
    quotes = dict(zip(("<q>", "</q>"), language.typography.quotes, strict=False))

    def with_quotes(node: Node) -> tuple[Node]:
        is_quote = isinstance(node, RawInline) and node.text in quotes
        return (Text(node.place, quotes[own_text(node)]) if is_quote else node,)

    children = (*_Wording(work, language).entry(year),)
    sorted_year = year if work.year else f" {year}"
    entry = CitedWork(work.place, children, f"ref-{work.key}", work.cited_as, sorted_year)
    return entry.rewrite(with_quotes)


class _Wording:
    """Builds the sentences of one entry from its fields and the language's words."""

    def __init__(self, work: Citation, language: Language) -> None:
        self._work = work
        self._words = language.words

    def entry(self, year: str) -> list[Node]:
        work, field = self._work, self._field
        people = self._names(work.authors) or self._editors()
        dated = self._text(f" ({year})")
        opening = [[*people, *dated], self._title()] if people else [[*self._title(), *dated]]
        issuers = [field("institution"), field("publisher"), field("address")]
        if "journal" in work.fields:
            # A journal is found by its name, though exports add its publisher.
            issuers = []
        sentences = [
            *opening,
            field("titleaddon"),
            self._worded("work_translators", self._names(work.translators)),
            self._capitalised(self._joined(self._source(), ", ")),
            self._joined(
                [self._genre(), *{self._plain(one): one for one in issuers}.values()], ", "
            ),
            field("howpublished"),
            field("note"),
        ]
        closed = [self._closed(sentence) for sentence in sentences if sentence]
        said = self._plain([node for sentence in closed for node in sentence])
        # No full stop follows these, since it would be copied with them.
        found_at = [
            self._link(self._text(shown), url)
            for shown, url in work.identifiers
            if shown not in said
        ]
        return self._joined([*closed, self._joined(found_at, ", ")], " ")

    def _title(self) -> Inlines:
        title: Inlines = self._joined([self._field("title"), self._field("subtitle")], ": ")
        if "journal" not in self._work.fields and not self._book():
            title = self._italic(title)
        has_link = any(link for one in title for link in one.find(Link))
        return title if has_link else self._link(title, self._work.url)

    def _book(self) -> Inlines:
        """The book that holds the work. A book's own entry often repeats its title there."""
        if self._plain(self._field("book")) == self._plain(self._field("title")):
            return []
        return self._joined([self._field("book"), self._field("booksubtitle")], ": ")

    def _source(self) -> list[Inlines]:
        field, worded = self._field, self._worded
        typed = self._plain(field("pages"))
        pages = self._text(re.sub(r"(?<=\w) ?[-‐‑–—]+ ?(?=\w)", "–", typed))
        editors = self._editors() if self._work.authors else []
        if journal := field("journal"):
            issue = (
                [*self._text("("), *field("number"), *self._text(")")] if field("number") else []
            )
            volume = (
                [*field("volume"), *issue]
                if field("volume")
                else worded("work_number", field("number"))
            )
            return [self._italic(journal), field("series"), volume, pages]
        book = self._italic(self._book())
        if re.fullmatch(r"[\w\s,‐‑–—-]+", typed) and not re.search(r"[^\Wivxlc\d]{2}|p", typed):
            pages = worded("work_pages" if re.search("[-‐‑–—,]", typed) else "work_page", pages)
        return [
            worded("work_in", self._joined([editors, book], ", ")) if book else editors,
            self._edition(),
            worded("work_version", field("version")),
            field("series"),
            worded("work_volume", field("volume")),
            [] if self._genre() else worded("work_number", field("number")),
            worded("work_chapter", field("chapter")),
            pages,
        ]

    def _genre(self) -> Inlines:
        """What kind of thesis or report it is, with its number."""
        if self._work.kind not in _GENRES:
            return []
        typed = self._field("type")
        if not typed and re.search(
            r"(?i)\bth(?:esis|èse)\b", self._plain(self._field("institution"))
        ):
            return self._field("number")
        key = _GENRES.get(self._plain(typed).lower() or self._work.kind)
        genre = self._text(self._words[key]) if key else typed
        return self._joined([genre, self._field("number")], " ")

    def _edition(self) -> Inlines:
        typed = self._field("edition")
        found = _EDITION.fullmatch(self._plain(typed).lower().replace("\u00a0", " "))
        number = found[1] if found else ""
        for rank, word in enumerate(_ORDINALS, 1):
            if self._plain(typed).lower() in (word, f"{word} edition", f"{word} ed."):
                number = str(rank)
        if not number.isdecimal():
            return typed
        irregular = {re.sub(r"\D", "", one): one for one in self._words["ordinals"].split()}
        ordinal = irregular.get(number) or self._words["ordinal"].replace("{number}", number)
        return self._worded("work_edition", self._text(ordinal))

    def _editors(self) -> Inlines:
        editors = self._work.editors
        key = "work_editors" if len(editors) > 1 else "work_editor"
        return self._worded(key, self._names(editors))

    def _names(self, names: tuple[Name, ...]) -> Inlines:
        shown = ", ".join(name.full for name in names[:MAX_NAMES] if name != OTHERS)
        if OTHERS in names or len(names) > MAX_NAMES:
            shown = self._words["many_authors"].replace("{first}", shown)
        return self._text(shown)

    def _field(self, name: str) -> Inlines:
        return self._work.fields.get(name, ())

    def _worded(self, key: str, content: Inlines) -> Inlines:
        before, _, after = self._words[key].partition("{text}")
        return [*self._text(before), *content, *self._text(after)] if content else []

    def _capitalised(self, sentence: Inlines) -> Inlines:
        """Only our own words change case: a series may be called "eLife"."""
        first = own_text(sentence[0]) if sentence else ""
        if first and f"{first}{{text}}" in self._words.values():
            return [*self._text(first[0].upper() + first[1:]), *sentence[1:]]
        return sentence

    def _closed(self, sentence: Inlines) -> Inlines:
        is_closed = self._plain(sentence).endswith((".", "?", "!", "…"))
        return sentence if is_closed else [*sentence, *self._text(".")]

    def _joined(self, parts: Iterable[Inlines], separator: str) -> list[Node]:
        nodes: list[Node] = []
        for part in filter(None, parts):
            nodes += [*self._text(separator), *part] if nodes else part
        return nodes

    def _italic(self, nodes: Inlines) -> Inlines:
        return [Emphasis(self._work.place, (*nodes,))] if nodes else []

    def _link(self, nodes: Inlines, address: str) -> Inlines:
        link = Link(self._work.place, (*nodes,), address)
        return [link] if nodes and address else nodes

    def _text(self, words: str) -> Inlines:
        return [Text(self._work.place, words)] if words else []

    def _plain(self, nodes: Inlines) -> str:
        return plain_text(Title(self._work.place, (*nodes,)))
