import asyncio

import pytest
from starlette.websockets import WebSocketDisconnect

from app.lab import arithmetic
from app.store.networks import Stale
from app.web.access import COOKIE
from tests.client import Api
from tests.server import until


def connect(api, network, **headers):
    return api.client.websocket_connect(
        f"/live/lab?id={network['id']}", headers={"cookie": f"{COOKIE}={api.token}", **headers}
    )


def answer(socket, **command):
    socket.send_json(command)
    socket.send_json({"do": "shown"})
    return socket.receive_json()["content"]


def test_another_site_gets_no_socket(api):
    network = api.create(model="mlp", dataset="xor")
    with pytest.raises(WebSocketDisconnect), connect(api, network, origin="http://elsewhere.test"):
        pass


def test_a_deleted_network_and_another_workspaces_only_send_the_page_away(api):
    kept, deleted = (api.create(model="mlp", dataset="xor") for _ in range(2))
    api.call("DELETE", f"/networks/{deleted['id']}")
    for caller, network in [(Api(api.client), kept), (api, deleted)]:
        with connect(caller, network) as socket:
            assert socket.receive_json() == {"go": "/networks"}
            with pytest.raises(WebSocketDisconnect):
                socket.receive_json()


def test_another_workspace_gets_no_page(api):
    network, stranger = api.create(model="mlp", dataset="xor"), Api(api.client)
    for caller, status in [(api, 200), (stranger, 404)]:
        assert (
            api.client.get(f"/networks/{network['id']}", headers={"cookie": f"{COOKIE}={caller.token}"}).status_code
            == status
        )


def test_a_page_that_is_behind_gets_only_the_newest_frame(api):
    network = api.create(model="mlp", dataset="xor")
    with connect(api, network) as socket:
        assert 'id="step-now">0<' in socket.receive_json()["content"]
        for _step in range(5):
            api.post(network, "step")
        socket.send_json({"do": "shown"})
        assert 'id="step-now">5<' in socket.receive_json()["content"]


def test_a_frame_whose_past_is_replaced_meanwhile_gives_way_to_the_next(api, monkeypatch):
    network, usual, failed = api.post(api.create(model="mlp", dataset="xor"), "step"), arithmetic.last_step, []

    def gone_once(network):
        if failed:
            return usual(network)
        failed.append(True)
        raise Stale

    monkeypatch.setattr(arithmetic, "last_step", gone_once)
    with connect(api, network) as socket:
        socket.receive_json()
        socket.send_json({"do": "view", "tab": "arithmetic"})
        socket.send_json({"do": "shown"})
        until(lambda: failed)
        api.post(network, "step")
        while 'id="step-now">2<' not in (frame := socket.receive_json()["content"]):
            socket.send_json({"do": "shown"})
        assert "<math" in frame


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ({"do": "set", "name": "settings.hidden", "value": "5000"}, "must be at most 1024"),
        ({"do": "set", "name": "settings.hidden", "value": "1000 1000"}, "the limit is 500000"),
        ({"do": "set", "name": "dataset.name", "value": "nine"}, "dataset is nine"),
        ({"do": "weight", "part": "W9.0.0", "value": "1"}, "has no weight"),
        ({"do": "lesion", "part": "n7.0", "kind": "cut"}, "has no part"),
        ({"do": "rewind", "value": 10}, "has steps from 0 to 0"),
        ({"do": "probe", "value": "1 2 3"}, "takes 2"),
        ({"do": "view", "digits": 99}, "must be at most 15"),
        ({"do": "paste", "text": "{"}, "not valid JSON"),
    ],
)
def test_a_refused_command_is_explained_and_changes_nothing(api, command, complaint):
    network = api.create(model="mlp", dataset="xor")
    with connect(api, network) as socket:
        socket.receive_json()
        assert complaint in answer(socket, **command)
    assert api.get(network) == network


def pick(api, network, model):
    api.client.portal.call(api.client.app.state.lab.warmup.ready, model)  # or the answer would be a progress bar
    with connect(api, network) as socket:
        socket.receive_json()
        answer(socket, do="set", name="model", value=model)
    return api.get(network)


@pytest.mark.parametrize(
    ("model", "preset"), [("kohonen", "silva"), ("lvq", "silva"), ("oja", "silva"), ("rbf", "silva"), ("art", None)]
)
def test_own_data_stay_when_a_model_that_takes_them_is_picked(api, model, preset):
    rows = {"inputs": [[0, 1], [2, 5], [3, 3]], "targets": [1, 2, 3]}
    network = api.create(model="mlp", dataset=rows, preset="silva")
    picked = pick(api, network, model)
    assert (picked["model"], picked["dataset"], picked["preset"]) == (model, network["dataset"], preset)


def test_a_model_that_cannot_take_own_data_opens_on_its_example(api):
    picked = pick(api, api.create(model="kohonen", dataset={"inputs": [[0, 1], [2, 5]]}), "lvq")
    assert (picked["model"], picked["dataset"]) == ("lvq", "double_moon")


def test_a_typed_vigilance_sorts_the_rows_again(api):
    rows = [[1, 1, 1, 0], [1, 1, 0, 1]]
    network = api.create(model="art", preset="silva", dataset={"inputs": rows}, settings={"vigilance": 0.5})
    assert api.post(network, "train")["weights"]["templates"] == [[1, 1, 0, 0]]
    with connect(api, network) as socket:
        socket.receive_json()
        answer(socket, do="set", name="settings.vigilance", value="0,9")
    assert api.post(network, "train")["weights"]["templates"] == rows


def test_a_model_that_is_still_compiling_shows_progress_and_holds_up_no_other(api, monkeypatch):
    stored, network = api.create(model="oja", dataset="cloud"), api.create(model="mlp", dataset="xor")
    compiled = asyncio.Event()
    monkeypatch.setitem(api.client.app.state.lab.warmup._ready, "oja", compiled)
    monkeypatch.setattr("app.web.pages.lab._PATIENCE_SECONDS", 0)
    opened = api.client.get(f"/networks/{stored['id']}", headers={"cookie": f"{COOKIE}={api.token}"})
    assert "<progress" in opened.text
    with connect(api, network) as socket:
        socket.receive_json()
        try:
            assert 'id="compiling"' in answer(socket, do="set", name="model", value="oja")
            assert api.post(api.create(model="mlp", dataset="xor"), "step")["step"] == 1
        finally:
            api.client.portal.call(compiled.set)
        socket.send_json({"do": "shown"})
        assert 'id="compiling"' not in socket.receive_json()["content"]
    assert api.get(network)["model"] == "oja"


def test_commands_past_the_size_that_may_wait_are_dropped(api, monkeypatch):
    network, compiled = api.create(model="mlp", dataset="xor"), asyncio.Event()
    api.client.portal.call(api.client.app.state.lab.warmup.ready, "adaline")
    monkeypatch.setitem(api.client.app.state.lab.warmup._ready, "adaline", compiled)
    with connect(api, network) as socket:
        socket.receive_json()
        socket.send_json({"do": "set", "name": "model", "value": "adaline"})  # holds up those after it
        try:
            for _step in range(4):
                socket.send_json({"do": "step", "padding": " " * 900_000})
            answer(socket, do="dismiss")  # a frame comes only once all of that has been read
        finally:
            api.client.portal.call(compiled.set)
        until(lambda: api.get(network)["step"] >= 2)
        socket.send_json({"do": "echo"})
        while "echo" not in socket.receive_json():
            pass
    assert api.get(network)["step"] == 2
