"""Silva's conventions against his algorithms in plain NumPy: a threshold first, fed by an input of −1."""

import numpy as np
import pytest

from app.lab import notebook

INPUTS = np.random.default_rng(4).uniform(-1, 3, (25, 3)).round(4)
SIGNS = np.where(INPUTS @ [1, -2, 0.5] > 0.3, 1.0, -1.0)


def create(model, targets, **settings):
    dataset = {"inputs": INPUTS.tolist(), "targets": targets.tolist()}
    return notebook.create(model=model, dataset=dataset, preset="silva", seed=5, settings=settings)


def with_thresholds(network, layer=1):
    weights = network.run.weights
    return np.column_stack([-weights[f"b{layer}"], weights[f"W{layer}"]])


def fed(x):
    return np.insert(x, 0, -1, axis=-1)


def sigmoid(net):
    return 1 / (1 + np.exp(-net))


@pytest.mark.parametrize("model", ["perceptron", "adaline", "mlp"])
def test_weights_and_thresholds_start_between_0_and_1(model):
    first = with_thresholds(create(model, SIGNS))
    assert 0 <= first.min() < first.max() <= 1


def test_the_perceptron_counts_its_last_clean_epoch():
    network = create("perceptron", SIGNS)
    w, epochs, wrong = with_thresholds(network)[0], 0, True
    while wrong:
        epochs, wrong = epochs + 1, False
        for x, d in zip(fed(INPUTS), SIGNS, strict=True):
            y = 1 if w @ x >= 0 else -1
            w, wrong = w + 0.01 * (d - y) * x, wrong or y != d

    notebook.train(network)
    assert (network.run.epoch, network.stopped_by) == (epochs, "no_mistakes")
    np.testing.assert_allclose(with_thresholds(network)[0], w, atol=1e-12)


def test_the_adaline_stops_when_the_mean_squared_error_settles():
    network = create("adaline", SIGNS)
    w = with_thresholds(network)[0]
    errors = [np.mean((SIGNS - fed(INPUTS) @ w) ** 2)]
    while len(errors) < 2 or abs(errors[-1] - errors[-2]) > 1e-6:
        for x, d in zip(fed(INPUTS), SIGNS, strict=True):
            w = w + 0.0025 * (d - w @ x) * x
        errors.append(np.mean((SIGNS - fed(INPUTS) @ w) ** 2))

    notebook.train(network)
    assert (network.status, network.stopped_by) == ("converged", "min_error_change")
    np.testing.assert_allclose(network.history()["error"], errors, rtol=1e-11)
    np.testing.assert_allclose(with_thresholds(network)[0], w, atol=1e-12)


@pytest.mark.parametrize("momentum", [0, 0.9])
def test_the_mlp_updates_each_layer_before_the_deltas_below_it(momentum):
    targets = np.column_stack([SIGNS > 0, INPUTS[:, 0] > 1]).astype(float)
    network = create("mlp", targets, hidden=[9, 4], momentum=momentum)
    layers, changes = [with_thresholds(network, layer) for layer in (1, 2, 3)], [0, 0, 0]
    for x, d in [*zip(INPUTS, targets, strict=True)] * 30:
        ys = [x]
        for w in layers:
            ys.append(sigmoid(w @ fed(ys[-1])))
        blame = d - ys[-1]
        for n in (2, 1, 0):
            delta = blame * ys[n + 1] * (1 - ys[n + 1])
            changes[n] = momentum * changes[n] + 0.1 * np.outer(delta, fed(ys[n]))
            layers[n] = layers[n] + changes[n]
            blame = delta @ layers[n][:, 1:]

    notebook.step(network, unit="epoch", count=30)
    for number, w in enumerate(layers, 1):
        np.testing.assert_allclose(with_thresholds(network, number), w, atol=1e-10)
