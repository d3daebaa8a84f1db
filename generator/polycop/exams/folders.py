"""An exam's output folder, where teachers also keep their marks and notes."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path

import msgspec

from polycop.cache.atomic import write_atomically
from polycop.cache.dependencies import digest, file_digest
from polycop.diagnostics import Mistake, Place, Problem
from polycop.document.page import Files
from polycop.exams.records import RECORD, ExamRecord, Variant, read_record
from polycop.pipeline.publish import write_into, written_in

EARLIER = "earlier"
#: What each file held when it was written, to tell whether it has been edited since.
_DIGESTS = ".polycop-digests"


def known_variants(outs: Iterable[Path], register: Path) -> list[Variant]:
    """The papers on record, in every language. The current ones come first."""
    patterns = (f"*/{RECORD}", f"*/{EARLIER}/**/*.json")
    paths = [path for pattern in patterns for out in outs for path in sorted(out.glob(pattern))]
    records = filter(None, map(read_record, paths))
    return [one for record in records for one in record.variants] + _registered(register)


def register_codes(register: Path, record: ExamRecord) -> None:
    """Remember the codes in the course itself, since the next run may have another --out."""
    codes = (Variant(one.number, one.code, (), one.digest) for one in record.variants)
    known = sorted({*_registered(register), *codes}, key=lambda v: (v.number, v.code, v.digest))
    write_atomically(register, msgspec.json.encode(known))


def write(folders: Mapping[Path, Files], record: ExamRecord) -> Iterator[str]:
    """Write each folder, and say where anything that it held has gone."""
    foreign = [path for folder, files in folders.items() for path in _foreign(folder, files)]
    if foreign:
        message = "Polycop did not write this file, and will not overwrite it"
        hint = "move it away, or choose another --out"
        raise Mistake(*(Problem(message, Place(os.path.relpath(p)), hint) for p in foreign[:10]))
    for folder, files in folders.items():
        yield from _write(folder, files, record)


def _write(folder: Path, files: Files, record: ExamRecord) -> Iterator[str]:
    before, now = _digests(folder), {name: digest(data) for name, data in files.items()}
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


def _digests(folder: Path) -> dict[str, str]:
    with contextlib.suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((folder / _DIGESTS).read_bytes(), type=dict[str, str])
    return {}


def _registered(register: Path) -> list[Variant]:
    with contextlib.suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(register.read_bytes(), type=list[Variant])
    return []
