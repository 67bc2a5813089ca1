"""The page that makes, lists and revokes share links."""

from fastapi import APIRouter, Request, Response

from app.lab.service import Lab
from app.web.access import TheLab, Visitor, Workspace
from app.web.api.shares import link_to
from app.web.language import language_of
from app.web.pages.bench import display_name
from app.web.templating import page, reload_page

router = APIRouter()


async def _page(request: Request, lab: Lab, workspace: str, network_id: str | None, link: str = "") -> Response:
    language, network = language_of(request), await lab.networks.get(workspace, network_id) if network_id else None
    sets = dict(await lab.datasets.names(workspace))
    name = network and display_name(network.name, network.recipe.model, network.recipe.dataset.name, language, sets)
    shares = [
        (it, display_name(it.name, it.summary["model"], it.summary["dataset"], language))
        for it in await lab.shares.newest(workspace)
    ]
    return page(request, "reports/shares.html", network=network, name=name, shares=shares, link=link)


@router.get("/shares")
async def shares(request: Request, lab: TheLab, visitor: Visitor, network: str | None = None) -> Response:
    return await _page(request, lab, visitor or "", network)


@router.post("/shares")
async def share(network: str, request: Request, lab: TheLab, workspace: Workspace) -> Response:
    _share, token = await lab.shares.create(workspace, network)
    return await _page(request, lab, workspace, network, link_to(request, token))


@router.delete("/shares/{share_id}")
async def revoke(share_id: str, lab: TheLab, workspace: Workspace) -> Response:
    await lab.shares.revoke(workspace, share_id)
    return reload_page()
