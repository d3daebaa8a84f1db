"""The worker's task: one document, printed."""

import gc
from collections.abc import Callable
from functools import cache

from polycop.diagnostics import Mistake, environment_problem
from polycop.document.art import PrintRequest

INSTALL_PANGO = """install it, or build with --format html
Debian, Ubuntu: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
Fedora: sudo dnf install pango
macOS: brew install pango, then export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib
Windows: install MSYS2, then pacman -S mingw-w64-ucrt-x86_64-pango"""


def warm_up() -> None:
    _printer()


def print_pdf(request: PrintRequest) -> bytes:
    # Layout makes many objects that live to the end, so one collection then is enough.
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
        from polycop.engines.weasyprint.printer import print_document
    except OSError as error:
        raise Mistake(
            environment_problem("PDF needs Pango, which was not found", INSTALL_PANGO)
        ) from error
    return print_document
