"""Give the link stage the works of references.bib, and the letters that tell them apart."""

import re
from collections.abc import Callable, Iterator

from polycop.cache.reader import Reader
from polycop.document.citation import KEY, Citation
from polycop.document.course import BIBLIOGRAPHY
from polycop.document.language import Language
from polycop.pipeline import tasks
from polycop.pipeline.work import Work
from polycop.read.link.citations import Citer
from polycop.read.link.labels import Labels

_MENTION = re.compile(f"@({KEY})")


def citer_for(work: Work, language: Language, ids: Callable[[], list[str]]) -> Citer:
    """Nothing is read until a work is cited, and other lessons only if it has a namesake."""

    def letter(citation: Citation) -> str:
        labels = work.shared("labels", lambda work: Labels(_works(work).values()))
        return labels.letter(citation, lambda: work.shared("mentioned", _mentioned))

    return Citer(language, lambda: _works(work), letter, ids)


def _works(work: Work) -> dict[str, Citation]:
    def compute(work: Work) -> dict[str, Citation]:
        if not work.reader.exists(BIBLIOGRAPHY):
            return {}
        return work.start(tasks.BIBLIOGRAPHY, work.reader.text(BIBLIOGRAPHY), BIBLIOGRAPHY)()

    return work.shared("bibliography", compute)


def _mentioned(work: Work) -> frozenset[str]:
    """Every key that a source of the course spells out, in any language and edition."""
    texts = (work.reader.binary(path).decode(errors="replace") for path in _sources(work.reader))
    return frozenset(key for text in texts for key in _MENTION.findall(text))


def _sources(reader: Reader, folder: str = "content", depth: int = 3) -> Iterator[str]:
    for name in reader.names_in(folder):
        path = f"{folder}/{name}"
        if name.startswith(".") or path == "content/data":
            continue
        if name.endswith((".md", ".jinja", ".toml")) and reader.exists(path):
            yield path
        elif depth and not reader.exists(path):
            yield from _sources(reader, path, depth - 1)
