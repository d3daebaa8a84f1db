"""A course's registry of blocks: the built-in kinds, the theme's, then those of course.toml."""

import re
from functools import lru_cache
from typing import Any, get_args

from msgspec import Struct, ValidationError, convert, structs

from polycop.cache.reader import Reader, parse_toml
from polycop.diagnostics import Diagnostics, Mistake, Place, mistake, suggest
from polycop.document import blocks
from polycop.document.blocks import BlockKind, Mark, Numbering, Privacy, Registry, SlidePlace
from polycop.document.language import Translated

_THEME_FILE = "blocks.toml"
_NAME = re.compile(r"[^\W\d_][^\W_]*(?:[-_][^\W_]+)*")
#: Ids that start with these are made by Polycop, or read as something else.
_RESERVED = (
    *(blocks.SECTION_PREFIX, blocks.EQUATION_PREFIX, blocks.FOOTNOTE_PREFIX),
    *("exr", "lesson", "ref", "term"),
)
_PRIVACIES: tuple[Privacy, ...] = get_args(Privacy)
_CHOICES = {"numbering": Numbering, "privacy": Privacy, "slides": SlidePlace}


class _Declaration(Struct, frozen=True):
    """A `[blocks.NAME]` table. What it leaves out comes from the kind that it is like."""

    like: str = ""
    prefix: str | None = None
    numbering: Numbering | None = None
    counter: str | None = None
    privacy: Privacy | None = None
    folded: bool | None = None
    slides: SlidePlace | None = None
    label: Translated | None = None


def load_blocks(
    reader: Reader, tables: dict[str, Any], path: str, text: str, diagnostics: Diagnostics
) -> dict[str, BlockKind]:
    """`tables` is the `blocks` of the settings, which are in `path` and have this text."""
    kinds = dict(_shipped(reader.theme_text(_THEME_FILE)))
    for name, table in tables.items():
        try:
            kinds[name] = _kind(name, table, kinds, _Lines(path, text, name))
        except Mistake as error:
            diagnostics.extend(error.problems)
    return kinds


@lru_cache(maxsize=2)
def _shipped(text: str) -> Registry:
    kinds, path = dict(blocks.BUILT_IN), f"templates/{_THEME_FILE}"
    for name, table in parse_toml(text, path).get("blocks", {}).items():
        kinds[name] = _kind(name, table, kinds, _Lines(path, text, name))
    return kinds


class _Lines(Struct, frozen=True):
    """Finds the lines of one declaration, for messages."""

    path: str
    text: str
    name: str

    def of(self, key: str = "") -> Place:
        name = rf"""["']?{re.escape(self.name)}["']?"""
        header = re.search(rf"(?m)^[ \t]*(?:\[?[ \t]*blocks\.{name}|{name}[ \t]*=)", self.text)
        start = header.start() if header else 0
        line = re.compile(rf"(?m)^[ \t]*{re.escape(key)}[ \t]*[=.]").search(self.text, start)
        return Place(self.path, self.text.count("\n", 0, line.start() if line else start) + 1)


def _kind(name: str, table: object, kinds: Registry, lines: _Lines) -> BlockKind:
    declared = _declaration(table, lines)
    given = {key: value for key, value in structs.asdict(declared).items() if value is not None}
    del given["like"]
    model = _model(name, declared, kinds, lines)
    if isinstance(declared.label, dict) and isinstance(model.label, dict):
        given["label"] = model.label | declared.label
    if declared.prefix is not None and (not declared.prefix or not model.prefix):
        given.setdefault("numbering", "always" if declared.prefix else "never")
    kind = structs.replace(model, **given)
    if _PRIVACIES.index(kind.privacy) < _PRIVACIES.index(model.privacy):
        hint = "to give out a lesson's solutions, name it in released_solutions"
        raise mistake(f"'{name}' cannot be made less private", lines.of("privacy"), hint)
    if not kind.label and name != kind.like:
        hint = 'add label = { fr = "Propriété", en = "Property" }'
        raise mistake(f"the block '{name}' has no label", lines.of(), hint)
    _check_numbers(kind, kinds, lines)
    return kind


def _declaration(table: object, lines: _Lines) -> _Declaration:
    keys = _Declaration.__struct_fields__
    if not isinstance(table, dict):
        hint = f'write [blocks.{lines.name}], then like = "theorem" and label = "…"'
        raise mistake(f"'{lines.name}' does not declare a block", lines.of(), hint)
    for key, value in table.items():
        if key not in keys:
            hint = suggest(key, keys) + "; other settings go above the first [table]"
            raise mistake(f"a block has no setting '{key}'", lines.of(key), hint)
        try:
            convert({key: value}, _Declaration)
        except ValidationError:
            hint = "write true or false" if key == "folded" else "write text in quotes"
            if key in _CHOICES:
                hint = "write " + " or ".join(f'"{one}"' for one in get_args(_CHOICES[key]))
            raise mistake(f"'{key}' cannot be {value!r}", lines.of(key), hint) from None
    return convert(table, _Declaration)


def _model(name: str, declared: _Declaration, kinds: Registry, lines: _Lines) -> BlockKind:
    """What the kind is, before its own settings apply."""
    if not _NAME.fullmatch(name) or name in (*get_args(Mark), "notes"):
        raise mistake(f"a block cannot be called '{name}'", lines.of(), "choose another word")
    if name in kinds and declared.like in ("", kinds[name].like):
        return kinds[name]
    if name in blocks.BUILT_IN:
        hint = "remove this line, or give your block another name"
        raise mistake(f"'{name}' is built in, so it is like no other", lines.of("like"), hint)
    if not declared.like:
        hint = 'name the block whose look it takes, as in like = "theorem"'
        raise mistake(f"the block '{name}' has no 'like'", lines.of(), hint)
    if declared.like not in kinds:
        message = f"there is no block '{declared.like}'"
        raise mistake(message, lines.of("like"), suggest(declared.like, kinds))
    fresh = {"name": name, "prefix": "", "numbering": "never", "counter": "", "label": ""}
    return structs.replace(kinds[declared.like], **fresh)


def _check_numbers(kind: BlockKind, kinds: Registry, lines: _Lines) -> None:
    others = {one.prefix for one in kinds.values() if one.name != kind.name}
    if kind.prefix and not kind.prefix.isalnum():
        hint = 'use letters alone, as in prefix = "pty"'
        raise mistake(f"'{kind.prefix}' cannot be a prefix", lines.of("prefix"), hint)
    if kind.prefix and kind.prefix in (*others, *_RESERVED):
        raise mistake(f"the prefix '{kind.prefix}' is taken", lines.of("prefix"), "choose another")
    if not kind.prefix and (kind.numbering != "never" or kind.counter or kind.like == "quiz"):
        hint = 'add one, as in prefix = "pty"'
        raise mistake(f"'{kind.name}' needs a prefix for its ids", lines.of(), hint)
    counters = [one.name for one in kinds.values() if one.prefix and not one.counter]
    if kind.counter and kind.counter not in counters:
        message = f"no block '{kind.counter}' has numbers of its own"
        raise mistake(message, lines.of("counter"), suggest(kind.counter, counters))
