"""The preview's web server. It serves what is built in memory, never a path from a URL."""

import asyncio
import contextlib
import mimetypes
import time
import traceback
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path

import watchfiles
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from polycop.diagnostics import Mistake, Problem
from polycop.document.course import Edition
from polycop.pipeline.formats import DOWNLOADS
from polycop.preview.builder import PreviewBuilder
from polycop.preview.isolation import Isolation
from polycop.preview.overlay import with_overlay

INSTRUCTOR = "/instructor/"
_NO_CACHE = {"Cache-Control": "no-store"}


class Preview:
    """The web application of `polycop serve`.

    It gets each file from a `PreviewBuilder`, adds the overlay, and tells open pages of each save.
    """

    def __init__(
        self, builder: PreviewBuilder, on_problems: Callable[[Iterable[Problem]], None]
    ) -> None:
        self._builder, self._on_problems = builder, on_problems
        #: Differs after each change, and between two runs of the server.
        self._saved = str(time.time())
        self._changed = asyncio.Event()
        self._stopping = asyncio.Event()
        self.application = Starlette(
            routes=[Route("/.preview/next", self._next), Route("/{path:path}", self._file)],
            # Refusing other names keeps a web page elsewhere from reading the solutions.
            middleware=[
                Middleware(TrustedHostMiddleware, ["127.0.0.1", "localhost"]),
                Middleware(Isolation, INSTRUCTOR),
            ],
            lifespan=self._watching,
        )

    @property
    def _version(self) -> str:
        """Open pages reload when it changes, which it also does at midnight."""
        return self._saved + self._builder.today()

    def stop(self) -> None:
        self._stopping.set()
        self._changed.set()

    @contextlib.asynccontextmanager
    async def _watching(self, _: Starlette) -> AsyncIterator[None]:
        watcher = asyncio.create_task(self._watch())
        yield
        self.stop()
        await watcher

    async def _watch(self) -> None:
        root, usual = self._builder.root, watchfiles.DefaultFilter()

        def is_source(change: watchfiles.Change, path: str) -> bool:
            inside = Path(path).relative_to(root)
            return inside.parts[:1] != ("build",) and usual(change, str(inside))

        async for changes in watchfiles.awatch(
            root, watch_filter=is_source, step=15, debounce=200, stop_event=self._stopping
        ):
            self._builder.changed(max(_saved_at(path) for _, path in changes))
            self._saved = str(time.time())
            self._changed.set()
            self._changed = asyncio.Event()

    async def _next(self, request: Request) -> Response:
        """Answer once the course differs from the version that the page shows."""
        if request.query_params.get("version") == self._version:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), 25)
        return PlainTextResponse(self._version, headers=_NO_CACHE)

    async def _file(self, request: Request) -> Response:
        address = "/" + request.path_params["path"]
        edition: Edition = "instructor" if address.startswith(INSTRUCTOR) else "site"
        path = address.removeprefix(INSTRUCTOR if edition == "instructor" else "/")
        if path and "." not in path.rpartition("/")[2] and not path.endswith("/"):
            return RedirectResponse("./" + request.url.path.rpartition("/")[2] + "/")
        if not path or path.endswith("/"):
            path += "index.html"
        version, status = self._version, 200
        problems: tuple[Problem, ...] = ()
        try:
            body = await run_in_threadpool(self._builder.fetch, edition, path)
        except Mistake as error:
            body, problems = None, error.problems
        except Exception as error:  # A half-saved file must not stop the server.
            traceback.print_exception(error)
            body, problems = None, (Problem(f"{type(error).__name__}: {error}", hint="save again"),)
        if problems:
            self._on_problems(problems)
            status = 500
            if not path.endswith(DOWNLOADS):
                body = self._builder.last_good(edition, path)
            if body is not None and not path.endswith(".html"):
                problems, status = (), 200
        elif body is None:
            hint = f"a draft, or what is not out yet, is shown under {INSTRUCTOR} only"
            problems, status = (Problem(f"this edition has no {path}", hint=hint),), 404
        if not problems and not path.endswith(".html"):
            kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
            return Response(body, media_type=kind, headers=_NO_CACHE)
        other = "/" + path if edition == "instructor" else INSTRUCTOR + path
        page = with_overlay(body, problems, self._builder.root, version, edition, other)
        return Response(page, status, _NO_CACHE, "text/html")


def _saved_at(path: str) -> float:
    try:
        return Path(path).stat().st_ctime
    except OSError:
        return time.time()
