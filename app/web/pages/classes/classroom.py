"""One class: its page for lecturer and student, its code for the projector, and looking after its students."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from app.engine.messages import NotFound
from app.lab.classes.requests import ClassEdit
from app.lab.classes.roster import Class
from app.lab.service import Lab
from app.lab.validation import refusing
from app.web.access import TheLab, Visitor, Workspace
from app.web.joining import Address, join_page
from app.web.templating import go_to, page, reload_page

router = APIRouter(prefix="/classes/{class_id}")
_ONLY_HERE = re.compile(r"localhost|127\.[\d.]+|::1|0\.0\.0\.0")


async def _teaching(request: Request, lab: Lab, taught: Class) -> dict[str, Any]:
    return {
        "of_class": taught,
        "students": await lab.classes.roster.students(taught),
        "join_page": join_page(request),
        "only_here": bool(_ONLY_HERE.fullmatch(request.url.hostname or "")),
    }


@router.get("")
async def show_class(class_id: str, request: Request, lab: TheLab, visitor: Visitor) -> Response:
    try:
        of_class = await lab.classes.roster.get(visitor, class_id)
    except NotFound:
        if "hx-request" not in request.headers:
            raise
        return go_to(request, "/classes")  # a page that was left open, and is looking for new assignments
    assignments = await lab.classes.assignments.of_class(of_class)
    if not of_class.teaches:
        places = [(it, await lab.classes.work.own(it)) for it in assignments]
        return page(request, "classes/attending.html", of_class=of_class, places=places)
    context = await _teaching(request, lab, of_class)
    everybody = [(it, await lab.classes.work.everybody(it, context["students"])) for it in assignments]
    return page(request, "classes/teaching.html", everybody=everybody, **context)


@router.get("/code")
async def show_code(class_id: str, request: Request, lab: TheLab, visitor: Visitor) -> Response:
    taught = await lab.classes.roster.taught(visitor, class_id)
    return page(request, "classes/code.html", **await _teaching(request, lab, taught))


@router.get("/students")
async def list_students(
    class_id: str, request: Request, lab: TheLab, visitor: Visitor, brief: bool = False
) -> Response:
    """Pages ask for this every few seconds."""
    taught = await lab.classes.roster.taught(visitor, class_id)
    return page(request, "classes/students.html", brief=brief, **await _teaching(request, lab, taught))


@router.patch("")
async def edit_class(
    class_id: str,
    lab: TheLab,
    workspace: Workspace,
    address: Address,
    name: Annotated[str | None, Form()] = None,
    joining: Annotated[bool | None, Form()] = None,
) -> Response:
    with refusing():
        edit = ClassEdit(name=name, joining=joining)
    await lab.classes.roster.change(workspace, class_id, edit.model_dump(exclude_none=True), address)
    return reload_page()


@router.post("/code")
async def change_code(class_id: str, lab: TheLab, workspace: Workspace, address: Address) -> Response:
    await lab.classes.roster.change_code(workspace, class_id, address)
    return reload_page()


@router.delete("")
async def delete_class(class_id: str, request: Request, lab: TheLab, workspace: Workspace) -> Response:
    await lab.classes.roster.delete(workspace, class_id)
    return go_to(request, "/classes")


@router.delete("/students/{seat_id}")
async def remove_student(class_id: str, seat_id: str, lab: TheLab, workspace: Workspace) -> Response:
    await lab.classes.roster.remove(workspace, class_id, seat_id)
    return reload_page()


@router.post("/students/{seat_id}/return-code")
async def make_return_code(
    class_id: str, seat_id: str, request: Request, lab: TheLab, workspace: Workspace
) -> Response:
    code, _until = await lab.classes.roster.return_code(workspace, class_id, seat_id)
    context = await _teaching(request, lab, await lab.classes.roster.taught(workspace, class_id))
    return page(request, "classes/return_code.html", code=code, seat_id=seat_id, **context)
