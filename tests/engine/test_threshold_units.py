"""McCulloch-Pitts networks and the Madaline, through the API."""

import itertools

import numpy as np
import pytest
from bs4 import BeautifulSoup

from app.engine.arithmetic.step import Step
from app.lab import notebook
from app.web.access import COOKIE

FAUSETT = {
    "model": "madaline",
    "dataset": {"inputs": [[1, 1], [1, -1], [-1, 1], [-1, -1]], "targets": [-1, 1, 1, -1]},
    "preset": "fausett",
    "weights": {"W1": [[0.05, 0.2], [0.1, 0.2]], "b1": [0.3, 0.15]},
}


def adalines(state):
    return np.column_stack([state["weights"]["W1"], state["weights"]["b1"]])


def test_fausetts_madaline_learns_xor(api):
    network = api.create(**FAUSETT)
    first_row = api.post(network, "step")
    np.testing.assert_allclose(adalines(first_row), [[-0.725, -0.575, -0.475], [-0.625, -0.525, -0.575]])
    first_epoch = api.post(network, "step", unit="epoch")
    np.testing.assert_allclose(adalines(first_epoch), [[1.40625, -0.06875, -0.98125], [-0.20625, 1.36875, -0.99375]])
    end = api.post(network, "train")
    assert (end["stopped_by"], end["metrics"]["accuracy"]) == ("no_mistakes", 1)
    assert (end["weights"]["W2"], end["weights"]["b2"]) == ([[0.5, 0.5]], [0.5])


def test_a_wide_madaline_follows_a_plain_mri_for_each_output():
    random = np.random.default_rng(0)
    inputs, targets = random.uniform(-1, 1, (30, 3)), random.choice([-1.0, 1.0], (30, 9))
    dataset, settings = {"inputs": inputs.tolist(), "targets": targets.tolist()}, {"hidden": [3], "learning_rate": 0.2}
    network = notebook.create(model="madaline", dataset=dataset, preset="fausett", settings=settings, seed=1)
    groups = adalines({"weights": network.run.weights}).reshape(9, 3, 4)
    for x, wanted in zip(np.column_stack([inputs, np.ones(30)]), targets, strict=True):
        for weights, t in zip(groups, wanted, strict=True):
            nets = weights @ x
            if (nets >= 0).any() != (t > 0):
                for j in [np.abs(nets).argmin()] if t > 0 else np.flatnonzero(nets >= 0):
                    weights[j] += 0.2 * (t - nets[j]) * x
    found = adalines({"weights": notebook.step(network, unit="epoch").run.weights})
    np.testing.assert_allclose(found, groups.reshape(27, 4), atol=1e-12)


def test_joining_by_and_is_the_mirror_of_joining_by_or():
    inputs = np.random.default_rng(0).uniform(-1, 1, (40, 2))
    inside = np.where(np.abs(inputs).sum(axis=1) < 0.9, 1, -1)

    def trained(joined_by, turn, first):
        dataset = {"inputs": inputs.tolist(), "targets": (turn * inside).tolist()}
        weights = {"W1": (turn * first[:, :2]).tolist(), "b1": (turn * first[:, 2]).tolist()}
        settings = {"hidden": [4], "joined_by": joined_by}
        network = notebook.create(model="madaline", dataset=dataset, settings=settings, weights=weights, seed=1)
        return adalines({"weights": notebook.step(network, unit="epoch", count=3).run.weights})

    first = np.random.default_rng(1).normal(size=(4, 3))
    np.testing.assert_array_equal(trained("and", 1, first), -trained("or", -1, first))


@pytest.mark.parametrize("dataset", ["xor", "xor_bipolar", "xnor", "and"])
def test_the_madalines_defaults_learn_the_gates(dataset):
    runs = [notebook.train(notebook.create(model="madaline", dataset=dataset, seed=seed)) for seed in range(50)]
    assert all(run.metrics["accuracy"] == 1 and run.diagnoses() == [] for run in runs)


