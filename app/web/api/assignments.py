"""Assignments, the work on them, and hand-ins."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel, Field

from app.engine.settings import Strict
from app.lab.changes import ChangeMade, changes_of
from app.lab.classes.assignments import Assignment
from app.lab.classes.marks import assignment_marks
from app.lab.classes.requests import AssignmentEdit, Id, NewAssignment
from app.lab.classes.results import HandIn
from app.lab.classes.work import Place
from app.lab.replay import Replay, Sight, unfiled
from app.lab.service import Lab
from app.web.access import TheLab, Tongue, Workspace
from app.web.api.classes import Format
from app.web.api.lessons import FindingShown
from app.web.api.piecemeal import piecemeal
from app.web.api.state import State, without_weights
from app.web.downloads import download_tables
from app.web.language import Language

router = APIRouter(tags=["classes"])
_SMALL_AND_RIGHT = {
    "network": "one of your networks' ids",
    "title": "Iris with few neurons",
    "locks": ["model", "weights", "seed", "settings.activation"],
    "own_seeds": True,
    "goals": [{"measure": "test_accuracy", "at_least": 0.95}, {"measure": "hidden_neurons", "at_most": 4}],
}
_EXAMPLES = Body(
    openapi_examples={
        "A network with goals": {"value": _SMALL_AND_RIGHT},
        "A lesson": {"value": {"lesson": "perceptron", "title": "Week 2"}},
    }
)


class Starting(Strict):
    again: Annotated[bool, Field(description="Makes a new network beside your others.", examples=[False])] = False


class HandingIn(Strict):
    network: Annotated[Id | None, Field(description="Null: the one that you changed last.", examples=[None])] = None


class AssignmentShown(BaseModel):
    id: str
    class_id: str
    title: str
    instructions: str
    lesson: str | None
    model: str | None
    locks: list[str]
    goals: list[dict[str, Any]]
    own_seeds: bool
    open: bool


class HandInShown(BaseModel):
    id: str
    student_id: str
    student: str
    number: int
    created_at: float
    passed: bool
    goals: list[FindingShown]
    network: Annotated[dict[str, Any] | None, Field(description="The frozen copy's summary, with `hand_edits`.")]


class PlaceShown(BaseModel):
    student_id: str
    student: str
    started: bool
    network: Annotated[State | None, Field(description="The one changed last. Only its student gets its id.")]
    goals: Annotated[list[FindingShown], Field(description="As they stand now.")]
    hand_in: Annotated[HandInShown | None, Field(description="The last.")]


class FrozenNetwork(State):
    changes: Annotated[list[ChangeMade], Field(description="All that was changed by hand during the run.")]


def _assignment(it: Assignment) -> AssignmentShown:
    return AssignmentShown(**vars(it) | it.terms, class_id=it.of_class.id)


def _hand_in(it: HandIn, language: Language) -> HandInShown:
    goals = [FindingShown.of(finding, language) for finding in it.findings]
    return HandInShown(**vars(it), student_id=it.seat_id, passed=it.passed, goals=goals)


async def _place(lab: Lab, place: Place, language: Language, own: bool = True) -> Response:
    """A PlaceShown, encoded."""
    network, findings = await lab.classes.work.now(place)
    shown = PlaceShown(
        student_id=place.seat_id,
        student=place.name,
        started=place.work_id is not None,
        network=None,
        goals=[FindingShown.of(finding, language) for finding in findings],
        hand_in=_hand_in(place.hand_in, language) if place.hand_in else None,
    )

    def encoded() -> Response:
        if network is None:
            return piecemeal(shown, network=None)
        state = without_weights(network if own else unfiled(network), language)
        return piecemeal(shown, network=dict(state) | {"weights": network.run.weights})

    return await lab.threads.answer(encoded)


@router.post("/classes/{class_id}/assignments", status_code=201)
async def create_assignment(
    class_id: str, request: Annotated[NewAssignment, _EXAMPLES], lab: TheLab, workspace: Workspace
) -> AssignmentShown:
    return _assignment(await lab.classes.assignments.create(workspace, class_id, request))


@router.get("/classes/{class_id}/assignments")
async def list_assignments(class_id: str, lab: TheLab, workspace: Workspace) -> list[AssignmentShown]:
    """Oldest first."""
    of_class = await lab.classes.roster.get(workspace, class_id)
    return [_assignment(it) for it in await lab.classes.assignments.of_class(of_class)]


@router.get("/assignments/{assignment_id}")
async def get_assignment(assignment_id: str, lab: TheLab, workspace: Workspace) -> AssignmentShown:
    return _assignment(await lab.classes.assignments.get(workspace, assignment_id))


@router.patch("/assignments/{assignment_id}")
async def edit_assignment(
    assignment_id: str, edit: AssignmentEdit, lab: TheLab, workspace: Workspace
) -> AssignmentShown:
    return _assignment(await lab.classes.assignments.change(workspace, assignment_id, edit))


@router.delete("/assignments/{assignment_id}", status_code=204)
async def delete_assignment(assignment_id: str, lab: TheLab, workspace: Workspace) -> None:
    """With its hand-ins. Students keep their networks, which lose their locks."""
    await lab.classes.assignments.delete(workspace, assignment_id)


@router.post("/assignments/{assignment_id}/work", response_model=PlaceShown)
async def start_work(
    assignment_id: str,
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
    request: Starting | None = None,
) -> Response:
    """Start, or go on. Use the network like any other; an edit that breaks a lock gets 403. The lecturer sees it."""
    assignment = await lab.classes.assignments.get(workspace, assignment_id)
    place = await lab.classes.work.start(workspace, assignment, bool(request and request.again))
    return await _place(lab, place, language)


@router.get("/assignments/{assignment_id}/work", response_model=PlaceShown)
async def get_work(assignment_id: str, lab: TheLab, workspace: Workspace, language: Tongue) -> Response:
    """Your own."""
    assignment = await lab.classes.assignments.get(workspace, assignment_id)
    return await _place(lab, await lab.classes.work.own(assignment), language)


@router.get("/assignments/{assignment_id}/wall", response_model=list[PlaceShown])
async def get_wall(assignment_id: str, lab: TheLab, workspace: Workspace, language: Tongue) -> Response:
    """For the lecturer: every student's work as it is now."""
    places = await lab.classes.work.everybody(await lab.classes.assignments.get(workspace, assignment_id))
    each = [(await _place(lab, place, language, own=False)).body for place in places]
    return Response(b"[%b]" % b",".join(each), media_type="application/json")


