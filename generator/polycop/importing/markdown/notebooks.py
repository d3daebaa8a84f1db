"""Notebooks, and the scripts and Markdown files that Jupytext reads as notebooks."""

import json
import re
import warnings
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from polycop.cache.notebook_file import MAX_NOTEBOOK_BYTES, Notebook, read_notebook
from polycop.diagnostics import Place, mistake
from polycop.importing.lesson import fenced
from polycop.importing.markdown.blocks import CELL_BREAK
from polycop.importing.markdown.page import Page
from polycop.importing.markdown.project import read_text
from polycop.importing.markdown.structure import COMMENT, Fenced, masked, pieces
from polycop.read.jupyter.lesson import Separated, cell_lines, is_markdown
from polycop.read.jupyter.parts import Part, joined

#: Jupytext's Markdown, and the MyST whose cells of text have tags, which may make them private.
_JUPYTEXT = re.compile(r"""format_name: *r?markdown|<!-- *#region|^\+\+\+ *\{.*"tags""", re.M)


def as_notebook(path: Path) -> Notebook | None:
    """None for a file that is read as one text."""
    if path.suffix.lower() == ".ipynb":
        if path.stat().st_size > MAX_NOTEBOOK_BYTES:
            message = f"this notebook is over {MAX_NOTEBOOK_BYTES:,} bytes"
            raise mistake(message, Place(str(path)), "clear its outputs in Jupyter")
        return read_notebook(path.read_bytes(), path.as_posix())
    text = read_text(path)
    if path.suffix.lower() == ".qmd" or not (
        path.suffix.lower() == ".py" or _JUPYTEXT.search(text)
    ):
        return None
    import jupytext

    # VS Code needs no space there.
    text = re.sub(r"(?m)^# ?%%(?=\[)", "# %% ", text)
    form = {".py": "py", ".rmd": "Rmd"}.get(path.suffix.lower(), "md")
    if re.search(r"(?m)^# ?%%" if form == "py" else r"(?m)^\+\+\+", text) and form != "Rmd":
        form += ":percent" if form == "py" else ":myst"
    try:
        with warnings.catch_warnings(action="ignore"):
            stored = jupytext.reads(text, form)
    except Exception as error:
        hint = "check that Jupytext can open it"
        raise mistake(f"this file cannot be read: {error}", Place(str(path)), hint) from None
    return read_notebook(json.dumps(stored, default=str).encode(), path.as_posix())


def notebook_body(page: Page, notebook: Separated, language: str) -> str:
    """Private cells are converted apart, so that nothing typed in one can end its block."""
    texts = []
    language = (
        "python" if re.match("(?i)i?python", language) else re.sub(r"\W", "", language.lower())
    )
    for block, parts in groupby(notebook.parts, lambda part: part.block):
        text = page.convert("\n".join(line for part in parts for line in _as_text(part, language)))
        texts.append(page.block(block, text) if block and text else text)
    return "\n\n".join(filter(None, texts))


def _as_text(part: Part, language: str) -> Iterator[str]:
    if part.type == "code":
        yield fenced(joined(cell_lines(part)), f"{{{language}}}")
    elif part.type == "raw" and not is_markdown(part):
        yield fenced(part.text)
    else:
        # Jupyter runs nothing in a cell of text, and ends with the cell what is left open.
        yield re.sub(r"(?m)^([ \t]*`{3,}) *\{(?:python|code-cell)\}.*", r"\1python", part.text)
        last = [*pieces(part.text)][-1]
        if isinstance(last, Fenced) and not last.is_closed and last.marks[0] != ":":
            yield last.indent + last.marks
        elif masked(part.text + "\nx").endswith(COMMENT):
            yield "-->"
    yield CELL_BREAK
