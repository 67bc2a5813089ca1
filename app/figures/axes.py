"""Scales, ticks and paths."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic_core import to_json

from app.engine.arrays import Floats
from app.engine.messages import Message

_FAR = 1e4  # pixels; browsers draw nothing sensible much beyond


def round_step(span: float, most: int) -> float:
    """The least of 1, 2 or 5 times a power of ten that crosses `span` in at most so many steps."""
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(factor * power for factor in (1, 2, 5, 10, 20) if span / (factor * power) <= most)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float  # the pixel of `low`
    end: float
    label: Message | str = ""
    whole: bool = False  # ticks only at whole numbers

    def at(self, values: Any) -> Any:
        share = (np.asarray(values, dtype=np.float64) - self.low) / (self.high - self.low)
        return np.fmin(np.fmax(self.start + share * (self.end - self.start), -_FAR), _FAR)

    def value_at(self, pixel: float) -> float:
        return self.low + (pixel - self.start) / (self.end - self.start) * (self.high - self.low)

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def ticks(self) -> list[tuple[float, float]]:
        """(pixel, value)"""
        step = round_step(self.high - self.low, max(3, int(self.length / 48)))
        step = max(step, 1) if self.whole else step
        values = np.arange(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1.0) * step
        return list(zip(self.at(values).round(1).tolist(), values.tolist(), strict=True))


@dataclass(frozen=True)
class LogAxis(Axis):
    """`low` and `high` are powers of ten, given by their exponents. With `zero`, the lowest tick stands for 0."""

    zero: bool = False

    def at(self, values: Any) -> Any:
        return super().at(np.log10(np.maximum(values, 10.0**self.low)))

    @property
    def ticks(self) -> list[tuple[float, float]]:
        step = math.ceil((self.high - self.low) / max(2, int(self.length / 22)))
        values = 10.0 ** np.arange(self.low, self.high + 0.5, step)
        ticks = list(zip(self.at(values).round(1).tolist(), values.tolist(), strict=True))
        return [(ticks[0][0], 0.0), *ticks[1:]] if self.zero else ticks


def padded_range(values: Floats, share: float) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    varies = high - low > 1e-9 * max(abs(low), abs(high), 1e-200)
    margin = share * (high - low) if varies else max(1.0, abs(low) / 10)
    return low - margin, high + margin


def bounded(values: Floats) -> Floats:
    """Finite, and small enough to do sums with. What is not a number becomes 0."""
    return values if np.abs(values).max(initial=0) < 1e100 else np.nan_to_num(values).clip(-1e100, 1e100)


def polyline(xs: Floats, ys: Floats) -> str:
    """An SVG path through points given in pixels."""
    return path_through(np.column_stack([xs, ys]))


def path_through(points: Floats) -> str:
    """`polyline`, given a row for each point."""
    # A JSON encoder writes numbers several times as fast as Python does.
    return "M" + to_json(points.round(1).ravel().tolist())[1:-1].decode().replace(",", " ") if len(points) else ""
