"""How steeply each neuron, and the whole network, answers to its inputs."""

from typing import Any, NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.compiling import kernel
from app.engine.lanes import LANES, load_first, store_first
from app.engine.layered.activations import derivative, second_derivative
from app.engine.layered.machine import Activation, Machine, Neurons
from app.engine.layered.model import Layered


class Response(NamedTuple):
    """One layer's answer, each array (rows, neurons). A cut neuron has 0 throughout."""

    outputs: Floats
    gains: Floats  # f′(net)
    bends: Floats  # f″(net)


@kernel
def _differentiate(kind: int, neurons: Neurons, nets: Floats, outputs: Floats, gains: Floats, bends: Floats) -> None:
    for at in range(0, nets.size, LANES):
        left = nets.size - at
        net, y = load_first(nets, at, left), load_first(outputs, at, left)
        store_first(gains, at, left, derivative(kind, net, y, neurons))
        store_first(bends, at, left, second_derivative(kind, net, y, neurons))


def responses(model: Layered[Any], machine: Machine, inputs: Floats) -> list[Response]:
    """The inputs as the network sees them, then each layer."""
    alive = [machine.alive[span] for span in model.layout.neurons]
    layers = [Response(inputs * alive[0], np.broadcast_to(alive[0], inputs.shape), np.zeros(inputs.shape))]
    all_nets, all_outputs = model.activity(machine, inputs)
    kinds = [machine.neurons.hidden] * len(model.hidden) + [machine.neurons.output]
    first = 0
    for kind, living in zip(kinds, alive[1:], strict=True):
        span = slice(first, first + len(living))
        nets, outputs = all_nets[:, span].copy(), all_outputs[:, span].copy()
        gains, bends = np.empty((2, *nets.shape))
        _differentiate(kind, machine.neurons, nets, outputs, gains, bends)
        layers.append(Response(outputs, gains * living, bends * living))
        first = span.stop
    return layers


def diagonal(rows: Floats) -> Floats:
    """A diagonal matrix for each row."""
    return rows[:, :, None] * np.eye(rows.shape[1])


def output_slopes(neurons: Neurons, layer: Response) -> Floats:
    """∂yₖ/∂netⱼ in the output layer: (rows, k, j). Only softmax ties an output to the others' nets."""
    if neurons.output == Activation.SOFTMAX:
        y = layer.outputs
        return diagonal(y) - y[:, :, None] * y[:, None, :]
    return diagonal(layer.gains)


def input_jacobians(model: Layered[Any], machine: Machine, inputs: Floats) -> Floats:
    """∂output/∂input, by the chain rule from the outputs down: (rows, outputs, inputs)."""
    layers = responses(model, machine, inputs)
    slopes = output_slopes(machine.neurons, layers[-1])
    for number in range(len(layers) - 1, 0, -1):
        weights = machine.weights[model.layout.positions[f"W{number}"]]
        slopes = slopes @ weights * layers[number - 1].gains[:, None, :]
    return slopes
