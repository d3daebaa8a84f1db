"""Words that readers would get in another language: missing, or left as a copy."""

import re
from collections.abc import Iterator, Mapping

from polycop.cache.reader import Reader, line_of, parse_toml
from polycop.diagnostics import Place, Problem
from polycop.document.course import Course, Term
from polycop.document.nodes import PROSE, Node, Text
from polycop.document.tree import Document
from polycop.read.load.course import GLOSSARY, SETTINGS
from polycop.read.load.languages import REFERENCE
from polycop.translations.marks import NOT_TRANSLATED, Marks

#: Shorter texts are often the same in two languages: "Figure", "Machine Learning".
_PHRASE_WORDS = 3
_PARAGRAPH_WORDS = 8
_NOT_WORDS = re.compile(r"\$[^$]*\$|\{\w*\}|https?://\S+")
_TOML_HINT = f"translate it; if it is meant to stay, end its line with # {NOT_TRANSLATED}"
_HINT = f"translate it; if it is meant to stay, add {{# {NOT_TRANSLATED} #}} to it"


def untranslated_words(reader: Reader, course: Course) -> Iterator[Problem]:
    """In the interface, the titles, the glossary and the figures."""
    for code, language in course.languages.items():
        if language.borrowed:
            message = "these interface words are missing: " + ", ".join(language.borrowed)
            # A release that adds a word must not stop a course from being published.
            place = Place(f"templates/languages/{code}/lesson.toml")
            yield Problem(message, place, "add them; English stands in", severity="warning")
        if not _are_alike(code, REFERENCE):
            yield from _english_interface(reader, code)
    settings = course.settings
    named = {key: getattr(settings, key) for key in ("title", "subtitle", "author", "notice")}
    for path, entries in ((SETTINGS, named | settings.parts), (GLOSSARY, course.glossary)):
        for key, wordings in entries.items():
            if not isinstance(wordings, dict):
                continue
            if absent := [code for code in course.languages if code not in wordings]:
                place = Place(path, line_of(reader.text(path), key))
                yield Problem(f"'{key}' has no wording in {', '.join(absent)}", place, "add it")
            if key != "author":
                yield from _copied_wordings(reader.text(path), path, key, wordings, course)
    for file in sorted((reader.root / "figures").glob("**/labels.toml")):
        yield from _copied_labels(reader, file.relative_to(reader.root).as_posix(), course)


def copied_prose(ours: Document, theirs: Document, marks: Marks) -> Iterator[Problem]:
    """A file that is mostly its source's copy is an error, and one paragraph is a warning."""
    if _are_alike(ours.language, theirs.language):
        return
    known = set(map(_typed_words, _prose(theirs)))
    own = [node for node in _prose(ours) if not marks.on([node], NOT_TRANSLATED)]
    words = [_typed_words(node) for node in own]
    copies = [(node, len(one)) for node, one in zip(own, words, strict=True) if one in known]
    copied = sum(count for _, count in copies)
    if copied >= _PARAGRAPH_WORDS and copied >= 0.9 * sum(map(len, words)):
        hint = f"translate it, or delete it: readers then get '{theirs.language}' under a notice"
        place = Place(ours.title.place.path)
        yield Problem("this file is a copy of its source, not a translation", place, hint)
        return
    for node, count in copies:
        is_title = node is ours.title or node is ours.summary
        if count >= (_PHRASE_WORDS if is_title else _PARAGRAPH_WORDS):
            start = " ".join(_typed_words(node)[:_PARAGRAPH_WORDS])
            message = f"'{start}…' is not translated into '{ours.language}'"
            yield Problem(
                message, node.place, _TOML_HINT if is_title else _HINT, severity="warning"
            )


def _prose(document: Document) -> list[Node]:
    """What the file itself holds: a shared include or macro serves every language."""
    path = document.title.place.path
    inside = (node for node in document.body.walk() if isinstance(node, PROSE))
    return [document.title, document.summary, *(one for one in inside if one.place.path == path)]


