"""Asynchronous recall: one unit at a time takes the sign of its net."""

from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel

NO_REST = -1


class Threshold(NamedTuple):
    low: float  # a unit's value when it is off
    fires_on_tie: bool
    slack: float  # a net this near to 0 is 0 but for rounding


class Log(NamedTuple):
    """One item for each update, for as many as there is room."""

    units: Integers
    nets: Floats
    values: Floats
    energies: Floats


def new_log(room: int) -> Log:
    return Log(np.zeros(room, np.int64), *np.zeros((3, room)))


@inlined
def decide(rule: Threshold, net: float, value: float) -> float:
    if abs(net) <= rule.slack:
        return 1.0 if rule.fires_on_tie else value
    return 1.0 if net > 0 else rule.low


@inlined
def _energy(state: Floats, nets: Floats) -> float:
    total = 0.0
    for unit in range(len(state)):
        total -= state[unit] * nets[unit] / 2
    return total


@kernel
def settle(
    outgoing: Floats, state: Floats, nets: Floats, order: Integers, rule: Threshold, limit: int, log: Log
) -> int:
    """Go round `order` until a whole round changes nothing. Gives the updates up to the last change, or NO_REST.

    `nets` comes in as W·state and is kept so: a change costs one row of `outgoing` (Wᵀ), and no change costs nothing.
    """
    last_change, energy = 0, _energy(state, nets)
    for update in range(limit):
        unit = order[update % len(order)]
        net = nets[unit]
        value = decide(rule, net, state[unit])
        if value != state[unit]:
            change, links = value - state[unit], outgoing[unit]
            for other in range(len(nets)):
                nets[other] += change * links[other]
            state[unit], last_change = value, update + 1
            if update < len(log.units):
                energy = _energy(state, nets)
        if update < len(log.units):
            log.units[update], log.values[update], log.energies[update] = unit, value, energy
            log.nets[update] = net if abs(net) > rule.slack else 0.0
        if update + 1 - last_change == len(order):
            return last_change
    return NO_REST
