"""The numbers of the Analysis tab."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from app.lab.analyses.registry import analyse, analyses_for
from app.lab.analyses.report import Asked
from app.lab.network import Network
from app.web.access import TheLab, Tongue, Workspace
from app.web.api.reports import ReportShown, shown

router = APIRouter(prefix="/networks/{network_id}/analyses", tags=["analysis"])
_Word = Annotated[str, Field(max_length=40)]
Choices = Annotated[
    dict[_Word, _Word | int] | None,
    Body(max_length=40, description="Any of the answer's `choices`, by name.", examples=[{}]),
]


class AnalysisListed(BaseModel):
    name: str
    title: str


class ChoiceShown(BaseModel):
    value: str
    options: list[str]


class AnalysisShown(ReportShown):
    step: int
    choices: dict[str, ChoiceShown]


@router.get("")
async def list_analyses(network_id: str, lab: TheLab, workspace: Workspace, language: Tongue) -> list[AnalysisListed]:
    """Those that suit this network."""
    suited = analyses_for(await lab.networks.get(workspace, network_id))
    return [AnalysisListed(name=name, title=language.say(it.title)) for name, it in suited.items()]


@router.post("/{name}")
async def get_analysis(
    network_id: str, name: str, lab: TheLab, workspace: Workspace, language: Tongue, choices: Choices = None
) -> AnalysisShown:
    """One analysis of the present step. It is repeatable, and never changes the network."""

    def answer(network: Network) -> AnalysisShown:
        asked = Asked({key: str(value) for key, value in (choices or {}).items()})
        report = shown(analyse(network, name, asked), language)
        made = {it.name: ChoiceShown(value=it.value, options=list(it.options)) for it in asked.choices}
        return AnalysisShown(**dict(report), step=network.run.step, choices=made)

    return await lab.networks.read(workspace, network_id, answer)
