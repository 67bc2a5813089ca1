"""My networks: the list, and the tokens that open the workspace elsewhere."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response

from app.engine.messages import Refusal, _
from app.engine.registry import MODELS
from app.lab.requests import Edit
from app.lab.validation import refusing
from app.store.quota import MEGABYTE
from app.web.access import TheLab, Tongue, Visitor, Workspace, own_or_new, remember
from app.web.pages.bench import display_name
from app.web.templating import page, reload_page

router = APIRouter()
_PAGE = 50


@router.get("/networks")
async def my_networks(
    request: Request, lab: TheLab, visitor: Visitor, language: Tongue, offset: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Response:
    rows = await lab.networks.newest(visitor, offset, _PAGE + 1) if visitor else []
    for row in rows:
        row["what"] = display_name("", row["model"], row["dataset"], language)
    paging = {"offset": offset, "page": _PAGE, "more": len(rows) > _PAGE}
    used = await lab.storage.used_by(visitor) / MEGABYTE if visitor else 0
    storage: dict[str, Any] = {"used_mb": used, "allowed_mb": lab.storage.quotas.workspace_mb}
    return page(request, "my_networks.html", rows=rows[:_PAGE], models=MODELS, workspace=visitor, **paging, **storage)


@router.post("/networks/{network_id}/name")
async def rename(
    network_id: str, request: Request, lab: TheLab, workspace: Workspace, name: Annotated[str, Form()] = ""
) -> Response:
    with refusing():
        edit = Edit(name=name)
    await lab.networks.edit(workspace, network_id, edit)
    return page(request, "notice.html", detail=None)


@router.delete("/networks/{network_id}")
async def delete(network_id: str, lab: TheLab, workspace: Workspace) -> Response:
    await lab.networks.delete(workspace, network_id)
    return reload_page()


@router.post("/tokens")
async def mint_token(request: Request, lab: TheLab, visitor: Visitor) -> Response:
    workspace, first_token = await own_or_new(lab, visitor)
    response = page(request, "token.html", token=await lab.workspaces.mint_token(workspace))
    return remember(request, response, first_token)


@router.post("/workspace")
async def open_workspace(request: Request, lab: TheLab, token: Annotated[str, Form()] = "") -> Response:
    workspace = await lab.workspaces.opened_by(token.strip())
    if workspace is None:
        raise Refusal(_("That token opens no workspace on this server."))
    # The browser gets one of its own, so that signing out here leaves the typed one working.
    return remember(request, reload_page(), await lab.workspaces.mint_token(workspace))
