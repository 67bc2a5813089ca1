"""The error's second derivatives by the weights, which are numbered W1, b1, W2, ... end to end."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.layered.batch_kernels import record_deltas
from app.engine.layered.machine import Activation, Loss, Machine
from app.engine.layered.model import Layered
from app.engine.layered.slopes import Response, diagonal, output_slopes, responses
from app.engine.loop import Rows

_NUMBERS_AT_ONCE = 500_000


def _net_slopes(model: Layered[Any], net: Machine, layers: list[Response]) -> Iterator[Floats]:
    """For each layer, ∂net/∂w over the weights up to its own: (rows, neurons, weights)."""
    slopes = np.empty((*layers[0].outputs.shape, 0))
    for number, below in enumerate(layers[:-1], 1):
        weights = net.weights[model.layout.positions[f"W{number}"]]
        (rows, _sources, earlier), size = slopes.shape, len(weights)
        through_below = (weights * below.gains[:, None, :]) @ slopes
        slopes = np.zeros((rows, size, earlier + weights.size + size))
        slopes[:, :, :earlier] = through_below
        neuron = np.arange(size)[:, None]
        slopes[:, neuron, earlier + np.arange(weights.size).reshape(weights.shape)] = below.outputs[:, None, :]
        slopes[:, neuron, earlier + weights.size + neuron] = 1
        yield slopes


def _summed(left: Floats, right: Floats) -> Floats:
    """Σ over rows and neurons of left ⊗ right."""
    return left.reshape(-1, left.shape[2]).T @ right.reshape(-1, right.shape[2])


def _output_curvature(net: Machine, output: Response, errors: Floats, deltas: Floats, exact: bool) -> Floats:
    """∂²E/∂net∂net in the output layer, for each row. Gauss-Newton leaves out the term that the error multiplies."""
    slopes, softmax = output_slopes(net.neurons, output), net.neurons.output == Activation.SOFTMAX
    if net.neurons.loss == Loss.CROSS_ENTROPY:
        living_targets = ((errors + output.outputs) * (output.gains > 0)).sum(axis=1)
        return slopes * (living_targets[:, None, None] if softmax else net.neurons.slope)
    curvature: Floats = net.learning.error_factor * slopes @ slopes
    if not exact:
        return curvature
    if softmax:
        crossed = deltas[:, :, None] * output.outputs[:, None, :]
        return curvature - diagonal(deltas) + crossed + crossed.transpose(0, 2, 1)
    return curvature - diagonal(net.learning.error_factor * errors * output.bends)


def _of_rows(model: Layered[Any], net: Machine, batch: Rows, first: int, last: int, exact: bool) -> Floats:
    layers, spans = responses(model, net, batch.inputs[first:last]), model.layout.neurons
    blames, deltas = np.empty((2, last - first, net.row_slots))
    record_deltas(net, batch, first, blames, deltas)
    *hidden_slopes, slopes = _net_slopes(model, net, layers)
    at_output = _output_curvature(net, layers[-1], blames[:, spans[-1]], deltas[:, spans[-1]], exact)
    matrix = _summed(slopes, at_output @ slopes)
    for number, slopes in enumerate(hidden_slopes if exact else [], 1):
        layer, count = layers[number], slopes.shape[2]
        # Each hidden activation bends.
        matrix[:count, :count] -= _summed(slopes, (layer.bends * blames[:, spans[number]])[:, :, None] * slopes)
        # Each weight of the layer above multiplies an output that the earlier weights move.
        moved = (layer.gains[:, :, None] * slopes).reshape(len(slopes), -1)
        crossed = (deltas[:, spans[number + 1]].T @ moved).reshape(-1, count)
        matrix[count : count + len(crossed), :count] -= crossed
        matrix[:count, count : count + len(crossed)] -= crossed.T
    return matrix


def curvature(model: Layered[Any], net: Machine, batch: Rows, exact: bool) -> Floats:
    """Summed over the batch: the Hessian if `exact`, else its Gauss-Newton part JᵀJ."""
    rows, at_once = len(batch.inputs), max(1, _NUMBERS_AT_ONCE // (model.size * sum(model.sizes[1:])))
    matrix = np.zeros((model.size, model.size))
    for first in range(0, rows, at_once):
        matrix += _of_rows(model, net, batch, first, min(first + at_once, rows), exact)
    return matrix
