"""Opening an editor, answering its form, and saving what was made."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import TypeAdapter, ValidationError

from app.data.built_in import BUILT_IN
from app.data.choice import DataChoice
from app.data.dataset import Dataset
from app.data.making.source import Made
from app.engine.messages import Message, NotFound, Refusal, _
from app.lab.making import model_for, switch_to
from app.lab.requests import Name
from app.lab.service import Lab
from app.lab.validation import refusing
from app.web.access import TheLab, Tongue, Visitor, own_or_new, remember
from app.web.language import Language
from app.web.pages.making.cells import Cells
from app.web.pages.making.editor import Editor, Posted
from app.web.pages.making.patterns import Painter
from app.web.pages.making.points import Points
from app.web.pages.making.truth import Truth
from app.web.templating import go_to, page, root_of

router = APIRouter(prefix="/make")
EDITORS: dict[str, type[Editor]] = {kind.name: kind for kind in (Truth, Points, Painter, Cells)}  # the fittest first
_MOST_FIELDS, _LARGEST_FIELD, _MOST_IMAGES = 2000, 8_000_000, 100
_NAME = TypeAdapter[str](Name)


@dataclass(frozen=True)
class Origin:
    """Where the user came from. `data` is a set's name or id, or a network's `dataset` as JSON."""

    data: str | None = None
    network: str | None = None
    model: str | None = None

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in vars(self).items() if value})

    @property
    def choice(self) -> DataChoice | None:
        with refusing():
            if self.data and self.data.startswith("{"):
                return DataChoice.model_validate_json(self.data)
            return DataChoice(name=self.data) if self.data else None


_From = Annotated[Origin, Depends()]


async def _source(origin: _From, lab: TheLab, visitor: Visitor) -> Dataset | None:
    choice = origin.choice
    return await lab.threads.answer(partial(lab.shelf.whole, choice, visitor)) if choice else None


async def _posted(request: Request) -> AsyncIterator[Posted]:
    async with request.form(max_fields=_MOST_FIELDS, max_part_size=_LARGEST_FIELD, max_files=_MOST_IMAGES) as form:
        parts = form.multi_items()
        files = [(it.filename, await it.read()) for _name, it in parts if not isinstance(it, str) and it.filename]
        yield Posted({name: it for name, it in parts if isinstance(it, str)}, files)


def _kind(name: str) -> type[Editor]:
    if name not in EDITORS:
        raise NotFound(_("There is nothing at this address."))
    return EDITORS[name]


_Source = Annotated[Dataset | None, Depends(_source)]


def _opened(kind: type[Editor], source: Dataset | None, language: Language) -> Editor | None:
    try:
        return kind.opened(source, language)
    except ValidationError:  # a name that its fields cannot hold
        return None


async def _editors(lab: Lab, source: Dataset | None, language: Language) -> dict[str, Editor]:
    opened = await lab.threads.answer(lambda: [_opened(kind, source, language) for kind in EDITORS.values()])
    return {editor.name: editor for editor in opened if editor}


async def _first_name(lab: Lab, visitor: str | None, origin: Origin, kind: type[Editor], language: Language) -> str:
    choice = origin.choice
    if choice is None:
        return language.say(kind.title)
    built_in = BUILT_IN.get(choice.name)
    own = language.say(built_in.title) if built_in else (await lab.datasets.get(visitor or "", choice.name)).name
    again = language.say(Message(_("%(name)s (edited)"), {"name": ""}))
    return (own or language.say(kind.title)).removesuffix(again)[:80] + again


@router.get("")
async def fittest_editor(request: Request, origin: _From, source: _Source, lab: TheLab, language: Tongue) -> Response:
    name = next(iter(await _editors(lab, source, language)))
    return RedirectResponse(f"{root_of(request)}/make/{name}?{origin.query}")


@router.get("/{name}")
async def open_editor(
    name: str, request: Request, origin: _From, source: _Source, lab: TheLab, visitor: Visitor, language: Tongue
) -> Response:
    kind, editors = _kind(name), await _editors(lab, source, language)
    if name not in editors:
        raise Refusal(_("These data cannot be edited that way. Edit their cells instead."))
    title = await _first_name(lab, visitor, origin, kind, language)
    context = {"editor": editors[name], "editors": editors, "origin": origin, "set_name": title}
    return await lab.threads.draw(lambda: page(request, "making/page.html", 200, **context))


async def _destination(lab: Lab, workspace: str, origin: Origin, name: str, made: Made, only_keep: bool) -> str:
    stored = await lab.datasets.create(workspace, name, *made)
    if only_keep:
        return "/data"
    if origin.network:
        await switch_to(lab, workspace, origin.network, stored)
        return f"/networks/{origin.network}"
    return "/?" + urlencode({"model": await model_for(lab, workspace, stored, origin.model), "dataset": stored.id})


@router.post("/{name}")
async def answer_editor(
    name: str,
    request: Request,
    origin: _From,
    source: _Source,
    posted: Annotated[Posted, Depends(_posted)],
    lab: TheLab,
    visitor: Visitor,
    language: Tongue,
) -> Response:
    """A refusal shows a notice and leaves the form as it was typed."""
    with refusing():
        run = lab.datasets.in_turn if posted.files else lab.threads.answer
        editor = await run(partial(_kind(name).after, posted, source, language))
    if posted.action in ("save", "keep"):
        with refusing("name"):
            title = _NAME.validate_python(posted.text("name"))
        try:
            made = await lab.threads.answer(editor.made)
        except Refusal as refusal:
            editor.notice = refusal.message
        else:
            workspace, token = await own_or_new(lab, visitor)
            path = await _destination(lab, workspace, origin, title, made, posted.action == "keep")
            return remember(request, go_to(request, path), token)
    whole = bool(posted.action) or editor.redrawn
    return await lab.threads.draw(lambda: page(request, "making/answer.html", editor=editor, whole=whole))
