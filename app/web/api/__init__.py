"""The JSON API."""

from typing import Any

from fastapi import APIRouter

from app.web.api import (
    analyses,
    arithmetic,
    assignments,
    catalogue,
    classes,
    datasets,
    documents,
    experiments,
    explorers,
    exports,
    lessons,
    making,
    memories,
    networks,
    sensitivity,
    shares,
    testing,
    timeline,
    units,
    workspaces,
)
from app.web.errors import PROBLEM_TYPE, Problem

DESCRIPTION = """
Train and inspect neural networks.

1. `POST /api/workspaces` gives a token. Paste it into **Authorize**.
2. `POST /api/networks` makes a network; pick one of the examples.
3. With its `id`, call `train`, then `predict`.

If you have used the lab in this browser, its cookie already opens your workspace.
"""

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "The cause, in `detail`",
        "content": {PROBLEM_TYPE: {"schema": Problem.model_json_schema()}},
    }
}

router = APIRouter()
for _part in (
    workspaces,
    catalogue,
    datasets,
    making,
    networks,
    units,
    testing,
    sensitivity,
    analyses,
    timeline,
    exports,
    arithmetic,
    explorers,
    experiments,
    memories,
    lessons,
    shares,
    classes,
    assignments,
    documents,
):
    router.include_router(_part.router, prefix="/api", responses=_PROBLEMS)
