"""Taking a network out of the lab, and bringing it into another browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.doing import network_id, reads, state_of
from tests.chromium import LAN_NAME


def download(page, kind):
    with page.expect_download() as started:
        page.click(f"#export-{kind}[href]")
    expect(page.locator("#export-menu")).to_be_hidden()
    return started.value


def test_a_network_goes_on_in_another_browser(visit):
    page = visit("/", host=LAN_NAME)
    page.click("#epoch")
    reads(page, "step", "4")
    page.click("#export")
    file = download(page, "json")
    assert file.suggested_filename == "mlp.json"

    other = visit("/networks", locale="pt-BR")
    expect(other.locator("#import")).to_have_text("Importar")
    other.set_input_files("#import-file", file.path())
    assert network_id(other) != network_id(page)
    for each in (page, other):
        each.click("#epoch")
        reads(each, "step", "8")
    assert state_of(other)["weights"] == state_of(page)["weights"]


@pytest.mark.parametrize(("locale", "title"), [("en-US", "NumPy script"), ("pt-BR", "Script em NumPy")])
def test_the_menu_works_by_keyboard_as_a_first_action_and_follows_the_model(visit, locale, title):
    page = visit("/", locale=locale)
    page.press("#export", "Enter")
    expect(page.locator("#export-onnx[href]")).to_be_visible()
    page.focus("#export-csv")
    page.keyboard.press("ArrowDown")
    expect(page.locator(":focus b")).to_have_text(title)
    with page.expect_download() as started:
        page.keyboard.press("Enter")
    assert "def predict(rows):" in started.value.path().read_text(encoding="utf-8")

    page.select_option("#set-model", "rbf")
    page.click("#export")
    expect(page.locator("#export-onnx")).to_have_count(0)
    assert download(page, "xlsx").suggested_filename == "rbf.xlsx"


def test_a_newer_file_is_refused_and_can_be_chosen_again_once_mended(visit, tmp_path):
    page, path = visit("/"), tmp_path / "network.json"
    page.click("#export")
    document, first = json.loads(download(page, "json").path().read_bytes()), page.url
    path.write_text(json.dumps(document | {"version": 2}))
    page.set_input_files("#import-file", path)
    expect(page.locator("#notice")).to_contain_text("version 2, from a newer Soma Lab")
    expect(page.locator("#import-file")).to_have_value("")
    page.faults.clear()

    path.write_text(json.dumps(document | {"name": "<b>=1+1"}))
    page.set_input_files("#import-file", path)
    expect(page).not_to_have_url(first)
    expect(page.locator("#set-name")).to_have_value("<b>=1+1")
