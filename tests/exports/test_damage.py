"""A damaged file is refused by name, or else opens as a network that works. Nothing in between."""

import base64
import json
import os
import zlib
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.lab.exports.saving import as_json
from app.web.access import COOKIE
from tests.exports.recipes import RECIPES, create, eventful, on_a_series, with_categories
from tests.test_contract import rewind

GONE = object()
OTHERS = {"categories": lambda: with_categories(model="mlp"), "series": lambda: on_a_series(model="adaline")}
NUMBERS = [0, 1, -1, 2, 0.5, 7, 300, 1e-300, -1e100, 1e100, 1e308, 2**31, 2**63, 10**400, float("nan"), float("inf")]
WORDS = ["", "x", "\0", "\ud800", "cut", "diverged", "converged", "mlp", "xor", "iris", "none", "target", "split"]
JUNK = [GONE, None, True, [], {}, [[]], [0, 0], {"W.9999.0": "cut"}, {"n1.0": "cut"}, *NUMBERS, *WORDS]


@cache
def exported(name):
    return as_json(rewind(eventful(OTHERS[name]() if name in OTHERS else create(name)), 25))


def place(document, path):
    *way, last = (int(key) if key.lstrip("-").isdigit() else key for key in path.split("."))
    for key in way:
        document = document[key]
    return document, last


def put(parent, key, value):
    if value is GONE:
        del parent[key]
    else:
        parent[key] = json.loads(json.dumps(value))


def send(api, content, **headers):
    body = content if isinstance(content, bytes) else json.dumps(content)
    return api.request("POST", "/networks/import", content=body, headers=headers)


def packed(raw):
    return base64.b64encode(zlib.compress(raw)).decode()


