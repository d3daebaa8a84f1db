"""Make code that its author did not seed give one result, on every run and every machine."""

# ruff: noqa: NPY002

import os
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

from numpy import random as numpy_random

from polycop.workers.job.libraries import KNOWN, calling_package

#: Where NumPy's `default_rng()` and `RandomState()`, and `random.Random()`, get their seeds.
_seeds = random.Random(0)
_seed = random.Random.seed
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


def _unseed() -> None:
    """A fork would otherwise repeat the draws of its siblings, which it does not in plain Python.

    No seed would do: which process gets which piece of work is a matter of timing.
    """
    _seed(_seeds)


def make_deterministic(on_entropy: Callable[[], None], is_second_run: bool) -> None:
    """For the rest of this process. `on_entropy` is called for randomness that cannot be seeded."""

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        # The names of temporary files must still differ between processes.
        if a is None and calling_package("random") != "tempfile":
            a = _seeds.getrandbits(128)
        _seed(generator, a, version)

    def urandom(size: int, /) -> bytes:
        if calling_package("random", "secrets", "uuid") not in KNOWN:
            on_entropy()
        return system_random(size)

    system_random, system_time, system_time_ns = os.urandom, time.time, time.time_ns
    random.seed(0)
    numpy_random.seed(0)
    numpy_random.bit_generator.randbits = _seeds.getrandbits  # type: ignore[attr-defined]
    random.Random.seed = seed  # type: ignore[method-assign, assignment]
    os.urandom = random._urandom = urandom  # type: ignore[attr-defined]
    if is_second_run:
        time.time = lambda: system_time() + _CLOCK_SHIFT
        time.time_ns = lambda: system_time_ns() + _CLOCK_SHIFT * 10**9
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=on_entropy, after_in_child=_unseed)


def sort_listings() -> None:
    """Each file system lists a folder in its own order, and rows would be joined in that order."""
    listdir, scandir = os.listdir, os.scandir

    def sorted_scandir(path: Any = None) -> "_Entries":
        with scandir(path) as entries:
            return _Entries(sorted(entries, key=lambda entry: entry.name))

    os.listdir = lambda path=None: sorted(listdir(path))  # type: ignore[assignment]
    os.scandir = sorted_scandir  # type: ignore[assignment]


class _Entries:
    """What `os.scandir` returns: an iterator that is also a context manager."""

    def __init__(self, entries: list[os.DirEntry[str]]) -> None:
        self._entries = iter(entries)

    def __next__(self) -> os.DirEntry[str]:
        return next(self._entries)

    def __iter__(self) -> Iterator[os.DirEntry[str]]:
        return self

    def __enter__(self) -> "_Entries":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())
