import os
import warnings

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.chromium import launch

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright)
        except Error as error:
            if os.environ.get("CI"):
                raise
            warnings.warn(f"NO CHROMIUM: THE BROWSER TESTS DID NOT RUN. {error}", stacklevel=1)
            pytest.skip("no Chromium could be started")
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, server):
    """Opens a path in a new browser profile. The test fails on a console error or a request to another host.

    A test that expects an error clears it from `page.faults`.
    """
    contexts, pages = [], []

    def open_page(path="/", host="127.0.0.1", origin=None, **options):
        origin = origin or f"http://{host}:{server.port}"
        options = {"viewport": {"width": 1366, "height": 768}, "locale": "en-US", "base_url": origin} | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.faults = []
        ours = (origin, origin.replace("http", "ws", 1), "data:", "blob:")
        page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        for event in ("request", "websocket"):
            page.on(event, lambda request: request.url.startswith(ours) or page.faults.append(request.url))
        page.goto(path)
        pages.append(page)
        return page

    yield open_page
    faults = [fault for page in pages for fault in page.faults]
    for context in contexts:
        context.close()
    assert not faults
