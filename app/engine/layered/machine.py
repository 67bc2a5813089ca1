"""Everything that a layered network's kernels read and write."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from app.engine.arrays import Floats, Integers
from app.engine.instructions import INLINE, holds_seeds
from app.engine.lanes import LANES, SEEDS


class Activation(IntEnum):
    LINEAR = 0
    SIGMOID = 1
    TANH = 2
    RELU = 3
    SIEBERT = 4
    SOFTMAX = 5
    STEP = 6  # 0 or 1
    SIGN = 7  # -1 or 1


class Loss(IntEnum):
    SQUARED = 0
    CROSS_ENTROPY = 1
    MISTAKES = 2


class Optimizer(IntEnum):
    SGD = 0
    SMOOTHING = 1
    ADAM = 2
    RPROP = 3
    NEWTON = 4
    LEVENBERG_MARQUARDT = 5


class Neurons(NamedTuple):
    """How the network answers, and how its answers are scored. Kinds are plain ints: Numba takes those fastest."""

    hidden: int = Activation.LINEAR.value
    output: int = Activation.LINEAR.value
    slope: float = 1.0
    siebert_power: float = 2.0
    dead_band: float = -1.0  # negative: none
    loss: int = Loss.SQUARED.value
    loss_factor: float = 0.5


class Learning(NamedTuple):
    optimizer: int = Optimizer.SGD.value
    error_factor: float = 1.0  # the 2 that e² leaves in its derivative
    momentum: float = 0.0
    mean_of_batch: bool = True
    update_before_deltas: bool = False
    towards_target: bool = False  # the perceptron corrects by t, not by t - y
    row_tolerance: float = -1.0  # negative: rows are never repeated
    decay: float = 0.0  # smoothing's α, Adam's β₁
    square_decay: float = 0.0  # Adam's β₂
    l1: float = 0.0
    l2: float = 0.0
    noise: float = 0.0
    limit: float = np.inf


class Machine(NamedTuple):
    """Of one run; or of a flock, whose arrays by neuron and by weight are `seed_zeros`."""

    layers: Integers  # a row of Layer fields for each
    row_slots: int
    neurons: Neurons
    learning: Learning
    plain: bool  # nothing but rate and momentum shapes a change
    rates: Floats  # by layer
    past_momentum: Floats
    noise_stream: np.uint64
    alive: Floats  # by neuron: 1, or 0 where it is cut or only fills a lane
    plastic: Floats  # by weight: 1, or 0 where it must not change; empty if plain

    # State
    weights: Floats
    changes: Floats  # the rule's last Δw
    traces: Floats  # the optimiser's own arrays, end to end
    updates: Floats  # one number: how many updates the optimiser has made

    # Scratch, a row of activity for each row of a block
    nets: Floats
    outputs: Floats
    blames: Floats  # t - y at the output, Σ w δ below it
    deltas: Floats  # -∂E/∂net
    terms: Floats  # one row, for sums over a layer

    # Scratch by weight, which a plain on-line step skips
    descents: Floats  # -∂E/∂w, without penalties
    noises: Floats


def alone_or_flock(alone: Callable[..., Any], flock: Callable[..., Any]) -> Callable[..., Any]:
    """One function for kernels to call, which the compiler picks by the kind of machine that it is given first."""

    def either(*arguments: Any) -> Any:
        raise TypeError("only kernels can call this")

    def pick(net: Any, *_others: Any) -> Callable[..., Any]:
        return flock if holds_seeds(net[Machine._fields.index("weights")]) else alone

    overload(either, jit_options=INLINE | {"error_model": "numpy"}, strict=False)(pick)
    return either


# How many neurons a `Lanes` holds.
abreast = alone_or_flock(lambda net: LANES, lambda net: 1)
# How many numbers its arrays have for each neuron or weight.
runs_in = alone_or_flock(lambda net: 1, lambda net: SEEDS)
