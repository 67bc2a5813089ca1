"""Ends every socket of a browser that has signed out, whichever page opened it and whichever server holds it."""

import asyncio
import contextlib
import json

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.store.faults import Unavailable
from app.web.access import COOKIE
from app.web.templating import root_of

_CHECK_SECONDS = 3.0
_NORMAL_CLOSURE = 1000


class EndsWithItsToken:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket" or not (token := HTTPConnection(scope).cookies.get(COOKIE)):
            return await self._app(scope, receive, send)
        connection, is_open, has_ended = HTTPConnection(scope), asyncio.Event(), False

        async def send_until_ended(message: Message) -> None:
            nonlocal has_ended
            if not has_ended:
                has_ended = message["type"] == "websocket.close"
                await send(message)
                is_open.set()

        async def end_when_revoked() -> None:
            await is_open.wait()
            # A share link needs no token, so one that opened nothing from the start is no sign-out.
            opened = workspace = await connection.app.state.lab.workspaces.opened_by(token)
            while workspace:
                await asyncio.sleep(_CHECK_SECONDS)
                with contextlib.suppress(Unavailable):
                    workspace = await connection.app.state.lab.workspaces.opened_by(token)
            if opened:
                farewell = json.dumps({"go": f"{root_of(connection)}/leave"})
                await send_until_ended({"type": "websocket.send", "text": farewell})
                await send_until_ended({"type": "websocket.close", "code": _NORMAL_CLOSURE})

        watching = asyncio.create_task(end_when_revoked())
        try:
            return await self._app(scope, receive, send_until_ended)
        finally:
            watching.cancel()
