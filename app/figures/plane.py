"""The plane of two inputs, or the line of one, over which a network's response is sampled."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from app.data.prepared import Prepared
from app.engine.arrays import Floats, Integers
from app.figures.axes import padded_range

MOST_POINTS = 1500
_WORK = 4e6  # weights times samples in one frame


@dataclass(frozen=True, eq=False)
class Plane:
    """Inputs that are not on an axis stay at their mean over the training rows."""

    columns: tuple[int, ...]
    ranges: tuple[tuple[float, float], ...]
    centre: Floats
    rows: Integers  # those that are drawn, if there are too many for all

    def inputs_at(self, *coordinates: Any) -> Floats:
        """Rows of inputs, in the data's units, for points of the plane."""
        inputs = np.tile(self.centre, (np.size(coordinates[0]), 1))
        for column, values in zip(self.columns, coordinates, strict=False):
            inputs[:, column] = np.ravel(values)
        return inputs

    @cached_property
    def _known(self) -> dict[Hashable, Any]:
        return {}

    def once[T](self, key: Hashable, work_out: Callable[[], T]) -> T:
        """Keeps from frame to frame what depends only on the plane and its data."""
        if key not in self._known:
            self._known[key] = work_out()
        return cast(T, self._known[key])

    def grid(self, data: Prepared, side: int) -> Floats:
        """The centres of side × side cells as the network takes them, row by row from the top left."""

        def sample() -> Floats:
            across, up = (low + (np.arange(side) + 0.5) / side * (high - low) for low, high in (self.ranges * 2)[:2])
            points = np.meshgrid(across, up[::-1]) if len(self.columns) == 2 else (across,)
            return data.encode(self.inputs_at(*points))

        return self.once(side, sample)


_PLANES: WeakKeyDictionary[Prepared, dict[tuple[int, ...], Plane]] = WeakKeyDictionary()


def plane_of(data: Prepared, axes: tuple[int, int]) -> Plane:
    inputs = data.split.inputs
    count, width = inputs.shape
    columns = axes if max(axes) < width and axes[0] != axes[1] else data.split.telling_inputs[:width]
    known = _PLANES.get(data, {})
    if columns not in known:
        ranges = tuple(padded_range(inputs[:, column], 0.3 if count <= 16 else 0.07) for column in columns)
        rows = np.arange(count) if count <= MOST_POINTS else np.sort(_sample(count))
        known = dict(list(known.items())[-3:]) | {
            columns: Plane(columns, ranges, inputs[: data.split.training].mean(axis=0), rows)
        }
        _PLANES[data] = known
    return known[columns]


@lru_cache(maxsize=8)
def _sample(count: int) -> Integers:
    return np.random.default_rng(0).choice(count, MOST_POINTS, replace=False)


def samples_for(size: int, most: int) -> int:
    """The side of the finest grid that a network of this size can answer within a frame."""
    return max(12, min(most, int((_WORK / size) ** 0.5) // 4 * 4))
