"""Getting in."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from app.store.quota import MEGABYTE
from app.web.access import TheLab, Workspace, token_of

router = APIRouter(tags=["workspaces"])


class Token(BaseModel):
    token: str
    workspace: str


@router.post("/workspaces", status_code=201)
async def create_workspace(lab: TheLab) -> Token:
    """A new, empty workspace. Keep the token: the server stores only its hash."""
    workspace, token = await lab.workspaces.create()
    return Token(token=token, workspace=workspace)


@router.post("/tokens", status_code=201)
async def create_token(lab: TheLab, workspace: Workspace) -> Token:
    """Another token for your workspace."""
    return Token(token=await lab.workspaces.mint_token(workspace), workspace=workspace)


@router.delete("/tokens/current", status_code=204)
async def revoke_token(request: Request, lab: TheLab, workspace: Workspace) -> None:
    """Sign out: the token that this call carries stops working. The workspace's other tokens still do."""
    await lab.workspaces.revoke(token_of(request) or "")


class Storage(BaseModel):
    used_bytes: int
    allowed_bytes: int


@router.get("/storage")
async def storage(lab: TheLab, workspace: Workspace) -> Storage:
    """How much your workspace holds, and how much it may."""
    allowed = round(lab.storage.quotas.workspace_mb * MEGABYTE)
    return Storage(used_bytes=await lab.storage.used_by(workspace), allowed_bytes=allowed)
