"""What the entries of references.bib mean. This runs in a worker: pybtex is slow to import."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from pybtex.database import Person
from pybtex.exceptions import PybtexError

from polycop.diagnostics import Mistake, Place, mistake, suggest
from polycop.document.citation import OTHERS, Citation, Name
from polycop.document.course import BIBLIOGRAPHY
from polycop.document.nodes import Link, Node
from polycop.read.load.bibtex import Entry, read_entries
from polycop.read.load.bibtex_text import inlines, plain, verbatim
from polycop.read.load.compat import split_name_list, split_tex_string

#: What is printed, and the fields of BibTeX and BibLaTeX that may hold it, the best first.
FIELDS = {
    "title": ("title",),
    "subtitle": ("subtitle",),
    "titleaddon": ("titleaddon",),
    "journal": ("journal", "journaltitle", "shortjournal"),
    "book": ("booktitle", "eventtitle", "maintitle"),
    "booksubtitle": ("booksubtitle",),
    "series": ("series",),
    "edition": ("edition",),
    "version": ("version",),
    "volume": ("volume",),
    "number": ("number", "issue"),
    "chapter": ("chapter",),
    "pages": ("pages", "eid", "articleno"),
    "type": ("type",),
    "institution": ("school", "institution", "organization"),
    "publisher": ("publisher",),
    "address": ("address", "location"),
    "howpublished": ("howpublished",),
    "note": ("note", "addendum"),
}
_ARCHIVES = {
    "arxiv": ("arXiv:", "https://arxiv.org/abs/"),
    "hal": ("", "https://hal.science/"),
    "jstor": ("JSTOR ", "https://www.jstor.org/stable/"),
    "pubmed": ("PMID ", "https://pubmed.ncbi.nlm.nih.gov/"),
    "pmid": ("PMID ", "https://pubmed.ncbi.nlm.nih.gov/"),
}
_NOT_INHERITED = ("title", "subtitle", "titleaddon", "shorttitle", "doi", "url", "eprint")
_SUFFIX = re.compile(r"(?:, ?|[ ~])((?:Jr|Sr)\.?|III?|\{[JS]r\.?\})(?=\}|,|$)")
_ET_AL = re.compile(r"(?:^|,? )\{?(?:others|et\.?[ ~]al\.?|и др\.?)\}?$")
#: DBLP numbers the people who share a name.
_DBLP_NUMBER = re.compile(r" 0\d{3}(?=,|$)")
_INITIAL_THEN_SURNAME = re.compile(r"\w\.[^,]{0,60}\w\w")
#: Zotero copies its "Extra" field into the note.
_EXTRA = re.compile(
    r"(?:Publisher|\\_eprint|arXiv|ISSN|ISBN|Number|Place|PMID|PMCID|Google-Books-ID|OCLC|"
    r"Conference Name|Version Number|Citation Key|Series Title|event-place|tex\.\w+): ?\S"
)


def parse(text: str) -> dict[str, Citation]:
    entries = read_entries(text)
    by_folded_key = {key.lower(): entry for key, entry in entries.items()}
    works = {}
    for key, entry in entries.items():
        try:
            works[key] = _Fields(entry, by_folded_key).citation()
        except Mistake as error:
            works[key] = Citation(key, Place(BIBLIOGRAPHY, entry.line), error.problems[0])
    return works


class _Fields:
    """An entry's fields, with those that it inherits through crossref."""

    def __init__(self, entry: Entry, entries: dict[str, Entry]) -> None:
        self._entry = entry
        self._place = Place(BIBLIOGRAPHY, entry.line)
        #: The entry that holds each field, and the field's name there.
        self._sources = {name: (entry, name) for name, value in entry.fields.items() if value}
        if entry.fault:
            raise Mistake(entry.fault)
        if not (key := entry.tex("crossref")):
            return
        if parent := entries.get(key.lower()):
            self._inherit(parent)
        elif not self._sources.keys() & {"booktitle", "journal", "journaltitle"}:
            message = f"no entry has the key '{key}'"
            raise mistake(message, entry.place("crossref"), suggest(key, entries))

    def _inherit(self, parent: Entry) -> None:
        if parent.fault:
            raise Mistake(parent.fault)
        for name in parent.fields.keys() - _NOT_INHERITED:
            self._sources.setdefault(name, (parent, name))
        for name in parent.fields.keys() & {"title", "subtitle"}:
            is_part = "title" in self._entry.fields
            self._sources.setdefault(f"book{name}" if is_part else name, (parent, name))

    def _first(self, *names: str) -> tuple[str, Place]:
        for name in names:
            if name in self._sources:
                entry, own_name = self._sources[name]
                return entry.tex(own_name), entry.place(own_name)
        return "", self._place

    def citation(self) -> Citation:
        authors, editors, translators = map(self._names, ("author", "editor", "translator"))
        typed = {name: self._first(*sources) for name, sources in FIELDS.items()}
        if _EXTRA.match(typed["note"][0]):
            del typed["note"]
        url, identifiers = self._identifiers()
        fields = {name: nodes for name in typed if (nodes := inlines(*typed[name]))}
        if _is_only_a_link(fields.get("howpublished", ())):
            del fields["howpublished"]
        if not (authors or editors or "title" in fields):
            hint = "give it at least one of them"
            raise mistake(f"'{self._entry.key}' has no author and no title", self._place, hint)
        surnames = tuple(name.surname for name in authors or editors)
        return Citation(
            key=self._entry.key,
            place=self._place,
            kind=self._entry.kind,
            authors=authors,
            editors=editors,
            translators=translators,
            cited_as=surnames or (plain(*self._first("shorttitle", "title")),),
            year=self._year(),
            fields=fields,
            url=url,
            identifiers=identifiers,
        )

    def _year(self) -> str:
        """Words such as "in press" stay, and 1990-05/1992 gives 1990–1992."""
        typed = plain(*self._first("year", "date", "pubstate"))
        years = [*dict.fromkeys(re.findall(r"(?<!\d)\d{4}(?!\d)", typed))]
        if years and typed.endswith(("/", "/..")):
            return f"{years[0]}–"
        return "–".join(years[:2]) or typed

    def _names(self, role: str) -> tuple[Name, ...]:
        tex, place = self._first(role)
        names = [name for typed in split_name_list(tex) for name in _name(typed, place)]
        return (*names,) if names[:1] != [OTHERS] else ()

    def _identifiers(self) -> tuple[str, tuple[tuple[str, str], ...]]:
        def read(*names: str) -> str:
            return verbatim(self._first(*names)[0])

        shown = []
        # Mendeley puts several addresses in one field.
        url = read("url").partition(" ")[0]
        if not url and re.fullmatch(r"https?://\S+", read("howpublished")):
            url = read("howpublished")
        url = f"https://{url}" if url.startswith("www.") else url
        in_url = unquote(url) if re.match(r"https?://(dx\.)?doi\.org/", url) else ""
        if doi := re.search(r"10\.\d+/\S+", unquote(read("doi")) or in_url):
            shown.append((f"doi:{doi[0]}", "https://doi.org/" + quote(doi[0], "/:;()")))
        elif read("doi").startswith("http"):
            url = url or read("doi")
        eprint, archive = read("eprint", "arxivid"), read("eprinttype", "archiveprefix")
        if not archive and re.fullmatch(r"(arXiv:)?(\d{4}\.\d{4,5}|[a-z-]+/\d{7})(v\d+)?", eprint):
            archive = "arxiv"
        for number, name in ((eprint, archive), (read("hal_id"), "hal")):
            if number and name.lower() in _ARCHIVES:
                prefix, site = _ARCHIVES[name.lower()]
                number = re.sub(r"(?i)^arxiv:", "", number).partition(" ")[0]
                shown.append((prefix + number, site + quote(number)))
            elif number and name:
                shown.append((f"{name} {number}", ""))
        url = url or (eprint if eprint.startswith("http") and not archive else "")
        address = url if url.startswith(("https://", "http://")) and not (doi and in_url) else ""
        if url and not shown:
            shown.append((url, address))
        return address or (shown[0][1] if shown else ""), (*shown,)


