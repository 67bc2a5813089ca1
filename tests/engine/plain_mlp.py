"""A layered network in plain NumPy, as a textbook writes it. It shares no code with the engine."""

import numpy as np

from app.lab import notebook


def activate(kind, net, slope=1.0, power=2.0):
    if kind == "softmax":
        return np.exp(net) / np.exp(net).sum(axis=-1, keepdims=True)
    positive = np.where(net.real > 0, net, 0)
    return {
        "linear": lambda: net,
        "sigmoid": lambda: 1 / (1 + np.exp(-slope * net)),
        "tanh": lambda: np.tanh(slope * net),
        "relu": lambda: positive,
        "siebert": lambda: positive**power / (positive**power + 0.5**power),
    }[kind]()


def outputs(weights, inputs, settings):
    depth, y = len(weights) // 2, inputs
    for layer in range(1, depth + 1):
        kind = settings.output_activation if layer == depth else settings.activation
        y = activate(kind, y @ weights[f"W{layer}"].T + weights[f"b{layer}"], settings.slope, settings.siebert_power)
    return y


def mean_loss(weights, inputs, targets, settings):
    y = outputs(weights, inputs, settings)
    if settings.loss != "cross_entropy":
        terms = (targets - y) ** 2 * (0.5 if settings.loss == "half_squared" else 1)
    elif settings.output_activation == "softmax":
        terms = -targets * np.log(y)
    else:
        terms = -targets * np.log(y) - (1 - targets) * np.log(1 - y)
    return terms.sum() / len(inputs)


def gradient(weights, inputs, targets, settings):
    """By complex steps: a finite difference with no cancellation, so it is exact to rounding."""
    found = {name: np.zeros(array.shape) for name, array in weights.items()}
    for name, array in weights.items():
        for index in np.ndindex(array.shape):
            moved = array.astype(complex)
            moved[index] += 1e-30j
            found[name][index] = mean_loss(weights | {name: moved}, inputs, targets, settings).imag / 1e-30
    return found


def random_rows(rows, inputs, targets, seed=0):
    """Each row of targets sums to less than 1, so they suit every output and loss."""
    random = np.random.default_rng(seed)
    return random.uniform(-1, 1, (rows, inputs)), random.dirichlet(np.ones(targets + 1), rows)[:, :targets]


def mlp_on(inputs, targets, **settings):
    """The engine's MLP with nothing switched on but what is asked for."""
    plain = {"scaling": "none", "shuffle": False, "momentum": 0, "learning_rate": 0.1, "output_activation": "sigmoid"}
    dataset = {"inputs": inputs.tolist(), "targets": targets.tolist()}
    return notebook.create(model="mlp", dataset=dataset, seed=1, settings=plain | settings)


def assert_weights_close(got, wanted, tolerance=1e-11):
    assert got.keys() == wanted.keys()
    for name in wanted:
        np.testing.assert_allclose(got[name], wanted[name], rtol=0, atol=tolerance, err_msg=name)
