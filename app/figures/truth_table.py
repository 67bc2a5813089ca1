"""The truth table of a network of threshold units: what every unit answers to each row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np

from app.engine.layered.model import Layered
from app.engine.messages import Message
from app.figures.scene import Figure, Scene

_MOST_ROWS, _MOST_COLUMNS = 8, 8  # columns of each layer


@dataclass(frozen=True)
class TruthRow:
    index: int
    layers: list[list[float]]  # the inputs, then each layer's outputs
    targets: list[float]
    right: bool
    current: bool


class TruthTable(Figure):
    template = "figures/truth_table.html"

    def __init__(self, scene: Scene) -> None:
        self.scene, self.model = scene, cast(Layered[Any], scene.run.model)
        self.count = scene.run.examples.training

    @property
    def input_names(self) -> list[Message]:
        return self.scene.data.split.feature_names[:_MOST_COLUMNS]

    @property
    def wrong(self) -> int:
        return round(self.count * (1 - self.scene.run.scores["accuracy"]))

    @cached_property
    def rows(self) -> list[TruthRow]:
        """Of a long table, the part that holds the row last presented."""
        run = self.scene.run
        current = run.last_row if run.step else None
        first = (current or 0) // _MOST_ROWS * _MOST_ROWS
        span = slice(first, min(first + _MOST_ROWS, self.count))
        inputs, targets = run.examples.inputs[span], run.examples.targets[span]
        outputs = self.model.activity(run.new_machine(), inputs)[1]
        layers = [inputs, *np.split(outputs, np.cumsum(self.model.hidden, dtype=int), axis=1)]
        return [
            TruthRow(
                first + row,
                [layer[row, :_MOST_COLUMNS].tolist() for layer in layers],
                targets[row, :_MOST_COLUMNS].tolist(),
                bool(np.all(layers[-1][row] == targets[row])),
                first + row == current,
            )
            for row in range(len(inputs))
        ]
