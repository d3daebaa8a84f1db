"""Put finished files in place, all at once, and touch nothing that Polycop did not write."""

import contextlib
import ctypes
import os
import shutil
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from polycop.cache.atomic import write_atomically
from polycop.cache.dependencies import digest, file_digest
from polycop.diagnostics import Mistake, Place, Problem

#: Lists what Polycop wrote. It is kept with the output, because the cache may be deleted.
MANIFEST = ".polycop-files"


def written_in(folder: Path) -> set[str]:
    """The names in a folder's manifest, except any that would lead out of it."""
    try:
        names = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return set()
    paths = ((name, Path(name)) for name in names if name)
    return {name for name, path in paths if not path.anchor and ".." not in path.parts}


def swap_in(outputs: Mapping[Path, tuple[Mapping[str, bytes], Collection[str]]]) -> None:
    """Make each folder hold its new files and its kept ones. None changes until all are ready."""
    ready: list[tuple[Path, Path]] = []
    try:
        for folder, (files, kept) in outputs.items():
            folder = folder.resolve()
            changed, stale = _differences(folder, files, kept)
            if changed or stale:
                ready.append((staging := _beside(folder, "new"), folder))
                _stage(folder, staging, changed, stale)
                (staging / MANIFEST).write_bytes(_manifest({*files, *kept}))
        for staging, folder in ready:
            _exchange(staging, folder)
    finally:
        for staging, _ in ready:
            shutil.rmtree(staging, ignore_errors=True)


def recover(folder: Path) -> None:
    """Clear what a killed build left beside a folder."""
    folder = folder.resolve()
    if not folder.exists() and _beside(folder, "old").exists():
        _beside(folder, "old").rename(folder)
    for role in ("old", "new"):
        shutil.rmtree(_beside(folder, role), ignore_errors=True)


def write_into(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write into a folder of the user's choosing, which cannot be swapped as a whole."""
    changed, stale = _differences(folder, files, ())
    # List the files first: after an interruption they must still count as ours.
    write_atomically(folder / MANIFEST, _manifest({*files, *stale}))
    for name, data in changed.items():
        write_atomically(folder / name, data)
    _remove(folder, stale)
    write_atomically(folder / MANIFEST, _manifest(files))


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One build at a time. The system releases the lock however the process ends."""
    from filelock import FileLock  # Slow to import, and most commands take no lock.

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        yield


def _differences(
    folder: Path, files: Mapping[str, bytes], kept: Collection[str]
) -> tuple[dict[str, bytes], set[str]]:
    """The files to write, and those of ours to remove."""
    ours = written_in(folder)
    changed = {
        name: data for name, data in files.items() if file_digest(folder / name) != digest(data)
    }
    if foreign := [name for name in changed if name not in ours and os.path.lexists(folder / name)]:
        hint = "move it away, or choose another output folder"
        message = "Polycop did not write this file, and will not overwrite it"
        raise Mistake(*(Problem(message, Place(str(folder / name)), hint) for name in foreign[:10]))
    return changed, ours - {*files, *kept}


def _stage(folder: Path, staging: Path, changed: Mapping[str, bytes], stale: set[str]) -> None:
    if folder.exists():
        shutil.copytree(folder, staging, symlinks=True, copy_function=_link)
    # These are links to the published files: writing through them would change those.
    _remove(staging, {*changed, *stale, MANIFEST})
    staging.mkdir(parents=True, exist_ok=True)
    for name, data in changed.items():
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).write_bytes(data)


def _remove(folder: Path, names: Collection[str]) -> None:
    for name in names:
        (folder / name).unlink(missing_ok=True)
    parents = {parent for name in names for parent in Path(name).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with contextlib.suppress(OSError):
            (folder / parent).rmdir()


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # Memory sticks and some network drives have no hard links.
        shutil.copy2(source, target)


def _exchange(staging: Path, folder: Path) -> None:
    if not folder.exists():
        staging.rename(folder)
    elif not _exchange_in_one_step(os.fsencode(staging), os.fsencode(folder)):
        folder.rename(old := _beside(folder, "old"))
        staging.rename(folder)
        old.rename(staging)


def _exchange_in_one_step(first: bytes, second: bytes) -> bool:
    """Swap two folders atomically. False where the system or the file system cannot."""
    current_folder, exchange = -100, 2  # AT_FDCWD, and RENAME_EXCHANGE or RENAME_SWAP.
    with contextlib.suppress(AttributeError):
        if sys.platform == "linux":
            rename = ctypes.CDLL(None).renameat2
            return not rename(current_folder, first, current_folder, second, exchange)
        if sys.platform == "darwin":
            return not ctypes.CDLL(None).renamex_np(first, second, exchange)
    return False


def _beside(folder: Path, role: str) -> Path:
    return folder.with_name(f".{folder.name}.polycop-{role}")


def _manifest(names: Collection[str]) -> bytes:
    return "".join(f"{name}\n" for name in sorted(names)).encode()
