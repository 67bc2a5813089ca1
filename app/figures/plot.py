"""What the plots of a network over its data share: a frame, the rows as marks, and the probe."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from app.engine.arrays import Flags, Floats, Integers
from app.figures.axes import Axis
from app.figures.marks import STYLES, mark_radius, marks
from app.figures.plane import plane_of
from app.figures.scene import Figure, Scene

WIDTH, HEIGHT = 400, 352
LEFT, RIGHT, TOP, BOTTOM = 46, 392, 6, 314


@dataclass(frozen=True)
class Marks:
    path: str
    style: int
    held_out: bool
    opacity: float = 1.0


class Plot(Figure):
    width, height = WIDTH, HEIGHT

    def __init__(self, scene: Scene) -> None:
        self.scene, self.data, self.split = scene, scene.data, scene.data.split
        self.plane = plane_of(scene.data, scene.axes)

    @property
    def key(self) -> Hashable:
        return self.template, self.plane

    @cached_property
    def _machine(self) -> Any:
        return self.scene.run.new_machine()

    def respond(self, inputs: Floats) -> Floats:
        return self.scene.run.model.respond(self._machine, inputs)

    def _axis(self, which: int, start: float, end: float) -> Axis:
        column = self.plane.columns[which]
        values = self.split.inputs[self.plane.rows, column]
        whole = len(values) <= 16 and bool(np.all(values == np.round(values))) and np.ptp(values) > 0
        return Axis(*self.plane.ranges[which], start, end, self.split.feature_names[column], bool(whole))

    @cached_property
    def x(self) -> Axis:
        return self.plane.once("x", lambda: self._axis(0, LEFT, RIGHT))

    @cached_property
    def y(self) -> Axis:
        return self.plane.once("y", lambda: self._axis(1, BOTTOM, TOP))

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        """The drawn rows, in pixels."""

        def place() -> tuple[Floats, Floats]:
            across, up = self.split.inputs[self.plane.rows][:, self.plane.columns].T
            return self.x.at(across), self.y.at(up)

        return self.plane.once("places", place)

    @property
    def radius(self) -> float:
        return mark_radius(len(self.plane.rows))

    def marks_by(self, styles: Integers, places: tuple[Floats, Floats], among: Flags | bool = True) -> Iterator[Marks]:
        held_out = self.plane.rows >= self.split.training
        for held in (False, True):
            for style in np.unique(styles % STYLES).tolist():
                chosen = (styles % STYLES == style) & (held_out == held) & among
                if chosen.any():
                    yield Marks(marks(places[0][chosen], places[1][chosen], style, self.radius), style, held)

    @property
    def legend(self) -> list[tuple[Any, Marks]]:
        """The first classes, each with its mark in a 14-pixel box."""
        classes, middle = self.split.targets.classes[:STYLES] if self.split.targets.are_classes else [], np.array([7.0])
        return [(name, Marks(marks(middle, middle, style, 4), style, False)) for style, name in enumerate(classes)]

    @cached_property
    def wrong(self) -> Integers:
        """Which of the drawn rows the network gets wrong now."""
        if not self.split.targets.are_classes:
            return np.empty(0, np.int64)
        rows = self.plane.rows
        inputs, targets = self.plane.once(
            "rows", lambda: (self.data.examples.inputs[rows], self.split.targets.values[rows])
        )
        return np.flatnonzero((self.data.rounded(self.respond(inputs)) != targets).any(axis=1))

    @property
    def mistakes(self) -> str:

        def ring_each() -> list[str]:
            return ["M" + ring for ring in marks(*self.places, 0, self.radius * 1.45 + 1.8).split("M")[1:]]

        rings = self.plane.once((self.template, "rings"), ring_each) if len(self.wrong) else []
        return "".join([rings[row] for row in self.wrong.tolist()])

    @property
    def last_row(self) -> str:
        """A halo on the row that the last step presented."""
        if self.scene.presented is None or len(self.plane.rows) != len(self.split.rows):
            return ""
        at = [self.scene.presented]
        return marks(self.places[0][at], self.places[1][at], 0, self.radius * 1.5 + 6)

    def inputs_under(self, x: float, y: float) -> tuple[float, ...]:
        """The row drawn at a pixel or, if there is none, that point of the plane."""
        distances = np.hypot(self.places[0] - x, self.places[1] - y)
        if distances.min() <= self.radius + 3:
            return tuple(self.split.inputs[self.plane.rows[distances.argmin()]].tolist())
        coordinates = (float(f"{axis.value_at(pixel):.3g}") for axis, pixel in ((self.x, x), (self.y, y)))
        return tuple(self.plane.inputs_at(*coordinates)[0].tolist())
