"""The lab's Export menu, and the way back in for a network's file."""

from collections.abc import Hashable
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response, UploadFile

from app.lab.exports.importing import keep_in, opened_file
from app.web.access import TheLab, Visitor, own_or_new, remember
from app.web.exporting import FORMATS, Format
from app.web.pages.panels import Panel
from app.web.templating import go_to

router = APIRouter()
_REPORTED = {"across", "up", "analysis", "choices", "forecast_start", "forecast_steps", "recall", "table_steps"}
_PLAYING = {"at", "rate", "until"}


class ExportMenu(Panel):
    template = "lab/export_menu.html"

    @property
    def key(self) -> Hashable:
        return self.network.id, self.network.recipe.model, self.report_query

    @property
    def report_query(self) -> str:
        """So that the report shows what the page does."""
        view = self.view.model_dump_json(include=_REPORTED, exclude={"recall": _PLAYING}, exclude_defaults=True)
        return urlencode({"digits": self.view.digits, "test": self.view.test or "", "view": view})

    @property
    def formats(self) -> dict[str, Format]:
        return {name: kind for name, kind in FORMATS.items() if kind.suits(self.network)}


@router.post("/networks/import")
async def import_file(file: UploadFile, request: Request, lab: TheLab, visitor: Visitor) -> Response:
    network = await opened_file(lab, await file.read())
    workspace, token = await own_or_new(lab, visitor)
    await keep_in(lab, workspace, network)
    return remember(request, go_to(request, f"/networks/{network.id}"), token)
