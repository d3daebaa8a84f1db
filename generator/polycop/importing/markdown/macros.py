"""A page's TeX macros, from its text, from the files of its header and from MathJax's settings."""

import re
from collections.abc import Iterator
from typing import Any

from polycop.diagnostics import Mistake
from polycop.document.tex import Tokens, tokenise
from polycop.importing.markdown.project import Project, read_text
from polycop.read.macros import DEFINER, Macros

_HEADERS = [
    f"{format}{key}"
    for format in ("", "format.html.", "format.revealjs.", "format.pdf.")
    for key in ("include-in-header", "include-before-body", "header-includes")
]
_TABLES = (
    "math",
    "project.math",
    "sphinx.config.mathjax3_config.tex.macros",
    "sphinx.config.mathjax_config.TeX.Macros",
    "sphinx.config.mathjax_config.tex.macros",
)
_STRING = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_IN_SCRIPT = re.compile(
    rf"""[{{,]\s*(?://.*\s*)*["']?\\*([A-Za-z]+)["']?\s*:\s*"""
    rf"(?:({_STRING})|\[\s*({_STRING})\s*,\s*\d\s*(?:,\s*({_STRING})\s*)?\])"
)
_NAME = re.compile(r"\\\w+[*\s{]*(\\[A-Za-z]+|\\.|[^{}]+)")


def take_definitions(tex: str, macros: dict[str, str]) -> str:
    """Add the definitions in a text to `macros`, and return the rest of it."""
    done: list[str] = []
    position = 0
    while found := DEFINER.search(tex, position):
        typed = tex[found.start() : found.start() + 5_000]
        tokens = Tokens(typed)
        try:
            Macros().define(tokens.pop()[1:], tokens)
        except Mistake:
            done.append(tex[position : found.end()])
            position = found.end()
            continue
        all_tokens = tokenise(typed)
        definition = "".join(all_tokens[: len(all_tokens) - len(tokens)])
        if name := _NAME.match(definition):
            is_environment = found[0].endswith("environment")
            key = rf"\begin{{{name[1]}}}" if is_environment else name[1]
            macros[key] = " ".join(re.sub(r"(?<!\\)%.*", "", definition).split())
        done.append(tex[position : found.start()])
        position = found.start() + len(definition)
    return "".join([*done, tex[position:]])


def in_script(script: str) -> dict[str, str]:
    """Those of `macros: { R: "\\\\mathbb{R}", abs: ["|#1|", 1] }`."""
    table = re.split(r"""(?i)\bmacros["']?\s*:""", script, maxsplit=1)[1:]
    macros = {}
    for found in _IN_SCRIPT.finditer("".join(table)):
        texts = [re.sub(r"\\(.)", r"\1", one[1:-1]) for one in found.groups()[1:] if one]
        macros["\\" + found[1]] = _definition(found[1], *texts)
    return macros


def _definition(name: str, body: str, default: str | None = None) -> str:
    count = max(re.findall(r"(?<!\\)#([1-9])", body), default="")
    options = (f"[{count}]" if count else "") + ("" if default is None else f"[{default}]")
    return rf"\newcommand{{\{name}}}{options}{{{body}}}"


def of_project(project: Project) -> dict[str, str]:
    macros: dict[str, str] = {}
    for text in reversed([*_headers(project)]):
        take_definitions(re.sub(r"(?m)^[ \t]*%.*", "", text), macros)
        macros |= in_script(text)
    for table, _ in reversed([*project.all(*_TABLES)]):
        for key, value in table.items() if isinstance(table, dict) else ():
            name, parts = key.lstrip("\\"), _texts(value, "macro")
            if parts:
                macros["\\" + name] = _definition(name, *parts[:3:2])
    return macros


def _headers(project: Project) -> Iterator[str]:
    yield from map(read_text, project.files(*_HEADERS))
    for value, _ in project.all(*_HEADERS):
        yield from _texts(value, "text")


def _texts(value: Any, key: str) -> list[str]:
    items = value if isinstance(value, list) else [value]
    texts = (one.get(key) if isinstance(one, dict) else one for one in items)
    return [one for one in texts if isinstance(one, str)]


def used_in(text: str, macros: dict[str, str]) -> dict[str, str]:
    """Those that a text needs. A preamble also holds many that are not for formulas."""
    used: set[str] = set()
    pending = [text]
    while pending:
        names = set(re.findall(r"\\begin\{[^{}]*\}|\\[A-Za-z]+|\\.|(?<=[{!])\w+", pending.pop()))
        pending += [macros[name] for name in names - used if name in macros]
        used |= names
    return {name: definition for name, definition in macros.items() if name in used}
