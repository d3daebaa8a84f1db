"""The words of a topic's figures."""

from functools import lru_cache

from msgspec import Struct

from polycop.cache.reader import Reader, line_of, parse_toml
from polycop.diagnostics import Place, mistake
from polycop.document.language import Language
from polycop.read.resemblance import TOML_COMMENT_HINT, holds_comment


class TopicLabels(Struct, frozen=True):
    """One language's part of a topic's labels.toml: the words that its figures print."""

    words: dict[str, str]
    #: Text alternatives, by plot.
    alts: dict[str, str]


def load_labels(reader: Reader, topic: str, language: Language) -> TopicLabels:
    words: dict[str, str] = {}
    alts: dict[str, str] = {}
    for path in ("figures/labels.toml", f"figures/{topic}/labels.toml"):
        if reader.exists(path) and (own := _parsed(reader.text(path), path).get(language.code)):
            words |= own.words
            alts |= own.alts
    return TopicLabels(words, alts)


@lru_cache(maxsize=256)
def _parsed(text: str, path: str) -> dict[str, TopicLabels]:
    labels = {}
    for code, table in parse_toml(text, path).items():
        if not isinstance(table, dict):
            hint = "put it under a language, such as [en]"
            raise mistake(f"'{code}' has no language", Place(path, line_of(text, code)), hint)
        alts = table.pop("alt") if isinstance(table.get("alt"), dict) else {}
        for key, word in (*table.items(), *alts.items()):
            if not isinstance(word, str):
                hint = f'write {key} = "…" under [{code}] or [{code}.alt]'
                raise mistake(f"'{key}' must be text", Place(path, line_of(text, key)), hint)
            if holds_comment(word):
                place = Place(path, line_of(text, key))
                raise mistake(f"the comment in '{key}' would be shown", place, TOML_COMMENT_HINT)
        labels[code] = TopicLabels(table, alts)
    return labels
