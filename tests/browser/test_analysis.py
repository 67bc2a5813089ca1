import pytest
from playwright.sync_api import expect

from tests.browser.doing import has_status, reads, state_of


def reading(page, key):
    return page.locator(f"[data-reading='{key}']")


@pytest.mark.parametrize("model", ["mlp", "adaline"])
def test_every_analysis_opens_in_a_tall_tab(visit, model):
    page = visit(f"/?model={model}")
    page.click("#tab-analysis")
    expect(page.locator("#tall")).to_have_attribute("aria-expanded", "true")
    for listed in state_of(page, "analyses"):
        page.select_option("#analysis", listed["name"])
        expect(page.locator(f"[data-analysis={listed['name']}] .chart > svg").first).to_be_in_viewport(ratio=1)
    page.click("#chart-numbers summary")
    expect(page.locator("#chart-numbers table").first).to_be_visible()
    page.click("#tab-weights")
    expect(page.locator("#tall")).to_have_attribute("aria-expanded", "false")


def test_a_slice_over_chosen_weights_follows_play_to_its_end(visit):
    page = visit("/?model=mlp&tab=analysis")
    page.select_option("#analysis", "error_slice")
    page.select_option("#choice-up", "b2.0")
    expect(page.locator(".chart text.name").last).to_have_text("b2[1]")
    reads(page, "epoch", "0")
    first = reading(page, "error").inner_text()
    page.click("button.play")
    expect(reading(page, "error")).not_to_have_text(first)
    has_status(page, "Learned")
    expect(reading(page, "error")).to_have_text(f"{state_of(page)['metrics']['error']:.4g}")


def test_the_activations_follow_keys_and_the_pointer(visit):
    page = visit("/")
    page.get_by_role("link", name="Explore").click()
    page.check("#kind-relu")
    expect(page.locator("#slope")).to_be_hidden()
    page.press("#net", "ArrowRight")
    expect(reading(page, "output")).to_have_text("1.05")
    page.locator(".chart .axes").first.get_by_text("2", exact=True).first.click()
    expect(reading(page, "output")).to_have_text("2")
    page.reload()
    expect(reading(page, "output")).to_have_text("2")


def test_inhibition_silences_the_neuron_on_a_phone(visit):
    page = visit("/explore/neuron", viewport={"width": 390, "height": 844}, locale="pt-BR")
    expect(reading(page, "unit_output")).to_have_text("1")
    page.press("#inhibition", "End")
    expect(reading(page, "spikes")).to_have_text("0")
    expect(page.locator(".sketches")).to_contain_text("y = 0")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
