"""Figures of many runs: curves with a median and a band, box plots, and a heat map of two settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import _
from app.figures.axes import Axis, bounded, padded_range, round_step
from app.figures.chart import Chart, Curve, NamedAxis, Scale, Text
from app.figures.marks import marks
from app.figures.scene import Figure

WIDTH, HEIGHT = 480, 270
_MOST_POINTS, _MOST_DECADES, _MOST_OUTLIERS = 120, 12, 60
_SQUASHED = 100  # times as long as the shortest curve, which on a plain axis could not be seen
_LETTER = 6.8  # pixels


def epochs_to_draw(epochs: Floats) -> Floats:
    """Evenly spread, but closer together at the steep start."""
    evenly = epochs.searchsorted(np.linspace(0, epochs[-1], _MOST_POINTS))
    early = np.geomspace(1, len(epochs), _MOST_POINTS // 3).round().astype(np.int64) - 1
    return epochs[np.union1d(early, evenly)]


def quartile_curves(curves: Sequence[Floats]) -> Floats:
    """Rows: epochs, lower quartile, median, upper quartile. A run that has ended keeps its last error."""
    epochs = epochs_to_draw(max(curves, key=lambda curve: curve[-1, 0])[:, 0])
    errors = np.array([np.interp(epochs, curve[:, 0], curve[:, 1]) for curve in curves])
    return np.vstack([epochs, np.quantile(bounded(errors), [0.25, 0.5, 0.75], axis=0)])


@dataclass(frozen=True)
class RunCurves(Chart):
    template = "experiments/curves.svg"
    margin = 24

    faint: Sequence[Curve] = ()  # single runs behind their median
    ribbons: Sequence[Curve] = ()  # closed outlines

    @classmethod
    def of(cls, title: Text, curves: list[Curve], faint: Sequence[Curve] = (), ribbons: Sequence[Curve] = ()) -> Self:
        every = [*curves, *faint, *ribbons]
        errors, last = bounded(np.concatenate([it.ys for it in every])), max(4, *(it.xs.max() for it in every))
        step = max(round_step(last, 6), 1)
        across = Scale(_("epoch"), (0, np.ceil(last / step) * step), "whole")
        if last > _SQUASHED * max(min(it.xs.max() for it in curves), 1):
            across = Scale(_("epoch"), (1, last), "log")
        # A diverging run leaves by the top, and does not flatten the rest.
        high = min(errors.max(), 1e3 * max(float(bounded(it.ys)[0]) for it in every) or errors.max())
        if errors.min() > 0 and high > 10 * errors.min():
            up = Scale(_("error"), (max(errors.min(), high / 10**_MOST_DECADES), high), "log")
        else:
            up = Scale(_("error"), (min(errors.min(), 0), 1.04 * high if high > 1e-200 else 1))
        return cls(title, across, up, curves, width=WIDTH, height=HEIGHT, faint=faint, ribbons=ribbons)


class Box(NamedTuple):
    """In pixels. Whiskers end at the last runs within one and a half boxes; runs beyond are dots."""

    y: float
    low: float
    lower: float
    median: float
    upper: float
    high: float
    dots: str


@dataclass(frozen=True)
class BoxPlot(Chart):
    template = "experiments/boxes.svg"
    margin = 24

    samples: Sequence[Floats] = ()

    @classmethod
    def of(cls, title: Text, measure: Text, names: Sequence[Text], samples: Sequence[Sequence[float]]) -> Self:
        arrays = [bounded(np.array(sample, dtype=np.float64)) for sample in samples]
        values = np.concatenate(arrays)
        wide = values.min() > 1e-200 and values.max() > 100 * values.min()
        span = (values.min(), values.max()) if wide else padded_range(values, 0.05)
        across = Scale(measure, span, "log" if wide else "plain" if np.any(values % 1) else "whole")
        up = Scale("", names=tuple(names))
        return cls(title, across, up, [], width=WIDTH, height=max(HEIGHT, 46 + 17 * len(names)), samples=arrays)

    @property
    def boxes(self) -> list[Box]:
        boxes = []
        for row, sample in enumerate(self.samples):
            y, (lower, median, upper) = float(self.y.at(row)), np.quantile(sample, [0.25, 0.5, 0.75])
            near = (sample >= lower - 1.5 * (upper - lower)) & (sample <= upper + 1.5 * (upper - lower))
            ends = min(lower, sample[near].min()), lower, median, upper, max(upper, sample[near].max())
            far = np.unique(self.x.at(sample[~near]).round())
            far = far[np.linspace(0, len(far) - 1, min(len(far), _MOST_OUTLIERS)).astype(int)]
            dots = marks(far, np.full(len(far), y), 0, 2.4)
            boxes.append(Box._make([round(y, 1), *self.x.at(ends).round(1).tolist(), dots]))
        return boxes

    @property
    def half(self) -> float:
        return round(min(0.3 * self.y.length / len(self.samples), 22), 1)


class Tile(NamedTuple):
    x: float
    y: float
    strength: float
    value: float


@dataclass(frozen=True)
class HeatMap(Figure):
    template = "experiments/heat.svg"
    width = WIDTH

    title: Text
    across: Scale
    up: Scale
    values: Floats = field(repr=False)  # NaN where no run has ended
    span: tuple[float, float] | None = None

    @property
    def height(self) -> int:
        return max(min(HEIGHT, 50 + 55 * len(self.up.names)), 50 + 14 * len(self.up.names))

    @cached_property
    def x(self) -> Axis:
        return NamedAxis(-0.5, len(self.across.names) - 0.5, 112, WIDTH - 8, self.across.label, names=self.across.names)

    @cached_property
    def y(self) -> Axis:
        return NamedAxis(len(self.up.names) - 0.5, -0.5, self.height - 40, 4, self.up.label, names=self.up.names)

    @property
    def tile(self) -> tuple[float, float]:
        return round(self.x.length / len(self.across.names), 1), round(self.y.length / len(self.up.names), 1)

    @property
    def x_ticks(self) -> list[tuple[float, float]]:
        return self.x.ticks[:: int(np.ceil(36 / self.tile[0]))]

    @property
    def letters(self) -> int:
        """How many fit under a column."""
        return max(int(self.tile[0] / _LETTER), 5)

    @cached_property
    def ends(self) -> tuple[float, float]:
        return self.span or (float(np.nanmin(self.values)), float(np.nanmax(self.values)))

    @property
    def tiles(self) -> list[Tile]:
        (low, high), values = self.ends, self.values
        scale: Any = np.log if low > 0 and high > 100 * low else np.asarray
        shares = (scale(values) - scale(low)) / (float(scale(high) - scale(low)) or 1)
        return [
            Tile(round(float(self.x.at(x)), 1), round(float(self.y.at(y)), 1), round(0.08 + 0.6 * shares[y, x], 2), it)
            for (y, x), it in np.ndenumerate(values)
            if not np.isnan(it)
        ]
