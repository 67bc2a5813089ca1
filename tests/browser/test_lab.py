import re

import pytest
from playwright.sync_api import expect

from tests.browser.doing import has_status, network_id, reads, state_of, type_into
from tests.chromium import LAN_NAME

MISTAKES = "#plot .plot .mistakes"


@pytest.mark.parametrize("host", ["127.0.0.1", LAN_NAME])
def test_one_click_on_play_learns_xor(visit, host):
    page = visit(host=host)
    expect(page.locator(MISTAKES)).not_to_have_attribute("data-count", "0")
    page.click("#play")
    has_status(page, "Learning")
    has_status(page, "Learned")
    expect(page.locator(MISTAKES)).to_have_attribute("data-count", "0")
    page.click("#tab-outputs")
    expect(page.locator("#tab td.answer")).to_have_text(["0 ✓", "1 ✓", "1 ✓", "0 ✓"])
    assert state_of(page)["metrics"]["accuracy"] == 1


def test_row_epoch_restart_and_new_seed(visit):
    page = visit()
    first = page.input_value('#tab [data-part="W1.0.0"]')
    page.click("#row")
    reads(page, "step", "1")
    page.click("#epoch")
    reads(page, "step", "4")
    reads(page, "epoch", "1")
    expect(page.locator('#tab [data-part="W1.0.0"]')).not_to_have_value(first)
    page.click("#restart")
    reads(page, "step", "0")
    expect(page.locator('#tab [data-part="W1.0.0"]')).to_have_value(first)
    page.click("#reseed")
    expect(page.locator('#tab [data-part="W1.0.0"]')).not_to_have_value(first)


def test_pause_keeps_the_run_and_so_does_leaving(visit):
    page = visit()
    page.locator("#speed").fill("2")
    expect(page.locator(".speed b")).to_have_text("5 rows/s")
    page.click("#play")
    expect(page.locator("#step-now")).not_to_have_text("0")
    page.click("#play")
    has_status(page, "Paused")
    paused_at = state_of(page)["step"]
    reads(page, "step", str(paused_at))
    page.click("#play")
    expect(page.locator("#step-now")).not_to_have_text(str(paused_at))
    path = f"/api/networks/{network_id(page)}"
    page.goto("/networks")
    for _attempt in range(100):
        if (left := page.request.get(path).json())["status"] != "training":
            break
        page.wait_for_timeout(100)
    assert left["stopped_by"] == "user"
    assert left["step"] > paused_at


def test_play_goes_on_after_the_end_but_keeps_a_typed_target(visit):
    page = visit()
    page.click("#finish")
    has_status(page, "Learned")
    epoch = state_of(page)["epoch"]
    page.click("#finish")
    expect(page.locator("#epoch-now")).not_to_have_text(str(epoch))
    has_status(page, "Learned")
    assert state_of(page)["metrics"]["error"] <= 1e-4
    page.click("#stop-rules summary")
    type_into(page, "#set-stop-target_error", "3e-5")
    has_status(page, "Ready")
    page.click("#finish")
    has_status(page, "Learned")
    assert 2.9e-5 < state_of(page)["metrics"]["error"] <= 3e-5


def test_layers_and_neurons_are_added_and_removed_on_the_drawing(visit):
    page = visit()
    for button, hidden in [("#more-1", "6"), ("#add-layer", "6; 6"), ("#fewer-2", "6; 5"), ("#drop-layer", "6")]:
        page.click(button)
        expect(page.locator("#set-settings-hidden")).to_have_value(hidden)
    page.press("#fewer-1", "Enter")
    expect(page.locator("#drawing .neuron")).to_have_count(2 + 5 + 1)


@pytest.mark.parametrize(("locale", "typed"), [("pt-BR", "0,0025"), ("pt-BR", "0.0025"), ("en-US", "0,0025")])
def test_number_fields_take_either_decimal_mark(visit, locale, typed):
    page = visit(locale=locale)
    type_into(page, "#set-settings-learning_rate", typed)
    page.click("#row")
    reads(page, "step", "1")
    assert state_of(page)["settings"]["learning_rate"] == 0.0025


def test_a_bad_value_is_explained_in_the_users_language_and_changes_nothing(visit):
    page = visit()
    page.get_by_role("button", name="Português").click()
    expect(page.locator("#play")).to_have_text("Treinar")
    type_into(page, "#set-settings-momentum", "1,5")
    expect(page.locator(".complaint")).to_have_text("Este valor deve ser menor que 1.")
    assert state_of(page)["settings"]["momentum"] == 0.9
    page.click("#row")
    expect(page.locator("#set-settings-momentum")).to_have_value("0,9")


