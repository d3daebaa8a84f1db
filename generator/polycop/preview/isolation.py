"""Keep the pages of other sites, open in the same browser, from loading the preview's files."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

#: For browsers that do not say where a request comes from.
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Isolation:
    """Another site may link to any page. It may frame students' pages, as an editor's pane does."""

    def __init__(self, app: ASGIApp, private: str) -> None:
        self._app, self._private = app, private

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, is_private = Headers(scope=scope), scope["path"].startswith(self._private)

        async def send_isolated(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if is_private:
                    headers["X-Frame-Options"] = "SAMEORIGIN"
            await send(message)

        # Another port of this computer is "same-site", and as foreign as any other.
        is_own = request.get("sec-fetch-site", "none") in ("none", "same-origin")
        allowed = ("document",) if is_private else ("document", "iframe")
        if is_own or request.get("sec-fetch-dest") in allowed:
            await self._app(scope, receive, send_isolated)
        else:
            refusal = PlainTextResponse("Open the preview in a browser tab of its own.", 403)
            await refusal(scope, receive, send_isolated)
