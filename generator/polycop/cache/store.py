"""A disposable store of results. A damaged entry is a miss."""

import contextlib
from pathlib import Path

from msgspec import DecodeError, Struct, msgpack

from polycop.cache.atomic import write_atomically
from polycop.cache.dependencies import DIGEST_LENGTH, digest, files_under

#: Past this size, the oldest entries go.
MAX_BYTES = 1 << 30


class Entry(Struct, frozen=True):
    """An encoded result, with the fingerprints of the dependencies that it was made from."""

    dependencies: dict[str, str]
    payload: bytes


class Cache:
    """The entries of build/cache, by key: jobs' results and outputs' receipts."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of(cls, course: Path) -> "Cache":
        return cls(course / "build" / "cache")

    def get(self, key: str) -> Entry | None:
        try:
            stored = self._path(key).read_bytes()
            body = stored[DIGEST_LENGTH:]
            if stored[:DIGEST_LENGTH] == digest(body).encode():
                return msgpack.decode(body, type=Entry)
        except (OSError, DecodeError):
            pass
        return None

    def put(self, key: str, entry: Entry) -> None:
        body = msgpack.encode(entry)
        # A cache that cannot be written only makes the next build slower.
        with contextlib.suppress(OSError):
            write_atomically(self._path(key), digest(body).encode() + body)

    def dependency(self, key: str, entry: Entry) -> dict[str, str]:
        """A dependency that changes when this entry is replaced or removed."""
        return {f"result:build/cache/{key[:2]}/{key}": digest(msgpack.encode(entry))}

    def trim(self) -> None:
        with contextlib.suppress(OSError):
            entries = [(path.stat(), path) for path in files_under(self.folder)]
            excess = sum(status.st_size for status, _ in entries) - MAX_BYTES
            for status, path in sorted(entries, key=lambda entry: entry[0].st_mtime):
                if excess <= 0:
                    break
                path.unlink()
                excess -= status.st_size

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / key
