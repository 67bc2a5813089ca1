"""A full disk, a stopped database, a caller that hangs up, and a server that is told to stop."""

import contextlib
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from tests.client import Api
from tests.operating.doing import ENDLESS, XOR, full_disk, live, shows
from tests.server import Server, until


@contextlib.contextmanager
def stopped(postgresql):
    postgresql.stop()
    try:
        yield
    finally:
        postgresql.start()


@pytest.fixture(scope="module", params=["full disk", "stopped database"])
def lab(request, tmp_path_factory):
    """A server, and a fault to give it."""
    folder = tmp_path_factory.mktemp("faults")
    if request.param == "full disk":
        server = Server(folder, database_url=f"sqlite:///{folder}/somalab.db")
        fault = {"fault": lambda: full_disk(server), "status": 507, "words": "disk is full"}
    else:
        postgresql = request.getfixturevalue("postgresql")
        server = Server(folder, database_url=postgresql.url_for(folder))
        fault = {"fault": lambda: stopped(postgresql), "status": 503, "words": "cannot reach its database"}
    with server, server.client() as client:
        yield SimpleNamespace(server=server, api=Api(client), **fault)
    assert "Traceback" not in server.log.read_text()


def stored_step(lab, network):
    return next(it["step"] for it in lab.api.call("GET", "/networks") if it["id"] == network["id"])


def test_a_write_is_refused_in_words_and_works_again_afterwards(lab):
    api, client = lab.api, lab.api.client
    network = api.post(api.create(**XOR), "step")
    with lab.fault():
        refused = api.request("POST", f"/networks/{network['id']}/step")
        assert (refused.status_code, lab.words in refused.json()["detail"]) == (lab.status, True)
        page = client.post("/tokens")
        assert (page.status_code, lab.words in page.text) == (lab.status, True)
        assert client.get("/healthz").status_code == 200
        can_read = lab.status == 507
        assert client.get("/readyz").status_code == (200 if can_read else 503)
        assert f"somalab_database_up {can_read:.1f}" in client.get("/metrics").text
    assert api.get(network) == network
    assert api.post(network, "step")["step"] == 2
    assert "The database failed" in lab.server.log.read_text()


def test_a_training_tells_its_caller_and_goes_on_afterwards(lab):
    api, network = lab.api, lab.api.create(**XOR)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.request, "POST", f"/networks/{network['id']}/train", ENDLESS | {"wait": 200})
        until(lambda: api.get(network)["step"])
        with lab.fault():
            assert (waiting.result().status_code, lab.words in waiting.result().json()["detail"]) == (lab.status, True)
    held_at = api.get(network)["step"]
    until(lambda: stored_step(lab, network) > held_at)
    assert api.post(network, "pause")["stopped_by"] == "user"


def test_live_play_says_why_it_waits_and_goes_on_afterwards(lab):
    api, network = lab.api, lab.api.create(**XOR, stop={"max_epochs": None, "target_error": None})
    with live(lab.server.url, api, network) as page:
        shows(page, "Learning", do="play")
        with lab.fault():
            assert lab.words in shows(page, "Training waits")
        assert "Training waits" not in shows(page, "#notice")
        shows(page, "Paused", do="pause")
    assert stored_step(lab, network) == api.get(network)["step"] > 0


def test_a_pause_that_cannot_be_saved_says_so_and_falls_back_on_the_last_save(lab):
    api, network = lab.api, lab.api.create(**XOR, stop={"max_epochs": None, "target_error": None})
    with live(lab.server.url, api, network) as page:
        shows(page, "Learning", do="play")
        with lab.fault():
            page.send('{"do": "pause"}')
            while "Training waits" in shows(page, lab.words):
                pass
        shows(page, f'id="step-now">{stored_step(lab, network) + 1}<', do="step")


def test_an_experiment_finishes_afterwards(lab):
    api, plan = lab.api, {"network": XOR, "stop": {"max_epochs": 100_000, "target_error": None}, "repeats": 60}
    path = f"/experiments/{api.call('POST', '/experiments', plan)['id']}"
    with lab.fault():
        time.sleep(3)
    assert api.call("GET", f"{path}?wait=250")["status"] == "done"
    assert len(api.call("GET", f"{path}/trials")["trials"]) == 60


def test_a_caller_that_hangs_up_leaves_no_traceback(lab):
    for path, kind in [("/data", "multipart/form-data; boundary=x"), ("/api/networks", "application/json")]:
        with socket.create_connection(("127.0.0.1", lab.server.port)) as caller:
            caller.sendall(f"POST {path} HTTP/1.1\r\nHost: lab\r\nContent-Type: {kind}\r\n".encode())
            caller.sendall(b"Content-Length: 1000\r\n\r\n--x\r\n")
        until(lambda path=path: f'route="POST {path}",status="400"' in lab.api.client.get("/metrics").text)
    assert "Traceback" not in lab.server.log.read_text()


@pytest.mark.parametrize("word", [signal.SIGTERM, signal.SIGINT], ids=lambda word: word.name)
def test_a_server_that_is_told_to_stop_saves_its_runs_and_answers_who_waits(tmp_path, word):
    with Server(tmp_path) as server, server.client() as client, ThreadPoolExecutor() as pool:
        api = Api(client)
        trained, played = (api.create(**XOR, stop={"max_epochs": None, "target_error": None}) for _ in range(2))
        waiting = pool.submit(api.post, trained, "train", **ENDLESS | {"wait": 200})
        plan = {"network": XOR, "stop": {"max_epochs": 10**8, "target_error": None}, "repeats": 1}
        awaited = pool.submit(api.call, "POST", "/experiments?wait=200", plan)
        until(lambda: api.call("GET", "/experiments"))
        with live(server.url, api, played) as page:
            shows(page, "Learning", do="play")
            seen = until(lambda: api.get(trained)["step"] and api.get(played)["step"])
            os.killpg(server.process.pid, word)  # as a terminal or systemd does, to its subprocess too
            with pytest.raises(ConnectionClosed) as closed:
                shows(page, "never")
        assert closed.value.rcvd.code == 1012  # on which a page connects again
        answered = waiting.result()
        assert awaited.result()["status"] == "running"
        server.process.wait(120)
        server.start()
        assert api.get(trained) == answered
        assert (answered["status"], api.get(played)["status"]) == ("ready", "ready")
        assert api.get(played)["step"] >= seen
    assert [line for line in server.log.read_text().splitlines() if " INFO: " not in line] == []
