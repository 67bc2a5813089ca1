"""Between the data's units and the network's."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.data.targets import Targets
from app.engine.arrays import Floats


@dataclass(frozen=True)
class Scaler:
    """scaled = (value − offset) / unit, by column."""

    offset: Floats
    unit: Floats

    @classmethod
    def identity(cls, columns: int) -> Self:
        return cls(np.zeros(columns), np.ones(columns))

    @classmethod
    def between(cls, low: Floats, high: Floats, onto: tuple[float, float]) -> Self:
        unit = np.where(high > low, (high - low) / (onto[1] - onto[0]), 1.0)
        return cls(low - onto[0] * unit, unit)

    @classmethod
    def standard(cls, values: Floats) -> Self:
        varies = (np.ptp(values, axis=0) > 0) & (values.std(axis=0) > 0)
        return cls(np.where(varies, values.mean(axis=0), values[0]), np.where(varies, values.std(axis=0), 1.0))

    @property
    def is_identity(self) -> bool:
        return not self.offset.any() and bool(np.all(self.unit == 1))

    def apply(self, values: Floats) -> Floats:
        return (values - self.offset) / self.unit

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.unit + self.offset


def _needs_none(values: Floats) -> bool:
    """Every column is near 0 and varies by about 1, or not at all."""
    spans = np.ptp(values, axis=0)
    return bool(np.abs(values).max(initial=0) <= 1.5 and np.all((spans == 0) | (spans >= 0.5)))


def fit_inputs(method: str, training: Floats, pixels: bool = False) -> Scaler:
    count = training.shape[1]
    if method == "bipolar":  # −1 and 1 become 0 and 1, even in a column that has only one of them
        return Scaler(np.full(count, -1.0), np.full(count, 2.0))
    if method == "auto" and pixels:
        # One unit for all: standardised alone, a pixel that is seldom lit would drown the rest.
        return Scaler(np.zeros(count), np.full(count, np.abs(training).max() or 1.0))
    if method == "none" or (method == "auto" and _needs_none(training)):
        return Scaler.identity(count)
    if method == "centre":
        return Scaler(Scaler.standard(training).offset, np.ones(count))
    if method == "minmax":
        return Scaler.between(training.min(axis=0), training.max(axis=0), (0, 1))
    return Scaler.standard(training)


def fit_targets(method: str, training: Targets, reach: tuple[float, float] | None, in_levels: bool) -> Scaler:
    """Bring targets within what the output neurons can reach."""
    values, unscaled = training.values, Scaler.identity(len(training.low))
    if reach and reach[1] == np.inf:
        reach = (reach[0], reach[0] + 1)  # any span above the floor would do
    if training.are_classes:
        # Our own codes for named classes are free to move; a user's numbers are not.
        if reach and (in_levels or training.names or method != "none"):
            return Scaler.between(training.low, training.high, reach)
        small = _needs_none(np.array([training.low, training.high]))
        return unscaled if small or method == "none" else Scaler.between(training.low, training.high, (0, 1))
    if reach is None or method == "none":
        return fit_inputs(method, values)
    if method == "auto" and reach[0] <= values.min() <= values.max() <= reach[1]:
        return unscaled
    margin = (reach[1] - reach[0]) / 10  # a squashing output only tends to its ends
    return Scaler.between(values.min(axis=0), values.max(axis=0), (reach[0] + margin, reach[1] - margin))
