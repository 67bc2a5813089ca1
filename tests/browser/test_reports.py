"""Reports on the screen, on paper and as files; and share links."""

import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_faults
from tests.browser.doing import downloaded, has_status, network_id, reads, state_of, type_into
from tests.chromium import LAN_NAME

NOTES = "=1+1 <b>not bold</b>\n\nIt took três épocas."
A4_INSIDE_MARGINS = {"width": 680, "height": 1000}


def export(page, entry):
    page.click("#export")
    page.click(f"#open-{entry}")


def fits_the_paper(page):
    page.emulate_media(media="print")
    page.set_viewport_size(A4_INSIDE_MARGINS)
    return page.evaluate("document.documentElement.scrollWidth") <= A4_INSIDE_MARGINS["width"]


def test_a_report_keeps_its_notes_and_saves_as_a_file_that_needs_nothing_else(visit, browser, tmp_path):
    page = visit("/", host=LAN_NAME, color_scheme="dark")
    page.click("#epoch")
    reads(page, "epoch", "1")
    weight = state_of(page)["weights"]["W1"][0][0]
    export(page, "report")
    page.fill("#author", "Student 1")
    page.fill("#text", NOTES)
    expect(page.locator("#note-state")).to_have_text("Saved")
    page.uncheck("#part-outputs")
    expect(page.locator("#report-outputs")).to_have_count(0)
    page.select_option("#digits", "8")
    expect(page.locator("#report-weights td").first).to_have_text(f"{weight:.8f}".replace("-", "−"))
    page.reload()
    expect(page.locator("#text")).to_have_value(NOTES)
    assert serious_faults(page) == []
    (tmp_path / "report.html").write_bytes(downloaded(page, "#save-report"))
    shown = page.inner_text("#report-body")

    with browser.new_context(offline=True) as elsewhere:
        file, asked = elsewhere.new_page(), []
        file.on("request", lambda request: request.url.startswith("data:") or asked.append(request.url))
        file.on("console", lambda message: asked.append(message.text))
        file.goto((tmp_path / "report.html").as_uri())
        assert (file.inner_text("#author-shown"), file.inner_text("#text-shown")) == ("Student 1", NOTES)
        assert file.inner_text("#report-body").split() == shown.split()
        assert asked == [file.url]

    assert fits_the_paper(page)
    expect(page.locator("#text-shown")).to_be_visible()
    expect(page.locator("button:visible, textarea:visible, nav:visible")).to_have_count(0)
    expect(page.locator(".paper")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("locale", ["en-US", "pt-BR"])
def test_an_experiments_report_fits_the_paper(visit, locale):
    recipe = '{"model": "mlp", "dataset": {"name": "iris", "test_share": 0.1, "validation_share": 0.1}}'
    page = visit(f"/experiments/new?recipe={recipe}&vary1=learning_rate&vary2=momentum", locale=locale)
    page.fill("#stop-max_epochs", "20")
    page.fill("#repeats", "2")
    page.click("#run")
    expect(page.locator("#experiment-state .converged")).to_be_visible()
    page.click("#open-report")
    page.check("#part-weights")
    expect(page.locator("#report-weights")).to_be_visible()
    assert fits_the_paper(page)

    page.emulate_media(media="screen")
    type_into(page, "#runs", "2, 4")
    expect(page.locator("#table-runs tbody th")).to_have_text(["2", "4"])
    assert serious_faults(page) == []
    assert downloaded(page, "#save-report").count(b"<table") == page.locator("table").count()


def test_a_share_link_shows_the_run_gives_a_copy_and_can_be_revoked(visit):
    owner = visit("/?dataset=or", host=LAN_NAME)
    owner.click("#finish")
    has_status(owner, "Learned")
    original = state_of(owner)
    export(owner, "shares")
    owner.click("#make-link")
    link = owner.input_value("#share-link")
    assert serious_faults(owner) == []

    reader = visit(link, host=LAN_NAME)
    reads(reader, "epoch", str(original["epoch"]))
    export(reader, "report")
    expect(reader.locator("#report-weights")).to_be_visible()
    expect(reader.locator("textarea")).to_have_count(0)
    reader.click("#back")
    reader.click("#own-copy")
    assert network_id(reader) != original["id"]
    assert state_of(reader)["weights"] == original["weights"]

    owner.once("dialog", lambda dialog: dialog.accept())
    owner.get_by_role("button", name="Revoke").click()
    expect(owner.locator(".listing")).to_have_count(0)
    assert reader.goto(link).status == 404
    reader.faults.clear()
