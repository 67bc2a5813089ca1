"""Predicting a time series several steps ahead. Moments count from 1."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from app.data.matching import Matched
from app.data.relative_error import RelativeError, relative_errors, summarised
from app.data.split import Split
from app.data.tables import LARGEST_VALUE
from app.data.windows import unwindowed, windows_of
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _
from app.engine.settings import Strict
from app.lab.network import Network

USUAL_STEPS, MAX_STEPS = 20, 1000
Past = Literal["true", "own"]
StepCount = Annotated[int, Field(ge=1, le=MAX_STEPS)]
Moment = Annotated[int, Field(ge=1, le=1_000_000)]


class Horizon(Strict):
    past: Annotated[Past, Field(description="Whether the window is filled with true values or with forecasts.")] = "own"
    start: Annotated[
        Moment | None, Field(description="The first moment to predict. Left out, the first after training's rows.")
    ] = None
    steps: Annotated[StepCount | None, Field(description="Left out, as far as the true values go, or else 20.")] = None


@dataclass(frozen=True)
class Forecast:
    start: int
    history: Floats  # the true values before the start
    predicted: Floats
    desired: Floats  # shorter where the true values end first

    @property
    def moments(self) -> range:
        return range(self.start, self.start + len(self.predicted))

    @cached_property
    def errors(self) -> Floats:
        return relative_errors(self.desired, self.predicted[: len(self.desired)])

    @property
    def relative_error(self) -> list[RelativeError]:
        return summarised(self.errors)


def continued(split: Split, test: Matched | None) -> Floats:
    """The whole series, a row for each moment, with the targets' columns first."""
    own = unwindowed(split.dataset)
    return own if test is None else np.vstack([own, test.inputs])


def _first_unseen(split: Split, window: int, test: Matched | None) -> int:
    held_out = split.rows[len(split.rows) - split.tests :]
    return window + 1 + (int(held_out.min()) if split.tests and test is None else len(split.rows))


def forecast(network: Network, horizon: Horizon, test: Matched | None = None) -> Forecast:
    """Once the true values end, both kinds of past go on with the network's own."""
    split, window = network.data.split, network.data.split.choice.window
    if not (window and split.supervised):
        raise Refusal(_("Only a network that learns a time series can forecast."))
    known, outputs = continued(split, test), len(split.targets.low)
    start = horizon.start or _first_unseen(split, window, test)
    if not window < start <= len(known) + 1:
        raise Refusal(
            _("The forecast starts at moment %(start)s, but must start from %(first)s to %(last)s."),
            start=start,
            first=window + 1,
            last=len(known) + 1,
        )
    first, left = start - 1, len(known) - start + 1
    most = left + 1 if known.shape[1] > outputs else MAX_STEPS
    steps = horizon.steps or min(left or USUAL_STEPS, most, MAX_STEPS)
    if steps > most:
        raise Refusal(_("The series' other inputs are known for only %(most)s steps from there."), most=most)

    series = np.vstack([known[first - window :], np.zeros((steps, known.shape[1]))])[: window + steps]
    predicted = np.empty((steps, outputs))
    for step in range(steps):
        predicted[step] = network.answer_to(windows_of(series[step : step + window + 1], window)).outputs
        if np.abs(predicted[step]).max() > LARGEST_VALUE:
            raise Refusal(_("The forecast grows without bound at step %(step)s."), step=step + 1)
        if horizon.past == "own" or step >= left:
            series[window + step, :outputs] = predicted[step]
    return Forecast(start, known[:first, :outputs], predicted, known[first : first + steps, :outputs])
