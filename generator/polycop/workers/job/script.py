"""Run a recipe as the main module, where pickle, doctest and multiprocessing look for its names."""

import os
import runpy
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

#: The environment variable through which a spawned process finds its job's script.
_VARIABLE = "POLYCOP_SCRIPT"


def run(code: str, path: Path) -> None:
    """`path` is absolute. The script stays the main module for the rest of this process."""
    compiled = compile(code, path, "exec", dont_inherit=True)
    main = ModuleType("__main__")
    main.__file__ = os.environ[_VARIABLE] = str(path)
    # A spawned process must start from the worker's module, which installs the tracking.
    main.__spec__ = sys.modules["__main__"].__spec__
    sys.modules["__main__"], sys.argv = main, [path.name]
    try:
        exec(compiled, vars(main))
    except SystemExit as ending:
        if ending.code not in (None, 0):
            raise


def definitions() -> dict[str, Any]:
    """In a spawned process, the names of the script that its job runs, if any."""
    path = os.environ.get(_VARIABLE)
    return runpy.run_path(path, run_name="__mp_main__") if path else {}
