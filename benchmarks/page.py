"""The live page in headless Chromium, which shares the machine with the server and paints without a GPU."""

import contextlib
import json
from urllib.parse import quote

from playwright.sync_api import sync_playwright

from benchmarks.product import SPIRAL, served, spread
from tests.chromium import launch

# Counts the repaints that show a later step than the one before.
WATCH = """seconds => new Promise(resolve => {
  const read = id => Number(document.getElementById(id).textContent.replace(/\\D/g, ""));
  const began = performance.now(), firstEpoch = read("epoch-now");
  let frames = 0, step = read("step-now");
  (function tick() {
    frames += read("step-now") !== step;
    step = read("step-now");
    const passed = (performance.now() - began) / 1000;
    if (passed < seconds) requestAnimationFrame(tick);
    else resolve([frames / passed, (read("epoch-now") - firstEpoch) / passed]);
  })();
})"""

# From the click until the task after the repaint that shows its result.
CLICK = """id => new Promise(resolve => {
  const began = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - began) / 1000)));
  document.addEventListener("frame", painted, { once: true });
  document.getElementById(id).click();
})"""


@contextlib.contextmanager
def opened(server, recipe):
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server.url}/?recipe={quote(json.dumps(recipe))}")
        page.click("#row")
        page.wait_for_selector("#timeline:enabled")
        yield page


def watch(page, seconds):
    """Frames and epochs each second."""
    page.wait_for_timeout(1000)
    return page.evaluate(WATCH, seconds)


def clicks(page, button, count):
    return [page.wait_for_timeout(60) or page.evaluate(CLICK, button) for _ in range(count)]


def live(effort):
    with served() as (server, _api), opened(server, SPIRAL) as page:
        print("- Click on Epoch to repainted figures:", spread(clicks(page, "epoch", round(60 * effort))))
        for name, button in (("at 30 epochs/s", "#play"), ("flat out", "#finish")):
            page.click(button)
            frames, epochs = watch(page, 10 * effort)
            print(f"- Spirals on 2-8-8-1, 250 rows, {name}: {frames:.1f} frames/s, {epochs:.0f} epochs/s")
