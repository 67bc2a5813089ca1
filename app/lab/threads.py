"""Where work runs, so that none of it runs on the event loop and no kind can starve another."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from threadpoolctl import threadpool_limits

T = TypeVar("T")
LONGEST_SLICE, _SHORTEST_SLICE = 0.02, 0.001
_ROUND_SECONDS = 0.06  # every waiting workspace gets a turn within about this


class Locks:
    """A lock for each key, kept only while someone holds or awaits it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    def __len__(self) -> int:
        return len(self._locks)


class Threads:
    def __init__(self) -> None:
        # BLAS's own threads would only fight these for the cores.
        threadpool_limits(1, "blas")
        # One core is left for drawing and answering.
        self.training_threads = max(1, (os.cpu_count() or 2) - 1)
        self._training = ThreadPoolExecutor(self.training_threads, "training")
        self._drawing = ThreadPoolExecutor(2, "drawing")
        self._answering = ThreadPoolExecutor(8, "answering")
        self._turns = Locks()

    async def answer(self, work: Callable[[], T]) -> T:
        """Short work that a user is waiting for, with its reads and writes."""
        return await asyncio.get_running_loop().run_in_executor(self._answering, work)

    async def draw(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._drawing, work)

    async def train(self, workspace: str, work: Callable[[float], T]) -> T:
        """One slice, given its length in seconds. A workspace queues one at a time, however many it wants."""
        async with self._turns[workspace]:
            seconds = min(max(_ROUND_SECONDS / len(self._turns), _SHORTEST_SLICE), LONGEST_SLICE)
            return await asyncio.get_running_loop().run_in_executor(self._training, work, seconds)

    def close(self) -> None:
        for pool in (self._training, self._drawing, self._answering):
            pool.shutdown()
