"""For data with one input: the network's output as a curve through the rows."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import _
from app.figures.axes import Axis, padded_range, polyline
from app.figures.marks import STYLES
from app.figures.plot import BOTTOM, LEFT, RIGHT, TOP, Marks, Plot

_SAMPLES = 160


class Fit(Plot):
    template = "figures/fit.svg"

    @cached_property
    def y(self) -> Axis:
        return Axis(*padded_range(self.split.targets.values, 0.18), BOTTOM, TOP, _("output"))

    def _places(self, column: int) -> tuple[Floats, Floats]:
        rows = self.plane.rows
        return self.x.at(self.split.inputs[rows, 0]), self.y.at(self.split.targets.values[rows, column])

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        return self._places(0)

    @property
    def _styles(self) -> list[int]:
        outputs = len(self.split.targets.low)
        return [1] if outputs == 1 else list(range(min(outputs, STYLES)))

    @property
    def points(self) -> Iterator[Marks]:
        targets = self.split.targets
        if targets.are_classes and len(targets.low) == 1:
            yield from self.marks_by(targets.class_of_row[self.plane.rows], self.places)
            return
        for column, style in enumerate(self._styles):
            yield from self.marks_by(np.full(len(self.plane.rows), style), self._places(column))

    @property
    def curves(self) -> list[tuple[int, str]]:
        outputs = self.data.decode(self.scene.run.respond(self.plane.grid(self.data, _SAMPLES)))
        xs = LEFT + (np.arange(_SAMPLES) + 0.5) / _SAMPLES * (RIGHT - LEFT)
        return [(style, polyline(xs, self.y.at(outputs[:, column]))) for column, style in enumerate(self._styles)]

    @property
    def probe(self) -> tuple[float, float] | None:
        if self.scene.probe is None:
            return None
        output = self.data.decode(self.scene.run.respond(self.data.encode(np.array([self.scene.probe]))))
        return float(self.x.at(self.scene.probe[0])), float(self.y.at(output[0, 0]))
