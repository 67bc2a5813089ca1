"""A network as the API shows it."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic import BaseModel, Field

from app.engine.diagnosis import Diagnosis
from app.engine.model import Lesions
from app.engine.stopping import StopReason, StopRules
from app.lab.network import Network, Status
from app.lab.records import summary
from app.web.access import TheLab, Tongue
from app.web.api.piecemeal import piecemeal
from app.web.language import Language


class Summary(BaseModel):
    id: str
    name: str
    model: str
    dataset: Annotated[str, Field(description="A built-in name or a stored set's id.")]
    seed: int
    step: Annotated[int, Field(description="Rows presented.")]
    epoch: Annotated[int, Field(description="Whole passes through the training rows.")]
    status: Status
    stopped_by: StopReason | None
    metrics: Annotated[dict[str, float], Field(description="After the last whole epoch, or the last edit.")]


class RemedyShown(BaseModel):
    label: str
    change: Annotated[dict[str, Any], Field(description="Send this as a PATCH to apply it.")]


class DiagnosisShown(BaseModel):
    code: str
    message: str
    remedy: RemedyShown | None


class Scale(BaseModel):
    """scaled = (value − offset) / unit"""

    offset: list[float]
    unit: list[float]


class State(Summary):
    preset: str | None
    dataset_options: dict[str, Any]
    settings: Annotated[dict[str, Any], Field(description="All of them, as in force.")]
    stop: Annotated[StopRules, Field(description="The rules that the page's Play obeys.")]
    newest_step: Annotated[int, Field(description="More than `step` after a rewind.")]
    weights: dict[str, list[Any]]
    lesions: Lesions
    scaling: dict[str, Scale]
    diagnoses: list[DiagnosisShown]
    assignment: Annotated[str | None, Field(description="The id of the one that it is work on. Its locks hold.")]


def _diagnosis(found: Diagnosis, language: Language) -> DiagnosisShown:
    remedy = found.remedy and RemedyShown(label=language.say(found.remedy.label), change=dict(found.remedy.change))
    return DiagnosisShown(code=found.code, message=language.say(found.message), remedy=remedy)


def without_weights(network: Network, language: Language) -> State:
    """The weights may be many, so they are left for `piecemeal`."""
    scalers = {"inputs": network.data.input_scaler, "targets": network.data.target_scaler}
    return State(
        id=network.id,
        name=network.name,
        **summary(network),
        preset=network.recipe.preset,
        dataset_options=network.recipe.dataset.model_dump(exclude={"name"}, exclude_none=True),
        settings=network.model.settings.model_dump(),
        stop=network.rules(),
        newest_step=network.timeline.newest_step,
        weights={},
        lesions=network.run.lesions,
        scaling={side: Scale(offset=it.offset.tolist(), unit=it.unit.tolist()) for side, it in scalers.items()},
        diagnoses=[_diagnosis(found, language) for found in network.diagnoses()],
        assignment=network.filing.terms.assignment_id if network.filing.terms else None,
    )


def _encoded(network: Network, language: Language, status: int) -> Response:
    return piecemeal(without_weights(network, language), status, weights=network.run.weights)


async def _presenter(request: Request, lab: TheLab, language: Tongue) -> Callable[[Network], Awaitable[Response]]:
    status = request.scope["route"].status_code or 200
    return lambda network: lab.threads.answer(partial(_encoded, network, language, status), network.filing.workspace)


# A route returns what this gives, a State that is encoded already, and declares State for the reference.
Present = Annotated[Callable[[Network], Awaitable[State]], Depends(_presenter)]
