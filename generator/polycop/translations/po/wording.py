"""The words that TOML files hold: labels, the glossary, the course's titles and the interface."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

import tomlkit
from babel import Locale
from tomlkit.items import InlineTable

from polycop.cache.reader import Reader, line_of, parse_toml
from polycop.diagnostics import Place
from polycop.document.course import Course
from polycop.read.load.course import GLOSSARY, SETTINGS
from polycop.read.load.languages import REFERENCE
from polycop.resources import THEME
from polycop.translations.marks import NOT_TRANSLATED
from polycop.translations.po.code import Parts
from polycop.translations.po.entries import Entries, Entry
from polycop.translations.po.inlines import line_parts
from polycop.translations.po.units import Syntax, Unit, cut, has_words

Keys = tuple[str, ...]

_IN_LABEL = re.compile(r"(?<!\\)\$(?:\\.|[^$\\])*\$|\{[^{}]*\}")
_IN_PLAIN = re.compile(r"\{[^{}]*\}|(?<=\])\([^()\s]+\)")
#: tomlkit adds a table's last key below the comment that heads the next table.
_AFTER_COMMENT = re.compile(r"(?m)^(\n(?:#.*\n)+)([\w-]+ = \{term.*\n)")
_ONE_FOR_ALL = ("title", "subtitle", "notice", "instructions")


class _Wording:
    """One string of a file, in the language that is translated into."""

    def __init__(self, keys: Keys, parts: Parts, entries: Entries, exists: bool) -> None:
        self.keys, self.parts, self.entries, self.exists = keys, parts, entries, exists

    @property
    def is_whole(self) -> bool:
        return not any(one.is_pending for one in self.entries.all)

    @property
    def is_changed(self) -> bool:
        return self.is_whole and any(one.text != one.current for one in self.entries.all)


class WordFile:
    """A TOML file, edited so that its comments and its layout stay."""

    def __init__(self, reader: Reader, path: str, languages: Keys = ()) -> None:
        self.path, self._languages = path, languages
        self.before = reader.text(path) if reader.exists(path) else ""
        self.data = parse_toml(self.before, path)
        self._wordings: list[_Wording] = []

    @property
    def entries(self) -> list[Entry]:
        return [entry for one in self._wordings for entry in one.entries.all]

    def add(self, keys: Keys, scope: str, key: str, source: Parts, own: Parts) -> list[Entry]:
        entries = Entries(f"{scope} {key}")
        place = Place(self.path, line_of(self.before, key.rpartition(".")[2]))
        for entry in entries.add(place, source, source, own):
            entry.is_tracked = False
            typed = "".join(part for part in entry.source.parts if isinstance(part, str))
            entry.is_optional = bool(own) or not has_words(typed)
        self._wordings.append(_Wording(keys, source, entries, bool(own)))
        return entries.all

    def written(self) -> str:
        if not any(one.is_changed for one in self._wordings):
            return self.before
        document = tomlkit.parse(self.before)
        # A term goes with its definition.
        halves = [one for one in self._wordings if not one.is_whole and self.path == GLOSSARY]
        held = {one.keys[:-1] for one in halves if not one.exists}
        for one in self._wordings:
            # Every language needs even a label such as $x$, which nobody translates.
            is_needed = not one.exists and one.is_whole and self.path.startswith("figures/")
            if (one.is_changed or is_needed) and one.keys[:-1] not in held:
                is_copy = any(entry.imported == entry.message for entry in one.entries.all)
                self._set(document, one.keys, one.entries.written(one.parts), is_copy)
        text = tomlkit.dumps(document)
        return _AFTER_COMMENT.sub(r"\2\1", text) if self.path == GLOSSARY else text

    def _set(self, table: Any, keys: Keys, text: str, is_copy: bool) -> None:
        line = None
        for key in keys[:-1]:
            if isinstance(shared := table.get(key), str):
                table[key] = tomlkit.inline_table()
                table[key].update(dict.fromkeys(self._languages, str(shared)))
            elif key not in table:
                is_inline = self.path == GLOSSARY or key == "label"
                table[key] = tomlkit.inline_table() if is_inline else {}
            table = table[key]
            line = line or (table if isinstance(table, InlineTable) else None)
        is_literal = "\\" in text and not re.search("['\n\t]", text)
        # An interface word that stays in English must not be asked for again.
        is_confirmed = table.get(keys[-1]) == text
        table[keys[-1]] = string = tomlkit.string(text, literal=is_literal)
        if is_confirmed or (is_copy and len(text.split()) > 2):
            (line or string).comment(NOT_TRANSLATED)


def word_files(reader: Reader, course: Course, lang: str) -> Iterator[WordFile]:
    if lang != (source := course.settings.source_language):
        exams = (f"content/exams/{name}" for name in reader.names_in("content/exams"))
        for path in (SETTINGS, *(one for one in exams if one.endswith(".toml"))):
            yield _settings(reader, course, path, lang)
        yield _glossary(reader, course, lang)
        for file in sorted((reader.root / "figures").glob("**/labels.toml")):
            yield _labels(WordFile(reader, file.relative_to(reader.root).as_posix()), source, lang)
    yield from _interface(reader, course, lang)


def _plain(text: str | None, role: str, syntax: Syntax = "plain") -> Parts:
    """Even signs alone, such as what ends a caption's label, may differ between languages."""
    if not text:
        return [] if text is None else [""]
    return [Unit(role, syntax, cut(text, _IN_LABEL if syntax == "label" else _IN_PLAIN), text)]


