"""The form on which a lecturer sets an assignment."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData

from app.engine.messages import Message, NotFound, Refusal, _
from app.lab.checks.measures import MEASURES
from app.lab.checks.quantity import Quantity
from app.lab.classes.offer import has_own_first_weights, locks_for_errors, possible_locks, usual_locks
from app.lab.classes.requests import MAX_INSTRUCTIONS, NewAssignment
from app.lab.network import Network
from app.lab.terms import lock_title
from app.lab.validation import refusing
from app.web.access import TheLab, Tongue, Visitor, Workspace
from app.web.language import Language, read_number
from app.web.pages.bench import display_name
from app.web.pages.classes.entering import complaint
from app.web.pages.forms import as_text, form_fields
from app.web.templating import go_to, page

router = APIRouter(prefix="/classes/{class_id}/assignments")
_NETWORKS_OFFERED = 100
_NO_NUMBERS = ("status", "diagnoses", "model", "seed")


def _measures(network: Network) -> dict[str, Any]:
    """Those that give a number for this network."""
    numeric = (name for name in MEASURES if name not in _NO_NUMBERS)
    return {name: MEASURES[name] for name in numeric if Quantity(measure=name).value_in(network) is not None}


def _choices(network: Network, language: Language) -> dict[str, Any]:
    settings, usual = network.model.settings, usual_locks(network)
    fields = {it.name: it for it in form_fields("settings", settings, language)}

    def value(lock: str) -> str:
        if (it := fields.get(lock)) is None:
            return ""
        if it.kind == "switch":
            return language.say(_("yes") if it.value else _("no"))
        if it.kind == "choice":
            return language.say(it.shown.choices[it.value])
        return as_text(it.value, language) or language.say(it.shown.empty)

    locks = [
        (lock, lock_title(type(settings), lock), value(lock), lock in usual)
        for lock in sorted(possible_locks(network), key=lambda lock: lock in fields and not fields[lock].shown.main)
        if lock in fields or not lock.startswith("settings.")
    ]
    return {
        "locks": locks,
        "for_errors": [language.say(title) for lock, title, *_rest in locks if lock in locks_for_errors(network)],
        "measures": _measures(network),
        "own_seeds": network.model.learns and not has_own_first_weights(network),
    }


@router.get("/new")
async def assignment_form(
    class_id: str,
    request: Request,
    lab: TheLab,
    visitor: Visitor,
    language: Tongue,
    network: str = "",
    lesson: str = "",
) -> Response:
    """First the choice of what to set, and then the form for it."""
    taught, workspace = await lab.classes.roster.taught(visitor, class_id), visitor or ""
    form = partial(page, request, "classes/new_assignment.html", of_class=taught, most=MAX_INSTRUCTIONS)
    if lesson:
        return form(lesson=lesson, title=(await lab.lessons.named(lesson)).title.said_in(language.tag))
    if network:
        found = await lab.networks.get(workspace, network)
        choices = await lab.networks.read(workspace, network, partial(_choices, language=language))
        what = display_name("", found.recipe.model, found.recipe.dataset.name, language)
        return form(lesson=None, network=found, title=found.name or what, what=what, **choices)
    rows = await lab.networks.newest(workspace, 0, _NETWORKS_OFFERED)
    networks = [(row["id"], display_name(row["name"], row["model"], row["dataset"], language)) for row in rows]
    return page(request, "classes/choose.html", of_class=taught, networks=networks, lessons=await lab.lessons.all())


def _goal(measure: str, bound: str, typed: str) -> dict[str, Any]:
    """The form takes shares as percentages."""
    number, known = read_number(typed.strip().removesuffix("%")), MEASURES.get(measure)
    if known and known.is_share:
        if not (number == 0 or 1 < number <= 100):
            raise Refusal(_("%(what)s is a percentage: write 95 for 95%%."), what=Message(known.title))
        number = round(number / 100, 12)
    return {"measure": measure, bound: number}


def _request(form: FormData) -> NewAssignment:
    lists = {name: [str(it) for it in form.getlist(name)] for name in ("measure", "bound", "value", "lock")}
    rows = zip(lists["measure"], lists["bound"], lists["value"], strict=False)
    goals = [_goal(*row) for row in rows if row[2].strip()]
    texts = {name: form[name] for name in ("network", "lesson", "title", "instructions") if name in form}
    with refusing():
        return NewAssignment.model_validate(
            texts | {"goals": goals, "locks": lists["lock"], "own_seeds": "own_seeds" in form}
        )


@router.post("")
async def create_assignment(class_id: str, request: Request, lab: TheLab, workspace: Workspace) -> Response:
    try:
        wanted = await lab.threads.answer(partial(_request, await request.form()))
        made = await lab.classes.assignments.create(workspace, class_id, wanted)
    except NotFound:
        raise
    except Refusal as refusal:
        return complaint(request, refusal)
    return go_to(request, f"/assignments/{made.id}")
