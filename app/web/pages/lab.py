"""The lab and the gates page. Until the first action they show networks that are not stored."""

import asyncio
import contextlib
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import Field, TypeAdapter

from app.data.built_in import as_first_shown
from app.engine.registry import MODELS, model_named
from app.engine.stopping import StopRules
from app.lab.network import Network
from app.lab.records import not_found
from app.lab.requests import NewNetwork
from app.lab.service import Lab
from app.lab.validation import refusing
from app.lab.warmup import HOME_MODEL
from app.web.access import TheLab, Visitor, own_or_new, remember
from app.web.language import language_of
from app.web.pages.bench import Bench
from app.web.pages.classes.brief import brief_of
from app.web.pages.frames import Frames
from app.web.pages.layouts import LAYOUTS
from app.web.pages.view import View
from app.web.templating import page, root_of

router = APIRouter()
GATES = ("and", "or", "xor")
_GATE_MODELS = ("perceptron", "adaline", "mlp")
_FIRST_SEED = 1  # so that a whole class sees the same first page
_GATES_SEED = 15  # its lines end well clear of the points, so right and wrong are plain to see
_PATIENCE_SECONDS = 2.5
_RECIPES = TypeAdapter[list[NewNetwork]](Annotated[list[NewNetwork], Field(min_length=1, max_length=len(GATES))])


async def show_live(
    request: Request,
    lab: Lab,
    layout: str,
    networks: list[Network],
    view: View | None = None,
    template: str = "",
    **context: Any,
) -> Response:
    own_sets = await lab.datasets.names(networks[0].filing.workspace)
    bench = Bench(tuple(networks), language_of(request), root_of(request), view or View(), own_sets=own_sets)
    panels = await lab.threads.draw(lambda: Frames(bench.language).whole(LAYOUTS[layout](bench)))
    ids = [network.id for network in networks if network.id]
    context = {"recipes": [], "gates": GATES, "gate_models": [MODELS[name] for name in _GATE_MODELS]} | context
    return page(request, template or f"{layout}.html", bench=bench, panels=panels, layout=layout, ids=ids, **context)


async def compiled(lab: Lab, model: str) -> bool:
    """False if it takes so long that the user had better be told."""
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(lab.warmup.ready(model), _PATIENCE_SECONDS)
        return True
    return False


async def _show_drafts(
    request: Request, lab: Lab, visitor: str | None, layout: str, recipes: list[NewNetwork], view: View | None = None
) -> Response:
    if await compiled(lab, recipes[0].model):
        networks = [await lab.networks.draft(recipe, visitor, opened=True) for recipe in recipes]
        seeded = [
            recipe.model_copy(update={"seed": it.recipe.seed}) for recipe, it in zip(recipes, networks, strict=True)
        ]
        unsaved = [recipe.model_dump(mode="json", exclude_unset=True) for recipe in seeded]
        return await show_live(request, lab, layout, networks, view, recipes=unsaved)
    return page(request, "compiling.html")


async def _stored(lab: Lab, visitor: str | None, ids: list[str]) -> list[Network] | None:
    """None while their kernels compile."""
    if visitor is None:
        raise not_found(ids[0])
    networks = [await lab.networks.get(visitor, network_id, compiled=False) for network_id in ids]
    return networks if await compiled(lab, networks[0].recipe.model) else None


@router.get("/")
async def home(
    request: Request,
    lab: TheLab,
    visitor: Visitor,
    model: str = HOME_MODEL,
    dataset: str | None = None,
    recipe: str | None = None,
    tab: str | None = None,
    tall: bool | None = None,
) -> Response:
    """A link can name a model and a data set, or hold a whole recipe as JSON."""
    with refusing():
        example = {"dataset": as_first_shown(dataset)} if dataset else model_named(model).example
        wanted = (
            NewNetwork.model_validate_json(recipe) if recipe else NewNetwork(model=model, seed=_FIRST_SEED, **example)
        )
        view = View(tab=tab, tall=tall)
    return await _show_drafts(request, lab, visitor, "lab", [wanted], view)


@router.get("/networks/{network_id}")
async def open_network(
    network_id: str,
    request: Request,
    lab: TheLab,
    visitor: Visitor,
    compare: str | None = None,
    tab: str | None = None,
    test: str | None = None,
) -> Response:
    with refusing():
        view = View(compare=compare, tab=tab, test=test)
    networks = await _stored(lab, visitor, [network_id])
    if not networks:
        return page(request, "compiling.html")
    briefs = [brief_of(it, language_of(request)) for it in await lab.classes.work.seen_through(networks[0])]
    return await show_live(request, lab, "lab", networks, view, briefs=briefs)


@router.get("/gates")
async def gates(
    request: Request,
    lab: TheLab,
    visitor: Visitor,
    model: str = _GATE_MODELS[0],
    ids: Annotated[list[str] | None, Query(alias="id", min_length=len(GATES), max_length=len(GATES))] = None,
) -> Response:
    if ids:
        networks = await _stored(lab, visitor, ids)
        return await show_live(request, lab, "gates", networks) if networks else page(request, "compiling.html")
    # Long enough to learn what can be learned, short enough to watch the rest fail.
    stop = StopRules(max_epochs=20 if model_named(model).quiet_epoch else 400)
    recipes = [NewNetwork(model=model, dataset=gate, seed=_GATES_SEED, stop=stop) for gate in GATES]
    return await _show_drafts(request, lab, visitor, "gates", recipes)


@router.post("/networks")
async def store_drafts(
    request: Request,
    lab: TheLab,
    visitor: Visitor,
    layout: Annotated[Literal["lab", "gates"], Form()],
    recipes: Annotated[str, Form()],
) -> Response:
    """A page's first action: store what it shows, and answer with the element that opens its socket."""
    with refusing():
        wanted = _RECIPES.validate_json(recipes)
    workspace, token = await own_or_new(lab, visitor)
    ids = [(await lab.networks.create(workspace, recipe, opened=True)).id for recipe in wanted]
    response = page(request, "lab/live.html", layout=layout, ids=ids)
    path = f"/networks/{ids[0]}" if layout == "lab" else "/gates?id=" + "&id=".join(ids)
    response.headers["HX-Replace-Url"] = root_of(request) + path
    return remember(request, response, token)
