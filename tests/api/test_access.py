import pytest

from app.main import app
from app.web.access import COOKIE
from tests.api.openapi import operations
from tests.client import Api

XOR = {"model": "mlp", "dataset": "xor"}
OPEN = {"/healthz", "/readyz", "/api/workspaces", "/api/models", "/api/built-in-datasets"}
OPEN |= {"/api/explore/activations", "/api/explore/neuron"}
OPEN |= {"/api/lessons", "/api/lessons/{lesson_id}"}
OPEN |= {"/api/shared/{token}", "/api/shared/{token}/history"}
CALLS = list(operations(app.openapi()))
ON_A_NETWORK = [call for call in CALLS if "{network_id}" in call.path]


@pytest.mark.parametrize("call", [call for call in CALLS if call.path not in OPEN], ids=str)
def test_without_a_token_the_answer_says_how_to_get_one(client, call):
    client.cookies.clear()
    for headers in ({}, {"Authorization": "Bearer made-up"}):
        response = client.request(call.method, call.path, headers=headers)
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
        assert "POST /api/workspaces" in response.json()["detail"]


@pytest.mark.parametrize("training", [False, True], ids=["at rest", "training"])
@pytest.mark.parametrize("call", ON_A_NETWORK, ids=str)
def test_another_workspaces_network_is_not_found(api, client, call, training):
    state, stranger = api.post(api.create(**XOR), "step"), Api(client)
    if training:
        api.post(state, "train", max_epochs=None, target_error=None, wait=0)
    try:
        for body in call.examples or [None]:
            status = call.send(stranger, state, body).status_code
            assert status == 404, "422 here means that the route needs a body and /docs offers no example of one"
        assert stranger.call("GET", "/networks") == []
        after = api.get(state)
        assert (after["status"], after["name"]) == ("training", "") if training else after == state
    finally:
        api.post(state, "pause")


def test_another_workspaces_data_cannot_be_used(api, client):
    dataset = api.create(model="adaline", dataset={"inputs": [1, 2], "targets": [3, 5]})["dataset"]
    stranger = Api(client)
    assert stranger.request("POST", "/networks", {"model": "adaline", "dataset": dataset}).status_code == 404
    own = stranger.create(**XOR)
    assert stranger.request("PATCH", f"/networks/{own['id']}", {"dataset": dataset}).status_code == 404


def test_a_cookie_and_a_second_token_open_the_same_workspace(api, client):
    path, second = f"/api/networks/{api.create(**XOR)['id']}", api.call("POST", "/tokens")["token"]
    cookie = {"Cookie": f"{COOKIE}={api.token}"}
    assert second != api.token
    assert client.get(path, headers={"Authorization": f"Bearer {second}"}).status_code == 200
    assert client.get(path, headers=cookie).status_code == 200
    assert client.get(path, headers=cookie | {"Authorization": f"Bearer {Api(client).token}"}).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://testserver:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": "http://testserver"}, 201),
    ],
    ids=str,
)
def test_only_our_own_pages_may_write_with_the_cookie(api, client, headers, status):
    response = client.post("/api/networks", json=XOR, headers=headers | {"Cookie": f"{COOKIE}={api.token}"})
    assert response.status_code == status
    assert len(api.call("GET", "/networks")) == (status == 201)


def test_tokens_are_stored_only_as_hashes(server):
    with server.client() as client:
        made = client.post("/api/workspaces").json()
    stored = str([server.query(f"SELECT * FROM {table}") for table in ("workspaces", "tokens")])
    assert made["workspace"] in stored
    assert made["token"] not in stored
