"""Storing, forgetting, edits and lesions, as changes on the timeline."""

import numpy as np
import pytest

A, B, C = [1, 1, 1, 0, 0, 0], [1, 0, 1, 1, 0, 1], [1, 1, 0, 0, 1, 1]


def trained(api, model="hopfield", inputs=(A, B), **recipe):
    return api.post(api.create(model=model, dataset={"inputs": list(inputs)}, **recipe), "train")


def forget(api, network, index, **query):
    return api.request("DELETE", f"/networks/{network['id']}/patterns/{index}", params=query)


@pytest.mark.parametrize("model", ["hopfield", "hamming", "associator"])
def test_patterns_by_hand_can_be_undone_rewound_and_forked(api, model):
    network = trained(api, model)
    stored = api.post(network, "patterns", inputs=C)
    assert stored["weights"] == trained(api, model, (A, B, C))["weights"]
    assert forget(api, network, 0).json()["weights"] == trained(api, model, (B, C))["weights"]
    assert [(it["stored"], it["forgotten"]) for it in api.get(network, "changes")] == [(C, None), (None, 0)]
    assert api.get(api.post(network, "fork"), "patterns")["inputs"] == [B, C]

    api.post(network, "rewind", step=1)
    assert api.get(network, "patterns")["inputs"] == [A]
    assert forget(api, network, 0).status_code == 409
    api.post(network, "rewind", step=2)
    assert api.post(network, "undo")["weights"] == stored["weights"]
    assert api.post(network, "undo")["weights"] == network["weights"]


def test_restart_empties_a_memory_that_was_filled_before_its_first_step(api):
    network = api.create(model="hopfield", dataset={"inputs": [A]})
    api.post(network, "patterns", inputs=[2 * bit - 1 for bit in B])
    assert api.get(network, "patterns")["inputs"] == [B]
    assert not np.any(api.patch(network, restart=True)["weights"]["W"])
    assert api.get(network, "patterns")["inputs"] == []


def test_edits_and_lesions_outlast_storing(api):
    network, whole = trained(api), np.array(trained(api, inputs=(A, B, C))["weights"]["W"])
    before = np.array(network["weights"]["W"])
    edited = before.copy()
    edited[4, 5] += 0.5
    api.patch(network, weights={"W": edited.tolist()}, lesions={"W.0.2": "cut", "W.1.3": "frozen"})
    state = api.post(network, "patterns", inputs=C)
    expected = whole.copy()
    expected[4, 5] += 0.5
    expected[[1, 3], [3, 1]], expected[[0, 2], [2, 0]] = before[1, 3], 0
    assert state["weights"]["W"] == expected.tolist()
    assert "asymmetric" in [found["code"] for found in state["diagnoses"]]
    assert api.patch(network, lesions={})["weights"]["W"][0][2] == whole[0, 2] != 0


def test_a_cut_unit_loses_all_its_links(api):
    weights = np.array(api.patch(trained(api), lesions={"n1.2": "cut"})["weights"]["W"])
    assert (weights[2].any(), weights[:, 2].any(), weights.any()) == (False, False, True)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "/patterns", {"inputs": [1, 0]}, 422, "takes 6"),
        ("POST", "/patterns", {"inputs": [1, 0, 2, 0, 0, 0]}, 422, "column 3"),
        ("POST", "/patterns", {"inputs": [A, B]}, 422, "one pattern"),
        ("POST", "/patterns", {"inputs": A, "targets": [1]}, 422, "no targets"),
        ("DELETE", "/patterns/2", None, 404, "holds 2"),
        ("DELETE", "/patterns/-1", None, 404, "holds 2"),
        ("POST", "/predict", {"inputs": [[0.3] * 6]}, 422, "0.3"),
        ("POST", "/predict", {"inputs": [A], "order": [6]}, 422, "0 to 5"),
        ("POST", "/predict", {"inputs": [A], "direction": "backward"}, 422, "order"),
        ("PATCH", "", {"lesions": {"W.6.0": "cut"}}, 422, "W.6.0"),
        ("PATCH", "", {"lesions": {"b.0": "cut"}}, 422, "b.0"),
    ],
)
def test_bad_requests_name_their_cause_and_change_nothing(api, method, path, body, status, cause):
    network = trained(api)
    response = api.request(method, f"/networks/{network['id']}{path}", body)
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert api.get(network) == network


@pytest.mark.parametrize(("model", "dataset"), [("hopfield", "iris"), ("bam", "six_units")])
def test_data_that_are_not_patterns_or_pairs_are_refused(api, model, dataset):
    assert api.request("POST", "/networks", {"model": model, "dataset": dataset}).status_code == 422


@pytest.mark.parametrize(("model", "inputs"), [("mlp", [1, 0]), ("boltzmann", [1, 0])])
def test_models_that_learn_slowly_take_no_single_patterns(api, model, inputs):
    path = f"/networks/{api.create(model=model, dataset='xor')['id']}/patterns"
    assert "one by one" in api.request("POST", path, {"inputs": inputs, "targets": [1]}).json()["detail"]
