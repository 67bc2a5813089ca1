import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.doing import has_status, network_id, reads, state_of, type_into


def trained(visit, path="/"):
    page = visit(path)
    page.click("#finish")
    has_status(page, "Learned")
    return page


def on_plot(page, x, y):
    """The screen position of a point of a gate's plot, which spans -0.3 to 1.3."""
    box = page.locator("#plot .regions").bounding_box()
    return box["x"] + (x + 0.3) / 1.6 * box["width"], box["y"] + (1.3 - y) / 1.6 * box["height"]


def test_back_the_timeline_and_forward_again(visit):
    page = trained(visit)
    end = state_of(page)
    page.click("#back")
    expect(page.locator("#timeline")).to_have_value(str(end["step"] - 1))
    page.locator("#timeline").fill("40")
    reads(page, "epoch", "10")
    expect(page.locator("#curve .future")).to_have_count(1)
    page.click("#finish")
    has_status(page, "Learned")
    assert state_of(page)["weights"] == end["weights"]


def test_the_rate_changes_in_mid_run_and_the_change_can_be_undone(visit):
    page = visit()
    page.locator("#speed").fill("3")
    page.click("#play")
    expect(page.locator("#epoch-now")).not_to_have_text("0")
    type_into(page, "#set-settings-learning_rate", "0.3")
    expect(page.locator(".timeline .marks circle")).to_have_count(1)
    (change,) = state_of(page, "changes")
    assert change["step"] >= 4
    expect(page.locator("#step-now")).not_to_have_text(str(change["step"]))
    has_status(page, "Learning")
    page.click("#tab-history")
    expect(page.locator(".changes")).to_contain_text("Learning rate: 0.3")
    page.click("#undo")
    page.click("#discard-future")
    expect(page.locator("#set-settings-learning_rate")).to_have_value("0.1")
    reads(page, "step", str(change["step"]))


def test_a_change_in_the_past_forks_and_overlays_the_two_curves(visit):
    page = trained(visit)
    original, end = network_id(page), state_of(page)
    page.locator("#timeline").fill("100")
    reads(page, "step", "100")
    type_into(page, "#set-settings-momentum", "0.5")
    page.click("#keep-future")
    expect(page.locator("#curve svg[role=img] .other")).to_have_count(1)
    fork = state_of(page)
    assert (fork["step"], fork["settings"]["momentum"]) == (100, 0.5)
    kept = page.request.get(f"/api/networks/{original}").json()
    assert (kept["newest_step"], kept["settings"]["momentum"]) == (end["step"], 0.9)


def test_weights_are_edited_on_the_drawing_and_in_the_table(visit):
    page = visit("/?model=perceptron")
    page.locator('#drawing [data-part="W1.0.1"]').dispatch_event("click")
    type_into(page, "#inspected-value", "0,75")
    expect(page.locator('#tab [data-part="W1.0.1"]')).to_have_value("0.7500")
    page.select_option("#set-preset", "silva")
    expect(page.locator("#tab .weights thead")).to_contain_text("θ")
    type_into(page, '#tab [data-part="b1.0"]', "1.5")
    expect(page.locator("#drawing text.bias")).to_have_text("θ 1.50")
    assert state_of(page)["weights"]["b1"] == [-1.5]


def test_first_weights_are_pasted_in_the_books_order_and_restart_keeps_them(visit):
    page = visit("/?model=perceptron")
    page.select_option("#set-preset", "silva")
    expect(page.locator("#tab .weights thead")).to_contain_text("θ")
    page.click("#paste-weights summary")
    page.fill("#pasted", "0,5\t0,25")
    page.get_by_role("button", name="Start from these").click()
    expect(page.locator("#notice")).to_contain_text("These are 2 numbers, but this network has 3")
    page.fill("#pasted", page.input_value("#pasted") + "\t-1")
    page.select_option("#bias-order", "first")
    page.get_by_role("button", name="Start from these").click()
    page.click("#epoch")
    reads(page, "epoch", "1")
    page.click("#restart")
    reads(page, "epoch", "0")
    assert state_of(page)["weights"] == {"W1": [[0.25, -1]], "b1": [-0.5]}


def test_a_neuron_is_cut_frozen_and_restored(visit):
    page = trained(visit)
    whole = state_of(page)
    page.press('#drawing [data-part="n1.1"]', "Enter")
    page.click("#cut")
    expect(page.locator("#drawing .neuron.cut")).to_have_count(1)
    assert state_of(page)["metrics"]["error"] > 10 * whole["metrics"]["error"]
    page.click("#freeze")
    expect(page.locator("#drawing .neuron.frozen")).to_have_count(1)
    assert state_of(page)["metrics"] == whole["metrics"]
    page.click("#epoch")
    reads(page, "epoch", str(whole["epoch"] + 1))
    after = state_of(page)["weights"]["W1"]
    assert after[1] == whole["weights"]["W1"][1]
    assert after[0] != whole["weights"]["W1"][0]


def test_dragging_a_line_solves_or_by_hand_as_one_change(visit):
    page = visit("/?model=perceptron&dataset=or")
    for part, value in [("W1.0.0", "1"), ("W1.0.1", "1"), ("b1.0", "-1.5")]:
        type_into(page, f'#tab [data-part="{part}"]', value)
    expect(page.locator("#drawing text.bias")).to_have_text("b −1.50")
    page.mouse.move(*on_plot(page, 0.75, 0.75))
    page.mouse.down()
    page.mouse.move(*on_plot(page, 0.25, 0.25), steps=8)
    page.mouse.up()
    page.click("#tab-history")
    expect(page.locator(".changes")).to_be_visible()
    reads(page, "accuracy", "100%")
    weights = state_of(page)["weights"]
    assert [*weights["W1"][0], *weights["b1"]] == pytest.approx([1, 1, -0.5], abs=0.03)
    assert len(state_of(page, "changes")) <= 4


def test_a_clicked_point_flows_through_the_network(visit):
    page = trained(visit)
    page.mouse.click(*on_plot(page, 1, 0))
    weights = {name: np.array(array) for name, array in state_of(page)["weights"].items()}
    hidden = np.tanh(weights["W1"] @ [1, 0] + weights["b1"])
    output = 1 / (1 + np.exp(-(weights["W2"] @ hidden + weights["b2"])))
    shown = [f"{value:z.2f}".replace("-", "−") for value in (1, 0, *hidden, *output)]
    expect(page.locator("#drawing .neuron .value")).to_have_text(shown)
    page.keyboard.press("Escape")
    expect(page.locator("#drawing .neuron .value")).to_have_count(0)
