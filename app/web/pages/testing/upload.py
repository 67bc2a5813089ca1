"""A test file sent from the lab. It joins the workspace's sets only if it fits the network."""

import contextlib
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic_core import to_json

from app.data.matching import Matched, match
from app.data.reading.overrides import Overrides
from app.data.reading.reader import Reading, read
from app.data.split import Split
from app.engine.messages import Refusal, _
from app.lab.datasets import name_for
from app.lab.service import Lab
from app.web.access import TheLab, Tongue, Workspace

router = APIRouter()
_MOST_READINGS = 4


def _read(content: bytes, split: Split, overrides: Overrides) -> tuple[Reading, Matched]:
    reading = read(content, overrides)
    return reading, match(reading.whole_table(), split)


def _fitting(content: bytes, split: Split) -> tuple[Reading, Matched]:
    """A file that reads in several ways needs no question if only one of them fits the network."""
    try:
        return _read(content, split, Overrides())
    except Refusal as refusal:
        choices, fits = refusal.details.get("choices", []), []
        if not (choices or "cells" in refusal.details):
            raise
        for choice in choices if len(choices) <= _MOST_READINGS else []:
            with contextlib.suppress(Refusal):
                fits.append(_read(content, split, Overrides(**choice["overrides"])))
        if len(fits) == 1:
            return fits[0]
        advice = _("%(cause)s Open the file on the Data page to settle that, then choose it here.")
        raise Refusal(advice, cause=refusal.message) from None


async def keep_test_file(lab: Lab, workspace: str, split: Split, content: bytes, name: str) -> str:
    """The id of the new set."""
    reading, matched = await lab.datasets.in_turn(partial(_fitting, content, split))
    return (await lab.datasets.create(workspace, name, reading.table, matched.layout, reading.notes)).id


@router.post("/networks/{network_id}/test-file")
async def upload_test_file(
    network_id: str,
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
    file: UploadFile | None = None,
    text: Annotated[str, Form()] = "",
) -> Response:
    network = await lab.networks.get(workspace, network_id)
    content, name = (await file.read(), name_for(file.filename)) if file else (text.encode(), _("Pasted test rows"))
    stored = await keep_test_file(lab, workspace, network.data.split, content, name if file else language.say(name))
    return Response(status_code=204, headers={"HX-Trigger": to_json({"test-stored": {"id": stored}}).decode()})
