"""Splits, scaling, derived inputs, and targets as classes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from app.engine.messages import Refusal
from app.lab import notebook

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
shares = st.sampled_from([0, 0.01, 0.1, 0.25, 0.4])


def mlp(dataset, **chosen):
    return notebook.create(model="mlp", dataset=dataset, seed=1, settings=chosen)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(9, 200), shares, shares, st.integers(0, 1000))
def test_a_split_uses_each_row_once_and_keeps_the_classes_in_proportion(size, tests, validation, seed):
    choice = {"name": "three_blobs", "size": size, "test_share": tests, "validation_share": validation, "seed": seed}
    data = mlp(choice).data
    split = data.split
    assert sorted(split.rows) == list(range(size))
    np.testing.assert_array_equal(split.inputs, split.dataset.inputs[split.rows])
    np.testing.assert_array_equal(split.targets.class_of_row, split.rows % 3)
    for count, share in ((split.tests, tests), (split.validation, validation)):
        assert abs(count - size * share) < 1 and bool(count) == bool(share)
    for span in data.examples.parts.values():
        assert np.ptp(np.bincount(split.rows[span] % 3, minlength=3)) <= 2
        assert np.all(np.diff(split.rows[span]) > 0)


def test_the_split_follows_the_data_seed_and_not_the_networks():
    def rows(data_seed, seed):
        dataset = {"name": "iris", "test_share": 0.3, "seed": data_seed}
        return notebook.create(model="mlp", dataset=dataset, seed=seed).data.split.rows.tolist()

    assert rows(1, 1) == rows(1, 2) != rows(2, 1)


def test_holding_out_every_row_is_refused():
    with pytest.raises(Refusal, match="No row is left for training"):
        mlp({"name": "xor", "test_share": 0.5, "validation_share": 0.5})


@pytest.mark.parametrize(("method", "peer"), [("minmax", MinMaxScaler), ("standard", StandardScaler)])
def test_scaling_is_fitted_on_the_training_rows_alone(method, peer):
    data = mlp({"name": "iris", "test_share": 0.6}, scaling=method).data
    scaler = peer().fit(data.split.inputs[: data.split.training])
    np.testing.assert_allclose(data.examples.inputs, scaler.transform(data.split.inputs), atol=1e-12)


def test_automatic_scaling_touches_only_data_that_needs_it():
    assert mlp("xor").data.examples.inputs.tolist() == CORNERS
    np.testing.assert_allclose(mlp("iris").data.examples.inputs.std(axis=0), 1)


def test_given_weights_act_on_unscaled_inputs():
    dataset = {"inputs": [100, 200, 400], "targets": [1, 2, 4]}
    network = notebook.create(model="adaline", dataset=dataset, weights={"W1": [[2]], "b1": [1]})
    assert network.model.settings.scaling == "none"
    assert network.predict([300])[0].tolist() == [[601]]


def test_a_query_outside_the_training_range_is_answered_in_the_datas_units():
    dataset = {"inputs": list(range(200)), "targets": [2 * x + 1000 for x in range(200)]}
    network = notebook.train(notebook.create(model="adaline", dataset=dataset, seed=1))
    np.testing.assert_allclose(network.predict([-500, 5000])[0], [[0], [11_000]], atol=0.02)


def test_targets_are_brought_within_reach_of_a_squashing_output():
    network = mlp({"inputs": [-1, 0, 1], "targets": [-70, 10, 70]}, output_activation="tanh")
    np.testing.assert_allclose(notebook.train(network).predict([-1, 0, 1])[0][:, 0], [-70, 10, 70], atol=3)


@pytest.mark.parametrize("scaling", ["auto", "minmax", "standard"])
@pytest.mark.parametrize(
    "dataset",
    [
        {"inputs": [[7.1, x] for x in range(10)], "targets": list(range(10))},
        {"inputs": [[3.3, 0.1]] * 100, "targets": [5.7] * 100},
        {"inputs": CORNERS, "targets": ["only"] * 4},
    ],
    ids=["constant column", "identical rows", "single class"],
)
def test_data_that_do_not_vary_are_scaled_to_modest_numbers(dataset, scaling):
    network = notebook.train(mlp(dataset, scaling=scaling), max_epochs=50)
    assert network.status != "diverged"
    assert np.abs(network.data.examples.inputs).max() < 3
    assert np.isfinite(network.predict([[8, 2]])[0]).all()


def test_derived_inputs_are_computed_for_queries_too():
    dataset = {"name": "xor", "derived": ["squares", "product", "sines"]}
    network = notebook.create(model="adaline", dataset=dataset, weights={"W1": [[1, 2, 3, 4, 5, 6, 7]], "b1": [0]})
    assert network.predict([[2, 3]])[0][0, 0] == pytest.approx(2 + 6 + 12 + 36 + 30 + 6 * np.sin(2) + 7 * np.sin(3))


def test_the_product_lets_a_perceptron_learn_xor():
    network = notebook.create(model="perceptron", dataset={"name": "xor", "derived": ["product"]}, seed=1)
    assert notebook.train(network).predict(CORNERS)[1] == [0, 1, 1, 0]


@pytest.mark.parametrize("model", ["perceptron", "adaline", "mlp"])
@pytest.mark.parametrize(
    "targets",
    [["não", "não", "sim", "sim"], [-1, -1, 1, 1], [2.5, 2.5, 7, 7], ["a", "a", "b", "c"], CORNERS],
    ids=["text", "bipolar", "two values", "three classes", "two bits"],
)
def test_labels_come_back_in_the_targets_own_values(model, targets):
    network = notebook.train(notebook.create(model=model, dataset={"inputs": CORNERS, "targets": targets}, seed=1))
    assert network.predict(CORNERS)[1] == targets
    assert network.metrics["accuracy"] == 1


def test_one_hot_targets_are_classes():
    targets = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert notebook.train(mlp({"inputs": CORNERS, "targets": targets})).predict(CORNERS)[1] == targets


def test_quantities_have_no_labels_and_no_perceptron():
    network = mlp("sine")
    assert network.predict([0.5])[1] is None
    assert "accuracy" not in network.metrics
    with pytest.raises(Refusal, match="these targets are quantities"):
        notebook.create(model="perceptron", dataset="sine")


@pytest.mark.parametrize("scaling", ["auto", "minmax", "standard"])
@pytest.mark.parametrize("targets", [[-1, 1, 1, -1], [-70, 3, 20, 70], [100, 200, 300, 500]], ids=str)
def test_scaling_gives_a_relu_output_no_negative_target(scaling, targets):
    network = mlp({"inputs": CORNERS, "targets": targets}, output_activation="relu", scaling=scaling)
    scaled = network.data.examples.targets
    assert 0 <= scaled.min() < scaled.max() <= 1
    np.testing.assert_allclose(network.data.decode(scaled)[:, 0], targets)
