"""An experiment in the background, on the server that holds its lease."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

from app.data.built_in import BUILT_IN
from app.data.dataset import Dataset
from app.lab.data import Shelf
from app.lab.experiments.batch import Batch
from app.lab.experiments.executors import Unreachable, Workers
from app.lab.experiments.plan import Plan
from app.lab.experiments.planning import MAX_SECONDS
from app.lab.threads import Threads
from app.store.experiments import ExperimentStore
from app.store.faults import Unavailable

_REPORT_SECONDS = 0.25
_MOST_IN_A_BATCH = 1024
_log = logging.getLogger(__name__)


class Running:
    """Whatever it has not reported when it stops is done again, to the same bits, by whoever takes the lease next."""

    def __init__(self, row: Any, plan: Plan, store: ExperimentStore, threads: Threads) -> None:
        self._row, self._plan, self._store, self._threads = row, plan, store, threads
        self._rows: list[dict[str, Any]] = []
        self._under_way: dict[int, float] = {}
        self._seconds: float = row.seconds
        self.halting = False

    def _batches(self, done: set[int], dataset: Dataset | None, lanes: int) -> Iterator[Batch]:
        plan = self._plan
        size = min(-(-(plan.total - len(done)) // lanes), _MOST_IN_A_BATCH) or 1
        for at, cell in enumerate(plan.cells):
            left = [(number, plan.seed_of(number)) for number in plan.numbers_in(at) if number not in done]
            for first in range(0, len(left), size):
                yield Batch(cell, dataset, plan.test, plan.curve_detail, deque(left[first : first + size]))

    async def _lane(self, lane: int, batches: Iterator[Batch], workers: Workers) -> None:
        for batch in batches:
            while not batch.is_done:
                batch = await workers.work(self._row.workspace_id, lane, batch)
                self._rows += batch.rows
                batch.rows = []
                self._seconds += batch.spent
                self._under_way[lane] = batch.under_way

    async def _work(self, shelf: Shelf, workers: Workers) -> None:
        name, dataset = self._plan.cells[0].recipe.dataset.name, None
        if name not in BUILT_IN:
            dataset = await self._threads.answer(partial(shelf.whole, name, self._row.workspace_id))
        done = {row.number for row in await self._threads.answer(partial(self._store.trials, self._row.id))}
        lanes = await workers.lanes()
        batches = self._batches(done, dataset, lanes)
        tasks = [asyncio.create_task(self._lane(lane, batches, workers)) for lane in range(lanes)]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _report(self, **values: Any) -> bool:
        rows, self._rows = self._rows, []
        values = {"under_way": sum(self._under_way.values()), "seconds": self._seconds} | values
        return await self._threads.save(
            partial(self._store.report, self._row.id, self._row.lease_holder, rows, **values)
        )

    def _ending(self, work: asyncio.Task[None]) -> dict[str, Any] | None:
        if self.halting and not work.done():
            return {"lease_until": 0}  # so that the next server need not wait
        if not work.done():
            return {"status": "failed", "failure": "time"} if self._seconds > MAX_SECONDS else None
        if work.cancelled() or isinstance(work.exception(), Unreachable | Unavailable):
            _log.warning("Experiment %s was interrupted, and will be taken up again.", self._row.id)
            return {}  # its lease runs out
        if work.exception():
            _log.error("Experiment %s has failed.", self._row.id, exc_info=work.exception())
            return {"status": "failed", "failure": "fault"}
        return {"status": "done"}

    async def run(self, shelf: Shelf, workers: Workers) -> None:
        """Until it ends, is cancelled or deleted, or loses its lease."""
        work = asyncio.create_task(self._work(shelf, workers))
        try:
            while True:
                await asyncio.wait([work], timeout=_REPORT_SECONDS)
                if (ending := self._ending(work)) is not None:
                    await self._report(under_way=0, **ending)
                    return
                if not await self._report():
                    return
        except Unavailable:
            _log.warning("Experiment %s could not be saved, and will be taken up again.", self._row.id)
        finally:
            work.cancel()
