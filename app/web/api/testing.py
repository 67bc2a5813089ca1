"""Trying a network on a separate test set, and forecasting."""

from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.data.relative_error import RelativeError
from app.engine.arrays import Floats
from app.figures.confusion import Confusion
from app.lab.forecasting import Forecast, Horizon, forecast
from app.lab.network import Network
from app.lab.testing import Answers, TestData, answers_to
from app.web.access import TheLab, Tongue, Workspace
from app.web.api import examples

router = APIRouter(prefix="/networks", tags=["testing"])

_Errors = Annotated[list[list[float | None]], Field(description="100 |d − y| / |d|; null where d is 0.")]
_Summary = Annotated[list[RelativeError], Field(description="For each output, in per cent.")]


class TestResult(BaseModel):
    """What does not apply to these data is null."""

    outputs: Annotated[list[list[float]], Field(description="Unrounded, in the data's units.")]
    rounded: list[list[float]] | None
    labels: list[Any] | None
    desired: list[list[float]] | None
    desired_labels: list[Any] | None
    hit_rate: Annotated[float | None, Field(description="From 0 to 1.")]
    confusion: Annotated[Confusion | None, Field(description="A row for each true class.")]
    relative_errors: _Errors | None
    relative_error: _Summary | None
    notes: Annotated[list[str], Field(description="How the columns were matched.")]


class ForecastRequest(Horizon, TestData):
    """`dataset` or `rows`, if given, are the true values that follow the training series."""


class ForecastResult(BaseModel):
    moments: Annotated[list[int], Field(description="Counted from 1.")]
    predicted: list[list[float]]
    desired: Annotated[list[list[float]], Field(description="Shorter where the true values end first.")]
    relative_errors: _Errors
    relative_error: _Summary


def _listed(rows: Floats | None) -> Any:
    return None if rows is None else np.where(np.isnan(rows), np.array(None), rows).tolist()


def result_of(found: Answers, notes: list[str]) -> TestResult:
    return TestResult(
        outputs=_listed(found.outputs),
        rounded=_listed(found.rounded),
        labels=found.labels,
        desired=_listed(found.wanted),
        desired_labels=found.desired_labels,
        hit_rate=found.hit_rate,
        confusion=found.confusion,
        relative_errors=_listed(found.errors),
        relative_error=found.relative_error,
        notes=notes,
    )


def forecast_of(made: Forecast) -> ForecastResult:
    return ForecastResult(
        moments=list(made.moments),
        predicted=_listed(made.predicted),
        desired=_listed(made.desired),
        relative_errors=_listed(made.errors),
        relative_error=made.relative_error,
    )


@router.post("/{network_id}/test")
async def try_network(
    network_id: str, asked: Annotated[TestData, examples.TEST_ROWS], lab: TheLab, workspace: Workspace, language: Tongue
) -> TestResult:
    """Columns are matched to the training set's by name, else by position. Never changes the network."""

    def answer(network: Network) -> TestResult:
        matched = asked.matched(network, lab.shelf)
        return result_of(answers_to(network, matched), list(map(language.say, matched.notes)))

    return await lab.networks.read(workspace, network_id, answer)


@router.post("/{network_id}/forecast")
async def forecast_series(
    network_id: str, lab: TheLab, workspace: Workspace, asked: ForecastRequest | None = None
) -> ForecastResult:
    """For a network that learns a time series. Never changes the network."""
    horizon = asked or ForecastRequest()

    def answer(network: Network) -> ForecastResult:
        goes_on = horizon.dataset is not None or horizon.rows is not None
        return forecast_of(forecast(network, horizon, horizon.matched(network, lab.shelf) if goes_on else None))

    return await lab.networks.read(workspace, network_id, answer)
