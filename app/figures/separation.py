"""The separation plot: the network's answer at every point of the plane, under the rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import contourpy
import numpy as np

from app.engine.arrays import Floats
from app.engine.layered.model import Layered
from app.figures.axes import bounded, path_through
from app.figures.lines import NeuronLine, neuron_lines
from app.figures.pictures import class_picture, signed_picture
from app.figures.plane import samples_for
from app.figures.plot import BOTTOM, LEFT, RIGHT, TOP, Marks, Plot

_SHADES = 4
_MOST_OUTLINES = 12
# `contourpy.contour_generator` would spend longer on checking its arguments than on the contours.
_NO_MASK = np.array(False)
_CONTOURS: dict[str, Any] = {
    "corner_mask": False,
    "line_type": contourpy.LineType.Separate,
    "fill_type": contourpy.FillType.OuterOffset,
    "quad_as_tri": False,
    "z_interp": contourpy.ZInterp.Linear,
}


@cache
def _samples_in_pixels(side: int) -> tuple[Floats, ...]:
    """With one more all round, outside the frame."""
    steps = (np.arange(side + 2) - 0.5) / side
    return tuple(np.meshgrid(LEFT + steps * (RIGHT - LEFT), TOP + steps * (BOTTOM - TOP)))


class Separation(Plot):
    template = "figures/separation.svg"

    @cached_property
    def _side(self) -> int:
        return samples_for(
            self.scene.run.model.size, (128 if self.data.in_levels else 64) // (2 if self.scene.coarse else 1)
        )

    @cached_property
    def _answers(self) -> Floats:
        return bounded(self.respond(self.plane.grid(self.data, self._side)))

    def _signed(self, values: Floats) -> Floats:
        """−1 at the targets' low end, 1 at their high end."""
        targets = self.split.targets
        half: Floats = np.where(targets.high > targets.low, (targets.high - targets.low) / 2, 1.0)
        return (values - targets.middle) / half

    @cached_property
    def _margins(self) -> Floats:
        """For each output: positive where it wins."""
        signed = self._signed(self.data.decode(self._answers))
        if self.split.targets.kind != "one_hot" or self.data.in_levels:
            return signed
        second, first = np.partition(signed, -2, axis=1)[:, -2:].T
        return np.asarray((signed - np.where(signed == first[:, None], second[:, None], first[:, None])) / 2)

    @property
    def regions(self) -> str:
        targets, shape = self.split.targets, (self._side, self._side)
        if not targets.are_classes or len(targets.low) == 1:
            return signed_picture(self._margins[:, 0].reshape(shape))
        classes = targets.class_of(self.data.rounded(self._answers))
        sureness = self._margins.max(axis=1) if targets.kind == "one_hot" else np.abs(self._margins).min(axis=1)
        return class_picture(classes.reshape(shape), np.where(classes < 0, 0, 0.25 + sureness).reshape(shape))

    def _outline(self, values: Floats, level: float) -> str:
        """Where a quantity sampled on the grid crosses a level."""
        # The samples sit at cell centres, so carry them on to the frame's edge.
        field = np.zeros((self._side + 2, self._side + 2))
        field[1:-1, 1:-1] = bounded(values).reshape(self._side, -1)
        for rows in (field, field.T):
            rows[0], rows[-1] = 2 * rows[1] - rows[2], 2 * rows[-2] - rows[-3]
        xs, ys = _samples_in_pixels(self._side)
        generator = contourpy.SerialContourGenerator(xs, ys, field, _NO_MASK, **_CONTOURS)
        return "".join(path_through(np.asarray(line)) for line in generator.lines(level))

    @property
    def boundary(self) -> str:
        if not self.split.targets.are_classes or (self.lines and self._lines_decide):
            return ""
        return "".join(self._outline(margin, 0) for margin in self._margins.T[:_MOST_OUTLINES])

    @property
    def _lines_decide(self) -> bool:
        """Behind threshold units, every edge of every region lies on a first-layer line."""
        model = self.scene.run.model
        one_layer = isinstance(model, Layered) and not model.hidden
        return self.data.in_levels or (one_layer and self.split.targets.kind == "bits")

    @cached_property
    def lines(self) -> list[NeuronLine]:
        return neuron_lines(self, self._lines_decide)

    @property
    def points(self) -> Iterator[Marks]:
        targets = self.split.targets
        if targets.are_classes:
            yield from self.marks_by(targets.class_of_row[self.plane.rows], self.places)
            return
        signed = self._signed(targets.values[self.plane.rows])[:, 0]
        shades = np.ceil(np.abs(signed) * _SHADES).clip(1, _SHADES)
        for shade in np.unique(shades).tolist():
            for marks in self.marks_by((signed > 0).astype(np.int64), self.places, shades == shade):
                yield replace(marks, opacity=shade / _SHADES)

    @property
    def probe(self) -> tuple[float, float] | None:
        if self.scene.probe is None:
            return None
        across, up = (self.scene.probe[column] for column in self.plane.columns)
        return float(self.x.at(across)), float(self.y.at(up))
