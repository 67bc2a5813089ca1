"""Everything that a user does to a network, for every model, from Python, through REST and on the page."""

import asyncio
import contextlib
import itertools
import os
import statistics
import time

from app.lab import arithmetic, notebook
from app.lab.exports.saving import as_json
from app.web.access import COOKIE
from app.web.language import ENGLISH
from app.web.pages.bench import Bench
from app.web.pages.frames import Frames
from app.web.pages.layouts import LAYOUTS
from benchmarks.product import SPIRAL, XOR, served
from benchmarks.shapes import every_shape
from benchmarks.students import at_the_page
from tests.client import Api

ONLY = os.environ.get("BENCHMARK_ONLY", "")
QUICK_MS = 50
MOST_GROWTH = 2


async def median_ms(action, repeats, clock=time.perf_counter):
    """`action` may be a coroutine function. The first call is left out, as it may load a kernel."""
    times = []
    for _repeat in range(repeats + 1):
        began = clock()
        if asyncio.iscoroutine(pending := action()):
            await pending
        times.append(clock() - began)
    return 1000 * statistics.median(times[1:])


def some_rows(recipe):
    return notebook.create(**recipe).data.split.inputs[:4].tolist()


def two_steps(newest):
    """To rewind to, in turn."""
    return itertools.cycle((newest // 3, 2 * newest // 3))


@contextlib.asynccontextmanager
async def in_python(recipe, _served=None):
    network, frames, rows = notebook.create(**recipe), Frames(ENGLISH), some_rows(recipe)
    steps = two_steps(network.model.task.rows)

    def frame():
        """Every panel, after a step."""
        frames.changes(LAYOUTS["lab"](Bench((notebook.step(network),), ENGLISH, "")))

    yield {
        "create": lambda: notebook.create(**recipe),
        "step": lambda: notebook.step(network),
        "epoch": lambda: notebook.step(network, unit="epoch"),
        "predict": lambda: network.predict(rows),
        "frame": frame,
        "trace": lambda: arithmetic.last_step(network),
        "export": lambda: as_json(network),
        "rewind": lambda: network.reach(network.head_for(next(steps))),
    }


def rest_actions(api, network, recipe):
    rows, steps = some_rows(recipe), two_steps(network["step"] or notebook.create(**recipe).model.task.rows)

    def call(method, what, body=None):  # the answer is not parsed: that is the client's time
        return api.request(method, f"/networks{what and '/' + network['id']}{what}", body).raise_for_status()

    return {
        "create": lambda: call("POST", "", recipe),
        "step": lambda: call("POST", "/step"),
        "epoch": lambda: call("POST", "/step", {"unit": "epoch"}),
        "predict": lambda: call("POST", "/predict", {"inputs": rows}),
        "trace": lambda: call("GET", "/trace"),
        "export": lambda: call("GET", "/export"),
        "rewind": lambda: call("POST", "/rewind", {"step": next(steps)}),
    }


@contextlib.asynccontextmanager
async def through_rest(recipe, server):
    with server.client() as client:
        api = Api(client)
        yield rest_actions(api, api.create(**recipe), recipe)


@contextlib.asynccontextmanager
async def page_actions(server, api, network, recipe):
    steps = two_steps(network["step"] or notebook.create(**recipe).model.task.rows)
    address, cookies = f"/networks/{network['id']}", {"Cookie": f"{COOKIE}={api.token}"}
    async with at_the_page(server, api, network) as student:
        tabs_to_open = ["arithmetic"]

        async def step_with_arithmetic():
            while tabs_to_open:
                await student.send(do="view", tab=tabs_to_open.pop())
            await student.click(do="step")

        yield {
            "open": lambda: api.client.get(address, headers=cookies).raise_for_status(),
            "step": lambda: student.click(do="step"),
            "epoch": lambda: student.click(do="step", unit="epoch"),
            "rewind": lambda: student.click(do="rewind", value=next(steps)),
            "trace": step_with_arithmetic,
        }


@contextlib.asynccontextmanager
async def on_the_page(recipe, server):
    with server.client() as client:
        api = Api(client)
        async with page_actions(server, api, api.create(**recipe), recipe) as actions:
            yield actions


def print_table(title, rows):
    columns = list(next(iter(rows.values())))
    print(f"| {title}, ms | {' | '.join(columns)} |\n" + "| --- " * (len(columns) + 1) + "|")
    for name, times in rows.items():
        print(f"| {name} | {' | '.join(f'{it:.1f}' if it < 100 else f'{it:.0f}' for it in times.values())} |")
    print(flush=True)


async def _models(server, repeats):
    shapes = {title: recipe for title, recipe in every_shape().items() if ONLY in title}
    for way, opened in {"Python": in_python, "REST": through_rest, "Page": on_the_page}.items():
        rows = {}
        for title, recipe in shapes.items():
            async with opened(recipe, server) as actions:
                rows[title] = {name: await median_ms(action, repeats) for name, action in actions.items()}
        print_table(way, rows)
        times = sorted(((ms, f"{name} of {title}") for title in rows for name, ms in rows[title].items()), reverse=True)
        slow = [f"{what} {ms:.0f}" for ms, what in times if ms > QUICK_MS]
        print(f"{len(times) - len(slow)} of {len(times)} meet the target of {QUICK_MS} ms.", "; ".join(slow), "\n")


def models(effort):
    with served() as (server, _api):
        asyncio.run(_models(server, max(round(5 * effort), 1)))


async def _growth(server, api, effort):
    async def timed(network, recipe):
        times = {}
        async with page_actions(server, api, network, recipe) as page:
            times |= {f"page {name}": await median_ms(page[name], repeats) for name in ("step", "trace")}
        rest = rest_actions(api, network, recipe)
        return times | {name: await median_ms(rest[name], repeats) for name in ("step", "predict", "trace")}

    async def both(title, small, large):
        rows[f"{title}: before"], rows[f"{title}: after"] = before, after = await small(), await large()
        growth[title] = max((after[name] / before[name], name) for name in before)

    def trained(recipe, epochs):
        return timed(api.post(api.create(**recipe), "train", max_epochs=epochs, target_error=None, wait=600), recipe)

    def among(count):
        for _number in range(count):
            api.create(**XOR)
        return trained(XOR, 10)

    def edited(count):
        network = api.create(**XOR)
        for number in range(count):
            api.post(network, "step")
            api.patch(network, settings={"learning_rate": 0.1 + number / 1e4})
        return timed(api.get(network), XOR)

    rows, growth, repeats = {}, {}, max(round(30 * effort), 3)
    epochs, size, networks, edits = (round(it * effort) for it in (10_000_000, 100_000, 2000, 200))
    large = SPIRAL | {"dataset": {"name": "spiral", "size": size}}
    await both(f"1,000 to {epochs:,} epochs", lambda: trained(XOR, 1000), lambda: trained(XOR, epochs))
    await both(f"250 to {size:,} rows", lambda: trained(SPIRAL, 3), lambda: trained(large, 3))
    await both(f"1 to {edits:,} changes", lambda: edited(1), lambda: edited(edits))
    await both(f"{networks:,} more networks", lambda: among(0), lambda: among(networks))
    print_table("Growth", rows)
    for title, (ratio, name) in growth.items():
        print(f"- {title}: at worst {ratio:.1f} times as long ({name}); the target is under {MOST_GROWTH}")


def growth(effort):
    with served() as (server, api):
        asyncio.run(_growth(server, api, effort))
