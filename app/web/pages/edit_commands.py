"""Commands that change a network: its settings, its shape, its weights."""

import contextlib
from typing import Any, Literal

from app.data.built_in import as_first_shown
from app.data.choice import DataChoice
from app.engine.messages import Refusal, _
from app.engine.registry import model_named
from app.engine.settings import Strict
from app.engine.stopping import StopRules
from app.figures.lines import weights_for_line
from app.figures.scene import Scene
from app.figures.separation import Separation
from app.lab.network import Network
from app.lab.parts import shown_sign, with_weight
from app.lab.requests import Edit, Steps
from app.web.language import read_number
from app.web.pages.forms import read_field
from app.web.pages.pasted_weights import read_weights
from app.web.pages.run_commands import pause
from app.web.pages.session import Command, Message, Session
from app.web.pages.units import RETRACED, retrace
from app.web.pages.view import Index, Short
from app.web.pages.workbench.view import RecallView


async def _pick_model(session: Session, name: str) -> None:
    """Stay on the user's own data, or on those of a like model, if the new one takes them. Else open its example."""
    kind, network = model_named(name), session.network
    worth_keeping = not network.data.split.dataset.built_in or kind.figures == network.model.figures

    async def switch(change: dict[str, Any]) -> None:
        await session.edit(lambda network: {"model": name} | change)

    if worth_keeping and not (kind.default_dataset or "weights" in kind.example):
        with contextlib.suppress(Refusal):
            return await switch({})
        with contextlib.suppress(Refusal):
            return await switch({"preset": None})  # a book turns off the scaling that some models need
    return await switch(_example(name))


def _example(name: str) -> dict[str, Any]:
    return {"preset": None} | {
        "first_weights" if key == "weights" else key: it for key, it in model_named(name).example.items()
    }


def _field_edit(network: Network, name: str, given: Any) -> dict[str, Any]:
    group, _dot, field = name.partition(".")
    match group:
        case "dataset" if field == "name":
            return {"dataset": as_first_shown(str(given))}
        case "dataset":
            return {"dataset": network.recipe.dataset.model_dump() | {field: read_field(DataChoice, field, given)}}
        case "settings":
            return {"settings": {field: read_field(network.model.settings_class, field, given)}}
        case "stop":
            return {"stop": {field: read_field(StopRules, field, given)}}
        case "seed":
            return {"seed": read_number(str(given), whole=True)}
    return {"preset": given or None} if group == "preset" else {name: given}


async def _set(session: Session, message: Message) -> None:
    name, given = str(message.get("name")), message.get("value")
    if name == "name":
        await session.lab.networks.edit(session.workspace, session.network.id, Edit(name=given))
        return
    if name in RETRACED and session.network.run.step:
        await retrace(session, message | {"name": name.removeprefix("settings.")})
        return
    if name == "model":
        await pause(session, message)
        await session.until_compiled(str(given))
        await _pick_model(session, str(given))
    else:
        await session.edit(lambda network: _field_edit(network, name, given))
    network = session.network
    if name.startswith(("dataset", "model", "preset")) and network.model.opening_epochs and not network.run.step:
        opening = Steps(unit="epoch", count=network.model.opening_epochs)
        await session.lab.networks.step(session.workspace, network.id, opening)
    if name.startswith(("dataset", "model")):
        session.view = session.view.model_copy(update={"selected": None, "probe": None, "recall": RecallView()})
        session.lab.networks.set_speed(
            session.workspace, session.network.id, session.view.rows_per_second(session.network)
        )


async def _restart(session: Session, message: Message) -> None:
    await pause(session, message)
    await session.edit(lambda network: {"restart": True})
    session.view = session.view.model_copy(update={"recall": RecallView()})


async def _reseed(session: Session, message: Message) -> None:
    await pause(session, message)
    await session.edit(lambda network: {"seed": None})


class _Resize(Strict):
    do: str
    how: Literal["more", "fewer", "insert", "drop"]
    layer: Index  # among the hidden ones


async def _resize(session: Session, message: Message) -> None:
    asked = _Resize.model_validate(message)

    def edit(network: Network) -> dict[str, Any]:
        hidden = list(getattr(network.model.settings, "hidden", []))
        if asked.how == "insert":
            hidden.insert(asked.layer, hidden[min(asked.layer, len(hidden) - 1)] if hidden else 3)
        elif asked.layer < len(hidden):
            hidden[asked.layer] += {"more": 1, "fewer": -1, "drop": -hidden[asked.layer]}[asked.how]
        return {"settings": {"hidden": [size for size in hidden if size]}}

    await session.edit(edit)


async def _weight(session: Session, message: Message) -> None:
    part, value = str(message.get("part"))[:40], read_number(str(message.get("value")))
    await session.edit(lambda it: {"weights": with_weight(it.run.weights, part, value * shown_sign(it, part))})


async def _paste(session: Session, message: Message) -> None:
    await pause(session, message)
    await session.edit(
        lambda network: {
            "first_weights": read_weights(str(message.get("text")), network, message.get("order") == "first")
        }
    )


class _Lesion(Strict):
    do: str
    part: Short
    kind: Literal["cut", "frozen"]


async def _lesion(session: Session, message: Message) -> None:
    """Turns one on, or off if it is on."""
    asked = _Lesion.model_validate(message)

    def edit(network: Network) -> dict[str, Any]:
        lesions = dict(network.run.lesions)
        was = lesions.pop(asked.part, None)
        return {"lesions": lesions if was == asked.kind else lesions | {asked.part: asked.kind}}

    await session.edit(edit)


class _Line(Strict):
    do: str
    neuron: Index
    start: tuple[float, float]
    end: tuple[float, float]


async def _line(session: Session, message: Message) -> None:
    asked, view = _Line.model_validate(message), session.view

    def edit(network: Network) -> dict[str, Any]:
        plot = Separation(Scene(network.run, network.data, axes=view.axes_for(network)))
        moved = weights_for_line(plot, asked.neuron, asked.start, asked.end)
        return {"weights": {name: array.tolist() for name, array in moved.items()}}

    await pause(session, message)
    await session.edit(edit)


async def _remedy(session: Session, message: Message) -> None:
    remedies = {found.code: found.remedy for found in await session.lab.threads.answer(session.network.diagnoses)}
    remedy = remedies.get(str(message.get("code")))
    if remedy is None:
        raise Refusal(_("That no longer applies to this network."))
    await session.until_compiled(remedy.change.get("model", ""))
    await session.edit(lambda network: dict(remedy.change))


COMMANDS: dict[str, Command] = {
    "set": _set,
    "restart": _restart,
    "reseed": _reseed,
    "resize": _resize,
    "weight": _weight,
    "paste": _paste,
    "lesion": _lesion,
    "line": _line,
    "remedy": _remedy,
}
