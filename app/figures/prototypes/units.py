"""What the figures of competing units share."""

from functools import cached_property
from typing import Any

import numpy as np

from app.data.census import LIVE_WORK, Census
from app.data.targets import NO_CLASS
from app.engine.arrays import Floats, Integers
from app.engine.prototypes.model import NO_UNIT
from app.figures.scene import Figure, Scene

WIDE = 660, 330  # a figure in the middle of the lab
GREY = 7


class OfUnits(Figure):
    scene: Scene

    def __init__(self, scene: Scene) -> None:
        self.scene, self.data, self.split = scene, scene.data, scene.data.split

    @cached_property
    def census(self) -> Census:
        return Census(self.scene.run, self.data, LIVE_WORK)

    @cached_property
    def prototypes(self) -> Floats:
        """In the data's units."""
        return self.data.input_scaler.undo(self.census.prototypes)

    @cached_property
    def styles(self) -> Integers:
        """Each unit's colour: its class's where it was taught one, else its own."""
        if self.split.supervised and self.census.class_names:
            return np.where(self.census.classes == NO_CLASS, GREY, self.census.classes % 8)
        return np.arange(len(self.prototypes)) % GREY

    @cached_property
    def followed(self) -> Floats | None:
        """The row being probed or presented, as the network takes it."""
        if self.scene.probe is not None:
            return self.data.encode(np.array([self.scene.probe]))
        return None if self.scene.presented is None else self.data.examples.inputs[[self.scene.presented]]

    @cached_property
    def winner(self) -> int:
        return NO_UNIT if self.followed is None else int(self.census.winners_of(self.followed)[0])

    def answer_of(self, unit: int) -> Any:
        """Its class, or the one quantity that it answers with, if either."""
        if self.census.class_names or not self.split.supervised or self.census.outputs.shape[1] > 1:
            return self.census.class_name(unit)
        return float(f"{self.data.decode(self.census.outputs[unit])[0]:.3g}")
