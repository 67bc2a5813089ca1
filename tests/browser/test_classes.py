import csv
import io
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.doing import has_status, network_id, state_of, type_into
from tests.chromium import LAN_NAME

FETCH = """([method, path, body]) =>
  fetch(path, {method, body: body && JSON.stringify(body), headers: {"Content-Type": "application/json"}})
    .then(async answer => [answer.status, await answer.json().catch(() => null)])"""
IRIS = {"model": "mlp", "dataset": {"name": "iris", "test_share": 0.3}, "seed": 1, "settings": {"hidden": [6]}}


def call(page, method, path, body=None):
    """With the page's own cookie. The browser logs a refusal as an error."""
    status, answer = page.evaluate(FETCH, [method, f"/api{path}", body])
    return answer if status < 400 else status


def forget_refusals(*pages):
    for page in pages:
        page.faults[:] = [fault for fault in page.faults if not re.search(r"status of 40[345]", fault)]


def make_class(visit):
    lecturer = visit("/classes", LAN_NAME)
    lecturer.on("dialog", lambda dialog: dialog.accept())
    type_into(lecturer, "#new-class [name=name]", "Tuesdays <b>")
    expect(lecturer.locator("h1")).to_have_text("Tuesdays <b>")
    return lecturer, lecturer.inner_text("#class-code")


def join(page, name, code=None):
    if code:
        page.fill("#join [name=code]", code)
    type_into(page, "#join [name=name]", name)
    expect(page.locator("#seat-name")).to_have_text(f"You are {name}")
    return page


def start(student):
    student.click("#assignments a")
    student.click("#start")
    network_id(student)


def test_from_making_a_class_to_the_marks_file(visit):
    lecturer, code = make_class(visit)
    class_page = lecturer.url
    lecturer.click("#project")
    lecturer.wait_for_function("() => document.querySelector('.projected .qr')?.naturalWidth")
    (scanned,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(lecturer.screenshot())))
    first, second = join(visit(scanned.text, LAN_NAME), "Student 1"), visit("/join", LAN_NAME)
    second.fill("#join [name=code]", "2222-2222")
    type_into(second, "#join [name=name]", "Student 2")
    expect(second.locator("#join .complaint")).to_contain_text("No class has that code")
    join(second, "Student 2", code.lower())
    expect(second.locator(".privacy")).to_contain_text("Other students cannot open any of your work")
    expect(lecturer.locator("#students h2")).to_have_text("Students: 2")

    call(lecturer, "POST", "/networks", IRIS | {"stop": {"max_epochs": 300, "target_error": None}})
    lecturer.goto(class_page)
    lecturer.click("#new-assignment")
    lecturer.click("#own-networks li a")
    lecturer.fill("[name=title]", "Iris")
    lecturer.fill("[name=instructions]", "Use **few** neurons.")
    lecturer.locator("[name=value]").nth(1).fill("4")
    lecturer.check("[value='settings.learning_rate']")
    type_into(lecturer, "[name=value] >> nth=0", "0,8")
    expect(lecturer.locator(".complaint")).to_contain_text("write 95 for 95%")
    type_into(lecturer, "[name=value] >> nth=0", "80")
    lecturer.click("#open-wall")
    expect(lecturer.locator(".tile .badge")).to_have_text(["Not started"] * 2)

    for student in (first, second):
        start(student)
    assert state_of(first)["seed"] != state_of(second)["seed"]
    expect(first.locator("#set-settings-learning_rate")).to_be_disabled()
    type_into(first, "#set-settings-hidden", "4")
    expect(first.locator("#goals li:last-child b")).to_have_text("4")
    first.click("#finish")
    has_status(first, "Stopped")
    expect(first.locator("#goals .met")).to_have_count(2)
    expect(lecturer.locator(".tile .met-count")).to_have_text(["2/2", "0/2"])
    expect(lecturer.locator(".tile .regions")).to_have_count(2)
    solved, others = state_of(first), network_id(second)
    for student, verdict in ((first, "Passed"), (second, "Goals: 0 of 2")):
        student.click(".hands-in")
        expect(student.locator("#standing")).to_have_text(verdict)
    expect(lecturer.locator("#tally-handed")).to_have_text("2")
    assignment, frozen = first.url.rpartition("/")[2], first.get_attribute(".hand-in a", "href")
    hand_in, live = f"/hand-ins/{frozen.rpartition('/')[2]}", lecturer.get_attribute(".tile a", "href")

    for path in (f"/networks/{solved['id']}", hand_in, f"{hand_in}/network", f"/assignments/{assignment}/wall"):
        assert call(second, "GET", path) == 404
    for path in (frozen, live, f"/networks/{solved['id']}", f"/assignments/{assignment}/wall"):
        assert second.goto(path).status == 404
    assert call(second, "PATCH", f"/networks/{others}", {"settings": {"learning_rate": 0.9}}) == 403
    assert call(second, "POST", f"/networks/{others}/fork", {"weights": solved["weights"]}) == 403
    assert call(first, "PATCH", hand_in, {"passed": False}) == 405
    assert call(first, "PATCH", f"/networks/{solved['id']}", {"restart": True})["step"] == 0

    lecturer.click(".tile a")
    expect(lecturer.locator(".onlooking")).to_contain_text("Student 1")
    call(first, "POST", f"/networks/{solved['id']}/step", {"count": 7})
    expect(lecturer.locator("#step-now")).to_have_text("7")
    lecturer.goto(f"/assignments/{assignment}")
    lecturer.get_by_role("link", name="Student 1, hand-in 1").click()
    expect(lecturer.locator("#epoch-now")).to_have_text("300")
    lecturer.click("#restart")
    expect(lecturer.locator("#epoch-now")).to_have_text("0")

    lecturer.goto(class_page)
    with lecturer.expect_download() as downloading:
        lecturer.click("#marks-csv")
    rows = list(csv.reader(downloading.value.path().read_text("utf-8-sig").splitlines()))
    assert rows == [["Student", "Iris: Passed", "Iris: Goals met"], ["Student 1", "1", "2"], ["Student 2", "0", "0"]]
    forget_refusals(first, second)


