"""A server with an access code."""

import pytest
from fastapi.testclient import TestClient
from starlette.testclient import WebSocketDenialResponse

from app.main import app, create_app
from app.settings import ServerSettings
from app.web.gate import WRONG_CODES_PER_MINUTE
from tests.api.openapi import operations

CODE = "sinapse-ação"
HEADER = {"X-Access-Code": CODE.encode()}


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    with TestClient(create_app(ServerSettings(data_dir=tmp_path_factory.mktemp("gated"), access_code=CODE))) as client:
        yield client


@pytest.fixture
def client(gated):
    gated.cookies.clear()
    return gated


def test_without_it_only_health_and_static_files_answer(client):
    answers = {str(call): client.request(call.method, call.path).status_code for call in operations(app.openapi())}
    assert {call for call, status in answers.items() if status != 401} == {"GET /healthz", "GET /readyz"}
    assert "X-Access-Code" in client.post("/api/workspaces").json()["detail"]
    assert client.get("/metrics").status_code == 401
    assert client.get("/static/icon.svg").status_code == 200
    for method, path in [("GET", "/"), ("GET", "/docs"), ("POST", "/tokens"), ("GET", "/static/../models")]:
        answer = client.request(method, path, headers={"Authorization": "Bearer made-up"})
        assert (answer.status_code, 'name="code"' in answer.text) == (403, True)
    with pytest.raises(WebSocketDenialResponse), client.websocket_connect("/live/lab?id=1"):
        pass


def test_a_program_needs_it_only_for_a_new_workspace(client):
    bearer = {"Authorization": f"Bearer {client.post('/api/workspaces', headers=HEADER).json()['token']}"}
    assert client.get("/api/networks", headers=bearer).json() == []
    assert client.get("/metrics", headers=bearer).status_code == 200
    assert client.post("/api/workspaces", headers=bearer).status_code == 401


def test_a_browser_types_it_once_and_does_not_keep_it(client):
    assert "not this server" in client.post("/access", data={"code": "sinapse"}).text
    assert client.get("/data").status_code == 403
    entered = client.post("/access", data={"code": f" {CODE} "})
    assert "sinapse" not in entered.headers["set-cookie"]
    assert client.get("/data").status_code == 200


def test_guessing_is_slowed_but_those_inside_go_on(tmp_path):
    with TestClient(create_app(ServerSettings(data_dir=tmp_path, access_code=CODE))) as client:
        bearer = {"Authorization": f"Bearer {client.post('/api/workspaces', headers=HEADER).json()['token']}"}
        guesses = (client.post("/api/workspaces", headers={"X-Access-Code": str(n)}) for n in range(1000))
        statuses = [guess.status_code for guess in guesses]
        assert statuses.index(429) >= WRONG_CODES_PER_MINUTE
        assert statuses.count(429) > 500
        assert client.get("/api/networks", headers=bearer).status_code == 200
