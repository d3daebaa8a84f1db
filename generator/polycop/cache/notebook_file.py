"""A Jupyter notebook's file, without what running it stores: outputs, counts and views."""

import binascii
import json
import re
import unicodedata
from base64 import b64decode
from hashlib import sha256
from typing import Any
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from polycop.diagnostics import Place, mistake
from polycop.sentinels import RESERVED

#: Stored outputs count, though they are not read.
MAX_NOTEBOOK_BYTES = 200_000_000
_PICTURES = {
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/jpg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
    "image/svg+xml": "svg",
}
_ATTACHED = re.compile(r"""(?<=[("'=<\s])attachment:((?:[^()"'<>\n]|\([^()\n]*\))*[^()"'<>\s])""")
_PASTED = re.compile(r"data:(image/[\w+]+);base64,([\w+/=\n]{100,})")
_NOT_TEXT = re.compile(f"[\x00-\x08\x0b\x0c\x0e-\x1f\x85\u2028\u2029\ud800-\udfff\ufeff{RESERVED}]")
_EXERCISES = ("solution", "solution2")
_Text = str | list[str]


class NotebookCell(Struct, frozen=True):
    #: "markdown", "code" or "raw".
    type: str
    source: str
    #: The author's own, and those that say what other metadata means.
    tags: tuple[str, ...] = ()


class Notebook(Struct, frozen=True):
    cells: tuple[NotebookCell, ...]
    title: str = ""
    #: The kernel's.
    language: str = "python"
    #: Pictures that were pasted into cells, by name. A cell calls one `FILE.ipynb/NAME`.
    pictures: dict[str, bytes] = {}
    digest: str = ""

    def __hash__(self) -> int:
        return hash(self.digest)


class _StoredCell(Struct):
    cell_type: str
    source: _Text = ""
    metadata: dict[str, Any] = {}
    attachments: dict[str, dict[str, _Text]] | None = None
    #: Format 3 keeps code here, and has a type of cell for headings.
    input: _Text = ""
    level: int = 1


class _Worksheet(Struct):
    cells: list[_StoredCell] = []


class _Stored(Struct):
    nbformat: int
    cells: list[_StoredCell] = []
    worksheets: list[_Worksheet] = []
    metadata: dict[str, Any] = {}


def read_notebook(data: bytes, path: str) -> Notebook:
    try:
        stored = _decoded(data)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        is_conflict = b"\n<<<<<<< " in data
        cause = "it holds a conflict of Git's" if is_conflict else error
        hint = "open it in Jupyter and save it again, or restore an earlier copy"
        raise mistake(f"this notebook cannot be read: {cause}", Place(path), hint) from None
    if stored.nbformat not in (3, 4):
        hint = "open it in Jupyter and save it again"
        raise mistake(f"this notebook has format {stored.nbformat}", Place(path), hint)
    pictures: dict[str, bytes] = {}
    folder = path.rpartition("/")[2]
    cells = [*stored.cells, *(cell for sheet in stored.worksheets for cell in sheet.cells)]
    metadata = stored.metadata
    language = _at(metadata, "kernelspec", "language") or _at(metadata, "language_info", "name")
    typed = [_cell(cell, folder, pictures) for cell in cells]
    # Running the last cell adds an empty one.
    while typed and not typed[-1].source.strip():
        typed.pop()
    title = " ".join(_plain(str(metadata.get("title") or "")).split())
    parts = ((*typed,), title, str(language or "python"))
    return Notebook(*parts, pictures, sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32])


def _decoded(data: bytes) -> _Stored:
    try:
        return msgspec.json.decode(data, type=_Stored)
    except msgspec.DecodeError:
        # Jupyter writes with Python's slower module, which lets NaN into stored outputs.
        return msgspec.convert(json.loads(data), _Stored)


def _cell(cell: _StoredCell, folder: str, pictures: dict[str, bytes]) -> NotebookCell:
    kind, source = cell.cell_type, _plain("".join(cell.source or cell.input))
    if kind == "heading":
        kind, source = "markdown", "#" * min(cell.level, 6) + " " + " ".join(source.split())

    def address(media: str, encoded: str) -> str:
        try:
            is_text = encoded.lstrip().startswith("<")
            data = encoded.encode() if is_text else b64decode(encoded.encode() + b"==")
        except binascii.Error:
            return ""
        name = f"{sha256(data).hexdigest()[:12]}.{_PICTURES.get(media, 'png')}"
        pictures[name] = data
        return f"{folder}/{name}"

    def attached(found: re.Match[str]) -> str:
        name, known = found[1].rstrip(), cell.attachments or {}
        forms = known.get(name) or known.get(unquote(name)) or {}
        return next((address(m, "".join(text)) for m, text in forms.items()), "") or found[0]

    if kind == "markdown":
        source = _PASTED.sub(lambda found: address(found[1], found[2]) or found[0], source)
        source = _ATTACHED.sub(attached, source)
    return NotebookCell(kind, source, _tags(cell.metadata))


def _tags(metadata: dict[str, Any]) -> tuple[str, ...]:
    own = metadata.get("tags") or []
    media = metadata.get("raw_mimetype") or metadata.get("format")
    # The Exercise extensions mark a question and its answer alike, and the question as first.
    is_answer = any(key in metadata and not metadata.get(f"{key}_first") for key in _EXERCISES)
    implied = {
        "nbgrader": _at(metadata, "nbgrader"),
        "nbgrader-answer": _at(metadata, "nbgrader", "solution"),
        "solution": is_answer,
        "hide-input": _at(metadata, "jupyter", "source_hidden")
        or metadata.get("hide_input")
        or metadata.get("cellView") == "form",
        "remove-cell": metadata.get("nbsphinx") == "hidden",
        f"format:{media}": media,
    }
    typed = map(str, own if isinstance(own, list) else [own])
    return (*typed, *(tag for tag, holds in implied.items() if holds))


def _at(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _plain(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _NOT_TEXT.sub("", text))
