"""The directives of MyST and Jupyter Book, with sphinx-exercise, sphinx-proof and sphinx-design."""

import ast
import re
from contextlib import suppress
from textwrap import dedent, indent
from typing import Any, NamedTuple

from polycop.diagnostics import Mistake
from polycop.importing.lesson import fenced
from polycop.importing.markdown import cells
from polycop.importing.markdown.page import Page, announces_solution, privacy_of, quoted
from polycop.importing.markdown.project import read_settings
from polycop.importing.markdown.quarto import anchor, titled
from polycop.importing.markdown.structure import Fenced
from polycop.importing.markdown.tables import pipe_table
from polycop.read.syntax import split_front_matter

DIRECTIVE = re.compile(r"\{([A-Za-z][\w:-]*)(?: +([^{}]*))?\}[ \t]*(.*)")
_OPTION = re.compile(r"[ \t]*:([\w-]+):(?: +(.*))?(?:\n|\Z)")
_BOXES = {
    **dict.fromkeys(("note", "seealso", "admonition", "topic", "card"), "note"),
    **dict.fromkeys(("warning", "attention", "danger", "error"), "warning"),
    **dict.fromkeys(("tip", "hint"), "tip"),
    **dict.fromkeys(("dropdown", "toggle"), "note"),
    **{name: name for name in ("important", "caution", "exercise", "solution", "proof")},
}
#: Their first line is their title. That of the other boxes starts their text.
_TITLED = ("admonition", "topic", "card", "dropdown", "toggle", "exercise", "proof")
_LAYOUT = {
    **dict.fromkeys(("margin", "sidebar", "aside"), "margin"),
    "tab-set": "tabs",
    **dict.fromkeys(("div", "container", "grid", "grid-item", "grid-item-card", "glossary"), ""),
}
#: A course has its own contents, index and list of references.
_GENERATED = ("bibliography", "contents", "index", "toctree", "tableofcontents", "currentmodule")
_GATE = re.compile(r"(?m)^([ \t]*)(`{3,}|:{3,}) *\{(exercise|solution)-(start|end)\}(.*)\n")
_ITEM = re.compile(r"(?m)^[-*+](?: +|$)")


class Directive(NamedTuple):
    name: str
    argument: str
    options: dict[str, Any]
    body: str

    def option(self, *names: str) -> str:
        values = (self.options.get(name) for name in names)
        return next((one.strip() for one in values if one and isinstance(one, str)), "")

    @property
    def label(self) -> str:
        return self.option("label", "name")


def without_gates(text: str) -> str:
    """Make one block of what stands between {solution-start} and {solution-end}."""
    done, position = list[str](), 0
    while gate := _GATE.search(text, position):
        margin, marks, name, side, argument = gate.groups()
        close = re.compile(rf"(?m)^[ \t]*{marks}+[ \t]*$").search(text, gate.end())
        held = text[gate.end() : close.start() if close else gate.end()]
        opening = f"{margin}:::{{{name}}}{argument}\n{held}" if side == "start" else f"{margin}:::"
        done += [text[position : gate.start()], opening]
        position = close.end() if close else gate.end()
    return "".join([*done, text[position:]])


def read_directive(page: Page, found: re.Match[str], body: str) -> Directive:
    options: dict[str, Any] = {}
    if body.startswith("---"):
        front, rest = split_front_matter(body)
        with suppress(Mistake):
            options, body = read_settings(front, page.lesson.original), rest
    while line := _OPTION.match(body):
        options[line[1]], body = line[2] or "true", body[line.end() :]
    for sign, word in re.findall(r"([#.])([\w:-]+)", found[2] or ""):
        options["label" if sign == "#" else "class"] = word
    return Directive(found[1].lower(), found[3].strip(), options, body.strip("\n"))


def directive(page: Page, one: Directive, piece: Fenced) -> str:
    private = privacy_of(one.option("class"), *cells.tags_in(one.options.get("tags")))
    if one.option("hidden") and one.name in ("exercise", "solution"):
        private = "instructor"
    text = _converted(page, one, piece)
    is_open = private and text and not text.startswith(("::: solution", f"::: {private}"))
    return page.block(private, text) if is_open else text