def test_leaving_a_shared_computer_and_coming_back_at_another(visit):
    lecturer, code = make_class(visit)
    assignment = {"title": "Iris", "network": call(lecturer, "POST", "/networks", IRIS)["id"]}
    made = call(lecturer, "POST", f"/classes/{lecturer.url.rpartition('/')[2]}/assignments", assignment)
    wall = lecturer.context.new_page()
    wall.goto(f"/assignments/{made['id']}/wall")
    expect(wall.locator("#tally-students")).to_have_text("0")
    lab = join(visit("/join", LAN_NAME), "Student 1", code)
    start(lab)
    lab.click("#epoch")
    expect(lab.locator("#epoch-now")).to_have_text("1")
    call(lab, "POST", "/networks", IRIS | {"name": "Private"})

    leaving, cookies = lab.context.new_page(), lab.context.cookies()
    idle = lab.context.new_page()
    idle.goto(f"/assignments/{made['id']}")
    leaving.goto("/classes")
    leaving.click("#not-you a")
    expect(leaving.locator("main")).to_contain_text("ask its lecturer for a return code")
    expect(leaving.locator(".caution")).to_contain_text("Your own networks (1)")
    leaving.check("#leave input")
    leaving.click("#leave button")
    for page in (leaving, lab, idle):
        expect(page.locator("h1")).to_have_text("You are signed out")
    lab.context.add_cookies(cookies)
    assert call(leaving, "GET", "/networks") == 401

    lecturer.click(".lets-in")
    elsewhere = visit("/join", LAN_NAME)
    elsewhere.click("#coming-back summary")
    type_into(elsewhere, "#return [name=code]", lecturer.inner_text("dialog[open] .code"))
    start(elsewhere)
    expect(elsewhere.locator("#epoch-now")).to_have_text("1")
    assert [it["name"] for it in call(elsewhere, "GET", "/networks")] == ["Iris"]

    newcomer = join(visit("/join", LAN_NAME), "Student 0", code)
    expect(wall.locator(".tile .who")).to_have_text(["Student 0", "Student 1"])
    lecturer.keyboard.press("Escape")
    lecturer.get_by_role("button", name="Remove Student 1").click()
    expect(wall.locator(".tile .who")).to_have_text(["Student 0"])
    expect(lecturer.locator("#students h2")).to_have_text("Students: 1")
    lecturer.click("#joining")
    expect(lecturer.locator("#joining")).to_have_text("Open joining")
    lecturer.click("#manage summary")
    lecturer.click("#delete-class")
    for page in (wall, newcomer):
        expect(page).to_have_url(re.compile("/classes$"))
