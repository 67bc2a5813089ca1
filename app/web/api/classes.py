"""Classes and their students."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from app.lab.classes.requests import ClassEdit, Joining, NewClass, Returning
from app.lab.classes.roster import Class, Student
from app.web.access import TheLab, Tongue, Workspace
from app.web.downloads import TableFormat, download_tables
from app.web.joining import Address, join_link, qr_code

router = APIRouter(prefix="/classes", tags=["classes"])
Format = Annotated[TableFormat, Query(alias="format")]


class ClassShown(BaseModel):
    id: str
    name: str
    teaches: Annotated[bool, Field(description="You are its lecturer.")]
    joining: bool
    students: int
    code: Annotated[str | None, Field(description="For the lecturer only, as is the long one.")]
    long_code: Annotated[str | None, Field(description="Works even when too many wrong codes came from an address.")]
    seat_id: Annotated[str | None, Field(description="Your id as its student.")]
    seat_name: str | None


class ReturnCode(BaseModel):
    code: str
    until: Annotated[float, Field(description="In seconds since 1970.")]


def _shown(found: Class) -> ClassShown:
    return ClassShown.model_validate(found, from_attributes=True)


@router.post("", status_code=201)
async def create_class(request: NewClass, lab: TheLab, workspace: Workspace, address: Address) -> ClassShown:
    """Your workspace becomes its lecturer."""
    return _shown(await lab.classes.roster.create(workspace, request.name, address))


@router.get("")
async def list_classes(lab: TheLab, workspace: Workspace) -> list[ClassShown]:
    """Those that you teach or have joined, newest first."""
    return [_shown(found) for found in await lab.classes.roster.newest(workspace)]


@router.post("/join", status_code=201)
async def join_class(request: Joining, lab: TheLab, workspace: Workspace, address: Address) -> ClassShown:
    """Too many wrong codes get 429."""
    return _shown(await lab.classes.roster.join(workspace, request.code, request.name, address))


@router.post("/return")
async def return_to_class(request: Returning, lab: TheLab, workspace: Workspace, address: Address) -> ClassShown:
    """With a return code from the lecturer: moves your seat, and your work for that class, to this workspace."""
    return _shown(await lab.classes.roster.come_back(workspace, request.code, address))


@router.get("/{class_id}")
async def get_class(class_id: str, lab: TheLab, workspace: Workspace) -> ClassShown:
    return _shown(await lab.classes.roster.get(workspace, class_id))


@router.patch("/{class_id}")
async def edit_class(class_id: str, edit: ClassEdit, lab: TheLab, workspace: Workspace, address: Address) -> ClassShown:
    return _shown(await lab.classes.roster.change(workspace, class_id, edit.model_dump(exclude_none=True), address))


@router.delete("/{class_id}", status_code=204)
async def delete_class(class_id: str, lab: TheLab, workspace: Workspace) -> None:
    """With its assignments and hand-ins. Students keep their networks."""
    await lab.classes.roster.delete(workspace, class_id)


@router.post("/{class_id}/code")
async def change_code(class_id: str, lab: TheLab, workspace: Workspace, address: Address) -> ClassShown:
    """The old codes stop working."""
    return _shown(await lab.classes.roster.change_code(workspace, class_id, address))


@router.get("/{class_id}/qr", response_class=Response)
async def get_qr_code(class_id: str, request: Request, lab: TheLab, workspace: Workspace) -> Response:
    """An SVG that leads to the joining page, with the code filled in."""
    link = join_link(request, await lab.classes.roster.taught(workspace, class_id))
    svg = await lab.threads.draw(partial(qr_code, link))
    return Response(svg, media_type="image/svg+xml", headers={"Cache-Control": "no-store"})


@router.get("/{class_id}/students")
async def list_students(class_id: str, lab: TheLab, workspace: Workspace) -> list[Student]:
    """For the lecturer."""
    return await lab.classes.roster.students(await lab.classes.roster.get(workspace, class_id))


@router.delete("/{class_id}/students/{student_id}", status_code=204)
async def remove_student(class_id: str, student_id: str, lab: TheLab, workspace: Workspace) -> None:
    """With their hand-ins. They keep their networks."""
    await lab.classes.roster.remove(workspace, class_id, student_id)


@router.post("/{class_id}/students/{student_id}/return-code", status_code=201)
async def make_return_code(class_id: str, student_id: str, lab: TheLab, workspace: Workspace) -> ReturnCode:
    """For a student on another computer. It works once, for 15 minutes, and opens nothing but their class work."""
    code, until = await lab.classes.roster.return_code(workspace, class_id, student_id)
    return ReturnCode(code=code, until=until)


@router.get("/{class_id}/marks", response_class=Response)
async def get_class_marks(
    class_id: str, lab: TheLab, workspace: Workspace, language: Tongue, kind: Format = "csv"
) -> Response:
    """A row for each student. The workbook also has a tab for each assignment."""
    taught = await lab.classes.roster.taught(workspace, class_id)
    sheets = (await lab.classes.marks(taught))[: 1 if kind == "csv" else None]
    return await lab.threads.draw(partial(download_tables, sheets, taught.name, kind, language))
