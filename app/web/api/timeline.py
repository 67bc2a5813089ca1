"""Going back, undoing and branching."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.engine.model import Lesions
from app.engine.settings import Strict
from app.lab.changes import changes_of
from app.lab.requests import Edit
from app.web.access import TheLab, Workspace
from app.web.api import examples
from app.web.api.state import Present, State

router = APIRouter(prefix="/networks/{network_id}", tags=["time"])


class Rewind(Strict):
    step: Annotated[int, Field(ge=0)]


class Undo(Strict):
    discard_future: bool = False


class ChangeShown(BaseModel):
    step: int
    epoch: int
    settings: Annotated[dict[str, Any], Field(description="Those that it changed, with their new values.")]
    weights: Annotated[dict[str, float], Field(description="By part, such as W1.0.1.")]
    lesions: Annotated[Lesions | None, Field(description="The whole set from then on, if it changed.")]
    stored: Annotated[list[float] | None, Field(description="A pattern given to a memory: inputs, then targets.")]
    forgotten: Annotated[int | None, Field(description="The place of a pattern that a memory forgot.")]


@router.post("/rewind")
async def rewind(
    network_id: str,
    request: Annotated[Rewind, examples.REWIND],
    lab: TheLab,
    workspace: Workspace,
    present: Present,
) -> State:
    """Go to any step up to `newest_step`, with the changes made at that step. Later history is kept."""
    return await present(await lab.networks.rewind(workspace, network_id, request.step))


@router.post("/fork", status_code=201)
async def fork(network_id: str, lab: TheLab, workspace: Workspace, present: Present, edit: Edit | None = None) -> State:
    """A new network with this one's past up to the present step. A body is applied to it as a PATCH."""
    return await present(await lab.networks.fork(workspace, network_id, edit))


@router.get("/changes")
async def list_changes(network_id: str, lab: TheLab, workspace: Workspace) -> list[ChangeShown]:
    """What was changed by hand during this run, in order."""
    return await lab.networks.read(
        workspace, network_id, lambda it: [ChangeShown(**vars(made)) for made in changes_of(it)]
    )


@router.post("/undo")
async def undo(
    network_id: str, lab: TheLab, workspace: Workspace, present: Present, request: Undo | None = None
) -> State:
    """Take back the last change up to the present step, and go to the step at which it was made."""
    return await present(await lab.networks.undo(workspace, network_id, bool(request and request.discard_future)))
