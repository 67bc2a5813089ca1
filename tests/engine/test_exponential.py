import math

import numpy as np
import pytest
from numba import njit

from app.engine.exponential import exp_plus
from app.engine.lanes import LANES, load, store
from app.engine.layered.activations import activate
from app.engine.layered.machine import Activation, Neurons

_SIZES = np.concatenate([np.geomspace(1e-300, 1, 2000), np.random.default_rng(0).uniform(0, 40, 20_000)])
ARGUMENTS = np.concatenate([_SIZES, -_SIZES, np.linspace(-700, 700, 8000)])


@njit
def _through_lanes(kind, neurons, x):
    y = np.empty_like(x)
    for at in range(0, len(x), LANES):
        store(y, at, exp_plus(load(x, at), 0.0) if kind < 0 else activate(kind, load(x, at), neurons, 1.0))
    return y


@pytest.mark.parametrize(
    ("kind", "libm"),
    [(-1, math.exp), (Activation.SIGMOID.value, lambda x: 1 / (1 + math.exp(-x))), (Activation.TANH.value, math.tanh)],
    ids=["exp", "sigmoid", "tanh"],
)
def test_lanes_agree_with_libm_to_a_few_ulp(kind, libm):
    wanted = np.array([libm(x) for x in ARGUMENTS])
    np.testing.assert_array_max_ulp(_through_lanes(kind, Neurons(), ARGUMENTS), wanted, 4)


@pytest.mark.parametrize(("kind", "low"), [(Activation.SIGMOID, 0), (Activation.TANH, -1), (Activation.SIEBERT, 0)])
def test_huge_nets_saturate(kind, low):
    sizes = np.array([1e20, 1e100, 1e308, np.inf])
    answers = _through_lanes(kind.value, Neurons(), np.concatenate([sizes, -sizes]))
    np.testing.assert_allclose(answers, [1] * 4 + [low] * 4, rtol=0, atol=1e-300)
