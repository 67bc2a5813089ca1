from playwright.sync_api import expect

from app.web.access import COOKIE
from tests.browser.axe import serious_faults
from tests.classes.room import GOALS, Room


def test_the_pages_of_a_class_with_work_in_it(visit, server):
    with server.client() as client:
        room = Room(client)
        assignment = room.assign(goals=GOALS, own_seeds=True, instructions="Try $\\eta = 0.1$, and see [help](/docs).")
        student, troubled, _absent = (room.student(f"Student {number}") for number in (1, 2, 3))
        network, handed = student.solve(assignment), student.hand_in(assignment)
        too_fast = troubled.patch(troubled.start(assignment), settings={"learning_rate": 900})
        assert troubled.post(too_fast, "train", max_epochs=50)["diagnoses"]
        troubled.hand_in(assignment)
        lesson = room.assign(lesson="logic")
        student.start(lesson)
        student.call("POST", "/lessons/logic/tasks/count", {"answer": 14})
        student.hand_in(lesson)
        offered = room.lecturer.call("GET", "/networks")[0]["id"]
    page, faults, path = visit("/join"), [], f"/assignments/{assignment['id']}"
    form = f"{room.path}/assignments/new"
    for caller, stops in {
        room.lecturer: [
            *((it, None, "h1") for it in (f"{room.path}/code", form, f"{form}?network={offered}", "/leave")),
            (room.path, None, "#class-code"),
            (room.path, ".lets-in", "dialog[open]"),
            (path, "summary", "#wording"),
            (f"{path}/wall", "#small-tiles", "#tally-students"),
            (f"/assignments/{lesson['id']}", None, "#results .found >> nth=0"),
            (f"/view/hand-in/{handed['id']}", None, ".onlooking"),
        ],
        student: [
            ("/classes", "summary", "#return"),
            *((it, None, "h1") for it in (room.path, path)),
            ("/lessons/logic", None, ".brief"),
            (f"/networks/{network['id']}", ".brief [popovertarget]", ".brief .privacy"),
        ],
    }.items():
        page.context.add_cookies([{"name": COOKIE, "value": caller.token, "url": server.url}])
        for address, control, awaited in stops:
            page.goto(address)
            if control:
                page.click(control)
            expect(page.locator(awaited)).to_be_visible()
            faults += serious_faults(page)
    assert faults == []
