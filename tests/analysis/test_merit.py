import numpy as np
import pytest
from scipy.stats import norm

from tests.analysis.reading import analysis, points


def test_noise_immunity_of_a_threshold_is_the_normal_distribution(api):
    # Rows at ±3 have deviation 3, so noise of s deviations leaves Φ(1 / s) of them on their side of 0.
    dataset = {"inputs": [[-3], [3]], "targets": [0, 1]}
    network = api.create(model="perceptron", dataset=dataset, seed=1, weights={"W1": [[1]], "b1": [0]})
    levels, right = points(analysis(api, network, "merit"), "noise").T
    assert right[0] == 1
    assert right[1:] == pytest.approx(norm.cdf(1 / levels[1:]), abs=0.035)  # three standard errors of 1,000 trials


def test_losing_links_of_a_plain_sum_costs_one_each(api):
    dataset = {"inputs": [[1] * 10, [-1] * 10, [1] * 10], "targets": [12, -8, 12.000001]}
    network = api.create(model="adaline", dataset=dataset, weights={"W1": [[1] * 10], "b1": [2]})
    found = analysis(api, network, "merit")
    shares, errors = points(found, "links", chart=1).T
    # With two values these would be classes; the third makes them quantities.
    assert errors == pytest.approx(10 * shares, abs=1e-5)
    assert "neurons" not in found["charts"][1]["curves"]


def test_losing_hidden_neurons_is_cutting_them(api):
    # The neurons are alike, so it does not matter which go.
    weights = {"W1": [[0.7]] * 4, "b1": [0.1] * 4, "W2": [[0.5] * 4], "b2": [0.2]}
    dataset = {"inputs": [[-1], [0], [1]], "targets": [-1, 0.3, 1.5]}
    network = api.create(model="mlp", dataset=dataset, settings={"hidden": [4]}, weights=weights)
    shares, errors = points(analysis(api, network, "merit"), "neurons", chart=1).T
    cut = [api.patch(network, lesions={f"n1.{at}": "cut" for at in range(count)}) for count in range(5)]
    assert shares.tolist() == [0, 0.25, 0.5, 0.75, 1]
    assert errors == pytest.approx([np.sqrt(2 * state["metrics"]["error"]) for state in cut])


def test_it_scores_the_test_rows_and_counts_operations(api):
    network = api.post(
        api.create(model="mlp", dataset={"name": "iris", "test_share": 0.3}, seed=4), "step", unit="epoch", count=3
    )
    assert network["metrics"]["test_accuracy"] != network["metrics"]["accuracy"]
    # 4-5-3: 25 + 18 weights forward, 15 back, and 43 changes.
    counts = {"answer_operations": 43, "step_operations": 101}
    assert analysis(api, network, "merit")["readings"] == {"accuracy": network["metrics"]["test_accuracy"], **counts}


def test_the_bars_are_the_ranking_of_a_known_linear_rule(api):
    dataset = {"inputs": [[-1, -2], [-1, 2], [1, -2], [1, 2]], "targets": [1, 2, 3, 4]}
    found = analysis(api, api.create(model="adaline", dataset=dataset, weights={"W1": [[2, -3]]}), "sensitivity")
    assert found["charts"][0]["names"] == ["x₂", "x₁"]
    assert points(found, "shares")[:, 0] == pytest.approx([6 / 8, 2 / 8])
    assert found["readings"] == {"slope_0": 2, "slope_1": -3}
