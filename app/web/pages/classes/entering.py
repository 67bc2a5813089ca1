"""The list of classes, joining one, coming back to one, and leaving this computer."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.engine.messages import Refusal
from app.lab.classes.requests import NewClass
from app.lab.classes.roster import Class
from app.lab.service import Lab
from app.lab.validation import refusing
from app.web.access import COOKIE, TheLab, Visitor, own_or_new, remember
from app.web.joining import Address
from app.web.templating import go_to, page, root_of

router = APIRouter()
Typed = Annotated[str, Form(max_length=200)]


def complaint(request: Request, refusal: Refusal) -> Response:
    """For under the form, which keeps what was typed."""
    return page(request, "classes/complaint.html", message=refusal.message)


async def _enter(request: Request, lab: Lab, visitor: str | None, way: Callable[[str], Awaitable[Class]]) -> Response:
    """A browser keeps its new workspace after a refusal too, so that its wrong codes add up."""
    workspace, token = await own_or_new(lab, visitor)
    try:
        response = go_to(request, f"/classes/{(await way(workspace)).id}")
    except Refusal as refusal:
        response = complaint(request, refusal)
    return remember(request, response, token)


@router.get("/classes")
async def list_classes(request: Request, lab: TheLab, visitor: Visitor) -> Response:
    return page(request, "classes/index.html", holdings=await lab.classes.roster.holdings(visitor), code="")


@router.get("/join")
@router.get("/join/{code}")
async def join_form(request: Request, lab: TheLab, visitor: Visitor, code: str = "") -> Response:
    """It does not look the code up, which would let anyone guess without limit."""
    return page(request, "classes/join.html", holdings=await lab.classes.roster.holdings(visitor), code=code[:60])


@router.post("/classes")
async def create_class(request: Request, lab: TheLab, visitor: Visitor, address: Address, name: Typed = "") -> Response:
    with refusing():
        name = NewClass(name=name).name
    return await _enter(request, lab, visitor, lambda workspace: lab.classes.roster.create(workspace, name, address))


@router.post("/join")
async def join(
    request: Request, lab: TheLab, visitor: Visitor, address: Address, code: Typed = "", name: Typed = ""
) -> Response:
    return await _enter(request, lab, visitor, lambda own: lab.classes.roster.join(own, code, name, address))


@router.post("/return")
async def come_back(request: Request, lab: TheLab, visitor: Visitor, address: Address, code: Typed = "") -> Response:
    return await _enter(request, lab, visitor, lambda own: lab.classes.roster.come_back(own, code, address))


@router.get("/leave")
async def leave_form(request: Request, lab: TheLab, visitor: Visitor) -> Response:
    return page(
        request, "classes/leave.html", holdings=await lab.classes.roster.holdings(visitor), inside=bool(visitor)
    )


@router.post("/leave")
async def leave(request: Request, lab: TheLab) -> Response:
    """The token dies on the server too, so that a copy of the cookie opens nothing."""
    await lab.workspaces.revoke(request.cookies.get(COOKIE, ""))
    response = go_to(request, "/leave")
    response.delete_cookie(COOKIE, root_of(request) or "/")
    return response
