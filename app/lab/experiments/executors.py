"""Where batches run: on the server's own training threads, or on a Dask cluster."""

import asyncio
from concurrent.futures import Executor
from typing import Any, Protocol

from app.lab.experiments.batch import Batch
from app.lab.threads import Locks, Threads

_CLUSTER_SLICE_SECONDS = 1.0  # long enough to be worth the journey, short enough to cancel
_CONNECT_SECONDS = 5


class Workers(Protocol):
    """A workspace queues one slice for each lane at a time, so workspaces take turns however much each asks for."""

    async def lanes(self) -> int: ...

    async def work(self, workspace: str, lane: int, batch: Batch) -> Batch: ...

    async def close(self) -> None: ...


class OwnThreads:
    """Slices queue with those of live training, and shrink with them as the server gets busy."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads

    async def lanes(self) -> int:
        return self._threads.training_threads

    async def work(self, workspace: str, lane: int, batch: Batch) -> Batch:
        return await self._threads.train(f"{workspace}/{lane}", batch.work)

    async def close(self) -> None:
        return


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
                future = await asyncio.to_thread(executor.submit, Batch.work, batch, _CLUSTER_SLICE_SECONDS)
                return await asyncio.wrap_future(future)
            except Exception as error:
                if self._client.status == "running" and not isinstance(error, self._distributed.KilledWorker):
                    raise
                raise Unreachable from error

    async def close(self) -> None:
        if self._client:
            await asyncio.to_thread(self._client.close)
