"""The read-only lab's page, its socket, and making one's own copy."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from functools import partial
from urllib.parse import quote

from fastapi import APIRouter, Request, Response, WebSocket

from app.engine.messages import NotFound, _
from app.lab.copying import copy_network
from app.lab.replay import Replay, Sight, unfiled
from app.lab.validation import refusing
from app.lab.viewers import Viewer
from app.store.faults import Unavailable
from app.web.access import TheLab, Tongue, Visitor, own_or_new, remember
from app.web.pages.bench import Bench, Onlooking
from app.web.pages.frames import Frames
from app.web.pages.layouts import LAYOUTS
from app.web.pages.live import Live
from app.web.pages.onlooking.grants import sight_of
from app.web.pages.onlooking.session import OnlookerSession
from app.web.pages.view import View
from app.web.templating import go_to, page, root_of

router = APIRouter()
# The address may be the secret. "no-referrer" would also blank the Origin that the guard reads on plain HTTP.
DISCREET = {"Referrer-Policy": "strict-origin", "X-Robots-Tag": "noindex"}
_CHECK_SECONDS = 2.0
_POLICY_VIOLATION = 1008


def address_of(root: str, kind: str, key: str) -> str:
    return f"{root}/view/{quote(kind, safe='')}/{quote(key, safe='')}"


@router.get("/view/{kind}/{key}")
async def look(
    kind: str, key: str, request: Request, lab: TheLab, visitor: Visitor, language: Tongue, tab: str | None = None
) -> Response:
    sight, root = await sight_of(kind, lab, visitor, key, language), root_of(request)
    network = await lab.networks.get(sight.workspace, sight.network_id)
    await lab.warmup.ready(network.recipe.model)
    with refusing():
        view = View(tab=tab)
    onlooking, own_sets = Onlooking(sight, address_of(root, kind, key)), await lab.datasets.names(visitor)
    bench = Bench((unfiled(network),), language, root, view, own_sets=own_sets, onlooking=onlooking)
    panels = await lab.threads.draw(lambda: Frames(language).whole(LAYOUTS["lab"](bench)))
    response = page(request, "onlooking/page.html", bench=bench, panels=panels, layout="lab", ids=[], recipes=[])
    response.headers.update(DISCREET)
    return response


@router.post("/view/{kind}/{key}/copy")
async def make_own_copy(
    kind: str, key: str, request: Request, lab: TheLab, visitor: Visitor, language: Tongue
) -> Response:
    sight = await sight_of(kind, lab, visitor, key, language)
    if not sight.may_copy:
        raise NotFound(_("There is nothing at this address."))
    workspace, token = await own_or_new(lab, visitor)
    twin = await copy_network(lab.networks, lab.shelf, sight.workspace, sight.network_id, workspace)
    return remember(request, go_to(request, f"/networks/{twin.id}"), token)


async def _keep_watch(session: OnlookerSession, original: Viewer, granted: Callable[[], Awaitable[Sight]]) -> None:
    """Pass on the original's states, for as long as the grant holds."""
    sight, due = session.sight, time.monotonic() + _CHECK_SECONDS
    try:
        while not original.deleted:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(original.changed.wait(), max(due - time.monotonic(), 0))
            if original.changed.is_set() and sight.live:
                session.replay.keep_up(original.networks[sight.network_id])
            original.changed.clear()
            if time.monotonic() >= due:
                with contextlib.suppress(Unavailable):  # the page stays, and the grant is checked at the next turn
                    if (await granted()).network_id != sight.network_id:
                        break
                await session.lab.networks.catch_up(original)
                due = time.monotonic() + _CHECK_SECONDS
    except NotFound:
        pass
    finally:
        session.go_to = session.address  # which now shows another network, or says why it shows none
        session.viewer.changed.set()


@router.websocket("/view/{kind}/{key}/live")
async def live(socket: WebSocket, kind: str, key: str, lab: TheLab, visitor: Visitor, language: Tongue) -> None:
    root, granted = root_of(socket), partial(sight_of, kind, lab, visitor, key, language)
    address = address_of(root, kind, key)
    with contextlib.suppress(ValueError, KeyError, TypeError):
        await socket.accept()
        with contextlib.suppress(NotFound):
            sight = await granted()
            async with lab.networks.look_on(sight.workspace, sight.network_id) as original:
                replay = Replay(
                    lab.networks, lab.threads, sight, original.networks[sight.network_id], visitor or sight.network_id
                )
                session = OnlookerSession(
                    lab, visitor or "", replay.viewer, language, root, replay=replay, sight=sight, address=address
                )
                session.own_sets = await lab.datasets.names(visitor)
                watching = asyncio.create_task(_keep_watch(session, original, granted))
                try:
                    return await Live(socket, session, "lab").run()
                finally:
                    watching.cancel()
                    await replay.halt()
        await socket.send_json({"go": address})
    await socket.close(_POLICY_VIOLATION)
    return None
