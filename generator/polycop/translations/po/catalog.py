"""Reading and writing the PO file."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, PoFileParser, generate_po, normalize

from polycop.cache.dependencies import digest
from polycop.diagnostics import Mistake, Place, Problem, mistake

MAX_BYTES = 50_000_000
_HEADER = """\
# PRIVATE: this file holds solutions and exam questions. Do not publish it.
#
# Keep each placeholder, such as {m1}, and put it where your sentence needs it.
# The words of a link stay in their brackets: [words]{l1}. *This* is in italics,
# and **this** is bold. An empty line starts another paragraph.
#"""
_STATE = re.compile(r"\(exported as (\w+)\)")
_STRING_LINE = re.compile(rb'(?:msg\w+(?:\[\d+\])?[ \t]+)?"(?:[^"\\]|\\.)*"')
_AGAIN = "open it in a PO editor and save it again, or export it anew"


@dataclass
class Record:
    """An entry as a PO file has it."""

    context: str
    message: str
    text: str = ""
    is_fuzzy: bool = False
    #: The `state` of the translation that the course had at the export. Empty if a tool dropped it.
    exported: str = ""
    comments: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    previous: str = ""
    #: In the PO file when it is read, and in the course when it is written.
    place: Place | None = None

    @property
    def scope(self) -> str:
        return self.context.rpartition(": ")[0]


def state(text: str) -> str:
    return digest(text.encode())[:6]


class _Messages(Catalog):
    """A catalog would merge an entry that is there twice, and lose one translation."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[Message] = []

    def __setitem__(self, id: str | tuple[str, ...] | list[str], message: Message) -> None:
        if id:
            self.found.append(message)
        else:
            super().__setitem__(id, message)


def read_catalog(path: Path, name: str) -> tuple[str, list[Record], list[Record]]:
    """The file's language, its entries, and its obsolete ones. Problems call it `name`."""
    catalog = _Messages()
    if path.stat().st_size > MAX_BYTES:
        raise mistake(f"this file is over {MAX_BYTES // 10**6} MB", Place(name), "split it")
    lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
    line = 0

    def numbered() -> Iterator[bytes]:
        nonlocal line
        for line, typed in enumerate(lines, 1):
            if b"\0" in typed:
                raise UnicodeError
            # Babel would take the last letter for the missing quote.
            if typed.strip()[:1] not in b"#" and not _STRING_LINE.fullmatch(typed.strip()):
                hint = r"put each line of text between straight quotes, and write \" inside them"
                raise mistake("this is not a line of a PO file", Place(name, line), hint)
            yield typed

    try:
        PoFileParser(catalog, abort_invalid=True).parse(numbered())
    except UnicodeError:
        message = f"this file is not {catalog.charset.upper()} text"
        raise mistake(message, Place(name, line), "save it with the UTF-8 encoding") from None
    except (PoFileError, ValueError, LookupError) as error:
        cause = re.sub(r" on \d+$", "", str(error))[:120]
        raise mistake(f"cannot read this PO file: {cause}", Place(name, line), _AGAIN) from None
    records = [_record(one, name, lines) for one in catalog.found]
    seen: dict[str, Record] = {}
    for one in records:
        if (first := seen.setdefault(one.context, one)).text != one.text and one.context:
            related = ((first.place or Place(name), "the other"),)
            raise Mistake(Problem("this entry is there twice", one.place, "keep one", related))
    obsolete = [_record(one, name, lines) for one in catalog.obsolete.values()]
    return (catalog.locale_identifier or "").replace("_", "-"), records, obsolete


def _record(message: Message, name: str, lines: list[bytes]) -> Record:
    start = (message.lineno or 1) - 1
    following = range(start, len(lines))
    line = next((n for n in following if lines[n].lstrip(b"#~ ").startswith(b"msgstr")), start)
    # A long translation starts on the line after its keyword.
    if b" ".join(lines[line : line + 2]).startswith(b'msgstr "" "'):
        line += 1
    exported = _STATE.search(" ".join(message.auto_comments))
    return Record(
        message.context or "",
        message.id if isinstance(message.id, str) else message.id[0],
        message.string if isinstance(message.string, str) else "",
        message.fuzzy,
        exported[1] if exported else "",
        # Babel takes the previous source for a comment.
        [one for one in message.user_comments if not one.startswith("|")],
        place=Place(name, line + 1),
    )


def encoded(title: str, lang: str, records: Iterable[Record], obsolete: Iterable[Record]) -> bytes:
    catalog = Catalog(lang.replace("-", "_"), None, _HEADER, title, fuzzy=False)
    catalog.last_translator = catalog.language_team = catalog.msgid_bugs_address = ""
    catalog.version, catalog.revision_date = "(Polycop)", catalog.creation_date
    text = io.StringIO()
    text.writelines(generate_po(catalog, width=0))
    for record in records:
        text.writelines(_entry(record))
    for record in obsolete:
        text.writelines(f"# {comment}\n" for comment in record.comments)
        text.write("#, fuzzy\n" * record.is_fuzzy + _strings(record, "#~ ") + "\n")
    return text.getvalue().removesuffix("\n").encode()


def _entry(record: Record) -> Iterator[str]:
    """Babel's own writer wraps the previous source inside its quotes, which gettext refuses."""
    yield from (f"# {comment}\n" for comment in record.comments)
    yield from (f"#. {' '.join(note.split())}\n" for note in record.notes)
    yield f"#. (exported as {record.exported})\n"
    if record.place:
        path = f"\u2068{record.place.path}\u2069" if " " in record.place.path else record.place.path
        yield f"#: {path}:{record.place.line}\n"
    if flags := ["fuzzy"] * record.is_fuzzy + ["python-brace-format"] * _is_checkable(record):
        yield f"#, {', '.join(flags)}\n"
    if record.previous and record.is_fuzzy:
        yield f"#| msgid {normalize(record.previous, '#| ')}\n"
    yield _strings(record, "") + "\n"


def _strings(record: Record, prefix: str) -> str:
    fields = {"msgctxt": record.context, "msgid": record.message, "msgstr": record.text}
    return "".join(f"{prefix}{key} {normalize(text, prefix)}\n" for key, text in fields.items())


def _is_checkable(record: Record) -> bool:
    """With this flag, an editor marks the placeholders and notices a lost one."""
    theirs, ours = (set(re.findall(r"\{\w+\}|[{}]", t)) for t in (record.message, record.text))
    return bool(theirs) and not theirs & {"{", "}"} and (ours == theirs or not record.text)
