"""Notice when a cache of the author's own, such as a pickle saved if missing, is out of date."""

from collections.abc import Iterable

from polycop.cache.dependencies import THIS_BUILD, Fingerprints, digest, file_digest
from polycop.cache.store import Cache, Entry
from polycop.diagnostics import mistake


def remember(cache: Cache, now: Fingerprints, saved: Iterable[str], read: dict[str, str]) -> None:
    """Note the files from which a job computed those that it saved. A download has none."""
    for path in () if THIS_BUILD in read else saved:
        files = {name: state for name, state in read.items() if name.startswith("file:")}
        files.pop(f"file:{path}", None)
        cache.put(_key(f"file:{path}"), Entry(files, file_digest(now.root / path).encode()))


def origins(cache: Cache, now: Fingerprints, read: dict[str, str]) -> dict[str, str]:
    """What the saved files among those that a job read were computed from. It must still hold."""
    found: dict[str, str] = {}
    for name, state in read.items():
        entry = cache.get(_key(name)) if name.startswith("file:") else None
        if entry and entry.payload == state.encode():
            if change := now.first_change(entry.dependencies):
                message = (
                    f"{name.partition(':')[2]} was saved by an earlier run, and {change} since"
                )
                raise mistake(message, hint="delete that file, so that it is computed again")
            found |= entry.dependencies
    return found


def _key(dependency: str) -> str:
    return digest(f"saved {dependency}".encode())
