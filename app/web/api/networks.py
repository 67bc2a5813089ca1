"""Making, training and asking networks."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from app.engine.settings import Strict
from app.engine.stopping import StopRules
from app.lab.network import Network
from app.lab.requests import Edit, NewNetwork, Steps
from app.lab.training import Order
from app.web.access import TheLab, Workspace
from app.web.api import examples
from app.web.api.piecemeal import piecemeal
from app.web.api.state import Present, State, Summary

router = APIRouter(prefix="/networks", tags=["networks"])

Wait = Annotated[float, Field(ge=0, le=600, description="Seconds to wait for the end. Training goes on after that.")]


class TrainingRequest(StopRules):
    """A rule that is left out has its default; null turns it off."""

    wait: Wait = 30


class Nothing(Strict):
    """The call takes no fields."""


class Inputs(Strict):
    inputs: Annotated[list[Any], Field(description="Rows of numbers, in the data's units.")]


class Question(Inputs):
    """Further fields are the model's own options, which `GET /api/models` lists."""

    model_config = ConfigDict(extra="allow")


class Prediction(BaseModel):
    """A model may add lists of its own, with one item for each row."""

    model_config = ConfigDict(extra="allow")
    outputs: Annotated[list[list[float]], Field(description="Unrounded, in the data's units.")]
    labels: Annotated[list[Any] | None, Field(description="Classes, or cluster or pattern numbers; null if undecided.")]


class History(BaseModel):
    """Lists of equal length: each of the first 1,000 epochs, then 500 for each doubling, and the present one."""

    epoch: list[int]
    error: list[float]
    validation_error: list[float] | None = None
    test_error: list[float] | None = None


@router.post("", status_code=201)
async def create_network(
    request: Annotated[NewNetwork, examples.NEW_NETWORK], lab: TheLab, workspace: Workspace, present: Present
) -> State:
    return await present(await lab.networks.create(workspace, request))


@router.get("")
async def list_networks(
    lab: TheLab,
    workspace: Workspace,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
) -> list[Summary]:
    """Newest first."""
    return [Summary(**row) for row in await lab.networks.newest(workspace, offset, limit)]


@router.get("/{network_id}")
async def get_network(network_id: str, lab: TheLab, workspace: Workspace, present: Present) -> State:
    return await present(await lab.networks.get(workspace, network_id))


@router.patch("/{network_id}")
async def edit_network(
    network_id: str, edit: Annotated[Edit, examples.EDIT], lab: TheLab, workspace: Workspace, present: Present
) -> State:
    return await present(await lab.networks.edit(workspace, network_id, edit))


@router.delete("/{network_id}", status_code=204)
async def delete_network(network_id: str, lab: TheLab, workspace: Workspace) -> None:
    await lab.networks.delete(workspace, network_id)


@router.post("/{network_id}/step")
async def step(
    network_id: str,
    lab: TheLab,
    workspace: Workspace,
    present: Present,
    steps: Annotated[Steps | None, examples.STEPS] = None,
) -> State:
    """Present rows or finish epochs, whatever the stop rules say."""
    return await present(await lab.networks.step(workspace, network_id, steps or Steps()))


@router.post("/{network_id}/train")
async def train(
    network_id: str,
    lab: TheLab,
    workspace: Workspace,
    present: Present,
    request: Annotated[TrainingRequest | None, examples.TRAINING] = None,
    wait: Annotated[Wait | None, Query()] = None,
) -> State:
    """Train until a stop rule fires. `wait` may come in the body or in the query."""
    request = request or TrainingRequest()
    order = Order(StopRules(**request.model_dump(exclude_unset=True, exclude={"wait"})))
    return await present(await lab.networks.train(workspace, network_id, order, request.wait if wait is None else wait))


@router.post("/{network_id}/pause")
async def pause(
    network_id: str, lab: TheLab, workspace: Workspace, present: Present, body: Nothing | None = None
) -> State:
    return await present(await lab.networks.pause(workspace, network_id))


@router.post("/{network_id}/predict", response_model=Prediction)
async def predict(
    network_id: str, request: Annotated[Question, examples.INPUTS], lab: TheLab, workspace: Workspace
) -> Response:
    """Never changes the network."""

    def answer(network: Network) -> Response:
        found = network.answer(request.inputs, request.model_extra)
        return piecemeal(Prediction(outputs=[], labels=found.labels, **found.extras), outputs=found.outputs)

    return await lab.networks.read(workspace, network_id, answer)


@router.get("/{network_id}/history", response_model_exclude_none=True)
async def history(network_id: str, lab: TheLab, workspace: Workspace) -> History:
    """The error by epoch, up to the present one."""
    return await lab.networks.read(workspace, network_id, lambda network: History(**network.history()))
