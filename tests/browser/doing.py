"""What browser tests do again and again."""

import re

from playwright.sync_api import expect


def type_into(page, selector, text):
    page.fill(selector, text)
    page.press(selector, "Enter")


def network_id(page):
    expect(page).to_have_url(re.compile(r"/networks/\w+"))
    return re.search(r"/networks/(\w+)", page.url)[1]


def state_of(page, what=""):
    """The page's network as the API has it, asked with the browser's own cookie."""
    path = f"/api/networks/{network_id(page)}/{what}".rstrip("/")
    return page.evaluate("path => fetch(path).then(answer => answer.json())", path)


def reads(page, reading, text):
    expect(page.locator(f"#{reading}-now")).to_have_text(text)


def has_status(page, text):
    expect(page.locator("#status .badge")).to_have_text(text)


def downloaded(page, selector):
    with page.expect_download() as waiting:
        page.click(selector)
    return waiting.value.path().read_bytes()
