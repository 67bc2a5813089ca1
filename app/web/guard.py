"""Keeps other sites from acting in a user's name, and other sites' content out of our pages."""

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.engine.messages import Refusal, _
from app.web.errors import TOO_LARGE, answer
from app.web.templating import path_of

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_DOCS_POLICY = f"{_POLICY}; style-src 'self' 'unsafe-inline'"  # Swagger UI sets styles inline


def _is_cross_site(connection: HTTPConnection) -> bool:
    headers = connection.headers
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    # Over plain HTTP browsers send only Origin. Programs send neither.
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


class Guard:
    def __init__(self, app: ASGIApp, max_body_size: int) -> None:
        self._app, self._max_body_size = app, max_body_size

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _DOCS_POLICY if path_of(connection) == "/docs" else _POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                headers.setdefault("Referrer-Policy", "same-origin")
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        # Starlette's limiter answers a declared length in plain text; it is left the bodies that come in chunks.
        if scope["type"] == "http" and int(connection.headers.get("content-length", 0)) > self._max_body_size:
            return await answer(connection, 413, Refusal(TOO_LARGE))(scope, receive, send_guarded)
        if scope.get("method") in ("GET", "HEAD") or not _is_cross_site(connection):
            return await self._app(scope, receive, send_guarded)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        refusal = Refusal(_("This request came from another site, so it was refused."))
        return await answer(connection, 403, refusal)(scope, receive, send_guarded)
