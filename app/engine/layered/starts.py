"""First weights."""

import math
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np

from app.engine.arrays import Arrays, Floats
from app.engine.messages import _
from app.engine.randomness import Purpose, stream_for, uniform
from app.engine.settings import Shown

Initialiser = Annotated[
    Literal["glorot", "he", "working_range", "small", "unit", "zeros"],
    Shown(
        _("First weights"),
        _("How the seed becomes the weights that training starts from."),
        {
            "glorot": "Glorot",
            "he": "He",
            "working_range": _("Nets within ±1"),
            "small": _("In [−0.5, 0.5]"),
            "unit": _("In [0, 1]"),
            "zeros": _("All zero"),
        },
        new_run=True,
    ),
]


def _layer(kind: str, draws: Floats, inputs: Floats | None, threshold: bool) -> Floats:
    """A row for each neuron: its weights, then its bias. `draws` are uniform in [0, 1); only layer 1 has `inputs`."""
    neurons, sources = len(draws), draws.shape[1] - 1
    centred = 2 * draws - 1
    match kind:
        case "glorot":
            return centred * math.sqrt(6 / (sources + neurons))
        case "he":
            return centred * math.sqrt(6 / sources)
        case "working_range":
            reach = 1 if inputs is None else np.append(np.maximum(np.abs(inputs).max(axis=0), 1), 1)
            return np.asarray(centred / reach / np.abs(centred).sum(axis=1, keepdims=True))
        case "small":
            return centred / 2
        case "unit":
            return np.asarray(draws * np.append(np.ones(sources), -1 if threshold else 1))
    return np.zeros_like(draws)


def first_weights(kind: str, sizes: tuple[int, ...], seed: int, inputs: Floats, threshold: bool) -> Arrays:
    weights = {}
    for number, (sources, neurons) in enumerate(pairwise(sizes), 1):
        draws = uniform(stream_for(seed, Purpose.FIRST_WEIGHTS, number), neurons, sources + 1)
        layer = _layer(kind, draws, inputs if number == 1 else None, threshold)
        weights[f"W{number}"], weights[f"b{number}"] = layer[:, :-1], layer[:, -1]
    return weights
