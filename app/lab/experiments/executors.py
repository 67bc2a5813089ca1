"""Where batches run: on the server's own machine, or on a Dask cluster."""

import asyncio
import logging
import os
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, Protocol

from app.lab.experiments import worker
from app.lab.experiments.batch import Batch
from app.lab.threads import LONGEST_SLICE, Locks, Threads

_WORTH_PROCESSES_SECONDS = 0.5  # of trials in all; each process takes seconds to start, and 200 MB
_ROUND_SECONDS = 0.4  # every waiting workspace gets a turn in a process within about this
_CLUSTER_SLICE_SECONDS = 1.0  # long enough to be worth the journey, short enough to cancel
_CONNECT_SECONDS = 5
_log = logging.getLogger(__name__)


class Workers(Protocol):
    """A workspace queues one slice for each lane at a time, so workspaces take turns however much each asks for."""

    async def lanes(self) -> int: ...

    async def work(self, workspace: str, lane: int, batch: Batch) -> Batch: ...

    async def close(self) -> None: ...


class OwnMachine:
    """Processes of low priority, which take neither the GIL nor a core from live pages.

    They start once experiments have shown a need. Until they are ready, slices queue with those of live training.
    """

    def __init__(self, threads: Threads, processes: int) -> None:
        self._threads, self._processes = threads, processes
        self._pool: ProcessPoolExecutor | None = None
        self._starting: asyncio.Task[None] | None = None
        self._is_ready = False
        self._spent = 0.0
        self._turns, self._queued = Locks(), 0

    async def lanes(self) -> int:
        return self._processes or self._threads.training_threads

    async def work(self, workspace: str, lane: int, batch: Batch) -> Batch:
        whose = f"{workspace}/{lane}"
        async with self._turns[whose]:
            if self._is_ready and (pool := self._pool):
                try:
                    return await self._in_a_process(pool, batch)
                except BrokenExecutor:
                    if pool is self._pool:
                        _log.warning("A process for experiments has ended. Its trials go on in the server.")
                        await self.close()
            batch = await self._threads.train(whose, batch.work)
        self._spent += batch.spent
        if self._processes and self._spent > _WORTH_PROCESSES_SECONDS and not self._starting:
            self._starting = asyncio.create_task(self._start())
        return batch

    async def _in_a_process(self, pool: Executor, batch: Batch) -> Batch:
        self._queued += 1
        try:
            seconds = max(_ROUND_SECONDS * min(self._processes / self._queued, 1), LONGEST_SLICE)
            return await asyncio.wrap_future(pool.submit(Batch.work_elsewhere, batch, seconds))
        finally:
            self._queued -= 1

    async def _start(self) -> None:
        try:
            pool = self._pool = ProcessPoolExecutor(self._processes, get_context("spawn"), worker.prepare)
            await asyncio.gather(*(asyncio.wrap_future(pool.submit(os.getpid)) for _ in range(self._processes)))
        except BrokenExecutor, OSError:
            _log.exception("The processes for experiments did not start. Trials run in the server.")
        else:
            self._is_ready = True

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
        if self._pool:
            self._pool.kill_workers()
        self._pool, self._starting, self._is_ready, self._spent = None, None, False, 0.0


class Unreachable(Exception):
    """The cluster did not do the work. It can be tried again."""


class DaskCluster:
    """The scheduler gives a dead worker's slice to another."""

    def __init__(self, address: str) -> None:
        import distributed  # an extra

        self._distributed, self._address = distributed, address
        self._client: Any = None
        self._connecting, self._turns = asyncio.Lock(), Locks()

    def _connect(self) -> int:
        if self._client is None or self._client.status == "closed":
            self._client = self._distributed.Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        return max(1, sum(self._client.nthreads().values()))

    async def lanes(self) -> int:
        async with self._connecting:
            try:
                return await asyncio.to_thread(self._connect)
            except Exception as error:
                raise Unreachable from error

    async def work(self, workspace: str, lane: int, batch: Batch) -> Batch:
        async with self._turns[f"{workspace}/{lane}"]:
            try:
                executor: Executor = self._client.get_executor(pure=False)
                # Submitting serialises the batch, which is too much for the event loop.
                future = await asyncio.to_thread(executor.submit, Batch.work_elsewhere, batch, _CLUSTER_SLICE_SECONDS)
                return await asyncio.wrap_future(future)
            except Exception as error:
                if self._client.status == "running" and not isinstance(error, self._distributed.KilledWorker):
                    raise
                raise Unreachable from error

    async def close(self) -> None:
        if self._client:
            await asyncio.to_thread(self._client.close)
