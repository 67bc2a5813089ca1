import numpy as np
import pytest

from tests.analysis.reading import analysis, arrays, plain_layers, points

INPUTS = [[0, 0], [0, 1], [1, 0], [1, 1]]
XOR = {"inputs": INPUTS, "targets": [0, 1, 1, 0]}


def trained(api, dataset=XOR, seed=1, **settings):
    return api.post(api.create(model="mlp", dataset=dataset, seed=seed, settings=settings), "train", max_epochs=400)


def sides(found, curve):
    start, end = points(found, "line")
    return set(np.sign((points(found, curve) - start) @ [end[1] - start[1], start[0] - end[0]]))


@pytest.mark.parametrize("hidden", [[5], [12], [4, 3]])
@pytest.mark.parametrize("seed", range(3))
def test_the_first_view_of_a_trained_xor_has_a_line_between_the_classes(api, hidden, seed):
    network = trained(api, seed=seed, hidden=hidden)
    assert network["metrics"]["accuracy"] == 1
    found = analysis(api, network, "hidden_space")
    assert [sides(found, "class_0"), sides(found, "class_1")] in ([{1}, {-1}], [{-1}, {1}])
    assert found["notes"] == []


def test_with_two_neurons_the_rows_and_the_line_are_those_of_a_plain_network(api):
    network = trained(api, hidden=[2])
    found, weights = analysis(api, network, "hidden_space"), arrays(network)
    assert points(found, "class_1") == pytest.approx(plain_layers(weights, INPUTS)[1][[1, 2]])
    assert points(found, "line") @ weights["W2"][0] + weights["b2"] == pytest.approx([0, 0], abs=1e-9)


def test_the_regions_over_two_neurons_of_a_lower_layer_are_the_answers_of_the_layers_above(api):
    network = trained(api, hidden=[3, 4])
    found = analysis(api, network, "hidden_space", layer=1, view="neurons", neuron_across=2, neuron_up=0)
    field, weights = found["charts"][0]["field"], arrays(network)
    across, up = (side.ravel() for side in np.meshgrid(field["x"], field["y"]))
    middle = np.full(len(up), plain_layers(weights, INPUTS)[1][:, 1].mean())
    answers = plain_layers(weights, np.column_stack([up, middle, across]), first=2)[-1][:, 0]
    assert np.ravel(field["classes"]).tolist() == (answers >= 0.5).tolist()
    assert 0 < np.mean(field["classes"]) < 1
    assert "wrong side" in found["notes"][0]


def test_with_three_classes_each_row_lies_in_the_region_of_its_answer(api):
    inputs = np.random.default_rng(1).uniform(-1, 1, (60, 3))
    labels = np.array(["a", "b", "c"])[inputs.argmax(axis=1)]
    network = trained(api, {"inputs": inputs.tolist(), "targets": labels.tolist()}, hidden=[6])
    answers = np.array(api.post(network, "predict", inputs=inputs.tolist())["labels"])
    found = analysis(api, network, "hidden_space")
    field = found["charts"][0]["field"]
    for number, label in enumerate("abc"):
        for (x, y), answer in zip(points(found, f"class_{number}"), answers[labels == label], strict=True):
            column, row = np.searchsorted(field["x"], x), np.searchsorted(field["y"], y)
            assert "abc".index(answer) in np.array(field["classes"])[row - 1 : row + 1, column - 1 : column + 1]
