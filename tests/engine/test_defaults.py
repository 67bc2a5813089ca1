"""A beginner who changes nothing must see the network learn."""

from typing import get_args

import numpy as np
import pytest

from app.engine.layered.mlp_settings import MlpSettings
from app.lab import notebook


def trained(model, dataset, seed, **rules):
    return notebook.train(notebook.create(model=model, dataset=dataset, seed=seed), **rules)


def test_the_mlp_solves_xor_for_99_of_100_seeds():
    runs = [trained("mlp", "xor", seed) for seed in range(100)]
    assert sum(run.status == "converged" and run.metrics["accuracy"] == 1 for run in runs) >= 99


def test_the_mlp_averages_93_percent_on_held_out_irises():
    runs = [trained("mlp", {"name": "iris", "test_share": 0.3, "seed": seed}, seed) for seed in range(30)]
    assert np.mean([run.metrics["test_accuracy"] for run in runs]) >= 0.93


@pytest.mark.parametrize("gate", ["and", "or", "and_bipolar", "or_bipolar"])
def test_the_perceptron_solves_and_and_or(gate):
    for seed in range(20):
        network = trained("perceptron", gate, seed)
        assert (network.status, network.stopped_by) == ("converged", "no_mistakes")
        assert network.metrics == {"error": 0, "accuracy": 1}


def test_the_perceptron_stops_on_xor():
    network = trained("perceptron", "xor", 1)
    assert (network.status, network.stopped_by, network.run.epoch) == ("stopped", "max_epochs", 10_000)
    assert network.metrics["accuracy"] < 1


@pytest.mark.parametrize("initialiser", get_args(MlpSettings.model_fields["initialiser"].annotation))
@pytest.mark.parametrize("activation", get_args(MlpSettings.model_fields["activation"].annotation))
def test_every_activation_trains_from_every_initialiser(activation, initialiser):
    settings = {"activation": activation, "initialiser": initialiser}
    network = notebook.create(model="mlp", dataset="iris", seed=1, settings=settings)
    first_error = network.metrics["error"]
    notebook.step(network, unit="epoch", count=20)
    assert network.status == "ready"
    assert all(np.isfinite(array).all() for array in network.run.weights.values())
    assert network.metrics["error"] < first_error


@pytest.mark.parametrize("output", ["relu", "siebert"])
def test_an_output_that_can_die_learns_every_class_of_iris(output):
    for seed in range(10):
        network = notebook.create(model="mlp", dataset="iris", seed=seed, settings={"output_activation": output})
        assert notebook.train(network, max_epochs=500).metrics["accuracy"] > 0.95


def test_the_adalines_default_rate_is_stable_for_a_rare_huge_row():
    rng = np.random.default_rng(0)
    inputs = 50.0 * (rng.random((3000, 20)) < 0.002) + 0.01 * rng.random((3000, 20))
    dataset = {"inputs": inputs.tolist(), "targets": (inputs @ rng.random(20)).tolist()}
    assert notebook.train(notebook.create(model="adaline", dataset=dataset, seed=0)).status == "converged"
