"""The blocks of Quarto and of R Markdown."""

import re
from contextlib import suppress

from polycop.diagnostics import Mistake, Place
from polycop.importing.lesson import fenced
from polycop.importing.markdown import cells
from polycop.importing.markdown.macros import take_definitions
from polycop.importing.markdown.page import Page, announces_solution, privacy_of, quoted
from polycop.importing.markdown.structure import Fenced, masked
from polycop.importing.tree.vocabulary import switch_shows_solutions
from polycop.read.parse.attributes import Attributes
from polycop.read.parse.blocks import open_block

_ATTRIBUTE = re.compile(
    r"""([\w-]+) *= *(?:"((?:\\.|[^"\\])*)"?|'([^']*)'|([^\s}]*))"""
    r"""|#([^\s{}]+)|"([^"]*)"|\.?([\w-]+)"""
)
_BY_PREFIX = {"exr": "exercise", "sol": "solution", "cnj": "conjecture"}
_CELL = re.compile(r"\{ *([A-Za-z][\w-]*)(?:[ ,](.*))?\}")
_INCLUDE = re.compile(r"""(?m)^[ \t]*\{\{< *include +["']?(.*?)["']? *>\}\}[ \t]*$""")
#: What a figure, a table and a set of tabs must hold.
_NEEDED = {
    "fig-": r"!\[|<(?:img|svg|iframe|video)|\{\{< video",
    "tbl-": r"\||<table",
    "tabs": "(?m)^#",
}
_HEADING = re.compile(r"\s*#{1,6} +(.*?)(?: +#+)?(?: *\{(?:[#.-][^{}]*)\})?[ \t]*(?:\n|\Z)")


def attributes_of(text: str) -> Attributes:
    """Whatever can be read of `{#id .class key="value"}`. Words in quotes alone are a title."""
    identifier, classes, values = "", [], {}
    for key, double, single, bare, name, words, mark in _ATTRIBUTE.findall(text):
        if key or words:
            values[key or "title"] = double.replace('\\"', '"') or single or bare or words
        elif name:
            identifier = name
        else:
            classes.append("unnumbered" if mark == "-" else mark)
    return Attributes(values.pop("id", identifier), (*classes,), values)


def code(page: Page, piece: Fenced) -> str:
    """A cell, a listing, or text for one format alone."""
    body = _INCLUDE.sub(lambda found: page.included(found[1]) or found[0], piece.body)
    if found := _CELL.fullmatch(piece.info):
        options = cells.header_options(found[2] or "")
        if found[1] in page.destination.kinds:
            # bookdown's older spelling of a theorem.
            attributes = attributes_of(found[2] or "")
            label = attributes.values.get("label") or "".join(attributes.classes[:1])
            name = attributes.values.get("name", "")
            return titled(page, found[1], page.convert(body), label, name)
        if found[1].lower() in ("python", "pyodide"):
            return cells.cell(page, body, options)
        return cells.foreign_cell(page, found[1], body, options)
    if piece.info == "{=html}":
        return page.convert(body)
    if piece.info.startswith("{="):
        rest = take_definitions(body, page.lesson.macros).strip()
        why = f"text for {piece.info[2:-1]} alone is kept as a comment"
        return page.set_aside(rest, why) if rest else ""
    attributes = attributes_of(piece.info)
    language = next(iter(attributes.classes), "")
    listing = fenced(body, "" if privacy_of(language) else language)
    if title := attributes.values.get("filename") or attributes.values.get("lst-cap"):
        listing = f"**{page.line(title)}**\n\n{listing}"
    listing = anchor(page, attributes.id) + listing
    return page.block(private, listing) if (private := privacy_of(*attributes.classes)) else listing


def marked(block: str, mark: str) -> str:
    """With the mark of a note on its first line."""
    return block.replace("\n", mark + "\n", 1)


def anchor(page: Page, label: str) -> str:
    return f'<a id="{page.identify(label, "")}"></a>\n\n' if label else ""


def with_includes(page: Page, text: str) -> str:
    """Included files are written in, so that their pictures and cells come along."""

    def included(found: re.Match[str]) -> str:
        if (held := page.included(found[1])) is None:
            return f"`{found[0].strip()}`" + page.note(f"{found[1]} could not be included")
        return f"\n{held}\n"

    while found := _INCLUDE.search(masked(text)):
        text = text[: found.start()] + included(found) + text[found.end() :]
    return text


