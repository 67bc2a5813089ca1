"""The Data page: a workspace's own sets, and the way in for files and pasted tables."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from app.data.reading.overrides import ENCODINGS, MARKS, SEPARATORS
from app.engine.messages import Refusal, _
from app.web.access import TheLab, Tongue, Visitor, own_or_new, remember
from app.web.pages.data_set import set_path
from app.web.pages.excerpt import Excerpt
from app.web.pages.intake import Intake
from app.web.pages.making.routes import EDITORS
from app.web.templating import go_to, page

router = APIRouter()
_PAGE = 50


@router.get("/data")
async def data_page(
    request: Request, lab: TheLab, visitor: Visitor, offset: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Response:
    sets = await lab.datasets.newest(visitor, offset, _PAGE + 1) if visitor else []
    paging = {"offset": offset, "page": _PAGE, "more": len(sets) > _PAGE}
    return page(request, "data/index.html", 200, sets=sets[:_PAGE], editors=EDITORS, **paging)


@router.post("/data")
async def take_in(request: Request, lab: TheLab, visitor: Visitor, language: Tongue) -> Response:
    """The preview or, once the user keeps it, the new set's page."""
    intake = await Intake.of(request)
    shown: dict[str, Any] = {"reading": None, "refusal": None, "intake": intake}
    try:
        shown["reading"] = reading = await lab.datasets.read(intake.content, intake.overrides)
        shown["excerpt"] = Excerpt(reading.table, length=8)
    except Refusal as refusal:
        shown["refusal"] = refusal
    if shown["refusal"] or reading.damage or not intake.keep:
        return page(request, "data/preview.html", separators=SEPARATORS, marks=MARKS, encodings=ENCODINGS, **shown)
    workspace, token = await own_or_new(lab, visitor)
    name = intake.name or language.say(_("Pasted table"))
    stored = await lab.datasets.keep(workspace, name, reading)
    return remember(request, go_to(request, set_path(stored)), token)
