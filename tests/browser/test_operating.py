"""Pages when the server fails, behind a proxy, and behind an access code."""

import re

from playwright.sync_api import expect

from tests.browser.axe import serious_faults
from tests.browser.doing import has_status, network_id, reads
from tests.chromium import LAN_NAME
from tests.nginx import PREFIX
from tests.operating.doing import full_disk
from tests.server import Server


def test_behind_the_proxy_a_page_outlives_each_replica_and_then_both(visit, behind_nginx):
    page = visit(f"{PREFIX}/", origin=behind_nginx.origin, ignore_https_errors=True)
    page.click("#row")
    reads(page, "step", "1")
    expect(page).to_have_url(f"{behind_nginx.url}/networks/{network_id(page)}")
    assert not page.faults
    one, other = behind_nginx.servers

    one.kill()
    page.reload()  # so that its socket is the other's
    page.click("#row")
    reads(page, "step", "2")
    other.kill()
    expect(page.locator("#offline")).to_be_visible()
    page.click("#row")  # kept until there is a socket
    one.start()
    reads(page, "step", "3")
    expect(page.locator("#offline")).to_be_hidden()
    other.start()
    page.click("#play")
    has_status(page, "Learned")
    page.faults.clear()

    page.goto(f"{PREFIX}/docs")
    expect(page.get_by_text("/api/workspaces").first).to_be_visible()
    expect(page.locator(".opblock").first).to_be_visible()


def test_a_first_click_that_finds_no_server_says_so_and_can_be_repeated(visit):
    page = visit()
    for fail in (lambda route: route.abort(), lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>")):
        page.route("**/networks", fail)
        page.locator("#unreachable").evaluate("notice => notice.hidden = true")
        page.click("#row")
        expect(page.locator("#unreachable")).to_be_visible()
        page.unroute("**/networks")
    page.click("#row")
    reads(page, "step", "1")
    expect(page.locator("#unreachable")).to_be_hidden()
    page.faults.clear()


def test_the_access_code_leads_to_the_page_that_was_asked_for_and_a_full_disk_is_told(visit, tmp_path):
    with Server(tmp_path, access_code="dendrite-42", database_url=f"sqlite:///{tmp_path}/lab.db") as server:
        page = visit("/?model=perceptron", origin=f"http://{LAN_NAME}:{server.port}")
        page.keyboard.type("axon\n")
        expect(page.locator("#complaint")).to_have_text("That is not this server's access code.")
        assert serious_faults(page) == []
        page.get_by_label("Access code").fill("dendrite-42")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("model=perceptron"))
        page.click("#row")
        reads(page, "step", "1")

        with full_disk(server):
            page.click("#row")
            expect(page.locator("#notice")).to_contain_text("disk is full")
        page.click("#row")
        reads(page, "step", "2")
        expect(page.locator("#notice")).to_be_empty()
        page.faults[:] = [fault for fault in page.faults if "403" not in fault]
        page.close()
