"""Make code that its author did not seed give one result, on every run and every machine."""

# ruff: noqa: NPY002

import os
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

from numpy import random as numpy_random

from polycop.workers.job import compat
from polycop.workers.job.libraries import KNOWN, calling_package

#: Where NumPy's `default_rng()` and `RandomState()`, and `random.Random()`, get their seeds.
_seeds = random.Random(0)
_original_seed = random.Random.seed
#: The second run of a job sees a later clock, so that a seed made of whole seconds differs too.
_CLOCK_SHIFT = 7


def checkpoint() -> Callable[[], None]:
    """A function that puts the shared generators back as they are now."""
    python, seeds, numpy = random.getstate(), _seeds.getstate(), numpy_random.get_state()

    def rewind() -> None:
        random.setstate(python)
        _seeds.setstate(seeds)
        numpy_random.set_state(numpy)

    return rewind


def _reseed_from_system() -> None:
    """A fork would otherwise repeat the draws of its siblings, which it does not in plain Python.

    A fixed seed would not help: timing decides which process gets which piece of work.
    """
    _original_seed(_seeds)


def make_deterministic(on_entropy: Callable[[], None], is_second_run: bool) -> None:
    """For the rest of this process. `on_entropy` is called for randomness that cannot be seeded."""

    def seeded(original: Callable[..., None]) -> Callable[..., None]:
        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            # The names of temporary files must still differ between processes.
            if a is None and calling_package("random") != "tempfile":
                a = _seeds.getrandbits(128)
            original(generator, a, version)

        return seed

    def reported(original: Callable[[int], bytes]) -> Callable[[int], bytes]:
        def urandom(size: int, /) -> bytes:
            if calling_package("random", "secrets", "uuid") not in KNOWN:
                on_entropy()
            return original(size)

        return urandom

    system_time, system_time_ns = time.time, time.time_ns
    random.seed(0)
    numpy_random.seed(0)
    compat.set_numpy_seed_source(_seeds.getrandbits)
    compat.wrap_random_seed(seeded)
    compat.wrap_urandom(reported)
    if is_second_run:
        time.time = lambda: system_time() + _CLOCK_SHIFT
        time.time_ns = lambda: system_time_ns() + _CLOCK_SHIFT * 10**9
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=on_entropy, after_in_child=_reseed_from_system)


def fix_time_stamps() -> None:
    """The `summary()` of statsmodels prints the time, and has no option to leave it out."""
    localtime = time.localtime

    def stopped_localtime(seconds: Any = None, /) -> time.struct_time:
        is_stamp = seconds is None and calling_package() == "statsmodels"
        return time.gmtime(0) if is_stamp else localtime(seconds)

    time.localtime = stopped_localtime


def sort_listings() -> None:
    """Each file system lists a folder in its own order, and rows would be joined in that order."""
    listdir, scandir = os.listdir, os.scandir

    def sorted_scandir(path: Any = None) -> "_SortedEntries":
        with scandir(path) as entries:
            return _SortedEntries(sorted(entries, key=lambda entry: entry.name))

    os.listdir = lambda path=None: sorted(listdir(path))  # type: ignore[assignment]
    os.scandir = sorted_scandir  # type: ignore[assignment]


class _SortedEntries:
    """What `os.scandir` returns: an iterator that is also a context manager."""

    def __init__(self, entries: list[os.DirEntry[str]]) -> None:
        self._entries = iter(entries)

    def __next__(self) -> os.DirEntry[str]:
        return next(self._entries)

    def __iter__(self) -> Iterator[os.DirEntry[str]]:
        return self

    def __enter__(self) -> "_SortedEntries":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())
