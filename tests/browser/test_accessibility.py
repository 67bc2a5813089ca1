"""axe-core finds no serious or critical fault, in either theme. Every route that gives a page must be reached."""

from urllib.parse import urlsplit

import pytest
from fastapi.routing import iter_route_contexts
from playwright.sync_api import expect

from app.engine.registry import MODELS
from app.lab.lessons.catalogue import Catalogue
from app.web import pages
from tests.browser.axe import serious_faults
from tests.browser.doing import network_id, type_into

PHONE = {"viewport": {"width": 360, "height": 740}, "locale": "pt-BR"}
TABLE = "a;b;class\n" + "".join(f"{n},5;{9 - n};{'low' if n < 5 else 'high'}\n" for n in range(10))
PARTS_AND_FILES = {"/classes/{class_id}/students", "/data/sets/{dataset_id}/table", "/models/{name}/picture"}
TESTED_APART = {"/docs"}


def settle(page):
    page.evaluate("() => import('/static/js/live.js').then(live => live.settled())")


def upload(page, text):
    page.set_input_files("[name=file]", {"name": "rows.csv", "mimeType": "text/csv", "buffer": text.encode()})


def post(page, path, body):
    response = page.request.post(f"/api{path}", data=body)
    assert response.ok, response.text()
    return response.json()


def test_axe_does_find_faults(visit):
    page = visit("/data")
    page.evaluate("() => document.querySelector('main').append(document.createElement('button'))")
    page.evaluate("() => { document.querySelector('h1').style.color = '#222'; }")
    assert [fault.split()[1:3] for fault in serious_faults(page)] == [
        ["light", "button-name"],
        ["dark", "color-contrast"],
    ]


@pytest.mark.parametrize("model", MODELS)
def test_a_models_lab_with_each_tab_and_analysis(visit, model):
    page = visit(f"/?model={model}")
    page.click("#epoch")
    network_id(page)
    settle(page)
    page.evaluate("() => document.querySelectorAll('details').forEach(it => { it.open = true; })")
    faults = serious_faults(page)
    for tab in page.locator("[role=tab]").all():
        tab.click()
        expect(tab).to_have_attribute("aria-selected", "true")
        faults += serious_faults(page, ".tabs")
        for name in page.locator("#analysis option:not(:checked)").evaluate_all("all => all.map(it => it.value)"):
            page.select_option("#analysis", name)
            expect(page.locator(".analysis")).to_have_attribute("data-analysis", name)
            faults += serious_faults(page, ".tabs")
    assert not faults, "\n".join(faults)


def test_the_labs_inspector_menus_and_complaints(visit):
    page = visit("/?model=perceptron&dataset=xor")
    page.click("#epoch")
    page.locator("#drawing [data-part='n1.0']").press("Enter")
    page.fill("#set-settings-learning_rate", "fast")
    page.keyboard.press("Enter")
    for shown in (".diagnosis", ".popover", ".complaint"):
        expect(page.locator(shown)).to_be_visible()
    page.click("#export")
    expect(page.locator("#export-menu a").first).to_be_visible()
    assert serious_faults(page) == []


def test_a_file_on_its_way_in(visit):
    page = visit("/data")
    upload(page, TABLE.replace("3,5", "3,S"))
    expect(page.locator("[aria-invalid]")).to_be_visible()
    faults = serious_faults(page)
    upload(page, TABLE)
    expect(page.get_by_role("button", name="Use this table")).to_be_visible()
    assert faults + serious_faults(page) == []


@pytest.mark.parametrize("lesson", Catalogue().lessons().values(), ids=lambda lesson: lesson.id)
def test_a_lessons_parts_with_a_hint_showing(visit, lesson):
    page, faults = visit("/lessons"), []
    for part in lesson.parts:
        page.goto(f"/lessons/{lesson.id}/{part.id}")
        page.click(f"#check-{part.tasks[-1].id}")
        expect(page.locator(".outcome.wrong")).to_be_visible()
        faults += serious_faults(page)
    assert not faults, "\n".join(faults)


