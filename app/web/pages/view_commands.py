"""Commands that change only what the page shows."""

import contextlib

from app.engine.messages import NotFound
from app.engine.settings import Strict
from app.figures.plot import Plot
from app.figures.response import response
from app.figures.scene import OtherCurve
from app.web.language import read_numbers
from app.web.pages.bench import display_name
from app.web.pages.session import Command, Message, Session
from app.web.pages.testing.sets import TestSet
from app.web.pages.view import Index, View

_MOST_TO_COMPARE = 30


async def _load_comparisons(session: Session) -> None:
    networks, language = session.lab.networks, session.language
    listed = await networks.newest(session.workspace, 0, _MOST_TO_COMPARE)
    session.others = tuple(
        (it["id"], f"{display_name(it['name'], it['model'], it['dataset'], language)} ({it['epoch']})")
        for it in listed
        if it["id"] != session.network.id
    )
    session.other = None
    if session.view.compare:
        with contextlib.suppress(NotFound):
            other = await networks.get(session.workspace, session.view.compare)
            epochs, errors = other.run.history(other.timeline.newest_epoch)
            name = display_name(other.name, other.recipe.model, other.recipe.dataset.name, language)
            session.other = OtherCurve(name, epochs, errors[:, 0])


async def _load_tests(session: Session) -> None:
    datasets, chosen, table = session.lab.datasets, session.view.test, None
    with contextlib.suppress(NotFound):
        table = await datasets.table(session.workspace, chosen) if chosen else None
    session.own_sets, session.test = await datasets.names(session.workspace), TestSet(table) if table else None


async def _view(session: Session, message: Message) -> None:
    asked = {name: None if value == "" else value for name, value in message.items() if name != "do"}
    before, session.view = session.view, View.model_validate(session.view.model_dump() | asked)
    if "across" in asked or "up" in asked:
        shown, (across, up) = (view.axes_for(session.networks[0]) for view in (before, session.view))
        if across == up:
            across, up = shown[::-1]
        session.view = session.view.model_copy(update={"across": across, "up": up})
    if "speed" in asked:
        for network in session.networks:
            session.lab.networks.set_speed(session.workspace, network.id, session.view.rows_per_second(network))
    if (asked.get("compare") != before.compare and "compare" in asked) or asked.get("tab") == "history":
        await _load_comparisons(session)
    if "test" in asked or asked.get("tab") in ("test", "forecast"):
        await _load_tests(session)


class _Probe(Strict):
    do: str
    at: tuple[float, float] | None = None  # a pixel of the plot
    row: Index | None = None
    value: str | None = None  # typed inputs


async def _probe(session: Session, message: Message) -> None:
    asked, network, plot = _Probe.model_validate(message), session.network, response(session.bench().scene)
    inputs, probe = network.data.split.inputs, None
    if asked.at and isinstance(plot, Plot):
        probe = list(plot.inputs_under(*asked.at))
    elif asked.row is not None and asked.row < len(inputs):
        probe = inputs[asked.row].tolist()
    elif asked.value and asked.value.strip():
        probe = read_numbers(asked.value)
    if probe:
        await session.lab.threads.answer(lambda: network.predict([probe]))  # refuses what does not fit
    session.view = session.view.model_copy(update={"probe": probe})


async def _choose(session: Session, message: Message) -> None:
    """One of the open analysis's choices."""
    await _view(session, {"choices": session.view.choices | {str(message.get("name")): message.get("value")}})


async def _dismiss(session: Session, message: Message) -> None:
    """Every command clears the notice; this one does nothing more."""


COMMANDS: dict[str, Command] = {"view": _view, "probe": _probe, "choose": _choose, "dismiss": _dismiss}
