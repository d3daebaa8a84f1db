"""Cut a lesson into cells, and write the notebook's JSON."""

import base64
import json
import posixpath
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any

from msgspec import structs

from polycop.cache.dependencies import digest
from polycop.document.exercises import is_programming, starters
from polycop.document.layout import stacked
from polycop.document.nodes import (
    Block,
    Body,
    Cell,
    Code,
    Container,
    Figure,
    Heading,
    List,
    Node,
    Plot,
    Quote,
    RawBlock,
    Starter,
    Title,
)
from polycop.document.page import Files, Page
from polycop.write.bibliography import alphabetical
from polycop.write.notebook.markdown import MarkdownWriter
from polycop.write.notebook.outputs import Json, stored_outputs

_FIRST_CELL = Path(__file__).with_name("first_cell.py").read_text("utf-8")
_CHECKING = (Path(__file__).parents[1] / "student" / "checking.py").read_text("utf-8")
#: Each of these has a cell to itself. Paragraphs, lists and formulas run together.
_APART = (Heading, Plot, Container)
#: Jupyter ends an element with its cell, so no cell starts inside one of these.
_BOX = re.compile(r"(?i)<(/?)(?:div|details)\b")
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}


def runnable(body: Node) -> list[Cell]:
    """The cells that the notebook has. Hidden code is there only if later code may need it."""
    cells: list[Cell] = []
    hidden: list[Cell] = []
    for node in body.walk():
        is_cell = isinstance(node, Cell) and not node.recipe and node.options.eval
        if isinstance(node, Cell) and not node.code:
            hidden += [node] if is_cell and node.source.text else []
        elif isinstance(node, Cell) and node.recipe:
            cells.append(node)
        elif isinstance(node, Cell) or is_programming(node):
            cells += [*hidden, node] if isinstance(node, Cell) else hidden
            hidden = []
    return cells


def write_notebook(page: Page, data: Files, pixels: Mapping[bytes, bytes]) -> bytes:
    """`data` holds the files that the code reads, by their path from the notebook."""
    cells = _Notebook(page, data, pixels).cells
    repeats: Counter[str] = Counter()
    for cell in cells:
        # By content, so that a new paragraph leaves the other cells' ids alone.
        name = digest(cell["source"].encode())[:12]
        repeats[name] += 1
        cell["id"] = name if repeats[name] == 1 else f"{name}-{repeats[name]}"
        cell["source"] = cell["source"].splitlines(keepends=True)
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "title": page.full_title,
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, ensure_ascii=False, indent=1, sort_keys=True) + "\n").encode()