def test_the_apis_reference_with_a_call_tried_out(visit):
    page = visit("/docs")
    for path in ("/api/networks/{network_id}/train", "/api/workspaces"):
        page.click(f"[data-path='{path}']")
    page.locator(".execute").first.click()
    expect(page.locator(".live-responses-table")).to_contain_text("token")
    expect(page.locator(".examples-select").first).to_be_visible()
    # A hundred rows are alike but for their method, and axe takes minutes over them.
    page.evaluate("""() => ["get", "post", "put", "patch", "delete"].forEach(method =>
      [...document.querySelectorAll(`.opblock-${method}:not(.is-open)`)].slice(1).forEach(it => it.remove()))""")
    assert serious_faults(page) == []


def kind_of(url):
    """Addresses that differ only in an id are one kind of page. The lessons have their own test."""
    steps = urlsplit(url).path.split("/")
    return "/".join("*" if len(step) > 11 or "lessons" in steps[:at] else step for at, step in enumerate(steps))


def fill_workspaces(page, student):
    """Gives the addresses from which a lecturer and a student set out."""
    upload(page, TABLE)
    page.get_by_role("button", name="Use this table").or_(page.get_by_role("button", name="Usar esta tabela")).click()
    page.wait_for_url("**/data/sets/*")
    network = post(page, "/networks", {"model": "mlp", "dataset": "iris"})["id"]
    post(page, f"/networks/{network}/step", {"unit": "epoch", "count": 3})
    post(page, "/lessons/logic/tasks/count", {"answer": 14})
    experiment = post(page, "/experiments", {"network": {"model": "perceptron", "dataset": "and"}, "repeats": 3})["id"]
    page.request.get(f"/api/experiments/{experiment}?wait=50")
    room = post(page, "/classes", {"name": "Tuesdays"})
    goals = [{"measure": "accuracy", "at_least": 0.9}]
    post(page, f"/classes/{room['id']}/assignments", {"title": "Logic", "lesson": "logic"})
    assignment = post(page, f"/classes/{room['id']}/assignments", {"title": "Iris", "network": network, "goals": goals})
    student.fill("#join [name=code]", room["code"])
    type_into(student, "#join [name=name]", "Student 1")
    expect(student.locator("#seat-name")).to_be_visible()
    student.goto(f"/assignments/{assignment['id']}")
    student.click("#start")
    work = network_id(student)
    post(student, f"/assignments/{assignment['id']}/hand-ins", {})
    of_both = [f"/classes/{room['id']}", f"/assignments/{assignment['id']}"]
    shared = post(page, f"/networks/{network}/shares", {})["url"]
    in_menus = [f"{shared}/report", f"/networks/{network}/report", f"/shares?network={network}"]
    qr_code = f"/join/{room['long_code']}"
    return ["/", "/no-such-page", shared, *of_both, *in_menus], ["/join", qr_code, f"/networks/{work}", *of_both]


def crawl(page, waiting, seen):
    while waiting:
        if (kind := kind_of(url := waiting.pop())) not in seen and not kind.startswith("/api/"):
            seen.add(kind)
            if "html" in page.request.get(url).headers["content-type"]:
                page.goto(url)
                expect(page.locator("h1, h2").first).to_be_attached()
                yield from serious_faults(page)
                links = page.evaluate("() => [...document.links].filter(it => it.host === location.host).map(String)")
                waiting[:0] = links


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["projector", "phone"])
def test_every_page_that_links_lead_to(visit, screen):
    page, student, seen = visit("/data", **screen), visit("/join", **screen), set(TESTED_APART)
    lecturers, students = fill_workspaces(page, student)
    faults = list(crawl(page, lecturers, seen))
    seen -= set(map(kind_of, students))
    faults += crawl(student, students, seen)
    page.faults[:] = [fault for fault in page.faults if "404" not in fault]
    routes = [it for it in iter_route_contexts(pages.router.routes) if "GET" in (it.methods or ())]
    assert {it.path for it in routes if not any(map(it.path_regex.match, seen))} <= PARTS_AND_FILES
    assert not faults, "\n".join(faults)
