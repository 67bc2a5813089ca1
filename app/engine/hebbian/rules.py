"""Hebb's rule and Oja's, for a layer of linear units."""

import math
from typing import NamedTuple

from app.engine.arrays import Floats
from app.engine.compiling import inlined, kernel
from app.engine.loop import WEIGHT_CEILING, Lesson, Rows, compile_loop

TRAIL_POINTS = 64
_RIVAL_CEILING = 1e30  # where the rival stops, so that it never ends the run


class Machine(NamedTuple):
    rate: float
    forgets: bool  # Oja's term
    renormalises: bool
    classes: bool
    trail_stride: int  # point k of a trail is from step k² times this

    # State
    weights: Floats
    biases: Floats
    middles: Floats  # between each output's two classes
    rival: Floats  # the first unit as the other rule would have taught it
    trails: Floats  # the first unit's past, then the rival's

    # Scratch
    outputs: Floats
    rest: Floats  # what the units so far leave unexplained of the row
    changes: Floats
    bias_changes: Floats
    lengths: Floats  # before renormalising


@inlined
def forward(net: Machine, inputs: Floats, row: int) -> None:
    for j in range(len(net.outputs)):
        y = 0.0
        for i in range(inputs.shape[1]):
            y += net.weights[j, i] * inputs[row, i]
        net.outputs[j] = y + net.biases[j]


@inlined
def _apply(net: Machine, j: int) -> bool:
    """Add a unit's changes. False if it has diverged."""
    squares = 0.0
    for i in range(net.weights.shape[1]):
        net.weights[j, i] += net.changes[j, i]
        squares += net.weights[j, i] ** 2
    net.lengths[j] = length = math.sqrt(squares)
    if net.renormalises and length > 0:
        for i in range(net.weights.shape[1]):
            net.weights[j, i] /= length
    return length <= WEIGHT_CEILING


@inlined
def hebb_with_targets(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Δw = η t x"""
    row = rows.order[first]
    for j in range(len(net.outputs)):
        net.bias_changes[j] = pull = net.rate * rows.targets[row, j]
        net.biases[j] += pull
        for i in range(rows.inputs.shape[1]):
            net.changes[j, i] = pull * rows.inputs[row, i]
        if not (_apply(net, j) and abs(net.biases[j]) <= WEIGHT_CEILING):
            return Lesson.DIVERGED
    return Lesson.LEARNED


@inlined
def _leave_trail(net: Machine, point: int) -> None:
    for i in range(len(net.rival)):
        net.trails[0, point, i], net.trails[1, point, i] = net.weights[0, i], net.rival[i]


@inlined
def _teach_rival(net: Machine, inputs: Floats, row: int) -> None:
    y = 0.0
    for i in range(len(net.rival)):
        y += net.rival[i] * inputs[row, i]
    forgotten, largest = 0.0 if net.forgets else y, 0.0
    for i in range(len(net.rival)):
        net.rest[i] = net.rival[i] + net.rate * y * (inputs[row, i] - forgotten * net.rival[i])
        largest += abs(net.rest[i])
    if largest <= _RIVAL_CEILING:
        for i in range(len(net.rival)):
            net.rival[i] = net.rest[i]


@inlined
def hebb_or_oja(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Hebb: Δw = η y x. Oja and Sanger: Δw_j = η y_j (x − Σ y_k w_k), summed over the units up to j."""
    row, size = rows.order[first], rows.inputs.shape[1]
    if step == 1:
        for i in range(size):
            net.rival[i] = net.weights[0, i]
        _leave_trail(net, 0)
    _teach_rival(net, rows.inputs, row)

    forward(net, rows.inputs, row)
    for i in range(size):
        net.rest[i] = rows.inputs[row, i]
    for j in range(len(net.outputs)):
        y = net.outputs[j]
        for i in range(size):
            if net.forgets:
                net.rest[i] -= y * net.weights[j, i]
            net.changes[j, i] = net.rate * y * net.rest[i]
        if not _apply(net, j):
            return Lesson.DIVERGED

    point = int(math.sqrt(step / net.trail_stride))
    if point < TRAIL_POINTS and point * point * net.trail_stride == step:
        _leave_trail(net, point)
    return Lesson.LEARNED


@inlined
def _loss(net: Machine, rows: Rows, row: int) -> float:
    """With classes, the outputs on the wrong side; with quantities, ½ Σ (t − y)²."""
    loss = 0.0
    for j in range(len(net.outputs)):
        t, y = rows.targets[row, j], net.outputs[j]
        rows.answers[row, j] = y
        if not net.classes:
            loss += (t - y) ** 2 / 2
        elif (y >= net.middles[j]) != (t >= net.middles[j]):
            loss += 1
    return loss


@inlined
def _unexplained(net: Machine, inputs: Floats, row: int) -> float:
    """‖x − Σ y w‖²: what is lost when the row is rebuilt from the outputs."""
    loss = 0.0
    for i in range(inputs.shape[1]):
        rest = inputs[row, i]
        for j in range(len(net.outputs)):
            rest -= net.outputs[j] * net.weights[j, i]
        loss += rest * rest
    return loss


@kernel
def measure(net: Machine, rows: Rows, first: int, last: int) -> float:
    loss = 0.0
    for row in range(first, last):
        forward(net, rows.inputs, row)
        loss += _loss(net, rows, row) if len(net.middles) else _unexplained(net, rows.inputs, row)
    return loss


@inlined
def _error_pass(net: Machine, rows: Rows, first: int, last: int) -> float:
    return measure(net, rows, first, last)


WITH_TARGETS = compile_loop(hebb_with_targets, _error_pass)
WITHOUT_TARGETS = compile_loop(hebb_or_oja, _error_pass)
