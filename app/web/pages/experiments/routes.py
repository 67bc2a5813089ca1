"""The list of experiments, the form for a new one, and an experiment's results."""

import json
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import ImmutableMultiDict, UploadFile

from app.engine.messages import Message, _
from app.lab.datasets import name_for
from app.lab.experiments.requests import SHARES, ExperimentEdit
from app.lab.experiments.results import FAILURES, Results
from app.lab.experiments.service import not_found
from app.lab.requests import NewNetwork
from app.lab.service import Lab
from app.lab.testing import TestData
from app.lab.validation import refusing
from app.web.access import TheLab, Tongue, Visitor, Workspace, own_or_new, remember
from app.web.language import Language, read_number
from app.web.pages.bench import display_name
from app.web.pages.experiments.answers import parts_of
from app.web.pages.experiments.form import SOURCES, Draft, Fields
from app.web.pages.experiments.sections import sections_for
from app.web.pages.experiments.setup import setup_of, title_of
from app.web.pages.experiments.showing import SHOWN_TIMES, Showing, View, figure_name, in_units
from app.web.pages.experiments.summary import is_judged
from app.web.pages.session import Command, Session
from app.web.pages.testing.upload import keep_test_file
from app.web.templating import go_to, page, reload_page, root_of

router = APIRouter(prefix="/experiments")
_PAGE = 50
_PATIENCE_SECONDS = 1.0  # most batches are done by then, and open on their results
_STARTERS = {
    _("How often does XOR learn, by rate and size?"): ("mlp", "xor", "learning_rate", "hidden"),
    _("Which optimiser suits the spirals?"): ("mlp", "spiral", "optimizer", ""),
    _("Does a perceptron always end on the same line?"): ("perceptron", "and", "", ""),
    _("Which gates can a perceptron learn?"): ("perceptron", "and", "gate", ""),
}


