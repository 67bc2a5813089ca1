"""Two assignments from the file to the tables that are handed in, and an experiment that takes a while."""

import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.doing import state_of, type_into
from tests.chromium import LAN_NAME


def as_file(name, head, rows):
    """As a spreadsheet saves it in Brazil."""
    lines = [head, *(";".join(f"{it:.4f}".replace(".", ",") for it in row) for row in rows)]
    return {"name": name, "mimeType": "text/csv", "buffer": "\r\n".join(lines).encode("cp1252")}


def open_in_the_lab(page, file, model):
    page.set_input_files("[name=file]", file)
    page.click("#preview button.primary")
    page.select_option("#model", model)
    page.click("#train")
    page.wait_for_url(re.compile("recipe="))  # and for its scripts
    page.select_option("#set-preset", "silva")
    expect(page).to_have_url(re.compile("/networks/"))


def vary(page, number, name, values):
    page.select_option(f"#vary{number}", name)
    page.fill(f"[data-name={name}] input", values)


def run(page):
    page.click("#run")
    expect(page.locator("#experiment-state .converged")).to_be_visible()


def numbers(page, key, part="tbody"):
    rows = page.locator(f"#table-{key} {part} tr")
    expect(rows.first).to_be_visible()
    lines = [line.replace("−", "-").replace(",", ".").split("\t") for line in rows.all_inner_texts()]
    return np.array([[float(it or "nan") for it in line[part == "tfoot" :]] for line in lines])


def test_the_perceptron_task(visit):
    points = np.random.default_rng(1).uniform(-1, 1, (60, 3)).round(4)
    margins = points @ [1, -2, 0.5] - 0.2
    points, classes = points[abs(margins) > 0.2], np.sign(margins[abs(margins) > 0.2])
    page = visit("/data", host=LAN_NAME, locale="pt-BR")
    open_in_the_lab(page, as_file("óleos.csv", "x1;x2;x3;d", np.c_[points, classes][:30]), "perceptron")
    type_into(page, "#set-settings-learning_rate", "0,02")
    page.click("#experiment")
    page.set_input_files("#test-file", as_file("teste.csv", "x1;x2;x3", points[30:40]))
    run(page)

    page.click("#tab-weights")
    table = numbers(page, "weights")
    assert table.shape == (5, 11)
    for first, final, epochs in zip(table[:, 2:6], table[:, 6:10], table[:, 10], strict=True):
        assert np.all((first >= 0) & (first <= 1)) and epochs > 1
        assert np.array_equal(np.sign(points[:30] @ final[1:] - final[0]), classes[:30])
    page.click("#tab-test")
    assert np.array_equal(numbers(page, "classes")[:, 4:], np.sign(points[30:40] @ table[:, 7:10].T - table[:, 6]))

    page.click("#table-classes .saver")
    with page.expect_download() as download:
        page.click("#save-menu [value=csv]")
    first_row = download.value.path().read_text("utf-8-sig").splitlines()[1]
    assert first_row.startswith("1;" + f"{points[30, 0]};".replace(".", ","))

    page.click("#tab-runs")
    page.get_by_role("button", name="4", exact=True).click()
    expect(page.locator("#status .badge.converged")).to_be_visible()
    state = state_of(page)
    assert (state["epoch"], state["settings"]["learning_rate"]) == (table[3, 10], 0.02)
    assert state["weights"]["W1"][0] == pytest.approx(table[3, 7:10], abs=1e-4)


def test_the_time_series_task(visit):
    series = np.array([[t, round(0.5 + 0.2 * math.sin(t / 2) + 0.1 * math.sin(t / 5), 4)] for t in range(1, 121)])
    page = visit("/data")
    open_in_the_lab(page, as_file("prices.csv", "t;price", series[:100]), "mlp")
    page.click("#more-settings summary")
    type_into(page, "#set-settings-momentum", "0.8")
    page.click("#experiment")
    page.fill("#repeats", "3")
    page.fill("#seed", "1")
    vary(page, 1, "window", "5; 10 ... 15")
    vary(page, 2, "hidden", "4, 5, 6")
    page.check("#paired")
    page.set_input_files("#test-file", as_file("more.csv", "t;price", series[100:]))
    run(page)
    assert numbers(page, "means")[:, :3].tolist() == [[5, 4, 3], [10, 5, 3], [15, 6, 3]]
    grid = numbers(page, "grid")
    assert grid.shape == (3, 2 + 3 * 3)

    page.click("#tab-forecast")
    true, own = numbers(page, "forecast-true"), numbers(page, "forecast-own")
    assert np.array_equal(true[:, :2], series[100:]) and true.shape == own.shape == (20, 11)
    assert np.array_equal(true[0], own[0]) and not np.array_equal(true[1:], own[1:])
    errors = 100 * abs(true[:, 2:] / true[:, [1]] - 1).mean(axis=0)
    assert numbers(page, "forecast-true", "tfoot")[0, 1:] == pytest.approx(errors, abs=0.02)
    assert grid[:, 4::3].T.ravel() == pytest.approx(errors, abs=0.02)
    type_into(page, "#runs", "4")
    expect(page.locator("figure").first.locator("[data-curve]")).to_have_count(2)


def test_results_fill_in_and_it_can_be_cancelled_renamed_and_deleted(visit):
    page = visit("/experiments")
    page.get_by_role("link", name="How often does XOR learn").click()
    page.fill("#repeats", "2")
    page.fill("#stop-target_error", "")
    page.select_option("#vary2", "")
    vary(page, 1, "max_epochs", "10; 1000000; 900000000")
    page.click("#run")
    expect(page.locator("#experiment-progress")).to_be_visible()
    expect(page.locator("#runs-done")).to_have_text("4 of 6 runs")
    expect(page.locator("#table-means tbody tr")).to_have_count(2)
    page.click("#cancel")
    expect(page.locator("#experiment-state .badge")).to_have_text("Cancelled")
    page.select_option("#success-figure", "accuracy")
    type_into(page, "#threshold", "0")
    expect(page.locator("#success-rate")).to_have_text("100%")

    page.get_by_role("link", name="Experiments").click()
    with page.expect_response(re.compile("/name$")):
        type_into(page, ".listing [name=name]", "<b>Long")
    page.click(".listing a")
    expect(page.locator("h1")).to_have_text("<b>Long")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("h1")).to_have_text("Experiments")
    expect(page.locator(".listing")).to_have_count(0)
