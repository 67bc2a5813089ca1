"""Trying a network on a separate test set, and forecasting."""

from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.data.making.source import Label, editable
from app.data.matching import Matched, match
from app.data.relative_error import RelativeError
from app.data.table import Table
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _
from app.engine.settings import Strict
from app.figures.confusion import Confusion
from app.lab.data import Shelf
from app.lab.forecasting import Horizon, forecast
from app.lab.network import Network
from app.lab.requests import Data
from app.lab.testing import answers_to
from app.web.access import TheLab, Tongue, Workspace
from app.web.api import examples

router = APIRouter(prefix="/networks", tags=["testing"])

_Errors = Annotated[list[list[float | None]], Field(description="100 |d − y| / |d|; null where d is 0.")]
_Summary = Annotated[list[RelativeError], Field(description="For each output, in per cent.")]


class TestData(Strict):
    dataset: Annotated[Data | None, Field(description="A stored or built-in set. Its own roles do not matter.")] = None
    rows: Annotated[list[Any] | None, Field(description="In place of `dataset`: inputs, with targets or not.")] = None
    names: Annotated[list[Label] | None, Field(description="The names of the columns of `rows`.")] = None

    def matched(self, network: Network, shelf: Shelf) -> Matched:
        if self.rows is not None and self.dataset is None:
            return match(Table.of_rows(self.rows, self.names), network.data.split)
        if self.dataset is None or self.rows is not None or self.names is not None:
            raise Refusal(_("Give either dataset, or rows with or without names."))
        return match(editable(shelf.whole(self.dataset, network.filing.workspace)).table, network.data.split)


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


@router.post("/{network_id}/test")
async def try_network(
    network_id: str, asked: Annotated[TestData, examples.TEST_ROWS], lab: TheLab, workspace: Workspace, language: Tongue
) -> TestResult:
    """Columns are matched to the training set's by name, else by position. Never changes the network."""

    def answer(network: Network) -> TestResult:
        matched = asked.matched(network, lab.shelf)
        found = answers_to(network, matched)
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
            notes=list(map(language.say, matched.notes)),
        )

    return await lab.networks.read(workspace, network_id, answer)


@router.post("/{network_id}/forecast")
async def forecast_series(
    network_id: str, lab: TheLab, workspace: Workspace, asked: ForecastRequest | None = None
) -> ForecastResult:
    """For a network that learns a time series. Never changes the network."""
    horizon = asked or ForecastRequest()

    def answer(network: Network) -> ForecastResult:
        goes_on = horizon.dataset is not None or horizon.rows is not None
        made = forecast(network, horizon, horizon.matched(network, lab.shelf) if goes_on else None)
        return ForecastResult(
            moments=list(made.moments),
            predicted=_listed(made.predicted),
            desired=_listed(made.desired),
            relative_errors=_listed(made.errors),
            relative_error=made.relative_error,
        )

    return await lab.networks.read(workspace, network_id, answer)
