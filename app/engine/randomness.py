"""Random numbers as a pure function of (seed, purpose, counter), so that any step can be replayed."""

import math
from enum import IntEnum
from typing import Any

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel

MAX_SEED = 2**53 - 1  # the largest whole number that every JSON reader keeps exact

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)
_MULTIPLIERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


class Purpose(IntEnum):
    """Stored runs depend on these numbers: add new ones, never renumber."""

    FIRST_WEIGHTS = 1
    ROW_ORDER = 2
    WEIGHT_NOISE = 3
    DATA = 4
    DATA_NOISE = 5
    SPLIT = 6
    UPDATE_ORDER = 20
    SAMPLING = 21
    PROBE = 22
    ACTION = 40
    REWARD = 41
    SYNAPSES = 42
    SPONTANEOUS_ACTIVITY = 43


@inlined
def _scramble(bits: Any) -> Any:
    """SplitMix64's mixing function."""
    bits = (bits ^ (bits >> _SHIFTS[0])) * _MULTIPLIERS[0]
    bits = (bits ^ (bits >> _SHIFTS[1])) * _MULTIPLIERS[1]
    return bits ^ (bits >> _SHIFTS[2])


@inlined
def branch(stream: Any, counter: Any) -> Any:
    """An independent stream for each counter."""
    return _scramble(stream + (np.uint64(counter) + np.uint64(1)) * _GOLDEN)


@inlined
def draw(stream: Any, counter: Any) -> Any:
    """A number in [0, 1)."""
    return (branch(stream, counter) >> np.uint64(11)) * 2.0**-53


@inlined
def draw_normal(stream: Any, counter: Any) -> Any:
    radius = np.sqrt(-2 * np.log(1 - draw(stream, 2 * counter)))
    return radius * np.cos(2 * np.pi * draw(stream, 2 * counter + 1))


@inlined
def shuffle(order: Integers, stream: Any) -> None:
    """Fill `order` with a permutation that depends on the stream alone."""
    for place in range(len(order)):
        other = np.uint64(draw(stream, place) * (place + 1))
        order[place] = order[other]
        order[other] = place


@kernel
def _branch(stream: Any, counter: int) -> Any:
    return branch(stream, counter)


@kernel
def _fill(draws: Floats, stream: Any) -> None:
    for counter in range(len(draws)):
        draws[counter] = draw(stream, counter)


def stream_for(seed: int, *purpose: int) -> np.uint64:
    stream = np.uint64(seed)
    for part in purpose:
        stream = np.uint64(_branch(stream, int(part)))
    return stream


def uniform(stream: np.uint64, *shape: int) -> Floats:
    draws = np.empty(math.prod(shape))
    _fill(draws, np.uint64(stream))
    return draws.reshape(shape)


def normal(stream: np.uint64, *shape: int) -> Floats:
    draws: Floats = draw_normal(stream, np.arange(math.prod(shape)))
    return draws.reshape(shape)
