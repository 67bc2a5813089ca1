"""A whole class on one server. The simulated students share the machine's cores with it."""

import asyncio
import contextlib
import os
import threading
import time

import numpy as np
import psutil

from benchmarks.huge import JOBS, WIDE
from benchmarks.product import SPIRAL, seconds, served
from benchmarks.students import at_the_page
from tests.client import Api

STUDENTS = int(os.environ.get("BENCHMARK_STUDENTS", 60))
EXPERIMENTERS, SECONDS = 5, 10
EXPERIMENT = {"network": {"model": "mlp", "dataset": "iris"}, "stop": {"max_epochs": 500, "target_error": None}}
# With their targets.
COLUMNS = {
    "Frames/s, least": "≥ 10",
    "median": "",
    "Network's drawing, /s": "",
    "Longest gap, ms": "",
    "Epochs/s": "",
    "Step on the page, p95 ms": "≤ 100",
    "by REST": "≤ 100",
    "kB/s each, most": "< 100",
    "Server, MB": "< 1000",
    "cores": "",
    "CPU a frame, ms": "",
}


def print_targets(targets=COLUMNS):
    print(f"| Target | {' | '.join(targets.values())} |")


def experimenting(api):
    """A job: one experiment of 100 trials, followed to its end."""
    experiment = api.call("POST", "/experiments", EXPERIMENT | {"repeats": 100})
    try:
        while (status := api.call("GET", f"/experiments/{experiment['id']}")["status"]) == "running":
            yield time.sleep(0.5)
        assert status == "done", status
    finally:
        api.call("DELETE", f"/experiments/{experiment['id']}")


@contextlib.asynccontextmanager
async def meanwhile(job, api):
    """Run a job over and over in a thread. A job is a generator, and can be stopped wherever it yields."""
    ended = threading.Event()

    def repeat():
        while not ended.is_set():
            with contextlib.closing(job(api)) as turns:
                any(ended.is_set() for _turn in turns)

    running = asyncio.get_running_loop().run_in_executor(None, repeat)
    try:
        yield
    finally:
        ended.set()
        await running


class Classroom:
    """Players, each in a workspace of their own; and one more student, who takes single steps."""

    def __init__(self, server, client):
        self.server, self.client, self.players = server, client, []
        self.process, self.seats = psutil.Process(server.process.pid), contextlib.AsyncExitStack()

    async def seat(self, recipe=SPIRAL, api=None):
        api = api or Api(self.client)
        network = await asyncio.to_thread(api.create, **recipe)
        return await self.seats.enter_async_context(at_the_page(self.server, api, network))

    async def fill(self, count):
        while len(self.players) < count:
            self.players.append(await self.seat(SPIRAL | {"seed": len(self.players)}))

    async def all_press(self, button):
        for player in self.players:
            await player.send(do=button)
        await asyncio.gather(*(player.until_it_shows(button != "pause") for player in self.players))

    async def _steps(self, until):
        on_page, by_rest = [], []
        while time.perf_counter() < until:
            on_page.append(await self.stepper.click(do="step", unit="epoch"))
            await asyncio.sleep(0.1)
            by_rest.append(await asyncio.to_thread(seconds, self.api.post, self.network, "step"))
            await asyncio.sleep(0.1)
        return on_page, by_rest

    async def measure(self, title, duration):
        await asyncio.sleep(1)
        for player in self.players:
            player.start_counting()
        began, cpu, first_steps = time.perf_counter(), self._cpu(), [it.step for it in self.players]
        steps = await self._steps(began + duration)
        passed = time.perf_counter() - began
        frames = [min(it.seen["step"], it.seen["plot"]) / passed for it in self.players]
        gaps = [max(it.longest_gap, began + passed - it.moved_at) for it in self.players]
        epochs = np.median(np.subtract([it.step for it in self.players], first_steps)) / SPIRAL["dataset"]["size"]
        rates = min(frames), np.median(frames), np.median([it.seen["drawing"] for it in self.players]) / passed
        whole = (
            1000 * max(gaps),
            epochs / passed,
            *(1000 * np.percentile(times, 95) for times in steps),
            max(it.socket.received for it in self.players) / passed / 1000,
            sum(it.memory_info().rss for it in (self.process, *self.process.children(recursive=True))) / 1e6,
        )
        cpu = self._cpu() - cpu
        costs = cpu / passed, 1000 * cpu / sum(it.seen["step"] for it in self.players)
        cells = [*(f"{it:.1f}" for it in rates), *(f"{it:.0f}" for it in whole), *(f"{it:.2f}" for it in costs)]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)

    async def bytes_while_paused(self):
        await asyncio.sleep(1)
        for player in self.players:
            player.start_counting()
        await asyncio.sleep(2.5)
        return np.median([player.socket.received for player in self.players])

    def _cpu(self):
        """Without the processes for experiments, which take whatever is left."""
        return sum(self.process.cpu_times()[:2])


@contextlib.asynccontextmanager
async def classroom_of(count):
    with served() as (server, api):
        room = Classroom(server, api.client)
        async with room.seats:
            room.api, room.network, room.stepper = api, api.create(**SPIRAL), await room.seat()
            await room.fill(count)
            print("| | " + " | ".join(COLUMNS) + " |\n" + "| --- " * (len(COLUMNS) + 1) + "|")
            yield room


async def _class(count, duration):
    async with classroom_of(count) as room, contextlib.AsyncExitStack() as experiments:
        for player in room.players[:EXPERIMENTERS]:
            await experiments.enter_async_context(meanwhile(experimenting, player.api))
        for speed, button in (("at 30 epochs/s", "play"), ("flat out", "finish")):
            await room.all_press(button)
            await room.measure(f"{count} {speed}", duration)
            await room.all_press("pause")
        return await room.bytes_while_paused()


async def _beside_huge_jobs(duration):
    async with classroom_of(STUDENTS) as room:
        await room.all_press("play")
        await room.measure(f"{STUDENTS} alone", duration)
        for title, job in JOBS.items():
            async with meanwhile(job, Api(room.client)):
                await room.measure(f"beside {title}", duration)
        await (await room.seat(WIDE)).send(do="finish")
        await room.measure("beside a page that plays 470,000 weights", duration)


def whole_class(effort):
    paused = asyncio.run(_class(STUDENTS, SECONDS * effort))
    print_targets()
    print(f"\nA paused page gets {paused:.0f} bytes in 2.5 s; the target is 0.")


def overload(effort):
    asyncio.run(_class(round(2.5 * STUDENTS), SECONDS * effort))
    print_targets(COLUMNS | {"Frames/s, least": "near the median"})


def beside_huge_jobs(effort):
    asyncio.run(_beside_huge_jobs(SECONDS * effort / 2))
    print_targets()
