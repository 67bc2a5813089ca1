"""Refuses JSON that is too deep, or has too many parts, before a parser spends stack or gigabytes on it."""

import asyncio

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.lab.intricacy import is_too_intricate

_QUICK_BYTES = 100_000


class Nesting:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "json" not in Headers(scope=scope).get("content-type", "").lower():
            return await self._app(scope, receive, send)
        chunks: list[bytes] = []

        async def receive_checked() -> Message:
            message = await receive()
            chunks.append(message.get("body", b""))
            if message["type"] == "http.request" and not message.get("more_body"):
                text = b"".join(chunks)
                chunks.clear()
                is_short = len(text) < _QUICK_BYTES
                if is_too_intricate(text) if is_short else await asyncio.to_thread(is_too_intricate, text):
                    raise HTTPException(422)
            return message

        return await self._app(scope, receive_checked, send)
