"""An exported network imports elsewhere and goes on as if it had never left."""

import json

import numpy as np
import pytest

from app.lab import editing, notebook
from app.lab.data import Shelf
from app.lab.exports.loading import from_json
from app.lab.exports.saving import as_json
from tests.client import Api
from tests.exports.recipes import RECIPES, create, eventful, on_a_series, with_categories
from tests.test_contract import bits, edit, rewind


def elsewhere(network):
    content = as_json(network)
    twin = from_json(content, Shelf())
    assert json.loads(as_json(twin)) == json.loads(content)
    return twin


@pytest.mark.parametrize("name", RECIPES)
def test_200_steps_equal_100_then_export_and_import_then_100_even_beside_another_network(name):
    whole, halved, other = notebook.step(create(name), count=200), create(name), create(name, seed=8)
    halved = elsewhere(notebook.step(halved, count=100))
    for _ in range(4):
        notebook.step(other, count=25), notebook.step(halved, count=25)
    assert bits(halved) == bits(whole)


@pytest.mark.parametrize("name", RECIPES)
def test_a_rewound_network_brings_its_past_and_its_future(name):
    network = rewind(eventful(create(name)), 17)
    twin = elsewhere(network)
    for step in (17, 0, 37, 22, 31, 5):
        assert bits(rewind(twin, step)) == bits(rewind(network, step)), f"step {step}"
    assert bits(notebook.step(twin, count=60)) == bits(notebook.step(network, count=60))
    undone = [it.reach(editing.head_for_undo(it, discard_future=True)) for it in (twin, network)]
    assert bits(undone[0]) == bits(undone[1])


@pytest.mark.parametrize("name", RECIPES)
def test_a_new_network_and_a_trained_one_keep_their_status(name):
    for network in (create(name), notebook.train(create(name), max_epochs=30)):
        twin = elsewhere(network)
        assert (bits(twin), twin.status, twin.stopped_by) == (bits(network), network.status, network.stopped_by)


@pytest.mark.parametrize("make", [with_categories, on_a_series])
def test_a_table_keeps_its_columns_and_their_roles(make):
    network = eventful(make(model="mlp"))
    twin = elsewhere(network)
    assert twin.data.split.feature_names == network.data.split.feature_names
    assert twin.data.split.dataset.input_columns == network.data.split.dataset.input_columns
    assert bits(notebook.step(twin, count=50)) == bits(notebook.step(network, count=50))


@pytest.mark.parametrize("model", ["adaline", "mlp", "oja", "hebb", "rbf"])
def test_a_diverged_network_stays_diverged(model):
    dataset = {"inputs": list(range(200))} | ({} if model in ("oja", "hebb") else {"targets": list(range(0, 400, 2))})
    chosen = {"mlp": {"activation": "linear"}, "rbf": {"output_rule": "delta"}}.get(model, {})
    settings = chosen | {"scaling": "none", "learning_rate": 50}
    network = notebook.train(notebook.create(model=model, dataset=dataset, seed=1, settings=settings))
    twin = elsewhere(network)
    assert (twin.status, bits(twin), twin.diagnoses()) == ("diverged", bits(network), network.diagnoses())


def test_a_huge_network_is_packed_and_still_rewinds():
    network = notebook.create(model="hopfield", dataset="shapes_32", seed=1, settings={"normalise": True})
    network = rewind(notebook.train(network), 2)
    assert len(as_json(network)) < 10_000_000
    twin = elsewhere(network)
    for step in (1, network.timeline.newest_step):
        assert bits(rewind(twin, step)) == bits(rewind(network, step))


def test_awkward_numbers_keep_their_bits():
    weights = {"W1": [[-0.0, 5e-324]], "b1": [0.1 + 0.2]}
    network = edit(notebook.create(model="adaline", dataset="and"), first_weights={"W1": [[1, 1]], "b1": [1]})
    network.run.change(weights={name: np.array(it) for name, it in weights.items()})
    assert bits(elsewhere(network)) == bits(network)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_again_still_opens(encoding):
    network = eventful(create("mlp-named"))
    again = json.dumps(json.loads(as_json(network)), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert bits(from_json(again.encode(encoding), Shelf())) == bits(network)


def test_through_the_api_the_copy_outlives_the_original_and_its_data(api, client):
    table = b"size;colour;ok\n1,5;red;yes\n2,5;blue;no\n3,5;green;yes\n4,5;red;no\n"
    dataset = api.call("POST", "/datasets", files={"file": ("a.csv", table)})["id"]
    original = api.post(api.create(model="mlp", dataset=dataset, name='=1+1 <b> "é"'), "step", count=101)
    exported, stranger = api.request("GET", f"/networks/{original['id']}/export?format=json"), Api(client)
    later = api.post(original, "step", count=99)
    api.call("DELETE", f"/networks/{original['id']}"), api.call("DELETE", f"/datasets/{dataset}")

    response = stranger.request("POST", "/networks/import", exported.json())
    copy, ids = response.json(), {"id": None, "dataset": None}
    assert (response.status_code, copy | ids) == (201, original | ids)
    assert stranger.post(copy, "step", count=99) | ids == later | ids
    assert stranger.post(copy, "rewind", step=101)["weights"] == original["weights"]
    assert stranger.post(copy, "predict", inputs=[[2, "red"]])["labels"][0] in ("yes", "no")


def test_a_network_in_training_is_exported_at_rest(api):
    network = api.post(api.create(model="mlp", dataset="xor"), "train", max_epochs=None, target_error=None, wait=0.05)
    try:
        exported = api.get(network, "export")
    finally:
        api.post(network, "pause")
    copy = api.call("POST", "/networks/import", exported)
    assert (copy["status"], copy["weights"]) == ("ready", api.post(network, "rewind", step=copy["step"])["weights"])
