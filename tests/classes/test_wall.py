import pytest
from bs4 import BeautifulSoup

from app.engine.registry import MODELS
from app.web.access import COOKIE


def wall_of(room, assignment, caller, show="plot"):
    address = f"/assignments/{assignment['id']}/wall/live?show={show}"
    return room.client.websocket_connect(address, headers={"Cookie": f"{COOKIE}={caller.token}"})


def first_round(socket):
    content = ""
    while "tally-students" not in content:
        content += socket.receive_json()["content"]
        socket.send_json({"do": "shown"})
    return BeautifulSoup(content, "html.parser")


@pytest.mark.parametrize("model", MODELS)
def test_every_model_has_a_form_and_a_tile(room, model):
    assignment, student = room.assign({"model": model, **MODELS[model].example}), room.student("<i>Student 1")
    student.post(student.start(assignment), "step", unit="epoch")
    for show in ("plot", "curve"):
        with wall_of(room, assignment, room.lecturer, show) as socket:
            shown = first_round(socket)
        assert shown.select_one(f"[hx-target='#picture-{student.seat}']").select("svg, table, img")
        assert shown.select_one(".who a").text == "<i>Student 1"
    network = room.lecturer.call("GET", "/networks")[0]["id"]
    cookie = {"Cookie": f"{COOKIE}={room.lecturer.token}"}
    form = room.client.get(f"{room.path}/assignments/new?network={network}", headers=cookie)
    assert BeautifulSoup(form.text, "html.parser").select("[name=measure] [selected]")


def test_a_tile_has_the_networks_diagnosis(room):
    assignment, student = room.assign({"model": "perceptron", "dataset": "xor", "seed": 1}), room.student()
    (found, *_others) = student.post(student.start(assignment), "train", max_epochs=50)["diagnoses"]
    with wall_of(room, assignment, room.lecturer) as socket:
        assert found["message"] in first_round(socket).select_one(".trouble").text


def test_a_student_is_sent_away_from_the_wall(room):
    with wall_of(room, room.assign(), room.student()) as socket:
        assert socket.receive_json() == {"go": "/classes"}
