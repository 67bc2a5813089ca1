"""Commands that move a run: play, step, and go back."""

from typing import Any

from pydantic import TypeAdapter

from app.engine.curve import MAX_EPOCH
from app.lab.network import Network
from app.lab.requests import Edit, Steps
from app.lab.training import Order
from app.web.pages.session import Command, Message, Session


def _going_further(network: Network) -> dict[str, Any]:
    """The change of stop rules that lets a finished run go on."""
    rules = network.rules()
    further: dict[str | None, dict[str, Any]] = {
        "target_error": {"target_error": float(f"{network.metrics['error'] / 10:.0e}")},
        "max_epochs": {"max_epochs": min(2 * max(rules.max_epochs or 0, network.run.epoch, 5), MAX_EPOCH)},
        "min_error_change": {"min_error_change": None},
        "validation": {"patience": None, "keep_best": False},
    }
    return further.get(network.stopped_by, {})


async def _train(session: Session, flat_out: bool) -> None:
    networks = session.lab.networks
    unfinished = [network for network in session.networks if network.stopped_by in (None, "user")]
    for network in unfinished or session.networks:
        if further := _going_further(network):
            await networks.edit(session.workspace, network.id, Edit.model_validate({"stop": further}))
        speed = None if flat_out else session.view.rows_per_second(network)
        await networks.train(session.workspace, network.id, Order(rows_per_second=speed, needs_viewer=True))


async def _play(session: Session, message: Message) -> None:
    await _train(session, flat_out=False)


async def _finish(session: Session, message: Message) -> None:
    await _train(session, flat_out=True)


async def pause(session: Session, message: Message) -> None:
    for network in session.networks:
        if network.status == "training":
            await session.lab.networks.pause(session.workspace, network.id)


async def _step(session: Session, message: Message) -> None:
    await session.step(Steps(unit=message.get("unit", "row")))


async def _back(session: Session, message: Message) -> None:
    for network in session.networks:
        await session.lab.networks.step_back(session.workspace, network.id)


async def _rewind(session: Session, message: Message) -> None:
    await session.lab.networks.rewind(
        session.workspace, session.network.id, _WHOLE.validate_python(message.get("value"))
    )


async def _undo(session: Session, message: Message) -> None:
    networks, network_id = session.lab.networks, session.network.id
    if session.on_conflict == "fork":
        network_id = (await session.fork()).id
    await networks.undo(session.workspace, network_id, discard_future=session.on_conflict is not None)


async def _fork(session: Session, message: Message) -> None:
    await session.fork()


_WHOLE = TypeAdapter(int)
COMMANDS: dict[str, Command] = {
    "play": _play,
    "finish": _finish,
    "pause": pause,
    "step": _step,
    "back": _back,
    "rewind": _rewind,
    "undo": _undo,
    "fork": _fork,
}
