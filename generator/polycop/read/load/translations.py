"""The record, in each lesson's folder, of the source that its translations were made from."""

import base64
import re
import zlib
from functools import lru_cache

import msgspec
from msgspec import Struct

from polycop.cache.dependencies import digest
from polycop.cache.reader import MAX_TEXT_BYTES, Reader
from polycop.diagnostics import Place, mistake
from polycop.document.course import Lesson
from polycop.read.load.sections import sections
from polycop.read.sources import typed_body
from polycop.read.syntax import include_paths

FORMAT = 1
_INCLUDE = re.compile(
    r"""\{%[-+]?\s*(?:include|import|from)\s+["']([^"']+)["']"""
    r"""|\{\{<\s*include\s+["']?([^"'\n>]*[^"'\s>])"""
)
#: As in {% include "part." ~ lang ~ ".md" %}.
_LANG = re.compile(r"""["']\s*[~+]\s*lang\s*[~+]\s*["']""")


class TranslationRecord(Struct, frozen=True):
    """A lesson's translations.json. `--record` writes it, and each build reads it."""

    format: int = FORMAT
    #: For each translation, the fingerprint of its source when it was last current.
    translations: dict[str, str] = {}
    #: Those sources by fingerprint, compressed, to show what has changed since.
    sources: dict[str, str] = {}

    def source_of(self, code: str) -> str:
        try:
            packed = base64.b64decode(self.sources[self.translations[code]])
            return zlib.decompressobj().decompress(packed, 4 * MAX_TEXT_BYTES).decode()
        except (KeyError, ValueError, zlib.error):
            return ""

    def is_current(self, code: str, source: str) -> bool:
        """The stored source counts too: another release may have fingerprinted it differently."""
        now = fingerprint(source)
        return self.translations[code] == now or fingerprint(self.source_of(code)) == now

    def updated(self, code: str, source: str) -> "TranslationRecord":
        translations = self.translations | {code: fingerprint(source)}
        packed = base64.b64encode(zlib.compress(source.encode(), 9)).decode()
        sources = {fingerprint(source): packed} | self.sources
        used = {key: text for key, text in sources.items() if key in translations.values()}
        return TranslationRecord(FORMAT, translations, used)

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="deterministic")) + b"\n"


def record_path(lesson: Lesson) -> str:
    return f"{lesson.folder}/translations.json"


def load_record(reader: Reader, lesson: Lesson) -> TranslationRecord:
    path = record_path(lesson)
    if not reader.exists(path):
        return TranslationRecord()
    try:
        record = msgspec.json.decode(reader.text(path), type=TranslationRecord)
    except msgspec.DecodeError as error:
        hint = "restore it; or delete it and run: polycop translations --record " + lesson.name
        raise mistake(f"this record is damaged: {error}", Place(path), hint) from None
    if record.format != FORMAT:
        raise mistake(f"this record has format {record.format}", Place(path), "upgrade Polycop")
    return record


def source_text(reader: Reader, lesson: Lesson, code: str) -> str:
    """What a translation must follow: the source's words, and the includes that it alone uses."""
    version = lesson.versions[lesson.source]
    body = typed_body(reader, version.path)
    parts = [version.front.title, version.front.summary, body]
    translated = _includes(typed_body(reader, lesson.versions[code].path), code)
    for name in _includes(body, lesson.source):
        paths = include_paths(name, lesson.folder)
        if name not in translated:
            parts += [f"# {name}\n{reader.text(path)}" for path in filter(reader.exists, paths)]
    return "\n\n".join(parts)


def _includes(text: str, code: str) -> list[str]:
    return [jinja or quarto for jinja, quarto in _INCLUDE.findall(_LANG.sub(code, text))]


@lru_cache(maxsize=512)
def fingerprint(source: str) -> str:
    return digest(msgspec.json.encode(sections(source)))[:16]


def outdated_languages(reader: Reader, lesson: Lesson) -> list[str]:
    record = load_record(reader, lesson)
    return [
        code
        for code in lesson.versions
        if code != lesson.source and code in record.translations
        if not record.is_current(code, source_text(reader, lesson, code))
    ]
