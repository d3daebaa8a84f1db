"""Make cells or a recipe the main module, where pickle and multiprocessing look for their names."""

import os
import runpy
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

#: The environment variable through which a spawned process finds its job's script.
_VARIABLE = "POLYCOP_SCRIPT"


def become_main(main: ModuleType, worker: ModuleType, path: Path | None = None) -> None:
    """For the rest of this process. `path` is a recipe's file, and is absolute."""
    # A spawned process must start from the worker's module, which installs the tracking.
    main.__spec__, main.__doc__ = worker.__spec__, None
    sys.modules["__main__"], sys.argv = main, [path.name if path else "ipython"]
    if path:
        main.__file__ = os.environ[_VARIABLE] = str(path)


def definitions() -> dict[str, Any]:
    """In a spawned process, the names of the script that its job runs, if any."""
    path = os.environ.get(_VARIABLE)
    return runpy.run_path(path, run_name="__mp_main__") if path else {}
