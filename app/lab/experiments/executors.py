"""Where batches run: on the server's own machine, or on a Dask cluster."""

import asyncio
from concurrent.futures import Executor
from typing import Any, Protocol

from app.lab.experiments.batch import Batch
from app.lab.experiments.processes import Processes
from app.lab.threads import Locks, Threads

_WORTH_PROCESSES_SECONDS = 0.5  # of trials in all; each process takes seconds to start, and 230 MB
_CLUSTER_SLICE_SECONDS = 1.0  # long enough to be worth the journey, short enough to cancel
_CONNECT_SECONDS = 5


class Workers(Protocol):
    """A workspace queues one slice for each lane at a time, so workspaces take turns however much each asks for."""

    async def lanes(self) -> int: ...

    async def work(self, workspace: str, lane: int, batch: Batch) -> Batch: ...

    async def close(self) -> None: ...


class OwnMachine:
    """Processes of low priority, which take neither the GIL nor a core from live pages.

    They start once experiments have shown a need. Until they are ready, slices queue with those of live training. So
    do those of a heavy batch, and any batch's first if the processes are busy: a short one then needs no other.
    """

    def __init__(self, threads: Threads, processes: int) -> None:
        self._threads, self._count = threads, processes
        self._processes: Processes | None = None
        self._spent, self._turns = 0.0, Locks()

    async def lanes(self) -> int:
        return self._count or self._threads.training_threads

    async def work(self, workspace: str, lane: int, batch: Batch) -> Batch:
        whose = f"{workspace}/{lane}"
        async with self._turns[whose]:
            if batch.is_light is None and self._processes and self._processes.has_room:
                await self._threads.train(whose, lambda _seconds: batch.weigh())
            if batch.is_light and self._processes and (later := await self._processes.work(batch)):
                return later
            batch = await self._threads.train(whose, batch.work)
        self._spent += batch.spent if batch.is_light else 0
        if self._count and self._spent > _WORTH_PROCESSES_SECONDS and not self._processes:
            self._processes = Processes(self._count)
        return batch

    async def close(self) -> None:
        if self._processes:
            await self._processes.close()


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
