"""Capture what cells print, from Python, from compiled code or from another program.

All of it goes through one pipe, with marks between the parts, so that its order is kept.
"""

import contextlib
import ctypes
import io
import os
import re
import sys
import threading
from collections.abc import Iterator
from typing import Any

#: Bytes that one cell may print. What a progress bar overwrites does not count.
MAX_PRINTED = 1_000_000
_PREFIX = b"\0\x1bpolycop:"
_MARK = re.compile(_PREFIX + rb"(\w+)\0")
_STDOUT, _STDERR, _END = (_PREFIX + name + b"\0" for name in (b"stdout", b"stderr", b"end"))
_C_LIBRARY = None if sys.platform == "win32" else ctypes.CDLL(None)


class Streams:
    """Past the limit the pipe is closed, so that an endless loop fails at its next print."""

    def __init__(self) -> None:
        self.is_over = False
        self._received = bytearray()
        self._size = 0
        self._complete = threading.Event()
        readable, self._main = os.pipe()
        errors, self._errors = os.pipe()
        threading.Thread(target=self._drain, args=(readable,), daemon=True).start()
        threading.Thread(target=self._forward, args=(errors,), daemon=True).start()

    @contextlib.contextmanager
    def capturing(self, with_stderr: bool) -> Iterator[None]:
        previous, originals = (os.dup(1), os.dup(2)), (sys.stdout, sys.stderr)
        os.dup2(self._main, 1)
        sys.stdout = _Pipe(self._main, 1, b"", b"").as_text()
        if with_stderr:
            os.dup2(self._errors, 2)
            sys.stderr = _Pipe(self._main, 2, _STDERR, _STDOUT).as_text()
        try:
            yield
        finally:
            sys.stdout, sys.stderr = originals
            for number, descriptor in enumerate(previous, 1):
                os.dup2(descriptor, number)
                os.close(descriptor)

    def mark(self, number: int) -> None:
        """Keep the place of an output that is not text."""
        os.write(self._main, _PREFIX + b"%d\0" % number)

    def take(self) -> Iterator[int | tuple[str, str]]:
        """Since the last call: each number that was marked, and each text after its stream."""
        if _C_LIBRARY:
            _C_LIBRARY.fflush(None)
        # Waiting for the pipe to close would wait for any process that still holds it.
        with contextlib.suppress(OSError):
            os.write(self._errors, _END)
        self._complete.wait()
        if self.is_over:
            return iter(())
        self._complete.clear()
        data = bytes(self._received)
        del self._received[: len(data)]
        self._size = 0
        return _parts(data)

    def _drain(self, readable: int) -> None:
        while self._size <= MAX_PRINTED and (chunk := os.read(readable, 1 << 20)):
            self._received += chunk
            self._size += chunk.count(b"\n") if b"\r" in chunk else len(_MARK.sub(b"", chunk))
            is_complete = _END in self._received[-len(chunk) - len(_END) + 1 :]
            if len(self._received) > 100 * MAX_PRINTED:
                break
            if is_complete and self._size <= MAX_PRINTED:
                self._complete.set()
        self.is_over = True
        os.close(readable)
        self._complete.set()

    def _forward(self, errors: int) -> None:
        with contextlib.suppress(OSError):
            while chunk := os.read(errors, 1 << 20):
                os.write(self._main, _STDERR + chunk + _STDOUT)
        os.close(errors)


def _parts(data: bytes) -> Iterator[int | tuple[str, str]]:
    stream = "stdout"
    for place, part in enumerate(_MARK.split(data)):
        if not place % 2:
            if part:
                yield stream, part.decode(errors="replace")
        elif part.isdigit():
            yield int(part)
        elif part != b"end":
            stream = part.decode()


class _Pipe(io.RawIOBase):
    """Unbuffered, to keep its order with what other code writes to the descriptor."""

    def __init__(self, pipe: int, descriptor: int, before: bytes, after: bytes) -> None:
        self._pipe, self._descriptor, self._before, self._after = pipe, descriptor, before, after
        self.name = "<stdout>" if descriptor == 1 else "<stderr>"

    def as_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self, "utf-8", "replace", newline="\n", write_through=True)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        rest = self._before + bytes(data) + self._after
        while rest:
            rest = rest[os.write(self._pipe, rest) :]
        return len(data)
