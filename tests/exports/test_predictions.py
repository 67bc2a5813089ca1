"""The NumPy script and the ONNX model answer as the lab does."""

import ast
import json
import subprocess
import sys

import numpy as np
import onnx
import pytest

from app.engine.layered.model import Layered
from app.engine.memories.memory import Memory
from app.engine.registry import MODELS
from app.lab import notebook
from app.lab.exports.graph import as_onnx
from app.lab.exports.script import as_script
from tests.exports.recipes import RECIPES, create, eventful, on_a_series, with_categories
from tests.test_contract import edit

_WIDE = {"inputs": (np.random.default_rng(1).normal(size=(9, 3)) * [1, 50, 0.01] + [0, 900, 3]).tolist()}
_TWO_BITS = _WIDE | {"targets": [[2, 0], [5, 1], [2, 1]] * 3}
_ONE_HOT = _WIDE | {"targets": np.eye(3).tolist() * 3}
_QUANTITY = _WIDE | {"targets": [[100 * n, -n] for n in range(9)], "derived": ["product"]}
_NOISE = {"name": "random_patterns", "size": 24}


def variant(model, dataset, **settings):
    return {"model": model, "dataset": dataset, "settings": settings}


VARIANTS = [
    *(variant("mlp", _QUANTITY, activation=kind, hidden=[4, 3], slope=0.7) for kind in ("sigmoid", "tanh", "linear")),
    *(variant("mlp", _TWO_BITS, activation=kind, output_activation=kind) for kind in ("relu", "siebert")),
    variant("mlp", _ONE_HOT, output_activation="softmax"),
    variant("mlp", {"inputs": [1, 2, 4], "targets": [3, 1, 9], "derived": ["product", "sines"]}, hidden=[]),
    *(variant("perceptron", data, dead_band=0.1) for data in (_TWO_BITS, _ONE_HOT, "and_bipolar")),
    *(variant("hopfield", _NOISE, **{name: it}) for name, it in [("update", "synchronous"), ("tie", "fire")]),
    variant("hopfield", _NOISE, unit_values="binary", unit_order="random", normalise=True),
    variant("hopfield", "six_units", update="synchronous", rule="pseudo_inverse"),
    variant("hamming", _NOISE, inhibition=0.5, normalise=True),
    variant("associator", "letter_pairs", output="threshold"),
    variant("boltzmann", "uneven"),
    variant("competitive", _WIDE, rule="nearest", normalise=True),
    variant("counterprop", _QUANTITY, winner="dot"),
    variant("kohonen", _ONE_HOT),
    variant("pnn", "iris", priors="equal", sigma=0.05),
]
ALL = RECIPES | {f"{recipe['model']}-{number}": recipe for number, recipe in enumerate(VARIANTS)}
LAYERED = [name for name, recipe in ALL.items() if issubclass(MODELS[recipe["model"]], Layered)]


def ages(name):
    """New, injured in mid-run, and trained."""
    new = notebook.create(seed=7, **ALL[name])
    return new, eventful(new.fork()), notebook.train(new.fork(), max_epochs=40)


def probes(network):
    """Some of its own rows, and others that it has never seen."""
    random, rows = np.random.default_rng(3), network.data.split.inputs[:12]
    low = network.model.task.input_low
    if low is None or isinstance(network.model, Layered):
        return np.vstack([rows, rows + random.normal(size=rows.shape) * rows.std(axis=0) / 2])
    flipped = np.where(random.random(rows.shape) < 0.3, 1 + low - rows, rows)
    unknown = np.where(random.random(rows.shape) < 0.3, (1 + low) / 2, rows)
    others = [flipped, unknown] if isinstance(network.model, Memory) else [flipped[(flipped == 1).any(axis=1)]]
    return np.vstack([rows, *others])


def loaded(network):
    names = {"__name__": "script"}
    exec(as_script(network), names)
    return names


def assert_script_agrees(network, rows):
    script, (outputs, labels) = loaded(network), network.predict(rows)
    np.testing.assert_allclose(script["predict"](rows), outputs, rtol=1e-9, atol=1e-11, strict=True)
    numbers_patterns = isinstance(network.model, Memory) and not network.run.examples.score
    assert script.get("labels", lambda rows: None)(rows) == (None if numbers_patterns else labels)


def assert_onnx_agrees(onnxruntime, network, rows, kind=np.float32):
    content, rows = as_onnx(network), np.array(rows, kind)
    onnx.checker.check_model(content, full_check=True)
    (outputs,) = onnxruntime.InferenceSession(content).run(["outputs"], {"inputs": rows})
    np.testing.assert_allclose(outputs, network.predict(rows.tolist())[0], rtol=2e-7, atol=1e-9)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_script_agrees(name):
    for network in ages(name):
        assert_script_agrees(network, probes(network).tolist())


