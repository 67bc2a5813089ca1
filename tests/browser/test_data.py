import re

from playwright.sync_api import expect

from tests.browser.doing import has_status, state_of

OILS = "Ensaio de óleos\n\nacidez;pureza;tipo\n" + "".join(
    f"{n},25;{10 - n},5;{'leve' if n < 5 else 'pesado'}\n" for n in range(10)
)


def choose_file(page, text, name="óleos.csv", field="[name=file]"):
    page.set_input_files(field, {"name": name, "mimeType": "text/csv", "buffer": text.encode("cp1252")})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def keep(page):
    press(page, "Use this table")
    expect(page).to_have_url(re.compile("/data/sets/"))


def test_from_a_semicolon_decimal_comma_file_to_a_trained_network_and_a_classified_test_file(visit):
    page = visit("/data")
    choose_file(page, OILS)
    expect(page.locator("#preview h2")).to_have_text("óleos 10 rows × 3 columns")
    expect(page.locator("#preview tbody tr").first.locator("td")).to_have_text(["0.25", "10.5", "leve"])
    expect(page.locator(".told")).to_contain_text("Skipped line 1: “Ensaio de óleos”")
    assert page.context.cookies() == []
    keep(page)
    page.select_option("#model", "perceptron")
    press(page, "Train a network on this")
    expect(page.locator("#set-dataset-name option:checked")).to_have_text("óleos")
    page.click("#play")
    has_status(page, "Learned")
    assert state_of(page)["metrics"]["accuracy"] == 1
    page.click("#tab-test")
    choose_file(page, "acidez;pureza\n0,75;10,1\n8,5;1,75\n", "novos.csv", "#test-file")
    expect(page.locator("#test-table tbody tr")).to_have_text([re.compile("leve"), re.compile("pesado")])


def test_a_dropped_files_damage_is_mended_in_place_or_left_out(visit):
    page = visit("/data")
    carry = "text => { const it = new DataTransfer(); it.items.add(new File([text], 'oils.csv')); return it; }"
    dragged = page.evaluate_handle(carry, OILS.replace("1,25", "l,25").replace("7,5", ""))
    page.dispatch_event("h1", "drop", {"dataTransfer": dragged})
    expect(page.locator("[aria-invalid]")).to_have_count(2)
    page.get_by_label("line 5, column 1: “l,25” is not a number").fill("1,75")
    page.keyboard.press("Enter")
    expect(page.locator("[aria-invalid]")).to_have_count(1)
    press(page, "Drop these rows")
    keep(page)
    expect(page.locator(".excerpt tbody td:first-of-type")).to_have_text(
        ["0.25", "1.75", "2.25", *(f"{n}.25" for n in range(4, 10))]
    )


def test_a_pasted_table_that_reads_two_ways_becomes_a_series(visit):
    page = visit("/data")
    page.fill("[name=pasted]", "\n".join(f"{n},5" for n in range(12)))
    press(page, "One number")
    keep(page)
    page.fill("#window", "3")
    press(page, "Train a network on this")
    expect(page.locator("#set-dataset-window")).to_have_value("3")


def test_new_roles_and_classes_by_row_range_replace_an_unused_set(visit):
    page = visit("/data")
    page.fill("[name=pasted]", "0.1\t0.2\n0.2\t0.1\n0.8\t0.9\n0.9\t0.7")
    keep(page)
    expect(page.locator("#use-1")).to_have_value("target")
    for number, span in enumerate([("1", "2", "low"), ("3", "4", "high")], 1):
        page.focus(f"#first-{number}")
        for text in span:
            page.keyboard.type(text, delay=30)
            page.keyboard.press("Tab")
    expect(page.locator(".outcome dd")).to_have_text(["2", "2 high, low"])
    press(page, "Train a network on this")
    expect(page.locator("#set-dataset-name option:checked")).to_have_text("Pasted table")
    page.go_back()
    expect(page.locator("#label-2")).to_have_value("high")
    page.goto("/data")
    expect(page.locator(".listing tbody tr")).to_have_text([re.compile("Classes by row range")])


def test_typed_pictures_are_asked_about_and_the_answers_can_be_taken_back(visit):
    page = visit("/data")
    page.fill("[name=pasted]", "010\n010\n010\n\n111\n001\n001")
    press(page, "One number")
    press(page, "Undo my answers and mends")
    press(page, "Separate digits, one column each")
    press(page, "Each group is one picture")
    keep(page)
    expect(page.locator(".outcome dd")).to_have_text(["9", "0"])
    expect(page.locator("#picture-rows")).to_have_value("3")
