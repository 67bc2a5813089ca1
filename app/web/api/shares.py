"""Share links."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from app.lab.copying import copy_network
from app.lab.shares import MOST_SHARES, Share
from app.web.access import TheLab, Workspace
from app.web.api.networks import History
from app.web.api.state import Present, State
from app.web.templating import root_of

router = APIRouter(tags=["sharing"])


class ShareShown(BaseModel):
    id: Annotated[str, Field(description="For revoking. It does not open the network.")]
    network: Annotated[str, Field(description="The network that was shared. It may have changed or gone since.")]
    created_at: float
    name: str
    step: int
    epoch: int


class NewShare(ShareShown):
    token: Annotated[str, Field(description="Shown once: the server stores only its hash.")]
    url: str


def _shown(share: Share) -> ShareShown:
    return ShareShown.model_validate(share.summary | vars(share))


def link_to(request: Request, token: str) -> str:
    return str(request.url.replace(path=f"{root_of(request)}/view/shared/{token}", query=""))


@router.post("/networks/{network_id}/shares", status_code=201)
async def share_network(network_id: str, request: Request, lab: TheLab, workspace: Workspace) -> NewShare:
    """A read-only link to the network as it is now, with its history and its data."""
    share, token = await lab.shares.create(workspace, network_id)
    return NewShare(**_shown(share).model_dump(), token=token, url=link_to(request, token))


@router.get("/shares")
async def list_shares(
    lab: TheLab,
    workspace: Workspace,
    network: str | None = None,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = MOST_SHARES,
) -> list[ShareShown]:
    """Your links, newest first."""
    return [_shown(share) for share in await lab.shares.newest(workspace, network, offset, limit)]


@router.delete("/shares/{share_id}", status_code=204)
async def revoke_share(share_id: str, lab: TheLab, workspace: Workspace) -> None:
    await lab.shares.revoke(workspace, share_id)


@router.get("/shared/{token}")
async def get_shared(token: str, lab: TheLab, present: Present) -> State:
    """The state as it was shared. The link's token is all that this needs."""
    return await present(await lab.networks.get(*await lab.shares.opened_by(token)))


@router.get("/shared/{token}/history", response_model_exclude_none=True)
async def shared_history(token: str, lab: TheLab) -> History:
    return await lab.networks.read(*await lab.shares.opened_by(token), lambda network: History(**network.history()))


@router.post("/shared/{token}/copy", status_code=201)
async def copy_shared(token: str, lab: TheLab, workspace: Workspace, present: Present) -> State:
    """Your own copy, with the history and the data."""
    return await present(await copy_network(lab.networks, lab.shelf, *await lab.shares.opened_by(token), workspace))
