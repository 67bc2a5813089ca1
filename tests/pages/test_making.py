import pytest
from bs4 import BeautifulSoup

from app.web.access import COOKIE
from app.web.pages.making.routes import EDITORS


def form_at(client, address):
    """Its address, and its fields as a browser would send them."""
    form = BeautifulSoup(client.get(address).raise_for_status().text, "html.parser").select_one("#editor")
    fields = {it["name"]: it.select_one("[selected]")["value"] for it in form.select("select")}
    for it in form.select("input[name]:not([type=file])"):
        if it.get("type") not in ("radio", "checkbox") or it.has_attr("checked"):
            fields[it["name"]] = it.get("value", "")
    return form["hx-post"], fields


@pytest.fixture
def browser(api):
    api.client.cookies.set(COOKIE, api.token)
    return api.client


@pytest.mark.parametrize(
    ("data", "editor"),
    [
        ("xor", "truth"),
        ("parity_bipolar", "truth"),
        ("three_blobs", "points"),
        ("sine", "points"),
        ("letters", "patterns"),
        ("wine", "cells"),
    ],
)
def test_a_set_saved_untouched_trains_as_before(api, browser, data, editor):
    address, fields = form_at(browser, f"/make?data={data}")
    assert address.startswith(f"/make/{editor}?")
    saved = browser.post(address, data=fields | {"do": "save"}).headers["HX-Redirect"].rpartition("=")[2]
    old, new = (api.post(api.create(model="mlp", dataset=it, seed=1), "step", unit="epoch") for it in (data, saved))
    assert (new["weights"], new["metrics"]) == (old["weights"], old["metrics"])


@pytest.mark.parametrize("editor", EDITORS)
def test_any_field_may_be_mistyped(api, browser, editor):
    address, fields = form_at(browser, f"/make/{editor}")
    for name in [*fields, "do"]:
        for text in "", "abc", "-1", "1e400", "2,5", "open:99", "drop-row:99", "\x00":
            assert browser.post(address, data=fields | {"do": "go"} | {name: text}).status_code in (200, 422)
    assert api.call("GET", "/datasets") == []


def test_a_set_that_the_network_refuses_is_not_kept(api, browser):
    network = api.create(model="perceptron", dataset="xor")
    address, fields = form_at(browser, f"/make/cells?data=xor&network={network['id']}")
    answer = browser.post(address, data=fields | {"do": "save", "cell-0-2": "0,37"})
    assert (answer.status_code, "quantities" in answer.text) == (422, True)
    assert (api.call("GET", "/datasets"), api.get(network)) == ([], network)


def test_odd_labels_stay_as_they_were(api, browser):
    rows = [[0.5, 1, "two\nlines"], [2, 3, '"><script>']]
    old = api.call("POST", "/datasets/from-rows", {"rows": rows})
    address, fields = form_at(browser, f"/make?data={old['id']}")
    browser.post(address, data=fields | {"do": "keep"})
    (new,) = {it["id"] for it in api.call("GET", "/datasets")} - {old["id"]}
    assert api.call("GET", f"/datasets/{new}/rows")["rows"] == rows


def test_another_workspaces_set_cannot_be_opened(api):
    stored = api.call("POST", "/datasets/from-rows", {"rows": [[1, 2], [3, 4]]})
    assert api.client.get(f"/make/cells?data={stored['id']}").status_code == 404


def test_the_network_settles_how_a_test_file_reads_but_never_mends_it(api, browser):
    series = api.call("POST", "/datasets/from-rows", {"rows": [0.5, 0.25, 0.75, 0.1]})
    address = f"/networks/{api.create(model='mlp', dataset=series['id'])['id']}/test-file"
    damaged = browser.post(address, data={"text": "0.4\n0.2\nO.3\n0.1\n0.7"})
    assert (damaged.status_code, "Data page" in damaged.text) == (422, True)
    browser.post(address, data={"text": "0,4\n0,2\n0,3"}).raise_for_status()
    (new,) = {it["id"] for it in api.call("GET", "/datasets")} - {series["id"]}
    assert api.call("GET", f"/datasets/{new}/rows")["rows"] == [[0.4], [0.2], [0.3]]
