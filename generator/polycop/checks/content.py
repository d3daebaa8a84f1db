"""Dead links, missing text alternatives, and words that mix alphabets."""

import html
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from polycop.cache.dependencies import files_under
from polycop.cache.reader import Reader
from polycop.diagnostics import Place, Problem
from polycop.document.destinations import EXTERNAL
from polycop.document.nodes import Container, Plot
from polycop.document.page import Files, Page
from polycop.pipeline.cells import DESCRIBE, undescribed
from polycop.read.sources import lesson_text

_ADDRESS = re.compile(r"""<(?!use\b)[a-zA-Z][^<>]*?\s(?:href|src)=["']?([^"'\s<>]+)""")
_ID = re.compile(r"""\s(?:id|name)=["']?([^"'\s<>]+)""")
_ESCAPE = re.compile(r"\\(?:u[0-9A-Fa-f]{4}|[A-Za-z]+)")
_LATIN, _CYRILLIC = "[A-Za-zÀ-ÖØ-öø-ɏ]", "[\u0400-\u04ff]"
_MIXED = re.compile(f"{_LATIN}{_CYRILLIC}|{_CYRILLIC}{_LATIN}")


def dead_links(site: Files, sources: dict[str, str], reader: Reader) -> Iterator[Problem]:
    """`sources` gives the lesson file behind each page that has one."""
    pages = {path: data.decode() for path, data in site.items() if path.endswith(".html")}
    ids = {path: set(map(html.unescape, _ID.findall(text))) for path, text in pages.items()}
    for path, text in pages.items():
        for address in set(map(html.unescape, _ADDRESS.findall(text))):
            if EXTERNAL.match(address) or path == "404.html":
                continue
            file, _, anchor = address.partition("#")
            file = unquote(file.partition("?")[0])
            target = (
                posixpath.normpath(posixpath.join(posixpath.dirname(path), file)) if file else path
            )
            if target not in site:
                target = posixpath.normpath(posixpath.join(target, "index.html"))
            if target not in site or (anchor and unquote(anchor) not in ids.get(target, [anchor])):
                hint = "use @id, @lesson-name, or a Markdown link to a file of the lesson's folder"
                place = _typed_at(address, sources.get(path), reader)
                yield Problem(f"the link to {address} in {path} leads nowhere", place, hint)


def _typed_at(address: str, source: str | None, reader: Reader) -> Place | None:
    if not source:
        return None
    text = lesson_text(reader, source)
    return Place(source, text.count("\n", 0, max(text.find(address), 0)) + 1)


def missing_alternatives(page: Page) -> Iterator[Problem]:
    """A build lets the caption stand in. That reads the caption twice and describes nothing."""
    for output in undescribed(page.document.body):
        yield Problem("this figure has no description", output.place, DESCRIBE)
    for node in page.document.body.find(Plot):
        if node.call.name and not page.art.alt(node):
            topic, _, plot = node.call.name.partition(".")
            table = f"[{page.document.language}.alt]"
            hint = f'add {plot} = "…" under {table} in figures/{topic}/labels.toml'
            yield Problem("this plot has no text alternative", node.place, hint)


def missing_labels(page: Page) -> Iterator[Problem]:
    """A build shows such a block under its label in another language."""
    lang = page.document.language
    for node in page.document.body.find(Container):
        if not node.kind.is_labelled_in(lang):
            name = node.kind.name
            hint = f'add label.{lang} = "…" under [blocks.{name}] in content/course.toml'
            yield Problem(f"the block '{name}' has no label in '{lang}'", node.place, hint)


def mixed_alphabets(reader: Reader) -> Iterator[Problem]:
    """A Latin a in a Cyrillic word looks right, but defeats search, spelling and hyphenation."""
    folders = (reader.root / name for name in ("content", "figures", "templates/languages"))
    for file in (file for folder in folders for file in files_under(folder, "data")):
        is_lesson = file.suffix == ".ipynb" and len(file.stem) < 4
        if not is_lesson and file.suffix not in (".md", ".jinja", ".toml"):
            continue
        path = file.relative_to(reader.root).as_posix()
        for number, line in enumerate(_ESCAPE.sub(" ", lesson_text(reader, path)).split("\n"), 1):
            words = re.findall(r"[^\W\d_]+", line) if _MIXED.search(line) else ()
            for word in filter(_MIXED.search, words):
                hint = "retype it; its Latin letters are " + ", ".join(re.findall(_LATIN, word))
                yield Problem(
                    f"'{word}' mixes Latin and Cyrillic letters", Place(path, number), hint
                )
