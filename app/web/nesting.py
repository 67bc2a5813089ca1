"""Refuses JSON that is too deep, or has too many parts, before a parser spends stack or gigabytes on it."""

import asyncio

import numpy as np
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_DEPTH = 32
MAX_CONTAINERS = 1_000_000
MAX_ITEMS = 5_000_000
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_DEEPER = np.zeros(256, np.int8)
_DEEPER[list(b"[{")], _DEEPER[list(b"]}")] = 1, -1
_QUICK_BYTES = 100_000


def is_too_intricate(text: bytes) -> bool:
    marks = np.frombuffer(text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE), np.uint8)
    outside = marks[~np.logical_xor.accumulate(marks == ord('"'))].tobytes()  # what is in quotes does not count
    brackets = outside.translate(None, b'",')
    if len(brackets) > 2 * MAX_CONTAINERS or outside.count(b",") >= MAX_ITEMS:
        return True
    return bool(_DEEPER[np.frombuffer(brackets, np.uint8)].cumsum().max(initial=0) > MAX_DEPTH)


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
