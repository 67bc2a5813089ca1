"""A competing layer as the kernels see it, and how it answers a row."""

import math
from typing import Any, NamedTuple

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.loop import Rows
from app.engine.prototypes.winner import nearest, strongest

# Places in `Layer.noted`.
WINNER, RATE, RADIUS, DIVISOR, OUTSTAR_RATE = range(5)


class Layer(NamedTuple):
    """Every model's machine has one of these as `layer`."""

    columns: Floats
    used: Floats  # its one number is how many units there are
    by_net: bool  # the largest w·x wins, instead of the least distance
    normalise: bool  # rows are brought to length 1
    x: Floats  # the row being presented, as a table of one row
    costs: Floats  # each unit's squared distance, or −net
    noted: Floats  # what the last step worked with, for its explanation


@inlined
def compete(layer: Layer, inputs: Floats, row: int) -> int:
    """Put a row into `layer.x`, and find its winner."""
    size, length = inputs.shape[1], 1.0
    if layer.normalise:
        length = 0.0
        for i in range(size):
            length += inputs[row, i] ** 2
        length = math.sqrt(length) if length else 1.0
    for i in range(size):
        layer.x[0, i] = inputs[row, i] / length if layer.normalise else inputs[row, i]
    units = max(int(layer.used[0]), 1)
    if layer.by_net:
        return strongest(layer.columns, units, layer.x, 0, layer.costs)
    return nearest(layer.columns, units, layer.x, 0, layer.costs)


@inlined
def misfit(layer: Layer, winner: int) -> float:
    """The squared distance to the winner or, where nets compete, 1 − the cosine of the angle to it."""
    if not layer.by_net:
        return float(layer.costs[winner])
    xx = ww = 0.0
    for i in range(layer.x.shape[1]):
        xx += layer.x[0, i] ** 2
        ww += layer.columns[i, winner] ** 2
    lengths = math.sqrt(xx) * math.sqrt(ww)
    return max(1 + float(layer.costs[winner]) / lengths, 0.0) if lengths else 1.0


@inlined
def quantisation_error(net: Any, rows: Rows, first: int, last: int) -> float:
    total = 0.0
    for row in range(first, last):
        total += misfit(net.layer, compete(net.layer, rows.inputs, row))
    return total


@kernel
def find_winners(layer: Layer, inputs: Floats, winners: Integers, misfits: Floats) -> None:
    for row in range(len(inputs)):
        winners[row] = compete(layer, inputs, row)
        misfits[row] = misfit(layer, winners[row])
