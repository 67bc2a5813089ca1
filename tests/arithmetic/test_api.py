"""The trace as a client sees it."""

import numpy as np
import pytest

from app.lab.worked_examples import WORKED_EXAMPLES


def opened(api, name):
    return api.create(**WORKED_EXAMPLES[name].recipe.model_dump(exclude_unset=True))


def lines_of(phases):
    return {line["symbol"]: line for phase in phases for line in phase["lines"]}


def columns_of(table):
    return {it["symbol"]: [row["values"][i] for row in table["rows"]] for i, it in enumerate(table["columns"])}


def test_the_notes_example(api):
    network = opened(api, "notes")
    assert api.request("GET", f"/networks/{network['id']}/trace").status_code == 409
    api.post(network, "step")
    trace = api.get(network, "trace")
    lines = lines_of(trace["phases"])
    assert [phase["name"] for phase in trace["phases"]] == [
        *("inputs", "nets", "outputs", "nets", "outputs", "error", "deltas", "deltas", "changes", "changes")
    ]
    assert lines["net1[1]"]["formula"] == "w1[1,1]·x[1] + w1[1,2]·x[2] + b1[1]"
    assert lines["net1[1]"]["numbers"] == "0.1·0.4 + (−0.2)·(−0.7) + (−0.5)"
    assert lines["δ2[1]"]["formula"] == "2·e·y·(1 − y)"
    assert [lines[it]["result"] for it in ("h[1]", "h[2]", "y")] == pytest.approx(
        [0.420676, 0.455121, 0.322256], abs=1e-6
    )
    assert lines["Δw1[2,2]"]["result"] == pytest.approx(-0.00421, abs=5e-6)
    assert trace["weights"]["W2"]["old"] == [[0.2, -0.5]]
    assert trace["weights"]["W2"]["change"][0] == pytest.approx([-0.020420505264, -0.022092557086])
    assert trace["weights"]["W2"]["new"][0] == pytest.approx([0.179579494736, -0.522092557086])


def test_hagans_example(api):
    network = opened(api, "hagan")
    api.post(network, "step")
    lines = lines_of(api.get(network, "trace")["phases"])
    printed = {"y": 0.446, "w1[1,1](new)": -0.265, "w1[2,1](new)": -0.420, "w2[1,1](new)": 0.171, "b2[1](new)": 0.732}
    assert {symbol: lines[symbol]["result"] for symbol in printed} == pytest.approx(printed, abs=1e-3)


def test_fausetts_table(api):
    network = opened(api, "fausett")
    api.post(network, "step", count=4)
    columns = columns_of(api.get(network, "trace/table"))
    assert lines_of(api.get(network, "trace")["phases"])["y"]["reason"] == "since net = −1 < −0.2"
    assert list(columns)[:6] == ["x[1]", "x[2]", "t", "net", "y", "e"]
    assert (columns["net"], columns["y"]) == ([0, 2, 1, -1], [0, 1, 1, -1])
    assert (columns["w[1](new)"], columns["w[2](new)"], columns["b(new)"]) == (
        [1, 0, 0, 0],
        [1, 1, 0, 0],
        [1, 0, -1, -1],
    )


def test_thresholds_are_written_as_such(api):
    network = api.create(model="adaline", dataset="or_bipolar", preset="silva", seed=1)
    after = api.post(network, "step")
    lines = lines_of(api.get(network, "trace")["phases"])
    assert lines["net"]["formula"] == "w[1]·x[1] + w[2]·x[2] − θ"
    assert lines["Δθ"]["formula"] == "η·e·(−1)"
    assert lines["θ(new)"]["result"] == -after["weights"]["b1"][0]


def test_scaled_and_derived_inputs_show_their_origin(api):
    data = {
        "inputs": [[10, 1], [30, 2], [20, 4]],
        "targets": [100, 300, 200],
        "derived": ["squares", "product", "sines"],
    }
    network = api.create(model="adaline", dataset=data, settings={"scaling": "minmax", "shuffle": False})
    api.post(network, "step", count=3)
    lines = lines_of(api.get(network, "trace")["phases"])
    assert [lines[it]["numbers"] for it in ("x[1]", "x[3]", "x[5]", "t")] == [
        *("(20 − 10)/20", "(20^2 − 100)/800", "(20·4 − 10)/70", "(200 − 100)/200")
    ]
    assert lines["x[7]"]["formula"] == "(sin(X[2]) − c[7])/s[7]"
    assert lines["x[3]"]["result"] == 0.375


def test_the_trace_follows_rewinds_edits_and_undoing(api):
    network = api.create(model="mlp", dataset="xor", seed=1)

    def check():
        state, trace = api.get(network), api.get(network, "trace")
        assert trace["step"] == state["step"]
        assert {name: it["new"] for name, it in trace["weights"].items()} == state["weights"]
        assert columns_of(api.get(network, "trace/table"))["b2[1](new)"][-1] == state["weights"]["b2"][0]

    for step in (9, 5):
        api.post(network, "step", count=step)
        check()
    api.post(network, "rewind", step=10)
    check()
    api.patch(network, weights={"b2": [3]}, discard_future=True)
    assert api.get(network, "trace")["notes"] == ["The network was changed by hand after this step."]
    api.post(network, "step", count=4)
    check()
    api.post(network, "undo", discard_future=True)
    api.post(network, "step", count=4)
    check()
    api.patch(network, seed=2)
    api.post(network, "step", count=14)
    check()


def test_a_large_network_is_bounded_but_any_part_can_be_asked_for(api):
    network = api.create(model="mlp", dataset="iris", seed=1, settings={"hidden": [60, 60]})
    api.post(network, "step")
    phases = api.get(network, "trace?limit=5")["phases"]
    assert max(len(phase["lines"]) for phase in phases) == 10
    assert max(phase["left_out"] for phase in phases) == 60 * 61 - 5
    assert list(lines_of(api.get(network, "trace?part=W2.59.58")["phases"])) == ["Δw2[60,59]", "w2[60,59](new)"]
    assert not lines_of(api.get(network, "trace?part=W2.60.0")["phases"])
    assert not api.get(network, "trace/table")["whole"]


def test_a_memory_that_holds_nothing_can_be_asked(api):
    network = api.create(model="hamming", dataset={"inputs": [[1, -1], [-1, 1]]})
    assert api.post(network, "trace/answer", inputs=[1, 1])


def test_any_row_can_be_followed(api):
    network = api.create(model="mlp", dataset="xor", seed=1)
    phases = api.post(network, "trace/answer", inputs=[0.3, 0.9])
    outputs = api.post(network, "predict", inputs=[[0.3, 0.9]])["outputs"]
    assert lines_of(phases)["y"]["result"] == np.squeeze(outputs)
    assert api.request("POST", f"/networks/{network['id']}/trace/answer", {"inputs": [1]}).status_code == 422


def test_an_input_is_named_only_where_the_name_says_more_than_its_symbol(api):
    def names(dataset):
        network = api.post(api.create(model="counterprop", dataset=dataset), "step")
        return [line["note"] for line in api.call("GET", f"/networks/{network['id']}/trace")["phases"][0]["lines"]]

    assert names("iris")[0] == "sepal length"
    assert not any(names("pointer")[:64])
