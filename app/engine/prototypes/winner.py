"""Finding the prototype nearest to a row, and moving it there.

Prototypes lie in `columns`, of shape (inputs, padded units), so that eight of them are compared at once.
Arrays with one number for each unit are padded likewise.
"""

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.lanes import LANES, Lanes, aligned_zeros, all_within, load, multiply_add, same, spread, store

_ABREAST = 4 * LANES


@inlined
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
        squares = _add_square(squares, spread(inputs, row * size + i) - load(columns, i * width + first))
    return squares


@inlined
def _add_square(squares: Lanes, gap: Lanes) -> Lanes:
    return multiply_add(gap, gap, squares)


@inlined
def _many_distances(columns: Floats, first: int, inputs: Floats, row: int, distances: Floats) -> None:
    """Four sums side by side, since each addition to one of them has to wait for the last."""
    size, width = columns.shape
    a = b = c = d = same(0.0)
    for i in range(size):
        x, at = spread(inputs, row * size + i), i * width + first
        a = _add_square(a, x - load(columns, at))
        b = _add_square(b, x - load(columns, at + LANES))
        c = _add_square(c, x - load(columns, at + 2 * LANES))
        d = _add_square(d, x - load(columns, at + 3 * LANES))
    store(distances, first, a)
    store(distances, first + LANES, b)
    store(distances, first + 2 * LANES, c)
    store(distances, first + 3 * LANES, d)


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
    whole = padded(units) // _ABREAST * _ABREAST
    for first in range(0, whole, _ABREAST):
        _many_distances(columns, first, inputs, row, distances)
    for first in range(whole, units, LANES):
        store(distances, first, _eight_distances(columns, first, inputs, row))
    return least(distances, units)


@inlined
def strongest(columns: Floats, units: int, inputs: Floats, row: int, costs: Floats) -> int:
    """The unit with the largest net = w·x. Every unit's −net is left in `costs`, so that the least still wins."""
    size, width = columns.shape
    for first in range(0, units, LANES):
        net = same(0.0)
        for i in range(size):
            net = multiply_add(spread(inputs, row * size + i), load(columns, i * width + first), net)
        store(costs, first, 0.0 - net)
    return least(costs, units)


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
