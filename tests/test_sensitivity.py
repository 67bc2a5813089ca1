import numpy as np
import pytest


def by_finite_differences(api, network, rows, step=1e-6):
    rows = np.array(rows, dtype=float)

    def outputs(shift):
        return np.array(api.post(network, "predict", inputs=(rows + shift).tolist())["outputs"])

    return np.stack([(outputs(h) - outputs(-h)) / (2 * step) for h in step * np.eye(rows.shape[1])], axis=2)


@pytest.mark.parametrize(
    "settings",
    [
        {"hidden": [9, 3], "slope": 0.7},
        {"activation": "sigmoid", "output_activation": "tanh", "scaling": "minmax"},
        {"activation": "relu", "output_activation": "softmax"},
        {"activation": "siebert", "output_activation": "linear"},
        {"hidden": []},
    ],
)
@pytest.mark.parametrize("derived", [[], ["squares", "product", "sines"], ["product"]])
def test_jacobians_match_finite_differences_of_predictions(api, settings, derived):
    network = api.create(model="mlp", dataset={"name": "iris", "derived": derived}, seed=1, settings=settings)
    api.post(network, "step", unit="epoch", count=3)
    api.patch(network, lesions={"n0.1": "cut", "n1.0": "cut", "W1.1.0": "cut"})
    rows = [[5.0, 3.1, 1.5, 0.3], [6.3, 2.7, 4.9, 1.7], [9.0, 1.0, 3.0, 2.0]]
    found = np.array(api.post(network, "sensitivity", inputs=rows)["jacobians"])
    assert np.abs(found).max() > 1e-3
    np.testing.assert_allclose(found, by_finite_differences(api, network, rows), atol=1e-7)


def test_slopes_are_in_the_datas_units_and_the_ranking_is_free_of_them(api):
    inputs = np.random.default_rng(0).normal(size=(60, 3)) * [1, 1000, 5] + [0, 5000, 0]
    dataset = {"inputs": inputs.tolist(), "targets": (inputs @ [-30, 0.09, 0] + 7).tolist()}
    network = api.create(model="adaline", dataset=dataset, seed=1)
    api.post(network, "train")
    found = api.call("POST", f"/networks/{network['id']}/sensitivity")
    assert found["inputs"] == dataset["inputs"]
    np.testing.assert_allclose(found["mean"], [[-30, 0.09, 0]], atol=1e-3)
    assert [it["name"] for it in found["ranking"]] == ["x₂", "x₁", "x₃"]
    swings = (inputs * [30, 0.09, 0]).std(axis=0)[[1, 0, 2]]
    assert [it["share"] for it in found["ranking"]] == pytest.approx(swings / swings.sum(), abs=1e-4)


def test_a_network_that_ignores_its_inputs_ranks_them_all_at_zero(api):
    network = api.create(model="mlp", dataset="xor", settings={"initialiser": "zeros"})
    assert [it["share"] for it in api.post(network, "sensitivity")["ranking"]] == [0, 0]


@pytest.mark.parametrize(
    ("model", "inputs", "cause"),
    [("perceptron", [[0, 1]], "jumps"), ("mlp", [[0, 1, 2]], "takes 2"), ("mlp", [[0, 1]] * 70_000, "at most 62500")],
    ids=["steps", "width", "length"],
)
def test_refusals_name_their_cause(api, model, inputs, cause):
    network = api.create(model=model, dataset="xor")
    response = api.request("POST", f"/networks/{network['id']}/sensitivity", {"inputs": inputs})
    assert response.status_code == 422
    assert cause in response.json()["detail"]
