"""Change the few habits of libraries that would make a result depend on when it was computed."""

import sys
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial, wraps
from importlib.machinery import ModuleSpec, PathFinder
from os import PathLike, fsencode
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from polycop.cache.facts import digest
from polycop.workers.job.libraries import calling_package


def adapt_libraries(scratch: Path) -> None:
    """For the rest of this process. `scratch` is a folder that goes when the job ends."""
    _OnImport("joblib.memory", partial(_empty_disk_caches, scratch))
    # The summaries of statsmodels are headed with the time at which they were printed.
    _OnImport("statsmodels.iolib.summary2", _stop_clock)
    localtime = time.localtime

    def stopped_localtime(seconds: Any = None, /) -> time.struct_time:
        is_stamp = seconds is None and calling_package() == "statsmodels"
        return time.gmtime(0) if is_stamp else localtime(seconds)

    time.localtime = stopped_localtime


def _stop_clock(module: Any) -> None:
    module.datetime = SimpleNamespace(datetime=SimpleNamespace(now=lambda: datetime(1970, 1, 1)))


def _empty_disk_caches(scratch: Path, module: Any) -> None:
    """joblib compares a function's own code and arguments, but not its helpers or its files."""
    initialise = module.Memory.__init__

    @wraps(initialise)
    def redirected(memory: object, location: Any = None, *others: Any, **options: Any) -> None:
        if isinstance(location, str | PathLike):
            location = str(scratch / digest(fsencode(location)))
        initialise(memory, location, *others, **options)

    module.Memory.__init__ = redirected


class _OnImport:
    """Calls `adapt` with a module, now if it is loaded, or else when it is imported."""

    def __init__(self, name: str, adapt: Callable[[ModuleType], None]) -> None:
        self._name = name
        self._adapt = adapt
        if name in sys.modules:
            adapt(sys.modules[name])
        else:
            sys.meta_path.insert(0, self)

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
