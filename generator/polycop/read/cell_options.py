"""A cell's options: its `#|` lines, what its fence says, and the lesson's `execute:`."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import yaml

from polycop.diagnostics import Place, mistake, suggest

MAX_OPTIONS = 20_000
OPTION_LINE = re.compile(r"# ?\|(?: |$|(?=[\w.-]+:))")
_FLAGS = {"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false"}
_FLAGS["off"] = "false"
_SWITCHES = ("echo", "eval", "include", "warning", "error", "reveal")
#: The values that an option has besides true and false.
_THIRD_VALUES = {"echo": "fenced", "output": "asis", "code-fold": "show"}
#: Their values are Markdown, and there may be one for each figure or table.
CAPTIONS = ("fig-cap", "fig-subcap", "tbl-cap", "tbl-subcap")
_FOR_ALL_CELLS = (*_SWITCHES[:-1], "output", "code-fold", "code-summary")
_OWN = (*_FOR_ALL_CELLS, *CAPTIONS, "reveal", "label", "fig-alt", "layout-ncol")
_WIDTHS = ("fig-width", "out-width")
_SYNONYMS = {"warnings": "warning", "results": "output"}
#: Quarto's options that only adjust a look which is the course's here, or its own way of running.
_IGNORED = frozenset(
    [
        "cache",
        "cap-location",
        "class-output",
        "class-source",
        "classes",
        "code-copy",
        "code-line-numbers",
        "code-overflow",
        "collapse",
        "colab",
        "column",
        "daemon",
        "daemon-restart",
        "debug",
        "dpi",
        "enabled",
        "execution",
        "fig-align",
        "fig-asp",
        "fig-cap-location",
        "fig-column",
        "fig-dpi",
        "fig-env",
        "fig-format",
        "fig-height",
        "fig-link",
        "fig-pos",
        "fig-responsive",
        "fig-scap",
        "filename",
        "freeze",
        "id",
        "ipynb",
        "jupyter",
        "keep-ipynb",
        "keep-md",
        "layout",
        "layout-align",
        "layout-nrow",
        "layout-valign",
        "lightbox",
        "lst-cap",
        "lst-label",
        "message",
        "out-height",
        "output-location",
        "panel",
        "scrolled",
        "slideshow",
        "tbl-cap-location",
        "tbl-column",
        "tbl-colwidths",
        "title",
        "vscode",
    ]
)
_IN_FENCE = re.compile(r"""[\s,]*(?:([\w.-]+) *= *("[^"]*"|'[^']*'|[^\s,]+)|#?([\w:.-]+))[\s,]*""")
_QUOTE_IT = "put the text in single quotes, as in #| fig-cap: 'Prices: a first look'"


class Option(NamedTuple):
    name: str
    values: tuple[str, ...]
    #: From the first line that was read.
    line: int = 0


def fence_options(text: str, place: Place) -> list[Option]:
    """R Markdown's spelling, as in {python prices, echo=FALSE}."""
    options, position = [], 0
    while position < len(text):
        if not (part := _IN_FENCE.match(text, position)):
            hint = "give each option a line of its own in the cell, as in #| echo: false"
            raise mistake(f"cannot read '{text[position:]}'", place, hint)
        options.append(Option(part[1] or "label", ((part[2] or part[3]).strip("\"'"),)))
        position = part.end()
    return options


@lru_cache(maxsize=1024)
def yaml_options(text: str, start: Place) -> tuple[Option, ...]:
    """Every value is read as text, so that YAML guesses nothing."""
    if len(text) > MAX_OPTIONS:
        raise mistake(f"these options are over {MAX_OPTIONS:,} characters", start, "shorten them")
    try:
        mapping = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = Place(start.path, start.line + min(mark.line, text.count("\n")) if mark else 0)
        cause = getattr(error, "problem", "it is not YAML")
        raise mistake(f"invalid option: {cause}", place if mark else start, _QUOTE_IT) from None
    if mapping is None:
        return ()
    if not isinstance(mapping, yaml.MappingNode):
        raise mistake("invalid option", start, "write #| name: value, with a space after the colon")
    options = []
    for key, value in mapping.value:
        options.append(Option(str(key.value), texts := _texts(value), key.start_mark.line))
        is_bare = isinstance(value, yaml.ScalarNode) and not value.style
        is_cut = is_bare and re.match(r"[ \t]+#", text[value.end_mark.index :])
        place = Place(start.path, start.line + key.start_mark.line)
        if is_cut and key.value in (*CAPTIONS, "fig-alt"):
            raise mistake("' #' would cut this text short", place, _QUOTE_IT)
        if any(re.search(r"[\0-\t\v-\x1f]", one) for one in texts):
            raise mistake("a backslash in double quotes is an escape", place, _QUOTE_IT)
    return (*options,)


