import numpy as np
import pytest

from app.engine.hebbian.linsker import cell_kinds
from app.engine.messages import Refusal
from app.lab import arithmetic, notebook
from tests.arithmetic.checks import check_formulas

RNG = np.random.default_rng(0)
TURN = np.linalg.qr(RNG.normal(size=(4, 4)))[0]
CLOUD = RNG.normal(size=(200, 4)) * [30, 20, 10, 3] @ TURN + [100, -50, 0, 7]


def weights_of(network):
    weights = network.run.weights
    return [*weights["W"][0], *weights["b"]]


def test_hebb_learns_or_in_one_pass_as_on_paper():
    dataset = {"inputs": [[1, 1], [1, -1], [-1, 1], [-1, -1]], "targets": [1, 1, 1, -1]}
    network = notebook.create(model="hebb", dataset=dataset, preset="fausett")
    assert weights_of(notebook.step(network, count=2)) == [2, 0, 2]
    assert weights_of(notebook.train(network)) == [2, 2, 2]
    assert network.metrics == {"error": 0, "accuracy": 1}


@pytest.mark.parametrize("model", ["hebb", "oja"])
def test_without_targets_both_rules_and_their_rivals_match_plain_numpy(model):
    rows, start = RNG.normal(size=(7, 3)), np.array([0.3, -0.2, 0.5])
    network = notebook.create(
        model=model,
        dataset={"inputs": rows.tolist()},
        settings={"learning_rate": 0.05, "shuffle": False},
        weights={"W": [start.tolist()]},
    )
    hebb, oja = [start], [start]
    for x in np.tile(rows, (3, 1)):
        hebb.append(hebb[-1] + 0.05 * (hebb[-1] @ x) * x)
        oja.append(oja[-1] + 0.05 * (oja[-1] @ x) * (x - (oja[-1] @ x) * oja[-1]))
    steps, *paths = network.model.paths(notebook.step(network, count=21).run)
    assert steps.tolist() == [0, 1, 4, 9, 16, 21]
    np.testing.assert_allclose(paths, np.array([hebb, oja])[:, steps.astype(int)])
    np.testing.assert_allclose(network.run.weights["W"][0], (hebb if model == "hebb" else oja)[-1])


def test_hebbs_weights_grow_without_bound_and_renormalising_holds_them():
    network = notebook.train(notebook.create(model="hebb", dataset="cloud", seed=1))
    (found,) = network.diagnoses()
    assert (found.code, np.linalg.norm(network.run.weights["W"]) > 1000) == ("unbounded", True)
    assert notebook.train(network, max_epochs=10**6).status == "diverged"
    assert np.isfinite(network.run.weights["W"]).all()

    held = notebook.train(
        notebook.create(model="hebb", dataset="cloud", seed=1, settings=found.remedy.change["settings"])
    )
    assert np.linalg.norm(held.run.weights["W"]) == pytest.approx(1)
    assert held.diagnoses() == []


def test_oja_and_sanger_find_the_principal_components_of_uncentred_rows():
    network = notebook.create(model="oja", dataset={"inputs": CLOUD.tolist()}, settings={"components": 3}, seed=2)
    weights, centred = notebook.train(network).run.weights["W"], CLOUD - CLOUD.mean(axis=0)
    _, sizes, axes = np.linalg.svd(centred, full_matrices=False)
    np.testing.assert_allclose(np.abs(weights @ axes[:3].T), np.eye(3), atol=0.01)
    assert network.metrics["error"] == pytest.approx(sizes[3] ** 2 / len(CLOUD), rel=0.01)
    np.testing.assert_allclose(network.predict(CLOUD.tolist())[0], centred @ weights.T, atol=1e-9)


@pytest.mark.parametrize(
    ("settings", "code"), [({"learning_rate": 1}, "diverged"), ({"scaling": "none"}, "not_centred")]
)
def test_oja_says_what_is_wrong(settings, code):
    network = notebook.create(model="oja", dataset={"inputs": CLOUD.tolist()}, settings=settings, seed=1)
    assert [found.code for found in notebook.train(network, max_epochs=5).diagnoses()] == [code]


def test_there_are_no_more_components_than_inputs():
    with pytest.raises(Refusal, match="components is 3"):
        notebook.create(model="oja", dataset="cloud", settings={"components": 3})


def test_the_centre_surround_measure_on_fields_made_to_order():
    offsets = np.tile(RNG.normal(size=(1, 300, 2)) * 2, (5, 1, 1))
    inside = np.where(np.hypot(*offsets[0].T) < 2.4, 1, -1)
    lopsided = np.where((offsets[0] > 0).all(axis=1), 1, inside)
    fields = np.array([inside, -inside, 0.4 * inside, lopsided, np.ones(300)]) / 300
    assert cell_kinds(fields, offsets, 2).tolist() == [1, -1, 0, 0, 0]


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("dataset", [None, "noise_16"])
def test_linskers_fields_arise_from_noise_layer_by_layer(dataset, seed):
    network = notebook.create(model="linsker", dataset=dataset, seed=seed)
    first = network.run.weights
    half_way = notebook.step(network, count=600).run.weights
    assert (half_way["layer_b"] == 1 / 50).all()
    np.testing.assert_array_equal(half_way["layer_c"], first["layer_c"])
    assert not network.model.kinds(network.run).any()
    assert notebook.train(network).stopped_by == "stable"
    assert np.count_nonzero(network.model.kinds(network.run)) >= 13


def test_linskers_second_layer_follows_its_formula():
    small = {"b_steps": 1, "b_synapses": 3, "c_synapses": 5, "c_constants": [0.1, 0.02, -0.01, 0.03, -0.004]}
    network = notebook.step(notebook.create(model="linsker", dataset="noise_16", settings=small, seed=1))
    old, (b, c) = network.run.weights, network.model.wirings(1)
    retina = network.model.last_seen(notebook.step(network).run)
    assert set(retina) == {0, 1}
    x = (old["layer_b"] * retina[b.sources]).sum(axis=1)[c.sources]
    y = 0.1 + (old["layer_c"] * x).sum(axis=1, keepdims=True)
    grown = old["layer_c"] + 0.02 * x * y - 0.01 * x + 0.03 * y - 0.004
    np.testing.assert_allclose(network.run.weights["layer_c"], grown.clip(-0.2, 0.2))
    check_formulas(arithmetic.last_step(network).phases)


def test_only_linsker_does_without_a_data_set(api):
    assert np.shape(api.create(model="linsker")["weights"]["layer_c"]) == (16, 300)
    refused = api.request("POST", "/networks", {"model": "oja"})
    assert (refused.status_code, "dataset is missing" in refused.json()["detail"]) == (422, True)
    assert "square pictures" in api.request("POST", "/networks", {"model": "linsker", "dataset": "iris"}).text


def test_linsker_says_when_it_does_not_look_at_the_data(api):
    assert [api.create(model="linsker", dataset=name)["diagnoses"] for name in ("noise_16", "noise_32")] == [[], []]
    made = api.create(model="linsker", dataset="digits")
    (found,) = made["diagnoses"]
    mended = api.request("PATCH", f"/networks/{made['id']}", found["remedy"]["change"]).json()
    assert (found["code"], mended["settings"]["fresh_noise"], mended["diagnoses"]) == ("rows_unused", False, [])
