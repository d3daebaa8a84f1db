"""A lesson's front matter. Types come from the schema, never from YAML's guesses."""

import re
from functools import lru_cache
from typing import Any

import yaml

from polycop.diagnostics import Place, mistake
from polycop.document.course import FrontMatter
from polycop.read.cell_options import execute_options
from polycop.read.load.schema import convert
from polycop.read.resemblance import plainly_typed
from polycop.read.syntax import split_front_matter, split_title

_QUOTE_IT = "put the text in single quotes, as in title: 'Regression: the basics'"
_FLAGS = {"yes": "true", "no": "false", "on": "true", "off": "false"}
_DRAFT = r"raft ?: *(?:true|yes)\s*(?:#.*)?$"
_MAX_LENGTH = 20_000
#: Quarto's and Jupytext's keys for what a course sets once, or for a look that is ours here.
_IGNORED = re.compile(
    r"authors?|affiliations?|institute|date(?:-modified|-format)?|keywords|categories|tags|lang"
    r"|image(?:-alt)?|order|output|theme|css|editor(?:_options)?|engine|jupyter|jupytext"
    r"|kernelspec|bibliography|csl|link-citations|toc(?:-[a-z]+)?|number-(?:sections|depth)"
    r"|page-layout|code-(?:tools|copy|line-numbers|overflow)|embed-resources|self-contained"
    r"|highlight-style|html-math-method|title-block-[a-z]+|fontsize|geometry|documentclass"
)
_SUMMARIES = ("subtitle", "description", "abstract")


def read_front_matter(text: str, path: str, untitled: str = "") -> FrontMatter:
    """`untitled` is the title of a text that needs none."""
    front, body = split_front_matter(text)
    heading = split_title(body)[0] or untitled
    if not front.strip() and not heading:
        hint = "start the file with three lines: ---, then title: Your title, then ---"
        raise mistake("the lesson has no front matter", Place(path), hint)
    parsed = _parsed(front, heading, path)
    if not parsed.draft:
        _refuse_stray_draft(front + body[front.count("\n") :], front.count("\n") + 3, path)
    return parsed


def _refuse_stray_draft(text: str, count: int, path: str) -> None:
    """Look in the first lines for a `draft: true` that YAML did not see, as in a comment."""
    for number, line in enumerate(text.split("\n", count)[:count], 1):
        if re.search(_DRAFT, plainly_typed(line)):
            hint = "give draft: true a line of its own between the two ---; to publish, delete it"
            raise mistake("this does not make the lesson a draft", Place(path, number), hint)


@lru_cache(maxsize=4096)
def _parsed(front: str, heading: str, path: str) -> FrontMatter:
    fields = _fields(front, path) if front.strip() else {}
    if heading:
        if "title" not in fields and re.search(r"\{\{ .* \}\}|\{#|<!--", heading):
            hint = "move the value or the comment to the text"
            raise mistake("a title holds only words and maths", Place(path), hint)
        fields.setdefault("title", heading)
    summaries = [fields.pop(key) for key in _SUMMARIES if key in fields]
    if any(summaries):
        fields.setdefault("summary", next(filter(None, summaries)))
    for key in ("draft", "translate"):
        if isinstance(flag := fields.get(key), str):
            fields[key] = _FLAGS.get(flag.lower(), flag.lower())
    return convert(fields, FrontMatter, path, front)


def _fields(front: str, path: str) -> dict[str, Any]:
    """Flat YAML as strings, refusing whatever YAML would change silently."""
    if len(front) > _MAX_LENGTH:
        raise mistake("the front matter is too long", Place(path), "close it with a line of ---")
    try:
        mapping = yaml.compose(front, yaml.BaseLoader)
    except RecursionError:
        raise mistake("the front matter is nested too deeply", Place(path), _QUOTE_IT) from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = Place(path, mark.line + 1 if mark else 1)
        cause = getattr(error, "problem", "it holds a character that YAML forbids")
        raise mistake(f"invalid front matter: {cause}", place, _QUOTE_IT) from None
    if not isinstance(mapping, yaml.MappingNode):
        hint = "write one 'key: value' on each line, with a space after the colon"
        raise mistake("invalid front matter", Place(path, 2), hint)
    fields: dict[str, Any] = {}
    seen: set[str] = set()
    for key_node, value in mapping.value:
        key, place = str(key_node.value).strip(), Place(path, key_node.start_mark.line + 1)
        if key in seen:
            raise mistake(f"'{key}' is given twice", place, "keep one")
        seen.add(key)
        if _IGNORED.fullmatch(key) and key not in FrontMatter.__struct_fields__:
            continue
        if key in ("execute", "format", "code-fold", "code-summary"):
            fields.setdefault("execute", {}).update(execute_options(key, value, place))
            continue
        if not isinstance(value, yaml.ScalarNode):
            if key not in FrontMatter.__struct_fields__:
                fields[key] = ""  # The schema will say that it is unknown.
                continue
            raise mistake(f"'{key}' must be plain text", place, _QUOTE_IT)
        end: Any = value.end_mark
        typed = front[value.start_mark.index : end.index]
        if value.style == '"' and re.search(r"\\[A-Za-z]", typed.replace("\\\\", "")):
            raise mistake("a backslash in double quotes is an escape", place, _QUOTE_IT)
        cut = not value.style and re.match(r"[ \t]+#", front[end.index :])
        if cut and key in ("title", "summary"):
            raise mistake(f"' #' would cut the {key} short", place, _QUOTE_IT)
        if re.search(r"\{\{ .* \}\}", value.value):
            raise mistake("front matter cannot be computed", place, "move the value to the text")
        fields[key] = " ".join(value.value.split())
    return fields