@router.post("/assignments/{assignment_id}/hand-ins", status_code=201)
async def hand_in(
    assignment_id: str, lab: TheLab, workspace: Workspace, language: Tongue, request: HandingIn | None = None
) -> HandInShown:
    """Freezes a copy, and checks the goals on it. Nothing can change a hand-in. The last one counts."""
    assignment = await lab.classes.assignments.get(workspace, assignment_id)
    return _hand_in(
        await lab.classes.work.hand_in(workspace, assignment, request.network if request else None), language
    )


@router.get("/assignments/{assignment_id}/hand-ins")
async def list_hand_ins(assignment_id: str, lab: TheLab, workspace: Workspace, language: Tongue) -> list[HandInShown]:
    """Everybody's for the lecturer, and your own otherwise. Oldest first."""
    assignment = await lab.classes.assignments.get(workspace, assignment_id)
    return [_hand_in(it, language) for it in await lab.classes.work.hand_ins(assignment)]


@router.get("/assignments/{assignment_id}/marks", response_class=Response)
async def get_assignment_marks(
    assignment_id: str, lab: TheLab, workspace: Workspace, language: Tongue, kind: Format = "csv"
) -> Response:
    assignment = await lab.classes.assignments.get(workspace, assignment_id)
    sheet = assignment_marks(assignment, await lab.classes.work.everybody(assignment))
    return await lab.threads.draw(partial(download_tables, [sheet], assignment.title, kind, language))


@router.get("/hand-ins/{hand_in_id}")
async def get_hand_in(hand_in_id: str, lab: TheLab, workspace: Workspace, language: Tongue) -> HandInShown:
    return _hand_in((await lab.classes.work.handed_in(workspace, hand_in_id))[1], language)


@router.get("/hand-ins/{hand_in_id}/network", response_model=FrozenNetwork)
async def get_frozen_network(
    hand_in_id: str,
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
    step: Annotated[int | None, Query(ge=0, description="Replays it to this step.")] = None,
) -> Response:
    kept = (await lab.classes.work.handed_in(workspace, hand_in_id))[1].frozen()
    replay = Replay(lab.networks, lab.threads, Sight(*kept, ""), await lab.networks.get(*kept), workspace)
    if step is not None:
        await replay.go_to(lambda _network: step)
    frozen = replay.shown
    return await lab.threads.answer(
        lambda: piecemeal(without_weights(frozen, language), weights=frozen.run.weights, changes=changes_of(frozen))
    )
