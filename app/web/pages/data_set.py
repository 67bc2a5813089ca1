"""One set's page: what its columns and rows are for, and the way from there to the lab."""

from functools import partial
from itertools import count
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from pydantic import TypeAdapter
from starlette.datastructures import FormData

from app.data.building import build
from app.data.dataset import Dataset
from app.data.layout import PARTS
from app.data.table import Table
from app.data.windows import usual_window
from app.engine.messages import Conflict, Refusal
from app.engine.registry import MODELS
from app.figures.sheet import Sheet
from app.lab.analyses.report import verbatim
from app.lab.dataset_records import StoredSet
from app.lab.datasets import not_found
from app.lab.making import likely_model
from app.lab.requests import Name, NewNetwork
from app.lab.service import Lab
from app.lab.validation import refusing
from app.web.access import TheLab, Tongue, Visitor, Workspace
from app.web.downloads import download_tables
from app.web.language import read_number
from app.web.pages.excerpt import Excerpt
from app.web.pages.layout_form import USES, LayoutForm
from app.web.pages.saving import Format
from app.web.templating import go_to, page, reload_page, root_of

router = APIRouter(prefix="/data/sets")
_NAME = TypeAdapter[str](Name)


def set_path(stored: StoredSet) -> str:
    return f"{router.prefix}/{stored.id}"


def _models_for(dataset: Dataset | None) -> dict[str, Any]:
    """Those that can learn from it."""
    if dataset is None:
        return dict(MODELS)
    unfit = ("any", "classes") if dataset.targets.values.size == 0 else ()
    return {name: model for name, model in MODELS.items() if model.targets not in unfit}


def _show(
    request: Request,
    template: str,
    stored: StoredSet,
    table: Table,
    form: LayoutForm,
    posted: FormData,
    complaint: Refusal | None = None,
) -> Response:
    dataset = None
    try:
        dataset = build(table, form.layout(table, stored.layout))
    except Refusal as refusal:
        complaint = refusal
    offset = min(max(int(read_number(str(posted.get("offset", 0)))), 0), table.row_count - 1)
    picked = None if posted.get("model") == posted.get("suggested") else posted.get("model")
    return page(
        request,
        template,
        stored=stored,
        form=form,
        excerpt=Excerpt(table, offset),
        dataset=dataset,
        target_names=[name for name, use in zip(table.names, form.uses, strict=False) if use.startswith("target")],
        complaint=complaint,
        changed=dataset is not None and form.layout(table, stored.layout) != stored.layout,
        models=_models_for(dataset),
        model=picked or likely_model(dataset),
        window=posted.get("window", usual_window(table.row_count)),
        uses=USES,
        parts=PARTS,
        picked=picked,
    )


@router.get("/{dataset_id}")
async def set_page(dataset_id: str, request: Request, lab: TheLab, visitor: Visitor) -> Response:
    if visitor is None:
        raise not_found(dataset_id)
    stored, table = await lab.datasets.get(visitor, dataset_id), await lab.datasets.table(visitor, dataset_id)
    form = LayoutForm.of_layout(stored.layout)
    return await lab.threads.answer(partial(_show, request, "data/set.html", stored, table, form, FormData()))


@router.get("/{dataset_id}/table")
async def whole_table(dataset_id: str, kind: Format, lab: TheLab, workspace: Workspace, language: Tongue) -> Response:
    stored, table = await lab.datasets.get(workspace, dataset_id), await lab.datasets.table(workspace, dataset_id)

    def write() -> Response:
        sheet = Sheet(verbatim(stored.name), [verbatim(name) for name in table.names], table.rows())
        return download_tables([sheet], stored.name, kind, language)

    return await lab.datasets.in_turn(write)


async def _saved(lab: Lab, workspace: str, stored: StoredSet, table: Table, form: LayoutForm) -> StoredSet:
    """A set with the form's layout. It takes the old one's place, unless networks train on that."""
    layout = await lab.threads.answer(partial(form.layout, table, stored.layout))
    if layout == stored.layout:
        return stored
    derived = await lab.datasets.derive(workspace, stored.id, layout.model_dump())
    try:
        await lab.datasets.delete(workspace, stored.id)
    except Conflict:
        taken = {name for _id, name in await lab.datasets.names(workspace)}
        names = (f"{stored.name[:90]} ({number})" for number in count(2))
        return await lab.datasets.rename(workspace, derived.id, next(name for name in names if name not in taken))
    return derived


async def _lab_address(lab: Lab, workspace: str, stored: StoredSet, posted: FormData) -> str:
    window = {"window": read_number(str(posted.get("window", "")), whole=True)} if stored.layout.series else {}
    model = posted.get("model")
    with refusing():
        recipe = NewNetwork.model_validate({"model": model, "dataset": {"name": stored.id, **window}})
    await lab.networks.draft(recipe, workspace)  # so that a model that does not fit says so here, beside its choice
    return "/?" + urlencode({"recipe": recipe.model_dump_json(exclude_unset=True)})


@router.post("/{dataset_id}")
async def lay_out(dataset_id: str, request: Request, lab: TheLab, workspace: Workspace) -> Response:
    """Shows what the form would make. Only `do` = save or train stores it."""
    stored, table = await lab.datasets.get(workspace, dataset_id), await lab.datasets.table(workspace, dataset_id)
    posted = await request.form(max_fields=5000)
    form, action, complaint = LayoutForm.of_form(posted), posted.get("do"), None
    try:
        if action == "span":
            form.use_span(str(posted.get("span_use")))
        elif action in ("save", "train"):
            stored = await _saved(lab, workspace, stored, table, form)
        if action == "train":
            response = go_to(request, await _lab_address(lab, workspace, stored, posted))
            response.headers["X-Set-Page"] = root_of(request) + set_path(stored)
            return response
    except Refusal as refusal:
        complaint = refusal
    show = partial(_show, request, "data/layout.html", stored, table, form, posted, complaint)
    response = await lab.threads.answer(show)
    response.headers["HX-Replace-Url"] = root_of(request) + set_path(stored)
    return response


@router.post("/{dataset_id}/name")
async def rename(
    dataset_id: str, request: Request, lab: TheLab, workspace: Workspace, name: Annotated[str, Form()] = ""
) -> Response:
    with refusing("name"):
        name = _NAME.validate_python(name)
    await lab.datasets.rename(workspace, dataset_id, name)
    return page(request, "notice.html", detail=None)


@router.delete("/{dataset_id}")
async def delete(dataset_id: str, lab: TheLab, workspace: Workspace) -> Response:
    await lab.datasets.delete(workspace, dataset_id)
    return reload_page()
