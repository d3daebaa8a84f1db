"""Capture what a recipe prints, from Python, from compiled code or from another program."""

import contextlib
import io
import os
import sys
import threading
from collections.abc import Iterator

from polycop.diagnostics import mistake

MAX_OUTPUT = 20_000
#: Ends the output. Waiting for the pipe to close would wait for any process that still holds it.
_END = "\0end of output\0"


@contextlib.contextmanager
def captured_output(name: str) -> Iterator[io.StringIO]:
    """Past the limit the pipe is closed, so that an endless loop fails at its next print."""
    printed, is_over = io.StringIO(), threading.Event()
    readable, writable = os.pipe()

    def drain() -> None:
        with os.fdopen(readable, encoding="utf-8", errors="replace") as pipe:
            while line := pipe.readline(MAX_OUTPUT + len(_END) + 1):
                printed.write(line.removesuffix(_END + "\n"))
                if printed.tell() > MAX_OUTPUT:
                    is_over.set()
                if is_over.is_set() or line.endswith(_END + "\n"):
                    return

    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    previous, original = os.dup(1), sys.stdout
    os.dup2(writable, 1)
    # Unbuffered, to keep its order with what other code writes to the descriptor.
    sys.stdout = io.TextIOWrapper(io.FileIO(1, "w", closefd=False), "utf-8", write_through=True)
    try:
        yield printed
    finally:
        sys.stdout = original
        os.dup2(previous, 1)
        with contextlib.suppress(OSError):
            os.write(writable, f"{_END}\n".encode())
        reader.join()
        os.close(writable)
        os.close(previous)
        if is_over.is_set():
            raise mistake(f"{name} prints over {MAX_OUTPUT:,} characters", hint="print less")
