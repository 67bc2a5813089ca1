"""The lecturer's wall in headless Chromium while a whole class plays. All share the machine's cores."""

import asyncio
import contextlib

import numpy as np
import psutil
from playwright.async_api import async_playwright

from app.web.access import COOKIE
from benchmarks.classroom import STUDENTS
from benchmarks.product import SPIRAL, served
from benchmarks.students import at_the_page
from tests.chromium import launch
from tests.classes.room import Room

SECONDS = 15
GOALS = [{"measure": "accuracy", "at_least": 0.95}, {"measure": "hidden_neurons", "at_most": 16}]

# The times between repaints, and for each tile the times at which its plot changed.
WATCH = """seconds => new Promise(resolve => {
  const began = performance.now(), repaints = [], changes = [];
  for (const figure of document.querySelectorAll(".tile-figure")) {
    const times = changes[changes.push([]) - 1];
    new MutationObserver(() => times.push(performance.now() - began))
      .observe(figure, { subtree: true, attributeFilter: ["href"] });
  }
  (function tick() {
    if (repaints.push(performance.now() - began) && repaints.at(-1) < 1000 * seconds) requestAnimationFrame(tick);
    else resolve([repaints, changes]);
  })();
})"""


async def _busy_seconds(devtools):
    metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
    return next(it["value"] for it in metrics if it["name"] == "ThreadTime")


async def _frame_rate(players, waiting):
    """The students' own, while `waiting` runs; and its result."""
    for player in players:
        player.start_counting()
    began = asyncio.get_running_loop().time()
    result = await waiting
    return np.median([it.seen["step"] for it in players]) / (asyncio.get_running_loop().time() - began), result


async def _watch(server, room, assignment, players, seconds):
    alone, _nothing = await _frame_rate(players, asyncio.sleep(seconds / 3))
    async with async_playwright() as playwright, await launch(playwright) as browser:
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        await page.context.add_cookies([{"name": COOKIE, "value": room.lecturer.token, "url": server.url}])
        await page.goto(f"{server.url}/assignments/{assignment['id']}/wall")
        await page.wait_for_selector("#tally-students", timeout=300_000)
        devtools = await page.context.new_cdp_session(page)
        await devtools.send("Performance.enable")
        busy = await _busy_seconds(devtools)
        beside, (repaints, changes) = await _frame_rate(players, page.evaluate(WATCH, seconds))
        busy = await _busy_seconds(devtools) - busy
    passed, redraws = repaints[-1] / 1000, sum(map(len, changes))
    stale = max(np.diff([0, *times, repaints[-1]]).max() for times in changes) / 1000
    high, worst = np.percentile(np.diff(repaints), [95, 100])
    print(f"- Repaints: {len(repaints) / passed:.0f} a second, apart by p95 {high:.0f} ms, worst {worst:.0f} ms")
    print(
        f"- Each of {len(changes)} plots: {redraws / len(changes) / passed:.2f} redraws/s, at most {stale:.1f} s apart"
    )
    print(f"- The page's main thread takes {1000 * busy / max(redraws, 1):.1f} ms of processor time for a tile")
    print(f"- Students' frames/s, median: {alone:.1f} without the wall, {beside:.1f} with it")
    print(f"- Load average: {psutil.getloadavg()[0]:.1f}")


async def _wall(seconds):
    with served() as (server, api):
        room = Room(api.client)
        assignment = room.assign(SPIRAL, goals=GOALS, own_seeds=True)
        async with contextlib.AsyncExitStack() as pages:
            players = []
            for number in range(1, STUDENTS + 1):
                student = await asyncio.to_thread(room.student, f"Student {number}")
                network = await asyncio.to_thread(student.start, assignment)
                players.append(await pages.enter_async_context(at_the_page(server, student, network)))
            for player in players:
                await player.send(do="play")
            await asyncio.gather(*(player.until_it_shows(True) for player in players))
            await _watch(server, room, assignment, players, seconds)


def live_wall(effort):
    asyncio.run(_wall(SECONDS * effort))
