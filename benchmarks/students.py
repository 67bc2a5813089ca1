"""A student at the live page, without the browser: its socket, its compression and its acknowledgements."""

import asyncio
import contextlib
import json
import re
import time
from collections import Counter

from websockets.asyncio.client import ClientConnection, connect

from app.web.access import COOKIE

_STEP = re.compile(r'id=\\"step-now\\">([^<]*)<')


class _Metered(ClientConnection):
    received = 0

    def data_received(self, data):
        self.received += len(data)
        super().data_received(data)


class Student:
    """`seen` counts the frames that showed a new step, and those that redrew the plot and the network."""

    def __init__(self, socket, api):
        self.socket, self.api, self.seen, self.step = socket, api, Counter(), None
        self.longest_gap, self.moved_at = 0.0, time.perf_counter()
        self.moved, self.is_playing = asyncio.Event(), False

    async def watch(self):
        async for frame in self.socket:
            await self.socket.send('{"do": "shown"}')
            self.seen.update(panel for panel in ("plot", "drawing") if f'"#{panel}' in frame)
            if '"#controls' in frame:
                self.is_playing = '"pause' in frame
            found = _STEP.search(frame, frame.find("step-now") - 10)
            if found and (step := int(re.sub(r"\\u....|\D", "", found[1]))) != self.step:
                now = time.perf_counter()
                self.step, self.moved_at, self.longest_gap = step, now, max(self.longest_gap, now - self.moved_at)
                self.seen["step"] += 1
                self.moved.set()

    async def send(self, **command):
        await self.socket.send(json.dumps(command))

    async def click(self, **command):
        """The seconds from a command to the frame that shows another step."""
        self.moved.clear()
        began = time.perf_counter()
        await self.send(**command)
        await asyncio.wait_for(self.moved.wait(), 120)
        return time.perf_counter() - began

    async def until_it_shows(self, playing):
        async with asyncio.timeout(120):
            while self.is_playing != playing:
                await asyncio.sleep(0.1)

    def start_counting(self):
        self.seen.clear()
        self.socket.received, self.longest_gap, self.moved_at = 0, 0.0, time.perf_counter()


@contextlib.asynccontextmanager
async def at_the_page(server, api, network):
    address = f"ws://127.0.0.1:{server.port}/live/lab?id={network['id']}"
    cookie = {"Cookie": f"{COOKIE}={api.token}"}
    options = {"create_connection": _Metered, "max_size": None, "proxy": None, "open_timeout": 120}
    async with connect(address, additional_headers=cookie, **options) as socket:
        student = Student(socket, api)
        watching = asyncio.create_task(student.watch())
        try:
            await asyncio.wait_for(student.moved.wait(), 120)
            yield student
        finally:
            watching.cancel()
