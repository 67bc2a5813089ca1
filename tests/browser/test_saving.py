import csv
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.browser.doing import downloaded, reads, state_of
from tests.chromium import LAN_NAME


def saved(page, within, kind):
    page.locator(f"{within} .saver").first.click()
    return downloaded(page, f"#save-{kind}")


def test_a_paged_table_is_saved_whole_with_numbers_as_numbers(visit):
    page = visit("/?dataset=iris", locale="pt-BR", host=LAN_NAME)
    page.click("#epoch")
    reads(page, "epoch", "1")
    outputs = "#tab table:not(.confusion)"
    expect(page.locator(f"{outputs} tbody tr")).to_have_count(25)
    page.click("#first_row-next")
    expect(page.locator("#tab .pager")).to_contain_text("26–50")
    head, *rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(saved(page, outputs, "xlsx")))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert sorted(row[0] for row in rows) == list(range(1, 151))
    assert min(rows)[:5] == [1, 5.1, 3.5, 1.4, 0.2]
    assert len(head) == len(rows[0])
    assert "\n1;5,1;3,5;1,4;0,2;" in saved(page, outputs, "csv").decode()


def test_a_wide_matrix_is_saved_by_keyboard_alone(visit):
    page = visit('/?recipe={"model": "mlp", "dataset": "xor", "settings": {"hidden": [12, 11]}}')
    page.click("#row")
    reads(page, "step", "1")
    page.locator(".weights .saver").nth(1).press("Enter")
    expect(page.locator("#save-copy")).to_be_focused()
    page.keyboard.press("ArrowUp")
    with page.expect_download() as waiting:
        page.keyboard.press("Enter")
    rows = list(csv.reader(waiting.value.path().read_text("utf-8-sig").splitlines()))
    weights = state_of(page)["weights"]
    assert waiting.value.suggested_filename == "W2.csv"
    expected = np.column_stack([weights["W2"], weights["b2"]])
    assert np.array([row[1:] for row in rows[1:]], float) == pytest.approx(expected, abs=5e-5)


def test_a_figure_stands_alone_in_light_colours_even_from_a_dark_page(visit):
    page = visit("/?dataset=iris", color_scheme="dark", host=LAN_NAME)
    drawing = ElementTree.fromstring(saved(page, "#plot", "svg"))
    texts = {it.text: it for it in drawing.findall(".//{*}text")}
    assert texts["Separation"].get("fill") == "rgb(23, 32, 44)"
    assert "setosa" in texts
    assert "rgb(239, 132, 32)" in {it.get("fill") for it in drawing.iter()}
    links = [value for it in drawing.iter() for name, value in it.attrib.items() if name.endswith("href")]
    assert {link[:14] for link in links} == {"data:image/png"}
    assert "src:url(data:" in drawing.find("{*}style").text
    picture = Image.open(io.BytesIO(saved(page, "#plot", "png"))).convert("RGB")
    colours = {colour for count, colour in picture.getcolors(10**6) if count > 500}
    assert (picture.width, picture.getpixel((0, 0))) == (1800, (255, 255, 255))
    assert {(239, 132, 32), (47, 125, 225)} <= colours
