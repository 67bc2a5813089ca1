"""A test file sent from the lab. It joins the workspace's sets only if it fits the network."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic_core import to_json

from app.data.matching import match
from app.data.reading.overrides import Overrides
from app.engine.messages import Refusal, _
from app.lab.datasets import name_for
from app.web.access import TheLab, Tongue, Workspace

router = APIRouter()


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
    try:
        reading = await lab.datasets.read(content, Overrides())
        table = reading.whole_table()
    except Refusal as refusal:
        if refusal.details.keys() & {"cells", "choices"}:
            advice = _("%(cause)s Open the file on the Data page to settle that, then choose it here.")
            raise Refusal(advice, cause=refusal.message) from None
        raise
    matched = await lab.threads.answer(partial(match, table, network.data.split))
    stored = await lab.datasets.create(
        workspace, name if file else language.say(name), table, matched.layout, reading.notes
    )
    return Response(status_code=204, headers={"HX-Trigger": to_json({"test-stored": {"id": stored.id}}).decode()})
