import math

from playwright.sync_api import expect

from tests.browser.doing import network_id, reads, type_into
from tests.chromium import LAN_NAME

TRAINING = "acidez;pureza;tipo\n" + "".join(f"{n},25;{10 - n},5;{'=leve' if n < 5 else 'pesado'}\n" for n in range(10))
TEST = "pureza;acidez;tipo\n9,75;0,5;=leve\n1,25;8,5;pesado\n2,5;9,5;=leve\n"


def upload(page, field, text):
    page.set_input_files(field, {"name": "óleos.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")})


def open_in_the_lab(page, text, model):
    upload(page, "[name=file]", text)
    page.click("#preview button.primary")
    page.select_option("#model", model)
    page.click("#layout button.primary")


def paste_rows(page, text):
    page.click("#test-paste summary")
    page.fill("#test-text", text)
    page.click("#test-pasted")


def test_from_a_semicolon_decimal_comma_file_to_a_classified_test_file(visit):
    page = visit("/data", host=LAN_NAME, locale="pt-BR")
    open_in_the_lab(page, TRAINING, "perceptron")
    page.click("#finish")
    expect(page.locator("#status .badge.converged")).to_be_visible()
    page.click("#tab-test")
    upload(page, "#test-file", TEST)
    expect(page.locator("#hit-rate")).to_have_text("66,7%")
    expect(page.locator(".testing .confusion td")).to_have_text(["1", "1", "0", "1"])
    page.click("#save-test-table")
    page.click("#save-copy")
    expect(page.locator("#saved")).to_have_text("Copiado")
    page.click("#test-paste summary")
    page.press("#test-text", "Control+v")
    assert [line.split("\t") for line in page.input_value("#test-text").splitlines()] == [
        ["amostra", "acidez", "pureza", "desejada", "y", "resposta", "acerto"],
        ["1", "0,5", "9,75", "'=leve", "0", "'=leve", "1"],
        ["2", "8,5", "1,25", "pesado", "1", "pesado", "1"],
        ["3", "9,5", "2,5", "'=leve", "1", "pesado", "0"],
    ]
    page.reload()
    expect(page.locator("#hit-rate")).to_have_text("66,7%")


def test_rows_that_do_not_fit_are_refused_and_stay_as_typed(visit):
    page = visit("/?dataset=iris")
    page.click("#tab-test")
    paste_rows(page, "5.1 3.5\n6.2 2.9")
    expect(page.locator("#notice")).to_contain_text("have 2 columns (1, 2), but the network was trained on 4 inputs")
    expect(page.locator("#test-text")).to_have_value("5.1 3.5\n6.2 2.9")
    assert page.request.get("/api/datasets").json() == []
    page.faults[:] = [fault for fault in page.faults if "422" not in fault]


def test_the_forecast_tab_shows_what_the_api_answers(visit):
    series = [f"{2 + math.sin(t / 2):.4f}" for t in range(50)]
    page = visit("/data")
    open_in_the_lab(page, "\n".join(series[:40]), "mlp")
    page.click("#epoch")
    reads(page, "epoch", "1")
    expect(page.locator("#plot h2")).to_have_text("One step ahead")
    page.click("#tab-forecast")
    expect(page.locator("#test-table tbody tr")).to_have_count(20)
    paste_rows(page, "\n".join(series[40:]))
    expect(page.locator("#test-table tbody tr")).to_have_count(10)
    type_into(page, "#forecast-steps", "4")
    expect(page.locator("#test-table tbody th")).to_have_text(["41", "42", "43", "44"])
    expect(page.locator(".testing [data-curve]")).to_have_count(3)
    asked = {"rows": list(map(float, series[40:])), "steps": 4}
    (error,) = page.request.post(f"/api/networks/{network_id(page)}/forecast", data=asked).json()["relative_error"]
    shown = [f"{error['mean']:.4f}", f"{error['variance']:.4f}", "4"]
    expect(page.locator("#test-errors tbody tr").last.locator("td")).to_have_text(shown)
