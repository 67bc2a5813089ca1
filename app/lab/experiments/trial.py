"""What is kept of a run that has ended. This is a stored format: later releases must go on reading it."""

import contextlib
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal, Self

import numpy as np
from sqlalchemy import Row

from app.data.census import Census
from app.data.matching import Matched
from app.data.relative_error import summarised
from app.data.split import Split
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.curve import EPOCHS, PARTS
from app.engine.messages import Refusal
from app.engine.prototypes.model import Competing
from app.engine.run import Moment, Run
from app.engine.stopping import StopReason
from app.lab.forecasting import Horizon, forecast
from app.lab.network import Network, Status
from app.lab.testing import Answers, answers_to
from app.store.packing import Record, pack, unpack

TrialStatus = Status | Literal["failed"]
_FIRST = "first/"


@dataclass(frozen=True)
class Trial:
    number: int
    status: TrialStatus
    stopped_by: StopReason | None = None
    epoch: int = 0
    step: int = 0
    seconds: float = 0.0
    metrics: dict[str, float] = field(default_factory=dict)  # as the network's own
    figures: dict[str, float] = field(default_factory=dict)  # what only experiments measure

    @classmethod
    def of_row(cls, row: Row[Any]) -> Self:
        return cls(row.number, **row.summary)

    @cached_property
    def numbers(self) -> dict[str, float]:
        """Every figure that it has, by name."""
        if self.status == "failed":
            return {}
        return {"epoch": self.epoch, **self.metrics, **self.figures, "seconds": self.seconds}


@cache
def _thinned(dense: int) -> Integers:
    """Curve slots for each of the first `dense` epochs, then half as many for each doubling."""
    doublings = np.ceil(np.log2(np.maximum(EPOCHS, dense) / dense)).astype(np.int64)
    return np.flatnonzero(EPOCHS % (1 << doublings) == 0)


def thin_curve(run: Run, dense: int) -> Floats:
    """Columns: the epoch, then the error of each part. Runs share their epochs, but for each one's last."""
    slots = _thinned(dense)
    slots = slots[: np.searchsorted(slots, np.searchsorted(EPOCHS, run.epoch))]
    errors = run.errors
    curve = np.empty((len(slots) + 1, 1 + len(errors)))
    curve[:-1, 0], curve[-1] = EPOCHS[slots], (run.epoch, *errors.values())
    for column, part in enumerate(errors, 1):
        curve[:-1, column] = run.curve[slots, PARTS.index(part)]
    return curve


def answers_in(network: Network, part: str) -> Answers:
    """To the rows of one part of its own data."""
    split, span = network.data.split, network.data.examples.parts[part]
    answer = network.answer_to(split.inputs[span])
    wanted = split.targets.values[span] if split.targets.values.size else None
    return Answers(network, split.inputs[span], wanted, answer.outputs, answer.labels, answer.extras.get("units"))


def error_figures(name: str, errors: Floats | None) -> dict[str, float]:
    """The mean and the variance over every row and output."""
    if errors is None:
        return {}
    found = summarised(errors.reshape(-1, 1))[0]
    return {key: it for key, it in ((name, found.mean), (f"{name}_variance", found.variance)) if it is not None}


def answer_figures(answers: Answers) -> dict[str, float]:
    hits = {} if answers.hit_rate is None else {"hit_rate": answers.hit_rate}
    return hits | error_figures("relative_error", answers.errors)


def forecasts(split: Split) -> bool:
    return bool(split.choice.window and split.supervised)


def figures_of(network: Network, test: Matched | None) -> dict[str, float]:
    """On the test table, else on the rows held out for testing. One that overflows is left out."""
    split, figures = network.data.split, {}
    if isinstance(network.model, Competing) and not split.supervised:
        figures["groups"] = float(np.count_nonzero(Census(network.run, network.data).hits))
    if test or (split.tests and "test_accuracy" not in network.run.scores):
        with contextlib.suppress(Refusal):
            figures |= answer_figures(answers_to(network, test) if test else answers_in(network, "test"))
            if forecasts(split):
                figures |= error_figures("forecast_error", forecast(network, Horizon(), test).errors)
    return figures


def trial_row(trial: Trial, curve: Floats | None = None, first: Arrays | None = None, end: Moment | None = None) -> Any:
    """The columns of its row. A failed trial has only its summary."""
    record = Record({}, {})
    if end and first is not None:
        arrays = end.arrays | {_FIRST + name: array for name, array in first.items()}
        record = Record({"clock": end.clock, "lesions": end.lesions, "scores": end.scores}, arrays)
    summary = {name: value for name, value in vars(trial).items() if name != "number"}
    packed = pack({} if curve is None else {"curve": curve})
    return {"number": trial.number, "summary": summary, "curve": packed, **record.columns()}


def curve_in(row: Row[Any]) -> Floats | None:
    return unpack(row.curve).get("curve")


def restored(row: Row[Any], cell: Network, seed: int) -> tuple[Arrays, Network]:
    """A trial's first weights, and its network as it ended, for reading only. `cell` is any network of its cell."""
    arrays = unpack(row.arrays)
    first = {name: arrays.pop(_FIRST + name) for name in cell.run.weights}
    run = Run(cell.model, cell.data.examples, seed, Moment(arrays=arrays, **row.document))
    return first, replace(cell, run=run, recipe=replace(cell.recipe, seed=seed))