def checked(
    options: Iterable[Option], place_of: Callable[[int], Place], for_all_cells: bool = False
) -> dict[str, tuple[str, ...]]:
    """The options that have an effect, with one spelling for each name and value."""
    known = _FOR_ALL_CELLS if for_all_cells else (*_OWN, *_WIDTHS)
    found: dict[str, tuple[str, ...]] = {}
    for typed, values, line in options:
        name, place = re.sub(r"[._]", "-", typed.strip()), place_of(line)
        name = _SYNONYMS.get(name, name)
        if name == "tags":
            _check_tags(values, place)
        elif name in found:
            raise mistake(f"'{name}' is given twice", place, "keep one")
        elif name in known:
            found[name] = _values(name, tuple(" ".join(one.split()) for one in values), place)
        elif name not in _IGNORED and name not in _WIDTHS:
            owner = "execute" if for_all_cells else "a cell"
            raise mistake(f"{owner} has no option '{typed}'", place, suggest(name, known))
    return found


def execute_options(key: str, value: yaml.Node, place: Place) -> dict[str, str]:
    """What one key of the front matter sets for all cells. Quarto has some under `format`."""
    if key == "execute" and not isinstance(value, yaml.MappingNode):
        hint = "put each option on an indented line below it, as in echo: false"
        raise mistake("'execute' must hold options", place, hint)
    if key == "format":
        html = [one for name, one in _pairs(value) if name.value == "html"]
        pairs = [pair for one in html for pair in _pairs(one) if pair[0].value in _FOR_ALL_CELLS]
    else:
        pairs = _pairs(value)
    options = [
        Option(str(name.value), _texts(one), name.start_mark.line + 1) for name, one in pairs
    ]
    if key.startswith("code-"):
        options = [Option(key, _texts(value), place.line)]
    found = checked(options, lambda line: Place(place.path, line), for_all_cells=True)
    return {name: values[0] for name, values in found.items()}


def _pairs(node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
    return list(node.value) if isinstance(node, yaml.MappingNode) else []


def _texts(node: yaml.Node) -> tuple[str, ...]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return tuple(one.value for one in items if isinstance(one, yaml.ScalarNode))


def _check_tags(tags: tuple[str, ...], place: Place) -> None:
    for tag in tags:
        if re.search("solution|instructor|remove|answer", tag, re.IGNORECASE):
            hint = "put the cell in a ::: solution block, or use echo, output or include"
            raise mistake(f"the tag '{tag}' hides nothing here", place, hint)


def _values(name: str, values: tuple[str, ...], place: Place) -> tuple[str, ...]:
    if name in (*CAPTIONS, "fig-alt"):
        return values
    if len(values) != 1:
        raise mistake(f"'{name}' takes one value", place, f"write {name}: and then the value")
    value = values[0]
    if name in _SWITCHES or name in _THIRD_VALUES:
        value = "false" if name == "output" and value == "hide" else value.lower()
        if value not in _FLAGS and value != _THIRD_VALUES.get(name):
            choices = " or ".join(filter(None, ("true", "false", _THIRD_VALUES.get(name))))
            raise mistake(f"'{name}' cannot be '{values[0]}'", place, f"write {choices}")
        return (_FLAGS.get(value, value),)
    if name == "layout-ncol" and not re.fullmatch(r"[1-9]", value):
        raise mistake(f"'{name}' cannot be '{value}'", place, "write a number from 1 to 9")
    if name in _WIDTHS:
        if not (size := re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?(%|px|in|cm|mm|pt)?", value)):
            raise mistake(f"'{name}' cannot be '{value}'", place, "write it as in 60% or 8cm")
        return (size[1] + (size[2] or ("in" if name == "fig-width" else "px")),)
    return values


def as_fields(options: dict[str, tuple[str, ...]]) -> dict[str, Any]:
    """The fields of `CellOptions` that these checked options set."""
    fields: dict[str, Any] = {"fig_alt": options.get("fig-alt", ())}
    for name, values in options.items():
        if name in _SWITCHES:
            fields[name] = values[0] != "false"
        elif name in ("output", "code-fold", "label"):
            fields[name.replace("-", "_")] = values[0]
        elif name in _WIDTHS:
            fields["width"] = options.get("out-width", values)[0]
        elif name == "layout-ncol":
            fields["columns"] = int(values[0])
    return fields
