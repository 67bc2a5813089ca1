import io
import json
from urllib.parse import parse_qs, urlparse

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.doing import network_id, reads, state_of, type_into


def saved_rows(page):
    """Saves, and reads the set that the lab then shows."""
    page.click("#save")
    query = parse_qs(urlparse(page.locator("#edit-data").get_attribute("href")).query)
    return page.request.get(f"/api/datasets/{json.loads(query['data'][0])['name']}/rows").json()["rows"]


def pixel_of(page, x, y):
    frame = page.get_attribute("[data-axes]", "data-axes")
    box = page.locator("#board").bounding_box()
    own = [
        a + (at - low) / (high - low) * (b - a) for at, (a, b, low, high) in zip((x, y), json.loads(frame), strict=True)
    ]
    return box["x"] + own[0] * box["width"] / 640, box["y"] + own[1] * box["width"] / 640


def test_points_are_clicked_sprayed_erased_and_undone(visit):
    page = visit("/make/points")
    tally = page.locator("#tally")
    page.mouse.move(*pixel_of(page, -4, 3))
    page.mouse.down()
    page.mouse.move(*pixel_of(page, -1, 3), steps=10)
    page.mouse.up()
    page.check("#class-2")
    page.check("#tool-point")
    for place in (2, -2), (4, -4):
        page.mouse.click(*pixel_of(page, *place))
    expect(tally).to_contain_text("B: 2")
    page.check("#tool-erase")
    page.mouse.click(*pixel_of(page, 4.2, -4))
    expect(tally).to_contain_text("B: 1")
    page.click("#clear")
    expect(tally).to_contain_text("no points")
    page.click("#undo")
    expect(tally).to_contain_text("B: 1")
    assert page.context.cookies() == []
    *sprayed, last = saved_rows(page)
    assert last == [pytest.approx(2, abs=0.05), pytest.approx(-2, abs=0.05), "B"]
    assert len(sprayed) > 9
    assert all(label == "A" and -4.7 < x < -0.3 and abs(y - 3) < 0.7 for x, y, label in sprayed)


def test_points_by_keyboard_alone(visit):
    page = visit("/make/points")
    page.check("#tool-point")
    page.focus("#board")
    for key in "Space", "3", "ArrowRight", "Space", "ArrowUp", "Space":
        page.keyboard.press(key)
    expect(page.locator("#tally")).to_contain_text("C: 2")
    page.keyboard.press("Control+z")
    expect(page.locator("#tally")).to_contain_text("C: 1")
    expect(page.locator("#board")).to_be_focused()
    page.fill("#x", "1,5")
    type_into(page, "#y", "-2.25")
    expect(page.locator("#tally")).to_contain_text("C: 2")
    assert saved_rows(page) == [[0, 0, "A"], [0.35, 0, "C"], [1.5, -2.25, "C"]]


def test_patterns_by_mouse_keyboard_touch_and_image(visit):
    page = visit("/make/patterns", has_touch=True)
    for side, count in ("rows", 2), ("columns", 3):
        page.fill(f"#{side}", str(count))
    page.keyboard.press("Tab")
    expect(page.locator(".pixel-grid rect")).to_have_count(6)
    page.hover("#pixels-0")
    page.mouse.down()
    page.hover("#pixels-2")
    page.mouse.up()
    page.click("#new")
    expect(page.locator("#label")).to_have_value("B")
    page.focus("#pixels-grid")
    for key in "ArrowRight", "Space", "Shift+ArrowDown":
        page.keyboard.press(key)
    page.check("#pixels-hides")
    page.tap("#pixels-5")
    file = io.BytesIO()
    Image.frombytes("L", (3, 2), bytes([0, 255, 255, 255, 255, 0])).save(file, "PNG")
    page.set_input_files("#images", {"name": "<b>.png", "mimeType": "image/png", "buffer": file.getvalue()})
    expect(page.locator("#open-2")).to_have_text("<b>")
    assert saved_rows(page) == [[1, 1, 1, -1, -1, -1, "A"], [-1, 1, -1, -1, 1, 0, "B"], [1, -1, -1, -1, -1, 1, "<b>"]]


def test_a_mistyped_size_or_a_bad_image_loses_no_painting(visit):
    page = visit("/make/patterns")
    page.click("#pixels-62")
    for rows, pixels in ("1", 7), ("9", 63):
        page.fill("#rows", rows)
        page.keyboard.press("Tab")
        expect(page.locator(".pixel-grid rect")).to_have_count(pixels)
    page.set_input_files("#images", {"name": "a.png", "mimeType": "image/png", "buffer": b"not one"})
    expect(page.locator("#notice .toast")).to_contain_text("not a sound image")
    assert saved_rows(page) == [[-1] * 62 + [1, "A"]]
    page.faults[:] = [fault for fault in page.faults if "422" not in fault]


def test_a_networks_truth_table_is_edited_and_the_network_moves_to_it(visit):
    page = visit("/?model=perceptron&dataset=xor_bipolar")
    page.click("#epoch")
    reads(page, "epoch", "1")
    before = network_id(page)
    page.click("#edit-data")
    page.check("#true-3-0")
    assert saved_rows(page) == [[-1, -1, -1], [-1, 1, 1], [1, -1, 1], [1, 1, 1]]
    assert [state_of(page)[field] for field in ("id", "model", "epoch")] == [before, "perceptron", 0]


def test_a_bad_cell_on_another_page_is_shown_and_nothing_typed_is_lost(visit):
    page = visit("/make?data=iris", locale="pt-BR")
    expect(page.locator("#cell-0-0")).to_have_value("5,1")
    page.fill("#cell-0-0", "5,25")
    page.fill("#cell-1-1", "três")
    page.click("#add-row")
    for column, text in enumerate(["1", "2.5", "3,5", "4", "nova"]):
        page.fill(f"#cell-150-{column}", text)
    page.click("#save")
    expect(page.locator("#notice .toast")).to_contain_text("A linha 2 tem “três”")
    expect(page.locator("#cell-1-1")).to_be_focused()
    page.click("#drop-row-2")
    expect(page.locator("#cell-1-1")).to_have_count(0)
    rows = saved_rows(page)
    assert (len(rows), rows[0][0], rows[1][0], rows[-1]) == (150, 5.25, 4.7, [1, 2.5, 3.5, 4, "nova"])