def _converted(page: Page, one: Directive, piece: Fenced) -> str:
    name, argument, body = one.name, one.argument, one.body
    if name in _BOXES or name.startswith("prf:"):
        return _box(page, one)
    if name in _LAYOUT:
        title = (
            f"**{argument}**\n\n" if argument and name not in ("grid", "div", "container") else ""
        )
        held = page.convert(title + body)
        private = privacy_of(argument) if name in ("div", "container") else ""
        block = private or _LAYOUT[name]
        return anchor(page, one.label) + (page.block(block, held) if block else held)
    match name:
        case "code-cell":
            return _cell(page, one)
        case "code" | "code-block" | "sourcecode":
            return _listing(page, one, body, argument)
        case "literalinclude" if (code := _excerpt(page, one)) is not None:
            language = "python" if argument.endswith(".py") else ""
            return _listing(page, one, code, one.option("language", "lang") or language)
        case "include" if (text := _excerpt(page, one)) is not None:
            return _listing(page, one, text, "") if one.option("literal") else page.convert(text)
        case "math":
            tex = re.sub(r"\n\s*\n", r" \\\\\n", f"{argument}\n{body}".strip())
            label = f" {{#{page.identify(one.label, 'eq')}}}" if one.label else ""
            return page.convert(f"$$\n{tex}\n$$") + label
        case "image" | "figure" if not argument.startswith("#"):
            return _figure(page, one)
        case "table" | "list-table":
            table = page.convert(body) if name == "table" else _list_table(page, one)
            if not argument:
                return anchor(page, one.label) + table
            marks = [] if one.label else [".unnumbered"]
            return page.block("table", f"{table}\n\n{page.line(argument)}", one.label, "", *marks)
        case "tab-item":
            held = page.convert(body)
            if announces_solution(argument):
                return page.block("solution", held)
            return page.block("tab", held, "", page.line(argument))
        case "epigraph" | "pull-quote" | "blockquote":
            return indent(page.convert(f"{argument}\n{body}"), "> ", lambda _: True)
        case "rubric":
            return f"**{page.line(argument)}**"
        case "youtube" | "iframe":
            address = argument if "/" in argument else f"https://youtu.be/{argument}"
            return f"{{{{< video {address} >}}}}\n\n{page.convert(body)}".strip()
        case "only" | "raw" if re.fullmatch(r"html|not (?:latex|pdf)", argument):
            return page.convert(body)
        case "only" | "raw" | "todo":
            return page.set_aside(body, f"{{{name}}} {argument} is kept as a comment")
        case _ if name in _GENERATED:
            return ""
    mark = page.note(f"the directive {{{name}}} is not converted")
    shown = fenced(f"{piece.info}\n{piece.body}", "text" + mark)
    return page.block(private, shown) if (private := privacy_of(name)) else shown


def _box(page: Page, one: Directive) -> str:
    name, classes = one.name.removeprefix("prf:"), one.option("class").split()
    if one.name.startswith("prf:") and name not in page.destination.kinds:
        name = page.destination.declare(name, "theorem", name.capitalize()).name
    elif not one.name.startswith("prf:"):
        looks = (_BOXES[word] for word in classes if word in _BOXES and name == "admonition")
        name = next(looks, _BOXES[name])
    has_title = one.name in _TITLED or one.name.startswith("prf:")
    # MyST's newer tool reads a first line as a title wherever more text follows.
    has_title = has_title or (
        bool(one.body)
        and len(one.argument) < 60
        and not one.argument.endswith((",", "."))
        and one.body[0].isupper()
    )
    title, body = (one.argument, one.body) if has_title else ("", f"{one.argument}\n{one.body}")
    if name == "solution":
        title, body = "", one.body  # Its argument is the label of its exercise.
    is_folded = {"dropdown", "toggle"} & {one.name, *classes} and name != "exercise"
    more = ['collapse="true"'] if is_folded and not one.option("open") else []
    more += [".unnumbered"] if one.option("nonumber") or one.option("enumerated") == "false" else []
    return titled(page, name, page.convert(body), one.label, title, *more)


