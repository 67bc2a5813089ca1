import math
import statistics

import pytest
from scipy.stats import binomtest

from app.engine.registry import MODELS
from app.main import app
from tests.api.openapi import operations
from tests.client import Api
from tests.experiments.doing import XOR, finish, run, start, trials
from tests.server import until

ENDING = ("epoch", "step", "status", "stopped_by", "metrics", "settings")
LONG = {"max_epochs": 100_000_000, "target_error": None}
IRIS = {"model": "mlp", "dataset": {"name": "iris", "test_share": 0.2, "validation_share": 0.2}, "seed": 4}


def assert_same_end(state, trial):
    assert {key: state[key] for key in ENDING} == {key: trial[key] for key in ENDING}


def test_each_trial_is_what_a_network_of_its_own_would_give(api):
    path = run(api, stop={"max_epochs": 300}, repeats=3, vary={"learning_rate": [0.1, 0.5], "hidden": [2, [3, 2]]})
    found = trials(api, path)
    assert [(it["seed"], *it["varied"].values()) for it in found] == [
        (seed, rate, hidden) for rate in (0.1, 0.5) for hidden in ([2], [3, 2]) for seed in (1, 2, 3)
    ]
    for trial in found:
        fresh = api.create(**XOR | {"seed": trial["seed"], "settings": trial["varied"]})
        trained, whole = api.post(fresh, "train", max_epochs=300), api.call("GET", f"{path}/trials/{trial['number']}")
        assert_same_end(trained, trial)
        assert (whole["first_weights"], whole["weights"]) == (fresh["weights"], trained["weights"])
        assert whole["history"]["error"] == api.get(trained, "history")["error"]


@pytest.mark.parametrize("model", MODELS)
def test_a_trial_of_any_model_opens_to_the_same_bits(api, model):
    path = run(api, {"model": model, **MODELS[model].example}, stop={"max_epochs": 4}, repeats=3)
    whole, opened = api.call("GET", f"{path}/trials/2"), api.call("POST", f"{path}/trials/2/open")
    assert_same_end(opened, whole)
    assert opened["weights"] == whole["weights"]


def test_the_best_on_validation_is_kept_as_in_the_lab(api):
    path = run(api, IRIS, stop={"patience": 300, "target_error": None}, repeats=4)
    for trial in trials(api, path):
        whole = api.call("GET", f"{path}/trials/{trial['number']}")
        assert_same_end(api.call("POST", f"{path}/trials/{trial['number']}/open"), trial)
        assert trial["metrics"]["validation_error"] <= min(whole["history"]["validation_error"])
        assert whole["test"]["hit_rate"] == trial["metrics"]["test_accuracy"]


def test_momentum_is_compared_from_the_same_first_weights(api):
    path = run(api, XOR | {"preset": "silva"}, stop={"max_epochs": 20}, vary={"momentum": [0, 0.9]})
    plain, heavy = (api.call("GET", f"{path}/trials/{number}") for number in (1, 2))
    assert plain["first_weights"] == heavy["first_weights"]
    assert plain["weights"] != heavy["weights"]


def test_the_summary_agrees_with_scipy_and_the_standard_library(api):
    path = run(api, XOR | {"settings": {"hidden": [2]}}, stop={"max_epochs": 400}, repeats=40)
    found, summary = trials(api, path), finish(api, path)["summary"]
    converged, errors = sum(it["status"] == "converged" for it in found), [it["metrics"]["error"] for it in found]
    assert 0 < converged < 40
    interval = binomtest(converged, 40).proportion_ci(method="wilson")
    assert list(summary["success"].values()) == pytest.approx([converged, 40, converged / 40, *interval])
    quartiles = statistics.quantiles(errors, method="inclusive")
    expected = [40, statistics.mean(errors), statistics.stdev(errors), min(errors), *quartiles, max(errors)]
    assert list(summary["figures"]["error"].values()) == pytest.approx(expected)
    edited = api.call("PATCH", path, {"success": {"figure": "error", "threshold": sorted(errors)[9]}, "name": "<b>"})
    assert (edited["summary"]["success"]["count"], edited["name"]) == (10, "<b>")


@pytest.mark.parametrize(
    ("name", "given", "values"),
    [
        ("learning_rate", {"first": 0.1, "last": 0.4, "step": 0.1}, [0.1, 0.2, 0.3, 0.4]),
        ("learning_rate", {"first": 1, "last": 0.001, "factor": 0.1}, [1, 0.1, 0.01, 0.001]),
        ("hidden", {"first": 2, "last": 4}, [[2], [3], [4]]),
        ("optimizer", ["sgd", "adam"], ["sgd", "adam"]),
    ],
)
def test_values_come_as_lists_or_ranges(api, name, given, values):
    assert [it["settings"][name] for it in trials(api, run(api, stop={"max_epochs": 1}, vary={name: given}))] == values


