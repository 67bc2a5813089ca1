"""The Arithmetic tab, in a browser."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.chromium import LAN_NAME

# The notes' example after one step, at full precision.
NEW_WEIGHTS = {
    "Changes: output layer": {"w2[1,1]": "0.179579494736", "w2[1,2]": "−0.522092557086", "b2[1]": "−0.648542150024"},
    "Changes: hidden layer": {
        "w1[1,1]": "0.099053592485",
        "w1[1,2]": "−0.198343786848",
        "w1[2,1]": "0.402407553607",
        "w1[2,2]": "0.195786781188",
        "b1[1]": "−0.502366018788",
        "b1[2]": "−0.193981115983",
    },
}


@pytest.fixture
def example(visit):
    """Opens a worked example as a class would, over plain HTTP, and takes its first step."""

    def open_example(title, **options):
        page = visit("/?tab=arithmetic", LAN_NAME, **options)
        with page.expect_navigation():
            page.get_by_role("link", name=title).click()
        page.click("#first-step")
        expect(page.locator("#phase")).to_be_visible()
        return page

    return open_example


def side(page, symbol, name="result"):
    return page.locator(f'.sum[data-symbol="{symbol}"] .side-{name} .terms')


def walk(page, *titles):
    page.locator("#tab").focus()
    for title in titles:
        page.keyboard.press("ArrowRight")
        expect(page.locator(".phase h2")).to_have_count(1)
        expect(page.locator(".phase h2")).to_contain_text(title)


def test_walking_the_notes_example(example):
    page = example("Course notes")
    page.select_option("#digits", "6")
    walk(page, "Inputs", "Nets: hidden layer")
    expect(side(page, "net1[1]", "numbers")).to_have_text("0.1⋅0.4+(−0.2)⋅(−0.7)+(−0.5)")
    expect(page.locator("#drawing .links path.lit")).to_have_count(4)
    expect(page.locator("#drawing .weight-labels")).to_contain_text("−0.50")
    walk(page, "Outputs: hidden layer")
    expect(side(page, "h[1]")).to_have_text("0.420676")
    expect(side(page, "h[2]")).to_have_text("0.455121")
    expect(page.locator("#drawing .neuron.lit")).to_have_count(2)
    walk(page, "Nets: output layer", "Outputs: output layer")
    expect(side(page, "y")).to_have_text("0.322256")
    walk(page, "Error", "Deltas: output layer", "Deltas: hidden layer")
    page.select_option("#digits", "12")
    for title, weights in NEW_WEIGHTS.items():
        walk(page, title)
        for symbol, value in weights.items():
            expect(side(page, f"{symbol}(new)")).to_have_text(value)
    expect(page.locator("#drawing .weight-labels")).to_contain_text("−0.52")
    page.select_option("#digits", "5")
    expect(side(page, "Δw1[2,2]")).to_have_text("−0.00421")
    assert page.evaluate("[...document.fonts].some(it => it.family.includes('STIX') && it.status == 'loaded')")

    walk(page, "Inputs")
    expect(page.locator("#worked-place")).to_contain_text("Step 2 ")
    page.click("#finish")
    expect(page.locator("#worked-place")).to_contain_text("Step 478 ")
    expect(page.locator("#status .badge.converged")).to_be_visible()


def test_pointing_and_choosing_show_a_parts_own_lines_in_portuguese(example):
    page = example("Hagan", locale="pt-BR")
    page.locator('#drawing [data-part="W2.0.0"]').hover()
    expect(page.locator(".sum")).to_have_count(2)
    expect(side(page, "w2[1,1](novo)")).to_have_text("0,1709")
    page.locator('#drawing [data-part="n2.0"]').click()
    page.hover("#tab")
    expect(side(page, "y")).to_have_text("0,4463")
    expect(side(page, "b2[1](novo)")).to_have_text("0,7322")
    expect(side(page, "h[1]")).to_have_count(0)
    page.click("#all-lines")
    expect(side(page, "h[1]")).to_have_count(1)


def test_the_table_is_copied_over_plain_http(example):
    page = example("Fausett")
    assert page.evaluate("navigator.clipboard === undefined")
    page.click("#epoch")
    page.click("#show-table")
    expect(page.locator("#trace tbody tr")).to_have_count(4)
    page.click("#save-trace")
    page.click("#save-copy")
    expect(page.locator("#saved")).to_have_text("Copied")
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'sheet'}))")
    page.locator("#sheet").press("Control+V")
    rows = [row.split("\t") for row in page.input_value("#sheet").splitlines()]
    assert rows[0][:7] == ["Step", "Epoch", "Row", "x[1]", "x[2]", "t", "net"]
    assert [row[-3:] for row in rows[1:]] == [["1", "1", "1"], ["0", "1", "0"], ["0", "0", "-1"], ["0", "0", "-1"]]


def test_slow_play_is_followed_and_fast_play_offers_a_pause(example):
    page = example("Course notes")
    page.click("#play")
    page.click("#pause-to-read")
    expect(page.locator("#worked-place")).to_be_visible()
    paused = page.inner_text("#worked-place")
    page.locator("#speed").fill("2")
    page.click("#play")
    expect(page.locator("#worked-place")).not_to_have_text(paused)
    expect(page.locator("#play")).to_have_text("Pause")


def test_a_point_on_the_plot_is_followed_forwards(example):
    page = example("Course notes")
    page.locator("svg.plot").click()
    expect(page.locator(".phase")).to_have_count(5)
    page.click("#drop-probe")
    expect(page.locator(".phase")).to_have_count(10)


@pytest.mark.parametrize(
    ("dataset", "settings"),
    [("xor", {}), ("xor", {"batch_size": 4}), ("iris", {"batch_size": 8, "optimizer": "adam", "l2": 0.01})],
    ids=str,
)
def test_long_sums_wrap_within_the_tab(visit, dataset, settings):
    recipe = json.dumps({"model": "mlp", "dataset": dataset, "seed": 1, "settings": settings})
    page = visit("/?" + urlencode({"recipe": recipe, "tab": "arithmetic"}))
    page.click("#epoch")
    expect(page.locator("#phase")).to_be_visible()
    assert page.locator("#tab").evaluate("tab => tab.scrollWidth - tab.clientWidth") == 0
