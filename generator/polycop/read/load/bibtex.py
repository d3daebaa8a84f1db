"""The syntax of a BibTeX file. Entries are read one by one, so that a fault spoils no other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from polycop.diagnostics import Place, Problem, mistake
from polycop.document.course import BIBLIOGRAPHY
from polycop.read.load.compat import commands, month_names

MAX_STRING = 10_000
_START = re.compile(r"^(?=[ \t]*@[ \t]*\w+\s*[{(])", re.MULTILINE)
_KEY = re.compile(r"\s*@\s*\w+\s*[{(]\s*([^\s,{}]+)")
_UNDEFINED = "\0"


@dataclass
class Entry:
    """An entry as it is typed, with its @string abbreviations expanded."""

    key: str
    line: int
    kind: str = ""
    source: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    fault: Problem | None = None

    def place(self, name: str) -> Place:
        found = re.search(rf"(?<![\w-]){name}\s*=", self.source, re.IGNORECASE)
        return Place(
            BIBLIOGRAPHY, self.line + self.source.count("\n", 0, found.start() if found else 0)
        )

    def tex(self, name: str) -> str:
        """An undefined abbreviation is a fault only here: Crossref's `month=Sept` is never read."""
        value = self.fields.get(name, "")
        if _UNDEFINED in value:
            word = value.split(_UNDEFINED)[1]
            hint = f"put it in braces, or define it above with @string{{{word} = {{…}}}}"
            raise mistake(f"'{word}' is not defined", self.place(name), hint)
        return value


class _Strings(dict[str, str]):
    """The @string abbreviations. An undefined one gives a marker that `Entry.tex` reports."""

    def __getitem__(self, name: str) -> str:
        return self.get(name.lower(), f"{_UNDEFINED}{name}{_UNDEFINED}")

    def __setitem__(self, name: str, value: str) -> None:
        # Strings that are made of each other can double in length at each line.
        if len(value) <= MAX_STRING:
            super().__setitem__(name.lower(), value)


def read_entries(text: str) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    strings, line = _Strings(month_names), 1
    for block in _START.split(text.replace(_UNDEFINED, "")):
        for entry in _entries(_without_comments(block), line, strings):
            first = entries.setdefault(entry.key, entry)
            if first.fields != entry.fields:
                message, hint = f"two entries have the key '{entry.key}'", "rename or remove one"
                related = ((Place(BIBLIOGRAPHY, first.line), "the other is here"),)
                first.fault = Problem(message, Place(BIBLIOGRAPHY, entry.line), hint, related)
        line += block.count("\n")
    return entries


def _entries(block: str, line: int, strings: _Strings) -> Iterator[Entry]:
    for kind, content, start, end, errors in commands(block, strings):
        source = block[start:end]
        if kind.lower() in ("string", "preamble") or not (key := _KEY.match(source)):
            continue
        entry = Entry(key[1], line + block.count("\n", 0, start), kind.lower(), source)
        for name, parts in content[1]:
            entry.fields.setdefault(name.lower(), " ".join("".join(parts).split()))
        if errors:
            message, error_line = errors[0]
            last = entry.line + source.rstrip().count("\n")
            entry.fault = Problem(
                f"invalid BibTeX in '{entry.key}': {message}",
                Place(BIBLIOGRAPHY, min(line + error_line - 1, last)),
                "check that a comma ends each field, and that every brace is closed",
            )
        yield entry


def _without_comments(block: str) -> str:
    """A % starts a comment, except inside a field's value."""
    kept, start, depth, quoted = [], 0, 0, False
    for sign in re.finditer(r'[{}"%\n]', block) if "%" in block else ():
        if start < 0:
            start = sign.start() if sign[0] == "\n" else start
        elif sign[0] in "{}":
            depth += 1 if sign[0] == "{" else -1
        elif sign[0] == '"' and depth == 1:
            quoted = not quoted
        elif sign[0] == "%" and depth <= 1 and not quoted:
            kept.append(block[start : sign.start()])
            start = -1
    return "".join(kept) + (block[start:] if start >= 0 else "")
