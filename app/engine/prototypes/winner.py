"""Finding the prototype nearest to a row, and moving it there.

Prototypes lie in `columns`, of shape (inputs, padded units), so that eight of them are compared at once.
Arrays with one number for each unit are padded likewise.
"""

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.lanes import LANES, Lanes, aligned_zeros, all_within, load, multiply_add, same, spread, store


def padded(units: int) -> int:
    return -(-units // LANES) * LANES


def per_unit(units: int) -> Floats:
    return aligned_zeros(padded(units))


def as_columns(prototypes: Floats) -> Floats:
    """From one row for each unit to the kernels' layout. `columns[:, :units].T` is the way back."""
    units, inputs = prototypes.shape
    columns = aligned_zeros(inputs * padded(units)).reshape(inputs, -1)
    columns[:, :units] = prototypes.T
    return columns


@inlined
def _eight_distances(columns: Floats, first: int, inputs: Floats, row: int) -> Lanes:
    size, width = columns.shape
    squares = same(0.0)
    for i in range(size):
        gap = spread(inputs, row * size + i) - load(columns, i * width + first)
        squares = multiply_add(gap, gap, squares)
    return squares


@inlined
def least(values: Floats, units: int) -> int:
    """The place of the smallest of the first `units` values; the lowest place on a tie."""
    winner, best = 0, values[0]
    for first in range(0, units, LANES):
        # Most blocks of eight hold no new record, and one comparison says so.
        if not all_within(best, load(values, first)):
            for unit in range(first, min(first + LANES, units)):
                if values[unit] < best:
                    winner, best = unit, values[unit]
    return winner


@inlined
def nearest(columns: Floats, units: int, inputs: Floats, row: int, distances: Floats) -> int:
    """The unit nearest to `inputs[row]`. Every unit's squared distance is left in `distances`."""
    for first in range(0, units, LANES):
        store(distances, first, _eight_distances(columns, first, inputs, row))
    return least(distances, units)


@inlined
def move(columns: Floats, unit: int, inputs: Floats, row: int, rate: float) -> None:
    """w += rate (x − w). A negative rate pushes the prototype away."""
    for i in range(columns.shape[0]):
        columns[i, unit] += rate * (inputs[row, i] - columns[i, unit])


@kernel
def _assign(columns: Floats, units: int, inputs: Floats, distances: Floats, winners: Integers, gaps: Floats) -> None:
    for row in range(len(inputs)):
        winners[row] = nearest(columns, units, inputs, row, distances)
        gaps[row] = distances[winners[row]]


def assign(prototypes: Floats, inputs: Floats) -> tuple[Integers, Floats]:
    """For each row of `inputs`, the nearest row of `prototypes` and the squared distance to it."""
    units, rows = len(prototypes), np.require(inputs, np.float64, ["C", "W"])
    winners, gaps = np.zeros(len(rows), np.int64), np.zeros(len(rows))
    _assign(as_columns(prototypes), units, rows, per_unit(units), winners, gaps)
    return winners, gaps
