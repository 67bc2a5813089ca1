"""A queue of short jobs, which a job that turns out to be long cannot hold up."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from app.lab.right_of_way import RightOfWay

_PATIENCE_SECONDS = 0.04
_TENDING_SECONDS = 0.004
_SPARE_THREADS = 16


@dataclass(eq=False)
class _Worker:
    job_began: float = field(default_factory=time.monotonic)

    @property
    def is_stuck(self) -> bool:
        return time.monotonic() - self.job_began > _PATIENCE_SECONDS


class Lane:
    """Runs `width` jobs at once, in order: more threads would only fight for the GIL and the cores.

    A kernel cannot be interrupted, so one that overruns keeps its thread, and a spare takes over the queue.
    """

    def __init__(self, name: str, width: int, way: RightOfWay | None = None) -> None:
        self._way = way
        self._pool, self._width = ThreadPoolExecutor(width + _SPARE_THREADS, name), width
        self._waiting: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()
        self._finished: deque[tuple[asyncio.Future[Any], Callable[[], None]]] = deque()
        self._workers: set[_Worker] = set()
        self._timer: asyncio.TimerHandle | None = None

    async def run[T](self, work: Callable[[], T]) -> T:
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, future))
        self._tend()
        return await future

    def _tend(self) -> None:
        """Results are collected a few at a time, since each waking of the event loop takes the GIL from a worker."""
        loop = asyncio.get_running_loop()
        if self._waiting:
            self._timer = self._timer or loop.call_later(_TENDING_SECONDS, self._on_timer)
            if sum(not worker.is_stuck for worker in self._workers) < self._width:
                worker = _Worker()
                self._workers.add(worker)
                loop.run_in_executor(self._pool, self._drain, worker).add_done_callback(lambda _: self._retire(worker))
        while self._finished:
            future, settle = self._finished.popleft()
            if not future.cancelled():
                settle()

    def _on_timer(self) -> None:
        self._timer = None
        self._tend()

    def _retire(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        self._tend()

    def _drain(self, worker: _Worker) -> None:
        while not worker.is_stuck:
            if self._way and self._waiting:
                worker.job_began = time.monotonic() + _PATIENCE_SECONDS  # standing back is not being stuck
                self._way.stand_back()
            try:
                work, future = self._waiting.popleft()
            except IndexError:
                return
            worker.job_began = time.monotonic()
            try:
                self._finished.append((future, partial(future.set_result, work())))
            except Exception as error:
                self._finished.append((future, partial(future.set_exception, error)))

    def close(self) -> None:
        self._waiting.clear()
        self._pool.shutdown()
