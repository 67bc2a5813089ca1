import io

from PIL import Image
from playwright.sync_api import expect

from tests.browser.doing import has_status, reads, state_of


def test_the_vigilance_slider_sorts_the_rows_again(visit):
    page = visit("/?model=art")
    categories = []
    for vigilance in ("0.3", "0.95"):
        page.locator("#vigilance").fill(vigilance)
        expect(page.locator("#set-settings-vigilance")).to_have_value(vigilance)
        reads(page, "step", "28")
        categories.append(len(state_of(page)["weights"]["templates"]))
        expect(page.locator("#plot .unit-card")).to_have_count(categories[-1])
    assert categories[0] < 7 < categories[1]


def test_rationing_cures_the_unit_that_takes_everything(visit):
    page = visit("/?model=competitive")
    page.click("[data-do*=finish]")
    has_status(page, "Stopped")
    expect(page.locator(".unit-card.dead")).to_have_count(3)
    page.click("#remedy-dead_units")
    reads(page, "step", "0")
    page.click("[data-do*=finish]")
    expect(page.locator("#units tbody td:first-of-type")).to_have_text(["12"] * 4)


def test_an_uploaded_image_is_compressed(visit):
    page, file = visit("/?model=counterprop"), io.BytesIO()
    Image.radial_gradient("L").save(file, "PNG")
    page.get_by_role("link", name="Compress an image").click()
    page.set_input_files("#image-file", {"name": "glow.png", "mimeType": "image/png", "buffer": file.getvalue()})
    expect(page.locator(".compressed")).to_contain_text("192 × 192")
    page.click("[data-do*=finish]")
    has_status(page, "Learned")
    expect(page.locator("#psnr")).to_have_text(f"{state_of(page, 'compression')['psnr']:.1f} dB")
