"""The gallery of models."""

from functools import partial

from cachetools import LRUCache
from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from app.engine.model import FAMILIES, Teaching
from app.engine.registry import MODELS
from app.lab.guide import TEACHING, advice, teaching_of
from app.lab.network import Network
from app.web.access import TheLab
from app.web.language import LANGUAGES, Language, language_of
from app.web.pages.bench import Bench
from app.web.pages.frames import Frames
from app.web.pages.layouts import LAYOUTS
from app.web.templating import page

router = APIRouter()
_pictures: LRUCache[tuple[str, Language], Markup] = LRUCache(len(MODELS) * len(LANGUAGES))


@router.get("/models")
async def gallery(request: Request, learning: Teaching | None = None) -> Response:
    taught = {name: teaching_of(model) for name, model in MODELS.items()}
    shown = [model for name, model in MODELS.items() if learning in (None, *taught[name])]
    families = {title: [model for model in shown if model.family == family] for family, title in FAMILIES.items()}
    context = {"models": MODELS, "taught": taught, "teaching": TEACHING, "learning": learning, "advice": advice()}
    return page(request, "models/gallery.html", 200, families=families, **context)


def _draw(network: Network, language: Language) -> Markup:
    figure = LAYOUTS["lab"](Bench((network,), language, ""))[network.model.portrait].portrait
    return Frames(language).whole({network.model.name: figure})[network.model.name]


@router.get("/models/{name}/picture")
async def picture(name: str, request: Request, lab: TheLab) -> Response:
    """One of the model's own figures; or, while its kernels compile, an element that asks again."""
    key = name, language_of(request)
    if key not in _pictures and (network := await lab.showcase.trained(name)):
        _pictures[key] = await lab.threads.draw(partial(_draw, network, key[1]))
    return page(request, "models/picture.html", name=name, picture=_pictures.get(key), delay="2s")
