"""Newton's method and Levenberg-Marquardt, against finite differences, plain versions and SciPy."""

import numpy as np
import pytest
from scipy.optimize import least_squares, minimize

from app.engine.layered import curvature
from app.engine.layered.second_order import Quadratic, batch_of
from app.engine.messages import Refusal
from app.lab import editing, notebook
from app.lab.data import Shelf
from app.lab.requests import Edit
from tests.engine import plain_mlp
from tests.engine.plain_mlp import mlp_on, random_rows

METHODS = ["newton", "levenberg_marquardt"]


def flat(arrays):
    return np.concatenate([array.ravel() for array in arrays.values()])


class Plain:
    """The textbook network as functions of one vector of weights."""

    def __init__(self, network, inputs, targets):
        self.shapes, self.settings = network.run.weights, network.model.settings
        self.inputs, self.targets = inputs, targets

    def named(self, vector):
        pieces = np.split(vector, np.cumsum([array.size for array in self.shapes.values()])[:-1])
        return {
            name: piece.reshape(like.shape) for (name, like), piece in zip(self.shapes.items(), pieces, strict=True)
        }

    def loss(self, vector):
        return plain_mlp.mean_loss(self.named(vector), self.inputs, self.targets, self.settings)

    def gradient(self, vector):
        return flat(plain_mlp.gradient(self.named(vector), self.inputs, self.targets, self.settings))

    def hessian(self, vector):
        return np.array(
            [(self.gradient(vector + h) - self.gradient(vector - h)) / 2e-6 for h in 1e-6 * np.eye(len(vector))]
        )

    def residuals(self, vector):
        return (plain_mlp.outputs(self.named(vector), self.inputs, self.settings) - self.targets).ravel()

    def jacobian(self, vector):
        return np.array([self.residuals(vector + h).imag / 1e-30 for h in 1e-30j * np.eye(len(vector))]).T


def quadratic_of(network):
    run = network.run
    return Quadratic(run.model, run.new_machine(), batch_of(run.rows, np.arange(run.examples.training)))


def epochs(network, count):
    return notebook.step(network, unit="epoch", count=count)


@pytest.mark.parametrize(
    ("hidden", "activation", "output", "loss"),
    [
        ([3], "tanh", "sigmoid", "half_squared"),
        ([2, 3, 2], "sigmoid", "tanh", "squared"),
        ([9], "siebert", "linear", "half_squared"),
        ([3], "relu", "siebert", "squared"),
        ([2, 2], "tanh", "softmax", "squared"),
        ([3], "linear", "softmax", "cross_entropy"),
        ([3], "tanh", "sigmoid", "cross_entropy"),
        ([], "tanh", "relu", "half_squared"),
    ],
)
def test_the_hessian_matches_finite_differences(hidden, activation, output, loss, monkeypatch):
    monkeypatch.setattr(curvature, "_NUMBERS_AT_ONCE", 4000)  # so that rows come in several lots
    inputs, targets = random_rows(37, 2, 3)
    design = {"hidden": hidden, "activation": activation, "output_activation": output, "loss": loss}
    network = mlp_on(inputs, targets, optimizer="newton", slope=0.8, siebert_power=3, **design)
    plain, weights, found = Plain(network, inputs, targets), flat(network.run.weights), quadratic_of(network)
    np.testing.assert_allclose(found.gradient, plain.gradient(weights), atol=1e-12)
    np.testing.assert_allclose(found.matrix, plain.hessian(weights), atol=1e-7)


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_the_hessian_of_an_injured_and_penalised_network(output):
    inputs, targets = random_rows(9, 2, 3)
    design = {"hidden": [3], "output_activation": output, "loss": "cross_entropy", "batch_reduction": "sum"}
    network = mlp_on(inputs, targets, optimizer="newton", l1=0.1, l2=0.3, **design)
    network.run.change(lesions={"n1.0": "cut", "n2.1": "cut", "W1.1.1": "cut", "b2.0": "frozen"})
    found, weights = quadratic_of(network), network.run.state["weights"]

    def moved(at, by):
        weights[at] += by
        there = quadratic_of(network)
        weights[at] -= by
        return np.append(there.gradient, there.error)

    slopes = np.array([(moved(at, 1e-6) - moved(at, -1e-6)) / 2e-6 for at in found.at])
    np.testing.assert_allclose(found.matrix, slopes[:, :-1], atol=1e-7)
    np.testing.assert_allclose(found.gradient, slopes[:, -1], atol=1e-6)


