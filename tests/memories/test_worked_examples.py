"""Published examples and known pitfalls, through the API."""

import numpy as np
import pytest

A, B = [0, 1] * 5, [1] * 5 + [0] * 5


def bits(text):
    return [int(bit) for bit in text]


def filled(api, model, inputs, targets=None, **recipe):
    network = api.create(model=model, dataset={"inputs": inputs, "targets": targets}, **recipe)
    return api.post(network, "train")


def test_a_memory_starts_empty_stores_a_row_a_step_and_then_rests(api):
    network = api.create(model="hopfield", dataset={"inputs": [A, B]})
    assert not np.any(network["weights"]["W"])
    assert api.post(network, "predict", inputs=[A])["outcomes"] == ["empty"]
    api.post(network, "step")
    assert api.get(network, "patterns")["inputs"] == [A]
    trained = api.post(network, "train")
    assert (trained["status"], trained["stopped_by"], trained["step"]) == ("converged", "stable", 2)
    assert api.post(network, "step", count=7)["weights"] == trained["weights"]


def test_fausetts_hopfield_matrix(api):
    weights = filled(api, "hopfield", [[1, 1, 1, 0]])["weights"]["W"]
    assert weights == [[0, 1, 1, -1], [1, 0, 1, -1], [1, 1, 0, -1], [-1, -1, -1, 0]]


def test_silvas_preset_divides_by_the_units_and_the_crossbar_keeps_its_diagonal(api):
    patterns = np.array([[1, -1, 1, 1, -1], [1, 1, -1, 1, -1]])
    silva = filled(api, "hopfield", patterns.tolist(), preset="silva")["weights"]["W"]
    np.testing.assert_allclose(silva, (patterns.T @ patterns - 2 * np.eye(5)) / 5)
    crossbar = filled(api, "hopfield", patterns.tolist(), settings={"self_connections": True})["weights"]["W"]
    assert np.diag(crossbar).tolist() == [2] * 5


def test_an_asynchronous_trace_with_units_of_0_and_1(api):
    network = filled(api, "hopfield", [bits("01101"), bits("10101")], settings={"unit_values": "binary", "tie": "fire"})
    question = {"inputs": [[1] * 5], "order": [1, 3, 2, 4, 0, 1, 3]}
    updates = api.post(network, "recall", **question)["updates"]
    assert [update["nets"][0] for update in updates[:7]] == [-2, -4, 2, 2, 0, -2, -4]
    assert api.post(network, "predict", **question)["outputs"] == [bits("10101")]


def test_recall_lowers_the_energy_and_answers_in_the_form_of_the_probe(api):
    network = filled(api, "hopfield", [A, B])
    answer = api.post(network, "predict", inputs=[bits("0101010111"), bits("1010101000")])
    assert (answer["outputs"][0], answer["labels"]) == (A, [0, None])
    assert (answer["first_energies"][0], answer["energies"][0]) == (-30, -42)
    assert answer["outcomes"] == ["stored", "inverse"]
    assert api.post(network, "predict", inputs=[[-1, 1] * 4 + [1, 1]])["outputs"] == [[-1, 1] * 5]


def test_synchronous_updates_may_cycle_where_asynchronous_ones_settle(api):
    network = api.create(model="hopfield", dataset={"inputs": [[1, -1]]}, weights={"W": [[0, -1], [-1, 0]]})
    settled = api.post(network, "predict", inputs=[[-1, -1]])
    assert (settled["outputs"], settled["periods"]) == ([[1, -1]], [1])
    api.patch(network, settings={"update": "synchronous"})
    swinging = api.post(network, "predict", inputs=[[-1, -1]])
    assert (swinging["outcomes"], swinging["periods"]) == (["cycle"], [2])


def test_a_mixture_of_three_patterns_is_a_spurious_state(api):
    patterns = np.random.default_rng(0).choice([-1, 1], (3, 200))
    mixture = np.sign(patterns.sum(axis=0)).tolist()
    answer = api.post(filled(api, "hopfield", patterns.tolist()), "predict", inputs=[mixture])
    assert (answer["outputs"], answer["outcomes"]) == ([mixture], ["spurious"])


def test_overload_is_allowed_explained_and_mended_by_the_pseudo_inverse(api):
    network = api.post(api.create(model="hopfield", dataset={"name": "random_patterns", "size": 40}), "train")
    (found,) = network["diagnoses"]
    assert found["code"] == "overloaded"
    assert "40 patterns" in found["message"]
    mended = api.patch(network, **found["remedy"]["change"])
    assert (mended["diagnoses"], mended["metrics"]["error"]) == ([], 0)


def test_the_bam_recalls_both_ways(api):
    left, right = [bits("101010"), bits("111000")], [bits("1100"), bits("1010")]
    network = filled(api, "bam", left, right)
    forward = api.post(network, "predict", inputs=left)
    backward = api.post(network, "predict", inputs=right, direction="backward")
    assert (forward["outputs"], backward["outputs"]) == (right, left)
    assert forward["energies"] == backward["energies"] == [-24, -24]
    assert api.post(network, "predict", inputs=[bits("101000")])["first_nets"] == [[8, 0, 0, -8]]


def test_the_course_notes_bam(api):
    inputs = [[1, -1, -1, -1, -1, 1], [-1, 1, -1, -1, 1, -1], [-1, -1, 1, -1, -1, 1]]
    targets = [[-1, 1, -1], [1, -1, -1], [-1, -1, 1]]
    network = api.create(model="bam", dataset={"inputs": inputs, "targets": targets})
    first = np.transpose(api.post(network, "step")["weights"]["W"]).tolist()
    assert first == [[-1, 1, -1], *[[1, -1, 1]] * 4, [-1, 1, -1]]
    assert api.post(api.post(network, "train"), "predict", inputs=inputs)["outputs"] == targets


def test_the_heteroassociative_hebb_matrix(api):
    inputs = [bits("1000"), bits("1100"), bits("0001"), bits("0011")]
    network = filled(api, "associator", inputs, [[1, 0], [1, 0], [0, 1], [0, 1]])
    assert network["weights"]["W"] == [[2, 1, 0, 0], [0, 0, 1, 2]]
    assert api.post(network, "predict", inputs=inputs)["outputs"] == [[2, 0], [3, 0], [0, 2], [0, 3]]


def test_fausetts_maxnet(api):
    patterns = [bits("10000"), bits("11000"), bits("11100"), bits("11110")]
    network = filled(api, "hamming", patterns, settings={"inhibition": 0.2, "normalise": True})
    first, *rounds = api.post(network, "recall", inputs=[1] * 5)["updates"]
    assert first["values"] == pytest.approx([0.2, 0.4, 0.6, 0.8])
    assert len(rounds) == 5
    assert rounds[-1]["values"] == pytest.approx([0, 0, 0, 0.421], abs=1e-3)
    answer = api.post(network, "predict", inputs=[[1] * 5])
    assert (answer["labels"], answer["outputs"], answer["hamming_distances"]) == ([3], patterns[3:], [[4, 3, 2, 1]])
    assert answer["euclidean_distances"][0][0] == 4


def test_the_hamming_net_tells_of_a_tie_and_answers_with_class_names(api):
    network = filled(api, "hamming", [bits("1100"), bits("0011")], ["left", "right"])
    api.post(network, "patterns", inputs=bits("0001"), targets=["left"])
    answer = api.post(network, "predict", inputs=[bits("0011"), bits("0001"), bits("1111")])
    assert (answer["labels"][:2], answer["outcomes"]) == (["right", "left"], ["stored", "stored", "tie"])