def _markdown(text: str | None, role: str) -> Parts:
    pieces = [] if text is None else re.split(r"(\n\s*\n)", text)
    return [part for piece in pieces for part in line_parts(piece, role)]


def _settings(reader: Reader, course: Course, path: str, lang: str) -> WordFile:
    file = WordFile(reader, path, course.settings.languages)
    source, scope = course.settings.source_language, PurePosixPath(path).name
    tables = dict(_translated_tables(file.data, (), source))
    for key in _ONE_FOR_ALL:
        if isinstance(file.data.get(key), str):
            tables[key,] = {source: file.data[key]}
    declared = parse_toml(reader.theme_text("blocks.toml"), "templates/blocks.toml")["blocks"]
    for name in (*declared, *course.settings.blocks) if path == SETTINGS else ():
        if name in course.blocks and isinstance(label := course.blocks[name].label, dict):
            tables["blocks", name, "label"] = label
    for keys, table in tables.items():
        read = _plain if path == SETTINGS else _markdown
        parts = [
            read(table.get(code), keys[-1] if keys[0] != "parts" else "title")
            for code in (source, lang)
        ]
        for entry in file.add((*keys, lang), scope, ".".join(keys), *parts):
            entry.is_optional |= isinstance(file.data.get(keys[0]), str)
    return file


def _translated_tables(
    table: Mapping[str, Any], keys: Keys, source: str
) -> Iterator[tuple[Keys, Mapping[str, str]]]:
    if keys and isinstance(table.get(source), str):
        yield keys, table
    for key, value in table.items():
        if isinstance(value, dict) and key != "logo":
            yield from _translated_tables(value, (*keys, key), source)


def _glossary(reader: Reader, course: Course, lang: str) -> WordFile:
    file = WordFile(reader, GLOSSARY)
    for key, terms in course.glossary.items():
        source = terms.get(course.settings.source_language)
        for field in ("term", "definition") if source else ():
            texts = (getattr(one, field, None) for one in (source, terms.get(lang)))
            file.add((key, lang, field), "glossary", key, *(_markdown(t, field) for t in texts))
    return file


def _labels(file: WordFile, source: str, lang: str) -> WordFile:
    scope = str(PurePosixPath(file.path).parent)
    theirs, ours = (file.data.get(code, {}) for code in (source, lang))
    for key, text in theirs.items():
        if isinstance(text, str):
            texts = (text, ours.get(key))
            file.add((lang, key), scope, key, *(_plain(t, "label", "label") for t in texts))
    for key, text in theirs["alt"].items() if isinstance(theirs.get("alt"), dict) else ():
        texts = (text, ours.get("alt", {}).get(key))
        parts = (_plain(t, "description of a figure") for t in texts)
        file.add((lang, "alt", key), scope, f"alt.{key}", *parts)
    return file


def _interface(reader: Reader, course: Course, lang: str) -> Iterator[WordFile]:
    """add-language leaves copies of the English words, which are not translations."""
    language, is_built_in = course.languages[lang], (THEME / "languages" / lang).is_dir()
    source = course.languages[course.settings.source_language].words
    forms = sorted(Locale.parse(lang, sep="-").plural_form.tags)
    for theirs in sorted((THEME / "languages" / REFERENCE).glob("*.toml")):
        if theirs.name == "typography.toml" or (is_built_in and source is language.words):
            continue
        file = WordFile(reader, f"templates/languages/{lang}/{theirs.name}")
        text = theirs.read_text("utf-8")
        english = parse_toml(text, theirs.name)
        plurals = {f"{k[:-5]}{form}": k for k in english if k.endswith("_other") for form in forms}
        for key, model in (plurals | {key: key for key in english}).items():
            own = None if key in language.borrowed else language.words.get(key)
            is_meant = re.search(rf"(?m)^{key} *=.*# *{NOT_TRANSLATED}", file.before)
            is_copy = own == english[model] and not is_built_in and not is_meant
            words = english[model] if source is language.words else source[model]
            parts = [_plain(one, "word") for one in (words, None if is_copy else own)]
            comment = re.search(rf"(?m)^# (.*)\n(?:\w.*\n){{0,1}}{key} *=", text)
            for entry in file.add((key,), "interface", key, *parts):
                entry.notes += [comment[1]] if comment else []
                entry.is_optional |= key not in english

        yield file
