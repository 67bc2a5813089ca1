"""Printable reports, and the notes in them."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from app.lab.notes import Note
from app.web.access import TheLab, Tongue, Workspace
from app.web.pages.reports.document import as_file
from app.web.pages.reports.making import experiment_report, network_report
from app.web.pages.reports.of_experiment import ExperimentChoices
from app.web.pages.reports.of_network import NetworkChoices

router = APIRouter(tags=["reports"])
_A_FILE: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"text/html": {}}}}}


@router.get("/networks/{network_id}/report", **_A_FILE)
async def report_of_network(
    network_id: str, choices: Annotated[NetworkChoices, Query()], lab: TheLab, workspace: Workspace, language: Tongue
) -> Response:
    """One HTML file that needs nothing else, with the stored notes."""
    document = await network_report(lab, workspace, network_id, workspace, choices, language)
    note = await lab.notes.read(workspace, "network", network_id)
    return await lab.threads.answer(partial(as_file, document, note, language))


@router.get("/networks/{network_id}/notes")
async def notes_on_network(network_id: str, lab: TheLab, workspace: Workspace) -> Note:
    return await lab.notes.read(workspace, "network", network_id)


@router.put("/networks/{network_id}/notes")
async def write_notes_on_network(network_id: str, note: Note, lab: TheLab, workspace: Workspace) -> Note:
    return await lab.notes.write(workspace, "network", network_id, note)


@router.get("/experiments/{experiment_id}/report", **_A_FILE)
async def report_of_experiment(
    experiment_id: str,
    choices: Annotated[ExperimentChoices, Query()],
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
) -> Response:
    """One HTML file that needs nothing else, with the stored notes."""
    document = await experiment_report(lab, workspace, experiment_id, choices, language)
    note = await lab.notes.read(workspace, "experiment", experiment_id)
    return await lab.threads.answer(partial(as_file, document, note, language))


@router.get("/experiments/{experiment_id}/notes")
async def notes_on_experiment(experiment_id: str, lab: TheLab, workspace: Workspace) -> Note:
    return await lab.notes.read(workspace, "experiment", experiment_id)


@router.put("/experiments/{experiment_id}/notes")
async def write_notes_on_experiment(experiment_id: str, note: Note, lab: TheLab, workspace: Workspace) -> Note:
    return await lab.notes.write(workspace, "experiment", experiment_id, note)
