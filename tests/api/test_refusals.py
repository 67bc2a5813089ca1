"""Bad input gets a problem document that names the cause, and changes nothing."""

import json
import math

import pytest

from app.main import MAX_BODY_BYTES

XOR = {"model": "mlp", "dataset": "xor", "seed": 1}


def send(api, method, path, body):
    """As Python writes JSON, which allows NaN and lone surrogates."""
    return api.request(method, path, content=json.dumps(body), headers={"Content-Type": "application/json"})


def assert_problem(response, status, *causes):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    problem = response.json()
    assert problem["status"] == status and problem["title"]
    for cause in causes:
        assert cause in problem["detail"]


def rows(inputs, targets):
    return {"dataset": {"inputs": inputs, "targets": targets}}


@pytest.mark.parametrize(
    ("fields", "causes"),
    [
        ({"model": "transformer"}, ["transformer", "perceptron"]),
        ({"model": "\ud800"}, ["model"]),
        ({"dataset": "mnist"}, ["mnist", "iris"]),
        ({"dataset": "\ud800"}, ["dataset"]),
        ({"dataset": None}, ["dataset"]),
        ({"colour": "blue"}, ["colour"]),
        ({"preset": "haykin"}, ["haykin", "silva"]),
        ({"seed": -1}, ["seed", "-1", "at least 0"]),
        ({"seed": 2**53}, ["seed", "at most"]),
        ({"name": "two\nlines"}, ["name", "one line"]),
        ({"settings": {"rate": 0.1}}, ["settings.rate", "learning_rate"]),
        ({"settings": {"learning_rate": 0}}, ["settings.learning_rate", "more than 0"]),
        ({"settings": {"learning_rate": math.nan}}, ["settings.learning_rate", "NaN"]),
        ({"settings": {"learning_rate": 10**400}}, ["settings.learning_rate"]),
        ({"settings": {"activation": "swish"}}, ["swish", "tanh"]),
        ({"settings": {"hidden": [4, 0]}}, ["settings.hidden[1]", "at least 1"]),
        ({"settings": {"hidden": [10**9]}}, ["settings.hidden[0]", "1024"]),
        ({"settings": {"hidden": [2] * 17}}, ["settings.hidden", "16"]),
        ({"settings": {"hidden": [1024] * 16}}, ["weights", "500000"]),
        ({"settings": {"output_activation": "softmax"}}, ["two or more outputs"]),
        ({"settings": {"loss": "cross_entropy", "output_activation": "linear"}}, ["sigmoid or softmax"]),
        ({"settings": {"row_tolerance": 0.1, "batch_size": 2}}, ["batch size"]),
        ({"weights": {"W1": [[1, 2]]}}, ["W1", "1×2", "5×2"]),
        ({"weights": {"W9": [[1]]}}, ["W9", "W1, b1, W2, b2"]),
        ({"weights": {"b2": [math.inf]}}, ["weights.b2", "inf"]),
        ({"weights": {"b2": []}}, ["weights.b2", "empty"]),
        ({"dataset": {"name": "spiral", "size": 10**9}}, ["dataset.size", "100000"]),
        ({"dataset": {"name": "parity", "bits": 40}}, ["dataset.bits", "12"]),
        (rows([], []), ["dataset.inputs", "empty"]),
        (rows([[0, 0], [1]], [0, 1]), ["row 2", "length 1", "length 2"]),
        (rows([[0, 0], [1, math.nan]], [0, 1]), ["row 2, column 2", "nan"]),
        (rows([[0, "1,5"]], [0]), ["row 1, column 2", "1,5"]),
        (rows([[0, 0], [1, 1]], [0, 1, 1]), ["2 rows", "has 3"]),
        (rows([0, 1], ["a", None]), ["dataset.targets"]),
        (rows([0, 1], ["a", "\ud800"]), ["dataset.targets", "row 2"]),
        (rows([0, 1], None), ["targets"]),
        (rows([0] * 200_001, [0]), ["200001", "200000"]),
        (rows([[0] * 2001], [0]), ["2001", "2000"]),
        (rows(list(range(300)), list(map(str, range(300)))), ["300 classes", "256"]),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_a_bad_recipe_makes_no_network(api, fields, causes):
    assert_problem(send(api, "POST", "/networks", XOR | fields), 422, *causes)
    assert api.call("GET", "/networks") == []


@pytest.mark.parametrize(
    ("action", "body", "status", "causes"),
    [
        ("step", {"count": 0}, 422, ["count", "at least 1"]),
        ("step", {"unit": "batch"}, 422, ["batch", "epoch"]),
        ("step", {"unit": "epoch", "count": 10**9}, 422, ["at most", "train"]),
        ("train", {"max_epochs": -1}, 422, ["max_epochs"]),
        ("train", {"epochs": 5}, 422, ["epochs"]),
        ("train", {"wait": 601}, 422, ["wait", "600"]),
        ("predict", {"inputs": [[1, 2, 3, 4, 5, 6]]}, 422, ["6", "2"]),
        ("predict", {"inputs": [[1, 2], [3]]}, 422, ["row 2"]),
        ("predict", {"inputs": [[1, math.nan]]}, 422, ["row 1, column 2"]),
        ("predict", {}, 422, ["inputs is required"]),
        ("rewind", {"step": 7}, 422, ["7", "0 to 6"]),
        ("undo", {}, 409, ["no change"]),
        ("fork", {"settings": {"momentum": 1}}, 422, ["settings.momentum", "less than 1"]),
        ("", {"name": "kept?", "settings": {"momentum": 0.5}, "weights": {"b1": [1]}}, 422, ["b1"]),
        ("", {"settings": {"momentum": 0.5}, "lesions": {"n1.5": "cut"}}, 422, ["n1.5"]),
        ("", {"lesions": {"W1.0.0": "burnt"}}, 422, ["burnt", "frozen"]),
        ("", {"dataset": "sine", "model": "perceptron"}, 422, ["quantities"]),
        ("", {"dataset": ""}, 422, ["dataset"]),
        ("", {"model": ""}, 422, ["model"]),
    ],
    ids=str,
)
def test_a_bad_call_leaves_the_network_as_it_was(api, action, body, status, causes):
    state = api.post(api.create(**XOR), "step", count=6)
    path = f"/networks/{state['id']}/{action}".rstrip("/")
    assert_problem(send(api, "POST" if action else "PATCH", path, body), status, *causes)
    assert api.get(state) == state
    assert len(api.call("GET", "/networks")) == 1


def test_an_output_that_overflows_is_refused(api):
    settings = {"hidden": [1, 1], "activation": "linear", "output_activation": "linear"}
    weights = {f"W{layer}": [[1e100]] for layer in (1, 2, 3)} | {f"b{layer}": [0] for layer in (1, 2, 3)}
    network = api.create(model="mlp", settings=settings, weights=weights, **rows([0], [0.5]))
    assert_problem(send(api, "POST", f"/networks/{network['id']}/predict", {"inputs": [0, 1e50]}), 422, "row 2")


@pytest.mark.parametrize(
    ("content", "kind", "status", "cause"),
    [
        (b'{"model": }', "application/json", 422, "character 10"),
        (b"[]", "application/json", 422, "object"),
        (b"\xff\xfe\xfd", "application/json", 400, "could not be read"),
        (b"[" * 100_000, "application/json", 422, "32 levels"),
        (b'{"model": "mlp", "dataset": "xor"}', "application/x-www-form-urlencoded", 422, "Content-Type"),
    ],
    ids=["broken", "list", "binary", "deep", "curl's default type"],
)
def test_a_body_that_cannot_be_read(api, content, kind, status, cause):
    assert_problem(api.request("POST", "/networks", content=content, headers={"Content-Type": kind}), status, cause)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit(api, chunked):
    body = bytes(MAX_BODY_BYTES + 1)
    response = api.request("POST", "/networks", content=iter([body]) if chunked else body)
    assert_problem(response, 413, "50 MB")


def test_unknown_addresses_and_methods(api):
    assert_problem(api.request("GET", "/nothing"), 404)
    assert_problem(api.request("PUT", "/networks"), 405)
    assert_problem(api.request("GET", "/networks?limit=1001"), 422, "limit", "1000")


def test_pause_takes_no_fields(api):
    path = f"/networks/{api.create(model='mlp', dataset='xor')['id']}/pause"
    assert [api.request("POST", path, body).status_code for body in (None, {}, {"seconds": 3})] == [200, 200, 422]
