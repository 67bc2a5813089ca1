"""Sensitivity analysis."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.engine.settings import Strict
from app.lab.network import Network
from app.lab.sensitivity import sensitivity
from app.web.access import TheLab, Tongue, Workspace

router = APIRouter(prefix="/networks", tags=["networks"])


class SensitivityRequest(Strict):
    inputs: Annotated[
        list[Any] | None,
        Field(description="Rows in the data's units. Left out: the training rows.", examples=[[[0, 1], [1, 1]]]),
    ] = None


class RankedInput(BaseModel):
    column: Annotated[int, Field(description="Counting from 0.")]
    name: str
    effect: Annotated[float, Field(description="Mean |slope|, in deviations of output per deviation of input.")]
    share: Annotated[float, Field(description="Of the sum of all effects.")]


class SensitivityShown(BaseModel):
    inputs: Annotated[list[list[float]], Field(description="The rows at which the slopes were taken.")]
    jacobians: Annotated[list[list[list[float]]], Field(description="[row][output][input], in the data's units.")]
    mean: Annotated[list[list[float]], Field(description="[output][input], over the rows.")]
    mean_absolute: list[list[float]]
    ranking: Annotated[list[RankedInput], Field(description="The most influential input first.")]


@router.post("/{network_id}/sensitivity")
async def get_sensitivity(
    network_id: str, lab: TheLab, workspace: Workspace, language: Tongue, request: SensitivityRequest | None = None
) -> SensitivityShown:
    """∂output/∂input at each row, its mean, and the inputs ranked by it. Never changes the network."""

    def answer(network: Network) -> SensitivityShown:
        found = sensitivity(network, request.inputs if request else None)
        return SensitivityShown(
            inputs=found.inputs.tolist(),
            jacobians=found.jacobians.tolist(),
            mean=found.mean.tolist(),
            mean_absolute=found.mean_absolute.tolist(),
            ranking=[
                RankedInput(column=it.column, name=language.say(it.name), effect=it.effect, share=it.share)
                for it in found.ranking
            ],
        )

    return await lab.networks.read(workspace, network_id, answer)
