"""The drawing of a layered network, for a single linear layer whose arrays are W and b."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from app.engine.arrays import Arrays, Floats
from app.figures.scene import Scene
from app.figures.topology import Topology


class OneLayerTopology(Topology):
    def __init__(self, scene: Scene) -> None:
        self._lay_out(replace(scene, editable=False), scene.run.state["W"].shape[::-1])

    @cached_property
    def _weights(self) -> Arrays:
        return {name + "1": array for name, array in self.scene.run.weights.items()}

    def _look(self, part: str, value: float | None = None) -> str:
        return super()._look(part.replace("W1", "W").replace("b1", "b"), value)

    def _by_layer(self, inputs: Floats) -> list[Floats]:
        return [inputs, np.nan_to_num(self.scene.run.respond(inputs))]

    def _reach(self, layer: int) -> None:
        return None
