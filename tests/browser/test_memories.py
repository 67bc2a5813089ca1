"""The memories' workbench."""

import pytest
from playwright.sync_api import expect

from tests.browser.doing import reads, state_of


def paint(page, name, first, last):
    page.hover(f"#{name}-{first}")
    page.mouse.down()
    page.hover(f"#{name}-{last}")
    page.mouse.up()


def has_patterns(page, count):
    expect(page.locator("#pattern-count")).to_have_text(str(count))


def test_a_pattern_is_painted_stored_damaged_recalled_and_forgotten(visit):
    page = visit("/?model=hopfield")
    page.click("#clear")
    expect(page.locator("#painted-grid [aria-selected=true]")).to_have_count(0)
    for row in range(6):
        paint(page, "painted", 12 * row, 12 * row + 11)
    page.click("#store")
    has_patterns(page, 5)
    assert state_of(page, "patterns")["inputs"][4] == [1] * 72 + [-1] * 72

    page.click("#damage")
    expect(page.locator(".asked h3")).to_contain_text("differences: 29")
    page.click("#move-change")
    expect(page.locator(".recovered h3")).to_contain_text("differences: 28")
    expect(page.locator("#tab [data-symbol=E]")).to_contain_text(page.inner_text("#energy-now"))
    page.click("#recall")
    expect(page.locator("#outcome")).to_have_text("Pattern 5")
    expect(page.locator(".recovered h3")).to_contain_text("differences: 0")

    page.click("#invert")
    page.click("#move-end")
    expect(page.locator("#outcome")).to_have_text("Inverse of pattern 5")
    page.click("#forget-4")
    has_patterns(page, 4)


def test_four_digits_give_twelve_triples_and_a_curve_against_noise(visit):
    page = visit("/?model=hopfield")
    page.select_option("#set-dataset-name", "four_digits")
    expect(page.locator("#painted-grid rect")).to_have_count(45)
    reads(page, "step", "4")
    page.click("#tab-analysis")
    expect(page.locator(".strips li")).to_have_count(12)
    expect(page.locator(".strips .picture")).to_have_count(36)
    page.select_option("#analysis", "recall_noise")
    expect(page.locator("[data-reading=trials]")).to_have_text("1100")


def test_the_bam_recalls_backward_and_stores_a_painted_pair(visit):
    page = visit("/?model=bam")
    page.click("#turn")
    expect(page.locator("#painted-grid rect")).to_have_count(15)
    page.click("#clear")
    paint(page, "partner", 0, 4)
    paint(page, "painted", 0, 2)
    page.click("#store")
    has_patterns(page, 4)
    stored = state_of(page, "patterns")
    assert (stored["inputs"][3], stored["targets"][3]) == ([1] * 5 + [-1] * 30, [1] * 3 + [-1] * 12)


@pytest.mark.parametrize("model", ["hamming", "associator", "bam", "hopfield", "boltzmann"])
def test_each_memory_opens_on_a_recall_that_works_and_can_start_again_empty(visit, model):
    page = visit(f"/?model={model}")
    expect(page.locator("#outcome")).to_contain_text(f"Pattern {page.inner_text('#pattern-count')}")
    page.click("#restart")
    reads(page, "step", "0")
    page.click("#row")
    reads(page, "step", "1")


def test_an_uploaded_file_of_patterns_opens_stored_and_can_be_edited(visit):
    page = visit("/data")
    rows = [" ".join("1" if pixel % period < period // 2 else "-1" for pixel in range(45)) for period in (2, 10, 44)]
    page.set_input_files(
        "input[type=file]", {"name": "a.txt", "mimeType": "text/plain", "buffer": "\n".join(rows).encode()}
    )
    page.click("text=Use this table")
    expect(page.locator("#model")).to_have_value("hopfield")
    page.click("text=Train a network on this")
    has_patterns(page, 3)
    expect(page.locator("#painted-grid [role=row]")).to_have_count(9)
    page.select_option("#set-dataset-name", "four_digits")
    has_patterns(page, 4)
    page.click("#edit-data")
    expect(page.locator(".pixel-grid rect")).to_have_count(45)
