"""Notice that a build has nothing to do, before any of the pipeline is imported."""

from collections.abc import Mapping
from pathlib import Path

from polycop.cache.dependencies import Fingerprints, digest
from polycop.cache.store import Cache, Entry


def is_up_to_date(root: Path, request: object) -> bool:
    """Whether the same build was done before, and nothing that it read or wrote has changed."""
    entry = Cache.of(root).get(_key(request))
    return entry is not None and not Fingerprints(root).first_change(entry.dependencies)


def remember(root: Path, request: object, dependencies: Mapping[str, str]) -> None:
    Cache.of(root).put(_key(request), Entry(dict(dependencies), b""))


def _key(request: object) -> str:
    return digest(f"up_to_date {request!r}".encode())