@pytest.mark.parametrize(
    ("name", "path", "value", "named"),
    [
        ("mlp", "version", 2, "version 2, from a newer Soma Lab"),
        ("mlp", "format", "other", "not a Soma Lab network"),
        ("mlp", "state", GONE, "state is required"),
        ("mlp", "recipe.model", "lstm", "no model lstm"),
        ("mlp", "recipe.dataset.name", "0123456789abcdef", "recipe.dataset.name"),
        ("mlp", "state.arrays.W1", GONE, "state.arrays.W1 is required"),
        ("mlp", "state.arrays.W1.shape", [2, 99], "state.arrays.W1 is 2×99"),
        ("mlp", "state.arrays.W1.shape", [10**7, 10**7], "more than 25000000 numbers"),
        ("mlp", "state.arrays.W1.values.0", float("nan"), "state.arrays.W1.values[0] is NaN"),
        ("mlp", "state.arrays.W1.values.0", 1e101, "state.arrays.W1"),
        ("mlp", "state.arrays.W1.values.0", GONE, "state.arrays.W1 must hold"),
        ("mlp", "state.arrays.updates.values", packed(bytes(10**7)), "updates must hold 1 finite"),
        ("mlp", "state.arrays.updates.values", packed(b"\xff" * 8), "updates must hold 1 finite"),
        ("mlp", "state.arrays.updates.values", packed(bytes(8))[:-4], "updates must hold 1 finite"),
        ("mlp", "state.clock.cursor", 4, "state.clock.cursor"),
        ("mlp", "state.clock.batch_start", -1, "state.clock.batch_start is -1"),
        ("mlp", "state.clock.epoch", 3, "state.clock.step"),
        ("mlp", "state.applied", 0, "state.applied"),
        ("mlp", "state.lesions", {"n1.99": "cut"}, "no part n1.99"),
        ("mlp", "newest_step", 10**12, "newest_step"),
        ("mlp", "checkpoints.0", GONE, "checkpoints"),
        ("mlp", "changes.0.weights.W1.0.0", 99, "changes[0].weights.W1"),
        ("mlp", "changes.1.settings.hidden", [99], "changes[1].settings"),
        ("mlp", "first_settings.hidden", [10**6], "hidden"),
        ("mlp", "scaling.inputs.unit.0", 0, "scaling.inputs.unit[0] is 0"),
        ("mlp", "curve.shape", [1, 3], "curve.shape"),
        ("mlp-marquardt", "state.arrays.damping.values.0", -1, "state.arrays.damping"),
        ("kohonen", "first_settings.grid", [100, 100], "grid"),
        ("hopfield", "state.arrays.cut_at.values.0", -5, "state.arrays.cut_at"),
        ("hopfield", "changes.-1.forgotten", 50, "no pattern 50"),
        ("hamming", "changes.2.weights.W.0.0", 10**6, "weights.W"),
        ("art", "state.arrays.outcome.values.0", 64, "state.arrays.outcome"),
        ("art-fuzzy", "state.arrays.templates", {"shape": [4, 4], "values": [0] * 16}, "state.arrays.templates"),
        ("adaptive_kohonen", "state.arrays.W", {"shape": [65, 2], "values": [0] * 130}, "state.arrays.W"),
        ("pnn", "state.arrays.classes.values.0", 10**9, "state.arrays.classes"),
        ("categories", "data.columns.0.cells.values.0", 3, "data.columns[0].cells"),
        ("categories", "data.columns.0.name", "\ud800", "data.columns[0].name"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_the_damage_is_named_and_nothing_is_stored(api, name, path, value, named):
    document = json.loads(exported(name))
    put(*place(document, path), value)
    response = send(api, document)
    assert response.status_code == 422
    assert named in response.json()["detail"]
    assert api.call("GET", "/networks") == []


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"x;y\n1;2", b"\x89PNG\xff", b"[" * 100_000, b"9" * 10_000], ids=lambda it: ascii(it[:8])
)
def test_other_files_are_refused(api, content):
    response = send(api, content)
    assert response.status_code == 422
    assert "JSON" in response.json()["detail"]


@pytest.mark.parametrize(
    ("field", "value", "named"),
    [
        ("changes", lambda: [0] * 5_000_000, "five million items"),
        ("stop", lambda: dict.fromkeys(map(str, range(20_001)), 0), "more than 20000 fields"),
        ("changes", lambda: [{"step": 0, "epoch": 0}] * 2001, "at most 2000 items"),
        ("first_settings", lambda: {"hidden": json.loads("[" * 300 + "]" * 300)}, "32 levels"),
    ],
)
def test_a_file_past_a_limit_is_told_which(api, field, value, named):
    response = send(api, json.loads(exported("mlp")) | {field: value()})
    assert (response.status_code, named in response.json()["detail"]) == (422, True)


def test_a_file_cut_short_is_refused_in_the_users_language(api):
    response = send(api, exported("mlp")[:500], **{"Accept-Language": "pt-BR"})
    assert "cortado: veja a linha 1" in response.json()["detail"]


def mutate(document, random):
    """Walk down to some part, then drop it, nudge it, double it or put something else there."""
    parent = document
    while True:
        key = random.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if parent is document and random.random() < 0.5:
            key = random.choice([name for name in ("state", "changes", "checkpoints") if name in parent])
        old = parent[key]
        if not (old and isinstance(old, dict | list)) or random.random() < 0.08:
            break
        parent = old
    if isinstance(old, int | float) and random.random() < 0.7:
        put(parent, key, random.choice([old + 1, old - 1, -old, old * 2, not old, *NUMBERS]))
    elif isinstance(old, list) and random.random() < 0.6:
        put(parent, key, random.choice([old * 2, old[::-1], old[1:], old[:-1]]))
    else:
        put(parent, key, random.choice(JUNK))


def use(api, network, rows):
    path = f"/networks/{network['id']}"
    calls = [("GET", "/trace", None), ("GET", "/history", None), ("POST", "/predict", {"inputs": rows})]
    calls += [("POST", "/rewind", {"step": step}) for step in (0, min(network["newest_step"], 500))]
    calls += [("POST", "/step", {"count": 20}), ("GET", "/export", None), ("PATCH", "", {"restart": True})]
    page = api.client.get(path, headers={"Cookie": f"{COOKIE}={api.token}"})
    assert page.status_code == 200
    for method, action, body in calls:
        assert api.request(method, path + action, body).status_code in (200, 409, 422)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=int(os.environ.get("MUTATIONS", 150)),
    suppress_health_check=list(HealthCheck),
)
@given(st.sampled_from([*RECIPES, *OTHERS]), st.randoms(use_true_random=True), st.sampled_from([1, 1, 1, 2]))
def test_any_mutation_is_refused_or_works(api, name, random, count):
    document = json.loads(exported(name))
    for _ in range(count):
        mutate(document, random)
    response = send(api, document)
    assert response.status_code in (201, 422)
    if response.status_code == 201:
        use(api, response.json(), [[1] * len(response.json()["scaling"]["inputs"]["unit"])])
