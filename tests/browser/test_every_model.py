"""A model is covered as soon as it is in the registry."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from app.engine.registry import MODELS
from tests.browser.doing import network_id, state_of


def step_shown(page):
    return int("".join(filter(str.isdigit, page.inner_text("#step-now"))))


def wait_for_step(page, comparison, step):
    """The page's policy forbids `wait_for_function` a string of code, but not a function."""
    shown = "Number(document.querySelector('#step-now').textContent.replace(/\\D/g, ''))"
    page.wait_for_function(f"() => {shown} {comparison} {step}")


@pytest.mark.parametrize("name", MODELS)
def test_it_opens_plays_steps_and_rewinds(visit, name):
    page = visit(f"/?model={name}")
    expect(page.locator("#set-model")).to_have_value(name)
    for slot in ("drawing", "plot", "curve"):
        expect(page.locator(f"#{slot} > *").first).to_be_visible()
    opened = step_shown(page)

    page.click("#row")
    wait_for_step(page, "==", opened + 1)
    first = state_of(page)["weights"]

    page.click("#play")
    wait_for_step(page, ">", opened + 1)
    page.evaluate("id => fetch(`/api/networks/${id}/pause`, {method: 'POST'})", network_id(page))
    expect(page.locator("#play")).to_have_text("Play")
    paused = state_of(page)["step"]
    wait_for_step(page, "==", paused)

    page.click("#row")
    wait_for_step(page, "==", paused + 1)
    page.click("#back")
    wait_for_step(page, "==", paused)

    page.fill("#timeline", str(opened + 1))
    wait_for_step(page, "==", opened + 1)
    assert state_of(page)["weights"] == first
    expect(page.locator("#notice")).to_be_empty()


def test_the_gallery_pictures_every_model_and_opens_one(visit):
    page = visit("/")
    page.click("#all-models")
    expect(page.locator("article .portrait:not(.awaited)")).to_have_count(len(MODELS))
    page.click("article[data-model=reinforcement]")
    page.get_by_role("link", name="An automaton finds the best arm").click()
    expect(page.locator("#set-dataset-name")).to_have_value("arms")


def test_own_data_stay_when_another_supervised_model_is_picked(visit):
    recipe = {"model": "mlp", "dataset": {"inputs": [[0, 1], [2, 5], [3, 3]], "targets": ["a", "b", "b"]}}
    page = visit("/?" + urlencode({"recipe": json.dumps(recipe)}))
    page.select_option("#set-model", "rbf")
    expect(page.locator("#set-settings-centres")).to_have_value("3")
