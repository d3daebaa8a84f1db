"""Keep the files that cells wrote with their run, since a later run may write others there."""

from collections.abc import Iterable
from pathlib import Path

from polycop.cache.dependencies import file_digest
from polycop.results.cells import Written

#: Of one run. Past it only digests are kept, as every edit to the lesson reads the whole run.
MAX_KEPT_BYTES = 10_000_000


def written_files(root: Path, paths: Iterable[str]) -> dict[str, Written]:
    sizes = {path: (root / path).stat().st_size for path in paths if (root / path).is_file()}
    kept, room = {}, MAX_KEPT_BYTES
    for path in sorted(sizes, key=lambda path: (sizes[path], path)):
        room -= sizes[path]
        data = (root / path).read_bytes() if room >= 0 else None
        kept[path] = Written(file_digest(root / path), data)
    return kept
