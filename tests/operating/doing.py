"""What the tests of a running server share."""

import contextlib
import json
import resource

from websockets.sync.client import connect

from app.web.access import COOKIE

XOR = {"model": "mlp", "dataset": "xor", "seed": 1}
ENDLESS = {"max_epochs": None, "target_error": None, "wait": 0}


def live(url, api, network, **options):
    address = f"{url.replace('http', 'ws', 1)}/live/lab?id={network['id']}"
    return connect(
        address, additional_headers={"Cookie": f"{COOKIE}={api.token}"}, proxy=None, open_timeout=120, **options
    )


def shows(socket, text, **command):
    """Sends the command, if there is one, and reads frames until one has the text."""
    if command:
        socket.send(json.dumps(command))
    while True:
        frame = json.loads(socket.recv(120))["content"]
        socket.send('{"do": "shown"}')
        if text in frame:
            return frame


@contextlib.contextmanager
def full_disk(server):
    """The kernel refuses the server's writes beyond a file's first page, as it would on a full disk."""
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
    try:
        yield
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)