@pytest.mark.parametrize("name", LAYERED)
def test_onnxruntime_agrees(onnxruntime, name):
    for network in ages(name):
        ran_away = np.abs(network.predict(probes(network).tolist())[0]).max() > 1e30
        assert_onnx_agrees(onnxruntime, network, probes(network), np.float64 if ran_away else np.float32)


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
@pytest.mark.parametrize("cut", [["n0.1"], ["n1.0", "W2.0.1", "b1.1"], ["n2.1"], ["n2.0", "n2.1", "n2.2"]], ids=str)
def test_cut_neurons_stay_cut(onnxruntime, output, cut):
    network = notebook.step(notebook.create(seed=1, **variant("mlp", "iris", output_activation=output)), count=300)
    network = edit(network, lesions=dict.fromkeys(cut, "cut"))
    assert_script_agrees(network, probes(network).tolist())
    assert_onnx_agrees(onnxruntime, network, probes(network))


@pytest.mark.parametrize("name", ["hamming-named", "bam-numbered"])
def test_a_memory_of_0_and_1_also_takes_signs(name):
    network = notebook.train(create(name))
    assert_script_agrees(network, (2 * probes(network) - 1).tolist())


def test_a_net_that_is_zero_on_paper_fires(
    onnxruntime,
):
    network = notebook.create(model="perceptron", dataset="and", weights={"W1": [[-0.1, -0.2]], "b1": [0.3]})
    assert loaded(network)["labels"]([[1, 1]]) == [1]
    assert_onnx_agrees(onnxruntime, network, [[1, 1]])


def test_a_series_and_time_stamps(
    onnxruntime,
):
    series = notebook.step(on_a_series(model="mlp"), count=200)
    assert_script_agrees(series, probes(series).tolist())
    assert_onnx_agrees(onnxruntime, series, probes(series))
    stamps = notebook.create(model="adaline", dataset={"inputs": [1.7e9 + n for n in range(5)], "targets": [*range(5)]})
    assert_onnx_agrees(onnxruntime, notebook.train(stamps), [[1.7e9 + 2.5]], np.float64)


def test_a_huge_matrix_is_packed():
    network = notebook.train(notebook.create(model="hopfield", dataset="shapes_32", seed=1))
    assert len(as_script(network)) < 2_000_000
    assert_script_agrees(network, probes(network)[-2:].tolist())


@pytest.mark.parametrize("name", ["=1+1", "<b>", '"""; raise SystemExit(1) #', "coding: rot13 \\", "a'\u2028\u202eb"])
def test_the_users_words_stay_text(onnxruntime, name):
    network = notebook.step(with_categories(model="mlp", name=name), count=200)
    script, rows = loaded(network), [["blue\n#", 35, "big", 2], ["=red", 7.5, "small", 0]]
    assert (script["NAME"], script["INPUTS"][1:3]) == (name, ['"""\nraise SystemExit', "=1+1"])
    assert_script_agrees(network, rows)
    with pytest.raises(ValueError, match="'pink' is not one of"):
        script["predict"]([["pink", 1, "big", 2]])
    notes = {it.key: json.loads(it.value) for it in onnx.load_from_string(as_onnx(network)).metadata_props}
    assert (notes["name"], notes["classes"], notes["inputs"][0]) == (name, ["no", "yes"], "colour = =red")
    assert_onnx_agrees(onnxruntime, network, network.checked(rows))


def test_a_downloaded_script_is_short_and_runs_with_numpy_alone(api, tmp_path):
    network = api.post(api.create(model="mlp", dataset="iris", seed=1, name='"""é'), "train", max_epochs=50)
    script = api.request("GET", f"/networks/{network['id']}/export?format=python").content
    (tmp_path / "net.py").write_bytes(script)
    printed = subprocess.check_output([sys.executable, "-I", "net.py"], cwd=tmp_path, text=True)
    assert printed.endswith(f"{['setosa'] * 4}\n")
    assert [ast.unparse(it) for it in ast.parse(script).body if "import" in ast.unparse(it)] == ["import numpy as np"]
    assert script.count(b"\n") < 80


def test_onnx_is_opset_17_and_other_models_are_told_what_to_use(api):
    def export(model):
        return api.request("GET", f"/networks/{api.create(model=model, dataset='xor')['id']}/export?format=onnx")

    assert [it.version for it in onnx.load_from_string(export("mlp").content).opset_import] == [17]
    assert (export("kohonen").status_code, "use python" in export("kohonen").json()["detail"]) == (422, True)
