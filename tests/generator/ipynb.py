"""Notebooks for tests, written as Jupyter saves them."""

import json
from textwrap import dedent

PATH = "content/01-one/en.ipynb"


def _cell(kind, source, tags, metadata):
    lines = dedent(source).strip("\n").splitlines(keepends=True)
    return {"cell_type": kind, "source": lines, "metadata": {"tags": [*tags], **metadata}}


def markdown(source, *tags, **metadata):
    return _cell("markdown", source, tags, metadata)


def raw(source, *tags, **metadata):
    return _cell("raw", source, tags, metadata)


def code(source, *tags, **metadata):
    return _cell("code", source, tags, metadata) | {"outputs": [], "execution_count": None}


def encoded(*cells, **metadata):
    """A string is a cell of Markdown."""
    cells = [markdown(cell) if isinstance(cell, str) else cell for cell in cells]
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def save(project, *cells, path=PATH, **metadata):
    project.write(path, encoded(*cells, **metadata))
