"""Languages, each a folder of data files in `templates/languages/`."""

from functools import lru_cache
from typing import Any

from polycop.cache.reader import Reader, line_of, parse_toml
from polycop.diagnostics import Place, mistake
from polycop.document.language import Language, Typography
from polycop.read.load.schema import convert

#: Its words stand in for those that another language lacks.
REFERENCE = "en"


def load_languages(reader: Reader, codes: tuple[str, ...], place: Place) -> dict[str, Language]:
    files = reader.theme_files("languages")
    languages = {code: _load(reader, code, files, place) for code in {*codes, REFERENCE}}
    expected = languages[REFERENCE].words
    return {code: _completed(languages[code], expected) for code in codes}


def _completed(language: Language, expected: dict[str, str]) -> Language:
    """Missing words are taken from English, so a release that adds one breaks no course."""
    borrowed = tuple(key for key in expected if key not in language.words)
    return Language(language.code, language.typography, expected | language.words, borrowed)


def _load(reader: Reader, code: str, files: list[str], place: Place) -> Language:
    folder = f"languages/{code}/"
    rules = folder + "typography.toml"
    if rules not in files:
        hint = f"check its spelling, or start it with: polycop add-language {code}"
        raise mistake(f"there is no language '{code}'", place, hint)
    words: dict[str, str] = {}
    for name in files:
        if name.startswith(folder) and name.endswith(".toml") and name != rules:
            path = f"templates/{name}"
            # A copy made from an earlier release lacks the words that were added since.
            built_in = _words(reader.replaced_text(name), path)
            words = built_in | words | _words(reader.theme_text(name), path)
    text, path = reader.theme_text(rules), f"templates/{rules}"
    return Language(code, convert(parse_toml(text, path), Typography, path, text), words)


@lru_cache(maxsize=256)
def _words(text: str, path: str) -> dict[str, Any]:
    words = parse_toml(text, path)
    for key, word in words.items():
        if not isinstance(word, str):
            raise mistake(f"'{key}' must be text", Place(path, line_of(text, key)), "quote it")
    return words
