"""The translation of a notebook is a notebook, so that it is read with the same tolerance."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from mimetypes import guess_type
from typing import Any

from polycop.translations.po.entries import MARKS

_CELL = re.compile(r"(`{3,})\{python\}\n(.*)\n\1", re.DOTALL)
_MARK = re.compile(rf"\{{# ({'|'.join(MARKS)}) #\}}")
#: The solution is in its own block by now, and must not be cut out again.
_OTTER_MARK = re.compile(
    r"(?m)[ \t]*# ?(?:SOLUTION(?: NO PROMPT)?|SEED|IGNORE|\w+ PROMPT);?[ \t]*$"
)
_KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


def notebook(front: str, pieces: Iterable[str], pictures: dict[str, bytes]) -> bytes:
    """`pieces` are the lesson's passages, and `pictures` the pasted ones, by their address."""
    cells: list[dict[str, Any]] = []
    for kind, text in [("raw", front), *_cells(pieces)]:
        for address, data in pictures.items():
            pasted = f"data:{guess_type(address)[0]};base64,{b64encode(data).decode()}"
            text = text.replace(address, pasted)
        run: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
        source = text.strip("\n").splitlines(keepends=True)
        cells += [{"cell_type": kind, "metadata": {}, **run, "source": source}] if source else []
    whole = {"cells": cells, "metadata": _KERNEL, "nbformat": 4, "nbformat_minor": 4}
    return (json.dumps(whole, ensure_ascii=False, indent=1) + "\n").encode()


def is_generated(data: bytes) -> bool:
    """Jupyter adds to the metadata of a notebook that it saves."""
    return bool(json.loads(data).get("metadata") == _KERNEL)


def _cells(pieces: Iterable[str]) -> Iterator[tuple[str, str]]:
    text = ""
    for piece in pieces:
        code = _CELL.fullmatch(piece.lstrip("\n"))
        if code or piece.startswith("\n\n#"):
            yield "markdown", text
            text = ""
        if code:
            yield "code", _OTTER_MARK.sub("", code[2])
        else:
            # In a notebook, Jinja may be only text.
            text += _MARK.sub(r"<!-- \1 -->", piece)
    yield "markdown", text
