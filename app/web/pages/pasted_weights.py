"""First weights, pasted from a book, a spreadsheet or a program."""

import json
from typing import Any

import numpy as np

from app.engine.messages import Refusal, _
from app.lab.network import Network
from app.lab.parts import column_beside, shown_sign
from app.web.language import read_numbers


def read_weights(text: str, network: Network, bias_first: bool) -> Any:
    """The API's JSON, or plain numbers: neuron by neuron and layer by layer, each with its bias or threshold."""
    if text.lstrip().startswith("{"):
        try:
            return json.loads(text)
        except ValueError, RecursionError:
            raise Refusal(_("This starts like JSON, but is not valid JSON.")) from None
    own = network.run.weights
    numbers = np.array(read_numbers(text.translate(str.maketrans("[]()", "    "))))
    wanted = sum(array.size for array in own.values())
    if len(numbers) != wanted:
        raise Refusal(
            _("These are %(count)s numbers, but this network has %(wanted)s weights, biases included."),
            count=len(numbers),
            wanted=wanted,
        )
    weights = {}
    for name, array in own.items():
        if array.ndim == 2:
            bias = column_beside(own, name)
            width = array.shape[1] + bool(bias)
            rows, numbers = numbers[: len(array) * width].reshape(-1, width), numbers[len(array) * width :]
            if bias:
                rows = np.roll(rows, -1, axis=1) if bias_first else rows
                weights[bias] = (rows[:, -1] * shown_sign(network, bias)).tolist()
            weights[name] = rows[:, : array.shape[1]].tolist()
    return weights
