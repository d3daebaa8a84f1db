"""polycop serve"""

import contextlib
import socket
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from types import FrameType

import click
import uvicorn

from polycop.commands.console import Progress, report
from polycop.commands.options import AS_OF, COURSE, VERBOSE
from polycop.diagnostics import Mistake, Problem, merged, mistake
from polycop.preview.builder import PreviewBuilder
from polycop.preview.server import INSTRUCTOR, Preview
from polycop.read.load.course import SETTINGS
from polycop.workers.pool import Pool


@click.command()
@COURSE
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", show_default=True)
@AS_OF
@VERBOSE
def command(course: Path, port: int, as_of: date | None, verbose: bool) -> None:
    """Preview the course in DIR on this computer. The open page follows each save."""
    if not (course / SETTINGS).is_file():
        raise mistake(f"there is no {SETTINGS} here", hint="start a course with: polycop new DIR")
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        hint = "another preview may be running: stop it, or pick another with --port"
        raise mistake(f"cannot listen on port {port}: {error.strerror}", hint=hint) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    shown: list[Problem] = []

    def show_new(problems: Iterable[Problem]) -> None:
        if (ordered := merged(problems)) != shown:
            shown[:] = ordered
            report(ordered, course)

    with listener, Pool(course) as pool, Progress(course, verbose, is_preview=True) as progress:
        builder = PreviewBuilder(course, pool, progress, as_of)
        preview = Preview(builder, show_new)

        class Server(uvicorn.Server):
            def handle_exit(self, sig: int, frame: FrameType | None) -> None:
                # Release the requests that wait for a change or for a worker.
                preview.stop()
                pool.close()
                super().handle_exit(sig, frame)

        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        click.echo(f"Students:   {address}/\nInstructor: {address}{INSTRUCTOR}\nCtrl-C stops.")
        with contextlib.suppress(Mistake):
            builder.warm()
        config = uvicorn.Config(preview.application, log_level="error", timeout_graceful_shutdown=2)
        with contextlib.suppress(KeyboardInterrupt):
            Server(config).run([listener])
