"""The worker's task: one document, printed."""

import contextlib
import ctypes.util
import gc
import io
import sys
from collections.abc import Callable, Iterator
from functools import cache

from polycop.diagnostics import mistake
from polycop.document.art import PrintRequest

INSTALL_PANGO = """install it, or build with --format html
Debian, Ubuntu: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
Fedora: sudo dnf install pango
macOS: brew install pango, then export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib
Windows: install MSYS2, then pacman -S mingw-w64-ucrt-x86_64-pango"""


def warm_up() -> None:
    _printer()


def print_pdf(request: PrintRequest) -> bytes:
    # Layout makes many objects that live to the end, so one look for garbage then is enough.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _printer()(request)
    finally:
        gc.collect(0)
        if collecting:
            gc.enable()


@cache
def _printer() -> Callable[[PrintRequest], bytes]:
    try:
        # WeasyPrint prints advice of its own.
        with contextlib.redirect_stdout(io.StringIO()), _without_library_search():
            from polycop.engines.weasyprint.printer import print_document
    except OSError as error:
        raise mistake("PDF needs Pango, which was not found", hint=INSTALL_PANGO) from error
    return print_document


@contextlib.contextmanager
def _without_library_search() -> Iterator[None]:
    """WeasyPrint tries each library's Windows name first, and each miss would start a compiler."""
    search = ctypes.util.find_library
    if sys.platform == "linux":  # It then tries the exact Linux name, which needs no search.
        ctypes.util.find_library = lambda name: None
    try:
        yield
    finally:
        ctypes.util.find_library = search
