"""The live wall. It goes round the class, and sends the tiles that have changed a few at a time."""

import asyncio
import contextlib
import logging
import time
from functools import partial

from fastapi import APIRouter, Request, Response, WebSocket, WebSocketDisconnect
from starlette.status import WS_1011_INTERNAL_ERROR, WS_1013_TRY_AGAIN_LATER

from app.engine.messages import NotFound
from app.lab.classes.work import Place
from app.lab.service import Lab
from app.store.faults import Unavailable
from app.web.access import TheLab, Tongue, Visitor
from app.web.language import Language
from app.web.pages.classes.tiles import Show, Tally, Tile
from app.web.pages.frames import Frames, swap_in
from app.web.templating import environment, page, root_of

router = APIRouter(prefix="/assignments/{assignment_id}/wall")
_ROUND_SECONDS = 1.0
_TILES_AT_ONCE = 3  # few enough for a browser to swap and paint between two repaints
_REST = 3  # times the processor time just used: the students' own pages come first


class Wall:
    def __init__(self, socket: WebSocket, lab: Lab, language: Language, show: Show) -> None:
        self._socket, self._lab, self._language, self._show = socket, lab, language, show
        self._frames, self._tiles = Frames(language), dict[str, Tile]()
        self._seats: list[str] | None = None  # those that the page has a tile for
        self.shown = asyncio.Event()

    async def _send(self, frame: str) -> None:
        if frame:
            self.shown.clear()
            await self._socket.send_json({"content": frame, "view": {}})
            await self.shown.wait()

    def _seating(self, seats: list[str]) -> str:
        """Tiles come and go without disturbing the others."""
        shell = vars(environment(self._language).get_template(Tile.template).module)["shell"]
        if self._seats is None:
            self._seats = seats
            return swap_in("wall", "innerHTML", "".join(map(shell, seats)))
        had, self._seats = set(self._seats), seats
        self._tiles = {seat: self._tiles[seat] for seat in seats if seat in self._tiles}
        swaps = [swap_in(f"tile-{gone}", "delete", "") for gone in had.difference(seats)]
        runs: dict[str | None, str] = {}  # new tiles, by the old one that they follow
        before = None
        for seat in seats:
            if seat in had:
                before = seat
            else:
                runs[before] = runs.get(before, "") + str(shell(seat))
        where = {seat: (f"tile-{seat}", "afterend") if seat else ("wall", "afterbegin") for seat in runs}
        return "".join([*swaps, *(swap_in(*where[seat], html) for seat, html in runs.items())])

    def _changes(self, tile: Tile) -> str:
        try:
            return self._frames.changes(tile.panels(self._show, self._language))
        except Exception:  # one student's network must not take the whole wall down
            logging.getLogger(__name__).exception("A tile could not be drawn")
            return ""

    def _draw(self, tiles: list[Tile]) -> tuple[str, float]:
        began = time.thread_time()
        frame = "".join(map(self._changes, tiles))
        return frame, time.thread_time() - began

    async def _refresh(self, places: list[Place]) -> float:
        """Gives the processor time that drawing took."""
        root = root_of(self._socket)
        tiles = [Tile(place, *await self._lab.classes.work.now(place), root) for place in places]
        frame, seconds = await self._lab.threads.draw(partial(self._draw, tiles))
        self._tiles |= {tile.place.seat_id: tile for tile in tiles}
        await self._send(frame)
        return seconds

    async def go_round(self, places: list[Place]) -> None:
        began, is_first = time.monotonic(), self._seats is None
        await self._send(self._seating([place.seat_id for place in places]))
        drawn = {seat: tile.place for seat, tile in self._tiles.items()}
        due = [place for place in places if place.is_training or place != drawn.get(place.seat_id)]
        for first in range(0, len(due), _TILES_AT_ONCE):
            seconds = await self._refresh(due[first : first + _TILES_AT_ONCE])
            if not is_first:
                turn_ends = began + _ROUND_SECONDS * min((first + _TILES_AT_ONCE) / len(places), 1)
                await asyncio.sleep(max(turn_ends - time.monotonic(), _REST * seconds))
        tally = {"tally": Tally(list(self._tiles.values()))}
        await self._send(await self._lab.threads.draw(partial(self._frames.changes, tally)))
        await asyncio.sleep(began + _ROUND_SECONDS - time.monotonic())


@router.get("")
async def show_wall(
    assignment_id: str, request: Request, lab: TheLab, visitor: Visitor, show: Show = "plot"
) -> Response:
    assignment = await lab.classes.assignments.taught(visitor, assignment_id)
    return page(request, "classes/wall.html", assignment=assignment, of_class=assignment.of_class, show=show)


@router.websocket("/live")
async def live_wall(
    socket: WebSocket, assignment_id: str, lab: TheLab, visitor: Visitor, language: Tongue, show: Show = "plot"
) -> None:
    await socket.accept()
    wall = Wall(socket, lab, language, show)

    async def keep_drawing() -> None:
        with contextlib.suppress(WebSocketDisconnect):
            try:
                while True:
                    assignment = await lab.classes.assignments.taught(visitor, assignment_id)
                    await wall.go_round(await lab.classes.work.everybody(assignment))
            except NotFound:
                await socket.send_json({"go": f"{root_of(socket)}/classes"})
                await socket.close()
            except Unavailable:
                await socket.close(WS_1013_TRY_AGAIN_LATER)
            except WebSocketDisconnect:
                raise
            except Exception:
                logging.getLogger(__name__).exception("The wall could not be drawn")
                await socket.close(WS_1011_INTERNAL_ERROR)

    drawing = asyncio.create_task(keep_drawing())
    try:
        while (await socket.receive())["type"] != "websocket.disconnect":
            wall.shown.set()  # the page says nothing else that matters
    finally:
        drawing.cancel()
