"""Each fault is named, its remedy cures it, and healthy runs are left in peace."""

import itertools
import re

import numpy as np
import pytest

from app.data.built_in import BUILT_IN
from app.engine.diagnoses.separability import separable
from app.lab.data import Shelf
from app.lab.editing import start
from app.lab.network import Goal
from app.lab.requests import NewNetwork
from app.web.access import COOKIE

RAMP = {"inputs": list(range(200)), "targets": list(range(0, 400, 2))}
WAVE = {"inputs": np.linspace(-1, 1, 20).tolist(), "targets": (70 * np.sin(np.linspace(-2, 2, 20))).tolist()}
FAR_XOR = {"inputs": [[800, 800], [800, 900], [900, 800], [900, 900]], "targets": [0, 1, 1, 0]}
LOCAL_MINIMUM = {
    "model": "mlp",
    "dataset": "xor",
    "settings": {
        "hidden": [2],
        "activation": "sigmoid",
        "batch_size": 4,
        "batch_reduction": "sum",
        "learning_rate": 0.5,
        "momentum": 0,
    },
    "weights": {
        "W1": [[-0.127, -0.845], [-0.936, 0.817]],
        "b1": [0.397, -0.498],
        "W2": [[-0.583, 0.531]],
        "b2": [0.291],
    },
}
NOISY = {"name": "double_moon", "size": 120, "noise": 0.6, "test_share": 0.6}


def mlp(dataset, **settings):
    return {"model": "mlp", "dataset": dataset, "settings": settings}


def found(state):
    return {it["code"]: it for it in state["diagnoses"]}


