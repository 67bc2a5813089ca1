import html
import re

import pytest

from app.engine.registry import MODELS
from app.web.access import COOKIE
from tests.client import Api

FOREIGN = r"<(?:script|link|button|input|select|form|a)\b|\b(?:href|src)=\"(?!data:)|\bnan\b"
HOSTILE = '<b>=1+1</textarea><script>alert("x")</script>'


def report(api, network, query=""):
    answer = api.request("GET", f"/networks/{network['id']}/report?{query}")
    assert answer.status_code == 200, answer.text
    return answer.text.partition("</style>")[2]


def numbers_in(page, part):
    section = re.search(rf'id="report-{part}".*?</section>', page, re.DOTALL)[0]
    return [float(it.replace("−", "-")) for it in re.findall(r"<td>([−\d.]+)</td>", section)]


def as_owner(api):
    return {"Cookie": f"{COOKIE}={api.token}"}


@pytest.mark.parametrize("steps", [0, 5])
@pytest.mark.parametrize("model", MODELS)
def test_every_model_has_a_report_that_stands_alone(api, client, model, steps):
    network = api.create(model=model, **MODELS[model].example)
    network = api.post(network, "step", count=steps) if steps else network
    page = report(api, network, "part=figures&part=first&part=weights&part=units&part=outputs&part=trace&part=history")
    assert page.count('<div class="figure">') == 3
    assert "The error " in page
    assert not re.findall(FOREIGN, page)
    assert api.get(network) == network


def test_first_and_last_weights_are_those_of_a_hand_calculation(api):
    # With η = 0.5, only the row (0, 1) → 0 is wrong in the first epoch: its net is 0.6 − 0.4.
    start = {"W1": [[0.7, 0.6]], "b1": [-0.4]}
    rows = {"inputs": [[0, 0], [0, 1], [3, 3]], "targets": [0, 0, 1]}
    network = api.create(
        model="perceptron", dataset=rows, preset="hagan", weights=start, settings={"learning_rate": 0.5}
    )
    page = report(api, api.post(network, "step", count=3))
    assert (numbers_in(page, "first"), numbers_in(page, "weights")) == ([0.7, 0.6, -0.4], [0.7, 0.1, -0.9])


def test_a_change_by_hand_is_always_told(api):
    network = api.post(api.create(model="mlp", dataset="xor"), "step", count=3)
    assert "by hand during" not in report(api, network, "part=")
    api.patch(network, settings={"learning_rate": 0.3})
    assert "Changes made by hand during the run: 1." in report(api, network, "part=")


def test_users_words_stay_text(api, client):
    data = {"inputs": [[0], [1]], "targets": [HOSTILE, "b"]}
    network = api.create(model="perceptron", dataset=data, name=HOSTILE)
    api.call("PUT", f"/networks/{network['id']}/notes", {"author": HOSTILE, "text": HOSTILE})
    for page in (report(api, network), client.get(f"/networks/{network['id']}/report", headers=as_owner(api)).text):
        assert "<script>alert" not in page
        assert html.unescape(re.search('id="text-shown">(.*?)</p>', page)[1]) == HOSTILE


def test_notes_are_not_overwritten_from_a_stale_page_and_go_with_their_network(api):
    network = api.create(model="mlp", dataset="xor")
    path = f"/networks/{network['id']}/notes"
    assert api.call("GET", path) == {"author": "", "text": "", "version": 0}
    writes = [("one", 0), ("stale", 0), ("one", 0), ("two", 1), ("stale", 1), ("a\x00", 2), ("a" * 20_001, 2)]
    statuses = [api.request("PUT", path, {"text": text, "version": over}).status_code for text, over in writes]
    assert statuses == [200, 409, 200, 200, 409, 422, 422]
    assert api.call("GET", path)["text"] == "two"
    api.call("DELETE", f"/networks/{network['id']}")
    assert api.request("GET", path).status_code == 404


def test_a_shared_report_has_neither_the_owners_notes_nor_their_sets(api, client):
    network = api.post(api.create(model="mlp", dataset="xor"), "step")
    made = api.request("POST", "/datasets", files={"file": ("private.csv", b"a,b,c\n1,0,1\n1,1,0\n")}).json()
    api.call("PUT", f"/networks/{network['id']}/notes", {"text": "private"})
    assert "Hit rate" in report(api, network, f"test={made['id']}")
    path = f"/view/shared/{api.post(network, 'shares')['token']}/report?test={made['id']}"
    for answer in (client.get(path), client.post(path), client.get(path, headers=as_owner(Api(client)))):
        assert "Conventions" in answer.text
        assert [it for it in ("private", "Hit rate", network["id"]) if it in answer.text] == []
    assert client.get(f"/networks/{network['id']}/report").status_code == 404


def experiment_report(api, query="", **request):
    made = api.call("POST", "/experiments?wait=200", request)
    answer = api.request("GET", f"/experiments/{made['id']}/report?{query}")
    assert answer.status_code == 200, answer.text
    return made["id"], answer.text.partition("</style>")[2]


@pytest.mark.parametrize("model", MODELS)
def test_an_experiment_on_any_model_has_a_report_that_stands_alone(api, model):
    network = {"model": model, **MODELS[model].example}
    _id, page = experiment_report(api, network=network, repeats=2, stop={"max_epochs": 2}, name=HOSTILE)
    assert {"summary", "runs", "curves"} <= set(re.findall(r'id="report-(\w+)"', page))
    assert not re.findall(FOREIGN, page)


@pytest.mark.parametrize("digits", [4, 8, 15])
def test_a_wide_table_is_cut_into_slices_that_lose_no_column(api, digits):
    network = {"model": "mlp", "dataset": "xor", "settings": {"hidden": [2]}}
    query = f"part=weights&runs=2-10&digits={digits}"
    made, page = experiment_report(api, query, network=network, repeats=11, stop={"max_epochs": 3})
    trials = [api.call("GET", f"/experiments/{made}/trials/{number}") for number in range(2, 11)]
    rows = re.findall(r">W1\[1, 2\]</th>(.*?)</tr>", page)
    printed = [float(it.replace("−", "-")) for it in re.findall(r"<td>(.*?)</td>", "".join(rows))]
    assert len(rows) > 1 and "9 of 11 runs" in page
    expected = [trial[when]["W1"][0][1] for trial in trials for when in ("first_weights", "weights")]
    assert printed == pytest.approx(expected, abs=10**-digits)


def test_an_experiment_that_was_cancelled_at_once_says_so(api):
    request = {"network": {"model": "mlp", "dataset": "xor"}, "repeats": 1}
    made = api.call("POST", "/experiments", request | {"stop": {"max_epochs": 900_000_000, "target_error": None}})
    api.call("POST", f"/experiments/{made['id']}/cancel")
    api.call("PUT", f"/experiments/{made['id']}/notes", {"text": "Too slow."})
    page = api.request("GET", f"/experiments/{made['id']}/report").text
    assert [it for it in ("Cancelled", "0 / 1", "Too slow.") if it not in page] == []


def test_in_mid_epoch_the_headline_is_of_the_weights_that_are_printed(api):
    network = api.post(api.create(model="mlp", dataset="iris", seed=1), "step", count=100)
    page = report(api, network, "part=outputs")
    right = int(re.search(r"(\d+) of 150 right", page)[1])
    assert right / 150 != network["metrics"]["accuracy"]
    assert float(re.search(r"Accuracy</dt><dd>([\d.]+)%", page)[1]) == pytest.approx(right / 1.5, abs=0.05)
