"""Which files are the author's, and which libraries' behaviour we know."""

import os
import site
import sys
import sysconfig
from pathlib import Path
from types import FrameType

from polycop.cache.dependencies import names_in
from polycop.resources import PACKAGE, THEME
from polycop.workers.job import compat

#: Importing these changes no result, and they read files and draw random numbers through Python.
SCIENTIFIC = frozenset(
    ("matplotlib", "mpl_toolkits", "numpy", "pandas", "polycop", "scipy", "seaborn", "sklearn",
     "statsmodels")
)  # fmt: skip
#: What those and Polycop import for themselves.
SUPPORTING = frozenset(
    ("PIL", "babel", "cloudpickle", "contourpy", "cycler", "dateutil", "fontTools", "formulaic",
     "joblib", "kiwisolver", "markupsafe", "msgspec", "narwhals", "packaging", "patsy", "psutil",
     "pyparsing", "python_calamine", "six", "threadpoolctl", "tzdata", "uharfbuzz")
)  # fmt: skip
#: What runs cells.
SHELL = frozenset(
    ("IPython", "asttokens", "decorator", "executing", "ipython_pygments_lexers", "jedi",
     "matplotlib_inline", "parso", "pexpect", "prompt_toolkit", "ptyprocess", "pure_eval",
     "pygments", "stack_data", "traitlets", "typing_extensions", "wcwidth")
)  # fmt: skip
KNOWN = SCIENTIFIC | SUPPORTING | SHELL | sys.stdlib_module_names

_SITE = tuple(
    folder + os.sep
    for folder in {
        *(sysconfig.get_path(name) for name in ("purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        # Such as a folder of `pip install --target`, or another environment's.
        *(
            entry
            for entry in sys.path
            if Path(entry).is_absolute()
            and not Path.cwd().is_relative_to(entry)
            and any(name.endswith(".dist-info") for name in names_in(entry))
        ),
    }
    # On Windows the list also holds the environment's own folder.
    if folder != sys.prefix
)
_BUILT_IN = tuple(
    f"{folder}{os.sep}"
    for folder in (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"), PACKAGE, THEME)
)


def is_installed(path: str) -> bool:
    """Whether this absolute path belongs to Python, to Polycop or to an installed package."""
    return (path + os.sep).startswith(_SITE + _BUILT_IN)


def holds_installation(folder: str) -> bool:
    """Whether Python, Polycop or installed packages are somewhere under this absolute path."""
    return any(one.startswith(folder.rstrip(os.sep) + os.sep) for one in _SITE + _BUILT_IN)


def is_versioned(path: str) -> bool:
    """Whether this file changes only with a version number. An author's own package may not."""
    for folder in _SITE:
        if (path + os.sep).startswith(folder):
            top = path[len(folder) :].partition(os.sep)[0]
            is_metadata = not top or top.endswith((".dist-info", ".egg-info"))
            return is_metadata or top.partition(".")[0] in KNOWN
    return (path + os.sep).startswith(_BUILT_IN)


def course_path(path: str, root: Path) -> str:
    """An absolute path as dependencies and problems give it: relative, if it is in the course."""
    file = Path(path)
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


def package_of(module: str) -> str:
    return module.partition(".")[0]


def calling_package(*through: str) -> str:
    """The package that caused the event being handled, looking past the packages in `through`."""
    frame: FrameType | None = compat.frame_at(1)
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if not module.startswith(__package__) and package_of(module) not in through:
            # A recipe and a worker both run under this name.
            return "" if module == "__main__" else package_of(module)
        frame = frame.f_back
    return ""
