"""The work that every contender does: sigmoid layers, plain descent on ½e², rows in order, float64."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

ROWS = 320  # a whole number of every batch
RATE = 0.125  # exact in FANN's single-precision setting


@dataclass(frozen=True)
class Work:
    sizes: tuple[int, ...]
    batch_size: int = 1

    def __str__(self):
        return "-".join(map(str, self.sizes)) + (f", batches of {self.batch_size}" if self.batch_size > 1 else "")

    @cached_property
    def inputs(self):
        return np.random.default_rng(0).uniform(-1, 1, (ROWS, self.sizes[0]))

    @cached_property
    def targets(self):
        return np.random.default_rng(1).integers(0, 2, (ROWS, self.sizes[-1])).astype(float)

    @cached_property
    def layers(self):
        """The first (weights, biases) of each layer, a row for each receiving neuron."""
        random = np.random.default_rng(2)
        return [
            (random.uniform(-1, 1, (size, below)) / below**0.5, random.uniform(-0.1, 0.1, size))
            for below, size in pairwise(self.sizes)
        ]

    def recipe(self, loss="half_squared"):
        """As `POST /api/networks` takes it."""
        weights = {}
        for number, (matrix, biases) in enumerate(self.layers, 1):
            weights |= {f"W{number}": matrix.tolist(), f"b{number}": biases.tolist()}
        settings = {
            "hidden": list(self.sizes[1:-1]),
            "batch_size": self.batch_size,
            "learning_rate": RATE,
            "loss": loss,
        }
        dataset = {"inputs": self.inputs.tolist(), "targets": self.targets.tolist()}
        return {"model": "mlp", "preset": "notes", "dataset": dataset, "settings": settings, "weights": weights}