@pytest.mark.parametrize(
    ("code", "dataset", "settings"),
    [("stalled", "xor", {"hidden": [1]}), ("diverged", "xor_bipolar", {"learning_rate": 900})],
)
def test_a_madalines_faults_are_named_and_cured(api, code, dataset, settings):
    network = api.create(model="madaline", dataset=dataset, settings=settings, seed=1)
    (found,) = api.post(network, "train")["diagnoses"]
    assert found["code"] == code
    api.patch(network, **found["remedy"]["change"])
    assert api.post(network, "train")["status"] == "converged"


@pytest.mark.parametrize(
    ("dataset", "settings"),
    [
        ("xor", {}),
        ("xor_bipolar", {}),
        ("xor", {"output_values": "bipolar"}),
        ("xor_bipolar", {"output_values": "binary", "hidden": [2, 2]}),
        ({"name": "parity", "bits": 9}, {"hidden": [9]}),
        ("or", {"hidden": []}),
    ],
)
def test_counting_units_give_xor_and_parity_and_training_is_one_pass(api, dataset, settings):
    network = api.create(model="mcculloch_pitts", dataset=dataset, settings=settings)
    state = api.post(network, "train")
    assert (state["epoch"], state["stopped_by"], state["metrics"]["accuracy"]) == (1, "stable", 1)
    assert (state["weights"], state["diagnoses"]) == (network["weights"], [])


def test_given_weights_choose_the_layering_and_wrong_rows_are_counted(api):
    network = api.create(model="mcculloch_pitts", dataset="and", weights={"W1": [[1, 1]], "b1": [-1]})
    assert network["settings"]["hidden"] == []
    (found,) = api.post(network, "train")["diagnoses"]
    assert found["message"].startswith("Wrong rows: 2 of 4.")
    api.patch(network, weights={"b1": [-2]})
    assert api.post(network, "train")["diagnoses"] == []
    assert api.post(network, "predict", inputs=[[0, 1], [1, 1]])["labels"] == [0, 1]


def test_one_unit_cannot_do_xor_and_three_can(api):
    network = api.create(model="mcculloch_pitts", dataset="xor", settings={"hidden": []})
    (found,) = api.post(network, "train")["diagnoses"]
    assert found["code"] == "not_separable"
    assert api.patch(network, **found["remedy"]["change"])["metrics"]["accuracy"] == 1


@pytest.mark.parametrize(("inputs", "count"), [(2, 14), (3, 104)])
def test_one_unit_gives_just_the_separable_functions(inputs, count):
    dataset = {"name": "parity", "bits": inputs}
    run = notebook.create(model="mcculloch_pitts", dataset=dataset, settings={"hidden": []}).run
    functions = set()
    for *weights, threshold in itertools.product(*[range(-2, 3)] * inputs, range(-4, 5)):
        run.change(weights={"W1": np.array([weights], float), "b1": np.array([-threshold], float)})
        functions.add(tuple(run.respond(run.examples.inputs).ravel()))
    assert len(functions) == count


@pytest.mark.parametrize("settings", [{"shuffle": False}, {"shuffle": True}, {"row_tolerance": 0.05}])
def test_a_run_knows_the_row_that_it_last_presented(settings):
    run = notebook.create(model="adaline", dataset="and", settings=settings | {"learning_rate": 0.2}, seed=1).run
    for step in range(1, 30):
        presented = Step(run.copy()).row
        run.advance(step)
        assert run.last_row == presented


def test_the_truth_table_shows_every_unit_the_current_row_and_the_wrong_ones(api):
    network = api.create(model="mcculloch_pitts", dataset="xor")
    api.patch(network, weights={"b1": [-0.5, -2.5]})
    api.post(network, "step", count=2)
    page = api.client.get(f"/networks/{network['id']}", headers={"Cookie": f"{COOKIE}={api.token}"})
    rows = BeautifulSoup(page.text, "html.parser").select(".truth tbody tr")
    assert ["".join(cell.text for cell in row.select("td")) for row in rows] == [
        "000000✓",
        "011011✓",
        "101011✓",
        "111010✗",
    ]
    assert [row.has_attr("aria-current") for row in rows] == [False, True, False, False]
