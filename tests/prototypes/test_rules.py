"""Competitive learning, the adaptive layer, LVQ and counterpropagation, against hand-worked and plain answers."""

import numpy as np
import pytest

from app.data.census import Census
from app.engine.messages import Refusal
from app.engine.registry import MODELS
from app.lab import editing, notebook
from app.lab.data import Shelf
from app.lab.requests import Edit


def trained(model, example):
    return notebook.train(notebook.create(model=model, seed=1, **MODELS[model].examples[example]))


def hits(network):
    return Census(network.run, network.data).hits


@pytest.mark.parametrize("dataset", ["iris", "patches", "xor", "spiral"])
def test_rationed_weights_sum_to_one(dataset):
    network = notebook.create(model="competitive", dataset=dataset, seed=2)
    for count in (1, 7, 500):
        np.testing.assert_allclose(notebook.step(network, count=count).run.weights["W"].sum(axis=1), 1)


def test_rationing_by_hand_skips_a_row_of_zeros():
    first = [[0.5, 0.25, 0.25], [0.2, 0.2, 0.6]]
    network = notebook.create(
        model="competitive",
        preset="notes",
        dataset={"inputs": [[0, 0, 0], [1, 1, 0]]},
        settings={"units": 2, "learning_rate": 0.5},
        weights={"W": first},
    )
    assert notebook.step(network).run.weights["W"].tolist() == first
    assert notebook.step(network).run.weights["W"].tolist() == [[0.5, 0.375, 0.125], first[1]]


def test_rationing_refuses_negative_inputs():
    with pytest.raises(Refusal, match="0 or more"):
        notebook.create(model="competitive", dataset="xor_bipolar", preset="notes")


@pytest.mark.parametrize(("example", "alive"), [("One takes all", 1), ("Dead units", 2)])
def test_the_offered_remedy_wakes_dead_units(example, alive):
    network = trained("competitive", example)
    assert np.count_nonzero(hits(network)) == alive
    (found,) = network.diagnoses()
    cured = notebook.train(editing.edited(network, Edit(**found.remedy.change), Shelf()))
    assert hits(cured).min() > 0.6 * hits(cured).mean()


def adaptive(**settings):
    rows = [[0, 0], [0.3, 0.4], [2, 0], [0.6, 0.8], [2, 0.1], [0, 0]]
    chosen = {"threshold": 0.6, "scaling": "none"} | settings
    return notebook.train(notebook.create(model="adaptive_kohonen", dataset={"inputs": rows}, settings=chosen))


def test_the_adaptive_layer_by_hand():
    """The first unit follows its rows away from the origin, which is then new again."""
    assert adaptive().run.weights["W"].tolist() == [[0.6, 0.8], [2, 0.1], [0, 0]]


def test_a_full_adaptive_layer_says_so():
    network = adaptive(max_units=2)
    assert network.run.weights["W"].tolist() == [[0.6, 0.8], [2, 0.1]]
    assert [found.code for found in network.diagnoses()] == ["no_free_unit"]


def test_each_source_of_the_drifting_stream_gets_one_unit():
    network = notebook.create(model="adaptive_kohonen", dataset="drift")
    assert [len(notebook.step(network, count=100).run.weights["W"]) for _ in range(6)] == [1, 2, 3, 3, 4, 4]


def test_lvq_matches_a_plain_loop_with_silvas_conventions():
    random = np.random.default_rng(3)
    classes = np.arange(30) % 3
    rows = random.normal(classes[:, None], 1, (30, 4))
    weights, repelled = rows[:3].copy(), 0
    for epoch in range(100):
        for row, wanted in zip(rows, classes, strict=True):
            winner = np.linalg.norm(weights - row, axis=1).argmin()
            repelled += winner != wanted
            weights[winner] += (1 if winner == wanted else -1) * 0.05 * (1 - epoch / 100) * (row - weights[winner])
    dataset = {"inputs": rows.tolist(), "targets": (classes + 1).tolist()}
    network = notebook.train(notebook.create(model="lvq", preset="silva", dataset=dataset))
    assert repelled
    np.testing.assert_allclose(network.run.weights["W"], weights, atol=1e-12)
    assert network.predict(weights.tolist())[1] == [1, 2, 3]


def test_lvq_repelled_past_the_ceiling_diverges_with_finite_weights():
    dataset = {"inputs": [[0], [1]], "targets": ["b", "a"]}
    chosen = {"learning_rate": 1, "shuffle": False}
    network = notebook.create(model="lvq", dataset=dataset, settings=chosen, weights={"W": [9e99, 1e100]})
    assert notebook.train(network).status == "diverged"
    assert np.abs(network.run.weights["W"]).max() <= 1e100


@pytest.mark.parametrize("winner", ["nearest", "dot"])
def test_counterpropagation_answers_each_clusters_mean_target(winner):
    random = np.random.default_rng(4)
    rows, targets = random.normal(size=(60, 3)), random.normal(50, 20, (60, 2))
    dataset = {"inputs": rows.tolist(), "targets": targets.tolist()}
    network = notebook.create(model="counterprop", dataset=dataset, seed=1, settings={"units": 5, "winner": winner})
    answer = notebook.train(network).answer(rows.tolist())
    units = np.array(answer.extras["units"])
    np.testing.assert_allclose(answer.outputs, [targets[units == unit].mean(axis=0) for unit in units])


def test_counterpropagation_reads_the_notes_pointer():
    cells = [(8, 15, 22, 29), (1, 10, 19, 28), (36, 43, 50, 57), (37, 46, 55, 64), (4, 5, 12, 13, 20, 21, 28, 29)]
    rows = [[int(cell in lit) for cell in range(1, 65)] for lit in cells]
    np.testing.assert_allclose(trained("counterprop", "Pointer").predict(rows)[0].ravel(), [45, 135, 225, 315, 90])


def test_lvq_says_when_its_prototypes_are_too_few_and_the_remedy_works():
    network = notebook.train(notebook.create(model="lvq", dataset="xor", seed=1))
    (found,) = network.diagnoses()
    assert found.code == "few_prototypes"
    cured = notebook.train(editing.edited(network, Edit(**found.remedy.change), Shelf()))
    assert (cured.run.scores["accuracy"], cured.diagnoses()) == (1, [])


@pytest.mark.parametrize("dataset", ["iris", "wine"])
def test_the_adaptive_layers_defaults_group_rows_of_any_scale(dataset):
    network = notebook.train(notebook.create(model="adaptive_kohonen", dataset=dataset))
    assert 3 <= len(network.run.weights["W"]) <= 25
    assert not network.diagnoses()


@pytest.mark.parametrize("model", ["competitive", "counterprop"])
def test_given_weights_decide_the_number_of_units(model):
    network = notebook.create(model=model, dataset="xor", weights={"W": [[0.5, 0.5], [0.2, 0.8], [1, 0]]})
    assert network.model.settings.units == 3
