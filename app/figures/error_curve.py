"""The error against the epoch, on a logarithmic axis."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.curve import PARTS
from app.engine.messages import _
from app.figures.axes import Axis, LogAxis, polyline, round_step
from app.figures.scene import Figure, Scene

_MOST_POINTS = 170
_EVENLY = np.linspace(0, 1, _MOST_POINTS)
_MOST_DECADES = 40
PART_NAMES = {"training": _("training"), "validation": _("validation"), "test": _("test")}


@dataclass(frozen=True)
class Series:
    kind: str  # a part, "future" or "other"
    epochs: Integers
    errors: Floats


def _thin(series: Series) -> Series:
    """About one point for each two pixels, but every one of the steep first few."""
    if len(series.epochs) <= _MOST_POINTS:
        return series
    kept = np.zeros(len(series.epochs), bool)
    kept[:4] = kept[series.epochs.searchsorted(_EVENLY * series.epochs[-1])] = True
    return Series(series.kind, series.epochs[kept], series.errors[kept])


class ErrorCurve(Figure):
    template = "figures/error_curve.svg"
    width = 400
    part_names = PART_NAMES

    def __init__(self, scene: Scene, title: str = _("Error")) -> None:
        self.scene, self.title = scene, title
        self.height = 130 if scene.compact else 196

    @property
    def key(self) -> Hashable:
        scene = self.scene
        return self.title, self.x, self.y, tuple(scene.run.examples.parts), scene.other and scene.other.name

    @cached_property
    def series(self) -> list[Series]:
        scene, run = self.scene, self.scene.run
        epochs, errors = run.curve_until_now()
        series = [Series(part, epochs, errors[part]) for part in reversed(errors)]
        if scene.newest_epoch > run.epoch:
            all_epochs, curve = run.history(scene.newest_epoch)
            series.insert(0, Series("future", all_epochs, curve[:, PARTS.index("training")]))
        if scene.other:
            series.insert(0, Series("other", scene.other.epochs, scene.other.errors))
        return [_thin(one) for one in series]

    @cached_property
    def x(self) -> Axis:
        last = max(10, *(int(one.epochs[-1]) for one in self.series))
        step = round_step(last, 5)
        return Axis(0, math.ceil(last / step) * step, 54, self.width - 22, _("epoch"), whole=True)

    @cached_property
    def y(self) -> LogAxis:
        errors = np.concatenate([one.errors for one in self.series])
        positive = errors[errors > 0] if errors.any() else np.ones(1)
        high = min(math.ceil(math.log10(positive.max())), 308)
        zero = len(positive) < len(errors) or not errors.any()
        low = max(min(math.floor(math.log10(positive.min())), high - 1) - zero, high - _MOST_DECADES, -300)
        return LogAxis(low, max(high, low + 1), self.height - 36, 8, _("error"), zero=zero)

    def path(self, series: Series) -> str:
        return polyline(self.x.at(series.epochs), self.y.at(series.errors))

    @property
    def now(self) -> tuple[float, float]:
        run = self.scene.run
        return round(float(self.x.at(run.epoch)), 1), round(float(self.y.at(run.errors["training"])), 1)

    @property
    def changes(self) -> str:
        pixels = sorted(set(self.x.at(self.scene.change_epochs).round().tolist()))
        return "".join(f"M{x:.0f} {self.y.start}V{self.y.end}" for x in pixels)
