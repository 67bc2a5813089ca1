import json

import pytest
from sqlalchemy import Engine, event

from tests.client import Api

WALKS = "céu;calor;plano\nsol;30,5;sair\nchuva;18;ficar\nneblina;12,25;ficar\nsol;25;sair\n"


def upload(api, text, path="/datasets", headers=None, **overrides):
    return api.request("POST", path, files={"file": ("my walks.csv", text)}, data=overrides, headers=headers or {})


def test_from_a_file_to_answers_in_its_own_words(api):
    response = upload(api, WALKS)
    assert response.status_code == 201
    stored = response.json()
    assert (stored["name"], stored["row_count"]) == ("my walks", 4)
    assert stored["columns"][2] == {"name": "plano", "type": "text", "role": "target"}
    rows = api.call("GET", f"/datasets/{stored['id']}/rows?offset=1&limit=2")["rows"]
    assert rows == [["chuva", 18, "ficar"], ["neblina", 12.25, "ficar"]]
    network = api.create(model="perceptron", dataset=stored["id"], seed=1)
    api.post(network, "train")
    assert api.post(network, "predict", inputs=[["sol", 30.5], ["chuva", 18]])["labels"] == ["sair", "ficar"]


def test_a_preview_stores_nothing(api):
    preview = upload(api, WALKS, "/datasets/preview").json()
    assert (preview["understood"]["separator"], preview["understood"]["decimal_marks"]) == ("semicolon", ["comma"])
    assert api.call("GET", "/datasets") == []


def test_damage_is_named_and_can_be_mended(api):
    damaged = WALKS.replace("18", "l8")
    problem = upload(api, damaged).json()
    assert problem["status"] == 422
    assert problem["cells"] == [
        {"line": 3, "column": 1, "column_name": "calor", "text": "l8", "fault": "is not a number"}
    ]
    assert api.call("GET", "/datasets") == []
    assert upload(api, damaged, mends=json.dumps([{"line": 3, "column": 1, "text": "18"}])).json()["row_count"] == 4
    assert upload(api, damaged, drop_damaged="true").json()["row_count"] == 3


def test_a_question_comes_with_the_overrides_that_answer_it(api):
    choices = upload(api, "0,5\n1,25\n").json()["choices"]
    assert [choice["label"] for choice in choices] == ["One number", "Two numbers"]
    assert [len(upload(api, "0,5\n1,25\n", **choice["overrides"]).json()["columns"]) for choice in choices] == [1, 2]


@pytest.mark.parametrize("overrides", [{"separator": "colon"}, {"delimiter": ","}, {"mends": "[{"}])
def test_a_wrong_override_is_named(api, overrides):
    problem = upload(api, WALKS, **overrides).json()
    assert problem["status"] == 422
    assert next(iter(overrides)) in problem["detail"]


def test_other_roles_make_a_new_set(api):
    first = upload(api, WALKS).json()
    second = api.call(
        "POST", f"/datasets/{first['id']}/derive", {"roles": ["input", "target", "ignore"], "name": "heat"}
    )
    assert [column["role"] for column in second["columns"]] == ["input", "target", "ignore"]
    assert api.call("GET", "/datasets") == [second, first]
    assert api.call("PATCH", f"/datasets/{first['id']}", {"name": "plans"}) == first | {"name": "plans"}
    assert api.request("POST", f"/datasets/{first['id']}/derive", {"roles": ["input"]}).status_code == 422


def test_a_series_takes_a_window(api):
    series = upload(api, "f(t)\n" + "".join(f"{n / 4}\n" for n in range(20))).json()
    for options, inputs in (({}, 5), ({"window": 10}, 10)):
        network = api.create(model="mlp", dataset={"name": series["id"], **options})
        assert len(network["weights"]["W1"][0]) == network["dataset_options"]["window"] == inputs
    plain = {"model": "mlp", "dataset": {"name": upload(api, WALKS).json()["id"], "window": 2}}
    assert "window does not apply" in api.request("POST", "/networks", plain).json()["detail"]


def test_a_set_in_use_stays(api):
    path = "/datasets/" + (dataset := upload(api, WALKS).json()["id"])
    network = api.create(model="perceptron", dataset=dataset)
    problem = api.request("DELETE", path).json()
    assert (problem["status"], problem["networks"]) == (409, [network["id"]])
    api.call("DELETE", f"/networks/{network['id']}")
    assert api.call("GET", path)["id"] == dataset
    api.call("DELETE", path)
    assert api.request("GET", path).status_code == 404


def test_another_workspace_sees_nothing(api, client):
    dataset, other = upload(api, WALKS).json()["id"], Api(client)
    calls = [("GET", "", None), ("GET", "/rows", None), ("PATCH", "", {"name": "x"}), ("POST", "/derive", {})]
    for method, tail, body in [*calls, ("DELETE", "", None)]:
        assert other.request(method, f"/datasets/{dataset}{tail}", body).status_code == 404
    assert other.request("POST", "/networks", {"model": "mlp", "dataset": dataset}).status_code == 404
    assert api.call("GET", f"/datasets/{dataset}")["name"] == "my walks"


def test_stepping_neither_rereads_nor_rewrites_the_data(api):
    text = "".join(f"{n / 7},{n % 11},{n % 2}\n" for n in range(20_000))
    network = api.create(model="perceptron", dataset=upload(api, text).json()["id"])
    statements, written = [], []

    def listen(_connection, _cursor, statement, parameters, *_rest):
        statements.append(statement)
        written.extend(len(value) for value in parameters if isinstance(value, str | bytes | memoryview))

    event.listen(Engine, "before_cursor_execute", listen)
    try:
        for _step in range(3):
            api.post(network, "step")
    finally:
        event.remove(Engine, "before_cursor_execute", listen)
    assert any(statement.startswith("UPDATE networks") for statement in statements)
    assert not any("datasets" in statement for statement in statements)
    assert sum(written) < 20_000  # less than a byte for each row
