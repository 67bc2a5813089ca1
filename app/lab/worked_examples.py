"""Examples that books work by hand, ready to be opened and compared line by line."""

import math
from typing import NamedTuple

from app.engine.messages import _
from app.lab.requests import NewNetwork


class WorkedExample(NamedTuple):
    title: str
    summary: str
    recipe: NewNetwork


WORKED_EXAMPLES = {
    "notes": WorkedExample(
        _("Course notes: backpropagation"),
        _("A 2-2-1 network and one row. Play goes on until the output is within 0.0001 of the target."),
        NewNetwork.model_validate(
            {
                "model": "mlp",
                "preset": "notes",
                "dataset": {"inputs": [[0.4, -0.7]], "targets": [0.1]},
                "settings": {"hidden": [2]},
                "weights": {"W1": [[0.1, -0.2], [0.4, 0.2]], "b1": [-0.5, -0.2], "W2": [[0.2, -0.5]], "b2": [-0.6]},
                "stop": {"target_error": 1e-8},
            }
        ),
    ),
    "hagan": WorkedExample(
        _("Hagan: a 1-2-1 network"),
        _("One step towards 1 + sin(πp/4) at p = 1, with a linear output."),
        NewNetwork.model_validate(
            {
                "model": "mlp",
                "preset": "hagan",
                "dataset": {"inputs": [[1]], "targets": [1 + math.sin(math.pi / 4)]},
                "settings": {"hidden": [2]},
                "weights": {"W1": [[-0.27], [-0.41]], "b1": [-0.48, -0.13], "W2": [[0.09, -0.17]], "b2": [0.48]},
                "stop": {"target_error": 1e-8},
            }
        ),
    ),
    "fausett": WorkedExample(
        _("Fausett: the perceptron on AND"),
        _("Binary inputs, bipolar targets and a dead band of 0.2. It takes ten epochs."),
        NewNetwork.model_validate(
            {
                "model": "perceptron",
                "preset": "fausett",
                "dataset": {"inputs": [[1, 1], [1, 0], [0, 1], [0, 0]], "targets": [1, -1, -1, -1]},
                "settings": {"dead_band": 0.2},
            }
        ),
    ),
}
