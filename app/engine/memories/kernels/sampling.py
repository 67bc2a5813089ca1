"""Stochastic ±1 units, and the Boltzmann machine's learning rule. E = −½ Σ w s s − Σ b s."""

import math
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Flags, Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.loop import WEIGHT_CEILING, Lesson, Rows, compile_loop
from app.engine.randomness import branch, draw

MOST_ENUMERATED = 14  # units


class Machine(NamedTuple):
    """Units are the inputs, the targets, then the hidden ones. A last column of the tables is for the biases."""

    weights: Floats
    biases: Floats
    plastic: Flags
    visible: int
    annealing: Floats  # the temperature of each sweep before sampling
    samples: int
    rate: float
    decay: float
    on_to_off: float
    off_to_on: float
    seed: int
    stream: np.uint64
    state: Floats
    clamped: Floats  # the mean of sᵢ sⱼ with the visible units held
    free: Floats  # and with none held
    changes: Floats


@inlined
def _net(weights: Floats, biases: Floats, state: Floats, unit: int) -> float:
    net = biases[unit]
    for other in range(len(state)):
        net += weights[unit, other] * state[other]
    return float(net)


@inlined
def _toss(net: float, temperature: float, chance: float, value: float) -> float:
    """On with probability 1 / (1 + e^(−2 net / T)). At T = 0 that is the sign, and a tie leaves it on if it is on."""
    if temperature == 0:
        return 1.0 if net > 0 or (net == 0 and value > 0) else -1.0
    return 1.0 if chance < 1 / (1 + math.exp(-2 * net / temperature)) else -1.0


@kernel
def wander(
    weights: Floats,
    biases: Floats,
    state: Floats,
    units: Integers,
    temperatures: Floats,
    chances: Floats,
    nets: Floats,
    values: Floats,
) -> None:
    """Update these units in turn, and note each one's net and new value."""
    for update in range(len(units)):
        unit = units[update]
        nets[update] = _net(weights, biases, state, unit)
        values[update] = state[unit] = _toss(nets[update], temperatures[update], chances[update], state[unit])


@inlined
def _clamp(net: Machine, rows: Rows, row: int) -> None:
    inputs = rows.inputs.shape[1]
    for unit in range(net.visible):
        value = rows.inputs[row, unit] if unit < inputs else rows.targets[row, unit - inputs]
        net.state[unit] = 1.0 if value > 0 else -1.0


@inlined
def _phase(net: Machine, first_free: int, stream: np.uint64, products: Floats, share: float) -> None:
    """From a random start, anneal the units from `first_free` on, then add up sᵢ sⱼ at T = 1."""
    state, size = net.state, len(net.state)
    for unit in range(first_free, size):
        state[unit] = 1.0 if draw(stream, unit) < 0.5 else -1.0
    for sweep in range(len(net.annealing) + net.samples):
        sampling = sweep >= len(net.annealing)
        temperature = 1.0 if sampling else net.annealing[sweep]
        for unit in range(first_free, size):
            chance = draw(stream, (sweep + 1) * size + unit)
            state[unit] = _toss(_net(net.weights, net.biases, state, unit), temperature, chance, state[unit])
        for i in range(size if sampling else 0):
            products[i, size] += share * state[i]
            for j in range(size):
                products[i, j] += share * state[i] * state[j]


@inlined
def _learn(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Δw = η (p⁺ − p⁻ − λ w)"""
    size, share = len(net.state), 1 / ((last - first) * net.samples)
    for i in range(size):
        for j in range(size + 1):
            net.clamped[i, j] = net.free[i, j] = 0.0
    for place in range(first, last):
        stream = branch(branch(net.stream, step), place)
        _clamp(net, rows, rows.order[place])
        for unit in range(net.visible):
            if draw(branch(stream, 2), unit) < (net.on_to_off if net.state[unit] > 0 else net.off_to_on):
                net.state[unit] = -net.state[unit]
        for phase in range(2):
            _phase(net, 0 if phase else net.visible, branch(stream, phase), net.free if phase else net.clamped, share)
    sound = True
    for i in range(size):
        for j in range(size + 1):
            old = net.weights[i, j] if j < size else net.biases[i]
            change = net.rate * (net.clamped[i, j] - net.free[i, j] - net.decay * old) if net.plastic[i, j] else 0.0
            net.changes[i, j], sound = change, sound and abs(old + change) <= WEIGHT_CEILING
            if j < size:
                net.weights[i, j] = old + change
            else:
                net.biases[i] = old + change
    return Lesson.LEARNED if sound else Lesson.DIVERGED


@inlined
def _log_sum(net: Machine, first_free: int) -> float:
    """ln Σ e^(−E) over all values of the units from `first_free` on, which a Gray code visits one flip at a time."""
    state, level = net.state, 0.0
    for unit in range(first_free, len(state)):
        state[unit] = -1.0
    for unit in range(len(state)):
        level += state[unit] * (_net(net.weights, net.biases, state, unit) + net.biases[unit]) / 2
    top, total = level, 1.0
    for count in range(1, 1 << (len(state) - first_free)):
        unit = first_free
        while not count >> (unit - first_free) & 1:
            unit += 1
        state[unit] = -state[unit]
        level += 2 * state[unit] * _net(net.weights, net.biases, state, unit)
        total = total * math.exp(top - level) + 1 if level > top else total + math.exp(level - top)
        top = max(top, level)
    return top + math.log(total)


@inlined
def _surprise(net: Machine) -> float:
    """−Σ ln P(a visible unit | the others), with the hidden units at their means."""
    state, total = net.state, 0.0
    for unit in range(net.visible, len(state)):
        state[unit] = 0.0
    for unit in range(net.visible, len(state)):
        state[unit] = math.tanh(_net(net.weights, net.biases, state, unit))
    for unit in range(net.visible):
        against = -2 * state[unit] * _net(net.weights, net.biases, state, unit)
        total += max(against, 0.0) + math.log1p(math.exp(-abs(against)))
    return total


@inlined
def _copies(rows: Rows, row: int, first: int, last: int) -> int:
    count = 0
    for other in range(first, last):
        same = True
        for column in range(rows.inputs.shape[1]):
            same = same and rows.inputs[row, column] == rows.inputs[other, column]
        for column in range(rows.targets.shape[1]):
            same = same and rows.targets[row, column] == rows.targets[other, column]
        count += same
    return count


@inlined
def _error_pass(net: Machine, rows: Rows, first: int, last: int) -> float:
    """A row's loss is ln(wanted / learned frequency), whose mean is the divergence G; or `_surprise` in a large net."""
    small = len(net.state) <= MOST_ENUMERATED
    everything, total = _log_sum(net, 0) if small else 0.0, 0.0
    for row in range(first, last):
        _clamp(net, rows, row)
        if small:
            total += math.log(_copies(rows, row, first, last) / (last - first)) + everything
            total -= _log_sum(net, net.visible)
        else:
            total += _surprise(net)
    return max(total, 0.0)


@kernel
def measure(net: Machine, rows: Rows, first: int, last: int) -> float:
    return _error_pass(net, rows, first, last)


LOOP = compile_loop(_learn, _error_pass)
