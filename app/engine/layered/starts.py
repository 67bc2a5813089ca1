"""First weights."""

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


def _layer(kind: str, draws: Floats, input_reach: Floats, threshold: bool) -> Floats:
    """A row for each neuron: its weights, then its bias. `draws` are uniform in [0, 1)."""
    neurons, sources = len(draws), draws.shape[1] - 1
    centred = 2 * draws - 1
    starts: dict[str, Floats] = {
        "glorot": centred * np.sqrt(6 / (sources + neurons)),
        "he": centred * np.sqrt(6 / sources),
        "working_range": centred / np.append(input_reach, 1) / np.abs(centred).sum(axis=1, keepdims=True),
        "small": centred / 2,
        "unit": draws * np.append(np.ones(sources), -1 if threshold else 1),
        "zeros": np.zeros_like(draws),
    }
    return starts[kind]


def first_weights(kind: str, sizes: tuple[int, ...], seed: int, inputs: Floats, threshold: bool) -> Arrays:
    weights = {}
    for number, (sources, neurons) in enumerate(pairwise(sizes), 1):
        draws = uniform(stream_for(seed, Purpose.FIRST_WEIGHTS, number), neurons, sources + 1)
        reads_data = number == 1 and kind == "working_range"
        reach = np.maximum(np.abs(inputs).max(axis=0), 1) if reads_data else np.ones(sources)
        layer = _layer(kind, draws, reach, threshold)
        weights[f"W{number}"], weights[f"b{number}"] = layer[:, :-1], layer[:, -1]
    return weights
