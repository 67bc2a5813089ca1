import re

import pytest
from playwright.sync_api import expect

from tests.chromium import LAN_NAME


def tab_to(page, selector, backwards=False):
    """By the Tab key alone. The focus must be in sight."""
    target = page.locator(selector).first
    expect(target).to_be_attached()
    for _ in range(100):
        if target.evaluate("it => it === document.activeElement"):
            expect(target).to_be_in_viewport()
            assert target.evaluate("it => getComputedStyle(it).outlineStyle") != "none"
            return
        page.keyboard.press("Shift+Tab" if backwards else "Tab")
    raise AssertionError(f"Tab does not reach {selector}")


def enter(page, selector, text="", backwards=False):
    tab_to(page, selector, backwards)
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def says(page, task, words):
    expect(page.locator(f"#verdict-{task}")).to_contain_text(words)


def test_a_lesson_by_keyboard_alone(visit):
    page = visit("/", LAN_NAME)
    enter(page, ".masthead a[href='/lessons']")
    enter(page, "[data-lesson=logic] a")
    enter(page, "#check-or")
    says(page, "or", "Not yet. The row (0, 0) must stay under")
    enter(page, "input[data-part='W1.0.1']", "1")
    enter(page, "input[data-part='b1.0']", "0,5")
    enter(page, "#check-or", backwards=True)
    says(page, "or", "Right.")

    tab_to(page, "#task-scale input")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    enter(page, "#check-scale")
    says(page, "scale", "Right.")
    enter(page, "#task-count input", "15")
    says(page, "count", "so is its negation")
    page.keyboard.press("Backspace")
    enter(page, "#task-count input", "4")
    says(page, "count", "Right.")

    enter(page, "#next")
    expect(page).to_have_url(re.compile("/lessons/logic/three"))
    for part, weight in {"W1.1.0": "-1", "W1.1.1": "1", "W2.0.0": "1", "W2.0.1": "1"}.items():
        enter(page, f"input[data-part='{part}']", weight)
    enter(page, "#check-xor", backwards=True)
    says(page, "xor", "Right.")
    enter(page, "#lesson-heading a", backwards=True)
    expect(page.locator("[data-lesson=logic] .dots")).to_have_accessible_name("Tasks done: 4 of 4")


def test_a_weight_that_is_still_being_typed_counts_and_a_reset_keeps_the_tick(visit):
    page = visit("/lessons/logic", locale="pt-BR")
    page.fill("input[data-part='W1.0.0']", "2")
    page.fill("input[data-part='W1.0.1']", "2")
    page.click("#check-or")
    says(page, "or", "Certo.")
    page.click("#reset")
    expect(page.locator("input[data-part='W1.0.1']")).to_have_value("−1,00")
    expect(page).to_have_url(re.compile("/lessons/logic/one$"))
    says(page, "or", "Certo.")


def test_typing_replaces_a_number_that_the_server_has_changed_under_the_focus(visit):
    page = visit("/lessons/perceptron")
    page.click("#row")
    bias = "input[data-part='b1.0']"
    expect(page.locator(bias)).to_have_value("−0.15")
    network = page.request.put("/api/lessons/perceptron/parts/rule/network").json()
    page.focus(bias)
    page.request.patch(f"/api/networks/{network['id']}", data={"weights": {"b1": [0.5]}})
    expect(page.locator(bias)).to_have_value("0.50")
    page.keyboard.type("1")
    expect(page.locator(bias)).to_have_value("1")


def test_an_explorers_knobs_are_judged(visit):
    page = visit("/lessons/neuron")
    page.fill("#excitation", "4")
    page.click("#check-silence")
    says(page, "silence", "Not yet.")
    page.fill("#inhibition", "3")
    page.click("#check-silence")
    says(page, "silence", "Right.")


@pytest.mark.parametrize("locale", ["en-US", "pt-BR"])
def test_the_masthead_and_a_lesson_fit_a_projector_and_a_phone(visit, locale):
    page = visit("/lessons/momentum", locale=locale)
    page.evaluate("() => document.fonts.ready")
    for width, rows in ((1366, 1), (1100, 1), (820, 1), (360, 2)):
        page.set_viewport_size({"width": width, "height": 768})
        boxes = [link.bounding_box() for link in page.locator(".masthead nav a").all()]
        assert len({box["y"] for box in boxes}) == rows, width
        assert page.evaluate("() => document.documentElement.scrollWidth") == width
        if width >= 1100:
            assert page.locator(".masthead").bounding_box()["height"] < 50
            assert page.evaluate("() => document.documentElement.scrollHeight") == 768
