"""Each limit of docs/limits.md, passed by a little and by a lot, on a server whose memory is capped.

`pytest -sv` prints how long each refusal took.
"""

import json
import os
import re
import resource
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.testclient import WebSocketDenialResponse
from websockets.exceptions import ConnectionClosed, InvalidStatus

from app.lab.intricacy import MAX_DEPTH, is_too_intricate
from app.main import create_app
from app.settings import ServerSettings
from tests.client import Api
from tests.operating.doing import XOR, live, shows
from tests.server import Server, until

HEADROOM_BYTES = 500_000_000
SOCKETS = 5


def as_json(body):
    content = body if isinstance(body, bytes) else json.dumps(body, separators=(",", ":")).encode()
    return {"content": content, "headers": {"Content-Type": "application/json"}}


def as_file(content):
    return {"files": {"file": ("table.csv", content)}}


def inline(rows):
    return as_json(XOR | {"dataset": {"inputs": [[1, 2]] * rows, "targets": [1] * rows}})


def nested(depth):
    return as_json(b'{"model":"mlp","dataset":{"inputs":' + b"[" * depth + b"]" * depth + b"}}")


def experiment(**plan):
    return as_json({"network": XOR, **plan})


def in_chunks(count):
    return as_json(b"") | {"content": (b" " * 1_000_000 for _ in range(count))}


CASES = {
    "body": ("/networks", lambda: as_json(b" " * 50_000_001), 413, "50 MB"),
    "body in chunks": ("/networks", lambda: in_chunks(60), 413, "50 MB"),
    "file": ("/datasets", lambda: as_file(b"1,2\n" * 12_600_000), 413, "50 MB"),
    "rows in a file": ("/datasets", lambda: as_file(b"1;2\n" * 200_001), 422, "200,?000"),
    "long rows in a file": ("/datasets", lambda: as_file((b"1.5;" * 15 + b"2\n") * 500_000), 422, "200,?000"),
    "rows in a file, 12 million": ("/datasets", lambda: as_file(b"1,2\n" * 12_000_000), 422, "200,?000"),
    "columns in a file": ("/datasets", lambda: as_file((b"1," * 2000 + b"1\n") * 3), 422, "2,?000"),
    "columns in a file, 8 million": ("/datasets", lambda: as_file((b"1," * 8_000_000 + b"1\n") * 3), 422, "cells"),
    "rows inline": ("/networks", lambda: inline(200_001), 422, "200,?000"),
    "rows inline, 6 million": ("/networks", lambda: inline(6_000_000), 422, "million"),
    "numbers inline, 12 million": (
        "/networks",
        lambda: as_json(b'{"model":"oja","dataset":{"inputs":[' + b"0.5," * 12_000_000 + b"1]}}"),
        422,
        "million",
    ),
    "rows generated": (
        "/networks",
        lambda: as_json(XOR | {"dataset": {"name": "spiral", "size": 10**9}}),
        422,
        "100,?000",
    ),
    "weights": ("/networks", lambda: as_json(XOR | {"settings": {"hidden": [1024] * 16}}), 422, "500,?000"),
    "neurons": ("/networks", lambda: as_json(XOR | {"settings": {"hidden": [10**9]}}), 422, "1,?024"),
    "epochs": ("/networks/{id}/train", lambda: as_json({"max_epochs": 10**9 + 1}), 422, "1000000000"),
    "steps": ("/networks/{id}/step", lambda: as_json({"unit": "epoch", "count": 10**9}), 422, "at most"),
    "trials": ("/experiments", lambda: experiment(repeats=10**9), 422, "at most"),
    "trials in a grid": (
        "/experiments",
        lambda: experiment(
            vary={name: [n / 101 for n in range(1, 51)] for name in ("learning_rate", "momentum", "slope")}
        ),
        422,
        "at most|limit",
    ),
    "nesting": ("/networks", lambda: nested(MAX_DEPTH - 1), 422, "32 levels"),
    "nesting, 20 million": ("/networks", lambda: nested(20_000_000), 422, "32 levels"),
    "empty lists, 16 million": ("/networks", lambda: as_json(b"[" + b"[]," * 16_000_000 + b"[]]"), 422, "million"),
}


