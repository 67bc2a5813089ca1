"""A lecturer's folder, with the lesson that the documentation gives; and what is kept of a student's work."""

import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from app.lab.checks.measures import MEASURES
from app.lab.lessons.catalogue import Catalogue
from app.lab.lessons.prose import typeset
from app.main import create_app
from app.settings import ServerSettings
from tests.client import Api

MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
OR_UNIT, AND_UNIT = "/lessons/logic/parts/one/network", "/lessons/perceptron/parts/rule/network"


def test_a_file_dropped_in_the_folder_is_a_lesson_and_progress_outlives_the_server(tmp_path):
    settings = ServerSettings(data_dir=tmp_path / "data", lessons_dir=tmp_path)
    with TestClient(create_app(settings)) as client:
        api = Api(client)
        assert api.request("GET", "/lessons/revisao").status_code == 404
        (tmp_path / "03 Revisão.toml").write_text(EXAMPLE, encoding="utf-8-sig", newline="\r\n")
        (tmp_path / "broken.toml").write_text("title = <b>")
        assert api.call("GET", "/lessons", headers={"Accept-Language": "pt"})[-1]["title"] == "NAND à mão"
        assert [fault["file"] for fault in api.call("GET", "/lesson-faults")] == ["broken.toml"]
        assert "line 1, column 9" in client.get("/lessons").text
        assert api.call("POST", "/lessons/revisao/tasks/predict", {"answer": "1,5"})["hint"] == "That is the net."
        assert api.call("POST", "/lessons/revisao/tasks/predict", {"answer": 1})["passed"]
        api.patch(api.call("PUT", "/lessons/revisao/parts/unit/network"), weights={"W1": [[-1, -1]], "b1": [1.5]})
        assert api.call("POST", "/lessons/revisao/tasks/wire")["passed"]
        assert "<math" in client.get("/lessons/revisao").text

        (tmp_path / "shape.toml").write_text(EXAMPLE.replace("W1 = [[1, 1]]", "W1 = [[1]]"), encoding="utf-8")
        assert "must be 1×2" in client.get("/lessons/shape").text
    with TestClient(create_app(settings)) as api.client:
        tasks = api.call("GET", "/lessons/revisao/progress")["tasks"]
    assert tasks == {"predict": {"done": True, "attempts": 2}, "wire": {"done": True, "attempts": 1}}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('summary = "One', 'sumary = "One', "summary is required"),
        ('hint = "Each', 'hnt = "Each', r"tasks.*hnt"),
        ('"perceptron"', '"perceptrom"', "perceptrom.*perceptron"),
        ('"nand", w', '"nund", w', "nund"),
        ("settings.learning_rate", "settings.rate", "settings.rate is not known. Choose from"),
        ('"accuracy"', '"acuracy"', "acuracy is not known"),
        ('id = "wire"', 'id = "predict"', "predict is used twice"),
        ("goals = [", "# goals = [", "needs goals, a number or options"),
        (r"\mathrm", r"\matrm", "matrm.* cannot be read"),
        ('"Make it compute NAND."', r'"Set $\theta$."', "single quotes"),
        ("NAND by hand", "x" * 1_000_000, "at most 1 MB"),
        ("controls = ", "controls = " + "[" * 5000, "cannot be read as TOML"),
        (EXAMPLE, "", "title is required"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_file_is_left_out_with_its_cause(tmp_path, old, new, words):
    assert old in EXAMPLE
    (tmp_path / "mine.toml").write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    (fault,) = Catalogue(tmp_path).faults()
    assert re.search(words, fault.cause.render(str, str))
    assert Catalogue(tmp_path).lessons() == Catalogue().lessons()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    (tmp_path / "mine.toml").write_text(EXAMPLE, encoding=encoding)
    assert "UTF-8" in Catalogue(tmp_path).faults()[0].cause.render(str, str)


def test_a_file_with_a_built_in_id_takes_that_place(tmp_path):
    (tmp_path / "logic.toml").write_text(EXAMPLE, encoding="utf-8")
    lessons = Catalogue(tmp_path).lessons()
    assert (list(lessons), lessons["logic"].title.en) == (list(Catalogue().lessons()), "NAND by hand")


def test_markup_in_a_text_stays_text():
    html = typeset(r"<img src=x> [a](javascript:b) $\text{<i>}$ $\href{javascript:c}{d}$ $0.5$", ",")
    assert not re.search("<img|<i>|href", html)
    assert "<mn>0,5</mn>" in html


def test_the_manual_lists_every_lesson_and_measure():
    assert [name for name in [*Catalogue().lessons(), *MEASURES] if f"`{name}`" not in MANUAL] == []


def test_a_lesson_is_served_without_its_answers(client):
    served = client.get("/api/lessons/backpropagation").text
    assert "hidden-weight" in served and "0.00421" not in served and "478" not in served


def test_reading_a_lesson_stores_nothing(api):
    api.create(model="mcculloch_pitts", dataset="or")
    assert api.client.get("/lessons/logic", headers={"Authorization": f"Bearer {api.token}"}).status_code == 200
    assert len(api.call("GET", "/networks")) == 1
    assert not api.client.cookies


def test_a_reset_brings_back_the_prepared_network_and_keeps_what_is_done(api, client):
    first = api.call("PUT", OR_UNIT)
    api.patch(first, weights={"W1": [[2, 2]]})
    assert api.call("PUT", OR_UNIT)["id"] == first["id"]
    assert not Api(client).call("POST", "/lessons/logic/tasks/or")["passed"]
    assert api.call("POST", "/lessons/logic/tasks/or")["passed"]
    api.call("DELETE", OR_UNIT)
    assert api.call("PUT", OR_UNIT)["weights"] == first["weights"]
    assert not api.call("POST", "/lessons/logic/tasks/or")["passed"]
    assert api.call("GET", "/lessons/logic/progress")["tasks"]["or"] == {"done": True, "attempts": 1}


def test_easier_data_do_not_pass(api):
    easier = api.patch(api.call("PUT", OR_UNIT), dataset="false", weights={"W1": [[0, 0]], "b1": [-1]})
    assert easier["metrics"]["accuracy"] == 1
    assert "no longer the lesson's" in api.call("POST", "/lessons/logic/tasks/or")["hint"]


def test_weights_set_by_hand_are_not_learning_even_after_a_restart(api):
    network = api.call("PUT", AND_UNIT)
    api.patch(network, weights={"W1": [[1, 1]], "b1": [-1.5]})
    api.patch(network, restart=True)
    verdict = api.call("POST", "/lessons/perceptron/tasks/learn", {"answer": api.post(network, "train")["epoch"]})
    assert "learn this by itself" in verdict["hint"]


@pytest.mark.parametrize(("task", "answer"), [("count", None), ("count", "many"), ("scale", 3), ("scale", 0.5)])
def test_what_is_no_answer_is_refused_and_not_counted(api, task, answer):
    assert api.request("POST", f"/lessons/logic/tasks/{task}", {"answer": answer}).status_code == 422
    assert api.call("GET", "/lessons/logic/progress")["tasks"][task]["attempts"] == 0
