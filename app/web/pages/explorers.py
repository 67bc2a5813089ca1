"""The explorer pages. Their whole state is in the address."""

from functools import cache, partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from app.engine.settings import Strict, shown
from app.lab.explorers.registry import EXPLORERS, explore
from app.lab.validation import refusing
from app.web.access import TheLab
from app.web.templating import page

router = APIRouter()


@cache
def _limits(knobs: type[Strict]) -> dict[str, Any]:
    return dict(knobs.model_json_schema()["properties"])


async def explorer_context(name: str, request: Request, lab: TheLab) -> dict[str, Any]:
    declared = EXPLORERS[name].knobs
    with refusing(known=list(declared.model_fields)):
        knobs = declared.model_validate(dict(request.query_params))
    report = await explore(lab, name, knobs)
    return {
        "explorers": EXPLORERS,
        "name": name,
        "knobs": knobs,
        "fields": [(field, value, shown(declared, field), _limits(declared)[field]) for field, value in knobs],
        "report": report,
    }


@router.get("/explore/{name}")
async def explorer(name: str, request: Request, lab: TheLab) -> Response:
    if name not in EXPLORERS:
        raise HTTPException(404)
    context = await explorer_context(name, request, lab)
    return await lab.threads.draw(partial(page, request, f"explore/{name}.html", 200, **context))