@contextmanager
def timed(server):
    def processor_seconds():
        ticks = Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    began, used = time.monotonic(), processor_seconds()
    yield
    print(f"{time.monotonic() - began:.2f} s, {processor_seconds() - used:.2f} s of the server's processor", end=" ")


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("capped"), address_sockets=SOCKETS) as server, server.client() as client:
        api = Api(client)
        network = api.post(api.create(**XOR), "train")
        api.call("POST", "/datasets", **as_file(b"x,y\n1,2\n3,5\n"))
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        cap = 1024 * int(re.search(r"VmData:\s*(\d+)", status)[1]) + HEADROOM_BYTES
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        yield server, api, network
    assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("case", CASES)
def test_too_much_is_refused_and_the_limit_is_named(capped, case):
    (server, api, network), (path, make, status, words) = capped, CASES[case]
    options = make()
    with timed(server):
        answer = api.request("POST", path.format(id=network["id"]), **options)
    assert answer.status_code == status, answer.text[:500]
    assert re.search(words, answer.json()["detail"])
    assert api.get(network) == network


def test_one_socket_too_many_is_refused_until_another_closes(capped):
    server, api, network = capped
    with ExitStack() as pages:
        first, *_others = (pages.enter_context(live(server.url, api, network)) for _ in range(SOCKETS))
        with timed(server), pytest.raises(InvalidStatus) as refused, live(server.url, api, network):
            pass
        assert refused.value.response.status_code == 429

        first.send(json.dumps({"do": "step", "padding": " " * 1_000_000}))
        with pytest.raises(ConnectionClosed) as closed:
            shows(first, "never")
        assert closed.value.rcvd.code == 1009
        until(lambda: f"somalab_sockets {SOCKETS - 1}.0" in api.client.get("/metrics").text)
        shows(pages.enter_context(live(server.url, api, network)), "step-now")


def test_a_caller_who_asks_too_often_holds_no_neighbour_up(tmp_path):
    limits = ServerSettings(data_dir=tmp_path, requests_per_minute=3, address_requests_per_minute=9)
    with TestClient(create_app(limits)) as client:
        eager, neighbour, third = Api(client), Api(client), Api(client)
        answers = [eager.request("GET", "/networks") for _ in range(20)]
        assert [answer.status_code for answer in answers] == [200] * 3 + [429] * 17
        assert "3 a minute" in answers[-1].json()["detail"]
        assert 1 <= int(answers[-1].headers["retry-after"]) <= 20
        assert [neighbour.request("GET", "/networks").status_code for _ in range(3)] == [200] * 3
        assert "9 a minute" in [third.request("GET", "/networks") for _ in range(3)][-1].json()["detail"]
        assert client.get("/healthz").status_code == client.get("/static/icon.svg").status_code == 200
        with pytest.raises(WebSocketDenialResponse), client.websocket_connect("/live/lab?id=1"):
            pass


def test_a_class_of_sixty_behind_one_address_meets_no_limit(server):
    with server.client() as client, ExitStack() as pages:
        for _student in range(60):
            api = Api(client)
            network = api.create(**XOR)
            assert client.get("/networks").status_code == 200
            for _tab in range(3):
                pages.enter_context(live(server.url, api, network))


def _depth(value):
    inside = value.values() if isinstance(value, dict) else value
    return 1 + max(map(_depth, inside), default=0) if isinstance(value, dict | list) else 0


_TEXT = st.text('[]{}"\\,:aç')
_VALUES = st.recursive(
    _TEXT | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(_TEXT, inner), max_leaves=8
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(_VALUES, st.integers(MAX_DEPTH - 4, MAX_DEPTH))
def test_depth_is_read_off_the_text_as_a_parser_finds_it(value, wrappings):
    for _ in range(wrappings):
        value = [value]
    assert is_too_intricate(json.dumps(value).encode()) == (_depth(value) > MAX_DEPTH)