FAULTS = {
    "perceptron on xor": ("not_separable", {"model": "perceptron", "dataset": "xor"}),
    "silva's perceptron on xor": ("not_separable", {"model": "perceptron", "dataset": "xor", "preset": "silva"}),
    "perceptron on iris": ("not_separable", {"model": "perceptron", "dataset": "iris"}),
    "adaline on circles": ("not_separable", {"model": "adaline", "dataset": "circles"}),
    "no hidden layer": ("not_separable", mlp("xor", hidden=[])),
    "linear hidden layer": ("not_separable", mlp("xor", activation="linear")),
    "adaline, large data": ("diverged", {"model": "adaline", "dataset": RAMP, "settings": {"scaling": "none"}}),
    "adaline, high rate": ("diverged", {"model": "adaline", "dataset": "and", "settings": {"learning_rate": 3}}),
    "adaline, summed batch": (
        "diverged",
        {
            "model": "adaline",
            "dataset": "blobs",
            "settings": {"batch_size": None, "batch_reduction": "sum", "learning_rate": 0.1},
        },
    ),
    "mlp, high rate": ("diverged", mlp("sine", learning_rate=5)),
    "mlp, large data": ("diverged", mlp(RAMP, activation="linear", scaling="none")),
    "unstable momentum": ("diverged", mlp("sine", past_momentum=[0.5])),
    "overshooting penalty": ("diverged", mlp("xor", learning_rate=0.3, l2=10, momentum=0)),
    "local minimum": ("stalled", LOCAL_MINIMUM),
    "one hidden neuron": ("stalled", mlp("xor", hidden=[1])),
    "zero weights": ("stalled", mlp("xor", initialiser="zeros")),
    "tiny rate": ("stalled", mlp("xor", learning_rate=1e-7)),
    "heavy penalty": ("stalled", mlp("xor", l2=0.5)),
    "tight limit": ("stalled", mlp("xor", weight_limit=0.1)),
    "large inputs": ("saturated", mlp(FAR_XOR, scaling="none")),
    "large weights": ("saturated", mlp("xor", hidden=[5]) | {"weights": {"b1": [30, -30, 30, 30, -30]}}),
    "stuck output": ("saturated", mlp("xor") | {"weights": {"b2": [-40]}}),
    "dead relus": ("saturated", mlp("xor", activation="relu") | {"weights": {"b1": [-5] * 5}}),
    "wide targets": ("unreachable_targets", mlp(WAVE, output_activation="tanh", scaling="none")),
    "bipolar targets": ("unreachable_targets", mlp("xor_bipolar") | {"preset": "notes"}),
    "negative targets": ("unreachable_targets", mlp("sine", output_activation="relu", scaling="none")),
    "softmax on bits": (
        "unreachable_targets",
        mlp(
            {"inputs": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [[0, 0], [0, 1], [0, 1], [1, 1]]},
            output_activation="softmax",
        ),
    ),
    "strong penalty": ("unstable_penalty", mlp("xor", learning_rate=0.3, l2=10)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_is_named_and_its_remedy_cures_it(api, fault):
    code, recipe = FAULTS[fault]
    network = api.create(**recipe, seed=1)
    ill = api.post(network, "train")
    assert ill["status"] != "converged"
    api.patch(network, **found(ill)[code]["remedy"]["change"])
    cured = api.post(network, "train")
    assert cured["diagnoses"] == []
    assert cured["metrics"].get("accuracy", 1) > 0.97
    assert cured["metrics"]["error"] < 0.04


@pytest.mark.parametrize("seed", range(3))
def test_overfitting_and_its_cure(api, seed):
    network = api.create(**mlp(NOISY, hidden=[24], learning_rate=0.05), seed=seed)
    ill = api.post(network, "train")
    api.patch(network, **found(ill)["overfitting"]["remedy"]["change"])
    cured = api.post(network, "train")
    assert cured["diagnoses"] == []
    assert cured["metrics"]["test_error"] < 0.8 * ill["metrics"]["test_error"]


def test_a_diverged_adaline_names_the_step_and_the_stable_rate(api):
    network = api.create(model="adaline", dataset=RAMP, settings={"scaling": "none", "learning_rate": 0.001})
    state = api.post(network, "train")
    message = found(state)["diverged"]["message"]
    assert state["status"] == "diverged"
    assert np.isfinite(state["weights"]["W1"]).all()
    assert f"step {state['step'] + 1}." in message
    assert "scale" in message and "below 5e-5" in message


def test_a_slow_divergence_is_named_before_it_overflows(api):
    network = api.create(model="adaline", dataset="and_bipolar", seed=1, settings={"learning_rate": 0.8})
    state = api.post(network, "train", max_epochs=30)
    assert state["status"] == "stopped"
    assert "is diverging" in found(state)["diverged"]["message"]


def test_warnings_come_before_the_first_step(api):
    penalised = api.create(**mlp("xor", learning_rate=0.3, l2=10))
    assert "= -2 at each update" in found(penalised)["unstable_penalty"]["message"]
    message = found(api.create(**FAULTS["wide targets"][1]))["unreachable_targets"]["message"]
    assert "out of reach" in message and "linear output, or scaling" in message


def test_a_local_minimum_is_stalled_and_never_converged(api):
    network = api.create(**LOCAL_MINIMUM)
    state = api.post(network, "train", max_epochs=10_000)
    outputs = api.post(network, "predict", inputs=[[0, 0], [0, 1], [1, 0], [1, 1]])["outputs"]
    assert np.ravel(outputs) == pytest.approx([0.018, 0.986, 0.499, 0.500], abs=1e-3)
    assert (state["status"], list(found(state))) == ("stopped", ["stalled"])


@pytest.mark.parametrize(("dataset", "status"), [("xor", "stopped"), ("and", "converged")])
def test_least_change_converges_only_if_the_network_has_learned(api, dataset, status):
    network = api.create(**LOCAL_MINIMUM | {"dataset": dataset})
    state = api.post(network, "train", min_error_change=1e-6, target_error=None, max_epochs=100_000)
    assert (state["status"], state["stopped_by"]) == (status, "min_error_change")
    assert ("stalled" in found(api.get(network))) == (status == "stopped")


def test_damage_to_a_long_trained_network_is_not_a_stall(api):
    network = api.create(**mlp({"name": "sine", "size": 40}), seed=1)
    api.post(network, "train", target_error=None)
    assert api.patch(network, weights={"b2": [3]})["diagnoses"] == []
    assert api.post(network, "step", unit="epoch")["diagnoses"] == []


def test_a_run_stopped_on_a_plateau_goes_on_without_the_rule(api):
    network = api.create(**mlp("xor", momentum=0, learning_rate=0.5), seed=1, stop={"min_error_change": 1e-3})
    state = api.post(network, "train", min_error_change=1e-3)
    patched = api.patch(network, **found(state)["stalled"]["remedy"]["change"])
    assert patched["stop"]["min_error_change"] is None
    assert api.post(network, "train", **patched["stop"])["status"] == "converged"


def test_a_perceptron_on_xor_stops_at_the_limit_and_says_why(api):
    network = api.create(model="perceptron", dataset="xor")
    state = api.post(network, "train", max_epochs=20)
    assert state["stopped_by"] == "max_epochs"
    assert found(state)["not_separable"]["message"].startswith("No straight line separates these rows")
    spoken = api.call("GET", f"/networks/{network['id']}", headers={"Accept-Language": "pt-BR"})
    assert found(spoken)["not_separable"]["message"].startswith("Nenhuma reta separa")


@pytest.mark.parametrize("scaling", ["auto", "minmax", "standard"])
@pytest.mark.parametrize(
    ("inputs", "targets", "notes"),
    [
        ([[0, 7], [1, 7], [2, 7], [3, 7]], [0, 0, 1, 1], {"constant_input": "x₂ is 7 "}),
        ([[3, 4]] * 100, [1] * 100, {"constant_input": "x₁, x₂ are", "constant_target": "same target"}),
        ([[0, 1], [1, 0], [2, 5]], ["a"] * 3, {"constant_target": "same target"}),
        ([[row, *[0] * 7] for row in range(4)], [0, 0, 1, 1], {"constant_input": "x₆ and 2 more"}),
    ],
    ids=["column", "rows", "class", "many"],
)
def test_constant_data_is_named_and_still_trains(api, inputs, targets, notes, scaling):
    network = api.create(**mlp({"inputs": inputs, "targets": targets}, scaling=scaling), seed=1)
    assert found(network).keys() == notes.keys()
    assert all(words in found(network)[code]["message"] for code, words in notes.items())
    assert api.post(network, "train")["status"] == "converged"
    page = api.client.get(f"/networks/{network['id']}", headers={"Cookie": f"{COOKIE}={api.token}"}).text
    assert 'class="plot' in page and not re.search(r"\b(nan|inf)\b", page)


@pytest.mark.parametrize(("inputs", "count"), [(2, 14), (3, 104)])
def test_the_number_of_separable_boolean_functions(inputs, count):
    rows = np.array(list(itertools.product([0.0, 1.0], repeat=inputs)))
    truths = itertools.product([False, True], repeat=len(rows))
    assert sum(separable(rows, np.array(truth), seconds=60) for truth in truths) == count


def test_one_stray_row_among_many_is_found():
    inputs = np.random.default_rng(0).normal(size=(20_000, 5))
    nets = inputs @ [1, -2, 3, 0, 1] - 0.5
    assert separable(inputs * 1e6, nets > 0, seconds=60) is True
    stray = np.abs(nets - 1).argmin()
    assert separable(inputs, (nets > 0) != (np.arange(len(nets)) == stray), seconds=60) is False
    assert separable(inputs, nets > 0, seconds=0) is None


SETS = ["xor", "parity", "and_bipolar", "blobs", "three_blobs", "circles", "double_moon", "sine", "t_against_h", "iris"]
HEALTHY = [
    *(mlp(name) for name in SETS),
    *(mlp(name, optimizer=method) for name in ("xor", "circles") for method in ("adam", "rprop")),
    *(mlp(name) | {"preset": book} for name in ("xor", "parity") for book in ("notes", "hagan")),
    mlp("iris", output_activation="softmax"),
    mlp("blobs", activation="relu"),
    mlp({"name": "blobs", "noise": 0.6, "size": 600}),  # its error levels off high, at the noise
    mlp({"name": "sine", "noise": 0.4}),
    *({"model": "perceptron", "dataset": name} for name in ("and", "or_bipolar", "blobs", "t_against_h")),
    *({"model": "adaline", "dataset": name} for name in ("and", "or_bipolar", "blobs", "sine")),
]


@pytest.mark.parametrize("recipe", HEALTHY, ids=lambda recipe: " ".join(map(str, recipe.values())))
def test_healthy_runs_get_no_diagnosis_at_any_stage(recipe):
    shelf = Shelf()
    choice = recipe["dataset"] if isinstance(recipe["dataset"], dict) else {"name": recipe["dataset"]}
    choice = choice | {"test_share": BUILT_IN[choice["name"]].test_share}
    for seed in range(3 if choice["test_share"] else 10):
        network = start(NewNetwork(**recipe | {"dataset": choice}, seed=seed), shelf)
        for epoch in (0, 1, 3, 10, 30, 100, 300, 1000, 2000, 3000, 5000, 10_000):
            network.reach(Goal(until_epoch=epoch, rules=network.rules()))
            assert network.diagnoses() == [], (seed, epoch)
            if network.status != "ready":
                break