def test_each_kind_of_data_gets_its_figure(visit):
    page = visit()
    page.select_option("#set-dataset-name", "sine")
    expect(page.locator("#plot .fit")).to_have_count(1)
    page.select_option("#set-dataset-name", "t_against_h")
    expect(page.locator("#plot .pattern")).to_have_count(24)
    page.select_option("#set-dataset-name", "iris")
    expect(page.locator("#tab .confusion")).to_have_count(2)
    expect(page.locator("#curve .legend")).to_contain_text("test")
    expect(page.locator("#plot .axes .name")).to_have_text(["petal length", "petal width"])
    page.select_option("#across", "3")
    expect(page.locator("#plot .axes .name")).to_have_text(["petal width", "petal length"])
    page.click("#toggle-squares")
    expect(page.locator("#drawing .name").filter(has_text="²")).to_have_count(4)


@pytest.mark.parametrize(
    ("model", "verdicts"),
    [
        ("perceptron", ["Learned", "Learned", "No line separates them"]),
        ("adaline", ["Learned", "Learned", "No line separates them"]),
        ("mlp", ["Learned", "Learned", "Learned"]),
    ],
)
def test_gates_side_by_side(visit, model, verdicts):
    page = visit(f"/gates?model={model}")
    page.click("#finish")
    expect(page.locator(".gate .badge")).to_have_text(verdicts)


def test_my_networks_lists_renames_and_deletes(visit):
    page = visit()
    page.click("#row")
    network = network_id(page)
    page.goto("/networks")
    with page.expect_response(re.compile("/name")):
        type_into(page, ".listing input", "<b>mine</b>")
    page.reload()
    expect(page.locator(".listing input")).to_have_value("<b>mine</b>")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".empty")).to_be_visible()
    assert page.request.get(f"/api/networks/{network}").status == 404


def test_a_token_opens_the_workspace_on_another_computer(visit):
    page = visit()
    page.click("#row")
    network = network_id(page)
    page.goto("/networks")
    page.get_by_role("button", name="Make a token").click()
    other = visit("/networks")
    type_into(other, "[name=token]", page.input_value("#token input"))
    expect(other.locator(".listing a")).to_have_attribute("href", f"/networks/{network}")


@pytest.mark.parametrize("locale", ["en-US", "pt-BR"])
@pytest.mark.parametrize("path", ["/", "/?dataset=iris", "/gates"])
def test_it_fits_a_projector_and_a_phone(visit, locale, path):
    page = visit(path, locale=locale)
    extent = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(extent) == [1366, 768]
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate(extent)[0] == 360


def test_the_api_reference_works_offline(visit):
    expect(visit("/docs").locator(".opblock-summary-path", has_text="/train")).to_be_visible()


def test_a_focused_field_follows_the_server_unless_it_is_being_typed_in(visit):
    page, rate = visit(), "#set-settings-learning_rate"
    page.click("#row")
    address = f"/api/networks/{network_id(page)}"
    page.focus(rate)
    page.request.patch(address, data={"settings": {"learning_rate": 0.3}})
    expect(page.locator(rate)).to_have_value("0.3")
    page.fill(rate, "0.0")
    page.request.patch(address, data={"settings": {"learning_rate": 0.4, "momentum": 0.5}})
    expect(page.locator("#set-settings-momentum")).to_have_value("0.5")
    expect(page.locator(rate)).to_have_value("0.0")


def test_every_key_press_on_the_timeline_counts(visit):
    page = visit()
    page.click("#finish")
    has_status(page, "Learned")
    newest = state_of(page)["step"]
    page.focus("#timeline")
    for _ in range(30):
        page.keyboard.press("ArrowLeft", delay=10)
    reads(page, "step", str(newest - 30))


def test_in_portuguese_the_status_is_a_verb_and_a_row_is_an_amostra(visit):
    page = visit("/?dataset=spiral&tab=test", locale="pt-BR")
    page.click("#play")
    has_status(page, "Aprendendo")
    expect(page.locator("#tab")).to_contain_text("amostras")
    expect(page.locator("#tab")).not_to_contain_text("linhas")


@pytest.mark.parametrize("script", ["js/live.js", "vendor/hx-ws.min.js"])
def test_a_page_whose_script_comes_late_is_live_all_the_same(visit, script):
    page = visit()
    page.click("#row")
    reads(page, "step", "1")

    def after_htmx_has_started(route):
        page.wait_for_function("window.htmx", polling=50)
        page.wait_for_timeout(300)  # a socket opened too soon would have its first frame by now
        route.continue_()

    page.route(f"**/{script}", after_htmx_has_started)
    page.reload()
    for step in "23":
        page.click("#row")
        reads(page, "step", step)
