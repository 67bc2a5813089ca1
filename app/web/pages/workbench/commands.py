"""Commands of the workbench: making a probe, moving through its recall, storing and forgetting."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from app.engine.messages import Refusal, _
from app.engine.model import part_key
from app.engine.settings import Strict
from app.lab.network import Network
from app.lab.patterns import memory_of
from app.web.language import read_number
from app.web.pages.session import Command, Message, Session
from app.web.pages.workbench.trial import Trial, trial_of
from app.web.pages.workbench.view import NEWEST, RecallView

_LONGEST_PLAY_SECONDS, _SLOWEST_RATE = 5, 1.5
Changes = Callable[[Trial, RecallView, Message], dict[str, Any]]


def _looking(changes: Changes) -> Command:
    """A command that only changes the view. Unless it says otherwise, the recall goes back to its start."""

    async def command(session: Session, message: Message) -> None:
        network, view = session.network, session.view.recall
        memory_of(network)
        changed = await session.lab.threads.answer(lambda: changes(trial_of(network, view), view, message))
        _show(session, **changed)

    return command


def _show(session: Session, **changed: Any) -> None:
    recall = RecallView.model_validate(session.view.recall.model_dump() | {"at": 0, "rate": 0} | changed)
    session.view = session.view.model_copy(update={"recall": recall})


def _send(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    return {"sent": message.get("pattern"), "painted": None, "partner": None}


def _paint(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    return {"partner" if message.get("partner") else "painted": str(message.get("value")).split()}


def _damage(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    """The pattern sent, anew; or else what is on the grid."""
    asked, draw = RecallView(noise=message.get("value", view.noise)), (view.draw or 0) + 1
    painted = trial.tester.damaged(trial.probe[None], asked.noise / 100, draw)[0].tolist()
    return {"noise": asked.noise, "draw": draw, "painted": painted if trial.sent is None else None}


def _invert(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    return {"painted": (sum(trial.tester.levels(trial.tester.asked)) - trial.probe).tolist()}


def _hide(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    known = np.arange(len(trial.probe)) < len(trial.probe) / 2
    return {"painted": np.where(known, trial.probe, 0).tolist()}


def _clear(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    return {"sent": None, "painted": None, "partner": None}


def _turn(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    return {"backward": not view.backward, "painted": None, "partner": None}


def _play(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    """Or pause. The updates after the last change only make sure that it was the last, so they are skipped."""
    if view.rate:
        return {"at": trial.done(view)}
    until = trial.recall.rest.updates
    at = trial.done(view) if trial.done(view) < until else 0
    return {"at": at, "until": until, "rate": max(until / _LONGEST_PLAY_SECONDS, _SLOWEST_RATE)}


def _seek(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    return {"at": message.get("value")}


class _Move(Strict):
    do: str
    to: Literal["previous", "next", "change", "end"]


def _move(trial: Trial, view: RecallView, message: Message) -> dict[str, Any]:
    done, changes = trial.done(view), trial.recall.changes
    change = next(iter(changes[changes > done].tolist()), None)
    places = {"previous": max(done - 1, 0), "next": done + 1, "change": change, "end": None}
    return {"at": places[_Move.model_validate(message).to]}


async def _store(session: Session, message: Message) -> None:
    view = session.view.recall

    def edit(network: Network) -> dict[str, Any]:
        model, trial = memory_of(network), trial_of(network, view)
        sides = [trial.probe, trial.partner][: len(trial.sides)]
        if model.binary and not all(side.all() for side in sides):
            raise Refusal(_("This pattern has missing pixels. Paint them before you store it."))
        # As rows, since a bare 1 could be the name of a class.
        rows = [[side.tolist()] for side in (sides[::-1] if trial.tester.options.backwards else sides)]
        return {"store": dict(zip(("inputs", "targets"), rows, strict=False))}

    await session.edit(edit)
    _show(session, sent=NEWEST, painted=None, partner=None, draw=0)


async def _forget(session: Session, message: Message) -> None:
    await session.edit(lambda network: {"forget": message.get("pattern")})
    _show(session)


async def _injure(session: Session, message: Message) -> None:
    """A link or, with no source, a whole unit. The page counts from 1."""
    unit, source = (str(message.get(name, "")).strip() for name in ("unit", "source"))
    index = [int(read_number(text, whole=True)) - 1 for text in (unit, source)[: 2 if source else 1]]
    lesion = {part_key("W" if source else "n1", *index): message.get("kind")}

    def edit(network: Network) -> dict[str, Any]:
        for at, count in zip(index, memory_of(network).held(network.run).weights.shape, strict=False):
            if at not in range(count):
                raise Refusal(_("There is no unit %(unit)s. They go from 1 to %(count)s."), unit=at + 1, count=count)
        return {"lesions": {**network.run.lesions, **lesion}}

    await session.edit(edit)


async def _heal(session: Session, message: Message) -> None:
    await session.edit(lambda network: {"lesions": {}})


LOOKS: dict[str, Changes] = {
    "send": _send,
    "paint": _paint,
    "damage": _damage,
    "invert": _invert,
    "hide": _hide,
    "clear": _clear,
    "turn": _turn,
    "recall": _play,
    "seek": _seek,
    "move": _move,
}
COMMANDS: dict[str, Command] = {name: _looking(changes) for name, changes in LOOKS.items()} | {
    "store": _store,
    "forget": _forget,
    "injure": _injure,
    "heal": _heal,
}
