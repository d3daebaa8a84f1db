"""The works of references.bib, in no particular language."""

import re

from msgspec import Struct

from polycop.diagnostics import Place, Problem
from polycop.document.nodes import Node

#: What follows an @: the key of a work, or an id. Braces allow any other sign in it.
KEY = r"(?:\{[^\s{}@;]{1,200}\}|(?:\w'(?=\w\w))?\w(?:[\w:./&+-]*\w)?(?:\*\d+)?)"
MENTION = re.compile(f"@({KEY})")


def mentioned_keys(text: str) -> list[str]:
    return [key.strip("{}") for key in MENTION.findall(text)]


class Name(Struct, frozen=True):
    """A person or an organisation."""

    #: What a citation shows: "van der Maaten".
    surname: str
    #: What the list of references shows: "Laurens van der Maaten".
    full: str


#: Ends a list of names that is not complete.
OTHERS = Name("", "")


class Citation(Struct, frozen=True):
    """One BibTeX entry. The load stage reads it, and the link stage words it in a language."""

    key: str
    place: Place
    #: Why the entry cannot be printed. It stops the build only if the work is cited.
    fault: Problem | None = None
    #: BibTeX's type of entry, in lower case.
    kind: str = ""
    authors: tuple[Name, ...] = ()
    editors: tuple[Name, ...] = ()
    translators: tuple[Name, ...] = ()
    #: The surnames that it is cited by, or its title if it has neither author nor editor.
    cited_as: tuple[str, ...] = ()
    year: str = ""
    #: Inline nodes, under the names of `FIELDS` in read/load/bibliography.py. The tags <q> and
    #: </q> stand for the language's quotation marks.
    fields: dict[str, tuple[Node, ...]] = {}
    #: Where the title leads.
    url: str = ""
    #: What finds the work from paper, such as a DOI, each with its address if it has one.
    identifiers: tuple[tuple[str, str], ...] = ()
