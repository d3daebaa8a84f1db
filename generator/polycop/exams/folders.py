"""An exam's output folder, where teachers also keep their marks and notes."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import Path

import msgspec

from polycop.cache.atomic import write_atomically
from polycop.cache.dependencies import digest, file_digest
from polycop.diagnostics import Mistake, Place, Problem
from polycop.document.page import Files
from polycop.exams.marking_sheet import SHEET
from polycop.exams.records import RECORD, ExamRecord, Seat, Variant, read_record
from polycop.pipeline.publish import write_into, written_in

EARLIER = "earlier"
#: What each file held when it was written, to tell whether it has been edited since.
_DIGESTS = ".polycop-digests"
#: The same for the marking sheets, which no run removes.
_SHEETS = ".polycop-sheets"


def known_variants(outs: Iterable[Path], register: Path) -> list[Variant]:
    """The papers on record, in every language. The current ones come first."""
    return [one for record in _records(outs) for one in record.variants] + _registered(register)


def known_seats(outs: Iterable[Path], register: Path, seed: int) -> list[Seat]:
    """The students who were given a paper of this seed. The most recent lists come first."""
    records = [*filter(None, [read_record(_seats_of(register, seed))]), *_records(outs)]
    return [seat for record in records if record.seed == seed for seat in record.students]


def _records(outs: Iterable[Path]) -> Iterator[ExamRecord]:
    patterns = (f"*/{RECORD}", f"*/{EARLIER}/**/*.json")
    paths = [path for pattern in patterns for out in outs for path in sorted(out.glob(pattern))]
    return filter(None, map(read_record, paths))


def _seats_of(register: Path, seed: int) -> Path:
    return register.with_suffix(f".seed-{seed}.students")


def register_codes(register: Path, record: ExamRecord) -> None:
    """Remember the codes in the course itself, since the next run may have another --out."""
    codes = (Variant(one.number, one.code, (), one.digest) for one in record.variants)
    known = sorted({*_registered(register), *codes}, key=lambda v: (v.number, v.code, v.digest))
    write_atomically(register, msgspec.json.encode(known))
    if record.students:
        seats = msgspec.structs.replace(record, variants=())
        write_atomically(_seats_of(register, record.seed), seats.encoded())


def write(folders: Mapping[Path, Files], record: ExamRecord) -> Iterator[str]:
    """Write each folder, and say where anything that it held has gone."""
    sheets = {folder: files[SHEET] for folder, files in folders.items() if SHEET in files}
    folders = {
        folder: {name: data for name, data in files.items() if name != SHEET}
        for folder, files in folders.items()
    }
    foreign = [path for folder, files in folders.items() for path in _foreign(folder, files)]
    if foreign:
        message = "Polycop did not write this file, and will not overwrite it"
        hint = "move it away, or choose another --out"
        raise Mistake(*(Problem(message, Place(os.path.relpath(p)), hint) for p in foreign[:10]))
    for folder, files in folders.items():
        yield from _write(folder, files, record)
    for folder, sheet in sheets.items():
        yield from _write_sheet(folder, sheet)


def _write_sheet(folder: Path, sheet: bytes) -> Iterator[str]:
    """A sheet that has been typed in is not even moved: it may be open, or linked to."""
    blank = _digests(folder / _SHEETS)
    names = chain([SHEET], (SHEET.replace(".", f"-{number}.") for number in count(2)))
    for name in names:
        exists = os.path.lexists(folder / name)
        if exists and blank.get(name) == digest(sheet):
            return
        if not exists or file_digest(folder / name) in (blank.get(name), digest(sheet)):
            break
    write_atomically(folder / name, sheet)
    write_atomically(folder / _SHEETS, msgspec.json.encode(blank | {name: digest(sheet)}))
    if name != SHEET:
        yield f"{os.path.relpath(folder / SHEET)} stays as you left it. The new sheet is {name}."


def _write(folder: Path, files: Files, record: ExamRecord) -> Iterator[str]:
    before, now = _digests(folder / _DIGESTS), {name: digest(data) for name, data in files.items()}
    ours = sorted({*written_in(folder), RECORD})
    found = {name: file_digest(folder / name) for name in ours if (folder / name).is_file()}
    # With no digest, as after version 0.1, any file may have been edited.
    edited = [name for name in found if found[name] not in (before.get(name), now.get(name))]
    # An edited file stays in place while there is nothing new to put there.
    staying = [name for name in edited if name in now and before.get(name) == now[name]]
    if moving := [name for name in edited if name not in staying]:
        aside = _move_aside(folder, moving)
        listed = ", ".join(moving) if len(moving) <= 3 else f"{len(moving)} files"
        yield f"Moved to {os.path.relpath(aside)}, to keep your changes if any: {listed}."
    if kept := _keep_record(folder, record):
        yield f"The answers to the papers replaced are in {os.path.relpath(kept)}."
    write_into(folder, files | {name: (folder / name).read_bytes() for name in staying})
    write_atomically(folder / _DIGESTS, msgspec.json.encode(now))


def _foreign(folder: Path, files: Files) -> Iterator[Path]:
    """The user's own files that are in the way. A record that was put back is not one."""
    ours = written_in(folder) | ({RECORD} if read_record(folder / RECORD) else set())
    for name, data in files.items():
        path = folder / name
        if name not in ours and os.path.lexists(path) and file_digest(path) != digest(data):
            yield path


def _move_aside(folder: Path, names: list[str]) -> Path:
    places = (folder / EARLIER / f"files-{number}" for number in count(1))
    aside = next(place for place in places if not os.path.lexists(place))
    for name in names:
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).rename(aside / name)
    return aside


def _keep_record(folder: Path, record: ExamRecord) -> Path | None:
    """Keep the record of papers that this run does not make: students may have sat them."""
    earlier = read_record(folder / RECORD)
    if not earlier or {one.code for one in earlier.variants} <= {v.code for v in record.variants}:
        return None
    data = (folder / RECORD).read_bytes()
    path = folder / EARLIER / f"seed-{earlier.seed}-{digest(data)[:8]}.json"
    if not path.exists():
        write_atomically(path, data)
    return path


def _digests(path: Path) -> dict[str, str]:
    with contextlib.suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
    return {}


def _registered(register: Path) -> list[Variant]:
    with contextlib.suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(register.read_bytes(), type=list[Variant])
    return []
