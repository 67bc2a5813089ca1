"""Gaussian units, and the delta rule for the linear layer above them."""

import math
from typing import NamedTuple

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.loop import WEIGHT_CEILING, Lesson, Rows, compile_loop

LEAST_VARIANCE = 1e-300
_NEGLIGIBLE = -700.0  # beyond it, exp is slow and gives less than 1e-304


class Machine(NamedTuple):
    rate: float
    error_factor: float  # the 2 that e² leaves in its derivative
    loss_factor: float

    # State
    centres: Floats
    variances: Floats
    weights: Floats
    biases: Floats
    passes: Floats  # of k-means: how many were made, and 1 once they have ended

    # Scratch
    distances: Floats  # squared
    bumps: Floats
    outputs: Floats
    changes: Floats
    bias_changes: Floats
    members: Integers  # of each cluster
    sums: Floats  # of each cluster's rows
    scatters: Floats  # each cluster's squared distances from its new centre, summed
    gaps: Floats  # from each centre to the nearest other, squared


@inlined
def forward(net: Machine, inputs: Floats, row: int) -> None:
    """g = exp(−‖x − c‖² / 2σ²), then y = W g + b"""
    for j in range(len(net.centres)):
        squares = 0.0
        for i in range(inputs.shape[1]):
            squares += (inputs[row, i] - net.centres[j, i]) ** 2
        net.distances[j] = squares
        exponent = -squares / (2 * max(net.variances[j], LEAST_VARIANCE))
        net.bumps[j] = math.exp(exponent) if exponent > _NEGLIGIBLE else 0.0
    for k in range(len(net.outputs)):
        y = 0.0
        for j in range(len(net.bumps)):
            y += net.weights[k, j] * net.bumps[j]
        net.outputs[k] = y + net.biases[k]


@inlined
def delta_rule(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Δw = η (t − y) g"""
    row, size = rows.order[first], 0.0
    forward(net, rows.inputs, row)
    for k in range(len(net.outputs)):
        net.bias_changes[k] = pull = net.error_factor * net.rate * (rows.targets[row, k] - net.outputs[k])
        net.biases[k] += pull
        size += abs(net.biases[k])
        for j in range(len(net.bumps)):
            net.changes[k, j] = pull * net.bumps[j]
            net.weights[k, j] += net.changes[k, j]
            size += abs(net.weights[k, j])
    return Lesson.LEARNED if size <= WEIGHT_CEILING else Lesson.DIVERGED


@kernel
def measure(net: Machine, rows: Rows, first: int, last: int) -> float:
    loss = 0.0
    for row in range(first, last):
        forward(net, rows.inputs, row)
        for k in range(len(net.outputs)):
            rows.answers[row, k] = net.outputs[k]
            loss += (rows.targets[row, k] - net.outputs[k]) ** 2
    return net.loss_factor * loss


@inlined
def _error_pass(net: Machine, rows: Rows, first: int, last: int) -> float:
    return measure(net, rows, first, last)


@kernel
def record(net: Machine, inputs: Floats, bumps: Floats, outputs: Floats) -> None:
    for row in range(len(inputs)):
        forward(net, inputs, row)
        for j in range(len(net.bumps)):
            bumps[row, j] = net.bumps[j]
        for k in range(len(net.outputs)):
            outputs[row, k] = net.outputs[k]


DELTA_RULE = compile_loop(delta_rule, _error_pass)
