"""A whole notebook as the text of a lesson, each line of which knows its cell."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from msgspec import Struct, structs

from polycop.cache.notebook_file import Notebook
from polycop.read.jupyter.front import has_typed_numbers, take_front
from polycop.read.jupyter.parts import PLAINLY_JINJA, Edit, Line, Part, Slip, edited, joined
from polycop.read.jupyter.private import STUB, separated

#: The option of a cell that each tag of Jupyter Book, nbconvert or nbclient stands for.
_OPTIONS = {
    **dict.fromkeys(("remove-cell", "to-remove"), "include: false"),
    **dict.fromkeys(("remove-input", "no-input"), "echo: false"),
    **dict.fromkeys(("remove-output", "remove-stdout"), "output: false"),
    **dict.fromkeys(("hide-input", "hide-cell", "hide-code"), "code-fold: true"),
    **dict.fromkeys(("skip-execution", STUB), "eval: false"),
    **dict.fromkeys(("raises-exception", "nbval-raises-exception"), "error: true"),
    "remove-stderr": "warning: false",
}
_OPTION = re.compile(r"#\s?\|\s*([\w-]*)")
#: nbdev's directives look like options, but have no value.
_NBDEV = re.compile(r"#\s?\|\s*(export[is]?|default_exp|hide(?:_input|_output)?)\b(?!\s*:)")
_NBDEV_TAGS = {"hide": "remove-cell", "hide_input": "remove-input", "hide_output": "remove-output"}
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CODE = re.compile(r"(`++)(?s:.*?)(?:\1|\Z)")
#: Markdown would join such a start to the list that the cell before ended with.
_GOES_ON = re.compile(r"\s|[-*+]\s|\w{1,4}[.)]\s")
_MAX_CELL = 100_000
_MARKDOWN_FORMATS = ("format:text/markdown", "format:text/html")


class Separated(Struct, frozen=True):
    """A notebook whose Markdown is still as it was typed. Loading a course needs no more."""

    front: list[Line]
    parts: list[Part]
    slips: list[Slip]


@lru_cache(maxsize=256)
def separate(notebook: Notebook, fallback_title: str) -> Separated:
    parts, slips = separated(notebook)
    if not re.match(r"(?i)i?python", notebook.language) and any(p.type == "code" for p in parts):
        message = f"this notebook's cells are in {notebook.language}, and only Python is run"
        hint = "export it from Jupyter as Markdown, with its outputs, and use that as the lesson"
        slips = [Slip(Line(""), message, hint)]
    for part in parts:
        if part.type != "code" and len(part.text) > _MAX_CELL:
            message = f"this cell has over {_MAX_CELL:,} characters"
            slips.append(Slip(part.lines[0], message, "split it"))
    parts = [part for part in parts if part.type == "code" or len(part.text) <= _MAX_CELL]
    shown = (part for part in map(with_plain_tags, parts) if _is_shown(part))
    return Separated(*take_front([*shown], notebook.title or fallback_title), slips)


def with_plain_tags(part: Part) -> Part:
    return structs.replace(part, tags=tuple(tag.lower().replace("_", "-") for tag in part.tags))


def _is_shown(part: Part) -> bool:
    """A raw cell that names another format, such as LaTeX, is for that format alone."""
    formats = {tag for tag in part.tags if tag.startswith("format:")}
    is_foreign = part.type == "raw" and formats.difference(_MARKDOWN_FORMATS, ["format:text/plain"])
    return part.type == "code" or not (is_foreign or "remove-cell" in part.tags)


def as_typed(separated: Separated) -> str:
    """The body, in a form that follows the author's edits and not this program's."""
    texts = (joined(_fenced(p.lines, "")) if p.type == "code" else p.text for p in separated.parts)
    return "\n\n".join(texts)


@lru_cache(maxsize=32)
def lesson_lines(notebook: Notebook, fallback_title: str, has_shared: bool) -> list[Line]:
    """`has_shared` tells that the lesson has a shared.jinja, and so uses Jinja."""
    from polycop.read.jupyter.markdown import Habits, is_self_contained, retyped
    from polycop.read.jupyter.names import with_unique_names

    whole = separate(notebook, fallback_title)
    parts = [*with_unique_names(whole.parts)]
    prose = "\n".join(_CODE.sub("", part.text) for part in parts if part.type != "code")
    defined = re.findall(r"(?m)^(\[\^[^][\s]+\]):", prose)
    footnotes = frozenset(defined) & {*re.findall(r"(?<=.)\[\^[^][\s]+\]", prose)}
    habits = Habits(
        has_shared or bool(PLAINLY_JINJA.search(prose)), has_typed_numbers(whole.parts), footnotes
    )
    lines = [*whole.front]
    for block, group in groupby(parts, lambda part: part.block):
        held: list[Line] = []
        for part in group:
            if part.type == "code":
                own = _fenced(cell_lines(part), "{python}")
            elif part.type == "raw" and not is_markdown(part):
                own = _fenced(part.lines, "")
            elif not is_self_contained(own := retyped(part.lines, habits)):
                # Its tags and fences are tangled, so it is shown as it was typed.
                comments = (Edit(*found.span(), "") for found in _COMMENT.finditer(part.text))
                own = _fenced((*edited(part.lines, comments),), "")
            empty = own[0].saying("")
            held += [empty, own[0].saying("<!-- -->")] if _GOES_ON.match(own[0].text) else []
            held += [empty, *own]
        if block:
            first, last = held[0], held[-1]
            held = [first, first.saying(f"::: {block}"), *held, last.saying(""), last.saying(":::")]
        lines += held
    return lines


def is_markdown(raw: Part) -> bool:
    return raw.text.startswith((":::", "<")) or any(tag in _MARKDOWN_FORMATS for tag in raw.tags)


def cell_lines(part: Part) -> tuple[Line, ...]:
    """A cell's code, under the options that its tags stand for."""
    return (*_options(part), *_code(part))


def _options(part: Part) -> Iterator[Line]:
    typed = {found[1] for line in _code(part) if (found := _OPTION.match(line.text))}
    directives = (found[1] for line in part.lines if (found := _NBDEV.match(line.text)))
    names = (*part.tags, *(_NBDEV_TAGS.get(name, "") for name in directives))
    for option in dict.fromkeys(filter(None, map(_OPTIONS.get, names))):
        if option.partition(":")[0] not in typed:
            yield part.lines[0].saying(f"#| {option}")


def _code(part: Part) -> tuple[Line, ...]:
    """The label and the caption of a cell belong to its solution, and not to its stub."""
    dropped = _OPTION if STUB in part.tags else _NBDEV
    return tuple(line for line in part.lines if not dropped.match(line.text)) or (
        part.lines[0].saying(""),
    )


def _fenced(lines: tuple[Line, ...], language: str) -> list[Line]:
    marks = "`" * max([4, *(len(run) + 1 for run in re.findall("`{4,}", joined(lines)))])
    return [lines[0].saying(marks + language), *lines, lines[-1].saying(marks)]
