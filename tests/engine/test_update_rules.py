"""Each refinement of gradient descent against its formula, applied to gradients from finite differences."""

import numpy as np
import pytest

from app.lab import notebook
from tests.engine.plain_mlp import assert_weights_close, gradient, mean_loss, mlp_on, random_rows

INPUTS, TARGETS = random_rows(5, 2, 2)
EPOCHS = 6


def descent(settings):
    shares = [settings.momentum, *settings.past_momentum]
    changes = [0] * len(shares)

    def change(slope, rate):
        changes.insert(0, -rate * slope + sum(share * past for share, past in zip(shares, changes, strict=False)))
        return changes[0]

    return change


def smoothing(settings):
    velocity = 0

    def change(slope, rate):
        nonlocal velocity
        velocity = settings.smoothing * velocity - (1 - settings.smoothing) * slope
        return rate * velocity

    return change


def adam(settings):
    first, second, m, v, t = settings.smoothing, settings.square_smoothing, 0, 0, 0

    def change(slope, rate):
        nonlocal m, v, t
        m, v, t = first * m + (1 - first) * slope, second * v + (1 - second) * slope**2, t + 1
        return -rate * m / (1 - first**t) / (np.sqrt(v / (1 - second**t)) + 1e-8)

    return change


def rprop(_settings):
    """iRprop⁻"""
    previous, growth = 0, 1

    def change(slope, rate):
        nonlocal previous, growth
        growth = growth * np.select([slope * previous > 0, slope * previous < 0], [1.2, 0.5], 1)
        previous = np.where(slope * previous < 0, 0, slope)
        return -np.sign(previous) * rate * growth

    return change


def plain_run(weights, settings):
    rule = {"sgd": descent, "smoothing": smoothing, "adam": adam, "rprop": rprop}[settings.optimizer]
    rules = {name: rule(settings) for name in weights if settings.train_bias or name[0] == "W"}
    size, limit = settings.batch_size or len(INPUTS), settings.weight_limit or np.inf
    rates = dict(enumerate(settings.layer_rates, 1))
    for first in [*range(0, len(INPUTS), size)] * EPOCHS:
        inputs, targets = INPUTS[first : first + size], TARGETS[first : first + size]
        slopes = gradient(weights, inputs, targets, settings)
        for name, change in rules.items():
            slope = slopes[name] * (len(inputs) if settings.batch_reduction == "sum" else 1)
            if name[0] == "W":
                slope = slope + settings.l2 * weights[name] + settings.l1 * np.sign(weights[name])
            rate = rates.get(int(name[1:]), settings.learning_rate)
            weights[name] = np.clip(weights[name] + change(slope, rate), -limit, limit)
    return weights


@pytest.mark.parametrize("batch_size", [1, 2, None])
@pytest.mark.parametrize(
    "chosen",
    [
        {"momentum": 0.7},
        {"momentum": 0.5, "past_momentum": [0.2, -0.1, 0.05]},
        {"batch_reduction": "sum"},
        {"optimizer": "smoothing", "smoothing": 0.6},
        {"optimizer": "adam"},
        {"optimizer": "adam", "smoothing": 0.5, "square_smoothing": 0.9, "l2": 0.01},
        {"optimizer": "rprop"},
        {"l1": 0.02},
        {"l2": 0.1, "momentum": 0.5},
        {"weight_limit": 0.4},
        {"layer_rates": [0.7]},
        {"layer_rates": [0, 0.3], "momentum": 0.5},
        {"train_bias": False, "momentum": 0.5},
    ],
    ids=str,
)
def test_a_run_follows_the_formula(chosen, batch_size):
    network = mlp_on(INPUTS, TARGETS, hidden=[3], batch_size=batch_size, **chosen)
    wanted = plain_run(network.run.weights, network.model.settings)
    assert_weights_close(notebook.step(network, unit="epoch", count=EPOCHS).run.weights, wanted, 1e-10)


def test_weight_noise_is_gaussian_and_new_at_each_update():
    network = mlp_on(INPUTS, TARGETS, hidden=[60, 60], layer_rates=[0, 0, 0], weight_noise=0.05)
    states = [notebook.step(network).run.weights for _ in range(3)]
    first, second = np.diff([np.concatenate([array.ravel() for array in it.values()]) for it in states], axis=0)
    assert first.std() == pytest.approx(0.05, rel=0.05)
    assert abs(first.mean()) < 0.003
    assert np.mean(np.abs(first) < 0.05) == pytest.approx(0.683, abs=0.03)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.06
    assert len(np.unique(first)) == len(first)


def test_a_row_is_repeated_until_it_is_within_tolerance():
    network = mlp_on(INPUTS, TARGETS, hidden=[3], learning_rate=1, row_tolerance=0.002)
    weights, settings, steps = network.run.weights, network.model.settings, 0
    for row in range(len(INPUTS)):
        loss, shown = np.inf, (INPUTS[[row]], TARGETS[[row]], settings)
        while loss > 0.002:
            loss, slopes, steps = mean_loss(weights, *shown), gradient(weights, *shown), steps + 1
            weights = {name: weights[name] - slopes[name] for name in weights}

    notebook.step(network, unit="epoch")
    assert network.run.step == steps > 2 * len(INPUTS)
    assert_weights_close(network.run.weights, weights)


def test_a_row_that_cannot_be_learned_is_given_up():
    network = mlp_on(INPUTS[:1], np.array([[3.0]]), row_tolerance=0.01)
    assert notebook.step(network, unit="epoch").run.step == 1001
