import re

import pytest

from app.engine.registry import MODELS
from app.lab import shares
from app.lab.replay import Sight
from app.web.access import COOKIE
from app.web.pages.commands import COMMANDS
from app.web.pages.onlooking.grants import GRANTS
from app.web.pages.onlooking.session import ALLOWED
from tests.client import Api

OWN = {"inputs": [[0, 1], [2, 5], [3, 3], [1, 0]], "targets": ["a", "b", "b", "a"]}
RUN = ("weights", "step", "newest_step", "metrics", "settings", "status", "lesions", "name")


def the_run(state):
    return {name: state[name] for name in RUN}


def until(socket, text, **command):
    """The first frame after the command that holds the text."""
    if command:
        socket.send_json(command)
    while True:
        frame = socket.receive_json()
        if "go" in frame:
            return frame
        socket.send_json({"do": "shown"})
        if text in frame["content"]:
            return frame["content"]


def at(step):
    return f'id="step-now">{step}<'


@pytest.fixture
def edited(api):
    """Twenty steps on its own data, with a weight set by hand at the eighth."""
    network = api.post(api.create(model="mlp", dataset=OWN, settings={"hidden": [2]}, name="<b>mine"), "step", count=8)
    api.patch(network, weights={"b1": [0.7531, 0]})
    return api.post(network, "step", count=12)


def test_a_link_shows_the_run_as_it_was_even_once_the_network_is_gone(api, client, edited):
    token, history = api.post(edited, "shares")["token"], api.get(edited, "history")
    api.post(edited, "step")
    api.call("DELETE", f"/networks/{edited['id']}")
    assert the_run(client.get(f"/api/shared/{token}").json()) == the_run(edited)
    assert client.get(f"/api/shared/{token}/history").json() == history


@pytest.mark.parametrize("model", MODELS)
def test_a_copy_rewinds_and_goes_on_like_the_original(api, client, model):
    network, other = api.post(api.create(model=model, **MODELS[model].example), "step", count=3), Api(client)
    token = api.post(network, "shares")["token"]
    usable = re.sub(r"<input [^>]* (readonly|hidden)>", "", client.get(f"/view/shared/{token}").text)
    assert set(re.findall(r'"do": "(\w+)"', usable)) <= ALLOWED.keys(), "the page offers what it would refuse"
    twin = other.call("POST", f"/shared/{token}/copy")
    for action, body in [("rewind", {"step": 1}), ("step", {"count": 5})]:
        assert the_run(other.post(twin, action, **body)) == the_run(api.post(network, action, **body))


def test_a_copy_has_its_own_data_and_outlives_the_link(api, client, edited):
    share, other = api.post(edited, "shares"), Api(client)
    twin = other.call("POST", f"/shared/{share['token']}/copy")
    expected = [the_run(api.post(edited, "rewind", step=9)), api.post(edited, "predict", inputs=OWN["inputs"])]
    api.call("DELETE", f"/shares/{share['id']}")
    api.call("DELETE", f"/networks/{edited['id']}")
    assert [the_run(other.post(twin, "rewind", step=9)), other.post(twin, "predict", inputs=OWN["inputs"])] == expected
    assert other.call("GET", f"/datasets/{twin['dataset']}/rows")["rows"][1] == [2, 5, "b"]


def test_only_the_owner_lists_and_revokes_and_revoking_closes_an_open_page(api, client, edited):
    share, other = api.post(edited, "shares"), Api(client)
    path = f"/view/shared/{share['token']}"
    assert other.call("GET", "/shares") == []
    assert other.request("DELETE", f"/shares/{share['id']}").status_code == 404
    assert [(it["id"], it["step"], "token" in it) for it in api.call("GET", "/shares")] == [(share["id"], 20, False)]
    assert client.get("/api/networks", headers={"Authorization": f"Bearer {share['token']}"}).status_code == 401
    with client.websocket_connect(f"{path}/live") as socket:
        until(socket, at(20))
        api.call("DELETE", f"/shares/{share['id']}")
        assert until(socket, "never") == {"go": path}
    assert [client.get(path).status_code, client.post(f"{path}/copy").status_code] == [404, 404]


def test_links_are_limited(api, edited, monkeypatch):
    monkeypatch.setattr(shares, "MOST_SHARES", 1)
    assert [api.request("POST", f"/networks/{edited['id']}/shares").status_code for _ in range(2)] == [201, 422]


def test_a_links_token_is_stored_only_as_a_hash(server):
    with server.client() as client:
        api = Api(client)
        share = api.post(api.create(model="mlp", dataset="xor"), "shares")
    stored = str(server.query("SELECT * FROM shares"))
    assert share["id"] in stored
    assert share["token"] not in stored


@pytest.fixture
def watched(api, edited, monkeypatch):
    """The address of a grant on the original itself."""
    workspace = api.call("POST", "/tokens")["workspace"]

    async def grant(lab, visitor, key, language):
        return Sight(workspace, edited["id"], "A student", live=True)

    monkeypatch.setitem(GRANTS, "trial", grant)
    return "/view/trial/key"


def test_a_replay_goes_through_the_hand_edit_and_stops_at_the_newest_step(api, client, edited, watched):
    with client.websocket_connect(f"{watched}/live") as socket:
        assert '<circle cx="40.0%"' in until(socket, at(20))
        assert "0.7531" not in until(socket, at(7), do="rewind", value=7)
        assert 'value="0.7531"' in until(socket, at(8), do="step")
        until(socket, at(12), do="step", unit="epoch")
        socket.send_json({"do": "view", "speed": 10})
        until(socket, at(20), do="play")
        socket.send_json({"do": "step"})
        until(socket, at(19), do="back")
    assert api.get(edited) == edited


def test_a_live_sight_follows_until_it_is_moved(api, client, edited, watched):
    with client.websocket_connect(f"{watched}/live") as socket:
        until(socket, at(20))
        api.post(edited, "step")
        until(socket, at(21))
        until(socket, at(20), do="back")
        api.post(edited, "step", count=10)
        until(socket, at(19), do="back")
        until(socket, at(31), do="follow")


def test_not_even_the_owner_can_write_through_a_sight(api, client, edited, watched):
    with client.websocket_connect(f"{watched}/live", headers={"cookie": f"{COOKIE}={api.token}"}) as socket:
        until(socket, at(20))
        for name in COMMANDS.keys() - ALLOWED.keys():
            until(socket, "read-only here", do=name, part="b1.0", value="3", name="name")
            until(socket, "#notice", do="dismiss")
        until(socket, at(0), do="restart")
        until(socket, at(20), do="finish")
    assert api.get(edited) == edited
    assert len(api.call("GET", "/networks")) == 1


def test_a_sight_reveals_nothing_else_of_the_workspace(api, client, edited, watched):
    other = api.create(model="mlp", dataset="xor", name="private-network")
    dataset = api.request("POST", "/datasets", files={"file": ("private-set.csv", b"a,b,c\n1,2,a\n3,4,b\n")}).json()
    page = client.get(watched)
    seen = page.text
    with client.websocket_connect(f"{watched}/live") as socket:
        seen += until(socket, at(20))
        seen += until(socket, 'id="compare"', do="view", tab="history", compare=other["id"])
        seen += until(socket, 'id="test-set"', do="view", tab="test", test=dataset["id"])
    assert [it for it in ("private-", "test-table", "<b>mine", edited["id"], edited["dataset"]) if it in seen] == []
    assert page.headers["referrer-policy"] == "strict-origin"