class _Notebook:
    def __init__(self, page: Page, data: Files, pixels: Mapping[bytes, bytes]) -> None:
        self.cells: list[Json] = []
        self._page, self._writer = page, MarkdownWriter(page, pixels)
        self._text: list[str] = []
        self._opening(data)
        body = page.document.body.rewrite(stacked)
        self._runnable = {id(cell) for cell in runnable(body)}
        self._add(body)
        self._end_text()
        if cited := alphabetical(page.document.cited, page.language):
            works = "\n".join(
                f'- <a id="{escape(w.id)}"></a>{self._writer.inner(w)}' for w in cited
            )
            self._text.append(f"## {self._writer.words['references']}\n\n{works}\n\n")
        for name in ("author", "notice"):
            if line := self._writer.text(self._writer.setting(name)):
                self._text.append(f"<small>{line}</small>\n\n")
        self._end_text()

    def _opening(self, data: Files) -> None:
        page, writer, words = self._page, self._writer, self._page.language.words
        has_gaps = any(starters(node) for node in page.document.body.walk())
        advice = [words["notebook_run_first"]] if data or has_gaps else []
        if advice:
            folded = _FOLDED | {"tags": ["setup"]}
            self._code(
                "\n".join(_setup(data, has_gaps, words, page.lesson.folder if page.lesson else "")),
                folded,
            )
        if data:
            advice += [words["notebook_data"], ", ".join(sorted(data)) + "."]
        if has_gaps:
            advice.append(words["notebook_gaps"])
        is_private = page.edition == "instructor"
        lines = [
            f"# {writer.text(page.title_prefix)}{writer.inner(page.document.title)}",
            f"**{writer.text(words['instructor_edition'])}**" if is_private else "",
            writer.paragraph(page.document.summary).strip(),
            writer.text(page.notice),
            f"> {writer.text(' '.join(advice))}" if advice else "",
        ]
        self._text += [line + "\n\n" for line in lines if line]
        self._end_text()

    def _add(self, parent: Node) -> None:
        to_complete = starters(parent)
        # A programming exercise with no code to complete still needs a cell to work in.
        is_owed = is_programming(parent) and not to_complete
        open_boxes = 0
        for node in parent.without(Title):
            if isinstance(node, RawBlock):
                open_boxes += sum(-1 if slash else 1 for slash in _BOX.findall(node.text))
            if is_owed and isinstance(node, Container) and node.kind.is_private:
                self._starter(parent, "")
                is_owed = False
            if isinstance(node, Code) and node in to_complete:
                self._starter(parent, node.text)
                if isinstance(node, Starter) and node.checks:
                    title = f"# CHECKS {parent.number}".rstrip()
                    self._code(f"{title}\n{node.checks.text.rstrip()}", {"tags": ["checks"]})
            elif isinstance(node, Cell) and id(node) in self._runnable:
                self._cell(node)
            elif isinstance(node, List) and self._inside(node):
                self._items(node)
            elif isinstance(node, Quote) and self._inside(node):
                self._add(node)
            elif isinstance(node, Figure) and self._inside(node):
                self._add(node.with_children(node.subjects))
                self._text.append(self._writer.caption(node))
            elif isinstance(node, Block) and (_has_exercise(node) or self._inside(node)):
                self._end_text()
                self._text.append(self._writer.header(node))
                self._add(node)
                self._end_text()
            else:
                is_apart = isinstance(node, _APART) and isinstance(parent, Body) and open_boxes < 1
                if is_apart:
                    self._end_text()
                self._text.append(self._writer.write(node))
                # Those of a quiz or a footnote, which is shown whole. Later cells may need them.
                for cell in self._inside(node):
                    if not cell.recipe:
                        self._code(cell.source.text, _FOLDED)
                if is_apart and not isinstance(node, Heading):
                    self._end_text()
        if is_owed:
            self._starter(parent, "")

    def _inside(self, node: Node) -> list[Cell]:
        return [cell for cell in node.find(Cell) if id(cell) in self._runnable]

    def _cell(self, cell: Cell) -> None:
        options = cell.options
        may_fail = options.error or cell.needs_private or not options.eval
        tags = ["recipe"] if cell.recipe else ["raises-exception"] if may_fail else []
        is_folded = not cell.code or options.code_fold == "true"
        metadata = (_FOLDED if is_folded else {}) | ({"tags": tags} if tags else {})
        self._code(cell.source.text, metadata, stored_outputs(cell, self._writer))
        for figure in (one for one in cell.outputs if isinstance(one, Figure)):
            parts = [one for one in figure.subjects if isinstance(one, Figure)]
            self._text += map(self._writer.caption, (*parts, figure))

    def _items(self, whole: List) -> None:
        """Each item is a list of its own up to its first cell, and plain blocks from there."""
        for rank, item in enumerate(whole.items):
            blocks = item.children
            cut = next((n for n, one in enumerate(blocks) if self._inside(one)), len(blocks))
            start = None if whole.start is None else whole.start + rank
            opening = structs.replace(
                whole, children=(item.with_children(blocks[:cut]),), start=start
            )
            self._text.append(self._writer.write(opening))
            self._add(item.with_children(blocks[cut:]))

    def _starter(self, exercise: Node, code: str) -> None:
        source = f"# TODO {exercise.number}".rstrip() + "\n" + code.rstrip()
        self._code(source, {"tags": ["exercise", "raises-exception"]})

    def _code(
        self, source: str, metadata: dict[str, Any], outputs: list[Json] | None = None
    ) -> None:
        self._end_text()
        cell = {"cell_type": "code", "execution_count": None, "outputs": outputs or []}
        self.cells.append(cell | {"metadata": metadata, "source": source})

    def _end_text(self) -> None:
        if source := "".join([*self._text, *self._writer.notes]).strip():
            self.cells.append({"cell_type": "markdown", "metadata": {}, "source": source})
        self._text.clear()
        self._writer.notes.clear()


def _has_exercise(block: Block) -> bool:
    """A cell cannot be inside another, so a block that needs several loses its frame."""
    return block.kind.like == "exercise" or any(
        isinstance(child, Block) and _has_exercise(child) for child in block.children
    )


def _setup(data: Files, has_gaps: bool, words: dict[str, str], folder: str) -> Iterator[str]:
    # Colab shows this title in place of the folded cell.
    yield f"# @title {' '.join(words['notebook_setup'].split())}"
    yield _FIRST_CELL + "\n"
    if has_gaps:
        yield _CHECKING + "\n"
    reports = (words["notebook_to_do"], words["code_score"])
    yield f"_kept, _words = {words['notebook_kept']!r}, {reports!r}"
    if has_gaps:
        yield "_follow_exercises(get_ipython().input_transformers_post, *_words)"
    if any(name.startswith("../") for name in data):
        yield f"_enter({posixpath.basename(folder)!r})"
    for name, content in sorted(data.items()):
        yield f"_unpack({{{name!r}: {base64.b64encode(zlib.compress(content)).decode()!r}}}, _kept)"
