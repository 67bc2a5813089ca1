"""What is said of many runs' figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Rate:
    """Successes among runs, with Wilson's 95% interval."""

    count: int
    runs: int
    rate: float
    low: float
    high: float

    @classmethod
    def of(cls, count: int, runs: int) -> Self:
        centre = (count + _Z**2 / 2) / (runs + _Z**2)
        half = _Z * math.sqrt(count * (runs - count) / runs + _Z**2 / 4) / (runs + _Z**2)
        return cls(count, runs, count / runs, centre - half if count else 0.0, centre + half if count < runs else 1.0)


@dataclass(frozen=True)
class Spread:
    """Quartiles are interpolated, as a spreadsheet's QUARTILE does. The deviation is a sample's."""

    count: int
    mean: float
    deviation: float | None
    least: float
    lower_quartile: float
    median: float
    upper_quartile: float
    greatest: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        ordered = np.sort(np.array(values, dtype=np.float64))
        unit = 2.0 ** (math.frexp(ordered[-1])[1] - 1)  # a diverged run's error would overflow when squared
        deviation = float((ordered / unit).std(ddof=1)) * unit if len(values) > 1 else None
        quartiles = np.interp(np.linspace(0, len(values) - 1, 5), np.arange(len(values)), ordered).tolist()
        return cls(len(values), float((ordered / unit).mean()) * unit, deviation, *quartiles)
