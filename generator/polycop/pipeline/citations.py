"""Give the link stage the works of references.bib, and the letters that tell them apart."""

from collections.abc import Callable, Iterator

from polycop.cache.reader import Reader
from polycop.diagnostics import Place
from polycop.document.citation import Citation, mentioned_keys
from polycop.document.course import BIBLIOGRAPHY
from polycop.document.language import Language
from polycop.pipeline import tasks
from polycop.pipeline.context import OutputContext
from polycop.read.link.citations import Citer
from polycop.read.link.labels import CitationLabels, Distinction
from polycop.read.sources import typed_body


def citer_for(context: OutputContext, language: Language, ids: Callable[[], list[str]]) -> Citer:
    """Nothing is read until a work is cited, and other lessons only if it has a namesake."""

    def distinction(citation: Citation) -> Distinction:
        labels = context.shared("labels", lambda context: CitationLabels(_works(context).values()))
        return labels.distinction(citation, lambda: context.shared("mentioned", _mentioned))

    return Citer(language, lambda: _works(context), distinction, ids)


def _works(context: OutputContext) -> dict[str, Citation]:
    def compute(context: OutputContext) -> dict[str, Citation]:
        if not context.reader.exists(BIBLIOGRAPHY):
            return {}
        return context.start(tasks.BIBLIOGRAPHY, context.reader.text(BIBLIOGRAPHY), BIBLIOGRAPHY)()

    return context.shared("bibliography", compute)


def _mentioned(context: OutputContext) -> frozenset[str]:
    """Every key that a source of the course spells out, in any language and edition."""
    texts = (
        context.reader.binary(path).decode(errors="replace") for path in _sources(context.reader)
    )
    versions = (
        one for lesson in context.course.lessons.values() for one in lesson.versions.values()
    )
    notebooks = (
        typed_body(context.reader, one.path) for one in versions if Place(one.path).in_notebook
    )
    return frozenset(key for text in (*texts, *notebooks) for key in mentioned_keys(text))


def _sources(reader: Reader, folder: str = "content", depth: int = 3) -> Iterator[str]:
    for name in reader.names_in(folder):
        path = f"{folder}/{name}"
        if name.startswith(".") or path == "content/data":
            continue
        if name.endswith((".md", ".jinja", ".toml")) and reader.exists(path):
            yield path
        elif depth and not reader.exists(path):
            yield from _sources(reader, path, depth - 1)