def _cell(page: Page, one: Directive) -> str:
    code = page.included(one.option("load")) or one.body if one.option("load") else one.body
    options = []
    figure = one.options.get("mystnb", {})
    figure = figure.get("figure") if isinstance(figure, dict) else None
    described = one._replace(options=one.options | figure) if isinstance(figure, dict) else one
    if caption := described.option("caption"):
        options.append(cells.option("fig-cap", page.line(caption)))
    if described.label:
        options.append(cells.option("label", page.identify(described.label, "fig" * bool(caption))))
    language = one.argument or page.project.text("kernelspec.language") or "python"
    tags = cells.tags_in(one.options.get("tags"))
    if re.match("(?i)i?python", language):
        return cells.cell(page, code, options, tags)
    is_hidden = any(re.fullmatch("remove.(?:cell|input)", tag) for tag in tags)
    return cells.foreign_cell(page, language, code, ["echo: false"] * is_hidden)


def _listing(page: Page, one: Directive, code: str, language: str) -> str:
    caption = one.option("caption", "filename")
    title = f"**{page.line(caption)}**\n\n" if caption else ""
    return anchor(page, one.label) + title + fenced(code, language)


def _excerpt(page: Page, one: Directive) -> str | None:
    """The part of a file that a directive includes. The rest of it may be a solution."""
    if (text := page.included(one.argument)) is None:
        return None
    if name := one.option("pyobject"):
        try:
            named = [
                node for node in ast.walk(ast.parse(text)) if getattr(node, "name", "") == name
            ]
        except (SyntaxError, RecursionError):
            return None
        if not named:
            return None
        text = dedent(ast.get_source_segment(text, named[0], padded=True) or "")
    lines = text.split("\n")
    if ranges := re.findall(r"(\d{1,9})?(-)?(\d{1,9})?(?:,|$)", one.option("lines"))[:-1]:
        spans = (
            slice(int(a or 1) - 1, int(b or len(lines)) if dash else int(a or 0))
            for a, dash, b in ranges
        )
        lines = [line for span in spans for line in lines[span]]
    for key, offset in (("start-after", 1), ("start-at", 0), ("end-before", 0), ("end-at", 1)):
        if mark := one.option(key).strip("\"'"):
            if (at := next((n for n, line in enumerate(lines) if mark in line), None)) is None:
                return None
            lines = lines[at + offset :] if key.startswith("start") else lines[: at + offset]
    return None if one.option("start-line", "end-line") else "\n".join(lines)


def _figure(page: Page, one: Directive) -> str:
    caption = page.convert(one.body)
    settings = [
        f"{key}={quoted(one.option(key))}" for key in ("width", "height") if one.option(key)
    ]
    words = re.sub(r"[][]", r"\\\g<0>", one.option("alt"))
    if not words and caption:
        words = re.sub(r"[][]|\([^()]*\)", "", caption.partition("\n\n")[0])
    braces = f"{{{' '.join(settings)}}}" if settings else ""
    shown = page.line(f"![{words}](<{one.argument}>){braces}") if one.argument else ""
    if "![" not in shown + caption or not (caption or one.label):
        return anchor(page, one.label) + "\n\n".join(filter(None, [shown, caption]))
    held = "\n\n".join(filter(None, [shown, caption or page.line(words)]))
    return page.block("figure", held, one.label)


def _list_table(page: Page, one: Directive) -> str:
    rows = [[_cell_text(page, text) for text in _items(row)] for row in _items(one.body)]
    header = rows.pop(0) if rows and one.option("header-rows") not in ("", "0") else []
    return pipe_table(header, rows)


def _items(text: str) -> list[str]:
    return [dedent("  " + item).strip() for item in _ITEM.split(dedent(text))[1:]]


def _cell_text(page: Page, text: str) -> str:
    """A cell of a table holds one line."""
    return re.sub(r"```\w*", "`", page.line(text))
