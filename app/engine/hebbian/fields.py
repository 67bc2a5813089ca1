"""Linsker's layers. Each cell has synapses on cells near it in the layer below, which wraps round like a torus."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.loop import Lesson, Rows, compile_loop
from app.engine.randomness import Purpose, branch, normal, stream_for


class Rule(NamedTuple):
    """y = a1 + Σ w x, and Δw = a2 x y + a3 x + a4 y + a5, with w held within ±limit."""

    a1: float
    a2: float
    a3: float
    a4: float
    a5: float
    limit: float


class Layer(NamedTuple):
    rule: Rule
    sources: Integers  # for each synapse, the cell below
    weights: Floats
    outputs: Floats  # scratch


class Machine(NamedTuple):
    b: Layer
    c: Layer
    b_steps: int
    c_steps: int
    fresh_noise: bool
    noise_stream: np.uint64
    retina: Floats  # scratch


class Wiring(NamedTuple):
    offsets: Floats  # (cells, synapses, 2): down and right from the cell, as drawn, before rounding to a cell below
    sources: Integers


@lru_cache(maxsize=32)
def wiring(seed: int, layer: int, side: int, cells_across: int, synapses: int, spread: float) -> Wiring:
    """For cells_across² cells set evenly over side² cells below."""
    places = np.floor((np.arange(cells_across) + 0.5) * side / cells_across)
    centres = np.stack(np.meshgrid(places, places, indexing="ij"), axis=-1).reshape(-1, 1, 2)
    offsets = spread * normal(stream_for(seed, Purpose.SYNAPSES, layer), len(centres), synapses, 2)
    cells = (centres + offsets.round()).astype(np.int64) % side
    return Wiring(offsets, cells[..., 0] * side + cells[..., 1])


@inlined
def is_lit(stream: Any, step: Any, cell: Any) -> Any:
    """The retina's noise: 0 or 1, each as likely."""
    return branch(branch(stream, step), cell) >> np.uint64(63)


@inlined
def respond(layer: Layer, below: Floats) -> None:
    for cell in range(len(layer.outputs)):
        y = 0.0
        for synapse in range(layer.weights.shape[1]):
            y += layer.weights[cell, synapse] * below[np.uint64(layer.sources[cell, synapse])]
        layer.outputs[cell] = layer.rule.a1 + y


@inlined
def _develop(layer: Layer, below: Floats) -> None:
    _a1, a2, a3, a4, a5, limit = layer.rule
    for cell in range(len(layer.outputs)):
        y = layer.outputs[cell]
        for synapse in range(layer.weights.shape[1]):
            x = below[np.uint64(layer.sources[cell, synapse])]
            grown = layer.weights[cell, synapse] + (a2 * x * y + a3 * x + a4 * y + a5)
            layer.weights[cell, synapse] = min(max(grown, -limit), limit)


@inlined
def develop_in_turn(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Layer B develops first; then it stays as it is while layer C develops."""
    if step > net.b_steps + net.c_steps:
        return Lesson.NOTHING_TO_LEARN
    for cell in range(len(net.retina)):
        noise = float(is_lit(net.noise_stream, step, cell))
        net.retina[cell] = noise if net.fresh_noise else rows.inputs[rows.order[first], cell]
    respond(net.b, net.retina)
    if step <= net.b_steps:
        _develop(net.b, net.retina)
        return Lesson.LEARNED
    respond(net.c, net.b.outputs)
    _develop(net.c, net.b.outputs)
    return Lesson.LEARNED


@inlined
def _undecided(layer: Layer) -> float:
    room = 0.0
    for cell in range(len(layer.outputs)):
        for synapse in range(layer.weights.shape[1]):
            room += max(1 - abs(layer.weights[cell, synapse]) / layer.rule.limit, 0.0)
    return room / layer.weights.size


@kernel
def measure(net: Machine, rows: Rows, first: int, last: int) -> float:
    """There is nothing to get wrong, so this is how far the weights still are from their limits."""
    return (last - first) * (_undecided(net.b) + _undecided(net.c)) / 2


@inlined
def _error_pass(net: Machine, rows: Rows, first: int, last: int) -> float:
    return measure(net, rows, first, last)


@kernel
def record(net: Machine, inputs: Floats, outputs: Floats) -> None:
    for row in range(len(inputs)):
        for cell in range(len(net.retina)):
            net.retina[cell] = inputs[row, cell]
        respond(net.b, net.retina)
        respond(net.c, net.b.outputs)
        for cell in range(len(net.c.outputs)):
            outputs[row, cell] = net.c.outputs[cell]


LOOP = compile_loop(develop_in_turn, _error_pass)
