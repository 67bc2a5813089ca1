"""Each call does what its documentation says."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.engine.registry import MODELS
from app.lab.warmup import Warmup

XOR = {"model": "mlp", "dataset": "xor", "seed": 1}
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
ENDLESS = {"max_epochs": None, "target_error": None, "wait": 0}


def test_health_and_the_catalogues_need_no_token(client):
    client.cookies.clear()
    assert client.get("/healthz").json() == {"status": "ok"}
    models = client.get("/api/models").json()
    assert [model["name"] for model in models] == list(MODELS)
    assert all(setting["description"] for model in models for setting in model["settings"]["properties"].values())
    assert {"xor", "xor_bipolar", "iris"} <= {entry["name"] for entry in client.get("/api/built-in-datasets").json()}


def test_xor_from_creation_to_deletion(api):
    network = api.create(**XOR)
    assert (network["step"], network["epoch"], network["status"], network["stopped_by"]) == (0, 0, "ready", None)
    assert network["settings"].keys() == MODELS["mlp"].settings_class.model_fields.keys()
    assert api.get(network) == network

    state = api.post(network, "train")
    assert (state["status"], state["stopped_by"], state["step"]) == ("converged", "target_error", 4 * state["epoch"])
    assert api.post(network, "predict", inputs=CORNERS)["labels"] == [0, 1, 1, 0]
    assert api.get(network) == state
    history = api.get(network, "history")
    assert (history["epoch"][-1], history["error"][-1]) == (state["epoch"], state["metrics"]["error"])

    assert api.request("DELETE", f"/networks/{network['id']}").status_code == 204
    assert api.request("GET", f"/networks/{network['id']}").status_code == 404
    assert api.call("GET", "/networks") == []


def test_a_drawn_seed_is_reported_and_repeats_the_run(api):
    first = api.create(model="mlp", dataset="xor")
    assert api.create(model="mlp", dataset="xor", seed=first["seed"])["weights"] == first["weights"]


def test_settings_override_the_preset_which_overrides_the_defaults(api):
    settings = api.create(**XOR, preset="notes", settings={"learning_rate": 0.25})["settings"]
    assert [settings[name] for name in ("learning_rate", "loss", "shuffle", "hidden")] == [0.25, "squared", False, [5]]


def test_the_list_is_newest_first_and_paged(api):
    for name in "abc":
        api.create(**XOR, name=name)
    assert [row["name"] for row in api.call("GET", "/networks")] == ["c", "b", "a"]
    assert [row["name"] for row in api.call("GET", "/networks?offset=1&limit=1")] == ["b"]


def test_an_epoch_step_finishes_the_epoch_under_way(api):
    network = api.create(**XOR)
    assert api.call("POST", f"/networks/{network['id']}/step")["step"] == 1
    state = api.post(network, "step", unit="epoch", count=2)
    assert (state["step"], state["epoch"]) == (8, 2)


def test_two_networks_interleaved_do_not_disturb_each_other(api):
    first, second, alone = (api.create(**XOR) for _ in range(3))
    for network in [first, second] * 4:
        api.post(network, "step", count=50)
    assert api.get(first)["weights"] == api.get(second)["weights"] == api.post(alone, "step", count=200)["weights"]


def test_training_goes_on_after_the_wait_and_through_an_edit_until_paused(api):
    network = api.create(**XOR)
    assert api.post(network, "train", **ENDLESS | {"wait": 0.05})["status"] == "training"
    edited = api.patch(network, settings={"learning_rate": 0.05})
    assert edited["status"] == "training"
    assert api.request("PATCH", f"/networks/{network['id']}", {"settings": {"momentum": 2}}).status_code == 422
    assert api.patch(network, name="still going")["status"] == "training"

    paused = api.post(network, "pause")
    assert (paused["status"], paused["stopped_by"], paused["name"]) == ("stopped", "user", "still going")
    assert api.get(network) == paused
    twin = api.create(**XOR)
    api.post(twin, "step", count=edited["step"])
    api.patch(twin, settings={"learning_rate": 0.05})
    if paused["step"] > edited["step"]:
        api.post(twin, "step", count=paused["step"] - edited["step"])
    assert api.get(twin)["weights"] == paused["weights"]


def test_a_network_can_be_deleted_while_it_trains(api):
    network = api.create(**XOR)
    api.post(network, "train", **ENDLESS)
    api.call("DELETE", f"/networks/{network['id']}")
    assert api.request("GET", f"/networks/{network['id']}").status_code == 404


def test_training_keeps_the_best_on_validation(api):
    dataset = {"name": "sine", "size": 40, "noise": 0.5, "validation_share": 0.4, "test_share": 0.2}
    network = api.create(model="mlp", dataset=dataset, seed=2, settings={"hidden": [20]})
    state = api.post(network, "train", patience=30)
    assert state["stopped_by"] == "validation"
    api.post(network, "rewind", step=state["newest_step"])
    history = api.get(network, "history")
    assert history["epoch"][-1] == state["epoch"] + 30
    assert state["metrics"]["validation_error"] == min(history["validation_error"])


def test_rewind_edit_fork_and_undo(api):
    network = api.create(**XOR)
    tenth = api.post(network, "step", count=10)
    api.post(network, "step", count=10)
    assert api.post(network, "rewind", step=10) == tenth | {"newest_step": 20}

    change = {"settings": {"momentum": 0.5}, "weights": {"b2": [0.25]}, "lesions": {"n1.0": "cut"}}
    refused = api.request("PATCH", f"/networks/{network['id']}", change)
    assert (refused.status_code, refused.json()["needs"]) == (409, "discard_future")
    fork = api.post(network, "fork", **change)
    assert (fork["step"], fork["newest_step"], fork["weights"]["b2"]) == (10, 10, [0.25])
    listed = {"step": 10, "epoch": 2, **change, "weights": {"b2.0": 0.25}, "stored": None, "forgotten": None}
    assert api.get(fork, "changes") == [listed]
    assert api.get(network) == tenth | {"newest_step": 20}

    assert api.post(fork, "undo") == tenth | {"id": fork["id"]}
    assert api.patch(network, **change, discard_future=True)["newest_step"] == 10


def test_restart_keeps_the_first_weights_and_a_new_seed_does_not(api):
    network = api.create(**XOR)
    api.post(network, "train")
    assert api.patch(network, restart=True) == network
    assert api.patch(network, seed=2)["weights"] == api.create(**XOR | {"seed": 2})["weights"] != network["weights"]


@pytest.mark.parametrize(
    "change", [{"settings": {"hidden": [3]}}, {"dataset": "iris"}, {"model": "adaline"}, {"preset": "silva"}], ids=str
)
def test_a_new_shape_set_model_or_preset_starts_a_new_run(api, change):
    network = api.create(**XOR)
    api.post(network, "step", count=9)
    assert api.patch(network, **change) == api.create(**XOR | change) | {"id": network["id"]}


def test_a_fork_keeps_inline_data_when_its_parent_is_deleted(api):
    network = api.create(model="adaline", dataset={"inputs": [1, 2, 3], "targets": [2, 4, 7]})
    fork = api.post(network, "fork")
    api.call("DELETE", f"/networks/{network['id']}")
    assert api.create(model="adaline", dataset=fork["dataset"])["dataset"] == fork["dataset"]
    for left in api.call("GET", "/networks"):
        api.call("DELETE", f"/networks/{left['id']}")
    assert api.request("POST", "/networks", {"model": "adaline", "dataset": fork["dataset"]}).status_code == 404


def test_a_cut_neuron_is_silent_and_a_frozen_link_holds(api):
    network = api.create(**XOR, settings={"hidden": [2]}, weights={"W2": [[3, -2]], "b2": [0]})
    api.patch(network, lesions={"n1.0": "cut", "n1.1": "cut"})
    assert api.post(network, "predict", inputs=CORNERS)["outputs"] == [[0.5]] * 4
    api.patch(network, lesions={"W2.0.0": "frozen", "W2.0.1": "cut"})
    state = api.post(network, "step", count=40)
    assert state["weights"]["W2"] == [[3, 0]]
    assert state["weights"]["W1"][0] != network["weights"]["W1"][0]
    assert api.patch(network, lesions={})["weights"]["W2"] == [[3, -2]]


def test_a_waiting_train_waits_on_through_an_edit(api):
    network = api.create(**XOR)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(api.post, network, "train", **ENDLESS | {"wait": 120})
        while api.get(network)["status"] != "training":
            time.sleep(0.01)
        api.patch(network, settings={"learning_rate": 0.05})
        api.patch(network, settings={"learning_rate": 0.02})
        paused = api.post(network, "pause")
        assert waiting.result() == paused


def test_a_new_shape_behind_the_newest_step_needs_the_users_word(api):
    network, change = api.create(**XOR), {"settings": {"hidden": [3]}}
    api.post(network, "step", count=20)
    rewound = api.post(network, "rewind", step=10)
    assert api.request("PATCH", f"/networks/{network['id']}", change).status_code == 409
    assert api.get(network) == rewound
    assert api.post(network, "fork", **change)["settings"]["hidden"] == [3]
    assert api.patch(network, **change, discard_future=True)["newest_step"] == 0


def test_whole_numbers_that_name_classes_come_back_whole(api):
    network = api.create(model="perceptron", seed=1, dataset={"inputs": CORNERS[:3], "targets": [3, 5, 9]})
    api.post(network, "train")
    assert repr(api.post(network, "predict", inputs=CORNERS[:3])["labels"]) == "[3, 5, 9]"


def test_a_fork_into_another_model_waits_for_its_kernels(api, monkeypatch):
    network, awaited, ready = api.create(**XOR), [], Warmup.ready
    monkeypatch.setattr(Warmup, "ready", lambda warmup, model: awaited.append(model) or ready(warmup, model))
    assert api.post(network, "fork", model="adaline")["model"] == "adaline"
    assert awaited == ["adaline", "mlp"]
