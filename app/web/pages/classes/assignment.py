"""One assignment: its page for lecturer and student, starting it, and handing it in."""

from collections import defaultdict
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.engine.messages import Refusal
from app.lab.classes.requests import MAX_INSTRUCTIONS, AssignmentEdit
from app.lab.validation import refusing
from app.web.access import TheLab, Tongue, Visitor, Workspace
from app.web.pages.classes.brief import brief_of
from app.web.pages.classes.entering import complaint
from app.web.templating import go_to, page, reload_page

router = APIRouter(prefix="/assignments/{assignment_id}")


@router.get("")
async def show_assignment(
    assignment_id: str, request: Request, lab: TheLab, visitor: Visitor, language: Tongue
) -> Response:
    assignment, work = await lab.classes.assignments.get(visitor, assignment_id), lab.classes.work
    hand_ins = defaultdict(list)
    for hand_in in reversed(await work.hand_ins(assignment)):
        hand_ins[hand_in.seat_id].append(hand_in)
    if assignment.of_class.teaches:
        template, context = (
            "classes/results.html",
            {"places": await work.everybody(assignment), "most": MAX_INSTRUCTIONS},
        )
    else:
        place = await work.own(assignment)
        template, context = "classes/assignment.html", {"place": place, "findings": (await work.now(place))[1]}
    return await lab.threads.draw(
        lambda: page(request, template, 200, hand_ins=hand_ins, **brief_of(assignment, language), **context)
    )


@router.patch("")
async def edit_assignment(assignment_id: str, request: Request, lab: TheLab, workspace: Workspace) -> Response:
    try:
        with refusing():
            edit = await lab.threads.answer(partial(AssignmentEdit.model_validate, dict(await request.form())))
    except Refusal as refusal:
        return complaint(request, refusal)
    await lab.classes.assignments.change(workspace, assignment_id, edit)
    return reload_page()


@router.delete("")
async def delete_assignment(assignment_id: str, request: Request, lab: TheLab, workspace: Workspace) -> Response:
    assignment = await lab.classes.assignments.taught(workspace, assignment_id)
    await lab.classes.assignments.delete(workspace, assignment_id)
    return go_to(request, f"/classes/{assignment.of_class.id}")


@router.post("/work")
async def start_work(
    assignment_id: str, request: Request, lab: TheLab, workspace: Workspace, again: Annotated[bool, Form()] = False
) -> Response:
    assignment = await lab.classes.assignments.get(workspace, assignment_id)
    place = await lab.classes.work.start(workspace, assignment, again)
    return go_to(request, f"/lessons/{assignment.lesson}" if assignment.lesson else f"/networks/{place.network_id}")


@router.post("/hand-ins")
async def hand_in(
    assignment_id: str, request: Request, lab: TheLab, workspace: Workspace, network: Annotated[str, Form()] = ""
) -> Response:
    assignment = await lab.classes.assignments.get(workspace, assignment_id)
    await lab.classes.work.hand_in(workspace, assignment, network or None)
    return go_to(request, f"/assignments/{assignment_id}")
