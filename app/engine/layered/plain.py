"""A layered network as plain matrices, with its lesions worked in, for other programs to run."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.layered.machine import Activation
from app.engine.layered.model import Layered
from app.engine.model import part_key
from app.engine.run import Run

_SILENCING = -1e300  # a bias that leaves a neuron no share of a softmax


class PlainLayer(NamedTuple):
    weights: Floats
    biases: Floats
    activation: Activation
    alive: Floats | None  # a factor for each output, if some are cut


def plain_layers(model: Layered[Any], run: Run) -> Iterator[PlainLayer]:
    """A cut input or hidden neuron shows as a column of zeros in the layer above."""
    weights, last = run.weights, len(model.sizes) - 1
    alive = [
        np.array([run.lesions.get(part_key(f"n{layer}", at)) != "cut" for at in range(size)])
        for layer, size in enumerate(model.sizes)
    ]
    for number in range(1, last + 1):
        kind = Activation(model.neurons.output if number == last else model.neurons.hidden)
        matrix, biases = np.where(alive[number - 1], weights[f"W{number}"], 0.0), weights[f"b{number}"]
        if kind == Activation.SOFTMAX:
            biases = np.where(alive[number], biases, _SILENCING)
        yield PlainLayer(matrix, biases, kind, alive[last] * 1.0 if number == last and not alive[last].all() else None)