@router.get("")
async def experiments(
    request: Request, lab: TheLab, visitor: Visitor, language: Tongue, offset: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Response:
    rows = await lab.experiments.newest(visitor, offset, _PAGE + 1) if visitor else []
    own = await lab.networks.newest(visitor, 0, _PAGE) if visitor else []
    set_names = dict(await lab.datasets.names(visitor or ""))
    starters = {
        title: urlencode(
            {"recipe": json.dumps({"model": model, "dataset": data, "seed": 1}), "vary1": one, "vary2": two}
        )
        for title, (model, data, one, two) in _STARTERS.items()
    }
    return page(
        request,
        "experiments/index.html",
        rows=[(row, title_of(row.summary, language, set_names)) for row in rows[:_PAGE]],
        networks=[(it["id"], display_name(it["name"], it["model"], it["dataset"], language, set_names)) for it in own],
        starters=starters,
        offset=offset,
        page=_PAGE,
        more=len(rows) > _PAGE,
    )


async def _draft(lab: Lab, visitor: str | None, given: Fields, language: Language) -> Draft:
    earlier = None
    if "like" in given:
        earlier = await lab.experiments.read(visitor or "", given["like"], lambda results: results.plan)
        recipe = earlier.network
    elif "network" in given:
        recipe = await lab.experiments.recipe(visitor or "", given["network"])
    else:
        with refusing("recipe"):
            recipe = NewNetwork.model_validate_json(given.get("recipe", "{}"))
    own_sets = await lab.datasets.names(visitor or "")
    return Draft(recipe, await lab.networks.draft(recipe, visitor), earlier, given, language, own_sets)


@router.get("/new")
async def new_experiment(request: Request, lab: TheLab, visitor: Visitor, language: Tongue) -> Response:
    source = {name: request.query_params[name] for name in SOURCES if name in request.query_params}
    if not source:
        return RedirectResponse(root_of(request) + router.prefix)
    draft = await _draft(lab, visitor, request.query_params, language)
    return page(request, "experiments/new.html", draft=draft, source=source)


@router.post("")
async def create(request: Request, lab: TheLab, visitor: Visitor, language: Tongue) -> Response:
    async with request.form(max_files=1) as form:
        given: Fields = ImmutableMultiDict([(name, it) for name, it in form.multi_items() if isinstance(it, str)])
        draft = await _draft(lab, visitor, given, language)
        asked, file, test = draft.request(), form.get("file"), given.get("test")
        workspace, token = await own_or_new(lab, visitor)
        if isinstance(file, UploadFile) and file.filename:
            split, name = draft.network.data.split, name_for(file.filename)
            test = await keep_test_file(lab, workspace, split, await file.read(), name)
    with refusing("test"):
        asked = asked.model_copy(update={"test": TestData(dataset=test) if test else None})
    experiment_id = await lab.experiments.create(workspace, asked)
    await lab.experiments.status(workspace, experiment_id, _PATIENCE_SECONDS)
    return remember(request, go_to(request, f"/experiments/{experiment_id}"), token)


@router.get("/{experiment_id}")
async def show(
    experiment_id: str,
    view: Annotated[View, Query()],
    request: Request,
    lab: TheLab,
    visitor: Visitor,
    language: Tongue,
) -> Response:
    def drawn(results: Results) -> Response:
        showing = Showing(results, language, view)
        sections = sections_for(showing)
        section = sections.get(view.tab, sections["summary"])

        def query(**changes: Any) -> str:
            return urlencode(view.model_copy(update=changes).model_dump(exclude_defaults=True))

        return page(
            request,
            "experiments/page.html",
            showing=showing,
            results=results,
            title=title_of(results.row.summary, language, set_names),
            facts=setup_of(showing, set_names),
            sections=sections,
            opened=section,
            exhibits=section.exhibits(showing),
            query=query,
            figures={figure: figure_name(figure) for figure in results.figures},
            shares=SHARES,
            threshold=in_units(results.success.figure or "epoch", results.success.threshold),
            parts=parts_of(showing),
            judged=is_judged(showing),
            failure=FAILURES.get(results.row.failure),
        )

    if visitor is None:
        raise not_found(experiment_id)
    set_names = dict(await lab.datasets.names(visitor))
    return await lab.experiments.read(visitor, experiment_id, drawn)


@router.post("/{experiment_id}/name")
async def rename(
    experiment_id: str, request: Request, lab: TheLab, workspace: Workspace, name: Annotated[str, Form()] = ""
) -> Response:
    with refusing():
        edit = ExperimentEdit(name=name)
    await lab.experiments.edit(workspace, experiment_id, edit)
    return page(request, "notice.html", detail=None)


@router.post("/{experiment_id}/success")
async def judge(
    experiment_id: str,
    lab: TheLab,
    workspace: Workspace,
    figure: Annotated[str, Form()] = "",
    threshold: Annotated[str, Form()] = "",
) -> Response:
    success = {"figure": figure, "threshold": read_number(threshold) / SHOWN_TIMES.get(figure, 1)} if figure else {}
    with refusing():
        edit = ExperimentEdit.model_validate({"success": success})
    await lab.experiments.edit(workspace, experiment_id, edit)
    return reload_page()


@router.post("/{experiment_id}/cancel")
async def cancel(experiment_id: str, lab: TheLab, workspace: Workspace) -> Response:
    await lab.experiments.cancel(workspace, experiment_id)
    return reload_page()


@router.delete("/{experiment_id}")
async def delete(experiment_id: str, request: Request, lab: TheLab, workspace: Workspace) -> Response:
    await lab.experiments.delete(workspace, experiment_id)
    return go_to(request, "/experiments")


@router.post("/{experiment_id}/trials/{number}")
async def open_trial(
    experiment_id: str, number: int, request: Request, lab: TheLab, workspace: Workspace, language: Tongue
) -> Response:
    name = language.say(Message(_("Run %(number)s"), {"number": number}))
    network = await lab.experiments.open_trial(workspace, experiment_id, number, name, _PATIENCE_SECONDS)
    return go_to(request, f"/networks/{network.id}")


async def _repeat(session: Session, message: dict[str, Any]) -> None:
    query = {"network": session.network.id} | ({"test": session.view.test} if session.view.test else {})
    session.go_to = f"{session.root}/experiments/new?{urlencode(query)}"


COMMANDS: dict[str, Command] = {"experiment": _repeat}
