"""Who may speak to the server: a page of its own, at the address that was printed."""

from __future__ import annotations

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_HEADERS = {
    # CodeMirror and the pictures bring their own styles. No script runs but our files.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache, private",
}


class Guard:
    """The page is at `/?token=TOKEN`, and all else below `/TOKEN/`. A cookie would go to other ports too."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope))
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> str | None:
        host, origin, path = request.headers.get("host"), request.headers.get("origin"), request.scope["path"]
        if host not in self._hosts or origin not in (None, f"http://{host}"):
            return "This server answers only its own page."
        token = request.query_params.get("token", "") if path == "/" else path.lstrip("/").partition("/")[0]
        if not compare_digest(token.encode(errors="replace"), self._token):
            return "Open the address that `workbench edit` printed, with its token."
        return None
