"""Getting in."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.store.quota import MEGABYTE
from app.web.access import TheLab, Workspace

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


class Storage(BaseModel):
    used_bytes: int
    allowed_bytes: int


@router.get("/storage")
async def storage(lab: TheLab, workspace: Workspace) -> Storage:
    """How much your workspace holds, and how much it may."""
    allowed = round(lab.storage.quotas.workspace_mb * MEGABYTE)
    return Storage(used_bytes=await lab.storage.used_by(workspace), allowed_bytes=allowed)
