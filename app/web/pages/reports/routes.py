"""A report's page and its file. The file is asked for with the notes as typed, which may not be stored yet."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from app.lab.notes import MOST_CHARACTERS, MOST_IN_AUTHOR, Note, Words
from app.lab.service import Lab
from app.lab.validation import refusing
from app.web.access import TheLab, Tongue, Visitor
from app.web.language import language_of
from app.web.pages.onlooking.grants import sight_of
from app.web.pages.onlooking.routes import DISCREET, address_of
from app.web.pages.reports.document import STYLES, Choices, Document, as_file
from app.web.pages.reports.making import experiment_report, network_report
from app.web.pages.reports.of_experiment import ExperimentChoices
from app.web.pages.reports.of_network import NetworkChoices
from app.web.templating import page, root_of

router = APIRouter()
OfNetwork = Annotated[NetworkChoices, Query()]
OfExperiment = Annotated[ExperimentChoices, Query()]


async def _answer(request: Request, lab: Lab, document: Document, choices: Choices, **context: Any) -> Response:
    if request.method == "POST":
        async with request.form(max_files=0, max_fields=2) as form:
            with refusing():  # a browser sends each line's end as two characters
                words = Words.model_validate({name: str(it).replace("\r\n", "\n") for name, it in form.items()})
        return await lab.threads.answer(partial(as_file, document, words, language_of(request)))
    limits = {"text": MOST_CHARACTERS, "author": MOST_IN_AUTHOR}
    context |= {"document": document, "choices": choices, "styles": STYLES, "limits": limits}
    return await lab.threads.answer(partial(page, request, "reports/page.html", 200, **context))


@router.api_route("/networks/{network_id}/report", methods=["GET", "POST"])
async def of_network(
    network_id: str, choices: OfNetwork, request: Request, lab: TheLab, visitor: Visitor, language: Tongue
) -> Response:
    workspace, root = visitor or "", root_of(request)
    document = await network_report(lab, workspace, network_id, workspace, choices, language)
    return await _answer(
        request,
        lab,
        document,
        choices,
        note=await lab.notes.read(workspace, "network", network_id),
        back=f"{root}/networks/{network_id}",
        store=f"{root}/api/networks/{network_id}/notes",
        own_sets=await lab.datasets.names(workspace),
    )


@router.api_route("/view/{kind}/{key}/report", methods=["GET", "POST"])
async def of_anothers_network(
    kind: str, key: str, choices: OfNetwork, request: Request, lab: TheLab, visitor: Visitor, language: Tongue
) -> Response:
    """Without the owner's notes, which no grant covers."""
    sight, back = await sight_of(kind, lab, visitor, key, language), address_of(root_of(request), kind, key)
    document = await network_report(lab, sight.workspace, sight.network_id, visitor, choices, language)
    own_sets = await lab.datasets.names(visitor)
    response = await _answer(request, lab, document, choices, note=Note(), back=back, store=None, own_sets=own_sets)
    response.headers.update(DISCREET)
    return response


@router.api_route("/experiments/{experiment_id}/report", methods=["GET", "POST"])
async def of_experiment(
    experiment_id: str, choices: OfExperiment, request: Request, lab: TheLab, visitor: Visitor, language: Tongue
) -> Response:
    workspace, root = visitor or "", root_of(request)
    return await _answer(
        request,
        lab,
        await experiment_report(lab, workspace, experiment_id, choices, language),
        choices,
        note=await lab.notes.read(workspace, "experiment", experiment_id),
        back=f"{root}/experiments/{experiment_id}",
        store=f"{root}/api/experiments/{experiment_id}/notes",
        own_sets=(),
    )