def test_windows_go_in_step_with_sizes_and_forecast_a_test_table(api):
    wave = "t,level\n" + "".join(f"{t},{2 + math.sin(t / 3):.4f}\n" for t in range(1, 61))
    stored = api.call("POST", "/datasets", files={"file": ("wave.csv", wave)})
    series, test = {"model": "mlp", "dataset": stored["id"], "seed": 1}, {"rows": [[2.9], [2.7], [2.1]]}
    path = run(api, series, stop={"max_epochs": 5}, vary={"window": [3, 6], "hidden": [4, 5]}, paired=True, test=test)
    first, second = (api.call("GET", f"{path}/trials/{number}") for number in (1, 2))
    assert [(len(it["weights"]["W1"]), len(it["weights"]["W1"][0])) for it in (first, second)] == [(4, 3), (5, 6)]
    opened = api.call("POST", f"{path}/trials/2/open")
    for past, figure in (("true", "relative_error"), ("own", "forecast_error")):
        made = api.post(opened, "forecast", past=past, **test)
        assert second["figures"][figure] == pytest.approx(made["relative_error"][0]["mean"])


def test_an_experiment_outlives_the_network_that_it_came_from(api):
    network = api.create(model="adaline", dataset={"inputs": [1, 2, 3], "targets": [3, 5, 7]}, stop={"max_epochs": 9})
    api.patch(network, settings={"learning_rate": 0.03})
    path = run(api, network["id"], repeats=2)
    api.call("DELETE", f"/networks/{network['id']}")
    opened = api.call("POST", f"{path}/trials/1/open")
    assert (opened["seed"], opened["epoch"], opened["settings"]["learning_rate"]) == (network["seed"], 9, 0.03)
    api.call("DELETE", path)
    assert api.call("GET", "/experiments") == []
    assert api.get(opened)["weights"] == opened["weights"]


def test_a_diverged_run_is_a_result(api):
    line = {"model": "adaline", "dataset": {"inputs": [1, 2, 3], "targets": [3, 5, 7]}}
    cells = finish(api, start(api, line, repeats=2, vary={"learning_rate": [0.01, 900]}))["cells"]
    assert (cells[1]["statuses"], cells[1]["success"]["count"]) == ({"diverged": 2}, 0)
    assert "diverged" not in cells[0]["statuses"]


def test_results_come_as_it_runs_and_stay_when_it_is_cancelled(api):
    path = start(api, stop={"target_error": None}, repeats=2, vary={"max_epochs": [5, LONG["max_epochs"]]})
    until(lambda: api.call("GET", path)["done"] == 2)
    assert api.post(api.create(**XOR), "train")["status"] == "converged", "live training has its turn"
    other = Api(api.client)
    assert len(trials(other, run(other, repeats=3))) == 3, "and so has another workspace"
    cancelled = api.call("POST", f"{path}/cancel")
    assert (cancelled["status"], cancelled["done"], cancelled["progress"]) == ("cancelled", 2, 0.5)


def test_a_workspace_runs_only_so_many_at_once(api):
    paths = [start(api, stop=LONG) for _ in range(5)]
    assert api.request("POST", "/experiments", {"network": XOR}).status_code == 409
    for path in paths:
        api.call("DELETE", path)
    run(api)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"repeats": 10_001}, "at most 10000"),
        ({"repeats": 6000, "vary": {"hidden": [2, 3]}}, "12000 runs"),
        ({"vary": {"hidden": list(range(1, 30)), "learning_rate": list(range(1, 20))}}, "551 combinations"),
        ({"repeats": 1000, "stop": LONG}, "minutes of computing"),
        ({"repeats": 1000, "stop": {"max_epochs": 1}, "vary": {"hidden": [[300, 300]]}}, "MB"),
        ({"stop": {"max_epochs": None}}, "needs a last epoch"),
        ({"vary": {"rate": [1]}}, "learning_rate"),
        ({"vary": {"learning_rate": [0.1, -1]}}, "vary.learning_rate[1] is -1"),
        ({"vary": {"learning_rate": [1, 1.0]}}, "twice"),
        ({"vary": {"learning_rate": {"first": 1, "last": 2, "step": 0}}}, "range"),
        ({"vary": {"learning_rate": []}}, "at least 1"),
        ({"vary": {"window": [3]}}, "window"),
        ({"vary": {"hidden": [2, 3], "learning_rate": [1]}, "paired": True}, "same number"),
        ({"test": {"rows": [[1, 2, 3, 4, 5]]}}, "columns"),
    ],
)
def test_what_cannot_be_done_is_refused_before_anything_is_stored(api, asked, cause):
    response = api.request("POST", "/experiments", {"network": XOR} | asked)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert api.call("GET", "/experiments") == []


@pytest.mark.parametrize("call", [it for it in operations(app.openapi()) if "/experiments" in it.path], ids=str)
def test_examples_run_and_only_in_their_own_workspace(api, client, call):
    experiment_id = run(api, stop={"max_epochs": 1}).rpartition("/")[2]
    path = call.path.removeprefix("/api").replace("{experiment_id}", experiment_id).replace("{number}", "1")
    for body in call.examples or [None]:
        if "{experiment_id}" in call.path:
            assert Api(client).request(call.method, path, body).status_code == 404
        assert api.request(call.method, path, body).is_success


def test_another_workspaces_network_cannot_be_repeated(api, client):
    assert Api(client).request("POST", "/experiments", {"network": api.create(**XOR)["id"]}).status_code == 404
