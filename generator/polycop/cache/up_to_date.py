"""Notice that a build has nothing to do, before any of the pipeline is imported."""

from collections.abc import Mapping
from pathlib import Path

from polycop.cache.facts import Facts, digest
from polycop.cache.store import Cache, Entry


def is_up_to_date(root: Path, request: object) -> bool:
    """Whether this very build has been done, and all that it read and wrote is as it left it."""
    entry = Cache.of(root).get(_key(request))
    return entry is not None and not Facts(root).first_change(entry.facts)


def remember(root: Path, request: object, facts: Mapping[str, str]) -> None:
    Cache.of(root).put(_key(request), Entry(dict(facts), b""))


def _key(request: object) -> str:
    return digest(f"up_to_date {request!r}".encode())
