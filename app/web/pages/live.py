"""The live socket: commands come in, frames go out. A frame is sent only when the page has shown the last."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from pydantic_core import from_json, to_json
from starlette.status import WS_1013_TRY_AGAIN_LATER

from app.engine.messages import Message as Sentence
from app.engine.messages import NotFound, Refusal
from app.lab.validation import refusing
from app.store.faults import Unavailable
from app.store.networks import Stale
from app.web.access import TheLab, Tongue, Visitor
from app.web.errors import SERVER_FAULT
from app.web.pages.bench import Bench, Problem
from app.web.pages.commands import COMMANDS, STREAMED
from app.web.pages.frames import Frames
from app.web.pages.layouts import LAYOUTS
from app.web.pages.session import Message, Session
from app.web.templating import root_of

router = APIRouter()
_CATCH_UP_SECONDS = 2.0
_VIEW_SECONDS = 0.25
_MOST_WAITING, _MOST_WAITING_CHARACTERS = 100, 2_000_000
_POLICY_VIOLATION = 1008


class Live:
    def __init__(self, socket: WebSocket, session: Session, layout: str) -> None:
        self._socket, self._session, self._layout = socket, session, LAYOUTS[layout]
        self._frames = Frames(session.language)
        self._shown = asyncio.Event()
        self._waiting: deque[Message] = deque()
        self._asked = asyncio.Event()
        self._obeyed = asyncio.Event()
        self._answering = False  # the next frame follows a command, so nothing in it may wait
        self._closed = False

    async def run(self) -> None:
        obeying, sending = asyncio.create_task(self._obey()), asyncio.create_task(self._send_frames())
        try:
            await self._listen()
        finally:
            # Commands that arrived are carried out to the end, even if the page has gone.
            self._closed = True
            self._asked.set()
            sending.cancel()
            await asyncio.wait([obeying, sending])

    async def _listen(self) -> None:
        backlog = 0  # characters of commands since the queue was last empty; parsed, they take far more room
        async for text in self._socket.iter_text():
            backlog = backlog if self._waiting else 0
            message = from_json(text)  # unlike json.loads, it refuses half a character, which no frame could carry
            if not isinstance(message["do"], str):
                raise TypeError
            if message["do"] == "shown":
                self._shown.set()
            elif (backlog := backlog + len(text)) > _MOST_WAITING_CHARACTERS:
                continue
            elif self._waiting and message["do"] in STREAMED and self._waiting[-1]["do"] == message["do"]:
                self._waiting[-1] = message
            elif len(self._waiting) < _MOST_WAITING:
                self._waiting.append(message)
                self._asked.set()

    async def _obey(self) -> None:
        while self._waiting or not self._closed:
            if self._waiting and self._waiting[0]["do"] == "echo":  # tells the page that what came before is done
                with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                    await self._socket.send_json({"echo": self._waiting.popleft().get("number")})
            elif self._waiting:
                await self._carry_out(self._waiting.popleft())
                self._answering = True
                self._obeyed.set()
                self._session.viewer.changed.set()
            else:
                await self._asked.wait()
                self._asked.clear()

    async def _carry_out(self, message: Message) -> None:
        session = self._session
        refused, session.problem, session.on_conflict = session.problem, None, None
        if message["do"] == "insist" and refused and refused.needs_discard:
            session.on_conflict, message = "fork" if message.get("how") == "fork" else "discard", refused.command
        try:
            with refusing():
                await session.command(message["do"], COMMANDS)(session, message)
        except Refusal as refusal:
            session.problem = Problem(refusal.message, message, refusal.details.get("needs") == "discard_future")
        except Unavailable as fault:
            session.problem = Problem(fault.message, {})
        except Exception:
            logging.getLogger(__name__).exception("A page's command failed")
            session.problem = Problem(Sentence(SERVER_FAULT), {})

    async def _send_frames(self) -> None:
        try:
            await self._frame_after_frame()
        except WebSocketDisconnect:
            pass
        except Unavailable:
            await self._socket.close(WS_1013_TRY_AGAIN_LATER)
        except Exception:
            logging.getLogger(__name__).exception("A frame could not be drawn")
            await self._socket.close(1011)

    async def _frame(self, bench: Bench, hurried: bool) -> str:
        threads, whose = self._session.lab.threads, self._session.workspace or f"onlooker {id(self)}"
        if not hurried:
            return await threads.answer(lambda: self._frames.changes(self._layout(bench)), whose)
        bench, players = replace(bench, coarse=threads.is_crowded), max(threads.players, 1)
        return await threads.play(whose, lambda: self._frames.changes(self._layout(bench), players), self)

    async def _frame_after_frame(self) -> None:
        session, viewer = self._session, self._session.viewer
        with contextlib.suppress(TimeoutError):  # a page first says its view; drawn without it, the panels would flash
            await asyncio.wait_for(self._obeyed.wait(), _VIEW_SECONDS)
        while not (viewer.deleted or session.go_to):
            began, bench = time.monotonic(), session.bench()
            is_moving = (bench.is_training and not viewer.trouble) or bench.view.is_playing
            hurried, self._answering = is_moving and not self._answering, False
            viewer.changed.clear()
            try:
                frame = await self._frame(bench, hurried)
            except Stale:  # the past that it was drawing on has just been replaced
                self._frames = Frames(session.language)  # it counts as sent the panels that were drawn first
                await self._next_change()
                continue
            if frame:
                self._shown.clear()
                message = {"content": frame, "view": bench.view.model_dump(exclude_defaults=True)}
                await self._socket.send_text(to_json(message).decode())  # several times as fast as `send_json`
                await self._shown.wait()
            if hurried:
                await asyncio.sleep(began + session.lab.threads.beat - time.monotonic())
            if bench.view.is_playing:
                session.view = session.view.after(time.monotonic() - began)
            else:
                await self._next_change()
        await self._socket.send_json({"go": session.go_to or f"{session.root}/networks"})

    async def _next_change(self) -> None:
        viewer = self._session.viewer
        while not viewer.changed.is_set():
            try:
                async with asyncio.timeout(_CATCH_UP_SECONDS):
                    await viewer.changed.wait()
            except TimeoutError:
                await self._session.catch_up()


@router.websocket("/live/{layout}")
async def live(
    socket: WebSocket,
    layout: Literal["lab", "gates"],
    ids: Annotated[list[str], Query(alias="id", min_length=1, max_length=3)],
    lab: TheLab,
    visitor: Visitor,
    language: Tongue,
) -> None:
    # What no page of ours sends, such as text that is not a command, ends the connection.
    with contextlib.suppress(ValueError, KeyError, TypeError):
        await socket.accept()
        with contextlib.suppress(NotFound):
            if visitor:
                async with lab.networks.watch(visitor, ids) as viewer:
                    own_sets = await lab.datasets.names(visitor)
                    session = Session(lab, visitor, viewer, language, root_of(socket), own_sets=own_sets)
                    return await Live(socket, session, layout).run()
        # A page whose network was deleted while it was hidden would otherwise reconnect for ever.
        await socket.send_json({"go": f"{root_of(socket)}/networks"})
    await socket.close(_POLICY_VIOLATION)
    return None