def div(page: Page, piece: Fenced) -> str:
    attributes = attributes_of(piece.info)
    classes, values = attributes.classes, attributes.values
    if "content-hidden" in classes or "content-visible" in classes:
        return _conditional(page, attributes, piece.body)
    if attributes.id == "refs" or ("hidden" in classes and _only_defines(page, piece.body)):
        return ""
    if name := _kind(page, attributes):
        return _labelled(page, name, attributes, piece.body)
    body = page.convert(piece.body)
    if any(re.search(f"[\"']{one}[\"']", page.project.removing_filters) for one in classes):
        mark = page.note(f"a filter may have hidden {piece.info}, which is now private")
        return marked(page.block("instructor", body), mark)
    needed = _NEEDED.get("tabs" if "panel-tabset" in classes else attributes.id[:4])
    if needed and not re.search(needed + r"|```\{python", body):
        mark = page.note(f"{piece.info} shows nothing that a lesson can, and is now plain text")
        return anchor(page, attributes.id) + body + mark
    # A setting that is not known here can only adjust a look.
    own = [f"#{attributes.id}"] * bool(attributes.id) + [f".{one}" for one in classes]
    for settings in (values, {k: v for k, v in values.items() if k != "style"}, {}):
        braces = " ".join([*own, *(f"{key}={quoted(value)}" for key, value in settings.items())])
        with suppress(Mistake):
            open_block(f"{{{braces}}}", Place(""), page.destination.kinds, lambda _: [])
            return f"::: {{{braces}}}\n{body}\n:::"
    mark = page.note(f"the block {piece.info} is now plain text") if classes and body else ""
    return anchor(page, attributes.id) + body + mark


def _only_defines(page: Page, text: str) -> bool:
    rest = take_definitions(text, page.lesson.macros)
    return not re.search(r"\w", re.sub(r"%.*|\\(?:usepackage|require)\{[^{}]*\}", "", rest))


def _kind(page: Page, attributes: Attributes) -> str:
    """The name of a block that has a label. Empty for figures, tables and layout."""
    kinds, prefix = page.destination.kinds, attributes.id.partition("-")[0]
    names = [one.removeprefix("callout-") for one in attributes.classes]
    by_prefix = {kind.prefix: name for name, kind in kinds.items() if kind.prefix} | _BY_PREFIX
    name = privacy_of(*names, "sol" * (prefix == "sol"))
    name = name or next((one for one in names if one in (*kinds, "conjecture")), "")
    name = name or by_prefix.get(prefix, "") or ("note" if "callout" in names else "")
    if name == "conjecture":
        return page.destination.declare(name, "theorem", name.capitalize()).name
    return "" if name and kinds[name].like in ("figure", "table", "quiz") else name


def _labelled(page: Page, name: str, attributes: Attributes, body: str) -> str:
    title = attributes.values.get("title") or attributes.values.get("name", "")
    if not title and (heading := _HEADING.match(body)):
        title, body = heading[1], body[heading.end() :]
    if not (held := page.convert(body)) and not title:
        return ""
    more = ['collapse="true"'] if attributes.values.get("collapse", "").startswith("true") else []
    more += [".unnumbered"] if "unnumbered" in attributes.classes else []
    block = titled(page, name, held, attributes.id, title, *more)
    if page.destination.kinds[name].is_private and name not in attributes.classes:
        return marked(block, page.note(f"this block is now a private '{name}' block"))
    return block


def titled(page: Page, name: str, body: str, label: str, title: str, *more: str) -> str:
    """A box whose title says that it holds a solution, a hint or a proof becomes that block."""
    kinds, mark = page.destination.kinds, ""
    if kinds[name].like in ("note", "warning", "deeper"):
        if announces_solution(title):
            name, mark = "solution", page.note("this box is now a solution, which is private")
        elif title.lower().strip(" .:*") in ("proof", "hint"):
            name = title.lower().strip(" .:*")
    if title.lower().strip(" .:*") == name or (name == "solution" and announces_solution(title)):
        title = ""
    more = () if kinds[name].folded else more
    return marked(page.block(name, body, label, page.line(title), *more), mark)


def _conditional(page: Page, attributes: Attributes, body: str) -> str:
    """What the website shows is kept. A profile's own text is private, unless it is students'."""
    shows, values = "content-visible" in attributes.classes, attributes.values
    if conditions := {k: v for k, v in values.items() if re.match("(?:when|unless)-(?!format)", k)}:
        (key, value), *others = conditions.items()
        is_shown_with = shows == key.startswith("when")
        reveals = switch_shows_solutions(value)
        if not others and reveals is not None and reveals != is_shown_with:
            return page.convert(body)
        name = privacy_of(*conditions.values()) or "instructor"
        why = f"what depends on {key}={quoted(value)} is now private"
        mark = "" if name == "solution" else page.note(why)
        return marked(page.block(name, page.convert(body)), mark)
    holds = all(
        value.startswith("html") == (key == "when-format")
        for key, value in values.items()
        if key.endswith("-format")
    )
    private = privacy_of(*(one for one in attributes.classes if not one.startswith("content-")))
    if holds == shows and not private:
        return page.convert(body)
    if holds == shows or not values:
        held = page.convert(body)
        return page.block(private or "instructor", held) if held else ""
    rest = take_definitions(body, page.lesson.macros).strip("$ \n")
    return (
        page.set_aside(rest, "what the website did not show is kept as a comment") if rest else ""
    )