def test_levenberg_marquardt_follows_the_textbook_step_for_step():
    inputs, targets = random_rows(20, 2, 2)
    network = mlp_on(inputs, targets, optimizer="levenberg_marquardt", hidden=[3], batch_reduction="sum")
    plain, weights, damping = Plain(network, inputs, targets), flat(network.run.weights), 0.01
    for _ in range(12):
        jacobian, residuals = plain.jacobian(weights), plain.residuals(weights)
        while True:
            step = np.linalg.solve(jacobian.T @ jacobian + damping * np.eye(len(weights)), -jacobian.T @ residuals)
            if plain.loss(weights + step) < plain.loss(weights):
                break
            damping *= 10
        weights, damping = weights + step, damping / 10
        np.testing.assert_allclose(flat(epochs(network, 1).run.weights), weights, atol=1e-8)


def test_newton_is_damped_only_as_far_as_it_must_be():
    inputs, targets = random_rows(30, 1, 1)
    targets = np.tanh(2 * inputs) + targets / 10
    network = mlp_on(inputs, targets, optimizer="newton", hidden=[1], output_activation="linear")
    plain, kinds = Plain(network, inputs, targets), set()
    while np.abs(gradient := plain.gradient(weights := flat(network.run.weights))).max() > 1e-7:
        hessian, damping = plain.hessian(weights), quadratic_of(network).attempts()[-1].damping
        assert np.linalg.eigvalsh(hessian)[0] + damping > 0
        wanted = weights - np.linalg.solve(hessian + damping * np.eye(len(weights)), gradient)
        np.testing.assert_allclose(flat(epochs(network, 1).run.weights), wanted, atol=1e-5)
        kinds.add("damped" if damping else "pure")
        assert network.run.epoch < 50
    assert kinds == {"damped", "pure"}


def test_newton_solves_least_squares_in_one_update():
    inputs, targets = random_rows(25, 3, 2)
    network = epochs(mlp_on(inputs, targets, optimizer="newton", hidden=[], output_activation="linear"), 1)
    best = np.linalg.lstsq(np.column_stack([inputs, np.ones(25)]), targets)[0]
    plain_mlp.assert_weights_close(network.run.weights, {"W1": best[:-1].T, "b1": best[-1]})


@pytest.mark.parametrize("method", METHODS)
def test_they_end_where_scipy_does(method):
    inputs, noise = random_rows(40, 2, 1)
    targets = np.tanh(inputs @ [[2], [-1]]) + noise / 10
    network = mlp_on(inputs, targets, optimizer=method, hidden=[1], output_activation="linear")
    plain, start = Plain(network, inputs, targets), flat(network.run.weights)
    if method == "newton":
        best = minimize(plain.loss, start, jac=plain.gradient, hess=plain.hessian, method="trust-exact", tol=1e-10)
    else:
        best = least_squares(plain.residuals, start, plain.jacobian, method="lm", xtol=1e-14, ftol=1e-14)
    # A tanh neuron with all its signs turned is the same neuron.
    np.testing.assert_allclose(np.abs(flat(epochs(network, 60).run.weights)), np.abs(best.x), atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_held_parts_and_limits_hold_while_the_error_falls(method):
    network = mlp_on(*random_rows(12, 2, 2), optimizer=method, train_bias=False, weight_limit=1.5)
    network = editing.edited(network, Edit(lesions={"W1.0.1": "cut", "n1.2": "frozen"}), Shelf())
    before, after = network.run.weights, epochs(network, 15).run.weights
    assert after["W1"][0, 1] == 0
    np.testing.assert_array_equal(after["W1"][2], before["W1"][2])
    np.testing.assert_array_equal([*after["b1"], *after["b2"]], [*before["b1"], *before["b2"]])
    assert np.abs(flat(after)).max() == 1.5
    errors = network.history()["error"]
    assert np.all(np.diff(errors) <= 0) and errors[-1] < errors[0] / 2


@pytest.mark.parametrize("method", METHODS)
def test_with_nothing_free_to_move_nothing_moves(method):
    network = mlp_on(*random_rows(4, 2, 1), optimizer=method, hidden=[])
    before = editing.edited(network, Edit(lesions={"n1.0": "frozen"}), Shelf()).run.weights
    np.testing.assert_equal(epochs(network, 2).run.weights, before)


@pytest.mark.parametrize("method", METHODS)
def test_xor_takes_few_epochs(method):
    runs = [
        notebook.create(model="mlp", dataset="xor", seed=seed, settings={"optimizer": method}) for seed in range(20)
    ]
    assert all(notebook.train(run, max_epochs=60).status == "converged" for run in runs)
    assert runs[0].model.settings.batch_size is None


@pytest.mark.parametrize(
    ("dataset", "hidden", "cause"),
    [("xor", [40, 40], "at most 1000 weights"), ({"name": "spiral", "size": 50_000}, [25, 25], "would take about")],
)
def test_sizes_beyond_them_are_refused(dataset, hidden, cause):
    with pytest.raises(Refusal, match=cause):
        notebook.create(model="mlp", dataset=dataset, settings={"optimizer": "newton", "hidden": hidden})
