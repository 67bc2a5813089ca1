"""Getting at an analysis's numbers, and a plain network to check them against."""

import numpy as np


def analysis(api, network, name, **choices):
    return api.post(network, f"analyses/{name}", **choices)


def points(found, curve, chart=0):
    numbers = found["charts"][chart]["curves"][curve]
    return np.column_stack([numbers["x"], numbers["y"]])


def arrays(state):
    return {name: np.array(array) for name, array in state["weights"].items()}


def plain_layers(weights, inputs, first=1):
    """The outputs of each layer of a tanh network with sigmoid outputs."""
    layers, depth = [np.asarray(inputs, dtype=float)], len(weights) // 2
    for number in range(first, depth + 1):
        nets = layers[-1] @ weights[f"W{number}"].T + weights[f"b{number}"]
        layers.append(np.tanh(nets) if number < depth else 1 / (1 + np.exp(-nets)))
    return layers
