"""Networks to and from files."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from app.lab.exports.importing import import_network
from app.web.access import TheLab, Tongue, Workspace
from app.web.api import examples
from app.web.api.state import Present, State
from app.web.downloads import MEDIA_TYPES
from app.web.exporting import FORMATS, exported

router = APIRouter(prefix="/networks", tags=["exports"])


@router.get(
    "/{network_id}/export",
    response_class=Response,
    responses={200: {"content": {MEDIA_TYPES[kind.extension]: {} for kind in FORMATS.values()}}},
)
async def export_network(
    network_id: str,
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
    kind: Annotated[Literal["json", "python", "onnx", "xlsx", "csv"], Query(alias="format")] = "json",
) -> Response:
    """The network at its present step: whole (`json`), as a NumPy script, as ONNX, or its weights as tables."""
    return await lab.networks.read(workspace, network_id, lambda network: exported(network, kind, language))


# The body is read by hand, so that a large file is parsed off the event loop.
@router.post("/import", status_code=201, openapi_extra={"requestBody": examples.NETWORK_FILE})
async def import_file(request: Request, lab: TheLab, workspace: Workspace, present: Present) -> State:
    """The body is a `json` export."""
    return await present(await import_network(lab, workspace, await request.body()))
