"""The preview's web server. It serves what is built in memory, never a path from a URL."""

import asyncio
import contextlib
import mimetypes
import time
import traceback
from collections.abc import AsyncIterator, Callable, Iterable
from typing import NamedTuple
from urllib.parse import quote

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
from polycop.preview.overlay import framed, with_overlay
from polycop.preview.watcher import Watcher

INSTRUCTOR = "/instructor/"
_NO_CACHE = {"Cache-Control": "no-store"}
#: After this long, a browser that opens a page is told that it is being built.
_PATIENCE_SECONDS = 2.0
#: The query that asks for a PDF itself.
_FRAMED = "file"


class _Outcome(NamedTuple):
    """What the builder gave for one address."""

    #: Of the course when the work began. A page of no version reloads as soon as it can.
    version: str
    body: bytes | None
    problems: tuple[Problem, ...] = ()
    status: int = 200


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
        self._ready: dict[tuple[Edition, str], _Outcome] = {}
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
        builder = self._builder
        watcher = asyncio.create_task(
            Watcher(builder.root, builder.files_read, self._on_save, self._stopping).run()
        )
        yield
        self.stop()
        await watcher

    def _on_save(self, when: float) -> None:
        self._builder.changed(when)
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
        prefix = INSTRUCTOR if edition == "instructor" else "/"
        path = address.removeprefix(prefix)
        if path and "." not in path.rpartition("/")[2] and not path.endswith("/"):
            return RedirectResponse("./" + request.url.path.rpartition("/")[2] + "/")
        if not path or path.endswith("/"):
            path += "index.html"
        is_opened = request.headers.get("sec-fetch-dest") == "document"
        if is_opened and path.endswith(".pdf") and _FRAMED not in request.query_params:
            return await self._framed(request, edition, path)
        outcome = await self._outcome(request, edition, path, is_opened and path.endswith(".html"))
        if not outcome:
            return self._page(_Outcome("", None), edition, path)
        if outcome.status == 404 and (moved := self._builder.renamed(path)):
            return RedirectResponse(quote(prefix + moved))
        if outcome.problems or path.endswith(".html"):
            return self._page(outcome, edition, path)
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        return Response(outcome.body, media_type=kind, headers=_NO_CACHE)

    async def _framed(self, request: Request, edition: Edition, path: str) -> Response:
        """A PDF inside a page, which can follow saves as the browser's viewer cannot."""
        outcome = await self._outcome(request, edition, path, is_impatient=True)
        if outcome and not outcome.problems:
            outcome = outcome._replace(body=framed(f"?{_FRAMED}", path))
        return self._page(outcome or _Outcome("", None), edition, path)

    def _page(self, outcome: _Outcome, edition: Edition, path: str) -> Response:
        other = "/" + path if edition == "instructor" else INSTRUCTOR + path
        root, version = self._builder.root, outcome.version
        page = with_overlay(outcome.body, outcome.problems, root, version, edition, other)
        return Response(page, outcome.status, _NO_CACHE, "text/html")

    async def _outcome(
        self, request: Request, edition: Edition, path: str, is_impatient: bool
    ) -> _Outcome | None:
        """None if it is slow and a person is waiting, who then gets a page that says so.

        A page asks with HEAD before it reloads. The reload gets that same outcome, even a failure.
        """
        ready = self._ready.pop((edition, path), None)
        if ready and ready.version == self._version and request.method == "GET":
            return ready
        making = asyncio.ensure_future(run_in_threadpool(self._make, edition, path))
        await asyncio.wait([making], timeout=_PATIENCE_SECONDS if is_impatient else None)
        if not making.done():
            return None
        if request.method == "HEAD":
            self._ready[edition, path] = making.result()
        return making.result()

    def _make(self, edition: Edition, path: str) -> _Outcome:
        version = self._version
        try:
            body = self._builder.fetch(edition, path)
        except Mistake as error:
            problems = error.problems
        except Exception as error:  # A half-saved file must not stop the server.
            traceback.print_exception(error)
            problems = (Problem(f"{type(error).__name__}: {error}", hint="save again"),)
        else:
            if body is not None:
                return _Outcome(version, body)
            hint = "it may have been renamed or removed"
            if edition == "site":
                hint += f"; a draft, or what is not out yet, is shown under {INSTRUCTOR} only"
            missing = Problem(f"this edition has no {path}", hint=hint)
            return _Outcome(version, None, (missing,), 404)
        self._on_problems(problems)
        body = None if path.endswith(DOWNLOADS) else self._builder.last_good(edition, path)
        if body is not None and not path.endswith(".html"):
            return _Outcome(version, body)
        return _Outcome(version, body, problems, 500)
