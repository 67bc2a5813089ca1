"""The gates and the letters, as courses set them."""

import io

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from tests.experiments.doing import run, trials
from tests.experiments.test_pages import cells, look_at_every_tab, numbers, send, shown

GATES = {"gate": ["and", "or", "xor"]}


@pytest.mark.parametrize("levels", ["", "_bipolar"])
def test_a_varied_gate_gives_the_runs_of_that_gate_alone(api, levels):
    def ends(data, **asked):
        network = {"model": "mlp", "dataset": data + levels, "seed": 1}
        return [it["metrics"] for it in trials(api, run(api, network, repeats=2, stop={"max_epochs": 20}, **asked))]

    assert ends("nand", vary=GATES) == ends("and") + ends("or") + ends("xor")


@pytest.mark.parametrize("model", ["perceptron", "adaline"])
def test_one_neuron_succeeds_on_and_and_or_but_not_on_xor(api, model):
    source = {"network": api.create(model=model, dataset="or")["id"]}
    ticked = [
        it["value"] for it in shown(api, "/experiments/new", **source, vary1="gate").select("[name=values1][checked]")
    ]
    fields = {"vary1": "gate", "values1": ticked, "repeats": "10", "seed": "1"}
    path = send(api, "POST", "/experiments", data=source | fields).headers["HX-Redirect"]
    assert api.call("GET", path, params={"wait": 200})["status"] == "done"
    page = shown(api, path)
    assert [row[:3] for row in cells(page, "means")[1:]] == [
        ["AND", "10", "10"],
        ["OR", "10", "10"],
        ["XOR", "10", "0"],
    ]
    assert "AND; OR; XOR" in page.select_one("#experiment-setup").text
    assert "OR" not in page.h1.text
    look_at_every_tab(api, path)


def test_a_target_error_that_was_asked_for_still_judges_an_adaline(api):
    path = run(api, {"model": "adaline", "dataset": "and"}, stop={"target_error": 0.01, "max_epochs": 500})
    assert shown(api, path).select_one("#success-rate").text == "0%"


def test_the_workbook_has_every_gates_runs_under_its_own_targets(api):
    path = run(api, {"model": "perceptron", "dataset": "and"}, repeats=10, vary=GATES, stop={"max_epochs": 50})

    def sheet(key):
        content = api.request("GET", f"{path}/export?table={key}").content
        return CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()

    assert [row[1] for row in sheet("weights")[1:]] == ["AND"] * 10 + ["OR"] * 10 + ["XOR"] * 10
    for number, truth in enumerate([[0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]], 1):
        head, *rows, _hits = sheet(f"classes-{number}")
        assert (len(head), [row[3] for row in rows]) == (14, truth)


def test_only_a_gate_can_be_varied_into_another(api):
    asked = {"network": {"model": "mlp", "dataset": "iris"}, "vary": GATES}
    answer = api.request("POST", "/experiments", asked)
    assert (answer.status_code, "one of the built-in gates" in answer.text) == (422, True)
    assert not shown(api, "/experiments/new", recipe='{"model": "mlp", "dataset": "iris"}').select("[value=gate]")


def test_letters_are_numbered_and_each_output_shows_why_a_row_has_no_class(api):
    random = np.random.default_rng(0)
    letters, targets = random.choice([-1, 1], (7, 63)), 2 * np.eye(7, dtype=int) - 1
    noisy = letters * random.choice([1, 0, -1], letters.shape, p=[0.7, 0.2, 0.1])
    data = {"inputs": letters.tolist(), "targets": targets.tolist()}
    network = {"model": "perceptron", "dataset": data, "preset": "fausett", "settings": {"dead_band": 20}}
    path = run(api, network, test={"rows": np.c_[noisy, targets].tolist()})

    weights, biases = np.zeros((7, 63)), np.zeros(7)

    def answer(pixels):
        net = pixels @ weights.T + biases
        return np.sign(net) * (abs(net) > 20)

    for _epoch in range(50):
        for pixels, wanted in zip(letters, targets, strict=True):
            change = wanted * (answer(pixels) != wanted)
            weights += np.outer(change, pixels)
            biases += change

    page = shown(api, path, tab="test")
    assert [numbers(row[8:]) for row in cells(page, "outputs")[1:]] == answer(noisy).tolist()
    right = (answer(noisy) == targets).all(axis=1)
    assert 0 < right.sum() < 7
    expected = [[f"#{at}", f"#{at}" if hit else "?"] for at, hit in enumerate(right, 1)]
    assert [row[1:] for row in cells(page, "classes")[1:-1]] == expected
    assert "the hit rate on the test set" in shown(api, path).text
