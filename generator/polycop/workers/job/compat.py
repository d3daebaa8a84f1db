"""Every private name of Python and of libraries that jobs use, and every patch of a class.

The patches last for the rest of the job's process.
"""

import os
import random
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path, PurePath
from types import ModuleType, SimpleNamespace
from typing import Any

from polycop.cache.dependencies import digest
from polycop.diagnostics import Mistake, environment_problem
from polycop.versions import internals_of, require

#: The packages in whose frames an import lists folders.
IMPORT_PACKAGES = ("importlib", "_frozen_importlib_external")
#: The packages between the code that reads a variable and `os.environ.__getitem__`.
ENVIRON_PACKAGES = ("os", "collections", "_collections_abc", "posixpath", "ntpath", "pathlib")
#: The audit events of a new thread. Python 3.13 added the second.
THREAD_EVENTS = ("_thread.start_new_thread", "_thread.start_joinable_thread")

#: The frame so many calls up. `inspect.stack` would read the source file of every frame.
frame_at = sys._getframe

#: Takes a function and returns the one to use in its place.
Wrapper = Callable[[Callable[..., Any]], Callable[..., Any]]


def set_numpy_seed_source(getrandbits: Callable[[int], int]) -> None:
    """`default_rng()` and `RandomState()` take their seeds from here, not from `np.random.seed`."""
    with internals_of("numpy"):
        module: Any = import_module("numpy.random.bit_generator")
        require(module, "randbits")
    module.randbits = getrandbits


def wrap_urandom(wrap: Wrapper) -> None:
    """`secrets` and `random.SystemRandom` call an alias that `random` made at its import."""
    if not hasattr(random, "_urandom"):
        version = sys.version.split()[0]
        message = f"Polycop does not work with Python {version}: random._urandom is gone"
        hint = "your course is not at fault; upgrade Polycop, or use an earlier Python"
        raise Mistake(environment_problem(message, hint))
    os.urandom = random._urandom = wrap(os.urandom)


def wrap_random_seed(wrap: Wrapper) -> None:
    """`random.Random()` seeds itself from the system, in compiled code."""
    random.Random.seed = wrap(random.Random.seed)  # type: ignore[method-assign]


def wrap_environ_lookup(wrap: Wrapper) -> None:
    """No audit event reports that a variable is read. Every way to read one ends here."""
    environ = type(os.environ)
    environ.__getitem__ = wrap(environ.__getitem__)  # type: ignore[method-assign]


def wrap_path_to_string(wrap: Wrapper) -> None:
    """A path becomes a string before compiled code opens it, which no audit event reports."""
    PurePath.__str__ = wrap(PurePath.__str__)  # type: ignore[method-assign]


def adapt_libraries(scratch: Path) -> None:
    """Keep earlier runs and the time out of results. `scratch` is the job's temporary folder."""
    on_import("joblib.memory", partial(_empty_disk_caches, scratch))
    on_import("statsmodels.iolib.summary2", _stop_clock)


def _stop_clock(module: Any) -> None:
    """`summary2()` prints the time, and has no option to leave it out."""
    module.datetime = SimpleNamespace(datetime=SimpleNamespace(now=lambda: datetime(1970, 1, 1)))


def _empty_disk_caches(scratch: Path, module: Any) -> None:
    """joblib compares a function's own code and arguments, but not its helpers or its files."""
    initialise = module.Memory.__init__

    @wraps(initialise)
    def redirected(memory: object, location: Any = None, *others: Any, **options: Any) -> None:
        if isinstance(location, str | os.PathLike):
            location = str(scratch / digest(os.fsencode(location)))
        initialise(memory, location, *others, **options)

    module.Memory.__init__ = redirected


def on_import(name: str, adapt: Callable[[Any], None]) -> None:
    """Call `adapt` with a module, now if it is loaded, or else when it is imported."""
    if name in sys.modules:
        adapt(sys.modules[name])
    else:
        sys.meta_path.insert(0, _OnImport(name, adapt))


class _OnImport:
    def __init__(self, name: str, adapt: Callable[[ModuleType], None]) -> None:
        self._name = name
        self._adapt = adapt

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == self._name else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_adapt(module: ModuleType) -> None:
                execute(module)
                self._adapt(module)

            spec.loader.exec_module = execute_and_adapt  # type: ignore[method-assign]
        return spec
