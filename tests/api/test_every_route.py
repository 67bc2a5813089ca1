"""Every route, pages and sockets too, with another workspace's ids. A new kind of id must be added to `Owner`."""

import json
import re

import pytest
from fastapi.routing import iter_route_contexts

from app.main import app
from app.web.access import COOKIE
from tests.api.openapi import operations
from tests.classes.room import Room
from tests.client import Api

SECRET = "Kept to myself"
PUBLIC = {"index": 0, "number": 0, "name": "any", "kind": "work"}  # they name nobody's work by themselves
OPENED_BY_ANYONE = ("/api/lessons/", "/lessons/", "/models/", "/make/", "/explore/", "/language/", "/live/")
OPENED_BY_A_SECRET = ("/api/shared/", "/join/")
FORM = {"name": "Mine", "title": "Mine", "figure": "error", "threshold": "1", "text": "1,2\n3,4"}
BODIES = {
    "PATCH /api/datasets/{dataset_id}": {"name": "Mine"},
    "POST /api/datasets/{dataset_id}/derive": {},
    "PATCH /assignments/{assignment_id}": {"title": "Mine"},
    "POST /classes/{class_id}/assignments": {"title": "Mine", "network": "<own>"},
}
QUERIES = {"/api/networks/{network_id}/export": "?format=json", "/data/sets/{dataset_id}/table": "?format=csv"}
EXAMPLES = {str(call): call.examples for call in operations(app.openapi())}
ROUTES = [
    (method, route.path)
    for route in iter_route_contexts(app.routes)
    if "{" in route.path and not route.path.startswith(OPENED_BY_ANYONE + OPENED_BY_A_SECRET)
    for method in sorted(route.methods or ["SOCKET"])
]
RECIPE = json.dumps({"model": "adaline", "dataset": "<dataset_id>"})
# Ids that come in a query or a body: the method, the address, and the body.
ELSEWHERE = [
    ("GET", "/?model=adaline&dataset=<dataset_id>", None),
    ("GET", f"/?recipe={RECIPE}", None),
    ("GET", "/gates?id=<network_id>&id=<network_id>&id=<network_id>", None),
    ("GET", "/make?data=<dataset_id>", None),
    ("GET", "/make/cells?data=<dataset_id>", None),
    ("GET", "/experiments/new?network=<network_id>", None),
    ("GET", "/experiments/new?like=<experiment_id>", None),
    ("GET", f"/experiments/new?recipe={RECIPE}", None),
    ("GET", "/view/hand-in/<hand_in_id>", None),
    ("GET", "/view/shared/<share_id>", None),
    ("SOCKET", "/live/lab?id=<network_id>", None),
    ("SOCKET", "/view/hand-in/<hand_in_id>/live", None),
    ("POST", "/networks", {"layout": "lab", "recipes": f"[{RECIPE}]"}),
    ("POST", "/api/networks", json.loads(RECIPE)),
    ("PATCH", "/api/networks/<own>", {"dataset": "<dataset_id>"}),
    ("POST", "/api/networks/<own>/fork", {"dataset": "<dataset_id>"}),
    ("POST", "/api/networks/<own>/test", {"dataset": "<dataset_id>"}),
    ("POST", "/api/experiments", {"network": "<network_id>"}),
    ("POST", "/api/experiments", {"network": json.loads(RECIPE)}),
    ("POST", "/api/classes/<own_class>/assignments", {"title": "Mine", "network": "<network_id>"}),
]


class Owner:
    """A lecturer who has one of everything, and a student of theirs."""

    def __init__(self, client):
        room = Room(client)
        self.api = api = room.lecturer
        dataset = api.call("POST", "/datasets", files={"file": (f"{SECRET}.csv", "x,y\n1,2.5\n2,4.1\n3,6.2\n")})
        network = api.patch(api.create(model="adaline", dataset=dataset["id"]), name=SECRET)
        experiment = api.call("POST", "/experiments", {"network": network["id"], "repeats": 1, "name": SECRET})
        assert api.call("GET", f"/experiments/{experiment['id']}?wait=200")["status"] == "done"
        assignment, student = room.assign(network=network["id"], title=SECRET), room.student(SECRET)
        student.start(assignment)
        results = client.get(f"/assignments/{assignment['id']}", headers={"Cookie": f"{COOKIE}={api.token}"})
        self.ids = {
            "dataset_id": dataset["id"],
            "network_id": network["id"],
            "experiment_id": experiment["id"],
            "share_id": api.post(network, "shares")["id"],
            "class_id": room.made["id"],
            "assignment_id": assignment["id"],
            "student_id": student.seat,
            "seat_id": student.seat,
            "hand_in_id": student.hand_in(assignment)["id"],
            "key": re.search(r"/view/work/(\w+)", results.text)[1],
        }

    def everything(self):
        paths = ["/networks", "/datasets", "/experiments", "/shares", "/classes", "/storage"]
        paths += [f"/classes/{self.ids['class_id']}/{part}" for part in ("students", "assignments")]
        return [self.api.call("GET", path) for path in paths]


@pytest.fixture(scope="module")
def owner(client):
    client.cookies.clear()
    return Owner(client)


@pytest.fixture(scope="module")
def stranger(client):
    api = Api(client)
    own = {"own": api.create(model="adaline", dataset={"inputs": [1, 2], "targets": [3, 5]})["id"]}
    api.ids = own | {"own_class": api.call("POST", "/classes", {"name": "Mine"})["id"]}
    return api


def ask(caller, method, address, body, ids):
    """The status and the text, with the ids taken out again."""

    def filled(text):
        return re.sub(r"<(\w+)>", lambda name: str((PUBLIC | ids)[name[1]]), text)

    cookie, address = {"Cookie": f"{COOKIE}={caller.token}"}, filled(address)
    if method == "SOCKET":
        with caller.client.websocket_connect(address, headers=cookie) as socket:
            first = socket.receive()
        status, text = (200 if '"content"' in (first.get("text") or "") else 404), json.dumps(first)
    else:
        body = {"json" if address.startswith("/api") else "data": json.loads(filled(json.dumps(body)))}
        answer = caller.client.request(method, address, headers=cookie, follow_redirects=False, **body)
        status, text = answer.status_code, answer.text
    return status, re.sub("|".join(ids.values()), "", text)


def cases():
    for method, path in ROUTES:
        example = (EXAMPLES[f"{method} {path}"] or [None])[0] if path.startswith("/api") else FORM
        example, query = BODIES.get(f"{method} {path}", example), QUERIES.get(path, "")
        yield method, path.replace("{", "<").replace("}", ">") + query, None if method == "GET" else example
        if re.search("class_id.*(seat|student)_id", path):  # their student, under one's own class
            yield method, path.replace("class_id", "own_class").replace("{", "<").replace("}", ">"), None
    yield from ELSEWHERE


@pytest.mark.parametrize(("method", "address", "body"), list(cases()), ids=lambda part: str(part)[:60])
def test_another_workspaces_id_is_as_one_that_does_not_exist(owner, stranger, method, address, body):
    before, made_up = owner.everything(), dict.fromkeys(owner.ids, "0123456789abcdef")
    status, text = ask(stranger, method, address, body, owner.ids | stranger.ids)
    assert (status, SECRET in text) == (404, False), text[-600:]
    assert (status, text) == ask(stranger, method, address, body, made_up | stranger.ids)
    assert owner.everything() == before
    if method in ("GET", "SOCKET") and "/view/shared/" not in address:  # the ids are real: their owner gets further
        assert ask(owner.api, method, address, body, owner.ids) != (status, text)
