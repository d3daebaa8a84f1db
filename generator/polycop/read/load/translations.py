"""The record, in each lesson's folder, of the source that its translations were made from."""

import base64
import re
import zlib
from functools import lru_cache

import msgspec
from msgspec import Struct

from polycop.cache.atomic import write_atomically
from polycop.cache.dependencies import digest
from polycop.cache.reader import MAX_TEXT_BYTES, Reader
from polycop.diagnostics import Place, mistake
from polycop.document.course import Lesson
from polycop.read.load.sections import sections
from polycop.read.sources import lesson_text, typed_body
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
    #: For a source that is a notebook, the Markdown that it became, which a PO file is made from.
    notebooks: dict[str, str] | msgspec.UnsetType = msgspec.UNSET

    def source_of(self, code: str) -> str:
        return _unpacked(self.sources.get(self.translations.get(code, ""), ""))

    def notebook_of(self, code: str) -> str:
        return _unpacked((self.notebooks or {}).get(self.translations.get(code, ""), ""))

    def is_current(self, code: str, source: str) -> bool:
        """The stored source counts too: another release may have fingerprinted it differently."""
        now = fingerprint(source)
        return self.translations[code] == now or fingerprint(self.source_of(code)) == now

    def updated(self, code: str, source: str, notebook: str = "") -> "TranslationRecord":
        translations = self.translations | {code: fingerprint(source)}

        def used(text: str, known: dict[str, str]) -> dict[str, str]:
            texts = ({translations[code]: _packed(text)} if text else {}) | known
            return {key: one for key, one in texts.items() if key in translations.values()}

        notebooks = used(notebook, self.notebooks or {}) or msgspec.UNSET
        return TranslationRecord(FORMAT, translations, used(source, self.sources), notebooks)

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="deterministic")) + b"\n"


def _packed(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def _unpacked(packed: str) -> str:
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(packed), 4 * MAX_TEXT_BYTES)
        return data.decode()
    except (ValueError, zlib.error):
        return ""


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


def record_current(reader: Reader, lesson: Lesson, code: str) -> None:
    path = lesson.versions[lesson.source].path
    notebook = lesson_text(reader, path) if Place(path).in_notebook else ""
    record = load_record(reader, lesson).updated(code, source_text(reader, lesson, code), notebook)
    write_atomically(reader.root / record_path(lesson), record.encoded())


def source_text(reader: Reader, lesson: Lesson, code: str) -> str:
    return "\n\n".join(source_parts(reader, lesson, code))


def source_parts(reader: Reader, lesson: Lesson, code: str) -> list[str]:
    """What a translation must follow: title, summary, body, and what the source alone includes."""
    version = lesson.versions[lesson.source]
    body = typed_body(reader, version.path)
    parts = [version.front.title, version.front.summary, body]
    translated = included_names(typed_body(reader, lesson.version(code).path), code)
    for name in included_names(body, lesson.source):
        paths = include_paths(name, lesson.folder)
        if name not in translated:
            parts += [f"# {name}\n{reader.text(path)}" for path in filter(reader.exists, paths)]
    return parts


def split_source(text: str, source_language: str) -> list[str]:
    """`source_parts`, from the text that a record keeps. The includes come as one."""
    title, summary, rest = [*text.split("\n\n", 2), "", ""][:3]
    starts = (rest.find(f"\n\n# {name}\n") for name in included_names(rest, source_language))
    end = min((start for start in starts if start >= 0), default=len(rest))
    return [title, summary, rest[:end], rest[end:]]


def included_names(text: str, code: str) -> list[str]:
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
