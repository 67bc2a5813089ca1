"""A memory's patterns, and its recalls update by update."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from app.engine.messages import Refusal, _
from app.engine.settings import Strict
from app.lab.network import Network
from app.lab.patterns import memory_of
from app.lab.recalling import Tester
from app.lab.requests import Edit, Pattern
from app.web.access import TheLab, Workspace
from app.web.api.state import Present, State

router = APIRouter(prefix="/networks/{network_id}", tags=["memories"])
_MOST_NUMBERS = 200_000


class NewPattern(Pattern):
    discard_future: bool = False


class Patterns(BaseModel):
    inputs: list[list[float]]
    targets: list[list[float]] | None


class Probe(Strict):
    """Further fields are the model's options, as in `predict`."""

    model_config = ConfigDict(extra="allow")
    inputs: Annotated[list[Any], Field(description="One row.", examples=[[1, 1, 1, -1, -1, 1]])]
    noise: Annotated[float, Field(ge=0, le=1, description="The share of its units to flip first.")] = 0
    draw: Annotated[int, Field(ge=0, le=1_000_000, description="Another number flips other units.")] = 0


class Update(BaseModel):
    units: list[int]
    nets: list[float]
    values: list[float]
    energy: float | None
    temperature: float | None


class RecallShown(BaseModel):
    """Units are counted from 0: inputs, targets, then any others. Their values are the network's own."""

    start: list[float]
    first_energy: float | None
    updates: list[Update]
    left_out: Annotated[int, Field(description="Updates past the first 200,000 unit values.")]
    end: list[float]
    period: Annotated[int, Field(description="1 at rest, more in a cycle, 0 if it never came to rest.")]
    outcome: str
    pattern: int | None


@router.get("/patterns")
async def list_patterns(network_id: str, lab: TheLab, workspace: Workspace) -> Patterns:
    """In the order in which they were stored, and in the data's form."""

    def listed(network: Network) -> Patterns:
        model = memory_of(network)
        rows = model.uncoded(model.held(network.run).patterns)
        targets = rows[:, model.target_units].tolist() if model.paired else None
        return Patterns(inputs=rows[:, model.input_units].tolist(), targets=targets)

    return await lab.networks.read(workspace, network_id, listed)


@router.post("/patterns")
async def store_pattern(
    network_id: str,
    pattern: NewPattern,
    lab: TheLab,
    workspace: Workspace,
    present: Present,
) -> State:
    """Store one more. It is a change on the timeline, so it can be undone."""
    edit = Edit(store=pattern, discard_future=pattern.discard_future)
    return await present(await lab.networks.edit(workspace, network_id, edit))


@router.delete("/patterns/{index}")
async def forget_pattern(
    network_id: str, index: int, lab: TheLab, workspace: Workspace, present: Present, discard_future: bool = False
) -> State:
    """Patterns are counted from 0, and the later ones move up."""
    return await present(
        await lab.networks.edit(workspace, network_id, Edit(forget=index, discard_future=discard_future))
    )


def _recalled(network: Network, probe: Probe) -> RecallShown:
    model, (rows, options) = memory_of(network), network.question(probe.inputs, probe.model_extra)
    if len(rows) != 1:
        raise Refusal(_("inputs has %(count)s rows. Follow one probe at a time."), count=len(rows))
    tester = Tester(network, options)
    rows = rows if options.backwards else network.data.encode(rows)
    start = tester.damaged(model.read_probes(rows, options)[0], probe.noise, probe.draw)[0]
    recall = model.recall(tester.held, start, options)
    energies = [None] * (len(recall) + 1) if recall.energies is None else recall.energies.tolist()
    updates = [
        Update(
            units=recall.units[span].tolist(),
            nets=recall.nets[span].tolist(),
            values=recall.values[span].tolist(),
            energy=energies[number],
            temperature=recall.temperatures[span.start] if len(recall.temperatures) else None,
        )
        for number in range(1, len(recall) + 1)
        if (span := recall.span(number)).stop <= _MOST_NUMBERS
    ]
    outcome = model.outcome(tester.held, recall.rest)
    return RecallShown(
        start=recall.start.tolist(),
        first_energy=energies[0],
        updates=updates,
        left_out=len(recall) - len(updates),
        end=recall.rest.state.tolist(),
        period=recall.period,
        outcome=outcome.kind,
        pattern=outcome.pattern,
    )


@router.post("/recall")
async def recall(
    network_id: str,
    probe: Probe,
    lab: TheLab,
    workspace: Workspace,
) -> RecallShown:
    """One probe's way to rest. Never changes the network."""
    return await lab.networks.read(workspace, network_id, lambda network: _recalled(network, probe))