def _is_only_a_link(nodes: tuple[Node, ...]) -> bool:
    return len(nodes) == 1 and isinstance(nodes[0], Link)


def _name(typed: str, place: Place) -> Iterator[Name]:
    typed, has_others = _ET_AL.subn("", typed.strip(" ,"))
    typed = _DBLP_NUMBER.sub("", typed)
    if re.search(r"(?:^|, ?)(?:family|given) ?=", typed):
        pairs = (part.partition("=") for part in split_tex_string(typed, ","))
        parts = {key.strip(): plain(value, place) for key, _, value in pairs}
        given, particle, family, suffix = (
            parts.get(part, "") for part in ("given", "prefix", "family", "suffix")
        )
        surname = family if parts.get("useprefix") == "false" else _joined(particle, family)
    else:
        given, particle, family, suffix = (plain(part, place) for part in _parts(typed, place))
        surname = _joined(particle, family)
    if surname or given:
        yield Name(surname or given, _joined(given, particle, family, suffix))
    if has_others:
        yield OTHERS


def _parts(typed: str, place: Place) -> tuple[str, str, str, str]:
    """Given names, particle, family name and suffix. Exports put "Jr." in every possible place."""
    suffix = ""
    found = _SUFFIX.search(typed)
    # In "Ivanov, II" and "{Lyon II}", the letters are not a suffix.
    if found and (found[1][0] != "I" or len(split_tex_string(typed)) > 2):
        typed, suffix = typed[: found.start()] + typed[found.end() :], found[1]
    hint = "put 'and' between names, and braces around the name of an organisation"
    unreadable = mistake(f"cannot read the name '{typed[:80]}'", place, hint)
    if _lists_people(split_tex_string(typed, ",")):
        raise unreadable
    try:
        person = Person(typed)
    except PybtexError:
        raise unreadable from None
    given = " ".join(person.first_names + person.middle_names)
    suffix = suffix or " ".join(person.lineage_names)
    return given, " ".join(person.prelast_names), " ".join(person.last_names), suffix


def _lists_people(parts: list[str]) -> bool:
    """BibTeX would read "A. Smith, B. Jones" as one person, whose surname is A. Smith."""
    if len(parts) > 2 and all(" " in part.strip() for part in parts):
        return True
    return len(parts) > 1 and all(_INITIAL_THEN_SURNAME.fullmatch(part.strip()) for part in parts)


def _joined(*words: str) -> str:
    return re.sub(r"\b([dl]’) ", r"\1", " ".join(filter(None, words)))
