"""Examples that books and lecture notes work by hand, through REST."""

import numpy as np
import pytest

BINARY, BIPOLAR = [[1, 1], [1, 0], [0, 1], [0, 0]], [[1, 1], [1, -1], [-1, 1], [-1, -1]]
NOTES = {
    "model": "mlp",
    "preset": "notes",
    "dataset": {"inputs": [[0.4, -0.7]], "targets": [0.1]},
    "settings": {"hidden": [2]},
    "weights": {"W1": [[0.1, -0.2], [0.4, 0.2]], "b1": [-0.5, -0.2], "W2": [[0.2, -0.5]], "b2": [-0.6]},
}


def neuron(state):
    return state["weights"]["W1"][0] + state["weights"]["b1"]


def assert_weights(state, tolerance, **wanted):
    for name, values in wanted.items():
        np.testing.assert_allclose(state["weights"][name], values, rtol=0, atol=tolerance, err_msg=name)


def test_fausetts_perceptron_on_and_with_binary_inputs(api):
    dataset = {"inputs": BINARY, "targets": [1, -1, -1, -1]}
    network = api.create(model="perceptron", preset="fausett", dataset=dataset, settings={"dead_band": 0.2})
    assert api.post(network, "predict", inputs=[[1, 1]]) == {"outputs": [[0]], "labels": [None]}
    assert [neuron(api.post(network, "step")) for _ in BINARY] == [[1, 1, 1], [0, 1, 0], [0, 0, -1], [0, 0, -1]]
    assert neuron(api.post(network, "step", unit="epoch")) == [0, 0, -2]
    state = api.post(network, "train")
    assert (neuron(state), state["epoch"], state["stopped_by"]) == ([2, 3, -4], 10, "no_mistakes")


def test_fausetts_perceptron_on_and_with_bipolar_inputs(api):
    network = api.create(model="perceptron", preset="fausett", dataset={"inputs": BIPOLAR, "targets": [1, -1, -1, -1]})
    assert [neuron(api.post(network, "step")) for _ in BIPOLAR] == [[1, 1, 1], [0, 2, 0], [1, 1, -1], [1, 1, -1]]
    assert api.post(network, "train")["epoch"] == 2


@pytest.mark.parametrize(("preset", "rate"), [("fausett", 0.5), ("notes", 0.25), ("hagan", 0.25)])
def test_an_adalines_first_epoch_on_or(api, preset, rate):
    network = api.create(
        model="adaline",
        preset=preset,
        dataset={"inputs": BIPOLAR, "targets": [1, 1, 1, -1]},
        settings={"learning_rate": rate},
        weights={"W1": [[0.3, 0.5]], "b1": [0]},
    )
    wanted = [[0.4, 0.6, 0.1], [0.95, 0.05, 0.65], [0.325, 0.675, 1.275], [0.9625, 1.3125, 0.6375]]
    np.testing.assert_allclose([neuron(api.post(network, "step")) for _ in BIPOLAR], wanted, atol=1e-12)


@pytest.mark.parametrize(
    ("dataset", "least_squares"),
    [
        ({"inputs": BINARY, "targets": [1, -1, -1, -1]}, [1, 1, -1.5]),
        ("and_bipolar", [0.5, 0.5, -0.5]),
        ("and", [0.5, 0.5, -0.25]),
    ],
)
def test_an_adaline_on_and_tends_to_the_least_squares_weights(api, dataset, least_squares):
    network = api.create(model="adaline", preset="fausett", dataset=dataset, settings={"batch_size": None})
    state = api.post(network, "train")
    np.testing.assert_allclose(neuron(state), least_squares, atol=1e-9)
    assert state["metrics"]["accuracy"] == 1


def test_hagans_1_2_1_network(api):
    network = api.create(
        model="mlp",
        preset="hagan",
        dataset={"inputs": [1], "targets": [1 + np.sin(np.pi / 4)]},
        settings={"hidden": [2]},
        weights={"W1": [-0.27, -0.41], "b1": [-0.48, -0.13], "W2": [0.09, -0.17], "b2": [0.48]},
    )
    assert api.post(network, "predict", inputs=[1])["outputs"][0][0] == pytest.approx(0.446, abs=5e-4)
    wanted = {"W1": [[-0.265], [-0.420]], "b1": [-0.475, -0.140], "W2": [[0.171, -0.0772]], "b2": [0.732]}
    assert_weights(api.post(network, "step"), 5e-4, **wanted)


def test_the_notes_step_of_backpropagation(api):
    network = api.create(**NOTES)
    assert api.post(network, "predict", inputs=[[0.4, -0.7]])["outputs"][0][0] == pytest.approx(0.322256, abs=5e-7)
    assert_weights(
        api.post(network, "step"),
        1e-12,
        W1=[[0.099053592485, -0.198343786848], [0.402407553607, 0.195786781188]],
        b1=[-0.502366018788, -0.193981115983],
        W2=[[0.179579494736, -0.522092557086]],
        b2=[-0.648542150024],
    )


def test_the_notes_exercise_takes_478_steps(api):
    state = api.post(api.create(**NOTES), "train", target_error=1e-8)
    assert (state["step"], state["status"], state["stopped_by"]) == (478, "converged", "target_error")


def test_xor_has_a_local_minimum(api):
    network = api.create(
        model="mlp",
        preset="notes",
        dataset="xor",
        settings={"hidden": [2], "loss": "half_squared", "batch_size": 4, "batch_reduction": "sum"},
        weights={
            "W1": [[-0.127, -0.845], [-0.936, 0.817]],
            "b1": [0.397, -0.498],
            "W2": [-0.583, 0.531],
            "b2": [0.291],
        },
    )
    assert api.post(network, "train")["status"] == "stopped"
    outputs = api.post(network, "predict", inputs=BINARY[::-1])["outputs"]
    np.testing.assert_allclose(outputs, [[0.018], [0.986], [0.499], [0.500]], atol=1e-3)


def test_an_unscaled_adaline_diverges_and_stays_finite(api):
    dataset = {"inputs": list(range(200)), "targets": list(range(0, 400, 2))}
    network = api.create(model="adaline", preset="fausett", dataset=dataset, settings={"learning_rate": 0.001})
    state = api.post(network, "train")
    assert (state["status"], state["stopped_by"]) == ("diverged", None)
    assert 0 < state["step"] < 400
    assert np.isfinite([*neuron(state), state["metrics"]["error"], *api.get(network, "history")["error"]]).all()
    assert api.get(network) == state