def _typed_words(node: Node) -> tuple[str, ...]:
    return _words(" ".join(one.text for one in node.find(Text)))


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]{2,}", _NOT_WORDS.sub(" ", text)))


def _is_phrase(text: str) -> bool:
    """A name, such as "Ames Housing Data", has a capital on each word."""
    words = _words(text)
    return len(words) >= _PHRASE_WORDS and any(word.islower() for word in words)


def _are_alike(code: str, other: str) -> bool:
    return code.partition("-")[0] == other.partition("-")[0]


def _english_interface(reader: Reader, code: str) -> Iterator[Problem]:
    english: dict[str, str] = {}
    for name in reader.theme_files(f"languages/{REFERENCE}"):
        if name.endswith(".toml"):
            english |= parse_toml(reader.theme_text(name), f"templates/{name}")
    for name in reader.theme_files(f"languages/{code}"):
        if name.endswith(".toml") and not name.endswith("typography.toml"):
            text, path = reader.theme_text(name), f"templates/{name}"
            if keys := _copied_keys(parse_toml(text, path), english, text):
                message = f"these interface words are still in English: {_listed(keys)}"
                yield Problem(message, Place(path, line_of(text, keys[0])), _TOML_HINT)


def _copied_labels(reader: Reader, path: str, course: Course) -> Iterator[Problem]:
    text, source = reader.text(path), course.settings.source_language
    tables = {
        code: {f"alt.{key}": alt for key, alt in table.get("alt", {}).items()} | table
        if isinstance(table.get("alt", {}), dict)
        else table
        for code, table in parse_toml(text, path).items()
        if isinstance(table, dict) and code in course.languages
    }
    for code, table in tables.items():
        before, rest = _split_at(text, code)
        if not _are_alike(code, source) and (
            keys := _copied_keys(table, tables.get(source, {}), rest)
        ):
            message = f"these labels of [{code}] are copies of [{source}]: {_listed(keys)}"
            line = before + line_of(rest, keys[0].removeprefix("alt."))
            yield Problem(message, Place(path, line), _TOML_HINT)


def _copied_wordings(
    text: str, path: str, key: str, wordings: Mapping[str, str | Term], course: Course
) -> Iterator[Problem]:
    texts = {c: one.definition if isinstance(one, Term) else one for c, one in wordings.items()}
    source = course.settings.source_language
    before, rest = _split_at(text, key)
    for code in course.languages:
        is_copy = not _are_alike(code, source) and texts.get(code, "") == texts.get(source)
        # An inline table holds every language on the line of its key.
        at = key if re.match(rf".*[{{,]\s*{code}\s*=", rest) else code
        if is_copy and _is_phrase(texts[code]) and not _is_marked(rest, at):
            place = Place(path, before + line_of(rest, at))
            yield Problem(
                f"'{key}' in {code} is a copy of its wording in {source}", place, _TOML_HINT
            )


def _copied_keys(own: Mapping[str, object], source: Mapping[str, object], text: str) -> list[str]:
    """Phrases that are copies, and single words too where nearly all of them are."""
    worded = {
        key: word
        for key, word in own.items()
        if isinstance(word, str) and _words(word) and not _is_marked(text, key.removeprefix("alt."))
    }
    same = [key for key, word in worded.items() if word == source.get(key)]
    if len(same) >= max(_PHRASE_WORDS, 0.75 * len(worded)):
        return same
    return [key for key in same if _is_phrase(worded[key])]


def _split_at(text: str, key: str) -> tuple[int, str]:
    """How many lines come before this key's, and the text from there."""
    before = line_of(text, key) - 1
    return before, text.split("\n", before)[-1]


def _is_marked(text: str, key: str) -> bool:
    line = _split_at(text, key)[1].partition("\n")[0]
    return bool(re.search(rf"#\s*{NOT_TRANSLATED}", line, re.IGNORECASE))


def _listed(keys: list[str]) -> str:
    return ", ".join(keys[:10]) + (f", and {len(keys) - 10} more" if len(keys) > 10 else "")
